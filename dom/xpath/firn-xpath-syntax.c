/* SPDX-License-Identifier: MIT */

/* Building an expression's tree, and rewriting it to run fast. */

#include "xpath/firn-xpath-run-private.h"

FirnXPathExpr *
firn_xpath_expr_new (FirnDomXPath *xpath,
                     FirnXPathOperator op,
                     FirnDomValueKind kind,
                     guint position)
{
  FirnXPathExpr *expr = g_new (FirnXPathExpr, 1);

  *expr = (FirnXPathExpr){ .op = op, .kind = kind, .position = position, .index = -1 };
  expr->operands = g_ptr_array_new ();
  expr->uses = op == FIRN_XPATH_CONTEXT ? FIRN_XPATH_USES_NODE : 0;
  g_ptr_array_add (xpath->exprs, expr);
  return expr;
}

void
firn_xpath_expr_free (gpointer data)
{
  FirnXPathExpr *expr = data;

  g_ptr_array_unref (expr->operands);
  g_clear_pointer (&expr->steps, g_array_unref);
  g_free (expr->string);
  g_free (expr);
}

/* A predicate has a context of its own. */
void
firn_xpath_add_predicate (FirnXPathExpr *expr, GPtrArray *predicates, FirnXPathExpr *predicate)
{
  g_ptr_array_add (predicates, predicate);
  expr->height = MAX (expr->height, predicate->height + 1);
}

void
firn_xpath_add_operand (FirnXPathExpr *expr, FirnXPathExpr *operand)
{
  firn_xpath_add_predicate (expr, expr->operands, operand);
  expr->uses |= operand->uses;
}

static void
clear_step (gpointer step)
{
  g_ptr_array_unref (((FirnXPathStep *) step)->predicates);
}

FirnXPathStep *
firn_xpath_add_step (FirnXPathExpr *path, FirnXPathAxis axis)
{
  FirnXPathStep step = { axis,     FIRN_XPATH_ANY_NODE, -1, G_MAXUINT64, g_ptr_array_new (), 0,
                         G_MAXSIZE };

  if (path->steps == NULL)
    {
      path->steps = g_array_new (FALSE, FALSE, sizeof step);
      g_array_set_clear_func (path->steps, clear_step);
    }

  g_array_append_val (path->steps, step);
  return &g_array_index (path->steps, FirnXPathStep, path->steps->len - 1);
}

static gboolean
is_positional (const FirnXPathExpr *predicate)
{
  return predicate->op == FIRN_XPATH_VARIABLE || predicate->kind == FIRN_DOM_VALUE_NUMBER ||
         (predicate->uses & ~FIRN_XPATH_USES_NODE) != 0;
}

/* For [3], [position() = 3], [position() < 3] and the like. */
static gsize
find_limit (const FirnXPathExpr *predicate)
{
  const FirnXPathExpr *bound = predicate;

  if (predicate->op == FIRN_XPATH_EQUAL || predicate->op == FIRN_XPATH_LESS ||
      predicate->op == FIRN_XPATH_LESS_OR_EQUAL)
    {
      const FirnXPathFunction *function = firn_xpath_operand (predicate, 0)->function;

      if (function != NULL && function->uses == FIRN_XPATH_USES_POSITION)
        bound = firn_xpath_operand (predicate, 1);
    }

  return bound->op == FIRN_XPATH_NUMBER && bound->number < G_MAXINT ? MAX ((gsize) bound->number, 1)
                                                                    : G_MAXSIZE;
}

static void
plan_step (FirnXPathStep *step)
{
  const GPtrArray *predicates = step->predicates;

  while (step->n_filters < predicates->len && !is_positional (predicates->pdata[step->n_filters]))
    step->n_filters++;

  if (step->n_filters < predicates->len)
    step->limit = find_limit (predicates->pdata[step->n_filters]);
}

/* Returns whether the first step is no longer needed. */
static gboolean
fuse_steps (FirnXPathStep *step, FirnXPathStep *next)
{
  if (step->types != FIRN_XPATH_ANY_NODE || step->predicates->len > 0)
    return FALSE;
  if (step->axis != FIRN_XPATH_DESCENDANT_OR_SELF)
    return step->axis == FIRN_XPATH_SELF;

  if (next->axis == FIRN_XPATH_CHILD && next->n_filters == next->predicates->len)
    {
      next->axis = FIRN_XPATH_DESCENDANT;
      return TRUE;
    }

  if (next->axis == FIRN_XPATH_CHILD || next->axis == FIRN_XPATH_ATTRIBUTE)
    step->types = FIRN_XPATH_PARENTS;

  return FALSE;
}

/* Plans the step that has just been added. */
void
firn_xpath_plan_path (FirnXPathExpr *path)
{
  FirnXPathStep *last = &g_array_index (path->steps, FirnXPathStep, path->steps->len - 1);

  plan_step (last);
  if (path->steps->len > 1 && fuse_steps (last - 1, last))
    g_array_remove_index (path->steps, path->steps->len - 2);
}

/* Nodes that a predicate finds without its context are found once, which makes a join linear. */
void
firn_xpath_plan_reuse (FirnDomXPath *xpath, FirnXPathExpr *expr)
{
  gboolean finds_nodes =
      expr->op == FIRN_XPATH_PATH || expr->op == FIRN_XPATH_FILTER || expr->op == FIRN_XPATH_UNION;

  if (finds_nodes && expr->uses == 0)
    expr->index = (int) xpath->n_kept++;
  else if (expr->op != FIRN_XPATH_FILTER)
    for (guint i = 0; i < expr->operands->len; i++)
      firn_xpath_plan_reuse (xpath, firn_xpath_operand (expr, i));
}

/* Returns the first step of a path such as //name, or NULL. */
static FirnXPathStep *
get_scan (const FirnXPathExpr *expr)
{
  FirnXPathStep *step =
      expr->op == FIRN_XPATH_PATH && firn_xpath_operand (expr, 0)->op == FIRN_XPATH_ROOT
          ? (FirnXPathStep *) expr->steps->data
          : NULL;

  return step != NULL && step->axis == FIRN_XPATH_DESCENDANT && step->sieve != G_MAXUINT64 &&
                 step->n_filters == step->predicates->len
             ? step
             : NULL;
}

/* Where several paths scan the whole tree, one scan sifts out what any of them may want. */
void
firn_xpath_plan_scans (FirnDomXPath *xpath)
{
  guint n_exprs = xpath->exprs->len, n_scans = 0;
  FirnXPathExpr *shared;
  FirnXPathStep *sifting;

  for (guint i = 0; i < n_exprs; i++)
    n_scans += get_scan (xpath->exprs->pdata[i]) != NULL;
  if (n_scans < 2)
    return;

  shared = firn_xpath_expr_new (xpath, FIRN_XPATH_PATH, FIRN_DOM_VALUE_NODES, 0);
  shared->index = (int) xpath->n_kept++;
  firn_xpath_add_operand (shared,
                          firn_xpath_expr_new (xpath, FIRN_XPATH_ROOT, FIRN_DOM_VALUE_NODES, 0));
  sifting = firn_xpath_add_step (shared, FIRN_XPATH_DESCENDANT);
  sifting->types = FIRN_DOM_BIT (ELEMENT);
  sifting->sieve = 0;

  for (guint i = 0; i < n_exprs; i++)
    {
      FirnXPathExpr *path = xpath->exprs->pdata[i];
      FirnXPathStep *scan = get_scan (path);

      if (scan == NULL)
        continue;

      sifting->sieve |= scan->sieve;
      scan->axis = FIRN_XPATH_SELF;
      path->operands->pdata[0] = shared;
    }
}

/* The position is in bytes. */
void
firn_xpath_set_error (GError **error,
                      FirnDomError code,
                      const FirnDomXPath *xpath,
                      guint position,
                      const char *message)
{
  g_set_error (error, FIRN_DOM_ERROR, (int) code, "XPath, at character %ld: %s",
               g_utf8_pointer_to_offset (xpath->text, xpath->text + position) + 1, message);
}

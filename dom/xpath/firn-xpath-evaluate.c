/* SPDX-License-Identifier: MIT */

/* Evaluating an expression as each of the four types. */

#include "xpath/firn-xpath-run-private.h"

#include <math.h>

static FirnXPathSet *
make_single (FirnXPathRun *run, FirnXPathItem item)
{
  FirnXPathSet *set = firn_xpath_set_new (run);

  firn_xpath_set_add (set, item);
  return set;
}

static FirnXPathSet *
unite (const FirnXPathContext *context, const FirnXPathExpr *expr, gboolean any)
{
  FirnXPathSet *all = firn_xpath_set_new (context->run);

  for (guint i = 0; i < expr->operands->len && !(any && all->length > 0); i++)
    {
      FirnXPathSet *set = firn_xpath_get_nodes (context, firn_xpath_operand (expr, i), any);

      if (set->length > 0)
        all->is_sorted = all->length == 0 && set->is_sorted;
      for (gsize j = 0; j < set->length; j++)
        firn_xpath_set_add (all, set->items[j]);

      firn_xpath_set_release (context->run, set);
    }

  firn_xpath_set_sort (all);
  all->is_flat = FALSE;
  return all;
}

static FirnXPathSet *
filter (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  FirnXPathSet *set = firn_xpath_get_nodes (context, firn_xpath_operand (expr, 0), FALSE);

  firn_xpath_set_sort (set);
  set = firn_xpath_set_unshare (context->run, set);
  for (guint i = 1; i < expr->operands->len; i++)
    firn_xpath_filter (context->run, set, 0, firn_xpath_operand (expr, i));

  return set;
}

static inline FirnXPathSet *
find_nodes (const FirnXPathContext *context, const FirnXPathExpr *expr, gboolean any)
{
  switch (expr->op)
    {
    case FIRN_XPATH_PATH:
      return firn_xpath_follow_path (context, expr, any);
    case FIRN_XPATH_CONTEXT:
      return make_single (context->run, context->item);
    case FIRN_XPATH_ROOT:
      return make_single (context->run,
                          (FirnXPathItem){ firn_dom_tree_of (context->item.node)->root, 0 });
    case FIRN_XPATH_UNION:
      return unite (context, expr, any);
    case FIRN_XPATH_FILTER:
      return filter (context, expr);
    default:
      return expr->function->nodes (context, expr);
    }
}

/* One with no value counts as an empty set, until the end. */
static FirnXPathSet *
read_variable (FirnXPathRun *run, int index)
{
  if (run->variables[index].set != NULL)
    return run->variables[index].set;

  if (run->unbound == NULL)
    run->unbound = &g_array_index (run->xpath->variables, FirnXPathName, index);

  return firn_xpath_set_new (run);
}

FirnXPathSet *
firn_xpath_get_nodes (const FirnXPathContext *context, const FirnXPathExpr *expr, gboolean any)
{
  FirnXPathKept *kept;

  if (expr->index < 0)
    return find_nodes (context, expr, any);
  if (expr->op == FIRN_XPATH_VARIABLE)
    return read_variable (context->run, expr->index);

  kept = &context->run->kept[expr->index];
  if (kept->root != firn_dom_tree_of (context->item.node)->root)
    {
      kept->set = firn_xpath_set_share (context->run, find_nodes (context, expr, FALSE));
      kept->root = firn_dom_tree_of (context->item.node)->root;
    }

  return kept->set;
}

/* Returns FALSE if the set is empty. */
gboolean
firn_xpath_get_first (const FirnXPathContext *context,
                      const FirnXPathExpr *expr,
                      FirnXPathItem *first)
{
  FirnXPathSet *set;

  *first = context->item;
  if (expr->op == FIRN_XPATH_CONTEXT)
    return TRUE;

  set = firn_xpath_get_nodes (context, expr, FALSE);
  firn_xpath_set_sort (set);
  if (set->length > 0)
    *first = set->items[0];

  firn_xpath_set_release (context->run, set);
  return set->length > 0;
}

static gboolean
has_nodes (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  FirnXPathSet *set = firn_xpath_get_nodes (context, expr, TRUE);

  firn_xpath_set_release (context->run, set);
  return set->length > 0;
}

static gboolean
find_boolean (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  gboolean decisive = expr->op == FIRN_XPATH_OR;

  if (expr->op == FIRN_XPATH_VARIABLE)
    return context->run->variables[expr->index].number != 0;
  if (expr->op == FIRN_XPATH_CALL)
    return expr->function->boolean (context, expr);
  if (expr->op > FIRN_XPATH_AND)
    return firn_xpath_compare (context, expr);

  for (guint i = 0; i < expr->operands->len; i++)
    if (firn_xpath_get_boolean (context, firn_xpath_operand (expr, i)) == decisive)
      return decisive;

  return !decisive;
}

gboolean
firn_xpath_get_boolean (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  switch (firn_xpath_kind_of (context, expr))
    {
    case FIRN_DOM_VALUE_NODES:
      return has_nodes (context, expr);
    case FIRN_DOM_VALUE_NUMBER:
      return fabs (firn_xpath_get_number (context, expr)) > 0;
    case FIRN_DOM_VALUE_STRING:
      return *firn_xpath_get_string (context, expr) != '\0';
    default:
      return find_boolean (context, expr);
    }
}

static double
apply (FirnXPathOperator op, double left, double right)
{
  switch (op)
    {
    case FIRN_XPATH_ADD:
      return left + right;
    case FIRN_XPATH_SUBTRACT:
      return left - right;
    case FIRN_XPATH_MULTIPLY:
      return left * right;
    case FIRN_XPATH_DIVIDE:
      return left / right;
    default:
      return fmod (left, right);
    }
}

static double
calculate (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  double result = firn_xpath_get_number (context, firn_xpath_operand (expr, 0));

  for (guint i = 1; i < expr->operands->len; i++)
    result = apply (firn_xpath_operand (expr, i)->join, result,
                    firn_xpath_get_number (context, firn_xpath_operand (expr, i)));

  return expr->op == FIRN_XPATH_NEGATE ? -result : result;
}

double
firn_xpath_get_number (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  FirnDomValueKind kind = firn_xpath_kind_of (context, expr);

  if (kind == FIRN_DOM_VALUE_BOOLEAN)
    return find_boolean (context, expr);
  if (kind != FIRN_DOM_VALUE_NUMBER)
    return firn_xpath_string_to_number (firn_xpath_get_string (context, expr));

  switch (expr->op)
    {
    case FIRN_XPATH_NUMBER:
      return expr->number;
    case FIRN_XPATH_VARIABLE:
      return context->run->variables[expr->index].number;
    case FIRN_XPATH_CALL:
      return expr->function->number (context, expr);
    default:
      return calculate (context, expr);
    }
}

const char *
firn_xpath_get_string (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  GPtrArray *scratch = context->run->scratch;
  FirnXPathItem first;

  switch (firn_xpath_kind_of (context, expr))
    {
    case FIRN_DOM_VALUE_NODES:
      return firn_xpath_get_first (context, expr, &first)
                 ? firn_xpath_item_get_string (scratch, first)
                 : "";
    case FIRN_DOM_VALUE_BOOLEAN:
      return find_boolean (context, expr) ? "true" : "false";
    case FIRN_DOM_VALUE_NUMBER:
      return firn_xpath_add_scratch (
          scratch, firn_xpath_number_to_string (firn_xpath_get_number (context, expr)));
    default:
      break;
    }

  if (expr->op == FIRN_XPATH_VARIABLE)
    return context->run->variables[expr->index].string;

  return expr->op == FIRN_XPATH_CALL ? expr->function->string (context, expr) : expr->string;
}

gboolean
firn_xpath_test (const FirnXPathContext *context, const FirnXPathExpr *predicate)
{
  guint n_strings = context->run->scratch->len;
  gboolean passes = firn_xpath_kind_of (context, predicate) == FIRN_DOM_VALUE_NUMBER
                        ? firn_xpath_get_number (context, predicate) == (double) context->position
                        : firn_xpath_get_boolean (context, predicate);

  firn_xpath_trim_scratch (context->run, n_strings);
  return passes;
}

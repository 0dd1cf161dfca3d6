/* SPDX-License-Identifier: MIT */

/* Comparisons. One with a set of nodes is true if it is true of any of them. */

#include "xpath/firn-xpath-run-private.h"

#include <math.h>

/* Beyond this many, a set that is searched again and again gets an index. */
#define MAX_SCANNED 8

static gboolean
is_equality (FirnXPathOperator op)
{
  return op == FIRN_XPATH_EQUAL || op == FIRN_XPATH_NOT_EQUAL;
}

/* With the operands swapped. */
static FirnXPathOperator
mirror (FirnXPathOperator op)
{
  return is_equality (op) ? op : op < FIRN_XPATH_GREATER ? op + 2 : op - 2;
}

static gboolean
compare_numbers (FirnXPathOperator op, double left, double right)
{
  switch (op)
    {
    case FIRN_XPATH_EQUAL:
      return left == right;
    case FIRN_XPATH_NOT_EQUAL:
      return left != right;
    case FIRN_XPATH_LESS:
      return left < right;
    case FIRN_XPATH_LESS_OR_EQUAL:
      return left <= right;
    case FIRN_XPATH_GREATER:
      return left > right;
    default:
      return left >= right;
    }
}

static gboolean
compare_strings (FirnXPathOperator op, const char *left, const char *right)
{
  return (*left == *right && strcmp (left, right) == 0) == (op == FIRN_XPATH_EQUAL);
}

/* With the string, or else with the number. */
static gboolean
holds_of_any (FirnXPathRun *run,
              const FirnXPathSet *set,
              FirnXPathOperator op,
              const char *string,
              double number)
{
  guint n_strings = run->scratch->len;
  gboolean holds = FALSE;

  for (gsize i = 0; i < set->length && !holds; i++)
    {
      const char *own = firn_xpath_item_get_string (run->scratch, set->items[i]);

      holds = string != NULL ? compare_strings (op, own, string)
                             : compare_numbers (op, firn_xpath_string_to_number (own), number);
      firn_xpath_trim_scratch (run, n_strings);
    }

  return holds;
}

static void
index_strings (FirnXPathRun *run, FirnXPathSet *set)
{
  guint n_strings = run->scratch->len;

  if (set->strings != NULL || set->length <= MAX_SCANNED)
    return;

  set->strings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (gsize i = 0; i < set->length; i++)
    {
      g_hash_table_add (set->strings,
                        g_strdup (firn_xpath_item_get_string (run->scratch, set->items[i])));
      firn_xpath_trim_scratch (run, n_strings);
    }
}

static gboolean
search (FirnXPathRun *run, FirnXPathSet *set, FirnXPathOperator op, const char *string)
{
  if (set->is_shared)
    index_strings (run, set);
  if (set->strings == NULL)
    return holds_of_any (run, set, op, string, 0);

  if (op == FIRN_XPATH_NOT_EQUAL && g_hash_table_size (set->strings) > 1)
    return TRUE;

  return g_hash_table_contains (set->strings, string) == (op == FIRN_XPATH_EQUAL);
}

static gboolean
search_for_each (FirnXPathRun *run,
                 FirnXPathSet *set,
                 FirnXPathOperator op,
                 const FirnXPathSet *wanted)
{
  guint n_strings = run->scratch->len;
  gboolean holds = FALSE;

  if (wanted->length > MAX_SCANNED)
    index_strings (run, set);

  for (gsize i = 0; i < wanted->length && !holds; i++)
    {
      holds = search (run, set, op, firn_xpath_item_get_string (run->scratch, wanted->items[i]));
      firn_xpath_trim_scratch (run, n_strings);
    }

  if (!set->is_shared)
    g_clear_pointer (&set->strings, g_hash_table_unref);

  return holds;
}

/* The number in the set that is easiest to be less, or greater, than. */
static double
find_extreme (FirnXPathRun *run, const FirnXPathSet *set, FirnXPathOperator op)
{
  guint n_strings = run->scratch->len;
  double extreme = NAN;

  for (gsize i = 0; i < set->length; i++)
    {
      double number =
          firn_xpath_string_to_number (firn_xpath_item_get_string (run->scratch, set->items[i]));

      extreme = op < FIRN_XPATH_GREATER ? fmax (extreme, number) : fmin (extreme, number);
      firn_xpath_trim_scratch (run, n_strings);
    }

  return extreme;
}

static gboolean
compare_sets (FirnXPathRun *run, FirnXPathSet *left, FirnXPathOperator op, FirnXPathSet *right)
{
  gboolean holds;

  if (!is_equality (op))
    holds = holds_of_any (run, left, op, NULL, find_extreme (run, right, op));
  else if (left->length > right->length)
    holds = search_for_each (run, left, op, right);
  else
    holds = search_for_each (run, right, op, left);

  firn_xpath_set_release (run, right);
  return holds;
}

static gboolean
compare_nodes (const FirnXPathContext *context,
               const FirnXPathExpr *nodes,
               FirnXPathOperator op,
               const FirnXPathExpr *other)
{
  FirnDomValueKind kind = firn_xpath_kind_of (context, other);
  FirnXPathSet *set;
  gboolean holds;

  if (kind == FIRN_DOM_VALUE_BOOLEAN)
    return compare_numbers (op, firn_xpath_get_boolean (context, nodes),
                            firn_xpath_get_boolean (context, other));

  set = firn_xpath_get_nodes (context, nodes, FALSE);
  if (set->length == 0)
    holds = FALSE;
  else if (kind == FIRN_DOM_VALUE_NODES)
    holds = compare_sets (context->run, set, op, firn_xpath_get_nodes (context, other, FALSE));
  else if (kind == FIRN_DOM_VALUE_STRING && is_equality (op))
    holds = search (context->run, set, op, firn_xpath_get_string (context, other));
  else
    holds = holds_of_any (context->run, set, op, NULL, firn_xpath_get_number (context, other));

  firn_xpath_set_release (context->run, set);
  return holds;
}

gboolean
firn_xpath_compare (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  const FirnXPathExpr *left = firn_xpath_operand (expr, 0), *right = firn_xpath_operand (expr, 1);
  FirnDomValueKind left_kind = firn_xpath_kind_of (context, left),
                   right_kind = firn_xpath_kind_of (context, right);
  FirnXPathOperator op = expr->op;

  if (left_kind == FIRN_DOM_VALUE_NODES)
    return compare_nodes (context, left, op, right);
  if (right_kind == FIRN_DOM_VALUE_NODES)
    return compare_nodes (context, right, mirror (op), left);

  if (is_equality (op) &&
      (left_kind == FIRN_DOM_VALUE_BOOLEAN || right_kind == FIRN_DOM_VALUE_BOOLEAN))
    return compare_numbers (op, firn_xpath_get_boolean (context, left),
                            firn_xpath_get_boolean (context, right));
  if (is_equality (op) && left_kind == FIRN_DOM_VALUE_STRING && right_kind == FIRN_DOM_VALUE_STRING)
    return compare_strings (op, firn_xpath_get_string (context, left),
                            firn_xpath_get_string (context, right));

  return compare_numbers (op, firn_xpath_get_number (context, left),
                          firn_xpath_get_number (context, right));
}

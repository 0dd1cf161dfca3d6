/* SPDX-License-Identifier: MIT */

/* Location paths. A set is sorted only when something needs its order. */

#include "xpath/firn-xpath-run-private.h"

/* Keeps those items, from `start` on, that pass. */
void
firn_xpath_filter (FirnXPathRun *run,
                   FirnXPathSet *set,
                   gsize start,
                   const FirnXPathExpr *predicate)
{
  FirnXPathContext context = { run, .size = set->length - start };

  set->length = start;
  for (context.position = 1; context.position <= context.size; context.position++)
    {
      context.item = set->items[start + context.position - 1];
      if (firn_xpath_test (&context, predicate))
        set->items[set->length++] = context.item;
    }
}

static void
reverse (FirnXPathSet *set, gsize start)
{
  for (gsize low = start, high = set->length; low + 1 < high; low++, high--)
    {
      FirnXPathItem item = set->items[low];

      set->items[low] = set->items[high - 1];
      set->items[high - 1] = item;
    }
}

static gboolean
can_overlap (FirnXPathAxis axis)
{
  return axis > FIRN_XPATH_NAMESPACE;
}

static void
step_from_each (FirnXPathRun *run,
                const FirnXPathStep *step,
                FirnXPathSet *from,
                gsize limit,
                FirnXPathSet *found)
{
  const GPtrArray *predicates = step->predicates;
  gboolean has_duplicates = can_overlap (step->axis) && from->length > 1;
  gsize n_unique = 0;

  for (gsize i = 0; i < from->length && found->length < limit; i++)
    {
      gsize start = found->length;

      firn_xpath_walk (run, step, from->items[i],
                       step->n_filters < predicates->len ? step->limit : limit, found);
      for (guint j = step->n_filters; j < predicates->len && found->length > start; j++)
        firn_xpath_filter (run, found, start, predicates->pdata[j]);
      if (step->axis > FIRN_XPATH_PARENT)
        reverse (found, start);

      /* They go as they pile up, so that memory stays linear. */
      if (has_duplicates &&
          (i + 1 == from->length || found->length > 2 * n_unique + 2 * from->length))
        {
          found->is_sorted = FALSE;
          firn_xpath_set_sort (found);
          n_unique = found->length;
        }
    }

  found->is_sorted = from->length < 2 || has_duplicates ||
                     (from->is_sorted && (from->is_flat || step->axis != FIRN_XPATH_CHILD));
}

static gboolean
contains (FirnXPathItem outer, FirnXPathItem inner)
{
  return outer.part == 0 &&
         (outer.node == inner.node ||
          (firn_dom_compare_places (outer.node, inner.node) & FIRN_DOM_POSITION_CONTAINED_BY) != 0);
}

/* In each tree, the last node precedes all that any other does, and the first to end is followed by all. */
static FirnXPathSet *
keep_widest (FirnXPathRun *run, FirnXPathSet *from, FirnXPathAxis axis)
{
  FirnXPathSet *set = firn_xpath_set_unshare (run, from);
  gsize last = 0;

  firn_xpath_set_sort (set);
  for (gsize i = 1, chosen = 0; i < set->length; i++)
    {
      if (firn_dom_tree_of (set->items[i].node) != firn_dom_tree_of (set->items[last].node))
        last++;
      else if (axis == FIRN_XPATH_FOLLOWING &&
               (chosen != i - 1 || !contains (set->items[last], set->items[i])))
        continue;

      set->items[last] = set->items[i];
      chosen = i;
    }

  set->length = last + 1;
  return set;
}

static gboolean
stays_flat (FirnXPathAxis axis, const FirnXPathSet *from)
{
  if (!can_overlap (axis))
    return from->is_flat || from->length < 2;

  return from->length < 2 && (axis == FIRN_XPATH_PARENT || axis == FIRN_XPATH_FOLLOWING_SIBLING ||
                              axis == FIRN_XPATH_PRECEDING_SIBLING);
}

/* Releases `from`. */
static FirnXPathSet *
take_step (FirnXPathRun *run, const FirnXPathStep *step, FirnXPathSet *from, gsize limit)
{
  FirnXPathSet *found = firn_xpath_set_new (run);
  gboolean merges =
      from->length > 1 && can_overlap (step->axis) && step->n_filters == step->predicates->len;

  if (merges && (step->axis == FIRN_XPATH_FOLLOWING || step->axis == FIRN_XPATH_PRECEDING))
    {
      from = keep_widest (run, from, step->axis);
      merges = FALSE;
    }

  (merges ? firn_xpath_walk_from_all : step_from_each) (run, step, from, limit, found);
  found->is_flat = stays_flat (step->axis, from);
  firn_xpath_set_release (run, from);
  return found;
}

FirnXPathSet *
firn_xpath_follow_path (const FirnXPathContext *context, const FirnXPathExpr *path, gboolean any)
{
  FirnXPathSet *set = firn_xpath_get_nodes (context, firn_xpath_operand (path, 0), FALSE);
  guint n_steps = path->steps->len;

  for (guint i = 0; i < n_steps && set->length > 0; i++)
    set = take_step (context->run, &g_array_index (path->steps, FirnXPathStep, i), set,
                     any && i + 1 == n_steps ? 1 : G_MAXSIZE);

  return set;
}

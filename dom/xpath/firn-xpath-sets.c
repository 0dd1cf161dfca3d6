/* SPDX-License-Identifier: MIT */

/* Sets of nodes, and putting them in document order. */

#include "xpath/firn-xpath-run-private.h"

#include <stdlib.h>

/* Up to this many are sorted by comparing them, which stays near them in the tree. */
#define MAX_COMPARED 16

FirnXPathSet *
firn_xpath_set_new (FirnXPathRun *run)
{
  FirnXPathSet *set = run->spare_sets != NULL ? run->spare_sets : g_new0 (FirnXPathSet, 1);

  run->spare_sets = set->next_spare;
  set->length = 0;
  set->is_sorted = set->is_flat = TRUE;
  return set;
}

void
firn_xpath_set_free (gpointer data)
{
  FirnXPathSet *set = data;

  g_clear_pointer (&set->strings, g_hash_table_unref);
  g_free (set->items);
  g_free (set);
}

void
firn_xpath_set_grow (FirnXPathSet *set)
{
  set->capacity = MAX (16, 2 * set->capacity);
  set->items = g_renew (FirnXPathItem, set->items, set->capacity);
}

FirnXPathSet *
firn_xpath_set_share (FirnXPathRun *run, FirnXPathSet *set)
{
  if (!set->is_shared)
    g_ptr_array_add (run->shared_sets, set);

  set->is_shared = TRUE;
  return set;
}

/* Returns a set that the caller may change. */
FirnXPathSet *
firn_xpath_set_unshare (FirnXPathRun *run, FirnXPathSet *set)
{
  FirnXPathSet *copy;

  if (!set->is_shared)
    return set;

  copy = firn_xpath_set_new (run);
  copy->is_sorted = set->is_sorted;
  copy->is_flat = set->is_flat;
  for (gsize i = 0; i < set->length; i++)
    firn_xpath_set_add (copy, set->items[i]);

  return copy;
}

static int
compare_addresses (guintptr a, guintptr b)
{
  return (a > b) - (a < b);
}

/* An element, then its namespaces, then its attributes. */
static int
compare_parts (FirnXPathItem a, FirnXPathItem b)
{
  const FirnDomName *binding_a = firn_xpath_item_get_binding (a),
                    *binding_b = firn_xpath_item_get_binding (b);

  if (binding_a != NULL && binding_b != NULL)
    return strcmp (binding_a->local, binding_b->local);

  return compare_addresses (binding_a != NULL ? 1 : a.part, binding_b != NULL ? 1 : b.part);
}

static int
compare_in_document (gconstpointer data_a, gconstpointer data_b)
{
  const FirnXPathItem *a = data_a, *b = data_b;

  if (a->node == b->node)
    return compare_parts (*a, *b);

  return (firn_dom_compare_places (a->node, b->node) & FIRN_DOM_POSITION_FOLLOWING) != 0 ? -1 : 1;
}

static int
compare_by_address (gconstpointer data_a, gconstpointer data_b)
{
  const FirnXPathItem *a = data_a, *b = data_b;

  return a->node == b->node ? compare_parts (*a, *b)
                            : compare_addresses ((guintptr) a->node, (guintptr) b->node);
}

static void
sort_with (FirnXPathSet *set, GCompareFunc compare)
{
  gsize length = 1;

  if (set->length < 2)
    return;

  qsort (set->items, set->length, sizeof *set->items, compare);
  for (gsize i = 1; i < set->length; i++)
    if (memcmp (&set->items[i], &set->items[length - 1], sizeof *set->items) != 0)
      set->items[length++] = set->items[i];

  set->length = length;
}

/* Returns the node where it meets an earlier path or the first item's, or else its root. */
static FirnDomNode *
mark_path (FirnDomNode *node)
{
  for (; !node->is_on_path && !node->is_marked && node->parent != NULL; node = node->parent)
    node->is_on_path = TRUE;

  return node;
}

/* Marks the paths up from all the items, and lists the tops. In the first item's tree that is their lowest common
 * ancestor, so that a local set does not cost the width of the document. */
static void
mark_paths (const FirnXPathSet *set, FirnXPathSet *tops)
{
  FirnDomNode *first = set->items[0].node, *top = first;

  first->is_marked = TRUE;
  for (FirnDomNode *node = first->parent; node != NULL; node = node->parent)
    node->is_marked = TRUE;

  for (gsize i = 0; i < set->length; i++)
    {
      FirnDomNode *end = mark_path (set->items[i].node);

      if (!end->is_on_path && !end->is_marked)
        firn_xpath_set_add (tops, (FirnXPathItem){ end, 0 });
      end->is_on_path = TRUE;
    }

  for (FirnDomNode *node = first; node != NULL; node = node->parent)
    {
      node->is_marked = FALSE;
      top = node->is_on_path ? node : top;
    }

  for (FirnDomNode *node = first; node != top; node = node->parent)
    node->is_on_path = TRUE;
  firn_xpath_set_add (tops, (FirnXPathItem){ top, 0 });
}

/* The others are sorted by address. */
static void
add_items_of (FirnXPathSet *set, FirnDomNode *node, const FirnXPathSet *others)
{
  gsize low = 0, high = others->length;

  while (low < high)
    if ((guintptr) others->items[(low + high) / 2].node < (guintptr) node)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;

  for (; low < others->length && others->items[low].node == node; low++)
    firn_xpath_set_add (set, others->items[low]);
}

/* Marks the nodes and the paths to them, and then walks down those paths. */
static void
sort_by_marks (FirnXPathSet *set)
{
  FirnXPathSet tops = { 0 }, parts = { 0 };

  mark_paths (set, &tops);
  for (gsize i = 0; i < set->length; i++)
    if (set->items[i].part == 0)
      set->items[i].node->is_marked = TRUE;
    else
      firn_xpath_set_add (&parts, set->items[i]);

  sort_with (&tops, compare_in_document);
  sort_with (&parts, compare_by_address);
  set->length = 0;

  for (const FirnXPathItem *top = tops.items; top < tops.items + tops.length; top++)
    for (FirnDomNode *node = top->node; node != NULL;)
      if (!node->is_on_path)
        node = firn_dom_after (node, top->node);
      else
        {
          if (node->is_marked)
            firn_xpath_set_add (set, (FirnXPathItem){ node, 0 });
          add_items_of (set, node, &parts);
          node->is_marked = node->is_on_path = FALSE;
          node = firn_dom_following (node, top->node);
        }

  g_free (tops.items);
  g_free (parts.items);
}

/* It also drops the duplicates from a set that is being made. */
void
firn_xpath_set_sort (FirnXPathSet *set)
{
  if (set->is_sorted)
    return;

  if (set->length <= MAX_COMPARED)
    sort_with (set, compare_in_document);
  else
    sort_by_marks (set);

  set->is_sorted = TRUE;
}

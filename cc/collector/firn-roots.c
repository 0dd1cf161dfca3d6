/* SPDX-License-Identifier: MIT */

/* Where the search starts: the suspects, and then in a full collection every object. */

#include "collector/firn-collection-private.h"

/* Snow white objects are freed while they are still in the cache. */
#define SNOW_WHITE_BATCH 256

static inline void
begin_root (FirnCollector *collector, FirnObject *object)
{
  if (G_LIKELY (!firn_object_has_trait (object, FIRN_TRAIT_SKIPS)) ||
      firn_search_may_visit (collector, object, object->klass->can_skip_in_cc))
    firn_search (collector, object);
}

static inline gboolean
is_new_root (const FirnGraph *graph, const FirnObject *object)
{
  return firn_object_is_held (object) &&
         (object->state & (FIRN_STATE_LEAF | FIRN_STATE_SNOW_WHITE)) == 0 &&
         !firn_graph_has (graph, object);
}

static void
try_suspect (FirnCollector *collector)
{
  guint32 states = collector->kind == FIRN_COLLECTION_QUICK ? FIRN_STATE_PURPLE : 0;
  FirnObject *object = firn_purple_take_if (collector, &collector->purple.roots, states);

  if (object == NULL)
    return;

  if (is_new_root (&collector->graph, object))
    begin_root (collector, object);
  else if ((object->state & FIRN_STATE_PURPLE) != 0)
    firn_purple_postpone (collector, object);
}

/* Looks through a slab for an object that the search has not reached. */
static void
try_next_cells (FirnCollector *collector)
{
  FirnHeapCursor *cursor = &collector->heap.cursor;
  FirnSlab *slab = cursor->slab_link->data;
  gsize limit =
      MIN (slab->n_cells - cursor->position, firn_slice_get_work_until_check (&collector->slice));
  FirnObject *root = NULL;
  gsize n_seen = 0;

  while (root == NULL && n_seen < limit)
    {
      FirnObject *cell = firn_slab_get_cell (slab, cursor->position + n_seen++);

      if (!firn_cell_is_free (cell) && is_new_root (&collector->graph, cell))
        root = cell;
    }

  firn_heap_cursor_advance (cursor, n_seen);
  collector->slice.work += n_seen;
  if (root != NULL)
    begin_root (collector, root);
}

/* Takes a step towards the next root, or returns FALSE if there are none left. */
static gboolean
try_next_root (FirnCollector *collector)
{
  if (collector->purple.roots.length > 0)
    try_suspect (collector);
  else if (collector->heap.cursor.slab_link != NULL)
    try_next_cells (collector);
  else
    return FALSE;

  return TRUE;
}

gboolean
firn_roots_continue (FirnCollector *collector)
{
  if (collector->graph.open.length > 0)
    firn_search (collector, NULL);

  while (!firn_slice_is_over (&collector->slice) && !firn_collector_must_blacken (collector) &&
         collector->snow_white.length +
                 firn_releases_count_due (collector, collector->slice.safe_point) <
             SNOW_WHITE_BATCH)
    if (!try_next_root (collector))
      return !firn_collector_has_dead (collector);

  return FALSE;
}

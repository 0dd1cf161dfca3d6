/* SPDX-License-Identifier: MIT */

/* Frees the objects whose counts have reached zero. What they release joins the same stack, so
 * nothing recurses, and an owner of many parts stays on it until it has been dismantled. */

#include "collector/firn-snow-white-private.h"

#include "object/firn-edges-private.h"
#include "object/firn-extras-private.h"

void
firn_cell_retire_slowly (FirnCollector *collector, FirnObject *cell)
{
  FirnGraph *graph = &collector->graph;
  FirnGraphNode *node = firn_graph_find (graph, cell);

  if ((cell->state & FIRN_STATE_EXTRAS) != 0)
    firn_extras_remove (collector, cell);
  if (node != NULL)
    node->object = &graph->husk;

  /* The pending edges of a paused search may lead to any cell at all. [husk] */
  if ((cell->state & FIRN_STATE_BUFFERED) == 0 && graph->pending.length > 0)
    firn_stack_push (&collector->purple.survivors, cell);
  else if ((cell->state & FIRN_STATE_BUFFERED) == 0)
    {
      firn_heap_free (&collector->heap, cell);
      return;
    }

  cell->klass = &firn_husk_class;
  cell->state = FIRN_STATE_BUFFERED | FIRN_STATE_LEAF;
}

static void
revive (FirnCollector *collector, FirnObject *object)
{
  object->state &= ~(FIRN_STATE_SNOW_WHITE | FIRN_STATE_CONDEMNED);
  firn_object_restore_edges (object);
  firn_object_suspect (collector, object);
}

/* Returns whether the object is still dead. It has a count meanwhile, so that a finalizer may pass
 * it to code that takes a reference and gives it back. */
static gboolean
finalize (FirnCollector *collector, FirnObject *object)
{
  gboolean has_finalizer = FALSE;

  for (guint i = 0; i < object->klass->n_others; i++)
    has_finalizer |= object->klass->others[i].kind == FIRN_DECLARES_FINALIZE;

  if (!has_finalizer || (object->state & FIRN_STATE_FINALIZED) != 0)
    return TRUE;

  object->state += FIRN_STATE_ONE + FIRN_STATE_FINALIZED;
  firn_class_call_hooks (object, FIRN_DECLARES_FINALIZE);
  firn_collector_note_user_call (collector);
  return firn_object_decrement (collector, object);
}

/* Returns whether no parts are left. */
static gboolean
dismantle (FirnCollector *collector, FirnObject *object)
{
  FirnSlice *slice = &collector->slice;
  gsize limit = slice->check_at > slice->work ? slice->check_at - slice->work : 1;
  gsize n_freed;

  if (object->klass->dismantle == NULL)
    return TRUE;

  n_freed = object->klass->dismantle (object, limit);
  slice->work += n_freed;
  return n_freed < limit;
}

/* Returns whether the object may now be freed. */
static gboolean
run_destructors (FirnCollector *collector, FirnObject *object)
{
  if (firn_object_is_held (object) || !finalize (collector, object))
    revive (collector, object);
  else if (!dismantle (collector, object))
    firn_stack_push (&collector->snow_white, object);
  else
    return TRUE;

  return FALSE;
}

void
firn_snow_white_free (FirnCollector *collector)
{
  FirnSlice *slice = &collector->slice;

  while (collector->snow_white.length > 0 && !firn_slice_is_over (slice))
    {
      FirnObject *object = firn_stack_pop (&collector->snow_white);

      slice->work++;
      if (G_UNLIKELY (firn_object_is_held (object) || firn_object_has_trait (object, FIRN_TRAIT_DESTRUCTOR)) &&
          !run_destructors (collector, object))
        continue;

      firn_edges_release (collector, object, FIRN_RELEASE_TO_FREE);
      collector->stats.objects_freed++;
      firn_cell_retire (collector, object);
    }
}

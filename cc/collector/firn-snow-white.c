/* SPDX-License-Identifier: MIT */

/* Frees the objects whose counts have reached zero. What they release joins the same stack, so
 * nothing recurses, and an object stays on it until its parts and wide arrays are gone. */

#include "collector/firn-snow-white-private.h"

#include "object/firn-edges-private.h"
#include "object/firn-extras-private.h"

void
firn_cell_retire_slowly (FirnCollector *collector, FirnObject *cell)
{
  FirnGraph *graph = &collector->graph;

  if ((cell->state & FIRN_STATE_EXTRAS) != 0)
    firn_extras_remove (collector, cell);
  if (firn_graph_has (graph, cell))
    {
      *firn_graph_get_place (graph, cell->index) = &graph->husk;
      graph->n_not_survivors++;
    }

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

/* How far an object's arrays have been released. These lie in the order of the snow white stack. */
typedef struct
{
  FirnObject *object;
  gsize position;
} Bookmark;

static gsize
take_bookmark (FirnCollector *collector, const FirnObject *object)
{
  FirnVector *bookmarks = &collector->bookmarks;

  if (bookmarks->length == 0 || firn_vector_top (bookmarks, Bookmark)->object != object)
    return 0;

  return firn_vector_pop (bookmarks, Bookmark)->position;
}

static void
revive (FirnCollector *collector, FirnObject *object)
{
  take_bookmark (collector, object);

  object->state &= ~(FIRN_STATE_SNOW_WHITE | FIRN_STATE_CONDEMNED);
  firn_object_restore_edges (object);
  firn_object_suspect (collector, object);
}

/* Returns whether the object is still dead. It has a count meanwhile, so that a finalizer may pass
 * it to code that takes a reference and gives it back. */
static gboolean
finalize (FirnCollector *collector, FirnObject *object)
{
  if (!firn_object_has_trait (object, FIRN_TRAIT_FINALIZER) ||
      (object->state & FIRN_STATE_FINALIZED) != 0)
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
  gsize limit = firn_slice_get_work_until_check (slice);
  gsize n_freed;

  if (object->klass->dismantle == NULL)
    return TRUE;

  n_freed = object->klass->dismantle (object, limit);
  slice->work += n_freed;
  return n_freed < limit;
}

/* Returns whether all the arrays are empty. */
static gboolean
release_arrays (FirnCollector *collector, FirnObject *object)
{
  FirnWindow window = { take_bookmark (collector, object), FIRN_WINDOW_LENGTH };

  if (!firn_edges_release_arrays (collector, object, FIRN_RELEASE_TO_FREE, window))
    return TRUE;

  *firn_vector_push (&collector->bookmarks, Bookmark) =
      (Bookmark){ object, window.first + window.length };
  return FALSE;
}

static void
release_and_retire (FirnCollector *collector, FirnObject *object)
{
  firn_edges_release (collector, object, FIRN_RELEASE_TO_FREE);

  if (G_UNLIKELY (firn_object_is_held (object)))
    {
      g_critical ("A reference was taken to a %s while its fields were being released; uncounted "
                  "pointers to it must be gone by the end of its finalizer",
                  object->klass->name);
      revive (collector, object);
      return;
    }

  collector->stats.objects_freed++;
  firn_cell_retire (collector, object);
}

static void
free_any (FirnCollector *collector, FirnObject *object)
{
  collector->slice.work++;

  if (firn_object_is_held (object) || !finalize (collector, object))
    revive (collector, object);
  else if (!dismantle (collector, object) || !release_arrays (collector, object))
    firn_stack_push (&collector->snow_white, object);
  else
    release_and_retire (collector, object);
}

/* Frees an object with nothing but FIRN_REF() fields. Returns one that has died with it and is not
 * on the stack, or NULL. */
static FIRN_ALWAYS_INLINE FirnObject *
free_plain (FirnCollector *collector, FirnObject *object, const FirnRefField *fields)
{
  FirnObject *next = NULL;

  firn_prefetch_neighbours (object);
  for (const FirnRefField *field = fields; field->offset != 0; field++)
    {
      FirnObject *target = G_STRUCT_MEMBER (FirnObject *, object, field->offset);

      if (target == NULL)
        continue;

      if (firn_object_is_owned_by (target, collector) && firn_object_dies_quietly (target))
        {
          target->state += FIRN_STATE_SNOW_WHITE - FIRN_STATE_ONE;
          if (next != NULL)
            firn_stack_push (&collector->snow_white, next);
          next = target;
        }
      else
        firn_edges_release_field (collector, object, G_STRUCT_MEMBER_P (object, field->offset));
    }

  firn_cell_retire (collector, object);
  return next;
}

/* Works until the next look at the clock, or an object that needs more than the plainest care. */
static void
free_batch (FirnCollector *collector)
{
  gsize limit = firn_slice_get_work_until_check (&collector->slice);
  gsize n_freed = 0;
  FirnObject *object = firn_stack_pop (&collector->snow_white);
  const FirnClass *klass = &firn_husk_class;
  const FirnRefField *fields = klass->refs;

  while (object != NULL && n_freed < limit && !firn_object_is_held (object))
    {
      /* The class seldom changes, and reading the fields need not then wait for it. */
      if (G_UNLIKELY (object->klass != klass))
        {
          if (firn_object_has_trait (object, FIRN_TRAIT_OWNS_MORE))
            break;
          klass = object->klass;
          fields = klass->refs;
        }

      object = free_plain (collector, object, fields);
      n_freed++;
      if (object == NULL && collector->snow_white.length > 0)
        object = firn_stack_pop (&collector->snow_white);
    }

  collector->slice.work += n_freed;
  collector->stats.objects_freed += n_freed;

  if (object != NULL && n_freed < limit)
    free_any (collector, object);
  else if (object != NULL)
    firn_stack_push (&collector->snow_white, object);
}

void
firn_snow_white_free (FirnCollector *collector)
{
  while (collector->snow_white.length > 0 && !firn_slice_is_over (&collector->slice))
    free_batch (collector);
}

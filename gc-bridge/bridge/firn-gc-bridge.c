/* SPDX-License-Identifier: MIT */

/* Joins a heap to its thread's cycle collector, and passes the scheduling of each to the other. */

#include "bridge/firn-gc-bridge-private.h"

static FirnTracer *
get_tracer (const FirnGcHeap *heap)
{
  return &firn_gc_bridge_of (heap)->tracer;
}

static FirnGcHeap *
get_heap (const FirnTracer *tracer)
{
  return ((const FirnGcBridge *) tracer)->heap;
}

/* A program has not rooted its cells for a native allocation, or for a loop that it has taken the
 * heap away from. A marking that has read the roots already is safe anywhere. */
static gboolean
only_continues (const FirnGcHeap *heap, FirnSafePoint safe_point)
{
  return safe_point == FIRN_SAFE_POINT_ALLOCATION ||
         (safe_point == FIRN_SAFE_POINT_LOOP && heap->source == NULL);
}

static FirnTracerStatus
get_status (FirnTracer *tracer, FirnSafePoint safe_point)
{
  FirnGcHeap *heap = get_heap (tracer);
  gboolean is_marking = firn_gc_is_in_full_collection (heap);
  gboolean has_work = !heap->is_running &&
                      (only_continues (heap, safe_point) ? is_marking : firn_gc_has_work (heap));

  return (has_work ? FIRN_TRACER_HAS_WORK : 0) | (is_marking ? FIRN_TRACER_IS_MARKING : 0) |
         (firn_gc_has_valid_gray (heap) ? FIRN_TRACER_HAS_GRAY : 0);
}

static guint64
run (FirnTracer *tracer, FirnSafePoint safe_point, guint64 max_work, gint64 deadline)
{
  FirnGcHeap *heap = get_heap (tracer);

  return firn_gc_run_until (heap, max_work, deadline, only_continues (heap, safe_point));
}

static void
request_marking (FirnTracer *tracer, gsize growth)
{
  FirnGcHeap *heap = get_heap (tracer);

  if ((heap->phase != FIRN_GC_PHASE_IDLE && heap->kind == FIRN_GC_FULL) ||
      growth < firn_gc_get_headroom (heap))
    return;

  firn_gc_give_reason (heap, "the cycle collector needs a marking");
  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  firn_gc_poll_soon (heap);
}

static void
collect_cells (FirnTracer *tracer, FirnSafePoint safe_point)
{
  FirnGcHeap *heap = get_heap (tracer);

  if (heap->is_running)
    {
      firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
      return;
    }

  firn_gc_collect_cells (heap);
  while (safe_point == FIRN_SAFE_POINT_CALL && firn_gc_chunks_trim (&heap->chunks))
    continue;
}

static void
on_marked (FirnGcHeap *heap)
{
  firn_tracer_note_marked (get_tracer (heap), heap->was_requested);
}

static gboolean
is_calling_back (FirnGcHeap *heap)
{
  return firn_tracer_is_called_back (get_tracer (heap));
}

static gboolean
lets_mark (FirnGcHeap *heap)
{
  return firn_tracer_may_mark (get_tracer (heap));
}

static void
interrupt (FirnGcHeap *heap)
{
  firn_tracer_interrupt (get_tracer (heap));
}

static void
poll_collector (FirnGcHeap *heap, gboolean is_waiting)
{
  FirnGcBridge *bridge = firn_gc_bridge_of (heap);
  guint64 bytes =
      heap->accounts.allocated - MIN (heap->accounts.allocated, bridge->allocated_at_poll);

  bridge->allocated_at_poll += bytes;
  heap->n_calls_out++;
  firn_tracer_poll (&bridge->tracer, bytes, is_waiting);
  heap->n_calls_out--;
}

static gboolean
run_collector_steps (FirnGcHeap *heap, guint64 work)
{
  gboolean has_more;

  heap->n_calls_out++;
  has_more = work == G_MAXUINT64 ? firn_run_slice () : firn_run_steps (work);
  heap->n_calls_out--;
  return has_more;
}

static gboolean
collect_all (FirnGcHeap *heap, gboolean is_allocating)
{
  gboolean has_collected;

  heap->n_calls_out++;
  has_collected = firn_tracer_collect (get_tracer (heap), is_allocating ? FIRN_SAFE_POINT_ALLOCATION
                                                                        : FIRN_SAFE_POINT_CALL);
  heap->n_calls_out--;
  return has_collected;
}

static void
on_attached (FirnGcHeap *heap)
{
  firn_tracer_join (get_tracer (heap));
  if (heap->background.context != NULL)
    firn_attach_to_context (heap->background.context);
}

static void
leave_collector (FirnGcHeap *heap)
{
  firn_tracer_leave (get_tracer (heap));
}

/* Releasing the cells' objects has made it join again. */
static void
free_bridge (FirnGcHeap *heap)
{
  g_autofree FirnGcBridge *bridge = firn_gc_bridge_of (heap);

  leave_collector (heap);
  while (bridge->handles.head != NULL)
    firn_gc_handle_empty (firn_gc_handle_from_link (bridge->handles.head));
}

static const FirnGcPeer peer = {
  .mark_held = firn_gc_handles_mark,
  .visit_held = firn_gc_handles_visit,
  .list_holders = firn_gc_handles_list,
  .on_marked = on_marked,
  .release_objects = firn_gc_cell_release_objects,
  .is_calling_back = is_calling_back,
  .lets_mark = lets_mark,
  .interrupt = interrupt,
  .poll = poll_collector,
  .run_steps = run_collector_steps,
  .collect = collect_all,
  .on_attached = on_attached,
  .on_ending = leave_collector,
  .free = free_bridge,
};

static void
add_bridge (FirnGcHeap *heap)
{
  FirnGcBridge *bridge = g_new0 (FirnGcBridge, 1);
  g_autofree char *key = g_strdup_printf ("firn-gc-wrapper-%p", (void *) bridge);

  bridge->tracer.get_status = get_status;
  bridge->tracer.run = run;
  bridge->tracer.request_marking = request_marking;
  bridge->tracer.collect = collect_cells;
  firn_gc_reading_init_tracer (&bridge->tracer);

  bridge->heap = heap;
  bridge->quark = g_quark_from_string (key);
  bridge->allocated_at_poll = heap->accounts.allocated;

  heap->peer = &peer;
  heap->peer_data = bridge;
  on_attached (heap);
}

FirnGcBridge *
firn_gc_bridge_get (FirnGcHeap *heap)
{
  if (G_UNLIKELY (heap->peer == NULL))
    add_bridge (heap);

  firn_tracer_join (get_tracer (heap));
  return firn_gc_bridge_of (heap);
}

/* What a heap calls as it first allocates a type with an object field. */
void
firn_gc_inline_bridge (FirnGcHeap *heap)
{
  firn_gc_bridge_get (heap);
}

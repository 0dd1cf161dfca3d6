/* SPDX-License-Identifier: MIT */

/* Tells the memory reducer what the heap is doing, and starts the collections that it asks for. */

#include "heap/firn-gc-private.h"

/* A program is quiet once it takes this long to allocate so much. */
#define QUIET_TIME G_TIME_SPAN_SECOND
#define QUIET_BYTES ((gsize) 1024 * 1024)

#define MUCH_FREED ((gsize) 1024 * 1024)

static gboolean
is_quiet (const FirnGcHeap *heap)
{
  return heap->quiet.was_slow || heap->clock.now - heap->quiet.lap_began_at >= QUIET_TIME;
}

/* Returns whether a collection is to start. */
static gboolean
step (FirnGcHeap *heap, FirnGcReducerSignal signal)
{
  FirnGcQuiet *quiet = &heap->quiet;
  guint n_started = quiet->reducer.n_started;
  FirnGcReducerEvent event = {
    .signal = signal,
    .now = heap->clock.now,
    .committed = firn_gc_get_footprint (heap) + heap->chunks.spare_bytes,
    .is_quiet = is_quiet (heap),
    .is_collecting = heap->phase != FIRN_GC_PHASE_IDLE,
    .has_freed_much = quiet->used_at_start > firn_gc_get_used (heap) + MUCH_FREED,
  };

  if (!quiet->is_off)
    quiet->reducer = firn_gc_reducer_step (quiet->reducer, &event);
  if (quiet->reducer.n_started <= n_started)
    return FALSE;

  quiet->used_at_start = firn_gc_get_used (heap);
  heap->stats.reductions++;
  return TRUE;
}

void
firn_gc_quiet_note_size (FirnGcHeap *heap)
{
  FirnGcQuiet *quiet = &heap->quiet;

  if (heap->accounts.allocated >= quiet->lap_ends_at)
    {
      quiet->was_slow = heap->clock.now - quiet->lap_began_at >= QUIET_TIME &&
                        heap->accounts.allocated < quiet->lap_ends_at + QUIET_BYTES;
      quiet->lap_began_at = heap->clock.now;
      quiet->lap_ends_at = heap->accounts.allocated + QUIET_BYTES;
    }

  if (quiet->reducer.phase == FIRN_GC_REDUCER_DONE)
    step (heap, FIRN_GC_REDUCER_RESIZED);
}

void
firn_gc_quiet_note_collected (FirnGcHeap *heap)
{
  step (heap, FIRN_GC_REDUCER_COLLECTED);
}

gint64
firn_gc_quiet_get_timer (const FirnGcHeap *heap)
{
  const FirnGcReducer *reducer = &heap->quiet.reducer;

  return reducer->phase == FIRN_GC_REDUCER_WAIT ? reducer->timer_at : FIRN_GC_NEVER;
}

/* Compacting is one long pause, so it waits until the first run has shown that it would pay. */
void
firn_gc_quiet_check_timer (FirnGcHeap *heap)
{
  if (firn_gc_quiet_get_timer (heap) == FIRN_GC_NEVER)
    return;

  firn_gc_clock_tick (heap);
  if (heap->clock.now < firn_gc_quiet_get_timer (heap) || !step (heap, FIRN_GC_REDUCER_TIMER))
    return;

  firn_gc_give_reason (heap, "the program is quiet");
  if (heap->quiet.reducer.n_started > 1 && is_quiet (heap) && firn_gc_compaction_would_pay (heap))
    firn_gc_compact (heap);
  else
    firn_gc_heap_request_collection (heap, FIRN_GC_FULL);

  firn_gc_request_release (heap);
}

/**
 * firn_gc_heap_notify_possible_garbage:
 * @heap: a heap
 *
 * Says that much may have died with no allocation, as when a document is closed. The reducer collects
 * once the program has been quiet for a while.
 */
void
firn_gc_heap_notify_possible_garbage (FirnGcHeap *heap)
{
  g_return_if_fail (heap != NULL);

  firn_gc_clock_tick (heap);
  step (heap, FIRN_GC_REDUCER_POSSIBLE_GARBAGE);
}

/**
 * firn_gc_heap_notify_background_idle:
 * @heap: a heap
 *
 * Says that nobody is watching, as when the last window is hidden. If the reducer is waiting for the
 * program to go quiet, it has the next slices collect all the same.
 */
void
firn_gc_heap_notify_background_idle (FirnGcHeap *heap)
{
  g_return_if_fail (heap != NULL);

  if (!step (heap, FIRN_GC_REDUCER_BACKGROUND_IDLE))
    return;

  firn_gc_give_reason (heap, "the program is in the background");

  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  firn_gc_request_release (heap);
}

/**
 * firn_gc_heap_set_reducer_enabled:
 * @heap: a heap
 * @is_enabled: whether to collect and give memory back when the program goes quiet
 *
 * Switches the memory reducer, which is on to begin with.
 */
void
firn_gc_heap_set_reducer_enabled (FirnGcHeap *heap, gboolean is_enabled)
{
  g_return_if_fail (heap != NULL);

  heap->quiet.is_off = !is_enabled;
  if (!is_enabled)
    heap->quiet.reducer = (FirnGcReducer){ 0 };
}

/* SPDX-License-Identifier: MIT */

/* The time as a heap's policies see it. It moves only at ticks, each of which passes through the
 * thread's log, so in a replay they decide as they did. */

#include "heap/firn-gc-private.h"

#define BYTES_PER_US 1000

static gint64
read_clock (const FirnGcHeap *heap)
{
  const FirnGcClock *clock = &heap->clock;
  guint64 work = heap->stats.work + (heap->is_running ? heap->slice.work : 0);

  if (clock->func != NULL)
    return clock->func (clock->data);
  if (firn_gc_get_mode (heap) == FIRN_RUN_DETERMINISTIC)
    return (gint64) (heap->accounts.allocated / BYTES_PER_US + work / FIRN_WORK_PER_US);

  return g_get_monotonic_time ();
}

gint64
firn_gc_clock_peek (const FirnGcHeap *heap)
{
  gint64 elapsed = read_clock (heap) - heap->clock.last_reading;

  return heap->clock.now + MAX (elapsed, 0);
}

void
firn_gc_clock_tick (FirnGcHeap *heap)
{
  FirnGcClock *clock = &heap->clock;
  guint64 elapsed = firn_gc_clock_peek (heap) - clock->now;

  clock->last_reading += (gint64) elapsed;
  elapsed = firn_log_pass (&heap->log_client, "time", elapsed);
  clock->now += (gint64) elapsed;
  if (heap->is_running)
    heap->stats.total_us += elapsed;
}

/**
 * firn_gc_heap_set_clock: (skip)
 * @heap: a heap
 * @func: (nullable): returns a time in microseconds; or `NULL` for the usual clock
 * @user_data: data for @func
 *
 * Replaces the clock that the heap's statistics, its trigger and its reducer go by. The heap's time
 * carries on from where it is. Slices are still measured against real time.
 */
void
firn_gc_heap_set_clock (FirnGcHeap *heap, FirnGcClockFunc func, gpointer user_data)
{
  g_return_if_fail (heap != NULL);

  heap->clock.func = func;
  heap->clock.data = user_data;
  heap->clock.last_reading = read_clock (heap);
}

/* SPDX-License-Identifier: MIT */

/* A heap's spans. These are called within a pause, and only while someone listens. */

#include "heap/firn-gc-private.h"

static FirnTotals
get_totals (FirnGcHeap *heap)
{
  const FirnEvent *pause = &heap->spans.open[FIRN_EVENT_PAUSE];
  guint64 elapsed = pause->name != NULL ? g_get_monotonic_time () - pause->begin_time : 0;

  return (FirnTotals){ heap->slice.total_us_before + elapsed, heap->stats.work + heap->slice.work,
                       0, firn_gc_get_used (heap) };
}

void
firn_gc_events_begin (FirnGcHeap *heap, FirnEventKind kind, const char *name, const char *reason)
{
  FirnTotals totals = get_totals (heap);

  firn_spans_begin (&heap->spans, kind, "heap", name, reason, &totals);
}

void
firn_gc_events_end (FirnGcHeap *heap, FirnEventKind kind)
{
  FirnTotals totals = get_totals (heap);

  firn_spans_end (&heap->spans, kind, &totals);
}

void
firn_gc_events_change_phase (FirnGcHeap *heap)
{
  static const char *const phases[] = { NULL, "prepare", "mark", "mark-gray", "clear" };

  firn_gc_events_end (heap, FIRN_EVENT_PHASE);
  if (heap->phase == FIRN_GC_PHASE_IDLE)
    firn_gc_events_end (heap, FIRN_EVENT_COLLECTION);
  else
    firn_gc_events_begin (heap, FIRN_EVENT_PHASE, phases[heap->phase], "");
}

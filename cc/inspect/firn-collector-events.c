/* SPDX-License-Identifier: MIT */

/* The cycle collector's spans. These are called only while someone listens. */

#include "inspect/firn-event-private.h"

/* The pause that is under way has not been added to the statistics yet. */
static FirnTotals
get_totals (const FirnCollector *collector)
{
  const FirnStats *stats = &collector->stats;

  return (FirnTotals){ stats->total_us + (g_get_monotonic_time () - collector->slice.began_at),
                       stats->work + collector->slice.work, stats->objects_unlinked,
                       collector->heap.cell_bytes + collector->cost.bytes };
}

static void
begin (FirnCollector *collector, FirnEventKind kind, const char *name, const char *reason)
{
  FirnTotals totals = get_totals (collector);

  firn_spans_begin (&collector->spans, kind, "cycles", name, reason, &totals);
}

static void
end (FirnCollector *collector, FirnEventKind kind)
{
  FirnTotals totals = get_totals (collector);

  firn_spans_end (&collector->spans, kind, &totals);
}

void
firn_events_begin_pause (FirnCollector *collector)
{
  begin (collector, FIRN_EVENT_PAUSE, "pause", "");
}

void
firn_events_end_pause (FirnCollector *collector)
{
  end (collector, FIRN_EVENT_PAUSE);
}

void
firn_events_begin_collection (FirnCollector *collector, const char *reason)
{
  static const char *const kinds[] = { "quick", "deep", "full" };

  begin (collector, FIRN_EVENT_COLLECTION, kinds[collector->kind], reason);
  begin (collector, FIRN_EVENT_PHASE, "sweep", "");
}

void
firn_events_change_phase (FirnCollector *collector)
{
  static const char *const phases[] = { NULL,      "sweep",  "forget-skippable",
                                        "blacken", "census", "search",
                                        "judge",   "flood",  "clean-up" };

  end (collector, FIRN_EVENT_PHASE);
  if (collector->phase == FIRN_PHASE_IDLE)
    end (collector, FIRN_EVENT_COLLECTION);
  else
    begin (collector, FIRN_EVENT_PHASE, phases[collector->phase], "");
}

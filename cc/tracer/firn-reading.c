/* SPDX-License-Identifier: MIT */

/* The start and end of a collection that reads the tracers' colours, and its rule. [drained] */

#include "scheduler/firn-policy-private.h"
#include "tracer/firn-tracers-private.h"

#define MAX_MARKINGS_PER_FLOOD 4

/* A full collection would start from every object, so it is worth asking which are alive even where
 * nothing is gray. */
void
firn_reading_begin (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;
  FirnTracer *tracer;

  if (!firn_collector_has_tracers (collector) || collector->kind == FIRN_COLLECTION_QUICK ||
      (collector->kind == FIRN_COLLECTION_DEEP &&
       !firn_policy_wants_reading (collector, collector->slice.safe_point)))
    return;

  tracing->stage = FIRN_READING_BEGUN;
  tracing->has_unread_colours = FALSE;
  tracing->wants_loop &= collector->slice.safe_point == FIRN_SAFE_POINT_ALLOCATION;
  tracing->n_to_ask = tracing->known_alive.length;
  tracing->walk_position = 0;
  tracing->survived_before = collector->stats.objects_survived;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  tracer->begin_reading (tracer);
}

gboolean
firn_reading_is_blackening (const FirnCollector *collector)
{
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  if (tracer->is_blackening (tracer))
    return TRUE;

  return FALSE;
}

void
firn_reading_blacken (FirnCollector *collector)
{
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  collector->slice.work +=
      tracer->blacken (tracer, firn_slice_get_work_until_check (&collector->slice));
}

/* Two tracers that flooded in turn would keep each other's things black for ever. So a flood waits until
 * all have marked, unless one seems never to. */
gboolean
firn_reading_needs_flood (const FirnCollector *collector)
{
  gboolean is_needed = FALSE, have_all_marked = TRUE;
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  {
    is_needed |= tracer->needs_flood (tracer);
    have_all_marked &= tracer->has_marked;
  }

  return is_needed && (have_all_marked || collector->tracing.n_markings >= MAX_MARKINGS_PER_FLOOD);
}

/* What is still gray is garbage, for another reading to take. */
void
firn_reading_note_flood (FirnCollector *collector)
{
  FirnTracer *tracer;

  collector->tracing.n_markings = 0;
  collector->tracing.has_unread_colours = TRUE;
  FIRN_FOR_EACH_TRACER (collector, tracer)
  tracer->has_marked = FALSE;
}

/* The stand-ins that are left do nothing from now on, and wait to be dropped. */
void
firn_reading_end (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;
  FirnTracer *tracer;

  if (tracing->stage == FIRN_READING_NONE)
    return;

  tracing->stage = FIRN_READING_NONE;
  tracing->wants_loop |= collector->graph.is_spoiled;
  firn_policy_note_reading (collector, collector->stats.objects_survived -
                                           tracing->survived_before + tracing->n_vouched);
  tracing->n_uncounted = 0;
  g_clear_pointer (&tracing->large_tallies, g_hash_table_unref);

  FIRN_FOR_EACH_TRACER (collector, tracer)
  tracer->end_reading (tracer);
}

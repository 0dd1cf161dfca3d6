/* SPDX-License-Identifier: MIT */

/* One scheduler for both kinds of collector: slices run a tracer's work, and its allocation runs
 * slices. Whichever has to wait for the other does the other's work meanwhile. [apart] */

#include "collector/firn-collection-private.h"
#include "gobject/firn-registry-private.h"
#include "scheduler/firn-policy-private.h"
#include "scheduler/firn-scheduler-private.h"
#include "scheduler/firn-source-private.h"

/* A tracer whose thread has ended passes to the next that uses it, as objects do. */
FirnCollector *
firn_tracer_get_collector (FirnTracer *tracer)
{
  FirnCollector *collector = firn_collector_get ();

  if (G_LIKELY (tracer->collector == collector))
    return collector;

  if (tracer->collector != NULL)
    g_error ("A heap that holds counted objects, or is held by them, belongs to their thread. "
             "That must end, or call firn_hand_over(), before another uses the heap.");

  tracer->collector = collector;
  tracer->least_population = G_MAXSIZE;
  g_ptr_array_add (collector->tracing.tracers, tracer);
  firn_source_follow_context (collector);
  return collector;
}

/**
 * firn_tracer_join: (skip)
 * @tracer: a tracer
 *
 * Has the calling thread's collector work with a tracer, if it does not already.
 */
void
firn_tracer_join (FirnTracer *tracer)
{
  g_return_if_fail (tracer != NULL);

  firn_tracer_get_collector (tracer);
}

/**
 * firn_tracer_leave: (skip)
 * @tracer: a tracer
 *
 * Ends all calls to a tracer, even from within a collection.
 */
void
firn_tracer_leave (FirnTracer *tracer)
{
  FirnCollector *collector = firn_tracer_get_collector (tracer);

  FirnTracing *tracing = &collector->tracing;

  tracing->has_unread_colours |= tracing->stage != FIRN_READING_NONE;
  firn_reading_end (collector);
  g_ptr_array_remove (tracing->tracers, tracer);
  tracer->collector = NULL;

  if (!firn_collector_has_tracers (collector))
    tracing->has_unread_colours = tracing->wants_loop = FALSE;
}

void
firn_tracers_dismiss (FirnCollector *collector)
{
  while (firn_collector_has_tracers (collector))
    firn_tracer_leave (firn_collector_get_tracer (collector, 0));

  firn_alive_forget_all (collector);
}

/**
 * firn_tracer_is_called_back: (skip)
 * @tracer: a tracer
 *
 * Checks whether the caller is within the cycle collector's work, such as a finalizer. An
 * allocation must not collect there.
 *
 * Returns: `TRUE` if it is
 */
gboolean
firn_tracer_is_called_back (FirnTracer *tracer)
{
  return firn_tracer_get_collector (tracer)->schedule.running;
}

/**
 * firn_tracer_may_mark: (skip)
 * @tracer: a tracer
 *
 * Checks whether a full marking may begin: no collection is in progress, and none is owed a look at
 * the last marking's colours.
 *
 * Returns: `TRUE` if it may
 */
gboolean
firn_tracer_may_mark (FirnTracer *tracer)
{
  const FirnCollector *collector = firn_tracer_get_collector (tracer);

  return collector->phase == FIRN_PHASE_IDLE && !firn_policy_owes_reading (collector);
}

/**
 * firn_tracer_interrupt: (skip)
 * @tracer: a tracer that is not called back
 *
 * Abandons whatever stands in the way of a full marking, for one that cannot wait.
 */
void
firn_tracer_interrupt (FirnTracer *tracer)
{
  FirnCollector *collector = firn_tracer_get_collector (tracer);

  g_return_if_fail (!collector->schedule.running);

  if (collector->phase != FIRN_PHASE_IDLE)
    {
      firn_slice_begin (&collector->slice, FIRN_SAFE_POINT_ALLOCATION, FIRN_UNLIMITED,
                        FIRN_UNLIMITED);
      firn_collection_abandon (collector);
      firn_request_collection (FIRN_COLLECTION_FULL);
    }

  collector->tracing.has_unread_colours = FALSE;
}

/**
 * firn_tracer_note_marked: (skip)
 * @tracer: a tracer
 * @was_requested: whether it was asked for, so that its colours are read whatever that costs
 *
 * Says that a full marking has ended.
 */
void
firn_tracer_note_marked (FirnTracer *tracer, gboolean was_requested)
{
  FirnCollector *collector = firn_tracer_get_collector (tracer);

  if (was_requested)
    collector->schedule.reading_allowed_at = 0;

  tracer->least_population = G_MAXSIZE;
  tracer->has_marked = TRUE;
  collector->tracing.n_markings++;
  collector->tracing.has_unread_colours =
      (firn_tracers_get_status (collector, FIRN_SAFE_POINT_ALLOCATION) & FIRN_TRACER_HAS_GRAY) != 0;
}

/**
 * firn_tracer_poll: (skip)
 * @tracer: a tracer
 * @bytes: what it has allocated since the last call
 * @is_waiting: whether it would begin a full marking, but may not
 *
 * A safe point, like a native allocation. The slice that it may run does none of this tracer's work.
 */
void
firn_tracer_poll (FirnTracer *tracer, gsize bytes, gboolean is_waiting)
{
  FirnCollector *collector = firn_tracer_get_collector (tracer);

  collector->schedule.cost_spent += bytes;
  if (!firn_scheduler_may_run (collector))
    return;

  if (is_waiting)
    collector->schedule.next_slice_at = 0;

  collector->tracing.caller = tracer;
  collector->tracing.caller_is_waiting = is_waiting;
  firn_scheduler_poll (collector);
  collector->tracing.caller = NULL;
  collector->tracing.caller_is_waiting = FALSE;
}

/**
 * firn_tracer_collect: (skip)
 * @tracer: a tracer
 * @safe_point: where the caller is; at an allocation, no other tracer begins a marking
 *
 * Does what [func@collect] does, unless the collector is at work or inhibited.
 *
 * Returns: `TRUE` if it has
 */
gboolean
firn_tracer_collect (FirnTracer *tracer, FirnSafePoint safe_point)
{
  FirnCollector *collector = firn_tracer_get_collector (tracer);

  if (!firn_scheduler_may_run (collector))
    return FALSE;

  collector->tracing.caller = tracer;
  firn_scheduler_collect (collector, safe_point);
  collector->tracing.caller = NULL;
  return TRUE;
}

/**
 * firn_tracer_release_object: (skip)
 * @tracer: a tracer
 * @object: (transfer full): a GObject or a native object
 *
 * Has a later step release a reference, at a safe point that suits the object.
 */
void
firn_tracer_release_object (FirnTracer *tracer, gpointer object)
{
  FirnCollector *collector = firn_tracer_get_collector (tracer);

  if (!firn_is_native (object))
    firn_releases_add (collector, FIRN_RELEASE_FROM_LOOP, g_object_unref, object);
  else
    firn_releases_add (collector, FIRN_RELEASE_ANYWHERE, firn_object_unref, object);
}

FirnTracerStatus
firn_tracers_get_status (const FirnCollector *collector, FirnSafePoint safe_point)
{
  FirnTracerStatus status = 0;
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  status |= tracer->get_status (tracer, safe_point);

  return status;
}

/* Gives the rest of the slice to a tracer, or returns FALSE if none has a use for it. */
gboolean
firn_tracers_run (FirnCollector *collector)
{
  FirnSlice *slice = &collector->slice;
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  if (tracer != collector->tracing.caller &&
      (tracer->get_status (tracer, slice->safe_point) & FIRN_TRACER_HAS_WORK) != 0)
    {
      firn_registry_let_go (collector);
      slice->work += 1 + tracer->run (tracer, slice->safe_point, slice->max_work - slice->work,
                                      slice->work < slice->min_work ? FIRN_NEVER : slice->deadline);
      slice->check_at = 0;
      return TRUE;
    }

  return FALSE;
}

void
firn_tracers_request_marking (FirnCollector *collector)
{
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  tracer->request_marking (tracer, G_MAXSIZE);
}

/* Dead things may be what holds the objects, so a tracer hears whenever those have doubled. */
void
firn_tracers_note_population (FirnCollector *collector, gsize bytes)
{
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  {
    tracer->least_population = MIN (tracer->least_population, bytes);
    if (bytes / 2 > tracer->least_population)
      tracer->request_marking (tracer, bytes - tracer->least_population);
  }
}

/* Only the tracer that is allocating knows that its roots are complete. Others may finish. */
void
firn_tracers_collect (FirnCollector *collector)
{
  FirnTracer *tracer;

  firn_registry_let_go (collector);

  FIRN_FOR_EACH_TRACER (collector, tracer)
  if (collector->slice.safe_point != FIRN_SAFE_POINT_ALLOCATION ||
      tracer == collector->tracing.caller)
    tracer->collect (tracer, collector->slice.safe_point);

  while (collector->slice.safe_point == FIRN_SAFE_POINT_ALLOCATION && firn_tracers_run (collector))
    continue;
}

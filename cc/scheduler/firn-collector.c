/* SPDX-License-Identifier: MIT */

/* The calls by which a program controls its thread's collector. */

#include "scheduler/firn-policy-private.h"
#include "scheduler/firn-scheduler-private.h"
#include "scheduler/firn-source-private.h"
#include "scheduler/firn-thread-private.h"

/**
 * firn_collect:
 *
 * Frees all of the calling thread's garbage, in one pause, and gives unused memory back to the
 * system. No program has to call this.
 *
 * From a finalizer, or while the collector is inhibited, it only asks for a full collection.
 */
void
firn_collect (void)
{
  FirnCollector *collector = firn_collector_get ();

  if (firn_scheduler_may_run (collector))
    firn_scheduler_collect (collector, FIRN_SAFE_POINT_CALL);
  else
    firn_request_collection (FIRN_COLLECTION_FULL);
}

/**
 * firn_request_collection:
 * @kind: the kind of collection
 *
 * Asks for a collection, which the next slices will run.
 */
void
firn_request_collection (FirnCollectionKind kind)
{
  g_return_if_fail ((guint) kind <= FIRN_COLLECTION_FULL);

  firn_collector_get ()->schedule.requested |= 1U << kind;
}

/**
 * firn_request_release:
 *
 * Asks for a full collection, after which the next slices give all unused memory back to the system.
 * It does nothing on a thread that has no objects.
 */
void
firn_request_release (void)
{
  FirnCollector *collector = firn_collector_peek ();

  if (collector == NULL)
    return;

  firn_request_collection (FIRN_COLLECTION_FULL);
  collector->schedule.wants_release = TRUE;
}

static gboolean
run_slice (guint64 max_work)
{
  FirnCollector *collector = firn_collector_get ();

  if (!firn_scheduler_may_run (collector))
    return FALSE;

  firn_scheduler_run_slice (collector, FIRN_SAFE_POINT_CALL, max_work);
  return firn_log_pass (&collector->log_client, "more",
                        firn_scheduler_get_ready_time (collector, FIRN_SAFE_POINT_CALL, 0) == 0) !=
         0;
}

/**
 * firn_run_slice:
 *
 * Works for at most the slice budget: frees the dead, and collects from whatever suspects there
 * are. A program with a loop of its own may call this once a frame.
 *
 * It does nothing from a finalizer or while the collector is inhibited.
 *
 * Returns: `TRUE` if another call would have work to do
 */
gboolean
firn_run_slice (void)
{
  firn_policy_note_call (firn_collector_get ());
  return run_slice (FIRN_UNLIMITED);
}

/**
 * firn_run_steps:
 * @work: the budget, in units of about one object or edge
 *
 * Runs a slice whose budget is work and not time, so that a test does the same on every run.
 *
 * Returns: `TRUE` if another call would have work to do
 */
gboolean
firn_run_steps (guint64 work)
{
  return run_slice (MIN (work, FIRN_UNLIMITED - 1));
}

/**
 * firn_set_slice_budget:
 * @microseconds: the time that one slice may take
 *
 * Sets the calling thread's slice budget, which is 1,000 to begin with. Shorter slices come more
 * often, so memory stays bounded with any budget.
 */
void
firn_set_slice_budget (guint microseconds)
{
  firn_collector_get ()->schedule.budget_us = microseconds;
}

/**
 * firn_get_slice_budget:
 *
 * Gets the calling thread's slice budget.
 *
 * Returns: the budget, in microseconds
 */
guint
firn_get_slice_budget (void)
{
  return firn_collector_get ()->schedule.budget_us;
}

/**
 * firn_attach_to_context:
 * @context: a context that the calling thread runs
 *
 * Makes the context run the calling thread's slices.
 *
 * The collector finds the global default context by itself, and any that is the thread's default
 * or is dispatching while objects are used. This call is for a thread that drops its objects first
 * and only then sets up a context of its own.
 */
void
firn_attach_to_context (GMainContext *context)
{
  g_return_if_fail (context != NULL);

  firn_source_attach (context);
}

/**
 * firn_hand_over:
 *
 * Does what the calling thread's exit would: collects its garbage and gives up all its objects,
 * which pass to the first thread that releases or claims one. A pool thread, which cannot be
 * joined, calls this before it returns a result. It must not use those objects again, and its next
 * use of Firn makes a new collector.
 */
void
firn_hand_over (void)
{
  FirnCollector *collector = firn_collector_peek ();

  g_return_if_fail (collector == NULL || firn_scheduler_may_run (collector));

  firn_collector_end ();
}

/**
 * firn_inhibit: (skip)
 *
 * Stops all collector work on the calling thread until the result is released. Use it where
 * declared fields are not valid across an allocation. Inhibitors nest.
 *
 * Returns: (transfer full): an inhibitor, for `g_autoptr (FirnInhibitor)`
 */
FirnInhibitor *
firn_inhibit (void)
{
  FirnCollector *collector = firn_collector_get ();

  collector->schedule.n_inhibitors++;
  return (FirnInhibitor *) collector;
}

/**
 * firn_inhibitor_release: (skip)
 * @inhibitor: (transfer full): an inhibitor that the calling thread made
 *
 * Ends an inhibition. The end of the last is a safe point, like an allocation.
 */
void
firn_inhibitor_release (FirnInhibitor *inhibitor)
{
  FirnCollector *collector = firn_collector_peek ();

  g_return_if_fail (collector != NULL && inhibitor == (FirnInhibitor *) collector);
  g_return_if_fail (collector->schedule.n_inhibitors > 0);

  collector->schedule.n_inhibitors--;
  if (firn_scheduler_get_allowance (collector) == 0)
    firn_scheduler_poll (collector);
}

/**
 * firn_get_generation:
 *
 * Gets the calling thread's generation, which rises whenever a collection ends. See
 * [method@Object.keep_for_generation].
 *
 * Returns: the generation, which is never 0
 */
guint64
firn_get_generation (void)
{
  return firn_collector_get ()->generation;
}

/**
 * firn_get_stats:
 * @stats: (out caller-allocates): where to store them
 *
 * Reads the statistics of the calling thread's collector.
 */
void
firn_get_stats (FirnStats *stats)
{
  FirnCollector *collector = firn_collector_get ();
  const FirnPurpleBuffer *purple = &collector->purple;

  g_return_if_fail (stats != NULL);

  *stats = collector->stats;
  stats->objects_made = collector->heap.head.n_made;
  stats->objects_alive = firn_collector_count_objects (collector);
  stats->things_tracked = collector->stand_ins.n_entries + collector->gobjects.n_tracked;
  stats->heap_bytes = collector->heap.slab_bytes;
  stats->suspects = purple->young.length + purple->old.length + purple->unsorted.length +
                    purple->roots.length + purple->survivors.length + purple->waiting.length;
}

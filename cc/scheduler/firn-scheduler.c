/* SPDX-License-Identifier: MIT */

/* Runs the collector's work in order, for one slice or to the end. */

#include "scheduler/firn-scheduler-private.h"

#include "collector/firn-collection-private.h"
#include "collector/firn-verify-private.h"
#include "gobject/firn-registry-private.h"
#include "inspect/firn-event-private.h"
#include "scheduler/firn-policy-private.h"
#include "scheduler/firn-source-private.h"
#include "scheduler/firn-thread-private.h"

#define DEFAULT_BUDGET_US 1000

#define RESOURCES_PER_SLICE 32
#define ZEAL_SLICES_PER_ALLOCATION 16

/* Finalizers that make new garbage for ever must not keep firn_collect() from returning. */
#define MAX_FRUITLESS_ROUNDS 8

void
firn_scheduler_init (FirnCollector *collector)
{
  collector->schedule.budget_us = DEFAULT_BUDGET_US;
  collector->schedule.next_slice_at = FIRN_SLICE_INTERVAL;
  firn_policy_init (collector);
}

static gboolean
has_forwarded (FirnCollector *collector)
{
  return g_atomic_int_get (&collector->has_forwarded);
}

static gboolean
has_work_in_hand (FirnCollector *collector, FirnSafePoint safe_point)
{
  return collector->snow_white.length > 0 || has_forwarded (collector) ||
         firn_releases_count_due (collector, safe_point) > 0 ||
         (collector->phase != FIRN_PHASE_IDLE &&
          !firn_policy_waits_for_loop (collector, safe_point));
}

static gboolean
is_release_due (const FirnCollector *collector)
{
  return collector->schedule.wants_release && collector->schedule.requested == 0 &&
         collector->phase == FIRN_PHASE_IDLE;
}

gint64
firn_scheduler_get_ready_time (FirnCollector *collector, FirnSafePoint safe_point, gint64 now)
{
  FirnCollectionKind kind;
  gint64 collect_at, trim_at;
  FirnTracerStatus tracers = firn_tracers_get_status (collector, safe_point);

  if (has_work_in_hand (collector, safe_point) || (tracers & FIRN_TRACER_HAS_WORK) != 0 ||
      is_release_due (collector))
    return 0;

  collect_at = (tracers & FIRN_TRACER_IS_MARKING) != 0
                   ? FIRN_NEVER
                   : firn_policy_get_next (collector, safe_point, now, &kind);
  trim_at = firn_collector_get_mode (collector) == FIRN_RUN_DETERMINISTIC
                ? FIRN_NEVER
                : firn_pages_get_trim_time ();
  return MIN (collect_at, trim_at);
}

static void
free_the_dead (FirnCollector *collector)
{
  firn_registry_let_go (collector);

  if (collector->snow_white.length > 0)
    firn_snow_white_free (collector);
  else if (firn_collector_has_dead (collector))
    firn_releases_run_one (collector);
  else
    firn_thread_release_forwarded (collector);
}

static void
continue_collection (FirnCollector *collector)
{
  FirnPhase phase = collector->phase;

  if (firn_collection_continue (collector))
    firn_policy_note_end (collector);
  if (G_UNLIKELY (collector->has_audience) && collector->phase != phase)
    firn_events_change_phase (collector);
}

/* Returns FALSE if there was none. The dead go first: that is the cheapest way to get memory back,
 * and the judge relies on it. */
static gboolean
do_work_in_hand (FirnCollector *collector)
{
  if (firn_collector_has_dead (collector) || has_forwarded (collector))
    free_the_dead (collector);
  else if (collector->phase == FIRN_PHASE_IDLE ||
           firn_policy_waits_for_loop (collector, collector->slice.safe_point))
    return FALSE;
  else
    continue_collection (collector);

  return TRUE;
}

static void
begin_collection (FirnCollector *collector, FirnCollectionKind kind, gboolean is_called)
{
  firn_collection_begin (collector, kind);
  if (G_UNLIKELY (collector->has_audience))
    firn_events_begin_collection (collector,
                                  is_called ? "a call" : firn_policy_get_reason (collector));
  firn_policy_note_begin (collector);
}

/* A tracer that is waiting to mark would starve if one collection followed another. [apart] */
static gboolean
may_begin_collection (const FirnCollector *collector)
{
  return (firn_tracers_get_status (collector, collector->slice.safe_point) &
          FIRN_TRACER_IS_MARKING) == 0 &&
         (!collector->tracing.caller_is_waiting || firn_policy_owes_reading (collector));
}

/* Returns FALSE if none is due. */
static gboolean
choose_collection (FirnCollector *collector, FirnCollectionKind *kind)
{
  const FirnSlice *slice = &collector->slice;
  gboolean is_due =
      firn_policy_get_next (collector, slice->safe_point, slice->began_at, kind) <= slice->began_at;
  guint64 choice = firn_log_pass (&collector->log_client, "collect", is_due ? *kind + 1 : 0);

  *kind = MIN (choice - 1, FIRN_COLLECTION_FULL);
  return choice > 0;
}

/* Returns FALSE if there was nothing to give back. How much there is depends on other threads, so a
 * slice that has to repeat does it all at once. */
static gboolean
release_memory (FirnCollector *collector)
{
  gboolean wants_all = is_release_due (collector);

  if (wants_all)
    firn_heap_return_stock (&collector->heap);

  while (firn_pages_trim (wants_all ? FIRN_NEVER : collector->slice.began_at))
    if (firn_collector_get_mode (collector) == FIRN_RUN_NORMAL)
      {
        collector->slice.check_at = 0;
        return TRUE;
      }

  collector->schedule.wants_release &= !wants_all;
  return FALSE;
}

static gboolean
do_due_work (FirnCollector *collector)
{
  FirnCollectionKind kind;

  if (collector->phase != FIRN_PHASE_IDLE)
    return FALSE;
  if (firn_tracers_run (collector))
    return TRUE;
  if (!may_begin_collection (collector) || !choose_collection (collector, &kind))
    return release_memory (collector);

  if (!firn_policy_ask_for_marking (collector, kind))
    begin_collection (collector, kind, FALSE);

  return TRUE;
}

static void
begin_work (FirnCollector *collector, FirnSafePoint safe_point, guint64 max_work, guint64 max_us)
{
  g_assert (firn_scheduler_may_run (collector));

  collector->schedule.running = TRUE;
  firn_slice_begin (&collector->slice, safe_point, max_work, max_us);
  collector->has_audience = firn_events_are_wanted ();
  if (G_UNLIKELY (collector->has_audience))
    firn_events_begin_pause (collector);

  firn_registry_bury_abandoned (collector);
}

/* Returns how long the work took. */
static guint64
end_work (FirnCollector *collector)
{
  FirnSlice *slice = &collector->slice;
  guint64 allowance = FIRN_SLICE_INTERVAL;
  guint64 elapsed;

  firn_registry_let_go (collector);
  if (slice->safe_point != FIRN_SAFE_POINT_ALLOCATION)
    collector->schedule.loop_slice_at = firn_policy_get_spent (collector);

  if (has_work_in_hand (collector, FIRN_SAFE_POINT_ALLOCATION))
    allowance =
        MIN (allowance, (guint64) ((double) slice->work / firn_policy_get_pace (collector)));

  if (firn_collector_has_tracers (collector))
    firn_policy_press_tracers (collector);

  firn_collector_for_each_vector (collector, firn_vector_trim);
  if (G_UNLIKELY (collector->has_audience))
    firn_events_end_pause (collector);

  elapsed = g_get_monotonic_time () - slice->began_at;

  collector->schedule.next_slice_at = firn_policy_get_spent (collector) + allowance;
  collector->schedule.running = FALSE;
  collector->stats.work += slice->work;
  collector->stats.total_us += elapsed;
  return elapsed;
}

/* A zealous tracer abandons the collection at each allocation, which would never let GObjects go. */
static guint64
get_zealous_work (const FirnCollector *collector, FirnSafePoint safe_point)
{
  return safe_point == FIRN_SAFE_POINT_LOOP && firn_collector_has_tracers (collector)
             ? FIRN_UNLIMITED
             : 1;
}

/* Where the loop's iterations are not in a log, what is done must not depend on their number. */
static void
budget_in_work (FirnCollector *collector)
{
  FirnSlice *slice = &collector->slice;

  slice->deadline = FIRN_NEVER;
  if (slice->safe_point != FIRN_SAFE_POINT_LOOP ||
      firn_collector_get_mode (collector) != FIRN_RUN_DETERMINISTIC)
    slice->max_work =
        MAX (((guint64) collector->schedule.budget_us + 1) * FIRN_WORK_PER_US, slice->min_work);
}

/* With no limit on work, the slice has the budget of time. */
void
firn_scheduler_run_slice (FirnCollector *collector, FirnSafePoint safe_point, guint64 max_work)
{
  FirnStats *stats = &collector->stats;
  guint64 elapsed;

  if (max_work != FIRN_UNLIMITED)
    begin_work (collector, safe_point, max_work, FIRN_UNLIMITED);
  else if ((collector->debug & FIRN_DEBUG_ZEAL) != 0)
    begin_work (collector, safe_point, get_zealous_work (collector, safe_point), FIRN_UNLIMITED);
  else
    begin_work (collector, safe_point, FIRN_UNLIMITED, collector->schedule.budget_us);

  if (safe_point != FIRN_SAFE_POINT_ALLOCATION)
    collector->slice.min_work =
        firn_log_pass (&collector->log_client, "debt", firn_policy_take_debt (collector));
  if (collector->slice.deadline != FIRN_NEVER &&
      firn_collector_get_mode (collector) != FIRN_RUN_NORMAL)
    budget_in_work (collector);

  while (!firn_slice_is_over (&collector->slice) &&
         (do_work_in_hand (collector) || do_due_work (collector)))
    continue;

  elapsed = end_work (collector);
  stats->slices++;
  stats->longest_slice_us = MAX (stats->longest_slice_us, elapsed);
  stats->longest_slice_work = MAX (stats->longest_slice_work, collector->slice.work);
}

static void
finish_work_in_hand (FirnCollector *collector)
{
  while (do_work_in_hand (collector))
    continue;
}

typedef struct
{
  guint64 smallest_population;
  guint n_fruitless;
} Progress;

/* Runs a whole collection, and returns whether the program's code may have left more garbage. */
static gboolean
collect_once (FirnCollector *collector, FirnCollectionKind kind, Progress *progress)
{
  guint64 n_user_calls = collector->n_user_calls;
  guint64 population;

  begin_collection (collector, kind, TRUE);
  finish_work_in_hand (collector);

  population = firn_collector_get_population (collector);
  progress->n_fruitless =
      population < progress->smallest_population ? 0 : progress->n_fruitless + 1;
  progress->smallest_population = MIN (progress->smallest_population, population);

  return (collector->n_user_calls != n_user_calls || firn_policy_owes_reading (collector)) &&
         progress->n_fruitless < MAX_FRUITLESS_ROUNDS;
}

/* Returns whether anything was released that a tracer should look at. */
static gboolean
collect_all_counted (FirnCollector *collector, Progress *progress)
{
  guint64 n_user_calls = collector->n_user_calls;

  finish_work_in_hand (collector);

  /* Young garbage goes first, and cheaply. If finalizers drop more, the suspects lead to most of
   * it, but only a full collection that runs none of the program's code shows that none is left. */
  collect_once (collector, FIRN_COLLECTION_QUICK, progress);
  while (collect_once (collector, FIRN_COLLECTION_FULL, progress))
    while (collect_once (collector, FIRN_COLLECTION_DEEP, progress))
      continue;

  return collector->n_user_calls != n_user_calls;
}

void
firn_scheduler_collect (FirnCollector *collector, FirnSafePoint safe_point)
{
  Progress progress = { G_MAXUINT64, 0 };

  begin_work (collector, safe_point, FIRN_UNLIMITED, FIRN_UNLIMITED);
  firn_collection_abandon (collector);
  firn_collection_end_generation (collector);
  finish_work_in_hand (collector);

  firn_tracers_collect (collector);
  while (collect_all_counted (collector, &progress) && firn_collector_has_tracers (collector))
    {
      firn_tracers_collect (collector);
      if (progress.n_fruitless >= MAX_FRUITLESS_ROUNDS)
        break;
    }

  firn_heap_return_stock (&collector->heap);
  firn_collector_for_each_vector (collector, firn_vector_trim);
  while (firn_pages_trim (FIRN_NEVER))
    continue;

  end_work (collector);
}

gsize
firn_scheduler_get_allowance (const FirnCollector *collector)
{
  guint64 spent = firn_policy_get_spent (collector);

  if ((collector->debug & (FIRN_DEBUG_VERIFY | FIRN_DEBUG_ZEAL)) != 0)
    return 0;
  if (spent < collector->schedule.next_slice_at)
    return collector->schedule.next_slice_at - spent;

  /* A slice is owed. Where it cannot run yet, there is no sense in asking at every allocation. */
  return firn_scheduler_may_run (collector) ? 0 : FIRN_SLICE_INTERVAL;
}

static void
run_zealously (FirnCollector *collector)
{
  if (collector->phase == FIRN_PHASE_IDLE)
    collector->schedule.requested |= 1U << (collector->kind + 1) % (FIRN_COLLECTION_FULL + 1);

  for (guint i = 0; i < ZEAL_SLICES_PER_ALLOCATION; i++)
    firn_scheduler_run_slice (collector, FIRN_SAFE_POINT_ALLOCATION, FIRN_UNLIMITED);
}

void
firn_scheduler_poll (FirnCollector *collector)
{
  if (!firn_scheduler_may_run (collector))
    return;

  firn_source_follow_context (collector);

  if ((collector->debug & FIRN_DEBUG_VERIFY) != 0)
    {
      collector->slice.safe_point = FIRN_SAFE_POINT_ALLOCATION;
      firn_verify_now_and_then (collector);
      firn_registry_let_go (collector);
    }

  if ((collector->debug & FIRN_DEBUG_ZEAL) != 0)
    run_zealously (collector);
  else if (firn_policy_get_spent (collector) >= collector->schedule.next_slice_at)
    firn_scheduler_run_slice (collector, FIRN_SAFE_POINT_ALLOCATION, FIRN_UNLIMITED);
}

/* No resource comes back until a long collection ends, so during one each buys a whole slice. */
void
firn_scheduler_spend (FirnCollector *collector, FirnCost cost)
{
  gsize per_resource =
      FIRN_SLICE_INTERVAL / (collector->phase == FIRN_PHASE_IDLE ? RESOURCES_PER_SLICE : 1);

  collector->schedule.cost_spent += cost.bytes + cost.resources * per_resource;

  /* With no stock, the next allocation polls. */
  if (firn_policy_get_spent (collector) >= collector->schedule.next_slice_at)
    firn_heap_return_stock (&collector->heap);
}

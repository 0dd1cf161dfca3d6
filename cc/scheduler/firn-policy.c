/* SPDX-License-Identifier: MIT */

/* Every trigger is paid for: a quick collection by the objects it makes old, a full one by growth,
 * and those that come by time by a limit on their share of it. */

#include "scheduler/firn-policy-private.h"

#include "scheduler/firn-descriptors-private.h"
#include "tracer/firn-tracers-private.h"

#define MILLISECONDS G_TIME_SPAN_MILLISECOND

#define MANY_SUSPECTS 4096
#define QUICK_DELAY (100 * MILLISECONDS)

#define DEEP_DELAY (250 * MILLISECONDS)
#define DEEP_REST_PER_WORK 10
#define CALLS_PER_SWEEP 16

#define IDLE_DELAY (1000 * MILLISECONDS)
#define BUSY_DELAY (10000 * MILLISECONDS)
#define FULL_REST_PER_WORK 100
#define MIN_GROWTH_BYTES ((gsize) 2 * 1024 * 1024)
#define MIN_GROWTH_RESOURCES 64

#define MANY_GOBJECTS 256
#define LOOP_PATIENCE_BYTES ((gsize) 8 * 1024 * 1024)
#define MAX_SPOILED 2
#define FREE_GOBJECTS_PER_COLLECTION 8192
#define WORK_PER_GOBJECT 128
#define GOBJECTS_PER_PROBE 8
#define MANY_RELEASES 4096
#define BYTES_PER_RELEASE_WORK 16

#define BYTES_PER_SURVIVOR 64

#define WORK_PER_BYTE 0.5
#define MIN_GRACE_BYTES ((gsize) 4 * 1024 * 1024)

static gboolean
is_deterministic (const FirnCollector *collector)
{
  return firn_collector_get_mode (collector) == FIRN_RUN_DETERMINISTIC;
}

static gsize
get_population_bytes (const FirnCollector *collector)
{
  return collector->heap.cell_bytes + collector->cost.bytes;
}

static gboolean
is_short_of_descriptors (const FirnCollector *collector)
{
  return collector->schedule.descriptors >= collector->schedule.short_at_descriptors;
}

static gboolean
is_short_of_resources (const FirnCollector *collector, FirnSafePoint safe_point)
{
  return collector->cost.resources >= collector->schedule.full_at_resources ||
         (safe_point != FIRN_SAFE_POINT_ALLOCATION && is_short_of_descriptors (collector));
}

/* Nothing says which GObjects hold descriptors, so the process is asked whenever some were made. */
static void
probe_descriptors (FirnCollector *collector)
{
  FirnSchedule *schedule = &collector->schedule;
  guint limit;

  if (collector->gobjects.n_ever_tracked - schedule->n_gobjects_at_probe < GOBJECTS_PER_PROBE &&
      !is_short_of_descriptors (collector))
    return;

  schedule->n_gobjects_at_probe = collector->gobjects.n_ever_tracked;
  schedule->descriptors = firn_descriptors_sample (NULL);
  limit = firn_descriptors_add_headroom (schedule->descriptors);
  schedule->short_at_descriptors = MIN (schedule->short_at_descriptors, limit);
}

/* A slice at an allocation would leave the GObjects out. */
static gboolean
had_better_wait_for_loop (const FirnCollector *collector, FirnSafePoint safe_point)
{
  return safe_point == FIRN_SAFE_POINT_ALLOCATION && collector->gobjects.n_tracked > 0 &&
         (collector->debug & FIRN_DEBUG_ZEAL) == 0 &&
         firn_policy_get_spent (collector) - collector->schedule.loop_slice_at <
             LOOP_PATIENCE_BYTES;
}

gboolean
firn_policy_owes_reading (const FirnCollector *collector)
{
  return collector->tracing.has_unread_colours &&
         firn_policy_get_spent (collector) >= collector->schedule.reading_allowed_at;
}

gboolean
firn_policy_wants_reading (const FirnCollector *collector, FirnSafePoint safe_point)
{
  return firn_policy_owes_reading (collector) ||
         (collector->tracing.wants_loop && safe_point != FIRN_SAFE_POINT_ALLOCATION);
}

/* Markings may come often in a small heap that leads to many objects, so allocation has to pay for
 * looking at those again. The reading that a flood leaves is part of this one. */
void
firn_policy_note_reading (FirnCollector *collector, guint64 n_alive)
{
  collector->schedule.reading_allowed_at = firn_policy_get_spent (collector);
  if (!collector->tracing.has_unread_colours)
    collector->schedule.reading_allowed_at += n_alive * BYTES_PER_SURVIVOR;
}

/* A program with no loop is not ruled by the clock, and one that calls does not wait for it. */
static gint64
apply_timer (const FirnCollector *collector, FirnSafePoint safe_point, gint64 time)
{
  if (safe_point == FIRN_SAFE_POINT_ALLOCATION ||
      (safe_point == FIRN_SAFE_POINT_LOOP && is_deterministic (collector)))
    return FIRN_NEVER;

  return safe_point == FIRN_SAFE_POINT_CALL || (collector->debug & FIRN_DEBUG_ZEAL) != 0 ? 0 : time;
}

static gint64
get_quick_time (const FirnCollector *collector, FirnSafePoint safe_point)
{
  const FirnSchedule *schedule = &collector->schedule;
  gboolean may_touch_all = safe_point != FIRN_SAFE_POINT_ALLOCATION;
  gsize n_waiting = may_touch_all ? collector->purple.waiting.length : 0;
  guint64 n_new_gobjects =
      may_touch_all ? collector->gobjects.n_ever_tracked - schedule->n_gobjects_at_begin : 0;

  if (collector->purple.young.length + n_waiting == 0)
    return FIRN_NEVER;
  if (collector->purple.young.length >= MANY_SUSPECTS ||
      n_waiting + n_new_gobjects >= MANY_GOBJECTS ||
      firn_policy_get_spent (collector) - schedule->collection_began_at >= FIRN_SLICE_INTERVAL ||
      is_short_of_resources (collector, safe_point))
    return 0;

  return apply_timer (collector, safe_point, schedule->quick_allowed_at);
}

static gint64
get_deep_time (const FirnCollector *collector, FirnSafePoint safe_point)
{
  if (is_short_of_resources (collector, safe_point) ||
      (firn_policy_wants_reading (collector, safe_point) &&
       !had_better_wait_for_loop (collector, safe_point)))
    return 0;
  if (collector->purple.old.length == 0 && collector->kept.length == 0 &&
      !collector->schedule.needs_sweep)
    return FIRN_NEVER;

  return apply_timer (collector, safe_point, collector->schedule.deep_allowed_at);
}

static gint64
get_full_time (const FirnCollector *collector, FirnSafePoint safe_point)
{
  const FirnSchedule *schedule = &collector->schedule;
  gint64 idle_at;

  if (get_population_bytes (collector) >= schedule->full_at_bytes || schedule->deep_was_not_enough)
    return 0;
  if (safe_point != FIRN_SAFE_POINT_LOOP || schedule->first_activity_at == 0)
    return FIRN_NEVER;

  /* A cycle closed by transfer leaves no trace, so any activity may have made one. */
  idle_at = MIN (schedule->last_activity_at + IDLE_DELAY, schedule->first_activity_at + BUSY_DELAY);
  return apply_timer (collector, safe_point, MAX (idle_at, schedule->full_allowed_at));
}

gint64
firn_policy_get_next (const FirnCollector *collector,
                      FirnSafePoint safe_point,
                      gint64 now,
                      FirnCollectionKind *kind)
{
  gint64 times[] = {
    [FIRN_COLLECTION_QUICK] = get_quick_time (collector, safe_point),
    [FIRN_COLLECTION_DEEP] = get_deep_time (collector, safe_point),
    [FIRN_COLLECTION_FULL] = get_full_time (collector, safe_point),
  };

  if (collector->schedule.requested != 0)
    {
      *kind = g_bit_nth_msf (collector->schedule.requested, -1);
      return 0;
    }

  /* A quick one goes first, as it may spare the others; but not twice running, or they starve. */
  *kind = FIRN_COLLECTION_QUICK;
  if (times[*kind] <= now && collector->kind != FIRN_COLLECTION_QUICK)
    return times[*kind];

  for (FirnCollectionKind other = FIRN_COLLECTION_DEEP; other <= FIRN_COLLECTION_FULL; other++)
    if (times[other] <= MAX (now, times[*kind]))
      *kind = other;

  return times[*kind];
}

/* For the collection that has just begun, before that is noted here. */
const char *
firn_policy_get_reason (const FirnCollector *collector)
{
  const FirnSchedule *schedule = &collector->schedule;

  if ((schedule->requested & 1U << collector->kind) != 0)
    return "requested";
  if (is_short_of_resources (collector, collector->slice.safe_point))
    return "short of resources";
  if (collector->kind == FIRN_COLLECTION_QUICK)
    return "new suspects";
  if (collector->kind == FIRN_COLLECTION_DEEP)
    return collector->tracing.stage != FIRN_READING_NONE ? "gray cells"
           : schedule->needs_sweep                       ? "GObjects may have been dropped"
                                                         : "old suspects";

  return get_population_bytes (collector) >= schedule->full_at_bytes
             ? "growth"
             : "the program has been active";
}

static gsize
get_resource_limit (const FirnCollector *collector)
{
  return collector->cost.resources + collector->cost.resources / 4 + MIN_GROWTH_RESOURCES;
}

static void
set_limits (FirnCollector *collector, gsize live_bytes, guint growth)
{

  collector->schedule.full_at_bytes = live_bytes + MAX (live_bytes * growth, MIN_GROWTH_BYTES);
  collector->schedule.full_at_resources = get_resource_limit (collector);
  if (!collector->schedule.began_at_allocation)
    collector->schedule.short_at_descriptors =
        firn_descriptors_add_headroom (collector->schedule.descriptors);
}

void
firn_policy_init (FirnCollector *collector)
{
  set_limits (collector, 0, 1);
}

static guint64
get_total_us (const FirnCollector *collector, gint64 now)
{
  return collector->stats.total_us + (now - collector->slice.began_at);
}

/* Growth alone is no reason: each tracer weighs that against its own size. */
gboolean
firn_policy_ask_for_marking (FirnCollector *collector, FirnCollectionKind kind)
{
  FirnSchedule *schedule = &collector->schedule;

  if (kind != FIRN_COLLECTION_FULL || !firn_collector_has_tracers (collector) ||
      schedule->has_asked_for_marking ||
      (get_population_bytes (collector) >= schedule->full_at_bytes && schedule->requested == 0))
    return FALSE;

  schedule->has_asked_for_marking = TRUE;
  schedule->began_at_total_us = get_total_us (collector, g_get_monotonic_time ());
  firn_tracers_request_marking (collector);
  return TRUE;
}

/* A marking frees objects after the collection that set the limit, which has to follow them down. */
void
firn_policy_press_tracers (FirnCollector *collector)
{
  gsize resource_limit = get_resource_limit (collector);

  collector->schedule.full_at_resources =
      MIN (collector->schedule.full_at_resources, resource_limit);
  firn_tracers_note_population (collector, get_population_bytes (collector));
}

void
firn_policy_note_begin (FirnCollector *collector)
{
  FirnSchedule *schedule = &collector->schedule;

  /* A collection does the work of the lesser kinds too. */
  schedule->requested &= ~((2U << collector->kind) - 1);
  schedule->collection_began_at = firn_policy_get_spent (collector);
  schedule->grace_bytes = MAX (MIN_GRACE_BYTES, get_population_bytes (collector) / 2);
  schedule->began_at_allocation = collector->slice.safe_point == FIRN_SAFE_POINT_ALLOCATION;
  /* The marking is part of a full collection's cost. */
  if (!schedule->has_asked_for_marking)
    schedule->began_at_total_us = get_total_us (collector, g_get_monotonic_time ());
  schedule->has_asked_for_marking &= collector->kind != FIRN_COLLECTION_FULL;

  schedule->n_gobjects_at_begin = collector->gobjects.n_ever_tracked;
  schedule->n_gobjects_paid = collector->gobjects.n_ever_tracked +
                              collector->gobjects.n_tracked / 4 + FREE_GOBJECTS_PER_COLLECTION;

  if (collector->kind != FIRN_COLLECTION_QUICK && !schedule->began_at_allocation)
    schedule->needs_sweep = FALSE;
  if (collector->kind == FIRN_COLLECTION_FULL && !schedule->began_at_allocation)
    schedule->first_activity_at = 0;
}

void
firn_policy_note_end (FirnCollector *collector)
{
  FirnSchedule *schedule = &collector->schedule;
  gint64 now = g_get_monotonic_time ();
  gint64 cost = (gint64) (get_total_us (collector, now) - schedule->began_at_total_us);
  gsize bytes = get_population_bytes (collector);

  if (is_short_of_descriptors (collector))
    probe_descriptors (collector);

  if (!firn_policy_wants_reading (collector, FIRN_SAFE_POINT_LOOP))
    schedule->overdue_at = 0;

  schedule->quick_allowed_at = now + QUICK_DELAY;
  if (collector->kind != FIRN_COLLECTION_QUICK)
    schedule->deep_was_not_enough = collector->kind == FIRN_COLLECTION_DEEP &&
                                    is_short_of_resources (collector, collector->slice.safe_point);

  /* What was allocated meanwhile has not been shown to be alive. The heap may then double, or
   * treble if it held no garbage at all, as when a program is building something large. */
  if (collector->kind == FIRN_COLLECTION_FULL)
    set_limits (
        collector,
        bytes - MIN (bytes / 2, firn_policy_get_spent (collector) - schedule->collection_began_at),
        collector->graph.found_garbage ? 1 : 2);

  /* One that began at an allocation may have left out things that only the loop can traverse. */
  if (schedule->began_at_allocation)
    return;

  if (collector->kind != FIRN_COLLECTION_QUICK)
    schedule->n_spoiled = collector->graph.is_spoiled ? schedule->n_spoiled + 1 : 0;

  if (collector->kind == FIRN_COLLECTION_DEEP)
    schedule->deep_allowed_at = now + MAX (DEEP_DELAY, DEEP_REST_PER_WORK * cost);
  else if (collector->kind == FIRN_COLLECTION_FULL)
    schedule->full_allowed_at = now + FULL_REST_PER_WORK * cost;
}

void
firn_policy_note_activity (FirnCollector *collector, gint64 now)
{
  FirnSchedule *schedule = &collector->schedule;

  if (firn_collector_get_population (collector) == 0)
    return;

  probe_descriptors (collector);
  if (is_deterministic (collector))
    return;

  schedule->needs_sweep = collector->gobjects.n_tracked > 0;
  schedule->last_activity_at = now;
  if (schedule->first_activity_at == 0)
    schedule->first_activity_at = now;
}

/* A caller's own loop shows no sign of activity, so sweeps come by the clock alone. */
void
firn_policy_note_call (FirnCollector *collector)
{
  if (collector->gobjects.n_tracked == 0)
    return;

  probe_descriptors (collector);
  if (collector->phase == FIRN_PHASE_IDLE &&
      (is_deterministic (collector)
           ? ++collector->schedule.n_calls % CALLS_PER_SWEEP == 0
           : g_get_monotonic_time () >= collector->schedule.deep_allowed_at))
    collector->schedule.needs_sweep = TRUE;
}

/* It is put off for as long as the loop seems to be running. */
gboolean
firn_policy_waits_for_loop (const FirnCollector *collector, FirnSafePoint safe_point)
{
  return !collector->schedule.began_at_allocation &&
         had_better_wait_for_loop (collector, safe_point);
}

/* The pace rises as a collection drags on. No fixed one would do: if a byte of garbage took more work
 * than a byte of allocation pays for, each collection would be longer than the last. */
double
firn_policy_get_pace (const FirnCollector *collector)
{
  const FirnSchedule *schedule = &collector->schedule;
  double lateness = 1;

  if (collector->phase != FIRN_PHASE_IDLE)
    lateness += (double) (firn_policy_get_spent (collector) - schedule->collection_began_at) /
                (double) schedule->grace_bytes;

  return WORK_PER_BYTE * lateness * lateness;
}

/* A few GObjects may hold many objects and cells. So a collection that waits for the loop has so much
 * allocation to finish in, and the loop's slices pay for any more. */
static guint64
take_overdue_bytes (FirnCollector *collector)
{
  FirnSchedule *schedule = &collector->schedule;
  guint64 spent = firn_policy_get_spent (collector);

  if (collector->gobjects.n_tracked == 0 ||
      (collector->phase == FIRN_PHASE_IDLE &&
       !firn_policy_wants_reading (collector, FIRN_SAFE_POINT_LOOP)))
    return 0;

  if (schedule->overdue_at == 0)
    schedule->overdue_at = spent + MAX (LOOP_PATIENCE_BYTES, get_population_bytes (collector) / 2);

  return spent - MIN (spent, MAX (schedule->overdue_at, schedule->loop_slice_at));
}

/* Allocation cannot run slices for GObjects, so where the program outruns the loop's slices they
 * have to lengthen. Running out of memory or descriptors would be worse than a pause. */
guint64
firn_policy_take_debt (FirnCollector *collector)
{
  FirnSchedule *schedule = &collector->schedule;
  guint64 n_made = collector->gobjects.n_ever_tracked;
  guint64 n_unpaid = n_made - MIN (n_made, schedule->n_gobjects_paid);
  guint64 debt;

  if (schedule->descriptors >= firn_descriptors_add_headroom (schedule->short_at_descriptors))
    return FIRN_UNLIMITED;
  if (schedule->n_spoiled >= MAX_SPOILED &&
      (collector->phase == FIRN_PHASE_IDLE ? collector->tracing.wants_loop
                                           : collector->kind != FIRN_COLLECTION_QUICK))
    return FIRN_UNLIMITED;

  debt = (guint64) MIN ((double) take_overdue_bytes (collector) * firn_policy_get_pace (collector),
                        G_MAXUINT32);
  if (collector->releases[FIRN_RELEASE_FROM_LOOP].length > MANY_RELEASES)
    debt += (firn_policy_get_spent (collector) - schedule->loop_slice_at) / BYTES_PER_RELEASE_WORK;
  if (collector->phase == FIRN_PHASE_IDLE)
    return debt;

  schedule->n_gobjects_paid += n_unpaid;
  return debt + n_unpaid * WORK_PER_GOBJECT;
}

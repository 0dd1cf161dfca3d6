/* SPDX-License-Identifier: MIT */

/* Runs a heap's work in order, for one slice or to the end.
 *
 * Allocation is paced. Each poll marks the share of the remaining work that its allocation is of the
 * remaining headroom. If the time runs out first, the next poll comes that much sooner. */

#include "heap/firn-gc-colours-private.h"

#define POLL_INTERVAL ((gsize) 128 * 1024)

/* The clock is read after each step. */
#define WORK_PER_STEP 1024
#define FINALIZERS_PER_STEP 32

/* A short marking leaves less garbage floating, so the pace has a floor. */
#define MIN_MARKED_PER_POLL ((gsize) 2 * 1024 * 1024)
#define SWEEP_STEPS_PER_POLL 4

/* When slices run out of time: the most marking, and the finalizing, that a byte has to wait for. */
#define MAX_MARKED_PER_BYTE 32
#define FINALIZED_PER_BYTE 2

/* Past the heap's size, each byte allocated pays for marking this many, however long that takes. */
#define MARKED_PER_BYTE_OVERDRAWN 4

/* In blocks. */
#define MAX_BACKLOG 256

#define MIN_PATIENCE_BYTES ((gsize) 32 * 1024 * 1024)

/* How much of each kind of work a slice should do, and has done. */
typedef struct
{
  gsize sweep_steps;
  gsize finalized;
  gsize marked;
} Amounts;

static const Amounts all_there_is = { G_MAXSIZE, G_MAXSIZE, G_MAXSIZE };

static gboolean
is_collection_due (FirnGcHeap *heap)
{
  FirnGcTrigger *trigger = heap->trigger;

  if (heap->requested != 0)
    return TRUE;

  return trigger->is_collection_required != NULL ? trigger->is_collection_required (trigger, heap)
                                                 : firn_gc_heap_needs_collection (heap);
}

/* Whether an allocation or a call may do any work: not from a finalizer, of the heap's or the peer's. */
gboolean
firn_gc_may_collect (FirnGcHeap *heap)
{
  return !heap->is_running && (heap->peer == NULL || !heap->peer->is_calling_back (heap));
}

/* Whether the next step would lead to a full marking, and the peer is not ready for one. */
gboolean
firn_gc_is_waiting_for_peer (FirnGcHeap *heap)
{
  if (heap->peer == NULL || firn_gc_is_marking (heap) || heap->peer->lets_mark (heap))
    return FALSE;
  if (heap->phase == FIRN_GC_PHASE_PREPARE)
    return heap->kind == FIRN_GC_FULL;

  return is_collection_due (heap) && firn_gc_collection_choose_kind (heap) == FIRN_GC_FULL;
}

/* From the reading of the roots until the dead have let go of their objects. */
gboolean
firn_gc_is_in_full_collection (const FirnGcHeap *heap)
{
  return heap->is_sweeping_all || (firn_gc_is_marking (heap) && heap->kind == FIRN_GC_FULL);
}

static gboolean
has_sweeping_ended (const FirnGcHeap *heap)
{
  return heap->is_sweeping && heap->unswept.first == NULL && heap->to_finalize.first == NULL &&
         heap->background.n_away == 0;
}

static gboolean
can_begin_or_go_on (FirnGcHeap *heap)
{
  return (heap->phase != FIRN_GC_PHASE_IDLE || is_collection_due (heap)) &&
         !firn_gc_is_waiting_for_peer (heap);
}

static gboolean
is_release_due (const FirnGcHeap *heap)
{
  return heap->wants_release && heap->requested == 0 && !heap->is_sweeping;
}

gboolean
firn_gc_has_work (FirnGcHeap *heap)
{
  return heap->unswept.first != NULL || heap->to_finalize.first != NULL ||
         g_atomic_int_get (&heap->background.has_done) || has_sweeping_ended (heap) ||
         can_begin_or_go_on (heap) ||
         (heap->phase == FIRN_GC_PHASE_IDLE &&
          (is_release_due (heap) || firn_gc_has_too_much_spare (heap)));
}

static void
announce_end_of_sweeping (FirnGcHeap *heap)
{
  heap->is_sweeping = FALSE;
  FIRN_GC_TELL_TRIGGER (heap, on_sweep_end);
}

/* A trigger's answers may change at any moment, so each is asked for once. [apart] */
static gboolean
try_to_begin (FirnGcHeap *heap)
{
  FirnGcKind kind;

  if (heap->unswept.first != NULL || !is_collection_due (heap))
    return FALSE;

  kind = firn_gc_collection_choose_kind (heap);
  if (kind == FIRN_GC_FULL && heap->peer != NULL && !heap->peer->lets_mark (heap))
    return FALSE;

  firn_gc_collection_begin (heap, kind);
  return TRUE;
}

static gboolean
take_idle_step (FirnGcHeap *heap)
{
  gboolean has_released;

  if (try_to_begin (heap))
    return TRUE;

  has_released = is_release_due (heap)
                     ? firn_gc_release_some (heap)
                     : firn_gc_has_too_much_spare (heap) && firn_gc_chunks_trim (&heap->chunks);
  heap->slice.work += has_released ? WORK_PER_STEP : 0;
  return has_released;
}

/* Returns FALSE if there is nothing to do, within the quotas. */
static gboolean
take_step (FirnGcHeap *heap, const Amounts *quota, Amounts *done)
{
  gsize limit = MIN (heap->slice.max_work - heap->slice.work, WORK_PER_STEP);
  gsize marked_before = heap->marker.marked_bytes;
  guint64 work_before = heap->slice.work;

  if (heap->slice.only_continues && !firn_gc_is_in_full_collection (heap))
    return FALSE;

  if (heap->unswept.first != NULL && done->sweep_steps < quota->sweep_steps)
    {
      firn_gc_sweep (heap, limit);
      done->sweep_steps++;
    }
  else if (heap->to_finalize.first != NULL && done->finalized < quota->finalized &&
           !heap->slice.only_continues)
    done->finalized += firn_gc_finalize (heap, MIN (limit, FINALIZERS_PER_STEP));
  else if (has_sweeping_ended (heap))
    announce_end_of_sweeping (heap);
  else if (heap->phase != FIRN_GC_PHASE_IDLE && done->marked < quota->marked &&
           can_begin_or_go_on (heap))
    {
      firn_gc_collection_continue (heap, limit);
      done->marked +=
          MAX (heap->marker.marked_bytes - MIN (marked_before, heap->marker.marked_bytes),
               (heap->slice.work - work_before) * FIRN_GC_GRANULE);
    }
  else
    return heap->phase == FIRN_GC_PHASE_IDLE && take_idle_step (heap);

  return TRUE;
}

static gint64
get_deadline (const FirnGcHeap *heap)
{
  if (heap->budget_us == G_MAXUINT)
    return FIRN_GC_NEVER;

  return firn_gc_get_mode (heap) == FIRN_RUN_NORMAL ? g_get_monotonic_time () + heap->budget_us
                                                    : (gint64) heap->budget_us * FIRN_WORK_PER_US;
}

void
firn_gc_pause_begin (FirnGcHeap *heap, guint64 max_work, gint64 deadline)
{
  g_assert (!heap->is_running);

  firn_gc_clock_tick (heap);
  heap->is_running = TRUE;
  heap->slice = (FirnGcSlice){ 0, max_work, heap->stats.total_us, deadline, FALSE };
  heap->has_audience = firn_events_are_wanted ();
  if (G_UNLIKELY (heap->has_audience))
    firn_gc_events_begin (heap, FIRN_EVENT_PAUSE, "pause", "");

  FIRN_GC_TELL_TRIGGER (heap, on_pause_start);
  firn_gc_background_take_back (heap);
}

void
firn_gc_pause_end (FirnGcHeap *heap)
{
  if (G_UNLIKELY (heap->has_audience))
    firn_gc_events_end (heap, FIRN_EVENT_PAUSE);

  firn_gc_clock_tick (heap);
  heap->stats.work += heap->slice.work;
  FIRN_GC_TELL_TRIGGER (heap, on_pause_end);
  heap->is_running = FALSE;
}

static gboolean
is_slice_over (const FirnGcHeap *heap)
{
  const FirnGcSlice *slice = &heap->slice;

  if (slice->work >= slice->max_work || slice->deadline == FIRN_GC_NEVER)
    return slice->work >= slice->max_work;

  return (firn_gc_get_mode (heap) == FIRN_RUN_NORMAL ? g_get_monotonic_time ()
                                                     : (gint64) slice->work) >= slice->deadline;
}

/* Returns whether it was cut short. `debt` is marking that the deadline does not excuse. */
static gboolean
run_slice (FirnGcHeap *heap, const Amounts *quota, gsize debt, Amounts *done)
{
  gboolean is_cut_short = FALSE;

  while (!is_cut_short && take_step (heap, quota, done))
    is_cut_short =
        is_slice_over (heap) && (done->marked >= debt || heap->phase == FIRN_GC_PHASE_IDLE);

  firn_gc_pause_end (heap);
  heap->stats.slices++;
  heap->stats.longest_slice_us =
      MAX (heap->stats.longest_slice_us, heap->stats.total_us - heap->slice.total_us_before);
  heap->stats.longest_slice_work = MAX (heap->stats.longest_slice_work, heap->slice.work);
  return is_cut_short;
}

/* Returns the work done. */
guint64
firn_gc_run_until (FirnGcHeap *heap, guint64 max_work, gint64 deadline, gboolean only_continues)
{
  firn_gc_pause_begin (heap, max_work, deadline);
  heap->slice.only_continues = only_continues;
  run_slice (heap, &all_there_is, 0, &(Amounts){ 0 });
  return heap->slice.work;
}

/* With no limit on work, the slice has the budget of time. */
void
firn_gc_run_slice (FirnGcHeap *heap, guint64 max_work)
{
  firn_gc_run_until (heap, max_work, max_work == G_MAXUINT64 ? get_deadline (heap) : FIRN_GC_NEVER,
                     FALSE);
}

/* What each poll must mark, for the marking to end within the heap's size. */
static gsize
get_marking_need (FirnGcHeap *heap, gsize size)
{
  const FirnGcAccounts *accounts = &heap->accounts;
  gsize expected = (heap->kind == FIRN_GC_FULL ? accounts->old : 0) + accounts->recent / 2;
  gsize left = MAX (expected - MIN (expected, heap->marker.marked_bytes), expected / 8);
  gsize headroom = size - MIN (size, firn_gc_get_used (heap));

  return left / (headroom / POLL_INTERVAL + 1) + 1;
}

/* A young collection is best over at once: all that is allocated meanwhile turns old. */
static gsize
get_marking_quota (FirnGcHeap *heap, gsize size)
{
  if (heap->phase == FIRN_GC_PHASE_IDLE || heap->kind == FIRN_GC_YOUNG)
    return G_MAXSIZE;

  return MAX (get_marking_need (heap, size), MIN_MARKED_PER_POLL);
}

/* How much may be allocated on the strength of a slice that ran out of time. */
static gsize
get_allowance (FirnGcHeap *heap, gsize size, const Amounts *done)
{
  double share = MIN ((double) done->marked / (double) get_marking_need (heap, size), 1);

  if (heap->to_finalize.first != NULL)
    return MIN (done->finalized / FINALIZED_PER_BYTE, POLL_INTERVAL);
  if (!firn_gc_is_marking (heap))
    return POLL_INTERVAL;

  return CLAMP (done->marked / MAX_MARKED_PER_BYTE, (gsize) (share * POLL_INTERVAL), POLL_INTERVAL);
}

/* Dead cells' external bytes cannot be told from live ones'. So where there are many, the last
 * collection's finalizers must have finished before another begins. */
static void
bound_backlog (FirnGcHeap *heap)
{
  gboolean may_hide_much = heap->background.n_away > 0 && heap->phase == FIRN_GC_PHASE_IDLE &&
                           firn_gc_get_external_from (heap, heap->accounts.external_added_at_end) >
                               MAX_BACKLOG * FIRN_GC_BLOCK_SIZE &&
                           is_collection_due (heap);

  if (!may_hide_much && heap->background.n_away <= MAX_BACKLOG)
    return;

  heap->stats.backlog_waits++;
  firn_gc_background_wait (heap, may_hide_much ? 0 : MAX_BACKLOG);
}

static void
run_paced_slice (FirnGcHeap *heap, gsize pending, gint64 deadline)
{
  FirnGcAccounts *accounts = &heap->accounts;
  gsize size = firn_gc_get_target_size (heap);
  gsize spent =
      accounts->allocated - MIN (accounts->allocated, accounts->polled_at) + MIN (pending, size);
  gsize debt = firn_gc_get_used (heap) + spent > size + POLL_INTERVAL
                   ? spent * MARKED_PER_BYTE_OVERDRAWN
                   : 0;
  Amounts quota = { SWEEP_STEPS_PER_POLL * (1 + spent / POLL_INTERVAL),
                    FINALIZED_PER_BYTE * MAX (spent, POLL_INTERVAL),
                    MAX (get_marking_quota (heap, size), debt) };
  Amounts done = { 0 };
  gboolean was_cut_short;

  firn_gc_pause_begin (heap, G_MAXUINT64, deadline);
  bound_backlog (heap);
  was_cut_short =
      run_slice (heap, heap->budget_us != G_MAXUINT ? &quota : &all_there_is, debt, &done);
  accounts->polled_at = accounts->allocated;
  accounts->poll_at =
      accounts->allocated + (was_cut_short ? get_allowance (heap, size, &done) : POLL_INTERVAL);
}

/* The peer cannot always work, and the heap must not grow for ever meanwhile. */
static void
poll_peer (FirnGcHeap *heap)
{
  heap->peer->poll (heap, firn_gc_is_waiting_for_peer (heap));

  if (firn_gc_is_waiting_for_peer (heap) &&
      firn_gc_get_used (heap) >
          firn_gc_get_target_size (heap) + MAX (firn_gc_get_headroom (heap), MIN_PATIENCE_BYTES))
    heap->peer->interrupt (heap);
}

static void
collect_zealously (FirnGcHeap *heap)
{
  firn_gc_give_reason (heap, "zeal");
  firn_gc_collect (heap, TRUE);
  if (heap->has_movable)
    firn_gc_compact (heap);
}

/* The peer's slice and the heap's share one budget. */
void
firn_gc_poll (FirnGcHeap *heap, gsize pending)
{
  gint64 deadline = get_deadline (heap);

  g_atomic_pointer_set (&heap->cell_source.thread, g_thread_self ());
  firn_gc_clock_tick (heap);
  firn_gc_quiet_note_size (heap);
  firn_gc_pressure_poll (heap, pending);
  if (heap->peer != NULL && !heap->is_zealous)
    poll_peer (heap);

  if (heap->is_zealous)
    collect_zealously (heap);
  else if (firn_gc_has_work (heap))
    run_paced_slice (heap, pending, deadline);
  else
    {
      heap->accounts.polled_at = heap->accounts.allocated;
      heap->accounts.poll_at = heap->accounts.allocated + POLL_INTERVAL;
    }
}

/* With no run, the next allocation polls. */
void
firn_gc_poll_soon (FirnGcHeap *heap)
{
  firn_gc_shorten_runs (heap);
  heap->accounts.poll_at = MIN (heap->accounts.poll_at, heap->accounts.allocated);
}

void
firn_gc_finish_sweeping (FirnGcHeap *heap)
{
  for (;;)
    if (heap->unswept.first != NULL)
      firn_gc_sweep (heap, G_MAXSIZE);
    else if (heap->to_finalize.first != NULL)
      firn_gc_finalize (heap, G_MAXSIZE);
    else if (heap->background.n_away > 0)
      firn_gc_background_wait (heap, 0);
    else
      break;

  if (heap->is_sweeping)
    announce_end_of_sweeping (heap);
}

static void
finish_collection (FirnGcHeap *heap)
{
  while (heap->phase != FIRN_GC_PHASE_IDLE)
    firn_gc_collection_continue (heap, G_MAXINT);
}

/* A marking in progress keeps what has died since it began, so it takes another. */
void
firn_gc_collect_cells (FirnGcHeap *heap)
{
  firn_gc_pause_begin (heap, G_MAXUINT64, FIRN_GC_NEVER);
  finish_collection (heap);
  firn_gc_give_reason (heap, "a call");
  firn_gc_collection_begin (heap, FIRN_GC_FULL);
  finish_collection (heap);
  heap->n_made_since_zeal = 0;
  heap->newest = NULL;
  firn_gc_finish_sweeping (heap);
  firn_gc_pause_end (heap);
}

/* With the peer's garbage too, if it can work. */
void
firn_gc_collect (FirnGcHeap *heap, gboolean is_allocating)
{
  if (heap->peer != NULL && heap->peer->collect (heap, is_allocating))
    return;

  if (heap->peer != NULL)
    heap->peer->interrupt (heap);
  firn_gc_collect_cells (heap);
}

/* SPDX-License-Identifier: MIT */

/* The main-loop source. It has a high priority, so that a busy loop cannot starve it, and sits out
 * every other iteration, so that it cannot starve the loop. */

#include "heap/firn-gc-colours-private.h"
#include "policy/firn-gc-monitor-private.h"

/* A smaller heap is not worth a connection to the system's bus. */
#define MIN_MONITORED_BYTES ((gsize) 16 * 1024 * 1024)

/* The reasons for a turn. A warning's level comes above them. */
#define FOR_SLICE 1
#define FOR_TIMER 2
#define LEVEL_SHIFT 2

typedef struct
{
  GSource base;
  FirnGcHeap *heap;
  GThread *owner; /* any thread may run a context, and only this one may look at the heap */
  gboolean has_just_run;
  gboolean is_sitting_out;
  gboolean is_monitored;
  int warning_level; /* atomic */
} Source;

static gboolean
is_owner (const Source *source)
{
  return source->owner == g_thread_self ();
}

static FirnGcHeap *
get_heap (FirnLogClient *client)
{
  return (FirnGcHeap *) ((char *) client - offsetof (FirnGcHeap, log_client));
}

/* Open runs are counted as allocated, so the exact figure has to leave their rest out. */
static guint64
get_position (FirnLogClient *client)
{
  const FirnGcHeap *heap = get_heap (client);
  guint64 position = heap->accounts.allocated;

  for (guint i = 0; i < heap->active_spaces->len; i++)
    {
      const FirnGcSpace *space = heap->active_spaces->pdata[i];

      position -=
          (space->run->limit - space->run->cursor) / space->cell_size * space->block->weight;
    }

  return position;
}

static gboolean
may_take_turn (FirnLogClient *client)
{
  return firn_gc_may_collect (get_heap (client));
}

/* Where the loop's iterations are not in a log, what is done must not depend on their number. */
static void
take_turn (FirnLogClient *client, guint64 reasons)
{
  FirnGcHeap *heap = get_heap (client);

  if (reasons >> LEVEL_SHIFT != 0)
    firn_gc_heap_notify_pressure (heap, reasons >> LEVEL_SHIFT);
  if ((reasons & FOR_TIMER) != 0)
    firn_gc_quiet_check_timer (heap);

  if (firn_gc_get_mode (heap) == FIRN_RUN_DETERMINISTIC && heap->peer == NULL)
    firn_gc_run_until (heap, G_MAXUINT64, FIRN_GC_NEVER, FALSE);
  else if ((reasons & FOR_SLICE) != 0)
    firn_gc_run_slice (heap, G_MAXUINT64);
}

void
firn_gc_source_join_log (FirnGcHeap *heap)
{
  heap->log_client.get_position = get_position;
  heap->log_client.may_take_turn = may_take_turn;
  heap->log_client.take_turn = take_turn;
  firn_log_join (&heap->log_client);
}

static gboolean
may_work (const Source *source)
{
  return is_owner (source) && firn_gc_may_collect (source->heap);
}

static gboolean
heeds_monitor (const FirnGcHeap *heap)
{
  return heap->pressure.system_root != NULL && firn_gc_get_mode (heap) != FIRN_RUN_DETERMINISTIC;
}

/* Returns microseconds, or FIRN_GC_NEVER. */
static gint64
get_time_to_timer (const FirnGcHeap *heap)
{
  gint64 timer = firn_gc_quiet_get_timer (heap);

  return timer != FIRN_GC_NEVER ? timer - firn_gc_clock_peek (heap) : timer;
}

/* A peer runs the heap's slices within its own. */
static guint64
get_reasons (const Source *source)
{
  FirnGcHeap *heap = source->heap;
  guint64 level = heeds_monitor (heap) ? g_atomic_int_get (&source->warning_level) : 0;

  return (heap->peer == NULL && firn_gc_has_work (heap) ? FOR_SLICE : 0) |
         (get_time_to_timer (heap) <= 0 ? FOR_TIMER : 0) | level << LEVEL_SHIFT;
}

/* A deterministic heap's own clock does not move while the program sleeps. */
static int
get_timeout (const FirnGcHeap *heap)
{
  gint64 time_left = get_time_to_timer (heap);

  if (time_left == FIRN_GC_NEVER ||
      (firn_gc_get_mode (heap) == FIRN_RUN_DETERMINISTIC && heap->clock.func == NULL))
    return -1;

  return (int) CLAMP ((time_left + 999) / 1000, 0, G_MAXINT);
}

static gboolean
prepare (GSource *base, int *timeout)
{
  Source *source = (Source *) base;
  FirnGcHeap *heap = source->heap;
  gboolean is_ready;

  *timeout = -1;
  if (!may_work (source))
    return FALSE;
  if (firn_gc_get_mode (heap) >= FIRN_RUN_RECORDING &&
      firn_log_begin_iteration (&heap->log_client, g_source_get_context (base)))
    return TRUE;
  if (firn_gc_get_mode (heap) == FIRN_RUN_REPLAYING)
    return FALSE;

  if (!source->is_monitored && firn_gc_get_footprint (heap) >= MIN_MONITORED_BYTES &&
      heeds_monitor (heap))
    {
      source->is_monitored = TRUE;
      firn_gc_monitor_add (base, &source->warning_level);
    }

  source->is_sitting_out = source->has_just_run;
  source->has_just_run = FALSE;
  is_ready = get_reasons (source) != 0;
  *timeout = is_ready ? 0 : get_timeout (heap);
  return is_ready && !source->is_sitting_out;
}

static gboolean
check (GSource *base)
{
  const Source *source = (Source *) base;

  return may_work (source) && !source->is_sitting_out &&
         firn_gc_get_mode (source->heap) != FIRN_RUN_REPLAYING && get_reasons (source) != 0;
}

static gboolean
dispatch (GSource *base, GSourceFunc callback, gpointer data)
{
  Source *source = (Source *) base;
  guint64 reasons;

  if (g_source_get_ready_time (base) != -1)
    g_source_set_ready_time (base, -1);
  if (!may_work (source))
    return G_SOURCE_CONTINUE;

  reasons = get_reasons (source);
  g_atomic_int_compare_and_exchange (&source->warning_level, (int) (reasons >> LEVEL_SHIFT), 0);
  source->has_just_run = firn_gc_get_mode (source->heap) == FIRN_RUN_NORMAL;
  if (reasons != 0 || firn_gc_get_mode (source->heap) == FIRN_RUN_REPLAYING)
    firn_log_give_turn (&source->heap->log_client, reasons);

  return G_SOURCE_CONTINUE;
}

static void
finalize (GSource *base)
{
  g_thread_unref (((Source *) base)->owner);
}

static void
set_context_to_wake (FirnGcHeap *heap, GMainContext *context)
{
  GMainContext *old = heap->background.context;

  g_mutex_lock (&heap->background.lock);
  heap->background.context = context;
  g_mutex_unlock (&heap->background.lock);

  g_clear_pointer (&old, g_main_context_unref);
}

void
firn_gc_source_detach (FirnGcHeap *heap)
{
  if (heap->source != NULL)
    {
      firn_gc_monitor_remove (heap->source);
      g_source_destroy (heap->source);
    }

  g_clear_pointer (&heap->source, g_source_unref);
  set_context_to_wake (heap, NULL);
}

/**
 * firn_gc_heap_attach:
 * @heap: a heap
 * @context: (nullable): a context, or `NULL` for none
 *
 * Has a context run the heap's slices, whenever the calling thread runs it. A new heap is attached
 * to the thread's default context. To hand a heap to another thread, attach it to none first.
 */
void
firn_gc_heap_attach (FirnGcHeap *heap, GMainContext *context)
{
  static GSourceFuncs funcs = {
    .prepare = prepare, .check = check, .dispatch = dispatch, .finalize = finalize
  };
  Source *source;

  g_return_if_fail (heap != NULL);

  g_atomic_pointer_set (&heap->cell_source.thread, g_thread_self ());
  firn_gc_source_detach (heap);
  if (context == NULL)
    return;

  heap->source = g_source_new (&funcs, sizeof (Source));
  source = (Source *) heap->source;
  source->heap = heap;
  source->owner = g_thread_ref (g_thread_self ());
  g_source_set_static_name (heap->source, "[firn] heap");
  g_source_set_priority (heap->source, G_PRIORITY_HIGH);
  g_source_attach (heap->source, context);
  set_context_to_wake (heap, g_main_context_ref (context));
  if (heap->peer != NULL)
    heap->peer->on_attached (heap);
}

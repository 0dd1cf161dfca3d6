/* SPDX-License-Identifier: MIT */

/* The main-loop source. It has no collector of its own and serves that of whichever thread runs
 * it, so one source for each context is enough, and none can work on another thread's objects. */

#include "scheduler/firn-source-private.h"

#include "scheduler/firn-policy-private.h"
#include "scheduler/firn-scheduler-private.h"
#include "scheduler/firn-thread-private.h"

static FirnCollector *
get_runnable_collector (void)
{
  FirnCollector *collector = firn_collector_peek ();

  return collector != NULL && firn_scheduler_may_run (collector) ? collector : NULL;
}

static guint64
count_all_made (const FirnCollector *collector)
{
  return collector->heap.head.n_made + collector->gobjects.n_ever_tracked;
}

static gboolean
prepare (GSource *source, int *timeout)
{
  FirnCollector *collector = get_runnable_collector ();
  gint64 now = g_source_get_time (source);
  GMainContext *context = g_source_get_context (source);
  gboolean has_just_run;
  FirnRunMode mode;
  gint64 ready_at;

  *timeout = -1;
  if (collector == NULL)
    return FALSE;

  /* This is the context that the thread may be about to sleep in. */
  if (context != collector->loop.context && context != g_main_context_default ())
    firn_thread_set_context (collector, context);

  mode = firn_collector_get_mode (collector);
  if (mode >= FIRN_RUN_RECORDING && firn_log_begin_iteration (&collector->log_client, context))
    return TRUE;
  if (mode == FIRN_RUN_REPLAYING)
    return FALSE;

  /* Only an iteration that was not the collector's own doing can arm it anew. */
  if (collector->loop.state == FIRN_LOOP_WAITING ||
      collector->loop.n_made_when_seen != count_all_made (collector))
    firn_policy_note_activity (collector, now);

  ready_at = firn_scheduler_get_ready_time (collector, FIRN_SAFE_POINT_LOOP, now);
  has_just_run = collector->loop.state == FIRN_LOOP_DISPATCHED && mode == FIRN_RUN_NORMAL;
  collector->loop.n_made_when_seen = count_all_made (collector);

  /* The source has a high priority, so that a busy loop cannot starve it. While it has work left
   * it sits out every other iteration, so that it cannot starve the loop. */
  collector->loop.state = has_just_run && ready_at <= now ? FIRN_LOOP_YIELDED : FIRN_LOOP_WAITING;

  if (ready_at != FIRN_NEVER)
    *timeout = (int) CLAMP ((ready_at - now + 999) / 1000, 0, G_MAXINT);

  return ready_at <= now && !has_just_run;
}

static gboolean
check (GSource *source)
{
  FirnCollector *collector = get_runnable_collector ();
  gint64 now = g_source_get_time (source);

  return collector != NULL && collector->loop.state != FIRN_LOOP_YIELDED &&
         firn_collector_get_mode (collector) != FIRN_RUN_REPLAYING &&
         firn_scheduler_get_ready_time (collector, FIRN_SAFE_POINT_LOOP, now) <= now;
}

static gboolean
dispatch (GSource *source, GSourceFunc callback, gpointer data)
{
  FirnCollector *collector = get_runnable_collector ();

  if (collector != NULL)
    firn_log_give_turn (&collector->log_client, 0);

  return G_SOURCE_CONTINUE;
}

static guint64
get_position (FirnLogClient *client)
{
  return count_all_made (firn_collector_peek ());
}

static gboolean
may_take_turn (FirnLogClient *client)
{
  return get_runnable_collector () != NULL;
}

static void
take_turn (FirnLogClient *client, guint64 reasons)
{
  FirnCollector *collector = firn_collector_peek ();

  firn_scheduler_run_slice (collector, FIRN_SAFE_POINT_LOOP, FIRN_UNLIMITED);
  collector->loop.state =
      firn_slice_was_cut_short (&collector->slice) ? FIRN_LOOP_DISPATCHED : FIRN_LOOP_FINISHED;
  collector->loop.n_made_when_seen = count_all_made (collector);
}

void
firn_source_join_log (FirnCollector *collector)
{
  collector->log_client.get_position = get_position;
  collector->log_client.may_take_turn = may_take_turn;
  collector->log_client.take_turn = take_turn;
  firn_log_join (&collector->log_client);
}

static GSourceFuncs source_funcs = { .prepare = prepare, .check = check, .dispatch = dispatch };

/* GLib finds a source by its functions only if it has a callback. */
static gboolean
unused_callback (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

void
firn_source_attach (GMainContext *context)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autoptr (GSource) source = NULL;

  if (g_main_context_find_source_by_funcs_user_data (context, &source_funcs, NULL) != NULL)
    return;

  source = g_source_new (&source_funcs, sizeof (GSource));
  g_source_set_static_name (source, "[firn] collector");
  g_source_set_priority (source, G_PRIORITY_HIGH);
  g_source_set_callback (source, unused_callback, NULL, NULL);
  g_source_attach (source, context);
}

void
firn_source_follow_context (FirnCollector *collector)
{
  GSource *running = g_main_current_source ();
  GMainContext *context = g_main_context_get_thread_default ();

  if (context == NULL && running != NULL && !g_source_is_destroyed (running))
    context = g_source_get_context (running);

  if (context == NULL || context == collector->loop.context || context == g_main_context_default ())
    return;

  firn_source_attach (context);
}

/* SPDX-License-Identifier: MIT */

/* A thread's run mode, and its log. */

#include "replay/firn-log-file-private.h"
#include "scheduler/firn-thread-private.h"

#define TURN "turn"
#define ITERATION_SHIFT 16

/* The thread has a reference, and so has each client. */
typedef struct
{
  FirnRunMode mode;
  GPtrArray *clients; /* by number, with holes */
  char *path;

  FirnLogWriter writer;
  GArray *events;
  GStringChunk *names;
  guint n_replayed;
  GError *mismatch;
} Log;

static void
close_file (Log *log)
{
  if (log->writer.file != NULL)
    firn_log_writer_close (&log->writer, log->path, NULL);

  g_clear_pointer (&log->events, g_array_unref);
  g_clear_pointer (&log->names, g_string_chunk_free);
  g_clear_pointer (&log->path, g_free);
  g_clear_error (&log->mismatch);
}

static void
clear_log (gpointer data)
{
  Log *log = data;

  close_file (log);
  g_ptr_array_unref (log->clients);
}

static void
release_log (gpointer log)
{
  g_atomic_rc_box_release_full (log, clear_log);
}

static GPrivate thread_log = G_PRIVATE_INIT (release_log);

/* The clients that the thread has made, the cycle collector among them. */
static __thread guint n_clients;

static gboolean
has_open_log (void)
{
  const Log *log = g_private_get (&thread_log);

  return log != NULL && log->path != NULL;
}

static gboolean
check_thread_is_unused (GError **error)
{
  const FirnCollector *collector = firn_collector_peek ();

  if (n_clients <= (collector != NULL) && (collector == NULL || collector->heap.head.n_made == 0) &&
      !has_open_log ())
    return TRUE;

  g_set_error_literal (
      error, FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_TOO_LATE,
      "A run that is to repeat must start once, before its thread makes any object or heap");
  return FALSE;
}

static Log *
start (FirnRunMode mode, const char *path)
{
  Log *log = g_atomic_rc_box_new0 (Log);
  FirnCollector *collector = firn_collector_peek ();

  log->mode = mode;
  log->path = g_strdup (path);
  log->clients = g_ptr_array_new ();
  g_private_replace (&thread_log, log);

  /* It may be the collector's own joining that starts the mode. */
  if (collector != NULL && n_clients > 0)
    {
      firn_log_leave (&collector->log_client);
      firn_log_join (&collector->log_client);
    }

  return log;
}

static Log *
get_thread_log (void)
{
  Log *log = g_private_get (&thread_log);

  if (log == NULL && (firn_debug_read_flags () & FIRN_DEBUG_DETERMINISTIC) != 0)
    return start (FIRN_RUN_DETERMINISTIC, NULL);

  return log;
}

/**
 * firn_start_deterministic:
 *
 * Has the same program give the same collections and order of finalizers on every run. It holds for
 * the calling thread's objects and the heaps that it makes, so call it before there are any.
 */
void
firn_start_deterministic (void)
{
  g_autoptr (GError) error = NULL;

  if (check_thread_is_unused (&error))
    start (FIRN_RUN_DETERMINISTIC, NULL);
  else
    g_critical ("%s", error->message);
}

/**
 * firn_start_recording:
 * @path: (type filename): the log to make or replace
 * @error: return location for a `GFileError` or a [error@ReplayError]
 *
 * Writes down all that decides when the calling thread's collectors work. Call it before the thread
 * makes any object or heap.
 *
 * Returns: `TRUE` if the file could be made
 */
gboolean
firn_start_recording (const char *path, GError **error)
{
  FirnLogWriter writer;

  g_return_val_if_fail (path != NULL, FALSE);

  if (!check_thread_is_unused (error) || !firn_log_writer_open (&writer, path, error))
    return FALSE;

  start (FIRN_RUN_RECORDING, path)->writer = writer;
  return TRUE;
}

/**
 * firn_start_replay:
 * @path: (type filename): a log
 * @error: return location for a `GFileError` or a [error@ReplayError]
 *
 * Has the calling thread's collectors do what they did when the log was recorded. Call it where
 * [func@start_recording] was. Where the program departs from the log, there is a warning, and the run
 * goes on as a normal one.
 *
 * Returns: `TRUE` if the log is whole
 */
gboolean
firn_start_replay (const char *path, GError **error)
{
  g_autoptr (GStringChunk) names = g_string_chunk_new (0);
  GArray *events;
  Log *log;

  g_return_val_if_fail (path != NULL, FALSE);

  events = check_thread_is_unused (error) ? firn_log_read (path, names, error) : NULL;
  if (events == NULL)
    return FALSE;

  log = start (FIRN_RUN_REPLAYING, path);
  log->events = events;
  log->names = g_steal_pointer (&names);
  return TRUE;
}

/* Returns NULL past the last. */
static const FirnLogEvent *
get_next_event (const Log *log)
{
  return log->n_replayed < log->events->len
             ? &g_array_index (log->events, FirnLogEvent, log->n_replayed)
             : NULL;
}

static void
note_mismatch (Log *log, const FirnLogEvent *actual)
{
  const FirnLogEvent *next = get_next_event (log);
  g_autofree char *wanted = next != NULL ? firn_log_event_to_string (next) : NULL;
  g_autofree char *found = actual != NULL ? firn_log_event_to_string (actual) : NULL;

  log->mode = FIRN_RUN_NORMAL;
  log->mismatch =
      g_error_new (FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_MISMATCH,
                   "%s:%u: The program does not match the log. The log has: %s. This run has: %s.",
                   log->path, FIRN_LOG_FIRST_LINE + log->n_replayed,
                   wanted != NULL ? wanted : "ended", found != NULL ? found : "ended");
}

/**
 * firn_finish_log:
 * @error: return location for a `GFileError` or a [error@ReplayError]
 *
 * Ends the calling thread's recording or replay. The run goes on as a normal one. A log can be replayed
 * even if this is never called.
 *
 * Returns: `TRUE` if every event was written, or every event was replayed
 */
gboolean
firn_finish_log (GError **error)
{
  Log *log = g_private_get (&thread_log);
  gboolean is_whole;

  g_return_val_if_fail (has_open_log (), FALSE);

  if (log->mode == FIRN_RUN_REPLAYING && get_next_event (log) != NULL)
    note_mismatch (log, NULL);

  is_whole = log->mode == FIRN_RUN_RECORDING
                 ? firn_log_writer_close (&log->writer, log->path, error)
                 : log->mismatch == NULL;
  if (log->mismatch != NULL)
    g_propagate_error (error, g_steal_pointer (&log->mismatch));

  close_file (log);
  log->mode = FIRN_RUN_NORMAL;
  return is_whole;
}

/**
 * firn_get_run_mode:
 *
 * Gets the calling thread's mode.
 *
 * Returns: the mode
 */
FirnRunMode
firn_get_run_mode (void)
{
  const Log *log = get_thread_log ();

  return log != NULL ? log->mode : FIRN_RUN_NORMAL;
}

/**
 * firn_log_join: (skip)
 * @client: a collector, whose private members are zeroed
 *
 * Has a collector follow the calling thread's mode.
 */
void
firn_log_join (FirnLogClient *client)
{
  Log *log = get_thread_log ();

  if (client->log != NULL)
    return;

  n_clients++;
  if (log == NULL || log->mode == FIRN_RUN_NORMAL)
    return;

  client->log = g_atomic_rc_box_acquire (log);
  client->number = log->path != NULL ? log->clients->len : 0;
  if (log->path != NULL)
    g_ptr_array_add (log->clients, client);
}

/**
 * firn_log_leave: (skip)
 * @client: a collector
 *
 * Undoes firn_log_join().
 */
void
firn_log_leave (FirnLogClient *client)
{
  Log *log = client->log;

  n_clients -= n_clients > 0;
  if (log != NULL && log->path != NULL)
    log->clients->pdata[client->number] = NULL;

  g_clear_pointer (&client->log, release_log);
}

/**
 * firn_log_get_mode: (skip)
 * @client: a collector
 *
 * Gets the mode that a collector is to work in.
 *
 * Returns: the mode
 */
FirnRunMode
firn_log_get_mode (const FirnLogClient *client)
{
  return client->log != NULL ? ((const Log *) client->log)->mode : FIRN_RUN_NORMAL;
}

static guint64
get_position (const Log *log)
{
  guint64 position = 0;

  for (guint i = 0; i < log->clients->len; i++)
    {
      FirnLogClient *client = log->clients->pdata[i];

      position += client != NULL ? client->get_position (client) : 0;
    }

  return position;
}

static guint64
pass (FirnLogClient *client, const char *name, guint64 value, gboolean must_be_equal)
{
  Log *log = client->log;
  const FirnLogEvent *next;
  FirnLogEvent event;

  if (firn_log_get_mode (client) < FIRN_RUN_RECORDING)
    return value;

  event = (FirnLogEvent){ get_position (log), value, name, client->number };
  if (log->mode == FIRN_RUN_RECORDING)
    {
      firn_log_writer_add (&log->writer, &event);
      return value;
    }

  next = get_next_event (log);
  if (next == NULL || next->position != event.position || next->client != event.client ||
      !g_str_equal (next->name, name) || (must_be_equal && next->value != value))
    {
      note_mismatch (log, &event);
      g_warning ("%s", log->mismatch->message);
      return value;
    }

  log->n_replayed++;
  return next->value;
}

/**
 * firn_log_pass: (skip)
 * @client: a collector
 * @name: what the value is, in one word
 * @value: something that may differ from run to run
 *
 * Records a value, or replays it.
 *
 * Returns: the value to use
 */
guint64
firn_log_pass (FirnLogClient *client, const char *name, guint64 value)
{
  return pass (client, name, value, FALSE);
}

/**
 * firn_log_check: (skip)
 * @client: a collector
 * @name: what the value is, in one word
 * @value: something that must be the same in a replay
 *
 * Records a value, or compares it with the log's.
 */
void
firn_log_check (FirnLogClient *client, const char *name, guint64 value)
{
  pass (client, name, value, TRUE);
}

/* Returns the client, if the next event is a turn that can be taken in this iteration of the context. */
static FirnLogClient *
find_turn_due (const Log *log, const GMainContext *context)
{
  const FirnLogEvent *next = log->mode == FIRN_RUN_REPLAYING ? get_next_event (log) : NULL;
  FirnLogClient *client;

  if (next == NULL || !g_str_equal (next->name, TURN) || next->client >= log->clients->len)
    return NULL;

  client = log->clients->pdata[next->client];
  return client != NULL && client->context == context && next->position == get_position (log) &&
                 client->n_iterations >= next->value >> ITERATION_SHIFT &&
                 client->may_take_turn (client)
             ? client
             : NULL;
}

/**
 * firn_log_begin_iteration: (skip)
 * @client: a collector that is recording or replaying, whose source is being prepared
 * @context: the source's context
 *
 * Counts an iteration. In a replay, nothing but this makes a source ready; and in a recording, the source
 * must cause no iteration in which it is not dispatched.
 *
 * Returns: `TRUE` if this is a replay, and the main loop gave the collector a turn here
 */
gboolean
firn_log_begin_iteration (FirnLogClient *client, GMainContext *context)
{
  guint64 position = get_position (client->log);

  client->n_iterations = position == client->position ? client->n_iterations + 1 : 1;
  client->position = position;
  client->context = context;
  return find_turn_due (client->log, context) == client;
}

/**
 * firn_log_give_turn: (skip)
 * @client: a collector whose source is being dispatched
 * @reasons: what the turn is for, in 16 bits
 *
 * Has the collector take a turn. In a replay, it and the others take those that they had in this iteration.
 */
void
firn_log_give_turn (FirnLogClient *client, guint64 reasons)
{
  const GMainContext *context = client->context;
  const Log *log = client->log;

  if (firn_log_get_mode (client) != FIRN_RUN_REPLAYING)
    {
      firn_log_pass (client, TURN, client->n_iterations << ITERATION_SHIFT | reasons);
      client->take_turn (client, reasons);
      return;
    }

  while ((client = find_turn_due (log, context)) != NULL)
    client->take_turn (client, firn_log_pass (client, TURN, 0) % (1U << ITERATION_SHIFT));
}

/* SPDX-License-Identifier: MIT */

/* The one way out for events: to the program's hook, to FIRN_DEBUG=log and to Sysprof. */

#include "inspect/firn-event-private.h"

typedef struct
{
  FirnEventFunc hook;
  gpointer data;
  gboolean is_ready;
  gboolean is_logged;
  gboolean is_profiled;
} Audience;

static __thread Audience audience;

/**
 * firn_set_event_hook: (skip)
 * @hook: (nullable): the function to call, or `NULL` for none
 * @user_data: its data
 *
 * Sets the calling thread's one hook, which hears of the end of each pause, phase and collection: the cycle
 * collector's, and that of any heap that works on the thread.
 */
void
firn_set_event_hook (FirnEventFunc hook, gpointer user_data)
{
  audience.hook = hook;
  audience.data = user_data;
}

/**
 * firn_events_are_wanted: (skip)
 *
 * A collector asks this once a pause, and has no other cost while nobody listens.
 *
 * Returns: whether to report spans
 */
gboolean
firn_events_are_wanted (void)
{
  if (G_UNLIKELY (!audience.is_ready))
    {
      audience.is_ready = TRUE;
      audience.is_logged = (firn_debug_read_flags () & FIRN_DEBUG_LOG) != 0;
      audience.is_profiled = firn_sysprof_is_active ();
    }

  return audience.hook != NULL || audience.is_logged || audience.is_profiled;
}

/**
 * firn_spans_begin: (skip)
 * @spans: the collector's spans
 * @kind: which to begin
 * @collector: the collector's name
 * @name: the span's
 * @reason: why it begins
 * @totals: the collector's totals now
 *
 * Begins a span, in place of any of that kind that was abandoned.
 */
void
firn_spans_begin (FirnSpans *spans,
                  FirnEventKind kind,
                  const char *collector,
                  const char *name,
                  const char *reason,
                  const FirnTotals *totals)
{
  spans->open[kind] = (FirnEvent){ kind,
                                   collector,
                                   name,
                                   reason,
                                   g_get_monotonic_time (),
                                   0,
                                   totals->pause_us,
                                   totals->work,
                                   totals->n_unlinked,
                                   totals->bytes,
                                   0 };
}

static void
log_collection (const FirnEvent *event)
{
  g_autofree char *unlinked =
      g_strdup_printf (", %" G_GUINT64_FORMAT " unlinked", event->n_unlinked);

  g_printerr ("firn: %s: %s collection (%s): %.3f ms of pauses over %.3f ms, %" G_GUINT64_FORMAT
              " -> %" G_GUINT64_FORMAT " KiB%s\n",
              event->collector, event->name, event->reason, (double) event->pause_us / 1000,
              (double) (event->end_time - event->begin_time) / 1000, event->bytes_before / 1024,
              event->bytes / 1024, event->n_unlinked > 0 ? unlinked : "");
}

/**
 * firn_spans_end: (skip)
 * @spans: the collector's spans
 * @kind: which to end
 * @totals: the collector's totals now
 *
 * Reports a span, if it was begun.
 */
void
firn_spans_end (FirnSpans *spans, FirnEventKind kind, const FirnTotals *totals)
{
  FirnEvent event = spans->open[kind];

  if (event.name == NULL)
    return;

  spans->open[kind].name = NULL;
  event.end_time = g_get_monotonic_time ();
  event.pause_us = totals->pause_us - MIN (totals->pause_us, event.pause_us);
  event.work = totals->work - event.work;
  event.n_unlinked = totals->n_unlinked - event.n_unlinked;
  event.bytes = totals->bytes;

  if (audience.hook != NULL)
    audience.hook (&event, audience.data);
  if (audience.is_logged && kind == FIRN_EVENT_COLLECTION)
    log_collection (&event);
  if (audience.is_profiled)
    firn_sysprof_add (&event);
}

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

/**
 * FirnEventKind:
 * @FIRN_EVENT_PAUSE: a slice, or all of an explicit call
 * @FIRN_EVENT_PHASE: a phase of a collection, which may have taken several slices
 * @FIRN_EVENT_COLLECTION: a whole collection
 *
 * What has just ended.
 */
typedef enum
{
  FIRN_EVENT_PAUSE,
  FIRN_EVENT_PHASE,
  FIRN_EVENT_COLLECTION,
} FirnEventKind;

/**
 * FirnEvent:
 * @kind: what has ended
 * @collector: `cycles`, or `heap` for a tracing heap
 * @name: the phase, or the kind of collection; `pause` for a pause
 * @reason: why a collection began; otherwise empty
 * @begin_time: when it began, as `g_get_monotonic_time()` tells it
 * @end_time: when it ended
 * @pause_us: how much of that time the collector took
 * @work: its work, in units of about one object or edge
 * @n_unlinked: the objects that were found in garbage cycles meanwhile
 * @bytes_before: the size of the collector's objects or cells when it began
 * @bytes: and now
 *
 * A span of a collector's work. Its strings are static.
 */
typedef struct
{
  FirnEventKind kind;
  const char *collector;
  const char *name;
  const char *reason;
  gint64 begin_time;
  gint64 end_time;
  guint64 pause_us;
  guint64 work;
  guint64 n_unlinked;
  guint64 bytes_before;
  guint64 bytes;
} FirnEvent;

/**
 * FirnEventFunc:
 * @event: the event
 * @user_data: (closure): the hook's data
 *
 * Hears of an event. It runs inside the collector, so it must not use Firn, or any object that Firn tracks.
 */
typedef void (*FirnEventFunc) (const FirnEvent *event, gpointer user_data);

FIRN_API void firn_set_event_hook (FirnEventFunc hook, gpointer user_data);

G_END_DECLS

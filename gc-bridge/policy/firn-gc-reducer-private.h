/* SPDX-License-Identifier: MIT */

/* The memory reducer, after V8's: it waits for a program that has been busy to go quiet, and then
 * collects until that no longer pays. This is its automaton alone. firn-gc-quiet.c drives it.
 *
 *            the heap has grown,            quiet at the timer,
 *            or may hold garbage            or the watchdog is due
 *     DONE ───────────────────────▶ WAIT ─────────────────────────▶ RUN
 *      ▲ ▲                           │ ▲     there may be more       │
 *      │ └── enough were started ────┘ └─────────────────────────────┤
 *      └────────────────────────── there is not ─────────────────────┘ */

#pragma once

#include <glib.h>

#define FIRN_GC_REDUCER_LONG_DELAY (8 * G_TIME_SPAN_SECOND)
#define FIRN_GC_REDUCER_SHORT_DELAY (500 * G_TIME_SPAN_MILLISECOND)
#define FIRN_GC_REDUCER_WATCHDOG_DELAY (100 * G_TIME_SPAN_SECOND)
#define FIRN_GC_REDUCER_MAX_RUNS 3

typedef enum
{
  FIRN_GC_REDUCER_DONE,
  FIRN_GC_REDUCER_WAIT,
  FIRN_GC_REDUCER_RUN,
} FirnGcReducerPhase;

/* Zeroed, it is a new heap's. */
typedef struct
{
  FirnGcReducerPhase phase;
  guint n_started;     /* collections since DONE; one is to start whenever this rises */
  gint64 timer_at;     /* in WAIT */
  gint64 collected_at; /* the end of the last full collection, or 0 */
  gsize committed;     /* in DONE: the least that the heap has had there */
} FirnGcReducer;

typedef enum
{
  FIRN_GC_REDUCER_TIMER,
  FIRN_GC_REDUCER_COLLECTED, /* a full collection has ended */
  FIRN_GC_REDUCER_RESIZED,
  FIRN_GC_REDUCER_POSSIBLE_GARBAGE,
  FIRN_GC_REDUCER_BACKGROUND_IDLE,
} FirnGcReducerSignal;

typedef struct
{
  FirnGcReducerSignal signal;
  gint64 now;
  gsize committed;
  gboolean is_quiet;
  gboolean is_collecting;
  gboolean has_freed_much; /* the collection that has ended */
} FirnGcReducerEvent;

G_GNUC_PURE FirnGcReducer firn_gc_reducer_step (FirnGcReducer state,
                                                const FirnGcReducerEvent *event);

/* SPDX-License-Identifier: MIT */

/* How a tracing heap takes part in snapshots and events. Programs need none of it. */

#pragma once

#include <firn/firn-event.h>

G_BEGIN_DECLS

typedef struct _FirnCapture FirnCapture;
typedef struct _FirnCellSource FirnCellSource;

/**
 * FirnCellSource:
 * @has_cell: returns whether an address is that of one of its cells
 * @capture: adds its roots, all cells that those or counted objects lead to, all that still hold a counted
 *   object, and the one that is asked about, if that is not `NULL`
 * @thread: the thread that uses it; it is read and written atomically
 *
 * A heap, as a snapshot sees it.
 */
struct _FirnCellSource
{
  gboolean (*has_cell) (FirnCellSource *source, gconstpointer address);
  void (*gather_roots) (FirnCellSource *source); /* before each capture, with no lock held */
  void (*capture) (FirnCellSource *source, FirnCapture *capture, gconstpointer asked);
  GThread *thread;
};

FIRN_API void firn_cell_source_add (FirnCellSource *source);
FIRN_API void firn_cell_source_remove (FirnCellSource *source);

FIRN_API void
firn_capture_add_roots (FirnCapture *capture, gconstpointer address, const char *type);
FIRN_API gboolean firn_capture_add_cell (FirnCapture *capture,
                                         gconstpointer cell,
                                         const char *type,
                                         gsize size,
                                         gboolean is_gray);
FIRN_API void firn_capture_add_edge (FirnCapture *capture,
                                     gconstpointer holder,
                                     gconstpointer cell,
                                     const char *name);
FIRN_API void firn_capture_add_object_edge (FirnCapture *capture,
                                            gconstpointer cell,
                                            gpointer object,
                                            const char *name);
FIRN_API void
firn_capture_add_handle (FirnCapture *capture, gconstpointer handle, gconstpointer cell);

/* A collector's totals at one moment. */
typedef struct
{
  guint64 pause_us;
  guint64 work;
  guint64 n_unlinked;
  guint64 bytes;
} FirnTotals;

/* A collector's open spans, by kind. It is zeroed to begin with. */
typedef struct
{
  FirnEvent open[FIRN_EVENT_COLLECTION + 1];
} FirnSpans;

FIRN_API gboolean firn_events_are_wanted (void);
FIRN_API void firn_spans_begin (FirnSpans *spans,
                                FirnEventKind kind,
                                const char *collector,
                                const char *name,
                                const char *reason,
                                const FirnTotals *totals);
FIRN_API void firn_spans_end (FirnSpans *spans, FirnEventKind kind, const FirnTotals *totals);

G_END_DECLS

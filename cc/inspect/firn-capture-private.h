/* SPDX-License-Identifier: MIT */

/* Taking a snapshot, in one step. It frees nothing, and asks no skip hook. */

#pragma once

#include "inspect/firn-snapshot-private.h"
#include "object/firn-edges-private.h"

struct _FirnCapture
{
  FirnCollector *collector;
  FirnSnapshot *snapshot;
  gboolean is_whole;
  GHashTable *positions; /* by address, plus one */
  GHashTable *handles;   /* the cells that they hold */
  GHashTable *folded;    /* plumbing that is shown as a part of its holder */
  guint n_visited;       /* of the nodes */
};

/* firn-capture.c */
FirnSnapshot *firn_capture_counted (FirnCollector *collector);
FirnSnapshot *firn_capture_whole (gconstpointer asked);
guint firn_capture_add_node (FirnCapture *capture, FirnSnapshotNode node);
guint firn_capture_ensure_object (FirnCapture *capture, FirnObject *object);

/* firn-capture-cells.c */
gboolean firn_is_cell (gconstpointer address);
gboolean firn_looks_like_object (gconstpointer address);
void firn_gather_cell_roots (void);
void firn_capture_cells (FirnCapture *capture, gconstpointer asked);

/* firn-guess.c */
gsize firn_measure_instance (GType type);
void firn_capture_guesses (FirnCapture *capture);

/* firn-root-names.c */
const char *firn_name_root (GObject *object);

/* firn-inspect.c */
void firn_inspect_at_exit (void);

static inline guint
firn_capture_find (const FirnCapture *capture, gconstpointer address)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (capture->positions, address)) - 1;
}

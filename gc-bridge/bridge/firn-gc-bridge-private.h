/* SPDX-License-Identifier: MIT */

/* The bridge is a heap's peer and the cycle collector's tracer. doc/bridge-internals.md tells the
 * whole story.
 *
 * Counted objects hold cells only through handles, which are small native objects on one list. So a
 * marking finds every held cell without reading any object of the program's, and a holder that is
 * undeclared, skipped or out of reach keeps its cell all the same. */

#pragma once

#include "heap/firn-gc-weak-private.h"

#include <firn/firn.h>

#define FIRN_GC_N_KEY_SHARDS 256

typedef enum
{
  FIRN_GC_READING_NONE,
  FIRN_GC_READING_VOUCH,
  FIRN_GC_READING_COUNT_TABLES,
  FIRN_GC_READING_COUNT_HANDLES,
  FIRN_GC_READING_COUNT_CELLS,
  FIRN_GC_READING_COUNTED,
} FirnGcReadingStage;

/* A reading's own state, zeroed between two. */
typedef struct
{
  FirnGcReadingStage stage;
  gboolean has_colours;
  gsize position; /* a table's number, or a block's */
  gsize granule;
  gsize offset; /* in the cell that is being counted */

  /* Ephemerons with gray keys, as edges from those. Many tables, so that none is slow to grow. */
  GHashTable *keys[FIRN_GC_N_KEY_SHARDS];
  GArray *key_edges;
  gboolean needs_flood;
  gboolean has_unlinked;
} FirnGcReading;

typedef struct
{
  FirnTracer tracer;
  FirnGcHeap *heap;
  GQuark quark; /* for the wrappers of GObjects */
  guint64 allocated_at_poll;

  GQueue handles; /* those that have a cell, the newest first */
  GList *cursor;  /* of a marking's or a reading's walk over them */

  guint32 n_readings;
  FirnGcReading reading;
} FirnGcBridge;

struct _FirnGcHandle
{
  FirnAttachment base; /* attached only if it is a wrapper's entry in the cache */
  GList link;          /* its data is the bridge, while there is a cell */
  gpointer cell;
  guint64 born_in;    /* the collections that had ended when it got its cell */
  guint32 counted_in; /* the reading whose census has counted it, or 0 */
  guint8 is_entry;
  guint8 is_weak; /* the entry of a wrapper that is not preserved */
};

/* firn-gc-bridge.c */
FirnGcBridge *firn_gc_bridge_get (FirnGcHeap *heap);

/* firn-gc-handle.c */
FirnGcHandle *firn_gc_handle_new_empty (void);
void firn_gc_handle_fill (FirnGcHandle *handle, gpointer cell, gboolean is_weak);
void firn_gc_handle_empty (FirnGcHandle *handle);
FirnGcHandle *firn_gc_handles_take_next (FirnGcBridge *bridge);
gboolean firn_gc_handles_mark (FirnGcHeap *heap, gboolean is_first, gsize limit);
void firn_gc_handles_list (FirnGcHeap *heap, FirnGcHolderFunc func, gpointer data);
void firn_gc_handles_visit (FirnGcHeap *heap, FirnGcVisitFunc func, gpointer data);

/* firn-gc-wrapper.c */
FirnGcHandle *firn_gc_entry_find (FirnGcBridge *bridge, gpointer object);
gboolean firn_gc_entry_is_dead (const FirnGcBridge *bridge, const FirnGcHandle *entry);
gpointer firn_gc_wrapper_get_object (gpointer wrapper);
void firn_gc_cell_release_objects (FirnGcHeap *heap, gpointer cell);

/* firn-gc-reading.c */
void firn_gc_reading_blacken_all (FirnGcBridge *bridge);
void firn_gc_reading_init_tracer (FirnTracer *tracer);

static inline FirnGcBridge *
firn_gc_bridge_of (const FirnGcHeap *heap)
{
  return heap->peer_data;
}

static inline FirnGcHandle *
firn_gc_handle_from_link (GList *link)
{
  return (FirnGcHandle *) ((char *) link - offsetof (FirnGcHandle, link));
}

static inline const FirnGcLayout *
firn_gc_cell_get_layout (gconstpointer cell)
{
  return firn_gc_block_of (cell)->space->layout;
}

static inline guint64
firn_gc_count_collections (const FirnGcHeap *heap)
{
  return heap->stats.young_collections + heap->stats.full_collections;
}

static inline gboolean
firn_gc_has_valid_gray (const FirnGcHeap *heap)
{
  return heap->colours.has_gray && !(firn_gc_is_marking (heap) && heap->kind == FIRN_GC_FULL);
}

/* Whether a cell stands in the graph. One with no edges need not, unless it may be a key. */
static inline gboolean
firn_gc_bridge_has_node (const FirnGcBridge *bridge, gconstpointer cell)
{
  const FirnGcLayout *layout;

  if (!bridge->reading.has_colours || !firn_gc_cell_is_gray (cell) ||
      firn_gc_cell_is_unlinked (cell))
    return FALSE;

  layout = firn_gc_cell_get_layout (cell);
  return layout->scan != FIRN_GC_SCAN_NOTHING || layout->n_objects > 0 ||
         bridge->heap->colours.tables->len > 0;
}

/* SPDX-License-Identifier: MIT */

/* Weak references and ephemeron tables, as the marker sees them. */

#pragma once

#include "heap/firn-gc-colours-private.h"

struct _FirnGcWeak
{
  gpointer target;
  FirnGcWeak *next_to_clear;
};

typedef struct _FirnGcEntry FirnGcEntry;

/* One that was never used has no key and no value. One that is no longer has no key, and the
 * FirnGcEntries for its value, since a remembered slot must hold a cell. */
struct _FirnGcEntry
{
  gpointer key;
  gpointer value;
  FirnGcEntry *next_waiting;
};

/* A table's storage. Entries never move in it, so it can be marked in slices while it changes. */
struct _FirnGcEntries
{
  FirnGcEntries *next_to_clear;
  gsize capacity; /* a power of two */
  gsize n_keys;
  gsize n_used;
  FirnGcEntry entries[];
};

FIRN_GC_DECLARE_TYPE (FirnGcEntries)

FirnGcRole firn_gc_get_role (const FirnGcType *type);

void firn_gc_weak_scan (FirnGcHeap *heap, FirnGcWeak *weak);
void firn_gc_entries_scan (FirnGcHeap *heap, FirnGcEntries *entries, gsize start, gsize end);
void firn_gc_entries_enlist (FirnGcHeap *heap, FirnGcEntries *entries);
void firn_gc_entries_remove (FirnGcEntries *entries, FirnGcEntry *entry);

/* Marks the values that were waiting for a key. */
void firn_gc_wake_ephemerons (FirnGcHeap *heap, FirnGcBlock *block, gconstpointer key);

gboolean firn_gc_clearing_continue (FirnGcHeap *heap, gsize limit);

/* Whether a cell is known to be dead, though references to it may not be cleared yet. */
static inline gboolean
firn_gc_cell_is_dead (const FirnGcHeap *heap, gconstpointer cell)
{
  return heap->phase == FIRN_GC_PHASE_CLEAR && !firn_gc_cell_is_marked (cell, heap->marker.which);
}

static inline gboolean
firn_gc_weak_is_empty (const FirnGcHeap *heap, const FirnGcWeak *weak)
{
  return weak->target == NULL || firn_gc_cell_is_dead (heap, weak->target) ||
         firn_gc_cell_is_condemned (weak->target);
}

/* The first entry that starts at or after a byte of the cell. */
static inline gsize
firn_gc_entries_find_offset (const FirnGcEntries *entries, gsize offset)
{
  gsize past_header = offset - MIN (offset, sizeof (FirnGcEntries));

  return MIN ((past_header + sizeof (FirnGcEntry) - 1) / sizeof (FirnGcEntry), entries->capacity);
}

/* SPDX-License-Identifier: MIT */

/* The write barrier's slow path, for stores into watched blocks. [snapshot] [remember] [exposed] */

#include "heap/firn-gc-colours-private.h"

#define MAX_REMEMBERED 32768

static inline gboolean
is_new (const FirnGcHeap *heap, gconstpointer cell)
{
  return cell != NULL && !firn_gc_cell_is_marked (cell, heap->live);
}

/* A finalizer may clear its own cell's fields, whose old contents are dead. [no-dead-marks] */
static inline gboolean
is_being_finalized (const FirnGcHeap *heap, gconstpointer cell)
{
  return firn_gc_block_of (cell) == heap->to_finalize.first && is_new (heap, cell);
}

/* Remembering the slot lets the value die young if it is overwritten. Returns FALSE where the slot
 * may not hold a cell later, or there are too many. */
static inline gboolean
remember (FirnGcHeap *heap, gpointer owner, gpointer *slot, gpointer old_cell)
{
  if (slot == NULL || firn_gc_block_of (owner)->space->layout->trace != NULL)
    return FALSE;

  /* If it held a new cell it is remembered already, or else its owner is queued. */
  return is_new (heap, old_cell) || firn_gc_stack_push (&heap->remembered, slot, MAX_REMEMBERED);
}

static inline void
note_store (FirnGcHeap *heap, gpointer owner, gpointer *slot, gpointer old_cell, gpointer new_cell)
{
  if (old_cell != NULL && (firn_gc_is_marking (heap) || firn_gc_is_blackening (heap)) &&
      !is_being_finalized (heap, owner))
    firn_gc_expose (heap, old_cell);

  if (!firn_gc_is_marking (heap) && heap->has_generations && is_new (heap, new_cell) &&
      !is_new (heap, owner) && !remember (heap, owner, slot, old_cell))
    firn_gc_mark (heap, new_cell);
}

/* What firn_gc_set() calls before it stores. */
void
firn_gc_inline_barrier (gpointer owner, gpointer slot, gpointer value)
{
  FirnGcHeap *heap = firn_gc_chunk_of (owner)->heap;

  if (G_UNLIKELY (firn_gc_is_debugged (heap)))
    firn_gc_verify_store (heap, owner, slot, value);

  note_store (heap, owner, slot, *(gpointer *) slot, value);
}

/**
 * firn_gc_cell_note_store: (skip)
 * @owner: (not nullable): a cell with a trace callback
 * @old_cell: (nullable): a cell that the callback will no longer report
 * @new_cell: (nullable): one that it will now
 *
 * The write barrier, for an edge that is not a plain field: a tagged value, say, or an element of an
 * array from `malloc()`. Call it for each such change, with no allocation in between.
 */
void
firn_gc_cell_note_store (gpointer owner, gpointer old_cell, gpointer new_cell)
{
  FirnGcHeap *heap;

  g_return_if_fail (owner != NULL);

  heap = firn_gc_chunk_of (owner)->heap;
  if (G_UNLIKELY (firn_gc_is_debugged (heap)))
    firn_gc_verify_noted_store (heap, owner, new_cell);

  note_store (heap, owner, NULL, old_cell, new_cell);
}

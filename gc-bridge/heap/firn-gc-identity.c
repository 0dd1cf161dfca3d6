/* SPDX-License-Identifier: MIT */

/* What stays the same of a cell that may move: its hash and, while it is pinned, its address. */

#include "heap/firn-gc-colours-private.h"

/**
 * firn_gc_cell_get_hash: (skip)
 * @cell: (not nullable): a cell
 *
 * Gets a hash of a cell's identity. It lasts for the cell's life, wherever that is moved, and does not
 * depend on where the system has put the heap.
 *
 * Returns: the hash
 */
guint
firn_gc_cell_get_hash (gconstpointer cell)
{
  g_return_val_if_fail (cell != NULL, 0);

  firn_gc_cell_keep_identity (cell);
  return (guint) (firn_gc_cell_mix_identity (cell) >> 32);
}

/**
 * firn_gc_cell_pin: (skip)
 * @cell: (not nullable): a cell
 *
 * Keeps a cell alive and where it is, so that a pointer to it or into it can be given to other code.
 * Pins are counted.
 *
 * Returns: (transfer full): a guard for `g_autoptr()`, which may be ignored if
 *   firn_gc_cell_unpin() is called instead
 */
FirnGcPin *
firn_gc_cell_pin (gpointer cell)
{
  g_return_val_if_fail (cell != NULL, NULL);

  firn_gc_bag_add (&firn_gc_chunk_of (cell)->heap->pins, cell);
  return cell;
}

/**
 * firn_gc_cell_unpin: (skip)
 * @cell: (not nullable): a pinned cell, or its guard
 *
 * Undoes one firn_gc_cell_pin().
 */
void
firn_gc_cell_unpin (gpointer cell)
{
  g_return_if_fail (cell != NULL && firn_gc_bag_has (&firn_gc_chunk_of (cell)->heap->pins, cell));

  firn_gc_bag_remove (&firn_gc_chunk_of (cell)->heap->pins, cell);
}

/* Returns FALSE if there is no memory for that. */
gboolean
firn_gc_cell_pass_identity (gconstpointer from, gconstpointer to)
{
  const FirnGcBlock *block = firn_gc_block_of (to);
  FirnGcIdentities *identities = firn_gc_block_get_identities (block);

  if (!block->space->is_hashed)
    return TRUE;

  if (identities->corrections == NULL)
    identities->corrections = g_try_new0 (guint32, FIRN_GC_BLOCK_SIZE / block->cell_size);
  if (identities->corrections == NULL)
    return FALSE;

  identities->corrections[(guintptr) to % FIRN_GC_BLOCK_SIZE / block->cell_size] ^=
      firn_gc_cell_get_identity (from) ^ firn_gc_cell_get_identity (to);
  return TRUE;
}

/* SPDX-License-Identifier: MIT */

/* One thread's cells, in slabs of one size each. A slab is aligned to its size and starts with its
 * owner, so a cell's address gives both. A cell too large for a slab gets one of its own.
 *
 *   slab->n_used == slab->n_cells - length (slab->free_cells)
 *   slab is in heap->open_slabs  <=>  slab->free_cells != NULL
 *   heap->cell_bytes == sum (n_used * cell_size)
 *
 * Cells that wait in the inline free lists or in quarantine count as used. */

#pragma once

#include "memory/firn-pages-private.h"
#include "memory/firn-poison-private.h"

typedef struct
{
  FirnInlineSlab head;
  FirnObject *free_cells;
  gsize cell_size;
  guint32 n_used;
  guint32 n_cells;
  guint size_class; /* 0 for one large cell */
  GList open_link;
  GList link;
} FirnSlab;

/* A place in the list of all cells. Slabs made after the listing began are left out. */
typedef struct
{
  GList *slab_link;
  guint32 position;
} FirnHeapCursor;

/* Poisoned cells, held back so that a late use of one is still noticed. */
typedef struct
{
  FirnObject *oldest;
  FirnObject *newest;
  guint length;
} FirnQuarantine;

typedef struct
{
  FirnInlineHeap head;
  gsize cell_bytes;
  gsize slab_bytes;
  guint64 bytes_handed_out;
  gboolean poisons;
  FirnQuarantine quarantine;
  FirnHeapCursor cursor; /* stays valid when slabs go */
  GQueue slabs;
  GQueue open_slabs[FIRN_INLINE_SIZE_CLASSES];
} FirnHeap;

/* Returns an uninitialised cell, and stocks the inline list with up to `stock_bytes` of others. */
FirnObject *firn_heap_take (FirnHeap *heap, gsize size, gsize stock_bytes);
FirnObject *firn_heap_take_stocked (FirnHeap *heap, gsize size);
void firn_heap_return_stock (FirnHeap *heap);
void firn_heap_free_slowly (FirnHeap *heap, FirnObject *cell);
void firn_heap_merge (FirnHeap *heap, FirnHeap *other);

#define FIRN_SLAB_HEADER_SIZE ((gsize) 128)

static inline FirnSlab *
firn_slab_of (gconstpointer cell)
{
  return (FirnSlab *) firn_inline_get_slab (cell);
}

static inline FirnObject *
firn_slab_get_cell (FirnSlab *slab, gsize position)
{
  return (FirnObject *) ((char *) slab + FIRN_SLAB_HEADER_SIZE + position * slab->cell_size);
}

/* A walk mostly meets objects in the order in which they were allocated. */
static inline void
firn_prefetch_neighbours (const FirnObject *cell)
{
  __builtin_prefetch ((gconstpointer) ((guintptr) cell + 1024), 1);
}

static inline gboolean
firn_cell_is_free (const FirnObject *cell)
{
  return ((guintptr) cell->klass & FIRN_INLINE_FREE_TAG) != 0;
}

static inline void
firn_cell_set_next_free (FirnObject *cell, FirnObject *next)
{
  cell->klass = (const FirnClass *) ((guintptr) next + FIRN_INLINE_FREE_TAG);
}

static inline void
firn_slab_add_free_cell (FirnHeap *heap, FirnSlab *slab, FirnObject *cell)
{
  firn_cell_set_next_free (cell, slab->free_cells);
  slab->free_cells = cell;
  slab->n_used--;
  heap->cell_bytes -= slab->cell_size;
}

static inline void
firn_heap_free (FirnHeap *heap, FirnObject *cell)
{
  FirnSlab *slab = firn_slab_of (cell);

  if (G_UNLIKELY (slab->free_cells == NULL || slab->n_used == 1 || heap->poisons))
    firn_heap_free_slowly (heap, cell);
  else
    firn_slab_add_free_cell (heap, slab, cell);
}

static inline FirnHeapCursor
firn_heap_begin (FirnHeap *heap)
{
  return (FirnHeapCursor){ heap->slabs.head, 0 };
}

/* Moves on by at most the rest of the present slab. */
static inline void
firn_heap_cursor_advance (FirnHeapCursor *cursor, guint32 n_cells)
{
  FirnSlab *slab = cursor->slab_link->data;

  cursor->position += n_cells;
  if (cursor->position == slab->n_cells)
    *cursor = (FirnHeapCursor){ slab->link.next, 0 };
}

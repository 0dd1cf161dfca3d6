/* SPDX-License-Identifier: MIT */

/* What a heap offers its peer, a collector of things outside it that hold cells. A full marking goes
 * on from the peer's holders once it has done with the roots, and what it finds there is gray. All
 * else is black, new cells too.
 *
 * [exposed] Each gray cell that the program can reach is reached, through gray cells alone, from one
 *           on the exposed stack. So every read from outside the black cells exposes its result, and
 *           while that stack is not empty the barrier exposes whatever a store overwrites. Once it
 *           is empty, no black cell holds a gray one. */

#pragma once

#include "heap/firn-gc-private.h"

struct _FirnGcPeer
{
  /* Passes some of the held cells to firn_gc_mark(), from the first if `is_first`. */
  gboolean (*mark_held) (FirnGcHeap *heap, gboolean is_first, gsize limit);

  /* Those that are held weakly come as weak edges. */
  void (*visit_held) (FirnGcHeap *heap, FirnGcVisitFunc func, gpointer data);
  void (*list_holders) (FirnGcHeap *heap,
                        FirnGcHolderFunc func,
                        gpointer data); /* the strong ones */
  void (*on_marked) (FirnGcHeap *heap);

  /* Takes over what a dead cell's object fields hold. */
  void (*release_objects) (FirnGcHeap *heap, gpointer cell);

  gboolean (*is_calling_back) (FirnGcHeap *heap);
  gboolean (*lets_mark) (FirnGcHeap *heap);
  void (*interrupt) (FirnGcHeap *heap);
  void (*poll) (FirnGcHeap *heap, gboolean is_waiting);
  gboolean (*run_steps) (FirnGcHeap *heap, guint64 work);
  gboolean (*collect) (FirnGcHeap *heap, gboolean is_allocating);

  void (*on_attached) (FirnGcHeap *heap);
  void (*on_ending) (FirnGcHeap *heap);
  void (*free) (FirnGcHeap *heap);
};

/* What the peer has found of a chunk's gray cells. It stands until the next full marking ends. */
struct _FirnGcVerdicts
{
  FirnGcBitmap condemned[FIRN_GC_BLOCKS_PER_CHUNK]; /* hidden from weak reads */
  FirnGcBitmap unlinked[FIRN_GC_BLOCKS_PER_CHUNK];  /* and from holders */
};

void firn_gc_expose_gray (FirnGcHeap *heap, gpointer cell);

/* Works on the exposed stack, tells `func` of each cell there, and returns the units done. */
gsize
firn_gc_blacken (FirnGcHeap *heap, gsize limit, void (*func) (FirnGcHeap *heap, gpointer cell));

void firn_gc_condemn (gconstpointer cell);
void firn_gc_acquit (gconstpointer cell);
void firn_gc_note_unlinked (FirnGcHeap *heap, gconstpointer cell);
void firn_gc_colours_drop (FirnGcHeap *heap);
void firn_gc_colours_drop_verdicts (FirnGcHeap *heap);

static inline gboolean
firn_gc_cell_is_gray (gconstpointer cell)
{
  return firn_gc_cell_has_bit (cell, firn_gc_chunk_of (cell)->gray);
}

static inline gboolean
firn_gc_cell_is_condemned (gconstpointer cell)
{
  FirnGcVerdicts *verdicts = firn_gc_chunk_of (cell)->verdicts;

  return G_UNLIKELY (verdicts != NULL) && firn_gc_cell_has_bit (cell, verdicts->condemned);
}

static inline gboolean
firn_gc_cell_is_unlinked (gconstpointer cell)
{
  FirnGcVerdicts *verdicts = firn_gc_chunk_of (cell)->verdicts;

  return G_UNLIKELY (verdicts != NULL) && firn_gc_cell_has_bit (cell, verdicts->unlinked);
}

static inline gboolean
firn_gc_is_blackening (const FirnGcHeap *heap)
{
  return heap->colours.exposed.length > 0;
}

/* The read barrier. [snapshot] [exposed] */
static inline void
firn_gc_expose (FirnGcHeap *heap, gpointer cell)
{
  if (firn_gc_is_marking (heap))
    firn_gc_mark (heap, cell);
  if (heap->colours.has_gray && firn_gc_cell_is_gray (cell))
    firn_gc_expose_gray (heap, cell);
}

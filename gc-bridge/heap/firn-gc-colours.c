/* SPDX-License-Identifier: MIT */

/* Turning gray cells black, and the verdicts on those that stay gray. Exposing a cell takes constant
 * time: what it leads to waits until the peer is about to read the colours. [exposed] */

#include "heap/firn-gc-visitor-private.h"
#include "heap/firn-gc-weak-private.h"

#define WINDOW_BYTES 2048

static void
push (FirnGcHeap *heap, gpointer cell, gsize start)
{
  FirnGcStack *exposed = &heap->colours.exposed;

  /* Like any counted object, the holder could not have been made if memory had run out. */
  if (!firn_gc_stack_push (exposed, cell, G_MAXSIZE) ||
      !firn_gc_stack_push (exposed, GSIZE_TO_POINTER (start), G_MAXSIZE))
    g_error ("There is no memory left to note that a %s is in use",
             firn_gc_cell_get_type_name (cell));
}

void
firn_gc_expose_gray (FirnGcHeap *heap, gpointer cell)
{
  *firn_gc_cell_get_word (cell, firn_gc_chunk_of (cell)->gray) &= ~firn_gc_cell_get_mark_bit (cell);
  push (heap, cell, 0);
}

typedef struct
{
  FirnGcHeap *heap;
  gsize work;
  gboolean key_is_black;
} Blackening;

/* A value whose key is gray stays as it is. The peer sees to it if the key turns black. */
static void
blacken_slot (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  Blackening *blackening = data;

  blackening->work++;
  if (kind == FIRN_GC_EDGE_WEAK)
    blackening->key_is_black = !firn_gc_cell_is_gray (*slot);
  else if ((kind == FIRN_GC_EDGE_STRONG || blackening->key_is_black) &&
           firn_gc_cell_is_gray (*slot) && !firn_gc_cell_is_unlinked (*slot))
    firn_gc_expose_gray (blackening->heap, *slot);
}

gsize
firn_gc_blacken (FirnGcHeap *heap, gsize limit, void (*func) (FirnGcHeap *heap, gpointer cell))
{
  FirnGcStack *exposed = &heap->colours.exposed;
  Blackening blackening = { heap, 0, FALSE };

  while (exposed->length > 0 && blackening.work < limit)
    {
      gsize start = GPOINTER_TO_SIZE (exposed->items[--exposed->length]);
      gpointer cell = exposed->items[--exposed->length];

      if (firn_gc_cell_has_slots_from (cell, start + WINDOW_BYTES))
        push (heap, cell, start + WINDOW_BYTES);

      firn_gc_cell_visit_window (cell, start, start + WINDOW_BYTES, blacken_slot, &blackening);
      blackening.work += start > 0 ? WINDOW_BYTES / 64 : 1;
      if (start == 0)
        func (heap, cell);
    }

  return blackening.work;
}

void
firn_gc_condemn (gconstpointer cell)
{
  FirnGcChunk *chunk = firn_gc_chunk_of (cell);

  if (chunk->verdicts == NULL)
    chunk->verdicts = g_new0 (FirnGcVerdicts, 1);

  *firn_gc_cell_get_word (cell, chunk->verdicts->condemned) |= firn_gc_cell_get_mark_bit (cell);
}

void
firn_gc_acquit (gconstpointer cell)
{
  *firn_gc_cell_get_word (cell, firn_gc_chunk_of (cell)->verdicts->condemned) &=
      ~firn_gc_cell_get_mark_bit (cell);
}

/* The cell lasts until the next marking, but must not make the heap grow as if it were alive. */
void
firn_gc_note_unlinked (FirnGcHeap *heap, gconstpointer cell)
{
  FirnGcAccounts *accounts = &heap->accounts;
  gsize weight = firn_gc_block_of (cell)->weight;

  *firn_gc_cell_get_word (cell, firn_gc_chunk_of (cell)->verdicts->unlinked) |=
      firn_gc_cell_get_mark_bit (cell);
  accounts->old -= MIN (accounts->old, weight);
  accounts->after_full -= MIN (accounts->after_full, weight);
}

/* For a full collection that begins. The bits themselves are cleared with the spare marks. */
void
firn_gc_colours_drop (FirnGcHeap *heap)
{
  FirnGcColours *colours = &heap->colours;

  colours->needs_clearing = colours->has_gray;
  colours->has_gray = FALSE;
  colours->exposed.length = 0;
  g_ptr_array_set_size (colours->tables, 0);
}

void
firn_gc_colours_drop_verdicts (FirnGcHeap *heap)
{
  for (guint i = 0; heap->peer != NULL && i < heap->chunks.all->len; i++)
    if (heap->chunks.all->pdata[i] != NULL)
      g_clear_pointer (&((FirnGcChunk *) heap->chunks.all->pdata[i])->verdicts, g_free);
}

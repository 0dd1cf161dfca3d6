/* SPDX-License-Identifier: MIT */

/* Sweeping only sorts blocks, by their mark bits. Finding the free cells in one is left to the
 * allocator, and running finalizers to a later step or the background thread. */

#include "heap/firn-gc-colours-private.h"
#include "memory/firn-poison-private.h"

#define MAX_BYTES_KEPT_EMPTY ((gsize) 2 * 1024 * 1024)
#define WORK_PER_BLOCK 16
#define WORK_PER_FINALIZER 8

/* A block with less room is not worth looking through. */
#define MIN_FREE_BYTES (FIRN_GC_BLOCK_SIZE / 16)

#define DEAD_BYTE 0xdb

void
firn_gc_sweep_all_again (FirnGcHeap *heap)
{
  firn_gc_list_move (&heap->unswept, &heap->full);

  for (guint i = 0; i < heap->spaces->len; i++)
    if (heap->spaces->pdata[i] != NULL)
      firn_gc_list_move (&heap->unswept, &((FirnGcSpace *) heap->spaces->pdata[i])->available);
}

static gboolean
find_the_dead (FirnGcFinalizable *finalizable, const FirnGcBitmap *live)
{
  guint64 any = 0;

  for (gsize i = 0; i < FIRN_GC_WORDS_PER_BLOCK; i++)
    {
      any |= finalizable->dead.words[i] = finalizable->in_use.words[i] & ~live->words[i];
      finalizable->in_use.words[i] &= live->words[i];
    }

  return any != 0;
}

static void
poison_free_cells (FirnGcHeap *heap, FirnGcBlock *block, const FirnGcBitmap *live)
{
  gsize end = MAX (FIRN_GC_BLOCK_SIZE, block->cell_size) / FIRN_GC_GRANULE;

  for (gsize start = 0, next; start < end; start = next + block->cell_size / FIRN_GC_GRANULE)
    {
      char *address = firn_gc_block_get_address (block, start);

      next = firn_gc_bitmap_find (live, start, FIRN_GC_GRANULES_PER_BLOCK);
      next = next < FIRN_GC_GRANULES_PER_BLOCK ? next : end;

      if (heap->chunks.poisons)
        firn_poison (address, (next - start) * FIRN_GC_GRANULE);
      else
        memset (address, DEAD_BYTE, (next - start) * FIRN_GC_GRANULE);
    }
}

/* A careful heap keeps a few, each with its place. Every sweep poisons them again. */
static gboolean
keeps_empty_block (const FirnGcHeap *heap, const FirnGcBlock *block)
{
  return block->position > 0 && block->space->cell_size > 0 && !heap->wants_release &&
         (block->space->available.first == NULL || heap->chunks.block_bytes < MAX_BYTES_KEPT_EMPTY);
}

/* Before any finalizer, which may run on another thread and must not touch a count. */
static void
release_objects (FirnGcHeap *heap, FirnGcBlock *block)
{
  const FirnGcBitmap *dead = &block->finalizable->dead;

  for (gsize i = 0;
       (i = firn_gc_bitmap_find (dead, i, FIRN_GC_GRANULES_PER_BLOCK)) < FIRN_GC_GRANULES_PER_BLOCK;
       i++)
    {
      heap->peer->release_objects (heap, firn_gc_block_get_address (block, i));
      heap->slice.work += WORK_PER_FINALIZER;
    }
}

/* Returns whether the block has gone to be finalized. */
static gboolean
see_to_the_dead (FirnGcHeap *heap, FirnGcBlock *block)
{
  const FirnGcLayout *layout = block->space->layout;

  if (layout->n_objects > 0)
    release_objects (heap, block);

  if (layout->finalizes_in_background)
    firn_gc_background_add (heap, block);
  else if (layout->finalize != NULL)
    firn_gc_list_add (&heap->to_finalize, block);

  return layout->finalize != NULL;
}

static void
sweep_block (FirnGcHeap *heap, FirnGcBlock *block)
{
  const FirnGcBitmap *live = firn_gc_block_get_marks (block, heap->live);
  gsize live_bytes;

  if (block->finalizable != NULL && find_the_dead (block->finalizable, live) &&
      see_to_the_dead (heap, block))
    return;

  if (heap->is_ending)
    {
      g_clear_pointer (&block->finalizable, g_free);
      return;
    }

  live_bytes = firn_gc_bitmap_count (live) * block->cell_size;
  if (heap->is_careful)
    poison_free_cells (heap, block, live);

  /* A careful heap goes on from where it was, so that a cell just freed is not the next one made. */
  if (!heap->is_careful ||
      block->position * FIRN_GC_GRANULE + block->cell_size > FIRN_GC_BLOCK_SIZE)
    block->position = 0;

  if (live_bytes == 0 && !keeps_empty_block (heap, block))
    firn_gc_chunks_give_back (&heap->chunks, block);
  else if (block->space->cell_size == 0 ||
           live_bytes + MAX (block->cell_size, MIN_FREE_BYTES) > FIRN_GC_BLOCK_SIZE)
    firn_gc_list_add (&heap->full, block);
  else
    firn_gc_list_add (&block->space->available, block);
}

/* Returns the work done. */
gsize
firn_gc_sweep (FirnGcHeap *heap, gsize limit)
{
  guint64 work_before = heap->slice.work;

  while (heap->slice.work - work_before < limit && heap->unswept.first != NULL)
    {
      sweep_block (heap, firn_gc_list_take (&heap->unswept));
      heap->slice.work += WORK_PER_BLOCK;
    }

  heap->is_sweeping_all &= heap->unswept.first != NULL;
  return heap->slice.work - work_before;
}

/* Returns how many it ran, and leaves the position at the end of the block once there are no more. */
gsize
firn_gc_block_finalize (FirnGcBlock *block, gsize *position, gsize limit)
{
  GDestroyNotify finalize = block->space->layout->finalize;
  const FirnGcBitmap *dead = &block->finalizable->dead;
  char *start = firn_gc_block_get_address (block, 0);
  gsize granule = firn_gc_bitmap_find (dead, *position, FIRN_GC_GRANULES_PER_BLOCK);
  gsize n_run = 0;

  for (; granule < FIRN_GC_GRANULES_PER_BLOCK && n_run < limit; n_run++)
    {
      finalize (start + granule * FIRN_GC_GRANULE);
      granule = firn_gc_bitmap_find (dead, granule + 1, FIRN_GC_GRANULES_PER_BLOCK);
    }

  *position = granule;
  return n_run;
}

/* Runs up to so many of this thread's finalizers, and returns the weight of their cells. */
gsize
firn_gc_finalize (FirnGcHeap *heap, gsize limit)
{
  FirnGcBlock *block = heap->to_finalize.first;
  gsize n_run = firn_gc_block_finalize (block, &heap->finalize_position, limit);
  gsize weight = n_run * block->weight;

  heap->stats.cells_finalized += n_run;
  heap->slice.work += n_run * WORK_PER_FINALIZER;

  if (heap->finalize_position == FIRN_GC_GRANULES_PER_BLOCK)
    {
      heap->finalize_position = 0;
      sweep_block (heap, firn_gc_list_take (&heap->to_finalize));
    }

  return weight;
}

/* SPDX-License-Identifier: MIT */

/* Compaction, in one pause. In each movable space, cells go from the last blocks into the holes of the
 * first, until the two meet. A cell that has moved is unmarked, and its first word is its new address.
 *
 * It begins from a full collection that has been swept, with nothing allocated since. So the marked cells
 * are all the cells there are, and no slot holds any other. */

#include "heap/firn-gc-colours-private.h"
#include "memory/firn-poison-private.h"

#define MAX_COLLECTIONS 4
#define MIN_GAIN ((gsize) 4 * 1024 * 1024)

/* A walk over a space's blocks, from both ends. */
typedef struct
{
  FirnGcHeap *heap;
  FirnGcSpace *space;
  gsize first;
  gsize end;
  FirnGcBlock *target;
  gsize granule; /* in that */
} Fingers;

/* Returns NULL for one that is not in use. */
static FirnGcBlock *
get_block (const FirnGcHeap *heap, gsize position)
{
  FirnGcChunk *chunk = heap->chunks.all->pdata[position / FIRN_GC_BLOCKS_PER_CHUNK];
  FirnGcBlock *block = chunk != NULL ? &chunk->blocks[position % FIRN_GC_BLOCKS_PER_CHUNK] : NULL;

  return block != NULL && block->space != NULL ? block : NULL;
}

static gsize
count_positions (const FirnGcHeap *heap)
{
  return (gsize) heap->chunks.all->len * FIRN_GC_BLOCKS_PER_CHUNK;
}

static gboolean
is_movable (const FirnGcSpace *space)
{
  return space != NULL && space->layout->is_movable && space->cell_size > 0;
}

gboolean
firn_gc_compaction_would_pay (FirnGcHeap *heap)
{
  gsize gain = 0;

  for (gsize i = 0; heap->has_movable && i < count_positions (heap); i++)
    {
      const FirnGcBlock *block = get_block (heap, i);

      if (block != NULL && is_movable (block->space))
        gain +=
            FIRN_GC_BLOCK_SIZE - FIRN_GC_BLOCK_SIZE % block->cell_size -
            firn_gc_bitmap_count (firn_gc_block_get_marks (block, heap->live)) * block->cell_size;
    }

  return gain >= MAX (MIN_GAIN, heap->chunks.block_bytes / 4);
}

/* Under zeal every cell goes to a new block. */
static FirnGcBlock *
take_target (Fingers *fingers)
{
  FirnGcHeap *heap = fingers->heap;
  FirnGcBlock *block;

  while (!heap->is_zealous && fingers->first < fingers->end)
    if ((block = get_block (heap, fingers->first++)) != NULL && block->space == fingers->space)
      return block;

  block = heap->is_zealous
              ? firn_gc_space_take_block (heap, fingers->space, fingers->space->cell_size)
              : NULL;
  if (block != NULL)
    firn_gc_list_add (&heap->full, block);

  return block;
}

/* Returns NULL if there is none before the blocks that are being emptied. */
static gpointer
find_hole (Fingers *fingers)
{
  gsize stride = fingers->space->cell_size / FIRN_GC_GRANULE;

  for (;; fingers->granule += stride)
    {
      gpointer place;

      if (fingers->target == NULL || fingers->granule + stride > FIRN_GC_GRANULES_PER_BLOCK)
        {
          fingers->target = take_target (fingers);
          fingers->granule = 0;
        }
      if (fingers->target == NULL)
        return NULL;

      place = firn_gc_block_get_address (fingers->target, fingers->granule);
      if (!firn_gc_cell_is_marked (place, fingers->heap->live))
        return place;
    }
}

static void
move_bit (FirnGcBitmap *from_bitmap, gconstpointer from, FirnGcBitmap *to_bitmap, gconstpointer to)
{
  gsize from_word = (guintptr) from % FIRN_GC_BLOCK_SIZE / (FIRN_GC_GRANULE * 64);
  gsize to_word = (guintptr) to % FIRN_GC_BLOCK_SIZE / (FIRN_GC_GRANULE * 64);

  from_bitmap->words[from_word] &= ~firn_gc_cell_get_mark_bit (from);
  to_bitmap->words[to_word] |= firn_gc_cell_get_mark_bit (to);
}

static FirnGcBitmap *
get_gray (const FirnGcBlock *block)
{
  return &firn_gc_chunk_of (block)->gray[firn_gc_block_get_number (block)];
}

static void
move_cell (FirnGcHeap *heap, gpointer from, gpointer to)
{
  FirnGcBlock *source = firn_gc_block_of (from), *target = firn_gc_block_of (to);

  if (heap->chunks.poisons)
    firn_unpoison (to, source->cell_size);

  memcpy (to, from, source->cell_size);
  *(gpointer *) from = to;

  move_bit (firn_gc_block_get_marks (source, heap->live), from,
            firn_gc_block_get_marks (target, heap->live), to);
  if (heap->colours.has_gray && firn_gc_cell_is_gray (from))
    move_bit (get_gray (source), from, get_gray (target), to);
  if (source->finalizable != NULL)
    move_bit (&source->finalizable->in_use, from, &target->finalizable->in_use, to);

  heap->stats.cells_moved++;
}

/* Returns FALSE if the room ran out. */
static gboolean
empty_block (Fingers *fingers, FirnGcBlock *block)
{
  FirnGcHeap *heap = fingers->heap;
  const FirnGcBitmap *marks = firn_gc_block_get_marks (block, heap->live);

  block->has_moved = TRUE;
  if (!heap->is_zealous)
    block->position = 0;

  for (gsize i = 0; (i = firn_gc_bitmap_find (marks, i, FIRN_GC_GRANULES_PER_BLOCK)) <
                    FIRN_GC_GRANULES_PER_BLOCK;
       i++)
    {
      gpointer cell = firn_gc_block_get_address (block, i), hole;

      if (heap->is_zealous && firn_gc_bag_has (&heap->pins, cell))
        continue;

      hole = find_hole (fingers);
      if (hole == NULL || !firn_gc_cell_pass_identity (cell, hole))
        return FALSE;

      move_cell (heap, cell, hole);
    }

  return TRUE;
}

static void
compact_space (FirnGcHeap *heap, FirnGcSpace *space)
{
  Fingers fingers = { heap, space, 0, count_positions (heap), NULL, 0 };

  while (fingers.first < fingers.end)
    {
      FirnGcBlock *block = get_block (heap, --fingers.end);

      if (block != NULL && block->space == space && block->may_be_emptied &&
          !empty_block (&fingers, block))
        return;
    }
}

/* Nothing is gained by emptying a block but for its pinned cell. */
static void
choose_blocks (FirnGcHeap *heap)
{
  for (gsize i = 0; i < count_positions (heap); i++)
    if (get_block (heap, i) != NULL)
      {
        get_block (heap, i)->may_be_emptied = TRUE;
        get_block (heap, i)->has_moved = FALSE;
      }

  for (gsize i = 0; !heap->is_zealous && i < heap->pins.items->len; i++)
    firn_gc_block_of (firn_gc_bag_get (&heap->pins, i)->address)->may_be_emptied = FALSE;
}

static void
follow_move (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer heap)
{
  if (firn_gc_block_of (*slot)->has_moved &&
      !firn_gc_cell_is_marked (*slot, ((FirnGcHeap *) heap)->live))
    *slot = *(gpointer *) *slot;
}

static void
follow_moves_from (FirnGcHeap *heap, const FirnGcBlock *block)
{
  const FirnGcBitmap *marks = firn_gc_block_get_marks (block, heap->live);

  for (gsize i = 0; (i = firn_gc_bitmap_find (marks, i, FIRN_GC_GRANULES_PER_BLOCK)) <
                    FIRN_GC_GRANULES_PER_BLOCK;
       i++, heap->slice.work++)
    firn_gc_cell_visit (firn_gc_block_get_address (block, i), follow_move, heap);
}

static void
follow_all_moves (FirnGcHeap *heap)
{
  const FirnGcStack *exposed = &heap->colours.exposed;

  firn_gc_heap_visit_roots (heap, follow_move, heap);
  if (heap->peer != NULL)
    heap->peer->visit_held (heap, follow_move, heap);
  for (gsize i = 0; i < exposed->length; i += 2)
    follow_move (&exposed->items[i], NULL, FIRN_GC_EDGE_STRONG, heap);

  for (gsize i = 0; i < count_positions (heap); i++)
    if (get_block (heap, i) != NULL && get_block (heap, i)->scan != FIRN_GC_SCAN_NOTHING)
      follow_moves_from (heap, get_block (heap, i));
}

static void
move_cells (FirnGcHeap *heap)
{
  guint64 n_moved = heap->stats.cells_moved;

  if (heap->shadow != NULL)
    firn_gc_verify_stores (heap);

  choose_blocks (heap);
  for (guint i = 0; i < heap->spaces->len; i++)
    if (is_movable (heap->spaces->pdata[i]))
      compact_space (heap, heap->spaces->pdata[i]);

  if (heap->stats.cells_moved != n_moved)
    follow_all_moves (heap);

  firn_gc_chunks_watch_all (&heap->chunks); /* [watched] */
  firn_gc_sweep_all_again (heap);
  firn_gc_finish_sweeping (heap);
  heap->stats.compactions++;

  if (heap->shadow != NULL)
    firn_gc_verify_note_contents (heap);
}

/* The peer must hold no addresses, so any collection of its own ends, and no finalizer may begin another. Nothing moves if finalizers keep
 * allocating. */
void
firn_gc_compact (FirnGcHeap *heap)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = heap->peer != NULL ? firn_inhibit () : NULL;

  if (heap->peer != NULL)
    heap->peer->interrupt (heap);

  for (guint i = 0; i == 0 || (i < MAX_COLLECTIONS && heap->fresh.first != NULL); i++)
    {
      firn_gc_give_reason (heap, "compaction");
      firn_gc_collect_cells (heap);
    }

  if (heap->fresh.first != NULL)
    return;

  firn_gc_pause_begin (heap, G_MAXUINT64, FIRN_GC_NEVER);
  move_cells (heap);
  firn_gc_pause_end (heap);
}

/**
 * firn_gc_heap_compact:
 * @heap: a heap
 *
 * Does what [method@Heap.collect] does, and in the same pause moves the cells of types that declare
 * `FIRN_GC_MOVABLE` into as few blocks as it can. From a finalizer it only asks for a full collection.
 */
void
firn_gc_heap_compact (FirnGcHeap *heap)
{
  g_return_if_fail (heap != NULL);

  if (heap->peer != NULL || !heap->has_movable || !firn_gc_may_collect (heap))
    firn_gc_heap_collect (heap);
  if (!heap->has_movable || !firn_gc_may_collect (heap))
    return;

  firn_gc_compact (heap);
  while (firn_gc_release_some (heap))
    continue;
}

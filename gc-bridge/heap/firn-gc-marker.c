/* SPDX-License-Identifier: MIT */

/* Marking. A cell is marked as it is queued, which touches only the side bitmap, and is prefetched a
 * few turns before it is read. */

#include "heap/firn-gc-visitor-private.h"
#include "heap/firn-gc-weak-private.h"

#define PREFETCH_DISTANCE 8
#define WINDOW_BYTES 4096
#define MIN_CAPACITY 16

gboolean
firn_gc_stack_grow (FirnGcStack *stack, gsize max_capacity)
{
  gsize capacity = MAX (2 * stack->capacity, MIN_CAPACITY);
  gpointer *items =
      capacity <= max_capacity ? g_try_renew (gpointer, stack->items, capacity) : NULL;

  if (items == NULL)
    return FALSE;

  stack->items = items;
  stack->capacity = capacity;
  return TRUE;
}

/* Returns the cell's block if the cell was not marked before. */
static FIRN_GC_ALWAYS_INLINE FirnGcBlock *
set_mark (gconstpointer cell, guint which, gboolean is_gray)
{
  guint64 *word = firn_gc_cell_get_word (cell, firn_gc_chunk_of (cell)->marks[which]);
  guint64 bit = firn_gc_cell_get_mark_bit (cell);

  if ((*word & bit) != 0)
    return NULL;

  *word |= bit;
  if (is_gray)
    *firn_gc_cell_get_word (cell, firn_gc_chunk_of (cell)->gray) |= bit;
  return firn_gc_block_of (cell);
}

static void
enqueue (FirnGcMarker *marker, gpointer cell)
{
  if (!firn_gc_stack_push (&marker->queued, cell, marker->max_queued))
    firn_gc_block_of (cell)->needs_rescan = marker->has_overflowed = TRUE;
}

static FIRN_GC_ALWAYS_INLINE void
mark (FirnGcHeap *heap, gpointer cell)
{
  gboolean is_gray = heap->phase == FIRN_GC_PHASE_MARK_GRAY;
  FirnGcBlock *block = set_mark (cell, heap->marker.which, is_gray);

  if (block == NULL)
    return;

  heap->colours.has_gray |= is_gray;

  heap->marker.marked_bytes += block->weight;
  if (block->scan != FIRN_GC_SCAN_NOTHING)
    enqueue (&heap->marker, cell);
}

void
firn_gc_mark (FirnGcHeap *heap, gpointer cell)
{
  mark (heap, cell);
}

static inline void
mark_slot (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer heap)
{
  ((FirnGcHeap *) heap)->slice.work++;
  mark (heap, *slot);
}

void
firn_gc_mark_roots (FirnGcHeap *heap)
{
  while (heap->remembered.length > 0)
    firn_gc_visit_slot (&(FirnGcVisitor){ mark_slot, heap },
                        heap->remembered.items[--heap->remembered.length], NULL,
                        FIRN_GC_EDGE_STRONG);

  firn_gc_heap_visit_roots (heap, mark_slot, heap);
}

static gboolean
put_rest_by (FirnGcMarker *marker, gpointer cell, gsize start)
{
  if (marker->wide.length == marker->wide.capacity &&
      !firn_gc_stack_grow (&marker->wide, G_MAXSIZE))
    return FALSE;

  marker->wide.items[marker->wide.length++] = cell;
  marker->wide.items[marker->wide.length++] = GSIZE_TO_POINTER (start);
  return TRUE;
}

static void
scan_window (FirnGcHeap *heap, gpointer cell, gsize start)
{
  const FirnGcBlock *block = firn_gc_block_of (cell);
  const FirnGcLayout *layout = block->space->layout;
  gsize end = start + WINDOW_BYTES;

  if (!firn_gc_cell_has_slots_from (cell, end) || !put_rest_by (&heap->marker, cell, end))
    end = block->cell_size;

  heap->slice.work += 1 + MIN (end - start, WINDOW_BYTES) / 64;

  if (layout->role == FIRN_GC_ROLE_WEAK)
    firn_gc_weak_scan (heap, cell);
  else if (layout->role == FIRN_GC_ROLE_ENTRIES)
    firn_gc_entries_scan (heap, cell, start, end);
  else
    firn_gc_cell_visit_range (cell, start, end, mark_slot, heap);
}

G_NO_INLINE static void
scan_slowly (FirnGcHeap *heap, gpointer cell)
{
  FirnGcBlock *block = firn_gc_block_of (cell);

  if (block->waiting != NULL)
    firn_gc_wake_ephemerons (heap, block, cell);

  scan_window (heap, cell, 0);
}

/* The queue's top, in registers. */
typedef struct
{
  gpointer *top;
  gpointer *bottom;
  gpointer *limit;
  gsize marked_bytes;
} Queue;

static FIRN_GC_ALWAYS_INLINE Queue
load_queue (const FirnGcMarker *marker)
{
  const FirnGcStack *stack = &marker->queued;

  return (Queue){ stack->items + stack->length, stack->items, stack->items + stack->capacity,
                  marker->marked_bytes };
}

static FIRN_GC_ALWAYS_INLINE void
store_queue (FirnGcMarker *marker, const Queue *queue)
{
  marker->queued.length = queue->top - queue->bottom;
  marker->marked_bytes = queue->marked_bytes;
}

static FIRN_GC_ALWAYS_INLINE void
scan_words (FirnGcMarker *marker,
            Queue *queue,
            guint which,
            gboolean is_gray,
            gpointer *cell,
            guint64 words)
{
  for (; words != 0; words &= words - 1)
    {
      gpointer target = cell[__builtin_ctzll (words)];
      const FirnGcBlock *block = target != NULL ? set_mark (target, which, is_gray) : NULL;

      if (block == NULL)
        continue;

      queue->marked_bytes += block->weight;
      if (block->scan == FIRN_GC_SCAN_NOTHING)
        continue;

      if (G_LIKELY (queue->top < queue->limit))
        *queue->top++ = target;
      else
        {
          store_queue (marker, queue);
          enqueue (marker, target);
          *queue = load_queue (marker);
        }
    }
}

static FIRN_GC_ALWAYS_INLINE void
scan_queued (FirnGcHeap *heap, guint64 until_work, gboolean is_gray)
{
  FirnGcMarker *marker = &heap->marker;
  guint which = marker->which;
  Queue queue = load_queue (marker);
  gpointer ring[PREFETCH_DISTANCE];
  guint first = 0, end = 0;
  gint64 left = (gint64) (until_work - heap->slice.work);

  for (;;)
    {
      const FirnGcBlock *block;
      gpointer cell;

      for (; end - first < PREFETCH_DISTANCE && queue.top > queue.bottom && left > 0; left--)
        __builtin_prefetch (ring[end++ % PREFETCH_DISTANCE] = *--queue.top);
      if (first == end)
        break;

      cell = ring[first++ % PREFETCH_DISTANCE];
      block = firn_gc_block_of (cell);
      if (G_LIKELY (block->scan == FIRN_GC_SCAN_WORDS))
        {
          scan_words (marker, &queue, which, is_gray, cell, block->pointer_words);
          continue;
        }

      store_queue (marker, &queue);
      heap->slice.work = until_work - left;
      scan_slowly (heap, cell);
      left = (gint64) (until_work - heap->slice.work);
      queue = load_queue (marker);
    }

  store_queue (marker, &queue);
  heap->slice.work = until_work - left;
}

/* Scanning a cell a second time does no harm, so a block is all that an overflow has to note. */
static void
rescan_next_block (FirnGcHeap *heap)
{
  FirnGcMarker *marker = &heap->marker;
  gsize position = --marker->rescan_position;
  FirnGcChunk *chunk = heap->chunks.all->pdata[position / FIRN_GC_BLOCKS_PER_CHUNK];
  FirnGcBlock *block = chunk != NULL ? &chunk->blocks[position % FIRN_GC_BLOCKS_PER_CHUNK] : NULL;
  const FirnGcBitmap *marks;

  heap->slice.work++;
  if (block == NULL || !block->needs_rescan)
    return;

  block->needs_rescan = FALSE;
  marks = firn_gc_block_get_marks (block, marker->which);
  for (gsize i = 0; (i = firn_gc_bitmap_find (marks, i, FIRN_GC_GRANULES_PER_BLOCK)) <
                    FIRN_GC_GRANULES_PER_BLOCK;
       i++)
    scan_slowly (heap, firn_gc_block_get_address (block, i));
}

gboolean
firn_gc_marker_continue (FirnGcHeap *heap, gsize limit)
{
  FirnGcMarker *marker = &heap->marker;
  guint64 until_work = heap->slice.work + limit;

  while (heap->slice.work < until_work)
    if (marker->queued.length > 0 && heap->phase == FIRN_GC_PHASE_MARK_GRAY)
      scan_queued (heap, until_work, TRUE);
    else if (marker->queued.length > 0)
      scan_queued (heap, until_work, FALSE);
    else if (marker->wide.length > 0)
      {
        marker->wide.length -= 2;
        scan_window (heap, marker->wide.items[marker->wide.length],
                     GPOINTER_TO_SIZE (marker->wide.items[marker->wide.length + 1]));
      }
    else if (marker->rescan_position > 0)
      rescan_next_block (heap);
    else if (marker->has_overflowed)
      {
        marker->has_overflowed = FALSE;
        marker->rescan_position = (gsize) heap->chunks.all->len * FIRN_GC_BLOCKS_PER_CHUNK;
      }
    else
      return TRUE;

  return FALSE;
}

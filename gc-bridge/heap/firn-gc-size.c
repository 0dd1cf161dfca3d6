/* SPDX-License-Identifier: MIT */

/* How large a heap should be and may be: what its trigger says, within the limits and under pressure. */

#include "heap/firn-gc-private.h"

#define MIN_SQUEEZED_HEADROOM ((gsize) 4 * 1024 * 1024)
#define MIN_SPARE_BYTES ((gsize) 4 * 1024 * 1024)

/* All but the control group's, which changes. */
gsize
firn_gc_get_own_limit (FirnGcHeap *heap)
{
  FirnGcTrigger *trigger = heap->trigger;
  gsize limit = heap->limit;

  if (heap->chunks.pages.region != NULL)
    limit = MIN (limit, heap->chunks.pages.n_chunks *
                            (FIRN_GC_CHUNK_SIZE - FIRN_GC_HEADER_BLOCKS * FIRN_GC_BLOCK_SIZE));
  if (trigger->can_grow != NULL && !trigger->can_grow (trigger, heap))
    limit = MIN (limit, firn_gc_get_heap_size (heap));
  if (trigger->get_max_heap_size != NULL)
    limit = MIN (limit, trigger->get_max_heap_size (trigger, heap));

  return limit;
}

gsize
firn_gc_get_limit (FirnGcHeap *heap)
{
  gsize limit = firn_gc_get_own_limit (heap);

  return heap->pressure.is_ceiling_hard ? MIN (limit, heap->pressure.ceiling) : limit;
}

static gsize
squeeze (gsize size, gsize live)
{
  gsize headroom = size - MIN (size, live);

  return size - headroom + MAX (headroom / 4, MIN (headroom, MIN_SQUEEZED_HEADROOM));
}

/* A limit is of real bytes, so what finalizers add to the weight is allowed on top. Blocks are never
 * quite full, so a collection aims to end short of it. */
gsize
firn_gc_get_target_size (FirnGcHeap *heap)
{
  gsize size = firn_gc_get_heap_size (heap);
  gsize limit = firn_gc_get_limit (heap);
  gsize live = firn_gc_get_live (heap), used;

  if (heap->clock.now < heap->pressure.squeezed_until)
    size = squeeze (size, live);

  /* A group that may swap can be outgrown, and the heap must not then collect without a break. */
  limit = MIN (limit, MAX (heap->pressure.ceiling,
                           heap->pressure.is_ceiling_hard ? 0 : squeeze (size, live)));
  if (limit > G_MAXSIZE / 2)
    return size;

  used = firn_gc_get_used (heap);
  limit += used - MIN (used, firn_gc_get_footprint (heap));
  return MIN (size, limit - (limit - MIN (limit, live)) / 8);
}

/**
 * firn_gc_heap_needs_collection:
 * @heap: a heap
 *
 * Checks whether a collection has to begin now, to end within the trigger's heap size. This is for
 * triggers.
 *
 * Returns: `TRUE` if it has
 */
gboolean
firn_gc_heap_needs_collection (FirnGcHeap *heap)
{
  gsize size;

  g_return_val_if_fail (heap != NULL, FALSE);

  size = firn_gc_get_target_size (heap);
  return heap->accounts.allocated > heap->accounts.allocated_at_end &&
         firn_gc_get_used (heap) >= size - (size - MIN (size, firn_gc_get_live (heap))) / 8;
}

gsize
firn_gc_get_headroom (FirnGcHeap *heap)
{
  gsize size = firn_gc_get_target_size (heap);

  return size - MIN (size, firn_gc_get_live (heap));
}

/* Free blocks are kept for as much as will be allocated before the next collection. */
gboolean
firn_gc_has_too_much_spare (FirnGcHeap *heap)
{
  gsize size, headroom;

  if (heap->chunks.spare_bytes <= MIN_SPARE_BYTES)
    return FALSE;

  size = firn_gc_get_target_size (heap);
  headroom = size - MIN (size, firn_gc_get_used (heap));
  return heap->chunks.spare_bytes - MIN_SPARE_BYTES > headroom + headroom / 4;
}

void
firn_gc_request_release (FirnGcHeap *heap)
{
  heap->wants_release = TRUE;
  firn_request_release ();
}

static void
shrink_stack (FirnGcStack *stack)
{
  if (stack->length == 0)
    {
      g_free (stack->items);
      *stack = (FirnGcStack){ 0 };
    }
}

/* Gives back one chunk's free blocks; or, if there are none, the marker's memory and FALSE. */
gboolean
firn_gc_release_some (FirnGcHeap *heap)
{
  if (firn_gc_chunks_trim (&heap->chunks))
    return TRUE;

  shrink_stack (&heap->marker.queued);
  shrink_stack (&heap->colours.exposed);
  heap->wants_release = FALSE;
  firn_gc_quiet_note_size (heap);
  return FALSE;
}

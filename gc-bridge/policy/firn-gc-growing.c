/* SPDX-License-Identifier: MIT */

#include "policy/firn-gc-growing-private.h"

/* Finalizers and the cycle collector free more after the collection has ended. */
static void
measure (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  FirnGcStats stats;

  firn_gc_heap_get_stats (heap, &stats);
  ((FirnGcGrowing *) trigger)->live_bytes = stats.live_bytes;
}

/* Growing at once would let a run of large cells put off collecting for ever. */
static void
note_pending (FirnGcTrigger *trigger, FirnGcHeap *heap, gsize bytes)
{
  FirnGcGrowing *self = (FirnGcGrowing *) trigger;

  if (bytes > 0)
    self->pending = MAX (self->pending, bytes);
  else
    self->pending = self->least_headroom = 0;
}

void
firn_gc_growing_end_collection (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  FirnGcGrowing *self = (FirnGcGrowing *) trigger;

  self->least_headroom = self->pending;
  self->pending = 0;
  measure (trigger, heap);
}

gsize
firn_gc_growing_get_size (const FirnGcGrowing *self, double headroom)
{
  double size = (double) self->live_bytes + MAX (headroom, (double) self->least_headroom);

  return (gsize) MIN (size, (double) (G_MAXSIZE / 2));
}

gpointer
firn_gc_growing_new (gsize size)
{
  FirnGcTrigger *trigger = g_malloc0 (size);

  trigger->on_pending_allocation = note_pending;
  trigger->on_collection_end = firn_gc_growing_end_collection;
  trigger->on_sweep_end = measure;
  trigger->on_cycles_collected = measure;
  trigger->free = (void (*) (FirnGcTrigger *)) g_free;
  return trigger;
}

/* SPDX-License-Identifier: MIT */

/* The default trigger: headroom in proportion to what is alive. */

#include <firn/firn-gc.h>

typedef struct
{
  FirnGcTrigger base;
  guint percent;
  gsize min_headroom;
  gsize live_bytes;
} Proportional;

static gsize
get_heap_size (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  const Proportional *self = (Proportional *) trigger;
  double headroom =
      MAX ((double) self->live_bytes * self->percent / 100, (double) self->min_headroom);

  return (gsize) MIN ((double) self->live_bytes + headroom, (double) (G_MAXSIZE / 2));
}

/* Finalizers give external bytes back after the collection has ended, so this runs again then. */
static void
measure (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  FirnGcStats stats;

  firn_gc_heap_get_stats (heap, &stats);
  ((Proportional *) trigger)->live_bytes = stats.live_bytes;
}

/**
 * firn_gc_trigger_new_proportional: (skip)
 * @percent: the headroom, as a share of the live bytes
 * @min_headroom: the least headroom, in bytes
 *
 * Makes a trigger that lets the heap grow in proportion between full collections. A new heap has one
 * with 75 % and 8 MiB.
 *
 * Returns: (transfer full): a trigger, for [method@Heap.set_trigger]
 */
FirnGcTrigger *
firn_gc_trigger_new_proportional (guint percent, gsize min_headroom)
{
  Proportional *self = g_new0 (Proportional, 1);

  self->base.get_heap_size = get_heap_size;
  self->base.on_collection_end = measure;
  self->base.on_sweep_end = measure;
  self->base.on_cycles_collected = measure;
  self->base.free = (void (*) (FirnGcTrigger *)) g_free;
  self->percent = percent;
  self->min_headroom = min_headroom;
  return &self->base;
}

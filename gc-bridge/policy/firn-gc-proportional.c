/* SPDX-License-Identifier: MIT */

/* The default trigger: headroom in proportion to what is alive. */

#include "policy/firn-gc-growing-private.h"

typedef struct
{
  FirnGcGrowing base;
  guint percent;
  gsize min_headroom;
} Proportional;

static gsize
get_heap_size (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  const Proportional *self = (Proportional *) trigger;
  double headroom = (double) self->base.live_bytes * self->percent / 100;

  return firn_gc_growing_get_size (&self->base, MAX (headroom, (double) self->min_headroom));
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
  Proportional *self = firn_gc_growing_new (sizeof (Proportional));

  self->base.base.get_heap_size = get_heap_size;
  self->percent = percent;
  self->min_headroom = min_headroom;
  return &self->base.base;
}

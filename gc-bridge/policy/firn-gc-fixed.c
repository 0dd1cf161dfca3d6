/* SPDX-License-Identifier: MIT */

/* A trigger for a heap of one size. */

#include <firn/firn-gc.h>

typedef struct
{
  FirnGcTrigger base;
  gsize size;
} Fixed;

static gsize
get_size (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  return ((Fixed *) trigger)->size;
}

static gboolean
never (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  return FALSE;
}

/**
 * firn_gc_trigger_new_fixed: (skip)
 * @size: the heap's size in bytes
 *
 * Makes a trigger that collects only when the heap is nearly that large. The size is also a hard limit.
 *
 * Returns: (transfer full): a trigger, for [method@Heap.set_trigger]
 */
FirnGcTrigger *
firn_gc_trigger_new_fixed (gsize size)
{
  Fixed *self = g_new0 (Fixed, 1);

  self->base.get_heap_size = get_size;
  self->base.get_max_heap_size = get_size;
  self->base.can_grow = never;
  self->base.free = (void (*) (FirnGcTrigger *)) g_free;
  self->size = size;
  return &self->base;
}

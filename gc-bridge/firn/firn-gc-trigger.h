/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-gc-heap.h>

G_BEGIN_DECLS

/**
 * FirnGcTrigger:
 * @get_heap_size: returns the used bytes by which a collection should have ended
 * @get_max_heap_size: optional; returns a hard limit
 * @can_grow: optional; returns `FALSE` to make the heap size a hard limit
 * @is_collection_required: optional; returns whether one should begin. It should end by asking
 *   [method@Heap.needs_collection], which is the default.
 * @is_heap_full: optional; after a last full collection, returns `TRUE` to fail the allocation even
 *   if it would fit
 * @on_pending_allocation: optional; a cell of so many bytes is wanted, and is more than the headroom;
 *   or with 0, such a cell could not be had
 * @on_collection_start: optional; called once a collection, in its first pause
 * @on_release: optional; marking has ended, and nothing has been freed yet
 * @on_collection_end: optional; called once a collection, in its last pause
 * @on_sweep_end: optional; a collection's garbage has been swept and finalized, on both threads
 * @on_cycles_collected: optional; the cycle collector has taken garbage out of the live bytes
 * @on_pause_start: optional; a slice or an explicit collection begins
 * @on_pause_end: optional; it ends
 * @on_external_bytes: optional; so many have been added
 * @free: optional; the heap has done with the trigger
 *
 * A policy that sizes one heap. Put it first in a structure of your own. Its functions are called on
 * the heap's thread, and may do nothing with the heap but read its statistics.
 */
struct _FirnGcTrigger
{
  gsize (*get_heap_size) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  gsize (*get_max_heap_size) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  gboolean (*can_grow) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  gboolean (*is_collection_required) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  gboolean (*is_heap_full) (FirnGcTrigger *trigger, FirnGcHeap *heap);

  void (*on_pending_allocation) (FirnGcTrigger *trigger, FirnGcHeap *heap, gsize bytes);
  void (*on_collection_start) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_release) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_collection_end) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_sweep_end) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_cycles_collected) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_pause_start) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_pause_end) (FirnGcTrigger *trigger, FirnGcHeap *heap);
  void (*on_external_bytes) (FirnGcTrigger *trigger, FirnGcHeap *heap, gsize bytes);

  void (*free) (FirnGcTrigger *trigger);

  /*< private >*/
  gboolean is_taken;
  gpointer padding[7];
};

FIRN_API FirnGcTrigger *firn_gc_trigger_new_proportional (guint percent, gsize min_headroom);

FIRN_API FirnGcTrigger *firn_gc_trigger_new_balancer (gsize bytes_per_percent);
FIRN_API FirnGcTrigger *firn_gc_trigger_new_fixed (gsize size);
FIRN_API void firn_gc_heap_set_trigger (FirnGcHeap *heap, FirnGcTrigger *trigger);
FIRN_API gboolean firn_gc_heap_needs_collection (FirnGcHeap *heap);

G_END_DECLS

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-gc-types.h>

G_BEGIN_DECLS

/**
 * FirnGcKind:
 * @FIRN_GC_YOUNG: treats the survivors of earlier collections as alive
 * @FIRN_GC_FULL: marks everything
 *
 * How much of the heap a collection looks at.
 */
typedef enum
{
  FIRN_GC_YOUNG,
  FIRN_GC_FULL,
} FirnGcKind;

/**
 * FirnGcStats:
 * @used_bytes: cells that survived the last collection or are newer, and external bytes
 * @live_bytes: what the last full collection left, less the external bytes released since
 * @external_bytes: declared and not yet released
 * @committed_bytes: the memory that the heap has from the system
 * @allocated_bytes: all cells and external bytes ever
 * @marked_bytes: all cells ever marked
 * @young_collections: young collections finished
 * @full_collections: full collections finished
 * @cells_finalized: finalizers that have run, on either thread
 * @backlog_waits: the times that allocation waited for the background thread
 * @slices: slices run
 * @work: all work done, in units of about one cell
 * @longest_slice_work: the most work in one slice
 * @longest_slice_us: the longest slice, in microseconds; [method@Heap.collect] is not a slice
 * @total_us: all time spent in slices and explicit collections, in microseconds
 * @time_us: the heap's age, by its clock, when it last looked at that
 * @reductions: collections that the memory reducer has started
 * @compactions: compactions finished
 * @cells_moved: all the cells that they have moved
 * @kind: the kind of the collection in progress, or else of the last
 * @is_collecting: whether one is in progress
 *
 * The state of a heap, and what it has done. A cell with a finalizer counts as 256 bytes more than
 * its size, for what it owns.
 */
typedef struct
{
  gsize used_bytes;
  gsize live_bytes;
  gsize external_bytes;
  gsize committed_bytes;
  guint64 allocated_bytes;
  guint64 marked_bytes;
  guint64 young_collections;
  guint64 full_collections;
  guint64 cells_finalized;
  guint64 backlog_waits;
  guint64 slices;
  guint64 work;
  guint64 longest_slice_work;
  guint64 longest_slice_us;
  guint64 total_us;
  guint64 time_us;
  guint64 reductions;
  guint64 compactions;
  guint64 cells_moved;
  FirnGcKind kind;
  gboolean is_collecting;

  /*< private >*/
  guint64 padding[16];
} FirnGcStats;

/**
 * FirnGcRootsFunc:
 * @visitor: what to report to
 * @user_data: the data that the function was added with
 *
 * Reports roots with [method@Visitor.add], and does nothing else with the heap.
 */
typedef void (*FirnGcRootsFunc) (FirnGcVisitor *visitor, gpointer user_data);

FIRN_API FirnGcHeap *firn_gc_heap_new (void);
FIRN_API FirnGcHeap *firn_gc_heap_new_in_region (gpointer start, gsize size);
FIRN_API void firn_gc_heap_free (FirnGcHeap *heap);
FIRN_API void firn_gc_heap_attach (FirnGcHeap *heap, GMainContext *context);

FIRN_API gpointer firn_gc_heap_alloc (FirnGcHeap *heap, FirnGcType *type, gsize size);
FIRN_API gpointer firn_gc_heap_try_alloc (FirnGcHeap *heap, FirnGcType *type, gsize size);

FIRN_API void firn_gc_heap_add_root (FirnGcHeap *heap, gpointer slot);
FIRN_API void firn_gc_heap_remove_root (FirnGcHeap *heap, gpointer slot);
FIRN_API void
firn_gc_heap_add_roots_func (FirnGcHeap *heap, FirnGcRootsFunc func, gpointer user_data);
FIRN_API void
firn_gc_heap_remove_roots_func (FirnGcHeap *heap, FirnGcRootsFunc func, gpointer user_data);
FIRN_API gpointer firn_gc_heap_save_frames (FirnGcHeap *heap);
FIRN_API void firn_gc_heap_restore_frames (FirnGcHeap *heap, gpointer frames);

FIRN_API void firn_gc_heap_collect (FirnGcHeap *heap);
FIRN_API void firn_gc_heap_request_collection (FirnGcHeap *heap, FirnGcKind kind);
FIRN_API gboolean firn_gc_heap_run_slice (FirnGcHeap *heap);
FIRN_API gboolean firn_gc_heap_run_steps (FirnGcHeap *heap, guint64 work);
FIRN_API void firn_gc_heap_set_slice_budget (FirnGcHeap *heap, guint microseconds);

FIRN_API void firn_gc_heap_set_limit (FirnGcHeap *heap, gsize bytes);
FIRN_API void firn_gc_heap_add_external_bytes (FirnGcHeap *heap, gsize bytes);
FIRN_API void firn_gc_heap_remove_external_bytes (FirnGcHeap *heap, gsize bytes);
FIRN_API void firn_gc_heap_get_stats (FirnGcHeap *heap, FirnGcStats *stats);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnGcHeap, firn_gc_heap_free)

G_END_DECLS

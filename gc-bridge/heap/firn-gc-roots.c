/* SPDX-License-Identifier: MIT */

/* Roots are read all at once when a marking begins, so storing into one needs no barrier. */

#include "heap/firn-gc-private.h"

/**
 * firn_gc_heap_add_root: (skip)
 * @heap: a heap
 * @slot: (not nullable): the address of a pointer that always holds a cell or `NULL`
 *
 * Makes a variable a root until it is removed, as often as it was added, or the heap is freed.
 */
void
firn_gc_heap_add_root (FirnGcHeap *heap, gpointer slot)
{
  g_return_if_fail (heap != NULL && slot != NULL);

  firn_gc_bag_add (&heap->roots, slot);
}

/**
 * firn_gc_heap_remove_root: (skip)
 * @heap: a heap
 * @slot: (not nullable): a root
 *
 * Undoes one [method@Heap.add_root].
 */
void
firn_gc_heap_remove_root (FirnGcHeap *heap, gpointer slot)
{
  g_return_if_fail (heap != NULL && firn_gc_bag_has (&heap->roots, slot));

  firn_gc_bag_remove (&heap->roots, slot);
}

/**
 * firn_gc_heap_add_roots_func: (skip)
 * @heap: a heap
 * @func: reports roots
 * @user_data: data for @func
 *
 * Adds roots that come and go, such as an interpreter's stack of values.
 */
void
firn_gc_heap_add_roots_func (FirnGcHeap *heap, FirnGcRootsFunc func, gpointer user_data)
{
  FirnGcRootsCallback callback = { func, user_data };

  g_return_if_fail (heap != NULL && func != NULL);

  g_array_append_val (heap->roots_callbacks, callback);
}

/**
 * firn_gc_heap_remove_roots_func: (skip)
 * @heap: a heap
 * @func: a function that was added
 * @user_data: the data that it was added with
 *
 * Undoes one [method@Heap.add_roots_func].
 */
void
firn_gc_heap_remove_roots_func (FirnGcHeap *heap, FirnGcRootsFunc func, gpointer user_data)
{
  g_return_if_fail (heap != NULL);

  for (guint i = heap->roots_callbacks->len; i-- > 0;)
    {
      const FirnGcRootsCallback *callback =
          &g_array_index (heap->roots_callbacks, FirnGcRootsCallback, i);

      if (callback->func == func && callback->data == user_data)
        {
          g_array_remove_index (heap->roots_callbacks, i);
          return;
        }
    }

  g_critical ("%s: the function was not added with that data", G_STRFUNC);
}

/**
 * firn_gc_heap_save_frames: (skip)
 * @heap: a heap
 *
 * Notes which frames of `FIRN_GC_ROOTS()` are open. Call it beside `setjmp()`.
 *
 * Returns: (transfer none) (nullable): a token for [method@Heap.restore_frames]
 */
gpointer
firn_gc_heap_save_frames (FirnGcHeap *heap)
{
  g_return_val_if_fail (heap != NULL, NULL);

  return heap->head.frames;
}

/**
 * firn_gc_heap_restore_frames: (skip)
 * @heap: a heap
 * @frames: (nullable): a token from [method@Heap.save_frames]
 *
 * Closes the frames that a `longjmp()` has left open. Call it before anything is allocated.
 */
void
firn_gc_heap_restore_frames (FirnGcHeap *heap, gpointer frames)
{
  g_return_if_fail (heap != NULL);

  heap->head.frames = frames;
}

/* SPDX-License-Identifier: MIT */

/* What any cell can tell, and the plain kinds that come with the heap. */

#include "heap/firn-gc-private.h"

FIRN_GC_DEFINE_TYPE (FirnGcArray, FIRN_GC_TRAILING_REFS (items))

static void
describe_bytes (FirnGcType *type)
{
  firn_gc_type_describe (type, NULL, 0);
}

FirnGcType firn_gc_type_of_bytes = { .name = "bytes", .describe = describe_bytes };

/**
 * firn_gc_cell_get_heap: (skip)
 * @cell: (not nullable): a cell
 *
 * Finds a cell's heap. A finalizer may call this, on either thread.
 *
 * Returns: (transfer none): the heap
 */
FirnGcHeap *
firn_gc_cell_get_heap (gconstpointer cell)
{
  g_return_val_if_fail (cell != NULL, NULL);

  return firn_gc_chunk_of (cell)->heap;
}

/**
 * firn_gc_cell_get_type_name: (skip)
 * @cell: (not nullable): a cell
 *
 * Gets the name of a cell's C structure, or `bytes` for a string or a buffer.
 *
 * Returns: the name
 */
const char *
firn_gc_cell_get_type_name (gconstpointer cell)
{
  g_return_val_if_fail (cell != NULL, NULL);

  return firn_gc_block_of (cell)->space->layout->name;
}

/**
 * firn_gc_cell_get_size: (skip)
 * @cell: (not nullable): a cell
 *
 * Gets the room that a cell takes, which may be more than was asked for.
 *
 * Returns: the size in bytes
 */
gsize
firn_gc_cell_get_size (gconstpointer cell)
{
  g_return_val_if_fail (cell != NULL, 0);

  return firn_gc_block_of (cell)->cell_size;
}

/**
 * firn_gc_array_new: (skip)
 * @heap: a heap
 * @length: the number of items
 *
 * Allocates an array of `NULL`s. Failing ends the program.
 *
 * Returns: the array
 */
FirnGcArray *
firn_gc_array_new (FirnGcHeap *heap, gsize length)
{
  FirnGcArray *array;

  g_return_val_if_fail (heap != NULL, NULL);

  array = firn_gc_new_trailing (heap, FirnGcArray, items, length);
  array->length = length;
  return array;
}

/**
 * firn_gc_array_try_new: (skip)
 * @heap: a heap
 * @length: the number of items
 *
 * Allocates an array of `NULL`s.
 *
 * Returns: (nullable): the array, or `NULL` as for [method@Heap.try_alloc]
 */
FirnGcArray *
firn_gc_array_try_new (FirnGcHeap *heap, gsize length)
{
  FirnGcArray *array;

  g_return_val_if_fail (heap != NULL, NULL);

  array = firn_gc_try_new_trailing (heap, FirnGcArray, items, length);
  if (array != NULL)
    array->length = length;

  return array;
}

/**
 * firn_gc_string_new: (skip)
 * @heap: a heap
 * @text: the text; if it lies in a cell, that must be rooted, and pinned if it is movable
 * @length: its length in bytes, or -1 if it ends in a nul
 *
 * Copies text into a cell, and ends it with a nul. Failing ends the program.
 *
 * Returns: the string
 */
char *
firn_gc_string_new (FirnGcHeap *heap, const char *text, gssize length)
{
  gsize size;

  g_return_val_if_fail (heap != NULL && text != NULL, NULL);

  size = length >= 0 ? (gsize) length : strlen (text);
  return memcpy (firn_gc_bytes_new (heap, size + 1), text, size);
}

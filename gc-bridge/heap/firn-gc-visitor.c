/* SPDX-License-Identifier: MIT */

/* The one walk over roots and over a cell's slots, for the marker, the verifier and programs. */

#include "heap/firn-gc-visitor-private.h"
#include "heap/firn-gc-weak-private.h"

/**
 * firn_gc_visitor_add: (skip)
 * @visitor: the visitor that was passed to the callback
 * @slot: (not nullable): the address of a pointer to a cell, or to `NULL`
 * @name: a name for messages, a static string
 *
 * Reports one strong edge, from a trace callback or a roots callback.
 */
void
firn_gc_visitor_add (FirnGcVisitor *visitor, gpointer slot, const char *name)
{
  g_return_if_fail (visitor != NULL && slot != NULL);

  firn_gc_visit_slot (visitor, slot, name, FIRN_GC_EDGE_STRONG);
}

static void
visit_entries (const FirnGcVisitor *visitor, FirnGcEntries *entries, gsize start, gsize end)
{
  FirnGcEntry *last = entries->entries + firn_gc_entries_find_offset (entries, end);

  for (FirnGcEntry *entry = entries->entries + firn_gc_entries_find_offset (entries, start);
       entry < last; entry++)
    if (entry->key != NULL && !firn_gc_cell_is_dead (firn_gc_chunk_of (entries)->heap, entry->key))
      {
        firn_gc_visit_slot (visitor, &entry->key, "key", FIRN_GC_EDGE_WEAK);
        firn_gc_visit_slot (visitor, &entry->value, "value", FIRN_GC_EDGE_EPHEMERON);
      }
}

void
firn_gc_cell_visit_window (gpointer cell,
                           gsize start,
                           gsize end,
                           FirnGcVisitFunc func,
                           gpointer data)
{
  FirnGcVisitor visitor = { func, data };
  FirnGcWeak *weak = cell;

  switch (firn_gc_block_of (cell)->space->layout->role)
    {
    case FIRN_GC_ROLE_WEAK:
      if (!firn_gc_weak_is_empty (firn_gc_chunk_of (cell)->heap, weak))
        firn_gc_visit_slot (&visitor, &weak->target, "target", FIRN_GC_EDGE_WEAK);
      break;
    case FIRN_GC_ROLE_ENTRIES:
      visit_entries (&visitor, cell, start, end);
      break;
    default:
      firn_gc_cell_visit_range (cell, start, end, func, data);
    }
}

/**
 * firn_gc_cell_visit: (skip)
 * @cell: (not nullable): a live cell
 * @func: (scope call): called for each slot that holds a cell
 * @user_data: data for @func
 *
 * Walks a cell's edges. The cell at the end of a weak or ephemeron edge may be garbage, and must not
 * be kept.
 */
void
firn_gc_cell_visit (gpointer cell, FirnGcVisitFunc func, gpointer user_data)
{
  g_return_if_fail (cell != NULL && func != NULL);

  firn_gc_cell_visit_window (cell, 0, firn_gc_block_of (cell)->cell_size, func, user_data);
}

/**
 * firn_gc_heap_visit_roots: (skip)
 * @heap: a heap
 * @func: (scope call): called for each root that holds a cell
 * @user_data: data for @func
 *
 * Walks the roots: the frames from the innermost, the global roots, the pins and then the callbacks'.
 */
void
firn_gc_heap_visit_roots (FirnGcHeap *heap, FirnGcVisitFunc func, gpointer user_data)
{
  FirnGcVisitor visitor = { func, user_data };

  g_return_if_fail (heap != NULL && func != NULL);

  for (const FirnGcInlineFrame *frame = heap->head.frames; frame != NULL; frame = frame->outer)
    for (gpointer const *each = frame->slots; *each != NULL; each++)
      firn_gc_visit_slot (&visitor, *each, "a local root", FIRN_GC_EDGE_STRONG);

  for (gsize i = 0; i < heap->roots.items->len; i++)
    firn_gc_visit_slot (&visitor, firn_gc_bag_get (&heap->roots, i)->address, "a global root",
                        FIRN_GC_EDGE_STRONG);
  for (gsize i = 0; i < heap->pins.items->len; i++)
    firn_gc_visit_slot (&visitor, &firn_gc_bag_get (&heap->pins, i)->address, "a pin",
                        FIRN_GC_EDGE_STRONG);

  for (guint i = 0; i < heap->roots_callbacks->len; i++)
    {
      const FirnGcRootsCallback *callback =
          &g_array_index (heap->roots_callbacks, FirnGcRootsCallback, i);

      callback->func (&visitor, callback->data);
    }
}

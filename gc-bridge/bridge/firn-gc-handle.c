/* SPDX-License-Identifier: MIT */

/* Handles, and the holders and signal handlers that have one. */

#include "bridge/firn-gc-bridge-private.h"

/**
 * FirnGcHandle:
 *
 * A native object that holds a cell. It goes wherever a counted object does: in a node's user data,
 * a handler's data or a declared array. Release it with `firn_unref()`.
 */

static FirnGcBridge *
get_bridge (const FirnGcHandle *handle)
{
  return handle->link.data;
}

static gboolean
has_counted_edge (const FirnGcHandle *handle)
{
  return handle->cell != NULL && handle->counted_in == get_bridge (handle)->n_readings &&
         firn_gc_bridge_has_node (get_bridge (handle), handle->cell);
}

static void
traverse (FirnGcHandle *handle, FirnVisitor *visitor)
{
  if (has_counted_edge (handle))
    firn_visitor_add_traced (visitor, handle->cell, "cell", FIRN_EDGE_KEPT);
}

/* A cycle is cut on the cells' side, so that a destroy handler can still be run. */
static void
keep_cell (FirnGcHandle *handle)
{
}

/* It may not be alive, but it is on no cycle. */
static gboolean
has_no_edges (FirnGcHandle *handle)
{
  return handle->base.next == NULL && !has_counted_edge (handle);
}

static void
blacken (FirnGcHandle *handle)
{
  if (handle->cell != NULL && !handle->is_weak && get_bridge (handle)->reading.has_colours)
    firn_gc_handle_get (handle);
}

static char *
dup_label (FirnGcHandle *handle)
{
  return g_strdup (handle->is_entry && !handle->is_weak ? "a preserved wrapper" : NULL);
}

static const FirnClass *handle_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnGcHandle,
                      handle,
                      FIRN_PARENT (firn_attachment),
                      FIRN_TRAVERSE (traverse, keep_cell),
                      FIRN_FINALIZE (firn_gc_handle_empty),
                      FIRN_BLACKEN (blacken),
                      FIRN_PLUMBING,
                      FIRN_LABEL (dup_label),
                      FIRN_CAN_SKIP (has_no_edges),
                      FIRN_CAN_SKIP_IN_CC (has_no_edges),
                      FIRN_CAN_SKIP_THIS (has_no_edges))

FirnGcHandle *
firn_gc_handle_new_empty (void)
{
  return firn_new (FirnGcHandle, handle);
}

void
firn_gc_handle_empty (FirnGcHandle *handle)
{
  FirnGcBridge *bridge = get_bridge (handle);

  if (handle->cell == NULL)
    return;

  if (has_counted_edge (handle))
    firn_tracer_remove_reference (&bridge->tracer, handle->cell);
  if (bridge->cursor == &handle->link)
    bridge->cursor = handle->link.next;

  g_queue_unlink (&bridge->handles, &handle->link);
  handle->link.data = handle->cell = NULL;
}

/* The program has the cell in hand, so a marking or a census that is under way has no need of it. */
void
firn_gc_handle_fill (FirnGcHandle *handle, gpointer cell, gboolean is_weak)
{
  FirnGcHeap *heap = firn_gc_chunk_of (cell)->heap;
  FirnGcBridge *bridge = firn_gc_bridge_get (heap);

  if (G_UNLIKELY (firn_gc_is_debugged (heap)))
    firn_gc_verify_in_hand (heap, cell, "holder");

  firn_gc_handle_empty (handle);
  handle->cell = cell;
  handle->counted_in = 0;
  handle->born_in = firn_gc_count_collections (heap);
  handle->is_weak = is_weak;
  handle->link.data = bridge;
  g_queue_push_head_link (&bridge->handles, &handle->link);

  /* A young collection does not look at the handles. [remember] */
  if (!is_weak && heap->has_generations && !firn_gc_is_marking (heap))
    firn_gc_mark (heap, cell);
}

FirnGcHandle *
firn_gc_handles_take_next (FirnGcBridge *bridge)
{
  GList *link = bridge->cursor;

  if (link == NULL)
    return NULL;

  bridge->cursor = link->next;
  return firn_gc_handle_from_link (link);
}

gboolean
firn_gc_handles_mark (FirnGcHeap *heap, gboolean is_first, gsize limit)
{
  FirnGcBridge *bridge = firn_gc_bridge_of (heap);

  if (is_first)
    bridge->cursor = bridge->handles.head;

  for (gsize i = 0; i < limit && bridge->cursor != NULL; i++, heap->slice.work++)
    {
      FirnGcHandle *handle = firn_gc_handles_take_next (bridge);

      if (handle->is_weak)
        continue;

      if (firn_gc_cell_is_unlinked (handle->cell))
        firn_gc_handle_empty (handle);
      else
        firn_gc_mark (heap, handle->cell);
    }

  return bridge->cursor != NULL;
}

void
firn_gc_handles_visit (FirnGcHeap *heap, FirnGcVisitFunc func, gpointer data)
{
  for (GList *link = firn_gc_bridge_of (heap)->handles.head; link != NULL; link = link->next)
    {
      FirnGcHandle *handle = firn_gc_handle_from_link (link);

      if (!firn_gc_cell_is_unlinked (handle->cell))
        func (&handle->cell, "a holder", handle->is_weak ? FIRN_GC_EDGE_WEAK : FIRN_GC_EDGE_STRONG,
              data);
    }
}

void
firn_gc_handles_list (FirnGcHeap *heap, FirnGcHolderFunc func, gpointer data)
{
  for (GList *link = firn_gc_bridge_of (heap)->handles.head; link != NULL; link = link->next)
    {
      const FirnGcHandle *handle = firn_gc_handle_from_link (link);

      if (!handle->is_weak && !firn_gc_cell_is_unlinked (handle->cell))
        func (handle, handle->cell, data);
    }
}

/**
 * firn_gc_handle_new: (skip)
 * @cell: (nullable): a cell, which need not be rooted
 *
 * Makes a handle. This is a native allocation.
 *
 * Returns: (transfer full) (nullable): the handle, or `NULL` for `NULL`
 */
FirnGcHandle *
firn_gc_handle_new (gpointer cell)
{
  FirnGcHandle *handle;

  if (cell == NULL)
    return NULL;

  /* Until the heap has a bridge, it does not know that a finalizer's allocation must not collect. */
  firn_gc_bridge_get (firn_gc_chunk_of (cell)->heap);
  handle = firn_gc_handle_new_empty ();
  firn_gc_handle_fill (handle, cell, FALSE);
  return handle;
}

/**
 * firn_gc_handle_get: (skip)
 * @handle: (nullable): a handle of the calling thread's
 *
 * Reads a handle, and makes its cell black. A handle is not a root: root the cell if you use it
 * after an allocation.
 *
 * Returns: (nullable): the cell; or `NULL` if its heap has been freed, or it was on a garbage cycle
 *   that has been cut
 */
gpointer
firn_gc_handle_get (FirnGcHandle *handle)
{
  if (handle != NULL && !firn_claim (handle))
    {
      g_critical ("A holder or a handle can be read only on the thread of its heap");
      return NULL;
    }

  if (handle == NULL || handle->cell == NULL || firn_gc_cell_is_unlinked (handle->cell))
    return NULL;

  firn_gc_expose (get_bridge (handle)->heap, handle->cell);
  return handle->cell;
}

/**
 * firn_gc_handle_cast: (skip)
 * @object: (nullable): a GObject or a native object, such as a node's user data
 *
 * Checks whether an object is a handle.
 *
 * Returns: (transfer none) (nullable): @object if it is one
 */
FirnGcHandle *
firn_gc_handle_cast (gpointer object)
{
  return firn_object_claim (object) && firn_object_is_a (object, handle_get_class ()) ? object
                                                                                      : NULL;
}

/**
 * firn_gc_holder_set: (skip)
 * @holder: a holder
 * @cell: (nullable): a cell, which need not be rooted
 *
 * Has a field hold a cell in place of any other. This may be a native allocation.
 */
void
firn_gc_holder_set (FirnGcHolder *holder, gpointer cell)
{
  g_return_if_fail (holder != NULL);

  if (cell == NULL)
    firn_gc_holder_clear (holder);
  else if (holder->handle != NULL && firn_claim (holder->handle))
    firn_gc_handle_fill (holder->handle, cell, FALSE);
  else
    firn_take (&holder->handle, firn_gc_handle_new (cell));
}

/**
 * firn_gc_holder_get: (skip)
 * @holder: a holder
 *
 * Reads a holder, as [method@Handle.get] does a handle.
 *
 * Returns: (nullable): the cell
 */
gpointer
firn_gc_holder_get (const FirnGcHolder *holder)
{
  g_return_val_if_fail (holder != NULL, NULL);

  return firn_gc_handle_get (holder->handle);
}

/**
 * firn_gc_holder_clear: (skip)
 * @holder: a holder
 *
 * Empties a holder, from any thread. A GObject calls this in `dispose`; a native object need not.
 */
void
firn_gc_holder_clear (FirnGcHolder *holder)
{
  g_return_if_fail (holder != NULL);

  firn_clear (&holder->handle);
}

/**
 * firn_gc_signal_connect: (skip)
 * @instance: (type GObject.Object): the emitter
 * @detailed_signal: the signal
 * @handler: the function to call, whose last argument is a `FirnGcHandle *`
 * @cell: (not nullable): a cell, which need not be rooted
 *
 * Connects a handler that holds a cell. A cycle through it is collected.
 *
 * Returns: the handler's id, or 0
 */
gulong
firn_gc_signal_connect (gpointer instance,
                        const char *detailed_signal,
                        GCallback handler,
                        gpointer cell)
{
  g_autoptr (FirnGcHandle) handle = NULL;

  g_return_val_if_fail (cell != NULL, 0);

  handle = firn_gc_handle_new (cell);
  return firn_signal_connect (instance, detailed_signal, handler, handle);
}

/* SPDX-License-Identifier: MIT */

/* The objects that cells hold, and the wrapper cache. That has no table: a wrapper's entry is a handle
 * that hangs from its object, as an attachment or as object data. The wrapper owns the object, and
 * the entry is weak until the wrapper is preserved. */

#include "bridge/firn-gc-bridge-private.h"

FirnGcHandle *
firn_gc_entry_find (FirnGcBridge *bridge, gpointer object)
{
  return G_IS_OBJECT (object) ? g_object_get_qdata (object, bridge->quark)
                              : (FirnGcHandle *) firn_object_find_attachment (object, bridge);
}

/* A wrapper that a collection has not marked is dead, though it may not have been swept yet. */
gboolean
firn_gc_entry_is_dead (const FirnGcBridge *bridge, const FirnGcHandle *entry)
{
  const FirnGcHeap *heap = bridge->heap;

  if (entry == NULL || entry->cell == NULL || firn_gc_cell_is_dead (heap, entry->cell))
    return TRUE;

  return entry->born_in != firn_gc_count_collections (heap) &&
         !firn_gc_cell_is_marked (entry->cell, heap->live);
}

static void
remove_entry (FirnGcBridge *bridge, gpointer object, FirnGcHandle *entry)
{
  firn_gc_handle_empty (entry);

  if (G_IS_OBJECT (object))
    g_object_set_qdata (object, bridge->quark, NULL);
  else
    firn_object_detach (object, &entry->base);
}

static void
add_entry (FirnGcBridge *bridge, gpointer object, FirnGcHandle *entry)
{
  FirnGcHandle *old = firn_gc_entry_find (bridge, object);

  if (old != NULL)
    remove_entry (bridge, object, old);

  entry->base.key = bridge;
  entry->is_entry = TRUE;
  if (G_IS_OBJECT (object))
    g_object_set_qdata_full (object, bridge->quark, firn_ref (entry), firn_object_unref);
  else
    firn_object_attach (object, &entry->base);
}

/* Returns NULL for a type that is no wrapper. */
static const FirnGcDeclaration *
find_wrapped_field (const FirnGcLayout *layout)
{
  for (gsize i = 0; i < layout->n_objects; i++)
    if (layout->objects[i].kind == FIRN_GC_DECLARES_WRAPPED)
      return &layout->objects[i];

  return NULL;
}

/* Returns NULL for a cell that wraps nothing. */
gpointer
firn_gc_wrapper_get_object (gpointer wrapper)
{
  const FirnGcDeclaration *field = find_wrapped_field (firn_gc_cell_get_layout (wrapper));

  return field != NULL ? G_STRUCT_MEMBER (gpointer, wrapper, field->offset) : NULL;
}

/* The object may have been given a new wrapper meanwhile. */
static void
unwrap (FirnGcBridge *bridge, gpointer wrapper, gpointer object)
{
  FirnGcHandle *entry = firn_gc_entry_find (bridge, object);

  if (entry != NULL && (entry->cell == wrapper || entry->cell == NULL))
    remove_entry (bridge, object, entry);
}

void
firn_gc_cell_release_objects (FirnGcHeap *heap, gpointer cell)
{
  FirnGcBridge *bridge = firn_gc_bridge_of (heap);
  const FirnGcLayout *layout = firn_gc_cell_get_layout (cell);

  for (const FirnGcDeclaration *field = layout->objects;
       field < layout->objects + layout->n_objects; field++)
    {
      gpointer object = g_steal_pointer ((gpointer *) G_STRUCT_MEMBER_P (cell, field->offset));

      if (object == NULL)
        continue;

      firn_tracer_release_object (&bridge->tracer, object);
      if (field->kind == FIRN_GC_DECLARES_WRAPPED)
        unwrap (bridge, cell, object);
    }
}

static gboolean
is_usable_object (const FirnGcHeap *heap, gpointer object)
{
  if (G_UNLIKELY (firn_gc_is_debugged (heap)) && firn_gc_verify_is_cell (heap, object))
    g_critical ("A %s is a cell, and is given where a counted object is wanted",
                firn_gc_cell_get_type_name (object));
  else if (!firn_any_claim (object))
    g_critical ("A cell can hold only a GObject, or a native object of its own thread's");
  else
    return TRUE;

  return FALSE;
}

/* What firn_gc_set_object() calls. */
void
firn_gc_inline_store_object (gpointer owner, gpointer slot, gpointer object)
{
  const FirnGcLayout *layout = firn_gc_cell_get_layout (owner);
  const FirnGcDeclaration *field = layout->objects, *end = field + layout->n_objects;
  gpointer old_object = *(gpointer *) slot;

  if (object != NULL && !is_usable_object (firn_gc_chunk_of (owner)->heap, object))
    return;

  while (field < end && G_STRUCT_MEMBER_P (owner, field->offset) != slot)
    field++;

  if (field == end || (field->kind == FIRN_GC_DECLARES_WRAPPED && object != NULL))
    {
      g_critical ("firn_gc_set_object() stores into a field of %s that is not declared with "
                  "FIRN_GC_OBJECT(). A wrapped object can only be replaced with NULL.",
                  layout->name);
      return;
    }

  *(gpointer *) slot = object != NULL ? firn_any_ref (object) : NULL;
  if (old_object != NULL && field->kind == FIRN_GC_DECLARES_WRAPPED)
    unwrap (firn_gc_bridge_of (firn_gc_chunk_of (owner)->heap), owner, old_object);

  g_clear_pointer (&old_object, firn_any_unref);
}

/* A destroy handler may have taken it back. The object of a preserved one is garbage too, and may have it. */
static gboolean
is_hidden (FirnGcBridge *bridge, const FirnGcHandle *entry)
{
  if (!entry->is_weak || !firn_gc_cell_is_condemned (entry->cell))
    return FALSE;

  firn_gc_reading_blacken_all (bridge);
  return firn_gc_cell_is_gray (entry->cell);
}

static gpointer
find_wrapper (FirnGcBridge *bridge, gpointer object)
{
  FirnGcHandle *entry = firn_gc_entry_find (bridge, object);

  return firn_gc_entry_is_dead (bridge, entry) || is_hidden (bridge, entry)
             ? NULL
             : firn_gc_handle_get (entry);
}

/**
 * firn_gc_heap_find_wrapper: (skip)
 * @heap: a heap
 * @object: (nullable): a GObject, or a native object of the calling thread's
 *
 * Looks for an object's wrapper, and makes none.
 *
 * Returns: (nullable): the wrapper, unless there is none or it is known to be garbage
 */
gpointer
firn_gc_heap_find_wrapper (FirnGcHeap *heap, gpointer object)
{
  g_return_val_if_fail (heap != NULL, NULL);

  return heap->peer != NULL && object != NULL && is_usable_object (heap, object)
             ? find_wrapper (firn_gc_bridge_get (heap), object)
             : NULL;
}

/* Either allocation may run a finalizer that wraps the object first, or lets go of it. */
static gpointer
make_wrapper (FirnGcBridge *bridge, FirnGcType *type, gsize offset, gpointer object)
{
  gpointer reference = firn_any_ref (object);
  g_autoptr (FirnGcHandle) entry = firn_gc_handle_new_empty ();
  gpointer wrapper =
      firn_gc_inline_alloc (bridge->heap, type, type->size, firn_gc_heap_alloc, FALSE);
  gpointer earlier = find_wrapper (bridge, object);

  if (earlier != NULL)
    {
      firn_any_unref (reference);
      return earlier;
    }

  G_STRUCT_MEMBER (gpointer, wrapper, offset) = reference;
  firn_gc_handle_fill (entry, wrapper, TRUE);
  add_entry (bridge, object, entry);
  return wrapper;
}

/**
 * firn_gc_heap_wrap: (skip)
 * @heap: a heap
 * @type: a type that declares `FIRN_GC_WRAPS()`
 * @object: (nullable): a GObject, or a native object of the calling thread's
 *
 * Gets the object's one wrapper in this heap. If it has none, this allocates one that holds a
 * reference to the object and is otherwise zeroed. `firn_gc_wrap()` is the typed form.
 *
 * A wrapper is dropped once no cell or holder leads to it, unless it is preserved.
 *
 * Returns: (nullable): the wrapper, or `NULL` for `NULL`
 */
gpointer
firn_gc_heap_wrap (FirnGcHeap *heap, FirnGcType *type, gpointer object)
{
  const FirnGcDeclaration *field;
  FirnGcBridge *bridge;
  gpointer wrapper;

  g_return_val_if_fail (heap != NULL && type != NULL, NULL);

  if (object == NULL || !is_usable_object (heap, object))
    return NULL;

  field = find_wrapped_field (firn_gc_type_get_layout (type));
  if (field == NULL)
    {
      g_critical ("%s cannot be a wrapper: it does not declare FIRN_GC_WRAPS()", type->name);
      return NULL;
    }

  bridge = firn_gc_bridge_get (heap);
  wrapper = find_wrapper (bridge, object);
  if (wrapper == NULL)
    wrapper = make_wrapper (bridge, type, field->offset, object);
  if (firn_gc_cell_get_layout (wrapper) == type->layout)
    return wrapper;

  g_critical ("An object whose wrapper is a %s cannot have a %s too",
              firn_gc_cell_get_type_name (wrapper), type->name);
  return NULL;
}

/**
 * firn_gc_wrapper_preserve: (skip)
 * @wrapper: (not nullable): a wrapper
 *
 * Has a wrapper last as long as its object, or a node's tree. Call this when the wrapper comes to
 * carry state, or is made a table's key. The two are collected together.
 */
void
firn_gc_wrapper_preserve (gpointer wrapper)
{
  FirnGcBridge *bridge;
  FirnGcHandle *entry;
  gpointer object;

  g_return_if_fail (wrapper != NULL &&
                    find_wrapped_field (firn_gc_cell_get_layout (wrapper)) != NULL);

  bridge = firn_gc_bridge_get (firn_gc_chunk_of (wrapper)->heap);
  object = firn_gc_wrapper_get_object (wrapper);
  entry = object != NULL ? firn_gc_entry_find (bridge, object) : NULL;
  if (entry == NULL || (entry->cell != NULL && !(entry->cell == wrapper && entry->is_weak)))
    return;

  firn_gc_handle_fill (entry, wrapper, FALSE);
  if (G_IS_OBJECT (object))
    firn_gobject_set_qdata_full (object, bridge->quark, firn_ref (entry), firn_object_unref);
}

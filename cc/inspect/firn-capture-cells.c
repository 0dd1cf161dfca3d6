/* SPDX-License-Identifier: MIT */

/* The traced side of a snapshot. */

#include "gobject/firn-registry-private.h"
#include "inspect/firn-capture-private.h"

static GMutex lock;
static GSList *sources;

/**
 * firn_cell_source_add: (skip)
 * @source: a heap's source, which stays where it is until it is removed
 *
 * Has a heap appear in the snapshots of the thread that uses it.
 */
void
firn_cell_source_add (FirnCellSource *source)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  firn_inspect_at_exit ();
  sources = g_slist_prepend (sources, source);
}

/**
 * firn_cell_source_remove: (skip)
 * @source: a source
 *
 * Undoes firn_cell_source_add().
 */
void
firn_cell_source_remove (FirnCellSource *source)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  sources = g_slist_remove (sources, source);
}

static GSList *
list_own_sources (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GSList *own = NULL;

  for (const GSList *link = sources; link != NULL; link = link->next)
    if (g_atomic_pointer_get (&((FirnCellSource *) link->data)->thread) == g_thread_self ())
      own = g_slist_prepend (own, link->data);

  return own;
}

gboolean
firn_is_cell (gconstpointer address)
{
  g_autoptr (GSList) own = list_own_sources ();

  for (const GSList *link = own; link != NULL; link = link->next)
    if (((FirnCellSource *) link->data)->has_cell (link->data, address))
      return TRUE;

  return FALSE;
}

void
firn_gather_cell_roots (void)
{
  g_autoptr (GSList) own = list_own_sources ();

  for (const GSList *link = own; link != NULL; link = link->next)
    ((FirnCellSource *) link->data)->gather_roots (link->data);
}

void
firn_capture_cells (FirnCapture *capture, gconstpointer asked)
{
  g_autoptr (GSList) own = list_own_sources ();

  for (const GSList *link = own; link != NULL; link = link->next)
    {
      FirnCellSource *source = link->data;

      source->capture (source, capture,
                       asked != NULL && source->has_cell (source, asked) ? asked : NULL);
    }
}

/**
 * firn_capture_add_roots: (skip)
 * @capture: the snapshot that is being taken
 * @address: the heap
 * @type: what to call it
 *
 * Adds the node from which a heap's roots lead.
 */
void
firn_capture_add_roots (FirnCapture *capture, gconstpointer address, const char *type)
{
  firn_capture_add_node (capture, (FirnSnapshotNode){ .address = (guintptr) address,
                                                      .kind = FIRN_SNAPSHOT_ROOTS,
                                                      .type = type });
}

/**
 * firn_capture_add_cell: (skip)
 * @capture: the snapshot that is being taken
 * @cell: a cell
 * @type: its type's name
 * @size: its size
 * @is_gray: whether no root of the heap's leads to it
 *
 * Adds a cell, unless it is there.
 *
 * Returns: whether it is new
 */
gboolean
firn_capture_add_cell (FirnCapture *capture,
                       gconstpointer cell,
                       const char *type,
                       gsize size,
                       gboolean is_gray)
{
  if (firn_capture_find (capture, cell) != FIRN_NO_NODE)
    return FALSE;

  firn_capture_add_node (capture, (FirnSnapshotNode){ .address = (guintptr) cell,
                                                      .kind = FIRN_SNAPSHOT_CELL,
                                                      .flags = is_gray ? FIRN_SNAPSHOT_GRAY : 0,
                                                      .size = size,
                                                      .type = type });
  return TRUE;
}

static void
add_edge (FirnCapture *capture, gconstpointer holder, guint target, const char *name)
{
  FirnSnapshotEdgeKind kind =
      strchr (name, ' ') != NULL ? FIRN_SNAPSHOT_PHRASE : FIRN_SNAPSHOT_FIELD;

  firn_snapshot_add_edge (capture->snapshot,
                          (FirnSnapshotEdge){ firn_capture_find (capture, holder), target, kind,
                                              firn_snapshot_intern (capture->snapshot, name) });
}

/**
 * firn_capture_add_edge: (skip)
 * @capture: the snapshot that is being taken
 * @holder: a cell or the roots, which has been added
 * @cell: a cell that has been added
 * @name: a field's name, or a phrase
 *
 * Adds an edge to a cell.
 */
void
firn_capture_add_edge (FirnCapture *capture,
                       gconstpointer holder,
                       gconstpointer cell,
                       const char *name)
{
  add_edge (capture, holder, firn_capture_find (capture, cell), name);
}

/**
 * firn_capture_add_object_edge: (skip)
 * @capture: the snapshot that is being taken
 * @cell: a cell that has been added
 * @object: a GObject or a native object, which it holds
 * @name: the field's name
 *
 * Adds an edge to a counted object.
 */
void
firn_capture_add_object_edge (FirnCapture *capture,
                              gconstpointer cell,
                              gpointer object,
                              const char *name)
{
  FirnObject *entry =
      firn_is_native (object) ? object : firn_registry_meet (capture->collector, object, name);
  guint target = entry != NULL ? firn_capture_ensure_object (capture, entry) : FIRN_NO_NODE;

  if (target == FIRN_NO_NODE)
    return;

  firn_snapshot_get_node (capture->snapshot, target)->n_undeclared--;
  add_edge (capture, cell, target, name);
}

/**
 * firn_capture_add_handle: (skip)
 * @capture: the snapshot that is being taken
 * @handle: a native object
 * @cell: a cell that has been added, which that holds
 *
 * Adds an edge from a counted object.
 */
void
firn_capture_add_handle (FirnCapture *capture, gconstpointer handle, gconstpointer cell)
{
  g_hash_table_insert (capture->handles, (gpointer) handle, (gpointer) cell);
}

/* SPDX-License-Identifier: MIT */

/* The calls that a program makes on single objects. */

#include "gobject/firn-hooks-private.h"
#include "gobject/firn-ledger-private.h"
#include "object/firn-extras-private.h"

/**
 * firn_any_ref: (skip)
 * @object: (not nullable): a GObject or a native object
 *
 * Adds a reference to an object of either kind.
 *
 * Returns: (transfer full): @object
 */
gpointer
firn_any_ref (gpointer object)
{
  g_return_val_if_fail (object != NULL, NULL);

  return firn_is_native (object) ? firn_inline_ref (object) : g_object_ref (object);
}

/**
 * firn_any_unref: (skip)
 * @object: (not nullable) (transfer full): a GObject or a native object
 *
 * Releases a reference to an object of either kind.
 */
void
firn_any_unref (gpointer object)
{
  g_return_if_fail (object != NULL);

  if (firn_is_native (object))
    firn_unref (object);
  else
    g_object_unref (object);
}

/**
 * firn_any_claim: (skip)
 * @object: (not nullable): a GObject or a native object
 *
 * Checks whether the calling thread may add a reference, as [method@Object.claim] does.
 *
 * Returns: `TRUE` for any GObject, and for a native object of this thread's
 */
gboolean
firn_any_claim (gconstpointer object)
{
  return G_IS_OBJECT (object) || firn_object_claim (object);
}

/**
 * firn_gobject_track:
 * @object: (type GObject.Object): an object
 *
 * Has the calling thread collect an object, and makes it a suspect. This is for an instance of a
 * stock type that nothing tracked leads to, and for one that was built on another thread. It also
 * lifts the condemned mark from one that was revived. On a worker thread it does nothing.
 */
void
firn_gobject_track (gpointer object)
{
  FirnRegistryGuard guard;
  FirnObject *entry;

  g_return_if_fail (G_IS_OBJECT (object));

  guard = firn_registry_lock_to_track ();
  entry = firn_registry_find (object);
  if (entry != NULL && firn_registry_is_collecting_thread () &&
      !firn_object_is_owned_by (entry, guard.collector) &&
      !firn_entry_get_class (entry)->is_condemned)
    firn_registry_forget (object);

  entry = firn_registry_suspect (object);
  if (entry != NULL && firn_collector_get ()->graph.unlinking == NULL)
    firn_entry_set_condemned (entry, FALSE);

  firn_registry_unlock (guard);
}

/**
 * firn_gobject_set_cost:
 * @object: (type GObject.Object): an object
 * @bytes: the memory that it owns
 * @resources: the number of scarce things that it owns
 *
 * Declares what an object holds, as [method@Object.set_cost] does for a native object, and tracks
 * it. On a worker thread it does nothing.
 */
void
firn_gobject_set_cost (gpointer object, gsize bytes, guint resources)
{
  FirnRegistryGuard guard;
  FirnObject *entry;

  g_return_if_fail (G_IS_OBJECT (object));

  guard = firn_registry_lock_to_track ();
  entry = firn_registry_suspect (object);
  if (entry != NULL)
    firn_extras_set_cost (guard.collector, entry, (FirnCost){ bytes, resources });
  firn_registry_unlock (guard);
}

/**
 * firn_gobject_unsuspect:
 * @object: (type GObject.Object): an object that is surely alive
 *
 * Un-purples an object. A can-skip hook may call this on what its own object holds.
 */
void
firn_gobject_unsuspect (gpointer object)
{
  FirnRegistryGuard guard = firn_registry_lock ();
  FirnObject *entry = firn_registry_find (object);

  if (entry != NULL && firn_inline_get_owner (entry) == firn_inline_heap)
    entry->state &= ~FIRN_STATE_PURPLE;

  firn_registry_unlock (guard);
}

/**
 * firn_gobject_is_condemned:
 * @object: (type GObject.Object): an object
 *
 * Checks, from any thread, whether the object was proved garbage. A table of uncounted pointers
 * should not hand out a condemned object.
 *
 * Returns: `TRUE` if it was
 */
gboolean
firn_gobject_is_condemned (gpointer object)
{
  FirnRegistryGuard guard = firn_registry_lock ();
  const FirnObject *entry = firn_registry_find (object);
  gboolean is_condemned = entry != NULL && firn_entry_get_class (entry)->is_condemned;

  firn_registry_unlock (guard);
  return is_condemned;
}

/**
 * firn_gobject_weak_ref_get: (skip)
 * @weak_ref: a weak reference
 *
 * Does what `g_weak_ref_get()` does, but never returns an object that has been proved garbage.
 * Workers must use this for any object that may be on a cycle.
 *
 * Returns: (transfer full) (nullable): the object
 */
gpointer
firn_gobject_weak_ref_get (GWeakRef *weak_ref)
{
  GObject *object;

  g_return_val_if_fail (weak_ref != NULL, NULL);

  /* A proof that reads the count after this sees the reference. One that has read it already keeps
   * the lock until it has condemned the object. */
  object = g_weak_ref_get (weak_ref);
  if (object != NULL && firn_gobject_is_condemned (object))
    g_clear_object (&object);

  return object;
}

/**
 * firn_gobject_collect_on_this_thread:
 *
 * Makes the calling thread one that tracks and collects GObjects, as the process's first thread is
 * to begin with. From then on no other thread may change the declared fields of an object that this
 * one makes, unless within [func@gobject_begin_edit] or after adopting it with [func@gobject_track].
 */
void
firn_gobject_collect_on_this_thread (void)
{
  firn_registry_make_collecting_thread ();
}

/**
 * firn_gobject_begin_edit: (skip)
 * @object: (type GObject.Object): an object
 *
 * Keeps the object alive, and every collector from reading it, until the edit ends. A worker calls
 * this before it changes declared fields. No lock is held meanwhile, and edits nest.
 *
 * Returns: (transfer full): the edit, for `g_autoptr (FirnEdit)`
 */
FirnEdit *
firn_gobject_begin_edit (gpointer object)
{
  g_return_val_if_fail (G_IS_OBJECT (object), NULL);

  firn_ledger_hide (g_object_ref (object));
  return object;
}

/**
 * firn_edit_end: (skip)
 * @edit: (transfer full): an edit, begun on any thread
 *
 * Ends an edit.
 */
void
firn_edit_end (FirnEdit *edit)
{
  g_return_if_fail (G_IS_OBJECT (edit));

  firn_ledger_show (G_OBJECT (edit));
  g_object_unref (edit);
}

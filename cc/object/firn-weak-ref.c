/* SPDX-License-Identifier: MIT */

#include "object/firn-extras-private.h"
#include "scheduler/firn-thread-private.h"

/**
 * FirnWeakRef:
 *
 * A reference that does not keep its object alive.
 *
 * It reads `NULL` from the moment that the object's count reaches zero or the object is proved
 * garbage. It is itself a native object, shared by all who ask for one, so a field that holds one
 * is declared with `FIRN_REF()`.
 */

G_DEFINE_BOXED_TYPE (FirnWeakRef, firn_weak_ref, firn_weak_ref_ref, firn_weak_ref_unref)

static void
leave_target (FirnWeakRef *weak_ref)
{
  if (weak_ref->target != NULL)
    firn_extras_clear_weak_ref (firn_collector_get (), weak_ref->target);
}

static const FirnClass *weak_ref_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnWeakRef, weak_ref, FIRN_LAST_RELEASE (leave_target))

static gboolean
is_dying (FirnObject *object)
{
  FirnObject *whole = firn_object_get_whole (object);

  return !firn_object_is_held (whole) || (whole->state & FIRN_STATE_CONDEMNED) != 0;
}

/**
 * firn_weak_ref_new: (skip)
 * @object: (type Firn.Object): an object of the calling thread's
 *
 * Makes a weak reference to an object. This is not a safe point.
 *
 * Returns: (transfer full): the weak reference
 */
FirnWeakRef *
firn_weak_ref_new (gpointer object)
{
  FirnCollector *collector = firn_collector_get ();
  FirnExtras *extras;

  g_return_val_if_fail (FIRN_IS_THIS_THREADS (object), NULL);

  /* The program has it in hand outside the collector, so it has been revived. */
  if (!collector->schedule.running && firn_object_is_held (firn_object_get_whole (object)))
    firn_object_get_whole (object)->state &= ~FIRN_STATE_CONDEMNED;

  extras = firn_extras_ensure (collector, object);
  if (extras->weak_ref != NULL)
    return firn_ref (extras->weak_ref);

  collector->heap.head.n_made++;
  extras->weak_ref =
      (FirnWeakRef *) firn_object_allocate (collector, weak_ref_get_class (), sizeof (FirnWeakRef));
  extras->weak_ref->target = object;
  return extras->weak_ref;
}

/**
 * firn_weak_ref_ref: (skip)
 * @weak_ref: a weak reference
 *
 * Adds a reference to the weak reference itself.
 *
 * Returns: (transfer full): @weak_ref
 */
FirnWeakRef *
firn_weak_ref_ref (FirnWeakRef *weak_ref)
{
  return firn_object_ref (weak_ref);
}

/**
 * firn_weak_ref_unref: (skip)
 * @weak_ref: (transfer full): a weak reference
 *
 * Releases a reference to the weak reference itself.
 */
void
firn_weak_ref_unref (FirnWeakRef *weak_ref)
{
  firn_object_unref (weak_ref);
}

/**
 * firn_weak_ref_get: (skip)
 * @weak_ref: a weak reference of the calling thread's
 *
 * Gets the object, unless it is known to be dead.
 *
 * Returns: (type Firn.Object) (transfer full) (nullable): a new reference to the object
 */
gpointer
firn_weak_ref_get (FirnWeakRef *weak_ref)
{
  g_return_val_if_fail (FIRN_IS_THIS_THREADS (weak_ref), NULL);

  if (weak_ref->target == NULL || is_dying (weak_ref->target))
    return NULL;

  return firn_ref (weak_ref->target);
}

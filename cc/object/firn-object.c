/* SPDX-License-Identifier: MIT */

#include "object/firn-object-private.h"

#include "collector/firn-snow-white-private.h"
#include "object/firn-extras-private.h"
#include "scheduler/firn-scheduler-private.h"
#include "scheduler/firn-source-private.h"
#include "scheduler/firn-thread-private.h"

/* A full count moves half of itself to the extras, and an empty one takes that back. */
#define MAX_COUNT (G_MAXUINT32 / FIRN_STATE_ONE)
#define SPILL (MAX_COUNT / 2)

#define MAX_OBJECT_SIZE ((gsize) G_MAXSSIZE / 2)

G_STATIC_ASSERT (sizeof (FirnObject) == sizeof (gpointer) + 8);

G_DEFINE_BOXED_TYPE (FirnObject, firn_object, firn_object_ref, firn_object_unref)

guint64
firn_object_get_spilled_count (FirnCollector *collector, const FirnObject *object)
{
  return firn_extras_get (collector, object)->spilled_count;
}

/* Takes one from the count and says whether it is now zero. */
gboolean
firn_object_decrement (FirnCollector *collector, FirnObject *object)
{
  object->state -= FIRN_STATE_ONE;

  if (!firn_object_is_held (object) && (object->state & FIRN_STATE_SPILLED) != 0)
    {
      FirnExtras *extras = firn_extras_get (collector, object);

      object->state += SPILL * FIRN_STATE_ONE;
      extras->spilled_count -= SPILL;
      if (extras->spilled_count == 0)
        object->state &= ~FIRN_STATE_SPILLED;
    }

  return !firn_object_is_held (object);
}

/* The object still has its last reference meanwhile, so the hook may lend it to other code. */
static void
call_last_release_hooks (FirnCollector *collector, FirnObject *object)
{
  firn_extras_clear_weak_ref (collector, object);

  /* A hook may allocate, and that must not become work inside an unref. [safe-point] */
  collector->schedule.n_inhibitors++;
  firn_class_call_hooks (object, FIRN_DECLARES_LAST_RELEASE);
  collector->schedule.n_inhibitors--;
  firn_collector_note_user_call (collector);
}

void
firn_object_release_last (FirnCollector *collector, FirnObject *object)
{
  if (firn_object_has_trait (object, FIRN_TRAIT_LAST_RELEASE) &&
      (object->state & FIRN_STATE_SPILLED) == 0)
    call_last_release_hooks (collector, object);

  if (!firn_object_decrement (collector, object))
    firn_object_suspect (collector, object);
  else if (firn_object_has_trait (object, FIRN_TRAIT_PART))
    firn_object_release (collector, object->klass->get_owner (object)); /* [part] */
  else
    {
      firn_extras_clear_weak_ref (collector, object);
      if ((object->state & FIRN_STATE_SNOW_WHITE) == 0)
        firn_stack_push (&collector->snow_white, object);
      object->state |= FIRN_STATE_SNOW_WHITE;
    }
}

FirnObject *
firn_object_allocate (FirnCollector *collector, const FirnClass *klass, gsize size)
{
  FirnObject *cell =
      firn_heap_take (&collector->heap, size, firn_scheduler_get_allowance (collector));

  return firn_inline_init (cell, klass, size);
}

/**
 * firn_object_new: (skip)
 * @klass: the class
 * @size: the size in bytes, at least that of the class's structure
 *
 * Allocates a zeroed object with a count of one, or a part with a count of zero. As with
 * `g_malloc()`, running out of memory ends the program. `firn_new()` is the inline form.
 *
 * This is a safe point: the collector may run a slice first.
 *
 * Returns: (transfer full): the object
 */
gpointer
firn_object_new (const FirnClass *klass, gsize size)
{
  FirnCollector *collector = firn_collector_get ();
  FirnObject *cell;

  g_return_val_if_fail (klass != NULL, NULL);
  g_return_val_if_fail (size >= klass->size, NULL);

  if (size > MAX_OBJECT_SIZE)
    g_error ("Cannot allocate a %s: its size overflows", klass->name);

  cell = firn_heap_take_stocked (&collector->heap, size);
  if (cell == NULL)
    firn_scheduler_poll (collector);

  collector->heap.head.n_made++;
  return cell != NULL ? firn_inline_init (cell, klass, size)
                      : firn_object_allocate (collector, klass, size);
}

/**
 * firn_object_ref: (skip)
 * @object: (type Firn.Object): an object of the calling thread's
 *
 * Adds a reference, which revives the object if it is snow white. The count cannot overflow.
 * `firn_ref()` is the inline form.
 *
 * Returns: (type Firn.Object) (transfer full): @object
 */
gpointer
firn_object_ref (gpointer object)
{
  FirnObject *self = object;

  g_return_val_if_fail (FIRN_IS_THIS_THREADS (object), NULL);

  if (self->state / FIRN_STATE_ONE == MAX_COUNT)
    {
      firn_extras_ensure (firn_collector_get (), self)->spilled_count += SPILL;
      self->state = (self->state - SPILL * FIRN_STATE_ONE) | FIRN_STATE_SPILLED;
    }
  else if (!firn_object_is_held (self) && firn_object_has_trait (self, FIRN_TRAIT_PART))
    firn_inline_ref (self->klass->get_owner (self)); /* [part] */

  self->state = (self->state + FIRN_STATE_ONE) & ~FIRN_STATE_PURPLE;
  return self;
}

/**
 * firn_object_unref: (skip)
 * @object: (type Firn.Object) (transfer full): an object
 *
 * Releases a reference. Nothing is freed here: an object whose count reaches zero is freed at a
 * later safe point. On another thread than the owner, the release is forwarded to the owner.
 * `firn_unref()` is the inline form.
 */
void
firn_object_unref (gpointer object)
{
  FirnCollector *collector;

  g_return_if_fail (object != NULL);

  if (G_UNLIKELY (firn_inline_get_owner (object) != firn_inline_heap) &&
      firn_thread_forward_release (object))
    return;

  g_return_if_fail (firn_object_is_held (object));

  collector = (FirnCollector *) firn_inline_heap;
  firn_source_notice_work (collector);
  firn_object_release (collector, object);
}

/**
 * firn_object_get_class_name: (skip)
 * @object: (type Firn.Object): an object
 *
 * Gets the name of the object's C structure.
 *
 * Returns: the name
 */
const char *
firn_object_get_class_name (gconstpointer object)
{
  g_return_val_if_fail (object != NULL, NULL);

  return ((const FirnObject *) object)->klass->name;
}

/**
 * firn_object_is_a: (skip)
 * @object: (nullable): an object
 * @klass: a class
 *
 * Checks whether the object is of the class or of one derived from it.
 *
 * Returns: `TRUE` if it is; `FALSE` for `NULL`
 */
gboolean
firn_object_is_a (gconstpointer object, const FirnClass *klass)
{
  const FirnClass *ancestor = object != NULL ? ((const FirnObject *) object)->klass : NULL;

  while (ancestor != NULL && ancestor != klass)
    ancestor = ancestor->parent;

  return ancestor != NULL;
}

/**
 * firn_object_get_count: (skip)
 * @object: (type Firn.Object): an object of the calling thread's
 *
 * Gets the number of references to the object, for tests and debugging.
 *
 * Returns: the count
 */
guint64
firn_object_get_count (gconstpointer object)
{
  g_return_val_if_fail (FIRN_IS_THIS_THREADS (object), 0);

  return firn_object_read_count (firn_collector_get (), object);
}

/**
 * firn_object_is_condemned: (skip)
 * @object: (type Firn.Object): an object of the calling thread's
 *
 * Checks whether the object, or a part's owner, was proved garbage, as opposed to losing its last
 * reference. A table of uncounted pointers must not hand out a condemned object.
 *
 * Returns: `TRUE` if it was
 */
gboolean
firn_object_is_condemned (gconstpointer object)
{
  g_return_val_if_fail (FIRN_IS_THIS_THREADS (object), FALSE);

  return (firn_object_get_whole ((FirnObject *) object)->state & FIRN_STATE_CONDEMNED) != 0;
}

/**
 * firn_object_claim: (skip)
 * @object: (type Firn.Object): an object
 *
 * Checks whether the calling thread may use the object. If the thread that made it has ended, the
 * calling thread takes over all the objects that it left. `firn_claim()` is the inline form, for
 * a pointer that is known to be to a native object.
 *
 * Returns: `FALSE` if the object belongs to another thread, or is no native object at all
 */
gboolean
firn_object_claim (gconstpointer object)
{
  return firn_pages_contain (object) &&
         (firn_inline_get_owner (object) == firn_inline_heap || firn_thread_adopt (object));
}

/**
 * firn_object_set_cost: (skip)
 * @object: (type Firn.Object): an object of the calling thread's
 * @bytes: the memory that it owns outside itself
 * @resources: the number of scarce things, such as descriptors, that it owns
 *
 * Declares what an object holds, so that collections come before those things run out. The cost
 * replaces any earlier one, and ends when the object is freed.
 */
void
firn_object_set_cost (gpointer object, gsize bytes, guint resources)
{
  g_return_if_fail (FIRN_IS_THIS_THREADS (object));

  firn_extras_set_cost (firn_collector_get (), object, (FirnCost){ bytes, resources });
}

/**
 * firn_object_unsuspect: (skip)
 * @object: (type Firn.Object): an object of the calling thread's that is surely alive
 *
 * Un-purples an object. A can-skip hook may call this on what its own object holds.
 */
void
firn_object_unsuspect (gpointer object)
{
  g_return_if_fail (FIRN_IS_THIS_THREADS (object));

  ((FirnObject *) object)->state &= ~FIRN_STATE_PURPLE;
}

/**
 * firn_object_keep_for_generation: (skip)
 * @object: (type Firn.Object): an object of the calling thread's
 *
 * Holds a reference at least until [func@get_generation] changes. An object stamped with the
 * generation is then surely alive for as long as the stamp is current, and is a suspect again
 * afterwards.
 */
void
firn_object_keep_for_generation (gpointer object)
{
  FirnCollector *collector = firn_collector_get ();
  FirnObject *self = object;
  gboolean is_from_hook = collector->schedule.running && collector->phase != FIRN_PHASE_IDLE;

  g_return_if_fail (FIRN_IS_THIS_THREADS (object));

  /* Releasing it at the end would start a collection, which would call the hook again, and the
   * program would never rest. So it waits for a deep collection that comes for some other reason. */
  if (!is_from_hook)
    firn_stack_push (&collector->kept, firn_inline_ref (self));
  else if ((self->state & FIRN_STATE_RESTING) == 0)
    {
      firn_stack_push (&collector->resting, firn_inline_ref (self));
      self->state |= FIRN_STATE_RESTING;
    }
}

/**
 * firn_object_free_part: (skip)
 * @object: a part with a count of zero
 *
 * Frees a part. Its owner calls this, usually from its dismantler.
 */
void
firn_object_free_part (gpointer object)
{
  FirnCollector *collector = (FirnCollector *) firn_inline_heap;

  g_return_if_fail (object != NULL && firn_object_is_owned_by (object, collector));
  g_return_if_fail (firn_object_has_trait (object, FIRN_TRAIT_PART) &&
                    !firn_object_is_held (object));

  collector->stats.objects_freed++;
  firn_cell_retire (collector, object);
}

/* SPDX-License-Identifier: MIT */

/* An object's attachments are a chain. The first is held from its extras; or, for a part, wherever
 * its owner sees fit, since they must last as long as the owner does. */

#include "object/firn-extras-private.h"
#include "scheduler/firn-thread-private.h"

FIRN_IMPLEMENT_CLASS (FirnAttachment, firn_attachment, FIRN_KEPT_REF (next))

static FirnAttachment *
get_first (FirnObject *object)
{
  if ((object->state & FIRN_STATE_ATTACHED) == 0)
    return NULL;
  if (object->klass->get_attachments != NULL)
    return object->klass->get_attachments (object);

  return firn_extras_get (firn_collector_get (), object)->attachments;
}

/* Neither takes nor releases a reference. */
static void
set_first (FirnObject *object, FirnAttachment *first)
{
  if (object->klass->set_attachments != NULL)
    object->klass->set_attachments (object, first);
  else
    firn_extras_ensure (firn_collector_get (), object)->attachments = first;

  object->state &= ~(FIRN_STATE_ATTACHED | (object->klass->head.initial_state & FIRN_STATE_LEAF));
  object->state |= first != NULL ? FIRN_STATE_ATTACHED : 0;
}

/**
 * firn_object_attach: (skip)
 * @object: an object of the calling thread's; if it is a part, its class declares `FIRN_ATTACHMENTS()`
 * @attachment: one that is attached to nothing
 *
 * Has the object hold a reference to the attachment. This is not a safe point.
 */
void
firn_object_attach (gpointer object, FirnAttachment *attachment)
{
  FirnCollector *collector = firn_collector_get ();
  FirnObject *self = object;

  g_return_if_fail (FIRN_IS_THIS_THREADS (object) && FIRN_IS_THIS_THREADS (attachment));

  if (firn_object_has_trait (self, FIRN_TRAIT_PART) && self->klass->set_attachments == NULL)
    g_critical ("%s is a part and does not declare FIRN_ATTACHMENTS(), so what is attached to one "
                "lasts only while the part itself is held",
                self->klass->name);

  collector->schedule.n_inhibitors++;
  attachment->next = get_first (self);
  set_first (self, firn_ref (attachment));
  collector->schedule.n_inhibitors--;
}

/**
 * firn_object_detach: (skip)
 * @object: an object of the calling thread's
 * @attachment: one of its attachments
 *
 * Releases an attachment. This is not a safe point.
 */
void
firn_object_detach (gpointer object, FirnAttachment *attachment)
{
  FirnAttachment *first, **link = &first;

  g_return_if_fail (FIRN_IS_THIS_THREADS (object) && attachment != NULL);

  for (first = get_first (object); *link != attachment; link = &(*link)->next)
    g_return_if_fail (*link != NULL);

  *link = g_steal_pointer (&attachment->next);
  set_first (object, first);
  firn_unref (attachment);
}

/**
 * firn_object_find_attachment: (skip)
 * @object: an object of the calling thread's
 * @key: an attachment's key
 *
 * Finds an attachment.
 *
 * Returns: (transfer none) (nullable): the newest with that key
 */
FirnAttachment *
firn_object_find_attachment (gpointer object, gconstpointer key)
{
  FirnAttachment *attachment;

  g_return_val_if_fail (FIRN_IS_THIS_THREADS (object), NULL);

  attachment = get_first (object);
  while (attachment != NULL && attachment->key != key)
    attachment = attachment->next;

  return attachment;
}

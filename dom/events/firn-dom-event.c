/* SPDX-License-Identifier: MIT */

/* Events, and their way through the tree. */

#include "events/firn-dom-watch-private.h"

/**
 * FirnDomEvent:
 *
 * Something that has happened at a node. It is a native object.
 */
struct _FirnDomEvent
{
  FirnObject base;
  FirnDomNode *target;
  GVariant *detail;
  FirnDomEventFlags flags;
  FirnDomEventPhase phase;
  gboolean is_stopped;
  gboolean is_stopped_at_once;
  gboolean is_prevented;
  char name[];
};

G_DEFINE_BOXED_TYPE (FirnDomEvent, firn_dom_event, firn_object_ref, firn_object_unref)

static const FirnClass *event_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnDomEvent, event, FIRN_REF (target), FIRN_OWNED (detail, g_variant_unref))

/**
 * firn_dom_event_new:
 * @name: its name, which the DOM calls its type
 * @flags: how it behaves
 * @detail: (nullable): any data for its listeners; a floating reference is taken
 *
 * Makes an event. This is a safe point.
 *
 * Returns: (transfer full): the event
 */
FirnDomEvent *
firn_dom_event_new (const char *name, FirnDomEventFlags flags, GVariant *detail)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor =
      firn_inhibit (); /* a finalizer could free borrowed text */
  FirnDomEvent *self;

  g_return_val_if_fail (name != NULL, NULL);

  self = firn_new_trailing (FirnDomEvent, event, name, strlen (name) + 1);
  memcpy (self->name, name, strlen (name) + 1);
  self->flags = flags;
  self->detail = detail != NULL ? g_variant_ref_sink (detail) : NULL;
  return self;
}

/**
 * firn_dom_event_get_name:
 * @event: an event
 *
 * Gets the name.
 *
 * Returns: the name
 */
const char *
firn_dom_event_get_name (FirnDomEvent *event)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (event), NULL);

  return event->name;
}

/**
 * firn_dom_event_get_detail:
 * @event: an event
 *
 * Gets the data that the event was made with.
 *
 * Returns: (transfer none) (nullable): the data
 */
GVariant *
firn_dom_event_get_detail (FirnDomEvent *event)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (event), NULL);

  return event->detail;
}

/**
 * firn_dom_event_get_target:
 * @event: an event
 *
 * Gets the node that the event was last dispatched at, which it holds.
 *
 * Returns: (transfer none) (nullable): the node
 */
FirnDomNode *
firn_dom_event_get_target (FirnDomEvent *event)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (event), NULL);

  return event->target;
}

/**
 * firn_dom_event_get_phase:
 * @event: an event
 *
 * Gets where the event is on its way.
 *
 * Returns: the phase
 */
FirnDomEventPhase
firn_dom_event_get_phase (FirnDomEvent *event)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (event), FIRN_DOM_PHASE_NONE);

  return event->phase;
}

/**
 * firn_dom_event_stop_propagation:
 * @event: an event
 *
 * Lets the event go no further than the present node's listeners.
 */
void
firn_dom_event_stop_propagation (FirnDomEvent *event)
{
  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (event));

  event->is_stopped = TRUE;
}

/**
 * firn_dom_event_stop_immediate_propagation:
 * @event: an event
 *
 * Lets the event go to no other listener.
 */
void
firn_dom_event_stop_immediate_propagation (FirnDomEvent *event)
{
  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (event));

  event->is_stopped = event->is_stopped_at_once = TRUE;
}

/**
 * firn_dom_event_prevent_default:
 * @event: an event
 *
 * Tells whoever dispatched a cancelable event not to go on with what it announces.
 */
void
firn_dom_event_prevent_default (FirnDomEvent *event)
{
  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (event));

  event->is_prevented = (event->flags & FIRN_DOM_EVENT_CANCELABLE) != 0;
}

/**
 * firn_dom_event_get_default_prevented:
 * @event: an event
 *
 * Gets whether a listener has prevented the default action.
 *
 * Returns: `TRUE` if one has
 */
gboolean
firn_dom_event_get_default_prevented (FirnDomEvent *event)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (event), FALSE);

  return event->is_prevented;
}

static void
visit (FirnDomEvent *self, FirnDomNode *node, gboolean captures)
{
  g_autoptr (GPtrArray) listeners =
      self->is_stopped ? NULL : firn_dom_list_listeners (node, self->name, captures);

  if (listeners == NULL)
    return;

  self->phase = node == self->target ? FIRN_DOM_PHASE_AT_TARGET
                : captures           ? FIRN_DOM_PHASE_CAPTURING
                                     : FIRN_DOM_PHASE_BUBBLING;
  for (guint i = listeners->len; i > 0 && !self->is_stopped_at_once; i--)
    firn_dom_listener_call (listeners->pdata[i - 1], self);
}

/* The path is fixed and held beforehand, so listeners may do as they like with the tree. */
static void
travel (FirnDomEvent *self)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new_full (16, firn_object_unref);

  for (FirnDomNode *node = self->target; node != NULL; node = node->parent)
    g_ptr_array_add (path, firn_ref (node));

  for (guint i = path->len; i > 0; i--)
    visit (self, path->pdata[i - 1], TRUE);
  for (guint i = 0; i < ((self->flags & FIRN_DOM_EVENT_BUBBLES) != 0 ? path->len : 1); i++)
    visit (self, path->pdata[i], FALSE);
}

static gboolean
is_awaited (const FirnDomEvent *self)
{
  const FirnDomNode *node = self->target;

  while (node != NULL && !(node->has_annex && firn_dom_has_listener (node, self->name)))
    node = node->parent;

  return node != NULL;
}

/**
 * firn_dom_node_dispatch_event:
 * @node: the target
 * @event: an event that is not being dispatched
 *
 * Calls the capturing listeners from the root down to the target, and then the others from the target up.
 * Those of one node are called in the order that they were added. This is a safe point.
 *
 * Returns: `FALSE` if a listener prevented the default action
 */
gboolean
firn_dom_node_dispatch_event (FirnDomNode *node, FirnDomEvent *event)
{
  g_autoptr (FirnDomEvent) self = NULL;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (event), FALSE);
  g_return_val_if_fail (event->phase == FIRN_DOM_PHASE_NONE, FALSE);

  self = firn_ref (event);
  self->phase = FIRN_DOM_PHASE_CAPTURING;
  firn_set (&self->target, node);
  if (is_awaited (self))
    travel (self);

  self->phase = FIRN_DOM_PHASE_NONE;
  self->is_stopped = self->is_stopped_at_once = FALSE;
  return !self->is_prevented;
}

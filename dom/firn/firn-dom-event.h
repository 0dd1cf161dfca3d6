/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_EVENT (firn_dom_event_get_type ())

typedef struct _FirnDomEvent FirnDomEvent;

/**
 * FirnDomEventFlags:
 * @FIRN_DOM_EVENT_DEFAULT: neither
 * @FIRN_DOM_EVENT_BUBBLES: after its target, it goes to the target's ancestors
 * @FIRN_DOM_EVENT_CANCELABLE: a listener may prevent its default action
 *
 * How an event behaves.
 */
typedef enum
{
  FIRN_DOM_EVENT_DEFAULT = 0,
  FIRN_DOM_EVENT_BUBBLES = 1 << 0,
  FIRN_DOM_EVENT_CANCELABLE = 1 << 1,
} FirnDomEventFlags;

/**
 * FirnDomEventPhase:
 * @FIRN_DOM_PHASE_NONE: it is not being dispatched
 * @FIRN_DOM_PHASE_CAPTURING: it is on its way down to the target
 * @FIRN_DOM_PHASE_AT_TARGET: it is at the target
 * @FIRN_DOM_PHASE_BUBBLING: it is on its way up again
 *
 * Where an event is.
 */
typedef enum
{
  FIRN_DOM_PHASE_NONE,
  FIRN_DOM_PHASE_CAPTURING,
  FIRN_DOM_PHASE_AT_TARGET,
  FIRN_DOM_PHASE_BUBBLING,
} FirnDomEventPhase;

/**
 * FirnDomListenFlags:
 * @FIRN_DOM_LISTEN_DEFAULT: at the target and while bubbling, any number of times
 * @FIRN_DOM_LISTEN_CAPTURE: on the event's way down instead
 * @FIRN_DOM_LISTEN_ONCE: only for the first event
 *
 * When a listener is called.
 */
typedef enum
{
  FIRN_DOM_LISTEN_DEFAULT = 0,
  FIRN_DOM_LISTEN_CAPTURE = 1 << 0,
  FIRN_DOM_LISTEN_ONCE = 1 << 1,
} FirnDomListenFlags;

/**
 * FirnDomListenerFunc:
 * @node: the node that the listener is on
 * @event: the event
 * @user_data: (closure): the listener's data
 *
 * Handles an event. It may edit the tree, or drop it.
 */
typedef void (*FirnDomListenerFunc) (FirnDomNode *node, FirnDomEvent *event, gpointer user_data);

FIRN_API GType firn_dom_event_get_type (void);
FIRN_API FirnDomEvent *
firn_dom_event_new (const char *name, FirnDomEventFlags flags, GVariant *detail);
FIRN_API const char *firn_dom_event_get_name (FirnDomEvent *event);
FIRN_API GVariant *firn_dom_event_get_detail (FirnDomEvent *event);
FIRN_API FirnDomNode *firn_dom_event_get_target (FirnDomEvent *event);
FIRN_API FirnDomEventPhase firn_dom_event_get_phase (FirnDomEvent *event);
FIRN_API void firn_dom_event_stop_propagation (FirnDomEvent *event);
FIRN_API void firn_dom_event_stop_immediate_propagation (FirnDomEvent *event);
FIRN_API void firn_dom_event_prevent_default (FirnDomEvent *event);
FIRN_API gboolean firn_dom_event_get_default_prevented (FirnDomEvent *event);

FIRN_API guint64 firn_dom_node_add_event_listener (FirnDomNode *node,
                                                   const char *name,
                                                   FirnDomListenFlags flags,
                                                   GCancellable *cancellable,
                                                   FirnDomListenerFunc function,
                                                   gpointer user_data,
                                                   GDestroyNotify destroy);
FIRN_API gboolean firn_dom_node_remove_event_listener (FirnDomNode *node, guint64 id);
FIRN_API gboolean firn_dom_node_dispatch_event (FirnDomNode *node, FirnDomEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomEvent, firn_object_unref)

G_END_DECLS

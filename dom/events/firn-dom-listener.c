/* SPDX-License-Identifier: MIT */

/* Event listeners. */

#include "events/firn-dom-watch-private.h"

typedef struct _FirnDomTripwire FirnDomTripwire;

typedef struct
{
  FirnDomWatch watch;
  guint64 id;
  GCancellable *cancellable;
  gulong handler;
  FirnDomTripwire *tripwire; /* not counted */
  char name[];
} FirnDomListener;

/* Any thread may cancel, and all that it may do to a native object is to release it. So the
 * cancellable holds one of these, whose last release removes the listener on the owner's thread. */
struct _FirnDomTripwire
{
  FirnObject base;
  FirnDomListener *listener; /* not counted */
};

static void
traverse_nothing (FirnDomListener *self, FirnVisitor *visitor)
{
}

/* As an unlink callback, it comes before the cancellable is released. */
static void
disconnect_cancellable (FirnDomListener *self)
{
  if (self->tripwire != NULL)
    ((FirnDomTripwire *) g_steal_pointer (&self->tripwire))->listener = NULL;
  if (self->cancellable != NULL)
    g_clear_signal_handler (&self->handler, self->cancellable);
}

static char *
dup_label (FirnDomListener *self)
{
  return g_strdup_printf ("a listener for \"%s\"", self->name);
}

FIRN_DEFINE_CLASS (FirnDomListener,
                   listener,
                   FIRN_LABEL (dup_label),
                   FIRN_PARENT (firn_dom_watch),
                   FIRN_TRAVERSE (traverse_nothing, disconnect_cancellable),
                   FIRN_GOBJECT_REF (cancellable))

/* Takes it while it is on a node, which holds it. */
static void
remove_listener (FirnDomListener *unheld)
{
  g_autoptr (FirnDomListener) self = firn_ref (unheld);

  disconnect_cancellable (self);
  firn_dom_watch_detach (&self->watch);
  firn_dom_callback_end (self->watch.callback);
}

static void
trip (FirnDomTripwire *self)
{
  FirnDomListener *listener = g_steal_pointer (&self->listener);

  if (listener == NULL)
    return;

  listener->tripwire = NULL;
  if (listener->watch.node == NULL)
    return;

  /* This may be within an allocation, so a GObject is left for the collector to release. */
  firn_ref (listener);
  firn_dom_watch_detach (&listener->watch);
  firn_dom_callback_cut (listener->watch.callback);
  firn_unref (listener);
}

FIRN_DEFINE_CLASS (FirnDomTripwire, tripwire, FIRN_LAST_RELEASE (trip))

static void
release_tripwire (GCancellable *cancellable, gpointer *slot)
{
  FirnDomTripwire *tripwire = __atomic_exchange_n (slot, NULL, __ATOMIC_ACQ_REL);

  if (tripwire != NULL)
    firn_object_unref (tripwire);
}

static void
free_slot (gpointer slot, GClosure *closure)
{
  release_tripwire (NULL, slot);
  g_free (slot);
}

static void
connect_cancellable (FirnDomListener *self, GCancellable *cancellable)
{
  gpointer *slot = g_new (gpointer, 1);

  *slot = self->tripwire = tripwire_new ();
  self->tripwire->listener = self;
  self->cancellable = g_object_ref (cancellable);
  self->handler = g_signal_connect_data (cancellable, "cancelled", G_CALLBACK (release_tripwire),
                                         slot, free_slot, G_CONNECT_DEFAULT);
}

/**
 * firn_dom_node_add_event_listener:
 * @node: a node
 * @name: the name of the events to listen for
 * @flags: when to be called
 * @cancellable: (nullable): removes the listener when it is cancelled
 * @function: (scope notified) (closure user_data) (destroy destroy): the function to call
 * @user_data: (nullable): its data
 * @destroy: (nullable): releases the data, when the listener is removed or its node is freed
 *
 * Adds a listener. If @destroy is `g_object_unref()`, `firn_object_unref()`,
 * [method@Node.unref] or that of a payload type, then the data may refer back into the tree, and the
 * cycle is collected. This is a safe point.
 *
 * Returns: the listener's id, which is never 0
 */
guint64
firn_dom_node_add_event_listener (FirnDomNode *node,
                                  const char *name,
                                  FirnDomListenFlags flags,
                                  GCancellable *cancellable,
                                  FirnDomListenerFunc function,
                                  gpointer user_data,
                                  GDestroyNotify destroy)
{
  static guint64 last_id;
  FirnDomListener *self;
  FirnInhibitor *inhibitor;
  guint64 id;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && name != NULL && function != NULL, 0);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), 0);

  inhibitor = firn_dom_begin_edit (node);
  self = firn_new_trailing (FirnDomListener, listener, name, strlen (name) + 1);
  memcpy (self->name, name, strlen (name) + 1);
  self->id = id = __atomic_add_fetch (&last_id, 1, __ATOMIC_RELAXED);
  self->watch.flags = flags;
  self->watch.callback =
      firn_dom_callback_alloc (firn_dom_callback_get_class (), sizeof (FirnDomCallback),
                               G_CALLBACK (function), user_data, destroy);
  firn_dom_watch_attach (&self->watch, node);

  if (cancellable != NULL)
    connect_cancellable (self, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    remove_listener (self);

  firn_dom_end_edit (node, inhibitor);
  return id;
}

static FirnDomListener *
as_listener (FirnDomWatch *watch)
{
  return watch->base.klass == listener_get_class () ? (FirnDomListener *) watch : NULL;
}

/**
 * firn_dom_node_remove_event_listener:
 * @node: a node
 * @id: what [method@Node.add_event_listener] returned
 *
 * Removes a listener, which is not called again even for an event that is under way. This is a safe point.
 *
 * Returns: `TRUE` if the node still had it
 */
gboolean
firn_dom_node_remove_event_listener (FirnDomNode *node, guint64 id)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), FALSE);

  for (FirnDomWatch *watch = firn_dom_first_watch (node); watch != NULL; watch = watch->next)
    if (as_listener (watch) != NULL && as_listener (watch)->id == id)
      {
        remove_listener (as_listener (watch));
        return TRUE;
      }

  return FALSE;
}

static gboolean
listens_for (FirnDomWatch *watch, const char *name)
{
  const FirnDomListener *listener = as_listener (watch);

  return listener != NULL && g_str_equal (listener->name, name);
}

gboolean
firn_dom_has_listener (const FirnDomNode *node, const char *name)
{
  FirnDomWatch *watch = firn_dom_first_watch (node);

  while (watch != NULL && !listens_for (watch, name))
    watch = watch->next;

  return watch != NULL;
}

/* Returns references, the newest first; or NULL for none. */
GPtrArray *
firn_dom_list_listeners (const FirnDomNode *node, const char *name, gboolean captures)
{
  GPtrArray *listeners = NULL;

  for (FirnDomWatch *watch = firn_dom_first_watch (node); watch != NULL; watch = watch->next)
    if (((watch->flags & FIRN_DOM_LISTEN_CAPTURE) != 0) == captures && listens_for (watch, name))
      {
        if (listeners == NULL)
          listeners = g_ptr_array_new_with_free_func (firn_object_unref);
        g_ptr_array_add (listeners, firn_ref (watch));
      }

  return listeners;
}

/* The caller holds the listener and its node. */
void
firn_dom_listener_call (FirnDomWatch *watch, FirnDomEvent *event)
{
  FirnDomCallback *callback = watch->callback;
  FirnDomListenerFunc function = (FirnDomListenerFunc) callback->function;
  FirnDomNode *node = watch->node;

  if (g_cancellable_is_cancelled (as_listener (watch)->cancellable) ||
      !firn_dom_callback_enter (callback))
    return;

  if ((watch->flags & FIRN_DOM_LISTEN_ONCE) != 0)
    remove_listener (as_listener (watch));

  function (node, event, callback->data);
  firn_dom_callback_leave (callback);
}

/* SPDX-License-Identifier: MIT */

/* A user's function with its data, which is an edge if its destroy function shows what it is. */

#include "events/firn-dom-watch-private.h"

static void
traverse_payload (FirnDomCallback *self, FirnVisitor *visitor)
{
  if (self->destroy != NULL)
    firn_visitor_add_data (visitor, self->data, self->destroy, "data", FIRN_EDGE_DEFAULT);
}

static void
release_payload (FirnDomCallback *self)
{
  GDestroyNotify destroy = self->destroy;

  self->function = NULL;
  self->destroy = NULL;
  if (destroy != NULL)
    destroy (self->data);
}

FIRN_IMPLEMENT_CLASS (FirnDomCallback,
                      firn_dom_callback,
                      FIRN_GOBJECT_REF (object),
                      FIRN_TRAVERSE (traverse_payload, release_payload),
                      FIRN_PLUMBING)

static gboolean
releases_object (GDestroyNotify destroy)
{
  return destroy == g_object_unref || destroy == firn_object_unref || destroy == firn_any_unref ||
         destroy == (GDestroyNotify) firn_dom_node_unref;
}

/* For the class of callbacks, or one that is derived from it. */
gpointer
firn_dom_callback_alloc (const FirnClass *klass,
                         gsize size,
                         GCallback function,
                         gpointer data,
                         GDestroyNotify destroy)
{
  FirnDomCallback *self = firn_alloc (klass, size);

  self->function = function;
  self->data = data;
  if (releases_object (destroy))
    self->object = data;
  else
    self->destroy = destroy;

  return self;
}

static void
release_data_if_ended (FirnDomCallback *self)
{
  if (self->function != NULL || self->n_calls > 0)
    return;

  g_clear_pointer (&self->object, firn_any_unref);
  release_payload (self);
}

/* Returns FALSE if it is not to be called. Otherwise it and its data last until it is left. */
gboolean
firn_dom_callback_enter (FirnDomCallback *callback)
{
  if (callback->function == NULL)
    return FALSE;

  firn_ref (callback)->n_calls++;
  return TRUE;
}

void
firn_dom_callback_leave (FirnDomCallback *callback)
{
  callback->n_calls--;
  release_data_if_ended (callback);
  firn_unref (callback);
}

/* The caller holds it. */
void
firn_dom_callback_end (FirnDomCallback *callback)
{
  callback->function = NULL;
  release_data_if_ended (callback);
}

/* The same, but an object stays until the callback is freed. */
void
firn_dom_callback_cut (FirnDomCallback *callback)
{
  callback->function = NULL;
  if (callback->n_calls == 0)
    release_payload (callback);
}

/* SPDX-License-Identifier: MIT */

/* A watch ties a callback to a node: it is a listener, or one of an observer's registrations.
 *
 *   annex ──▶ watch ──▶ watch ──▶ …        (the newest first)
 *               └──▶ callback ┄┄▶ the user's data
 *
 * Unlinking cuts only the last of those edges, and the callback is then never called. */

#pragma once

#include "tree/firn-dom-node-private.h"

typedef struct
{
  FirnObject base;
  GCallback function; /* NULL once it has ended */
  gpointer data;
  FirnObject *object;     /* the data, if that is a reference to an object */
  GDestroyNotify destroy; /* if it is not */
  guint n_calls;          /* that are under way */
} FirnDomCallback;

struct _FirnDomWatch
{
  FirnObject base;
  FirnDomWatch *next;
  FirnDomWatch **link; /* the field that holds this one */
  FirnDomNode *node;   /* not counted; NULL once either has left the other */
  FirnDomCallback *callback;
  guint flags;
};

/* firn-dom-callback.c */
FIRN_DECLARE_CLASS (FirnDomCallback, firn_dom_callback)

gpointer firn_dom_callback_alloc (const FirnClass *klass,
                                  gsize size,
                                  GCallback function,
                                  gpointer data,
                                  GDestroyNotify destroy);
gboolean firn_dom_callback_enter (FirnDomCallback *callback);
void firn_dom_callback_leave (FirnDomCallback *callback);
void firn_dom_callback_end (FirnDomCallback *callback);
void firn_dom_callback_cut (FirnDomCallback *callback);

/* firn-dom-watch.c */
FIRN_DECLARE_CLASS (FirnDomWatch, firn_dom_watch)

void firn_dom_watch_attach (FirnDomWatch *watch, FirnDomNode *node);
void firn_dom_watch_detach (FirnDomWatch *watch);
void firn_dom_watches_orphan (FirnDomWatch *first);

/* firn-dom-listener.c */
gboolean firn_dom_has_listener (const FirnDomNode *node, const char *name);
GPtrArray *firn_dom_list_listeners (const FirnDomNode *node, const char *name, gboolean captures);
void firn_dom_listener_call (FirnDomWatch *watch, FirnDomEvent *event);

/* firn-dom-observer.c. The collector is inhibited, and a child is in its place. */
void firn_dom_note_child_change (FirnDomNode *child, gboolean is_added);
void
firn_dom_note_value_change (FirnDomNode *node, const FirnDomName *attribute, const char *old_value);

static inline FirnDomWatch *
firn_dom_first_watch (const FirnDomNode *node)
{
  return node->has_annex ? node->annex->watches : NULL;
}

static inline gboolean
firn_dom_may_be_observed (const FirnDomNode *node)
{
  return firn_dom_tree_of (node)->observed != 0;
}

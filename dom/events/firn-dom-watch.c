/* SPDX-License-Identifier: MIT */

/* A node's chain of watches. */

#include "events/firn-dom-watch-private.h"

FIRN_IMPLEMENT_CLASS (FirnDomWatch,
                      firn_dom_watch,
                      FIRN_KEPT_REF (callback),
                      FIRN_KEPT_REF (next),
                      FIRN_PLUMBING)

/* With the collector inhibited. */
/* Takes the reference, so that the watch does not become a suspect; the edit makes the node one. */
void
firn_dom_watch_attach (FirnDomWatch *watch, FirnDomNode *node)
{
  FirnDomAnnex *annex = firn_dom_annex_ensure (node);

  watch->node = node;
  watch->link = &annex->watches;
  watch->next = annex->watches;
  if (watch->next != NULL)
    watch->next->link = &watch->next;
  annex->watches = watch;
}

/* It may be called while the tree is being taken apart, so it takes no reference to the node. */
void
firn_dom_watch_detach (FirnDomWatch *watch)
{
  FirnDomNode *node = g_steal_pointer (&watch->node);
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();

  if (node == NULL)
    return;

  if (watch->next != NULL)
    watch->next->link = watch->link;
  *watch->link = g_steal_pointer (&watch->next);
  firn_dom_annex_remove_if_empty (node);
  firn_unref (watch);
}

/* Their node is being freed. */
void
firn_dom_watches_orphan (FirnDomWatch *first)
{
  for (FirnDomWatch *watch = first; watch != NULL; watch = watch->next)
    watch->node = NULL;
}

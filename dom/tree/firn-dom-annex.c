/* SPDX-License-Identifier: MIT */

/* What only a few nodes have. A tree holds its annexes as a chain, so that a collection can pause
 * between any two. Unlinking clears only the user data and the callbacks' objects, so the tree stays whole for any code that
 * still has one of its nodes. */

#include "events/firn-dom-watch-private.h"

static gboolean
is_surely_alive (FirnDomAnnex *annex)
{
  return annex->tree != NULL && firn_dom_tree_is_surely_alive (annex->tree);
}

static void
free_weak_refs (GSList *weak_refs)
{
  g_slist_free_full (weak_refs, (GDestroyNotify) firn_weak_ref_unref);
}

static char *
dup_label (FirnDomAnnex *annex)
{
  return g_strdup ("a node's user data");
}

FIRN_DEFINE_CLASS (FirnDomAnnex,
                   annex,
                   FIRN_GOBJECT_REF (user_data),
                   FIRN_KEPT_REF (attachments),
                   FIRN_KEPT_REF (watches),
                   FIRN_KEPT_REF (next),
                   FIRN_OWNED (attribute_nodes, free_weak_refs),
                   FIRN_CAN_SKIP_IN_CC (is_surely_alive),
                   FIRN_PLUMBING,
                   FIRN_LABEL (dup_label))

/* Takes over the caller's reference. */
static void
join_chain (FirnDomAnnex *annex, FirnDomTree *tree)
{
  annex->tree = tree;
  annex->link = &tree->annexes;
  annex->next = tree->annexes;
  if (annex->next != NULL)
    annex->next->link = &annex->next;
  tree->annexes = annex;
  tree->observed |= annex->observed;
}

/* Gives the chain's reference to the caller. */
static void
leave_chain (FirnDomAnnex *annex)
{
  if (annex->next != NULL)
    annex->next->link = annex->link;
  *annex->link = g_steal_pointer (&annex->next);
  annex->tree = NULL;
}

void
firn_dom_annex_move (FirnDomAnnex *annex, FirnDomTree *tree)
{
  leave_chain (annex);
  join_chain (annex, tree);
}

/* The user data goes with the annex, at a safe point that suits it. */
void
firn_dom_annex_remove (FirnDomNode *node)
{
  g_autoptr (FirnDomAnnex) annex = node->annex;

  firn_dom_watches_orphan (annex->watches);
  node->tree = annex->tree;
  node->has_annex = FALSE;
  leave_chain (annex);
}

/* With collection inhibited. */
FirnDomAnnex *
firn_dom_annex_ensure (FirnDomNode *node)
{
  if (!node->has_annex)
    {
      FirnDomAnnex *annex = annex_new ();

      join_chain (annex, node->tree);
      node->annex = annex;
      node->has_annex = TRUE;
    }

  return node->annex;
}

void
firn_dom_annex_remove_if_empty (FirnDomNode *node)
{
  if (node->has_annex && node->annex->user_data == NULL && node->annex->attachments == NULL &&
      node->annex->watches == NULL && node->annex->attribute_nodes == NULL)
    firn_dom_annex_remove (node);
}

FirnAttachment *
firn_dom_annex_get_attachments (FirnDomNode *node)
{
  return node->has_annex ? node->annex->attachments : NULL;
}

void
firn_dom_annex_set_attachments (FirnDomNode *node, FirnAttachment *first)
{
  firn_dom_annex_ensure (node)->attachments = first;
  firn_dom_annex_remove_if_empty (node);
}

/**
 * firn_dom_node_set_user_data: (skip)
 * @node: a node
 * @object: (nullable): a GObject or a native object, which may be a node
 *
 * Makes the node hold a reference to an object. If the object refers back into the tree, the cycle
 * is collected. This is a safe point.
 */
void
firn_dom_node_set_user_data (FirnDomNode *node, gpointer object)
{
  FirnInhibitor *inhibitor;
  gpointer old_object;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (node));
  g_return_if_fail (object == NULL || firn_any_claim (object));

  inhibitor = firn_dom_begin_edit (node);

  old_object = node->has_annex ? g_steal_pointer (&node->annex->user_data) : NULL;
  if (object != NULL)
    firn_dom_annex_ensure (node)->user_data = firn_any_ref (object);
  firn_dom_annex_remove_if_empty (node);

  /* The edit is complete, so a GObject's dispose may use the tree. */
  g_clear_pointer (&old_object, firn_any_unref);
  firn_dom_end_edit (node, inhibitor);
}

/**
 * firn_dom_node_get_user_data: (skip)
 * @node: a node
 *
 * Gets the object that the node holds.
 *
 * Returns: (transfer none) (nullable): the object
 */
gpointer
firn_dom_node_get_user_data (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return node->has_annex ? node->annex->user_data : NULL;
}

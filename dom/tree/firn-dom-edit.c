/* SPDX-License-Identifier: MIT */

/* Inserting and removing nodes. */

#include "events/firn-dom-watch-private.h"

static void
unlink_node (FirnDomNode *node)
{
  FirnDomNode **first = &((FirnDomParent *) node->parent)->first_child;
  FirnDomDocument *document = firn_dom_document_of (node);

  document->n_removals++;
  if (document->iterators.length > 0)
    firn_dom_iterators_step_aside (document, node);
  if (firn_dom_may_be_observed (node))
    firn_dom_note_child_change (node, FALSE);

  (node->next != NULL ? node->next : *first)->previous = node->previous;
  if (node == *first)
    *first = node->next;
  else
    node->previous->next = node->next;

  node->parent = node->next = node->previous = NULL;
}

/* Makes the node the root of a tree, if it is not. */
void
firn_dom_detach (FirnDomNode *node)
{
  g_autoptr (FirnDomTree) tree = NULL;
  g_autoptr (FirnDomTree) spare = NULL;

  if (node->parent == NULL)
    return;

  tree = firn_ref (firn_dom_tree_of (node));
  spare = firn_dom_tree_new (NULL);
  firn_dom_ids_update_subtree (node, -1);
  unlink_node (node);
  firn_dom_tree_split (tree, node, spare);
}

static const FirnDomName *
adopt_name (FirnDomDocument *document, const FirnDomName *name)
{
  return firn_dom_names_intern (&document->names, name->uri, name->prefix, name->local);
}

void
firn_dom_adopt_names (FirnDomDocument *document, FirnDomNode *root)
{
  for (FirnDomNode *node = root; node != NULL; node = firn_dom_following (node, root))
    if (node->type == FIRN_DOM_NODE_ELEMENT)
      {
        FirnDomElement *element = (FirnDomElement *) node;
        FirnDomAttribute *attributes = firn_dom_element_get_attributes (element);

        element->name = adopt_name (document, element->name);
        for (guint i = 0; i < node->length; i++)
          attributes[i].name = adopt_name (document, attributes[i].name);
      }
}

/* For the root of a detached tree. */
static void
change_document (FirnDomNode *root, FirnDomDocument *document)
{
  FirnDomDocument *old_document = firn_dom_document_of (root);

  if (old_document == document)
    return;

  firn_dom_adopt_names (document, root);
  firn_set (&firn_dom_tree_of (root)->document, &document->parent.node);
  firn_dom_iterators_follow_adoption (old_document);
}

/* Brings the root of another tree into the parent's, ready to be linked. */
static void
bring_in (FirnDomNode *parent, FirnDomNode *node)
{
  g_autoptr (FirnDomTree) tree = firn_ref (firn_dom_tree_of (parent));
  g_autoptr (FirnDomTree) other = firn_ref (firn_dom_tree_of (node));

  change_document (node, firn_dom_document_of (parent));
  firn_dom_tree_join (tree, other);
}

static void
insert_one (FirnDomNode *parent, FirnDomNode *unheld, FirnDomNode *child)
{
  g_autoptr (FirnDomNode) node = firn_ref (unheld);
  gboolean is_from_outside = firn_dom_tree_of (node) != firn_dom_tree_of (parent);

  if (!is_from_outside)
    unlink_node (node);
  else
    {
      firn_dom_detach (node);
      bring_in (parent, node);
    }

  firn_dom_link (parent, node, child);
  if (is_from_outside)
    firn_dom_ids_update_subtree (node, 1);
  if (firn_dom_may_be_observed (parent))
    firn_dom_note_child_change (node, TRUE);
}

void
firn_dom_insert (FirnDomNode *parent, FirnDomNode *node, FirnDomNode *child)
{
  g_autoptr (FirnDomNode) held = firn_ref (parent);

  if (node->type != FIRN_DOM_NODE_DOCUMENT_FRAGMENT)
    insert_one (held, node, node != child ? child : node->next);

  while (node->type == FIRN_DOM_NODE_DOCUMENT_FRAGMENT && firn_dom_first_child (node) != NULL)
    insert_one (held, firn_dom_first_child (node), child);
}

/**
 * firn_dom_node_insert_before:
 * @parent: an element, a document or a fragment
 * @node: the node to insert, which leaves its old place and, if need be, its old document
 * @child: (nullable): the child to insert before, or `NULL` to append
 * @error: return location for an error
 *
 * Inserts a node, or a fragment's children. The caller keeps its own reference. This is a safe point.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_insert_before (FirnDomNode *parent,
                             FirnDomNode *node,
                             FirnDomNode *child,
                             GError **error)
{
  FirnInhibitor *inhibitor;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (parent), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), FALSE);
  g_return_val_if_fail (child == NULL || FIRN_DOM_IS_THIS_THREADS (child), FALSE);

  if (!firn_dom_check_insertion (parent, node, child, FALSE, error))
    return FALSE;

  inhibitor = firn_dom_begin_edit (node);
  firn_dom_insert (parent, node, child);
  firn_dom_end_edit (node, inhibitor);
  return TRUE;
}

/**
 * firn_dom_node_append_child:
 * @parent: an element, a document or a fragment
 * @node: the node to append
 * @error: return location for an error
 *
 * Inserts a node after the last child, as [method@Node.insert_before] does.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_append_child (FirnDomNode *parent, FirnDomNode *node, GError **error)
{
  return firn_dom_node_insert_before (parent, node, NULL, error);
}

/**
 * firn_dom_node_remove:
 * @node: a node
 *
 * Takes a node out of its parent, if it has one, or an attribute off its element. Its subtree is freed once nothing refers into it,
 * so hold a reference to a node that you mean to use again. This is a safe point.
 */
void
firn_dom_node_remove (FirnDomNode *node)
{
  FirnInhibitor *inhibitor;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (node));

  inhibitor = firn_dom_begin_edit (node);
  if (node->type == FIRN_DOM_NODE_ATTRIBUTE)
    firn_dom_node_remove_attribute_ns (firn_dom_node_get_owner_element (node),
                                       firn_dom_leaf_get_data (node),
                                       firn_dom_leaf_get_name (node));
  firn_dom_detach (node);
  firn_dom_end_edit (node, inhibitor);
}

/**
 * firn_dom_node_replace_child:
 * @parent: an element, a document or a fragment
 * @node: the node to insert
 * @child: the child to remove
 * @error: return location for an error
 *
 * Puts a node, or a fragment's children, in a child's place. This is a safe point.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_replace_child (FirnDomNode *parent,
                             FirnDomNode *node,
                             FirnDomNode *child,
                             GError **error)
{
  FirnInhibitor *inhibitor;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (parent), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (child), FALSE);

  if (!firn_dom_check_insertion (parent, node, child, TRUE, error))
    return FALSE;

  inhibitor = firn_dom_begin_edit (node);
  firn_dom_insert (parent, node, child);
  if (child != node)
    firn_dom_detach (child);
  firn_dom_end_edit (node, inhibitor);
  return TRUE;
}

/**
 * firn_dom_node_adopt:
 * @document: a document
 * @node: a node of any document
 * @error: return location for an error
 *
 * Removes a node from its parent, and makes it and all within it this document's. Inserting does that
 * by itself. This is a safe point.
 *
 * Returns: `TRUE`, unless the node is a document or an attribute
 */
gboolean
firn_dom_node_adopt (FirnDomNode *document, FirnDomNode *node, GError **error)
{
  FirnInhibitor *inhibitor;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), FALSE);

  if (node->type == FIRN_DOM_NODE_DOCUMENT || firn_dom_is_attribute_node (node))
    return firn_dom_refuse (error, FIRN_DOM_ERROR_HIERARCHY,
                            "A document or an attribute cannot be adopted");

  inhibitor = firn_dom_begin_edit (node);
  firn_dom_detach (node);
  change_document (node, (FirnDomDocument *) document);
  firn_dom_end_edit (node, inhibitor);
  return TRUE;
}

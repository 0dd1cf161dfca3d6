/* SPDX-License-Identifier: MIT */

/* Inserting and removing nodes. */

#include "tree/firn-dom-node-private.h"

static void
unlink_node (FirnDomNode *node)
{
  FirnDomNode **first = &((FirnDomParent *) node->parent)->first_child;

  (node->next != NULL ? node->next : *first)->previous = node->previous;
  if (node == *first)
    *first = node->next;
  else
    node->previous->next = node->next;

  node->parent = node->next = node->previous = NULL;
}

/* Makes the node the root of a tree. The caller has inhibited the collector. */
static void
detach (FirnDomNode *node)
{
  g_autoptr (FirnDomTree) tree = firn_ref (firn_dom_tree_of (node));
  g_autoptr (FirnDomTree) spare = firn_dom_tree_new (NULL);

  unlink_node (node);
  firn_dom_tree_split (tree, node, spare);
}

static const FirnDomName *
adopt_name (FirnDomDocument *document, const FirnDomName *name)
{
  return firn_dom_names_intern (&document->names, name->uri, name->prefix, name->local);
}

static void
adopt_names (FirnDomDocument *document, FirnDomNode *root)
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

/* Brings the root of another tree into the parent's, ready to be linked. */
static void
bring_in (FirnDomNode *parent, FirnDomNode *node)
{
  g_autoptr (FirnDomTree) tree = firn_ref (firn_dom_tree_of (parent));
  g_autoptr (FirnDomTree) other = firn_ref (firn_dom_tree_of (node));

  if (firn_dom_document_of (node) != firn_dom_document_of (parent))
    adopt_names (firn_dom_document_of (parent), node);

  firn_dom_tree_join (tree, other);
}

static gboolean
is_inclusive_ancestor (const FirnDomNode *ancestor, const FirnDomNode *node)
{
  if (firn_dom_first_child (ancestor) == NULL ||
      firn_dom_tree_of (ancestor) != firn_dom_tree_of (node))
    return ancestor == node;

  while (node != NULL && node != ancestor)
    node = node->parent;

  return node != NULL;
}

static const char *
find_document_fault (const FirnDomNode *document, const FirnDomNode *node, const FirnDomNode *child)
{
  gboolean comes_before = FALSE;

  if (node->type == FIRN_DOM_NODE_COMMENT || node->type == FIRN_DOM_NODE_PROCESSING_INSTRUCTION)
    return NULL;
  if (node->type != FIRN_DOM_NODE_ELEMENT && node->type != FIRN_DOM_NODE_DOCUMENT_TYPE)
    return "Text cannot stand outside the root element";

  for (const FirnDomNode *other = firn_dom_first_child (document); other != NULL;
       other = other->next)
    {
      comes_before |= other == child;
      if (other != node && other->type == node->type)
        return "A document has only one root element and one doctype";
      if (other != node &&
          other->type == (comes_before ? FIRN_DOM_NODE_DOCUMENT_TYPE : FIRN_DOM_NODE_ELEMENT))
        return "The doctype must come before the root element";
    }

  return NULL;
}

static const char *
find_hierarchy_fault (const FirnDomNode *parent, const FirnDomNode *node, const FirnDomNode *child)
{
  if (!firn_dom_can_have_children (parent))
    return "Only elements and documents have children";
  if (node->type == FIRN_DOM_NODE_DOCUMENT)
    return "A document cannot be a child";
  if (is_inclusive_ancestor (node, parent))
    return "A node cannot go inside itself";
  if (parent->type == FIRN_DOM_NODE_DOCUMENT)
    return find_document_fault (parent, node, child);

  return node->type == FIRN_DOM_NODE_DOCUMENT_TYPE ? "A doctype cannot go inside an element" : NULL;
}

static gboolean
check_insertion (const FirnDomNode *parent,
                 const FirnDomNode *node,
                 const FirnDomNode *child,
                 GError **error)
{
  const char *fault;

  if (child != NULL && child->parent != parent)
    {
      g_set_error_literal (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_NOT_FOUND,
                           "The node to insert before is not a child of this parent");
      return FALSE;
    }

  fault = find_hierarchy_fault (parent, node, child);
  if (fault != NULL)
    g_set_error_literal (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_HIERARCHY, fault);

  return fault == NULL;
}

/**
 * firn_dom_node_insert_before:
 * @parent: an element or a document
 * @node: the node to insert, which leaves its old place and, if need be, its old document
 * @child: (nullable): the child to insert before, or `NULL` to append
 * @error: return location for an error
 *
 * Inserts a node. The caller keeps its own reference. This is a safe point.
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

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (parent), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), FALSE);
  g_return_val_if_fail (child == NULL || FIRN_DOM_IS_THIS_THREADS_NODE (child), FALSE);

  if (!check_insertion (parent, node, child, error))
    return FALSE;
  if (node == child)
    return TRUE;

  inhibitor = firn_dom_begin_edit (node);

  if (firn_dom_tree_of (node) == firn_dom_tree_of (parent))
    unlink_node (node);
  else
    {
      if (node->parent != NULL)
        detach (node);
      bring_in (parent, node);
    }

  firn_dom_link (parent, node, child);
  firn_dom_end_edit (node, inhibitor);
  return TRUE;
}

/**
 * firn_dom_node_append_child:
 * @parent: an element or a document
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
 * Takes a node out of its parent, if it has one. Its subtree is freed once nothing refers into it,
 * so hold a reference to a node that you mean to use again. This is a safe point.
 */
void
firn_dom_node_remove (FirnDomNode *node)
{
  FirnInhibitor *inhibitor;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node));

  if (node->parent == NULL)
    return;

  inhibitor = firn_dom_begin_edit (node);
  detach (node);
  firn_dom_end_edit (node, inhibitor);
}

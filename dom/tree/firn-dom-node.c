/* SPDX-License-Identifier: MIT */

/* The node class, and reading and walking nodes. */

#include "tree/firn-dom-node-private.h"

/**
 * FirnDomNode:
 *
 * A node of any kind.
 *
 * A reference to any node keeps its whole tree and its document. The nodes and strings that getters
 * return are borrowed, and last while the tree is held and they are not edited.
 *
 * A node is a native object, so `FIRN_REF()` fields, `firn_set()` and weak references all take one.
 * It belongs to the thread that made it; other threads may only release it.
 */

G_DEFINE_BOXED_TYPE (FirnDomNode, firn_dom_node, firn_dom_node_ref, firn_dom_node_unref)

static gpointer
get_owner (FirnDomNode *node)
{
  return firn_dom_tree_of (node);
}

static gboolean
is_surely_alive (FirnDomNode *node)
{
  return firn_dom_tree_is_surely_alive (firn_dom_tree_of (node));
}

FIRN_IMPLEMENT_CLASS (FirnDomNode,
                      firn_dom_node,
                      FIRN_PART_OF (get_owner),
                      FIRN_LABEL (firn_dom_node_dup_label),
                      FIRN_ATTACHMENTS (firn_dom_annex_get_attachments,
                                        firn_dom_annex_set_attachments),
                      FIRN_CAN_SKIP (is_surely_alive),
                      FIRN_CAN_SKIP_IN_CC (is_surely_alive),
                      FIRN_CAN_SKIP_THIS (is_surely_alive))

/**
 * firn_dom_node_ref: (skip)
 * @node: a node
 *
 * Adds a reference.
 *
 * Returns: (transfer full): @node
 */
FirnDomNode *
firn_dom_node_ref (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_ref (node);
}

/**
 * firn_dom_node_unref: (skip)
 * @node: (transfer full): a node
 *
 * Releases a reference, from any thread.
 */
void
firn_dom_node_unref (FirnDomNode *node)
{
  firn_object_unref (node);
}

/**
 * firn_dom_node_get_node_type:
 * @node: a node
 *
 * Gets the kind of node.
 *
 * Returns: the kind
 */
FirnDomNodeType
firn_dom_node_get_node_type (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), 0);

  return node->type;
}

static const FirnDomName *
get_full_name (const FirnDomNode *node)
{
  static const FirnDomName no_name;
  const FirnDomAttribute *attribute;

  if (node->type == FIRN_DOM_NODE_ELEMENT)
    return firn_dom_element_get_name (node);

  attribute = node->type == FIRN_DOM_NODE_ATTRIBUTE ? firn_dom_attribute_node_find (node) : NULL;
  return attribute != NULL ? attribute->name : &no_name;
}

/**
 * firn_dom_node_get_name:
 * @node: a node
 *
 * Gets an element's or an attribute's qualified name, a processing instruction's target, a namespace
 * node's prefix, or the name of a doctype or of the entity that is referred to.
 *
 * Returns: (nullable): the name, or `NULL` for other kinds of node
 */
const char *
firn_dom_node_get_name (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  switch (node->type)
    {
    case FIRN_DOM_NODE_ELEMENT:
    case FIRN_DOM_NODE_ATTRIBUTE:
      return get_full_name (node)->qualified;
    case FIRN_DOM_NODE_DOCUMENT_TYPE:
      return ((FirnDomDoctype *) node)->name;
    case FIRN_DOM_NODE_PROCESSING_INSTRUCTION:
    case FIRN_DOM_NODE_ENTITY_REFERENCE:
    case FIRN_DOM_NODE_NAMESPACE:
      return firn_dom_leaf_get_name (node);
    default:
      return NULL;
    }
}

/**
 * firn_dom_node_get_local_name:
 * @node: a node
 *
 * Gets an element's or an attribute's name without its prefix.
 *
 * Returns: (nullable): the name, or `NULL` for other kinds of node
 */
const char *
firn_dom_node_get_local_name (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return get_full_name (node)->local;
}

/**
 * firn_dom_node_get_prefix:
 * @node: a node
 *
 * Gets an element's or an attribute's namespace prefix.
 *
 * Returns: (nullable): the prefix, or `NULL` if there is none
 */
const char *
firn_dom_node_get_prefix (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return get_full_name (node)->prefix;
}

/**
 * firn_dom_node_get_namespace_uri:
 * @node: a node
 *
 * Gets an element's or an attribute's namespace, which does not change when the element moves.
 *
 * Returns: (nullable): the URI, or `NULL` if there is none
 */
const char *
firn_dom_node_get_namespace_uri (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return get_full_name (node)->uri;
}

/**
 * firn_dom_node_get_line:
 * @node: a node
 *
 * Gets the line of the source on which the node begins. For a child of the document it is the line
 * on which the node, or its start tag, ends.
 *
 * Returns: the line, counted from 1, or 0 if the node was not parsed
 */
guint
firn_dom_node_get_line (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), 0);

  return node->line;
}

/**
 * firn_dom_node_get_parent:
 * @node: a node
 *
 * Gets the parent.
 *
 * Returns: (transfer none) (nullable): the parent, or `NULL` for the root of a tree
 */
FirnDomNode *
firn_dom_node_get_parent (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return node->parent;
}

/**
 * firn_dom_node_get_first_child:
 * @node: a node
 *
 * Gets the first child.
 *
 * Returns: (transfer none) (nullable): the child
 */
FirnDomNode *
firn_dom_node_get_first_child (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_dom_first_child (node);
}

/**
 * firn_dom_node_get_last_child:
 * @node: a node
 *
 * Gets the last child.
 *
 * Returns: (transfer none) (nullable): the child
 */
FirnDomNode *
firn_dom_node_get_last_child (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_dom_first_child (node) != NULL ? firn_dom_first_child (node)->previous : NULL;
}

/**
 * firn_dom_node_get_next_sibling:
 * @node: a node
 *
 * Gets the parent's next child.
 *
 * Returns: (transfer none) (nullable): the sibling
 */
FirnDomNode *
firn_dom_node_get_next_sibling (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return node->next;
}

/**
 * firn_dom_node_get_previous_sibling:
 * @node: a node
 *
 * Gets the parent's previous child.
 *
 * Returns: (transfer none) (nullable): the sibling
 */
FirnDomNode *
firn_dom_node_get_previous_sibling (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_dom_previous_sibling (node);
}

static FirnDomNode *
skip_to_element (FirnDomNode *node)
{
  while (node != NULL && node->type != FIRN_DOM_NODE_ELEMENT)
    node = node->next;

  return node;
}

/**
 * firn_dom_node_get_first_element_child:
 * @node: a node
 *
 * Gets the first child that is an element.
 *
 * Returns: (transfer none) (nullable): the child
 */
FirnDomNode *
firn_dom_node_get_first_element_child (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return skip_to_element (firn_dom_first_child (node));
}

/**
 * firn_dom_node_get_next_element_sibling:
 * @node: a node
 *
 * Gets the next sibling that is an element.
 *
 * Returns: (transfer none) (nullable): the sibling
 */
FirnDomNode *
firn_dom_node_get_next_element_sibling (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return skip_to_element (node->next);
}

/**
 * firn_dom_node_get_following:
 * @node: a node
 * @within: (nullable): @node or one of its ancestors, or `NULL` for the whole tree
 *
 * Gets the next node in document order, to walk a subtree without recursion.
 *
 * Returns: (transfer none) (nullable): the node, or `NULL` after the last one within @within
 */
FirnDomNode *
firn_dom_node_get_following (FirnDomNode *node, FirnDomNode *within)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_dom_following (node, within);
}

/**
 * firn_dom_node_get_root:
 * @node: a node
 *
 * Gets the topmost ancestor, in constant time.
 *
 * Returns: (transfer none): the document, or the root of a detached subtree
 */
FirnDomNode *
firn_dom_node_get_root (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_dom_tree_of (node)->root;
}

/**
 * firn_dom_node_get_document:
 * @node: a node
 *
 * Gets the document that the node belongs to, whether or not it is attached.
 *
 * Returns: (transfer none): the document, which for a document is itself
 */
FirnDomNode *
firn_dom_node_get_document (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return &firn_dom_document_of (node)->parent.node;
}

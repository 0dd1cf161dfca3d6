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
                      FIRN_ATTACHMENTS (firn_dom_annex_get_attachments,
                                        firn_dom_annex_set_attachments),
                      FIRN_CAN_SKIP (is_surely_alive),
                      FIRN_CAN_SKIP_IN_CC (is_surely_alive),
                      FIRN_CAN_SKIP_THIS (is_surely_alive))

/**
 * firn_dom_node_ref:
 * @node: a node
 *
 * Adds a reference.
 *
 * Returns: (transfer full): @node
 */
FirnDomNode *
firn_dom_node_ref (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  return firn_ref (node);
}

/**
 * firn_dom_node_unref:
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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), 0);

  return node->type;
}

/**
 * firn_dom_node_get_name:
 * @node: a node
 *
 * Gets an element's qualified name, a processing instruction's target, or the name of a doctype or
 * of the entity that is referred to.
 *
 * Returns: (nullable): the name, or `NULL` for other kinds of node
 */
const char *
firn_dom_node_get_name (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  switch (node->type)
    {
    case FIRN_DOM_NODE_ELEMENT:
      return ((FirnDomElement *) node)->name->qualified;
    case FIRN_DOM_NODE_DOCUMENT_TYPE:
      return ((FirnDomDoctype *) node)->name;
    case FIRN_DOM_NODE_PROCESSING_INSTRUCTION:
    case FIRN_DOM_NODE_ENTITY_REFERENCE:
      return firn_dom_leaf_get_name (node);
    default:
      return NULL;
    }
}

static const FirnDomName *
get_element_name (const FirnDomNode *node)
{
  static const FirnDomName no_name;

  return node->type == FIRN_DOM_NODE_ELEMENT ? ((const FirnDomElement *) node)->name : &no_name;
}

/**
 * firn_dom_node_get_local_name:
 * @node: a node
 *
 * Gets an element's name without its prefix.
 *
 * Returns: (nullable): the name, or `NULL` for other kinds of node
 */
const char *
firn_dom_node_get_local_name (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  return get_element_name (node)->local;
}

/**
 * firn_dom_node_get_prefix:
 * @node: a node
 *
 * Gets an element's namespace prefix.
 *
 * Returns: (nullable): the prefix, or `NULL` if there is none
 */
const char *
firn_dom_node_get_prefix (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  return get_element_name (node)->prefix;
}

/**
 * firn_dom_node_get_namespace_uri:
 * @node: a node
 *
 * Gets an element's namespace, which does not change when the element moves.
 *
 * Returns: (nullable): the URI, or `NULL` if there is none
 */
const char *
firn_dom_node_get_namespace_uri (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  return get_element_name (node)->uri;
}

static gboolean
is_text (const FirnDomNode *node)
{
  return node->type == FIRN_DOM_NODE_TEXT || node->type == FIRN_DOM_NODE_CDATA_SECTION;
}

/**
 * firn_dom_node_get_data:
 * @node: a node
 *
 * Gets the content of a text node, CDATA section, comment or processing instruction.
 *
 * Returns: (nullable): the content, or `NULL` for other kinds of node
 */
const char *
firn_dom_node_get_data (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  if (is_text (node) || node->type == FIRN_DOM_NODE_COMMENT ||
      node->type == FIRN_DOM_NODE_PROCESSING_INSTRUCTION)
    return ((FirnDomLeaf *) node)->data;

  return NULL;
}

/**
 * firn_dom_node_dup_text_content:
 * @node: a node
 *
 * Joins all the text within an element or a document, or copies any other node's data. An entity
 * reference has no text.
 *
 * Returns: (transfer full) (nullable): the text, or `NULL` for a doctype or an entity reference
 */
char *
firn_dom_node_dup_text_content (FirnDomNode *node)
{
  GString *text;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  if (!firn_dom_can_have_children (node))
    return g_strdup (firn_dom_node_get_data (node));

  text = g_string_new (NULL);
  for (FirnDomNode *each = node; each != NULL; each = firn_dom_following (each, node))
    if (is_text (each))
      g_string_append_len (text, ((FirnDomLeaf *) each)->data, each->length);

  return g_string_free (text, FALSE);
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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), 0);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  return node->parent != NULL && node->previous->next != NULL ? node->previous : NULL;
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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_NODE (node), NULL);

  return &firn_dom_document_of (node)->parent.node;
}

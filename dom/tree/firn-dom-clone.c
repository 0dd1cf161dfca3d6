/* SPDX-License-Identifier: MIT */

/* Copies of nodes. They have no user data, listeners or observers. */

#include "tree/firn-dom-node-private.h"

static FirnDomNode *
copy_element (FirnDomTree *tree, const FirnDomNode *element)
{
  gsize size = firn_dom_measure_attributes (element);
  FirnDomElement *copy = firn_dom_element_alloc (tree, firn_dom_element_get_name (element), size);

  if (size > 0)
    memcpy (copy->parsed, firn_dom_attributes_begin (element), size);

  copy->parent.node.length = element->length;
  return &copy->parent.node;
}

static FirnDomNode *
copy_doctype (FirnDomTree *tree, const FirnDomDoctype *doctype)
{
  FirnDomDoctype *copy =
      firn_dom_doctype_alloc (tree, doctype->name, doctype->public_id, doctype->system_id);

  copy->internal_subset = g_strdup (doctype->internal_subset);
  copy->has_unread_declarations = doctype->has_unread_declarations;
  return &copy->node;
}

static FirnDomNode *
copy_document (FirnDomTree *tree, const FirnDomDocument *document)
{
  FirnDomDocument *copy =
      firn_dom_node_alloc (tree, FIRN_DOM_NODE_DOCUMENT, sizeof (FirnDomDocument));

  copy->source = g_strdup (document->source);
  copy->uri = g_strdup (document->uri);
  copy->id_attributes =
      document->id_attributes != NULL ? g_hash_table_ref (document->id_attributes) : NULL;
  copy->is_standalone = document->is_standalone;
  return &copy->parent.node;
}

static FirnDomNode *
copy_one (FirnDomTree *tree, const FirnDomNode *node)
{
  gboolean has_name = firn_dom_is_one_of (node, FIRN_DOM_BIT (PROCESSING_INSTRUCTION) |
                                                    FIRN_DOM_BIT (ENTITY_REFERENCE));
  FirnDomNode *copy;

  if (node->type == FIRN_DOM_NODE_ELEMENT)
    copy = copy_element (tree, node);
  else if (node->type == FIRN_DOM_NODE_DOCUMENT)
    copy = copy_document (tree, (const FirnDomDocument *) node);
  else if (node->type == FIRN_DOM_NODE_DOCUMENT_TYPE)
    copy = copy_doctype (tree, (const FirnDomDoctype *) node);
  else if (node->type == FIRN_DOM_NODE_DOCUMENT_FRAGMENT)
    copy = firn_dom_node_alloc (tree, node->type, sizeof (FirnDomParent));
  else
    copy = firn_dom_leaf_alloc (tree, node->type, has_name ? firn_dom_leaf_get_name (node) : NULL,
                                firn_dom_leaf_get_data (node), node->length);

  copy->line = node->line;
  return copy;
}

static void
copy_descendants (FirnDomTree *tree, const FirnDomNode *root)
{
  const FirnDomNode *last = root;
  FirnDomNode *last_copy = tree->root;
  gsize n_nodes = 0;

  for (const FirnDomNode *node = root; (node = firn_dom_following (node, root)) != NULL; n_nodes++)
    {
      FirnDomNode *copy = copy_one (tree, node);

      for (; last != node->parent; last = last->parent)
        last_copy = last_copy->parent;

      firn_dom_link (last_copy, copy, NULL);
      last = node;
      last_copy = copy;
    }

  firn_dom_count_nodes_made (n_nodes);
}

/* With no document, the copy is one. */
static FirnDomNode *
copy_into (FirnDomNode *document, FirnDomNode *node, gboolean is_deep)
{
  FirnInhibitor *inhibitor = firn_dom_begin_edit (node);
  g_autoptr (FirnDomTree) tree = firn_dom_tree_new (document);
  FirnDomNode *copy = firn_dom_tree_plant (tree, copy_one (tree, node));

  if (is_deep)
    copy_descendants (tree, node);
  if (firn_dom_document_of (copy) != firn_dom_document_of (node))
    firn_dom_adopt_names (firn_dom_document_of (copy), copy);

  firn_dom_end_edit (node, inhibitor);
  return copy;
}

/**
 * firn_dom_node_clone:
 * @node: any node but an attribute or namespace node
 * @is_deep: whether to copy all within it too
 *
 * Copies a node, with its attributes and its line but no user data, listeners or observers. The copy is in
 * the same document, unless it is one. This is a safe point.
 *
 * Returns: (transfer full): the copy, which has no parent
 */
FirnDomNode *
firn_dom_node_clone (FirnDomNode *node, gboolean is_deep)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && !firn_dom_is_attribute_node (node),
                        NULL);

  return copy_into (node->type != FIRN_DOM_NODE_DOCUMENT ? firn_dom_node_get_document (node) : NULL,
                    node, is_deep);
}

/**
 * firn_dom_node_import:
 * @document: a document
 * @node: a node of any document
 * @is_deep: whether to copy all within it too
 * @error: return location for an error
 *
 * Does what [method@Node.clone] does, but makes the copy this document's.
 *
 * Returns: (transfer full): the copy, or `NULL` if the node is a document or an attribute
 */
FirnDomNode *
firn_dom_node_import (FirnDomNode *document, FirnDomNode *node, gboolean is_deep, GError **error)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  if (node->type != FIRN_DOM_NODE_DOCUMENT && !firn_dom_is_attribute_node (node))
    return copy_into (document, node, is_deep);

  firn_dom_refuse (error, FIRN_DOM_ERROR_HIERARCHY,
                   "A document or an attribute cannot be imported");
  return NULL;
}

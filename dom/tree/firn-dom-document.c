/* SPDX-License-Identifier: MIT */

/* Documents and their doctypes. */

#include "tree/firn-dom-node-private.h"

/**
 * firn_dom_node_new_document: (constructor)
 *
 * Makes an empty document. This is a safe point.
 *
 * Returns: (transfer full): the document
 */
FirnDomNode *
firn_dom_node_new_document (void)
{
  g_autoptr (FirnDomTree) tree = firn_dom_tree_new (NULL);

  return firn_dom_tree_plant (
      tree, firn_dom_node_alloc (tree, FIRN_DOM_NODE_DOCUMENT, sizeof (FirnDomDocument)));
}

static FirnDomNode *
find_child (FirnDomNode *parent, FirnDomNodeType type)
{
  FirnDomNode *child = firn_dom_first_child (parent);

  while (child != NULL && child->type != type)
    child = child->next;

  return child;
}

/**
 * firn_dom_node_get_document_element:
 * @document: a document
 *
 * Gets the root element.
 *
 * Returns: (transfer none) (nullable): the element
 */
FirnDomNode *
firn_dom_node_get_document_element (FirnDomNode *document)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);

  return find_child (document, FIRN_DOM_NODE_ELEMENT);
}

/**
 * firn_dom_node_get_doctype:
 * @document: a document
 *
 * Gets the doctype.
 *
 * Returns: (transfer none) (nullable): the doctype
 */
FirnDomNode *
firn_dom_node_get_doctype (FirnDomNode *document)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);

  return find_child (document, FIRN_DOM_NODE_DOCUMENT_TYPE);
}

/**
 * firn_dom_node_get_warnings:
 * @document: a document
 *
 * Gets the parser's warnings: one for each entity that it had to leave as a reference, and each name
 * or kind of text in HTML that it had to change.
 *
 * Returns: (array zero-terminated=1) (transfer none): messages, each with its place
 */
const char *const *
firn_dom_node_get_warnings (FirnDomNode *document)
{
  static const char *const none[] = { NULL };
  GPtrArray *warnings;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), none);

  warnings = ((FirnDomDocument *) document)->warnings;
  return warnings != NULL ? (const char *const *) warnings->pdata : none;
}

/**
 * firn_dom_node_get_public_id:
 * @doctype: a doctype
 *
 * Gets the public identifier of the external DTD.
 *
 * Returns: (nullable): the identifier
 */
const char *
firn_dom_node_get_public_id (FirnDomNode *doctype)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (doctype, DOCUMENT_TYPE), NULL);

  return ((FirnDomDoctype *) doctype)->public_id;
}

/**
 * firn_dom_node_get_system_id:
 * @doctype: a doctype
 *
 * Gets the system identifier of the external DTD.
 *
 * Returns: (nullable): the identifier
 */
const char *
firn_dom_node_get_system_id (FirnDomNode *doctype)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (doctype, DOCUMENT_TYPE), NULL);

  return ((FirnDomDoctype *) doctype)->system_id;
}

/**
 * firn_dom_node_get_internal_subset:
 * @doctype: a doctype
 *
 * Gets the declarations, comments and references between the doctype's brackets, one to a line.
 *
 * Returns: (nullable): the subset
 */
const char *
firn_dom_node_get_internal_subset (FirnDomNode *doctype)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (doctype, DOCUMENT_TYPE), NULL);

  return ((FirnDomDoctype *) doctype)->internal_subset;
}

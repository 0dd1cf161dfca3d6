/* SPDX-License-Identifier: MIT */

/* New nodes. Each starts as a detached tree of its own. */

#include "tree/firn-dom-node-private.h"

/**
 * firn_dom_node_create_element:
 * @document: a document
 * @namespace_uri: (nullable): the element's namespace
 * @name: its qualified name
 * @error: return location for an error
 *
 * Makes an element that is not yet attached. Like every `create` call, this is a safe point.
 *
 * Returns: (transfer full): the element, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_create_element (FirnDomNode *document,
                              const char *namespace_uri,
                              const char *name,
                              GError **error)
{
  g_autoptr (FirnDomTree) tree = NULL;
  const FirnDomName *interned;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  interned =
      firn_dom_check_qualified_name ((FirnDomDocument *) document, namespace_uri, name, error);
  if (interned == NULL)
    return NULL;

  tree = firn_dom_tree_new (document);
  return firn_dom_tree_plant (tree, &firn_dom_element_alloc (tree, interned, 0)->parent.node);
}

FirnDomNode *
firn_dom_create_leaf (FirnDomNode *document,
                      FirnDomNodeType type,
                      const char *name,
                      const char *data,
                      GError **error)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor =
      firn_inhibit (); /* a finalizer could free borrowed text */
  g_autoptr (FirnDomTree) tree = NULL;

  if (!firn_dom_check_text (data, error) || !firn_dom_check_delimiters (type, data, error))
    return NULL;

  tree = firn_dom_tree_new (document);
  return firn_dom_tree_plant (tree, firn_dom_leaf_alloc (tree, type, name, data, strlen (data)));
}

static FirnDomNode *
refuse (const char *message, GError **error)
{
  g_set_error_literal (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_INVALID_CHARACTER, message);
  return NULL;
}

/**
 * firn_dom_node_create_text:
 * @document: a document
 * @data: the text, which is escaped on output
 * @error: return location for an error
 *
 * Makes a text node that is not yet attached.
 *
 * Returns: (transfer full): the node, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_create_text (FirnDomNode *document, const char *data, GError **error)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);
  g_return_val_if_fail (data != NULL, NULL);

  return firn_dom_create_leaf (document, FIRN_DOM_NODE_TEXT, NULL, data, error);
}

/**
 * firn_dom_node_create_cdata_section:
 * @document: a document
 * @data: the text
 * @error: return location for an error
 *
 * Makes a CDATA section that is not yet attached.
 *
 * Returns: (transfer full): the node, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_create_cdata_section (FirnDomNode *document, const char *data, GError **error)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);
  g_return_val_if_fail (data != NULL, NULL);

  return firn_dom_create_leaf (document, FIRN_DOM_NODE_CDATA_SECTION, NULL, data, error);
}

/**
 * firn_dom_node_create_comment:
 * @document: a document
 * @data: the text of the comment
 * @error: return location for an error
 *
 * Makes a comment that is not yet attached.
 *
 * Returns: (transfer full): the node, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_create_comment (FirnDomNode *document, const char *data, GError **error)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);
  g_return_val_if_fail (data != NULL, NULL);

  return firn_dom_create_leaf (document, FIRN_DOM_NODE_COMMENT, NULL, data, error);
}

/**
 * firn_dom_node_create_processing_instruction:
 * @document: a document
 * @target: the target
 * @data: what follows it
 * @error: return location for an error
 *
 * Makes a processing instruction that is not yet attached.
 *
 * Returns: (transfer full): the node, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_create_processing_instruction (FirnDomNode *document,
                                             const char *target,
                                             const char *data,
                                             GError **error)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);
  g_return_val_if_fail (target != NULL && data != NULL, NULL);

  if (!firn_dom_check_name (target, error))
    return NULL;
  if (g_ascii_strcasecmp (target, "xml") == 0)
    return refuse ("A processing instruction cannot have the target “xml”", error);

  return firn_dom_create_leaf (document, FIRN_DOM_NODE_PROCESSING_INSTRUCTION, target, data, error);
}

/**
 * firn_dom_node_create_document_fragment:
 * @document: a document
 *
 * Makes an empty fragment. Inserting one inserts its children instead.
 *
 * Returns: (transfer full): the fragment
 */
FirnDomNode *
firn_dom_node_create_document_fragment (FirnDomNode *document)
{
  g_autoptr (FirnDomTree) tree = NULL;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT), NULL);

  tree = firn_dom_tree_new (document);
  return firn_dom_tree_plant (
      tree, firn_dom_node_alloc (tree, FIRN_DOM_NODE_DOCUMENT_FRAGMENT, sizeof (FirnDomParent)));
}

/**
 * firn_dom_node_create_doctype:
 * @document: a document
 * @name: the root element's qualified name
 * @public_id: (nullable): the DTD's public identifier
 * @system_id: (nullable): its system identifier
 * @error: return location for an error
 *
 * Makes a doctype that is not yet attached.
 *
 * Returns: (transfer full): the node, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_create_doctype (FirnDomNode *document,
                              const char *name,
                              const char *public_id,
                              const char *system_id,
                              GError **error)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor =
      firn_inhibit (); /* a finalizer could free borrowed text */
  g_autoptr (FirnDomTree) tree = NULL;
  FirnDomDoctype *doctype;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT) && name != NULL, NULL);

  if (!firn_dom_check_doctype (name, public_id, system_id, error))
    return NULL;

  tree = firn_dom_tree_new (document);
  doctype = firn_dom_doctype_alloc (tree, name, public_id, system_id);
  return firn_dom_tree_plant (tree, &doctype->node);
}

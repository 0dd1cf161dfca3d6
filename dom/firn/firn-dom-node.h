/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_NODE (firn_dom_node_get_type ())

typedef struct _FirnDomNode FirnDomNode;

/**
 * FirnDomNodeType:
 * @FIRN_DOM_NODE_ELEMENT: an element
 * @FIRN_DOM_NODE_ATTRIBUTE: an attribute of an element, which is not its child
 * @FIRN_DOM_NODE_TEXT: text
 * @FIRN_DOM_NODE_CDATA_SECTION: text that is written as a CDATA section
 * @FIRN_DOM_NODE_ENTITY_REFERENCE: a reference to an entity that only an external DTD could declare
 * @FIRN_DOM_NODE_PROCESSING_INSTRUCTION: a processing instruction
 * @FIRN_DOM_NODE_COMMENT: a comment
 * @FIRN_DOM_NODE_DOCUMENT: a document
 * @FIRN_DOM_NODE_DOCUMENT_TYPE: a doctype
 * @FIRN_DOM_NODE_DOCUMENT_FRAGMENT: a list of nodes, to be inserted together
 * @FIRN_DOM_NODE_NAMESPACE: a prefix that is in scope at an element, which only XPath gives
 *
 * The kinds of node, with the numbers that the DOM gives them.
 */
typedef enum
{
  FIRN_DOM_NODE_ELEMENT = 1,
  FIRN_DOM_NODE_ATTRIBUTE = 2,
  FIRN_DOM_NODE_TEXT = 3,
  FIRN_DOM_NODE_CDATA_SECTION = 4,
  FIRN_DOM_NODE_ENTITY_REFERENCE = 5,
  FIRN_DOM_NODE_PROCESSING_INSTRUCTION = 7,
  FIRN_DOM_NODE_COMMENT = 8,
  FIRN_DOM_NODE_DOCUMENT = 9,
  FIRN_DOM_NODE_DOCUMENT_TYPE = 10,
  FIRN_DOM_NODE_DOCUMENT_FRAGMENT = 11,
  FIRN_DOM_NODE_NAMESPACE = 13,
} FirnDomNodeType;

/**
 * FirnDomPosition:
 * @FIRN_DOM_POSITION_SAME: it is the same node
 * @FIRN_DOM_POSITION_DISCONNECTED: it is in another tree, whose order is arbitrary
 * @FIRN_DOM_POSITION_PRECEDING: it comes first
 * @FIRN_DOM_POSITION_FOLLOWING: it comes later
 * @FIRN_DOM_POSITION_CONTAINS: it is an ancestor
 * @FIRN_DOM_POSITION_CONTAINED_BY: it is a descendant
 *
 * Where another node stands, seen from one.
 */
typedef enum
{
  FIRN_DOM_POSITION_SAME = 0,
  FIRN_DOM_POSITION_DISCONNECTED = 1 << 0,
  FIRN_DOM_POSITION_PRECEDING = 1 << 1,
  FIRN_DOM_POSITION_FOLLOWING = 1 << 2,
  FIRN_DOM_POSITION_CONTAINS = 1 << 3,
  FIRN_DOM_POSITION_CONTAINED_BY = 1 << 4,
} FirnDomPosition;

FIRN_API GType firn_dom_node_get_type (void);
FIRN_API FirnDomNode *firn_dom_node_ref (FirnDomNode *node);
FIRN_API void firn_dom_node_unref (FirnDomNode *node);

/* Reading. */
FIRN_API FirnDomNodeType firn_dom_node_get_node_type (FirnDomNode *node);
FIRN_API const char *firn_dom_node_get_name (FirnDomNode *node);
FIRN_API const char *firn_dom_node_get_local_name (FirnDomNode *node);
FIRN_API const char *firn_dom_node_get_prefix (FirnDomNode *node);
FIRN_API const char *firn_dom_node_get_namespace_uri (FirnDomNode *node);
FIRN_API const char *firn_dom_node_get_data (FirnDomNode *node);
FIRN_API char *firn_dom_node_dup_text_content (FirnDomNode *node);
FIRN_API guint firn_dom_node_get_line (FirnDomNode *node);
FIRN_API const char *firn_dom_node_lookup_namespace_uri (FirnDomNode *node, const char *prefix);
FIRN_API gboolean firn_dom_node_is_same (FirnDomNode *node, FirnDomNode *other);
FIRN_API gboolean firn_dom_node_is_equal (FirnDomNode *node, FirnDomNode *other);
FIRN_API FirnDomPosition firn_dom_node_compare_document_position (FirnDomNode *node,
                                                                  FirnDomNode *other);

/* Navigation. */
FIRN_API FirnDomNode *firn_dom_node_get_parent (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_first_child (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_last_child (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_next_sibling (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_previous_sibling (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_first_element_child (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_next_element_sibling (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_following (FirnDomNode *node, FirnDomNode *within);
FIRN_API FirnDomNode *firn_dom_node_get_root (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_node_get_document (FirnDomNode *node);

/* Finding. */
FIRN_API FirnDomNode *firn_dom_node_get_element_by_id (FirnDomNode *node, const char *id);
FIRN_API GPtrArray *firn_dom_node_get_elements_by_tag_name (FirnDomNode *node, const char *name);
FIRN_API GPtrArray *firn_dom_node_get_elements_by_tag_name_ns (FirnDomNode *node,
                                                               const char *namespace_uri,
                                                               const char *local_name);

/* Documents and doctypes. */
FIRN_API FirnDomNode *firn_dom_node_new_document (void);
FIRN_API FirnDomNode *firn_dom_node_get_document_element (FirnDomNode *document);
FIRN_API FirnDomNode *firn_dom_node_get_doctype (FirnDomNode *document);
FIRN_API const char *const *firn_dom_node_get_warnings (FirnDomNode *document);
FIRN_API const char *firn_dom_node_get_public_id (FirnDomNode *doctype);
FIRN_API const char *firn_dom_node_get_system_id (FirnDomNode *doctype);
FIRN_API const char *firn_dom_node_get_internal_subset (FirnDomNode *doctype);

/* Attributes. */
FIRN_API const char *firn_dom_node_get_attribute (FirnDomNode *element, const char *name);
FIRN_API const char *firn_dom_node_get_attribute_ns (FirnDomNode *element,
                                                     const char *namespace_uri,
                                                     const char *local_name);
FIRN_API guint firn_dom_node_get_n_attributes (FirnDomNode *element);
FIRN_API const char *firn_dom_node_get_attribute_at (FirnDomNode *element,
                                                     guint position,
                                                     const char **name,
                                                     const char **namespace_uri);
FIRN_API gboolean firn_dom_node_set_attribute (FirnDomNode *element,
                                               const char *name,
                                               const char *value,
                                               GError **error);
FIRN_API gboolean firn_dom_node_set_attribute_ns (FirnDomNode *element,
                                                  const char *namespace_uri,
                                                  const char *name,
                                                  const char *value,
                                                  GError **error);
FIRN_API gboolean firn_dom_node_remove_attribute (FirnDomNode *element, const char *name);
FIRN_API gboolean firn_dom_node_remove_attribute_ns (FirnDomNode *element,
                                                     const char *namespace_uri,
                                                     const char *local_name);
FIRN_API FirnDomNode *firn_dom_node_get_attribute_node (FirnDomNode *element, const char *name);
FIRN_API FirnDomNode *firn_dom_node_get_owner_element (FirnDomNode *attribute);

/* Text. */
FIRN_API gboolean firn_dom_node_set_data (FirnDomNode *node, const char *data, GError **error);
FIRN_API gboolean firn_dom_node_append_data (FirnDomNode *node, const char *data, GError **error);
FIRN_API gboolean firn_dom_node_replace_data (FirnDomNode *node,
                                              gsize offset,
                                              gsize count,
                                              const char *data,
                                              GError **error);
FIRN_API FirnDomNode *firn_dom_node_split_text (FirnDomNode *text, gsize offset, GError **error);
FIRN_API gboolean firn_dom_node_set_text_content (FirnDomNode *node,
                                                  const char *text,
                                                  GError **error);
FIRN_API void firn_dom_node_normalize (FirnDomNode *node);

/* Editing. */
FIRN_API FirnDomNode *firn_dom_node_create_element (FirnDomNode *document,
                                                    const char *namespace_uri,
                                                    const char *name,
                                                    GError **error);
FIRN_API FirnDomNode *
firn_dom_node_create_text (FirnDomNode *document, const char *data, GError **error);
FIRN_API FirnDomNode *
firn_dom_node_create_cdata_section (FirnDomNode *document, const char *data, GError **error);
FIRN_API FirnDomNode *
firn_dom_node_create_comment (FirnDomNode *document, const char *data, GError **error);
FIRN_API FirnDomNode *firn_dom_node_create_processing_instruction (FirnDomNode *document,
                                                                   const char *target,
                                                                   const char *data,
                                                                   GError **error);
FIRN_API FirnDomNode *firn_dom_node_create_document_fragment (FirnDomNode *document);
FIRN_API FirnDomNode *firn_dom_node_create_doctype (FirnDomNode *document,
                                                    const char *name,
                                                    const char *public_id,
                                                    const char *system_id,
                                                    GError **error);
FIRN_API FirnDomNode *firn_dom_node_clone (FirnDomNode *node, gboolean is_deep);
FIRN_API FirnDomNode *
firn_dom_node_import (FirnDomNode *document, FirnDomNode *node, gboolean is_deep, GError **error);
FIRN_API gboolean firn_dom_node_adopt (FirnDomNode *document, FirnDomNode *node, GError **error);
FIRN_API gboolean firn_dom_node_insert_before (FirnDomNode *parent,
                                               FirnDomNode *node,
                                               FirnDomNode *child,
                                               GError **error);
FIRN_API gboolean firn_dom_node_append_child (FirnDomNode *parent,
                                              FirnDomNode *node,
                                              GError **error);
FIRN_API gboolean firn_dom_node_replace_child (FirnDomNode *parent,
                                               FirnDomNode *node,
                                               FirnDomNode *child,
                                               GError **error);
FIRN_API void firn_dom_node_remove (FirnDomNode *node);

/* Lifetime. */
FIRN_API void firn_dom_node_set_user_data (FirnDomNode *node, gpointer object);
FIRN_API gpointer firn_dom_node_get_user_data (FirnDomNode *node);
FIRN_API void firn_dom_node_set_in_use (FirnDomNode *document, gboolean in_use);
FIRN_API void firn_dom_node_mark_alive (FirnDomNode *node);
FIRN_API char *firn_dom_node_explain (FirnDomNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomNode, firn_dom_node_unref)

G_END_DECLS

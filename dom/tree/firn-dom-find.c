/* SPDX-License-Identifier: MIT */

/* Finding elements by name. */

#include "tree/firn-dom-node-private.h"

/* An interned string, NULL for none, or anything. */
typedef struct
{
  const char *string;
  gboolean is_any;
} Pattern;

static Pattern
make_pattern (const FirnDomNode *node, const char *text)
{
  const char *interned =
      text != NULL ? firn_dom_names_find_string (&firn_dom_document_of (node)->names, text) : NULL;

  return (Pattern){ interned != NULL ? interned : text, g_strcmp0 (text, "*") == 0 };
}

static inline gboolean
matches (Pattern pattern, const char *string)
{
  return pattern.is_any || pattern.string == string;
}

static GPtrArray *
find_elements (FirnDomNode *root,
               const char *qualified_name,
               const char *namespace_uri,
               const char *local_name)
{
  Pattern qualified = make_pattern (root, qualified_name), local = make_pattern (root, local_name);
  Pattern uri = make_pattern (root, firn_dom_null_if_empty (namespace_uri));
  GPtrArray *elements = g_ptr_array_new_with_free_func (firn_object_unref);

  for (FirnDomNode *node = root; (node = firn_dom_following (node, root)) != NULL;)
    {
      const FirnDomName *name =
          node->type == FIRN_DOM_NODE_ELEMENT ? firn_dom_element_get_name (node) : NULL;

      if (name != NULL && matches (qualified, name->qualified) && matches (local, name->local) &&
          matches (uri, name->uri))
        g_ptr_array_add (elements, firn_ref (node));
    }

  return elements;
}

/**
 * firn_dom_node_get_elements_by_tag_name:
 * @node: a node
 * @name: a qualified name, or `*`
 *
 * Finds the elements within a node that are written with that name, whatever their namespace. The list does
 * not change with later edits.
 *
 * Returns: (transfer container) (element-type FirnDomNode): the elements, in document order
 */
GPtrArray *
firn_dom_node_get_elements_by_tag_name (FirnDomNode *node, const char *name)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && name != NULL, NULL);

  return find_elements (node, name, "*", "*");
}

/**
 * firn_dom_node_get_elements_by_tag_name_ns:
 * @node: a node
 * @namespace_uri: (nullable): a namespace, `NULL` for none, or `*`
 * @local_name: a name without a prefix, or `*`
 *
 * Finds the elements within a node that have that name, whatever their prefix.
 *
 * Returns: (transfer container) (element-type FirnDomNode): the elements, in document order
 */
GPtrArray *
firn_dom_node_get_elements_by_tag_name_ns (FirnDomNode *node,
                                           const char *namespace_uri,
                                           const char *local_name)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && local_name != NULL, NULL);

  return find_elements (node, "*", namespace_uri, local_name);
}

/* SPDX-License-Identifier: MIT */

/* Reading attributes. */

#include "tree/firn-dom-node-private.h"

void
firn_dom_element_free_attributes (FirnDomElement *element)
{
  if (element->parent.node.has_outgrown)
    g_free (firn_dom_element_get_attributes (element));
}

/* The size of the list, with its values. */
gsize
firn_dom_measure_attributes (const FirnDomNode *element)
{
  const FirnDomAttribute *list = firn_dom_attributes_begin (element);

  return element->length > 0
             ? list[element->length - 1].offset + list[element->length - 1].length + 1
             : 0;
}

const FirnDomAttribute *
firn_dom_find_attribute (const FirnDomNode *element, const char *qualified)
{
  FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
    if (g_str_equal (attribute->name->qualified, qualified))
      return attribute;

  return NULL;
}

const FirnDomAttribute *
firn_dom_find_attribute_ns (const FirnDomNode *element, const char *uri, const char *local)
{
  FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
    if (g_str_equal (attribute->name->local, local) &&
        g_strcmp0 (attribute->name->uri, firn_dom_null_if_empty (uri)) == 0)
      return attribute;

  return NULL;
}

/**
 * firn_dom_node_get_attribute:
 * @element: an element
 * @name: a qualified name, such as `id` or `xml:lang`
 *
 * Gets an attribute's value.
 *
 * Returns: (nullable): the value, valid until any of the element's attributes changes
 */
const char *
firn_dom_node_get_attribute (FirnDomNode *element, const char *name)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return firn_dom_value_of (element, firn_dom_find_attribute (element, name));
}

/**
 * firn_dom_node_get_attribute_ns:
 * @element: an element
 * @namespace_uri: (nullable): the attribute's namespace
 * @local_name: its name without a prefix
 *
 * Gets an attribute's value, whatever its prefix.
 *
 * Returns: (nullable): the value, valid until any of the element's attributes changes
 */
const char *
firn_dom_node_get_attribute_ns (FirnDomNode *element,
                                const char *namespace_uri,
                                const char *local_name)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT), NULL);
  g_return_val_if_fail (local_name != NULL, NULL);

  return firn_dom_value_of (element,
                            firn_dom_find_attribute_ns (element, namespace_uri, local_name));
}

/**
 * firn_dom_node_get_n_attributes:
 * @element: an element
 *
 * Counts the attributes. Namespace declarations come first, and defaults from the DTD last.
 *
 * Returns: their number
 */
guint
firn_dom_node_get_n_attributes (FirnDomNode *element)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT), 0);

  return element->length;
}

/**
 * firn_dom_node_get_attribute_at:
 * @element: an element
 * @position: less than the number of attributes
 * @name: (out) (optional) (transfer none): the qualified name
 * @namespace_uri: (out) (optional) (nullable) (transfer none): the namespace
 *
 * Gets an attribute by its position.
 *
 * Returns: the value, valid until any of the element's attributes changes
 */
const char *
firn_dom_node_get_attribute_at (FirnDomNode *element,
                                guint position,
                                const char **name,
                                const char **namespace_uri)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT), NULL);
  g_return_val_if_fail (position < element->length, NULL);

  if (name != NULL)
    *name = firn_dom_attributes_begin (element)[position].name->qualified;
  if (namespace_uri != NULL)
    *namespace_uri = firn_dom_attributes_begin (element)[position].name->uri;

  return firn_dom_value_of (element, firn_dom_attributes_begin (element) + position);
}

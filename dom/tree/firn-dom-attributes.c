/* SPDX-License-Identifier: MIT */

#include "tree/firn-dom-node-private.h"

void
firn_dom_element_free_attributes (FirnDomElement *element)
{
  if (element->parent.node.has_outgrown)
    g_free (firn_dom_element_get_attributes (element));
}

static guint
count_attributes (const FirnDomElement *element)
{
  return element->parent.node.length;
}

static const FirnDomAttribute *
get_at (const FirnDomElement *element, guint position)
{
  return &firn_dom_element_get_attributes (element)[position];
}

/* Returns the position, or the number of attributes if there is none of that name. */
static guint
find_attribute (const FirnDomElement *element, const char *name)
{
  guint position = 0;

  while (position < count_attributes (element) &&
         !g_str_equal (get_at (element, position)->name->qualified, name))
    position++;

  return position;
}

static const char *
get_value (const FirnDomElement *element, guint position)
{
  return position < count_attributes (element)
             ? firn_dom_attribute_get_value (element, get_at (element, position))
             : NULL;
}

/* The bytes in the values of all the attributes but one. */
static gsize
measure_others (const FirnDomElement *element, guint position)
{
  gsize total = 0;

  for (guint i = 0; i < count_attributes (element); i++)
    total += i != position ? get_at (element, i)->length : 0;

  return total;
}

/* Copies the list with one position set, or with no name removed. */
static void
rewrite_attributes (FirnDomElement *element,
                    guint position,
                    const FirnDomName *name,
                    const char *value)
{
  guint n_old = count_attributes (element);
  guint n_new = n_old - (position < n_old) + (name != NULL);
  gsize offset = n_new * sizeof (FirnDomAttribute);
  FirnDomAttribute *list =
      g_malloc (offset + measure_others (element, position) + strlen (value) + n_new);
  guint n_written = 0;

  for (guint i = 0; i <= n_old; i++)
    if (i == position && name != NULL)
      offset = firn_dom_attribute_init (list, n_written++, offset, name, value, strlen (value));
    else if (i != position && i < n_old)
      offset = firn_dom_attribute_init (list, n_written++, offset, get_at (element, i)->name,
                                        get_value (element, i), get_at (element, i)->length);

  firn_dom_element_free_attributes (element);
  *(FirnDomAttribute **) element->parsed = list;
  element->parent.node.has_outgrown = TRUE;
  element->parent.node.length = n_new;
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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (element, ELEMENT), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return get_value ((FirnDomElement *) element, find_attribute ((FirnDomElement *) element, name));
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
  FirnDomElement *self = (FirnDomElement *) element;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (element, ELEMENT), NULL);
  g_return_val_if_fail (local_name != NULL, NULL);

  if (namespace_uri != NULL && *namespace_uri == '\0')
    namespace_uri = NULL;

  for (guint i = 0; i < count_attributes (self); i++)
    if (g_str_equal (get_at (self, i)->name->local, local_name) &&
        g_strcmp0 (get_at (self, i)->name->uri, namespace_uri) == 0)
      return get_value (self, i);

  return NULL;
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
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (element, ELEMENT), 0);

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
  FirnDomElement *self = (FirnDomElement *) element;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (element, ELEMENT), NULL);
  g_return_val_if_fail (position < element->length, NULL);

  if (name != NULL)
    *name = get_at (self, position)->name->qualified;
  if (namespace_uri != NULL)
    *namespace_uri = get_at (self, position)->name->uri;

  return get_value (self, position);
}

static const FirnDomName *
get_name_to_set (FirnDomElement *element, guint position, const char *name, GError **error)
{
  const char *uri = NULL;

  if (position < count_attributes (element) &&
      !get_at (element, position)->name->declares_namespace)
    return get_at (element, position)->name;

  if (g_str_has_prefix (name, "xml:"))
    uri = FIRN_DOM_XML_NAMESPACE;
  else if (g_str_equal (name, "xmlns"))
    uri = FIRN_DOM_XMLNS_NAMESPACE;

  return firn_dom_check_qualified_name (firn_dom_document_of (&element->parent.node), uri, name,
                                        error);
}

/**
 * firn_dom_node_set_attribute:
 * @element: an element
 * @name: the qualified name of an attribute that it has, or a new name with no prefix but `xml`
 * @value: the value
 * @error: return location for an error
 *
 * Sets an attribute. Namespace declarations cannot be set: the serializer writes those it needs.
 *
 * Returns: `TRUE` on success; on failure nothing has changed
 */
gboolean
firn_dom_node_set_attribute (FirnDomNode *element,
                             const char *name,
                             const char *value,
                             GError **error)
{
  FirnDomElement *self = (FirnDomElement *) element;
  const FirnDomName *interned;
  guint position;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (element, ELEMENT), FALSE);
  g_return_val_if_fail (name != NULL && value != NULL, FALSE);

  position = find_attribute (self, name);
  interned = get_name_to_set (self, position, name, error);
  if (interned == NULL || !firn_dom_check_text (value, error))
    return FALSE;

  if (position >= FIRN_DOM_MAX_ATTRIBUTES ||
      measure_others (self, position) + strlen (value) > FIRN_DOM_MAX_TEXT_BYTES)
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_LIMIT,
                   "An element is limited to %d attributes and %d bytes of values",
                   FIRN_DOM_MAX_ATTRIBUTES, FIRN_DOM_MAX_TEXT_BYTES);
      return FALSE;
    }

  rewrite_attributes (self, position, interned, value);
  return TRUE;
}

/**
 * firn_dom_node_remove_attribute:
 * @element: an element
 * @name: a qualified name
 *
 * Removes an attribute.
 *
 * Returns: `TRUE` if the element had it
 */
gboolean
firn_dom_node_remove_attribute (FirnDomNode *element, const char *name)
{
  guint position;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (element, ELEMENT), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  position = find_attribute ((FirnDomElement *) element, name);
  if (position == element->length)
    return FALSE;

  rewrite_attributes ((FirnDomElement *) element, position, NULL, "");
  return TRUE;
}

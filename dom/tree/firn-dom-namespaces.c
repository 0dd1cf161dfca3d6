/* SPDX-License-Identifier: MIT */

/* Which prefixes are in scope. An element binds those that it declares and those that its names use, since
 * that is what the serializer writes. */

#include "tree/firn-dom-node-private.h"

typedef struct
{
  const char *prefix; /* NULL for the default */
  const char *uri;    /* NULL for none */
} Binding;

/* Returns FALSE if the attribute binds nothing. */
static gboolean
read_binding (const FirnDomNode *element, const FirnDomAttribute *attribute, Binding *binding)
{
  const FirnDomName *name = attribute->name;

  if (name->declares_namespace)
    *binding = (Binding){ name->prefix != NULL ? name->local : NULL,
                          firn_dom_null_if_empty (firn_dom_value_of (element, attribute)) };
  else
    *binding = (Binding){ name->prefix, name->uri };

  return name->uri != NULL;
}

gboolean
firn_dom_find_own_binding (const FirnDomNode *element,
                           const char *prefix,
                           const FirnDomAttribute *ignored,
                           const char **uri)
{
  const FirnDomName *name = firn_dom_element_get_name (element);
  Binding binding;

  *uri = name->uri;
  if (g_strcmp0 (name->prefix, prefix) == 0)
    return TRUE;

  FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
    if (attribute != ignored && read_binding (element, attribute, &binding) &&
        g_strcmp0 (binding.prefix, prefix) == 0)
      {
        *uri = binding.uri;
        return TRUE;
      }

  return FALSE;
}

static void
add_binding (GPtrArray *bindings, GHashTable *seen, FirnDomNames *names, Binding binding)
{
  const char *prefix = binding.prefix != NULL ? binding.prefix : "";

  if (g_hash_table_add (seen, (gpointer) prefix) && binding.uri != NULL)
    g_ptr_array_add (bindings, (gpointer) firn_dom_names_intern (names, binding.uri, NULL, prefix));
}

static int
compare_bindings (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(const FirnDomName *const *) a)->local,
                 (*(const FirnDomName *const *) b)->local);
}

/* In the order of their prefixes. */
GPtrArray *
firn_dom_list_bindings (const FirnDomNode *element)
{
  FirnDomNames *names = &firn_dom_document_of (element)->names;
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *bindings = g_ptr_array_new ();
  Binding binding = { "xml", FIRN_DOM_XML_NAMESPACE };

  add_binding (bindings, seen, names, binding);

  for (; element != NULL && element->type == FIRN_DOM_NODE_ELEMENT; element = element->parent)
    {
      const FirnDomName *name = firn_dom_element_get_name (element);

      add_binding (bindings, seen, names, (Binding){ name->prefix, name->uri });
      FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
        if (read_binding (element, attribute, &binding))
          add_binding (bindings, seen, names, binding);
    }

  g_ptr_array_sort (bindings, compare_bindings);
  return bindings;
}

/**
 * firn_dom_node_lookup_namespace_uri:
 * @node: a node; a document stands for its root element
 * @prefix: (nullable): a prefix, or `NULL` for the default namespace
 *
 * Finds what a prefix means at a node.
 *
 * Returns: (nullable): the namespace, valid until the next edit
 */
const char *
firn_dom_node_lookup_namespace_uri (FirnDomNode *node, const char *prefix)
{
  const char *uri;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  if (g_strcmp0 (prefix, "xml") == 0)
    return FIRN_DOM_XML_NAMESPACE;

  if (node->type == FIRN_DOM_NODE_DOCUMENT)
    node = firn_dom_node_get_document_element (node);
  else if (firn_dom_is_attribute_node (node))
    node = firn_dom_node_get_owner_element (node);

  for (; node != NULL; node = node->parent)
    if (node->type == FIRN_DOM_NODE_ELEMENT &&
        firn_dom_find_own_binding (node, firn_dom_null_if_empty (prefix), NULL, &uri))
      return uri;

  return NULL;
}

/* SPDX-License-Identifier: MIT */

/* --xpath */

#include "firn-xml.h"

#define MAX_NAMESPACES_TRIED 10

static gboolean
continues_text (FirnDomNode *node)
{
  FirnDomNodeType type = node != NULL ? firn_dom_node_get_node_type (node) : 0;

  return type == FIRN_DOM_NODE_TEXT || type == FIRN_DOM_NODE_CDATA_SECTION ||
         type == FIRN_DOM_NODE_ENTITY_REFERENCE;
}

/* As xmllint does, with a space before an attribute. */
static void
print_node (GString *output, FirnDomNode *node, FirnDomWriteFlags flags)
{
  gboolean is_text = continues_text (node);

  if (firn_dom_node_get_owner_element (node) != NULL)
    g_string_append_c (output, ' ');

  do
    {
      g_autofree char *xml = firn_dom_node_serialize (node, flags, NULL);

      g_string_append (output, xml);
      node = firn_dom_node_get_next_sibling (node);
    }
  while (is_text && continues_text (node));

  g_string_append_c (output, '\n');
}

static gboolean
has_answer_in (const Query *query, FirnDomNode *document, const char *uri)
{
  g_autofree char *binding = g_strconcat ("=", uri, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) namespaces = NULL;
  g_autoptr (FirnDomXPath) xpath = NULL;
  g_autoptr (FirnDomValue) value = NULL;

  /* One that the user gave comes later, and so wins. */
  g_strv_builder_add (builder, binding);
  if (query->namespaces != NULL)
    g_strv_builder_addv (builder, (const char **) query->namespaces);

  namespaces = g_strv_builder_end (builder);
  xpath = firn_dom_xpath_new (query->expression, (const char *const *) namespaces, NULL);
  value = firn_dom_xpath_evaluate (xpath, document, NULL, NULL);
  return firn_dom_value_get_boolean (value);
}

static void
hint_at_namespace (const Query *query, FirnDomNode *document, const char *name)
{
  g_autoptr (GHashTable) tried = g_hash_table_new (g_str_hash, g_str_equal);

  for (FirnDomNode *node = document;
       node != NULL && g_hash_table_size (tried) < MAX_NAMESPACES_TRIED;
       node = firn_dom_node_get_following (node, NULL))
    {
      const char *uri = firn_dom_node_get_namespace_uri (node);

      if (uri != NULL && g_hash_table_add (tried, (gpointer) uri) &&
          has_answer_in (query, document, uri))
        {
          g_autofree char *binding = g_strconcat ("=", uri, NULL);
          g_autofree char *quoted = g_shell_quote (binding);

          g_printerr ("%s: The elements are in the %snamespace %s, and a name with no prefix "
                      "is in none. Add --ns %s%s.\n",
                      name, firn_dom_node_get_prefix (node) == NULL ? "default " : "", uri, quoted,
                      g_strcmp0 (firn_dom_node_lookup_namespace_uri (document, NULL), uri) == 0
                          ? ", or write _:name"
                          : "");
          return;
        }
    }
}

Status
run_query (const Query *query, FirnDomNode *document, const char *name, GString *output)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomValue) value = firn_dom_xpath_evaluate (query->xpath, document, NULL, &error);
  gboolean is_set;

  if (value == NULL)
    {
      g_printerr ("%s: %s\n", name, error->message);
      return STATUS_BAD_USAGE;
    }

  is_set = firn_dom_value_get_kind (value) == FIRN_DOM_VALUE_NODES;
  if (!is_set)
    g_string_append_printf (output, "%s\n", firn_dom_value_get_string (value));
  for (guint i = 0; i < firn_dom_value_get_n_nodes (value); i++)
    print_node (output, firn_dom_value_get_node (value, i), query->flags);

  if (firn_dom_value_get_boolean (value))
    return STATUS_OK;

  if (is_set)
    g_printerr ("%s: The query finds nothing\n", name);
  hint_at_namespace (query, document, name);
  return is_set ? STATUS_NOTHING_FOUND : STATUS_OK;
}

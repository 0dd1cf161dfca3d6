/* SPDX-License-Identifier: MIT */

/* run-jaxen FOLDER runs the checks of Jaxen's XPath corpus, unpacked there, that use XPath 1.0 alone. */

#include <firn/firn-dom.h>

static const char *folder;
static guint n_passed, n_failed, n_skipped;

static FirnDomNode *
load (const char *path)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, path, NULL);
  g_autoptr (GError) error = NULL;
  FirnDomNode *document = firn_dom_parse_file (file, NULL, &error);

  g_assert_no_error (error);
  return document;
}

/* An element of the corpus has the expression; its prefixes and its `var:` attributes are in force within it. */
static FirnDomValue *
select_by (FirnDomNode *element, FirnDomNode *context, GError **error)
{
  g_autoptr (FirnDomValue) settings =
      firn_dom_node_evaluate (element, "namespace::* | ancestor::*/@var:*", NULL);
  g_autoptr (GHashTable) variables =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, firn_object_unref);
  g_autoptr (GPtrArray) namespaces = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (FirnDomXPath) xpath = NULL;

  for (guint i = 0; i < firn_dom_value_get_n_nodes (settings); i++)
    {
      FirnDomNode *node = firn_dom_value_get_node (settings, i);

      if (firn_dom_node_get_node_type (node) == FIRN_DOM_NODE_NAMESPACE)
        g_ptr_array_add (namespaces, g_strconcat (firn_dom_node_get_name (node), "=",
                                                  firn_dom_node_get_data (node), NULL));
      else
        g_hash_table_insert (variables, (char *) firn_dom_node_get_local_name (node),
                             firn_dom_value_new_string (firn_dom_node_get_data (node)));
    }

  xpath = firn_dom_xpath_new (firn_dom_node_get_attribute (element, "select"),
                              (const char *const *) namespaces->pdata, error);
  return xpath != NULL ? firn_dom_xpath_evaluate (xpath, context, variables, error) : NULL;
}

static gboolean
is_right (FirnDomNode *check, FirnDomValue *value)
{
  const char *count = firn_dom_node_get_attribute (check, "count");
  g_autofree char *text = firn_dom_node_dup_text_content (check);

  if (firn_dom_node_get_attribute (check, "exception") != NULL || value == NULL)
    return (value == NULL) ==
           (g_strcmp0 (firn_dom_node_get_attribute (check, "exception"), "true") == 0);
  if (g_str_equal (firn_dom_node_get_name (check), "valueOf"))
    return g_str_equal (firn_dom_value_get_string (value), text);

  return count == NULL || g_ascii_strtoull (count, NULL, 10) ==
                              (firn_dom_value_get_kind (value) == FIRN_DOM_VALUE_NODES
                                   ? firn_dom_value_get_n_nodes (value)
                                   : 1);
}

static void
run_within (FirnDomNode *parent, FirnDomNode *context)
{
  for (FirnDomNode *check = firn_dom_node_get_first_element_child (parent); check != NULL;
       check = firn_dom_node_get_next_element_sibling (check))
    {
      const char *expression = firn_dom_node_get_attribute (check, "select");
      g_autoptr (GError) error = NULL;
      g_autoptr (FirnDomValue) value = select_by (check, context, &error);

      if (g_regex_match_simple ("\\b(evaluate|document|upper-case|lower-case|ends-with)\\(",
                                expression, 0, 0))
        n_skipped++;
      else if (!is_right (check, value))
        {
          g_print ("Line %u: %s gives “%s”\n", firn_dom_node_get_line (check), expression,
                   value != NULL ? firn_dom_value_get_string (value) : error->message);
          n_failed++;
        }
      else if (!g_str_equal (firn_dom_node_get_name (check), "context"))
        n_passed++;

      for (guint i = 0; value != NULL && i < firn_dom_value_get_n_nodes (value); i++)
        run_within (check, firn_dom_value_get_node (value, i));
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (FirnDomNode) corpus = NULL;
  g_autoptr (GPtrArray) groups = NULL;

  if (argc != 2)
    return 2;

  folder = argv[1];
  corpus = load ("xml/test/tests.xml");
  groups = firn_dom_node_get_elements_by_tag_name (corpus, "document");
  for (guint i = 0; i < groups->len; i++)
    {
      g_autoptr (FirnDomNode) document =
          load (firn_dom_node_get_attribute (groups->pdata[i], "url"));

      run_within (groups->pdata[i], document);
    }

  g_print ("jaxen: %u passed, %u failed, %u skipped\n", n_passed, n_failed, n_skipped);
  return n_failed > 0 || n_passed == 0;
}

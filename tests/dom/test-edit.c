/* SPDX-License-Identifier: MIT */

/* Edits and searches, case by case. */

#include "firn-dom-test.h"

static void
test_fragments (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a xmlns='urn:a' xmlns:p='urn:p'><b/><c/></a>");
  g_autoptr (GError) error = NULL;
  FirnDomNode *a = find (document, "a");
  g_autoptr (FirnDomNode) fragment =
      firn_dom_node_parse_fragment (a, "one<p:d/><e/><!--é-->", &error);

  g_assert_no_error (error);
  g_assert_cmpstr (firn_dom_node_get_namespace_uri (find (fragment, "e")), ==, "urn:a");
  assert_refused (firn_dom_node_append_child (document, fragment, &error), &error,
                  FIRN_DOM_ERROR_HIERARCHY);
  g_assert_true (firn_dom_node_replace_child (a, fragment, find (a, "b"), NULL));
  g_assert_null (firn_dom_node_get_first_child (fragment));
  assert_xml (a, "<a xmlns=\"urn:a\" xmlns:p=\"urn:p\">one<p:d/><e/><!--é--><c/></a>");

  g_assert_null (firn_dom_node_parse_fragment (a, "<q:x/>", &error));
  assert_message (&error, FIRN_DOM_ERROR_MALFORMED, "(fragment):1:5: *prefix q*");
  g_assert_null (firn_dom_node_parse_fragment (a, "<b>", &error));
  assert_message (&error, FIRN_DOM_ERROR_MALFORMED, "*an element still open");
  g_assert_null (firn_dom_node_parse_fragment (a, "</fragment><fragment>", &error));
  assert_message (&error, FIRN_DOM_ERROR_MALFORMED, "(fragment):1:*");
}

static void
test_replace_root (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a><b/></a>");
  g_autoptr (FirnDomNode) doctype =
      firn_dom_node_create_doctype (document, "b", "-//B", "b.dtd", NULL);

  g_assert_true (
      firn_dom_node_replace_child (document, find (document, "b"), find (document, "a"), NULL));
  g_assert_true (firn_dom_node_insert_before (document, doctype, find (document, "b"), NULL));
  assert_xml (document, DECLARATION "<!DOCTYPE b PUBLIC \"-//B\" \"b.dtd\">\n<b/>\n");
}

static void
test_names_outlive_their_document (void)
{
  g_autoptr (FirnDomNode) from = parse ("<a xmlns:p='urn:p'><p:b p:x='1'>text</p:b></a>");
  g_autoptr (FirnDomNode) to = firn_dom_node_new_document ();
  g_autoptr (FirnDomNode) b = firn_dom_node_ref (find (from, "p:b"));
  g_autoptr (FirnDomNode) copy = firn_dom_node_import (to, b, TRUE, NULL);
  g_autoptr (FirnDomValue) attribute = evaluate (b, "@*");

  g_assert_true (firn_dom_node_adopt (to, b, NULL));
  g_clear_pointer (&from, firn_dom_node_unref);
  firn_collect ();
  g_assert_cmpstr (firn_dom_node_get_name (firn_dom_value_get_node (attribute, 0)), ==, "p:x");

  g_clear_pointer (&attribute, firn_object_unref);
  firn_collect ();
  assert_nodes_alive (5);
  assert_xml (b, "<p:b xmlns:p=\"urn:p\" p:x=\"1\">text</p:b>");
  g_assert_true (firn_dom_node_is_equal (b, copy));
}

static void
test_keeps_its_namespace (void)
{
  g_autoptr (FirnDomNode) document =
      parse ("<r><a xmlns='urn:a'><b/></a><c xmlns='urn:c'/><d/></r>");
  FirnDomNode *c = find (document, "c");

  firn_dom_node_append_child (c, find (document, "b"), NULL);
  firn_dom_node_append_child (c, find (document, "d"), NULL);
  assert_xml (c, "<c xmlns=\"urn:c\"><b xmlns=\"urn:a\"/><d xmlns=\"\"/></c>");
}

static void
test_attribute_namespaces (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r xmlns:q='urn:q'><p:a xmlns:p='urn:p'/></r>");
  g_autoptr (GError) error = NULL;
  FirnDomNode *a = find (document, "p:a");

  g_assert_true (firn_dom_node_set_attribute (a, "q:x", "1", NULL));
  g_assert_true (firn_dom_node_set_attribute_ns (a, "urn:other", "p:y", "2", NULL));
  g_assert_true (firn_dom_node_set_attribute_ns (a, "urn:q", "z:x", "3", NULL));
  assert_refused (firn_dom_node_set_attribute (a, "unbound:x", "", &error), &error,
                  FIRN_DOM_ERROR_NAMESPACE);
  assert_refused (firn_dom_node_set_attribute (a, "xmlns:q", "urn:new", &error), &error,
                  FIRN_DOM_ERROR_NAMESPACE);
  assert_xml (
      a,
      "<p:a xmlns:p=\"urn:p\" xmlns:q=\"urn:q\" q:x=\"3\" xmlns:ns3=\"urn:other\" ns3:y=\"2\"/>");

  g_assert_true (firn_dom_node_remove_attribute_ns (a, "urn:other", "y"));
  g_assert_false (firn_dom_node_remove_attribute_ns (a, "urn:other", "y"));
}

static void
test_attribute_nodes (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a x='1'/>");
  g_autoptr (FirnDomNode) x = firn_dom_node_get_attribute_node (find (document, "a"), "x");
  g_autoptr (FirnDomValue) found = evaluate (document, "//@x");
  FirnDomNode *a = firn_dom_node_get_owner_element (x);

  g_assert_true (firn_dom_value_get_node (found, 0) == x);
  g_assert_true (firn_dom_node_set_data (x, "<2>", NULL));
  assert_xml (x, "x=\"&lt;2&gt;\"");
  assert_finds (x, "name(..)", "a");

  g_clear_pointer (&document, firn_dom_node_unref);
  firn_collect ();
  firn_dom_node_remove (x);
  assert_xml (a, "<a/>");
  g_assert_null (firn_dom_node_get_data (x));
}

static void
test_character_data (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a>héllo<!--a-b--><?go on?></a>");
  g_autoptr (GError) error = NULL;
  FirnDomNode *a = find (document, "a"), *text = firn_dom_node_get_first_child (a);
  FirnDomNode *comment = firn_dom_node_get_next_sibling (text);
  g_autoptr (FirnDomNode) rest = firn_dom_node_split_text (text, 2, NULL);

  g_assert_true (firn_dom_node_replace_data (rest, 1, 100, "p & ", NULL));
  g_assert_true (firn_dom_node_append_data (rest, firn_dom_node_get_data (rest), NULL));
  g_assert_true (firn_dom_node_set_data (find (a, "go"), "a long way off", NULL));
  assert_refused (firn_dom_node_replace_data (text, 3, 0, "", &error), &error,
                  FIRN_DOM_ERROR_INDEX_SIZE);
  assert_refused (firn_dom_node_replace_data (comment, 2, 1, "", &error), &error,
                  FIRN_DOM_ERROR_INVALID_CHARACTER);
  assert_xml (a, "<a>hélp &amp; lp &amp; <!--a-b--><?go a long way off?></a>");

  firn_dom_node_normalize (document);
  g_assert_cmpstr (firn_dom_node_get_data (text), ==, "hélp & lp & ");
  g_assert_null (firn_dom_node_get_parent (rest));

  g_assert_true (firn_dom_node_set_text_content (a, "<b/>", NULL));
  assert_xml (a, "<a>&lt;b/&gt;</a>");
}

static void
test_equality (void)
{
  static const char *const others[] = {
    "<a x='1' y='3'><b/>t</a>",
    "<a x='1'><b/>t</a>",
    "<a x='1' y='2'><b>t</b></a>",
    "<a x='1' y='2'><b/>t<b/></a>",
    "<a x='1' y='2'><b xmlns='urn:b'/>t</a>",
  };
  g_autoptr (FirnDomNode) document = parse ("<a x='1' y='2'><b/>t</a>");
  g_autoptr (FirnDomNode) same = parse ("<a y='2' x='1' xmlns:p='urn:p'><b></b>&#116;</a>");

  g_assert_true (firn_dom_node_is_equal (document, same));
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autoptr (FirnDomNode) other = parse (others[i]);

      g_assert_false (firn_dom_node_is_equal (document, other));
      g_assert_false (firn_dom_node_is_equal (other, document));
    }
}

static void
test_ids (void)
{
  g_autoptr (FirnDomNode) document =
      parse ("<!DOCTYPE r [<!ATTLIST c key ID #IMPLIED>]><r><a id='1'/><b xml:id='2'/><c "
             "key='3'/><d key='4' id='1'/></r>");
  FirnDomNode *a = find (document, "a"), *d = find (document, "d");

  g_assert_true (firn_dom_node_get_element_by_id (document, "1") == a);
  g_assert_true (firn_dom_node_get_element_by_id (document, "2") == find (document, "b"));
  g_assert_true (firn_dom_node_get_element_by_id (document, "3") == find (document, "c"));
  g_assert_null (firn_dom_node_get_element_by_id (document, "4"));

  firn_dom_node_append_child (d, a, NULL);
  g_assert_true (firn_dom_node_get_element_by_id (document, "1") == d);
  firn_dom_node_remove (d);
  g_assert_null (firn_dom_node_get_element_by_id (document, "1"));
}

static void
test_tag_names (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a xmlns:p='urn:p'><a/><p:a><b/></p:a></a>");
  g_autoptr (GPtrArray) plain = firn_dom_node_get_elements_by_tag_name (document, "a");
  g_autoptr (GPtrArray) all = firn_dom_node_get_elements_by_tag_name (find (document, "a"), "*");
  g_autoptr (GPtrArray) in_p = firn_dom_node_get_elements_by_tag_name_ns (document, "urn:p", "a");

  g_assert_cmpuint (plain->len, ==, 2);
  g_assert_cmpuint (all->len, ==, 3);
  g_assert_cmpuint (in_p->len, ==, 1);
  g_assert_true (in_p->pdata[0] == find (document, "p:a"));
}

static void
test_iterator_survives_removal (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><x><a/></x>t<b><x/><x/></b><c/></r>");
  g_autoptr (FirnDomIterator) iterator = firn_dom_iterator_new (document, FIRN_DOM_SHOW_ELEMENT);
  g_autoptr (GString) seen = g_string_new (NULL);

  for (FirnDomNode *node; (node = firn_dom_iterator_next (iterator)) != NULL;)
    {
      g_string_append (seen, firn_dom_node_get_name (node));
      if (g_str_equal (firn_dom_node_get_name (node), "x"))
        firn_dom_node_remove (node);
      firn_collect ();
    }

  g_assert_cmpstr (seen->str, ==, "rxbxxc");
  g_assert_true (firn_dom_iterator_previous (iterator) == find (document, "c"));
  firn_dom_node_remove (find (document, "c"));
  g_assert_true (firn_dom_iterator_previous (iterator) == find (document, "b"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/edit/fragments", test_fragments);
  add_test ("/edit/replace-root", test_replace_root);
  add_test ("/edit/D3-names-outlive-their-document", test_names_outlive_their_document);
  add_test ("/edit/D5-keeps-its-namespace", test_keeps_its_namespace);
  add_test ("/edit/attribute-namespaces", test_attribute_namespaces);
  add_test ("/edit/attribute-nodes", test_attribute_nodes);
  add_test ("/edit/character-data", test_character_data);
  add_test ("/edit/equality", test_equality);
  add_test ("/find/ids", test_ids);
  add_test ("/find/tag-names", test_tag_names);
  add_test ("/find/iterator-survives-removal", test_iterator_survives_removal);
  return g_test_run ();
}

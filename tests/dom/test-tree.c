/* SPDX-License-Identifier: MIT */

/* Reading, editing and writing trees. */

#include "firn-dom-test.h"

static void
test_every_kind (void)
{
  static const struct
  {
    FirnDomNodeType type;
    guint line;
    const char *name, *data;
  } expected[] = {
    { FIRN_DOM_NODE_DOCUMENT, 0, NULL, NULL },
    { FIRN_DOM_NODE_DOCUMENT_TYPE, 1, "p:a", NULL },
    { FIRN_DOM_NODE_ELEMENT, 2, "p:a", NULL },
    { FIRN_DOM_NODE_TEXT, 2, NULL, "x\n&" },
    { FIRN_DOM_NODE_CDATA_SECTION, 3, NULL, "<\n>" },
    { FIRN_DOM_NODE_ELEMENT, 4, "b", NULL },
    { FIRN_DOM_NODE_COMMENT, 5, NULL, " c " },
    { FIRN_DOM_NODE_PROCESSING_INSTRUCTION, 5, "go", "far" },
    { FIRN_DOM_NODE_ENTITY_REFERENCE, 5, "e", NULL },
  };
  g_autoptr (FirnDomNode) document =
      parse ("<!DOCTYPE p:a PUBLIC 'pub' 'sys'>\n"
             "<p:a xmlns:p='urn:p'>x\n&amp;<![CDATA[<\n>]]><b\n/><!-- c --><?go far?>&e;</p:a>");
  g_autofree char *text = firn_dom_node_dup_text_content (document);
  FirnDomNode *node = document;

  for (gsize i = 0; i < G_N_ELEMENTS (expected);
       i++, node = firn_dom_node_get_following (node, NULL))
    {
      g_assert_cmpint (firn_dom_node_get_node_type (node), ==, expected[i].type);
      g_assert_cmpuint (firn_dom_node_get_line (node), ==, expected[i].line);
      g_assert_cmpstr (firn_dom_node_get_name (node), ==, expected[i].name);
      g_assert_cmpstr (firn_dom_node_get_data (node), ==, expected[i].data);
      g_assert_true (firn_dom_node_get_document (node) == document);
    }

  g_assert_null (node);
  g_assert_cmpstr (text, ==, "x\n&<\n>");
  g_assert_cmpstr (firn_dom_node_get_public_id (firn_dom_node_get_doctype (document)), ==, "pub");
  g_assert_cmpstr (firn_dom_node_get_system_id (firn_dom_node_get_doctype (document)), ==, "sys");

  node = firn_dom_node_get_document_element (document);
  g_assert_cmpstr (firn_dom_node_get_prefix (node), ==, "p");
  g_assert_cmpstr (firn_dom_node_get_local_name (node), ==, "a");
  g_assert_cmpstr (firn_dom_node_get_namespace_uri (node), ==, "urn:p");
}

static void
test_attributes (void)
{
  g_autoptr (FirnDomNode) document =
      parse ("<!DOCTYPE a [<!ATTLIST a d CDATA 'default'>]><a x='1' xmlns:p='urn:p' p:x='2'/>");
  FirnDomNode *a = firn_dom_node_get_document_element (document);
  const char *name, *uri;

  g_assert_cmpuint (firn_dom_node_get_n_attributes (a), ==, 4);
  g_assert_cmpstr (firn_dom_node_get_attribute (a, "d"), ==, "default");
  g_assert_cmpstr (firn_dom_node_get_attribute_ns (a, NULL, "x"), ==, "1");
  g_assert_cmpstr (firn_dom_node_get_attribute_ns (a, "urn:p", "x"), ==, "2");
  g_assert_cmpstr (firn_dom_node_get_attribute_at (a, 2, &name, &uri), ==, "2");
  g_assert_cmpstr (name, ==, "p:x");
  g_assert_cmpstr (uri, ==, "urn:p");
  g_assert_null (firn_dom_node_get_attribute (a, "y"));

  g_assert_true (
      firn_dom_node_set_attribute (a, "p:x", firn_dom_node_get_attribute (a, "d"), NULL));
  g_assert_true (firn_dom_node_set_attribute (a, "xml:lang", "<\"&\t\n\r", NULL));
  g_assert_true (firn_dom_node_remove_attribute (a, "xmlns:p"));
  g_assert_true (firn_dom_node_remove_attribute (a, "d"));
  g_assert_false (firn_dom_node_remove_attribute (a, "d"));
  assert_xml (
      a,
      "<a x=\"1\" xmlns:p=\"urn:p\" p:x=\"default\" xml:lang=\"&lt;&quot;&amp;&#9;&#10;&#13;\"/>");
}

static void
append_and_drop (FirnDomNode *parent, FirnDomNode *node)
{
  g_assert_true (firn_dom_node_append_child (parent, node, NULL));
  firn_dom_node_unref (node);
}

static void
test_build (void)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  FirnDomNode *root = firn_dom_node_create_element (document, "urn:a", "root", NULL);

  append_and_drop (document, firn_dom_node_create_comment (document, "first", NULL));
  append_and_drop (document, root);
  append_and_drop (root, firn_dom_node_create_text (document, "</root>&]]>\r", NULL));
  append_and_drop (root, firn_dom_node_create_cdata_section (document, "<b>", NULL));
  append_and_drop (root, firn_dom_node_create_processing_instruction (document, "go", "", NULL));
  append_and_drop (root, firn_dom_node_create_element (document, "urn:a", "same", NULL));
  append_and_drop (root, firn_dom_node_create_element (document, "urn:b", "b:other", NULL));
  append_and_drop (root, firn_dom_node_create_element (document, NULL, "none", NULL));

  assert_xml (
      document, DECLARATION
      "<!--first-->\n<root xmlns=\"urn:a\">&lt;/root&gt;&amp;]]&gt;&#13;<![CDATA[<b>]]><?go?>"
      "<same/><b:other xmlns:b=\"urn:b\"/><none xmlns=\"\"/></root>\n");
}

static void
test_move_between_documents (void)
{
  g_autoptr (FirnDomNode) to = parse ("<to xmlns='urn:to' xmlns:p='urn:other'/>");
  FirnDomNode *from =
      parse ("<from xmlns='urn:from' xmlns:p='urn:p'><a p:x='1'><p:b/>text</a></from>");

  g_assert_true (firn_dom_node_append_child (find (to, "to"), find (from, "a"), NULL));
  assert_xml (find (from, "from"), "<from xmlns=\"urn:from\" xmlns:p=\"urn:p\"/>");
  firn_dom_node_unref (from);
  run_slices ();

  assert_nodes_alive (5);
  assert_xml (find (to, "a"), "<a xmlns:p=\"urn:p\" p:x=\"1\" xmlns=\"urn:from\"><p:b/>text</a>");
  assert_xml (find (to, "to"), "<to xmlns=\"urn:to\" xmlns:p=\"urn:other\"><a xmlns:p=\"urn:p\" "
                               "p:x=\"1\" xmlns=\"urn:from\"><p:b/>text</a></to>");
}

static void
test_forbidden_places (void)
{
  g_autoptr (FirnDomNode) document = parse ("<!DOCTYPE r><a><b>text</b></a>");
  g_autoptr (FirnDomNode) other = firn_dom_node_new_document ();
  g_autoptr (GError) error = NULL;
  FirnDomNode *doctype = find (document, "r"), *a = find (document, "a"), *b = find (document, "b");
  FirnDomNode *text = firn_dom_node_get_first_child (b);
  FirnDomNode *const cases[][3] = {
    { b, a },
    { a, a },
    { text, b },
    { document, b },
    { document, text },
    { a, doctype },
    { a, other },
    { document, doctype },
    { document, a, doctype },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (firn_dom_node_insert_before (cases[i][0], cases[i][1], cases[i][2], &error),
                    &error, FIRN_DOM_ERROR_HIERARCHY);
  assert_refused (firn_dom_node_insert_before (a, b, text, &error), &error,
                  FIRN_DOM_ERROR_NOT_FOUND);

  assert_xml (document, DECLARATION "<!DOCTYPE r>\n<a><b>text</b></a>\n");
}

static void
test_forbidden_content (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a xmlns='urn:a'/>");
  g_autoptr (GError) error = NULL;
  FirnDomNode *a = find (document, "a");
  const FirnDomError bad = FIRN_DOM_ERROR_INVALID_CHARACTER;

  assert_refused (!!firn_dom_node_create_element (document, NULL, "a b", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_element (document, NULL, "", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_element (document, NULL, "p:a", &error), &error,
                  FIRN_DOM_ERROR_NAMESPACE);
  assert_refused (!!firn_dom_node_create_element (document, "urn:x", "xml:a", &error), &error,
                  FIRN_DOM_ERROR_NAMESPACE);
  assert_refused (!!firn_dom_node_create_text (document, "\xff", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_text (document, "\x01", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_text (document, "\xef\xbf\xbf", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_comment (document, "--><b/>", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_cdata_section (document, "]]><b/>", &error), &error, bad);
  assert_refused (!!firn_dom_node_create_processing_instruction (document, "go", "?><b/>", &error),
                  &error, bad);
  assert_refused (!!firn_dom_node_create_processing_instruction (document, "XML", "", &error),
                  &error, bad);
  assert_refused (firn_dom_node_set_attribute (a, "x='1' y", "", &error), &error, bad);
  assert_refused (firn_dom_node_set_attribute (a, "xmlns", "urn:b", &error), &error,
                  FIRN_DOM_ERROR_NAMESPACE);
  assert_refused (firn_dom_node_set_attribute (a, "xmlns:p", "", &error), &error,
                  FIRN_DOM_ERROR_NAMESPACE);

  assert_xml (a, "<a xmlns=\"urn:a\"/>");
  assert_nodes_alive (2);
}

/* Each of these would take hours if an edit cost the size or the depth of the tree. */
static void
test_very_deep (void)
{
  const guint depth = 400000;
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  g_autoptr (FirnDomNode) top = firn_dom_node_create_element (document, NULL, "a", NULL);
  FirnDomNode *bottom = top;
  gsize length;

  for (guint i = 0; i < depth / 2; i++)
    {
      g_autoptr (FirnDomNode) wrapper = firn_dom_node_create_element (document, NULL, "a", NULL);

      bottom = append_element (bottom, "a");
      firn_dom_node_append_child (wrapper, top, NULL);
      firn_set (&top, wrapper);
    }

  g_free (firn_dom_node_serialize (top, FIRN_DOM_WRITE_PLAIN, &length));
  g_assert_cmpuint (length, ==, depth * strlen ("<a></a>") + strlen ("<a/>"));

  for (guint i = 0; i < depth / 2; i++)
    {
      firn_set (&top, firn_dom_node_get_first_child (top));
      firn_dom_node_remove (top);
    }

  run_slices ();
  assert_nodes_alive (2 + depth / 2);
}

static void
test_user_data_must_be_an_object (void)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  g_autoptr (GParamSpec) stranger =
      g_param_spec_ref_sink (g_param_spec_gtype ("a", NULL, NULL, G_TYPE_NONE, 0));

  expect_critical ("FirnDom", "*firn_any_claim*");
  firn_dom_node_set_user_data (document, stranger);
  g_test_assert_expected_messages ();
  g_assert_null (firn_dom_node_get_user_data (document));
}

static gpointer
use_from_worker (gpointer node)
{
  expect_critical ("FirnDom", "*FIRN_DOM_IS_THIS_THREADS*");
  g_assert_null (firn_dom_node_get_first_child (node));
  g_test_assert_expected_messages ();

  g_boxed_free (FIRN_DOM_TYPE_NODE, node);
  return parse ("<from-worker/>");
}

static void
test_threads (void)
{
  g_autoptr (FirnDomNode) document =
      g_thread_join (g_thread_new ("worker", use_from_worker, parse ("<a/>")));

  append_element (find (document, "from-worker"), "b");
  run_slices ();
  assert_nodes_alive (3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/tree/every-kind", test_every_kind);
  add_test ("/tree/attributes", test_attributes);
  add_test ("/tree/build", test_build);
  add_test ("/tree/move-between-documents", test_move_between_documents);
  add_test ("/tree/forbidden-places", test_forbidden_places);
  add_test ("/tree/forbidden-content", test_forbidden_content);
  add_test ("/tree/very-deep", test_very_deep);
  add_test ("/tree/user-data-must-be-an-object", test_user_data_must_be_an_object);
  add_test ("/tree/threads", test_threads);
  return g_test_run ();
}

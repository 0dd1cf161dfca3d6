/* SPDX-License-Identifier: MIT */

/* Each of these would take hours if it were quadratic, and would overflow the small stack if it recursed. */

#include "firn-dom-test.h"

#define N_SIBLINGS 1000000
#define N_LEVELS 400000
#define N_NAMES 100000

static void
assert_count (FirnDomNode *node, const char *expression, guint expected)
{
  g_autoptr (FirnDomValue) value = evaluate (node, expression);

  g_test_message ("%s", expression);
  g_assert_cmpuint (firn_dom_value_get_n_nodes (value), ==, expected);
}

static void
ignore_mutations (FirnDomObserver *observer, GPtrArray *mutations, gpointer data)
{
}

static void
assert_copies (FirnDomNode *document)
{
  g_autoptr (FirnDomNode) copy = firn_dom_node_clone (document, TRUE);

  g_autofree char *xml = firn_dom_node_serialize (copy, FIRN_DOM_WRITE_INDENT, NULL);

  firn_dom_node_normalize (copy);
  g_assert_true (firn_dom_node_is_equal (document, copy));
  g_assert_cmpuint (strlen (xml), <, 150000000);
}

static void
test_siblings (void)
{
  g_autofree char *xml = repeat ("<r>", "<a x='1'/>", N_SIBLINGS, "</r>");
  g_autoptr (FirnDomNode) document = parse (xml);
  g_autoptr (FirnDomIterator) iterator =
      firn_dom_iterator_new (find (document, "r"), FIRN_DOM_SHOW_ALL);
  FirnDomNode *r = firn_dom_iterator_next (iterator);

  assert_count (r, "a/following-sibling::a", N_SIBLINGS - 1);
  assert_count (r, "a/preceding::a", N_SIBLINGS - 1);
  assert_count (r, "a/preceding-sibling::a[@x][1]", N_SIBLINGS - 1);
  assert_count (r, "a[following::a]/..", 1);
  assert_count (r, "a[@x = //a/@x][last()] | a[position() = count(/r/a)]", 1);
  assert_count (r, "a[(. | following-sibling::a[1])[2]]", N_SIBLINGS - 1);
  assert_copies (document);

  for (FirnDomNode *node; (node = firn_dom_iterator_next (iterator)) != NULL;)
    firn_dom_node_remove (node);
  g_assert_null (firn_dom_node_get_first_child (r));
}

static void
test_local_sets (void)
{
  g_autofree char *row = repeat ("<row>", "<a/><b/>", 10, "</row>");
  g_autofree char *xml = repeat ("<r>", row, 100000, "</r>");
  g_autoptr (FirnDomNode) document = parse (xml);

  assert_count (document, "//row[count(a | b) = 20]", 100000);
}

static void
test_texts (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r/>");
  FirnDomNode *r = find (document, "r");

  for (guint i = 0; i < N_SIBLINGS; i++)
    {
      g_autoptr (FirnDomNode) text =
          firn_dom_node_create_text (document, i % 2 == 0 ? "x" : "", NULL);

      firn_dom_node_insert_before (r, text, firn_dom_node_get_last_child (r), NULL);
    }

  assert_count (r, "text()[string-length() = 500000]", 1);
  firn_dom_node_normalize (r);
  g_assert_true (firn_dom_node_get_first_child (r) == firn_dom_node_get_last_child (r));
}

static void
test_levels (void)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  g_autoptr (FirnDomObserver) observer = firn_dom_observer_new (ignore_mutations, NULL, NULL);
  g_autoptr (FirnDomEvent) event = firn_dom_event_new ("go", FIRN_DOM_EVENT_BUBBLES, NULL);
  g_autoptr (GError) error = NULL;
  FirnDomNode *leaf = document;

  g_assert_null (firn_dom_node_get_element_by_id (document, "none"));
  firn_dom_observer_observe (observer, document,
                             FIRN_DOM_OBSERVE_CHILD_LIST | FIRN_DOM_OBSERVE_SUBTREE);
  for (guint i = 0; i < N_LEVELS; i++)
    leaf = append_element (leaf, "a");
  firn_dom_observer_disconnect (observer);

  assert_count (document, "//a//a", N_LEVELS - 1);
  assert_count (document, "//a/ancestor::a | //a/..", N_LEVELS);
  assert_count (document, "//a[ancestor::a][.//a]/a[1]", N_LEVELS - 2);
  assert_count (document, "//a/following::a | //a/preceding::a", 0);
  assert_copies (document);
  g_assert_true (firn_dom_node_dispatch_event (leaf, event));
  g_assert_cmpint (firn_dom_node_compare_document_position (leaf, document), ==,
                   FIRN_DOM_POSITION_CONTAINS | FIRN_DOM_POSITION_PRECEDING);
  g_assert_null (firn_dom_node_canonicalize (document, 0, &error));
  assert_message (&error, FIRN_DOM_ERROR_LIMIT, "*2000 levels");
}

static void
test_names (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r/>");
  g_autoptr (FirnDomNode) other = firn_dom_node_new_document ();
  FirnDomNode *r = find (document, "r");

  for (guint i = 0; i < N_NAMES; i++)
    {
      g_autofree char *name = g_strdup_printf ("n%u", i);
      FirnDomNode *element = append_element (r, name);

      firn_dom_node_set_attribute (element, "id", name, NULL);
      firn_dom_node_set_attribute_ns (element, name, name, "", NULL);
      g_assert_true (firn_dom_node_get_element_by_id (document, name) == element);
    }

  for (guint i = 0; i < N_NAMES; i++)
    {
      FirnDomNode *last = firn_dom_node_get_element_by_id (document, "n99999");
      g_autoptr (FirnDomNode) copy = firn_dom_node_clone (last, FALSE);

      firn_dom_node_replace_child (r, copy, last, NULL);
    }

  assert_copies (document);
  g_assert_true (firn_dom_node_append_child (other, r, NULL));
  assert_count (other, "id(//@id)", N_NAMES);
}

static void
test_moving_a_large_subtree (void)
{
  g_autofree char *xml = repeat ("<r><x/><y/><large>", "<a/>", N_SIBLINGS, "</large></r>");
  g_autoptr (FirnDomNode) document = parse (xml);
  FirnDomNode *large = find (document, "large"),
              *places[] = { find (document, "x"), find (document, "y") };

  for (guint i = 0; i < 100000; i++)
    g_assert_true (firn_dom_node_append_child (places[i % 2], large, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/scale/siblings", test_siblings);
  add_test ("/scale/local-sets", test_local_sets);
  add_test ("/scale/texts", test_texts);
  add_test ("/scale/D2-levels", test_levels);
  add_test ("/scale/names", test_names);
  add_test ("/scale/moving-a-large-subtree", test_moving_a_large_subtree);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

#include <glib/gstdio.h>

#define MIB ((gsize) 1024 * 1024)

static FirnDomNode *
parse_large (guint n_elements)
{
  g_autofree char *xml = repeat ("<list>", "<item/>", n_elements, "</list>");

  return parse (xml);
}

static void
add_listener (FirnDomNode *node)
{
  g_autoptr (Item) listener = item_new ();

  firn_set (&listener->next, (Item *) node);
  firn_dom_node_set_user_data (node, listener);
}

/* node → store → action → handler → native listener → node */
static void
test_cycle_through_gobjects (void)
{
  FirnDomNode *document = parse ("<a><b/></a>");
  gpointer store = g_list_store_new (G_TYPE_OBJECT);
  gpointer action = g_simple_action_new ("save", NULL);
  Item *listener = item_new ();

  firn_gobject_collect_on_this_thread ();
  firn_set (&listener->next, (Item *) find (document, "b"));
  firn_signal_connect (action, "activate", G_CALLBACK (abort), listener);
  g_list_store_append (store, action);
  firn_dom_node_set_user_data (find (document, "a"), action);
  firn_dom_node_set_user_data (find (document, "a"), store);
  g_object_add_weak_pointer (action, &action);
  g_object_unref (action);
  g_object_unref (store);
  firn_unref (listener);

  firn_collect ();
  g_assert_true (action != NULL && firn_dom_node_get_user_data (find (document, "a")) == store);

  firn_dom_node_unref (document);
  run_slices ();
  g_assert_null (action);
  assert_alive (0);
}

static void
test_any_node_keeps_all (void)
{
  FirnDomNode *document = parse ("<a><b/><c/></a>");
  g_autoptr (FirnDomNode) b = firn_dom_node_ref (find (document, "b"));

  firn_dom_node_unref (document);
  firn_collect ();
  assert_xml (firn_dom_node_get_document (b), DECLARATION "<a><b/><c/></a>\n");
}

static void
test_descendant_outlives_ancestor (void)
{
  FirnDomNode *document = parse ("<a><b><c>text</c></b><d/></a>");
  FirnDomNode *c = firn_dom_node_ref (find (document, "c"));

  firn_dom_node_remove (find (document, "b"));
  firn_dom_node_unref (document);
  firn_collect ();

  assert_xml (firn_dom_node_get_root (c), "<b><c>text</c></b>");
  assert_xml (find (firn_dom_node_get_document (c), "a"), "<a><d/></a>");

  firn_dom_node_unref (c);
  run_slices ();
  assert_nodes_alive (0);
}

static void
test_churn_in_a_live_document (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a><b/></a>");

  for (guint i = 0; i < 1000000; i++)
    {
      FirnDomNode *node = append_element (find (document, "a"), "c");

      if (i % 3 == 0)
        add_listener (node);
      firn_dom_node_remove (node);
      if (i % 1000 == 0)
        g_assert_cmpuint (stats ().heap_bytes, <, 4 * MIB);
    }
}

static void
test_drop_in_any_order (void)
{
  static const char *const names[] = { "b", "c", "d", "e" };

  /* Each of the four nodes is removed or not, and the drops come in every order. */
  for (guint plan = 0; plan < 16 * 24; plan++)
    {
      g_autoptr (FirnDomNode) document = parse ("<a><b><c><d/></c><e/></b></a>");
      g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func (firn_object_unref);

      for (guint i = 0; i < 4; i++)
        g_ptr_array_add (held, firn_dom_node_ref (find (document, names[i])));
      for (guint i = 0; i < 4; i++)
        if (i == 0 || (plan >> i & 1) != 0)
          firn_dom_node_remove (held->pdata[i]);

      for (guint order = plan / 16; held->len > 0;)
        {
          guint position = order % held->len;

          order /= held->len;
          g_ptr_array_remove_index (held, position);
          run_slices ();
          for (guint i = 0; i < held->len; i++)
            g_free (firn_dom_node_serialize (firn_dom_node_get_root (held->pdata[i]),
                                             FIRN_DOM_WRITE_PLAIN, NULL));
        }

      assert_nodes_alive (2);
    }
}

static void
test_parse_and_drop_is_flat (void)
{
  g_autofree char *xml = repeat ("<list>", "<item id='1'>some text</item>\n", 5000, "</list>");
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp (NULL, &stream, NULL);
  G_GNUC_UNUSED gsize resident_kb = 0;

  g_assert_true (g_file_set_contents (g_file_peek_path (file), xml, -1, NULL));
  for (guint i = 0; i < 1000; i++)
    {
      g_autoptr (FirnDomNode) document = firn_dom_parse_file (file, NULL, NULL);

      if (i % 2 == 0)
        add_listener (find (document, "item"));
      if (i == 100)
        resident_kb = get_resident_kb ();
      g_assert_cmpuint (stats ().heap_bytes, <, 10 * MIB);
    }

#ifndef __SANITIZE_ADDRESS__ /* which holds on to freed memory */
  g_assert_cmpuint (get_resident_kb (), <, resident_kb + 8192);
#endif
  g_unlink (g_file_peek_path (file));
}

static void
test_unbinder_is_sliced (void)
{
  g_autoptr (FirnWeakRef) weak_ref = NULL;
  FirnDomNode *document = parse_large (100000);
  FirnDomStats before = dom_stats ();
  guint64 visited;

  firn_collect ();
  visited = stats ().objects_visited;
  weak_ref = firn_weak_ref_new (firn_dom_node_get_last_child (find (document, "list")));
  firn_dom_node_unref (document);

  while (dom_stats ().nodes_alive > 0)
    {
      guint64 n_alive = dom_stats ().nodes_alive;

      g_assert_null (firn_weak_ref_get (weak_ref));
      firn_run_steps (1000);
      g_assert_cmpuint (n_alive - dom_stats ().nodes_alive, <=, 1000);
    }

  g_assert_cmpuint (stats ().objects_visited, ==, visited);
  g_assert_cmpuint (dom_stats ().nodes_freed_by_unbinder - before.nodes_freed_by_unbinder, ==,
                    100002);
}

static void
test_cycle_in_a_large_tree_is_a_small_group (void)
{
  FirnDomNode *document = parse_large (100000);
  FirnDomStats before = dom_stats ();
  guint64 visited = stats ().objects_visited;

  add_listener (find (document, "item"));
  firn_dom_node_unref (document);
  run_slices ();

  assert_alive (0);
  g_assert_cmpuint (stats ().objects_visited - visited, <=, 8);
  g_assert_cmpuint (dom_stats ().nodes_freed_by_collector - before.nodes_freed_by_collector, ==,
                    100002);
}

static FirnDomNode *
parse_with_listeners (void)
{
  FirnDomNode *document = parse_large (1000);

  for (FirnDomNode *node = document; node != NULL; node = firn_dom_node_get_following (node, NULL))
    add_listener (node);

  firn_collect ();
  return document;
}

static void
test_document_in_use_is_skipped (void)
{
  FirnDomNode *document = parse_with_listeners ();
  guint64 visited = stats ().objects_visited;

  firn_dom_node_set_in_use (document, TRUE);
  firn_dom_node_unref (document);
  for (int i = 0; i < 100; i++)
    {
      append_element (find (document, "item"), "new");
      run_slices ();
    }

  g_assert_cmpuint (stats ().objects_visited, ==, visited);
  g_assert_cmpuint (stats ().objects_skipped, >=, 100);

  /* What leaves the document is no longer surely alive. */
  firn_dom_node_remove (find (document, "item"));
  run_slices ();
  assert_nodes_alive (1001);

  firn_dom_node_set_in_use (document, FALSE);
  run_slices ();
  assert_alive (0);
}

static void
test_stamp_lasts_one_generation (void)
{
  FirnDomNode *document = parse_with_listeners ();
  guint64 generation = firn_get_generation ();
  guint64 visited = stats ().objects_visited;

  firn_dom_node_mark_alive (document);
  firn_dom_node_unref (document);
  while (firn_get_generation () == generation)
    firn_run_steps (1);
  g_assert_cmpuint (stats ().objects_visited, ==, visited);

  run_slices ();
  assert_alive (0);
}

typedef struct
{
  FirnObject base;
  FirnDomNode *node;
} Rescuer;

static FirnDomNode *rescued;

static void
rescue (Rescuer *self)
{
  rescued = firn_dom_node_ref (self->node);
}

FIRN_DEFINE_CLASS (Rescuer, rescuer, FIRN_KEPT_REF (node), FIRN_FINALIZE (rescue))

static void
test_unlinked_tree_stays_whole (void)
{
  g_autoptr (FirnDomNode) live = parse ("<live/>");
  g_autoptr (FirnWeakRef) weak_live = firn_weak_ref_new (find (live, "live"));
  g_autoptr (FirnDomNode) upgraded = NULL;
  FirnDomNode *a = firn_dom_node_create_element (live, NULL, "a", NULL);
  Rescuer *rescuer = rescuer_new ();

  for (int i = 0; i < 3; i++)
    append_element (a, "b");
  rescuer->node = a;
  firn_dom_node_set_user_data (a, rescuer);
  firn_unref (rescuer);
  firn_collect ();

  g_assert_true (rescued == a);
  g_assert_null (firn_dom_node_get_user_data (a));
  firn_dom_node_append_child (find (live, "live"), a, NULL);
  firn_clear (&rescued);

  upgraded = firn_weak_ref_get (weak_live);
  assert_xml (upgraded, "<live><a><b/><b/><b/></a></live>");
}

/* The node is then held only by garbage, and may stand in its group, but its new tree is alive. */
static void
test_node_leaves_garbage_in_mid_collection (void)
{
  for (guint n_steps = 0; n_steps < 40; n_steps++)
    {
      g_autoptr (FirnDomNode) live = parse ("<live/>");
      FirnDomNode *garbage = parse ("<a><b/></a>");
      g_autoptr (FirnWeakRef) weak_ref = firn_weak_ref_new (find (garbage, "b"));
      FirnDomNode *b;

      firn_dom_node_set_user_data (garbage, garbage);
      firn_dom_node_set_user_data (find (garbage, "a"), find (garbage, "b"));
      run_slices ();
      firn_dom_node_unref (garbage);
      for (guint i = 0; i < n_steps; i++)
        firn_run_steps (1);

      b = firn_weak_ref_get (weak_ref);
      if (b == NULL)
        continue;

      firn_dom_node_append_child (find (live, "live"), b, NULL);
      firn_dom_node_unref (b);
      run_slices ();

      g_assert_false (firn_object_is_condemned (b));
      g_assert_true (firn_weak_ref_get (weak_ref) == b);
      firn_dom_node_unref (b);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/lifetime/any-node-keeps-all", test_any_node_keeps_all);
  add_test ("/lifetime/D1-descendant-outlives-ancestor", test_descendant_outlives_ancestor);
  add_test ("/lifetime/D4-churn-in-a-live-document", test_churn_in_a_live_document);
  add_test ("/lifetime/D6-drop-in-any-order", test_drop_in_any_order);
  add_test ("/lifetime/parse-and-drop-is-flat", test_parse_and_drop_is_flat);
  add_test ("/lifetime/unbinder-is-sliced", test_unbinder_is_sliced);
  add_test ("/lifetime/cycle-in-a-large-tree-is-a-small-group",
            test_cycle_in_a_large_tree_is_a_small_group);
  add_test ("/lifetime/document-in-use-is-skipped", test_document_in_use_is_skipped);
  add_test ("/lifetime/cycle-through-gobjects", test_cycle_through_gobjects);
  add_test ("/lifetime/stamp-lasts-one-generation", test_stamp_lasts_one_generation);
  add_test ("/lifetime/unlinked-tree-stays-whole", test_unlinked_tree_stays_whole);
  add_test ("/lifetime/node-leaves-garbage-in-mid-collection",
            test_node_leaves_garbage_in_mid_collection);
  return g_test_run ();
}

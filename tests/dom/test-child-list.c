/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

/* Keeps a copy by the signal alone. */
static void
follow (GListModel *model, guint position, guint n_removed, guint n_added, GListStore *copy)
{
  g_list_store_splice (copy, position, n_removed, NULL, 0);
  for (guint i = position; i < position + n_added; i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (model, i);

      g_list_store_insert (copy, i, item);
    }

  check (g_list_model_get_n_items (model) == g_list_model_get_n_items (G_LIST_MODEL (copy)));
}

static void
settle (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

static FirnDomNode *
pick_child (GRand *random, FirnDomNode *parent)
{
  FirnDomNode *child = firn_dom_node_get_first_child (parent);

  for (int i = g_rand_int_range (random, 0, 200); i > 0 && child != NULL; i--)
    child = firn_dom_node_get_next_sibling (child);

  return child;
}

static void
edit (GRand *random, FirnDomNode *parent)
{
  g_autoptr (FirnDomNode) fragment =
      firn_dom_node_parse_fragment (parent, PICK (random, "<a/>", "t<a/><a/>"), NULL);
  FirnDomNode *child = pick_child (random, parent);
  int choice = child != NULL ? g_rand_int_range (random, 0, 3) : 0;

  if (choice == 2)
    firn_dom_node_remove (child);
  else
    firn_dom_node_insert_before (parent, choice == 0 ? fragment : child,
                                 pick_child (random, parent), NULL);
}

static void
run_program (GRand *random)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a/>t<a/></r>");
  FirnDomNode *parent = find (document, "r");
  g_autoptr (GListModel) list =
      G_LIST_MODEL (firn_dom_child_list_new (parent, FIRN_DOM_SHOW_ELEMENT));
  g_autoptr (GListStore) copy = g_list_store_new (FIRN_DOM_TYPE_ITEM);

  follow (list, 0, 0, 2, copy);
  g_signal_connect (list, "items-changed", G_CALLBACK (follow), copy);

  for (int round = 0; round < 10; round++)
    {
      guint position = 0;

      for (int i = 1 << g_rand_int_range (random, 0, 9); i > 0; i--)
        edit (random, parent);
      settle ();

      for (FirnDomNode *child = firn_dom_node_get_first_element_child (parent); child != NULL;
           child = firn_dom_node_get_next_element_sibling (child))
        {
          g_autoptr (FirnDomItem) item = g_list_model_get_item (list, position);
          g_autoptr (FirnDomItem) copied = g_list_model_get_item (G_LIST_MODEL (copy), position++);

          check (item == copied && firn_dom_item_get_node (item) == child);
        }
      check (g_list_model_get_item (list, position) == NULL);
    }
}

static void
test_random_edits (void)
{
  for_each_seed (30, run_program);
}

static void
test_changes_are_small (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a/><b/><c/><d/></r>");
  g_autoptr (GListModel) list =
      G_LIST_MODEL (firn_dom_child_list_new (find (document, "r"), FIRN_DOM_SHOW_ALL));
  g_autoptr (GObject) before = g_list_model_get_item (list, 2);
  g_autoptr (GObject) after = NULL;

  firn_dom_node_remove (find (document, "a"));
  append_element (find (document, "r"), "e");
  settle ();
  after = g_list_model_get_item (list, 1);
  g_assert_true (after == before);
}

static gpointer
release (gpointer list)
{
  g_object_unref (list);
  return NULL;
}

static void
test_lifetimes (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a/></r>");
  FirnDomChildList *list = firn_dom_child_list_new (document, FIRN_DOM_SHOW_ALL);

  g_object_unref (g_list_model_get_item (G_LIST_MODEL (list), 0));
  firn_dom_node_set_user_data (document, list);
  g_object_unref (list);

  g_thread_join (g_thread_new ("other", release,
                               firn_dom_child_list_new (find (document, "r"), FIRN_DOM_SHOW_ALL)));
  append_element (find (document, "r"), "b");
  settle ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  firn_test_add_func ("/child-list/random-edits", test_random_edits);
  firn_test_add_func ("/child-list/changes-are-small", test_changes_are_small);
  firn_test_add_func ("/child-list/lifetimes", test_lifetimes);
  return g_test_run ();
}

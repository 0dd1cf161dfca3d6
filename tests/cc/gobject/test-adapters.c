/* SPDX-License-Identifier: MIT */

#include "firn-gobject-test.h"

static void
test_list_store (void)
{
  g_autoptr (GListStore) store = g_list_store_new (G_TYPE_OBJECT);
  g_autoptr (Node) live = node_new ();

  for (int i = 0; i < 1000; i++)
    {
      g_autoptr (Node) row = node_new ();

      row->kept = g_object_ref (store);
      g_list_store_append (store, row);
      g_list_store_append (store, live);
    }

  firn_collect ();
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (store)), ==, 2000);

  g_clear_object (&store);
  run_collection (FIRN_COLLECTION_DEEP, 100);
  assert_nodes (1);
}

static void
test_stock_cycle_needs_one_call (void)
{
  gpointer store = g_list_store_new (G_TYPE_OBJECT);

  g_list_store_append (store, store);
  g_object_add_weak_pointer (store, &store);
  firn_gobject_track (store);
  g_object_unref (store);
  firn_collect ();
  g_assert_null (store);
}

static void
test_disposed_list_store (void)
{
  g_autoptr (Node) node = make_node_ring (1);

  node->other = g_list_store_new (G_TYPE_OBJECT);
  g_object_run_dispose (node->other);
}

/* G6 */
static void
test_action_group (void)
{
  gpointer group = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action = g_simple_action_new ("close", NULL);

  firn_signal_connect (action, "activate", G_CALLBACK (abort), group);
  g_action_map_add_action (group, G_ACTION (action));
  g_object_add_weak_pointer (group, &group);
  g_object_unref (group);
  firn_collect ();
  g_assert_true (g_action_group_has_action (group, "close"));

  g_clear_object (&action);
  firn_collect ();
  g_assert_null (group);
}

static void
keep_as_data (gpointer object, gpointer target)
{
  Node *node = node_new ();

  node->kept = g_object_ref (target);
  firn_gobject_set_data_full (object, "node", node, g_object_unref);
}

static void
test_action_group_with_data (void)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action = g_simple_action_new ("close", NULL);

  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
  keep_as_data (action, group);
}

static void
test_menu (void)
{
  gpointer menu = g_menu_new ();
  GMenu *section = g_menu_new ();

  g_menu_append (menu, "Quit", "app.quit");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  g_menu_append_submenu (section, "Back", menu);
  g_object_add_weak_pointer (menu, &menu);
  firn_gobject_track (menu);
  g_object_unref (menu);
  firn_collect ();
  g_assert_cmpint (g_menu_model_get_n_items (menu), ==, 2);

  g_object_unref (section);
  firn_collect ();
  g_assert_null (menu);
}

/* The item and the menu have one reference to the submenu between them. */
static void
test_menu_that_shares_an_item (void)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) submenu = g_menu_new ();
  g_autoptr (GMenuItem) item = g_menu_item_new_submenu ("More", G_MENU_MODEL (submenu));

  g_menu_append_item (menu, item);
  keep_as_data (submenu, menu);
  g_clear_object (&menu);
  g_clear_object (&submenu);
  firn_collect ();
  assert_nodes (1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/adapters/list-store", test_list_store);
  add_gobject_test ("/adapters/stock-cycle-needs-one-call", test_stock_cycle_needs_one_call);
  add_gobject_test ("/adapters/disposed-list-store", test_disposed_list_store);
  add_gobject_test ("/adapters/action-group", test_action_group);
  add_gobject_test ("/adapters/action-group-with-data", test_action_group_with_data);
  add_gobject_test ("/adapters/menu", test_menu);
  add_gobject_test ("/adapters/menu-that-shares-an-item", test_menu_that_shares_an_item);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-bridge-test.h"

typedef struct
{
  gpointer object;
} Other;

FIRN_GC_DEFINE_TYPE (Other, FIRN_GC_WRAPS (object))

static void
check_cache (gpointer object)
{
  Wrapper *wrapper = NULL;
  FIRN_GC_ROOTS (heap, wrapper);

  g_assert_null (firn_gc_heap_find_wrapper (heap, object));
  wrapper = wrap (object);
  firn_collect ();
  g_assert_true (wrapper->object == object && wrap (object) == wrapper);

  wrapper = NULL;
  firn_collect ();
  g_assert_null (firn_gc_heap_find_wrapper (heap, object));

  wrapper = wrap (object);
  firn_gc_set (wrapper, state, closure_new (wrapper));
  firn_gc_wrapper_preserve (wrapper);
  wrapper = NULL;
  firn_collect ();
  assert_closures (1);
  g_assert_true (((Closure *) wrap (object)->state)->captured == wrap (object));
}

static void
test_native (void)
{
  g_autoptr (Item) item = item_new ();

  check_cache (item);
}

static void
test_gobject (void)
{
  g_autoptr (Node) node = node_new ();

  check_cache (node);
}

static void
test_undeclared_gobject (void)
{
  g_autoptr (GObject) object = g_object_new (G_TYPE_OBJECT, NULL);

  check_cache (object);
}

/* Only its tree holds the element. */
static void
test_element (void)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();

  check_cache (append_element (document, document));
}

static void
test_wrapper_keeps_the_whole_tree (void)
{
  FirnDomNode *document = firn_dom_node_new_document ();
  FirnDomNode *root = append_element (document, document);
  Wrapper *wrapper = wrap (append_element (document, root));
  FIRN_GC_ROOTS (heap, wrapper);
  guint64 n_visited;

  listen_to_element (append_element (document, root));
  firn_dom_node_unref (document);

  n_visited = stats ().objects_visited;
  firn_collect ();
  g_assert_cmpuint (count_dom_nodes (), ==, 4);
  assert_closures (1);

  /* It is proof enough. */
  g_assert_cmpuint (stats ().objects_visited, ==, n_visited);
}

static void
test_dead_wrapper_is_hidden_before_the_sweep (void)
{
  g_autoptr (Item) item = item_new ();

  firn_gc_set (wrap (item), state, wrap (item));
  mark_only ();
  g_assert_null (firn_gc_heap_find_wrapper (heap, item));

  {
    Wrapper *second = wrap (item);
    FIRN_GC_ROOTS (heap, second);

    g_assert_null (second->state);
    firn_collect ();
    g_assert_true (wrap (item) == second);
  }
}

static void
test_letting_go_early (void)
{
  Node *node = node_new ();
  Wrapper *wrapper = wrap (node);
  FIRN_GC_ROOTS (heap, wrapper);

  firn_gc_wrapper_preserve (wrapper);
  firn_gc_set_object (wrapper, object, NULL);
  g_assert_null (firn_gc_heap_find_wrapper (heap, node));

  g_object_unref (node);
  assert_nodes (0);
}

static void
test_one_wrapper_in_each_heap (void)
{
  g_autoptr (FirnGcHeap) second = firn_gc_heap_new ();
  g_autoptr (Item) item = item_new ();
  g_autoptr (Node) node = node_new ();
  gpointer objects[] = { item, node };

  for (gsize i = 0; i < G_N_ELEMENTS (objects); i++)
    {
      firn_gc_wrapper_preserve (wrap (objects[i]));
      firn_gc_wrapper_preserve (firn_gc_wrap (second, Other, objects[i]));
      firn_collect ();
      g_assert_true (firn_gc_cell_get_heap (firn_gc_heap_find_wrapper (heap, objects[i])) == heap);
      g_assert_true (firn_gc_cell_get_heap (firn_gc_heap_find_wrapper (second, objects[i])) ==
                     second);
    }
}

static void
test_misuse (void)
{
  g_autoptr (Item) item = item_new ();
  Wrapper *wrapper = wrap (item);
  FIRN_GC_ROOTS (heap, wrapper);

  expect_critical ("FirnGc", "Link cannot be a wrapper*");
  g_assert_null (firn_gc_wrap (heap, Link, item));
  expect_critical ("FirnGc", "An object whose wrapper is a Wrapper cannot have a Other too");
  g_assert_null (firn_gc_wrap (heap, Other, item));
  expect_critical ("FirnGc", "firn_gc_set_object() stores into a field of Wrapper that*");
  firn_gc_set_object (wrapper, object, item);
  g_test_assert_expected_messages ();
  g_assert_null (wrap (NULL));
}

static void
test_verify_tells_cells_from_objects (void)
{
  g_autoptr (Item) item = item_new ();
  Wrapper *wrapper;

  renew_heap_with ("verify");
  wrapper = wrap (item);
  expect_critical ("FirnGc", "A Wrapper is a cell, and is given where a counted object is wanted");
  g_assert_null (wrap (wrapper));
  expect_critical ("FirnGc", "*firn_gc_set_object()*");
  firn_gc_set (wrapper, object, item);
  g_test_assert_expected_messages ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_bridge_test ("/wrappers/native", test_native);
  add_bridge_test ("/wrappers/gobject", test_gobject);
  add_bridge_test ("/wrappers/undeclared-gobject", test_undeclared_gobject);
  add_bridge_test ("/wrappers/element", test_element);
  add_bridge_test ("/wrappers/keeps-the-whole-tree", test_wrapper_keeps_the_whole_tree);
  add_bridge_test ("/wrappers/hidden-before-the-sweep",
                   test_dead_wrapper_is_hidden_before_the_sweep);
  add_bridge_test ("/wrappers/letting-go-early", test_letting_go_early);
  add_bridge_test ("/wrappers/one-in-each-heap", test_one_wrapper_in_each_heap);
  add_bridge_test ("/wrappers/misuse", test_misuse);
  add_bridge_test ("/wrappers/verify", test_verify_tells_cells_from_objects);
  return g_test_run ();
}

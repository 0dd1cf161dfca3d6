/* SPDX-License-Identifier: MIT */

#include "firn-bridge-test.h"

static void
test_no_loop (void)
{
  int most_closures = 0;

  for (int i = 0; i < 1000000; i++)
    {
      firn_unref (listen_to_target (target_new ()));
      most_closures = MAX (most_closures, n_closures);
    }

  g_assert_cmpint (most_closures, <, 150000);
}

/* Each takes the collector more work than its allocation would usually pay for. */
static void
test_no_loop_with_ephemerons (void)
{
  FirnGcTable *table = firn_gc_table_new (heap);
  FIRN_GC_ROOTS (heap, table);
  guint64 most_alive = 0;

  for (int i = 0; i < 600000; i++)
    {
      g_autoptr (Item) item = item_new ();
      Link *value = firn_gc_new (heap, Link);
      FIRN_GC_ROOTS (heap, value);

      firn_gc_set (value, other, wrap (item));
      firn_gc_wrapper_preserve (value->other);
      firn_gc_table_insert (table, value->other, value);
      most_alive = MAX (most_alive, stats ().objects_alive);
    }

  g_assert_cmpuint (most_alive, <, 250000);
}

/* The cells alone would never fill the heap. */
static void
test_objects_press_on_the_heap (void)
{
  guint64 most_bytes = 0;

  for (int i = 0; i < 20000; i++)
    {
      Target *target = firn_object_new (target_get_class (), (gsize) 16 * 1024);

      firn_unref (listen_to_target (target));
      most_bytes = MAX (most_bytes, stats ().heap_bytes);
    }

  g_assert_cmpuint (most_bytes, <, 64 * MIB);
}

/* Nor would the objects alone ever start a cycle collection. */
static void
test_cells_press_on_the_collector (void)
{
  gsize most_bytes = 0;

  for (int i = 0; i < 4000; i++)
    {
      g_autoptr (Target) target = listen_to_target (target_new ());
      Wrapper *wrapper = wrap (target);
      FIRN_GC_ROOTS (heap, wrapper);

      firn_gc_set (wrapper, state, firn_gc_bytes_new (heap, (gsize) 128 * 1024));
      most_bytes = MAX (most_bytes, heap_stats ().committed_bytes);
    }

  g_assert_cmpuint (most_bytes, <, 64 * MIB);
}

static void
drop_gobject_cycle (void)
{
  g_autoptr (Node) node = node_new ();

  listen_to_gobject (node, "poke");
}

static int most_nodes;

static gboolean
drop_gobject_cycles (gpointer n_left)
{
  for (int i = 0; i < 100; i++)
    drop_gobject_cycle ();

  most_nodes = MAX (most_nodes, n_nodes);
  return --*(int *) n_left > 0;
}

static void
test_busy_loop (void)
{
  int n_left = 3000;

  g_idle_add (drop_gobject_cycles, &n_left);
  while (n_left > 0)
    g_main_context_iteration (NULL, TRUE);

  g_assert_cmpint (most_nodes, <, 100000);
}

static void
test_loop_collects_and_rests (void)
{
  G_GNUC_UNUSED g_autoptr (Target) kept = listen_to_target (target_new ());

  drop_gobject_cycle ();
  run_until_at_rest (g_main_context_default ());
  assert_nodes (0);
}

static void
test_slices_are_bounded (void)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  FirnDomNode *root = append_element (document, document);

  firn_dom_node_set_in_use (document, TRUE);
  for (int i = 0; i < 30000; i++)
    {
      listen_to_element (append_element (document, root));
      firn_unref (listen_to_target (target_new ()));
    }

  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  for (gboolean has_more = TRUE; has_more;)
    {
      guint64 work = stats ().work;

      has_more = firn_run_steps (1000);
      g_assert_cmpuint (stats ().work - work, <, 12000);
    }

  firn_dom_node_set_in_use (document, FALSE);
}

static void
test_either_call_collects_everything (void)
{
  drop_gobject_cycle ();
  firn_unref (listen_to_target (target_new ()));

  firn_gc_heap_collect (heap);
  assert_nodes (0);
  assert_closures (0);
  assert_alive (0);
}

static void
test_cycle_through_two_heaps (void)
{
  g_autoptr (FirnGcHeap) second = firn_gc_heap_new ();
  Target *here = target_new (), *there = target_new ();

  firn_gc_holder_set (&here->listener, closure_new (wrap (there)));
  firn_gc_holder_set (&there->listener, firn_gc_wrap (second, Wrapper, here));
  firn_unref (there);
  firn_collect ();
  assert_closures (1);

  firn_unref (here);
  run_collection (FIRN_COLLECTION_FULL, 1000);
  assert_alive (0);
}

static guint n_destroyed;

static void
on_destroy (Node *node, FirnGcHandle *handle)
{
  const Closure *closure = firn_gc_handle_get (handle);

  g_assert_nonnull (closure->captured);
  n_destroyed++;
}

static void
test_destroy_handler_runs_with_its_cells (void)
{
  Node *node = node_new ();

  firn_gc_signal_connect (node, "destroy", G_CALLBACK (on_destroy), closure_new (wrap (node)));
  g_object_unref (node);
  firn_collect ();
  g_assert_cmpuint (n_destroyed, ==, 1);
}

static void
test_holders_outlive_the_heap (void)
{
  g_autoptr (Target) target = listen_to_target (target_new ());
  g_autoptr (Node) node = node_new ();

  firn_gc_wrapper_preserve (wrap (node));
  drop_gobject_cycle ();
  mark_only ();
  firn_run_steps (20);

  renew_heap_with ("");
  assert_closures (0);
  g_assert_null (firn_gc_holder_get (&target->listener));
  g_assert_null (firn_gc_heap_find_wrapper (heap, node));

  run_slices ();
  assert_nodes (1);
}

static void
free_heap_in_dispose (Node *node)
{
  renew_heap_with ("");
}

static void
test_dispose_frees_the_heap (void)
{
  for (int i = 0; i < 100; i++)
    {
      g_autoptr (Node) node = node_new ();

      listen_to_gobject (node, "poke");
      node->on_dispose = i == 50 ? free_heap_in_dispose : NULL;
    }

  run_collection (FIRN_COLLECTION_FULL, 1);
}

static gpointer
release_on_worker (gpointer node)
{
  g_object_unref (node);
  return NULL;
}

static void
test_worker_drops_a_holder (void)
{
  Node *node = node_new ();

  firn_gc_signal_connect (node, "poke", G_CALLBACK (call_closure), closure_new (NULL));
  g_thread_join (g_thread_new ("worker", release_on_worker, node));
  assert_nodes (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_bridge_test ("/scheduling/no-loop/holders", test_no_loop);
  add_bridge_test ("/scheduling/no-loop/ephemerons", test_no_loop_with_ephemerons);
  add_bridge_test ("/scheduling/pressure/objects", test_objects_press_on_the_heap);
  add_bridge_test ("/scheduling/pressure/cells", test_cells_press_on_the_collector);
  add_bridge_test ("/scheduling/loop/busy", test_busy_loop);
  add_bridge_test ("/scheduling/loop/collects-and-rests", test_loop_collects_and_rests);
  add_bridge_test ("/scheduling/slices-are-bounded", test_slices_are_bounded);
  add_bridge_test ("/scheduling/either-call", test_either_call_collects_everything);
  add_bridge_test ("/scheduling/two-heaps", test_cycle_through_two_heaps);
  add_bridge_test ("/scheduling/destroy-handler", test_destroy_handler_runs_with_its_cells);
  add_bridge_test ("/scheduling/holders-outlive-the-heap", test_holders_outlive_the_heap);
  add_bridge_test ("/scheduling/dispose-frees-the-heap", test_dispose_frees_the_heap);
  add_bridge_test ("/scheduling/worker-drops-a-holder", test_worker_drops_a_holder);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* Lifetime bugs that language bindings have had, each with the right outcome. */

#include "firn-bridge-test.h"

/* node-gtk */
static void
test_handler_captures_its_emitter (void)
{
  Node *node = node_new ();
  Closure *closure = listen_to_gobject (node, "poke");

  firn_collect ();
  poke (node);
  g_assert_cmpuint (closure->n_calls, ==, 1);

  g_object_unref (node);
  firn_collect ();
  assert_nodes (0);
  assert_closures (0);
}

static void
on_activate (GAction *action, GVariant *parameter, FirnGcHandle *handle)
{
  call_closure (action, handle);
}

/* ruby-gnome */
static void
test_closure_of_an_action_in_a_live_group (void)
{
  g_autoptr (Node) window = node_new ();
  GSimpleAction *action = g_simple_action_new ("quit", NULL);
  Closure *closure = closure_new (wrap (action));

  firn_gc_signal_connect (action, "activate", G_CALLBACK (on_activate), closure);
  window->next = g_simple_action_group_new ();
  g_action_map_add_action (window->next, G_ACTION (action));
  g_object_unref (action);

  for (int i = 0; i < 3; i++)
    {
      firn_collect ();
      assert_closures (1);
    }

  g_action_group_activate_action (window->next, "quit", NULL);
  g_assert_cmpuint (closure->n_calls, ==, 1);
  g_assert_true (closure->captured == firn_gc_heap_find_wrapper (heap, action));
  g_assert_true (((Wrapper *) closure->captured)->object == action);
}

/* Returns the head's wrapper. Each object holds a child, whose preserved wrapper holds the next's. */
static Wrapper *
make_chain (guint depth)
{
  Wrapper *next = NULL;
  FIRN_GC_ROOTS (heap, next);

  for (guint i = 0; i < depth; i++)
    {
      g_autoptr (Node) object = node_new ();
      Wrapper *wrapper = wrap (object->next = node_new ());

      firn_gc_set (wrapper, state, next);
      firn_gc_wrapper_preserve (wrapper);
      next = wrap (object);
    }

  return next;
}

static guint64
count_passes_to_free_chain (guint depth)
{
  Wrapper *head = make_chain (depth);
  FIRN_GC_ROOTS (heap, head);
  guint64 n_markings, n_readings;

  firn_collect ();
  assert_nodes ((gint64) 2 * depth);

  head = NULL;
  n_markings = heap_stats ().full_collections;
  n_readings = stats ().deep_collections + stats ().full_collections;
  collect_in_steps (FIRN_GC_FULL, 1000);
  assert_nodes (0);

  return heap_stats ().full_collections - n_markings + stats ().deep_collections +
         stats ().full_collections - n_readings;
}

/* GNOME Shell */
static void
test_chain_across_the_heaps (void)
{
  g_assert_cmpuint (count_passes_to_free_chain (1000), <=, 3);
  g_assert_cmpuint (count_passes_to_free_chain (10000), <=, 3);
}

static GThread *disposing_thread;

static void
use_heap_in_dispose (Node *node)
{
  Link *list = make_list (20000);

  g_assert_cmpuint (get_length (list), ==, 20000);
  g_assert_null (firn_gc_heap_find_wrapper (heap, node));
  disposing_thread = g_thread_self ();
}

/* GJS */
static void
test_dispose_uses_the_heap (void)
{
  Node *node = node_new ();
  guint64 n_before = heap_stats ().young_collections + heap_stats ().full_collections;

  node->on_dispose = use_heap_in_dispose;
  wrap (node);
  g_object_unref (node);

  /* Allocation sweeps the wrapper, but is no place to dispose of a GObject. */
  make_garbage (64 * MIB);
  g_assert_cmpuint (heap_stats ().young_collections + heap_stats ().full_collections, >,
                    n_before + 1);
  assert_nodes (1);

  run_loop_until_nodes (0);
  g_assert_true (disposing_thread == g_thread_self ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_bridge_test ("/cases/handler-captures-its-emitter", test_handler_captures_its_emitter);
  add_bridge_test ("/cases/action-in-a-live-group", test_closure_of_an_action_in_a_live_group);
  add_bridge_test ("/cases/chain-across-the-heaps", test_chain_across_the_heaps);
  add_bridge_test ("/cases/dispose-uses-the-heap", test_dispose_uses_the_heap);
  return g_test_run ();
}

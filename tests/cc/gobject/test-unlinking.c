/* SPDX-License-Identifier: MIT */

/* What dispose code, destroy handlers and weak references see while a cycle comes apart. */

#include "firn-gobject-test.h"

static guint n_whole, n_cleared;

static void
count_fields (Node *node)
{
  n_whole += node->next != NULL;
  n_cleared += node->next == NULL;
}

static void
watch_fields (Node *ring)
{
  n_whole = n_cleared = 0;
  for (Node *node = ring; node->on_dispose == NULL; node = node->next)
    node->on_dispose = count_fields;
}

static void
check_all_is_whole (Node *window)
{
  g_assert_nonnull (window->next);
  g_assert_cmpuint (window->array->len, ==, 1);
}

static void
test_handlers_go_first (void)
{
  g_autoptr (Node) window = node_new ();
  Node *page = node_new ();

  window->on_dispose = check_all_is_whole;
  window->next = node_new ();
  g_ptr_array_add (window->array, page);
  firn_signal_connect (window->next, "poke", G_CALLBACK (count_poke), window);
  firn_signal_connect (page, "poke", G_CALLBACK (count_poke), window);
}

static void
check_live_element_is_left (Node *parent)
{
  g_assert_cmpuint (parent->array->len, ==, 1);
}

static void
check_parent_is_there (Node *child)
{
  g_assert_nonnull (child->next);
}

static void
test_containers_go_before_fields (void)
{
  g_autoptr (Node) live = node_new ();
  Node *parent = node_new (), *child = node_new ();

  parent->on_dispose = check_live_element_is_left;
  child->on_dispose = check_parent_is_there;
  child->next = parent;
  g_ptr_array_add (parent->array, child);
  g_ptr_array_add (parent->array, g_object_ref (live));
  firn_collect ();
  assert_nodes (1);
}

static void
test_few_fields_are_cleared (void)
{
  for (int has_chord = FALSE; has_chord <= TRUE; has_chord++)
    {
      Node *ring = make_node_ring (10);

      ring->other = has_chord ? g_object_ref (((Node *) ring->next)->next) : NULL;
      watch_fields (ring);
      g_object_unref (ring);
      firn_collect ();

      g_assert_cmpuint (n_whole + n_cleared, ==, 10);
      g_assert_cmpuint (n_cleared, <=, 1 + has_chord);
    }
}

static void
check_kept_is_there (Node *node)
{
  g_assert_nonnull (node->kept);
}

/* Wherever the search enters, the one field that may be cleared is. */
static void
test_kept_fields_stay (void)
{
  for (int loose = 0; loose < 5; loose++)
    {
      Node *nodes[5];

      for (int i = 0; i < 5; i++)
        nodes[i] = node_new ();
      for (int i = 0; i < 5; i++)
        {
          *(i == loose ? &nodes[i]->next : &nodes[i]->kept) = nodes[(i + 1) % 5];
          nodes[i]->on_dispose = i == loose ? NULL : check_kept_is_there;
        }

      firn_collect ();
      assert_nodes (0);
    }
}

static void
stop_child (Node *window)
{
  Node *child = window->next;

  g_assert_nonnull (child->next);
  g_assert_nonnull (((Node *) child->next)->next);
  g_clear_object (&child->next);
}

static void
test_dispose_may_break_the_rest (void)
{
  g_autoptr (Node) window = node_new ();

  window->on_dispose = stop_child;
  window->next = make_node_ring (2);
  firn_signal_connect (window->next, "poke", G_CALLBACK (count_poke), window);
}

static void
check_window_is_alive (Node *child, gpointer *window)
{
  g_assert_nonnull (*window);
}

static void
forget_window (gpointer window)
{
  *(gpointer *) window = NULL;
}

/* A handler that borrows its data relies on the child's dying within the parent's dispose. */
static void
test_children_die_within_their_parent (void)
{
  static gpointer window;
  Node *parent = window = node_new ();

  g_object_set_data_full (window, "watch", &window, forget_window);
  parent->next = node_new ();
  parent->other = node_new ();
  firn_signal_connect (parent->next, "poke", G_CALLBACK (count_poke), parent);
  firn_signal_connect (parent->other, "poke", G_CALLBACK (count_poke), parent);
  g_signal_connect (parent->next, "destroy", G_CALLBACK (check_window_is_alive), &window);
  g_signal_connect (parent->other, "destroy", G_CALLBACK (check_window_is_alive), &window);
  g_object_unref (parent);
}

static guint n_destroys;

static void
clean_up (Node *window, Node *controller)
{
  g_assert_true (controller->next == window);
  n_destroys++;
}

static void
test_destroy_handlers_run_once (void)
{
  g_autoptr (Node) controller = node_new ();
  Node *window = controller->next = node_new ();

  firn_signal_connect (window, "destroy", G_CALLBACK (clean_up), controller);
  g_signal_handler_block (window,
                          firn_signal_connect (window, "destroy", G_CALLBACK (abort), controller));
  firn_signal_connect (window, "poke", G_CALLBACK (count_poke), controller);
  g_clear_object (&controller);
  firn_collect ();

  g_assert_cmpuint (n_destroys, ==, 1);
}

static void
count_notify (gpointer count, GObject *object)
{
  ++*(guint *) count;
}

static void
test_weak_references_end (void)
{
  gpointer node = make_node_ring (2);
  GWeakRef weak_ref;
  guint n_notifies = 0;

  g_weak_ref_init (&weak_ref, node);
  g_object_add_weak_pointer (node, &node);
  g_object_weak_ref (node, count_notify, &n_notifies);
  g_object_unref (node);
  firn_collect ();

  g_assert_null (node);
  g_assert_null (g_weak_ref_get (&weak_ref));
  g_assert_cmpuint (n_notifies, ==, 1);
  g_weak_ref_clear (&weak_ref);
}

static GWeakRef wanted;
static Node *fetched;

static void
fetch (void)
{
  if (fetched != NULL)
    return;

  g_assert_null (firn_gobject_weak_ref_get (&wanted));
  fetched = g_weak_ref_get (&wanted);
}

/* Each node has a destroy handler that holds the next, and the first of them to run takes one. */
static void
test_fetched_in_mid_unlink (void)
{
  Node *ring = make_node_ring (3);
  guint n_armed = 0;

  g_weak_ref_init (&wanted, ring);
  for (Node *node = ring->next; node->id++ == 0; node = node->next)
    firn_signal_connect (node, "destroy", G_CALLBACK (fetch), node->next);
  g_object_unref (ring);
  firn_collect ();

  g_assert_true (fetched == ring);
  for (Node *node = ring; node->id-- > 0 && node->n_pokes++ == 0; node = node->next)
    n_armed += g_signal_has_handler_pending (node, g_signal_lookup ("destroy", node_get_type ()), 0,
                                             FALSE);
  g_assert_cmpuint (n_armed, ==, 2);

  firn_gobject_track (fetched);
  g_assert_false (firn_gobject_is_condemned (fetched));
  g_object_unref (fetched);
  firn_collect ();
  g_weak_ref_clear (&wanted);
}

static Node *revived;

static void
revive (Node *node)
{
  node->on_dispose = NULL;
  revived = g_object_ref (node);
}

static void
test_revived_by_dispose (void)
{
  Node *ring = make_node_ring (2);

  ring->on_dispose = revive;
  g_object_unref (ring);
  firn_collect ();
  assert_nodes (1);

  revived->next = revived;
}

static void
collect_with_field_dangling (Node *node)
{
  g_object_unref (node->next);
  firn_collect ();
  g_main_context_iteration (NULL, FALSE);
  node->next = NULL;
}

static void
test_nothing_is_read_during_dispose (void)
{
  g_autoptr (Node) node = node_new ();

  node->next = node_new ();
  node->on_dispose = collect_with_field_dangling;
}

static void
test_long_ring (void)
{
  firn_gobject_collect_on_this_thread ();
  g_object_unref (make_node_ring (100000));
  run_slices ();
  assert_nodes (0);
}

static void
test_many_fields_into_a_kept_chain (void)
{
  guint64 work = stats ().work;
  Node *chain = node_new (), *last = chain, *spine;

  for (int i = 0; i < 3000; i++)
    last = last->kept = node_new ();

  spine = last->kept = node_new ();
  for (int i = 0; i < 3000; i++)
    {
      spine->next = g_object_ref (chain);
      spine = spine->kept = node_new ();
    }

  g_object_unref (chain);
  firn_collect ();
  assert_nodes (0);
  g_assert_cmpuint (stats ().work - work, <, 6000UL * 200);
}

/* Each link takes two stages, and holds the next by a member that outlives the first. */
static void
test_chain_goes_in_one_pass (void)
{
  guint64 n_visited = stats ().objects_visited;
  Node *chain = NULL;

  for (int i = 0; i < 2000; i++)
    {
      Node *link = node_new ();
      Node *pair = link->next = make_node_ring (2);

      firn_signal_connect (pair, "poke", G_CALLBACK (count_poke), link);
      pair->other = chain;
      chain = link;
    }

  g_object_unref (chain);
  run_slices ();
  assert_nodes (0);
  g_assert_cmpuint (stats ().objects_visited - n_visited, <=, 3 * 6000UL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/unlinking/handlers-go-first", test_handlers_go_first);
  add_gobject_test ("/unlinking/containers-go-before-fields", test_containers_go_before_fields);
  add_gobject_test ("/unlinking/few-fields-are-cleared", test_few_fields_are_cleared);
  add_gobject_test ("/unlinking/kept-fields-stay", test_kept_fields_stay);
  add_gobject_test ("/unlinking/dispose-may-break-the-rest", test_dispose_may_break_the_rest);
  add_gobject_test ("/unlinking/children-die-within-their-parent",
                    test_children_die_within_their_parent);
  add_gobject_test ("/unlinking/destroy-handlers-run-once", test_destroy_handlers_run_once);
  add_gobject_test ("/unlinking/weak-references-end", test_weak_references_end);
  add_gobject_test ("/unlinking/fetched-in-mid-unlink", test_fetched_in_mid_unlink);
  add_gobject_test ("/unlinking/revived-by-dispose", test_revived_by_dispose);
  add_gobject_test ("/unlinking/nothing-is-read-during-dispose",
                    test_nothing_is_read_during_dispose);
  add_gobject_test ("/unlinking/many-fields-into-a-kept-chain", test_many_fields_into_a_kept_chain);
  add_gobject_test ("/unlinking/chain-goes-in-one-pass", test_chain_goes_in_one_pass);
  add_test ("/unlinking/long-ring", test_long_ring);
  return g_test_run ();
}

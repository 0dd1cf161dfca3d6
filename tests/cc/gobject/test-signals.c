/* SPDX-License-Identifier: MIT */

#include "firn-gobject-test.h"

#include <firn/firn-redirect.h>

static gulong
connect_owning (Node *emitter, Node *data)
{
  return g_signal_connect_data (emitter, "poke", G_CALLBACK (count_poke), g_object_ref (data),
                                AS_NOTIFY (g_object_unref), 0);
}

static void
count_block_poke (Node *emitter, Block *block)
{
  count_poke (emitter, block->captured);
}

static gulong
connect_block (Node *emitter, Block *block)
{
  return g_signal_connect_data (emitter, "poke", G_CALLBACK (count_block_poke), block,
                                AS_NOTIFY (block_unref), 0);
}

static void
test_live_handlers_run (void)
{
  g_autoptr (Node) emitter = node_new ();
  Node *data = node_new ();

  firn_signal_connect (emitter, "poke", G_CALLBACK (count_poke), data);
  firn_signal_connect_full (data, "poke", G_CALLBACK (count_poke), emitter,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_object_unref (data);
  firn_collect ();

  poke (emitter);
  poke (data);
  g_assert_cmpuint (data->n_pokes, ==, 2);
}

static void
test_ownership_is_unchanged (void)
{
  g_autoptr (Node) node = node_new ();

  g_signal_connect (node, "poke", G_CALLBACK (count_poke), node);
  g_signal_connect_data (node, "poke", G_CALLBACK (count_poke), node,
                         AS_NOTIFY (g_type_check_instance), 0);
  g_object_set_data_full (G_OBJECT (node), "borrowed", node, NULL);
  firn_collect ();

  poke (node);
  g_assert_cmpuint (node->n_pokes, ==, 2);
  g_assert_cmpuint (G_OBJECT (node)->ref_count, ==, 1);
  g_signal_handlers_disconnect_by_data (node, node);
}

static void
test_redirected_calls (void)
{
  g_autoptr (Node) a = node_new ();
  g_autoptr (Node) b = node_new ();

  connect_owning (a, b);
  g_object_set_data_full (G_OBJECT (b), "a", g_object_ref (a), g_object_unref);
  g_object_set_qdata_full (G_OBJECT (a), g_quark_from_string ("b"), g_object_ref (b),
                           g_object_unref);
  g_object_set_qdata_full (G_OBJECT (a), g_quark_from_string ("b"), g_object_ref (a),
                           g_object_unref);
  g_assert_cmpuint (G_OBJECT (b)->ref_count, ==, 2);
}

static void
test_disconnecting_releases (void)
{
  g_autoptr (Node) emitter = node_new ();
  g_autoptr (Node) data = node_new ();

  g_signal_handler_disconnect (emitter, connect_owning (emitter, data));
  connect_owning (emitter, data);
  g_assert_cmpuint (g_signal_handlers_disconnect_by_data (emitter, data), ==, 1);
  connect_owning (emitter, data);
  g_assert_cmpuint (g_signal_handlers_disconnect_by_func (emitter, count_poke, data), ==, 1);
  g_assert_cmpuint (G_OBJECT (data)->ref_count, ==, 1);

  /* A stale edge would now explain this count. */
  data->next = g_object_ref (emitter);
  g_clear_object (&emitter);
  firn_collect ();
  g_assert_nonnull (data->next);
}

static void
test_unknown_signal (void)
{
  g_autoptr (Node) node = node_new ();

  g_test_expect_message ("GLib-GObject",
                         glib_check_version (2, 76, 0) == NULL ? G_LOG_LEVEL_CRITICAL
                                                               : G_LOG_LEVEL_WARNING,
                         "*'missing' is invalid*");
  g_assert_cmpuint (firn_signal_connect (node, "missing", G_CALLBACK (count_poke), node), ==, 0);
  g_test_assert_expected_messages ();
  g_assert_cmpuint (G_OBJECT (node)->ref_count, ==, 1);
}

static gulong handler_id;

static void
disconnect_as_usual (Node *node)
{
  poke (node->next);
  g_assert_cmpuint (node->n_pokes, ==, 0);

  g_clear_signal_handler (&handler_id, node->next);
  g_assert_cmpuint (g_signal_handlers_disconnect_by_func (node->next, count_poke, node), ==, 1);
  g_assert_cmpuint (g_signal_handlers_disconnect_by_data (node, node), ==, 1);
}

static void
test_disconnecting_in_dispose (void)
{
  g_autoptr (Node) window = node_new ();

  window->next = node_new ();
  window->on_dispose = disconnect_as_usual;
  handler_id = connect_owning (window->next, window);
  connect_owning (window->next, window);
  connect_owning (window, window);
}

static void
test_shared_payload (void)
{
  Node *window = node_new ();
  Block *block = block_new (window, 3);

  window->next = node_new ();
  connect_block (window, block);
  connect_block (window->next, block);
  firn_collect ();
  poke (window);
  g_assert_cmpuint (window->n_pokes, ==, 1);

  block_unref (block);
  firn_collect ();
  assert_nodes (0);
}

static void
test_payload_shared_with_live_emitter (void)
{
  g_autoptr (Node) settings = node_new ();
  Node *window = node_new ();
  Block *block = block_new (window, 2);
  gulong id = connect_block (settings, block);

  connect_block (window, block);
  firn_collect ();
  poke (window);
  g_assert_cmpuint (window->n_pokes, ==, 1);

  g_signal_handler_disconnect (settings, id);
  firn_collect ();
  assert_nodes (1);
}

static void
test_stock_emitter_and_native_data (void)
{
  Holder *job = holder_new ();

  job->object = G_OBJECT (g_cancellable_new ());
  g_signal_connect_data (job->object, "cancelled", G_CALLBACK (abort), job,
                         AS_NOTIFY (firn_object_unref), 0);
}

static Node *settings;

static void
leave_settings (Node *window)
{
  g_clear_signal_handler (&handler_id, settings);
}

static void
test_cut (void)
{
  Node *window = node_new ();
  g_autoptr (Node) bystander = node_new ();

  settings = node_new ();
  window->on_dispose = leave_settings;
  handler_id = connect_owning (settings, window);
  connect_owning (settings, window);
  connect_block (settings, block_new (g_object_ref (window), 1));
  connect_block (settings, block_new (g_object_ref (bystander), 1));

  g_assert_cmpuint (firn_signal_cut_handlers (window), ==, 3);
  poke (settings);
  g_assert_cmpuint (window->n_pokes, ==, 0);
  g_assert_cmpuint (bystander->n_pokes, ==, 1);

  g_object_unref (window);
  assert_nodes (2);
  g_assert_cmpuint (g_signal_handlers_disconnect_by_data (settings, window), ==, 0);
  g_clear_object (&settings);
}

static void
test_cut_object_dies_with_its_emitter (void)
{
  g_autoptr (Node) emitter = node_new ();
  g_autoptr (Node) owner = node_new ();

  owner->next = node_new ();
  connect_owning (emitter, owner);
  connect_owning (emitter, owner->next);
  g_assert_cmpuint (firn_signal_cut_handlers (owner->next), ==, 1);
}

static void
traverse_inner_block (gpointer block, FirnVisitor *visitor)
{
  firn_visitor_add_data (visitor, ((Block *) block)->captured, block_unref, "outer",
                         FIRN_EDGE_DEFAULT);
}

static void
free_inner_block (gpointer block)
{
  block_unref (((Block *) block)->captured);
  g_free (block);
}

static void
test_nested_payloads (void)
{
  Node *node = node_new ();
  Block *outer = block_new (node, 3);

  firn_add_payload_type ("Inner", free_inner_block, NULL, traverse_inner_block);
  for (int i = 0; i < 2; i++)
    g_signal_connect_data (node, "poke", G_CALLBACK (abort),
                           g_memdup2 (&(Block){ 1, outer }, sizeof (Block)),
                           AS_NOTIFY (free_inner_block), 0);
  connect_block (node, outer);
}

static void
cut_self (Node *emitter, Node *window)
{
  firn_signal_cut_handlers (window);
  firn_collect ();
  assert_nodes (2);
  window->n_pokes++;
}

static void
test_cut_while_running (void)
{
  g_autoptr (Node) emitter = node_new ();

  g_signal_connect_data (emitter, "poke", G_CALLBACK (cut_self), node_new (),
                         AS_NOTIFY (g_object_unref), 0);
  poke (emitter);
  firn_collect ();
  assert_nodes (1);
}

static void
collect_in_handler (Node *emitter, Node *node)
{
  firn_collect ();
  g_assert_false (firn_gobject_is_condemned (node));
}

static void
test_running_emission_keeps_its_cycle (void)
{
  Node *node = node_new ();

  g_signal_connect_data (node, "poke", G_CALLBACK (collect_in_handler), node,
                         AS_NOTIFY (g_object_unref), 0);
  poke (node);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/signals/live-handlers-run", test_live_handlers_run);
  add_gobject_test ("/signals/ownership-is-unchanged", test_ownership_is_unchanged);
  add_gobject_test ("/signals/redirected-calls", test_redirected_calls);
  add_gobject_test ("/signals/disconnecting-releases", test_disconnecting_releases);
  add_gobject_test ("/signals/unknown-signal", test_unknown_signal);
  add_gobject_test ("/signals/disconnecting-in-dispose", test_disconnecting_in_dispose);
  add_gobject_test ("/signals/shared-payload", test_shared_payload);
  add_gobject_test ("/signals/payload-shared-with-live-emitter",
                    test_payload_shared_with_live_emitter);
  add_gobject_test ("/signals/stock-emitter-and-native-data", test_stock_emitter_and_native_data);
  add_gobject_test ("/signals/cut", test_cut);
  add_gobject_test ("/signals/cut-object-dies-with-its-emitter",
                    test_cut_object_dies_with_its_emitter);
  add_gobject_test ("/signals/nested-payloads", test_nested_payloads);
  add_gobject_test ("/signals/cut-while-running", test_cut_while_running);
  add_gobject_test ("/signals/running-emission-keeps-its-cycle",
                    test_running_emission_keeps_its_cycle);
  return g_test_run ();
}

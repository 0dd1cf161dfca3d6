/* SPDX-License-Identifier: MIT */

#include "firn-gobject-test.h"

static void
append_message (const char *domain, GLogLevelFlags level, const char *message, gpointer log)
{
  g_string_append_printf (log, "%s\n", message);
}

static char *
report (FirnReportMode mode)
{
  GString *log = g_string_new (NULL);
  guint handler = g_log_set_handler ("Firn", G_LOG_LEVEL_MESSAGE, append_message, log);

  firn_set_report_mode (mode);
  firn_collect ();
  firn_set_report_mode (FIRN_REPORT_OFF);
  g_log_remove_handler ("Firn", handler);
  return g_string_free (log, FALSE);
}

static void
assert_report (FirnReportMode mode, const char *pattern)
{
  g_autofree char *log = report (mode);

  if (!g_pattern_match_simple (pattern, log))
    g_assert_cmpstr (log, ==, pattern);
}

static void
test_garbage_is_named_and_kept (void)
{
  Node *window = node_new ();
  GCancellable *cancellable = g_cancellable_new ();

  window->next = cancellable;
  window->other = make_node_ring (3);
  firn_signal_connect (cancellable, "cancelled", G_CALLBACK (abort), window);
  firn_gobject_set_data_full (G_OBJECT (window), "self", window, g_object_unref);

  assert_report (FIRN_REPORT_GARBAGE, "Garbage cycle of 2 objects:\n"
                                      "  GCancellable::cancelled handler -> Node\n"
                                      "  Node data \"self\" -> Node\n"
                                      "  Node.next -> GCancellable\n"
                                      "Garbage cycle of 3 objects:\n"
                                      "  Node.next -> Node (3 times)\n");
  assert_nodes (4);
  assert_report (FIRN_REPORT_GARBAGE, "");
}

static void
test_held_cycles_on_request (void)
{
  Node *ring = g_object_ref (make_node_ring (2));
  g_autofree char *expected =
      g_strdup_printf ("Held cycle of 2 objects:\n  Node.next -> Node (2 times)\n"
                       "  Node %p has 2 undeclared references\n",
                       ring);

  ring->other = make_node_ring (5);
  assert_report (FIRN_REPORT_GARBAGE, "");
  assert_report (FIRN_REPORT_HELD, expected);

  g_object_unref (ring);
  g_object_unref (ring);
  assert_report (FIRN_REPORT_HELD, "Garbage cycle of 2*Garbage cycle of 5*");
}

static void
test_cycle_with_an_undeclared_edge (void)
{
  Node *buffer = node_new ();
  g_autoptr (Node) window = node_new ();

  g_object_set_data_full (G_OBJECT (window), "undeclared", buffer, g_object_unref);
  firn_signal_connect (buffer, "poke", G_CALLBACK (count_poke), window);
  assert_report (FIRN_REPORT_HELD,
                 "Held object, on no declared cycle:\n  Node::poke handler -> Node\n"
                 "  Node 0x* has 1 undeclared reference\n");
  g_object_set_data (G_OBJECT (window), "undeclared", NULL);
}

static void
test_native_cycles (void)
{
  for (int i = 0; i < 3; i++)
    firn_unref (make_ring (2));

  assert_report (
      FIRN_REPORT_GARBAGE,
      "Garbage cycle of 2 objects:\n  Item.next -> Item (2 times)\n  and 2 more of this shape\n");
  assert_alive (6);
}

static void
test_from_the_environment (void)
{
  if (g_test_subprocess ())
    {
      g_object_unref (make_node_ring (1));
      exit (0);
    }

  g_setenv ("FIRN_DEBUG", "report", TRUE);
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_unsetenv ("FIRN_DEBUG");
  g_test_trap_assert_stderr ("*Garbage cycle of 1 object:*Node.next -> Node*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/report/garbage-is-named-and-kept", test_garbage_is_named_and_kept);
  add_gobject_test ("/report/held-cycles-on-request", test_held_cycles_on_request);
  add_gobject_test ("/report/cycle-with-an-undeclared-edge", test_cycle_with_an_undeclared_edge);
  add_gobject_test ("/report/native-cycles", test_native_cycles);
  add_gobject_test ("/report/from-the-environment", test_from_the_environment);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

#include <firn/firn-gc.h>

static char calls[256];

/* The data is a letter, and then what to do. */
static void
act (FirnDomNode *node, FirnDomEvent *event, gpointer data)
{
  const char *script = data;

  g_snprintf (calls + strlen (calls), 8, "%c%d ", script[0], firn_dom_event_get_phase (event));
  if (script[1] == 's')
    firn_dom_event_stop_propagation (event);
  if (script[1] == 'i')
    firn_dom_event_stop_immediate_propagation (event);
  if (script[1] == 'p')
    firn_dom_event_prevent_default (event);
}

static guint64
add (FirnDomNode *node, const char *script, FirnDomListenFlags flags)
{
  return firn_dom_node_add_event_listener (node, "go", flags, NULL, act, g_strdup (script), g_free);
}

static gboolean
assert_calls (FirnDomNode *target, FirnDomEventFlags flags, const char *expected)
{
  g_autoptr (FirnDomEvent) event = firn_dom_event_new ("go", flags, NULL);
  gboolean goes_on;

  calls[0] = '\0';
  goes_on = firn_dom_node_dispatch_event (target, event);
  g_assert_cmpstr (g_strchomp (calls), ==, expected);
  g_assert_cmpint (firn_dom_event_get_phase (event), ==, FIRN_DOM_PHASE_NONE);
  return goes_on;
}

static void
test_order (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a><b/></a>");
  FirnDomNode *a = find (document, "a"), *b = find (document, "b");

  add (document, "F", FIRN_DOM_LISTEN_DEFAULT);
  add (b, "C", FIRN_DOM_LISTEN_DEFAULT);
  add (b, "D", FIRN_DOM_LISTEN_ONCE);
  add (b, "B", FIRN_DOM_LISTEN_CAPTURE);
  add (a, "Ep", FIRN_DOM_LISTEN_DEFAULT);
  add (a, "A", FIRN_DOM_LISTEN_CAPTURE);
  firn_dom_node_add_event_listener (b, "other", 0, NULL, act, (gpointer) "X", NULL);

  g_assert_true (assert_calls (b, FIRN_DOM_EVENT_BUBBLES, "A1 B2 C2 D2 E3 F3"));
  g_assert_true (assert_calls (b, FIRN_DOM_EVENT_CANCELABLE, "A1 B2 C2"));
  g_assert_false (
      assert_calls (b, FIRN_DOM_EVENT_BUBBLES | FIRN_DOM_EVENT_CANCELABLE, "A1 B2 C2 E3 F3"));
}

static void
test_stop (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a/>");
  FirnDomNode *a = find (document, "a");
  guint64 id = add (a, "Ai", FIRN_DOM_LISTEN_DEFAULT);

  add (a, "Bs", FIRN_DOM_LISTEN_DEFAULT);
  add (a, "C", FIRN_DOM_LISTEN_DEFAULT);
  add (document, "D", FIRN_DOM_LISTEN_DEFAULT);

  assert_calls (a, FIRN_DOM_EVENT_BUBBLES, "A2");
  g_assert_true (firn_dom_node_remove_event_listener (a, id));
  g_assert_false (firn_dom_node_remove_event_listener (a, id));
  assert_calls (a, FIRN_DOM_EVENT_BUBBLES, "B2 C2");
}

static guint64 doomed_id;

static void
wreck (FirnDomNode *node, FirnDomEvent *event, gpointer document)
{
  firn_dom_node_remove_event_listener (node, doomed_id);
  add (node, "N", FIRN_DOM_LISTEN_DEFAULT);
  add (firn_dom_node_get_parent (node), "P", FIRN_DOM_LISTEN_DEFAULT);
  firn_dom_node_remove (firn_dom_node_get_parent (node));
  firn_dom_node_remove (node);
  firn_clear ((FirnDomNode **) document);
  firn_collect ();
}

static void
test_listener_wrecks_the_tree (void)
{
  FirnDomNode *document = parse ("<a><b/></a>"), *b = find (document, "b");

  firn_dom_node_add_event_listener (b, "go", 0, NULL, wreck, &document, NULL);
  doomed_id = add (b, "X", FIRN_DOM_LISTEN_DEFAULT);
  add (document, "D", FIRN_DOM_LISTEN_DEFAULT);

  assert_calls (b, FIRN_DOM_EVENT_BUBBLES, "P3 D3");
  firn_collect ();
  assert_alive (0);
}

static void
read_detail (FirnDomNode *node, FirnDomEvent *event, gpointer result)
{
  *(int *) result = g_variant_get_int32 (firn_dom_event_get_detail (event));
  g_assert_true (firn_dom_event_get_target (event) == node);

  expect_critical ("FirnDom", "*PHASE_NONE*");
  firn_dom_node_dispatch_event (node, event);
  g_test_assert_expected_messages ();
}

static void
test_detail (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a/>");
  g_autoptr (FirnDomEvent) event = firn_dom_event_new ("go", 0, g_variant_new_int32 (7));
  int result = 0;

  firn_dom_node_add_event_listener (document, "go", 0, NULL, read_detail, &result, NULL);
  firn_dom_node_dispatch_event (document, event);
  g_assert_cmpint (result, ==, 7);
}

static void
count_release (gpointer count)
{
  ++*(int *) count;
}

static void
fail_if_called (FirnDomNode *node, FirnDomEvent *event, gpointer data)
{
  g_assert_not_reached ();
}

static gpointer
cancel (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_cancellable (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a/>");
  g_autoptr (GCancellable) here = g_cancellable_new ();
  g_autoptr (GCancellable) there = g_cancellable_new ();
  g_autoptr (GCancellable) never = g_cancellable_new ();
  int n_released = 0;

  firn_dom_node_add_event_listener (document, "go", 0, here, fail_if_called, &n_released,
                                    count_release);
  g_cancellable_cancel (here);
  g_assert_cmpint (n_released, ==, 1);
  firn_dom_node_add_event_listener (document, "go", 0, here, fail_if_called, &n_released,
                                    count_release);
  g_assert_cmpint (n_released, ==, 2);

  firn_dom_node_add_event_listener (document, "go", 0, there, fail_if_called, &n_released,
                                    count_release);
  g_thread_join (g_thread_new ("canceller", cancel, there));
  assert_calls (document, 0, "");
  firn_collect ();
  g_assert_cmpint (n_released, ==, 3);

  firn_dom_node_add_event_listener (document, "go", 0, never, fail_if_called, &n_released,
                                    count_release);
  firn_clear (&document);
  firn_collect ();
  g_assert_cmpint (n_released, ==, 4);
  g_assert_cmpuint (G_OBJECT (never)->ref_count, ==, 1);
  assert_alive (0);
}

static void
ignore (FirnDomNode *node, FirnDomEvent *event, gpointer data)
{
}

/* Takes the data, which must hold the document. */
static void
assert_cycle_is_collected (FirnDomNode *document, gpointer data, GDestroyNotify destroy)
{
  firn_dom_node_add_event_listener (find (document, "a"), "go", 0, NULL, ignore, data, destroy);
  firn_collect ();
  assert_nodes_alive (2);

  firn_dom_node_unref (document);
  firn_collect ();
  assert_nodes_alive (0);
}

typedef struct
{
  FirnDomNode *document;
} Closure;

FIRN_GC_DEFINE_TYPE (Closure, FIRN_GC_OBJECT (document))

static void
test_cycles (void)
{
  FirnGcHeap *heap = firn_gc_heap_new ();
  FirnDomNode *document = parse ("<a/>");
  GObject *object = g_object_new (G_TYPE_OBJECT, NULL);
  Closure *closure;

  assert_cycle_is_collected (document, firn_ref (document), (GDestroyNotify) firn_dom_node_unref);

  document = parse ("<a/>");
  firn_gobject_set_data_full (object, "document", firn_ref (document), firn_object_unref);
  assert_cycle_is_collected (document, object, g_object_unref);

  document = parse ("<a/>");
  closure = firn_gc_new (heap, Closure);
  firn_gc_set_object (closure, document, document);
  assert_cycle_is_collected (document, firn_gc_handle_new (closure), firn_object_unref);
  firn_gc_heap_free (heap);
}

static void
test_costs_nothing_once_removed (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a/>");
  guint64 n_before = stats ().objects_alive;

  firn_dom_node_remove_event_listener (document, add (document, "A", 0));
  firn_collect ();
  assert_alive (n_before);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/events/order", test_order);
  add_test ("/events/stop", test_stop);
  add_test ("/events/listener-wrecks-the-tree", test_listener_wrecks_the_tree);
  add_test ("/events/detail", test_detail);
  add_test ("/events/cancellable", test_cancellable);
  add_test ("/events/costs-nothing-once-removed", test_costs_nothing_once_removed);
  g_test_add_func ("/events/cycles", test_cycles);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

#define EVERYTHING                                                                               \
  (FIRN_DOM_OBSERVE_CHILD_LIST | FIRN_DOM_OBSERVE_ATTRIBUTES | FIRN_DOM_OBSERVE_CHARACTER_DATA | \
   FIRN_DOM_OBSERVE_SUBTREE)

static char heard[256];

static const char *
or_dash (const char *text)
{
  return text != NULL ? text : "-";
}

static const char *
name_of (FirnDomNode *node)
{
  return or_dash (node != NULL ? firn_dom_node_get_name (node) : NULL);
}

static void
note (FirnDomObserver *observer, GPtrArray *mutations, gpointer data)
{
  for (guint i = 0; i < mutations->len; i++)
    {
      FirnDomMutation *mutation = mutations->pdata[i];
      FirnDomMutationKind kind = firn_dom_mutation_get_kind (mutation);
      char *end = heard + strlen (heard);

      if (kind == FIRN_DOM_MUTATION_ADDED || kind == FIRN_DOM_MUTATION_REMOVED)
        g_snprintf (end, 32, "%s%c(%s %s %s) ", name_of (firn_dom_mutation_get_target (mutation)),
                    "+-"[kind], name_of (firn_dom_mutation_get_previous_sibling (mutation)),
                    name_of (firn_dom_mutation_get_child (mutation)),
                    name_of (firn_dom_mutation_get_next_sibling (mutation)));
      else
        g_snprintf (end, 32, "%s=%s ", or_dash (firn_dom_mutation_get_attribute_name (mutation)),
                    or_dash (firn_dom_mutation_get_old_value (mutation)));
    }

  g_strlcat (heard, "|", sizeof heard);
}

static void
assert_hears (const char *expected)
{
  g_assert_cmpstr (heard, ==, "");
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  firn_collect ();
  g_assert_cmpstr (heard, ==, expected);
  heard[0] = '\0';
}

static void
test_records (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a x='1'>old</a><b/><c/></r>");
  g_autoptr (FirnDomObserver) observer = firn_dom_observer_new (note, NULL, NULL);
  FirnDomNode *a = find (document, "a"), *b = find (document, "b");

  firn_dom_observer_observe (observer, document, EVERYTHING);
  firn_dom_observer_observe (observer, a, EVERYTHING | FIRN_DOM_OBSERVE_OLD_VALUE);
  firn_dom_node_set_data (firn_dom_node_get_first_child (a), "new", NULL);
  firn_dom_node_set_attribute (a, "x", "2", NULL);
  firn_dom_node_set_attribute (b, "y", "3", NULL);
  firn_dom_node_remove_attribute (b, "y");
  firn_dom_node_append_child (a, b, NULL);
  assert_hears ("-=old x=1 y=- y=- r-(a b c) a+(- b -) |");

  firn_dom_node_remove (a);
  firn_dom_node_remove (b);
  assert_hears ("r-(- a c) a-(- b -) |");
}

static void
test_choices (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a/></r>");
  g_autoptr (FirnDomObserver) observer = firn_dom_observer_new (note, NULL, NULL);
  g_autoptr (GPtrArray) records = NULL;
  FirnDomNode *r = find (document, "r");

  firn_dom_observer_observe (observer, r, EVERYTHING);
  firn_dom_observer_observe (observer, r, FIRN_DOM_OBSERVE_ATTRIBUTES);
  firn_dom_node_set_attribute (find (r, "a"), "deep", "", NULL);
  firn_dom_node_set_attribute (r, "own", "", NULL);
  append_element (r, "b");
  assert_hears ("own=- |");

  firn_dom_node_set_attribute (r, "xml:lang", "en", NULL);
  records = firn_dom_observer_take_records (observer);
  g_assert_cmpuint (records->len, ==, 1);
  assert_matches (firn_dom_mutation_get_attribute_namespace (records->pdata[0]), "*/XML/1998/*");

  firn_dom_node_set_attribute (r, "dropped", "", NULL);
  firn_dom_observer_disconnect (observer);
  firn_dom_node_set_attribute (r, "late", "", NULL);
  assert_hears ("");
}

static void
edit_and_drop (FirnDomObserver *observer, GPtrArray *mutations, gpointer data)
{
  FirnDomNode **document = data;

  if (*document != NULL)
    append_element (find (*document, "r"), "second");

  firn_clear (document);
  firn_collect ();
  note (observer, mutations, NULL);
}

static void
test_observer_edits_and_drops (void)
{
  FirnDomNode *document = parse ("<r/>");
  FirnDomObserver *observer = firn_dom_observer_new (edit_and_drop, &document, NULL);

  firn_dom_observer_observe (observer, document, EVERYTHING);
  firn_object_unref (observer);
  append_element (find (document, "r"), "first");
  assert_hears ("r+(- first -) |r+(first second -) |");
  assert_nodes_alive (0);
}

static void
test_cycle (void)
{
  FirnDomNode *document = parse ("<r/>");
  GObject *object = g_object_new (G_TYPE_OBJECT, NULL);
  FirnDomObserver *observer = firn_dom_observer_new (note, object, g_object_unref);

  g_object_add_weak_pointer (object, (gpointer *) &object);
  firn_dom_observer_observe (observer, document, EVERYTHING);
  firn_gobject_set_data_full (object, "document", document, firn_object_unref);
  append_element (find (document, "r"), "a");
  firn_object_unref (observer);

  assert_hears ("r+(- a -) |");
  g_assert_null (object);
  assert_nodes_alive (0);
}

static void
test_outlives_its_nodes (void)
{
  g_autoptr (FirnDomObserver) observer = firn_dom_observer_new (note, NULL, NULL);
  FirnDomNode *document = parse ("<r/>");

  firn_dom_observer_observe (observer, document, EVERYTHING);
  firn_dom_node_unref (document);
  run_slices ();
  assert_nodes_alive (0);
  firn_dom_observer_disconnect (observer);
}

static GAsyncQueue *turns[2];

static gpointer
observe_on_worker (gpointer unused)
{
  g_autoptr (FirnDomNode) document = parse ("<r/>");
  g_autoptr (FirnDomObserver) observer = firn_dom_observer_new (note, NULL, NULL);
  g_autoptr (GPtrArray) records = NULL;

  firn_dom_observer_observe (observer, document, EVERYTHING);
  append_element (find (document, "r"), "a");
  g_async_queue_push (turns[0], turns);
  g_async_queue_pop (turns[1]);

  records = firn_dom_observer_take_records (observer);
  return GUINT_TO_POINTER (records->len);
}

static void
test_worker_takes_its_records (void)
{
  GThread *worker;

  turns[0] = g_async_queue_new ();
  turns[1] = g_async_queue_new ();
  worker = g_thread_new ("worker", observe_on_worker, NULL);
  g_async_queue_pop (turns[0]);
  assert_hears ("");
  g_async_queue_push (turns[1], turns);
  g_assert_cmpuint (GPOINTER_TO_UINT (g_thread_join (worker)), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/observers/records", test_records);
  g_test_add_func ("/observers/choices", test_choices);
  g_test_add_func ("/observers/observer-edits-and-drops", test_observer_edits_and_drops);
  g_test_add_func ("/observers/cycle", test_cycle);
  g_test_add_func ("/observers/outlives-its-nodes", test_outlives_its_nodes);
  g_test_add_func ("/observers/worker-takes-its-records", test_worker_takes_its_records);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* firn_explain() and the leak check. */

#include "firn-dom-test.h"
#include "firn-gobject-test.h"

#include <firn/firn-gc.h>

static void
assert_explains (gconstpointer thing, const char *pattern)
{
  FirnStats before = stats ();
  g_autofree char *text = firn_explain (thing);

  assert_matches (text, pattern);
  g_assert_cmpuint (stats ().objects_unlinked, ==, before.objects_unlinked);
}

static void
ignore (void)
{
}

static void
test_stale_handler (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Node *node = node_new (), *child = node->next = node_new ();

  firn_signal_connect (cancellable, "cancelled", ignore, node);
  g_object_unref (node);
  firn_collect ();

  assert_explains (child, "Node 0x* is kept alive by 1 root.\n\n"
                          "Root GCancellable 0x* has 1 undeclared reference\n"
                          "  GCancellable::cancelled handler -> Node 0x*\n"
                          "  Node.next -> Node 0x*\n"
                          "  Hint: If that handler is stale*");
}

static void
test_nearest_roots_first (void)
{
  g_autoptr (Item) far = make_ring (1000);
  g_autoptr (Item) near = item_new ();
  g_autoptr (Item) again = firn_ref (near);
  Item *target = far;

  for (int i = 0; i < 500; i++)
    target = target->next;
  firn_set (&again->other, target);

  assert_explains (
      target, "Item 0x* is kept alive by 2 roots.\n\n"
              "Root Item 0x* has 2 undeclared references\n  Item.other -> Item 0x*\n  Hint: *\n\n"
              "Root Item 0x* has 1 undeclared reference\n  Item.next -> Item 0x* (500 times)\n*");
}

/* What the dead hold is not held from outside. */
static void
test_garbage (void)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();
  Item *ring = make_ring (2), *dead = item_new ();

  dead->next = ring;
  firn_unref (dead);
  assert_explains (ring, "Item 0x* is garbage*");
}

typedef struct
{
  GObject parent_instance;
  gpointer other;
} Plain;

typedef struct
{
  gpointer hidden;
} PlainPrivate;

typedef GObjectClass PlainClass;

static GType plain_get_type (void);
G_DEFINE_TYPE_WITH_PRIVATE (Plain, plain, G_TYPE_OBJECT)

static void
plain_class_init (PlainClass *klass)
{
}

static void
plain_init (Plain *self)
{
}

static void
test_class_that_declares_nothing (void)
{
  Plain *first = g_object_new (plain_get_type (), NULL),
        *second = g_object_new (plain_get_type (), NULL);
  gpointer finalize = G_OBJECT_GET_CLASS (first)->finalize;

  assert_explains (
      first,
      "*Root Plain 0x* has 1 undeclared reference\n*a missing unref*Plain declares nothing*");

  first->other = second;
  ((PlainPrivate *) plain_get_instance_private (second))->hidden = first;
  assert_explains (first, "*Plain 0x* points to the root from an undeclared field, at byte 0 of "
                          "PlainPrivate.*firn_class_owns_object*");
  assert_explains (second, "*at byte 24 of Plain.*");

  g_assert_true (G_OBJECT_GET_CLASS (first)->finalize == finalize);
  g_assert_cmpuint (stats ().things_tracked, ==, 0);
  g_object_unref (first);
  g_object_unref (second);
}

static void
test_declared_field_is_no_guess (void)
{
  g_autoptr (Node) node = node_new ();
  g_autoptr (GObject) held = g_object_new (G_TYPE_OBJECT, NULL);
  g_autofree char *text = NULL;

  node->next = g_object_ref (held);
  text = firn_explain (held);
  assert_matches (text, "*2 roots*Node.next -> GObject 0x*");
  g_assert_null (strstr (text, "undeclared field"));
}

static const char *
name_menu (GObject *menu)
{
  return "It is the menu.";
}

static void
test_named_roots (void)
{
  g_autoptr (GApplication) application = g_application_new (NULL, G_APPLICATION_DEFAULT_FLAGS);
  g_autoptr (GObject) floating = g_object_new (G_TYPE_INITIALLY_UNOWNED, NULL);
  g_autoptr (GMenu) menu = g_menu_new ();

  firn_add_root_name (G_TYPE_MENU_MODEL, name_menu);
  assert_explains (application, "*Note: The root is the application*");
  assert_explains (floating, "*Note: The root has a floating reference*");
  assert_explains (menu, "*Note: It is the menu.\n");
  g_object_ref_sink (floating);
}

typedef struct Closure
{
  struct Closure *outer;
  FirnDomNode *node;
} Closure;

FIRN_GC_DEFINE_TYPE (Closure, FIRN_GC_REF (outer), FIRN_GC_OBJECT (node))

static void
ignore_event (FirnDomNode *node, FirnDomEvent *event, gpointer data)
{
}

static void
test_across_heaps (void)
{
  g_autoptr (FirnGcHeap) heap = firn_gc_heap_new ();
  g_autoptr (FirnDomNode) document = parse ("<a><b/></a>");
  FirnDomNode *other = parse ("<c>\n<d/></c>");
  Closure *closure = firn_gc_new (heap, Closure);
  FIRN_GC_ROOTS (heap, closure);

  firn_gc_set (closure, outer, firn_gc_new (heap, Closure));
  assert_explains (closure->outer, "*Root FirnGcHeap 0x*\n  FirnGcHeap: a local root -> Closure "
                                   "0x*\n  Closure.outer -> Closure 0x*\n");

  firn_gc_set_object (closure, node, find (other, "d"));
  firn_dom_node_add_event_listener (find (document, "b"), "go\n", 0, NULL, ignore_event,
                                    firn_gc_handle_new (closure), firn_object_unref);
  firn_dom_node_add_event_listener (find (document, "b"), "later", 0, NULL, ignore_event, NULL,
                                    NULL);
  firn_dom_node_unref (other);
  closure = NULL;
  firn_collect ();

  assert_explains (find (other, "c"),
                   "FirnDomNode 0x* is a part*FirnDomTree 0x* (document test.xml, 4 parts) is kept "
                   "alive by 1 root.\n\n"
                   "Root FirnDomNode 0x* (document test.xml) has 1 undeclared reference\n"
                   "  FirnDomNode.owner -> FirnDomTree 0x*\n"
                   "  FirnDomTree: a listener for \"go\\x0a\" -> Closure 0x*\n"
                   "  Closure.node -> FirnDomNode 0x* (<d> of line 2)\n*");
}

static void
test_unswept_cell_is_no_root (void)
{
  g_autoptr (FirnGcHeap) heap = firn_gc_heap_new ();
  FirnDomNode *document = parse ("<a/>");

  firn_gc_set_object (firn_gc_new (heap, Closure), node, document);
  firn_dom_node_unref (document);
  assert_explains (document, "*is garbage*");
}

static void
test_ephemeron (void)
{
  g_autoptr (FirnGcHeap) heap = firn_gc_heap_new ();
  FirnGcTable *table = NULL;
  Closure *key = NULL;
  FIRN_GC_ROOTS (heap, table, key);

  table = firn_gc_table_new (heap);
  key = firn_gc_new (heap, Closure);
  firn_gc_table_insert (table, key, firn_gc_new (heap, Closure));
  assert_explains (firn_gc_table_lookup (table, key),
                   "*Closure: a value that it is the key of -> Closure*");
}

static gpointer
explain_there (gpointer thing)
{
  return firn_explain (thing);
}

static void
test_other_thread (void)
{
  g_autoptr (Node) node = node_new ();
  g_autoptr (Item) item = item_new ();
  g_autofree char *of_node = g_thread_join (g_thread_new ("other", explain_there, node));
  g_autofree char *of_item = g_thread_join (g_thread_new ("other", explain_there, item));

  assert_matches (of_node, "*another thread's*");
  assert_matches (of_item, "*another thread's*");
}

static void
leave_only_garbage (void)
{
  firn_unref (make_ring (3));
  g_object_unref (make_node_ring (3));
}

static void
test_leak_check (void)
{
  g_autoptr (Item) old = item_new ();
  FirnLeakCheck *leak_check = firn_leak_check_new ();
  g_autofree char *leaks = NULL;

  leave_only_garbage ();
  firn_take (&old->other, make_ring (5));
  leaks = firn_leak_check_finish (leak_check);
  assert_matches (leaks,
                  "5 objects left alive or grown.\n\n1 Item, held like this:\nRoot Item 0x*\n  "
                  "Item.other -> Item 0x*\n*");
}

static void
test_leak_check_sees_into_older_trees (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a><b/></a>");
  FirnLeakCheck *leak_check = firn_leak_check_new ();
  g_autofree char *leaks = NULL;

  firn_dom_node_add_event_listener (find (document, "b"), "go", 0, NULL, ignore_event, NULL, NULL);
  leaks = firn_leak_check_finish (leak_check);
  assert_matches (leaks, "1 object left alive or grown.*FirnDomTree*");
}

static void
test_leak_check_passes_a_replacement (void)
{
  g_autoptr (Item) old = make_ring (2);
  FirnLeakCheck *leak_check = firn_leak_check_new ();

  firn_take (&old, make_ring (2));
  g_assert_null (firn_leak_check_finish (leak_check));
}

static void
test_no_object (void)
{
  g_autoptr (GPtrArray) array = g_ptr_array_new ();

  assert_explains (array, "0x* is no object*");
  assert_explains (&array, "0x* is no object*");
  assert_explains (GSIZE_TO_POINTER (16), "0x10 is no object*");
}

static void
ask_in_dispose (gpointer other, GObject *where_it_was)
{
  g_autoptr (GError) error = NULL;

  assert_explains (other, "There is no answer now*");
  g_assert_false (firn_write_snapshot ("unwritten.snapshot", &error));
  g_assert_error (error, G_FILE_ERROR, G_FILE_ERROR_AGAIN);
}

static void
test_declines_in_dispose (void)
{
  g_autoptr (Item) other = item_new ();
  Node *node = node_new ();

  g_object_weak_ref (G_OBJECT (node), ask_in_dispose, other);
  g_object_unref (node);
}

static void
report_with_own_reference (gpointer holder, FirnVisitor *visitor)
{
  gpointer borrowed = g_object_get_data (holder, "store");
  g_autoptr (GObject) store = borrowed != NULL ? g_object_ref (borrowed) : NULL;

  firn_visitor_add_object (visitor, store, "store", FIRN_EDGE_KEPT);
}

static void
test_adapters_reference_is_no_root (void)
{
  g_autoptr (GListStore) store = g_list_store_new (G_TYPE_OBJECT);
  g_autoptr (GObject) item = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) holder = NULL;
  g_autofree char *text = NULL;

  firn_add_adapter (G_TYPE_MENU_ITEM, report_with_own_reference, NULL, NULL);
  holder = g_object_new (G_TYPE_MENU_ITEM, NULL);
  g_list_store_append (store, item);
  g_object_set_data_full (holder, "store", g_steal_pointer (&store), g_object_unref);
  firn_gobject_track (holder);

  text = firn_explain (item);
  assert_matches (text, "*2 roots*GMenuItem.store -> GListStore*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  firn_test_add_func ("/explain/G9-stale-handler", test_stale_handler);
  firn_test_add_func ("/explain/nearest-roots-first", test_nearest_roots_first);
  firn_test_add_func ("/explain/garbage", test_garbage);
  firn_test_add_func ("/explain/class-that-declares-nothing", test_class_that_declares_nothing);
  firn_test_add_func ("/explain/declared-field-is-no-guess", test_declared_field_is_no_guess);
  firn_test_add_func ("/explain/named-roots", test_named_roots);
  firn_test_add_func ("/explain/across-heaps", test_across_heaps);
  firn_test_add_func ("/explain/unswept-cell-is-no-root", test_unswept_cell_is_no_root);
  firn_test_add_func ("/explain/ephemeron", test_ephemeron);
  firn_test_add_func ("/explain/other-thread", test_other_thread);
  firn_test_add_func ("/leak-check/garbage-passes", leave_only_garbage);
  firn_test_add_func ("/leak-check/names-the-leak", test_leak_check);
  firn_test_add_func ("/leak-check/older-trees", test_leak_check_sees_into_older_trees);
  firn_test_add_func ("/leak-check/replacement", test_leak_check_passes_a_replacement);
  firn_test_add_func ("/explain/no-object", test_no_object);
  firn_test_add_func ("/explain/declines-in-dispose", test_declines_in_dispose);
  firn_test_add_func ("/explain/adapters-reference", test_adapters_reference_is_no_root);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-bridge-test.h"

#define N_LISTENERS 2000

/* With H1 → C, H2 → C and C → N → H1, all is garbage until the program takes H2 back. */
static void
test_second_holder_is_upgraded_between_slices (void)
{
  gboolean was_upgraded = TRUE;

  for (guint n_steps = 0; was_upgraded; n_steps++)
    {
      Target *first = listen_to_target (target_new ()), *second = target_new ();
      Closure *closure = firn_gc_holder_get (&first->listener);
      Item *ring = make_ring (1);
      g_autoptr (FirnWeakRef) weak_ref = firn_weak_ref_new (second);

      firn_gc_holder_set (&second->listener, closure);
      firn_take (&ring->other, (gpointer) second);
      firn_unref (ring);
      firn_unref (first);

      firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
      for (guint i = 0; i < n_steps; i++)
        firn_run_steps (1);

      second = firn_weak_ref_get (weak_ref);
      was_upgraded = second != NULL;
      firn_collect ();
      assert_closures (was_upgraded);

      if (was_upgraded)
        {
          g_assert_true (firn_gc_holder_get (&second->listener) == closure);
          g_assert_true (((Wrapper *) closure->captured)->object == first);
          firn_unref (second);
          firn_collect ();
        }
    }
}

static void
test_condemned_cell_is_hidden (void)
{
  Target *target = listen_to_target (target_new ());
  FirnGcWeak *weak = firn_gc_weak_new (firn_gc_holder_get (&target->listener));
  FIRN_GC_ROOTS (heap, weak);

  firn_unref (target);
  collect_in_steps (FIRN_GC_FULL, 100);
  assert_closures (1);
  g_assert_null (firn_gc_weak_get (weak));
}

static void
check_ephemeron_cycle (gboolean table_is_rooted, gboolean key_is_rooted)
{
  Target *target = target_new ();
  FirnGcTable *table = firn_gc_table_new (heap);
  Link *key = NULL, *both = NULL;
  FIRN_GC_ROOTS (heap, table, key, both);

  key = make_list (1);
  firn_gc_table_insert (table, key, closure_new (wrap (target)));
  both = make_list (1);
  firn_gc_set (both, next, key);
  firn_gc_set (both, other, table);
  firn_gc_holder_set (&target->listener, both);
  firn_unref (target);

  both = NULL;
  table = table_is_rooted ? table : NULL;
  key = key_is_rooted ? key : NULL;
  firn_collect ();
  assert_closures (table_is_rooted && key_is_rooted);
}

/* object → table and key; key ⇢ value → object */
static void
test_ephemeron_takes_the_weaker_colour (void)
{
  for (int i = 0; i < 4; i++)
    check_ephemeron_cycle (i / 2, i % 2);
}

/* A live object holds the key, and garbage the table: table ⇢ value → object → table */
static void
drop_table_with_gray_key (Target *keeper)
{
  g_autoptr (Target) target = target_new ();
  FirnGcTable *table = firn_gc_table_new (heap);
  Link *key = NULL;
  FIRN_GC_ROOTS (heap, table, key);
  Closure *value;

  key = make_list (1);
  value = closure_new (wrap (target));
  firn_gc_table_insert (table, key, value);
  firn_gc_holder_set (&keeper->listener, key);
  firn_gc_holder_set (&target->listener, table);
}

static void
test_garbage_table_with_a_gray_key (void)
{
  g_autoptr (Target) keeper = target_new ();

  drop_table_with_gray_key (keeper);
  firn_collect ();
  assert_closures (0);
  g_assert_nonnull (firn_gc_holder_get (&keeper->listener));
}

static void
test_heap_is_freed_at_each_step (void)
{
  gboolean has_more = TRUE;

  for (int n_steps = 0; has_more; n_steps++)
    {
      g_autoptr (Target) keeper = target_new ();

      drop_table_with_gray_key (keeper);
      mark_only ();
      for (int i = 0; i < n_steps; i++)
        has_more = firn_run_steps (1);

      renew_heap_with ("");
      for (int i = 0; firn_run_steps (1000); i++)
        g_assert_cmpint (i, <, 100);
    }
}

static gboolean
answer_in_turns (FirnGcTrigger *trigger, FirnGcHeap *its_heap)
{
  static guint n_calls;

  return n_calls++ % 2 == 0;
}

/* A marking that began within a reading would leave that with no barrier. */
static void
test_fickle_trigger (void)
{
  FirnGcTrigger *trigger = firn_gc_trigger_new_proportional (0, 0);

  firn_unref (listen_to_target (target_new ()));
  mark_only ();
  while (stats ().objects_visited == 0)
    firn_run_steps (1);

  trigger->is_collection_required = answer_in_turns;
  firn_gc_heap_set_trigger (heap, trigger);
  for (int i = 0; i < 100; i++)
    {
      G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();

      firn_gc_heap_run_steps (heap, 1);
      g_assert_false (heap_stats ().is_collecting && heap_stats ().kind == FIRN_GC_FULL);
    }

  trigger->is_collection_required = NULL;
}

static Closure *taken_back;

static void
take_back (Node *node, FirnGcHandle *handle)
{
  taken_back = firn_gc_handle_get (handle);
  g_assert_true (wrap (node) == taken_back->captured);
}

static void
test_destroy_handler_takes_its_cells_back (void)
{
  Node *node = node_new ();
  FirnGcWeak *weak = NULL;
  FIRN_GC_ROOTS (heap, taken_back, weak);

  firn_gc_signal_connect (node, "destroy", G_CALLBACK (take_back), closure_new (wrap (node)));
  g_object_unref (node);
  collect_in_steps (FIRN_GC_FULL, 100);

  weak = firn_gc_weak_new (taken_back);
  firn_collect ();
  g_assert_true (firn_gc_weak_get (weak) == taken_back && wrap (node) == taken_back->captured);
}

typedef struct
{
  gpointer captured;
  char padding[56];
} Moving;

typedef Moving Busy;

static void
make_objects (Busy *cell)
{
  for (int i = 0; i < 100000; i++)
    firn_unref (item_new ());
}

FIRN_GC_DEFINE_TYPE (Moving, FIRN_GC_MOVABLE, FIRN_GC_REF (captured))
FIRN_GC_DEFINE_TYPE (Busy, FIRN_GC_FINALIZE (make_objects))

static gint64
read_clock (gpointer time)
{
  return *(gint64 *) time;
}

/* Those objects would bring slices, and a reading would note addresses that are about to change. */
static void
test_no_reading_within_a_compaction (void)
{
  g_autoptr (GPtrArray) handles = g_ptr_array_new_with_free_func (release_element);
  gint64 time = 0;

  firn_gc_heap_set_clock (heap, read_clock, &time);
  for (int i = 0; i < 200000; i++)
    g_ptr_array_add (handles, firn_gc_handle_new (firn_gc_new (heap, Moving)));
  for (guint i = 0; i < handles->len; i++)
    if (i % 4 != 0)
      firn_clear (&handles->pdata[i]);

  for (; heap_stats ().compactions == 0; time += G_TIME_SPAN_SECOND)
    {
      guint64 n_slices;

      run_slices ();
      firn_gc_new (heap, Busy);
      n_slices = stats ().slices;
      firn_gc_heap_run_slice (heap);
      g_assert_cmpuint (stats ().slices - n_slices, <=,
                        heap_stats ().compactions > 0 ? 4 : G_MAXUINT);
    }

  firn_gc_heap_set_clock (heap, NULL, NULL);
}

/* Returns how many live things the cycle collector looked at. */
static guint64
collect_beside_live_document (void)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  FirnDomNode *root = append_element (document, document);
  guint64 n_survived = stats ().objects_survived;

  firn_dom_node_set_in_use (document, TRUE);
  for (int i = 0; i < 2 * N_LISTENERS; i++)
    {
      FirnDomNode *element = append_element (document, root);

      listen_to_element (element);
      if (i % 2 == 0)
        firn_dom_node_remove (element);
    }

  firn_collect ();
  assert_closures (N_LISTENERS);
  firn_dom_node_set_in_use (document, FALSE);
  return stats ().objects_survived - n_survived;
}

static void
test_live_document_blackens_what_it_holds (void)
{
  g_assert_cmpuint (collect_beside_live_document (), ==, 0);
}

static void
collect_with_no_skipping (void)
{
  renew_heap_with ("no-skip");
  g_setenv ("FIRN_DEBUG", "no-skip", TRUE);
  g_assert_cmpuint (collect_beside_live_document (), >, N_LISTENERS);
  g_unsetenv ("FIRN_DEBUG");

  firn_collect ();
  assert_closures (0);
}

/* A black wrapper vouches for its tree, which blackens the wrapper. */
static void
test_blackness_does_not_renew_itself (void)
{
  FirnDomNode *document = firn_dom_node_new_document ();
  FirnDomNode *root = append_element (document, document);

  listen_to_element (root);
  firn_dom_node_unref (document);

  for (int i = 0; i < 3; i++)
    {
      mark_only ();
      wrap (root);
      run_slices ();
      g_assert_cmpuint (count_dom_nodes (), ==, 2);
    }

  collect_in_steps (FIRN_GC_FULL, 100);
  g_assert_cmpuint (count_dom_nodes (), ==, 0);
}

static void
test_verify_names_a_black_to_gray_edge (void)
{
  renew_heap_with ("verify");

  {
    Target *target = listen_to_target (target_new ());
    Closure *unrooted = firn_gc_holder_get (&target->listener);
    Link *black = NULL;
    FIRN_GC_ROOTS (heap, black);

    mark_only ();
    black = firn_gc_new (heap, Link);
    black->other = unrooted;
    firn_unref (target);

    expect_critical ("FirnGc", "Link.other is black and holds a gray Closure*");
    run_slices ();
    g_test_assert_expected_messages ();
    g_assert_true (((Wrapper *) unrooted->captured)->object == target);

    mark_only ();
  }
}

static void
test_verify_names_a_store_of_a_gray_cell (void)
{
  renew_heap_with ("verify");

  {
    g_autoptr (Target) target = listen_to_target (target_new ());
    Closure *unrooted = firn_gc_holder_get (&target->listener);
    Link *black = make_list (1);
    FIRN_GC_ROOTS (heap, black);

    mark_only ();
    expect_critical ("FirnGc", "A Link is given a gray Closure*");
    firn_gc_set (black, other, unrooted);
    g_test_assert_expected_messages ();
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_bridge_test ("/colours/second-holder", test_second_holder_is_upgraded_between_slices);
  add_bridge_test ("/colours/condemned-is-hidden", test_condemned_cell_is_hidden);
  add_bridge_test ("/colours/ephemerons", test_ephemeron_takes_the_weaker_colour);
  add_bridge_test ("/colours/gray-key", test_garbage_table_with_a_gray_key);
  add_bridge_test ("/colours/freed-at-each-step", test_heap_is_freed_at_each_step);
  add_heap_test ("/colours/fickle-trigger", test_fickle_trigger);
  add_bridge_test ("/colours/taken-back", test_destroy_handler_takes_its_cells_back);
  add_bridge_test ("/colours/compaction", test_no_reading_within_a_compaction);
  add_bridge_test ("/colours/live-document", test_live_document_blackens_what_it_holds);
  add_heap_test ("/colours/no-skipping", collect_with_no_skipping);
  add_bridge_test ("/colours/no-renewal", test_blackness_does_not_renew_itself);
  add_bridge_test ("/colours/verify/edge", test_verify_names_a_black_to_gray_edge);
  add_bridge_test ("/colours/verify/store", test_verify_names_a_store_of_a_gray_cell);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-test.h"

#define MIB ((gsize) 1024 * 1024)

static void
assert_flat (void (*make_garbage) (void), guint n_rounds)
{
  for (guint i = 0; i < n_rounds; i++)
    {
      make_garbage ();
      if (i % 64 == 0)
        g_assert_cmpuint (stats ().heap_bytes, <, 6 * MIB);
    }

  g_assert_cmpuint (stats ().objects_made * sizeof (Item), >, 18 * MIB);
}

static void
drop_ring (void)
{
  firn_unref (make_ring (4));
}

static void
transfer_ring (void)
{
  Item *item = item_new ();

  item->next = item;
}

static void
drop_ring_inhibited (void)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();

  drop_ring ();
}

static void
drop_old_ring (void)
{
  static Item *recent[4096];
  static guint position;

  firn_take (&recent[position++ % G_N_ELEMENTS (recent)], make_ring (4));
}

static void
test_backstop (void)
{
  assert_flat (drop_ring, 200000);
  assert_flat (transfer_ring, 800000);
  assert_flat (drop_ring_inhibited, 200000);
  assert_flat (drop_old_ring, 200000);
}

static void
test_backstop_with_no_budget (void)
{
  firn_set_slice_budget (0);
  g_assert_cmpuint (firn_get_slice_budget (), ==, 0);
  assert_flat (drop_ring, 200000);
  assert_flat (transfer_ring, 800000);
  g_assert_cmpuint (stats ().longest_slice_work, <, 40);
}

static void
test_inhibit (void)
{
  {
    G_GNUC_UNUSED g_autoptr (FirnInhibitor) outer = firn_inhibit ();

    for (int i = 0; i < 100000; i++)
      drop_ring_inhibited ();
    firn_collect ();
    g_assert_false (firn_run_slice ());
    g_assert_cmpuint (stats ().work, ==, 0); /* [safe-point] */
  }

  run_slices ();
  assert_alive (0);
  g_assert_cmpuint (stats ().full_collections, >=, 1);
}

static void
test_declared_bytes (void)
{
  for (int i = 0; i < 1000; i++)
    {
      g_autoptr (Item) item = item_new ();

      firn_set (&item->next, item);
      firn_object_set_cost (item, MIB, 0);
      g_assert_cmpuint (stats ().objects_alive, <, 20);
    }
}

/* The rings outlive several quick collections, beside a heap that dwarfs them. */
static void
test_declared_resources (void)
{
  const guint n_live = 1000000;
  G_GNUC_UNUSED g_autoptr (Item) live = make_ring (n_live);
  Item *recent[100] = { NULL };

  for (guint i = 0; i < 3000; i++)
    {
      firn_take (&recent[i % G_N_ELEMENTS (recent)], make_ring (1));
      firn_object_set_cost (recent[i % G_N_ELEMENTS (recent)], 0, 1);
      g_assert_cmpuint (stats ().objects_alive - n_live, <, 1000);
    }

  for (guint i = 0; i < G_N_ELEMENTS (recent); i++)
    firn_clear (&recent[i]);
}

/* Only a full collection finds these, and the others must not keep it waiting. */
static void
test_resources_in_transferred_cycles (void)
{
  const guint n_live = 200000;
  g_autoptr (Item) live = make_ring (n_live);

  firn_collect ();
  for (guint i = 0; i < 3000; i++)
    {
      Item *item = item_new ();

      firn_object_set_cost (item, 0, 1);
      item->next = item;
      firn_unref (firn_ref (live));
      g_assert_cmpuint (stats ().objects_alive - n_live, <, 1000);
    }
}

static void
test_memory_goes_back (void)
{
  Item *ring = make_ring (2000000);
  gsize resident_kb = get_resident_kb ();

  firn_unref (ring);
  firn_collect ();
  g_assert_cmpuint (stats ().heap_bytes, ==, 0);
  g_assert_cmpuint (get_resident_kb (), <, resident_kb - 2000000 * sizeof (Item) / 1024 * 3 / 4);
}

/* The main loop. */

static void
test_loop_collects_and_rests (void)
{
  G_GNUC_UNUSED g_autoptr (Item) live = make_ring (1000);
  Item *old = make_ring (2);
  Item *large = make_ring (1000000);
  gsize resident_kb = get_resident_kb ();

  firn_unref (old);
  firn_unref (large);
  drop_ring ();
  transfer_ring ();
  run_until_at_rest (g_main_context_default ());

  assert_alive (1000);
  g_assert_cmpuint (get_resident_kb (), <, resident_kb - 1000000 * sizeof (Item) / 1024 * 3 / 4);
}

static gboolean
close_cycle_by_transfer (gpointer item)
{
  ((Item *) item)->next = item;
  return G_SOURCE_REMOVE;
}

static void
test_activity_arms_a_full_collection (void)
{
  Item *item = item_new ();

  run_until_at_rest (g_main_context_default ());
  assert_alive (1);

  g_idle_add (close_cycle_by_transfer, item);
  run_until_at_rest (g_main_context_default ());
  assert_alive (0);
}

static gboolean
count_call (gpointer n_calls)
{
  ++*(guint *) n_calls;
  return G_SOURCE_CONTINUE;
}

static void
test_nothing_starves (void)
{
  const int priorities[] = { G_PRIORITY_HIGH, G_PRIORITY_DEFAULT, G_PRIORITY_LOW };

  firn_set_slice_budget (0);
  for (gsize i = 0; i < G_N_ELEMENTS (priorities); i++)
    {
      Item *old = make_ring (1000);
      guint n_calls = 0;
      guint source = g_idle_add_full (priorities[i], count_call, &n_calls, NULL);
      guint64 n_slices;

      firn_collect ();
      firn_unref (old);
      for (n_slices = stats ().slices; stats ().objects_alive > 0;)
        g_main_context_iteration (NULL, TRUE);

      g_assert_cmpuint (n_calls + 1, >=, stats ().slices - n_slices);
      g_source_remove (source);
    }
}

static void
test_thread_default_context (void)
{
  g_autoptr (GMainContext) context = g_main_context_new ();

  drop_ring ();
  g_main_context_push_thread_default (context);
  drop_ring ();
  run_until_at_rest (context);
  g_main_context_pop_thread_default (context);
  assert_alive (0);
}

static void
test_attached_context (void)
{
  g_autoptr (GMainContext) context = g_main_context_new ();

  drop_ring ();
  firn_attach_to_context (context);
  run_until_at_rest (context);
  assert_alive (0);
}

static void
note_destroyed (gpointer is_destroyed)
{
  *(gboolean *) is_destroyed = TRUE;
}

static void
test_unref_does_not_release_a_context (void)
{
  GMainContext *first = g_main_context_new ();
  g_autoptr (GMainContext) second = g_main_context_new ();
  GSource *source = g_timeout_source_new_seconds (3600);
  gboolean is_destroyed = FALSE;

  g_source_set_callback (source, count_call, &is_destroyed, note_destroyed);
  g_source_attach (source, first);
  g_source_unref (source);
  firn_attach_to_context (first);
  drop_ring ();
  g_main_context_iteration (first, FALSE);
  g_main_context_unref (first);

  g_main_context_push_thread_default (second);
  drop_ring ();
  g_assert_false (is_destroyed); /* [safe-point] */
  run_until_at_rest (second);
  g_assert_true (is_destroyed);
  g_main_context_pop_thread_default (second);
}

static void
test_context_that_never_runs_is_not_kept (void)
{
  GMainContext *context = g_main_context_new ();
  g_autoptr (GSource) source = g_idle_source_new ();

  g_source_attach (source, context);
  g_main_context_push_thread_default (context);
  drop_ring ();
  g_main_context_pop_thread_default (context);
  g_main_context_unref (context);
  g_assert_true (g_source_is_destroyed (source));
}

static void
run_default_context (void)
{
  drop_ring ();
  run_until_at_rest (g_main_context_default ());
  assert_alive (0);
}

static void
test_other_threads_loop (void)
{
  drop_ring ();
  run_on_new_thread (run_default_context);
  g_assert_cmpuint (stats ().work, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/scheduler/backstop", test_backstop);
  add_test ("/scheduler/backstop-with-no-budget", test_backstop_with_no_budget);
  add_test ("/scheduler/inhibit", test_inhibit);
  add_test ("/scheduler/declared-bytes", test_declared_bytes);
  add_test ("/scheduler/declared-resources", test_declared_resources);
  add_test ("/scheduler/resources-in-transferred-cycles", test_resources_in_transferred_cycles);
  add_test ("/scheduler/memory-goes-back", test_memory_goes_back);
  add_test ("/scheduler/loop/collects-and-rests", test_loop_collects_and_rests);
  add_test ("/scheduler/loop/activity-arms-a-full-collection",
            test_activity_arms_a_full_collection);
  add_test ("/scheduler/loop/nothing-starves", test_nothing_starves);
  add_test ("/scheduler/loop/thread-default-context", test_thread_default_context);
  add_test ("/scheduler/loop/attached-context", test_attached_context);
  add_test ("/scheduler/loop/unref-does-not-release-a-context",
            test_unref_does_not_release_a_context);
  add_test ("/scheduler/loop/context-that-never-runs-is-not-kept",
            test_context_that_never_runs_is_not_kept);
  add_test ("/scheduler/loop/other-threads-loop", test_other_threads_loop);
  return g_test_run ();
}

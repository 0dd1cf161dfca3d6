/* SPDX-License-Identifier: MIT */

#include "firn-test.h"

static void
test_lazy_cleanup (void)
{
  g_autoptr (Item) item = firn_ref (item_new ());

  for (int i = 0; i < 10; i++)
    {
      firn_unref (item);
      firn_ref (item);
    }
  g_assert_cmpuint (stats ().suspects, ==, 1);

  run_slices ();
  g_assert_cmpuint (stats ().suspects, ==, 0);
  g_assert_cmpuint (stats ().objects_visited, ==, 0);
  firn_unref (item);
}

static void
test_transferred_cycle (void)
{
  Item *a = item_new (), *b = item_new ();

  a->next = b;
  b->next = a;
  run_slices ();
  assert_alive (2);

  run_collection (FIRN_COLLECTION_FULL, 1);
  assert_alive (0);
}

static void
test_quick_stops_at_survivors (void)
{
  Item *live = make_ring (10000);
  Item *young;
  guint64 visited;

  firn_collect ();
  visited = stats ().objects_visited;

  young = make_ring (4);
  firn_set (&young->other, live);
  firn_unref (young);
  firn_request_collection (FIRN_COLLECTION_QUICK);
  while (stats ().objects_freed < 4)
    firn_run_steps (1);

  g_assert_cmpuint (stats ().objects_visited - visited, ==, 4);
  firn_unref (live);
}

static void
test_cycle_through_a_survivor (void)
{
  Item *old = item_new ();
  Item *young;

  firn_collect ();
  young = item_new ();
  firn_take (&young->next, old);
  firn_set (&old->next, young);
  firn_unref (young);

  run_slices ();
  assert_alive (0);
  g_assert_cmpuint (stats ().deep_collections, ==, 1);
}

static void
test_chain_of_cycles_takes_one_pass (void)
{
  const guint n = 20000;
  Item *chain = NULL;
  FirnStats before;

  for (guint i = 0; i < n; i++)
    {
      Item *ring = make_ring (2);

      ring->other = item_new ();
      ring->other->other = chain;
      chain = ring;
    }

  firn_collect ();
  before = stats ();
  firn_unref (chain);
  run_collection (FIRN_COLLECTION_DEEP, 500);

  assert_alive (0);
  g_assert_cmpuint (stats ().objects_visited - before.objects_visited, ==, 3 * (guint64) n);
}

/* Only the proof of one giant cycle is a long step; a large live one never costs it. */
static void
test_every_phase_is_sliced (void)
{
  g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();
  Item *live = make_ring (50000);
  Item *item = live;

  firn_take (&live->other, make_ring (50000));
  for (int i = 0; i < 50000; i++, item = item->next)
    {
      firn_unref (firn_ref (item));
      firn_unref (make_ring (3));
      firn_unref (item_new ());
    }

  firn_set_slice_budget (0);
  g_clear_pointer (&inhibitor, firn_inhibitor_release);
  run_collection (FIRN_COLLECTION_FULL, 100);

  assert_alive (100000);
  g_assert_cmpuint (stats ().longest_slice_work, <, 130);
  firn_unref (live);
}

static void
test_giant_cycle_is_freed_in_slices (void)
{
  firn_unref (make_ring (40000));

  while (stats ().objects_unlinked == 0)
    firn_run_steps (1000);
  g_assert_cmpuint (stats ().objects_freed, <=, 1000);

  run_slices ();
  assert_alive (0);
}

typedef struct
{
  FirnObject base;
  GPtrArray *items;
} Wide;

FIRN_DEFINE_CLASS (Wide, wide, FIRN_PTR_ARRAY (items))

static Wide *
make_wide (guint length)
{
  Wide *wide = wide_new ();

  wide->items = g_ptr_array_new_with_free_func (firn_object_unref);
  while (wide->items->len < length)
    g_ptr_array_add (wide->items, make_ring (1));

  return wide;
}

static void
test_wide_arrays_are_sliced (void)
{
  Wide *wide, *overtaker;

  firn_set_slice_budget (0);
  wide = make_wide (100000);
  overtaker = make_wide (1000);
  run_collection (FIRN_COLLECTION_FULL, 100);
  assert_alive (101002);

  firn_unref (wide);
  firn_run_steps (500);
  firn_unref (overtaker);
  run_slices ();

  assert_alive (0);
  g_assert_cmpuint (stats ().longest_slice_work, <, 1100);
}

static void
test_wide_release_is_not_set_back (void)
{
  Wide *wide = make_wide (20000);
  g_autoptr (FirnWeakRef) last = firn_weak_ref_new (wide->items->pdata[19999]);
  Item *item;

  firn_unref (wide);
  for (guint n_rounds = 0; (item = firn_weak_ref_get (last)) != NULL; n_rounds++)
    {
      Wide *other = wide_new ();

      g_assert_cmpuint (n_rounds, <, 1000);
      firn_unref (item);
      other->items = g_ptr_array_new ();
      g_ptr_array_set_size (other->items, 300);
      firn_unref (other);
      firn_run_steps (2000);
    }
}

/* The array is freed, or tied into a cycle, at each step of a search through it in turn. */
static void
test_wide_array_changes_under_the_search (void)
{
  for (guint n_steps = 0; n_steps < 80; n_steps++)
    {
      Wide *wide = make_wide (1000);
      g_autoptr (Item) last = firn_ref (wide->items->pdata[999]);

      firn_collect ();
      firn_unref (firn_ref (wide));
      for (guint i = 0; i < n_steps / 2; i++)
        firn_run_steps (1);

      if (n_steps % 2 == 0)
        g_ptr_array_remove_range (wide->items, 0, 900);
      else
        firn_set (&last->other, (Item *) wide);
      firn_unref (wide);
      run_slices ();
      assert_alive (n_steps % 2 == 0 ? 1 : 1001);
    }
}

static void
assert_kept_with_critical (Item *ring, const char *pattern, guint n_objects)
{
  firn_unref (ring);
  expect_critical ("Firn", pattern);
  firn_request_collection (FIRN_COLLECTION_DEEP);
  firn_run_steps (100000);
  g_test_assert_expected_messages ();

  assert_alive (n_objects);
  g_assert_nonnull (ring->next);
}

/* The sums balance here: the invented edge hides the program's own reference. */
static void
test_surplus_edge_within_a_group (void)
{
  Item *ring = make_ring (2);

  firn_ref (ring);
  ring->other = ring->next;
  assert_kept_with_critical (
      ring, "More edges (2) than the count (1) of Item:* among Item.other, Item.next", 2);

  ring->other = NULL;
  firn_unref (ring);
}

static void
test_surplus_edge_to_a_hub (void)
{
  Item *ring = make_ring (1000);
  Item *held = firn_ref (ring->next);

  for (Item *item = ring->next; item != ring; item = item->next)
    firn_set (&item->other, ring);
  ring->other = ring;
  assert_kept_with_critical (ring, "More edges (1001) than the count (1000) of Item:*Item.other*",
                             1000);

  ring->other = NULL;
  firn_unref (held);
}

static void
test_surplus_edge_out_of_a_group (void)
{
  Item *ring = make_ring (2);

  ring->other = ring->next->other = item_new ();
  assert_kept_with_critical (ring, "More edges (2) than the count (1) of Item:* among Item.other",
                             3);
  ring->other = NULL;
}

typedef struct
{
  Item item;
  gboolean can_skip, can_skip_in_cc, can_skip_this;
} Skipper;

static gboolean
can_skip (Skipper *self)
{
  if (self->can_skip)
    firn_object_unsuspect (self->item.next);
  return self->can_skip;
}

static gboolean
can_skip_in_cc (Skipper *self)
{
  return self->can_skip_in_cc;
}

static gboolean
can_skip_this (Skipper *self)
{
  return self->can_skip_this;
}

FIRN_DEFINE_CLASS (Skipper,
                   skipper,
                   FIRN_PARENT (item),
                   FIRN_CAN_SKIP (can_skip),
                   FIRN_CAN_SKIP_IN_CC (can_skip_in_cc),
                   FIRN_CAN_SKIP_THIS (can_skip_this))

static Skipper *
make_skipper (void)
{
  Skipper *skipper = skipper_new ();

  skipper->item.next = make_ring (100);
  return skipper;
}

static void
test_can_skip (void)
{
  g_autoptr (Skipper) skipper = make_skipper ();

  skipper->can_skip = TRUE;
  firn_unref (firn_ref (skipper->item.next));
  firn_unref (firn_ref (skipper));
  run_slices ();

  g_assert_cmpuint (stats ().objects_skipped, ==, 1);
  g_assert_cmpuint (stats ().objects_visited, ==, 0);
}

static void
test_can_skip_in_cc (void)
{
  g_autoptr (Skipper) skipper = make_skipper ();

  skipper->can_skip_in_cc = TRUE;
  firn_unref (firn_ref (skipper));
  run_slices ();

  g_assert_cmpuint (stats ().objects_skipped, ==, 1);
  g_assert_cmpuint (stats ().objects_visited, ==, 0);
}

static void
test_can_skip_this (void)
{
  g_autoptr (Skipper) skipper = make_skipper ();
  Item *garbage = make_ring (2);

  skipper->can_skip_this = TRUE;
  firn_set (&garbage->other, &skipper->item);
  firn_unref (garbage);
  while (stats ().objects_freed < 2)
    firn_run_steps (1);

  g_assert_cmpuint (stats ().objects_visited, ==, 2);
}

static void
test_keep_for_generation (void)
{
  Item *ring = make_ring (2);
  guint64 generation = firn_get_generation ();

  firn_object_keep_for_generation (ring);
  firn_unref (ring);
  while (firn_get_generation () == generation)
    {
      assert_alive (2);
      firn_run_steps (1);
    }

  run_slices ();
  assert_alive (0);
}

typedef Item Stamper;

static gboolean
keep_self (Stamper *self)
{
  if (self->value != 0)
    firn_object_keep_for_generation (self);
  return self->value != 0;
}

static void
keep_other (Stamper *self)
{
  if (self->other != NULL)
    firn_object_keep_for_generation (self->other);
}

FIRN_DEFINE_CLASS (Stamper,
                   stamper,
                   FIRN_PARENT (item),
                   FIRN_CAN_SKIP (keep_self),
                   FIRN_LAST_RELEASE (keep_other))

static void
test_stamping_hook_comes_to_rest (void)
{
  Stamper *stamper = stamper_new ();

  stamper->value = 1;
  firn_set (&stamper->next, stamper);
  firn_unref (firn_ref (stamper));
  g_assert_false (firn_run_steps (10000));

  stamper->value = 0;
  firn_unref (stamper);
  run_slices ();
  assert_alive (0);
}

static void
test_keep_as_a_generation_ends (void)
{
  Stamper *stamper = stamper_new ();
  Item *other = stamper->other = item_new ();
  guint64 generation = firn_get_generation ();

  firn_object_keep_for_generation (stamper);
  firn_unref (stamper);
  while (firn_get_generation () == generation)
    firn_run_steps (1);

  g_assert_cmpuint (firn_object_get_count (other), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/collection/lazy-cleanup", test_lazy_cleanup);
  add_test ("/collection/transferred-cycle", test_transferred_cycle);
  add_test ("/collection/quick-stops-at-survivors", test_quick_stops_at_survivors);
  add_test ("/collection/cycle-through-a-survivor", test_cycle_through_a_survivor);
  add_test ("/collection/chain-of-cycles-takes-one-pass", test_chain_of_cycles_takes_one_pass);
  add_test ("/collection/every-phase-is-sliced", test_every_phase_is_sliced);
  add_test ("/collection/giant-cycle-is-freed-in-slices", test_giant_cycle_is_freed_in_slices);
  add_test ("/collection/wide-arrays-are-sliced", test_wide_arrays_are_sliced);
  add_test ("/collection/wide-release-is-not-set-back", test_wide_release_is_not_set_back);
  add_test ("/collection/wide-array-changes-under-the-search",
            test_wide_array_changes_under_the_search);
  add_test ("/collection/surplus-edge/within-a-group", test_surplus_edge_within_a_group);
  add_test ("/collection/surplus-edge/to-a-hub", test_surplus_edge_to_a_hub);
  add_test ("/collection/surplus-edge/out-of-a-group", test_surplus_edge_out_of_a_group);
  add_test ("/collection/skip/can-skip", test_can_skip);
  add_test ("/collection/skip/can-skip-in-cc", test_can_skip_in_cc);
  add_test ("/collection/skip/can-skip-this", test_can_skip_this);
  add_test ("/collection/keep-for-generation", test_keep_for_generation);
  add_test ("/collection/stamping-hook-comes-to-rest", test_stamping_hook_comes_to_rest);
  add_test ("/collection/keep-as-a-generation-ends", test_keep_as_a_generation_ends);
  return g_test_run ();
}

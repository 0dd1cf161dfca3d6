/* SPDX-License-Identifier: MIT */

#include "firn-test.h"

static void
test_follows_the_count (void)
{
  Item *item = item_new ();
  g_autoptr (FirnWeakRef) weak_ref = firn_weak_ref_new (item);

  g_assert_true (firn_weak_ref_get (weak_ref) == item);
  g_assert_cmpuint (firn_object_get_count (item), ==, 2);
  firn_unref (item);
  firn_unref (item);

  g_assert_null (firn_weak_ref_get (weak_ref));
  g_assert_cmpuint (stats ().objects_freed, ==, 0);
}

static void
test_upgrade_saves_a_cycle (void)
{
  Item *ring = make_ring (100);
  g_autoptr (FirnWeakRef) weak_ref = firn_weak_ref_new (ring);

  firn_unref (ring);
  firn_run_steps (100);
  g_assert_true (firn_weak_ref_get (weak_ref) == ring);
  run_slices ();
  assert_alive (101);

  firn_unref (ring);
  run_slices ();
  g_assert_null (firn_weak_ref_get (weak_ref));
  assert_alive (1);
}

static void
test_goes_before_its_target (void)
{
  g_autoptr (Item) item = item_new ();
  g_autoptr (FirnWeakRef) second = NULL;
  g_autoptr (Item) upgraded = NULL;

  firn_weak_ref_unref (firn_weak_ref_new (item));
  run_slices ();
  assert_alive (1);

  second = firn_weak_ref_new (item);
  upgraded = firn_weak_ref_get (second);
  g_assert_true (upgraded == item);
}

static void
test_many (void)
{
  g_autoptr (GPtrArray) weak_refs = g_ptr_array_new_with_free_func (firn_object_unref);
  Item *ring = make_ring (100000);
  Item *item = ring;

  for (int i = 0; i < 100000; i++, item = item->next)
    g_ptr_array_add (weak_refs, firn_weak_ref_new (item));

  for (guint i = 0; i < weak_refs->len; i++, item = item->next)
    {
      g_autoptr (FirnWeakRef) same = firn_weak_ref_new (item);

      g_assert_true (same == weak_refs->pdata[i]);
    }

  firn_unref (ring);
  firn_collect ();
  for (guint i = 0; i < weak_refs->len; i++)
    g_assert_null (firn_weak_ref_get (weak_refs->pdata[i]));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/weak-ref/follows-the-count", test_follows_the_count);
  add_test ("/weak-ref/upgrade-saves-a-cycle", test_upgrade_saves_a_cycle);
  add_test ("/weak-ref/goes-before-its-target", test_goes_before_its_target);
  add_test ("/weak-ref/many", test_many);
  return g_test_run ();
}

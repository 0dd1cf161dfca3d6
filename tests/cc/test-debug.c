/* SPDX-License-Identifier: MIT */

/* FIRN_DEBUG is read when a thread first uses the library, so each test sets its own. */

#include "firn-test.h"

static void
test_verify_dangling_field (void)
{
  Item *holder;

  g_setenv ("FIRN_DEBUG", "verify", TRUE);
  holder = item_new ();
  holder->next = item_new ();

  firn_unref (holder->next);
  expect_critical ("Firn", "More edges (1) than the count (0) of Item:* among Item.next");
  holder->next = item_new ();
  g_test_assert_expected_messages ();
  firn_unref (holder);
}

typedef struct
{
  FirnObject base;
  gpointer forgotten;
} Lazy;

static void
traverse_lazy (Lazy *self, FirnVisitor *visitor)
{
  firn_visitor_add_object (visitor, self->forgotten, "forgotten", FIRN_EDGE_DEFAULT);
}

static void
unlink_nothing (Lazy *self)
{
}

FIRN_DEFINE_CLASS (Lazy, lazy, FIRN_TRAVERSE (traverse_lazy, unlink_nothing))

static void
test_verify_unlink (void)
{
  Lazy *lazy;

  g_setenv ("FIRN_DEBUG", "verify", TRUE);
  lazy = lazy_new ();
  firn_set (&lazy->forgotten, lazy);
  firn_unref (lazy);

  expect_critical ("Firn", "Lazy.forgotten is still reported after unlinking*");
  run_slices ();
  g_test_assert_expected_messages ();
  firn_clear (&lazy->forgotten);
}

typedef Item Kept;

FIRN_DEFINE_CLASS (Kept, kept, FIRN_KEPT_REF (next))

static void
test_verify_unbreakable_cycle (void)
{
  Kept *kept;

  g_setenv ("FIRN_DEBUG", "verify", TRUE);
  kept = kept_new ();
  firn_set (&kept->next, kept);
  firn_unref (kept);

  expect_critical ("Firn", "A garbage cycle through Kept cannot be broken*");
  run_slices ();
  g_test_assert_expected_messages ();
  firn_clear (&kept->next);
}

static void
test_verify_stray_pointer (void)
{
  if (g_test_subprocess ())
    {
      g_setenv ("FIRN_DEBUG", "verify", TRUE);
      item_new ()->other = g_new0 (Item, 1);
      item_new ();
    }

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_stderr ("*Item.other points at something that is not a native object*");
}

static void
test_zeal (void)
{
  g_setenv ("FIRN_DEBUG", "zeal", TRUE);
  for (int i = 0; i < 1000; i++)
    {
      Item *item = item_new ();

      item->next = item;
      g_assert_cmpuint (stats ().objects_alive, <, 200);
    }

  g_assert_cmpuint (stats ().slices, >=, 1000);
  g_assert_cmpuint (stats ().longest_slice_work, <, 16);
}

static void
test_stats (void)
{
  if (g_test_subprocess ())
    {
      g_setenv ("FIRN_DEBUG", "stats", TRUE);
      firn_unref (make_ring (3));
      return;
    }

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_passed ();
  g_test_trap_assert_stderr ("*3 made, 3 freed, 0 alive*3 objects unlinked in 1 groups*");
}

static void
test_stats_at_exit (void)
{
  if (g_test_subprocess ())
    {
      g_setenv ("FIRN_DEBUG", "stats", TRUE);
      item_new ();
      return;
    }

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_stderr ("*1 made, 0 freed, 1 alive*");
}

static void
test_poison (void)
{
#ifdef __SANITIZE_ADDRESS__
  if (g_test_subprocess ())
    {
      g_autoptr (Item) neighbour = item_new ();
      Item *item = item_new ();

      firn_unref (item);
      run_slices ();
      firn_take (&neighbour->next, item_new ());
      neighbour->value = item->value;
      return;
    }

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_stderr ("*use-after-poison*");
#else
  g_test_skip ("Needs AddressSanitizer");
#endif
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/debug/verify/dangling-field", test_verify_dangling_field);
  add_test ("/debug/verify/unlink", test_verify_unlink);
  add_test ("/debug/verify/unbreakable-cycle", test_verify_unbreakable_cycle);
  add_test ("/debug/verify/stray-pointer", test_verify_stray_pointer);
  add_test ("/debug/zeal", test_zeal);
  add_test ("/debug/stats", test_stats);
  g_test_add_func ("/debug/stats-at-exit", test_stats_at_exit);
  add_test ("/debug/poison", test_poison);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-policy-test.h"

static void
test_fixed (void)
{
  Link *list = NULL;
  FIRN_GC_ROOTS (heap, list);

  firn_gc_heap_set_trigger (heap, firn_gc_trigger_new_fixed (32 * MIB));
  make_garbage (20 * MIB);
  g_assert_cmpuint (count_collections (), ==, 0);

  g_assert_true (try_to_churn (200 * MIB));
  g_assert_cmpuint (try_to_keep (&list, 64 * MIB) / MIB, ==, 31);
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 34 * MIB);
}

static void
check_large_cells (FirnGcTrigger *trigger)
{
  guint64 n_before = count_collections ();

  firn_gc_heap_set_trigger (heap, trigger);
  for (int i = 0; i < 20; i++)
    {
      firn_gc_bytes_new (heap, 100 * MIB);
      g_assert_cmpuint (heap_stats ().committed_bytes, <, 500 * MIB);
    }

  g_assert_cmpuint (count_collections () - n_before, <=, 40);
}

static void
test_pending_allocation_never_loops (void)
{
  check_large_cells (firn_gc_trigger_new_proportional (75, MIB));
  check_large_cells (firn_gc_trigger_new_balancer (1));
}

static void
test_pending_allocation_grows_the_heap (void)
{
  FirnGcTrigger *trigger = firn_gc_trigger_new_proportional (0, MIB);

  firn_gc_heap_set_trigger (heap, trigger);
  firn_gc_bytes_new (heap, 100 * MIB);
  firn_gc_heap_collect (heap);
  g_assert_cmpuint (trigger->get_heap_size (trigger, heap), >=, 100 * MIB);

  firn_gc_heap_collect (heap);
  g_assert_cmpuint (trigger->get_heap_size (trigger, heap), <, 2 * MIB);
}

/* Returns the headroom that the balancer settles on. Marking takes no time by the fake clock, so it goes
 * by its usual speed. */
static double
settle_balancer (gsize live, gsize bytes_per_ms)
{
  FirnGcTrigger *trigger = firn_gc_trigger_new_balancer (MIB);
  double headroom;

  renew_heap_with ("");
  use_fake_clock ();
  firn_gc_heap_set_trigger (heap, trigger);

  {
    Link *list = NULL;
    FIRN_GC_ROOTS (heap, list);

    keep (&list, live);
    for (guint64 end = count_collections () + 12; count_collections () < end; fake_time += 1000)
      for (gsize i = 0; i < bytes_per_ms; i += PIECE_SIZE)
        firn_gc_bytes_new (heap, PIECE_SIZE);

    firn_gc_heap_collect (heap);
    headroom = (double) (trigger->get_heap_size (trigger, heap) - heap_stats ().live_bytes);

    fake_time += 1000 * SECONDS;
    make_garbage (MIB);
    g_assert_cmpuint (trigger->get_heap_size (trigger, heap) - heap_stats ().live_bytes, <=,
                      MAX (4 * MIB, live / 3));
  }

  return headroom;
}

static void
test_balancer_follows_the_square_root (void)
{
  double headroom = settle_balancer (8 * MIB, MIB / 4);

  /* 8 MiB ÷ 1,000 bytes/µs × 262 bytes/µs × 100 MiB */
  g_assert_cmpfloat_with_epsilon (headroom / (double) MIB, 14.5, 1.5);
  g_assert_cmpfloat_with_epsilon (settle_balancer (32 * MIB, MIB / 4) / headroom, 2, 0.2);
  g_assert_cmpfloat_with_epsilon (settle_balancer (8 * MIB, MIB) / headroom, 2, 0.2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/triggers/fixed", test_fixed);
  add_heap_test ("/triggers/pending/never-loops", test_pending_allocation_never_loops);
  add_heap_test ("/triggers/pending/grows-the-heap", test_pending_allocation_grows_the_heap);
  add_heap_test ("/triggers/balancer", test_balancer_follows_the_square_root);
  return g_test_run ();
}

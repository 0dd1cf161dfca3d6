/* SPDX-License-Identifier: MIT */

#include "gc-bridge/policy/firn-policy-test.h"

#define REGION_SIZE (33 * MIB)

static char *region;

static void
run_in_region (gconstpointer function)
{
  region = memset (g_malloc (REGION_SIZE), 0xab, REGION_SIZE);
  heap = firn_gc_heap_new_in_region (region + 1, REGION_SIZE - 1);
  ((GTestFunc) function) ();
  g_clear_pointer (&heap, firn_gc_heap_free);

  /* It is the program's again. */
  g_free (memset (region, 0, REGION_SIZE));
}

static void
test_cells_are_inside_and_zeroed (void)
{
  for (gsize i = 0; i < 3000; i++)
    {
      gsize size = i % 100 == 0 ? 5 * MIB : 1 + i * 997 % 60000;
      char *cell = firn_gc_bytes_new (heap, size);

      g_assert_true (cell > region && cell + size <= region + REGION_SIZE);
      g_assert_true (cell[0] == 0 && memcmp (cell, cell + 1, size - 1) == 0);
      memset (cell, 1, size);
      if (i % 500 == 0)
        firn_gc_heap_collect (heap);
    }
}

static void
test_region_is_the_limit (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  g_assert_null (firn_gc_bytes_try_new (heap, REGION_SIZE));
  g_assert_cmpfloat_with_epsilon ((double) try_to_keep (&kept, 64 * MIB) / (double) MIB, 30, 1.5);

  kept = NULL;
  g_assert_nonnull (firn_gc_bytes_try_new (heap, 25 * MIB));
}

static void
test_too_small (void)
{
  g_assert_null (firn_gc_heap_new_in_region (region, 2 * MIB - 1));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/region/inside", (gconstpointer) test_cells_are_inside_and_zeroed,
                        run_in_region);
  g_test_add_data_func ("/region/limit", (gconstpointer) test_region_is_the_limit, run_in_region);
  g_test_add_data_func ("/region/too-small", (gconstpointer) test_too_small, run_in_region);
  return g_test_run ();
}

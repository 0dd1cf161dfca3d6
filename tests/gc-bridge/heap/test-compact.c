/* SPDX-License-Identifier: MIT */

#include "firn-gc-test.h"

#define N_CELLS 200000

typedef struct Moving
{
  struct Moving *self;
  gsize number;
  char padding[112];
} Moving;

typedef Moving Finalized, Staying;

static gsize finalized_sum;
static gboolean finalizers_allocate;

static void finalize (Finalized *cell);

FIRN_GC_DEFINE_TYPE (Moving, FIRN_GC_MOVABLE, FIRN_GC_REF (self))
FIRN_GC_DEFINE_TYPE (Finalized, FIRN_GC_MOVABLE, FIRN_GC_REF (self), FIRN_GC_FINALIZE (finalize))
FIRN_GC_DEFINE_TYPE (Staying, FIRN_GC_REF (self))

static void
finalize (Finalized *cell)
{
  finalized_sum += cell->number;
  if (finalizers_allocate && cell->number == 0)
    firn_gc_new (heap, Finalized);
}

/* Every tenth item is left, and knows its place. */
static FirnGcArray *
scatter (FirnGcType *type)
{
  FirnGcArray *array = firn_gc_array_new (heap, N_CELLS);
  FIRN_GC_ROOTS (heap, array);

  for (gsize i = 0; i < N_CELLS; i++)
    {
      Moving *cell = firn_gc_heap_alloc (heap, type, sizeof (Moving));

      cell->self = cell;
      cell->number = i;
      firn_gc_set (array, items[i], cell);
    }

  for (gsize i = 0; i < N_CELLS; i++)
    if (i % 10 != 9)
      firn_gc_set (array, items[i], NULL);

  return array;
}

static void
assert_whole (const FirnGcArray *array)
{
  for (gsize i = 9; i < N_CELLS; i += 10)
    {
      const Moving *cell = array->items[i];

      g_assert_true (cell->self == cell && cell->number == i);
    }
}

static void
test_shrinks (void)
{
  FirnGcArray *array = scatter (FIRN_GC_TYPE (Moving));
  FIRN_GC_ROOTS (heap, array);
  gsize before;

  firn_gc_heap_collect (heap);
  before = heap_stats ().committed_bytes;
  firn_gc_heap_compact (heap);
  g_assert_cmpuint (heap_stats ().committed_bytes * 5, <, before);

  make_garbage (32 * MIB);
  assert_whole (array);
}

static void
test_other_types_stay (void)
{
  FirnGcArray *array = scatter (FIRN_GC_TYPE (Staying));
  FIRN_GC_ROOTS (heap, array);

  firn_gc_new (heap, Moving);
  firn_gc_heap_compact (heap);
  g_assert_cmpuint (heap_stats ().cells_moved, ==, 0);
}

static void
test_finalizers_follow (void)
{
  {
    FirnGcArray *array = scatter (FIRN_GC_TYPE (Finalized));
    FIRN_GC_ROOTS (heap, array);

    firn_gc_heap_compact (heap);
    g_assert_cmpuint (heap_stats ().cells_moved, >, N_CELLS / 20);
    g_assert_cmpuint (heap_stats ().cells_finalized, ==, N_CELLS - N_CELLS / 10);
    assert_whole (array);
  }

  firn_gc_heap_collect (heap);
  g_assert_cmpuint (finalized_sum, ==, (gsize) N_CELLS * (N_CELLS - 1) / 2);
}

static void
test_finalizers_that_never_stop_allocating (void)
{
  FirnGcArray *array;

  finalizers_allocate = TRUE;
  array = scatter (FIRN_GC_TYPE (Finalized));

  {
    FIRN_GC_ROOTS (heap, array);

    firn_gc_heap_compact (heap);
    finalizers_allocate = FALSE;
    assert_whole (array);
  }
}

static void
test_pins_are_counted (void)
{
  FirnGcArray *array = scatter (FIRN_GC_TYPE (Moving));
  FIRN_GC_ROOTS (heap, array);
  Moving *last = array->items[N_CELLS - 1];

  firn_gc_cell_pin (last);
  {
    G_GNUC_UNUSED g_autoptr (FirnGcPin) pin = firn_gc_cell_pin (last);
  }

  firn_gc_set (array, items[N_CELLS - 1], NULL);
  firn_gc_heap_compact (heap);
  g_assert_true (last->self == last && last->number == N_CELLS - 1);

  firn_gc_set (array, items[N_CELLS - 1], last);
  firn_gc_cell_unpin (last);
  firn_gc_heap_compact (heap);
  g_assert_true (array->items[N_CELLS - 1] != last);
  assert_whole (array);

  expect_critical ("FirnGc", "*firn_gc_bag_has*");
  firn_gc_cell_unpin (array);
  g_test_assert_expected_messages ();
}

static void
test_hashes_tables_and_weak_references_follow (void)
{
  FirnGcArray *array = scatter (FIRN_GC_TYPE (Moving));
  FirnGcTable *table = NULL;
  FIRN_GC_ROOTS (heap, array, table);
  g_autoptr (GHashTable) by_hash = g_hash_table_new (NULL, NULL);

  table = firn_gc_table_new (heap);
  for (gsize i = 9; i < N_CELLS; i += 10)
    {
      FirnGcWeak *weak = firn_gc_weak_new (array->items[i]);

      firn_gc_table_insert (table, array->items[i], weak);
      g_hash_table_insert (by_hash, GUINT_TO_POINTER (firn_gc_cell_get_hash (array->items[i])),
                           GSIZE_TO_POINTER (i));
    }

  firn_gc_heap_compact (heap);
  g_assert_cmpuint (heap_stats ().cells_moved, >, N_CELLS / 20);

  for (gsize i = 9; i < N_CELLS; i += 10)
    {
      gpointer cell = array->items[i];

      g_assert_true (firn_gc_weak_get (firn_gc_table_lookup (table, cell)) == cell);
      g_assert_true (g_hash_table_lookup (by_hash, GUINT_TO_POINTER (firn_gc_cell_get_hash (
                                                       cell))) == GSIZE_TO_POINTER (i));
    }
}

static void
test_last_resort (void)
{
  FirnGcArray *array = scatter (FIRN_GC_TYPE (Moving));
  FIRN_GC_ROOTS (heap, array);

  firn_gc_heap_set_limit (heap, 32 * MIB);
  g_assert_nonnull (firn_gc_bytes_try_new (heap, 20 * MIB));
  assert_whole (array);
}

static void
test_zeal_moves_at_every_allocation (void)
{
  renew_heap_with ("zeal");

  {
    Moving *cell = firn_gc_new (heap, Moving), *pinned = NULL;
    FIRN_GC_ROOTS (heap, cell, pinned);

    pinned = firn_gc_new (heap, Moving);
    firn_gc_cell_pin (pinned);

    for (int i = 0; i < 10; i++)
      {
        gconstpointer before[] = { cell, pinned };

        firn_gc_new (heap, Link);
        g_assert_true (cell != before[0] && pinned == before[1]);
      }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/compact/shrinks", test_shrinks);
  add_heap_test ("/compact/other-types-stay", test_other_types_stay);
  add_heap_test ("/compact/finalizers/follow", test_finalizers_follow);
  add_heap_test ("/compact/finalizers/allocate", test_finalizers_that_never_stop_allocating);
  add_heap_test ("/compact/pins", test_pins_are_counted);
  add_heap_test ("/compact/identity", test_hashes_tables_and_weak_references_follow);
  add_heap_test ("/compact/last-resort", test_last_resort);
  add_heap_test ("/compact/zeal", test_zeal_moves_at_every_allocation);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-gc-test.h"

static void
test_weak_reference (void)
{
  for (FirnGcKind kind = FIRN_GC_YOUNG; kind <= FIRN_GC_FULL; kind++)
    {
      Link *target = make_list (1);
      FirnGcWeak *to_live = NULL, *to_dead = NULL;
      FIRN_GC_ROOTS (heap, target, to_live, to_dead);

      to_live = firn_gc_weak_new (target);
      to_dead = firn_gc_weak_new (make_list (1));
      collect_in_steps (kind, 1);

      g_assert_true (firn_gc_weak_get (to_live) == target);
      g_assert_null (firn_gc_weak_get (to_dead));
    }
}

/* B5 */
static void
test_value_that_holds_its_key (void)
{
  FirnGcTable *table = firn_gc_table_new (heap);
  Link *key = NULL;
  FIRN_GC_ROOTS (heap, table, key);
  Link *value;

  key = make_list (1);
  value = make_list (1);
  value->next = key;
  g_assert_true (firn_gc_table_insert (table, key, value));
  firn_gc_heap_collect (heap);
  g_assert_true (((Link *) firn_gc_table_lookup (table, key))->next == key);

  key = NULL;
  firn_gc_heap_collect (heap);
  g_assert_cmpuint (firn_gc_table_get_size (table), ==, 0);
}

/* Each value is the next key. Returns the work of marking them. */
static guint64
collect_chain (gsize length, gboolean has_a_table_each)
{
  FirnGcArray *tables = firn_gc_array_new (heap, has_a_table_each ? length : 1);
  Link *key = NULL;
  FIRN_GC_ROOTS (heap, tables, key);
  guint64 work;

  for (gsize i = 0; i < length; i++)
    {
      Link *value = key;
      FIRN_GC_ROOTS (heap, value);

      if (i < tables->length)
        firn_gc_set (tables, items[i], firn_gc_table_new (heap));

      key = make_list (1);
      firn_gc_table_insert (tables->items[has_a_table_each ? i : 0], key, value);
    }

  firn_gc_heap_collect (heap);
  work = heap_stats ().work;
  collect_in_steps (FIRN_GC_FULL, 1000);
  work = heap_stats ().work - work;

  for (gsize i = length; i-- > 0;)
    {
      g_assert_nonnull (key);
      key = firn_gc_table_lookup (tables->items[has_a_table_each ? i : 0], key);
    }

  firn_gc_heap_collect (heap);
  g_assert_cmpuint (firn_gc_table_get_size (tables->items[0]), ==, 0);
  return work;
}

static void
test_chain_takes_linear_time (void)
{
  g_assert_cmpuint (collect_chain (100000, FALSE), <, 100000UL * 30);
  g_assert_cmpuint (collect_chain (100000, TRUE), <, 100000UL * 40);
}

static void
test_table_stays_small_under_churn (void)
{
  FirnGcTable *table = firn_gc_table_new (heap);
  FIRN_GC_ROOTS (heap, table);

  for (int i = 0; i < 1000000; i++)
    {
      Link *key = make_list (1);

      firn_gc_table_insert (table, key, i % 2 == 0 ? key : NULL);
      if (i % 4 == 0)
        g_assert_true (firn_gc_table_remove (table, key));
      g_assert_cmpuint (heap_stats ().committed_bytes, <, 100 * MIB);
    }
}

static void
test_table_shrinks (void)
{
  FirnGcTable *table = firn_gc_table_new (heap);
  Link *keys = NULL;
  FIRN_GC_ROOTS (heap, table, keys);

  keys = make_list (100000);
  for (Link *key = keys; key != NULL; key = key->next)
    firn_gc_table_insert (table, key, NULL);

  keys = NULL;
  firn_gc_heap_collect (heap);
  firn_gc_table_insert (table, table, NULL);
  firn_gc_heap_collect (heap);
  g_assert_cmpuint (heap_stats ().live_bytes, <, 1024);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/weak/reference", test_weak_reference);
  add_heap_test ("/weak/value-that-holds-its-key", test_value_that_holds_its_key);
  add_heap_test ("/weak/table-shrinks", test_table_shrinks);
  add_heap_test ("/weak/chain-takes-linear-time", test_chain_takes_linear_time);
  add_heap_test ("/weak/table-stays-small-under-churn", test_table_stays_small_under_churn);
  return g_test_run ();
}

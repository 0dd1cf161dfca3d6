/* SPDX-License-Identifier: MIT */

#include "firn-gc-test.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

static void
test_verify_names_a_missed_barrier (void)
{
  renew_heap_with ("verify");

  {
    Link *old = make_list (1);
    FIRN_GC_ROOTS (heap, old);

    make_garbage (MIB);
    collect_in_steps (FIRN_GC_YOUNG, 1000);
    old->other = make_list (2);

    expect_critical ("FirnGc", "Link.other was stored into without firn_gc_set()");
    expect_critical ("FirnGc", "Link.other holds a Link that was not marked*");
    collect_in_steps (FIRN_GC_YOUNG, 1000);
    g_test_assert_expected_messages ();
    g_assert_cmpuint (get_length (old->other), ==, 2);
  }
}

/* The store that hides the cell is not the one by which it is found again. */
static void
test_verify_names_a_missed_deletion (void)
{
  renew_heap_with ("verify");

  {
    Link *list = make_list (1000), *last = list, *taken = NULL;
    FIRN_GC_ROOTS (heap, list, taken);

    while (last->next->next != NULL)
      last = last->next;

    firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
    firn_gc_heap_run_steps (heap, 400);
    taken = g_steal_pointer (&last->next);

    expect_critical ("FirnGc", "Link.next was stored into without firn_gc_set()");
    expect_critical ("FirnGc", "a local root holds a Link that was not marked*");
    collect_in_steps (FIRN_GC_FULL, 1000);
    g_test_assert_expected_messages ();
  }
}

typedef struct
{
  gpointer value;
} Traced;

static void
trace (Traced *cell, FirnGcVisitor *visitor)
{
  firn_gc_visitor_add (visitor, &cell->value, "value");
}

FIRN_GC_DEFINE_TYPE (Traced, FIRN_GC_TRACE (trace))

static void
test_verify_names_a_missed_note (void)
{
  renew_heap_with ("zeal,verify");

  {
    Traced *cell = firn_gc_new (heap, Traced);
    FIRN_GC_ROOTS (heap, cell);

    cell->value = make_list (1);
    expect_critical ("FirnGc", "What a Traced's trace callback reports has changed without*");
    make_list (1);
    g_test_assert_expected_messages ();
  }
}

static void
test_zeal_shows_a_forgotten_root (void)
{
  Link *forgotten;

  renew_heap_with ("zeal");
  forgotten = make_list (1);
  g_assert_true (make_list (1) != forgotten);
  g_assert_cmpuint (heap_stats ().full_collections, ==, 2);

#ifdef __SANITIZE_ADDRESS__
  g_assert_true (__asan_address_is_poisoned (forgotten));
#else
  g_assert_cmphex ((guintptr) forgotten->next & 0xffff, ==, 0xdbdb);
#endif
}

static void
test_zeal_names_a_store_into_a_freed_cell (void)
{
  if (g_test_subprocess ())
    {
      Link *link;

      g_setenv ("FIRN_DEBUG", "zeal", TRUE);
      heap = firn_gc_heap_new ();
      link = firn_gc_new (heap, Link);
      firn_gc_set (link, other, firn_gc_string_new (heap, "text", -1));
      return;
    }

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*which was freed: it had no root*");
}

static void
test_verify_names_a_store_through_a_pointer (void)
{
  renew_heap_with ("verify");

  {
    Link *list = make_list (2);
    FIRN_GC_ROOTS (heap, list);

    firn_gc_heap_collect (heap);
    expect_critical ("FirnGc", "*a field that Link does not declare, or through a pointer");
    firn_gc_set (list, next->next, NULL);
    g_test_assert_expected_messages ();
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/debug/verify-names-a-missed-barrier", test_verify_names_a_missed_barrier);
  add_heap_test ("/debug/verify-names-a-missed-deletion", test_verify_names_a_missed_deletion);
  add_heap_test ("/debug/verify-names-a-store-through-a-pointer",
                 test_verify_names_a_store_through_a_pointer);
  g_test_add_func ("/debug/zeal-names-a-store-into-a-freed-cell",
                   test_zeal_names_a_store_into_a_freed_cell);
  add_heap_test ("/debug/zeal-shows-a-forgotten-root", test_zeal_shows_a_forgotten_root);
  add_heap_test ("/debug/verify/missed-note", test_verify_names_a_missed_note);
  return g_test_run ();
}

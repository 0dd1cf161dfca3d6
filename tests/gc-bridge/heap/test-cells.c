/* SPDX-License-Identifier: MIT */

/* Types, allocation, roots and the visitor. */

#include "firn-gc-test.h"

#include <setjmp.h>

static void
test_every_size (void)
{
  FirnGcArray *kept = firn_gc_array_new (heap, 400);
  FIRN_GC_ROOTS (heap, kept);

  for (int round = 0; round < 2; round++)
    {
      for (gsize i = 0, size = 0; size < 5 * MIB; i++, size += 1 + size / 16)
        {
          guint8 *bytes = firn_gc_bytes_new (heap, size);

          g_assert_cmpuint ((guintptr) bytes % 16, ==, 0);
          g_assert_cmpuint (firn_gc_cell_get_size (bytes) - size, <=, 16 + size / 4);
          g_assert_true (size == 0 || (bytes[0] == 0 && memcmp (bytes, bytes + 1, size - 1) == 0));
          firn_gc_set (kept, items[i], memset (bytes, (int) i + 1, size));
        }

      collect_in_steps (FIRN_GC_FULL, 1000);
      for (gsize i = 1, size = 1; size < 5 * MIB; i++, size += 1 + size / 16)
        g_assert_cmpuint (((guint8 *) kept->items[i])[size - 1], ==, (guint8) (i + 1));
    }
}

typedef struct
{
  char padding[20000];
  Link *far;
  gsize length;
  Link *rest[];
} Big;

FIRN_GC_DEFINE_TYPE (Big, FIRN_GC_REF (far), FIRN_GC_TRAILING_REFS (rest))

static void
test_large_type (void)
{
  Big *big = firn_gc_new_trailing (heap, Big, rest, 3);
  FIRN_GC_ROOTS (heap, big);

  firn_gc_set (big, far, make_list (10));
  firn_gc_set (big, rest[2], make_list (20));
  firn_gc_heap_collect (heap);

  g_assert_cmpuint (heap_stats ().live_bytes, ==, firn_gc_cell_get_size (big) + 30 * sizeof (Link));
  g_assert_cmpstr (firn_gc_cell_get_type_name (big), ==, "Big");
  g_assert_true (firn_gc_cell_get_heap (big) == heap);
}

static void
describe_as_link (FirnGcType *type)
{
  FIRN_GC_TYPE (Link)->describe (type);
}

static void
test_more_types_than_inline_runs (void)
{
  static FirnGcType types[1500];
  Link *list = NULL;
  FIRN_GC_ROOTS (heap, list);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (types); i++)
    {
      FirnGcType *type = &types[i / 2];
      Link *link;

      if (i % 2 == 0)
        *type = (FirnGcType){ .name = "Many", .size = sizeof (Link), .describe = describe_as_link };

      link = firn_gc_inline_alloc (heap, type, sizeof (Link), firn_gc_heap_alloc, FALSE);
      link->next = list;
      list = link;
    }

  firn_gc_heap_collect (heap);
  g_assert_cmpuint (get_length (list), ==, 3000);
  g_assert_cmpuint (heap_stats ().live_bytes, ==, 3000 * sizeof (Link));
}

static void
test_strings (void)
{
  char *whole = firn_gc_string_new (heap, "firn", -1);
  FIRN_GC_ROOTS (heap, whole);

  g_assert_cmpstr (firn_gc_string_new (heap, whole, 3), ==, "fir");
  g_assert_cmpstr (firn_gc_string_new (heap, "", 0), ==, "");
  g_assert_cmpstr (whole, ==, "firn");
}

static void
test_overflowing_sizes (void)
{
  g_assert_null (firn_gc_bytes_try_new (heap, G_MAXSIZE));
  g_assert_null (firn_gc_array_try_new (heap, G_MAXSIZE / 8 + 2));
  g_assert_null (firn_gc_try_new_trailing (heap, Big, rest, G_MAXSIZE / 8));
  g_assert_cmpuint (heap_stats ().full_collections, ==, 0);
}

static gsize
count_live_links (void)
{
  firn_gc_heap_collect (heap);
  return heap_stats ().live_bytes / sizeof (Link);
}

static gsize
count_and_return_early (void)
{
  Link *outer = make_list (1);
  FIRN_GC_ROOTS (heap, outer);

  for (;;)
    {
      Link *inner = make_list (2);
      FIRN_GC_ROOTS (heap, inner);

      return count_live_links ();
    }
}

static jmp_buf escape;

G_NO_INLINE static void
root_and_jump (void)
{
  Link *list = make_list (5);
  FIRN_GC_ROOTS (heap, list);

  longjmp (escape, 1);
}

static void
test_frames_unwind (void)
{
  gpointer frames = firn_gc_heap_save_frames (heap);

  g_assert_cmpuint (count_and_return_early (), ==, 3);
  g_assert_cmpuint (count_live_links (), ==, 0);

  if (setjmp (escape) == 0)
    root_and_jump ();

  firn_gc_heap_restore_frames (heap, frames);
  g_assert_cmpuint (count_live_links (), ==, 0);
}

static void
report_root (FirnGcVisitor *visitor, gpointer slot)
{
  firn_gc_visitor_add (visitor, slot, "stack");
}

static void
test_global_roots (void)
{
  Link *global = make_list (1), *reported = NULL;

  firn_gc_heap_add_root (heap, &global);
  firn_gc_heap_add_root (heap, &global);
  firn_gc_heap_add_roots_func (heap, report_root, &reported);
  reported = make_list (2);
  firn_gc_heap_remove_root (heap, &global);
  g_assert_cmpuint (count_live_links (), ==, 3);

  firn_gc_heap_remove_root (heap, &global);
  g_assert_cmpuint (count_live_links (), ==, 2);
  firn_gc_heap_remove_roots_func (heap, report_root, &reported);
  g_assert_cmpuint (count_live_links (), ==, 0);
}

static void
describe_edge (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer text)
{
  g_string_append_printf (text, "%s %d %s; ", name, kind, firn_gc_cell_get_type_name (*slot));
  if (kind == FIRN_GC_EDGE_STRONG)
    firn_gc_cell_visit (*slot, describe_edge, text);
}

static void
test_visitor (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Link *link = make_list (1);
  FIRN_GC_ROOTS (heap, link);

  firn_gc_set (link, next, make_list (1));
  firn_gc_set (link->next, other, firn_gc_weak_new (link));
  firn_gc_set (link, other, firn_gc_table_new (heap));
  firn_gc_table_insert (link->other, link, firn_gc_string_new (heap, "value", -1));
  firn_gc_heap_visit_roots (heap, describe_edge, text);

  g_assert_cmpstr (text->str, ==,
                   "a local root 0 Link; next 0 Link; other 0 FirnGcWeak; target 1 Link; "
                   "other 0 FirnGcTable; entries 0 FirnGcEntries; key 1 Link; value 2 bytes; ");
}

static void
test_two_heaps (void)
{
  g_autoptr (FirnGcHeap) other = firn_gc_heap_new ();
  Link *here = make_list (3);
  Link *there = firn_gc_new (other, Link);
  FIRN_GC_ROOTS (heap, here);
  FIRN_GC_ROOTS (other, there);

  there->next = there;
  firn_gc_heap_collect (other);
  g_assert_cmpuint (heap_stats ().full_collections, ==, 0);
  g_assert_cmpuint (count_live_links (), ==, 3);
  g_assert_true (there->next == there);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/cells/every-size", test_every_size);
  add_heap_test ("/cells/large-type", test_large_type);
  add_heap_test ("/cells/strings", test_strings);
  add_heap_test ("/cells/overflowing-sizes", test_overflowing_sizes);
  add_heap_test ("/cells/frames-unwind", test_frames_unwind);
  add_heap_test ("/cells/global-roots", test_global_roots);
  add_heap_test ("/cells/visitor", test_visitor);
  add_heap_test ("/cells/two-heaps", test_two_heaps);
  add_heap_test ("/cells/more-types-than-inline-runs", test_more_types_than_inline_runs);
  return g_test_run ();
}

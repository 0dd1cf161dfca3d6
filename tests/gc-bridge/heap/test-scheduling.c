/* SPDX-License-Identifier: MIT */

/* Pacing, generations, limits, triggers and the main loop. */

#include "firn-gc-test.h"

#include <sys/resource.h>
#include <unistd.h>

static void
test_long_list (void)
{
  Link *list = make_list (10000000);
  FIRN_GC_ROOTS (heap, list);

  collect_in_steps (FIRN_GC_FULL, 100000);
  g_assert_cmpuint (get_length (list), ==, 10000000);
  g_assert_cmpuint (heap_stats ().live_bytes, ==, 10000000 * sizeof (Link));
  g_assert_cmpuint (heap_stats ().marked_bytes, <, 6 * heap_stats ().live_bytes);
}

static void
test_everything_is_sliced (void)
{
  FirnGcArray *array = firn_gc_array_new (heap, 1000000);
  FirnGcTable *table = NULL;
  FIRN_GC_ROOTS (heap, array, table);
  guint64 work;

  table = firn_gc_table_new (heap);
  for (gsize i = 0; i < array->length; i += 4)
    {
      firn_gc_set (array, items[i], firn_gc_weak_new (make_list (1)));
      firn_gc_table_insert (table, array->items[i], NULL);
    }

  firn_gc_heap_collect (heap);
  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  for (work = heap_stats ().work; firn_gc_heap_run_steps (heap, 1000); work = heap_stats ().work)
    g_assert_cmpuint (heap_stats ().work - work, <, 3000);
}

static void
replace_at_random (FirnGcArray *array, gsize bytes)
{
  for (gsize i = 0; i < bytes / 256; i++)
    firn_gc_set (array, items[i * 7919 % array->length], firn_gc_bytes_new (heap, 256));
}

static void
test_memory_is_bounded_with_any_budget (void)
{
  FirnGcArray *array = firn_gc_array_new (heap, 20 * MIB / 256);
  FIRN_GC_ROOTS (heap, array);

  firn_gc_heap_set_slice_budget (heap, 0);
  for (int i = 0; i < 20; i++)
    {
      replace_at_random (array, 20 * MIB);
      g_assert_cmpuint (heap_stats ().committed_bytes, <, 70 * MIB);
    }
}

static void
test_large_garbage (void)
{
  Link *list = make_list (1000000);
  FIRN_GC_ROOTS (heap, list);

  for (int i = 0; i < 200; i++)
    {
      firn_gc_bytes_new (heap, i % 2 == 0 ? 30 * MIB : MIB);
      g_assert_cmpuint (heap_stats ().committed_bytes, <, 200 * MIB);
    }
}

static void
test_generations_come_and_go (void)
{
  FirnGcArray *array = firn_gc_array_new (heap, 20 * MIB / 256);
  FIRN_GC_ROOTS (heap, array);
  FirnGcStats before;

  replace_at_random (array, 100 * MIB);
  before = heap_stats ();
  replace_at_random (array, 400 * MIB);
  g_assert_cmpuint (4 * (heap_stats ().young_collections - before.young_collections), <,
                    heap_stats ().full_collections - before.full_collections);

  make_garbage (400 * MIB);
  before = heap_stats ();
  make_garbage (200 * MIB);
  g_assert_cmpuint (heap_stats ().full_collections, ==, before.full_collections);
  g_assert_cmpuint (heap_stats ().marked_bytes - before.marked_bytes, <, MIB);
}

typedef Link Lump;

static void
release_lump (Lump *lump)
{
  firn_gc_heap_remove_external_bytes (heap, MIB);
}

FIRN_GC_DEFINE_TYPE (Lump, FIRN_GC_FINALIZE (release_lump))

static void
test_external_bytes (void)
{
  for (int i = 0; i < 2000; i++)
    {
      firn_gc_new (heap, Lump);
      firn_gc_heap_add_external_bytes (heap, MIB);
      g_assert_cmpuint (heap_stats ().external_bytes, <, 40 * MIB);
    }

  firn_gc_heap_collect (heap);
  g_assert_cmpuint (heap_stats ().external_bytes, ==, 0);
}

static void
test_memory_goes_back (void)
{
  FirnGcArray *array = firn_gc_array_new (heap, 200);
  FIRN_GC_ROOTS (heap, array);
  gsize peak_kb;

  for (gsize i = 0; i < array->length; i++)
    firn_gc_set (array, items[i], memset (firn_gc_bytes_new (heap, MIB / 2), 1, MIB / 2));

  peak_kb = get_resident_kb ();
  for (gsize i = 0; i < array->length; i++)
    firn_gc_set (array, items[i], i % 20 == 0 ? array->items[i] : NULL);

  make_garbage (300 * MIB);
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 25 * MIB);
  g_assert_cmpuint (get_resident_kb (), <, peak_kb - 50UL * 1024);

  array = NULL;
  firn_gc_heap_collect (heap);
  g_assert_cmpuint (heap_stats ().committed_bytes, <, MIB / 8);
}

/* Returns how many bytes it could keep. */
static gsize
fill_and_recover (void)
{
  Link *list = NULL, *link;
  FIRN_GC_ROOTS (heap, list);
  gsize length = 0;

  for (; (link = firn_gc_try_new (heap, Link)) != NULL; length++)
    {
      link->next = list;
      list = link;
    }

  g_assert_null (firn_gc_bytes_try_new (heap, 4 * MIB));
  g_assert_cmpuint (get_length (list), ==, length);

  list = NULL;
  g_assert_nonnull (firn_gc_bytes_try_new (heap, 4 * MIB));
  make_garbage (50 * MIB);
  return length * sizeof (Link);
}

static void
test_hard_limit (void)
{
  firn_gc_heap_set_limit (heap, 16 * MIB);
  g_assert_null (firn_gc_bytes_try_new (heap, 17 * MIB));
  g_assert_cmpuint (16 * MIB - fill_and_recover (), <, 4096);
}

typedef Link Light;

static void
release_nothing (Light *light)
{
}

FIRN_GC_DEFINE_TYPE (Light, FIRN_GC_FINALIZE (release_nothing))

static void
test_limit_counts_real_bytes (void)
{
  FirnGcArray *array = firn_gc_array_new (heap, 200000);
  FIRN_GC_ROOTS (heap, array);

  firn_gc_heap_set_limit (heap, 16 * MIB);
  for (gsize i = 0; i < 5 * array->length; i++)
    firn_gc_set (array, items[i % array->length], firn_gc_new (heap, Light));

  g_assert_cmpuint (heap_stats ().full_collections, <, 30);
}

static void
test_external_bytes_past_the_limit (void)
{
  firn_gc_heap_set_limit (heap, 16 * MIB);
  firn_gc_new (heap, Link);
  firn_gc_heap_add_external_bytes (heap, 17 * MIB);
  g_assert_null (firn_gc_try_new (heap, Link));
  firn_gc_heap_remove_external_bytes (heap, 17 * MIB);
  g_assert_nonnull (firn_gc_try_new (heap, Link));
}

static void
test_failed_allocation_changes_nothing (void)
{
  g_assert_null (firn_gc_bytes_try_new (heap, (gsize) 1 << 50));
  make_garbage (200 * MIB);
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 20 * MIB);
}

static void
test_many_sizes_at_once (void)
{
  static FirnGcType types[20];

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    types[i] = (FirnGcType){ .name = "Sized",
                             .size = sizeof (Link),
                             .describe = FIRN_GC_TYPE (Link)->describe };
  for (gsize i = 0; i < 200000; i++)
    firn_gc_heap_alloc (heap, &types[i / 16 % G_N_ELEMENTS (types)], 16 * (1 + i % 16));

  g_assert_cmpuint (heap_stats ().young_collections + heap_stats ().full_collections, <, 20);
}

static void
test_failing_mmap (void)
{
  g_autofree char *sizes = NULL;
  struct rlimit old_limit;

#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("AddressSanitizer cannot run short of address space");
  return;
#endif

  g_assert_null (firn_gc_bytes_try_new (heap, (gsize) 1 << 60));
  g_assert_true (g_file_get_contents ("/proc/self/statm", &sizes, NULL, NULL));
  getrlimit (RLIMIT_AS, &old_limit);
  setrlimit (RLIMIT_AS,
             &(struct rlimit){ g_ascii_strtoull (sizes, NULL, 10) * getpagesize () + 40 * MIB,
                               old_limit.rlim_max });
  g_assert_cmpuint (fill_and_recover (), >, 30 * MIB);
  setrlimit (RLIMIT_AS, &old_limit);
}

static void
test_main_loop (void)
{
  Link *list = make_list (1000000);
  FIRN_GC_ROOTS (heap, list);
  guint64 n_full;

  firn_gc_heap_collect (heap);
  n_full = heap_stats ().full_collections;
  firn_gc_heap_set_slice_budget (heap, 10);
  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  while (heap_stats ().full_collections == n_full)
    g_main_context_iteration (NULL, TRUE);

  while (firn_gc_heap_run_slice (heap))
    continue;
  g_assert_false (g_main_context_pending (NULL) || g_main_context_pending (NULL));
}

static GString *calls;
static gsize heap_size;

static gsize
get_heap_size (FirnGcTrigger *trigger, FirnGcHeap *same_heap)
{
  return heap_size;
}

static gboolean
say_no (FirnGcTrigger *trigger, FirnGcHeap *same_heap)
{
  return FALSE;
}

#define DEFINE_HOOK(name, ...)                                                    \
  static void name (FirnGcTrigger *trigger, FirnGcHeap *same_heap, ##__VA_ARGS__) \
  {                                                                               \
    g_string_append (calls, #name " ");                                           \
  }

DEFINE_HOOK (pending, gsize bytes)
DEFINE_HOOK (external, gsize bytes)
DEFINE_HOOK (start)
DEFINE_HOOK (release)
DEFINE_HOOK (end)
DEFINE_HOOK (swept)
DEFINE_HOOK (halt)
DEFINE_HOOK (resume)

static void
test_trigger_hooks (void)
{
  static FirnGcTrigger trigger = { .get_heap_size = get_heap_size,
                                   .is_collection_required = say_no,
                                   .on_pending_allocation = pending,
                                   .on_external_bytes = external,
                                   .on_collection_start = start,
                                   .on_release = release,
                                   .on_collection_end = end,
                                   .on_sweep_end = swept,
                                   .on_pause_start = halt,
                                   .on_pause_end = resume };
  g_autoptr (GString) log = calls = g_string_new (NULL);

  heap_size = MIB;
  firn_gc_heap_set_trigger (heap, &trigger);
  firn_gc_bytes_new (heap, 2 * MIB);
  firn_gc_heap_add_external_bytes (heap, 1);
  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  firn_gc_heap_run_steps (heap, 1);
  firn_gc_heap_run_steps (heap, 100000);

  g_assert_cmpstr (log->str, ==,
                   "pending external halt start resume halt release end swept resume ");
}

static gboolean
say_yes (FirnGcTrigger *trigger, FirnGcHeap *same_heap)
{
  return TRUE;
}

static void
test_trigger_limits (void)
{
  static FirnGcTrigger fixed = { .get_heap_size = get_heap_size, .can_grow = say_no };
  static FirnGcTrigger strict = { .get_heap_size = get_heap_size,
                                  .get_max_heap_size = get_heap_size,
                                  .is_heap_full = say_yes,
                                  .is_collection_required = say_no };

  heap_size = 8 * MIB;
  firn_gc_heap_set_trigger (heap, &fixed);
  g_assert_cmpuint (8 * MIB - fill_and_recover (), <, 4096);

  firn_gc_heap_collect (heap);
  firn_gc_heap_set_trigger (heap, &strict);
  g_assert_nonnull (firn_gc_bytes_try_new (heap, 5 * MIB));
  g_assert_null (firn_gc_bytes_try_new (heap, 5 * MIB));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/scheduling/long-list", test_long_list);
  add_heap_test ("/scheduling/everything-is-sliced", test_everything_is_sliced);
  add_heap_test ("/scheduling/memory-is-bounded-with-any-budget",
                 test_memory_is_bounded_with_any_budget);
  add_heap_test ("/scheduling/large-garbage", test_large_garbage);
  add_heap_test ("/scheduling/generations-come-and-go", test_generations_come_and_go);
  add_heap_test ("/scheduling/external-bytes", test_external_bytes);
  add_heap_test ("/scheduling/memory-goes-back", test_memory_goes_back);
  add_heap_test ("/scheduling/hard-limit", test_hard_limit);
  add_heap_test ("/scheduling/limit-counts-real-bytes", test_limit_counts_real_bytes);
  add_heap_test ("/scheduling/external-bytes-past-the-limit", test_external_bytes_past_the_limit);
  add_heap_test ("/scheduling/failed-allocation-changes-nothing",
                 test_failed_allocation_changes_nothing);
  add_heap_test ("/scheduling/many-sizes-at-once", test_many_sizes_at_once);
  add_heap_test ("/scheduling/failing-mmap", test_failing_mmap);
  add_heap_test ("/scheduling/main-loop", test_main_loop);
  add_heap_test ("/scheduling/trigger-hooks", test_trigger_hooks);
  add_heap_test ("/scheduling/trigger-limits", test_trigger_limits);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

#include "firn-policy-test.h"

#include <stdio.h>

#define LOW G_MEMORY_MONITOR_WARNING_LEVEL_LOW
#define MEDIUM G_MEMORY_MONITOR_WARNING_LEVEL_MEDIUM
#define CRITICAL G_MEMORY_MONITOR_WARNING_LEVEL_CRITICAL

static Link *cache;
static int last_level;

static void
drop_cache (FirnGcHeap *its_heap, GMemoryMonitorWarningLevel level, gpointer least_level)
{
  last_level = level;
  if (last_level >= GPOINTER_TO_INT (least_level))
    cache = NULL;
}

static gulong
add_cache (gsize bytes, int least_level)
{
  cache = NULL;
  last_level = 0;
  firn_gc_heap_add_root (heap, &cache);
  keep (&cache, bytes);
  return firn_gc_heap_add_pressure_callback (heap, drop_cache, GINT_TO_POINTER (least_level), NULL);
}

static void
run_heap_slices (void)
{
  while (firn_gc_heap_run_steps (heap, 1000))
    continue;
}

static void
test_escalation (void)
{
  guint64 n_before;

  add_cache (40 * MIB, MEDIUM);
  make_garbage (20 * MIB);
  collect_in_steps (FIRN_GC_FULL, 1000);
  g_assert_cmpuint (heap_stats ().committed_bytes, >, 50 * MIB);

  n_before = count_collections ();
  firn_gc_heap_notify_pressure (heap, LOW);
  run_heap_slices ();
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 43 * MIB);
  g_assert_cmpuint (count_collections (), ==, n_before);

  firn_gc_heap_notify_pressure (heap, MEDIUM);
  run_heap_slices ();
  g_assert_cmpuint (heap_stats ().committed_bytes, ==, 0);

  keep (&cache, 40 * MIB);
  firn_gc_heap_notify_pressure (heap, CRITICAL);
  g_assert_cmpuint (heap_stats ().committed_bytes, ==, 0);
}

static void
test_squeeze_passes (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  use_fake_clock ();
  keep (&kept, 64 * MIB);
  firn_gc_heap_notify_pressure (heap, CRITICAL);
  g_assert_true (try_to_churn (200 * MIB));
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 84 * MIB);

  fake_time += 31 * SECONDS;
  g_assert_true (try_to_churn (200 * MIB));
  g_assert_cmpuint (heap_stats ().committed_bytes, >, 100 * MIB);
}

static void
test_callback_is_removed (void)
{
  firn_gc_heap_remove_pressure_callback (heap, add_cache (MIB, LOW));
  firn_gc_heap_notify_pressure (heap, CRITICAL);
  g_assert_nonnull (cache);
}

static void
test_caches_go_before_an_allocation_fails (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  firn_gc_heap_set_limit (heap, 64 * MIB);
  add_cache (30 * MIB, CRITICAL);
  g_assert_true (try_to_churn (200 * MIB));
  g_assert_nonnull (cache);

  keep (&kept, 50 * MIB);
  g_assert_null (cache);
}

static void
test_full_heap_is_an_error_and_no_livelock (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);
  guint64 n_before;

  firn_gc_heap_set_limit (heap, 64 * MIB);
  try_to_keep (&kept, 64 * MIB);
  for (int i = 0; i < 32; i++)
    kept = kept->next;

  n_before = count_collections ();
  while (firn_gc_bytes_try_new (heap, PIECE_SIZE) != NULL)
    g_assert_cmpuint (count_collections () - n_before, <, 20);

  kept = NULL;
  g_assert_true (try_to_churn (200 * MIB));
}

static void
replace_cache (FirnGcHeap *its_heap, GMemoryMonitorWarningLevel level, gpointer data)
{
  cache = make_list (5000);
}

static void
test_callback_may_allocate (void)
{
  firn_gc_heap_set_limit (heap, 16 * MIB);
  add_cache (0, G_MAXINT);
  firn_gc_heap_add_pressure_callback (heap, replace_cache, NULL, NULL);
  keep (&cache, 64 * MIB);
  g_assert_cmpint (last_level, ==, CRITICAL);
}

/* Little is alive, but it holds every block. */
static void
test_room_after_futile_tries (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  kept = make_list (8 * MIB / sizeof (Link));
  for (Link *link = kept; link != NULL; link = link->next)
    for (int i = 0; i < 1023; i++)
      firn_gc_set (link, next, link->next->next);

  firn_gc_heap_set_limit (heap, 8 * MIB);
  for (int i = 0; i < 8; i++)
    g_assert_null (firn_gc_bytes_try_new (heap, 20000));

  kept = NULL;
  g_assert_nonnull (firn_gc_bytes_try_new (heap, 20000));
}

/* The monitor is looked for on another thread, so a warning is repeated until it is heard. */
static void
test_monitor (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();
  g_autoptr (GMemoryMonitor) monitor = g_memory_monitor_dup_default ();

  add_cache (40 * MIB, MEDIUM);
  for (int i = 0; cache != NULL; i++)
    {
      g_assert_cmpint (i, <, 60000);
      g_signal_emit_by_name (monitor, "low-memory-warning", MEDIUM);
      g_usleep (1000);
      do_pending (context);
    }

  g_assert_cmpint (last_level, ==, MEDIUM);
  g_assert_cmpuint (heap_stats ().committed_bytes, ==, 0);
}

/* Control groups, in a folder that lasts as long as a test. */

static char *system_root;

static void
remove_all (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_all (child);
    }

  g_assert_cmpint (remove (path), ==, 0);
}

static void
remove_system_root (gpointer data)
{
  remove_all (system_root);
  g_clear_pointer (&system_root, g_free);
}

static void
write_file (const char *name, const char *contents)
{
  g_autofree char *path = NULL;
  g_autofree char *folder = NULL;

  if (system_root == NULL)
    {
      system_root = g_dir_make_tmp ("firn-XXXXXX", NULL);
      g_test_queue_destroy (remove_system_root, NULL);
    }

  path = g_build_filename (system_root, name, NULL);
  folder = g_path_get_dirname (path);
  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (
      g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  firn_gc_heap_set_system_root (heap, system_root);
}

static void
enter_group_of_256_mib (void)
{
  write_file ("proc/self/cgroup", "0::/outer/inner\n");
  write_file ("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  write_file ("sys/fs/cgroup/outer/memory.max", "268435456\n");
}

static gsize
find_most_live_mib (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  return try_to_keep (&kept, 300 * MIB) / MIB;
}

static void
test_lives_within_the_limit (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  enter_group_of_256_mib ();
  keep (&kept, 180 * MIB);

  for (int i = 0; i < 100; i++)
    {
      g_assert_true (try_to_churn (10 * MIB));
      g_assert_cmpuint (heap_stats ().committed_bytes, <, 250 * MIB);
    }
}

static void
test_fails_cleanly_past_the_limit (void)
{
  enter_group_of_256_mib ();
  add_cache (0, CRITICAL);

  g_assert_cmpfloat_with_epsilon ((double) find_most_live_mib (), 240, 8);
  g_assert_cmpint (last_level, ==, CRITICAL);
  g_assert_cmpuint (heap_stats ().marked_bytes, <, 4096 * MIB);
  g_assert_true (try_to_churn (300 * MIB));
}

static void
test_warns_near_the_limit (void)
{
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  enter_group_of_256_mib ();
  add_cache (30 * MIB, MEDIUM);
  keep (&kept, 190 * MIB);
  firn_gc_heap_collect (heap);
  g_assert_true (try_to_churn (10 * MIB));
  g_assert_cmpint (last_level, ==, MEDIUM);
}

/* The usage stays as it is, which says that others give way as the heap grows. */
static void
test_others_count_but_not_their_caches (void)
{
  enter_group_of_256_mib ();
  write_file ("sys/fs/cgroup/outer/memory.current", "268000000\n");
  g_assert_cmpuint (find_most_live_mib (), <=, 16);

  write_file ("sys/fs/cgroup/outer/memory.stat",
              "anon 8000000\ninactive_file 160000000\nactive_file 100000000\n");
  g_assert_cmpuint (find_most_live_mib (), >, 230);
}

static void
test_group_gains_room (void)
{
  g_autofree char *path = NULL;

  enter_group_of_256_mib ();
  path = g_build_filename (system_root, "sys/fs/cgroup/outer/memory.current", NULL);
  write_file ("sys/fs/cgroup/outer/memory.current", "268000000\n");
  g_assert_null (firn_gc_bytes_try_new (heap, 32 * MIB));

  g_assert_true (g_file_set_contents (path, "0", -1, NULL));
  g_assert_nonnull (firn_gc_bytes_try_new (heap, 32 * MIB));
}

static void
test_version_1_in_a_container (void)
{
  write_file ("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n");
  write_file ("sys/fs/cgroup/memory/memory.limit_in_bytes", "67108864\n");
  g_assert_cmpfloat_with_epsilon ((double) find_most_live_mib (), 58, 3);

  write_file ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  g_assert_cmpuint (find_most_live_mib (), ==, 300);
}

static void
test_group_that_may_swap_is_no_limit (void)
{
  enter_group_of_256_mib ();
  write_file ("proc/swaps", "Filename Type Size Used Priority\n/swapfile file 1048572 0 -2\n");
  g_assert_cmpuint (find_most_live_mib (), ==, 300);
  g_assert_cmpuint (count_collections (), <, 40);

  renew_heap_with ("");
  write_file ("sys/fs/cgroup/outer/memory.swap.max", "0\n");
  g_assert_cmpuint (find_most_live_mib (), <, 256);
}

static void
test_no_group_or_nonsense (void)
{
  write_file ("proc/empty", "");
  g_assert_cmpuint (find_most_live_mib (), ==, 300);

  enter_group_of_256_mib ();
  write_file ("sys/fs/cgroup/outer/memory.max", "-\xff lots\n");
  g_assert_cmpuint (find_most_live_mib (), ==, 300);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/pressure/escalation", test_escalation);
  add_heap_test ("/pressure/squeeze-passes", test_squeeze_passes);
  add_heap_test ("/pressure/callback-is-removed", test_callback_is_removed);
  add_heap_test ("/pressure/caches-go-first", test_caches_go_before_an_allocation_fails);
  add_heap_test ("/pressure/no-livelock", test_full_heap_is_an_error_and_no_livelock);
  add_heap_test ("/pressure/monitor", test_monitor);
  add_heap_test ("/cgroup/lives-within", test_lives_within_the_limit);
  add_heap_test ("/cgroup/fails-cleanly", test_fails_cleanly_past_the_limit);
  add_heap_test ("/cgroup/warns", test_warns_near_the_limit);
  add_heap_test ("/cgroup/others", test_others_count_but_not_their_caches);
  add_heap_test ("/cgroup/version-1", test_version_1_in_a_container);
  add_heap_test ("/cgroup/swap", test_group_that_may_swap_is_no_limit);
  add_heap_test ("/cgroup/nonsense", test_no_group_or_nonsense);
  add_heap_test ("/cgroup/gains-room", test_group_gains_room);
  add_heap_test ("/pressure/callback-allocates", test_callback_may_allocate);
  add_heap_test ("/pressure/after-futile-tries", test_room_after_futile_tries);
  return g_test_run ();
}

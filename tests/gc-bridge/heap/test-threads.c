/* SPDX-License-Identifier: MIT */

/* Finalizers, on the heap's thread and in the background. */

#include "firn-gc-test.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct
{
  int *n_runs;
  char *buffer;
  gsize external;
} Owner;

typedef Owner Sharer, Breeder;

static GThread *heap_thread;
static GMutex gate;

static void
release (Owner *owner)
{
  firn_gc_heap_remove_external_bytes (firn_gc_cell_get_heap (owner), owner->external);
  g_free (owner->buffer);
  g_atomic_int_inc (owner->n_runs);
}

static void
release_here (Owner *owner)
{
  g_assert_true (g_thread_self () == heap_thread);
  release (owner);
}

static void
release_elsewhere (Owner *owner)
{
  g_assert_true (g_thread_self () != heap_thread);
  g_mutex_lock (&gate);
  g_mutex_unlock (&gate);
  release (owner);
}

FIRN_GC_DEFINE_TYPE (Owner, FIRN_GC_FINALIZE (release_here))
FIRN_GC_DEFINE_TYPE (Sharer, FIRN_GC_BACKGROUND_FINALIZE (release_elsewhere))

static Owner *
owner_new (FirnGcType *type, int *n_runs, gsize external)
{
  Owner *owner = firn_gc_heap_alloc (heap, type, sizeof (Owner));

  if (heap_thread != g_thread_self ())
    heap_thread = g_thread_self ();

  *owner = (Owner){ n_runs, g_strdup ("owned"), external };
  firn_gc_heap_add_external_bytes (heap, external);
  return owner;
}

static void
test_each_runs_once (void)
{
  const gsize n_cells = 200000;
  g_autofree int *n_runs = g_new0 (int, n_cells);
  FirnGcArray *kept = firn_gc_array_new (heap, 5000);

  firn_gc_heap_add_root (heap, &kept);
  for (gsize i = 0; i < n_cells; i++)
    {
      gsize place = g_random_int_range (0, (int) kept->length);
      const Owner *old = kept->items[place];

      g_assert_true (old == NULL || g_str_equal (old->buffer, "owned"));
      firn_gc_set (
          kept, items[place],
          owner_new (i % 2 == 0 ? FIRN_GC_TYPE (Owner) : FIRN_GC_TYPE (Sharer), &n_runs[i], 10));
    }

  g_assert_cmpuint (heap_stats ().cells_finalized, >, n_cells / 4);
  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  firn_gc_heap_run_steps (heap, 2000);
  g_clear_pointer (&heap, firn_gc_heap_free);

  for (gsize i = 0; i < n_cells; i++)
    g_assert_cmpint (n_runs[i], ==, 1);
}

static void
test_run_in_slices (void)
{
  int n_runs = 0;

  for (int i = 0; i < 10000; i++)
    owner_new (FIRN_GC_TYPE (Owner), &n_runs, 0);

  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  for (int before = 0; firn_gc_heap_run_steps (heap, 100); before = n_runs)
    g_assert_cmpint (n_runs - before, <=, 100);

  g_assert_cmpint (n_runs, ==, 10000);
}

static void breed (Breeder *breeder);

FIRN_GC_DEFINE_TYPE (Breeder, FIRN_GC_FINALIZE (breed))

static void
breed (Breeder *breeder)
{
  firn_gc_heap_collect (heap);
  if (*breeder->n_runs < 9)
    owner_new (FIRN_GC_TYPE (Breeder), breeder->n_runs, 0);

  release (breeder);
}

static void
test_finalizer_allocates (void)
{
  int n_runs = 0;

  owner_new (FIRN_GC_TYPE (Breeder), &n_runs, 0);
  firn_gc_heap_collect (heap);
  g_assert_cmpint (n_runs, ==, 1);

  firn_gc_heap_free (heap);
  heap = NULL;
  g_assert_cmpint (n_runs, ==, 10);
}

typedef Link Tidy;

static Link *log_cell;

/* It follows the rules for any store, and uses the heap as far as it may. */
static void
tidy_up (Tidy *tidy)
{
  firn_gc_set (tidy, other, NULL);
  firn_gc_set (log_cell, other, firn_gc_bytes_new (heap, 4000));
}

FIRN_GC_DEFINE_TYPE (Tidy, FIRN_GC_REF (other), FIRN_GC_FINALIZE (tidy_up))

static void
test_finalizer_stores (void)
{
  log_cell = firn_gc_heap_alloc (heap, FIRN_GC_TYPE (Link), 3 * MIB);
  firn_gc_heap_add_root (heap, &log_cell);
  firn_gc_heap_set_limit (heap, 12 * MIB);

  for (int i = 0; i < 20000; i++)
    {
      Tidy *tidy = firn_gc_new (heap, Tidy);
      FIRN_GC_ROOTS (heap, tidy);

      firn_gc_set (tidy, other, firn_gc_bytes_new (heap, i % 500 == 0 ? 3 * MIB : 16));
      firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
    }

  g_assert_cmpuint (heap_stats ().cells_finalized, >, 10000);
  firn_gc_heap_free (heap);
  heap = NULL;
}

typedef struct
{
  int descriptor;
} File;

static void
close_file (File *file)
{
  close (file->descriptor);
}

FIRN_GC_DEFINE_TYPE (File, FIRN_GC_FINALIZE (close_file))

static void
test_descriptors (void)
{
  struct rlimit old_limit;

  getrlimit (RLIMIT_NOFILE, &old_limit);
  setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 1024, old_limit.rlim_max });

  for (int i = 0; i < 10000; i++)
    {
      File *file = firn_gc_new (heap, File);

      file->descriptor = open ("/dev/null", O_RDONLY | O_CLOEXEC);
      g_assert_cmpint (file->descriptor, >, 0);
    }

  setrlimit (RLIMIT_NOFILE, &old_limit);
}

typedef Owner Dawdler;

static void
release_slowly (Dawdler *dawdler)
{
  g_usleep (200);
  release (dawdler);
}

FIRN_GC_DEFINE_TYPE (Dawdler, FIRN_GC_BACKGROUND_FINALIZE (release_slowly))

static void
test_backlog_of_external_bytes (void)
{
  int n_runs = 0;

  for (int i = 0; i < 1000; i++)
    {
      owner_new (FIRN_GC_TYPE (Dawdler), &n_runs, MIB);
      g_assert_cmpuint (heap_stats ().external_bytes, <, 100 * MIB);
    }

  firn_gc_heap_collect (heap);
}

static void
test_nothing_waits_for_the_background (void)
{
  int n_runs = 0;

  g_mutex_lock (&gate);
  for (int i = 0; i < 100000; i++)
    owner_new (FIRN_GC_TYPE (Sharer), &n_runs, 0);

  collect_in_steps (FIRN_GC_FULL, 1000);
  g_assert_cmpuint (heap_stats ().full_collections + heap_stats ().young_collections, >=, 3);
  g_assert_cmpint (g_atomic_int_get (&n_runs), ==, 0);
  g_mutex_unlock (&gate);

  firn_gc_heap_collect (heap);
  g_assert_cmpint (n_runs, ==, 100000);
  g_assert_cmpuint (heap_stats ().backlog_waits, ==, 0);
}

static int is_gate_shut;

/* Holds the gate for as long as the heap's thread makes progress. */
static gpointer
keep_gate (gpointer n_made)
{
  int before;

  g_mutex_lock (&gate);
  g_atomic_int_set (&is_gate_shut, TRUE);
  do
    {
      before = g_atomic_int_get ((int *) n_made);
      g_usleep (G_USEC_PER_SEC / 2);
    }
  while (g_atomic_int_get ((int *) n_made) != before);
  g_mutex_unlock (&gate);
  return NULL;
}

static void
test_backlog_is_bounded (void)
{
  int n_runs = 0, n_made = 0;
  GThread *keeper = g_thread_new ("keeper", keep_gate, &n_made);

  while (!g_atomic_int_get (&is_gate_shut))
    g_thread_yield ();

  while (g_atomic_int_add (&n_made, 1) < 600000)
    {
      owner_new (FIRN_GC_TYPE (Sharer), &n_runs, 0);
      g_assert_cmpint (g_atomic_int_get (&n_made) - g_atomic_int_get (&n_runs), <, 400000);
    }

  g_thread_join (keeper);
  firn_gc_heap_collect (heap);
}

static void
test_trigger_is_corrected (void)
{
  int n_runs = 0;

  g_mutex_lock (&gate);
  owner_new (FIRN_GC_TYPE (Sharer), &n_runs, 500 * MIB);
  collect_in_steps (FIRN_GC_FULL, 1000);
  g_assert_cmpuint (heap_stats ().live_bytes, >=, 500 * MIB);
  g_mutex_unlock (&gate);

  /* The loop is woken for the block. Had the heap kept its size, this garbage would bring no collection. */
  while (heap_stats ().cells_finalized == 0)
    g_main_context_iteration (NULL, TRUE);

  make_garbage (100 * MIB);
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 20 * MIB);
}

static gpointer
use_own_heap (gpointer unused)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  G_GNUC_UNUSED g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (context);
  g_autoptr (FirnGcHeap) own = firn_gc_heap_new ();
  FirnGcArray *array = firn_gc_array_new (own, 1000);
  FIRN_GC_ROOTS (own, array);

  for (gsize i = 0; i < 300000; i++)
    {
      firn_gc_set (array, items[i % array->length],
                   firn_gc_string_new (own, "a string of some length, to fill the heap", -1));
      if (i % 1000 == 0)
        g_main_context_iteration (context, FALSE);
    }

  g_assert_true (g_str_has_prefix (array->items[500], "a string"));
  return NULL;
}

static void
test_a_heap_for_each_thread (void)
{
  GThread *other = g_thread_new ("other", use_own_heap, NULL);

  use_own_heap (NULL);
  g_thread_join (other);
}

static gpointer
run_default_context (gpointer unused)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;

  return NULL;
}

static void
test_other_threads_loop_does_no_work (void)
{
  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  g_thread_join (g_thread_new ("other", run_default_context, NULL));
  g_assert_cmpuint (heap_stats ().slices, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_heap_test ("/finalizers/each-runs-once", test_each_runs_once);
  add_heap_test ("/finalizers/run-in-slices", test_run_in_slices);
  add_heap_test ("/finalizers/may-allocate", test_finalizer_allocates);
  add_heap_test ("/finalizers/may-store", test_finalizer_stores);
  add_heap_test ("/finalizers/descriptors", test_descriptors);
  add_heap_test ("/finalizers/backlog-of-external-bytes", test_backlog_of_external_bytes);
  add_heap_test ("/finalizers/nothing-waits-for-the-background",
                 test_nothing_waits_for_the_background);
  add_heap_test ("/finalizers/backlog-is-bounded", test_backlog_is_bounded);
  add_heap_test ("/finalizers/trigger-is-corrected", test_trigger_is_corrected);
  add_heap_test ("/threads/other-threads-loop-does-no-work", test_other_threads_loop_does_no_work);
  add_heap_test ("/threads/a-heap-for-each", test_a_heap_for_each_thread);
  return g_test_run ();
}

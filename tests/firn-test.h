/* SPDX-License-Identifier: MIT */

/* What the test programs share. */

#pragma once

#include <firn/firn.h>
#include <pthread.h>

#define SMALL_STACK ((gsize) 256 * 1024)

typedef struct Item
{
  FirnObject base;
  struct Item *next, *other;
  int value;
} Item;

FIRN_DEFINE_CLASS (Item, item, FIRN_REF (next), FIRN_REF (other))

static inline FirnStats
stats (void)
{
  FirnStats result;

  firn_get_stats (&result);
  return result;
}

#define assert_alive(n) g_assert_cmpuint (stats ().objects_alive, ==, n)

/* Does all that suspects alone lead to: no full collection. */
static inline void
run_slices (void)
{
  while (firn_run_slice ())
    continue;
}

static inline void
run_collection (FirnCollectionKind kind, guint64 work_per_slice)
{
  firn_request_collection (kind);
  while (firn_run_steps (work_per_slice))
    continue;
}

/* Returns a reference to one member of a ring. */
static inline Item *
make_ring (guint size)
{
  Item *first = item_new ();
  Item *last = first;

  for (guint i = 1; i < size; i++)
    {
      firn_take (&last->next, item_new ());
      last = last->next;
    }

  firn_set (&last->next, first);
  return first;
}

static inline gpointer
call_function (gpointer function)
{
  ((GTestFunc) function) ();
  return NULL;
}

/* A new thread has a new collector, so each test starts from nothing. Its stack is small, so that
 * any recursion over the data shows. */
static inline void
run_on_new_thread (gconstpointer function)
{
  pthread_attr_t attributes;
  pthread_t thread;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, SMALL_STACK);
  g_assert_cmpint (pthread_create (&thread, &attributes, call_function, (gpointer) function), ==,
                   0);
  pthread_join (thread, NULL);
  pthread_attr_destroy (&attributes);
}

static inline void
add_test (const char *path, GTestFunc function)
{
  g_test_add_data_func (path, (gconstpointer) function, run_on_new_thread);
}

static inline void
expect_critical (const char *domain, const char *pattern)
{
  g_test_expect_message (domain, G_LOG_LEVEL_CRITICAL, pattern);
}

static inline gsize
get_resident_kb (void)
{
  g_autofree char *status = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  return g_ascii_strtoull (strstr (status, "VmRSS:") + strlen ("VmRSS:"), NULL, 10);
}

static gboolean is_at_rest;

static inline int
poll_unless_at_rest (GPollFD *descriptors, guint n_descriptors, int timeout)
{
  int n_ready = g_poll (descriptors, n_descriptors, MAX (timeout, 0));

  is_at_rest = timeout < 0 && n_ready == 0;
  return n_ready;
}

/* Returns when the loop would sleep for ever. */
static inline void
run_until_at_rest (GMainContext *context)
{
  guint n_iterations = 0;

  g_main_context_set_poll_func (context, poll_unless_at_rest);
  for (is_at_rest = FALSE; !is_at_rest; n_iterations++)
    {
      g_assert_cmpuint (n_iterations, <, 100000);
      g_main_context_iteration (context, TRUE);
    }
  g_main_context_set_poll_func (context, NULL);
}

static guint32 current_seed;

static inline void
check_with_text (gboolean holds, const char *text)
{
  if (!holds)
    g_error ("The model disagrees, at seed %u: %s", current_seed, text);
}

#define check(condition) check_with_text (condition, #condition)

/* FIRN_TEST_SEEDS=N runs the seeds below N, and FIRN_TEST_SEED=N that one alone. */
static inline void
for_each_seed (guint n_seeds, void (*run) (GRand *random))
{
  const char *only = g_getenv ("FIRN_TEST_SEED");
  const char *many = g_getenv ("FIRN_TEST_SEEDS");
  guint32 first = only != NULL ? g_ascii_strtoull (only, NULL, 10) : 0;

  if (only != NULL || many != NULL)
    n_seeds = only != NULL ? 1 : g_ascii_strtoull (many, NULL, 10);

  for (current_seed = first; current_seed - first < n_seeds; current_seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (current_seed);

      run (random);
    }
}

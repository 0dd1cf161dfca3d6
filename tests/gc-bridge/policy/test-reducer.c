/* SPDX-License-Identifier: MIT */

#include "firn-policy-test.h"
#include "policy/firn-gc-reducer-private.h"

#define NOW (200 * SECONDS)
#define RECENTLY (NOW - 10 * SECONDS)
#define LONG_AGO (NOW - 101 * SECONDS)
#define LATER (NOW + 8 * SECONDS)
#define SOON (NOW + SECONDS / 2)

/* clang-format off */
#define DONE(collected_at, mib)                  { FIRN_GC_REDUCER_DONE, 0, 0, collected_at, (mib) * MIB }
#define WAIT(n_started, timer_at, collected_at) { FIRN_GC_REDUCER_WAIT, n_started, timer_at, collected_at, 0 }
#define RUN(n_started, collected_at)            { FIRN_GC_REDUCER_RUN, n_started, 0, collected_at, 0 }
#define ON(signal, mib, ...)                    { FIRN_GC_REDUCER_##signal, NOW, .committed = (mib) * MIB, __VA_ARGS__ }

static const struct
{
  FirnGcReducer before;
  FirnGcReducerEvent event;
  FirnGcReducer after;
} transitions[] = {
  { DONE (0, 50),  ON (POSSIBLE_GARBAGE, 50),        WAIT (0, LATER, 0) },
  { DONE (0, 50),  ON (COLLECTED, 60),               WAIT (0, LATER, NOW) },
  { DONE (0, 50),  ON (COLLECTED, 59),               DONE (NOW, 50) },
  { DONE (0, 200), ON (COLLECTED, 219),              DONE (NOW, 200) },
  { DONE (0, 200), ON (COLLECTED, 220),              WAIT (0, LATER, NOW) },
  { DONE (0, 50),  ON (RESIZED, 60),                 WAIT (0, LATER, 0) },
  { DONE (0, 50),  ON (RESIZED, 20),                 DONE (0, 20) },
  { DONE (0, 50),  ON (TIMER, 90, .is_quiet = TRUE), DONE (0, 50) },
  { DONE (0, 50),  ON (BACKGROUND_IDLE, 90),         DONE (0, 50) },

  { WAIT (1, NOW, RECENTLY),  ON (POSSIBLE_GARBAGE, 50),                              WAIT (1, NOW, RECENTLY) },
  { WAIT (1, NOW, RECENTLY),  ON (RESIZED, 500),                                      WAIT (1, NOW, RECENTLY) },
  { WAIT (1, NOW, RECENTLY),  ON (COLLECTED, 50),                                     WAIT (1, LATER, NOW) },
  { WAIT (1, NOW, RECENTLY),  ON (TIMER, 50),                                         WAIT (1, LATER, RECENTLY) },
  { WAIT (1, NOW, RECENTLY),  ON (TIMER, 50, .is_quiet = TRUE, .is_collecting = TRUE), WAIT (1, LATER, RECENTLY) },
  { WAIT (1, NOW, RECENTLY),  ON (TIMER, 50, .is_quiet = TRUE),                       RUN (2, RECENTLY) },
  { WAIT (1, SOON, RECENTLY), ON (TIMER, 50, .is_quiet = TRUE),                       WAIT (1, SOON, RECENTLY) },
  { WAIT (0, NOW, LONG_AGO),  ON (TIMER, 50),                                         RUN (1, LONG_AGO) },
  { WAIT (0, NOW, LONG_AGO),  ON (TIMER, 50, .is_collecting = TRUE),                  WAIT (0, LATER, LONG_AGO) },
  { WAIT (0, NOW, 0),         ON (TIMER, 50),                                         WAIT (0, LATER, 0) },
  { WAIT (3, NOW, RECENTLY),  ON (TIMER, 50, .is_quiet = TRUE),                       DONE (RECENTLY, 50) },
  { WAIT (1, SOON, RECENTLY), ON (BACKGROUND_IDLE, 50),                               WAIT (2, SOON, RECENTLY) },
  { WAIT (1, SOON, RECENTLY), ON (BACKGROUND_IDLE, 50, .is_collecting = TRUE),        WAIT (1, SOON, RECENTLY) },
  { WAIT (3, SOON, RECENTLY), ON (BACKGROUND_IDLE, 50),                               WAIT (3, SOON, RECENTLY) },

  { RUN (1, RECENTLY), ON (COLLECTED, 50),                         WAIT (1, SOON, NOW) },
  { RUN (2, RECENTLY), ON (COLLECTED, 50, .has_freed_much = TRUE), WAIT (2, SOON, NOW) },
  { RUN (2, RECENTLY), ON (COLLECTED, 50),                         DONE (NOW, 50) },
  { RUN (3, RECENTLY), ON (COLLECTED, 50, .has_freed_much = TRUE), DONE (NOW, 50) },
  { RUN (1, RECENTLY), ON (TIMER, 50, .is_quiet = TRUE),           RUN (1, RECENTLY) },
  { RUN (1, RECENTLY), ON (RESIZED, 500),                          RUN (1, RECENTLY) },
  { RUN (1, RECENTLY), ON (POSSIBLE_GARBAGE, 50),                  RUN (1, RECENTLY) },
  { RUN (1, RECENTLY), ON (BACKGROUND_IDLE, 50),                   RUN (1, RECENTLY) },
};
/* clang-format on */

static void
test_transitions (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (transitions); i++)
    {
      FirnGcReducer after = firn_gc_reducer_step (transitions[i].before, &transitions[i].event);

      if (memcmp (&after, &transitions[i].after, sizeof after) != 0)
        g_test_fail_printf ("Transition %zu leads elsewhere", i);
    }
}

static void
pass_time (GMainContext *context, GTimeSpan time)
{
  for (gint64 end = fake_time + time; fake_time < end; fake_time += SECONDS / 4)
    do_pending (context);

  do_pending (context);
}

static int
get_timeout (GMainContext *context)
{
  GPollFD descriptors[8];
  int priority, timeout;

  g_assert_true (g_main_context_acquire (context));
  g_main_context_prepare (context, &priority);
  g_main_context_query (context, priority, &timeout, descriptors, G_N_ELEMENTS (descriptors));
  g_main_context_release (context);
  return timeout;
}

static void
make_burst (gsize bytes)
{
  Link *burst = NULL;
  FIRN_GC_ROOTS (heap, burst);

  keep (&burst, bytes);
}

static void
test_burst_then_quiet (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  use_fake_clock ();
  keep (&kept, 20 * MIB);

  for (guint i = 1; i <= 2; i++)
    {
      make_burst (100 * MIB);
      pass_time (context, 7 * SECONDS);
      g_assert_cmpuint (heap_stats ().committed_bytes, >, 100 * MIB);
      g_assert_cmpint (get_timeout (context), ==, 1000);

      pass_time (context, 3 * SECONDS);
      g_assert_cmpuint (heap_stats ().committed_bytes, <, 22 * MIB);
      g_assert_cmpuint (heap_stats ().reductions, ==, (guint64) 2 * i);
      g_assert_cmpint (get_timeout (context), ==, -1);
    }
}

static void
test_busy_program_waits_for_the_watchdog (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();
  gint64 start = fake_time;

  use_fake_clock ();
  make_burst (50 * MIB);

  while (heap_stats ().reductions == 0)
    {
      make_garbage (MIB);
      pass_time (context, SECONDS / 4);
    }

  g_assert_cmpint (fake_time - start, >, 100 * SECONDS);
  g_assert_cmpint (fake_time - start, <, 120 * SECONDS);
}

static void
test_possible_garbage (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();
  Link *kept = NULL;
  FIRN_GC_ROOTS (heap, kept);

  use_fake_clock ();
  keep (&kept, 50 * MIB);
  pass_time (context, 20 * SECONDS);

  kept = NULL;
  pass_time (context, 20 * SECONDS);
  g_assert_cmpuint (heap_stats ().committed_bytes, >, 50 * MIB);

  firn_gc_heap_notify_possible_garbage (heap);
  pass_time (context, 10 * SECONDS);
  g_assert_cmpuint (heap_stats ().committed_bytes, ==, 0);
}

static void
test_background_idle (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();

  use_fake_clock ();
  make_burst (50 * MIB);
  do_pending (context);

  firn_gc_heap_notify_background_idle (heap);
  do_pending (context);
  g_assert_cmpuint (heap_stats ().committed_bytes, ==, 0);
}

static void
test_switched_off (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();

  use_fake_clock ();
  make_burst (50 * MIB);
  firn_gc_heap_set_reducer_enabled (heap, FALSE);
  pass_time (context, 20 * SECONDS);
  g_assert_cmpuint (heap_stats ().reductions, ==, 0);
  g_assert_cmpint (get_timeout (context), ==, -1);
}

static void
test_own_loop (void)
{
  use_fake_clock ();
  make_burst (50 * MIB);

  for (int frame = 0; frame < 1000; frame++, fake_time += SECONDS / 50)
    firn_gc_heap_run_slice (heap);

  g_assert_cmpuint (heap_stats ().committed_bytes, ==, 0);
}

/* The ring is closed by transfer, so nothing suspects it. */
static void
test_cycles_and_slabs_go_too (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();
  Item *ring = make_ring (1000000);

  firn_attach_to_context (context);
  firn_collect ();
  firn_take (&ring->other, ring);
  g_assert_cmpuint (stats ().heap_bytes, >, 30 * MIB);

  use_fake_clock ();
  firn_gc_heap_notify_possible_garbage (heap);
  pass_time (context, 10 * SECONDS);
  assert_alive (0);
  g_assert_cmpuint (stats ().heap_bytes, <, MIB);
}

typedef struct Scattered
{
  struct Scattered *next;
  char padding[248];
} Scattered;

FIRN_GC_DEFINE_TYPE (Scattered, FIRN_GC_MOVABLE, FIRN_GC_REF (next))

static void
test_compacts_where_that_pays (void)
{
  g_autoptr (GMainContext) context = attach_new_context ();
  Scattered *list = NULL;
  FIRN_GC_ROOTS (heap, list);

  use_fake_clock ();
  for (int i = 0; i < 200000; i++)
    {
      Scattered *cell = firn_gc_new (heap, Scattered);

      cell->next = list;
      list = cell;
    }

  pass_time (context, 10 * SECONDS);
  g_assert_cmpuint (heap_stats ().compactions, ==, 0);

  for (Scattered *cell = list; cell != NULL; cell = cell->next)
    for (int i = 0; i < 9; i++)
      firn_gc_set (cell, next, cell->next->next);

  firn_gc_heap_notify_possible_garbage (heap);
  pass_time (context, 10 * SECONDS);
  g_assert_cmpuint (heap_stats ().compactions, ==, 1);
  g_assert_cmpuint (heap_stats ().committed_bytes, <, 6 * MIB);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reducer/transitions", test_transitions);
  add_heap_test ("/reducer/burst-then-quiet", test_burst_then_quiet);
  add_heap_test ("/reducer/watchdog", test_busy_program_waits_for_the_watchdog);
  add_heap_test ("/reducer/possible-garbage", test_possible_garbage);
  add_heap_test ("/reducer/background-idle", test_background_idle);
  add_heap_test ("/reducer/switched-off", test_switched_off);
  add_heap_test ("/reducer/own-loop", test_own_loop);
  add_heap_test ("/reducer/cycles-and-slabs", test_cycles_and_slabs_go_too);
  add_heap_test ("/reducer/compacts", test_compacts_where_that_pays);
  return g_test_run ();
}

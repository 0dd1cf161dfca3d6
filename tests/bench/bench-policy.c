/* SPDX-License-Identifier: MIT */

/* Workloads on how large the tracing heap is: after a burst, under each trigger, and after compaction. */

#include "bench-splay.h"

#include <math.h>

#define MIB ((gsize) 1024 * 1024)

typedef struct Record
{
  struct Record *next;
  char text[56];
} Record;

typedef Record Movable;

FIRN_GC_DEFINE_TYPE (Record, FIRN_GC_REF (next))
FIRN_GC_DEFINE_TYPE (Movable, FIRN_GC_MOVABLE, FIRN_GC_REF (next))

static FirnGcStats
get_stats (void)
{
  FirnGcStats stats;

  firn_gc_heap_get_stats (heap, &stats);
  return stats;
}

static gsize
get_resident_kb (void)
{
  g_autofree char *status = NULL;

  g_file_get_contents ("/proc/self/status", &status, NULL, NULL);
  return g_ascii_strtoull (strstr (status, "VmRSS:") + strlen ("VmRSS:"), NULL, 10);
}

/* Returns NULL if an allocation fails. */
static Record *
make_records (FirnGcType *type, gsize bytes)
{
  Record *list = NULL;
  FIRN_GC_ROOTS (heap, list);

  for (gsize i = 0; i < bytes / sizeof (Record); i++)
    {
      Record *record = firn_gc_heap_try_alloc (heap, type, sizeof (Record));

      if (record == NULL)
        return NULL;

      record->next = list;
      list = record;
    }

  return list;
}

static void
run_burst (Bench *bench)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  gsize start_kb = get_resident_kb (), peak_kb;
  static Record *kept;

  heap = firn_gc_heap_new ();
  firn_gc_heap_add_root (heap, &kept);
  kept = make_records (FIRN_GC_TYPE (Record), 50 * MIB);
  make_records (FIRN_GC_TYPE (Record), 500 * MIB);
  peak_kb = get_resident_kb ();

  g_timeout_add_once (15000, (GSourceOnceFunc) g_main_loop_quit, loop);
  g_main_loop_run (loop);

  for (const Record *record = kept; record != NULL; record = record->next)
    bench->check++;

  g_string_append_printf (bench->extra, " start_kb=%zu peak_kb=%zu rest_kb=%zu live_kb=%zu",
                          start_kb, peak_kb, get_resident_kb (),
                          (gsize) bench->check * sizeof (Record) / 1024);
}

static void
run_compact (Bench *bench)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  static Record *kept;
  gsize before;
  gint64 start;

  heap = firn_gc_heap_new ();
  firn_gc_heap_add_root (heap, &kept);
  kept = make_records (FIRN_GC_TYPE (Movable), 200 * MIB);

  for (Record *record = kept; record != NULL; record = record->next)
    while (record->next != NULL && g_rand_int_range (random, 0, 10) != 0)
      firn_gc_set (record, next, record->next->next);

  firn_gc_heap_collect (heap);
  before = get_stats ().committed_bytes;

  start = g_get_monotonic_time ();
  firn_gc_heap_compact (heap);
  bench->total_ms = bench->max_pause_ms = ms_since (start);

  for (const Record *record = kept; record != NULL; record = record->next)
    bench->check++;

  g_string_append_printf (bench->extra, " before_kb=%zu after_kb=%zu", before / 1024,
                          get_stats ().committed_bytes / 1024);
}

/* These two are for a container of 256 MiB. The check is 1 if an allocation failed. */
static void
run_in_container (Bench *bench, gsize live)
{
  gint64 start = g_get_monotonic_time ();
  static Record *kept;

  heap = firn_gc_heap_new ();
  firn_gc_heap_add_root (heap, &kept);
  kept = make_records (FIRN_GC_TYPE (Record), live);
  bench->check = kept == NULL;

  for (int i = 0; i < 200 && bench->check == 0; i++)
    bench->check = make_records (FIRN_GC_TYPE (Record), 10 * MIB) == NULL;

  bench->total_ms = ms_since (start);
  bench->max_pause_ms = (double) get_stats ().longest_slice_us / 1000;
}

static void
run_fits (Bench *bench)
{
  run_in_container (bench, 180 * MIB);
}

static void
run_overflows (Bench *bench)
{
  run_in_container (bench, 300 * MIB);
}

/* Three heaps that take turns. */

#define N_HEAPS 3
#define N_ROUNDS 48000
#define N_TRIES 4
#define FIRST_PRICE (2 * 1024 * 1024)

typedef struct
{
  double kb; /* the mean of the heaps' committed memory together */
  double ms; /* their time collecting */
} Cost;

typedef FirnGcTrigger *(*MakeTrigger) (double setting);

static FirnGcTrigger *
make_proportional (double percent)
{
  return firn_gc_trigger_new_proportional ((guint) percent, 4 * MIB);
}

static FirnGcTrigger *
make_balancer (double price)
{
  return firn_gc_trigger_new_balancer ((gsize) price);
}

static FirnGcHeap *heaps[N_HEAPS];
static Splay *roots[N_HEAPS];

/* Returns the memory that they have, and all the time that they have taken. */
static Cost
play_round (void)
{
  static const int shares[N_HEAPS] = { 20, 4, 1 };
  Cost cost = { 0, 0 };

  for (int i = 0; i < N_HEAPS; i++)
    {
      heap = heaps[i];
      root = roots[i];
      for (int j = 0; j < shares[i]; j++)
        {
          splay_insert_random ();
          splay_remove_predecessor ();
        }

      roots[i] = root;
      cost.kb += (double) get_stats ().committed_bytes / 1024;
      cost.ms += (double) get_stats ().total_us / 1000;
    }

  return cost;
}

static void
build_heaps (MakeTrigger make_trigger, double setting)
{
  static const int sizes[N_HEAPS] = { 2000, 8000, 32000 };

  for (int i = 0; i < N_HEAPS; i++)
    {
      heaps[i] = heap = firn_gc_heap_new ();
      root = NULL;
      firn_gc_heap_set_trigger (heap, make_trigger (setting));
      firn_gc_heap_add_root (heap, &root);
      for (int j = 0; j < sizes[i]; j++)
        splay_insert_random ();

      firn_gc_heap_collect (heap);
      roots[i] = root;
    }
}

/* It begins once the last heap, which is the slowest, has filled its headroom. */
static Cost
measure (MakeTrigger make_trigger, double setting)
{
  Cost first, last, cost = { 0, 0 };
  guint64 n_collections;

  build_heaps (make_trigger, setting);
  n_collections = get_stats ().young_collections + get_stats ().full_collections;
  do
    first = play_round ();
  while (get_stats ().young_collections + get_stats ().full_collections == n_collections);

  for (int i = 0; i < N_ROUNDS; i++)
    {
      last = play_round ();
      cost.kb += last.kb / N_ROUNDS;
    }

  cost.ms = last.ms - first.ms;
  for (int i = 0; i < N_HEAPS; i++)
    firn_gc_heap_free (heaps[i]);

  return cost;
}

/* The balancer's time goes with the inverse square root of its price. It aims a little below the
 * other's, for the sake of noise, and the closest try is reported. */
static void
run_balance (Bench *bench)
{
  Cost proportional = measure (make_proportional, 75), closest = { 0, 0 };
  double price = FIRST_PRICE, aim = proportional.ms * 0.95;

  for (int i = 0; i < N_TRIES; i++)
    {
      Cost cost = measure (make_balancer, price);

      if (fabs (cost.ms - aim) < fabs (closest.ms - aim) || i == 0)
        closest = cost;

      price *= pow (cost.ms / aim, 2);
    }

  g_string_append_printf (
      bench->extra, " balancer_kb=%.0f proportional_kb=%.0f balancer_ms=%.0f proportional_ms=%.0f",
      closest.kb, proportional.kb, closest.ms, proportional.ms);
}

static void
print_curve (const char *name, MakeTrigger make_trigger, double setting, double factor)
{
  for (int i = 0; i < 5; i++)
    {
      Cost cost = measure (make_trigger, setting * pow (factor, i));

      g_print ("%s %.0f %.0f %.0f\n", name, setting * pow (factor, i), cost.kb / 1024, cost.ms);
    }
}

static void
run_curve (Bench *bench)
{
  print_curve ("proportional", make_proportional, 36, 1.45);
  print_curve ("balancer", make_balancer, 512 * 1024, 2);
}

const Workload policy_workloads[] = {
  { .name = "burst", .run = run_burst },
  { .name = "balance", .run = run_balance },
  { .name = "balance-curve", .run = run_curve },
  { .name = "compact", .run = run_compact },
  { .name = "container-fits", .run = run_fits },
  { .name = "container-overflows", .run = run_overflows },
  { 0 },
};

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>
#include <malloc.h>
#include <stdlib.h>

typedef struct
{
  const char *file;
  const char *expression;
  double total_ms;
  double max_pause_ms;
  guint64 check;
  GString *extra; /* more " key=number" figures */
} Bench;

typedef struct
{
  const char *name;
  void (*run) (Bench *bench);
  gboolean needs_file;
  gboolean needs_expression;
} Workload;

/* Each list ends with an empty entry. */
extern const Workload bridge_workloads[];
extern const Workload cycle_workloads[];
extern const Workload dom_workloads[];
extern const Workload gobject_workloads[];
extern const Workload heap_workloads[];
extern const Workload policy_workloads[];

static inline double
ms_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static inline void
note_pause (Bench *bench, gint64 start)
{
  double pause = ms_since (start);

  bench->max_pause_ms = MAX (bench->max_pause_ms, pause);
}

static inline gsize
count_malloc_bytes (void)
{
  struct mallinfo2 info = mallinfo2 ();

  return info.uordblks + info.hblkhd;
}

static inline int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static inline double
time_median_round (void (*round) (gconstpointer input), gconstpointer input)
{
  double times[9];

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    {
      gint64 start = g_get_monotonic_time ();

      round (input);
      times[i] = ms_since (start);
    }

  qsort (times, G_N_ELEMENTS (times), sizeof *times, compare_times);
  return times[G_N_ELEMENTS (times) / 2];
}

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

typedef struct
{
  const char *file;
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
} Workload;

/* Each list ends with an empty entry. */
extern const Workload cycle_workloads[];
extern const Workload dom_workloads[];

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

/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-private.h"

void firn_scheduler_init (FirnCollector *collector);

/* When there is next something to do: 0 for at once, or a time, or FIRN_NEVER. */
gint64
firn_scheduler_get_ready_time (FirnCollector *collector, FirnSafePoint safe_point, gint64 now);

void
firn_scheduler_run_slice (FirnCollector *collector, FirnSafePoint safe_point, guint64 max_work);
void firn_scheduler_collect (FirnCollector *collector, FirnSafePoint safe_point);

/* The backstop: allocation may go on for so many bytes, and must then poll. */
gsize firn_scheduler_get_allowance (const FirnCollector *collector);
void firn_scheduler_poll (FirnCollector *collector);
void firn_scheduler_spend (FirnCollector *collector, FirnCost cost);

/* [safe-point] */
static inline gboolean
firn_scheduler_may_run (const FirnCollector *collector)
{
  return !collector->schedule.running && collector->schedule.n_inhibitors == 0;
}

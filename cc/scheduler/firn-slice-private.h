/* SPDX-License-Identifier: MIT */

/* The budget of the work in progress. Work is counted in units of about one object or edge, and
 * the clock is read only now and then. */

#pragma once

#include "memory/firn-pages-private.h"

#include <firn/firn-tracer.h>

typedef struct
{
  guint64 work;
  guint64 check_at; /* the work at which to look at the limits again */
  guint64 min_work; /* to do before the deadline counts */
  guint64 max_work;
  gint64 began_at;
  gint64 deadline;
  FirnSafePoint safe_point;
} FirnSlice;

#define FIRN_UNLIMITED G_MAXUINT64

void
firn_slice_begin (FirnSlice *slice, FirnSafePoint safe_point, guint64 max_work, guint64 max_us);
gboolean firn_slice_check (FirnSlice *slice);
void firn_slice_charge_callback (FirnSlice *slice);

static inline gboolean
firn_slice_is_over (FirnSlice *slice)
{
  return G_UNLIKELY (slice->work >= slice->check_at) && firn_slice_check (slice);
}

/* Never zero. */
static inline gsize
firn_slice_get_work_until_check (const FirnSlice *slice)
{
  return slice->check_at > slice->work ? slice->check_at - slice->work : 1;
}

static inline gboolean
firn_slice_is_unlimited (const FirnSlice *slice)
{
  return slice->max_work == FIRN_UNLIMITED && slice->deadline == FIRN_NEVER;
}

static inline gboolean
firn_slice_was_cut_short (const FirnSlice *slice)
{
  return slice->max_work == 0;
}

static inline void
firn_slice_end_early (FirnSlice *slice)
{
  slice->max_work = slice->check_at = 0;
}

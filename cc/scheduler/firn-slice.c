/* SPDX-License-Identifier: MIT */

#include "scheduler/firn-slice-private.h"

#define WORK_BETWEEN_CHECKS 1024
#define CALLBACKS_BETWEEN_CHECKS 4
#define CALLBACK_WORK 8

/* However short the budget, a slice does more than one allocation can add. */
#define MIN_WORK 16

void
firn_slice_begin (FirnSlice *slice, FirnSafePoint safe_point, guint64 max_work, guint64 max_us)
{
  gint64 now = g_get_monotonic_time ();

  *slice = (FirnSlice){
    .check_at = MIN (MIN_WORK, max_work),
    .max_work = max_work,
    .began_at = now,
    .deadline = max_us == FIRN_UNLIMITED ? FIRN_NEVER : now + (gint64) max_us,
    .safe_point = safe_point,
  };
}

gboolean
firn_slice_check (FirnSlice *slice)
{
  if (slice->work >= slice->max_work ||
      (slice->deadline != FIRN_NEVER && slice->work >= slice->min_work &&
       g_get_monotonic_time () >= slice->deadline))
    {
      firn_slice_end_early (slice);
      return TRUE;
    }

  slice->check_at = MIN (slice->work + WORK_BETWEEN_CHECKS, slice->max_work);
  return FALSE;
}

/* The program's code may take any time, so it brings the next look at the clock forward. */
void
firn_slice_charge_callback (FirnSlice *slice)
{
  guint64 advance = WORK_BETWEEN_CHECKS / CALLBACKS_BETWEEN_CHECKS;

  slice->work += CALLBACK_WORK;
  if (slice->check_at > MIN_WORK)
    slice->check_at = slice->check_at > MIN_WORK + advance ? slice->check_at - advance : MIN_WORK;
}

/* SPDX-License-Identifier: MIT */

/* When each kind of collection is worth its cost. */

#pragma once

#include "firn-private.h"

/* The allocation between two slices of a program with no loop. Young garbage of this size is
 * still in the cache when it is collected. */
#define FIRN_SLICE_INTERVAL ((gsize) 128 * 1024)

/* When the next collection should begin: 0 for at once, or a time, or FIRN_NEVER. */
gint64 firn_policy_get_next (const FirnCollector *collector,
                             FirnSafePoint safe_point,
                             gint64 now,
                             FirnCollectionKind *kind);

void firn_policy_init (FirnCollector *collector);
void firn_policy_note_begin (FirnCollector *collector);
void firn_policy_note_end (FirnCollector *collector);
void firn_policy_note_activity (FirnCollector *collector, gint64 now);

/* All the bytes that the program has ever allocated or declared. */
static inline guint64
firn_policy_get_spent (const FirnCollector *collector)
{
  return collector->heap.bytes_handed_out + collector->schedule.cost_spent;
}

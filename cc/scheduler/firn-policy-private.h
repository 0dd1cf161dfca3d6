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
const char *firn_policy_get_reason (const FirnCollector *collector);
void firn_policy_note_begin (FirnCollector *collector);
void firn_policy_note_end (FirnCollector *collector);
void firn_policy_note_activity (FirnCollector *collector, gint64 now);
void firn_policy_note_call (FirnCollector *collector);

/* Whether a collection should look at the tracers' gray things: at all, and from this safe point. */
gboolean firn_policy_owes_reading (const FirnCollector *collector);
gboolean firn_policy_wants_reading (const FirnCollector *collector, FirnSafePoint safe_point);
void firn_policy_note_reading (FirnCollector *collector, guint64 n_alive);

/* Returns TRUE if it has asked the tracers to mark before a collection of that kind. */
gboolean firn_policy_ask_for_marking (FirnCollector *collector, FirnCollectionKind kind);
void firn_policy_press_tracers (FirnCollector *collector);

/* Whether the collection in progress should not go on from this safe point. */
gboolean firn_policy_waits_for_loop (const FirnCollector *collector, FirnSafePoint safe_point);

/* While work is left, the units that each byte of allocation has to pay for. */
double firn_policy_get_pace (const FirnCollector *collector);

/* The work that a slice from the loop or a call must do, however long that takes. */
guint64 firn_policy_take_debt (FirnCollector *collector);

/* All the bytes that the program has ever allocated or declared. */
static inline guint64
firn_policy_get_spent (const FirnCollector *collector)
{
  return collector->heap.bytes_handed_out + collector->schedule.cost_spent;
}

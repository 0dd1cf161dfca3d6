/* SPDX-License-Identifier: MIT */

/* The thread's tracers, as the rest of the collector sees them. A collection that *reads* takes in
 * their gray things:
 *
 *   forget skippable ──▶ blacken ──▶ census ──▶ search ──▶ judge ──▶ flood, if a tracer needs it
 *
 * [apart]   No collection begins during a full marking, and no marking during a collection.
 * [drained] No step reads a colour while a thing that was exposed may still lead to a gray one.
 * [census]  A gray thing's count is every reference to it, from gray things and counted objects.
 *           Whatever the program reaches turns black, so no more are made, and the edges of a thing
 *           that has turned black stay counted. */

#pragma once

#include "object/firn-object-private.h"

static inline gboolean
firn_collector_has_tracers (const FirnCollector *collector)
{
  return collector->tracing.tracers->len > 0;
}

/* Returns NULL past the last. A callback may add or remove one, so loops ask each time. */
static inline FirnTracer *
firn_collector_get_tracer (const FirnCollector *collector, guint position)
{
  const GPtrArray *tracers = collector->tracing.tracers;

  return position < tracers->len ? tracers->pdata[position] : NULL;
}

#define FIRN_FOR_EACH_TRACER(collector, tracer)                                                  \
  for (guint position = 0; ((tracer) = firn_collector_get_tracer (collector, position)) != NULL; \
       position++)

/* firn-tracer.c */
FirnCollector *firn_tracer_get_collector (FirnTracer *tracer);
FirnTracerStatus firn_tracers_get_status (const FirnCollector *collector, FirnSafePoint safe_point);
gboolean firn_tracers_run (FirnCollector *collector);
void firn_tracers_request_marking (FirnCollector *collector);
void firn_tracers_note_population (FirnCollector *collector, gsize bytes);
void firn_tracers_collect (FirnCollector *collector);
void firn_tracers_dismiss (FirnCollector *collector);

/* firn-reading.c. These and the others that return a boolean say whether their work has finished. */
void firn_reading_begin (FirnCollector *collector);
gboolean firn_reading_is_blackening (const FirnCollector *collector);
void firn_reading_blacken (FirnCollector *collector);
gboolean firn_reading_needs_flood (const FirnCollector *collector);
void firn_reading_note_flood (FirnCollector *collector);
void firn_reading_end (FirnCollector *collector);

/* firn-census.c */
gboolean firn_census_continue (FirnCollector *collector);
gboolean firn_census_drop (FirnCollector *collector);

/* firn-alive.c */
void firn_alive_remember (FirnCollector *collector, FirnObject *object);
gboolean firn_alive_ask_tracers (FirnCollector *collector, FirnObject *object);
gboolean firn_alive_continue (FirnCollector *collector);
void firn_alive_add_to_tally (FirnCollector *collector, FirnObject *object, gssize change);
gboolean firn_alive_begin_flood (FirnCollector *collector);
gboolean firn_alive_flood (FirnCollector *collector);
void firn_alive_forget_all (FirnCollector *collector);

/* [drained] */
static inline gboolean
firn_collector_must_blacken (const FirnCollector *collector)
{
  return G_UNLIKELY (collector->tracing.stage != FIRN_READING_NONE) &&
         firn_reading_is_blackening (collector);
}

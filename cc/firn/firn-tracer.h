/* SPDX-License-Identifier: MIT */

/* The seam between the cycle collector and a tracing collector. Programs that use firn-gc need none
 * of it. doc/bridge-internals.md tells how the two work together. */

#pragma once

#include <firn/firn-class.h>
#include <firn/firn-visitor.h>

G_BEGIN_DECLS

/**
 * FirnSafePoint:
 * @FIRN_SAFE_POINT_ALLOCATION: an allocation
 * @FIRN_SAFE_POINT_LOOP: the main loop
 * @FIRN_SAFE_POINT_CALL: an explicit call
 *
 * Where a slice runs.
 */
typedef enum
{
  FIRN_SAFE_POINT_ALLOCATION,
  FIRN_SAFE_POINT_LOOP,
  FIRN_SAFE_POINT_CALL,
} FirnSafePoint;

/**
 * FirnTracerStatus:
 * @FIRN_TRACER_HAS_WORK: `run` would have something to do at that safe point
 * @FIRN_TRACER_IS_MARKING: a full marking, or its sweep, is under way, so no collection may begin
 * @FIRN_TRACER_HAS_GRAY: the colours are valid, and some things may be gray
 *
 * What a tracer is doing.
 */
typedef enum
{
  FIRN_TRACER_HAS_WORK = 1 << 0,
  FIRN_TRACER_IS_MARKING = 1 << 1,
  FIRN_TRACER_HAS_GRAY = 1 << 2,
} FirnTracerStatus;

typedef struct _FirnTracer FirnTracer;

/**
 * FirnTracer:
 * @get_status: says what it is doing
 * @run: works until so many units or a monotonic time, and returns the units done
 * @request_marking: asks for a full marking, if that is worth so much growth in counted objects;
 *   `G_MAXSIZE` always is
 * @collect: marks and sweeps all in one pause
 * @begin_reading: a collection begins that will call the functions from here to @end_reading
 * @vouch: passes the objects that black things prove alive to firn_tracer_add_alive()
 * @is_blackening: returns whether things that were exposed may still lead to gray ones
 * @blacken: works on those, and may vouch for what they hold
 * @count: calls firn_tracer_add_thing() for each gray thing, and firn_tracer_add_reference() for each
 *   reference to one, from a gray thing or a counted object
 * @needs_flood: returns whether it counted an edge that two gray things hold together, which can be
 *   judged exactly only once all that is alive has been made black
 * @end_reading: the counts are gone
 * @vouches_for: returns whether a thing that the collection cannot free holds the object
 * @is_gray: returns whether a counted thing is still gray
 * @expose: makes a thing that is alive black
 * @traverse: reports the edges in a range of a thing's words, and returns whether it has more
 * @condemn: a thing has been proved garbage, so weak references to it must read `NULL`
 * @unlink: releases all that a condemned thing holds
 * @get_name: names a thing
 *
 * A tracing collector, whose gray things stand in the cycle collector's graph. Put it first in a
 * zeroed structure of your own. @vouch, @blacken and @count do about `limit` units and return how many,
 * or 0 when there is nothing left.
 */
struct _FirnTracer
{
  FirnTracerStatus (*get_status) (FirnTracer *tracer, FirnSafePoint safe_point);
  guint64 (*run) (FirnTracer *tracer, FirnSafePoint safe_point, guint64 max_work, gint64 deadline);
  void (*request_marking) (FirnTracer *tracer, gsize growth);
  void (*collect) (FirnTracer *tracer, FirnSafePoint safe_point);

  void (*begin_reading) (FirnTracer *tracer);
  gsize (*vouch) (FirnTracer *tracer, gsize limit);
  gboolean (*is_blackening) (FirnTracer *tracer);
  gsize (*blacken) (FirnTracer *tracer, gsize limit);
  gsize (*count) (FirnTracer *tracer, gsize limit);
  gboolean (*needs_flood) (FirnTracer *tracer);
  void (*end_reading) (FirnTracer *tracer);
  gboolean (*vouches_for) (FirnTracer *tracer, gpointer object);

  gboolean (*is_gray) (FirnTracer *tracer, gpointer thing);
  void (*expose) (FirnTracer *tracer, gpointer thing);
  gboolean (*traverse) (FirnTracer *tracer,
                        gpointer thing,
                        gsize first,
                        gsize length,
                        FirnVisitor *visitor);
  void (*condemn) (FirnTracer *tracer, gpointer thing);
  void (*unlink) (FirnTracer *tracer, gpointer thing);
  const char *(*get_name) (FirnTracer *tracer, gpointer thing);

  /*< private >*/
  gpointer collector;
  gsize least_population;
  gboolean has_marked; /* since the last flood */
  gpointer padding[8];
};

/* A tracer's edges are cut after the handlers of GObjects, and before their fields. */
#define FIRN_EDGE_TRACED FIRN_EDGE_IN_STAGE (2)

FIRN_API void firn_tracer_join (FirnTracer *tracer);
FIRN_API void firn_tracer_leave (FirnTracer *tracer);

FIRN_API gboolean firn_tracer_is_called_back (FirnTracer *tracer);
FIRN_API gboolean firn_tracer_may_mark (FirnTracer *tracer);
FIRN_API void firn_tracer_interrupt (FirnTracer *tracer);
FIRN_API void firn_tracer_note_marked (FirnTracer *tracer, gboolean was_requested);
FIRN_API void firn_tracer_poll (FirnTracer *tracer, gsize bytes, gboolean is_waiting);
FIRN_API gboolean firn_tracer_collect (FirnTracer *tracer, FirnSafePoint safe_point);
FIRN_API void firn_tracer_release_object (FirnTracer *tracer, gpointer object);

FIRN_API void firn_tracer_add_alive (FirnTracer *tracer, gpointer object);
FIRN_API void firn_tracer_add_thing (FirnTracer *tracer, gpointer thing);
FIRN_API void firn_tracer_add_reference (FirnTracer *tracer, gpointer thing);
FIRN_API void firn_tracer_remove_reference (FirnTracer *tracer, gpointer thing);
FIRN_API void firn_visitor_add_traced (FirnVisitor *visitor,
                                       gpointer thing,
                                       const char *name,
                                       FirnEdgeFlags flags);

/**
 * FirnAttachment:
 * @base: the header
 * @key: what it is found by
 *
 * The parent of a native object that hangs from any other, whatever that one's class. It is held
 * for as long as the other lives, by an edge that is never cleared.
 */
struct _FirnAttachment
{
  FirnObject base;
  gconstpointer key;

  /*< private >*/
  FirnAttachment *next;
};

FIRN_API const FirnClass *firn_attachment_get_class (void);
FIRN_API void firn_object_attach (gpointer object, FirnAttachment *attachment);
FIRN_API void firn_object_detach (gpointer object, FirnAttachment *attachment);
FIRN_API FirnAttachment *firn_object_find_attachment (gpointer object, gconstpointer key);

G_END_DECLS

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

/**
 * FirnCollectionKind:
 * @FIRN_COLLECTION_QUICK: starts from new suspects and treats earlier survivors as alive
 * @FIRN_COLLECTION_DEEP: starts from every suspect and follows every edge
 * @FIRN_COLLECTION_FULL: starts from every object, so it also finds cycles that were closed by
 *   transferring references
 *
 * How much of the graph a collection looks at.
 */
typedef enum
{
  FIRN_COLLECTION_QUICK,
  FIRN_COLLECTION_DEEP,
  FIRN_COLLECTION_FULL,
} FirnCollectionKind;

/**
 * FirnStats:
 * @objects_made: native objects allocated, or taken over from a thread that has ended
 * @objects_freed: native objects freed
 * @objects_alive: native objects not yet freed, snow white ones included
 * @things_tracked: GObjects and participants' things that the collector knows of
 * @heap_bytes: the size of the slabs that hold the objects
 * @suspects: entries in the purple buffer, stale ones included
 * @groups_unlinked: groups that were proved garbage and unlinked
 * @objects_unlinked: the objects and things in those groups
 * @objects_visited: objects and things that collections have traversed
 * @objects_survived: those of them that outlived the collection
 * @objects_skipped: the times that a skip hook said yes
 * @quick_collections: quick collections finished
 * @deep_collections: deep collections finished
 * @full_collections: full collections finished
 * @slices: slices run
 * @work: all work done, in units of about one object or edge
 * @longest_slice_work: the most work in one slice
 * @longest_slice_us: the longest slice, in microseconds; [func@collect] is not a slice
 * @total_us: all time spent in the collector, in microseconds
 *
 * What the calling thread's collector has done since it began.
 */
typedef struct
{
  guint64 objects_made;
  guint64 objects_freed;
  guint64 objects_alive;
  guint64 things_tracked;
  guint64 heap_bytes;
  guint64 suspects;
  guint64 groups_unlinked;
  guint64 objects_unlinked;
  guint64 objects_visited;
  guint64 objects_survived;
  guint64 objects_skipped;
  guint64 quick_collections;
  guint64 deep_collections;
  guint64 full_collections;
  guint64 slices;
  guint64 work;
  guint64 longest_slice_work;
  guint64 longest_slice_us;
  guint64 total_us;

  /*< private >*/
  guint64 padding[13];
} FirnStats;

typedef struct _FirnInhibitor FirnInhibitor;

FIRN_API void firn_collect (void);
FIRN_API void firn_request_collection (FirnCollectionKind kind);
FIRN_API void firn_request_release (void);
FIRN_API gboolean firn_run_slice (void);
FIRN_API gboolean firn_run_steps (guint64 work);

FIRN_API void firn_set_slice_budget (guint microseconds);
FIRN_API guint firn_get_slice_budget (void);
FIRN_API void firn_attach_to_context (GMainContext *context);

FIRN_API void firn_hand_over (void);

FIRN_API FirnInhibitor *firn_inhibit (void);
FIRN_API void firn_inhibitor_release (FirnInhibitor *inhibitor);

FIRN_API guint64 firn_get_generation (void);
FIRN_API void firn_get_stats (FirnStats *stats);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnInhibitor, firn_inhibitor_release)

G_END_DECLS

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

/**
 * FirnParticipantFlags:
 * @FIRN_PARTICIPANT_DEFAULT: things are traversed and released only from the main loop and from
 *   explicit calls
 * @FIRN_PARTICIPANT_SAFE_AT_ALLOCATION: things are valid whenever a native object is allocated, so
 *   a program with no main loop collects them too
 *
 * Where the collector may touch a participant's things.
 */
typedef enum
{
  FIRN_PARTICIPANT_DEFAULT = 0,
  FIRN_PARTICIPANT_SAFE_AT_ALLOCATION = 1 << 0,
} FirnParticipantFlags;

/**
 * FirnParticipant:
 * @name: the name of the kind, for messages
 * @flags: where the collector may touch the things
 * @get_count: returns the number of references to a thing
 * @ref: adds a reference, to pin a thing while it is unlinked
 * @unref: releases a reference
 * @traverse: reports each reference that a thing owns, and changes nothing
 * @unlink: releases the references that belong to one stage, and leaves the thing valid
 * @get_name: optional; returns a more exact name than @name
 * @confirm: optional; returns `FALSE` to keep a thing that the recount has proved garbage
 * @can_skip: optional; returns `TRUE` to drop a surely live thing from the purple buffer
 * @can_skip_in_cc: optional; returns `TRUE` if a surely live thing need not be a root
 * @can_skip_this: optional; returns `TRUE` if an edge to a surely live thing need not be followed
 *
 * A kind of thing, other than a native object, that can stand in the collector's graph.
 *
 * The structure must last as long as the process. A thing is known by its address and belongs to
 * one thread. See [Participants](participants.html).
 */
struct _FirnParticipant
{
  const char *name;
  FirnParticipantFlags flags;

  gsize (*get_count) (gpointer thing);
  void (*ref) (gpointer thing);
  void (*unref) (gpointer thing);
  void (*traverse) (gpointer thing, FirnVisitor *visitor);
  void (*unlink) (gpointer thing, guint stage);

  const char *(*get_name) (gpointer thing);
  gboolean (*confirm) (gpointer thing);

  gboolean (*can_skip) (gpointer thing);
  gboolean (*can_skip_in_cc) (gpointer thing);
  gboolean (*can_skip_this) (gpointer thing);

  /*< private >*/
  gpointer padding[8];
};

FIRN_API void firn_participant_track (const FirnParticipant *participant, gpointer thing);
FIRN_API void firn_participant_suspect (const FirnParticipant *participant, gpointer thing);
FIRN_API void firn_participant_unsuspect (const FirnParticipant *participant, gpointer thing);
FIRN_API void firn_participant_forget (const FirnParticipant *participant, gpointer thing);
FIRN_API gboolean firn_participant_is_condemned (const FirnParticipant *participant,
                                                 gpointer thing);
FIRN_API void firn_participant_set_cost (const FirnParticipant *participant,
                                         gpointer thing,
                                         gsize bytes,
                                         guint resources);

G_END_DECLS

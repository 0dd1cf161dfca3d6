/* SPDX-License-Identifier: MIT */

#include "collector/firn-releases-private.h"

#include "object/firn-stand-in-private.h"

typedef enum
{
  RELEASE_FIELD,
  RELEASE_PIN,
  RELEASE_PIN_AND_RETRY,
} ReleaseKind;

typedef struct
{
  const FirnParticipant *participant;
  gpointer thing;
  ReleaseKind kind;
} Release;

static void
add (FirnCollector *collector, Release release)
{
  gboolean is_safe = firn_participant_is_safe_at_allocation (release.participant);

  *firn_vector_push (&collector->releases[is_safe], Release) = release;
}

void
firn_releases_add_field (FirnCollector *collector,
                         const FirnParticipant *participant,
                         gpointer thing)
{
  if (participant->get_count != NULL)
    add (collector, (Release){ participant, thing, RELEASE_FIELD });
  else
    firn_participant_release (participant, thing);
}

void
firn_releases_add_pin (FirnCollector *collector, FirnObject *stand_in, gboolean has_more_stages)
{
  add (collector, (Release){ stand_in->klass->participant, firn_stand_in_get_thing (stand_in),
                             has_more_stages ? RELEASE_PIN_AND_RETRY : RELEASE_PIN });
}

gboolean
firn_releases_are_due (const FirnCollector *collector, FirnSafePoint safe_point)
{
  return collector->releases[TRUE].length > 0 ||
         (collector->releases[FALSE].length > 0 && safe_point != FIRN_SAFE_POINT_ALLOCATION);
}

void
firn_releases_run_one (FirnCollector *collector)
{
  Release release =
      *firn_vector_pop (&collector->releases[collector->releases[TRUE].length > 0], Release);
  FirnObject *survivor;

  release.participant->unref (release.thing);
  firn_collector_note_user_call (collector);

  survivor = release.kind != RELEASE_FIELD ? firn_stand_in_find (collector, release.thing) : NULL;
  if (survivor == NULL || (survivor->state & FIRN_STATE_LEAF) == 0)
    return;

  /* After the last stage it is no suspect: another collection could do nothing more for it. */
  firn_object_restore_edges (survivor);
  if (release.kind == RELEASE_PIN_AND_RETRY)
    firn_object_suspect (collector, survivor);
}

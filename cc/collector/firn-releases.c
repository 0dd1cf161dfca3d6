/* SPDX-License-Identifier: MIT */

#include "collector/firn-releases-private.h"

#include "gobject/firn-registry-private.h"

typedef struct
{
  GDestroyNotify release;
  gpointer thing;
} Release;

void
firn_releases_add (FirnCollector *collector,
                   FirnReleaseQueue queue,
                   GDestroyNotify release,
                   gpointer thing)
{
  *firn_vector_push (&collector->releases[queue], Release) = (Release){ release, thing };
}

void
firn_releases_for_each (const FirnCollector *collector, GFunc func, gpointer data)
{
  for (gsize i = 0; i < FIRN_N_RELEASE_QUEUES; i++)
    for (guint32 j = 0; j < collector->releases[i].length; j++)
      func (firn_vector_at (&collector->releases[i], Release, j)->thing, data);
}

FirnReleaseQueue
firn_releases_get_queue (const FirnParticipant *participant)
{
  return firn_participant_is_safe_at_allocation (participant) ? FIRN_RELEASE_ANYWHERE
                                                              : FIRN_RELEASE_FROM_LOOP;
}

void
firn_releases_add_field (FirnCollector *collector,
                         const FirnParticipant *participant,
                         gpointer thing)
{
  firn_releases_add (collector, firn_releases_get_queue (participant), participant->unref, thing);
}

void
firn_releases_add_pin (FirnCollector *collector, FirnReleaseQueue queue, FirnObject *stand_in)
{
  const FirnParticipant *participant = stand_in->klass->participant;

  /* A GObject may lose its entry meanwhile. */
  if (participant == &firn_gobject_participant)
    firn_releases_add (collector, queue, g_object_unref, firn_entry_get_address (stand_in));
  else
    firn_releases_add (collector, queue, participant->unref, firn_stand_in_get_thing (stand_in));
}

void
firn_releases_resume_later (FirnCollector *collector)
{
  FirnVector *later = &collector->releases[FIRN_RELEASE_LATER];

  while (later->length > 0)
    *firn_vector_push (&collector->releases[FIRN_RELEASE_FROM_LOOP], Release) =
        *firn_vector_pop (later, Release);
}

void
firn_releases_run_one (FirnCollector *collector)
{
  FirnVector *queue = collector->releases;
  Release next;

  while (queue->length == 0)
    queue++;

  next = *firn_vector_pop (queue, Release);
  next.release (next.thing);
  firn_collector_note_user_call (collector);
}

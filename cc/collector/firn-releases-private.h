/* SPDX-License-Identifier: MIT */

/* Releasing anything but a native object runs the program's code, so each such release waits for a
 * step, and a safe point, of its own. */

#pragma once

#include "firn-private.h"

void firn_releases_add (FirnCollector *collector,
                        FirnReleaseQueue queue,
                        GDestroyNotify release,
                        gpointer thing);
void firn_releases_add_field (FirnCollector *collector,
                              const FirnParticipant *participant,
                              gpointer thing);
void firn_releases_add_pin (FirnCollector *collector, FirnReleaseQueue queue, FirnObject *stand_in);
FirnReleaseQueue firn_releases_get_queue (const FirnParticipant *participant);
void firn_releases_resume_later (FirnCollector *collector);
void firn_releases_for_each (const FirnCollector *collector, GFunc func, gpointer data);
void firn_releases_run_one (FirnCollector *collector);

static inline gsize
firn_releases_count_due (const FirnCollector *collector, FirnSafePoint safe_point)
{
  const FirnVector *queues = collector->releases;

  if (safe_point == FIRN_SAFE_POINT_ALLOCATION)
    return queues[FIRN_RELEASE_ANYWHERE].length;

  return queues[FIRN_RELEASE_ANYWHERE].length + queues[FIRN_RELEASE_FROM_LOOP].length +
         queues[FIRN_RELEASE_LAST].length;
}

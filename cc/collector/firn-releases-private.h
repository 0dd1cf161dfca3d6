/* SPDX-License-Identifier: MIT */

/* Releasing anything but a native object runs the program's code, so each such release waits for a
 * step, and a safe point, of its own. */

#pragma once

#include "firn-private.h"

void firn_releases_add_field (FirnCollector *collector,
                              const FirnParticipant *participant,
                              gpointer thing);

void
firn_releases_add_pin (FirnCollector *collector, FirnObject *stand_in, gboolean has_more_stages);
gboolean firn_releases_are_due (const FirnCollector *collector, FirnSafePoint safe_point);
void firn_releases_run_one (FirnCollector *collector);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-private.h"

/* firn-sysprof.c. Without Sysprof, it is never active. */
gboolean firn_sysprof_is_active (void);
void firn_sysprof_add (const FirnEvent *event);

/* firn-collector-events.c */
void firn_events_begin_pause (FirnCollector *collector);
void firn_events_end_pause (FirnCollector *collector);
void firn_events_begin_collection (FirnCollector *collector, const char *reason);
void firn_events_change_phase (FirnCollector *collector);

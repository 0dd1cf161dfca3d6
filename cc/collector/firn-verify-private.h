/* SPDX-License-Identifier: MIT */

/* Slow checks that say by name which declaration is wrong. */

#pragma once

#include "firn-private.h"

/* Returns FALSE, after a critical, if the group reports more edges to an object than its count. */
gboolean firn_verify_group_counts (FirnCollector *collector, const FirnGroup *group);
void firn_verify_group_unlinked (FirnCollector *collector, const FirnGroup *group, guint stage);

/* Checks the whole heap: at every call while it is small, and less often as it grows. */
void firn_verify_now_and_then (FirnCollector *collector);

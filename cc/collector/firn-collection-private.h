/* SPDX-License-Identifier: MIT */

/* A collection, phase by phase. Each function that returns a boolean works until the slice is
 * over or snow white objects wait, and says whether its phase has finished. */

#pragma once

#include "collector/firn-purple-private.h"
#include "collector/firn-releases-private.h"

/* Above this size, the step that proves and unlinks a group gets a slice to itself. */
#define FIRN_SMALL_GROUP 2048

/* The most deaths that one release may set off within each other, and in all. */
#define FIRN_MAX_DEATH_DEPTH 256
#define FIRN_MAX_DEATHS 4096

void firn_collection_begin (FirnCollector *collector, FirnCollectionKind kind);
void firn_collection_abandon (FirnCollector *collector);
gboolean firn_collection_continue (FirnCollector *collector);
void firn_collection_end_generation (FirnCollector *collector);
void firn_collection_release_resting (FirnCollector *collector);

gboolean firn_roots_continue (FirnCollector *collector);
gboolean firn_judge_continue (FirnCollector *collector);

void firn_search (FirnCollector *collector, FirnObject *root);

gboolean
firn_search_may_visit (FirnCollector *collector, FirnObject *object, FirnSkipFunc skip_hook);

/* For a group that is pinned and partly unlinked. */
gboolean firn_group_is_held_from_outside (FirnCollector *collector, const FirnGroup *group);
gboolean firn_group_prove (FirnCollector *collector, FirnGroup *group);
/* Runs one stage. Returns FALSE if members may survive it, and there is another for them. */
gboolean firn_group_unlink (FirnCollector *collector, FirnGroup *group);

void firn_group_open_ring (FirnCollector *collector, const FirnGroup *group);

/* Orders the members so that few loose edges point backward, and no others if that can be. */
void firn_group_sort (FirnCollector *collector, const FirnGroup *group);

/* Holds back a member here and there, so that no release sets off too long a chain of others. */
void firn_group_pace_deaths (FirnCollector *collector, const FirnGroup *group);

static inline gboolean
firn_group_fits_in_step (const FirnCollector *collector, const FirnGroup *group)
{
  return group->size <= FIRN_SMALL_GROUP || firn_slice_is_unlimited (&collector->slice);
}

static inline gboolean
firn_collector_has_dead (const FirnCollector *collector)
{
  return collector->snow_white.length > 0 ||
         firn_releases_count_due (collector, collector->slice.safe_point) > 0;
}

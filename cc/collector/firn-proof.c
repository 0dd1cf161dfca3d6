/* SPDX-License-Identifier: MIT */

/* The one step that proves a group garbage. [proof]
 *
 * Watching for refs and unrefs between slices would not do: g_steal_pointer() and transfer-full
 * move a reference from a visited object to an unvisited one with no change of count. */

#include "collector/firn-collection-private.h"
#include "collector/firn-verify-private.h"
#include "object/firn-edges-private.h"

typedef struct
{
  gboolean is_garbage;
  gboolean is_overcounted;
  guint64 edges;
  guint stages;
  guint loose_stages;
} Recount;

typedef struct
{
  FirnCollector *collector;
  gboolean is_pinned;
  gboolean has_changed;
  guint64 counts;
  guint32 next_index;
  Recount result;
} Counter;

/* For the length of the step, a member's index is its count less the edges seen to reach it. */
static FIRN_ALWAYS_INLINE void
read_count (gpointer data, FirnObject *member)
{
  Counter *counter = data;
  guint64 count = firn_node_get_count (counter->collector, member);

  /* A payload cannot be pinned, and goes with the last handler that holds it. */
  if (counter->is_pinned && member == &counter->collector->graph.husk)
    return;
  if (counter->is_pinned)
    count--;

  counter->has_changed |= !firn_object_is_held (member) || count > G_MAXUINT32;
  counter->counts += count;
  member->index = count;
  member->state |= FIRN_STATE_MEMBER;
}

static FIRN_ALWAYS_INLINE void
count_inner_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Counter *counter = data;

  if (!firn_object_is_owned_by (target, counter->collector) ||
      (target->state & FIRN_STATE_MEMBER) == 0)
    return;

  if ((flags & FIRN_EDGE_KEPT) == 0)
    counter->result.stages |= 1U << firn_edge_get_stage (flags);
  if ((flags & FIRN_EDGE_LOOSE) != 0)
    counter->result.loose_stages |= 1U << firn_edge_get_stage (flags);

  counter->result.edges++;
  counter->result.is_overcounted |= target->index-- == 0;
}

static FIRN_ALWAYS_INLINE void
count_inner_edges (gpointer data, FirnObject *member)
{
  firn_edges_visit (((Counter *) data)->collector, member, count_inner_edge, data);
}

static FIRN_ALWAYS_INLINE void
restore_index (gpointer data, FirnObject *member)
{
  member->index = ((Counter *) data)->next_index++;
  member->state &= ~FIRN_STATE_MEMBER;
}

static gboolean
is_explained (const Counter *counter)
{
  return counter->result.edges == counter->counts && !counter->result.is_overcounted;
}

static Recount
recount_group (FirnCollector *collector, const FirnGroup *group, gboolean is_pinned)
{
  Counter counter = { .collector = collector, .is_pinned = is_pinned, .next_index = group->first };

  firn_group_for_each (&collector->graph, group, read_count, &counter);
  if (!counter.has_changed)
    firn_group_for_each (&collector->graph, group, count_inner_edges, &counter);
  firn_group_for_each (&collector->graph, group, restore_index, &counter);

  collector->slice.work += group->size + counter.result.edges;
  counter.result.is_garbage = !counter.has_changed && is_explained (&counter);
  return counter.result;
}

gboolean
firn_group_is_held_from_outside (FirnCollector *collector, const FirnGroup *group)
{
  return !recount_group (collector, group, TRUE).is_garbage;
}

static gboolean
is_confirmed (const FirnGraph *graph, const FirnGroup *group)
{
  for (guint32 i = 0; (group->traits & FIRN_TRAIT_STAND_IN) != 0 && i < group->size; i++)
    {
      FirnObject *member = firn_group_get_member (graph, group, i);
      const FirnParticipant *participant = member->klass->participant;

      if (participant != NULL && participant->confirm != NULL &&
          !participant->confirm (firn_stand_in_get_thing (member)))
        return FALSE;
    }

  return TRUE;
}

gboolean
firn_group_prove (FirnCollector *collector, FirnGroup *group)
{
  Recount recount = recount_group (collector, group, FALSE);
  gboolean needs_audit = recount.is_overcounted || (group->traits & FIRN_TRAIT_DOUBTFUL) != 0 ||
                         (collector->debug & FIRN_DEBUG_VERIFY) != 0;

  collector->graph.stages = recount.stages;
  collector->graph.loose_stages = recount.loose_stages;
  group->edges = recount.edges;
  group->traits |= FIRN_TRAIT_OUTER_EDGES;
  if (needs_audit && !firn_verify_group_counts (collector, group))
    return FALSE;

  return recount.is_garbage && is_confirmed (&collector->graph, group);
}

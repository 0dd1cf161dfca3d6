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
  const FirnGraph *graph;
  const FirnGroup *group;
  FirnRecount result;
} Counter;

static FIRN_ALWAYS_INLINE void
count_inner_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Counter *counter = data;
  FirnGraphNode *node;

  if (target->index - counter->group->first >= counter->group->size)
    return;

  node = firn_graph_find (counter->graph, target);
  if (node == NULL)
    return;

  if (node->unexplained > 0)
    {
      node->unexplained--;
      counter->result.edges++;
    }
  else
    counter->result.is_overcounted = TRUE;
}

FirnRecount
firn_group_recount (FirnCollector *collector, const FirnGroup *group, gboolean is_pinned)
{
  FirnGraph *graph = &collector->graph;
  Counter counter = { graph, group, { 0 } };
  guint64 counts = 0;

  for (guint32 i = 0; i < group->size; i++)
    {
      FirnGraphNode *node = firn_graph_get_node (graph, group->first + i);
      guint64 count = firn_node_get_count (collector, node->object);

      if (is_pinned && !firn_object_has_trait (node->object, FIRN_TRAIT_UNCOUNTED))
        count--;
      if (!firn_object_is_held (node->object) || count > G_MAXUINT32)
        return counter.result;

      node->unexplained = count;
      counts += count;
    }

  for (guint32 i = 0; i < group->size; i++)
    firn_edges_visit (collector, firn_group_get_member (graph, group, i), count_inner_edge, &counter);

  collector->slice.work += group->size + counter.result.edges;
  counter.result.is_garbage = counter.result.edges == counts && !counter.result.is_overcounted;
  return counter.result;
}

static gboolean
is_confirmed (const FirnGraph *graph, const FirnGroup *group)
{
  for (guint32 i = 0; (group->traits & FIRN_TRAIT_STAND_IN) != 0 && i < group->size; i++)
    {
      FirnObject *member = firn_group_get_member (graph, group, i);
      const FirnParticipant *participant = member->klass->participant;

      if (participant != NULL && participant->confirm != NULL && !participant->confirm (firn_stand_in_get_thing (member)))
        return FALSE;
    }

  return TRUE;
}

gboolean
firn_group_prove (FirnCollector *collector, FirnGroup *group)
{
  FirnRecount recount = firn_group_recount (collector, group, FALSE);
  gboolean needs_audit = recount.is_overcounted || (group->traits & FIRN_TRAIT_DOUBTFUL) != 0 ||
                         (collector->debug & FIRN_DEBUG_VERIFY) != 0;

  group->edges = recount.edges;
  if (needs_audit && !firn_verify_group_counts (collector, group))
    return FALSE;

  return recount.is_garbage && is_confirmed (&collector->graph, group);
}

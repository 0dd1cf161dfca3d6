/* SPDX-License-Identifier: MIT */

/* Judges the groups that the search left, each before those it reaches. A group that only garbage
 * held has lost those references by the time its turn comes, so one pass takes a whole chain. */

#include "collector/firn-collection-private.h"

/* The counts that the search read are the counts of today, unless garbage has been released. */
static gboolean
is_surely_held (const FirnGraph *graph, const FirnGroup *group)
{
  return !graph->found_garbage && group->counts > group->edges &&
         (group->traits & FIRN_TRAIT_DOUBTFUL) == 0;
}

/* Sums the members' counts again, in slices, so that a large live group never costs a long step.
 * Returns whether the sum is whole. */
static gboolean
sum_counts (FirnCollector *collector, const FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;

  while (graph->n_judged < group->size && graph->judged_counts <= group->edges)
    {
      if (firn_slice_is_over (&collector->slice))
        return FALSE;

      graph->judged_counts +=
          firn_node_get_count (collector, firn_group_get_member (graph, group, graph->n_judged++));
      collector->slice.work++;
    }

  return TRUE;
}

/* In a large group that was searched in slices, a surplus edge is most likely a new one. */
static gboolean
deserves_recount (const FirnGraph *graph, const FirnGroup *group)
{
  return graph->judged_counts == group->edges ||
         (((group->traits & FIRN_TRAIT_DOUBTFUL) != 0 || graph->judged_counts < group->edges) &&
          (group->size <= FIRN_SMALL_GROUP || !graph->was_paused));
}

static void
postpone (FirnCollector *collector, const FirnGroup *group)
{
  FirnObject *member = firn_group_get_member (&collector->graph, group, 0);

  collector->graph.is_spoiled = TRUE;

  /* A member that has died has made a suspect of another already. */
  if (firn_object_is_held (member))
    firn_purple_postpone (collector, member);
}

/* Makes the group of those members that are still held. */
static void
drop_the_dead (FirnCollector *collector, FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;
  guint32 n_survivors = 0;

  for (guint32 i = 0; i < group->size; i++)
    {
      FirnObject *member = firn_group_get_member (graph, group, i);

      if (firn_object_is_held (member))
        {
          firn_group_set_member (graph, group, i,
                                 firn_group_get_member (graph, group, n_survivors));
          firn_group_set_member (graph, group, n_survivors++, member);
        }
    }

  collector->slice.work += group->size;
  group->size = n_survivors;
}

/* Returns whether the group needs no more. */
static gboolean
prove_and_unlink (FirnCollector *collector, FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;

  if (!firn_group_fits_in_step (collector, group) && !graph->is_waiting_for_slice &&
      collector->slice.work >= collector->slice.min_work)
    {
      graph->is_waiting_for_slice = TRUE;
      firn_slice_end_early (&collector->slice);
      return FALSE;
    }

  graph->is_waiting_for_slice = FALSE;
  if (group->next_stage > 0)
    drop_the_dead (collector, group);

  return group->size == 0 || !firn_group_prove (collector, group) ||
         firn_group_unlink (collector, group);
}

/* Returns whether the group has been dealt with. */
static gboolean
judge (FirnCollector *collector, FirnGroup *group)
{
  if (is_surely_held (&collector->graph, group) || collector->report_mode != FIRN_REPORT_OFF)
    return TRUE;

  if (!firn_traits_are_safe (collector, group->traits))
    {
      postpone (collector, group);
      return TRUE;
    }

  /* The survivors of a stage go on at once, since all that they hold is waiting for them. */
  if (group->next_stage > 0)
    return prove_and_unlink (collector, group);

  if (!sum_counts (collector, group))
    return FALSE;

  return !deserves_recount (&collector->graph, group) || prove_and_unlink (collector, group);
}

gboolean
firn_judge_continue (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;

  while (graph->closed.length > 0)
    {
      if (firn_slice_is_over (&collector->slice) || firn_collector_has_dead (collector) ||
          firn_collector_must_blacken (collector) ||
          !judge (collector, firn_vector_top (&graph->closed, FirnGroup)))
        return FALSE;

      firn_vector_drop (&graph->closed, FirnGroup, 1);
      graph->n_judged = 0;
      graph->judged_counts = 0;
      graph->is_waiting_for_slice = FALSE;
      collector->slice.work++;
    }

  return !firn_collector_has_dead (collector);
}

/* SPDX-License-Identifier: MIT */

/* The search: one depth-first pass that finds the groups, and sums their counts and edges.
 *
 * It is Gabow's path-based algorithm with an explicit stack of pending edges. Each object visited
 * opens a group of its own. An edge back to an open group merges that group with all those after
 * it. A group closes when its last pending edge has been followed.
 *
 *   visit ──▶ open ──(edge back)──▶ merged into an earlier open group
 *               │
 *               └─(no edges pending)─▶ closed ─┬─ a root's, and explained: unlinked at once
 *                                              ├─ on a cycle: left for the judge
 *                                              └─ on none: it will die by its count, if at all
 *
 * The program runs between slices, so what a paused search finds is only a proposal. [proof] */

#include "collector/firn-collection-private.h"
#include "object/firn-edges-private.h"

#define MAX_NODES (FIRN_GRAPH_NESTED - 1)

/* Snow white objects are freed while they are still in the cache. */
#define SNOW_WHITE_BATCH 256

static inline FirnGroup *
get_open_group (const FirnGraph *graph)
{
  return firn_vector_top (&graph->open, FirnGroup);
}

/* Merges the open groups from the one that holds `index` onwards. */
static inline FirnGroup *
merge_groups (FirnGraph *graph, guint32 index)
{
  FirnGroup *group = get_open_group (graph);

  while (group->first > index)
    {
      const FirnGroup *later = group;

      graph->open.length--;
      group = get_open_group (graph);
      group->counts += later->counts;
      group->edges += later->edges + 1; /* the edge by which the search came to it */
      group->traits |= later->traits;
    }

  return group;
}

static void
count_surplus_edge (FirnGraph *graph, FirnObject *target)
{
  if (firn_object_has_trait (target, FIRN_TRAIT_UNCOUNTED))
    ++*firn_stand_in_get_edges_in (target);
  else
    get_open_group (graph)->traits |= FIRN_TRAIT_DOUBTFUL;
}

/* Counts an edge from the last open group, if its target has been visited. */
static FIRN_ALWAYS_INLINE gboolean
count_edge (FirnGraph *graph, FirnObject *target)
{
  FirnGraphNode *node = firn_graph_find (graph, target);

  if (node == NULL)
    return FALSE;

  if (G_LIKELY (node->unexplained > 0))
    node->unexplained--;
  else
    count_surplus_edge (graph, target);

  if (target->index >= graph->root && target->index < FIRN_GRAPH_NESTED)
    merge_groups (graph, target->index)->edges++;

  return TRUE;
}

static FIRN_ALWAYS_INLINE void
add_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  FirnCollector *collector = data;
  FirnGraph *graph = &collector->graph;

  collector->slice.work++;
  if (!count_edge (graph, target) && (target->state & graph->stop_states) == 0)
    firn_stack_push (&graph->pending, target);
}

static FIRN_ALWAYS_INLINE void
visit (FirnCollector *collector, FirnObject *object, gboolean by_edge)
{
  FirnGraph *graph = &collector->graph;
  FirnTraits traits = object->klass->traits;
  guint64 count = 0;

  if (G_LIKELY ((traits & FIRN_TRAIT_UNCOUNTED) == 0))
    count = firn_node_get_count (collector, object);
  else
    *firn_stand_in_get_edges_in (object) = by_edge;

  /* A quick collection cannot clear a suspect, whose cycle may run through an old object. */
  object->index = graph->tables[0].length;
  object->state |= FIRN_STATE_OLD;
  if (collector->kind != FIRN_COLLECTION_QUICK)
    object->state &= ~FIRN_STATE_PURPLE;

  *firn_vector_push (&graph->tables[0], FirnGraphNode) = (FirnGraphNode){ object, MIN (count - (by_edge && count > 0), G_MAXUINT32) };
  *firn_vector_push (&graph->open, FirnGroup) = (FirnGroup){
    .first = object->index,
    .counts = count,
    .traits = traits,
    .n_pending_before = graph->pending.length,
  };

  collector->stats.objects_visited++;
  collector->slice.work++;
  firn_edges_visit (collector, object, add_edge, collector);
}

static gboolean
may_visit_unusual (FirnCollector *collector, FirnObject *object, gboolean by_edge)
{
  FirnGraph *graph = &collector->graph;
  const FirnClass *klass = object->klass;

  if (!firn_object_claim (object))
    return FALSE;

  if (graph->tables[0].length + graph->tables[1].length >= MAX_NODES || graph->pending.length >= MAX_NODES)
    {
      graph->is_incomplete = TRUE;
      return FALSE;
    }

  if (!firn_traits_are_safe (collector, klass->traits) ||
      ((klass->traits & FIRN_TRAIT_UNCOUNTED) != 0 && collector->kind == FIRN_COLLECTION_QUICK))
    {
      graph->is_incomplete = TRUE;
      firn_purple_postpone (collector, object);
      return FALSE;
    }

  if (!firn_node_ask_skip_hook (collector, object, by_edge ? klass->can_skip_this : klass->can_skip_in_cc))
    return TRUE;

  if (!by_edge)
    object->state &= ~FIRN_STATE_PURPLE;
  return FALSE;
}

/* Leaving an object out is always safe: its references then count as coming from outside. */
static FIRN_ALWAYS_INLINE gboolean
may_visit (FirnCollector *collector, FirnObject *object, gboolean by_edge)
{
  const FirnGraph *graph = &collector->graph;

  if (G_LIKELY (firn_object_is_owned_by (object, collector) && !firn_object_has_trait (object, FIRN_TRAIT_SKIPS) &&
                (graph->tables[0].length | graph->tables[1].length | graph->pending.length) < MAX_NODES / 2))
    return TRUE;

  return may_visit_unusual (collector, object, by_edge);
}

static FIRN_ALWAYS_INLINE void
follow_edge (FirnCollector *collector, FirnObject *target)
{
  FirnGraph *graph = &collector->graph;

  if (count_edge (graph, target))
    return;

  if (G_UNLIKELY (!firn_object_is_held (target)))
    get_open_group (graph)->traits |= FIRN_TRAIT_DOUBTFUL;
  else if (may_visit (collector, target, TRUE))
    visit (collector, target, TRUE);
}

static void
leave_for_judge (FirnGraph *graph, const FirnGroup *group)
{
  if (group->edges > 0 || (group->traits & (FIRN_TRAIT_UNCOUNTED | FIRN_TRAIT_DOUBTFUL)) != 0)
    *firn_vector_push (&graph->closed, FirnGroup) = *group;
}

/* A root's group has no edge into it from the graph, so nothing else has to go first. */
static gboolean
unlink_if_garbage (FirnCollector *collector, FirnGroup *group)
{
  if (group->edges != group->counts || (group->traits & (FIRN_TRAIT_UNCOUNTED | FIRN_TRAIT_DOUBTFUL)) != 0 ||
      collector->graph.root_was_paused ||
      (group->size > FIRN_SMALL_GROUP && !firn_slice_is_unlimited (&collector->slice)))
    return FALSE;

  /* With no pause and no surplus edge, the search was itself the proof, unless a participant or
   * the verifier has a say. [proof] */
  if (((group->traits & FIRN_TRAIT_STAND_IN) != 0 || (collector->debug & FIRN_DEBUG_VERIFY) != 0) &&
      !firn_group_prove (collector, group))
    return FALSE;

  firn_group_unlink (collector, group);
  return TRUE;
}

static void
close_root_group (FirnCollector *collector, FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;
  FirnObject *root = firn_group_get_member (graph, group, 0);

  if (unlink_if_garbage (collector, group))
    {
      graph->tables[0].length = group->first;
      return;
    }

  if ((root->state & FIRN_STATE_PURPLE) != 0)
    firn_purple_postpone (collector, root);
  leave_for_judge (graph, group);
}

static void
move_nested_member (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;
  FirnGraphNode node = *firn_vector_pop (&graph->tables[0], FirnGraphNode);

  node.object->index = FIRN_GRAPH_NESTED + graph->tables[1].length;
  *firn_vector_push (&graph->tables[1], FirnGraphNode) = node;
  graph->n_to_move--;
  collector->slice.work++;
}

static void
close_group (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;
  FirnGroup group = *firn_vector_pop (&graph->open, FirnGroup);

  group.size = graph->tables[0].length - group.first;
  if (graph->open.length == 0)
    {
      close_root_group (collector, &group);
      return;
    }

  graph->n_to_move = group.size;
  group.first = FIRN_GRAPH_NESTED + graph->tables[1].length;
  leave_for_judge (graph, &group);
}

/* Goes on from the present root until its group closes or the slice is over. */
static void
search_from_root (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;

  while (graph->open.length > 0 && !firn_slice_is_over (&collector->slice))
    if (graph->n_to_move > 0)
      move_nested_member (collector);
    else if (graph->pending.length > get_open_group (graph)->n_pending_before)
      {
        collector->slice.work++;
        follow_edge (collector, firn_stack_pop (&graph->pending));
      }
    else
      close_group (collector);
}

static void
begin_root (FirnCollector *collector, FirnObject *object)
{
  FirnGraph *graph = &collector->graph;

  if (!may_visit (collector, object, FALSE))
    return;

  graph->root = graph->tables[0].length;
  graph->root_was_paused = FALSE;
  visit (collector, object, FALSE);
  search_from_root (collector);
}

static inline gboolean
is_new_root (const FirnGraph *graph, const FirnObject *object)
{
  return firn_object_is_held (object) && (object->state & FIRN_STATE_LEAF) == 0 && firn_graph_find (graph, object) == NULL;
}

static void
try_suspect (FirnCollector *collector)
{
  FirnObject *object = firn_purple_take (collector, &collector->purple.roots);

  if (object == NULL)
    return;

  if (is_new_root (&collector->graph, object))
    begin_root (collector, object);
  else
    firn_purple_postpone (collector, object);
}

static void
try_next_cells (FirnCollector *collector)
{
  FirnObject *cell;

  while (!firn_slice_is_over (&collector->slice) && (cell = firn_heap_cursor_next (&collector->heap.cursor)) != NULL)
    {
      collector->slice.work++;
      if (!firn_cell_is_free (cell) && is_new_root (&collector->graph, cell))
        {
          begin_root (collector, cell);
          return;
        }
    }
}

static void
add_extra_root (gpointer data, FirnObject *object, const char *name, FirnEdgeFlags flags)
{
  firn_stack_push (&((FirnGraph *) data)->pending, object);
}

static void
try_extra_root (FirnCollector *collector)
{
  FirnObject *object = firn_stack_pop (&collector->graph.pending);

  collector->slice.work++;
  if (is_new_root (&collector->graph, object))
    begin_root (collector, object);
  else if (!firn_object_is_held (object) && (object->state & FIRN_STATE_LEAF) == 0)
    collector->graph.is_incomplete = TRUE;
}

static void
ask_for_extra_roots (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;
  const FirnClass *klass = g_ptr_array_index (collector->stand_in_classes, graph->n_kinds_asked);

  collector->slice.work++;
  if (klass->participant->add_roots != NULL)
    {
      if (!firn_traits_are_safe (collector, klass->traits))
        graph->is_incomplete = TRUE;
      else if (klass->participant->add_roots (&graph->roots_cursor, &(FirnVisitor){ collector, add_extra_root, graph }))
        return;
    }

  graph->n_kinds_asked++;
  graph->roots_cursor = 0;
}

/* Takes a step towards the next root, or returns FALSE if there are none left. */
static gboolean
try_next_root (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;

  if (collector->purple.roots.length > 0)
    try_suspect (collector);
  else if (collector->heap.cursor.slab_link != NULL)
    try_next_cells (collector);
  else if (graph->pending.length > 0)
    try_extra_root (collector);
  else if (collector->kind != FIRN_COLLECTION_QUICK && graph->n_kinds_asked < collector->stand_in_classes->len)
    ask_for_extra_roots (collector);
  else
    return FALSE;

  return TRUE;
}

gboolean
firn_search_continue (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;

  if (graph->open.length > 0)
    {
      graph->was_paused = graph->root_was_paused = TRUE;
      search_from_root (collector);
    }

  while (!firn_slice_is_over (&collector->slice) &&
         collector->snow_white.length + collector->releases[TRUE].length < SNOW_WHITE_BATCH)
    if (!try_next_root (collector))
      return TRUE;

  return FALSE;
}

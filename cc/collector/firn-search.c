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
#include "gobject/firn-registry-private.h"

/* What the edges of the object being visited have shown. */
typedef struct
{
  FirnCollector *collector;
  guint32 lowest; /* the index of the earliest open node that they reach */
  FirnTraits traits;
  guint64 edges;    /* to open nodes */
  FirnObject *next; /* one pending edge, kept off the stack since it will be followed at once */
} Edges;

/* Another thread may change or free its own objects at any moment. */
static FIRN_ALWAYS_INLINE gboolean
may_look_at (const FirnCollector *collector, const FirnObject *object)
{
  return G_LIKELY (firn_object_is_owned_by (object, collector)) || firn_thread_adopt (object);
}

/* An object's tally is its count less the edges seen to reach it. Sums decide what is garbage; the
 * tally notices an edge too many, which a sum could hide behind a reference from outside. */
#define MAX_TALLY (FIRN_STATE_TALLY / FIRN_STATE_TALLY_ONE)

static FirnTraits
count_untallied_edge (FirnCollector *collector, FirnObject *target)
{
  if (collector->tracing.large_tallies != NULL)
    firn_alive_add_to_tally (collector, target, -1);

  if (!firn_traits_are_safe (collector, target->klass->traits) ||
      firn_node_get_count (collector, target) > MAX_TALLY)
    return FIRN_TRAIT_UNTALLIED;

  return FIRN_TRAIT_DOUBTFUL;
}

/* Returns FALSE if the edge has to be followed before it can be counted. */
static FIRN_ALWAYS_INLINE gboolean
count_edge (Edges *edges, FirnObject *target)
{
  FirnGraph *graph = &edges->collector->graph;
  guint32 index = target->index;

  if (firn_graph_table_has (&graph->tables[0], index, target))
    {
      if (G_LIKELY (index >= graph->root))
        {
          edges->edges++;
          edges->lowest = MIN (edges->lowest, index);
        }
      else
        edges->traits |= FIRN_TRAIT_OUTER_EDGES;
    }
  else if (G_UNLIKELY (firn_graph_table_has (&graph->tables[1], index - FIRN_GRAPH_NESTED, target)))
    edges->traits |= FIRN_TRAIT_OUTER_EDGES;
  else if ((target->state & graph->stop_states) != 0)
    {
      edges->traits |= FIRN_TRAIT_OUTER_EDGES;
      return TRUE;
    }
  else
    return FALSE;

  if (G_LIKELY ((target->state & FIRN_STATE_TALLY) != 0))
    target->state -= FIRN_STATE_TALLY_ONE;
  else
    edges->traits |= count_untallied_edge (edges->collector, target);

  return TRUE;
}

static FIRN_ALWAYS_INLINE void
add_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Edges *edges = data;

  if (!may_look_at (edges->collector, target))
    edges->traits |= FIRN_TRAIT_OUTER_EDGES;
  else if (!count_edge (edges, target))
    {
      if (edges->next != NULL)
        firn_stack_push (&edges->collector->graph.pending, edges->next);
      edges->next = target;
    }
}

static void
add_pending (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  FirnCollector *collector = data;

  collector->slice.work++;
  collector->graph.has_firm_edges |= (flags & FIRN_EDGE_LOOSE) == 0;
  if (may_look_at (collector, target))
    firn_stack_push (&collector->graph.pending, target);
}

/* Field by field, so that the last open group stays in registers. Copied whole, it is written to
 * the stack in pieces and read back in one, which stalls. */
static FIRN_ALWAYS_INLINE void
push_open_group (FirnGraph *graph, const FirnGroup *group)
{
  FirnGroup *copy = firn_vector_push (&graph->open, FirnGroup);

  copy->first = group->first;
  copy->counts = group->counts;
  copy->edges = group->edges;
  copy->traits = group->traits;
  copy->n_pending_before = group->n_pending_before;
}

/* Adds edges to the last open group, and merges it with the earlier ones that they reach. */
static FIRN_ALWAYS_INLINE void
merge_groups (FirnGraph *graph, FirnGroup *group, const Edges *edges)
{
  group->edges += edges->edges;
  group->traits |= edges->traits;

  while (G_UNLIKELY (group->first > edges->lowest))
    {
      const FirnGroup *earlier = firn_vector_pop (&graph->open, FirnGroup);

      group->first = earlier->first;
      group->n_pending_before = earlier->n_pending_before;
      group->counts += earlier->counts;
      group->edges += earlier->edges + 1; /* the edge by which the search went on from it */
      group->traits |= earlier->traits;
    }
}

static void
visit_window (FirnCollector *collector, FirnObject *object)
{
  FirnGraph *graph = &collector->graph;
  FirnVisitor visitor = firn_visitor_make (collector, add_pending, collector);

  visitor.window = (FirnWindow){ graph->wide_position, FIRN_WINDOW_LENGTH };
  firn_edges_visit_others (object, &visitor);
  graph->wide_position = visitor.has_more ? graph->wide_position + FIRN_WINDOW_LENGTH : 0;
}

/* Makes pending the edges that are not FIRN_REF() fields, and returns the count. */
static guint64
begin_unusual_visit (FirnCollector *collector, FirnObject *object, gboolean by_edge)
{
  guint64 count;

  if (object->klass->participant == &firn_gobject_participant)
    collector->graph.n_gobjects++;
  else
    collector->graph.has_firm_edges = TRUE;

  visit_window (collector, object);

  count = firn_node_get_count (collector, object);
  if (count > MAX_TALLY && collector->tracing.large_tallies != NULL)
    firn_alive_add_to_tally (collector, object, (gssize) count - by_edge);

  return count;
}

/* Leaving an object out is safe: its references then count as coming from outside. */
static void
leave_out (FirnCollector *collector, FirnObject *object)
{

  collector->graph.is_spoiled |= !firn_traits_are_safe (collector, object->klass->traits);
  firn_purple_postpone (collector, object);
}

/* Goes on through the arrays of the last object visited. If that has been freed, it has none. */
static void
continue_wide_visit (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;
  FirnObject *object = *firn_vector_top (&graph->tables[0], FirnObject *);

  if (firn_traits_are_safe (collector, object->klass->traits))
    visit_window (collector, object);
  else
    {
      graph->wide_position = 0;
      leave_out (collector, object);
    }
}

/* Returns the target of one of the object's edges, to visit next, or NULL. */
static FIRN_ALWAYS_INLINE FirnObject *
visit (FirnCollector *collector, FirnGroup *group, FirnObject *object, gboolean by_edge)
{
  FirnGraph *graph = &collector->graph;
  const FirnClass *klass = object->klass;
  guint32 index = graph->tables[0].length;
  guint32 n_pending = graph->pending.length;
  guint64 count = object->state / FIRN_STATE_ONE;
  guint32 tally = count - by_edge;
  Edges edges = { .collector = collector, .lowest = index, .traits = klass->traits };

  if (G_UNLIKELY ((klass->traits & FIRN_TRAIT_OTHER_EDGES) != 0 ||
                  (object->state & (FIRN_STATE_SPILLED | FIRN_STATE_ATTACHED)) != 0 ||
                  count > MAX_TALLY))
    {
      count = begin_unusual_visit (collector, object, by_edge);
      tally = count > 0 && count <= MAX_TALLY ? count - by_edge : 0;
    }

  firn_prefetch_neighbours (object);
  object->index = index;
  object->state =
      (object->state & ~FIRN_STATE_TALLY) | FIRN_STATE_OLD | tally * FIRN_STATE_TALLY_ONE;
  firn_stack_push (&graph->tables[0], object);

  firn_edges_visit_refs (object, add_edge, &edges);
  collector->slice.work += 1 + klass->n_refs;

  if (edges.lowest < index)
    {
      group->counts += count;
      group->edges++;
    }
  else
    {
      if (by_edge)
        push_open_group (graph, group);
      *group = (FirnGroup){ .first = index, .counts = count, .n_pending_before = n_pending };
    }

  merge_groups (graph, group, &edges);
  return edges.next;
}

gboolean
firn_search_may_visit (FirnCollector *collector, FirnObject *object, FirnSkipFunc skip_hook)
{
  if (firn_traits_are_safe (collector, object->klass->traits))
    return !firn_node_ask_skip_hook (collector, object, skip_hook);

  leave_out (collector, object);
  return FALSE;
}

/* Returns the next object to visit, or NULL. */
static FIRN_ALWAYS_INLINE FirnObject *
follow_edge (FirnCollector *collector, FirnGroup *group, FirnObject *target)
{
  if (G_LIKELY (firn_object_is_held (target) &&
                (!firn_object_has_trait (target, FIRN_TRAIT_SKIPS) ||
                 firn_search_may_visit (collector, target, target->klass->can_skip_this))))
    return visit (collector, group, target, TRUE);

  group->traits |= firn_object_is_held (target) ? FIRN_TRAIT_OUTER_EDGES : FIRN_TRAIT_DOUBTFUL;
  collector->slice.work++;
  return NULL;
}

/* Returns the edge's target, if it is yet to be visited. */
static FIRN_ALWAYS_INLINE FirnObject *
take_pending_edge (FirnCollector *collector, FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;
  FirnObject *target = firn_stack_pop (&graph->pending);
  Edges edges = { .collector = collector, .lowest = group->first };

  if (!count_edge (&edges, target))
    return target;

  collector->slice.work++;

  merge_groups (graph, group, &edges);
  return NULL;
}

/* One object with no edge to itself is on no cycle. */
static inline gboolean
needs_judging (const FirnGroup *group)
{
  return group->edges > 0 || (group->traits & FIRN_TRAIT_DOUBTFUL) != 0;
}

/* A root's group has no edge into it from the graph, so nothing else has to go first. */
static gboolean
can_go_at_once (const FirnCollector *collector, const FirnGroup *group)
{
  return group->edges == group->counts && (group->traits & FIRN_TRAIT_DOUBTFUL) == 0 &&
         !collector->graph.root_was_paused && collector->report_mode == FIRN_REPORT_OFF &&
         firn_group_fits_in_step (collector, group);
}

/* With no pause and every edge tallied, the search was itself the proof, unless a participant or
 * the verifier has a say. [proof] */
static gboolean
is_proved (FirnCollector *collector, FirnGroup *group)
{
  if ((group->traits & (FIRN_TRAIT_STAND_IN | FIRN_TRAIT_UNTALLIED)) == 0 &&
      (collector->debug & FIRN_DEBUG_VERIFY) == 0)
    return TRUE;

  return firn_group_prove (collector, group);
}

/* The commonest cycle of GObjects: each has one plain field that holds the next. The search has
 * proved it, and left it in the order in which it should die. */
static gboolean
is_simple_ring (const FirnCollector *collector, const FirnGroup *group)
{
  const FirnGraph *graph = &collector->graph;

  return graph->n_gobjects == group->size && group->edges == group->size &&
         !graph->has_firm_edges && group->size <= FIRN_MAX_DEATH_DEPTH &&
         (group->traits & FIRN_TRAIT_UNTALLIED) == 0 && (collector->debug & FIRN_DEBUG_VERIFY) == 0;
}

static void
close_root_group (FirnCollector *collector, FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;
  FirnObject *root;

  collector->stats.objects_visited += group->size;

  if (!can_go_at_once (collector, group))
    {
      if (needs_judging (group))
        *firn_vector_push (&graph->closed, FirnGroup) = *group;
    }
  else if (is_simple_ring (collector, group))
    {
      firn_group_open_ring (collector, group);
      firn_vector_drop (&graph->tables[0], gpointer, group->size);
      return;
    }
  else if (is_proved (collector, group))
    {
      guint32 n_not_survivors = graph->n_not_survivors;

      if (firn_group_unlink (collector, group))
        {
          firn_vector_drop (&graph->tables[0], gpointer, group->size);
          graph->n_not_survivors = n_not_survivors;
        }
      else
        *firn_vector_push (&graph->closed, FirnGroup) = *group;
      return;
    }

  root = firn_group_get_member (graph, group, 0);
  if ((root->state & FIRN_STATE_PURPLE) != 0)
    firn_purple_postpone (collector, root);
}

static void
move_nested_members (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;

  while (graph->n_to_move > 0 && !firn_slice_is_over (&collector->slice))
    {
      FirnObject *member = firn_stack_pop (&graph->tables[0]);

      member->index = FIRN_GRAPH_NESTED + graph->tables[1].length;
      firn_stack_push (&graph->tables[1], member);
      graph->n_to_move--;
      collector->stats.objects_visited++;
      collector->slice.work++;
    }
}

static FIRN_ALWAYS_INLINE void
close_nested_group (FirnGraph *graph, FirnGroup *group)
{
  graph->n_to_move = graph->tables[0].length - group->first;
  if (needs_judging (group))
    {
      FirnGroup *closed = firn_vector_push (&graph->closed, FirnGroup);

      *closed = *group;
      closed->first = FIRN_GRAPH_NESTED + graph->tables[1].length;
      closed->size = graph->n_to_move;
      closed->next_stage = 0;
    }

  *group = *firn_vector_pop (&graph->open, FirnGroup);
  group->traits |= FIRN_TRAIT_OUTER_EDGES;
}

/* Searches from a new root, or with NULL from where it paused, until the root's group closes or
 * the slice is over. The last open group is a local meanwhile, which is most of the speed. */
void
firn_search (FirnCollector *collector, FirnObject *root)
{
  FirnGraph *graph = &collector->graph;
  FirnGroup group = { 0 };
  FirnObject *next = NULL;

  if (root != NULL)
    {
      graph->root = graph->tables[0].length;
      graph->root_was_paused = graph->has_firm_edges = FALSE;
      graph->n_gobjects = 0;
      next = visit (collector, &group, root, FALSE);
    }
  else
    {
      graph->was_paused = graph->root_was_paused = TRUE;
      group = *firn_vector_pop (&graph->open, FirnGroup);
    }

  while (!firn_slice_is_over (&collector->slice))
    if (G_UNLIKELY (graph->wide_position > 0))
      continue_wide_visit (collector);
    else if (next != NULL)
      next = follow_edge (collector, &group, next);
    else if (G_UNLIKELY (graph->n_to_move > 0))
      move_nested_members (collector);
    else if (graph->pending.length > group.n_pending_before)
      next = take_pending_edge (collector, &group);
    else if (group.first != graph->root)
      close_nested_group (graph, &group);
    else
      {
        close_root_group (collector, &(FirnGroup){ group.first,
                                                   graph->tables[0].length - group.first,
                                                   group.counts,
                                                   group.edges,
                                                   group.traits,
                                                   { 0 } });
        return;
      }

  if (next != NULL)
    firn_stack_push (&graph->pending, next);
  push_open_group (graph, &group);
}

/* SPDX-License-Identifier: MIT */

/* The order in which a garbage group's members should die.
 *
 * One depth-first walk gives it. An edge back to the walk's path closes a cycle, and is left
 * pointing backward if it is loose. If it is firm, the last loose edge on that cycle is left so
 * instead, and the walk backs up to there. So each edge that points backward breaks a cycle. */

#include "collector/firn-collection-private.h"
#include "object/firn-edges-private.h"

#define NO_NODE G_MAXUINT32

/* Backing up could take quadratic time. Past this, the walk follows no more loose edges. */
#define PATIENCE_PER_MEMBER 8

typedef struct
{
  FirnObject *member;
  guint32 next_edge;
  guint32 end_edge;
  guint32 depth;      /* on the path, from 1; otherwise 0 */
  guint32 parent;     /* on the path */
  guint32 last_loose; /* the last node before this one that the path left by a loose edge */
  guint32 height;     /* once finished, above 0: the depth of the deaths that its own sets off */
  guint32 weight;     /* and their number */
} Node;

typedef struct
{
  guint32 target;
  gboolean is_loose;
} Edge;

typedef struct _Walk Walk;

struct _Walk
{
  FirnCollector *collector;
  const FirnGroup *group;
  guint32 n_unfinished;
  gssize patience; /* the steps that it may yet back up */
  void (*finish) (Walk *walk, Node *node);
};

static Node *
get_node (const Walk *walk, guint32 position)
{
  return firn_vector_at (&walk->collector->graph.sort_nodes, Node, position);
}

static const Edge *
get_edge (const Walk *walk, guint32 position)
{
  return firn_vector_at (&walk->collector->graph.sort_edges, Edge, position);
}

static void
add_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  const Walk *walk = data;
  FirnGraph *graph = &walk->collector->graph;

  if (firn_object_is_owned_by (target, walk->collector) &&
      firn_group_has (graph, walk->group, target))
    *firn_vector_push (&graph->sort_edges, Edge) =
        (Edge){ target->index - walk->group->first, (flags & FIRN_EDGE_LOOSE) != 0 };
}

static void
add_node (gpointer data, FirnObject *member)
{
  const Walk *walk = data;
  FirnGraph *graph = &walk->collector->graph;
  guint32 first_edge = graph->sort_edges.length;

  firn_edges_visit (walk->collector, member, add_edge, data);
  *firn_vector_push (&graph->sort_nodes, Node) =
      (Node){ .member = member, .next_edge = first_edge, .end_edge = graph->sort_edges.length };
}

/* Returns the node to go on from. */
static guint32
close_cycle (Walk *walk, guint32 top, const Edge *edge)
{
  guint32 loose = get_node (walk, top)->last_loose;

  if (!edge->is_loose && loose != NO_NODE &&
      get_node (walk, loose)->depth >= get_node (walk, edge->target)->depth)
    for (; top != loose; top = get_node (walk, top)->parent, walk->patience--)
      get_node (walk, top)->depth = 0;

  get_node (walk, top)->next_edge++;
  return top;
}

/* Returns the node to go on from. */
static guint32
take_step (Walk *walk, guint32 top)
{
  Node *node = get_node (walk, top);
  const Edge *edge;
  Node *target;

  if (node->next_edge == node->end_edge)
    {
      node->depth = 0;
      node->height = 1;
      walk->n_unfinished--;
      walk->finish (walk, node);
      return node->parent;
    }

  edge = get_edge (walk, node->next_edge);
  target = get_node (walk, edge->target);
  if (target->depth > 0)
    return close_cycle (walk, top, edge);

  if (target->height > 0 || (edge->is_loose && walk->patience < 0))
    {
      node->next_edge++;
      return top;
    }

  target->depth = node->depth + 1;
  target->parent = top;
  target->last_loose = edge->is_loose ? top : node->last_loose;
  return edge->target;
}

/* Calls `finish` on each node, after all that it reaches by edges that point forward. */
static void
walk_group (FirnCollector *collector,
            const FirnGroup *group,
            void (*finish) (Walk *walk, Node *node))
{
  Walk walk = { collector, group, group->size, (gssize) group->size * PATIENCE_PER_MEMBER, finish };

  firn_group_for_each (&collector->graph, group, add_node, &walk);

  for (guint32 start = 0; walk.n_unfinished > 0; start++)
    {
      Node *node = get_node (&walk, start);

      if (node->height > 0)
        continue;

      node->depth = 1;
      node->parent = node->last_loose = NO_NODE;
      for (guint32 top = start; top != NO_NODE; collector->slice.work++)
        top = take_step (&walk, top);
    }

  firn_vector_empty (&collector->graph.sort_nodes);
  firn_vector_empty (&collector->graph.sort_edges);
}

static void
take_place (Walk *walk, Node *node)
{
  firn_group_set_member (&walk->collector->graph, walk->group, walk->n_unfinished, node->member);
}

void
firn_group_sort (FirnCollector *collector, const FirnGroup *group)
{
  walk_group (collector, group, take_place);
}

static void
hold_back_if_heavy (Walk *walk, Node *node)
{
  FirnObject *member = node->member;
  const FirnParticipant *participant = member->klass->participant;
  guint32 position = member->index - walk->group->first;
  guint32 height = 0, weight = 0;

  /* The others die one at a time, from a stack. */
  if (!firn_object_has_trait (member, FIRN_TRAIT_UNSAFE_AT_ALLOCATION))
    return;

  for (guint32 i = position > 0 ? get_node (walk, position - 1)->end_edge : 0; i < node->end_edge;
       i++)
    {
      const Node *target = get_node (walk, get_edge (walk, i)->target);

      height = MAX (height, target->height);
      weight = MIN (weight + target->weight, FIRN_MAX_DEATHS);
    }

  if (height < FIRN_MAX_DEATH_DEPTH && weight < FIRN_MAX_DEATHS)
    {
      node->height = height + 1;
      node->weight = weight + 1;
      return;
    }

  /* The queue is a stack, so its holders, which finish later, are released earlier. */
  participant->ref (firn_stand_in_get_thing (member));
  firn_releases_add_pin (walk->collector, FIRN_RELEASE_LAST, member);
}

void
firn_group_pace_deaths (FirnCollector *collector, const FirnGroup *group)
{
  if (group->size > FIRN_MAX_DEATH_DEPTH)
    walk_group (collector, group, hold_back_if_heavy);
}

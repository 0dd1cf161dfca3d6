/* SPDX-License-Identifier: MIT */

/* Lengauer and Tarjan's algorithm, with no recursion. Above the roots stands one more node, the top. Within this
 * file nodes go by their places in a depth-first order, where the top is 0. */

#include "firn-inspect.h"

#define NONE G_MAXUINT

typedef struct
{
  guint node;
  guint parent;
  guint next_edge;
  guint semi;
  guint ancestor;
  guint best;
  guint dominator;
  guint first_in_bucket;
  guint next_in_bucket;
} Vertex;

typedef struct
{
  const FirnSnapshot *snapshot;
  Vertex *vertices;
  guint n_vertices;
  guint *places; /* by node; 0 until it is reached */
  GArray *chain;
} Graph;

static guint
add_vertex (Graph *graph, guint node, guint parent)
{
  guint place = graph->n_vertices++;

  graph->places[node] = place;
  graph->vertices[place] =
      (Vertex){ node,  parent, firn_snapshot_get_node (graph->snapshot, node)->first_edge,
                place, NONE,   place,
                0,     NONE,   NONE };
  return place;
}

static void
search_from (Graph *graph, guint root)
{
  for (guint place = add_vertex (graph, root, 0); place != 0;)
    {
      Vertex *vertex = &graph->vertices[place];
      guint target;

      if (vertex->next_edge == firn_snapshot_get_node (graph->snapshot, vertex->node)->end_edge)
        {
          place = vertex->parent;
          continue;
        }

      target = firn_snapshot_get_edge (graph->snapshot, vertex->next_edge++)->target;
      if (graph->places[target] == 0)
        place = add_vertex (graph, target, place);
    }
}

/* The vertex with the least semidominator, on the way up the forest that has been linked so far. */
static guint
evaluate (Graph *graph, guint place)
{
  Vertex *vertices = graph->vertices;

  for (guint at = place;
       vertices[at].ancestor != NONE && vertices[vertices[at].ancestor].ancestor != NONE;
       at = vertices[at].ancestor)
    g_array_append_val (graph->chain, at);

  for (guint i = graph->chain->len; i > 0; i--)
    {
      Vertex *vertex = &vertices[g_array_index (graph->chain, guint, i - 1)];
      const Vertex *ancestor = &vertices[vertex->ancestor];

      if (vertices[ancestor->best].semi < vertices[vertex->best].semi)
        vertex->best = ancestor->best;
      vertex->ancestor = ancestor->ancestor;
    }

  g_array_set_size (graph->chain, 0);
  return vertices[place].best;
}

static void
empty_bucket (Graph *graph, guint place)
{
  Vertex *vertices = graph->vertices;

  for (guint each = vertices[place].first_in_bucket; each != NONE;
       each = vertices[each].next_in_bucket)
    {
      guint best = evaluate (graph, each);

      vertices[each].dominator = vertices[best].semi < vertices[each].semi ? best : place;
    }

  vertices[place].first_in_bucket = NONE;
}

static void
find_semidominators (Graph *graph)
{
  g_autofree guint *starts = NULL;
  g_autofree guint *by_target = firn_snapshot_index_holders (graph->snapshot, &starts);
  Vertex *vertices = graph->vertices;

  for (guint place = graph->n_vertices - 1; place > 0; place--)
    {
      Vertex *vertex = &vertices[place];

      if (firn_snapshot_is_root (firn_snapshot_get_node (graph->snapshot, vertex->node)))
        vertex->semi = 0;

      for (guint i = starts[vertex->node]; i < starts[vertex->node + 1]; i++)
        {
          guint holder =
              graph->places[firn_snapshot_get_edge (graph->snapshot, by_target[i])->holder];
          guint semi = holder != 0 ? vertices[evaluate (graph, holder)].semi : NONE;

          vertex->semi = MIN (vertex->semi, semi);
        }

      vertex->next_in_bucket = vertices[vertex->semi].first_in_bucket;
      vertices[vertex->semi].first_in_bucket = place;
      vertex->ancestor = vertex->parent;
      empty_bucket (graph, vertex->parent);
    }
}

/* Also lists the live nodes, each after its dominator. */
guint *
find_dominators (const FirnSnapshot *snapshot, GArray **preorder)
{
  guint n_nodes = snapshot->nodes->len;
  g_autofree Vertex *vertices = g_new (Vertex, (gsize) n_nodes + 1);
  g_autofree guint *places = g_new0 (guint, n_nodes);
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (guint));
  Graph graph = { snapshot, vertices, 1, places, chain };
  guint *dominators = g_new (guint, n_nodes);

  vertices[0] = (Vertex){ n_nodes, 0, 0, 0, NONE, 0, 0, NONE, NONE };
  for (guint i = 0; i < n_nodes; i++)
    if (places[i] == 0 && firn_snapshot_is_root (firn_snapshot_get_node (snapshot, i)))
      search_from (&graph, i);

  find_semidominators (&graph);

  *preorder = g_array_sized_new (FALSE, FALSE, sizeof (guint), graph.n_vertices);
  for (Vertex *vertex = vertices + 1; vertex < vertices + graph.n_vertices; vertex++)
    {
      if (vertex->dominator != vertex->semi)
        vertex->dominator = vertices[vertex->dominator].dominator;

      dominators[vertex->node] = vertices[vertex->dominator].node;
      g_array_append_val (*preorder, vertex->node);
    }

  return dominators;
}

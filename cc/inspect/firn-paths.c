/* SPDX-License-Identifier: MIT */

/* Shortest paths from roots. */

#include "inspect/firn-snapshot-private.h"

#define MAX_STEPS 30

static void
clear_path (gpointer path)
{
  g_array_unref (((FirnPath *) path)->edges);
}

static GArray *
new_paths (void)
{
  GArray *paths = g_array_new (FALSE, FALSE, sizeof (FirnPath));

  g_array_set_clear_func (paths, clear_path);
  return paths;
}

static FirnPath *
add_path (GArray *paths, guint root, guint example)
{
  g_array_append_vals (
      paths, &(FirnPath){ root, g_array_new (FALSE, FALSE, sizeof (guint)), example, 0, 0 }, 1);
  return &g_array_index (paths, FirnPath, paths->len - 1);
}

/* Searches backward. Returns a path from each of the nearest roots, and counts them all. */
GArray *
firn_snapshot_find_roots (const FirnSnapshot *snapshot, guint target, guint limit, guint *n_roots)
{
  g_autofree guint *starts = NULL;
  g_autofree guint *by_target = firn_snapshot_index_holders (snapshot, &starts);
  g_autofree guint *onward =
      g_new0 (guint, snapshot->nodes->len); /* an edge toward the target, plus 1 */
  g_autoptr (GArray) queue =
      g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint)), target);
  GArray *paths = new_paths ();

  *n_roots = 0;
  for (guint i = 0; i < queue->len; i++)
    {
      guint node = g_array_index (queue, guint, i);

      if (firn_snapshot_is_root (firn_snapshot_get_node (snapshot, node)) && ++*n_roots <= limit)
        {
          GArray *edges = add_path (paths, node, target)->edges;

          for (guint at = node; at != target;
               at = firn_snapshot_get_edge (snapshot, onward[at] - 1)->target)
            g_array_append_vals (edges, &(guint){ onward[at] - 1 }, 1);
        }

      for (guint j = starts[node]; j < starts[node + 1]; j++)
        {
          guint holder = firn_snapshot_get_edge (snapshot, by_target[j])->holder;

          if (holder == target || onward[holder] != 0)
            continue;

          onward[holder] = by_target[j] + 1;
          g_array_append_val (queue, holder);
        }
    }

  return paths;
}

static guint64
mix (guint64 hash, gconstpointer string)
{
  hash = (hash ^ (guintptr) string) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* A path's shape is a hash of its types and names, in which a step that repeats counts once, as along a list. */
static guint64 *
find_shapes (const FirnSnapshot *snapshot)
{
  guint64 *shapes = g_new0 (guint64, snapshot->nodes->len);

  /* Roots that would get different hints are different leaks. */
  for (guint i = 0; i < snapshot->guesses->len; i++)
    {
      const FirnSnapshotEdge *guess = &g_array_index (snapshot->guesses, FirnSnapshotEdge, i);

      if (firn_snapshot_get_node (snapshot, guess->target)->via == FIRN_VIA_ITSELF)
        shapes[guess->target] = MAX (shapes[guess->target], mix (1, guess->name));
    }

  for (guint i = 0; i < snapshot->by_distance->len; i++)
    {
      guint position = g_array_index (snapshot->by_distance, guint, i);
      const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, position);
      const FirnSnapshotEdge *edge =
          node->via != FIRN_VIA_ITSELF ? firn_snapshot_get_edge (snapshot, node->via) : NULL;

      if (edge == NULL)
        shapes[position] = mix (mix (shapes[position] + 1, node->type), node->note);
      else if (firn_snapshot_get_node (snapshot, edge->holder)->type == node->type)
        shapes[position] = shapes[edge->holder];
      else
        shapes[position] = mix (mix (shapes[edge->holder], edge->name), node->type);
    }

  return shapes;
}

static void
trace_back (const FirnSnapshot *snapshot, FirnPath *path)
{
  guint length = 0;

  for (path->root = path->example;
       firn_snapshot_get_node (snapshot, path->root)->via != FIRN_VIA_ITSELF; length++)
    path->root =
        firn_snapshot_get_edge (snapshot, firn_snapshot_get_node (snapshot, path->root)->via)
            ->holder;

  g_array_set_size (path->edges, length);
  for (guint at = path->example; length > 0;
       at = firn_path_get_edge (snapshot, path, length)->holder)
    g_array_index (path->edges, guint, --length) = firn_snapshot_get_node (snapshot, at)->via;
}

static int
compare_paths (gconstpointer data_a, gconstpointer data_b)
{
  const FirnPath *a = data_a, *b = data_b;

  return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                            : (a->n_alike < b->n_alike) - (a->n_alike > b->n_alike);
}

static void
count_target (const FirnSnapshot *snapshot,
              GArray *paths,
              GHashTable *by_shape,
              guint64 *shape,
              guint target)
{
  FirnPath *path;

  if (!g_hash_table_contains (by_shape, shape))
    {
      add_path (paths, FIRN_NO_NODE, target);
      g_hash_table_insert (by_shape, shape, GUINT_TO_POINTER (paths->len));
    }

  path = &g_array_index (paths, FirnPath,
                         GPOINTER_TO_UINT (g_hash_table_lookup (by_shape, shape)) - 1);
  path->n_alike++;
  path->size += firn_snapshot_get_node (snapshot, target)->size;
}

/* Returns the shortest path of each shape, the one to most bytes first; beyond the limit they have only their counts. */
GArray *
firn_snapshot_sort_by_path (const FirnSnapshot *snapshot, const GArray *targets, guint limit)
{
  g_autofree guint64 *shapes = find_shapes (snapshot);
  g_autofree guint *n_wanted = g_new0 (guint, snapshot->nodes->len);
  g_autoptr (GHashTable) by_shape =
      g_hash_table_new (g_int64_hash, g_int64_equal); /* positions, plus 1 */
  GArray *paths = new_paths ();

  for (guint i = 0; i < targets->len; i++)
    {
      guint target = g_array_index (targets, guint, i);

      if (firn_snapshot_is_garbage (snapshot, target))
        count_target (snapshot, paths, by_shape, &shapes[target], target);
      else
        n_wanted[firn_snapshot_get_node (snapshot, target)->via != FIRN_VIA_NOTHING
                     ? target
                     : firn_snapshot_get_whole (snapshot, target)]++;
    }

  for (guint i = 0; i < snapshot->by_distance->len; i++)
    for (guint target = g_array_index (snapshot->by_distance, guint, i); n_wanted[target] > 0;
         n_wanted[target]--)
      count_target (snapshot, paths, by_shape, &shapes[target], target);

  g_array_sort (paths, compare_paths);
  for (guint i = 0; i < MIN (paths->len, limit); i++)
    if (!firn_snapshot_is_garbage (snapshot, g_array_index (paths, FirnPath, i).example))
      trace_back (snapshot, &g_array_index (paths, FirnPath, i));

  return paths;
}

static gboolean
are_alike (const FirnSnapshot *snapshot, const FirnSnapshotEdge *a, const FirnSnapshotEdge *b)
{
  return a->name == b->name &&
         firn_snapshot_get_node (snapshot, a->holder)->type ==
             firn_snapshot_get_node (snapshot, b->holder)->type &&
         firn_snapshot_get_node (snapshot, a->target)->type ==
             firn_snapshot_get_node (snapshot, b->target)->type;
}

/* Returns FirnSteps, few enough to read. */
GArray *
firn_path_list_steps (const FirnSnapshot *snapshot, const FirnPath *path)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (FirnStep));
  guint length = path->edges->len;

  for (guint i = 0; i < length;)
    {
      FirnStep step = { *firn_path_get_edge (snapshot, path, i), 1,
                        steps->len == MAX_STEPS / 2 && length - i > MAX_STEPS / 2 };

      if (step.is_gap)
        step.n_edges = length - i - MAX_STEPS / 2;
      while (
          !step.is_gap && i + step.n_edges < length &&
          are_alike (snapshot, &step.edge, firn_path_get_edge (snapshot, path, i + step.n_edges)))
        step.n_edges++;

      i += step.n_edges;
      step.edge.target = firn_path_get_edge (snapshot, path, i - 1)->target;
      g_array_append_val (steps, step);
    }

  return steps;
}

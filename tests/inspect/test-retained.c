/* SPDX-License-Identifier: MIT */

/* The census's retained sizes on random graphs, against taking each object away and seeing what goes with it. */

#include "firn-test.h"
#include "tools/firn-inspect.h"

#define MAX_NODES 40

static guint64
find_alive_without (const FirnSnapshot *snapshot, guint removed)
{
  guint64 alive = 0;

  for (guint i = 0; i < snapshot->nodes->len; i++)
    alive |= (guint64) (i != removed && firn_snapshot_get_node (snapshot, i)->n_undeclared > 0)
             << i;

  for (guint round = 0; round < snapshot->nodes->len; round++)
    for (guint i = 0; i < snapshot->edges->len; i++)
      {
        const FirnSnapshotEdge *edge = firn_snapshot_get_edge (snapshot, i);

        alive |= (guint64) (edge->target != removed && (alive >> edge->holder & 1) != 0)
                 << edge->target;
      }

  return alive;
}

static guint64
find_retained (const FirnSnapshot *snapshot, const char *type)
{
  guint64 alive = find_alive_without (snapshot, MAX_NODES), gone = 0, size = 0;

  for (guint i = 0; i < snapshot->nodes->len; i++)
    if (firn_snapshot_get_node (snapshot, i)->type == type)
      gone |= alive & ~find_alive_without (snapshot, i);

  for (guint i = 0; i < snapshot->nodes->len; i++)
    size += (gone >> i & 1) * firn_snapshot_get_node (snapshot, i)->size;

  return size;
}

static void
run_graph (GRand *random)
{
  g_autoptr (FirnSnapshot) snapshot = firn_snapshot_new ();
  g_autoptr (GArray) rows = NULL;
  int n_nodes = g_rand_int_range (random, 1, MAX_NODES);

  for (int i = 0; i < n_nodes; i++)
    {
      char type[] = { (char) g_rand_int_range (random, 'a', 'a' + 1 + n_nodes / 2), '\0' };
      FirnSnapshotNode node = { .size = g_rand_int_range (random, 1, 1000),
                                .n_undeclared = i == 0 || g_rand_int_range (random, 0, 20) == 0,
                                .type = firn_snapshot_intern (snapshot, type) };

      g_array_append_val (snapshot->nodes, node);
    }

  for (int i = g_rand_int_range (random, n_nodes, 3 * n_nodes); i > 0; i--)
    firn_snapshot_add_edge (snapshot, (FirnSnapshotEdge){ g_rand_int_range (random, 0, n_nodes),
                                                          g_rand_int_range (random, 0, n_nodes),
                                                          FIRN_SNAPSHOT_FIELD, "" });

  firn_snapshot_finish (snapshot);
  rows = take_census (snapshot);
  for (guint i = 0; i < rows->len; i++)
    check (g_array_index (rows, Row, i).retained ==
           find_retained (snapshot, g_array_index (rows, Row, i).type));
}

static void
test_random_graphs (void)
{
  for_each_seed (1000, run_graph);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/retained/random-graphs", test_random_graphs);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* Workloads on native objects, with no skip hooks and no main loop. */

#include "firn-bench.h"

typedef struct Node
{
  FirnObject base;
  struct Node *a, *b, *up;
} Node;

FIRN_DEFINE_CLASS (Node, node, FIRN_REF (a), FIRN_REF (b), FIRN_REF (up))

/* What a workload keeps alive through its last collection. */
static Node *live;

static void
drop_ring (guint size, Node *anchor)
{
  g_autoptr (Node) first = node_new ();
  Node *last = first;

  firn_set (&first->up, anchor);
  for (guint i = 1; i < size; i++)
    {
      Node *node = node_new ();

      firn_set (&node->b, last);
      firn_take (&last->a, node);
      last = node;
    }

  firn_set (&last->a, first);
  firn_set (&first->b, last);
}

static Node *
make_tree (guint depth, Node *up, gboolean linked)
{
  Node *node = node_new ();

  firn_set (&node->up, up);
  if (depth > 0)
    {
      firn_take (&node->a, make_tree (depth - 1, linked ? node : NULL, linked));
      firn_take (&node->b, make_tree (depth - 1, linked ? node : NULL, linked));
    }

  return node;
}

static void
drop_rings (Bench *bench, guint n_rings, Node *anchor)
{
  for (guint batch = 0; batch < n_rings / 100; batch++)
    {
      gint64 start = g_get_monotonic_time ();

      for (guint i = 0; i < 100; i++)
        drop_ring (4, anchor);
      note_pause (bench, start);
    }
}

static void
finish (Bench *bench, gint64 start)
{
  FirnStats stats;

  firn_collect ();
  bench->total_ms = ms_since (start);
  firn_get_stats (&stats);
  bench->check = stats.objects_alive;
}

static void
run_churn (Bench *bench)
{
  gint64 start = g_get_monotonic_time ();

  drop_rings (bench, 2500000, NULL);
  finish (bench, start);
}

static void
run_live (Bench *bench)
{
  gint64 start;

  live = make_tree (19, NULL, TRUE);
  start = g_get_monotonic_time ();
  drop_rings (bench, 1000000, live);
  finish (bench, start);
}

static void
run_grow (Bench *bench)
{
  gint64 start = g_get_monotonic_time ();

  live = make_tree (21, NULL, TRUE);
  finish (bench, start);
}

static void
run_acyclic (Bench *bench)
{
  gint64 start = g_get_monotonic_time ();

  for (guint i = 0; i < 300; i++)
    firn_unref (make_tree (14, NULL, FALSE));
  finish (bench, start);
}

static void
run_bigring (Bench *bench)
{
  drop_ring (2000000, NULL);
  finish (bench, g_get_monotonic_time ());
}

/* A million objects whose edges lead anywhere in memory. */
static void
run_scattered (Bench *bench)
{
  const guint n_nodes = 1000000;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new_full (n_nodes, firn_object_unref);
  gint64 start;

  for (guint i = 0; i < n_nodes; i++)
    g_ptr_array_add (nodes, node_new ());
  for (guint i = 0; i < n_nodes; i++)
    {
      Node *node = nodes->pdata[i];

      firn_set (&node->a, nodes->pdata[g_rand_int_range (random, 0, n_nodes)]);
      firn_set (&node->b, nodes->pdata[g_rand_int_range (random, 0, n_nodes)]);
    }

  start = g_get_monotonic_time ();
  g_ptr_array_set_size (nodes, 0);
  finish (bench, start);
}

static void
finish_in_slices (Bench *bench)
{
  gint64 start = g_get_monotonic_time ();

  for (gboolean has_more = TRUE; has_more;)
    {
      gint64 slice_start = g_get_monotonic_time ();

      has_more = firn_run_slice ();
      note_pause (bench, slice_start);
    }

  finish (bench, start);
}

/* The longest pause is the one step that proves and unlinks it. */
static void
run_giant_cycle (Bench *bench)
{
  drop_ring (1000000, NULL);
  finish_in_slices (bench);
}

typedef struct
{
  FirnObject base;
  guint length;
  Node *nodes[];
} Array;

FIRN_DEFINE_CLASS (Array, array, FIRN_TRAILING_REFS (nodes, length))

static void
run_wide_array (Bench *bench)
{
  Array *array = firn_new_trailing (Array, array, nodes, 1000000);

  for (; array->length < 1000000; array->length++)
    firn_take (&array->nodes[array->length], node_new ());

  firn_unref (array);
  finish_in_slices (bench);
}

const Workload cycle_workloads[] = {
  { .name = "churn", .run = run_churn },
  { .name = "live", .run = run_live },
  { .name = "grow", .run = run_grow },
  { .name = "acyclic", .run = run_acyclic },
  { .name = "bigring", .run = run_bigring },
  { .name = "scattered", .run = run_scattered },
  { .name = "giant-cycle", .run = run_giant_cycle },
  { .name = "wide-array", .run = run_wide_array },
  { 0 },
};

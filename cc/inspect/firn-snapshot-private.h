/* SPDX-License-Identifier: MIT */

/* A copy of the thread's whole graph, made in one step, for questions that a collection cannot
 * answer as it goes. It changes nothing, and asks no skip hook. */

#pragma once

#include "object/firn-edges-private.h"

typedef struct
{
  guint target;
  FirnEdgeFlags flags;
  const char *name;
} FirnSnapshotEdge;

typedef struct
{
  FirnObject *object;
  const char *name;
  gconstpointer address;
  gint64 n_undeclared; /* its count, less the edges that reach it */
  guint first_edge;
  guint end_edge;
  guint group; /* strongly connected; a group's number is above those of all that it reaches */
} FirnSnapshotNode;

typedef struct
{
  GArray *nodes;
  GArray *edges;
  GArray *by_group; /* the nodes' positions, in the order of their groups */
  guint n_groups;
} FirnSnapshot;

FirnSnapshot *firn_snapshot_new (FirnCollector *collector);
void firn_snapshot_free (FirnSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnSnapshot, firn_snapshot_free)

static inline FirnSnapshotNode *
firn_snapshot_get_node (const FirnSnapshot *snapshot, guint position)
{
  return &g_array_index (snapshot->nodes, FirnSnapshotNode, position);
}

static inline const FirnSnapshotEdge *
firn_snapshot_get_edge (const FirnSnapshot *snapshot, guint position)
{
  return &g_array_index (snapshot->edges, FirnSnapshotEdge, position);
}

/* SPDX-License-Identifier: MIT */

/* A copy of a thread's graph, for questions that a collection cannot answer as it goes. Nothing here needs the
 * collector, so firn-inspect is built with it too. */

#pragma once

#include <firn/firn-types.h>

#define FIRN_MAX_GUESSES 3 /* that are shown for one root */
#define FIRN_NO_NODE G_MAXUINT
#define FIRN_VIA_NOTHING G_MAXUINT      /* it is garbage */
#define FIRN_VIA_ITSELF (G_MAXUINT - 1) /* it is a root */

/* The values of these three are those in a file. */

typedef enum
{
  FIRN_SNAPSHOT_NATIVE,
  FIRN_SNAPSHOT_GOBJECT,
  FIRN_SNAPSHOT_THING,
  FIRN_SNAPSHOT_CELL,
  FIRN_SNAPSHOT_ROOTS,
} FirnSnapshotKind;

typedef enum
{
  FIRN_SNAPSHOT_PURPLE = 1 << 0,
  FIRN_SNAPSHOT_GRAY = 1 << 1,
  FIRN_SNAPSHOT_DECLARES_NOTHING = 1 << 2,
  FIRN_SNAPSHOT_UNTRACKED = 1 << 3,
  FIRN_SNAPSHOT_GUESSED = 1 << 4, /* only a guess leads to it */
  FIRN_SNAPSHOT_ALL_FLAGS = (1 << 5) - 1,
} FirnSnapshotFlags;

typedef enum
{
  FIRN_SNAPSHOT_FIELD,
  FIRN_SNAPSHOT_HANDLER,
  FIRN_SNAPSHOT_DATA,
  FIRN_SNAPSHOT_PHRASE,
  FIRN_SNAPSHOT_OWNER,
  FIRN_SNAPSHOT_GUESS, /* a word in the holder that nobody has declared; no part of the graph */
} FirnSnapshotEdgeKind;

/* All strings are the snapshot's own: one line of UTF-8 each, and equal only if their addresses are. */
typedef struct
{
  guint holder;
  guint target;
  FirnSnapshotEdgeKind kind;
  const char *name;
} FirnSnapshotEdge;

typedef struct
{
  guint64 address;
  FirnSnapshotKind kind;
  FirnSnapshotFlags flags;
  guint64 size; /* with its parts and its plumbing */
  guint64 n_parts;
  guint n_folded;      /* listeners and the like, which are shown as its edges; not saved */
  gint64 n_undeclared; /* its count, less the edges that reach it */
  const char *type;
  const char *label; /* or NULL */
  const char *note;  /* on what holds it; or NULL */

  FirnObject *object; /* in the process that it was made in, for a counted one */
  guint first_edge;
  guint end_edge;
  guint via;   /* the last edge of a shortest path from any root */
  guint group; /* strongly connected; a group's number is above those of all that it reaches */
} FirnSnapshotNode;

typedef struct
{
  GArray *nodes;
  GArray *edges; /* by holder, once it is finished */
  GArray *guesses;
  GArray *by_distance; /* the nodes that a root leads to */
  GArray *by_group;    /* the nodes, in the order of their groups */
  guint n_groups;
  GHashTable *strings; /* their numbers, from 1 */
  GPtrArray *strings_in_order;
} FirnSnapshot;

/* From a root to some nodes, or with no root for those that are garbage. */
typedef struct
{
  guint root;
  GArray *edges;
  guint example;
  guint n_alike;
  guint64 size; /* of them all */
} FirnPath;

/* A run of like edges in a path, from its first holder to its last target; or a gap, of any edges. */
typedef struct
{
  FirnSnapshotEdge edge;
  guint n_edges;
  gboolean is_gap;
} FirnStep;

typedef struct
{
  const FirnSnapshot *snapshot;
  const guint *members;
  guint size;
  guint number;
} FirnSnapshotGroup;

/* firn-snapshot.c */
FirnSnapshot *firn_snapshot_new (void);
void firn_snapshot_free (FirnSnapshot *snapshot);
const char *firn_snapshot_intern (FirnSnapshot *snapshot, const char *string);
void firn_snapshot_add_edge (FirnSnapshot *snapshot, FirnSnapshotEdge edge);
void firn_snapshot_order_edges (FirnSnapshot *snapshot);
void firn_snapshot_finish (FirnSnapshot *snapshot);
guint *firn_snapshot_index_holders (const FirnSnapshot *snapshot, guint **starts);
guint firn_snapshot_find (const FirnSnapshot *snapshot, guint64 address);
guint firn_snapshot_get_whole (const FirnSnapshot *snapshot, guint position);
GArray *firn_snapshot_list_new (const FirnSnapshot *snapshot, const FirnSnapshot *earlier);

/* firn-snapshot-file.c */
gboolean firn_snapshot_save (const FirnSnapshot *snapshot, const char *path, GError **error);
FirnSnapshot *firn_snapshot_load (const char *path, GError **error);

/* firn-groups.c. A zeroed group comes before the first, and they go from the highest number down. */
void firn_snapshot_find_groups (FirnSnapshot *snapshot);
gboolean firn_snapshot_next_group (const FirnSnapshot *snapshot, FirnSnapshotGroup *group);

/* firn-paths.c. The first two return FirnPaths. */
GArray *
firn_snapshot_find_roots (const FirnSnapshot *snapshot, guint target, guint limit, guint *n_roots);
GArray *
firn_snapshot_sort_by_path (const FirnSnapshot *snapshot, const GArray *targets, guint limit);

GArray *firn_path_list_steps (const FirnSnapshot *snapshot, const FirnPath *path);

/* firn-describe.c */
void firn_describe_node (GString *text, const FirnSnapshotNode *node, gboolean has_address);
void firn_describe_edge_name (GString *text, const FirnSnapshotEdge *edge);
void firn_describe_lines (GString *text, GPtrArray *lines);
GPtrArray *firn_describe_group_edges (const FirnSnapshotGroup *group, gboolean are_within);
void firn_describe_roots (GString *text,
                          const FirnSnapshot *snapshot,
                          guint target,
                          const GArray *paths,
                          guint n_roots);
void
firn_describe_paths (GString *text, const FirnSnapshot *snapshot, const GArray *paths, guint limit);

/* firn-hints.c */
void firn_describe_hints (GString *text, const FirnSnapshot *snapshot, const FirnPath *path);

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

static inline const FirnSnapshotEdge *
firn_path_get_edge (const FirnSnapshot *snapshot, const FirnPath *path, guint position)
{
  return firn_snapshot_get_edge (snapshot, g_array_index (path->edges, guint, position));
}

static inline gboolean
firn_snapshot_is_root (const FirnSnapshotNode *node)
{
  return node->n_undeclared != 0 || node->kind == FIRN_SNAPSHOT_ROOTS;
}

/* A part lives as long as its owner, whatever holds the part itself. */
static inline gboolean
firn_snapshot_is_garbage (const FirnSnapshot *snapshot, guint position)
{
  return firn_snapshot_get_node (snapshot, firn_snapshot_get_whole (snapshot, position))->via ==
         FIRN_VIA_NOTHING;
}

static inline const char *
firn_plural (guint64 number)
{
  return number == 1 ? "" : "s";
}

/* SPDX-License-Identifier: MIT */

#include "inspect/firn-snapshot-private.h"

#include "collector/firn-purple-private.h"
#include "gobject/firn-registry-private.h"

#define NO_GROUP G_MAXUINT

typedef struct
{
  FirnCollector *collector;
  FirnSnapshot *snapshot;
  GHashTable *positions; /* by object, plus one */
} Builder;

static gboolean
can_be_read (const FirnCollector *collector, const FirnObject *object)
{
  return firn_object_is_owned_by (object, collector) && !firn_cell_is_free (object) &&
         firn_object_is_held (object) && firn_traits_are_safe (collector, object->klass->traits) &&
         !firn_object_has_trait (object, FIRN_TRAIT_TRACED);
}

static guint
ensure_node (Builder *builder, FirnObject *object)
{
  GArray *nodes = builder->snapshot->nodes;
  guint position = GPOINTER_TO_UINT (g_hash_table_lookup (builder->positions, object));
  FirnSnapshotNode node = { .object = object, .address = object, .group = NO_GROUP };

  if (position > 0)
    return position - 1;

  node.n_undeclared = (gint64) firn_node_get_count (builder->collector, object);
  if (firn_object_has_trait (object, FIRN_TRAIT_STAND_IN))
    node.address = firn_entry_get_address (object);

  g_array_append_val (nodes, node);
  g_hash_table_insert (builder->positions, object, GUINT_TO_POINTER (nodes->len));
  return nodes->len - 1;
}

static void
add_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Builder *builder = data;
  FirnSnapshotEdge edge = { .flags = flags, .name = name };

  if (!can_be_read (builder->collector, target))
    return;

  edge.target = ensure_node (builder, target);
  firn_snapshot_get_node (builder->snapshot, edge.target)->n_undeclared--;
  g_array_append_val (builder->snapshot->edges, edge);
}

static void
copy_graph (FirnCollector *collector, FirnSnapshot *snapshot)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (NULL, NULL);
  Builder builder = { collector, snapshot, positions };

  for (FirnHeapCursor at = firn_heap_begin (&collector->heap); at.slab_link != NULL;
       firn_heap_cursor_advance (&at, 1))
    {
      FirnObject *object = firn_slab_get_cell (at.slab_link->data, at.position);

      if (can_be_read (collector, object) && (object->state & FIRN_STATE_LEAF) == 0)
        ensure_node (&builder, object);
    }

  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      FirnObject *object = firn_snapshot_get_node (snapshot, i)->object;
      guint first_edge = snapshot->edges->len;
      FirnSnapshotNode *node;

      firn_edges_visit (collector, object, add_edge, &builder);

      node = firn_snapshot_get_node (snapshot, i);
      node->name = firn_node_get_name (object);
      node->first_edge = first_edge;
      node->end_edge = snapshot->edges->len;
    }
}

/* Tarjan's algorithm. A node's `order` is 0 until it is visited. */
typedef struct
{
  guint order;
  guint lowest;
  guint next_edge;
  guint parent;
  guint below; /* on the stack of nodes that have no group yet */
} Mark;

typedef struct
{
  FirnSnapshot *snapshot;
  Mark *marks;
  guint n_visited;
  guint top;
} Grouper;

static guint
enter (Grouper *grouper, guint position, guint parent)
{
  guint order = ++grouper->n_visited;

  grouper->marks[position] =
      (Mark){ order, order, firn_snapshot_get_node (grouper->snapshot, position)->first_edge,
              parent, grouper->top };
  grouper->top = position;
  return position;
}

static void
close_group (Grouper *grouper, guint root)
{
  FirnSnapshot *snapshot = grouper->snapshot;
  guint member;

  do
    {
      member = grouper->top;
      grouper->top = grouper->marks[member].below;
      firn_snapshot_get_node (snapshot, member)->group = snapshot->n_groups;
      g_array_append_val (snapshot->by_group, member);
    }
  while (member != root);

  snapshot->n_groups++;
}

/* Returns the node to go on from. */
static guint
take_step (Grouper *grouper, guint position)
{
  Mark *mark = &grouper->marks[position];
  guint target;

  if (mark->next_edge == firn_snapshot_get_node (grouper->snapshot, position)->end_edge)
    {
      if (mark->lowest == mark->order)
        close_group (grouper, position);
      return mark->parent;
    }

  target = firn_snapshot_get_edge (grouper->snapshot, mark->next_edge)->target;
  if (grouper->marks[target].order == 0)
    return enter (grouper, target, position);

  if (firn_snapshot_get_node (grouper->snapshot, target)->group == NO_GROUP)
    mark->lowest = MIN (mark->lowest, grouper->marks[target].lowest);

  mark->next_edge++;
  return position;
}

static void
find_groups (FirnSnapshot *snapshot)
{
  g_autofree Mark *marks = g_new0 (Mark, snapshot->nodes->len);
  Grouper grouper = { snapshot, marks, 0, G_MAXUINT };

  for (guint start = 0; start < snapshot->nodes->len; start++)
    if (marks[start].order == 0)
      for (guint position = enter (&grouper, start, G_MAXUINT); position != G_MAXUINT;)
        position = take_step (&grouper, position);
}

FirnSnapshot *
firn_snapshot_new (FirnCollector *collector)
{
  FirnSnapshot *snapshot = g_new0 (FirnSnapshot, 1);

  snapshot->nodes = g_array_new (FALSE, FALSE, sizeof (FirnSnapshotNode));
  snapshot->edges = g_array_new (FALSE, FALSE, sizeof (FirnSnapshotEdge));
  snapshot->by_group = g_array_new (FALSE, FALSE, sizeof (guint));

  copy_graph (collector, snapshot);
  firn_registry_let_go (collector);
  find_groups (snapshot);
  return snapshot;
}

void
firn_snapshot_free (FirnSnapshot *snapshot)
{
  g_array_unref (snapshot->nodes);
  g_array_unref (snapshot->edges);
  g_array_unref (snapshot->by_group);
  g_free (snapshot);
}

/* SPDX-License-Identifier: MIT */

/* A snapshot's strongly connected components. */

#include "inspect/firn-snapshot-private.h"

#define NO_GROUP G_MAXUINT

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

void
firn_snapshot_find_groups (FirnSnapshot *snapshot)
{
  g_autofree Mark *marks = g_new0 (Mark, snapshot->nodes->len);
  Grouper grouper = { snapshot, marks, 0, G_MAXUINT };

  for (guint i = 0; i < snapshot->nodes->len; i++)
    firn_snapshot_get_node (snapshot, i)->group = NO_GROUP;

  for (guint start = 0; start < snapshot->nodes->len; start++)
    if (marks[start].order == 0)
      for (guint position = enter (&grouper, start, G_MAXUINT); position != G_MAXUINT;)
        position = take_step (&grouper, position);
}

gboolean
firn_snapshot_next_group (const FirnSnapshot *snapshot, FirnSnapshotGroup *group)
{
  const guint *first = (const guint *) (gpointer) snapshot->by_group->data;
  const guint *end = group->snapshot != NULL ? group->members : first;

  if (group->snapshot == NULL && first != NULL)
    end += snapshot->by_group->len;

  if (end == first)
    return FALSE;

  *group =
      (FirnSnapshotGroup){ snapshot, end, 0, firn_snapshot_get_node (snapshot, end[-1])->group };
  for (; group->members > first &&
         firn_snapshot_get_node (snapshot, group->members[-1])->group == group->number;
       group->size++)
    group->members--;

  return TRUE;
}

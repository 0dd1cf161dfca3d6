/* SPDX-License-Identifier: MIT */

/* What a collection knows so far. It stores no edges, and one pointer for each node.
 *
 * An object's index is its place in one of two tables, and is believed only if that place points
 * back at the object, so nothing has to be cleared afterwards. The first table is the search's
 * stack: the groups of earlier roots, then the open groups. A group that closes beneath a root
 * moves to the second. Either way a group's members lie side by side. */

#pragma once

#include "memory/firn-vector-private.h"
#include "object/firn-class-private.h"

typedef struct _FirnCollector FirnCollector;

#define FIRN_GRAPH_NESTED (1U << 31) /* in an index: the second table */
#define FIRN_PREFETCH_DISTANCE 16

typedef struct
{
  guint32 first; /* an index */
  guint32 size;
  guint64 counts; /* the sum of the members' counts, each as it was when visited */
  guint64 edges;  /* between members */
  FirnTraits traits;
  union
  {
    guint32 n_pending_before; /* while open: the pending edges that are not its own */
    guint32 next_stage;       /* once closed: above 0 if it has been through a stage of unlinking */
  };
} FirnGroup;

typedef struct
{
  FirnVector tables[2];
  FirnVector pending; /* the targets of edges that are yet to be followed */
  FirnVector open;    /* FirnGroup: those on the search's path */
  FirnVector closed;  /* FirnGroup: those that may be garbage, each after all that it reaches */
  FirnVector sort_nodes;
  FirnVector sort_edges;
  FirnObject husk; /* takes the place of a node that is freed */

  guint32 root;        /* the index of the present root */
  guint32 stop_states; /* edges to objects with these are not followed */

  guint32 n_to_move;   /* members of the last closed group that are still in the first table */
  gsize wide_position; /* how far the last visit has got in its arrays, or 0 if it has ended */

  guint32 n_not_survivors; /* places in the tables whose objects were not visited, or are gone */

  guint32 n_judged; /* members of the last closed group whose counts have been read again */
  guint64 judged_counts;
  gboolean is_waiting_for_slice;

  guint32 n_gobjects;      /* visited from the present root */
  gboolean has_firm_edges; /* from those */
  guint stages;            /* of the edges in the group last proved, a bit each */
  guint loose_stages;      /* those with a loose edge */
  const FirnGroup *unlinking;

  gboolean root_was_paused;
  gboolean was_paused;
  gboolean found_garbage;
  gboolean is_spoiled; /* something was left out because it came up at an allocation */
} FirnGraph;

static inline FirnObject **
firn_graph_get_place (const FirnGraph *graph, guint32 index)
{
  return firn_vector_at (&graph->tables[index / FIRN_GRAPH_NESTED], FirnObject *,
                         index % FIRN_GRAPH_NESTED);
}

static inline gboolean
firn_graph_table_has (const FirnVector *table, guint32 position, const FirnObject *object)
{
  return position < table->length && *firn_vector_at (table, gpointer, position) == object;
}

static inline gboolean
firn_graph_has (const FirnGraph *graph, const FirnObject *object)
{
  return firn_graph_table_has (&graph->tables[0], object->index, object) ||
         firn_graph_table_has (&graph->tables[1], object->index - FIRN_GRAPH_NESTED, object);
}

static inline FirnObject *
firn_group_get_member (const FirnGraph *graph, const FirnGroup *group, guint32 position)
{
  return *firn_graph_get_place (graph, group->first + position);
}

static inline gboolean
firn_group_has (const FirnGraph *graph, const FirnGroup *group, const FirnObject *object)
{
  return object->index - group->first < group->size &&
         *firn_graph_get_place (graph, object->index) == object;
}

static inline void
firn_group_set_member (FirnGraph *graph,
                       const FirnGroup *group,
                       guint32 position,
                       FirnObject *member)
{
  member->index = group->first + position;
  *firn_graph_get_place (graph, member->index) = member;
}

/* Calls an inline function on each member, a block of the table at a time. */
static FIRN_ALWAYS_INLINE void
firn_group_for_each (const FirnGraph *graph,
                     const FirnGroup *group,
                     void (*func) (gpointer data, FirnObject *member),
                     gpointer data)
{
  const guint32 per_block = FIRN_BLOCK_SIZE / sizeof (gpointer);
  guint32 end = group->first + group->size;

  for (guint32 index = group->first, n; index != end; index += n)
    {
      FirnObject **members = firn_graph_get_place (graph, index);

      n = MIN (end - index, per_block - index % per_block);
      for (FirnObject **member = members; member < members + n; member++)
        {
          if (member + FIRN_PREFETCH_DISTANCE < members + n)
            __builtin_prefetch (member[FIRN_PREFETCH_DISTANCE], 1);
          func (data, *member);
        }
    }
}

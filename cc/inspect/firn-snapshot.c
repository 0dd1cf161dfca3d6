/* SPDX-License-Identifier: MIT */

#include "inspect/firn-snapshot-private.h"

#include <string.h>

FirnSnapshot *
firn_snapshot_new (void)
{
  FirnSnapshot *snapshot = g_new0 (FirnSnapshot, 1);

  snapshot->nodes = g_array_new (FALSE, FALSE, sizeof (FirnSnapshotNode));
  snapshot->edges = g_array_new (FALSE, FALSE, sizeof (FirnSnapshotEdge));
  snapshot->guesses = g_array_new (FALSE, FALSE, sizeof (FirnSnapshotEdge));
  snapshot->by_distance = g_array_new (FALSE, FALSE, sizeof (guint));
  snapshot->by_group = g_array_new (FALSE, FALSE, sizeof (guint));
  snapshot->strings = g_hash_table_new (g_str_hash, g_str_equal);
  snapshot->strings_in_order = g_ptr_array_new_with_free_func (g_free);
  return snapshot;
}

void
firn_snapshot_free (FirnSnapshot *snapshot)
{
  g_array_unref (snapshot->nodes);
  g_array_unref (snapshot->edges);
  g_array_unref (snapshot->guesses);
  g_array_unref (snapshot->by_distance);
  g_array_unref (snapshot->by_group);
  g_hash_table_unref (snapshot->strings);
  g_ptr_array_unref (snapshot->strings_in_order);
  g_free (snapshot);
}

/* So that no name can forge a line, or drive a terminal. */
static char *
make_printable (const char *string)
{
  g_autofree char *valid = g_utf8_make_valid (string, -1);
  GString *printable = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    if (g_unichar_iscntrl (g_utf8_get_char (at)))
      g_string_append_printf (printable, "\\x%02x", g_utf8_get_char (at));
    else
      g_string_append_len (printable, at, g_utf8_skip[(guchar) *at]);

  return g_string_free (printable, FALSE);
}

const char *
firn_snapshot_intern (FirnSnapshot *snapshot, const char *string)
{
  g_autofree char *printable = NULL;
  gpointer interned = NULL;

  if (string == NULL || g_hash_table_lookup_extended (snapshot->strings, string, &interned, NULL))
    return interned;

  printable = make_printable (string);
  if (g_hash_table_lookup_extended (snapshot->strings, printable, &interned, NULL))
    return interned;

  g_ptr_array_add (snapshot->strings_in_order, printable);
  g_hash_table_insert (snapshot->strings, printable,
                       GUINT_TO_POINTER (snapshot->strings_in_order->len));
  return g_steal_pointer (&printable);
}

void
firn_snapshot_add_edge (FirnSnapshot *snapshot, FirnSnapshotEdge edge)
{
  g_array_append_val (edge.kind == FIRN_SNAPSHOT_GUESS ? snapshot->guesses : snapshot->edges, edge);
}

/* A counting sort of the edges by one of their ends. Those of node n are from starts[n] to starts[n + 1]. */
static guint *
sort_edges (const FirnSnapshot *snapshot, gsize end_offset, guint **starts)
{
  guint *order = g_new0 (guint, snapshot->edges->len + 1);
  guint *next = g_new0 (guint, snapshot->nodes->len + 2);

  for (guint i = 0; i < snapshot->edges->len; i++)
    next[G_STRUCT_MEMBER (guint, firn_snapshot_get_edge (snapshot, i), end_offset) + 2]++;
  for (guint i = 0; i < snapshot->nodes->len; i++)
    next[i + 2] += next[i + 1];
  for (guint i = 0; i < snapshot->edges->len; i++)
    order[next[G_STRUCT_MEMBER (guint, firn_snapshot_get_edge (snapshot, i), end_offset) + 1]++] =
        i;

  *starts = next;
  return order;
}

/* Returns the edges' positions, by target. */
guint *
firn_snapshot_index_holders (const FirnSnapshot *snapshot, guint **starts)
{
  return sort_edges (snapshot, offsetof (FirnSnapshotEdge, target), starts);
}

void
firn_snapshot_order_edges (FirnSnapshot *snapshot)
{
  g_autofree guint *starts = NULL;
  g_autofree guint *order = sort_edges (snapshot, offsetof (FirnSnapshotEdge, holder), &starts);
  GArray *sorted =
      g_array_sized_new (FALSE, FALSE, sizeof (FirnSnapshotEdge), snapshot->edges->len);

  for (guint i = 0; i < snapshot->edges->len; i++)
    g_array_append_vals (sorted, firn_snapshot_get_edge (snapshot, order[i]), 1);

  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      firn_snapshot_get_node (snapshot, i)->first_edge = starts[i];
      firn_snapshot_get_node (snapshot, i)->end_edge = starts[i + 1];
    }

  g_array_unref (snapshot->edges);
  snapshot->edges = sorted;
}

static void
reach (FirnSnapshot *snapshot, guint position, guint via)
{
  firn_snapshot_get_node (snapshot, position)->via = via;
  if (via != FIRN_VIA_NOTHING)
    g_array_append_val (snapshot->by_distance, position);
}

void
firn_snapshot_finish (FirnSnapshot *snapshot)
{
  firn_snapshot_order_edges (snapshot);

  for (guint i = 0; i < snapshot->nodes->len; i++)
    reach (snapshot, i,
           firn_snapshot_is_root (firn_snapshot_get_node (snapshot, i)) ? FIRN_VIA_ITSELF
                                                                        : FIRN_VIA_NOTHING);

  for (guint i = 0; i < snapshot->by_distance->len; i++)
    {
      const FirnSnapshotNode *node =
          firn_snapshot_get_node (snapshot, g_array_index (snapshot->by_distance, guint, i));

      for (guint j = node->first_edge; j < node->end_edge; j++)
        if (firn_snapshot_get_node (snapshot, firn_snapshot_get_edge (snapshot, j)->target)->via ==
            FIRN_VIA_NOTHING)
          reach (snapshot, firn_snapshot_get_edge (snapshot, j)->target, j);
    }
}

guint
firn_snapshot_find (const FirnSnapshot *snapshot, guint64 address)
{
  for (guint i = 0; i < snapshot->nodes->len; i++)
    if (firn_snapshot_get_node (snapshot, i)->address == address)
      return i;

  return FIRN_NO_NODE;
}

/* A part's owner, or else the node itself. */
guint
firn_snapshot_get_whole (const FirnSnapshot *snapshot, guint position)
{
  const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, position);
  const FirnSnapshotEdge *first = node->first_edge < node->end_edge
                                      ? firn_snapshot_get_edge (snapshot, node->first_edge)
                                      : NULL;

  return first != NULL && first->kind == FIRN_SNAPSHOT_OWNER ? first->target : position;
}

/* Returns the positions of the live nodes that were not there before, with that address and type. */
GArray *
firn_snapshot_list_new (const FirnSnapshot *snapshot, const FirnSnapshot *earlier)
{
  g_autoptr (GHashTable) types = g_hash_table_new (NULL, NULL);
  GArray *positions = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < earlier->nodes->len; i++)
    g_hash_table_insert (types, GSIZE_TO_POINTER (firn_snapshot_get_node (earlier, i)->address),
                         (gpointer) firn_snapshot_get_node (earlier, i)->type);

  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, i);

      if (g_strcmp0 (g_hash_table_lookup (types, GSIZE_TO_POINTER (node->address)), node->type) !=
              0 &&
          !firn_snapshot_is_garbage (snapshot, i))
        g_array_append_val (positions, i);
    }

  return positions;
}

/* SPDX-License-Identifier: MIT */

/* Counts and sizes by type. An object retains all that would go if it did. A type retains what its objects
 * do, with nothing counted twice. */

#include "firn-inspect.h"

#include <string.h>

typedef struct
{
  guint row;
  guint first_child; /* in the tree of dominators; these two are positions plus 1 */
  guint next_sibling;
  guint64 retained;
} Entry;

Colour
get_colour (const FirnSnapshot *snapshot, guint position)
{
  FirnSnapshotFlags flags = firn_snapshot_get_node (snapshot, position)->flags;

  if (firn_snapshot_is_garbage (snapshot, position))
    return WHITE;

  return (flags & FIRN_SNAPSHOT_GRAY) != 0     ? GRAY
         : (flags & FIRN_SNAPSHOT_PURPLE) != 0 ? PURPLE
                                               : BLACK;
}

static GArray *
count_types (const FirnSnapshot *snapshot, Entry *entries)
{
  g_autoptr (GHashTable) by_type = g_hash_table_new (NULL, NULL); /* positions, plus 1 */
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, i);
      Row *row;

      if ((node->flags & FIRN_SNAPSHOT_GUESSED) != 0)
        continue;

      if (!g_hash_table_contains (by_type, node->type))
        g_hash_table_insert (
            by_type, (gpointer) node->type,
            GUINT_TO_POINTER (g_array_append_vals (rows, &(Row){ .type = node->type }, 1)->len));

      entries[i].row = GPOINTER_TO_UINT (g_hash_table_lookup (by_type, node->type)) - 1;
      row = &g_array_index (rows, Row, entries[i].row);
      row->count++;
      row->n_roots += firn_snapshot_is_root (node);
      row->size += node->size;
      row->colours[get_colour (snapshot, i)]++;
    }

  return rows;
}

/* Walks the tree, and counts an object unless one of its type is above it. */
static void
add_retained (GArray *rows, const Entry *entries, const guint *dominators, guint top)
{
  g_autofree guint *n_above = g_new0 (guint, rows->len);

  for (guint next = entries[top].first_child; next != 0;)
    {
      guint at = next - 1;

      if (n_above[entries[at].row]++ == 0)
        g_array_index (rows, Row, entries[at].row).retained += entries[at].retained;

      for (next = entries[at].first_child; next == 0 && at != top; at = dominators[at])
        {
          n_above[entries[at].row]--;
          next = entries[at].next_sibling;
        }
    }
}

static int
compare_rows (gconstpointer data_a, gconstpointer data_b)
{
  const Row *a = data_a, *b = data_b;
  guint64 weight_a = MAX (a->retained, a->size), weight_b = MAX (b->retained, b->size);

  return weight_a != weight_b ? (weight_a < weight_b) - (weight_a > weight_b)
                              : strcmp (a->type, b->type);
}

GArray *
take_census (const FirnSnapshot *snapshot)
{
  g_autofree Entry *entries = g_new0 (Entry, (gsize) snapshot->nodes->len + 1);
  g_autoptr (GArray) preorder = NULL;
  g_autofree guint *dominators = find_dominators (snapshot, &preorder);
  GArray *rows = count_types (snapshot, entries);

  for (guint i = preorder->len; i > 0; i--)
    {
      guint node = g_array_index (preorder, guint, i - 1);
      Entry *above = &entries[dominators[node]];

      if ((firn_snapshot_get_node (snapshot, node)->flags & FIRN_SNAPSHOT_GUESSED) != 0)
        continue;

      entries[node].retained += firn_snapshot_get_node (snapshot, node)->size;
      entries[node].next_sibling = above->first_child;
      above->retained += entries[node].retained;
      above->first_child = node + 1;
    }

  add_retained (rows, entries, dominators, snapshot->nodes->len);
  g_array_sort (rows, compare_rows);
  return rows;
}

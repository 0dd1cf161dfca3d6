/* SPDX-License-Identifier: MIT */

/* Nodes, cycles and paths, in words. */

#include "inspect/firn-snapshot-private.h"

#include <string.h>

#define MAX_LINES 40

void
firn_describe_node (GString *text, const FirnSnapshotNode *node, gboolean has_address)
{
  g_string_append (text, node->type);
  if (has_address)
    g_string_append_printf (text, " 0x%" G_GINT64_MODIFIER "x", node->address);

  if (node->label != NULL && node->n_parts > 0)
    g_string_append_printf (text, " (%s, %" G_GUINT64_FORMAT " part%s)", node->label, node->n_parts,
                            firn_plural (node->n_parts));
  else if (node->label != NULL)
    g_string_append_printf (text, " (%s)", node->label);
}

/* It follows the holder's type. */
void
firn_describe_edge_name (GString *text, const FirnSnapshotEdge *edge)
{
  static const char *const around[][2] = {
    [FIRN_SNAPSHOT_FIELD] = { ".", "" },         [FIRN_SNAPSHOT_HANDLER] = { "::", " handler" },
    [FIRN_SNAPSHOT_DATA] = { " data \"", "\"" }, [FIRN_SNAPSHOT_PHRASE] = { ": ", "" },
    [FIRN_SNAPSHOT_OWNER] = { ".", "" },         [FIRN_SNAPSHOT_GUESS] = { " ", "" },
  };

  g_string_append (text, around[edge->kind][0]);
  g_string_append (text, edge->name);
  g_string_append (text, around[edge->kind][1]);
}

static GString *
begin_edge_line (GString *text, const FirnSnapshot *snapshot, const FirnSnapshotEdge *edge)
{
  g_string_append (text, "  ");
  g_string_append (text, firn_snapshot_get_node (snapshot, edge->holder)->type);
  firn_describe_edge_name (text, edge);
  return g_string_append (text, " -> ");
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Returns one line for each edge within the group, or else out of it, in order. */
GPtrArray *
firn_describe_group_edges (const FirnSnapshotGroup *group, gboolean are_within)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < group->size; i++)
    {
      const FirnSnapshotNode *member = firn_snapshot_get_node (group->snapshot, group->members[i]);

      for (guint j = member->first_edge; j < member->end_edge; j++)
        {
          const FirnSnapshotEdge *edge = firn_snapshot_get_edge (group->snapshot, j);
          const FirnSnapshotNode *target = firn_snapshot_get_node (group->snapshot, edge->target);

          if ((target->group == group->number) == are_within)
            g_ptr_array_add (
                lines, g_string_free (g_string_append (begin_edge_line (g_string_new (NULL),
                                                                        group->snapshot, edge),
                                                       target->type),
                                      FALSE));
        }
    }

  g_ptr_array_sort (lines, compare_lines);
  return lines;
}

/* Like lines are written once, with their number. */
void
firn_describe_lines (GString *text, GPtrArray *lines)
{
  guint n_written = 0;

  for (guint i = 0, n_alike; i < lines->len; i += n_alike)
    {
      if (n_written++ == MAX_LINES)
        {
          g_string_append_printf (text, "\n  and %u more", lines->len - i);
          return;
        }

      for (n_alike = 1;
           i + n_alike < lines->len && g_str_equal (lines->pdata[i], lines->pdata[i + n_alike]);)
        n_alike++;

      g_string_append_printf (text, "\n%s", (char *) lines->pdata[i]);
      if (n_alike > 1)
        g_string_append_printf (text, " (%u times)", n_alike);
    }
}

static void
describe_steps (GString *text, const FirnSnapshot *snapshot, const FirnPath *path)
{
  g_autoptr (GArray) steps = firn_path_list_steps (snapshot, path);

  for (guint i = 0; i < steps->len; i++)
    {
      const FirnStep *step = &g_array_index (steps, FirnStep, i);

      if (step->is_gap)
        g_string_append_printf (text, "  and %u more step%s\n", step->n_edges,
                                firn_plural (step->n_edges));
      else
        {
          firn_describe_node (begin_edge_line (text, snapshot, &step->edge),
                              firn_snapshot_get_node (snapshot, step->edge.target), TRUE);
          g_string_append_printf (text, step->n_edges > 1 ? " (%u times)\n" : "\n", step->n_edges);
        }
    }
}

static void
describe_path (GString *text, const FirnSnapshot *snapshot, const FirnPath *path)
{
  const FirnSnapshotNode *root = firn_snapshot_get_node (snapshot, path->root);

  firn_describe_node (g_string_append (text, "Root "), root, TRUE);
  if (root->n_undeclared < 0)
    g_string_append (text, " has more edges than references: one of those is false");
  else if (root->n_undeclared > 0)
    g_string_append_printf (text, " has %" G_GINT64_FORMAT " undeclared reference%s",
                            root->n_undeclared, firn_plural (root->n_undeclared));

  g_string_append_c (text, '\n');
  describe_steps (text, snapshot, path);
  firn_describe_hints (text, snapshot, path);
}

void
firn_describe_roots (GString *text,
                     const FirnSnapshot *snapshot,
                     guint target,
                     const GArray *paths,
                     guint n_roots)
{
  firn_describe_node (text, firn_snapshot_get_node (snapshot, target), TRUE);
  if (n_roots == 0)
    g_string_append (text,
                     " is garbage: no root leads to it, and it has not been collected yet.\n");
  else
    g_string_append_printf (text, " is kept alive by %u root%s.\n", n_roots, firn_plural (n_roots));

  for (guint i = 0; i < paths->len; i++)
    describe_path (g_string_append_c (text, '\n'), snapshot, &g_array_index (paths, FirnPath, i));

  if (n_roots > paths->len)
    g_string_append_printf (text, "\nAnd %u more, farther away.\n", n_roots - paths->len);
}

void
firn_describe_paths (GString *text, const FirnSnapshot *snapshot, const GArray *paths, guint limit)
{
  guint n_left = 0;

  for (guint i = 0; i < paths->len; i++)
    {
      const FirnPath *path = &g_array_index (paths, FirnPath, i);
      const char *type = firn_snapshot_get_node (snapshot, path->example)->type;

      if (i >= limit)
        n_left += path->n_alike;
      else if (path->root == FIRN_NO_NODE)
        g_string_append_printf (text, "\n%u %s: garbage that has not been collected yet\n",
                                path->n_alike, type);
      else
        {
          g_string_append_printf (text, "\n%u %s, held like this:\n", path->n_alike, type);
          describe_path (text, snapshot, path);
        }
    }

  if (n_left > 0)
    g_string_append_printf (text, "\nAnd %u more, held in other ways.\n", n_left);
}

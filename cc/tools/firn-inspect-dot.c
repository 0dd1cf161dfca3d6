/* SPDX-License-Identifier: MIT */

/* Graphviz pictures. A part is drawn as its owner, so a whole DOM tree is one box. */

#include "firn-inspect.h"

static const char *const styles[] = {
  [BLACK] = "fillcolor=black, fontcolor=white",
  [GRAY] = "fillcolor=gray70",
  [PURPLE] = "fillcolor=\"#7b3fa0\", fontcolor=white",
  [WHITE] = "fillcolor=white",
};

/* Graphviz reads escapes and entities in a label. */
static void
append_escaped (GString *line, const char *text)
{
  for (; *text != '\0'; text++)
    if (*text == '&')
      g_string_append (line, "&amp;");
    else if (*text == '\n')
      g_string_append (line, "\\n");
    else
      g_string_append_c (*text == '"' || *text == '\\' ? g_string_append_c (line, '\\') : line,
                         *text);
}

/* Takes the label. A line that is there already is left out. */
static void
add_line (Picture *picture, guint from, guint to, GString *label, const char *style)
{
  GString *line = g_string_new (NULL);

  g_string_printf (line, to != FIRN_NO_NODE ? "  n%u -> n%u [label=\"" : "  n%u [label=\"", from,
                   to);
  append_escaped (line, label->str);
  g_string_append_printf (line, "\"%s%s];\n", *style != '\0' ? ", " : "", style);
  g_string_free (label, TRUE);

  if (!g_hash_table_contains (picture->drawn, line->str))
    g_string_append (picture->text, line->str);
  g_hash_table_add (picture->drawn, g_string_free (line, FALSE));
}

Picture
picture_begin (const FirnSnapshot *snapshot, GString *text)
{
  g_string_append (text, "digraph firn {\n  node [shape=box, style=\"filled,rounded\", "
                         "fontname=\"sans-serif\", fontsize=11];\n"
                         "  edge [fontname=\"sans-serif\", fontsize=10];\n");
  return (Picture){ snapshot, text, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
}

void
picture_end (Picture *picture)
{
  g_string_append (picture->text, "}\n");
  g_hash_table_unref (picture->drawn);
}

static guint
add_box (Picture *picture, guint position)
{
  guint whole = firn_snapshot_get_whole (picture->snapshot, position);
  const FirnSnapshotNode *node = firn_snapshot_get_node (picture->snapshot, whole);
  GString *label = g_string_new (node->type);

  if (node->label != NULL)
    g_string_append_printf (label, "\n%s", node->label);
  if (node->n_parts > 0)
    g_string_append_printf (label, "\n%" G_GUINT64_FORMAT " part%s", node->n_parts,
                            firn_plural (node->n_parts));
  g_string_append_printf (label, "\n0x%" G_GINT64_MODIFIER "x", node->address);

  add_line (picture, whole, FIRN_NO_NODE, label, styles[get_colour (picture->snapshot, whole)]);
  return whole;
}

static GString *
name_edge (const FirnSnapshot *snapshot, const FirnSnapshotEdge *edge)
{
  const FirnSnapshotNode *target = firn_snapshot_get_node (snapshot, edge->target);
  GString *label = g_string_new (NULL);

  if (edge->kind == FIRN_SNAPSHOT_HANDLER || edge->kind == FIRN_SNAPSHOT_DATA)
    firn_describe_edge_name (label, edge);
  else
    g_string_append_printf (label, " %s", edge->name);

  if (firn_snapshot_get_whole (snapshot, edge->target) != edge->target && target->label != NULL)
    g_string_append_printf (label, "\n %s", target->label);

  return label;
}

void
picture_add_edge (Picture *picture, const FirnSnapshotEdge *edge)
{
  guint from = add_box (picture, edge->holder), to = add_box (picture, edge->target);

  if (edge->kind != FIRN_SNAPSHOT_OWNER)
    add_line (picture, from, to, name_edge (picture->snapshot, edge),
              edge->kind == FIRN_SNAPSHOT_GUESS ? "style=dashed, color=red3, fontcolor=red3" : "");
}

/* Its undeclared references come from a caption, which is numbered after the nodes. */
static void
add_root (Picture *picture, guint root)
{
  const FirnSnapshot *snapshot = picture->snapshot;
  const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, root);
  guint box = add_box (picture, root), n_guesses = 0;
  GString *caption;

  if (node->n_undeclared == 0)
    return;

  caption = g_string_new (NULL);
  g_string_printf (caption, "%" G_GINT64_FORMAT " undeclared reference%s", node->n_undeclared,
                   firn_plural (node->n_undeclared));
  add_line (picture, snapshot->nodes->len + root, FIRN_NO_NODE, caption,
            "shape=plain, style=\"\", fontcolor=red3");
  add_line (picture, snapshot->nodes->len + root, box,
            g_string_new (box != root ? node->label : NULL), "color=red3");

  for (guint i = 0; i < snapshot->guesses->len && node->note == NULL; i++)
    if (g_array_index (snapshot->guesses, FirnSnapshotEdge, i).target == root &&
        n_guesses++ < FIRN_MAX_GUESSES)
      picture_add_edge (picture, &g_array_index (snapshot->guesses, FirnSnapshotEdge, i));
}

static void
add_path (Picture *picture, const FirnPath *path)
{
  g_autoptr (GArray) steps = firn_path_list_steps (picture->snapshot, path);

  add_root (picture, path->root);
  for (guint i = 0; i < steps->len; i++)
    {
      const FirnStep *step = &g_array_index (steps, FirnStep, i);
      guint from = add_box (picture, step->edge.holder), to = add_box (picture, step->edge.target);
      GString *label;

      if (step->n_edges == 1 && !step->is_gap)
        {
          picture_add_edge (picture, &step->edge);
          continue;
        }

      label = step->is_gap ? g_string_new (NULL) : name_edge (picture->snapshot, &step->edge);
      g_string_append_printf (label, step->is_gap ? " %u more steps" : ", %u times", step->n_edges);
      add_line (picture, from, to, label, "style=dotted");
    }
}

void
picture_add_paths (Picture *picture, const GArray *paths, guint limit)
{
  for (guint i = 0; i < MIN (paths->len, limit); i++)
    if (g_array_index (paths, FirnPath, i).root != FIRN_NO_NODE)
      add_path (picture, &g_array_index (paths, FirnPath, i));
    else
      picture_add_node (picture, g_array_index (paths, FirnPath, i).example);
}

void
picture_add_node (Picture *picture, guint position)
{
  add_box (picture, position);
}

/* A type has the colour of most of its objects. */
static void
add_type (Picture *picture, const Row *row, guint number)
{
  g_autofree char *size = g_format_size (row->retained);
  GString *label = g_string_new (NULL);
  Colour colour = BLACK;

  for (Colour other = GRAY; other <= WHITE; other++)
    colour = row->colours[other] > row->colours[colour] ? other : colour;

  g_string_printf (label, "%s\n%" G_GUINT64_FORMAT ", retaining %s", row->type, row->count, size);
  add_line (picture, number, FIRN_NO_NODE, label, styles[colour]);
}

static guint
find_box (const FirnSnapshot *snapshot, GHashTable *boxes, guint position)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (
      boxes,
      firn_snapshot_get_node (snapshot, firn_snapshot_get_whole (snapshot, position))->type));
}

void
picture_add_census (Picture *picture, const GArray *rows, guint limit)
{
  const FirnSnapshot *snapshot = picture->snapshot;
  g_autoptr (GHashTable) boxes = g_hash_table_new (NULL, NULL); /* by type, from 1 */
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint i = 0; i < MIN (rows->len, limit); i++)
    if (g_array_index (rows, Row, i).size > 0)
      {
        g_hash_table_insert (boxes, (gpointer) g_array_index (rows, Row, i).type,
                             GUINT_TO_POINTER (i + 1));
        add_type (picture, &g_array_index (rows, Row, i), i + 1);
      }

  /* One edge stands for all from one type to another. */
  for (guint i = 0; i < snapshot->edges->len; i++)
    {
      const FirnSnapshotEdge *edge = firn_snapshot_get_edge (snapshot, i);
      guint from = find_box (snapshot, boxes, edge->holder),
            to = find_box (snapshot, boxes, edge->target);
      guint64 pair = (guint64) from << 32 | to;

      if (from > 0 && to > 0 && edge->kind != FIRN_SNAPSHOT_OWNER &&
          !g_hash_table_contains (seen, &pair))
        {
          g_hash_table_add (seen, g_memdup2 (&pair, sizeof pair));
          add_line (picture, from, to, g_string_prepend (g_string_new (edge->name), " "), "");
        }
    }
}

/* SPDX-License-Identifier: MIT */

#include "firn-inspect.h"

#include <string.h>

#define DEFAULT_ROWS 30
#define DEFAULT_PATHS 5
#define MAX_EDGES_DRAWN 60 /* of one cycle */
#define UNTRACKED_HINT "To see every instance of a GObject class, call firn_class_track ().\n"
#define U64(width) "%" #width G_GUINT64_FORMAT
#define CHANGE(width) "%+" #width G_GINT64_FORMAT

static guint
get_limit (const Options *options, guint usual)
{
  return options->limit > 0 ? options->limit : usual;
}

static void
draw_paths (const FirnSnapshot *snapshot, const GArray *paths, guint target, const Options *options)
{
  Picture picture = picture_begin (snapshot, options->output);

  if (target != FIRN_NO_NODE)
    picture_add_node (&picture, target);
  picture_add_paths (&picture, paths, get_limit (options, DEFAULT_PATHS));
  picture_end (&picture);
}

static void
note_rows_left (const Options *options, guint n_rows, const char *what)
{
  if (n_rows > get_limit (options, DEFAULT_ROWS))
    g_string_append_printf (options->output, "And %u more %s; --limit shows them.\n",
                            n_rows - get_limit (options, DEFAULT_ROWS), what);
}

void
show_census (const FirnSnapshot *snapshot, const Options *options)
{
  g_autoptr (GArray) rows = take_census (snapshot);
  guint limit = get_limit (options, DEFAULT_ROWS);

  if (options->draws)
    {
      Picture picture = picture_begin (snapshot, options->output);

      picture_add_census (&picture, rows, limit);
      picture_end (&picture);
      return;
    }

  g_string_append (options->output,
                   "    Count   Garbage     Roots        Bytes     Retained  Type\n");
  for (guint i = 0; i < MIN (rows->len, limit); i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      g_string_append_printf (
          options->output, U64 (9) " %9u " U64 (9) " " U64 (12) " " U64 (12) "  %s\n", row->count,
          row->colours[WHITE], row->n_roots, row->size, row->retained, row->type);
    }

  note_rows_left (options, rows->len, "types");
  if (rows->len == 0)
    g_string_append (options->output, "Nothing is tracked. " UNTRACKED_HINT);
}

static void
show_paths_to (const FirnSnapshot *snapshot, const GArray *targets, const Options *options)
{
  g_autoptr (GArray) paths =
      firn_snapshot_sort_by_path (snapshot, targets, get_limit (options, DEFAULT_PATHS));

  if (options->draws)
    draw_paths (snapshot, paths, FIRN_NO_NODE, options);
  else
    firn_describe_paths (options->output, snapshot, paths, get_limit (options, DEFAULT_PATHS));
}

static void
show_roots_of (const FirnSnapshot *snapshot, guint position, const Options *options)
{
  guint whole = firn_snapshot_get_whole (snapshot, position), n_roots;
  g_autoptr (GArray) paths =
      firn_snapshot_find_roots (snapshot, whole, get_limit (options, DEFAULT_PATHS), &n_roots);

  if (options->draws)
    draw_paths (snapshot, paths, whole, options);
  else
    firn_describe_roots (options->output, snapshot, whole, paths, n_roots);
}

/* Takes an address or a type. Returns FALSE if there is no such thing. */
gboolean
show_why (const FirnSnapshot *snapshot, const char *wanted, const Options *options)
{
  g_autoptr (GArray) targets = g_array_new (FALSE, FALSE, sizeof (guint));
  guint64 address;
  gboolean is_address = g_str_has_prefix (wanted, "0x") &&
                        g_ascii_string_to_unsigned (wanted + 2, 16, 0, G_MAXUINT64, &address, NULL);

  for (guint i = 0; i < snapshot->nodes->len; i++)
    if (is_address ? firn_snapshot_get_node (snapshot, i)->address == address
                   : g_str_equal (firn_snapshot_get_node (snapshot, i)->type, wanted))
      g_array_append_val (targets, i);

  if (targets->len > 1 && !options->draws)
    g_string_append_printf (options->output, "There are %u of %s.\n", targets->len, wanted);

  if (targets->len > 1)
    show_paths_to (snapshot, targets, options);
  else if (targets->len == 1)
    show_roots_of (snapshot, g_array_index (targets, guint, 0), options);

  return targets->len > 0;
}

typedef struct
{
  char *lines;
  FirnSnapshotGroup example;
  guint n_alike;
} Shape;

static void
clear_shape (gpointer shape)
{
  g_free (((Shape *) shape)->lines);
}

static int
compare_shapes (gconstpointer data_a, gconstpointer data_b)
{
  const Shape *a = data_a, *b = data_b;
  guint64 weight_a = (guint64) a->n_alike * a->example.size,
          weight_b = (guint64) b->n_alike * b->example.size;

  return (weight_a < weight_b) - (weight_a > weight_b);
}

static GArray *
list_garbage_cycles (FirnSnapshot *snapshot)
{
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal); /* positions, plus 1 */
  GArray *shapes = g_array_new (FALSE, FALSE, sizeof (Shape));

  g_array_set_clear_func (shapes, clear_shape);
  firn_snapshot_find_groups (snapshot);

  for (FirnSnapshotGroup group = { 0 }; firn_snapshot_next_group (snapshot, &group);)
    {
      g_autoptr (GPtrArray) edges = firn_snapshot_is_garbage (snapshot, group.members[0])
                                        ? firn_describe_group_edges (&group, TRUE)
                                        : NULL;
      g_autoptr (GString) lines = edges != NULL && edges->len > 0 ? g_string_new (NULL) : NULL;

      if (lines == NULL)
        continue;

      firn_describe_lines (lines, edges);
      if (!g_hash_table_contains (known, lines->str))
        {
          Shape shape = { g_strdup (lines->str), group, 0 };

          g_hash_table_insert (known, shape.lines,
                               GUINT_TO_POINTER (g_array_append_val (shapes, shape)->len));
        }

      g_array_index (shapes, Shape, GPOINTER_TO_UINT (g_hash_table_lookup (known, lines->str)) - 1)
          .n_alike++;
    }

  g_array_sort (shapes, compare_shapes);
  return shapes;
}

static void
draw_cycle (Picture *picture, const FirnSnapshotGroup *group)
{
  guint n_drawn = 0;

  for (guint i = group->size; i > 0; i--)
    {
      const FirnSnapshotNode *member =
          firn_snapshot_get_node (group->snapshot, group->members[i - 1]);

      for (guint j = member->first_edge; j < member->end_edge && n_drawn < MAX_EDGES_DRAWN; j++)
        if (firn_snapshot_get_node (group->snapshot,
                                    firn_snapshot_get_edge (group->snapshot, j)->target)
                ->group == group->number)
          {
            picture_add_edge (picture, firn_snapshot_get_edge (group->snapshot, j));
            n_drawn++;
          }
    }
}

void
show_cycles (FirnSnapshot *snapshot, const Options *options)
{
  g_autoptr (GArray) shapes = list_garbage_cycles (snapshot);

  if (options->draws)
    {
      Picture picture = picture_begin (snapshot, options->output);

      for (guint i = 0; i < MIN (shapes->len, get_limit (options, DEFAULT_PATHS)); i++)
        draw_cycle (&picture, &g_array_index (shapes, Shape, i).example);
      picture_end (&picture);
      return;
    }

  for (guint i = 0; i < MIN (shapes->len, get_limit (options, DEFAULT_ROWS)); i++)
    {
      const Shape *shape = &g_array_index (shapes, Shape, i);

      g_string_append_printf (options->output, "%u garbage cycle%s of %u object%s:%s\n",
                              shape->n_alike, firn_plural (shape->n_alike), shape->example.size,
                              firn_plural (shape->example.size), shape->lines);
    }

  note_rows_left (options, shapes->len, "shapes");
  if (shapes->len == 0)
    g_string_append (options->output, "There are no garbage cycles.\n");
}

typedef struct
{
  const char *type;
  gint64 count;
  gint64 size;
} Change;

static void
add_live_nodes (GHashTable *changes, const FirnSnapshot *snapshot, int sign)
{
  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, i);
      Change *change = g_hash_table_lookup (changes, node->type);

      if (change == NULL)
        g_hash_table_insert (changes, (gpointer) node->type,
                             change = g_memdup2 (&(Change){ node->type, 0, 0 }, sizeof (Change)));
      if (firn_snapshot_is_garbage (snapshot, i) || (node->flags & FIRN_SNAPSHOT_GUESSED) != 0)
        continue;

      change->count += sign;
      change->size = (gint64) ((guint64) change->size + (guint64) sign * node->size);
    }
}

static int
compare_changes (gconstpointer data_a, gconstpointer data_b)
{
  const Change *a = data_a, *b = data_b;

  return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : strcmp (a->type, b->type);
}

static void
list_changes (GHashTable *changes, const Options *options)
{
  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_values (changes), compare_changes);
  guint n_rows = 0;

  g_string_append (options->output, "    Count        Bytes  Type\n");
  for (const GList *link = sorted; link != NULL; link = link->next)
    {
      const Change *change = link->data;

      if ((change->count != 0 || change->size != 0) && n_rows++ < get_limit (options, DEFAULT_ROWS))
        g_string_append_printf (options->output, CHANGE (9) " " CHANGE (12) "  %s\n", change->count,
                                change->size, change->type);
    }

  note_rows_left (options, n_rows, "types");
  if (n_rows == 0)
    g_string_append (options->output, "Nothing that is tracked has changed. " UNTRACKED_HINT);
}

/* Then it shows what holds the new objects of the types that have grown. */
void
show_growth (const FirnSnapshot *earlier, const FirnSnapshot *later, const Options *options)
{
  g_autoptr (GHashTable) changes = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GArray) all_new = firn_snapshot_list_new (later, earlier);
  g_autoptr (GArray) grown = g_array_new (FALSE, FALSE, sizeof (guint));

  add_live_nodes (changes, later, 1);
  add_live_nodes (changes, earlier, -1);
  if (!options->draws)
    list_changes (changes, options);

  for (guint i = 0; i < all_new->len; i++)
    if (((Change *) g_hash_table_lookup (
             changes, firn_snapshot_get_node (later, g_array_index (all_new, guint, i))->type))
            ->count > 0)
      g_array_append_val (grown, g_array_index (all_new, guint, i));

  show_paths_to (later, grown, options);
}

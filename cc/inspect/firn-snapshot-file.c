/* SPDX-License-Identifier: MIT */

/* The file that doc/snapshots.md describes. */

#include "inspect/firn-snapshot-private.h"

#include <errno.h>
#include <string.h>

#define MAGIC "firn-snapshot "
#define VERSION 1
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define EMPTY_HASH 2166136261U
#define U64 "%" G_GUINT64_FORMAT

/* FNV-1a, of all but the ends of lines. */
static guint32
add_to_hash (guint32 hash, const char *text)
{
  for (; *text != '\0'; text++)
    if (*text != '\n')
      hash = (hash ^ (guchar) *text) * 16777619U;

  return hash;
}

static guint
get_number (const FirnSnapshot *snapshot, const char *string)
{
  return string != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (snapshot->strings, string)) : 0;
}

static void
write_edges (GString *text, const FirnSnapshot *snapshot, const GArray *edges)
{
  for (guint i = 0; i < edges->len; i++)
    {
      const FirnSnapshotEdge *edge = &g_array_index (edges, FirnSnapshotEdge, i);

      g_string_append_printf (text, "e %u %u %u %u\n", edge->holder, edge->target, edge->kind,
                              get_number (snapshot, edge->name));
    }
}

gboolean
firn_snapshot_save (const FirnSnapshot *snapshot, const char *path, GError **error)
{
  g_autoptr (GString) text = g_string_new (MAGIC G_STRINGIFY (VERSION) "\n");

  for (guint i = 0; i < snapshot->strings_in_order->len; i++)
    g_string_append_printf (text, "s %s\n", (char *) snapshot->strings_in_order->pdata[i]);

  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      const FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, i);

      g_string_append_printf (
          text, "n %" G_GINT64_MODIFIER "x %u %u " U64 " " U64 " %" G_GINT64_FORMAT " %u %u %u\n",
          node->address, node->kind, node->flags, node->size, node->n_parts, node->n_undeclared,
          get_number (snapshot, node->type), get_number (snapshot, node->label),
          get_number (snapshot, node->note));
    }

  write_edges (text, snapshot, snapshot->edges);
  write_edges (text, snapshot, snapshot->guesses);
  g_string_append_printf (text, "end %08x\n", add_to_hash (EMPTY_HASH, text->str));
  return g_file_set_contents (path, text->str, (gssize) text->len, error);
}

typedef struct
{
  FirnSnapshot *snapshot;
  char *at;
  gboolean is_bad;
} Reader;

/* Reads a space, and then a number below the limit. */
static guint64
read_number (Reader *reader, guint base, guint64 limit)
{
  guint64 number = 0;

  errno = 0;
  reader->is_bad |= reader->at[0] != ' ' || !g_ascii_isxdigit (reader->at[1]);
  if (!reader->is_bad)
    number = g_ascii_strtoull (reader->at + 1, &reader->at, base);

  reader->is_bad |= errno != 0 || number >= limit;
  return reader->is_bad ? 0 : number;
}

static gint64
read_signed (Reader *reader)
{
  gboolean is_negative = g_str_has_prefix (reader->at, " -");

  if (is_negative)
    *++reader->at = ' ';

  return (gint64) read_number (reader, 10, G_MAXINT64) * (is_negative ? -1 : 1);
}

static const char *
read_string (Reader *reader, gboolean is_optional)
{
  const GPtrArray *strings = reader->snapshot->strings_in_order;
  guint64 number = read_number (reader, 10, (guint64) strings->len + 1);

  reader->is_bad |= number == 0 && !is_optional;
  return number > 0 ? strings->pdata[number - 1] : NULL;
}

static void
read_node (Reader *reader)
{
  FirnSnapshotNode node = { .address = read_number (reader, 16, G_MAXUINT64) };

  node.kind = read_number (reader, 10, FIRN_SNAPSHOT_ROOTS + 1);
  node.flags = read_number (reader, 10, FIRN_SNAPSHOT_ALL_FLAGS + 1);
  node.size = read_number (reader, 10, G_MAXUINT64);
  node.n_parts = read_number (reader, 10, G_MAXUINT64);
  node.n_undeclared = read_signed (reader);
  node.type = read_string (reader, FALSE);
  node.label = read_string (reader, TRUE);
  node.note = read_string (reader, TRUE);
  g_array_append_val (reader->snapshot->nodes, node);
}

static void
read_edge (Reader *reader)
{
  FirnSnapshotEdge edge = { .holder = read_number (reader, 10, reader->snapshot->nodes->len) };

  edge.target = read_number (reader, 10, reader->snapshot->nodes->len);
  edge.kind = read_number (reader, 10, FIRN_SNAPSHOT_GUESS + 1);
  edge.name = read_string (reader, FALSE);
  firn_snapshot_add_edge (reader->snapshot, edge);
}

static gboolean
read_line (FirnSnapshot *snapshot, char *line)
{
  Reader reader = { snapshot, line + 1, FALSE };
  guint n_strings = snapshot->strings_in_order->len;

  if (g_str_has_prefix (line, "s "))
    return g_str_equal (firn_snapshot_intern (snapshot, line + 2), line + 2) &&
           snapshot->strings_in_order->len > n_strings;
  if (*line != 'n' && *line != 'e')
    return FALSE;

  (*line == 'n' ? read_node : read_edge) (&reader);
  return !reader.is_bad && *reader.at == '\0';
}

/* Returns NULL at the end. */
static char *
take_line (char **rest)
{
  char *line = *rest, *end = line + strcspn (line, "\r\n");

  if (*line == '\0')
    return NULL;

  *rest = end + strspn (end, "\r");
  *rest += **rest == '\n';
  *end = '\0';
  return line;
}

/* Returns the fault, or NULL. */
static char *
read_all (FirnSnapshot *snapshot, char *rest, guint *line_number)
{
  char *line = take_line (&rest);
  guint64 version = line != NULL && g_str_has_prefix (line, MAGIC)
                        ? g_ascii_strtoull (line + strlen (MAGIC), NULL, 10)
                        : 0;
  guint32 hash = version > 0 ? add_to_hash (EMPTY_HASH, line) : 0;

  if (version == 0)
    return g_strdup ("This is not a snapshot of Firn's, in UTF-8");
  if (version > VERSION)
    return g_strdup_printf ("The snapshot has version " U64 ", and this Firn reads up to %d",
                            version, VERSION);

  for (++*line_number; (line = take_line (&rest)) != NULL && !g_str_has_prefix (line, "end ");
       ++*line_number)
    {
      hash = add_to_hash (hash, line);
      if (!read_line (snapshot, line))
        return g_strdup ("The snapshot is damaged here");
    }

  if (line == NULL)
    return g_strdup ("The snapshot is cut short");
  if (g_ascii_strtoull (line + strlen ("end "), NULL, 16) != hash)
    return g_strdup ("The snapshot is damaged: its checksum is wrong");

  return rest[strspn (rest, "\r\n")] != '\0'
             ? g_strdup ("The snapshot is damaged: there is more after its end")
             : NULL;
}

FirnSnapshot *
firn_snapshot_load (const char *path, GError **error)
{
  g_autoptr (FirnSnapshot) snapshot = firn_snapshot_new ();
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *contents = NULL;
  g_autofree char *fault = NULL;
  guint line_number = 1;

  if (!g_file_get_contents (path, &contents, NULL, error))
    return NULL;

  fault = read_all (
      snapshot,
      contents + (g_str_has_prefix (contents, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0),
      &line_number);
  if (fault != NULL)
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:%u: %s", name, line_number, fault);
      return NULL;
    }

  firn_snapshot_finish (snapshot);
  return g_steal_pointer (&snapshot);
}

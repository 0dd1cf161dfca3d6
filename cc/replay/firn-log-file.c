/* SPDX-License-Identifier: MIT */

#include "replay/firn-log-file-private.h"

#include <errno.h>

#define MAGIC "firn-log "
#define VERSION 1
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

G_DEFINE_QUARK (FirnReplayError, firn_replay_error)

char *
firn_log_event_to_string (const FirnLogEvent *event)
{
  return g_strdup_printf ("%" G_GUINT64_FORMAT " %u %s %" G_GUINT64_FORMAT, event->position,
                          event->client, event->name, event->value);
}

/* Each covers the one before, so a line that is lost or out of place shows too. */
static void
update_check (char *check, const char *text)
{
  g_autofree char *both = g_strconcat (check, text, NULL);
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_MD5, both, -1);

  g_strlcpy (check, sum, FIRN_LOG_CHECK_LENGTH + 1);
}

static gboolean
report_errno (const FirnLogWriter *writer, const char *path, GError **error)
{
  if (writer->first_errno != 0)
    g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (writer->first_errno),
                 "Cannot write %s: %s", path, g_strerror (writer->first_errno));

  return writer->first_errno == 0;
}

static void
note_result (FirnLogWriter *writer, gboolean has_failed)
{
  if (has_failed && writer->first_errno == 0)
    writer->first_errno = errno;
}

/* It is written a line at a time, since a run that crashes is the one most worth replaying. */
gboolean
firn_log_writer_open (FirnLogWriter *writer, const char *path, GError **error)
{
  *writer = (FirnLogWriter){ .file = fopen (path, "we") };
  note_result (writer, writer->file == NULL || setvbuf (writer->file, NULL, _IOLBF, 0) != 0 ||
                           fprintf (writer->file, MAGIC "%d\n", VERSION) < 0);

  if (writer->first_errno != 0 && writer->file != NULL)
    return firn_log_writer_close (writer, path, error);

  return report_errno (writer, path, error);
}

void
firn_log_writer_add (FirnLogWriter *writer, const FirnLogEvent *event)
{
  g_autofree char *text = firn_log_event_to_string (event);
  int program_errno = errno;

  update_check (writer->check, text);
  note_result (writer, fprintf (writer->file, "%s %s\n", text, writer->check) < 0);
  errno = program_errno;
}

gboolean
firn_log_writer_close (FirnLogWriter *writer, const char *path, GError **error)
{
  note_result (writer, fclose (g_steal_pointer (&writer->file)) != 0);
  return report_errno (writer, path, error);
}

/* Ends the line that `rest` starts with, and moves on to the next. */
static char *
take_line (char **rest)
{
  char *line = strsep (rest, "\n");

  return line != NULL ? g_strchomp (line) : NULL;
}

static gboolean
check_header (const char *path, const char *line, GError **error)
{
  guint64 version;

  if (line == NULL || !g_str_has_prefix (line, MAGIC) ||
      !g_ascii_string_to_unsigned (line + strlen (MAGIC), 10, 1, G_MAXUINT64, &version, NULL))
    g_set_error (error, FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_DAMAGED,
                 "%s:1: This is not a log of Firn's: it does not begin with “" MAGIC
                 "” and a version",
                 path);
  else if (version > VERSION)
    g_set_error (error, FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_VERSION,
                 "%s:1: The log has version %" G_GUINT64_FORMAT ", and this Firn reads up to %d",
                 path, version, VERSION);
  else
    return TRUE;

  return FALSE;
}

static gboolean
take_number (char **rest, guint64 max, guint64 *number)
{
  const char *word = strsep (rest, " ");

  return word != NULL && g_ascii_string_to_unsigned (word, 10, 0, max, number, NULL);
}

static gboolean
parse_event (char *line, char *check, GStringChunk *names, FirnLogEvent *event)
{
  char *last_space = strrchr (line, ' ');
  guint64 client;

  if (last_space == NULL)
    return FALSE;

  *last_space = '\0';
  update_check (check, line);
  if (!g_str_equal (check, last_space + 1) || !take_number (&line, G_MAXUINT64, &event->position) ||
      !take_number (&line, G_MAXUINT, &client) || line == NULL)
    return FALSE;

  event->client = client;
  event->name = g_string_chunk_insert_const (names, strsep (&line, " "));
  return take_number (&line, G_MAXUINT64, &event->value) && line == NULL;
}

GArray *
firn_log_read (const char *path, GStringChunk *names, GError **error)
{
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (FirnLogEvent));
  g_autofree char *contents = NULL;
  char check[FIRN_LOG_CHECK_LENGTH + 1] = "";
  const char *invalid;
  char *rest, *line;
  gsize length;

  if (!g_file_get_contents (path, &contents, &length, error))
    return NULL;

  if (!g_utf8_validate_len (contents, length, &invalid))
    {
      g_set_error (error, FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_DAMAGED,
                   "%s: Byte %td is not UTF-8 text: the log is damaged, or was saved in another "
                   "encoding",
                   path, invalid - contents);
      return NULL;
    }

  rest = g_strchomp (contents) +
         (g_str_has_prefix (contents, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  if (!check_header (path, take_line (&rest), error))
    return NULL;

  for (FirnLogEvent event; (line = take_line (&rest)) != NULL; g_array_append_val (events, event))
    if (!parse_event (line, check, names, &event))
      {
        g_set_error (error, FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_DAMAGED,
                     "%s:%u: The log is damaged: this line has been changed or cut short, or one "
                     "before it is missing",
                     path, FIRN_LOG_FIRST_LINE + events->len);
        return NULL;
      }

  return g_steal_pointer (&events);
}

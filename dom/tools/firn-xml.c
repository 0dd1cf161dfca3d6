/* SPDX-License-Identifier: MIT */

/* firn-xml [--noout] [--stats] FILE... parses each document, prints it as UTF-8, and drops it. */

#include <errno.h>
#include <fcntl.h>
#include <firn/firn-dom.h>
#include <gio/gunixinputstream.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

enum
{
  EXIT_BAD_DOCUMENT = 1,
  EXIT_BAD_USAGE = 2,
};

/* A GFile would take a name like a URI for something to fetch. */
static FirnDomNode *
parse (const char *path, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  g_autofree char *name = g_filename_display_name (is_stdin ? "(standard input)" : path);
  int descriptor = is_stdin ? STDIN_FILENO : open (path, O_RDONLY | O_CLOEXEC);
  int code = errno;
  g_autoptr (GInputStream) stream = NULL;

  if (descriptor < 0)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name,
                   g_strerror (code));
      return NULL;
    }

  stream = g_unix_input_stream_new (descriptor, !is_stdin);
  return firn_dom_parse_stream (stream, name, NULL, error);
}

static gboolean
print (FirnDomNode *document)
{
  gsize length;
  g_autofree char *xml = firn_dom_node_serialize (document, &length);

  if (fwrite (xml, 1, length, stdout) == length && fflush (stdout) == 0)
    return TRUE;

  g_printerr ("firn-xml: Cannot write the output: %s\n", g_strerror (errno));
  return FALSE;
}

static gboolean
process (const char *path, gboolean is_quiet)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomNode) document = parse (path, &error);

  if (document == NULL)
    {
      g_printerr ("%s\n", error->message);
      return FALSE;
    }

  for (const char *const *warning = firn_dom_node_get_warnings (document); *warning != NULL;
       warning++)
    g_printerr ("%s\n", *warning);

  return is_quiet || print (document);
}

static void
print_stats (void)
{
  FirnDomStats stats;

  firn_collect ();
  firn_dom_get_stats (&stats);
  g_printerr ("nodes made: %" G_GUINT64_FORMAT "\n"
              "freed by the unbinder: %" G_GUINT64_FORMAT "\n"
              "freed by the collector: %" G_GUINT64_FORMAT "\n"
              "left alive: %" G_GUINT64_FORMAT "\n",
              stats.nodes_made, stats.nodes_freed_by_unbinder, stats.nodes_freed_by_collector,
              stats.nodes_alive);
}

int
main (int argc, char **argv)
{
  gboolean is_quiet = FALSE, wants_stats = FALSE;
  g_auto (GStrv) paths = NULL;
  const GOptionEntry entries[] = {
    { "noout", 0, 0, G_OPTION_ARG_NONE, &is_quiet, "Only check the documents", NULL },
    { "stats", 0, 0, G_OPTION_ARG_NONE, &wants_stats, "Report what became of the nodes", NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "FILE..." },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  int status = EXIT_SUCCESS;

  (void) setlocale (LC_ALL, "");
  g_option_context_set_summary (
      options, "Parses XML documents and prints them as UTF-8. A FILE of - is standard input.");
  g_option_context_add_main_entries (options, entries, NULL);

  if (!g_option_context_parse (options, &argc, &argv, &error) || paths == NULL)
    {
      g_printerr ("firn-xml: %s\nUsage: firn-xml [--noout] [--stats] FILE...\n",
                  error != NULL ? error->message : "No file was given");
      return EXIT_BAD_USAGE;
    }

  for (char **path = paths; *path != NULL; path++)
    if (!process (*path, is_quiet))
      status = EXIT_BAD_DOCUMENT;

  if (wants_stats)
    print_stats ();

  return status;
}

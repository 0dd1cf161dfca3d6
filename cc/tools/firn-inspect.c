/* SPDX-License-Identifier: MIT */

/* firn-inspect COMMAND SNAPSHOT... answers questions about snapshots. */

#include "firn-inspect.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_BAD_USAGE 2
#define COMMANDS                                                                 \
  "  firn-inspect census SNAPSHOT              Counts and sizes by type\n"       \
  "  firn-inspect why SNAPSHOT TYPE|ADDRESS    What keeps those objects alive\n" \
  "  firn-inspect cycles SNAPSHOT              The garbage cycles\n"             \
  "  firn-inspect growth EARLIER LATER         What has grown, and what holds it"

static gboolean
is_command (char **arguments)
{
  guint n_arguments = arguments != NULL ? g_strv_length (arguments) : 0;

  if (n_arguments == 2)
    return g_str_equal (arguments[0], "census") || g_str_equal (arguments[0], "cycles");

  return n_arguments == 3 &&
         (g_str_equal (arguments[0], "why") || g_str_equal (arguments[0], "growth"));
}

static void
run (char **arguments, const Options *options, GError **error)
{
  g_autoptr (FirnSnapshot) snapshot = firn_snapshot_load (arguments[1], error);
  g_autoptr (FirnSnapshot) later = NULL;

  if (snapshot == NULL)
    return;

  if (g_str_equal (arguments[0], "census"))
    show_census (snapshot, options);
  else if (g_str_equal (arguments[0], "cycles"))
    show_cycles (snapshot, options);
  else if (g_str_equal (arguments[0], "growth"))
    later = firn_snapshot_load (arguments[2], error);
  else if (!show_why (snapshot, arguments[2], options))
    g_set_error (
        error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
        "The snapshot has no %s; its census lists the types, and firn_class_track () adds one",
        firn_snapshot_intern (snapshot, arguments[2]));

  if (later != NULL)
    show_growth (snapshot, later, options);
}

int
main (int argc, char **argv)
{
  g_autoptr (GString) output = g_string_new (NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) arguments = NULL;
  gboolean draws = FALSE;
  int limit = 0;
  const GOptionEntry entries[] = {
    { "dot", 0, 0, G_OPTION_ARG_NONE, &draws, "Print a picture for Graphviz", NULL },
    { "limit", 0, 0, G_OPTION_ARG_INT, &limit, "Show up to this many rows or paths", "N" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL,
      "COMMAND SNAPSHOT..." },
    G_OPTION_ENTRY_NULL,
  };

  (void) setlocale (LC_ALL, "");
  g_option_context_set_summary (
      context,
      "Reads what firn_write_snapshot () or FIRN_DEBUG=snapshot has written.\n\n" COMMANDS);
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) || !is_command (arguments) ||
      limit < 0)
    {
      g_printerr ("firn-inspect: %s\nUsage:\n" COMMANDS "\n",
                  error != NULL ? error->message
                  : limit < 0   ? "The limit is negative"
                                : "That is not a command with its arguments");
      return EXIT_BAD_USAGE;
    }

  run (arguments, &(Options){ output, draws, limit }, &error);
  if (error == NULL && fwrite (output->str, 1, output->len, stdout) == output->len &&
      fflush (stdout) == 0)
    return EXIT_SUCCESS;

  g_printerr ("firn-inspect: %s\n", error != NULL ? error->message : g_strerror (errno));
  return EXIT_FAILURE;
}

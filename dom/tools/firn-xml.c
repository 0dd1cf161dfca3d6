/* SPDX-License-Identifier: MIT */

/* firn-xml [OPTION...] FILE... checks, queries, validates and rewrites documents. */

#include "firn-xml.h"
#include "io/firn-dom-file-private.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static gboolean is_quiet, wants_stats, wants_format, wants_c14n, is_html;
static char *schema_paths[2], *output_path; /* the first by FirnDomSchemaKind */
static FirnDomSchema *schemas[2];
static GStrv paths;
static Query query;

/* The expression is taken as a file's name is, so that it is UTF-8 in any locale. */
static const GOptionEntry entries[] = {
  { "xpath", 0, 0, G_OPTION_ARG_FILENAME, &query.expression,
    "Print what an XPath 1.0 expression finds", "EXPR" },
  { "ns", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query.namespaces,
    "Bind a prefix for --xpath; =URI is for names with none", "PREFIX=URI" },
  { "format", 0, 0, G_OPTION_ARG_NONE, &wants_format, "Indent the output", NULL },
  { "c14n", 0, 0, G_OPTION_ARG_NONE, &wants_c14n, "Print canonical XML, with comments", NULL },
  { "html", 0, 0, G_OPTION_ARG_NONE, &is_html, "Read HTML", NULL },
  { "schema", 0, 0, G_OPTION_ARG_FILENAME, &schema_paths[FIRN_DOM_SCHEMA_XSD],
    "Validate against an XML Schema", "FILE" },
  { "relaxng", 0, 0, G_OPTION_ARG_FILENAME, &schema_paths[FIRN_DOM_SCHEMA_RELAX_NG],
    "Validate against a RELAX NG schema", "FILE" },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
    "Replace this file with the output, if all goes well", "FILE" },
  { "noout", 0, 0, G_OPTION_ARG_NONE, &is_quiet, "Only check the documents", NULL },
  { "stats", 0, 0, G_OPTION_ARG_NONE, &wants_stats, "Report what became of the nodes", NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "FILE..." },
  G_OPTION_ENTRY_NULL,
};

static Status
report (Status status, const GError *error)
{
  g_printerr ("%s\n", error->message);
  return status;
}

static Status
refuse_usage (const char *message)
{
  g_printerr ("firn-xml: %s\nUsage: firn-xml [OPTION...] FILE...; --help lists the options\n",
              message);
  return STATUS_BAD_USAGE;
}

static Status
read_options (int argc, char **argv)
{
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (
      options, "Parses XML documents and prints them as UTF-8. A FILE of - is standard input.");
  g_option_context_add_main_entries (options, entries, NULL);

  if (!g_option_context_parse (options, &argc, &argv, &error))
    return refuse_usage (error->message);
  if (paths == NULL)
    return refuse_usage ("No file was given");
  if (wants_c14n && (wants_format || query.expression != NULL))
    return refuse_usage ("--c14n does not go with --format or --xpath");
  if (output_path != NULL && query.expression == NULL && paths[1] != NULL)
    return refuse_usage ("--output takes only one document");
  if (is_quiet && output_path != NULL)
    return refuse_usage ("--noout does not go with --output");

  query.flags = wants_format ? FIRN_DOM_WRITE_INDENT : FIRN_DOM_WRITE_PLAIN;
  if (query.expression != NULL)
    query.xpath =
        firn_dom_xpath_new (query.expression, (const char *const *) query.namespaces, &error);

  return error != NULL ? report (STATUS_BAD_USAGE, error) : STATUS_OK;
}

static Status
load_schemas (void)
{
  g_autoptr (GError) error = NULL;

  for (guint kind = 0; kind < G_N_ELEMENTS (schemas) && error == NULL; kind++)
    if (schema_paths[kind] != NULL)
      {
        g_autoptr (GFile) file = g_file_new_for_path (schema_paths[kind]);
        g_autoptr (FirnDomNode) document = firn_dom_parse_file (file, NULL, &error);

        schemas[kind] = document != NULL ? firn_dom_schema_new (kind, document, &error) : NULL;
      }

  return error != NULL ? report (STATUS_BAD_SCHEMA, error) : STATUS_OK;
}

static Status
validate (FirnDomNode *document, const char *name)
{
  g_autoptr (GError) error = NULL;

  for (guint kind = 0; kind < G_N_ELEMENTS (schemas); kind++)
    if (schemas[kind] != NULL && !firn_dom_schema_validate (schemas[kind], document, &error))
      return report (STATUS_INVALID, error);

  if (schemas[FIRN_DOM_SCHEMA_XSD] != NULL || schemas[FIRN_DOM_SCHEMA_RELAX_NG] != NULL)
    g_printerr ("%s validates\n", name);

  return STATUS_OK;
}

static Status
print_document (FirnDomNode *document, GString *output)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *xml =
      wants_c14n ? firn_dom_node_canonicalize (document, FIRN_DOM_CANONICAL_COMMENTS, &error)
                 : firn_dom_node_serialize (document, query.flags, NULL);

  if (error != NULL)
    return report (STATUS_BAD_DOCUMENT, error);

  g_string_append (output, xml);
  return STATUS_OK;
}

/* The first that is a failure. */
static Status
combine (Status first, Status second)
{
  return first != STATUS_OK ? first : second;
}

static Status
process (const char *path, GString *output)
{
  g_autofree char *name =
      g_filename_display_name (g_str_equal (path, "-") ? "(standard input)" : path);
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomNode) document = load_document (path, name, is_html, &error);
  Status status;

  if (document == NULL)
    return report (STATUS_BAD_DOCUMENT, error);

  for (const char *const *warning = firn_dom_node_get_warnings (document); *warning != NULL;
       warning++)
    g_printerr ("%s\n", *warning);

  status = validate (document, name);
  if (query.xpath != NULL)
    return combine (status, run_query (&query, document, name, output));

  return is_quiet ? status : combine (status, print_document (document, output));
}

static Status
flush_output (GString *output)
{
  gboolean is_written =
      fwrite (output->str, 1, output->len, stdout) == output->len && fflush (stdout) == 0;

  if (!is_written)
    g_printerr ("firn-xml: Cannot write the output: %s\n", g_strerror (errno));

  g_string_truncate (output, 0);
  return is_written ? STATUS_OK : STATUS_BAD_DOCUMENT;
}

static Status
process_all (void)
{
  gboolean saves = output_path != NULL && !g_str_equal (output_path, "-");
  g_autoptr (GFile) file = saves ? g_file_new_for_path (output_path) : NULL;
  g_autoptr (GString) output = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  Status status = STATUS_OK;

  for (char **path = paths; *path != NULL; path++)
    {
      status = combine (status, process (*path, output));
      if (!saves)
        status = combine (status, flush_output (output));
    }

  if (saves && status == STATUS_OK &&
      !firn_dom_replace_file (file, output->str, output->len, NULL, &error))
    {
      g_prefix_error (&error, "%s: ", g_file_peek_path (file));
      return report (STATUS_BAD_DOCUMENT, error);
    }

  return status;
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
  Status status;

  (void) setlocale (LC_ALL, "");
  status = read_options (argc, argv);
  if (status == STATUS_OK)
    status = load_schemas ();
  if (status == STATUS_OK)
    status = process_all ();
  if (wants_stats)
    print_stats ();

  return status;
}

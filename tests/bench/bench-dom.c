/* SPDX-License-Identifier: MIT */

/* Workloads on documents. A file is in memory before timing starts, and its time is the median of
 * nine rounds. */

#include "firn-bench.h"

#include <firn/firn-dom.h>

typedef struct
{
  GBytes *bytes;
  FirnDomNode *document;
  Bench *bench;
} Input;

static FirnDomNode *
parse (GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  FirnDomNode *document = firn_dom_parse_bytes (bytes, NULL, &error);

  g_assert_no_error (error);
  return document;
}

static guint64
count_nodes_alive (void)
{
  FirnDomStats stats;

  firn_dom_get_stats (&stats);
  return stats.nodes_alive;
}

static gsize
count_bytes_in_use (void)
{

  FirnStats stats;

  firn_get_stats (&stats);
  return count_malloc_bytes () + stats.heap_bytes;
}

static void
parse_and_free (gconstpointer input)
{
  guint64 n_alive = count_nodes_alive ();

  firn_dom_node_unref (parse (((const Input *) input)->bytes));
  while (count_nodes_alive () > n_alive)
    firn_run_slice ();
}

static void
serialize (gconstpointer input)
{
  g_free (firn_dom_node_serialize (((const Input *) input)->document, FIRN_DOM_WRITE_PLAIN, NULL));
}

/* The prefix d stands for the root element's namespace. */
static void
query (gconstpointer data)
{
  const Input *input = data;
  const char *uri =
      firn_dom_node_get_namespace_uri (firn_dom_node_get_document_element (input->document));
  g_autofree char *binding = g_strconcat ("d=", uri, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomXPath) xpath =
      firn_dom_xpath_new (input->bench->expression, (const char *[]){ binding, NULL }, &error);
  g_autoptr (FirnDomValue) value =
      xpath != NULL ? firn_dom_xpath_evaluate (xpath, input->document, NULL, &error) : NULL;

  g_assert_no_error (error);
  input->bench->check = firn_dom_value_get_n_nodes (value);
  g_clear_pointer (&value, firn_object_unref);
  while (firn_run_slice ())
    continue;
}

static void
run_rounds (Bench *bench, void (*round) (gconstpointer input))
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (bench->file);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, &error);
  g_autoptr (FirnDomNode) document = NULL;
  gsize bytes_before = count_bytes_in_use ();

  g_assert_no_error (error);
  document = parse (bytes);
  g_string_append_printf (bench->extra, " tree_bytes=%zu", count_bytes_in_use () - bytes_before);

  bench->total_ms = time_median_round (round, &(Input){ bytes, document, bench });

  for (FirnDomNode *node = document; node != NULL && bench->expression == NULL;
       node = firn_dom_node_get_following (node, NULL))
    bench->check += firn_dom_node_get_node_type (node) == FIRN_DOM_NODE_ELEMENT;
}

static void
run_parse (Bench *bench)
{
  run_rounds (bench, parse_and_free);
}

static void
run_serialize (Bench *bench)
{
  run_rounds (bench, serialize);
}

static void
run_xpath (Bench *bench)
{
  run_rounds (bench, query);
}

static FirnDomNode *
parse_million_elements (void)
{
  GString *xml = g_string_new ("<list>");
  g_autoptr (GBytes) bytes = NULL;

  for (guint i = 0; i < 333333; i++)
    g_string_append_printf (xml, "<item id='%u'><name>text</name><empty/></item>", i);
  g_string_append (xml, "</list>");

  bytes = g_string_free_to_bytes (xml);
  return parse (bytes);
}

static void
run_drop (Bench *bench)
{
  FirnDomNode *document = parse_million_elements ();
  gint64 start = g_get_monotonic_time ();

  firn_dom_node_unref (document);
  note_pause (bench, start);

  while (count_nodes_alive () > 0 && ms_since (start) < 10000)
    {
      gint64 iteration_start = g_get_monotonic_time ();

      g_main_context_iteration (NULL, FALSE);
      note_pause (bench, iteration_start);
    }

  bench->total_ms = ms_since (start);
  bench->check = count_nodes_alive ();
}

const Workload dom_workloads[] = {
  { .name = "xml-parse", .run = run_parse, .needs_file = TRUE },
  { .name = "xml-serialize", .run = run_serialize, .needs_file = TRUE },
  { .name = "xml-xpath", .run = run_xpath, .needs_file = TRUE, .needs_expression = TRUE },
  { .name = "dom-drop", .run = run_drop },
  { 0 },
};

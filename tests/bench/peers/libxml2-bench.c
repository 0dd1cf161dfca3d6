/* SPDX-License-Identifier: MIT */

/* The document workloads on libxml2's own tree. Usage: libxml2-bench WORKLOAD FILE */

#include "firn-bench.h"

#include <libxml/parser.h>

typedef struct
{
  char *text;
  gsize length;
  xmlDoc *document;
} Input;

static xmlDoc *
parse (const Input *input)
{
  return xmlReadMemory (input->text, (int) input->length, NULL, NULL, XML_PARSE_NONET);
}

static void
parse_and_free (gconstpointer input)
{
  xmlFreeDoc (parse (input));
}

static void
serialize (gconstpointer input)
{
  xmlChar *output;
  int size;

  xmlDocDumpMemoryEnc (((const Input *) input)->document, &output, &size, "UTF-8");
  xmlFree (output);
}

int
main (int argc, char **argv)
{
  Input input;
  gsize tree_bytes;

  if (argc != 3 || !g_file_get_contents (argv[2], &input.text, &input.length, NULL))
    return 2;

  tree_bytes = count_malloc_bytes ();
  input.document = parse (&input);
  tree_bytes = count_malloc_bytes () - tree_bytes;

  g_print (
      "%s total_ms=%.3f tree_bytes=%zu\n", argv[1],
      time_median_round (g_str_equal (argv[1], "xml-parse") ? parse_and_free : serialize, &input),
      tree_bytes);
  return 0;
}

/* SPDX-License-Identifier: MIT */

/* The document workloads on libxml2's own tree. Usage: libxml2-bench WORKLOAD FILE [EXPRESSION] */

#include "firn-bench.h"

#include <libxml/parser.h>
#include <libxml/xpathInternals.h>

typedef struct
{
  char *text;
  gsize length;
  xmlDoc *document;
  xmlXPathContext *context;
  const char *expression;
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

static void
query (gconstpointer data)
{
  const Input *input = data;

  xmlXPathFreeObject (xmlXPathEval ((const xmlChar *) input->expression, input->context));
}

/* With the elements numbered, which is libxml2 at its fastest. */
static void
prepare_query (Input *input, const char *expression)
{
  const xmlNs *space = xmlDocGetRootElement (input->document)->ns;

  input->expression = expression;
  input->context = xmlXPathNewContext (input->document);
  input->context->node = (xmlNode *) input->document;
  xmlXPathOrderDocElems (input->document);
  if (space != NULL)
    xmlXPathRegisterNs (input->context, (const xmlChar *) "d", space->href);
}

int
main (int argc, char **argv)
{
  Input input;
  gsize tree_bytes;

  if (argc < 3 || !g_file_get_contents (argv[2], &input.text, &input.length, NULL))
    return 2;

  tree_bytes = count_malloc_bytes ();
  input.document = parse (&input);
  tree_bytes = count_malloc_bytes () - tree_bytes;
  if (argc > 3)
    prepare_query (&input, argv[3]);

  g_print ("%s total_ms=%.3f tree_bytes=%zu\n", argv[1],
           time_median_round (g_str_equal (argv[1], "xml-parse") ? parse_and_free
                              : argc > 3                         ? query
                                                                 : serialize,
                              &input),
           tree_bytes);
  return 0;
}

/* SPDX-License-Identifier: MIT */

/* Streaming. Each record is built as a tree of its own, and nothing is built between them. */

#include "io/firn-dom-parser-private.h"

typedef struct
{
  guint depth;
  FirnDomSaxNamespace declaration;
} OuterNamespace;

static gboolean
is_record (const char *wanted, const xmlChar *prefix, const xmlChar *local)
{
  return xmlStrQEqual (strchr (wanted, ':') != NULL ? prefix : NULL, local,
                       (const xmlChar *) wanted);
}

/* So that a prefix in a query or in a value means what it did. */
static void
add_outer_namespaces (FirnDomParser *parser,
                      const FirnDomSaxNamespace **namespaces,
                      int *n_namespaces)
{
  g_autoptr (GHashTable) prefixes = g_hash_table_new (NULL, NULL); /* which libxml2 has interned */
  GArray *all = g_array_append_vals (g_array_set_size (parser->record_namespaces, 0), *namespaces,
                                     *n_namespaces);

  for (int i = 0; i < *n_namespaces; i++)
    g_hash_table_add (prefixes, (gpointer) (*namespaces)[i].prefix);

  for (guint i = parser->outer_namespaces->len; i > 0; i--)
    {
      const FirnDomSaxNamespace *outer =
          &g_array_index (parser->outer_namespaces, OuterNamespace, i - 1).declaration;

      if (g_hash_table_add (prefixes, (gpointer) outer->prefix))
        g_array_append_vals (all, outer, 1);
    }

  *namespaces = (const FirnDomSaxNamespace *) (gpointer) all->data;
  *n_namespaces = (int) all->len;
}

/* Returns whether this element is not to be built. A record gets more declarations. */
gboolean
firn_dom_records_skip (FirnDomParser *parser,
                       const xmlChar *prefix,
                       const xmlChar *local,
                       const FirnDomSaxNamespace **namespaces,
                       int *n_namespaces)
{
  if (parser->record != NULL)
    return FALSE;

  if (parser->outer_namespaces == NULL)
    {
      firn_dom_subset_end (parser);
      parser->parent = NULL;
      parser->outer_namespaces = g_array_new (FALSE, FALSE, sizeof (OuterNamespace));
      parser->record_namespaces = g_array_new (FALSE, FALSE, sizeof (FirnDomSaxNamespace));
    }

  if (!is_record (parser->request.record_name, prefix, local))
    {
      for (int i = 0; i < *n_namespaces; i++)
        g_array_append_vals (parser->outer_namespaces,
                             &(OuterNamespace){ parser->depth, (*namespaces)[i] }, 1);
      return TRUE;
    }

  if (parser->outer_namespaces->len > 0)
    add_outer_namespaces (parser, namespaces, n_namespaces);

  parser->tree = firn_dom_tree_new (&parser->document->parent.node);
  return FALSE;
}

/* From here on, the record holds the tree. */
void
firn_dom_records_begin (FirnDomParser *parser, FirnDomNode *element)
{
  parser->tree->root = element;
  parser->record = firn_ref (element);
  firn_unref (parser->tree);
}

/* For a record, or an element around records. */
void
firn_dom_records_end_element (FirnDomParser *parser)
{
  g_autoptr (FirnDomNode) record = g_steal_pointer (&parser->record);
  GArray *outer = parser->outer_namespaces;

  while (outer->len > 0 &&
         g_array_index (outer, OuterNamespace, outer->len - 1).depth == parser->depth)
    g_array_set_size (outer, outer->len - 1);

  if (record == NULL)
    return;

  parser->parent = NULL;
  parser->tree = NULL;
  firn_dom_count_nodes_made (parser->n_nodes);
  parser->n_nodes = 0;

  parser->was_stopped = !parser->request.record_function (record, parser->request.record_data);
  if (parser->was_stopped)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT, "No more records are wanted");
}

/* SPDX-License-Identifier: MIT */

/* Parsing in one call. */

#include "io/firn-dom-parser-private.h"
#include "io/firn-dom-writer-private.h"

/**
 * firn_dom_parse_stream:
 * @stream: the XML, in any encoding that it declares; it is read to its end and left open
 * @name: (nullable): what to call it in messages
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Parses a document. No external entity or DTD is read. An error in the XML is a [error@Error]
 * whose message starts with the name, line and column; an error in reading is the stream's own.
 *
 * Parsing is a safe point.
 *
 * Returns: (transfer full): the document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_parse_stream (GInputStream *stream,
                       const char *name,
                       GCancellable *cancellable,
                       GError **error)
{
  g_return_val_if_fail (G_IS_INPUT_STREAM (stream), NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);

  return firn_dom_parse (
      &(FirnDomRequest){ .stream = stream, .name = name, .cancellable = cancellable }, error);
}

/**
 * firn_dom_parse_bytes:
 * @bytes: the XML
 * @name: (nullable): what to call it in messages
 * @error: return location for an error
 *
 * Parses a document from memory, as [func@parse_stream] does.
 *
 * Returns: (transfer full): the document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_parse_bytes (GBytes *bytes, const char *name, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  return firn_dom_parse (&(FirnDomRequest){ .bytes = bytes, .name = name }, error);
}

/**
 * firn_dom_parse_file:
 * @file: the file
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Parses a document from a file, as [func@parse_stream] does.
 *
 * Returns: (transfer full): the document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_parse_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);

  return firn_dom_parse (&(FirnDomRequest){ .file = file, .cancellable = cancellable }, error);
}

/* A start tag that declares all that is in scope. */
static GString *
open_wrapper (const FirnDomNode *element)
{
  GString *xml = g_string_new ("<" FIRN_DOM_WRAPPER);

  if (element != NULL)
    {
      g_autoptr (GPtrArray) bindings = firn_dom_list_bindings (element);

      for (guint i = 0; i < bindings->len; i++)
        {
          const FirnDomName *binding = bindings->pdata[i];

          g_string_append_printf (xml, " xmlns%s%s=", *binding->local != '\0' ? ":" : "",
                                  binding->local);
          firn_dom_write_quoted (xml, binding->uri);
        }
    }

  return g_string_append_c (xml, '>');
}

/**
 * firn_dom_node_parse_fragment:
 * @context: the node whose children these could be
 * @xml: any balanced content, in UTF-8
 * @error: return location for an error
 *
 * Parses content with the namespaces that are in scope at a node. It inserts nothing. This is a safe point.
 *
 * Returns: (transfer full): a fragment of that node's document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_parse_fragment (FirnDomNode *context, const char *xml, GError **error)
{
  g_autoptr (FirnDomNode) fragment = NULL;
  g_autoptr (FirnDomNode) parsed = NULL;
  g_autoptr (GBytes) bytes = NULL;
  FirnDomRequest request = { .name = "(fragment)" };
  FirnDomNode *wrapper;
  GString *wrapped;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (context) && xml != NULL, NULL);

  wrapped = open_wrapper (context->type == FIRN_DOM_NODE_ELEMENT ? context : context->parent);
  request.n_hidden_columns = (int) g_utf8_strlen (wrapped->str, -1);
  g_string_append (wrapped, xml);
  g_string_append (wrapped, "</" FIRN_DOM_WRAPPER ">");
  bytes = g_string_free_to_bytes (wrapped);
  request.bytes = bytes;
  fragment = firn_dom_node_create_document_fragment (firn_dom_node_get_document (context));
  parsed = firn_dom_parse (&request, error);
  if (parsed == NULL)
    return NULL;

  wrapper = firn_dom_first_child (parsed);
  while (firn_dom_first_child (wrapper) != NULL)
    firn_dom_node_append_child (fragment, firn_dom_first_child (wrapper), NULL);

  return g_steal_pointer (&fragment);
}

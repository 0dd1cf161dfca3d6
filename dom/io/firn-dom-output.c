/* SPDX-License-Identifier: MIT */

/* Writing to a string, a stream or a file. */

#include "io/firn-dom-file-private.h"
#include "io/firn-dom-output-private.h"

/**
 * firn_dom_node_serialize:
 * @node: a node
 * @flags: how to lay it out
 * @length: (out) (optional): the length of the result in bytes
 *
 * Writes a node and all within it as XML in UTF-8, declaring whatever namespaces are missing.
 * A document starts with an XML declaration.
 *
 * Returns: (transfer full): the XML
 */
char *
firn_dom_node_serialize (FirnDomNode *node, FirnDomWriteFlags flags, gsize *length)
{
  GString *xml;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  xml = firn_dom_serialize (node, flags, NULL);
  if (length != NULL)
    *length = xml->len;

  return g_string_free (xml, FALSE);
}

static GBytes *
encode (FirnDomNode *node, FirnDomWriteFlags flags, const char *encoding, GError **error)
{
  g_autoptr (GString) xml = NULL;
  FirnDomEncoder encoder;
  GBytes *bytes;

  if (node->type == FIRN_DOM_NODE_DOCUMENT && firn_dom_node_get_document_element (node) == NULL)
    {
      firn_dom_refuse (error, FIRN_DOM_ERROR_HIERARCHY, "The document has no root element");
      return NULL;
    }

  if (encoding == NULL || g_ascii_strcasecmp (encoding, "UTF-8") == 0)
    return g_string_free_to_bytes (firn_dom_serialize (node, flags, NULL));
  if (!firn_dom_encoder_init (&encoder, encoding, error))
    return NULL;

  xml = firn_dom_serialize (node, flags, &encoder);
  bytes = firn_dom_encoder_convert (&encoder, xml, error);
  firn_dom_encoder_clear (&encoder);
  return bytes;
}

/**
 * firn_dom_node_write:
 * @node: a node
 * @stream: where to write it; it is left open
 * @flags: how to lay it out
 * @encoding: (nullable): an encoding, or `NULL` for UTF-8
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Writes what [method@Node.serialize] would, in any encoding. A character that this lacks becomes a reference.
 * In a name or a comment it is an error, and nothing is written.
 *
 * Returns: `TRUE` on success
 */
gboolean
firn_dom_node_write (FirnDomNode *node,
                     GOutputStream *stream,
                     FirnDomWriteFlags flags,
                     const char *encoding,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GBytes) bytes = NULL;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && G_IS_OUTPUT_STREAM (stream), FALSE);

  bytes = encode (node, flags, encoding, error);
  return bytes != NULL &&
         g_output_stream_write_all (stream, g_bytes_get_data (bytes, NULL),
                                    g_bytes_get_size (bytes), NULL, cancellable, error);
}

/**
 * firn_dom_node_save:
 * @node: a node
 * @file: the file to make or to replace
 * @flags: how to lay it out
 * @encoding: (nullable): an encoding, or `NULL` for UTF-8
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Does what [method@Node.write] does, to a file. An old one is replaced at once, and only when all is
 * written; but as with `g_file_replace()`, one that has other hard links is overwritten in place.
 *
 * Returns: `TRUE` on success
 */
gboolean
firn_dom_node_save (FirnDomNode *node,
                    GFile *file,
                    FirnDomWriteFlags flags,
                    const char *encoding,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GBytes) bytes = NULL;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && G_IS_FILE (file), FALSE);

  bytes = encode (node, flags, encoding, error);
  return bytes != NULL && firn_dom_replace_file (file, g_bytes_get_data (bytes, NULL),
                                                 g_bytes_get_size (bytes), cancellable, error);
}

/* SPDX-License-Identifier: MIT */

/* Feeds libxml2, and turns what it reports into a GError. */

#include "io/firn-dom-parser-private.h"

#include <libxml/globals.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError LibxmlError;
#else
typedef xmlError LibxmlError;
#endif

/* Text at the limit, in UTF-16, with room for the markup around it. */
#define MAX_BYTES_PER_NODE (2 * (guint64) FIRN_DOM_MAX_TEXT_BYTES + 1000000)

/* Within an entity, the place is that of the reference in the document. */
char *
firn_dom_parser_locate (FirnDomParser *parser, const char *message)
{
  const xmlParserInput *input = parser->context->inputNr > 0 ? parser->context->inputTab[0] : NULL;
  g_autofree char *located =
      g_strdup_printf ("%s:%d:%d: %s", parser->name, input != NULL ? input->line : 1,
                       input != NULL ? input->col : 1, message);

  return g_utf8_make_valid (located, -1);
}

void
firn_dom_parser_fail (FirnDomParser *parser, FirnDomError code, const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *located = NULL;
  va_list arguments;

  if (parser->error != NULL)
    return;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  located = firn_dom_parser_locate (parser, g_strchomp (g_strdelimit (message, "\n", ' ')));
  parser->error = g_error_new_literal (FIRN_DOM_ERROR, (int) code, located);
}

static gboolean
is_fatal (LibxmlError *error)
{
  if (error->domain == XML_FROM_NAMESPACE)
    return error->level >= XML_ERR_ERROR && error->code != XML_WAR_NS_URI;

  return error->level == XML_ERR_FATAL;
}

/* Old versions take bytes that they cannot decode for the end of the file. */
static const char *
get_encoding_fault (FirnDomParser *parser)
{
#if LIBXML_VERSION < 21200
  const xmlParserInput *input = parser->context->input;

  if (parser->encoding_fault == NULL && input != NULL && input->cur >= input->end &&
      input->buf != NULL && input->buf->raw != NULL && xmlBufUse (input->buf->raw) > 0)
    return "Invalid bytes for the document's encoding";
#endif

  return parser->encoding_fault;
}

static void
note_error (void *context, LibxmlError *error)
{
  FirnDomParser *parser = ((xmlParserCtxt *) context)->_private;
  const char *cause = get_encoding_fault (parser);

  if (cause == NULL)
    cause = error->message != NULL ? error->message : "Malformed XML";
  if (is_fatal (error))
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "%s", cause);
}

#if LIBXML_VERSION < 21300
/* Decoding runs ahead of parsing, and its errors come with no context. The one that follows when
 * the text runs out has the place. Any others are those of a stream or a finalizer. */
static void
note_decoding_error (void *data, LibxmlError *error)
{
  FirnDomParser *parser = data;

  if (error->ctxt == NULL && error->domain == XML_FROM_I18N && parser->encoding_fault == NULL)
    parser->encoding_fault = g_strdup (error->message);
}
#endif

/* libxml2 holds a whole tag, comment or CDATA section before any callback can refuse it. */
static void
check_unfinished_node (FirnDomParser *parser)
{
  if (parser->bytes_read - parser->bytes_read_at_node > MAX_BYTES_PER_NODE)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT,
                          "A node is longer than the limit of %d bytes", FIRN_DOM_MAX_TEXT_BYTES);

#if LIBXML_VERSION < 21200
  /* Its searches of these are quadratic. One array has five places an entry and room to double, and
   * the other two places. */
  if (parser->context->maxatts > 3 * 5 * FIRN_DOM_MAX_ATTRIBUTES ||
      parser->context->nsNr > 2 * FIRN_DOM_MAX_ATTRIBUTES)
    firn_dom_parser_fail (
        parser, FIRN_DOM_ERROR_LIMIT,
        "An element has, with the namespaces in scope, more than the limit of %d attributes",
        FIRN_DOM_MAX_ATTRIBUTES);
#endif
}

static int
read_source (void *data, char *buffer, int size)
{
  FirnDomParser *parser = data;
  gsize length = 0;

  check_unfinished_node (parser);
  if (parser->error != NULL)
    return -1;

  /* libxml2 tells the encoding from its first read, so a short one will not do. */
  if (parser->stream != NULL && !g_input_stream_read_all (parser->stream, buffer, size, &length,
                                                          parser->cancellable, &parser->error))
    {
      g_prefix_error (&parser->error, "%s: ", parser->name);
      return -1;
    }

  if (parser->stream == NULL && parser->bytes_read < parser->n_bytes)
    {
      length = MIN ((gsize) size, parser->n_bytes - parser->bytes_read);
      memcpy (buffer, parser->bytes + parser->bytes_read, length);
    }

#if LIBXML_VERSION < 21200
  /* As in later versions, a byte-order mark outranks a declaration that the editor left behind. */
  if (parser->bytes_read == 0 && length >= 3 && memcmp (buffer, "\xef\xbb\xbf", 3) == 0)
    parser->context->options |= XML_PARSE_IGNORE_ENC;
#endif

  parser->bytes_read += length;
  return (int) length;
}

/* libxml2 takes a NUL after the root element for the end of the file. */
static void
end_document (void *context)
{
  xmlParserCtxt *libxml = context;
  FirnDomParser *parser = libxml->_private;

  if (get_encoding_fault (parser) != NULL)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "%s", get_encoding_fault (parser));
  else if (libxml->input != NULL && libxml->input->cur < libxml->input->end)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED,
                          "Extra content at the end of the document");
  else if (parser->unknown_entity != NULL)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_ENTITY,
                          "The entity “%s” is not declared, and could not be kept",
                          parser->unknown_entity);

  parser->document->is_standalone = libxml->myDoc != NULL && libxml->myDoc->standalone == 1;
}

static void
begin_document (void *context)
{
  xmlSAX2StartDocument (context);

#if LIBXML_VERSION >= 21200
  /* Firn's own limit comes first, so that every version refuses the same documents. */
  xmlCtxtSetMaxAmplification (context, G_MAXUINT);
#endif
}

static void
run_libxml (FirnDomParser *parser)
{
#if LIBXML_VERSION >= 21300
  xmlCtxtSetErrorHandler (parser->context, note_error, parser->context);
#else
  /* This handler is the calling thread's alone. */
  xmlStructuredErrorFunc old_handler = xmlStructuredError;
  void *old_data = xmlStructuredErrorContext;

  parser->context->sax->serror = note_error;
  xmlSetStructuredErrorFunc (parser, note_decoding_error);
#endif

  /* What comes back holds only the entities. */
  xmlDoc *skeleton =
      xmlCtxtReadIO (parser->context, read_source, NULL, parser, NULL, NULL, FIRN_DOM_OPTIONS);

#if LIBXML_VERSION < 21300
  xmlSetStructuredErrorFunc (old_data, old_handler);
#endif

  if (skeleton == NULL || parser->depth > 0)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "The document could not be parsed");
  xmlFreeDoc (skeleton);
}

static xmlParserCtxt *
new_context (FirnDomParser *parser)
{
  static gsize is_initialized;
  xmlParserCtxt *context;

  if (g_once_init_enter (&is_initialized))
    {
      xmlInitParser ();
      g_once_init_leave (&is_initialized, 1);
    }

  context = xmlNewParserCtxt ();
  if (context == NULL)
    g_error ("Out of memory: cannot make an XML parser");

  context->_private = parser;
  context->sax->startDocument = begin_document;
  context->sax->endDocument = end_document;
  firn_dom_builder_install (context->sax);
  firn_dom_entities_install (context->sax);
  firn_dom_subset_install (context->sax);
  return context;
}

static FirnDomNode *
parse (FirnDomParser *parser, GError **error)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  g_autoptr (GString) text = g_string_sized_new (256);
  g_autoptr (GString) subset = g_string_new (NULL);

  parser->document = (FirnDomDocument *) document;
  parser->tree = firn_dom_tree_of (document);
  parser->parent = document;
  parser->text = text;
  parser->subset = subset;
  parser->context = new_context (parser);

  run_libxml (parser);

  if (parser->doctype != NULL && subset->len > 0)
    parser->doctype->internal_subset = g_strdup (subset->str);

  firn_dom_count_nodes_made (parser->n_nodes);
  xmlFreeParserCtxt (parser->context);
  g_clear_pointer (&parser->entities_warned_of, g_hash_table_unref);
  g_free (parser->unknown_entity);
  g_free (parser->encoding_fault);

  if (parser->error == NULL)
    return g_steal_pointer (&document);

  g_propagate_error (error, parser->error);
  return NULL;
}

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

  return parse (&(FirnDomParser){ .name = name != NULL ? name : "(stream)",
                                  .stream = stream,
                                  .cancellable = cancellable },
                error);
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

  return parse (&(FirnDomParser){ .name = name != NULL ? name : "(bytes)",
                                  .bytes = g_bytes_get_data (bytes, NULL),
                                  .n_bytes = g_bytes_get_size (bytes) },
                error);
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
  g_autoptr (GFileInputStream) stream = NULL;
  g_autofree char *name = NULL;

  g_return_val_if_fail (G_IS_FILE (file), NULL);

  stream = g_file_read (file, cancellable, error);
  if (stream == NULL)
    return NULL;

  name = g_file_get_parse_name (file);
  return firn_dom_parse_stream (G_INPUT_STREAM (stream), name, cancellable, error);
}

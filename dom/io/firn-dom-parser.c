/* SPDX-License-Identifier: MIT */

/* Feeds libxml2, and turns what it reports into a GError. */

#include "io/firn-dom-parser-private.h"

#define BYTES_PER_PROGRESS ((guint64) 256 * 1024)

/* Text at the limit, in UTF-16, with room for the markup around it. */
#define MAX_BYTES_PER_NODE (2 * (guint64) FIRN_DOM_MAX_TEXT_BYTES + 1000000)

/* Within an entity, the place is that of the reference in the document. */
static char *
locate (FirnDomParser *parser, const char *message)
{
  const xmlParserInput *input =
      parser->context != NULL && parser->context->inputNr > 0 ? parser->context->inputTab[0] : NULL;
  int line = input != NULL ? input->line : 1;
  int column = input != NULL ? input->col - (line == 1 ? parser->request.n_hidden_columns : 0) : 1;
  g_autofree char *located =
      g_strdup_printf ("%s:%d:%d: %s", parser->request.name, line, MAX (column, 1), message);

  return g_utf8_make_valid (located, -1);
}

void
firn_dom_parser_warn_once (FirnDomParser *parser, const char *format, ...)
{
  char *message;
  va_list arguments;

  if (parser->warnings_given == NULL)
    {
      parser->warnings_given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      parser->document->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
    }

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (g_hash_table_add (parser->warnings_given, message))
    g_ptr_array_add (parser->document->warnings, locate (parser, message));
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

  located = locate (parser, g_strchomp (g_strdelimit (message, "\n", ' ')));
  parser->error = g_error_new_literal (FIRN_DOM_ERROR, (int) code, located);
}

static gboolean
is_fatal (FirnDomLibxmlError *error)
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

static const char *
reword (const FirnDomParser *parser, FirnDomLibxmlError *error)
{
  gboolean is_fragment = parser->request.n_hidden_columns > 0;

  if (error->message == NULL)
    return "Malformed XML";
  if (g_str_has_prefix (error->message, "xmlParseEntityRef: no name"))
    return "An & that begins no reference must be written as &amp;";
  if (is_fragment && error->code == XML_ERR_TAG_NAME_MISMATCH &&
      g_strcmp0 (error->str2, FIRN_DOM_WRAPPER) == 0)
    return "The fragment ends with an element still open";
  if (is_fragment && error->code == XML_ERR_TAG_NAME_MISMATCH &&
      g_strcmp0 (error->str1, FIRN_DOM_WRAPPER) == 0)
    return "The fragment closes an element that it has not opened";

  return error->message;
}

static void
note_error (void *context, FirnDomLibxmlError *error)
{
  FirnDomParser *parser = ((xmlParserCtxt *) context)->_private;
  const char *cause = get_encoding_fault (parser);
  const char *external = firn_dom_resolver_get_uri (parser, error->file);

  if (cause == NULL)
    cause = reword (parser, error);
  if (is_fatal (error) && external != NULL)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "In %s:%d: %s", external, error->line,
                          cause);
  else if (is_fatal (error))
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "%s", cause);
}

/* In old versions decoding runs ahead of parsing, and its errors come with no context. The one that follows when
 * the text runs out has the place. Any others are those of a stream or a finalizer. */
static void
note_decoding_error (void *data, FirnDomLibxmlError *error)
{
  FirnDomParser *parser = data;

  if (error->ctxt == NULL && error->domain == XML_FROM_I18N && parser->encoding_fault == NULL)
    parser->encoding_fault = g_strdup (error->message);
}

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

/* Returns the number of bytes, or -1 after a failure. */
int
firn_dom_parser_read (void *data, char *buffer, int size)
{
  FirnDomParser *parser = data;
  const FirnDomRequest *request = &parser->request;
  gsize length = 0;

  if (parser->error != NULL ||
      g_cancellable_set_error_if_cancelled (request->cancellable, &parser->error))
    return -1;

  /* libxml2 tells the encoding from its first read, so a short one will not do. */
  if (request->stream != NULL && !g_input_stream_read_all (request->stream, buffer, size, &length,
                                                           request->cancellable, &parser->error))
    {
      g_prefix_error (&parser->error, "%s: ", request->name);
      return -1;
    }

  if (request->stream == NULL && parser->bytes_read < parser->size)
    {
      length = MIN ((gsize) size, parser->size - parser->bytes_read);
      memcpy (buffer, (const char *) g_bytes_get_data (request->bytes, NULL) + parser->bytes_read,
              length);
    }

  parser->bytes_read += length;
  if (request->progress != NULL && parser->bytes_read % BYTES_PER_PROGRESS < length)
    request->progress ((goffset) parser->bytes_read, (goffset) parser->size,
                       request->progress_data);

  return (int) length;
}

static int
read_xml (void *data, char *buffer, int size)
{
  FirnDomParser *parser = data;
  int length;

  check_unfinished_node (parser);
  length = firn_dom_parser_read (parser, buffer, size);

#if LIBXML_VERSION < 21200
  /* As in later versions, a byte-order mark outranks a declaration that the editor left behind. */
  if (length >= 3 && parser->bytes_read == (guint64) length &&
      memcmp (buffer, "\xef\xbb\xbf", 3) == 0)
    parser->context->options |= XML_PARSE_IGNORE_ENC;
#endif

  return length;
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
set_up_context (FirnDomParser *parser)
{
  xmlParserCtxt *context = xmlNewParserCtxt ();

  if (context == NULL)
    g_error ("Out of memory: cannot make an XML parser");

  parser->context = context;
  context->_private = parser;
  context->sax->startDocument = begin_document;
  context->sax->endDocument = end_document;
  firn_dom_builder_install (context->sax);
  firn_dom_entities_install (context->sax);
  firn_dom_subset_install (context->sax);

  /* HUGE lifts libxml2's limits, which differ by version; Firn keeps its own. */
  parser->options = XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE;
#if LIBXML_VERSION >= 21300
  parser->options |= parser->request.resolver == NULL ? XML_PARSE_NO_XXE : 0;
  xmlCtxtSetErrorHandler (context, note_error, context);
#else
  context->sax->serror = note_error;
#endif

  if (parser->request.resolver != NULL)
    firn_dom_resolver_install (parser);
}

static void
parse_xml (FirnDomParser *parser)
{
  xmlDoc *skeleton; /* holds only the entities */

  set_up_context (parser);
  skeleton = xmlCtxtReadIO (parser->context, read_xml, NULL, parser, NULL, NULL, parser->options);
  if (skeleton == NULL || parser->depth > 0)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "The document could not be parsed");

  firn_dom_subset_end (parser);

  xmlFreeDoc (skeleton);
  xmlFreeParserCtxt (parser->context);
}

static void
clear_parser (FirnDomParser *parser)
{
  g_string_free (parser->text, TRUE);
  g_string_free (parser->subset, TRUE);
  g_clear_pointer (&parser->warnings_given, g_hash_table_unref);
  g_clear_pointer (&parser->externals, g_ptr_array_unref);
  g_clear_pointer (&parser->outer_namespaces, g_array_unref);
  g_clear_pointer (&parser->record_namespaces, g_array_unref);
  firn_clear (&parser->record);
  firn_clear (&parser->doctype);
  g_free (parser->unknown_entity);
  g_free (parser->encoding_fault);
}

static FirnDomNode *
run (FirnDomParser *parser, GError **error)
{
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  const FirnDomRequest *request = &parser->request;
  FirnDomLibxmlScope scope = { .on_error = note_decoding_error,
                               .open = firn_dom_resolver_open,
                               .data = parser };

  parser->document = (FirnDomDocument *) document;
  parser->document->source = g_strdup (request->name);
  parser->document->uri = request->file != NULL ? g_file_get_uri (request->file) : NULL;
  parser->tree = firn_dom_tree_of (document);
  parser->parent = document;
  parser->text = g_string_sized_new (256);
  parser->subset = g_string_new (NULL);

  firn_dom_libxml_enter (&scope);
  (request->is_html ? firn_dom_html_parse : parse_xml) (parser);
  firn_dom_libxml_leave (&scope);
  firn_dom_count_nodes_made (parser->n_nodes);
  clear_parser (parser);

  if (parser->was_stopped)
    g_clear_error (&parser->error);

  if (parser->error != NULL)
    {
      g_propagate_error (error, parser->error);
      return NULL;
    }

  if (request->progress != NULL)
    request->progress ((goffset) parser->bytes_read, (goffset) parser->size,
                       request->progress_data);

  return g_steal_pointer (&document);
}

static guint64
measure_file (GFileInputStream *stream)
{
  g_autoptr (GFileInfo) info =
      g_file_input_stream_query_info (stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, NULL, NULL);

  return info != NULL ? g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE) : 0;
}

FirnDomNode *
firn_dom_parse (const FirnDomRequest *request, GError **error)
{
  g_autoptr (GFileInputStream) stream = NULL;
  g_autofree char *name = NULL;
  FirnDomParser parser = { .request = *request };

  if (request->file != NULL)
    {
      stream = g_file_read (request->file, request->cancellable, error);
      if (stream == NULL)
        return NULL;

      parser.request.stream = G_INPUT_STREAM (stream);
      name = g_file_get_parse_name (request->file);
      parser.request.name = name;
    }

  if (parser.request.name == NULL)
    parser.request.name = request->bytes != NULL ? "(bytes)" : "(stream)";

  if (request->bytes != NULL)
    parser.size = g_bytes_get_size (request->bytes);
  else if (request->progress != NULL && G_IS_FILE_INPUT_STREAM (parser.request.stream))
    parser.size = measure_file (G_FILE_INPUT_STREAM (parser.request.stream));

  return run (&parser, error);
}

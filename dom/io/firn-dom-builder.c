/* SPDX-License-Identifier: MIT */

/* Builds nodes from the parser's content events. */

#include "io/firn-dom-parser-private.h"
#include "io/firn-dom-writer-private.h"

#include <libxml/catalog.h>
#include <libxml/valid.h>

/* Newer versions of libxml2 have dropped their input by the time that HTML's last elements are closed. */
static guint
get_line (const FirnDomParser *parser)
{
  const xmlParserInput *input = parser->context->input;

  return input != NULL ? MIN ((guint) input->line, FIRN_DOM_MAX_LINE) : 0;
}

static inline const FirnDomName *
get_name (FirnDomParser *parser, const xmlChar *uri, const xmlChar *prefix, const xmlChar *local)
{
  guint32 hash =
      (guint32) ((guintptr) local + 3 * (guintptr) prefix + 5 * (guintptr) uri) * 0x9e3779b1U;
  FirnDomCachedName *cached =
      &parser->name_cache[hash / (G_MAXUINT32 / FIRN_DOM_NAME_CACHE_SIZE + 1)];

  if (G_UNLIKELY (cached->local != local || cached->prefix != prefix || cached->uri != uri))
    *cached =
        (FirnDomCachedName){ local, prefix, uri,
                             firn_dom_names_intern (&parser->document->names, (const char *) uri,
                                                    (const char *) prefix, (const char *) local) };

  return cached->name;
}

/* Within the root every character is reported, so a node begins where the last event ended. */
static inline void
append_node (FirnDomParser *parser, FirnDomNode *node)
{
  node->line = parser->depth > 0 ? parser->line : get_line (parser);
  parser->n_nodes++;
  if (G_LIKELY (parser->parent != NULL))
    firn_dom_link (parser->parent, node, NULL);
  else
    firn_dom_records_begin (parser, node);
}

static inline void
end_event (FirnDomParser *parser)
{
  parser->line = get_line (parser);
  parser->bytes_read_at_node = parser->bytes_read;
}

/* Text comes in many pieces, and becomes a node when something else comes. */
static inline void
flush_text (FirnDomParser *parser)
{
  GString *text = parser->text;
  FirnDomNode *node;

  if (text->len == 0)
    return;

  node = firn_dom_leaf_alloc (parser->tree, FIRN_DOM_NODE_TEXT, NULL, text->str, text->len);
  append_node (parser, node);
  node->line = parser->text_line;
  text->len = 0;
}

void
firn_dom_builder_add (FirnDomParser *parser, FirnDomNode *node)
{
  flush_text (parser);
  append_node (parser, node);
  end_event (parser);
}

static gboolean
check_length (FirnDomParser *parser, gsize length, const char *what)
{
  if (G_LIKELY (length <= FIRN_DOM_MAX_TEXT_BYTES))
    return TRUE;

  firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT, "%s longer than the limit of %d bytes", what,
                        FIRN_DOM_MAX_TEXT_BYTES);
  return FALSE;
}

void
firn_dom_builder_add_leaf (FirnDomParser *parser,
                           FirnDomNodeType type,
                           const xmlChar *name,
                           const xmlChar *data,
                           gsize length)
{
  if (parser->parent == NULL)
    end_event (parser);
  else if (check_length (parser, length, "A node is"))
    firn_dom_builder_add (parser, firn_dom_leaf_alloc (parser->tree, type, (const char *) name,
                                                       (const char *) data, length));
}

static void
add_text (void *context, const xmlChar *characters, int length)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

  if (parser == NULL || !check_length (parser, parser->text->len + length, "The text is"))
    return;

  if (parser->text->len == 0)
    parser->text_line = parser->line;

  if (G_LIKELY (parser->parent != NULL))
    firn_dom_write (parser->text, (const char *) characters, length);
  end_event (parser);
}

static const char *
get_declared_uri (const FirnDomSaxNamespace *declaration)
{
  return declaration->uri != NULL ? (const char *) declaration->uri : "";
}

static const FirnDomName *
get_declaration_name (FirnDomParser *parser, const FirnDomSaxNamespace *declaration)
{
  const xmlChar *uri = (const xmlChar *) FIRN_DOM_XMLNS_NAMESPACE;
  const xmlChar *xmlns = (const xmlChar *) "xmlns";

  return declaration->prefix != NULL ? get_name (parser, uri, xmlns, declaration->prefix)
                                     : get_name (parser, uri, NULL, xmlns);
}

/* Defaults from the DTD multiply as entities do, so attributes are charged like them. */
static gboolean
check_element (FirnDomParser *parser, gsize n_attributes, gsize value_bytes)
{
  if (parser->depth >= FIRN_DOM_MAX_DEPTH)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT,
                          "Elements are nested deeper than the limit of %d levels",
                          FIRN_DOM_MAX_DEPTH);
  else if (n_attributes > FIRN_DOM_MAX_ATTRIBUTES)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT,
                          "An element has more than the limit of %d attributes",
                          FIRN_DOM_MAX_ATTRIBUTES);
  else
    return n_attributes == 0 ||
           (check_length (parser, value_bytes, "An element's attribute values are") &&
            firn_dom_entities_check_attributes (parser) &&
            firn_dom_entities_charge (parser, value_bytes + 4 * n_attributes));

  return FALSE;
}

static gboolean
is_legal_declaration (const FirnDomSaxNamespace *declaration)
{
  const char *prefix = (const char *) declaration->prefix;
  const char *uri = get_declared_uri (declaration);

  return (prefix == NULL && *uri == '\0') ||
         (*uri != '\0' && firn_dom_find_namespace_fault (uri, prefix) == NULL);
}

/* libxml2 does not hold what the DTD adds to the rules of namespaces. */
static gboolean
check_defaults (FirnDomParser *parser,
                const FirnDomSaxNamespace *namespaces,
                int n_namespaces,
                const FirnDomSaxAttribute *defaults,
                int n_defaults)
{
  gboolean are_legal = TRUE;

  for (int i = 0; i < n_namespaces; i++)
    are_legal &= is_legal_declaration (&namespaces[i]);
  for (int i = 0; i < n_defaults; i++)
    are_legal &=
        xmlValidateNameValue (defaults[i].local) && xmlStrchr (defaults[i].local, ':') == NULL;

  if (!are_legal)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED,
                          "A default attribute from the DTD breaks the rules of namespaces");

  return are_legal;
}

static inline gsize
measure_namespaces (const FirnDomSaxNamespace *namespaces, int n_namespaces)
{
  gsize n_bytes = 0;

  for (int i = 0; i < n_namespaces; i++)
    n_bytes += strlen (get_declared_uri (&namespaces[i]));

  return n_bytes;
}

static inline FirnDomNode *
make_element (FirnDomParser *parser,
              const FirnDomName *name,
              const FirnDomSaxNamespace *namespaces,
              int n_namespaces,
              const FirnDomSaxAttribute *attributes,
              int n_attributes,
              gsize value_bytes)
{
  gsize n_all = (gsize) n_namespaces + n_attributes;
  gsize offset = n_all * sizeof (FirnDomAttribute);
  FirnDomElement *element = firn_dom_element_alloc (
      parser->tree, name,
      offset + measure_namespaces (namespaces, n_namespaces) + value_bytes + n_all);

  for (int i = 0; i < n_namespaces; i++)
    offset = firn_dom_attribute_init (
        element->parsed, i, offset, get_declaration_name (parser, &namespaces[i]),
        get_declared_uri (&namespaces[i]), strlen (get_declared_uri (&namespaces[i])));
  for (int i = 0; i < n_attributes; i++)
    offset = firn_dom_attribute_init (
        element->parsed, (gsize) n_namespaces + i, offset,
        get_name (parser, attributes[i].uri, attributes[i].prefix, attributes[i].local),
        (const char *) attributes[i].value, attributes[i].value_end - attributes[i].value);

  element->parent.node.length = n_all;
  return &element->parent.node;
}

static void
start_element (void *context,
               const xmlChar *local,
               const xmlChar *prefix,
               const xmlChar *uri,
               int n_namespaces,
               const xmlChar **namespace_list,
               int n_attributes,
               int n_defaulted,
               const xmlChar **attribute_list)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  const FirnDomSaxNamespace *namespaces = (const FirnDomSaxNamespace *) namespace_list;
  const FirnDomSaxAttribute *attributes = (const FirnDomSaxAttribute *) attribute_list;
  gsize value_bytes = 0;

  for (int i = 0; i < n_attributes; i++)
    value_bytes += attributes[i].value_end - attributes[i].value;

  if (parser == NULL ||
      !check_element (parser, (gsize) n_namespaces + n_attributes,
                      measure_namespaces (namespaces, n_namespaces) + value_bytes))
    return;
  if (n_namespaces + n_defaulted > 0 && parser->doctype != NULL &&
      !check_defaults (parser, namespaces, n_namespaces,
                       n_defaulted > 0 ? attributes + n_attributes - n_defaulted : NULL,
                       n_defaulted))
    return;

  flush_text (parser);
  if (G_LIKELY (parser->request.record_name == NULL) ||
      !firn_dom_records_skip (parser, prefix, local, &namespaces, &n_namespaces))
    {
      FirnDomNode *element =
          make_element (parser, get_name (parser, uri, prefix, local), namespaces, n_namespaces,
                        attributes, n_attributes, value_bytes);

      append_node (parser, element);
      parser->parent = element;
    }

  end_event (parser);
  parser->depth++;
}

static void
end_element (void *context, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  FirnDomNode *element;

  if (parser == NULL)
    return;

  flush_text (parser);
  end_event (parser);
  element = parser->parent;
  parser->depth--;
  if (G_LIKELY (element != NULL && element->parent != NULL))
    parser->parent = element->parent;
  else
    firn_dom_records_end_element (parser);
}

static void
add_cdata (void *context, const xmlChar *data, int length)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

  if (parser != NULL)
    firn_dom_builder_add_leaf (parser, FIRN_DOM_NODE_CDATA_SECTION, NULL, data, length);
}

static void
add_comment (void *context, const xmlChar *data)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

  if (parser != NULL && parser->context->inSubset != 0)
    firn_dom_subset_add (parser, "<!--%s-->", data);
  else if (parser != NULL)
    firn_dom_builder_add_leaf (parser, FIRN_DOM_NODE_COMMENT, NULL, data,
                               strlen ((const char *) data));
}

static void
add_instruction (void *context, const xmlChar *target, const xmlChar *data)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

#if defined(LIBXML_CATALOG_ENABLED) && LIBXML_VERSION < 21400
  /* An instruction can name a catalog, which libxml2 would fetch and obey in place of the resolver. */
  xmlCatalogFreeLocal (g_steal_pointer (&((xmlParserCtxt *) context)->catalogs));
#endif

  if (data == NULL)
    data = (const xmlChar *) "";

  if (parser != NULL && parser->context->inSubset != 0)
    firn_dom_subset_add (parser, "<?%s%s%s?>", target, *data != '\0' ? " " : "", data);
  else if (parser != NULL)
    firn_dom_builder_add_leaf (parser, FIRN_DOM_NODE_PROCESSING_INSTRUCTION, target, data,
                               strlen ((const char *) data));
}

void
firn_dom_builder_install (xmlSAXHandler *sax)
{
  sax->startElementNs = start_element;
  sax->endElementNs = end_element;
  sax->characters = add_text;
  sax->ignorableWhitespace = add_text;
  sax->cdataBlock = add_cdata;
  sax->comment = add_comment;
  sax->processingInstruction = add_instruction;
}

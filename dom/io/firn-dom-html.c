/* SPDX-License-Identifier: MIT */

/* Turns the events of libxml2's HTML parser into the builder's, changing what XML cannot hold. */

#include "io/firn-dom-parser-private.h"

#include <libxml/HTMLparser.h>

typedef struct
{
  htmlSAXHandler sax; /* libxml2 has a pointer to this */
  xmlSAXHandler builder;
  FirnDomParser *parser;

  guint depth; /* the root is never closed, so that nothing stands beside it */
} Html;

static Html *
get_html (void *context)
{
  return (Html *) ((htmlParserCtxt *) context)->sax;
}

/* A reference may have brought in what the source no longer had. */
static GString *
clean_text (Html *html, const xmlChar *text, gssize length)
{
  return firn_dom_html_clean (html->parser, text != NULL ? (const char *) text : "", length);
}

/* The builder needs names that libxml2 has interned. */
static const xmlChar *
intern (Html *html, const char *name)
{
  return xmlDictLookup (html->parser->context->dict, (const xmlChar *) name, -1);
}

static const xmlChar *
clean_name (Html *html, const xmlChar *name)
{
  g_autofree char *valid = g_utf8_make_valid ((const char *) name, -1);
  g_autoptr (GString) clean = NULL;

  if (*valid != '\0' && valid[firn_dom_measure_name (valid)] == '\0')
    return intern (html, valid);

  clean = g_string_new (
      firn_dom_measure_name (valid) == 0 && (g_ascii_isdigit (*valid) || *valid == '\0') ? "_"
                                                                                         : "");
  g_string_append (clean, valid);
  for (gsize end; clean->str[end = firn_dom_measure_name (clean->str)] != '\0';)
    g_string_insert_c (g_string_erase (clean, (gssize) end, g_utf8_skip[(guchar) clean->str[end]]),
                       (gssize) end, '_');

  firn_dom_parser_warn_once (html->parser, "XML cannot hold the name “%s”, which becomes “%s”",
                             valid, clean->str);
  return intern (html, clean->str);
}

static gboolean
has_attribute (const GArray *attributes, const xmlChar *local)
{
  for (guint i = 0; i < attributes->len; i++)
    if (g_array_index (attributes, FirnDomSaxAttribute, i).local == local &&
        g_array_index (attributes, FirnDomSaxAttribute, i).prefix == NULL)
      return TRUE;

  return FALSE;
}

static void
add_attribute (Html *html, GArray *attributes, const xmlChar *name, const GString *value)
{
  FirnDomSaxAttribute attribute = { .value = (const xmlChar *) value->str,
                                    .value_end = (const xmlChar *) value->str + value->len };

  if (xmlStrEqual (name, (const xmlChar *) "xml:lang") ||
      xmlStrEqual (name, (const xmlChar *) "xml:space"))
    {
      attribute.local = intern (html, (const char *) name + strlen ("xml:"));
      attribute.prefix = intern (html, "xml");
      attribute.uri = intern (html, FIRN_DOM_XML_NAMESPACE);
    }
  else
    for (attribute.local = clean_name (html, name); has_attribute (attributes, attribute.local);)
      {
        g_autofree char *longer = g_strdup_printf ("%s_%u", attribute.local, attributes->len);

        attribute.local = intern (html, longer);
      }

  g_array_append_val (attributes, attribute);
}

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

static void
start_element (void *context, const xmlChar *name, const xmlChar **pairs)
{
  Html *html = get_html (context);
  g_autoptr (GArray) attributes = g_array_new (FALSE, FALSE, sizeof (FirnDomSaxAttribute));
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (free_string);

  if (html->depth++ == 0 && html->parser->depth > 0)
    return;

  /* In HTML, these declare nothing. */
  for (; pairs != NULL && pairs[0] != NULL && attributes->len <= FIRN_DOM_MAX_ATTRIBUTES;
       pairs += 2)
    if (!xmlStrEqual (pairs[0], (const xmlChar *) "xmlns") &&
        !g_str_has_prefix ((const char *) pairs[0], "xmlns:"))
      {
        g_ptr_array_add (values, clean_text (html, pairs[1], -1));
        add_attribute (html, attributes, pairs[0], values->pdata[values->len - 1]);
      }

  html->builder.startElementNs (context, clean_name (html, name), NULL, NULL, 0, NULL,
                                (int) attributes->len, 0, (const xmlChar **) attributes->data);
}

static void
end_element (void *context, const xmlChar *name)
{
  Html *html = get_html (context);

  if (html->depth > 0 && --html->depth > 0)
    html->builder.endElementNs (context, NULL, NULL, NULL);
}

static void
add_text (void *context, const xmlChar *text, int length)
{
  Html *html = get_html (context);
  g_autoptr (GString) clean = clean_text (html, text, length);

  if (html->parser->depth > 0 &&
      (html->depth > 0 || clean->str[strspn (clean->str, " \t\n")] != '\0'))
    html->builder.characters (context, (const xmlChar *) clean->str, (int) clean->len);
}

static void
add_comment (void *context, const xmlChar *text)
{
  Html *html = get_html (context);
  g_autoptr (GString) clean = clean_text (html, text, -1);
  g_autoptr (GString) spaced = g_string_sized_new (clean->len);

  for (const char *at = clean->str; *at != '\0'; at++)
    {
      g_string_append_c (spaced, *at);
      if (*at == '-' && (at[1] == '-' || at[1] == '\0'))
        g_string_append_c (spaced, ' ');
    }

  if (spaced->len > clean->len)
    firn_dom_parser_warn_once (html->parser, "A comment gets spaces between its dashes");
  html->builder.comment (context, (const xmlChar *) spaced->str);
}

/* As in a browser, it is a comment. */
static void
add_instruction (void *context, const xmlChar *target, const xmlChar *data)
{
  g_autofree char *text = g_strconcat ("?", target, data != NULL ? " " : NULL, data, NULL);

  add_comment (context, (const xmlChar *) text);
}

static void
add_doctype (void *context, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  const char *system = system_id != NULL || public_id == NULL ? (const char *) system_id : "";

  if (parser == NULL || parser->depth > 0 || parser->doctype != NULL || name == NULL)
    return;

  if (!firn_dom_check_doctype ((const char *) name, (const char *) public_id, system, NULL))
    {
      firn_dom_parser_warn_once (parser, "XML cannot hold the doctype, which is left out");
      return;
    }

  firn_dom_subset_begin (parser, (const char *) name, (const char *) public_id, system);
}

static void
end_document (Html *html)
{
  FirnDomParser *parser = html->parser;

  if (parser->depth == 0)
    start_element (parser->context, (const xmlChar *) "html", NULL);
  while (parser->depth > 0 && parser->error == NULL)
    html->builder.endElementNs (parser->context, NULL, NULL, NULL);
}

/* HTML has no errors of syntax, but libxml2 leaves out some of what a browser would keep. */
static void
note_error (void *parser, FirnDomLibxmlError *error)
{
  if (error->code == XML_ERR_NAME_REQUIRED && error->message != NULL &&
      strstr (error->message, "attribute") != NULL)
    firn_dom_parser_warn_once (
        parser, "libxml2 cannot read an attribute's name, and skips it up to the next space");
  else if (error->code == XML_ERR_INVALID_CHAR)
    firn_dom_parser_warn_once (parser,
                               "A reference to a character that XML cannot hold is left out");
  else if (error->code == XML_ERR_NO_MEMORY)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT, "%s", error->message);
}

void
firn_dom_html_parse (FirnDomParser *parser)
{
  g_autoptr (GString) source = firn_dom_html_read (parser);
  FirnDomLibxmlScope scope = { .on_error = note_error, .data = parser };
  Html html = { .parser = parser };
  htmlSAXHandler *own_sax;

  if (parser->error != NULL)
    return;

  html.sax = (htmlSAXHandler){ .startElement = start_element,
                               .endElement = end_element,
                               .characters = add_text,
                               .ignorableWhitespace = add_text,
                               .cdataBlock = add_text,
                               .comment = add_comment,
                               .processingInstruction = add_instruction,
                               .internalSubset = add_doctype };
  firn_dom_builder_install (&html.builder);
  parser->context = htmlNewParserCtxt ();
  parser->context->_private = parser;
  own_sax = parser->context->sax;
  parser->context->sax = &html.sax;

  firn_dom_libxml_enter (&scope);
  htmlCtxtReadMemory (parser->context, source->str, (int) source->len, NULL, "UTF-8",
                      HTML_PARSE_NONET | HTML_PARSE_RECOVER | HTML_PARSE_IGNORE_ENC |
                          XML_PARSE_HUGE);
  firn_dom_libxml_leave (&scope);
  end_document (&html);

  parser->context->sax = own_sax;
  htmlFreeParserCtxt (parser->context);
}

/* SPDX-License-Identifier: MIT */

/* Writes the internal subset down as it is parsed. libxml2's own DTD writer would lose references
 * to parameter entities, and writes a malformed ATTLIST where a default is invalid. */

#include "io/firn-dom-parser-private.h"
#include "io/firn-dom-writer-private.h"

/* What a parameter entity or the external subset declares is left out, since the reference to it is kept. */
void
firn_dom_subset_add (FirnDomParser *parser, const char *format, ...)
{
  va_list arguments;

  parser->bytes_read_at_node = parser->bytes_read;
  if (parser->context->inputNr > 1 || parser->context->inSubset != 1)
    return;

  va_start (arguments, format);
  g_string_append_vprintf (parser->subset, format, arguments);
  va_end (arguments);
  g_string_append_c (parser->subset, '\n');
}

void
firn_dom_subset_begin (FirnDomParser *parser,
                       const char *name,
                       const char *public_id,
                       const char *system_id)
{
  parser->doctype = firn_dom_doctype_alloc (parser->tree, name, public_id, system_id);
  firn_dom_builder_add (parser, firn_ref (&parser->doctype->node));
}

void
firn_dom_subset_end (FirnDomParser *parser)
{
  if (parser->doctype != NULL && parser->doctype->internal_subset == NULL &&
      parser->subset->len > 0)
    parser->doctype->internal_subset = g_strdup (parser->subset->str);
}

static void
begin_doctype (void *context,
               const xmlChar *name,
               const xmlChar *public_id,
               const xmlChar *system_id)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

  if (parser == NULL)
    return;

  /* libxml2 keeps the entities there. */
  xmlSAX2InternalSubset (context, name, public_id, system_id);

  firn_dom_subset_begin (parser, name != NULL ? (const char *) name : "", (const char *) public_id,
                         (const char *) system_id);
}

static void
declare_element (void *context, const xmlChar *name, int type, xmlElementContent *content)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  xmlElement declaration = {
    .type = XML_ELEMENT_DECL, .name = name, .etype = type, .content = content
  };
  g_autofree char *text = NULL;
  xmlBuffer *buffer;

  if (parser == NULL)
    return;

  buffer = xmlBufferCreate ();
  xmlNodeDump (buffer, NULL, (xmlNode *) &declaration, 0, 0);
  text = g_strdup ((const char *) xmlBufferContent (buffer));
  xmlBufferFree (buffer);
  firn_dom_subset_add (parser, "%s", g_strchomp (text));
}

static void
write_attribute_type (GString *text, int type, const xmlEnumeration *choices)
{
  static const char *const names[] = {
    [XML_ATTRIBUTE_CDATA] = "CDATA",     [XML_ATTRIBUTE_ID] = "ID",
    [XML_ATTRIBUTE_IDREF] = "IDREF",     [XML_ATTRIBUTE_IDREFS] = "IDREFS",
    [XML_ATTRIBUTE_ENTITY] = "ENTITY",   [XML_ATTRIBUTE_ENTITIES] = "ENTITIES",
    [XML_ATTRIBUTE_NMTOKEN] = "NMTOKEN", [XML_ATTRIBUTE_NMTOKENS] = "NMTOKENS",
    [XML_ATTRIBUTE_ENUMERATION] = "",    [XML_ATTRIBUTE_NOTATION] = "NOTATION ",
  };

  g_string_append (text, names[type]);
  /* Later versions deprecate these members and offer no other way to read them. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  for (const xmlEnumeration *choice = choices; choice != NULL; choice = choice->next)
    g_string_append_printf (text, "%s%s%s", choice == choices ? "(" : " | ", choice->name,
                            choice->next == NULL ? ")" : "");
  G_GNUC_END_IGNORE_DEPRECATIONS
}

static void
declare_id (FirnDomDocument *document, const xmlChar *element, const xmlChar *name)
{
  if (document->id_attributes == NULL)
    document->id_attributes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (!g_hash_table_contains (document->id_attributes, element))
    g_hash_table_insert (document->id_attributes, g_strdup ((const char *) element),
                         g_strdup ((const char *) name));
}

static void
declare_attribute (void *context,
                   const xmlChar *element,
                   const xmlChar *name,
                   int type,
                   int presence,
                   const xmlChar *default_value,
                   xmlEnumeration *choices)
{
  static const char *const presences[] = {
    [XML_ATTRIBUTE_NONE] = "",
    [XML_ATTRIBUTE_REQUIRED] = " #REQUIRED",
    [XML_ATTRIBUTE_IMPLIED] = " #IMPLIED",
    [XML_ATTRIBUTE_FIXED] = " #FIXED",
  };
  FirnDomParser *parser = firn_dom_parser_enter (context);
  g_autoptr (GString) text = g_string_new (NULL);

  write_attribute_type (text, type, choices);
  xmlFreeEnumeration (choices);

  g_string_append (text, presences[presence]);
  if (default_value != NULL)
    {
      g_string_append_c (text, ' ');
      firn_dom_write_quoted (text, (const char *) default_value);
    }

  if (parser != NULL && type == XML_ATTRIBUTE_ID)
    declare_id (parser->document, element, name);
  if (parser != NULL && firn_dom_entities_check_attributes (parser))
    firn_dom_subset_add (parser, "<!ATTLIST %s %s %s>", element, name, text->str);
}

static void
declare_notation (void *context,
                  const xmlChar *name,
                  const xmlChar *public_id,
                  const xmlChar *system_id)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  g_autoptr (GString) id = g_string_new (NULL);

  if (parser == NULL)
    return;

  if (public_id == NULL && system_id == NULL)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_MALFORMED, "The notation “%s” has no identifier",
                          name);

  firn_dom_write_external_id (id, (const char *) public_id, (const char *) system_id);
  firn_dom_subset_add (parser, "<!NOTATION %s%s>", name, id->str);
}

/* A reference to a general entity passes through a declaration untouched. */
static gboolean
starts_entity_reference (const char *text)
{
  gsize length = strcspn (text + 1, "&;");
  g_autofree char *name = text[1 + length] == ';' ? g_strndup (text + 1, length) : NULL;

  return name != NULL && xmlValidateName ((const xmlChar *) name, FALSE) == 0;
}

static void
write_entity_value (GString *text, const char *value)
{
  char quote = strchr (value, '"') != NULL && strchr (value, '\'') == NULL ? '\'' : '"';

  g_string_append_printf (text, " %c", quote);
  for (const char *at = value; *at != '\0'; at++)
    if (*at == quote || *at == '%' || *at == '\r' || (*at == '&' && !starts_entity_reference (at)))
      g_string_append_printf (text, "&#%d;", *at);
    else
      g_string_append_c (text, *at);
  g_string_append_c (text, quote);
}

void
firn_dom_subset_add_entity (FirnDomParser *parser,
                            const xmlChar *name,
                            gboolean is_parameter,
                            const xmlChar *public_id,
                            const xmlChar *system_id,
                            const xmlChar *value,
                            const xmlChar *notation)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (value != NULL)
    write_entity_value (text, (const char *) value);
  firn_dom_write_external_id (text, (const char *) public_id, (const char *) system_id);
  if (notation != NULL)
    g_string_append_printf (text, " NDATA %s", notation);

  firn_dom_subset_add (parser, "<!ENTITY %s%s%s>", is_parameter ? "% " : "", name, text->str);
}

void
firn_dom_subset_install (xmlSAXHandler *sax)
{
  sax->internalSubset = begin_doctype;
  sax->elementDecl = declare_element;
  sax->attributeDecl = declare_attribute;
  sax->notationDecl = declare_notation;
}

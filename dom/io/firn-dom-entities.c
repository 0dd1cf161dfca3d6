/* SPDX-License-Identifier: MIT */

/* Entities: none is read but by a resolver, none expands without bound, and none is lost in silence. */

#include "io/firn-dom-parser-private.h"

#include <libxml/HTMLparser.h>
#include <libxml/entities.h>

#define EXPANSION_ALLOWANCE 1000000
#define EXPANSION_FACTOR 10
#define BYTES_PER_LOOKUP 20

gboolean
firn_dom_entities_charge (FirnDomParser *parser, gsize n_bytes)
{
  parser->bytes_expanded += n_bytes;
  if (G_LIKELY (parser->bytes_expanded <=
                EXPANSION_ALLOWANCE +
                    EXPANSION_FACTOR * (parser->bytes_read + parser->bytes_resolved)))
    return TRUE;

  firn_dom_parser_fail (
      parser, FIRN_DOM_ERROR_LIMIT,
      "Entities and default attributes expand past the limit of %d bytes plus %d times the input",
      EXPANSION_ALLOWANCE, EXPANSION_FACTOR);
  return FALSE;
}

/* An attribute has no place for a reference node, and libxml2 would just drop the entity. */
gboolean
firn_dom_entities_check_attributes (FirnDomParser *parser)
{
  if (G_LIKELY (parser->unknown_entity == NULL))
    return TRUE;

  firn_dom_parser_fail (parser, FIRN_DOM_ERROR_ENTITY,
                        "An attribute value uses the entity “%s”, which only the external DTD "
                        "could declare, and that is not read",
                        parser->unknown_entity);
  return FALSE;
}

static void
declare_resolved (FirnDomParser *parser,
                  const xmlChar *name,
                  int type,
                  const xmlChar *public_id,
                  const xmlChar *system_id)
{
  g_autofree char *alias = firn_dom_resolver_add (
      parser, type == XML_EXTERNAL_PARAMETER_ENTITY ? NULL : name, public_id, system_id);
  xmlEntity *entity =
      xmlAddDocEntity (parser->context->myDoc, name, type, NULL, (const xmlChar *) alias, NULL);

  if (entity != NULL)
    entity->URI = xmlCharStrdup (alias);
}

/* With no resolver, libxml2 never learns that an entity is external, so no path through it can fetch one. It gets an
 * empty internal one, which we mark. */
static void
declare_entity (void *context,
                const xmlChar *name,
                int type,
                const xmlChar *public_id,
                const xmlChar *system_id,
                xmlChar *value)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  gboolean is_parameter =
      type == XML_INTERNAL_PARAMETER_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY;
  gboolean is_external =
      type != XML_INTERNAL_PARAMETER_ENTITY && type != XML_INTERNAL_GENERAL_ENTITY;
  xmlEntity *entity;

  if (parser == NULL)
    return;

  firn_dom_subset_add_entity (parser, name, is_parameter, public_id, system_id,
                              is_external ? NULL : value, NULL);

  /* The first declaration of a name is the one that counts. */
  entity = is_parameter ? xmlGetParameterEntity (parser->context->myDoc, name)
                        : xmlGetDocEntity (parser->context->myDoc, name);
  if (entity != NULL)
    return;

  if (is_external && parser->request.resolver != NULL)
    {
      declare_resolved (parser, name, type, public_id, system_id);
      return;
    }

  entity =
      xmlAddDocEntity (parser->context->myDoc, name,
                       is_parameter ? XML_INTERNAL_PARAMETER_ENTITY : XML_INTERNAL_GENERAL_ENTITY,
                       NULL, NULL, is_external || value == NULL ? (const xmlChar *) "" : value);
  if (entity != NULL && is_external)
    entity->_private = parser;
}

static void
declare_unparsed_entity (void *context,
                         const xmlChar *name,
                         const xmlChar *public_id,
                         const xmlChar *system_id,
                         const xmlChar *notation)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

  if (parser == NULL)
    return;

  firn_dom_subset_add_entity (parser, name, FALSE, public_id, system_id, NULL, notation);
  if (xmlGetDocEntity (parser->context->myDoc, name) == NULL)
    xmlAddDocEntity (parser->context->myDoc, name, XML_EXTERNAL_GENERAL_UNPARSED_ENTITY, public_id,
                     system_id, notation);
}

/* libxml2 also looks an entity up just after declaring it. */
static gboolean
is_reference (const xmlParserCtxt *context)
{
  return context->inSubset == 0 || context->input->cur == context->input->base ||
         context->input->cur[-1] != '>';
}

static xmlEntity *
declare_xhtml_entity (FirnDomParser *parser, const xmlChar *name)
{
  const char *public_id = parser->doctype != NULL ? parser->doctype->public_id : NULL;
  const htmlEntityDesc *known;
  char text[8] = { 0 };

  if (public_id == NULL || !g_str_has_prefix (public_id, "-//W3C//DTD XHTML "))
    return NULL;

  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  known = htmlEntityLookup (name);
  G_GNUC_END_IGNORE_DEPRECATIONS
  if (known == NULL)
    return NULL;

  g_unichar_to_utf8 (known->value, text);
  return xmlAddDocEntity (parser->context->myDoc, name, XML_INTERNAL_GENERAL_ENTITY, NULL, NULL,
                          (const xmlChar *) text);
}

/* Returns the entity, unless the parse has failed, which NULL alone would not tell libxml2. */
static xmlEntity *
charge_lookup (void *context, FirnDomParser *parser, xmlEntity *entity)
{
  firn_dom_entities_charge (parser, BYTES_PER_LOOKUP + (entity != NULL ? entity->length : 0));
  return firn_dom_parser_enter (context) != NULL ? entity : NULL;
}

/* Sees to it that libxml2 reports an undeclared entity in text as a reference. */
static void
expect_reference (xmlParserCtxt *context, FirnDomParser *parser, const xmlChar *name)
{
  if (parser->unknown_entity == NULL)
    parser->unknown_entity = g_strdup ((const char *) name);

#if LIBXML_VERSION >= 21300
  /* It reports none while it is substituting. keep_reference() turns that on again. */
  xmlCtxtSetOptions (context, parser->options & ~XML_PARSE_NOENT);
#else
  /* An entity's own context would take it for a fatal error. */
  context->hasExternalSubset = parser->context->hasExternalSubset;
  context->hasPErefs = parser->context->hasPErefs;
  context->standalone = parser->context->standalone;
#endif
}

static xmlEntity *
get_entity (void *context, const xmlChar *name)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  xmlEntity *entity;

  if (parser == NULL)
    return NULL;

  entity = xmlGetDocEntity (parser->context->myDoc, name);
  if (entity == NULL)
    entity = declare_xhtml_entity (parser, name);

  if (entity == NULL)
    expect_reference (context, parser, name);
  else if (entity->_private == parser && is_reference (context))
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_ENTITY,
                          "The entity “%s” is external, and external entities are not read", name);

  return charge_lookup (context, parser, entity);
}

static xmlEntity *
get_parameter_entity (void *context, const xmlChar *name)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

  if (parser == NULL)
    return NULL;

  if (is_reference (context))
    {
      firn_dom_subset_add (parser, "%%%s;", name);
      parser->doctype->has_unread_declarations = TRUE;
    }

  return charge_lookup (context, parser, xmlGetParameterEntity (parser->context->myDoc, name));
}

static void
keep_reference (void *context, const xmlChar *name)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);

#if LIBXML_VERSION >= 21300
  if (parser != NULL)
    xmlCtxtSetOptions (context, parser->options);
#else
  if (((xmlParserCtxt *) context)->instate == XML_PARSER_ATTRIBUTE_VALUE)
    return;
#endif

  if (parser == NULL || parser->unknown_entity == NULL)
    return;

  g_clear_pointer (&parser->unknown_entity, g_free);
  firn_dom_parser_warn_once (
      parser, "The entity “%s” is not declared in the document, and is kept as a reference", name);
  firn_dom_builder_add_leaf (parser, FIRN_DOM_NODE_ENTITY_REFERENCE, name, (const xmlChar *) "", 0);
}

void
firn_dom_entities_install (xmlSAXHandler *sax)
{
  sax->entityDecl = declare_entity;
  sax->unparsedEntityDecl = declare_unparsed_entity;
  sax->getEntity = get_entity;
  sax->getParameterEntity = get_parameter_entity;
  sax->reference = keep_reference;
  sax->externalSubset = NULL;
  sax->resolveEntity = NULL;
}

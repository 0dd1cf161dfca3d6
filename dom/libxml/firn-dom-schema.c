/* SPDX-License-Identifier: MIT */

#include "libxml/firn-dom-libxml-private.h"

#include <libxml/relaxng.h>
#include <libxml/xmlschemas.h>

/**
 * FirnDomSchema:
 *
 * A compiled schema, for any number of documents. Validation is libxml2's, on a copy of the tree.
 */
struct _FirnDomSchema
{
  xmlDoc *doc;
  xmlSchema *xsd; /* one or the other */
  xmlRelaxNG *relax_ng;
};

G_DEFINE_BOXED_TYPE (FirnDomSchema, firn_dom_schema, firn_dom_schema_ref, firn_dom_schema_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlSchemaParserCtxt, xmlSchemaFreeParserCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlSchemaValidCtxt, xmlSchemaFreeValidCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlRelaxNGParserCtxt, xmlRelaxNGFreeParserCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlRelaxNGValidCtxt, xmlRelaxNGFreeValidCtxt)

static gboolean
compile_xsd (FirnDomSchema *self, const FirnDomLibxmlScope *scope)
{
  g_autoptr (xmlSchemaParserCtxt) context = xmlSchemaNewDocParserCtxt (self->doc);

  xmlSchemaSetParserStructuredErrors (context, scope->on_error, scope->data);
  self->xsd = xmlSchemaParse (context);
  return self->xsd != NULL;
}

static gboolean
compile_relax_ng (FirnDomSchema *self, const FirnDomLibxmlScope *scope)
{
  g_autoptr (xmlRelaxNGParserCtxt) context = xmlRelaxNGNewDocParserCtxt (self->doc);

  xmlRelaxNGSetParserStructuredErrors (context, scope->on_error, scope->data);
  self->relax_ng = xmlRelaxNGParse (context);
  return self->relax_ng != NULL;
}

/**
 * firn_dom_schema_new:
 * @kind: its language
 * @document: the schema's document, or its root element within another
 * @error: return location for an error
 *
 * Compiles a schema. What it includes or imports is read from local files, starting from the document's own,
 * and never from the network. This is a safe point.
 *
 * Returns: (transfer full): the schema, or `NULL` on failure
 */
FirnDomSchema *
firn_dom_schema_new (FirnDomSchemaKind kind, FirnDomNode *document, GError **error)
{
  g_autoptr (FirnDomSchema) self = NULL;
  FirnDomComplaints complaints;
  gboolean is_compiled;

  g_return_val_if_fail (FIRN_DOM_IS_DOCUMENT_OR_ELEMENT (document), NULL);

  self = g_atomic_rc_box_new0 (FirnDomSchema);
  self->doc = firn_dom_make_mirror (document, error);
  if (self->doc == NULL)
    return NULL;

  firn_dom_complaints_begin (&complaints, document);
  is_compiled =
      (kind == FIRN_DOM_SCHEMA_XSD ? compile_xsd : compile_relax_ng) (self, &complaints.scope);
  return firn_dom_complaints_end (&complaints, is_compiled, FIRN_DOM_ERROR_SCHEMA, error)
             ? g_steal_pointer (&self)
             : NULL;
}

/**
 * firn_dom_schema_ref: (skip)
 * @schema: a schema
 *
 * Adds a reference.
 *
 * Returns: (transfer full): @schema
 */
FirnDomSchema *
firn_dom_schema_ref (FirnDomSchema *schema)
{
  return g_atomic_rc_box_acquire (schema);
}

static void
clear_schema (gpointer data)
{
  FirnDomSchema *self = data;

  xmlSchemaFree (self->xsd);
  xmlRelaxNGFree (self->relax_ng);
  xmlFreeDoc (self->doc);
}

/**
 * firn_dom_schema_unref: (skip)
 * @schema: (transfer full): a schema
 *
 * Releases a reference.
 */
void
firn_dom_schema_unref (FirnDomSchema *schema)
{
  g_atomic_rc_box_release_full (schema, clear_schema);
}

static gboolean
follows_xsd (FirnDomSchema *self, xmlDoc *doc, const FirnDomLibxmlScope *scope)
{
  g_autoptr (xmlSchemaValidCtxt) context = xmlSchemaNewValidCtxt (self->xsd);

  xmlSchemaSetValidStructuredErrors (context, scope->on_error, scope->data);
  return xmlSchemaValidateDoc (context, doc) == 0;
}

static gboolean
follows_relax_ng (FirnDomSchema *self, xmlDoc *doc, const FirnDomLibxmlScope *scope)
{
  g_autoptr (xmlRelaxNGValidCtxt) context = xmlRelaxNGNewValidCtxt (self->relax_ng);

  xmlRelaxNGSetValidStructuredErrors (context, scope->on_error, scope->data);
  return xmlRelaxNGValidateDoc (context, doc) == 0;
}

/**
 * firn_dom_schema_validate:
 * @schema: a schema
 * @node: a document, or an element to be taken as one
 * @error: return location for an error
 *
 * Validates a tree, and leaves it as it is. The message of a `FIRN_DOM_ERROR_INVALID` has a line
 * `name:line: cause` for each of the first 100 faults. This is a safe point.
 *
 * Returns: `TRUE` if it is valid
 */
gboolean
firn_dom_schema_validate (FirnDomSchema *schema, FirnDomNode *node, GError **error)
{
  g_autoptr (xmlDoc) doc = NULL;
  FirnDomComplaints complaints;
  gboolean is_valid;

  g_return_val_if_fail (schema != NULL && FIRN_DOM_IS_DOCUMENT_OR_ELEMENT (node), FALSE);

  doc = firn_dom_make_mirror (node, error);
  if (doc == NULL)
    return FALSE;

  firn_dom_complaints_begin (&complaints, node);
  is_valid =
      (schema->xsd != NULL ? follows_xsd : follows_relax_ng) (schema, doc, &complaints.scope);
  return firn_dom_complaints_end (&complaints, is_valid, FIRN_DOM_ERROR_INVALID, error);
}

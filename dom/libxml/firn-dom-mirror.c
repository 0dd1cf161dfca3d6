/* SPDX-License-Identifier: MIT */

/* Conversion to and from libxml2's tree. It goes through XML, so that namespaces, the DTD and the limits are
 * handled as they always are. Then the lines are copied over. */

#include "io/firn-dom-output-private.h"
#include "libxml/firn-dom-libxml-private.h"

#include <libxml/SAX2.h>

#include <libxml/xmlsave.h>

static FirnDomNode *
next_element (FirnDomNode *node, const FirnDomNode *root)
{
  do
    node = firn_dom_following (node, root);
  while (node != NULL && node->type != FIRN_DOM_NODE_ELEMENT);

  return node;
}

xmlNode *
firn_dom_next_xml_element (xmlNode *element)
{
  xmlNode *next = xmlFirstElementChild (element);

  for (; next == NULL && element->type == XML_ELEMENT_NODE; element = element->parent)
    next = xmlNextElementSibling (element);

  return next;
}

/* It ends where they differ, as at an element from an entity. */
static void
pair_elements (FirnDomNode *root, xmlDoc *doc, void (*pair) (FirnDomNode *, xmlNode *))
{
  FirnDomNode *ours = root->type == FIRN_DOM_NODE_ELEMENT ? root : next_element (root, root);

  for (xmlNode *theirs = xmlDocGetRootElement (doc);
       ours != NULL && theirs != NULL &&
       g_str_equal (firn_dom_element_get_name (ours)->local, theirs->name);
       ours = next_element (ours, root), theirs = firn_dom_next_xml_element (theirs))
    pair (ours, theirs);
}

static void
give_line (FirnDomNode *ours, xmlNode *theirs)
{
  theirs->line = MIN (ours->line, G_MAXUSHORT);
  theirs->_private = GUINT_TO_POINTER (ours->line);
}

static void
take_line (FirnDomNode *ours, xmlNode *theirs)
{
  ours->line = CLAMP (xmlGetLineNo (theirs), 0, FIRN_DOM_MAX_LINE);
}

/* Much of libxml2 is recursive. */
static gboolean
check_depth (const FirnDomNode *root, GError **error)
{
  const FirnDomNode *last = root;
  gsize depth = root->type == FIRN_DOM_NODE_ELEMENT;

  for (const FirnDomNode *node = root; (node = next_element ((FirnDomNode *) node, root)) != NULL;
       last = node)
    {
      for (depth++; last != node->parent; last = last->parent)
        depth--;
      if (depth > FIRN_DOM_MAX_DEPTH)
        return firn_dom_refuse (error, FIRN_DOM_ERROR_LIMIT,
                                "Elements are nested deeper than the limit of " G_STRINGIFY (
                                    FIRN_DOM_MAX_DEPTH) " levels");
    }

  return TRUE;
}

/* Whatever defaults the program has set for libxml2, nothing external is read. */
static void
declare_entity (void *context,
                const xmlChar *name,
                int type,
                const xmlChar *public_id,
                const xmlChar *system_id,
                xmlChar *value)
{
  if (type == XML_EXTERNAL_PARAMETER_ENTITY)
    xmlSAX2EntityDecl (context, name, XML_INTERNAL_PARAMETER_ENTITY, NULL, NULL, (xmlChar *) "");
  else
    xmlSAX2EntityDecl (context, name, type, public_id, system_id, value);
}

static xmlDoc *
read_mirror (const GString *xml, const char *uri)
{
  xmlParserCtxt *context = xmlNewParserCtxt ();
  xmlDoc *doc;

  context->sax->entityDecl = declare_entity;
  context->sax->externalSubset = NULL;
  doc = xmlCtxtReadMemory (context, xml->str, (int) xml->len, uri, NULL,
                           XML_PARSE_NONET | XML_PARSE_HUGE);
  xmlFreeParserCtxt (context);
  return doc;
}

/* Returns the node, or a copy with all the namespaces that are in scope, since a value may use them. */
FirnDomNode *
firn_dom_take_out_of_context (FirnDomNode *node)
{
  g_autoptr (GPtrArray) bindings = NULL;
  FirnDomNode *copy;

  if (node->parent == NULL || node->parent->type != FIRN_DOM_NODE_ELEMENT)
    return firn_ref (node);

  bindings = firn_dom_list_bindings (node);
  copy = firn_dom_node_clone (node, TRUE);
  for (guint i = 0; i < bindings->len; i++)
    {
      const FirnDomName *binding = bindings->pdata[i];
      g_autofree char *name =
          g_strconcat ("xmlns", *binding->local != '\0' ? ":" : NULL, binding->local, NULL);

      firn_dom_node_set_attribute (copy, name, binding->uri, NULL);
    }

  return copy;
}

xmlDoc *
firn_dom_make_mirror (FirnDomNode *node, GError **error)
{
  g_autoptr (FirnDomNode) held = firn_dom_take_out_of_context (node);
  g_autoptr (GString) xml = NULL;
  FirnDomComplaints complaints;
  xmlDoc *doc;

  if (!check_depth (held, error))
    return NULL;

  xml = firn_dom_serialize (held, FIRN_DOM_WRITE_PLAIN, NULL);
  if (xml->len > G_MAXINT)
    {
      firn_dom_refuse (error, FIRN_DOM_ERROR_LIMIT,
                       "The XML is longer than libxml2's limit of 2 GiB");
      return NULL;
    }

  firn_dom_complaints_begin (&complaints, held);
  doc = read_mirror (xml, firn_dom_document_of (held)->uri);
  if (firn_dom_complaints_end (&complaints, doc != NULL, FIRN_DOM_ERROR_MALFORMED, error))
    pair_elements (held, doc, give_line);

  return doc;
}

/**
 * firn_dom_node_to_xml_doc: (skip)
 * @node: a document or an element
 * @error: return location for an error
 *
 * Copies a tree into libxml2's own kind, with its elements' lines. This is a safe point.
 *
 * Returns: the copy, for `xmlFreeDoc()`; or `NULL` on failure
 */
struct _xmlDoc *
firn_dom_node_to_xml_doc (FirnDomNode *node, GError **error)
{
  xmlDoc *doc;

  g_return_val_if_fail (FIRN_DOM_IS_DOCUMENT_OR_ELEMENT (node), NULL);

  doc = firn_dom_make_mirror (node, error);
  for (xmlNode *element = xmlDocGetRootElement (doc); element != NULL;
       element = firn_dom_next_xml_element (element))
    element->_private = NULL;

  return doc;
}

int
firn_dom_append_output (void *string, const char *bytes, int length)
{
  g_string_append_len (string, bytes, length);
  return length;
}

static void
forget_lines (FirnDomNode *document)
{
  for (FirnDomNode *node = document; node != NULL; node = firn_dom_following (node, NULL))
    node->line = 0;
}

/**
 * firn_dom_node_new_from_xml_doc: (skip)
 * @doc: a document of libxml2's, which is left as it is
 * @error: return location for an error
 *
 * Copies such a document, with its elements' lines. It is held to the rules and the limits of
 * [func@parse_stream]. This is a safe point.
 *
 * Returns: (transfer full): the document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_node_new_from_xml_doc (struct _xmlDoc *doc, GError **error)
{
  g_autoptr (GBytes) bytes = NULL;
  FirnDomNode *document;
  xmlSaveCtxt *saving;
  GString *xml;

  g_return_val_if_fail (doc != NULL, NULL);

  xml = g_string_new (NULL);
  saving =
      xmlSaveToIO (firn_dom_append_output, NULL, xml, "UTF-8", XML_SAVE_AS_XML | XML_SAVE_NO_XHTML);
  xmlSaveDoc (saving, doc);
  xmlSaveClose (saving);
  bytes = g_string_free_to_bytes (xml);

  document =
      firn_dom_parse_bytes (bytes, doc->URL != NULL ? (const char *) doc->URL : "(xmlDoc)", error);
  if (document != NULL)
    {
      forget_lines (document);
      pair_elements (document, doc, take_line);
    }

  return document;
}

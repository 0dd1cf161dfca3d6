/* SPDX-License-Identifier: MIT */

#include "libxml/firn-dom-libxml-private.h"

#include <libxml/c14n.h>

static gboolean
check_references (const FirnDomNode *root, GError **error)
{
  const char *source = firn_dom_document_of (root)->source;

  for (const FirnDomNode *node = root; node != NULL; node = firn_dom_following (node, root))
    if (node->type == FIRN_DOM_NODE_ENTITY_REFERENCE)
      {
        g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_ENTITY,
                     "%s:%u: Canonical XML needs the text of the entity “%s”, which was not read",
                     source != NULL ? source : "(document)", (guint) node->line,
                     firn_dom_leaf_get_name (node));
        return FALSE;
      }

  return TRUE;
}

/* The inclusive form has the nearest xml:lang and the like on its top element. */
static void
inherit_xml_attributes (FirnDomNode *copy, const FirnDomNode *node)
{
  for (node = node->parent; node != NULL && node->type == FIRN_DOM_NODE_ELEMENT;
       node = node->parent)
    FIRN_DOM_FOR_EACH_ATTRIBUTE (node, attribute)
      if (g_strcmp0 (attribute->name->prefix, "xml") == 0 &&
          firn_dom_find_attribute (copy, attribute->name->qualified) == NULL)
        firn_dom_node_set_attribute (copy, attribute->name->qualified,
                                     firn_dom_value_of (node, attribute), NULL);
}

/* libxml2 writes a namespace as it has it: with a bare ampersand, or in old versions a character reference. */
static void
mend_namespaces (xmlDoc *doc)
{
  for (xmlNode *element = xmlDocGetRootElement (doc); element != NULL;
       element = firn_dom_next_xml_element (element))
    for (xmlNs *declaration = element->nsDef; declaration != NULL; declaration = declaration->next)
      if (xmlStrchr (declaration->href, '&') != NULL)
        {
          g_autoptr (GString) uri = g_string_new ((const char *) declaration->href);

          g_string_replace (uri, "&#38;", "&", 0);
          g_string_replace (uri, "&", "&amp;", 0);
          xmlFree ((xmlChar *) declaration->href);
          declaration->href = xmlStrdup ((const xmlChar *) uri->str);
        }
}

static xmlDoc *
make_mirror (FirnDomNode *node, FirnDomCanonicalFlags flags, GError **error)
{
  g_autoptr (FirnDomNode) copy = firn_dom_take_out_of_context (node);
  xmlDoc *doc;

  if ((flags & FIRN_DOM_CANONICAL_EXCLUSIVE) == 0)
    inherit_xml_attributes (copy, node);

  doc = check_references (copy, error) ? firn_dom_make_mirror (copy, error) : NULL;
  mend_namespaces (doc);
  return doc;
}

/**
 * firn_dom_node_canonicalize:
 * @node: a document, or an element to be taken as one, with what it inherits
 * @flags: which form
 * @error: return location for an error
 *
 * Writes canonical XML, in UTF-8. This is a safe point.
 *
 * Returns: (transfer full): the XML, or `NULL` on failure
 */
char *
firn_dom_node_canonicalize (FirnDomNode *node, FirnDomCanonicalFlags flags, GError **error)
{
  g_autoptr (xmlDoc) doc = NULL;
  FirnDomComplaints complaints;
  xmlOutputBuffer *output;
  GString *xml;
  int status;

  g_return_val_if_fail (FIRN_DOM_IS_DOCUMENT_OR_ELEMENT (node), NULL);

  doc = make_mirror (node, flags, error);
  if (doc == NULL)
    return NULL;

  firn_dom_complaints_begin (&complaints, node);
  xml = g_string_new (NULL);
  output = xmlOutputBufferCreateIO (firn_dom_append_output, NULL, xml, NULL);
  status = xmlC14NExecute (doc, NULL, NULL,
                           (flags & FIRN_DOM_CANONICAL_EXCLUSIVE) != 0 ? XML_C14N_EXCLUSIVE_1_0
                                                                       : XML_C14N_1_0,
                           NULL, (flags & FIRN_DOM_CANONICAL_COMMENTS) != 0, output);
  xmlOutputBufferClose (output);
  return g_string_free (
      xml, !firn_dom_complaints_end (&complaints, status >= 0, FIRN_DOM_ERROR_MALFORMED, error));
}

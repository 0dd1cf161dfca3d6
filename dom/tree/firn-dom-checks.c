/* SPDX-License-Identifier: MIT */

/* What XML can hold. Whatever passes these serializes to a well-formed document. */

#include "tree/firn-dom-node-private.h"

#include <libxml/chvalid.h>
#include <libxml/tree.h>

/* clang-format off */
G_DEFINE_QUARK (firn-dom-error-quark, firn_dom_error)
/* clang-format on */

gboolean
firn_dom_check_text (const char *text, GError **error)
{
  const char *end;

  if (!g_utf8_validate (text, -1, &end))
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_INVALID_CHARACTER,
                   "Invalid UTF-8 at byte %td", end - text);
      return FALSE;
    }

  if (end - text > FIRN_DOM_MAX_TEXT_BYTES)
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_LIMIT,
                   "The text is longer than the limit of %d bytes", FIRN_DOM_MAX_TEXT_BYTES);
      return FALSE;
    }

  for (const char *at = text; at < end; at = g_utf8_next_char (at))
    {
      gunichar character = (guchar) *at < 0x80 ? (guchar) *at : g_utf8_get_char (at);

      if (!xmlIsCharQ (character))
        {
          g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_INVALID_CHARACTER,
                       "XML cannot hold the character U+%04X, at byte %td", character, at - text);
          return FALSE;
        }
    }

  return TRUE;
}

static gboolean
check_name_with (int (*validate) (const xmlChar *, int), const char *name, GError **error)
{
  if (!firn_dom_check_text (name, error))
    return FALSE;

  if (validate ((const xmlChar *) name, FALSE) == 0)
    return TRUE;

  g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_INVALID_CHARACTER, "“%s” is not a valid name",
               name);
  return FALSE;
}

/* Checks a name that may have no prefix. */
gboolean
firn_dom_check_name (const char *name, GError **error)
{
  return check_name_with (xmlValidateNCName, name, error);
}

const char *
firn_dom_find_namespace_fault (const char *uri, const char *prefix)
{
  if (g_strcmp0 (prefix, "xmlns") == 0 || g_strcmp0 (uri, FIRN_DOM_XMLNS_NAMESPACE) == 0)
    return "is reserved for namespace declarations, which are written as needed";
  if (prefix != NULL && uri == NULL)
    return "has a prefix but no namespace";
  if ((g_strcmp0 (prefix, "xml") == 0) != (g_strcmp0 (uri, FIRN_DOM_XML_NAMESPACE) == 0))
    return "must have both the prefix xml and its namespace, or neither";

  return NULL;
}

/* Returns the name, interned in the document. */
const FirnDomName *
firn_dom_check_qualified_name (FirnDomDocument *document,
                               const char *uri,
                               const char *name,
                               GError **error)
{
  const char *colon = strchr (name, ':');
  g_autofree char *prefix = colon != NULL ? g_strndup (name, colon - name) : NULL;
  const char *fault;

  if (uri != NULL && *uri == '\0')
    uri = NULL;

  if (!check_name_with (xmlValidateQName, name, error) ||
      (uri != NULL && !firn_dom_check_text (uri, error)))
    return NULL;

  fault = firn_dom_find_namespace_fault (uri, prefix);
  if (fault != NULL)
    {
      g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_NAMESPACE, "“%s” %s", name, fault);
      return NULL;
    }

  return firn_dom_names_intern (&document->names, uri, prefix, colon != NULL ? colon + 1 : name);
}

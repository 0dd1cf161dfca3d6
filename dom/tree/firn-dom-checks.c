/* SPDX-License-Identifier: MIT */

/* What XML can hold. Whatever passes these serializes to a well-formed document. */

#include "tree/firn-dom-node-private.h"

#include <libxml/chvalid.h>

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

/* None of these has escapes, so what would end one, or be normalized by a parser, cannot be in it. */
static const char *
find_delimiter_fault (FirnDomNodeType type, const char *data)
{
  if (type == FIRN_DOM_NODE_CDATA_SECTION && strstr (data, "]]>") != NULL)
    return "A CDATA section cannot hold “]]>”";
  if (type == FIRN_DOM_NODE_COMMENT &&
      (strstr (data, "--") != NULL || g_str_has_suffix (data, "-")))
    return "A comment cannot hold “--” or end in “-”";
  if (type == FIRN_DOM_NODE_PROCESSING_INSTRUCTION &&
      (strstr (data, "?>") != NULL || g_ascii_isspace (*data)))
    return "A processing instruction's data cannot hold “?>” or begin with white space";
  if (type != FIRN_DOM_NODE_TEXT && strchr (data, '\r') != NULL)
    return "Only text and attribute values can hold a carriage return";

  return NULL;
}

gboolean
firn_dom_check_delimiters (FirnDomNodeType type, const char *data, GError **error)
{
  const char *fault = find_delimiter_fault (type, data);

  return fault == NULL || firn_dom_refuse (error, FIRN_DOM_ERROR_INVALID_CHARACTER, fault);
}

/* By the fifth edition of XML, as the parser goes. */
static gboolean
is_name_character (gunichar character, gboolean is_first)
{
  static const gunichar ranges[][2] = {
    { 0xc0, 0xd6 },
    { 0xd8, 0xf6 },
    { 0xf8, 0x2ff },
    { 0x370, 0x37d },
    { 0x37f, 0x1fff },
    { 0x200c, 0x200d },
    { 0x2070, 0x218f },
    { 0x2c00, 0x2fef },
    { 0x3001, 0xd7ff },
    { 0xf900, 0xfdcf },
    { 0xfdf0, 0xfffd },
    { 0x10000, 0xeffff },
    /* These three cannot come first. */
    { 0xb7, 0xb7 },
    { 0x300, 0x36f },
    { 0x203f, 0x2040 },
  };

  if (character < 0x80)
    return g_ascii_isalpha (character) || character == '_' ||
           (!is_first && (g_ascii_isdigit (character) || character == '-' || character == '.'));

  for (gsize i = 0; i < G_N_ELEMENTS (ranges) - (is_first ? 3 : 0); i++)
    if (character >= ranges[i][0] && character <= ranges[i][1])
      return TRUE;

  return FALSE;
}

/* The length of the name, with no colon, that some valid UTF-8 begins with. */
gsize
firn_dom_measure_name (const char *text)
{
  const char *end = text;

  while (
      is_name_character ((guchar) *end < 0x80 ? (guchar) *end : g_utf8_get_char (end), end == text))
    end = g_utf8_next_char (end);

  return end - text;
}

static gboolean
is_name_without_colon (const char *name)
{
  return *name != '\0' && name[firn_dom_measure_name (name)] == '\0';
}

static gboolean
is_qualified_name (const char *name)
{
  gsize length = firn_dom_measure_name (name);

  return length > 0 && (name[length] == '\0' ||
                        (name[length] == ':' && is_name_without_colon (name + length + 1)));
}

static gboolean
check_name_with (gboolean (*is_valid) (const char *), const char *name, GError **error)
{
  if (!firn_dom_check_text (name, error))
    return FALSE;

  if (is_valid (name))
    return TRUE;

  g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_INVALID_CHARACTER, "“%s” is not a valid name",
               name);
  return FALSE;
}

/* Checks a name that may have no prefix. */
gboolean
firn_dom_check_name (const char *name, GError **error)
{
  return check_name_with (is_name_without_colon, name, error);
}

gboolean
firn_dom_check_prefixed_name (const char *name, GError **error)
{
  return check_name_with (is_qualified_name, name, error);
}

const char *
firn_dom_find_namespace_fault (const char *uri, const char *prefix)
{
  if (g_strcmp0 (prefix, "xmlns") == 0 || g_strcmp0 (uri, FIRN_DOM_XMLNS_NAMESPACE) == 0)
    return "is reserved for namespace declarations";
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

  uri = firn_dom_null_if_empty (uri);

  if (!firn_dom_check_prefixed_name (name, error) ||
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

static const char *
find_identifier_fault (const char *public_id, const char *system_id)
{
  static const char public_characters[] =
      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " \n-'()+,./:=?;!*#@$_%";

  if (public_id != NULL &&
      (system_id == NULL || public_id[strspn (public_id, public_characters)] != '\0'))
    return "A public identifier needs a system identifier, and can hold only plain ASCII";
  if (system_id != NULL && (strchr (system_id, '\r') != NULL ||
                            (strchr (system_id, '"') != NULL && strchr (system_id, '\'') != NULL)))
    return "A system identifier cannot hold a carriage return, or both kinds of quote";

  return NULL;
}

gboolean
firn_dom_check_doctype (const char *name,
                        const char *public_id,
                        const char *system_id,
                        GError **error)
{
  const char *fault = find_identifier_fault (public_id, system_id);

  if (fault != NULL)
    return firn_dom_refuse (error, FIRN_DOM_ERROR_INVALID_CHARACTER, fault);

  return firn_dom_check_prefixed_name (name, error) &&
         (system_id == NULL || firn_dom_check_text (system_id, error));
}

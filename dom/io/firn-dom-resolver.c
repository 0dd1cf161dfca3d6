/* SPDX-License-Identifier: MIT */

/* External DTDs and entities. libxml2 knows each only by an alias, which nothing but this file can open. */

#include "io/firn-dom-parser-private.h"

#define ALIAS_PREFIX "firn-external:"

typedef struct
{
  char *entity; /* a general entity's name, or NULL for declarations */
  char *public_id;
  char *uri;
  GBytes *bytes;
} External;

static void
free_external (gpointer data)
{
  External *external = data;

  g_free (external->entity);
  g_free (external->public_id);
  g_free (external->uri);
  g_clear_pointer (&external->bytes, g_bytes_unref);
  g_free (external);
}

static External *
find_external (FirnDomParser *parser, const char *alias)
{
  guint64 position;

  if (parser->externals == NULL || alias == NULL || !g_str_has_prefix (alias, ALIAS_PREFIX))
    return NULL;

  position = g_ascii_strtoull (alias + strlen (ALIAS_PREFIX), NULL, 10);
  return position < parser->externals->len ? parser->externals->pdata[position] : NULL;
}

/* Returns NULL for any other name. */
const char *
firn_dom_resolver_get_uri (FirnDomParser *parser, const char *alias)
{
  const External *external = find_external (parser, alias);

  return external != NULL ? external->uri : NULL;
}

static const char *
get_base_uri (FirnDomParser *parser)
{
  const char *base = NULL;

  for (int i = parser->context->inputNr; i > 0 && base == NULL; i--)
    base = firn_dom_resolver_get_uri (parser, parser->context->inputTab[i - 1]->filename);

  return base != NULL ? base : parser->document->uri;
}

/* Returns the alias. */
char *
firn_dom_resolver_add (FirnDomParser *parser,
                       const xmlChar *name,
                       const xmlChar *public_id,
                       const xmlChar *system_id)
{
  g_autofree char *reference = g_uri_escape_string (
      system_id != NULL ? (const char *) system_id : "",
      G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
      FALSE);
  char *uri = g_uri_resolve_relative (get_base_uri (parser), reference, G_URI_FLAGS_ENCODED, NULL);
  External *external = g_new0 (External, 1);

  external->entity = g_strdup ((const char *) name);
  external->public_id = g_strdup ((const char *) public_id);
  external->uri = uri != NULL ? uri : g_steal_pointer (&reference);
  g_ptr_array_add (parser->externals, external);
  return g_strdup_printf (ALIAS_PREFIX "%u", parser->externals->len - 1);
}

static void
resolve (FirnDomParser *parser, External *external)
{
  g_autoptr (GError) error = NULL;

  external->bytes = parser->request.resolver (external->public_id, external->uri,
                                              parser->request.resolver_data, &error);

  if (error != NULL)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_ENTITY, "%s could not be read: %s", external->uri,
                          error->message);
  else if (external->bytes == NULL && external->entity != NULL)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_ENTITY,
                          "The entity “%s” is %s, which the resolver does not read",
                          external->entity, external->uri);
  else if (external->bytes == NULL)
    external->bytes = g_bytes_new_static ("\n", 1);
  else if (g_bytes_get_size (external->bytes) > G_MAXINT)
    firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT, "%s is longer than the limit of %d bytes",
                          external->uri, G_MAXINT);
  else
    parser->bytes_resolved += g_bytes_get_size (external->bytes);
}

gboolean
firn_dom_resolver_open (const char *alias, xmlParserInputBuffer **buffer, gpointer data)
{
  FirnDomParser *parser = data;
  External *external = find_external (parser, alias);
  const char *bytes;
  gsize size;

  if (external != NULL && external->bytes == NULL && parser->error == NULL)
    resolve (parser, external);
  if (external == NULL || parser->error != NULL)
    return external != NULL;

  bytes = g_bytes_get_data (external->bytes, &size);
  if (firn_dom_entities_charge (parser, size))
    *buffer =
        xmlParserInputBufferCreateMem (size > 0 ? bytes : "", (int) size, XML_CHAR_ENCODING_NONE);

  return TRUE;
}

static void
read_external_subset (void *context,
                      const xmlChar *name,
                      const xmlChar *public_id,
                      const xmlChar *system_id)
{
  FirnDomParser *parser = firn_dom_parser_enter (context);
  g_autofree char *alias = parser != NULL && system_id != NULL
                               ? firn_dom_resolver_add (parser, NULL, public_id, system_id)
                               : NULL;

  if (alias != NULL)
    xmlSAX2ExternalSubset (context, name, NULL, (const xmlChar *) alias);
}

void
firn_dom_resolver_install (FirnDomParser *parser)
{
  parser->externals = g_ptr_array_new_with_free_func (free_external);
  parser->options |= XML_PARSE_DTDLOAD;
  parser->context->sax->externalSubset = read_external_subset;
  parser->context->sax->resolveEntity = xmlSAX2ResolveEntity;
}

/**
 * firn_dom_resolve_local_file:
 * @public_id: (nullable): not used
 * @uri: a URI
 * @user_data: (nullable): not used
 * @error: return location for an error
 *
 * A resolver that reads regular files by their `file:` URIs, and nothing else. A document can then take in
 * any file that the program may read, so use it only for those that you trust.
 *
 * Returns: (transfer full) (nullable): the bytes
 */
GBytes *
firn_dom_resolve_local_file (const char *public_id,
                             const char *uri,
                             gpointer user_data,
                             GError **error)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  char *contents;
  gsize length;

  if (path == NULL ||
      (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR)))
    return NULL;

  return g_file_get_contents (path, &contents, &length, error) ? g_bytes_new_take (contents, length)
                                                               : NULL;
}

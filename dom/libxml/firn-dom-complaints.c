/* SPDX-License-Identifier: MIT */

/* Turns what libxml2 says of a mirror into one GError, with the lines of the source. */

#include "libxml/firn-dom-libxml-private.h"

#define MAX_MESSAGES 100
#define MARKED_DECLARATION "\xef\xbb\xbf<?xml "

/* Returns 0 unless the node is in a mirror. */
static guint
find_line (const xmlNode *node)
{
  while (node != NULL && node->type != XML_ELEMENT_NODE && node->type != XML_NAMESPACE_DECL)
    node = node->parent;

  return node != NULL && node->type == XML_ELEMENT_NODE ? GPOINTER_TO_UINT (node->_private) : 0;
}

static void
add_message (FirnDomComplaints *self, const char *file, guint line, const char *message)
{
  g_autofree char *text = g_utf8_make_valid (message, -1);

  if (++self->n_messages > MAX_MESSAGES)
    return;

  g_string_append_printf (self->messages, "%s%s:", self->messages->len > 0 ? "\n" : "",
                          file != NULL ? file : "(document)");
  if (line > 0)
    g_string_append_printf (self->messages, "%u:", line);
  g_string_append_printf (self->messages, " %s", g_strchomp (g_strdelimit (text, "\n", ' ')));
}

static void
note_error (void *data, FirnDomLibxmlError *error)
{
  FirnDomComplaints *self = data;
  guint line = find_line (error->node);
  gboolean is_elsewhere =
      line == 0 && error->file != NULL && g_strcmp0 (error->file, self->document->uri) != 0;

  g_autofree char *path = is_elsewhere ? g_filename_from_uri (error->file, NULL, NULL) : NULL;

  if (error->level >= XML_ERR_ERROR && error->message != NULL)
    add_message (self,
                 path != NULL   ? path
                 : is_elsewhere ? error->file
                                : self->document->source,
                 line > 0 ? line : (guint) MAX (error->line, 0), error->message);
}

/* As in a document, a byte-order mark outranks a declaration that the editor left behind. */
static gboolean
open_without_declaration (const char *uri, xmlParserInputBuffer **buffer)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  g_autoptr (GMappedFile) file = path != NULL ? g_mapped_file_new (path, FALSE, NULL) : NULL;
  const char *start = file != NULL ? g_mapped_file_get_contents (file) : NULL;
  gsize length = start != NULL ? MIN (g_mapped_file_get_length (file), G_MAXINT) : 0;
  const char *end = length > strlen (MARKED_DECLARATION) &&
                            memcmp (start, MARKED_DECLARATION, strlen (MARKED_DECLARATION)) == 0
                        ? memchr (start, '>', length)
                        : NULL;

  if (end != NULL)
    *buffer = xmlParserInputBufferCreateMem (end + 1, (int) (start + length - (end + 1)),
                                             XML_CHAR_ENCODING_NONE);

  return end != NULL;
}

static gboolean
open_if_local (const char *uri, xmlParserInputBuffer **buffer, gpointer data)
{
  FirnDomComplaints *self = data;
  const char *scheme = g_uri_peek_scheme (uri);
  g_autofree char *message = NULL;

  if (strstr (uri, "://") == NULL || g_strcmp0 (scheme, "file") == 0)
    return open_without_declaration (uri, buffer);

  message = g_strdup_printf ("%s is not read, since it is not a local file", uri);
  add_message (self, self->document->source, 0, message);
  return TRUE;
}

void
firn_dom_complaints_begin (FirnDomComplaints *complaints, const FirnDomNode *node)
{
  *complaints = (FirnDomComplaints){
    .scope = { .on_error = note_error, .open = open_if_local, .data = complaints },
    .document = firn_dom_document_of (node),
    .messages = g_string_new (NULL),
  };
  firn_dom_libxml_enter (&complaints->scope);
}

/* Returns `has_succeeded`. */
gboolean
firn_dom_complaints_end (FirnDomComplaints *complaints,
                         gboolean has_succeeded,
                         FirnDomError code,
                         GError **error)
{
  g_autoptr (GString) messages = complaints->messages;

  firn_dom_libxml_leave (&complaints->scope);
  if (complaints->n_messages == 0 && !has_succeeded)
    add_message (complaints, complaints->document->source, 0,
                 "libxml2 refuses it, and gives no reason");
  if (complaints->n_messages > MAX_MESSAGES)
    g_string_append_printf (messages, "\nand %u more", complaints->n_messages - MAX_MESSAGES);

  return has_succeeded || firn_dom_refuse (error, code, messages->str);
}

/* SPDX-License-Identifier: MIT */

/* A page as UTF-8 that XML can hold. libxml2 would take Latin-1 for a page that names no encoding or names it late,
 * and would drop control characters. */

#include "io/firn-dom-parser-private.h"

#include <errno.h>
#include <libxml/chvalid.h>

#define READ_SIZE 65536
#define REPLACEMENT "\xef\xbf\xbd"

static GString *
read_all (FirnDomParser *parser)
{
  GString *source = g_string_new (NULL);

  for (int length = 1; length > 0;)
    {
      g_string_set_size (source, source->len + READ_SIZE);
      length = firn_dom_parser_read (parser, source->str + source->len - READ_SIZE, READ_SIZE);
      g_string_truncate (source, parser->bytes_read);
      if (source->len > FIRN_DOM_MAX_HTML_BYTES)
        firn_dom_parser_fail (parser, FIRN_DOM_ERROR_LIMIT,
                              "The HTML is longer than the limit of %d bytes",
                              FIRN_DOM_MAX_HTML_BYTES);
    }

  return source;
}

/* As in a browser, Latin-1 stands for windows-1252. ISO-2022 has escapes, and is valid as UTF-8 too. */
static char *
find_encoding (const GString *source)
{
  g_autoptr (GRegex) regex = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (g_str_has_prefix (source->str, "\xff\xfe") || g_str_has_prefix (source->str, "\xfe\xff"))
    return g_strdup ("UTF-16");
  if (g_str_has_prefix (source->str, "\xef\xbb\xbf") ||
      (g_utf8_validate_len (source->str, source->len, NULL) &&
       strstr (source->str, "\033$") == NULL))
    return g_strdup ("UTF-8");

  regex = g_regex_new (
      "<meta[^<>]+charset\\s*=\\s*[\"']?(?!iso-8859-1\\b|latin1|us-ascii|utf-16)([\\w-]+)",
      G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  return g_regex_match_full (regex, source->str, MIN ((gssize) source->len, READ_SIZE), 0, 0,
                             &match, NULL)
             ? g_match_info_fetch (match, 1)
             : g_strdup ("windows-1252");
}

static GString *
decode (FirnDomParser *parser, const GString *source, const char *encoding)
{
  GIConv converter = g_iconv_open ("UTF-8", encoding);
  GString *text = g_string_sized_new (source->len);
  char *in = source->str, buffer[4096];

  if (converter == (GIConv) -1)
    {
      firn_dom_parser_fail (parser, FIRN_DOM_ERROR_ENCODING, "The encoding “%s” is not known",
                            encoding);
      return text;
    }

  for (gsize n_left = source->len; n_left > 0;)
    {
      char *out = buffer;
      gsize room = sizeof buffer;
      gboolean is_stuck =
          g_iconv (converter, &in, &n_left, &out, &room) == (gsize) -1 && errno != E2BIG;

      g_string_append_len (text, buffer, out - buffer);
      g_string_append (text, is_stuck ? REPLACEMENT : "");
      if (is_stuck)
        firn_dom_parser_warn_once (parser, "Bytes that are not %s are replaced", encoding);
      in += is_stuck;
      n_left -= is_stuck;
    }

  g_iconv_close (converter);
  return text;
}

/* Takes UTF-8, in which a NUL or a stray byte is replaced too. */
GString *
firn_dom_html_clean (FirnDomParser *parser, const char *text, gssize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);
  GString *clean = g_string_sized_new (strlen (valid));

  for (const char *at = valid, *end; *at != '\0'; at = end)
    {
      for (end = at;
           (signed char) *end >= ' ' || (*end != '\r' && xmlIsCharQ (g_utf8_get_char (end)));)
        end = g_utf8_next_char (end);

      g_string_append_len (clean, at, end - at);
      if (*end == '\0')
        break;

      if (*end != '\r' && *end != '\f')
        firn_dom_parser_warn_once (parser, "A character that XML cannot hold is replaced");
      g_string_append (clean, *end == '\f'     ? " "
                              : *end != '\r'   ? REPLACEMENT
                              : end[1] != '\n' ? "\n"
                                               : "");
      end = g_utf8_next_char (end);
    }

  return clean;
}

GString *
firn_dom_html_read (FirnDomParser *parser)
{
  g_autoptr (GString) source = read_all (parser);
  g_autofree char *encoding = find_encoding (source);
  g_autoptr (GString) text = decode (parser, source, encoding);
  gsize n_skipped = g_str_has_prefix (text->str, "\xef\xbb\xbf") ? 3 : 0;

  return firn_dom_html_clean (parser, text->str + n_skipped, (gssize) (text->len - n_skipped));
}

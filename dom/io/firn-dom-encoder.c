/* SPDX-License-Identifier: MIT */

/* Output in an encoding that may lack some characters. */

#include "io/firn-dom-output-private.h"

#define N_CHARACTERS 0x110000
#define NO_CONVERTER ((GIConv) -1)

gboolean
firn_dom_encoder_init (FirnDomEncoder *encoder, const char *name, GError **error)
{
  gboolean is_name = g_ascii_isalpha (*name) &&
                     name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")] == '\0';

  *encoder = (FirnDomEncoder){ name, g_iconv_open (name, "UTF-8"), g_iconv_open ("UTF-8", name),
                               g_malloc0 (N_CHARACTERS) };
  if (is_name && encoder->to != NO_CONVERTER && encoder->from != NO_CONVERTER)
    return TRUE;

  g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_ENCODING, "The encoding “%s” is not known",
               name);
  firn_dom_encoder_clear (encoder);
  return FALSE;
}

void
firn_dom_encoder_clear (FirnDomEncoder *encoder)
{
  if (encoder->to != NO_CONVERTER)
    g_iconv_close (encoder->to);
  if (encoder->from != NO_CONVERTER)
    g_iconv_close (encoder->from);
  g_free (encoder->verdicts);
}

/* Some converters put one character for another, as Shift_JIS's does with the backslash; and some join an accent to
 * the letter before it. */
static gboolean
comes_back (FirnDomEncoder *encoder, const char *text)
{
  char character[8] = "a";
  gssize size = 1 + g_unichar_to_utf8 (g_utf8_get_char (text), character + 1);
  gsize length;
  g_autofree char *there = g_convert_with_iconv (character, size, encoder->to, NULL, &length, NULL);
  g_autofree char *back = there != NULL ? g_convert_with_iconv (there, (gssize) length,
                                                                encoder->from, NULL, &length, NULL)
                                        : NULL;

  g_iconv (encoder->to, NULL, NULL, NULL, NULL);
  g_iconv (encoder->from, NULL, NULL, NULL, NULL);
  return back != NULL && length == (gsize) size && memcmp (back, character, size) == 0;
}

/* Returns the first character that the encoding lacks, or the end. */
static const char *
find_lacking (FirnDomEncoder *encoder, const char *text, const char *end)
{
  for (; text < end; text = g_utf8_next_char (text))
    {
      guint8 *verdict =
          &encoder->verdicts[(guchar) *text < 0x80 ? (guchar) *text : g_utf8_get_char (text)];

      if (*verdict == 0)
        *verdict = comes_back (encoder, text) + 1;
      if (*verdict == FALSE + 1)
        break;
    }

  return text;
}

/* Puts references for such characters in what has just been written. */
void
firn_dom_encoder_escape (FirnDomEncoder *encoder, GString *out, gsize start, gboolean is_cdata)
{
  gsize kept = find_lacking (encoder, out->str + start, out->str + out->len) - out->str;
  g_autofree char *rest = g_memdup2 (out->str + kept, out->len - kept);
  const char *end;

  if (rest == NULL)
    return;

  end = rest + (out->len - kept);
  g_string_truncate (out, kept);
  for (const char *lacking = rest, *next; lacking < end; lacking = next)
    {
      const char *after = g_utf8_next_char (lacking);

      next = find_lacking (encoder, after, end);
      g_string_append_printf (out, is_cdata ? "]]>&#%u;<![CDATA[" : "&#%u;",
                              g_utf8_get_char (lacking));
      g_string_append_len (out, after, next - after);
    }
}

GBytes *
firn_dom_encoder_convert (FirnDomEncoder *encoder, const GString *xml, GError **error)
{
  const char *lacking = find_lacking (encoder, xml->str, xml->str + xml->len);
  gsize length, line = 1;
  char *converted;

  if (*lacking == '\0')
    {
      converted =
          g_convert (xml->str, (gssize) xml->len, encoder->name, "UTF-8", NULL, &length, error);
      return converted != NULL ? g_bytes_new_take (converted, length) : NULL;
    }

  for (const char *at = xml->str; at < lacking; at++)
    line += *at == '\n';

  g_set_error (error, FIRN_DOM_ERROR, FIRN_DOM_ERROR_ENCODING,
               "%s has no U+%04X, and on line %zu of the output it stands where XML has no escapes",
               encoder->name, g_utf8_get_char (lacking), line);
  return NULL;
}

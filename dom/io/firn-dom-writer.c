/* SPDX-License-Identifier: MIT */

#include "io/firn-dom-writer-private.h"

enum
{
  IN_TEXT = 1 << 0,
  IN_ATTRIBUTE = 1 << 1,
  ANYWHERE = IN_TEXT | IN_ATTRIBUTE,
};

/* White space is escaped wherever a parser would normalize it. */
static const guint8 escaped[256] = {
  ['\0'] = ANYWHERE, ['<'] = ANYWHERE,     ['>'] = ANYWHERE,      ['&'] = ANYWHERE,
  ['\r'] = ANYWHERE, ['"'] = IN_ATTRIBUTE, ['\n'] = IN_ATTRIBUTE, ['\t'] = IN_ATTRIBUTE,
};

static const char *const escapes[] = {
  ['<'] = "&lt;",   ['>'] = "&gt;",   ['&'] = "&amp;", ['\r'] = "&#13;",
  ['"'] = "&quot;", ['\n'] = "&#10;", ['\t'] = "&#9;",
};

static inline void
write_escaped (GString *out, const char *text, guint8 place)
{
  for (;;)
    {
      const char *end = text;

      while ((escaped[(guchar) *end] & place) == 0)
        end++;

      firn_dom_write (out, text, end - text);
      if (*end == '\0')
        return;

      firn_dom_write_string (out, escapes[(guchar) *end]);
      text = end + 1;
    }
}

void
firn_dom_write_text (GString *out, const char *text)
{
  write_escaped (out, text, IN_TEXT);
}

void
firn_dom_write_quoted (GString *out, const char *value)
{
  firn_dom_write_string (out, "\"");
  write_escaped (out, value, IN_ATTRIBUTE);
  firn_dom_write_string (out, "\"");
  firn_dom_write_terminator (out);
}

/* A literal has no escapes, but never holds both kinds of quote. */
static void
write_literal (GString *out, const char *literal)
{
  char quote = strchr (literal, '"') != NULL ? '\'' : '"';

  g_string_append_printf (out, " %c%s%c", quote, literal, quote);
}

void
firn_dom_write_external_id (GString *out, const char *public_id, const char *system_id)
{
  if (public_id != NULL || system_id != NULL)
    g_string_append (out, public_id != NULL ? " PUBLIC" : " SYSTEM");
  if (public_id != NULL)
    write_literal (out, public_id);
  if (system_id != NULL)
    write_literal (out, system_id);
}

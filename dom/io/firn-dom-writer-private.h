/* SPDX-License-Identifier: MIT */

/* Appending XML to a string. The inline calls leave it unterminated, for speed. */

#pragma once

#include <glib.h>
#include <string.h>

void firn_dom_write_text (GString *out, const char *text);
void firn_dom_write_quoted (GString *out, const char *value);
void firn_dom_write_external_id (GString *out, const char *public_id, const char *system_id);

static inline void
firn_dom_write (GString *out, const char *bytes, gsize length)
{
  gsize old_length = out->len;

  if (G_LIKELY (old_length + length < out->allocated_len))
    out->len += length;
  else
    g_string_set_size (out, old_length + length);

  memcpy (out->str + old_length, bytes, length);
}

static inline void
firn_dom_write_string (GString *out, const char *string)
{
  firn_dom_write (out, string, strlen (string));
}

static inline void
firn_dom_write_terminator (GString *out)
{
  out->str[out->len] = '\0';
}

/* SPDX-License-Identifier: MIT */

/* A document's names. Within one document equal names, prefixes and URIs are equal pointers. */

#pragma once

#include <glib.h>

#define FIRN_DOM_XML_NAMESPACE "http://www.w3.org/XML/1998/namespace"
#define FIRN_DOM_XMLNS_NAMESPACE "http://www.w3.org/2000/xmlns/"

typedef struct
{
  const char *qualified;
  const char *local;
  const char *prefix; /* or NULL */
  const char *uri;    /* or NULL */
  guint32 qualified_length;
  gboolean declares_namespace;
  guint64 bit; /* one bit, by the local name, to sift names with */
} FirnDomName;

typedef struct
{
  GHashTable *names;
  GPtrArray *blocks;
  GHashTable *strings; /* a set */
  GStringChunk *characters;
} FirnDomNames;

const FirnDomName *
firn_dom_names_intern (FirnDomNames *names, const char *uri, const char *prefix, const char *local);

static inline guint64
firn_dom_get_name_bit (const char *local)
{
  return (guint64) 1 << g_str_hash (local) % 61;
}

/* Returns the interned string, or NULL if no name has it. */
const char *firn_dom_names_find_string (const FirnDomNames *names, const char *string);
void firn_dom_names_clear (FirnDomNames *names);

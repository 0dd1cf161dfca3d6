/* SPDX-License-Identifier: MIT */

#include "tree/firn-dom-names-private.h"

#include <string.h>

#define NAMES_PER_BLOCK 64

static guint
hash_nullable (const char *string)
{
  return string != NULL ? g_str_hash (string) : 0;
}

static guint
hash_name (gconstpointer data)
{
  const FirnDomName *name = data;

  return (g_str_hash (name->local) * 31 + hash_nullable (name->prefix)) * 31 +
         hash_nullable (name->uri);
}

static gboolean
equal_names (gconstpointer data_a, gconstpointer data_b)
{
  const FirnDomName *a = data_a, *b = data_b;

  return g_str_equal (a->local, b->local) && g_strcmp0 (a->prefix, b->prefix) == 0 &&
         g_strcmp0 (a->uri, b->uri) == 0;
}

const char *
firn_dom_names_find_string (const FirnDomNames *names, const char *string)
{
  return names->strings != NULL ? g_hash_table_lookup (names->strings, string) : NULL;
}

static const char *
intern_string (FirnDomNames *names, const char *string)
{
  char *interned = string != NULL ? g_hash_table_lookup (names->strings, string) : NULL;

  if (string != NULL && interned == NULL)
    g_hash_table_add (names->strings, interned = g_string_chunk_insert (names->characters, string));

  return interned;
}

/* Names come in blocks, so that freeing a great many is not a pause. */
static FirnDomName *
allocate_name (FirnDomNames *names)
{
  guint position = g_hash_table_size (names->names) % NAMES_PER_BLOCK;

  if (position == 0)
    g_ptr_array_add (names->blocks, g_new (FirnDomName, NAMES_PER_BLOCK));

  return (FirnDomName *) names->blocks->pdata[names->blocks->len - 1] + position;
}

const FirnDomName *
firn_dom_names_intern (FirnDomNames *names, const char *uri, const char *prefix, const char *local)
{
  g_autofree char *qualified = NULL;
  FirnDomName *name;

  if (names->names == NULL)
    {
      names->names = g_hash_table_new (hash_name, equal_names);
      names->blocks = g_ptr_array_new_with_free_func (g_free);
      names->strings = g_hash_table_new (g_str_hash, g_str_equal);
      names->characters = g_string_chunk_new (1024);
    }

  name = g_hash_table_lookup (names->names,
                              &(FirnDomName){ .local = local, .prefix = prefix, .uri = uri });
  if (name != NULL)
    return name;

  name = allocate_name (names);
  name->local = intern_string (names, local);
  name->prefix = intern_string (names, prefix);
  name->uri = intern_string (names, uri);
  qualified = prefix != NULL ? g_strconcat (prefix, ":", local, NULL) : NULL;
  name->qualified = prefix != NULL ? intern_string (names, qualified) : name->local;
  name->bit = firn_dom_get_name_bit (local);
  name->qualified_length = strlen (name->qualified);
  name->declares_namespace = g_strcmp0 (uri, FIRN_DOM_XMLNS_NAMESPACE) == 0;

  g_hash_table_add (names->names, name);
  return name;
}

void
firn_dom_names_clear (FirnDomNames *names)
{
  g_clear_pointer (&names->names, g_hash_table_unref);
  g_clear_pointer (&names->blocks, g_ptr_array_unref);
  g_clear_pointer (&names->strings, g_hash_table_unref);
  g_clear_pointer (&names->characters, g_string_chunk_free);
}

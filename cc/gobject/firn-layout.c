/* SPDX-License-Identifier: MIT */

#include "gobject/firn-layout-private.h"

typedef struct
{
  gpointer *elements;
  guint length;
  guint n_allocated;
  int n_owners;
  guint8 flags;
  GDestroyNotify free_element;
} PtrArray;

/* In words. The count follows the equality function, and the destroy functions come soon after. */
typedef struct
{
  gsize n_owners;
  gsize free_key; /* the value's is next */
} HashTablePlaces;

#define MAX_HASH_TABLE_WORDS 16

typedef struct
{
  GObject head;
  GType item_type;
  GSequence *items;
} ListStore;

static const FirnContainerFacts unknown_facts = { 0, NULL, NULL };

static gpointer
try_ptr_array (gpointer unused)
{
  g_autoptr (GPtrArray) array = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) second_owner = g_ptr_array_ref (array);
  const PtrArray *inside = (const PtrArray *) second_owner;

  return GINT_TO_POINTER (inside->n_owners == 2 && inside->free_element == g_free);
}

FirnContainerFacts
firn_ptr_array_get_facts (const GPtrArray *array)
{
  static GOnce trial = G_ONCE_INIT;
  const PtrArray *inside = (const PtrArray *) array;

  if (g_once (&trial, try_ptr_array, NULL) == NULL)
    return unknown_facts;

  return (FirnContainerFacts){ g_atomic_int_get (&inside->n_owners), NULL, inside->free_element };
}

static gpointer
try_hash_table (gpointer data)
{
  HashTablePlaces *places = data;
  g_autoptr (GHashTable) table =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  g_autoptr (GHashTable) second_owner = g_hash_table_ref (table);
  const GCallback *words = (const GCallback *) second_owner;

  for (gsize i = 1; i < MAX_HASH_TABLE_WORDS; i++)
    if (words[i - 1] == (GCallback) g_str_equal && *(const int *) &words[i] == 2)
      places->n_owners = i;
    else if (words[i - 1] == (GCallback) g_free && words[i] == (GCallback) g_object_unref)
      {
        places->free_key = i - 1;
        return places->n_owners > 0 ? places : NULL;
      }

  return NULL;
}

FirnContainerFacts
firn_hash_table_get_facts (const GHashTable *table)
{
  static GOnce trial = G_ONCE_INIT;
  static HashTablePlaces places;
  const GDestroyNotify *words = (const GDestroyNotify *) table;

  if (g_once (&trial, try_hash_table, &places) == NULL)
    return unknown_facts;

  return (FirnContainerFacts){ g_atomic_int_get ((const int *) &words[places.n_owners]),
                               words[places.free_key], words[places.free_key + 1] };
}

static gpointer
try_list_store (gpointer unused)
{
  g_autoptr (GListStore) store = g_list_store_new (G_TYPE_LIST_STORE);
  const ListStore *inside = (const ListStore *) store;
  gboolean had_items = inside->item_type == G_TYPE_LIST_STORE && inside->items != NULL;

  g_object_run_dispose (G_OBJECT (store));
  return GINT_TO_POINTER (had_items && inside->items == NULL);
}

GSequence *
firn_list_store_get_items (GListStore *store)
{
  static GOnce trial = G_ONCE_INIT;

  return g_once (&trial, try_list_store, NULL) != NULL ? ((ListStore *) store)->items : NULL;
}

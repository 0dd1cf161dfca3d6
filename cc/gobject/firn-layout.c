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

typedef struct
{
  gsize size;
  int tallies[5];
  gpointer arrays[3];
  GHashFunc hash;
  GEqualFunc equal;
  int n_owners;
  GDestroyNotify rest[3]; /* the two destroy functions, after a version in some releases */
} HashTable;

typedef struct
{
  GObject head;
  GType item_type;
  GSequence *items;
} ListStore;

static const FirnContainerFacts assumed_facts = { FALSE, 1, TRUE, TRUE };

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
    return assumed_facts;

  return (FirnContainerFacts){ TRUE, g_atomic_int_get (&inside->n_owners), FALSE,
                               inside->free_element != NULL };
}

/* Returns the place of the value's destroy function in `rest`, or 0. */
static gpointer
try_hash_table (gpointer unused)
{
  g_autoptr (GHashTable) table =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  g_autoptr (GHashTable) second_owner = g_hash_table_ref (table);
  const HashTable *inside = (const HashTable *) second_owner;

  for (gsize i = 1;
       inside->equal == g_str_equal && inside->n_owners == 2 && i < G_N_ELEMENTS (inside->rest);
       i++)
    if (inside->rest[i - 1] == g_free && inside->rest[i] == g_object_unref)
      return GSIZE_TO_POINTER (i);

  return NULL;
}

FirnContainerFacts
firn_hash_table_get_facts (const GHashTable *table)
{
  static GOnce trial = G_ONCE_INIT;
  const HashTable *inside = (const HashTable *) table;
  gsize place = GPOINTER_TO_SIZE (g_once (&trial, try_hash_table, NULL));

  if (place == 0)
    return assumed_facts;

  return (FirnContainerFacts){ TRUE, g_atomic_int_get (&inside->n_owners),
                               inside->rest[place - 1] != NULL, inside->rest[place] != NULL };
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

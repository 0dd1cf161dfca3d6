/* SPDX-License-Identifier: MIT */

/* Addresses, each with a count, in an order that does not depend on them. */

#pragma once

#include <glib.h>

typedef struct
{
  gpointer address;
  gsize count;
} FirnGcBagItem;

typedef struct
{
  GArray *items;
  GHashTable *positions; /* each plus one */
} FirnGcBag;

void firn_gc_bag_init (FirnGcBag *bag);
void firn_gc_bag_clear (FirnGcBag *bag);
void firn_gc_bag_add (FirnGcBag *bag, gpointer address);
void firn_gc_bag_remove (FirnGcBag *bag, gconstpointer address);

static inline gboolean
firn_gc_bag_has (const FirnGcBag *bag, gconstpointer address)
{
  return g_hash_table_contains (bag->positions, address);
}

static inline FirnGcBagItem *
firn_gc_bag_get (const FirnGcBag *bag, gsize position)
{
  return &g_array_index (bag->items, FirnGcBagItem, position);
}

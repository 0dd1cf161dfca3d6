/* SPDX-License-Identifier: MIT */

#include "heap/firn-gc-bag-private.h"

void
firn_gc_bag_init (FirnGcBag *bag)
{
  bag->items = g_array_new (FALSE, FALSE, sizeof (FirnGcBagItem));
  bag->positions = g_hash_table_new (NULL, NULL);
}

void
firn_gc_bag_clear (FirnGcBag *bag)
{
  g_array_unref (bag->items);
  g_hash_table_unref (bag->positions);
}

void
firn_gc_bag_add (FirnGcBag *bag, gpointer address)
{
  guint end = GPOINTER_TO_UINT (g_hash_table_lookup (bag->positions, address));

  if (end == 0)
    {
      end = g_array_append_vals (bag->items, &(FirnGcBagItem){ address, 0 }, 1)->len;
      g_hash_table_insert (bag->positions, address, GUINT_TO_POINTER (end));
    }

  firn_gc_bag_get (bag, end - 1)->count++;
}

void
firn_gc_bag_remove (FirnGcBag *bag, gconstpointer address)
{
  guint end = GPOINTER_TO_UINT (g_hash_table_lookup (bag->positions, address));

  if (--firn_gc_bag_get (bag, end - 1)->count > 0)
    return;

  g_hash_table_insert (bag->positions, firn_gc_bag_get (bag, bag->items->len - 1)->address,
                       GUINT_TO_POINTER (end));
  g_hash_table_remove (bag->positions, address);
  g_array_remove_index_fast (bag->items, end - 1);
}

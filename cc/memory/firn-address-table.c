/* SPDX-License-Identifier: MIT */

#include "memory/firn-address-table-private.h"

/* A table this large, which is one block, spreads a small population thinly and never has to grow. */
#define MIN_BUCKETS (FIRN_BLOCK_SIZE / sizeof (gpointer))

static void
update_mask (FirnAddressTable *table)
{
  table->mask = ((gsize) 1 << g_bit_storage (table->buckets.length)) - 1;
}

static void
link_chain (FirnAddressTable *table, FirnAddressEntry *chain)
{
  while (chain != NULL)
    {
      FirnAddressEntry *entry = chain;
      FirnAddressEntry **bucket = firn_address_table_get_bucket (table, entry->address);

      chain = entry->next;
      entry->next = *bucket;
      *bucket = entry;
    }
}

static void
add_bucket (FirnAddressTable *table)
{
  gsize position = table->buckets.length;
  gsize sibling = position & table->mask >> 1;

  *firn_vector_push (&table->buckets, gpointer) = NULL;
  update_mask (table);
  if (position >= MIN_BUCKETS)
    link_chain (table, g_steal_pointer (firn_vector_at (&table->buckets, gpointer, sibling)));
}

static void
remove_bucket (FirnAddressTable *table)
{
  FirnAddressEntry *chain = *firn_vector_pop (&table->buckets, gpointer);

  update_mask (table);
  link_chain (table, chain);
  if (table->buckets.length % 1024 == 0)
    firn_vector_trim (&table->buckets);
}

void
firn_address_table_add (FirnAddressTable *table, FirnAddressEntry *entry)
{
  FirnAddressEntry **bucket;

  table->n_entries++;
  while (G_UNLIKELY (table->buckets.length <
                     MAX (MIN_BUCKETS, table->n_entries - table->n_entries / 5)))
    add_bucket (table);

  bucket = firn_address_table_get_bucket (table, entry->address);
  entry->next = *bucket;
  *bucket = entry;
}

FirnAddressEntry *
firn_address_table_remove (FirnAddressTable *table, gconstpointer address)
{
  FirnAddressEntry **link;
  FirnAddressEntry *entry;

  if (table->n_entries == 0)
    return NULL;

  link = firn_address_table_get_bucket (table, address);
  while ((entry = *link) != NULL && entry->address != address)
    link = &entry->next;
  if (entry == NULL)
    return NULL;

  *link = entry->next;
  table->n_entries--;

  while (G_UNLIKELY (table->buckets.length > 4 * table->n_entries + MIN_BUCKETS))
    remove_bucket (table);

  return entry;
}

FirnAddressEntry *
firn_address_table_steal_all (FirnAddressTable *table)
{
  FirnAddressEntry *all = NULL;

  for (gsize i = 0; i < table->buckets.length; i++)
    for (FirnAddressEntry *entry = firn_address_table_get_chain (table, i), *next; entry != NULL;
         entry = next)
      {
        next = entry->next;
        entry->next = all;
        all = entry;
      }

  firn_vector_clear (&table->buckets);
  table->n_entries = 0;
  return all;
}

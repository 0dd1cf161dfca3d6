/* SPDX-License-Identifier: MIT */

#include "memory/firn-address-table-private.h"

/* Neighbours in memory get neighbouring buckets, which keeps a run of them in the cache. */
static gsize
hash_address (gconstpointer address)
{
  guint64 page = (guintptr) address >> 12;

  return ((guintptr) address >> 4) +
         (gsize) ((page * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32);
}

/* The largest power of two in a number of buckets. */
static gsize
get_level (gsize n_buckets)
{
  return (gsize) 1 << (g_bit_storage (n_buckets) - 1);
}

static FirnAddressEntry **
get_bucket_at (const FirnAddressTable *table, gsize position)
{
  return (FirnAddressEntry **) firn_vector_at (&table->buckets, gpointer, position);
}

static FirnAddressEntry **
get_bucket (const FirnAddressTable *table, gconstpointer address)
{
  gsize level = get_level (table->buckets.length);
  gsize position = hash_address (address) & (2 * level - 1);

  return get_bucket_at (table, position < table->buckets.length ? position : position - level);
}

static void
link_chain (FirnAddressTable *table, FirnAddressEntry *chain)
{
  while (chain != NULL)
    {
      FirnAddressEntry *entry = chain;
      FirnAddressEntry **bucket = get_bucket (table, entry->address);

      chain = entry->next;
      entry->next = *bucket;
      *bucket = entry;
    }
}

static void
add_bucket (FirnAddressTable *table)
{
  gsize position = table->buckets.length;

  *firn_vector_push (&table->buckets, gpointer) = NULL;
  if (position > 0)
    link_chain (table, g_steal_pointer (get_bucket_at (table, position - get_level (position))));
}

static void
remove_bucket (FirnAddressTable *table)
{
  link_chain (table, *firn_vector_pop (&table->buckets, gpointer));
  if (table->buckets.length % 1024 == 0)
    firn_vector_trim (&table->buckets);
}

FirnAddressEntry *
firn_address_table_find (const FirnAddressTable *table, gconstpointer address)
{
  FirnAddressEntry *entry = table->n_entries > 0 ? *get_bucket (table, address) : NULL;

  while (entry != NULL && entry->address != address)
    entry = entry->next;

  return entry;
}

void
firn_address_table_add (FirnAddressTable *table, FirnAddressEntry *entry)
{
  if (++table->n_entries > table->buckets.length)
    add_bucket (table);

  entry->next = NULL;
  link_chain (table, entry);
}

void
firn_address_table_remove (FirnAddressTable *table, FirnAddressEntry *entry)
{
  FirnAddressEntry **link = get_bucket (table, entry->address);

  while (*link != entry)
    link = &(*link)->next;

  *link = entry->next;
  table->n_entries--;

  while (table->buckets.length > 4 * table->n_entries + FIRN_BLOCK_SIZE / sizeof (gpointer))
    remove_bucket (table);
}

FirnAddressEntry *
firn_address_table_steal_all (FirnAddressTable *table)
{
  FirnAddressEntry *all = NULL;

  for (gsize i = 0; i < table->buckets.length; i++)
    for (FirnAddressEntry *entry = *get_bucket_at (table, i), *next; entry != NULL; entry = next)
      {
        next = entry->next;
        entry->next = all;
        all = entry;
      }

  firn_vector_clear (&table->buckets);
  table->n_entries = 0;
  return all;
}

/* SPDX-License-Identifier: MIT */

/* A table of entries by address. It grows one bucket at a time (linear hashing), where a
 * GHashTable would rehash everything in one pause. Entries are embedded in what they describe. */

#pragma once

#include "memory/firn-vector-private.h"

typedef struct _FirnAddressEntry FirnAddressEntry;

struct _FirnAddressEntry
{
  gpointer address;
  FirnAddressEntry *next;
};

typedef struct
{
  FirnVector buckets;
  gsize n_entries;
  gsize mask; /* one less than twice the largest power of two in the number of buckets */
} FirnAddressTable;

void firn_address_table_add (FirnAddressTable *table, FirnAddressEntry *entry);
/* Returns the entry that was there, or NULL. */
FirnAddressEntry *firn_address_table_remove (FirnAddressTable *table, gconstpointer address);

/* For a walk over the table. Adding and removing move entries from one chain to another. */
static inline FirnAddressEntry *
firn_address_table_get_chain (const FirnAddressTable *table, gsize position)
{
  return *firn_vector_at (&table->buckets, gpointer, position);
}

/* Empties the table and returns its entries, chained through `next`. */
FirnAddressEntry *firn_address_table_steal_all (FirnAddressTable *table);

/* Neighbours in memory get neighbouring buckets, which keeps a run of them in the cache. */
static inline FirnAddressEntry **
firn_address_table_get_bucket (const FirnAddressTable *table, gconstpointer address)
{
  guint64 region = (guintptr) address >> 17;
  gsize hash = ((guintptr) address >> 4) +
               (gsize) ((region * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32);
  gsize position = hash & table->mask;

  position &= table->mask >> (position >= table->buckets.length);
  return (FirnAddressEntry **) firn_vector_at (&table->buckets, gpointer, position);
}

static inline FirnAddressEntry *
firn_address_table_find (const FirnAddressTable *table, gconstpointer address)
{
  FirnAddressEntry *entry =
      table->n_entries > 0 ? *firn_address_table_get_bucket (table, address) : NULL;

  while (entry != NULL && entry->address != address)
    entry = entry->next;

  return entry;
}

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
} FirnAddressTable;

FirnAddressEntry *firn_address_table_find (const FirnAddressTable *table, gconstpointer address);
void firn_address_table_add (FirnAddressTable *table, FirnAddressEntry *entry);
void firn_address_table_remove (FirnAddressTable *table, FirnAddressEntry *entry);

/* Empties the table and returns its entries, chained through `next`. */
FirnAddressEntry *firn_address_table_steal_all (FirnAddressTable *table);

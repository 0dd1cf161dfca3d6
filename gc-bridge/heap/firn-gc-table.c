/* SPDX-License-Identifier: MIT */

/* Ephemeron tables, as the program sees them: open addressing, by the key's identity. */

#include "heap/firn-gc-weak-private.h"

#define MIN_CAPACITY 8
#define MAX_SPARSENESS 16

struct _FirnGcTable
{
  FirnGcEntries *entries;
};

FIRN_GC_DEFINE_TYPE (FirnGcTable, FIRN_GC_REF (entries))

/* Returns the key's entry, or else the place for it. */
static FirnGcEntry *
find_entry (FirnGcEntries *entries, gconstpointer key)
{
  gsize position = (gsize) (firn_gc_cell_mix_identity (key) >> 29);
  FirnGcEntry *vacant = NULL;

  for (;; position++)
    {
      FirnGcEntry *entry = &entries->entries[position & (entries->capacity - 1)];

      if (entry->key == key)
        return entry;
      if (entry->key == NULL && vacant == NULL)
        vacant = entry;
      if (entry->key == NULL && entry->value == NULL)
        return vacant;
    }
}

static FirnGcEntry *
find_existing (FirnGcTable *table, gconstpointer key)
{
  FirnGcEntry *entry = table->entries != NULL ? find_entry (table->entries, key) : NULL;

  return entry != NULL && entry->key != NULL ? entry : NULL;
}

static void
claim_entry (FirnGcEntries *entries, FirnGcEntry *entry)
{
  entries->n_used += entry->value == NULL;
  entries->n_keys++;
}

/* During a marking the old storage is still followed, so the new one need only be cleared. */
static gboolean
rehash (FirnGcHeap *heap, FirnGcTable *table)
{
  gsize capacity =
      MAX ((gsize) 1 << g_bit_storage (2 * firn_gc_table_get_size (table)), MIN_CAPACITY);
  FirnGcEntries *entries = firn_gc_try_new_trailing (heap, FirnGcEntries, entries, capacity);

  if (entries == NULL)
    return FALSE;

  /* A finalizer that the allocation ran may have filled the table further. */
  if (firn_gc_table_get_size (table) > capacity / 2)
    return TRUE;

  entries->capacity = capacity;
  for (gsize i = 0; table->entries != NULL && i < table->entries->capacity; i++)
    {
      const FirnGcEntry *old = &table->entries->entries[i];
      FirnGcEntry *entry;

      if (old->key == NULL || firn_gc_cell_is_dead (heap, old->key))
        continue;

      entry = find_entry (entries, old->key);
      claim_entry (entries, entry);
      *entry = (FirnGcEntry){ old->key, old->value, NULL };
    }

  if (firn_gc_is_marking (heap) && heap->phase != FIRN_GC_PHASE_CLEAR)
    firn_gc_entries_enlist (heap, entries);

  firn_gc_set (table, entries, entries);
  return TRUE;
}

static gboolean
make_room (FirnGcTable *table)
{
  FirnGcHeap *heap = firn_gc_chunk_of (table)->heap;

  /* Failing to shrink is no failure. */
  if (table->entries != NULL &&
      table->entries->capacity / MAX_SPARSENESS > table->entries->n_keys + MIN_CAPACITY)
    rehash (heap, table);

  while (table->entries == NULL || table->entries->n_used >= table->entries->capacity / 4 * 3)
    if (!rehash (heap, table))
      return FALSE;

  return TRUE;
}

/**
 * firn_gc_table_new: (skip)
 * @heap: a heap
 *
 * Allocates an ephemeron table, which is a cell. It holds each value for as long as the table and the
 * value's key are both alive. It never keeps a key alive, not even through a value.
 *
 * Returns: an empty table
 */
FirnGcTable *
firn_gc_table_new (FirnGcHeap *heap)
{
  g_return_val_if_fail (heap != NULL, NULL);

  return firn_gc_new (heap, FirnGcTable);
}

/**
 * firn_gc_table_lookup: (skip)
 * @table: a table
 * @key: (not nullable): a cell
 *
 * Finds a key's value.
 *
 * Returns: (nullable): the value, or `NULL` if there is none
 */
gpointer
firn_gc_table_lookup (FirnGcTable *table, gconstpointer key)
{
  const FirnGcEntry *entry;

  g_return_val_if_fail (table != NULL && key != NULL, NULL);

  entry = find_existing (table, key);
  if (entry == NULL || entry->value == NULL)
    return NULL;

  firn_gc_expose (firn_gc_chunk_of (table)->heap, entry->value);
  return entry->value;
}

/**
 * firn_gc_table_insert: (skip)
 * @table: a table
 * @key: (not nullable): a cell of the same heap
 * @value: (nullable): another, or `NULL`
 *
 * Sets a key's value. This may allocate, but its arguments need not be rooted for that.
 *
 * Returns: `FALSE` if the table had to grow and there was no room; it is then unchanged
 */
gboolean
firn_gc_table_insert (FirnGcTable *table, gpointer key, gpointer value)
{
  FirnGcEntry *entry;

  g_return_val_if_fail (table != NULL && key != NULL, FALSE);
  if (G_UNLIKELY (firn_gc_is_debugged (firn_gc_chunk_of (table)->heap)))
    firn_gc_verify_in_hand (firn_gc_chunk_of (table)->heap, key, "table");
  g_return_val_if_fail (firn_gc_chunk_of (key)->heap == firn_gc_chunk_of (table)->heap, FALSE);

  if (find_existing (table, key) == NULL)
    {
      FIRN_GC_ROOTS (firn_gc_chunk_of (table)->heap, table, key, value);

      firn_gc_cell_keep_identity (key);
      if (!make_room (table))
        return FALSE;
    }

  entry = find_entry (table->entries, key);
  if (entry->key == NULL)
    {
      claim_entry (table->entries, entry);
      firn_gc_inline_store (table->entries, &entry->key, key);
    }

  firn_gc_inline_store (table->entries, &entry->value, value);
  return TRUE;
}

/**
 * firn_gc_table_remove: (skip)
 * @table: a table
 * @key: (not nullable): a cell
 *
 * Removes a key and its value.
 *
 * Returns: `TRUE` if the key was there
 */
gboolean
firn_gc_table_remove (FirnGcTable *table, gconstpointer key)
{
  FirnGcEntry *entry;

  g_return_val_if_fail (table != NULL && key != NULL, FALSE);

  entry = find_existing (table, key);
  if (entry == NULL)
    return FALSE;

  firn_gc_cell_note_store (table->entries, entry->value, NULL);
  firn_gc_entries_remove (table->entries, entry);
  return TRUE;
}

/**
 * firn_gc_table_get_size: (skip)
 * @table: a table
 *
 * Counts the keys, among them any that are dead and that no collection has removed yet.
 *
 * Returns: the number of keys
 */
gsize
firn_gc_table_get_size (FirnGcTable *table)
{
  g_return_val_if_fail (table != NULL, 0);

  return table->entries != NULL ? table->entries->n_keys : 0;
}

/* SPDX-License-Identifier: MIT */

/* An ephemeron whose key is not marked yet waits in a chain that hangs from the key's block. Each is
 * woken once, so a chain of them takes linear time, and cells in other blocks pay nothing. */

#include "heap/firn-gc-weak-private.h"

#define N_CHAINS 256

struct _FirnGcWaiting
{
  FirnGcWaiting *next;
  FirnGcBlock *block;
  FirnGcEntry *chains[N_CHAINS];
};

/* clang-format off */
FIRN_GC_DEFINE_TYPE (FirnGcWeak, FIRN_GC_NO_REFS)
FIRN_GC_IMPLEMENT_TYPE (FirnGcEntries, FIRN_GC_NO_REFS)
/* clang-format on */

/* It ends each chain, so that any link shows that an entry is on one. */
static FirnGcEntry end_of_chain;

FirnGcRole
firn_gc_get_role (const FirnGcType *type)
{
  if (type == FIRN_GC_TYPE (FirnGcWeak))
    return FIRN_GC_ROLE_WEAK;

  return type == FIRN_GC_TYPE (FirnGcEntries) ? FIRN_GC_ROLE_ENTRIES : FIRN_GC_ROLE_PLAIN;
}

/**
 * firn_gc_weak_new: (skip)
 * @target: (not nullable): a cell, which need not be rooted
 *
 * Allocates, in the target's heap, a cell that refers to it without keeping it alive.
 *
 * Returns: the weak reference
 */
FirnGcWeak *
firn_gc_weak_new (gpointer target)
{
  g_return_val_if_fail (target != NULL, NULL);

  {
    FirnGcHeap *heap = firn_gc_chunk_of (target)->heap;
    FIRN_GC_ROOTS (heap, target);
    FirnGcWeak *weak = firn_gc_new (heap, FirnGcWeak);

    /* The program has taken it back. */
    if (firn_gc_cell_is_condemned (target))
      firn_gc_acquit (target);

    weak->target = target;
    return weak;
  }
}

/**
 * firn_gc_weak_get: (skip)
 * @weak: a weak reference
 *
 * Reads a weak reference.
 *
 * Returns: (nullable): the target, or `NULL` once a collection has found it dead or proved it garbage
 */
gpointer
firn_gc_weak_get (FirnGcWeak *weak)
{
  FirnGcHeap *heap;

  g_return_val_if_fail (weak != NULL, NULL);

  heap = firn_gc_chunk_of (weak)->heap;
  if (firn_gc_weak_is_empty (heap, weak))
    return NULL;

  firn_gc_expose (heap, weak->target);
  return weak->target;
}

void
firn_gc_weak_scan (FirnGcHeap *heap, FirnGcWeak *weak)
{
  FirnGcMarker *marker = &heap->marker;

  if (weak->target == NULL || weak->next_to_clear != NULL ||
      (firn_gc_cell_is_marked (weak->target, marker->which) &&
       !firn_gc_cell_is_condemned (weak->target)))
    return;

  weak->next_to_clear = marker->weaks != NULL ? marker->weaks : weak;
  marker->weaks = weak;
}

static FirnGcEntry **
get_chain (FirnGcWaiting *waiting, gconstpointer key)
{
  return &waiting->chains[(guintptr) key % FIRN_GC_BLOCK_SIZE / (FIRN_GC_BLOCK_SIZE / N_CHAINS)];
}

static gboolean
wait_for_key (FirnGcHeap *heap, FirnGcEntry *entry)
{
  FirnGcBlock *block = firn_gc_block_of (entry->key);
  FirnGcEntry **chain;

  if (block->waiting == NULL)
    {
      block->waiting = g_try_new0 (FirnGcWaiting, 1);
      if (block->waiting == NULL)
        return FALSE;

      block->waiting->next = heap->marker.waiting;
      block->waiting->block = block;
      block->scan = FIRN_GC_SCAN_SLOWLY;
      heap->marker.waiting = block->waiting;
    }

  chain = get_chain (block->waiting, entry->key);
  entry->next_waiting = *chain != NULL ? *chain : &end_of_chain;
  *chain = entry;
  return TRUE;
}

void
firn_gc_entries_enlist (FirnGcHeap *heap, FirnGcEntries *entries)
{
  FirnGcMarker *marker = &heap->marker;

  if (entries->next_to_clear != NULL)
    return;

  entries->next_to_clear = marker->entries != NULL ? marker->entries : entries;
  marker->entries = entries;
  marker->entries_position = 0;
}

void
firn_gc_entries_scan (FirnGcHeap *heap, FirnGcEntries *entries, gsize start, gsize end)
{
  /* [open-run] */
  if (entries->capacity == 0)
    return;

  firn_gc_entries_enlist (heap, entries);

  for (gsize i = firn_gc_entries_find_offset (entries, start),
             n = firn_gc_entries_find_offset (entries, end);
       i < n; i++)
    {
      FirnGcEntry *entry = &entries->entries[i];

      if (entry->key == NULL || entry->value == NULL || entry->next_waiting != NULL)
        continue;

      /* With no memory to wait in, the value is kept for this once. */
      if (firn_gc_cell_is_marked (entry->key, heap->marker.which) || !wait_for_key (heap, entry))
        firn_gc_mark (heap, entry->value);
    }
}

/* An entry may have been given another key since it began to wait, but that is then a live one. */
void
firn_gc_wake_ephemerons (FirnGcHeap *heap, FirnGcBlock *block, gconstpointer key)
{
  FirnGcEntry **link = get_chain (block->waiting, key);

  while (*link != NULL && *link != &end_of_chain)
    {
      FirnGcEntry *entry = *link;

      heap->slice.work++;
      if (entry->key != NULL && !firn_gc_cell_is_marked (entry->key, heap->marker.which))
        {
          link = &entry->next_waiting;
          continue;
        }

      *link = g_steal_pointer (&entry->next_waiting);
      if (entry->value != NULL)
        firn_gc_mark (heap, entry->value);
    }
}

void
firn_gc_entries_remove (FirnGcEntries *entries, FirnGcEntry *entry)
{
  entry->key = NULL;
  entry->value = entries;
  entries->n_keys--;
}

static void
stop_waiting (FirnGcMarker *marker)
{
  g_autofree FirnGcWaiting *waiting = marker->waiting;

  waiting->block->waiting = NULL;
  waiting->block->scan = waiting->block->space->layout->scan;
  marker->waiting = waiting->next;
}

static void
clear_weak (FirnGcHeap *heap)
{
  FirnGcWeak *weak = heap->marker.weaks;

  heap->marker.weaks = weak->next_to_clear != weak ? weak->next_to_clear : NULL;
  weak->next_to_clear = NULL;
  if (firn_gc_weak_is_empty (heap, weak))
    weak->target = NULL;
}

static void
clear_entry (FirnGcHeap *heap)
{
  FirnGcMarker *marker = &heap->marker;
  FirnGcEntries *entries = marker->entries;
  FirnGcEntry *entry = &entries->entries[marker->entries_position++];

  entry->next_waiting = NULL;
  if (entry->key != NULL && firn_gc_cell_is_dead (heap, entry->key))
    firn_gc_entries_remove (entries, entry);
  if (heap->colours.has_gray && heap->kind == FIRN_GC_FULL && entry->key != NULL &&
      entry->value != NULL)
    marker->entries_have_gray |= firn_gc_cell_is_gray (entry->value);

  if (marker->entries_position < entries->capacity)
    return;

  if (marker->entries_have_gray)
    g_ptr_array_add (heap->colours.tables, entries);

  marker->entries_have_gray = FALSE;

  marker->entries = entries->next_to_clear != entries ? entries->next_to_clear : NULL;
  marker->entries_position = 0;
  entries->next_to_clear = NULL;
}

gboolean
firn_gc_clearing_continue (FirnGcHeap *heap, gsize limit)
{
  FirnGcMarker *marker = &heap->marker;

  for (gsize i = 0; i < limit; i++, heap->slice.work++)
    if (marker->waiting != NULL)
      stop_waiting (marker);
    else if (marker->weaks != NULL)
      clear_weak (heap);
    else if (marker->entries != NULL)
      clear_entry (heap);
    else
      return TRUE;

  return FALSE;
}

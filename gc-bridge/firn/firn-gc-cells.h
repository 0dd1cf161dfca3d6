/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-gc-types.h>

G_BEGIN_DECLS

/**
 * FirnGcArray:
 * @length: the number of items, which does not change
 *
 * A cell that is an array of cells, in `items`. Store into it with `firn_gc_set()`.
 */
typedef struct
{
  gsize length;
#ifndef __GI_SCANNER__
  __extension__ gpointer items[];
#endif
} FirnGcArray;

typedef struct _FirnGcPin FirnGcPin;
typedef struct _FirnGcWeak FirnGcWeak;
typedef struct _FirnGcTable FirnGcTable;

FIRN_API FirnGcHeap *firn_gc_cell_get_heap (gconstpointer cell);
FIRN_API const char *firn_gc_cell_get_type_name (gconstpointer cell);
FIRN_API gsize firn_gc_cell_get_size (gconstpointer cell);
FIRN_API guint firn_gc_cell_get_hash (gconstpointer cell);
FIRN_API FirnGcPin *firn_gc_cell_pin (gpointer cell);
FIRN_API void firn_gc_cell_unpin (gpointer cell);
FIRN_API void firn_gc_cell_note_store (gpointer owner, gpointer old_cell, gpointer new_cell);

FIRN_API FirnGcArray *firn_gc_array_new (FirnGcHeap *heap, gsize length);
FIRN_API FirnGcArray *firn_gc_array_try_new (FirnGcHeap *heap, gsize length);
FIRN_API char *firn_gc_string_new (FirnGcHeap *heap, const char *text, gssize length);

FIRN_API FirnGcWeak *firn_gc_weak_new (gpointer target);
FIRN_API gpointer firn_gc_weak_get (FirnGcWeak *weak);

FIRN_API FirnGcTable *firn_gc_table_new (FirnGcHeap *heap);
FIRN_API gpointer firn_gc_table_lookup (FirnGcTable *table, gconstpointer key);
FIRN_API gboolean firn_gc_table_insert (FirnGcTable *table, gpointer key, gpointer value);
FIRN_API gboolean firn_gc_table_remove (FirnGcTable *table, gconstpointer key);
FIRN_API gsize firn_gc_table_get_size (FirnGcTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnGcPin, firn_gc_cell_unpin)

G_END_DECLS

/* SPDX-License-Identifier: MIT */

/* Where a heap's chunks come from: the system, or a region that the program supplies. Memory is zeroed
 * when it is taken, and after it is discarded. */

#pragma once

#include <firn/firn-gc.h>

#define FIRN_GC_CHUNK_SIZE ((gsize) FIRN_GC_INLINE_CHUNK_SIZE)

/* Zeroed, it is the system. */
typedef struct
{
  char *region;
  gsize n_chunks;
  guint8 *is_taken;
} FirnGcPages;

/* Returns FALSE if no chunk fits. */
gboolean firn_gc_pages_use_region (FirnGcPages *pages, gpointer start, gsize size);
void firn_gc_pages_clear (FirnGcPages *pages);

/* Returns memory with a chunk's alignment, or NULL. */
gpointer firn_gc_pages_take (FirnGcPages *pages, gsize size);
void firn_gc_pages_give_back (FirnGcPages *pages, gpointer start, gsize size);
void firn_gc_pages_discard (FirnGcPages *pages, gpointer start, gsize size);

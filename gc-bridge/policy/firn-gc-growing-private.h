/* SPDX-License-Identifier: MIT */

/* What the triggers that size a heap by its live bytes have in common. Like them, it needs only the
 * public interface. */

#pragma once

#include <firn/firn-gc.h>

typedef struct
{
  FirnGcTrigger base;
  gsize live_bytes;
  gsize pending; /* the largest cell that has outgrown the headroom since the last collection */
  gsize least_headroom; /* room for another like the one before that */
} FirnGcGrowing;

/* Sets the hooks that keep the members current. Returns a zeroed structure of that size otherwise. */
gpointer firn_gc_growing_new (gsize size);
gsize firn_gc_growing_get_size (const FirnGcGrowing *self, double headroom);
void firn_gc_growing_end_collection (FirnGcTrigger *trigger, FirnGcHeap *heap);

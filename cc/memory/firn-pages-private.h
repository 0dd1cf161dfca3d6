/* SPDX-License-Identifier: MIT */

/* The process's source of blocks: 32 KiB, aligned to their size, cut from 2 MiB chunks.
 * A block that comes back stays resident for a while, since faulting it in again costs ten times
 * what giving it to the system does. */

#pragma once

#include <firn/firn.h>

#define FIRN_BLOCK_SIZE ((gsize) FIRN_INLINE_SLAB_SIZE)
#define FIRN_NEVER G_MAXINT64

gpointer firn_pages_take_block (void);
void firn_pages_return_block (gpointer block);

/* Memory of any size with a block's alignment. */
gpointer firn_pages_take_large (gsize size);
void firn_pages_return_large (gpointer start);

/* Whether an address lies in a block that is in use, or in the first block of large memory. */
gboolean firn_pages_contain (gconstpointer address);

/* When the oldest unused memory should go back to the system, or FIRN_NEVER. */
gint64 firn_pages_get_trim_time (void);

/* Gives back one chunk's unused blocks, if their time has come by `now`. */
gboolean firn_pages_trim (gint64 now);

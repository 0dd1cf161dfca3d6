/* SPDX-License-Identifier: MIT */

/* What GLib's containers know and will not tell.
 *
 * A container that two owners share holds one reference to each object, not two, so reporting it
 * from both could condemn a live object. GLib hides the counts that would show this. They are read
 * from structures known from 2.74 to 2.90, each tried on a specimen before it is believed. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  guint n_owners; /* 0 if the layout is not one that Firn knows; in doubt a container is kept */
  GDestroyNotify free_key;
  GDestroyNotify free_value;
} FirnContainerFacts;

FirnContainerFacts firn_ptr_array_get_facts (const GPtrArray *array);
FirnContainerFacts firn_hash_table_get_facts (const GHashTable *table);

/* Returns NULL for a store that has been disposed, on which every call of GIO's would crash.
 * Unlike g_list_model_get_item(), reading this changes nothing that a worker may be using. */
GSequence *firn_list_store_get_items (GListStore *store);

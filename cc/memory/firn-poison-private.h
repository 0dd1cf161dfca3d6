/* SPDX-License-Identifier: MIT */

/* Tells AddressSanitizer, LeakSanitizer and Valgrind about Firn's own memory. The sanitizers are
 * found at run time, so an ordinary build of the library serves an instrumented program. */

#pragma once

#include <glib.h>

gboolean firn_poison_is_wanted (void);
void firn_poison (gpointer start, gsize size);
void firn_unpoison (gpointer start, gsize size);
void firn_poison_add_mapping (gpointer start, gsize size);
void firn_poison_remove_mapping (gpointer start, gsize size);

/* SPDX-License-Identifier: MIT */

/* Giving memory back, and living within a limit. doc/memory.md describes them. */

#pragma once

#include <firn/firn-gc-types.h>
#include <gio/gio.h>

G_BEGIN_DECLS

/**
 * FirnGcPressureFunc:
 * @heap: the heap
 * @level: how short memory is
 * @user_data: the data that the function was added with
 *
 * Lets go of caches. It may use the heap, but not free it.
 */
typedef void (*FirnGcPressureFunc) (FirnGcHeap *heap,
                                    GMemoryMonitorWarningLevel level,
                                    gpointer user_data);

/**
 * FirnGcClockFunc:
 * @user_data: the data that the function was set with
 *
 * Tells the time.
 *
 * Returns: microseconds since any fixed moment
 */
typedef gint64 (*FirnGcClockFunc) (gpointer user_data);

FIRN_API void firn_gc_heap_set_reducer_enabled (FirnGcHeap *heap, gboolean is_enabled);
FIRN_API void firn_gc_heap_notify_possible_garbage (FirnGcHeap *heap);
FIRN_API void firn_gc_heap_notify_background_idle (FirnGcHeap *heap);
FIRN_API void firn_gc_heap_set_clock (FirnGcHeap *heap, FirnGcClockFunc func, gpointer user_data);

FIRN_API void firn_gc_heap_notify_pressure (FirnGcHeap *heap, GMemoryMonitorWarningLevel level);
FIRN_API gulong firn_gc_heap_add_pressure_callback (FirnGcHeap *heap,
                                                    FirnGcPressureFunc func,
                                                    gpointer user_data,
                                                    GDestroyNotify destroy);
FIRN_API void firn_gc_heap_remove_pressure_callback (FirnGcHeap *heap, gulong id);
FIRN_API void firn_gc_heap_set_system_root (FirnGcHeap *heap, const char *root);

FIRN_API void firn_gc_heap_compact (FirnGcHeap *heap);

G_END_DECLS

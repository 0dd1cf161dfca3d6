/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* Has GMemoryMonitor's warnings raise a level, atomically, and make a source ready. */
void firn_gc_monitor_add (GSource *source, int *level);
void firn_gc_monitor_remove (GSource *source);

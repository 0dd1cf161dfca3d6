/* SPDX-License-Identifier: MIT */

/* Passes the system's warnings to the heaps, whichever threads those are on. */

#include "policy/firn-gc-monitor-private.h"

static GMutex lock;
static GHashTable *levels; /* by source */

static void
warn_source (gpointer source, gpointer level, gpointer new_level)
{
  if (g_atomic_int_get ((int *) level) < GPOINTER_TO_INT (new_level))
    g_atomic_int_set ((int *) level, GPOINTER_TO_INT (new_level));

  g_source_set_ready_time (source, 0);
}

static void
on_warning (GMemoryMonitor *monitor, GMemoryMonitorWarningLevel level)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_hash_table_foreach (levels, warn_source, GINT_TO_POINTER (level));
}

/* Getting the monitor loads modules, and may wait for a bus. It is kept for good. */
static gpointer
connect_to_monitor (gpointer unused)
{
  static GMemoryMonitor *monitor;

  monitor = g_memory_monitor_dup_default ();
  if (monitor != NULL)
    g_signal_connect (monitor, "low-memory-warning", G_CALLBACK (on_warning), NULL);

  return NULL;
}

void
firn_gc_monitor_add (GSource *source, int *level)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (levels == NULL)
    {
      G_GNUC_UNUSED g_autoptr (GThread) thread = NULL;

      levels = g_hash_table_new (NULL, NULL);
      thread = g_thread_try_new ("firn-monitor", connect_to_monitor, NULL, NULL);
    }

  g_hash_table_insert (levels, source, level);
}

void
firn_gc_monitor_remove (GSource *source)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (levels != NULL)
    g_hash_table_remove (levels, source);
}

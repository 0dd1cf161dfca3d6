/* SPDX-License-Identifier: MIT */

/* Memory pressure: one way in, for the program, the system's monitor and the control group alike. */

#include "heap/firn-gc-private.h"
#include "policy/firn-gc-cgroup-private.h"

#define MIB ((gsize) 1024 * 1024)
#define SQUEEZE_TIME (30 * G_TIME_SPAN_SECOND)

/* A heap this small is not what fills a container, and never looks at one. */
#define MIN_CEILING (16 * MIB)
#define MIN_RESERVE (4 * MIB)
#define MAX_RESERVE (64 * MIB)
#define MAX_GROWTH_PER_SAMPLE (32 * MIB)
#define SAMPLE_INTERVAL G_TIME_SPAN_SECOND

typedef struct
{
  GHook base;
  FirnGcPressureFunc func;
} Callback;

typedef struct
{
  FirnGcHeap *heap;
  GMemoryMonitorWarningLevel level;
  gboolean was_heard;
} Warning;

void
firn_gc_pressure_init (FirnGcPressure *pressure)
{
  g_hook_list_init (&pressure->callbacks, sizeof (Callback));
  pressure->system_root = g_strdup ("/");
  pressure->ceiling = G_MAXSIZE;
  pressure->sample_at = MIN_CEILING / 2;
}

void
firn_gc_pressure_clear (FirnGcPressure *pressure)
{
  g_hook_list_clear (&pressure->callbacks);
  g_clear_pointer (&pressure->system_root, g_free);
}

static void
call_back (GHook *hook, gpointer data)
{
  Warning *warning = data;

  warning->was_heard = TRUE;

  ((Callback *) hook)->func (warning->heap, warning->level, hook->data);
}

/* Returns whether there was anyone to warn. */
gboolean
firn_gc_pressure_warn (FirnGcHeap *heap, GMemoryMonitorWarningLevel level)
{
  Warning warning = { heap, level, FALSE };

  heap->n_calls_out++;
  heap->pressure.n_warnings++;
  g_hook_list_marshal (&heap->pressure.callbacks, FALSE, call_back, &warning);
  heap->pressure.n_warnings--;
  heap->n_calls_out--;
  return warning.was_heard;
}

/**
 * firn_gc_heap_notify_pressure:
 * @heap: a heap
 * @level: how short memory is
 *
 * Calls the pressure callbacks, and gives memory back. At any level the next slices release the free
 * blocks. From `MEDIUM` they run a full collection, and the heap keeps a quarter of its headroom for
 * 30 seconds. `CRITICAL` collects and compacts now, in one pause, unless this is called from a finalizer.
 */
void
firn_gc_heap_notify_pressure (FirnGcHeap *heap, GMemoryMonitorWarningLevel level)
{
  g_return_if_fail (heap != NULL && level >= G_MEMORY_MONITOR_WARNING_LEVEL_LOW);

  firn_gc_pressure_warn (heap, level);
  heap->wants_release = TRUE;
  if (level < G_MEMORY_MONITOR_WARNING_LEVEL_MEDIUM)
    return;

  firn_gc_clock_tick (heap);
  heap->pressure.squeezed_until = heap->clock.now + SQUEEZE_TIME;

  firn_gc_give_reason (heap, "memory pressure");
  if (level >= G_MEMORY_MONITOR_WARNING_LEVEL_CRITICAL)
    firn_gc_heap_compact (heap);
  else
    firn_gc_heap_request_collection (heap, FIRN_GC_FULL);

  firn_gc_request_release (heap);
  firn_gc_poll_soon (heap);
}

/* What the heap's blocks and external bytes may come to, beside all else in the group. A thirty-second
 * goes on the chunks' headers. */
static gsize
find_ceiling (FirnGcHeap *heap, const FirnGcCgroup *cgroup)
{
  guint64 own = firn_gc_get_committed (heap) + firn_gc_get_external (heap);
  guint64 taken = cgroup->usage - MIN (cgroup->usage, own) +
                  CLAMP (cgroup->limit / 32, MIN_RESERVE, MAX_RESERVE);

  return MAX ((cgroup->limit - MIN (cgroup->limit, taken)) / 32 * 31, MIN_CEILING);
}

/* The nearer the ceiling, the more often, since others may be growing too. */
void
firn_gc_pressure_sample (FirnGcHeap *heap)
{
  FirnGcPressure *pressure = &heap->pressure;
  FirnRunMode mode = firn_gc_get_mode (heap);
  gsize footprint = firn_gc_get_footprint (heap);
  FirnGcCgroup cgroup = { 0 };
  gboolean has_limit;

  if (pressure->system_root == NULL || mode == FIRN_RUN_DETERMINISTIC)
    return;

  has_limit = mode != FIRN_RUN_REPLAYING && firn_gc_cgroup_read (pressure->system_root, &cgroup);
  pressure->ceiling = firn_log_pass (&heap->log_client, "ceiling",
                                     has_limit ? find_ceiling (heap, &cgroup) : G_MAXSIZE);
  pressure->is_ceiling_hard = firn_log_pass (&heap->log_client, "hard", !cgroup.may_swap) != 0;
  pressure->sampled_at = heap->clock.now;
  pressure->sample_at =
      footprint + (pressure->ceiling == G_MAXSIZE
                       ? MAX (footprint, MIN_CEILING / 2)
                       : CLAMP ((pressure->ceiling - MIN (pressure->ceiling, footprint)) / 4, MIB,
                                MAX_GROWTH_PER_SAMPLE));
}

/* The program hears once that live data has come near the ceiling, until that has well receded. */
void
firn_gc_pressure_poll (FirnGcHeap *heap, gsize pending)
{
  FirnGcPressure *pressure = &heap->pressure;
  gsize live;

  if (firn_gc_get_footprint (heap) + pending >= pressure->sample_at ||
      (pressure->ceiling != G_MAXSIZE && heap->clock.now - pressure->sampled_at >= SAMPLE_INTERVAL))
    firn_gc_pressure_sample (heap);

  live = MIN (firn_gc_get_live (heap), firn_gc_get_footprint (heap));
  if (live < pressure->ceiling / 8 * 6)
    pressure->is_near_ceiling = FALSE;
  else if (live > pressure->ceiling / 8 * 7 && !pressure->is_near_ceiling)
    {
      pressure->is_near_ceiling = TRUE;
      firn_gc_heap_notify_pressure (heap, G_MEMORY_MONITOR_WARNING_LEVEL_MEDIUM);
    }
}

/**
 * firn_gc_heap_add_pressure_callback: (skip)
 * @heap: a heap
 * @func: (scope notified) (closure user_data) (destroy destroy): drops what the program can do without
 * @user_data: data for @func
 * @destroy: (nullable): frees @user_data
 *
 * Adds a function to call when memory is short, before the heap collects. That may be within an
 * allocation: it is called before one fails at a limit.
 *
 * Returns: an id for [method@Heap.remove_pressure_callback]
 */
gulong
firn_gc_heap_add_pressure_callback (FirnGcHeap *heap,
                                    FirnGcPressureFunc func,
                                    gpointer user_data,
                                    GDestroyNotify destroy)
{
  GHook *hook;

  g_return_val_if_fail (heap != NULL && func != NULL, 0);

  hook = g_hook_alloc (&heap->pressure.callbacks);
  ((Callback *) hook)->func = func;
  hook->data = user_data;
  hook->destroy = destroy;
  g_hook_append (&heap->pressure.callbacks, hook);
  return hook->hook_id;
}

/**
 * firn_gc_heap_remove_pressure_callback: (skip)
 * @heap: a heap
 * @id: what [method@Heap.add_pressure_callback] returned
 *
 * Removes a callback, even from within one.
 */
void
firn_gc_heap_remove_pressure_callback (FirnGcHeap *heap, gulong id)
{
  g_return_if_fail (heap != NULL && id > 0);

  if (!g_hook_destroy (&heap->pressure.callbacks, id))
    g_critical ("%s: the heap has no callback %lu", G_STRFUNC, id);
}

/**
 * firn_gc_heap_set_system_root:
 * @heap: a heap
 * @root: (nullable) (type filename): the folder that holds `proc` and `sys`, or `NULL`
 *
 * Sets where the heap looks for its control group's limit, which is `/` to begin with. With `NULL` it
 * heeds neither that nor `GMemoryMonitor`.
 */
void
firn_gc_heap_set_system_root (FirnGcHeap *heap, const char *root)
{
  FirnGcPressure *pressure;

  g_return_if_fail (heap != NULL);

  pressure = &heap->pressure;
  g_free (pressure->system_root);
  pressure->system_root = g_strdup (root);
  pressure->ceiling = G_MAXSIZE;
  pressure->sample_at = root != NULL ? MIN_CEILING / 2 : G_MAXSIZE;
}

/* SPDX-License-Identifier: MIT */

/* ThreadSanitizer cannot see the futexes and atomics inside a GLib that was built without it. These
 * stand in front of the functions that order memory, and tell it no more than those promise. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include <dlfcn.h>
#include <gio/gio.h>

void __tsan_acquire (void *address); /* NOLINT(bugprone-reserved-identifier) */
void __tsan_release (void *address); /* NOLINT(bugprone-reserved-identifier) */

#define REAL(name)                                                                    \
  (__extension__({                                                                    \
    static __thread gpointer real;                                                    \
    (__typeof__ (&(name))) (real != NULL ? real : (real = dlsym (RTLD_NEXT, #name))); \
  }))

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

void
g_async_queue_push (GAsyncQueue *queue, gpointer data)
{
  __tsan_release (queue);
  REAL (g_async_queue_push) (queue, data);
}

gpointer
g_async_queue_pop (GAsyncQueue *queue)
{
  gpointer data = REAL (g_async_queue_pop) (queue);

  __tsan_acquire (queue);
  return data;
}

/* Whoever next reads the count, as the collector does, has seen all that came before. */
void
g_object_unref (gpointer object)
{
  __tsan_acquire (&((GObject *) object)->ref_count);
  __tsan_release (&((GObject *) object)->ref_count);
  REAL (g_object_unref) (object);
}

const char *__tsan_default_suppressions (void); /* NOLINT(bugprone-reserved-identifier) */

/* GLib allocates and frees inside these, under locks that it calls directly. */
const char *
__tsan_default_suppressions (void) /* NOLINT(bugprone-reserved-identifier) */
{
  return "race:^g_queue_pop_tail$\nrace:^g_rw_lock_writer_lock$\n";
}

/* The data's list is locked around the call. */
typedef struct
{
  GObject *object;
  GDuplicateFunc func;
  gpointer data;
} Duplication;

static gpointer
duplicate_under_lock (gpointer value, gpointer data)
{
  const Duplication *duplication = data;
  gpointer result;

  __tsan_acquire (&duplication->object->qdata);
  result = duplication->func (value, duplication->data);
  __tsan_release (&duplication->object->qdata);
  return result;
}

gpointer
g_object_dup_qdata (GObject *object, GQuark quark, GDuplicateFunc dup_func, gpointer user_data)
{
  return REAL (g_object_dup_qdata) (object, quark, duplicate_under_lock,
                                    &(Duplication){ object, dup_func, user_data });
}

gpointer
g_object_steal_data (GObject *object, const char *key)
{
  gpointer data = REAL (g_object_steal_data) (object, key);

  __tsan_acquire (&object->qdata);
  return data;
}

/* Looking for the system's monitor runs GIO's own threads, whose order cannot be told from here. */
GMemoryMonitor *
g_memory_monitor_dup_default (void)
{
  return NULL;
}

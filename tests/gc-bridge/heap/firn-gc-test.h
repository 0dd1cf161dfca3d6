/* SPDX-License-Identifier: MIT */

/* What the heap's tests share. */

#pragma once

#include "firn-test.h"

#include <firn/firn-gc.h>

#define MIB ((gsize) 1024 * 1024)

typedef struct Link
{
  struct Link *next;
  gpointer other;
} Link;

FIRN_GC_DEFINE_TYPE (Link, FIRN_GC_REF (next), FIRN_GC_REF (other))

/* Each test has a new one. */
static FirnGcHeap *heap;

static inline FirnGcStats
heap_stats (void)
{
  FirnGcStats result;

  firn_gc_heap_get_stats (heap, &result);
  return result;
}

static inline void
collect_in_steps (FirnGcKind kind, guint64 work_per_slice)
{
  firn_gc_heap_request_collection (heap, kind);
  while (firn_gc_heap_run_steps (heap, work_per_slice))
    continue;
}

static inline Link *
make_list (gsize length)
{
  Link *list = NULL;
  FIRN_GC_ROOTS (heap, list);

  for (gsize i = 0; i < length; i++)
    {
      Link *link = firn_gc_new (heap, Link);

      link->next = list;
      list = link;
    }

  return list;
}

static inline gsize
get_length (const Link *list)
{
  gsize length = 0;

  for (; list != NULL; list = list->next)
    length++;

  return length;
}

static inline void
make_garbage (gsize bytes)
{
  for (gsize i = 0; i < bytes / 256; i++)
    firn_gc_bytes_new (heap, 256);
}

static GTestFunc heap_test;

static inline void
run_in_new_heap (void)
{
  heap = firn_gc_heap_new ();
  heap_test ();
  g_clear_pointer (&heap, firn_gc_heap_free);
}

static inline void
start_heap_test (gconstpointer function)
{
  heap_test = (GTestFunc) function;
  run_on_new_thread ((gconstpointer) run_in_new_heap);
}

/* On a thread with a small stack. */
static inline void
add_heap_test (const char *path, GTestFunc function)
{
  g_test_add_data_func (path, (gconstpointer) function, start_heap_test);
}

static inline void
renew_heap_with (const char *debug_flags)
{
  firn_gc_heap_free (heap);
  g_setenv ("FIRN_DEBUG", debug_flags, TRUE);
  heap = firn_gc_heap_new ();
  g_unsetenv ("FIRN_DEBUG");
}

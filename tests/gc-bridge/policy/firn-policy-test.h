/* SPDX-License-Identifier: MIT */

/* What the policies' tests share: a clock that moves only when it is told to, and cheap live data. */

#pragma once

#include "gc-bridge/heap/firn-gc-test.h"

#define SECONDS G_TIME_SPAN_SECOND
#define PIECE_SIZE 4096

static gint64 fake_time;

static inline gint64
read_fake_clock (gpointer data)
{
  return fake_time;
}

static inline void
use_fake_clock (void)
{
  firn_gc_heap_set_clock (heap, read_fake_clock, NULL);
}

/* Returns how much it added to the rooted list before an allocation failed. */
static inline gsize
try_to_keep (Link **list, gsize bytes)
{
  gsize added = 0;

  for (; added < bytes; added += PIECE_SIZE)
    {
      gpointer piece = firn_gc_bytes_try_new (heap, PIECE_SIZE);
      FIRN_GC_ROOTS (heap, piece);
      Link *link = piece != NULL ? firn_gc_try_new (heap, Link) : NULL;

      if (link == NULL)
        break;

      *link = (Link){ *list, piece };
      *list = link;
    }

  return added;
}

static inline void
keep (Link **list, gsize bytes)
{
  g_assert_cmpuint (try_to_keep (list, bytes), >=, bytes);
}

/* Returns FALSE if an allocation failed. Each piece lives long enough to grow old. */
static inline gboolean
try_to_churn (gsize bytes)
{
  for (gsize done = 0; done < bytes; done += MIB)
    {
      Link *list = NULL;
      FIRN_GC_ROOTS (heap, list);

      if (try_to_keep (&list, MIB) < MIB)
        return FALSE;
    }

  return TRUE;
}

static inline guint64
count_collections (void)
{
  return heap_stats ().young_collections + heap_stats ().full_collections;
}

/* Each test runs on a thread of its own, so the loop has to be its own too. */
static inline GMainContext *
attach_new_context (void)
{
  GMainContext *context = g_main_context_new ();

  firn_gc_heap_attach (heap, context);
  return context;
}

static inline void
do_pending (GMainContext *context)
{
  for (int n_empty = 0; n_empty < 2;)
    n_empty = g_main_context_iteration (context, FALSE) ? 0 : n_empty + 1;
}

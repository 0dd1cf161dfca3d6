/* SPDX-License-Identifier: MIT */

/* One collector for each thread: its making, its end, and what passes between threads. */

#pragma once

#include "firn-private.h"

/* What firn_inline_heap points at until the thread has a collector. It owns and stocks nothing. */
extern FirnInlineHeap firn_no_heap;

FirnCollector *firn_collector_new (void);
void firn_collector_end (void);
void firn_collector_for_each_vector (FirnCollector *collector, void (*func) (FirnVector *vector));

/* Takes over the objects of an ended thread. Returns FALSE if the object's owner is alive. */
gboolean firn_thread_adopt (const FirnObject *object);

/* Returns FALSE if the object has turned out to be the calling thread's after all. */
gboolean firn_thread_forward_release (FirnObject *object);
void firn_thread_for_each_forwarded (FirnCollector *collector, GFunc func, gpointer data);
void firn_thread_release_forwarded (FirnCollector *collector);

/* Records the context to wake when a release is forwarded. Letting go of the last one may run its
 * sources' destroy functions, so this is not for an unref or an allocation. */
void firn_thread_set_context (FirnCollector *collector, GMainContext *context);

static inline FirnCollector *
firn_collector_peek (void)
{
  return G_LIKELY (firn_inline_heap != &firn_no_heap) ? (FirnCollector *) firn_inline_heap : NULL;
}

static inline FirnCollector *
firn_collector_get (void)
{
  FirnCollector *collector = firn_collector_peek ();

  return G_LIKELY (collector != NULL) ? collector : firn_collector_new ();
}

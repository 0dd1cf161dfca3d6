/* SPDX-License-Identifier: MIT */

/* The main-loop source. It has a high priority, so that a busy loop cannot starve it, and sits out
 * every other iteration, so that it cannot starve the loop. */

#include "heap/firn-gc-colours-private.h"

typedef struct
{
  GSource base;
  FirnGcHeap *heap;
  GThread *owner; /* any thread may run a context, and only this one may look at the heap */
  gboolean has_just_run;
  gboolean is_sitting_out;
} Source;

static gboolean
is_owner (const Source *source)
{
  return source->owner == g_thread_self ();
}

/* A peer runs the heap's slices within its own. */
static gboolean
has_work (const Source *source)
{
  return source->heap->peer == NULL && !source->heap->is_running && firn_gc_has_work (source->heap);
}

static gboolean
prepare (GSource *base, int *timeout)
{
  Source *source = (Source *) base;

  *timeout = -1;
  if (!is_owner (source))
    return FALSE;

  source->is_sitting_out = source->has_just_run;
  source->has_just_run = FALSE;
  if (has_work (source))
    *timeout = 0;

  return *timeout == 0 && !source->is_sitting_out;
}

static gboolean
check (GSource *base)
{
  const Source *source = (Source *) base;

  return is_owner (source) && !source->is_sitting_out && has_work (source);
}

static gboolean
dispatch (GSource *base, GSourceFunc callback, gpointer data)
{
  Source *source = (Source *) base;

  if (is_owner (source) && has_work (source))
    {
      source->has_just_run = TRUE;
      firn_gc_run_slice (source->heap, G_MAXUINT64);
    }

  return G_SOURCE_CONTINUE;
}

static void
finalize (GSource *base)
{
  g_thread_unref (((Source *) base)->owner);
}

static void
set_context_to_wake (FirnGcHeap *heap, GMainContext *context)
{
  GMainContext *old = heap->background.context;

  g_mutex_lock (&heap->background.lock);
  heap->background.context = context;
  g_mutex_unlock (&heap->background.lock);

  g_clear_pointer (&old, g_main_context_unref);
}

void
firn_gc_source_detach (FirnGcHeap *heap)
{
  if (heap->source != NULL)
    g_source_destroy (heap->source);

  g_clear_pointer (&heap->source, g_source_unref);
  set_context_to_wake (heap, NULL);
}

/**
 * firn_gc_heap_attach:
 * @heap: a heap
 * @context: (nullable): a context, or `NULL` for none
 *
 * Has a context run the heap's slices, whenever the calling thread runs it. A new heap is attached
 * to the thread's default context. To hand a heap to another thread, attach it to none first.
 */
void
firn_gc_heap_attach (FirnGcHeap *heap, GMainContext *context)
{
  static GSourceFuncs funcs = {
    .prepare = prepare, .check = check, .dispatch = dispatch, .finalize = finalize
  };
  Source *source;

  g_return_if_fail (heap != NULL);

  firn_gc_source_detach (heap);
  if (context == NULL)
    return;

  heap->source = g_source_new (&funcs, sizeof (Source));
  source = (Source *) heap->source;
  source->heap = heap;
  source->owner = g_thread_ref (g_thread_self ());
  g_source_set_static_name (heap->source, "[firn] heap");
  g_source_set_priority (heap->source, G_PRIORITY_HIGH);
  g_source_attach (heap->source, context);
  set_context_to_wake (heap, g_main_context_ref (context));
  if (heap->peer != NULL)
    heap->peer->on_attached (heap);
}

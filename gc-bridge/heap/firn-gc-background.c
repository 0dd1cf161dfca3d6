/* SPDX-License-Identifier: MIT */

/* The background thread. It is handed whole blocks, each with its own bitmap of the dead, and
 * touches nothing else. So a marking need not wait for it, and the allocator uses other blocks. */

#include "heap/firn-gc-private.h"

static gpointer
run_thread (gpointer data)
{
  FirnGcBackground *background = data;

  g_mutex_lock (&background->lock);

  while (!background->should_stop)
    {
      FirnGcBlock *block = firn_gc_list_take (&background->to_do);
      gsize position = 0;
      gsize n_run;

      if (block == NULL)
        {
          g_cond_wait (&background->changed, &background->lock);
          continue;
        }

      g_mutex_unlock (&background->lock);
      n_run = firn_gc_block_finalize (block, &position, G_MAXSIZE);
      g_mutex_lock (&background->lock);

      firn_gc_list_add (&background->done, block);
      background->n_finalized += n_run;
      g_atomic_int_set (&background->has_done, TRUE);
      g_cond_broadcast (&background->changed);

      if (--background->n_unfinished == 0 && background->context != NULL)
        g_main_context_wakeup (background->context);
    }

  g_mutex_unlock (&background->lock);
  return NULL;
}

void
firn_gc_background_add (FirnGcHeap *heap, FirnGcBlock *block)
{
  FirnGcBackground *background = &heap->background;

  if (background->thread == NULL && firn_gc_get_mode (heap) == FIRN_RUN_NORMAL)
    background->thread = g_thread_try_new ("firn-finalizer", run_thread, background, NULL);

  /* A run that has to repeat has no thread. Nor may one that is out of memory. */
  if (background->thread == NULL)
    {
      firn_gc_list_add (&heap->to_finalize, block);
      return;
    }

  background->n_away++;

  g_mutex_lock (&background->lock);
  firn_gc_list_add (&background->to_do, block);
  background->n_unfinished++;
  g_cond_broadcast (&background->changed);
  g_mutex_unlock (&background->lock);
}

/* More of their cells may have died meanwhile, so the blocks are swept again. */
void
firn_gc_background_take_back (FirnGcHeap *heap)
{
  FirnGcBackground *background = &heap->background;

  if (!g_atomic_int_get (&background->has_done))
    return;

  g_mutex_lock (&background->lock);
  firn_gc_list_move (&heap->unswept, &background->done);
  heap->stats.cells_finalized += background->n_finalized;
  background->n_finalized = 0;
  background->n_away = background->n_unfinished;
  g_atomic_int_set (&background->has_done, FALSE);
  g_mutex_unlock (&background->lock);
}

void
firn_gc_background_wait (FirnGcHeap *heap, guint max_unfinished)
{
  FirnGcBackground *background = &heap->background;

  g_mutex_lock (&background->lock);
  while (background->n_unfinished > max_unfinished)
    g_cond_wait (&background->changed, &background->lock);
  g_mutex_unlock (&background->lock);

  firn_gc_background_take_back (heap);
}

void
firn_gc_background_stop (FirnGcHeap *heap)
{
  FirnGcBackground *background = &heap->background;

  g_mutex_lock (&background->lock);
  background->should_stop = TRUE;
  g_cond_broadcast (&background->changed);
  g_mutex_unlock (&background->lock);

  g_clear_pointer (&background->thread, g_thread_join);
}

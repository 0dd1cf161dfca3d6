/* SPDX-License-Identifier: MIT */

/* A heap's making and end, and the calls by which a program controls it. */

#include "firn-debug-private.h"
#include "heap/firn-gc-colours-private.h"
#include "memory/firn-poison-private.h"
#include "scheduler/firn-descriptors-private.h"

#define DEFAULT_BUDGET_US 1000
#define DEFAULT_PERCENT 75
#define DEFAULT_MIN_HEADROOM ((gsize) 8 * 1024 * 1024)

/* 128 MiB of queue; and so little under verify that overflow is the rule. */
#define MAX_QUEUED ((gsize) 16 * 1024 * 1024)
#define MAX_QUEUED_TO_VERIFY 16

/**
 * firn_gc_heap_new: (skip)
 *
 * Makes a heap, which one thread at a time may use. It is sized by a proportional trigger, and works
 * as cells are allocated and from the calling thread's default main context.
 *
 * Returns: (transfer full): the heap
 */
FirnGcHeap *
firn_gc_heap_new (void)
{
  g_autoptr (GMainContext) context = g_main_context_ref_thread_default ();
  FirnGcHeap *heap = g_new0 (FirnGcHeap, 1);
  FirnDebugFlags debug = firn_debug_read_flags ();

  heap->is_zealous = (debug & FIRN_DEBUG_ZEAL) != 0;
  heap->chunks.poisons = firn_poison_is_wanted ();
  heap->is_careful = heap->chunks.poisons || heap->is_zealous;
  heap->chunks.all = g_ptr_array_new ();
  heap->spaces = g_ptr_array_new_with_free_func (g_free);
  heap->active_spaces = g_ptr_array_new ();
  firn_gc_bag_init (&heap->roots);
  firn_gc_bag_init (&heap->pins);
  heap->roots_callbacks = g_array_new (FALSE, FALSE, sizeof (FirnGcRootsCallback));
  heap->colours.tables = g_ptr_array_new ();
  heap->has_generations = TRUE;
  firn_gc_heap_set_trigger (heap, NULL);
  heap->limit = G_MAXSIZE;
  heap->short_at_descriptors = firn_descriptors_add_headroom (0);
  heap->budget_us = DEFAULT_BUDGET_US;

  heap->shadow =
      (debug & FIRN_DEBUG_VERIFY) != 0 ? g_hash_table_new_full (NULL, NULL, NULL, g_free) : NULL;
  heap->marker.max_queued = heap->shadow != NULL ? MAX_QUEUED_TO_VERIFY : MAX_QUEUED;

  g_mutex_init (&heap->background.lock);
  g_cond_init (&heap->background.changed);
  firn_gc_pressure_init (&heap->pressure);
  firn_gc_capture_init (heap);
  firn_gc_source_join_log (heap);
  firn_gc_heap_set_clock (heap, NULL, NULL);
  firn_gc_heap_attach (heap, context);
  return heap;
}

/**
 * firn_gc_heap_new_in_region: (skip)
 * @start: (not nullable): memory with any contents, which outlasts the heap
 * @size: its size in bytes
 *
 * Makes a heap whose cells all lie in that memory, of which it uses the pieces of 2 MiB that are aligned to
 * their size. The region is its limit. Its lists and queues still come from `malloc()`.
 *
 * Returns: (transfer full) (nullable): the heap, or `NULL` if there is no such piece
 */
FirnGcHeap *
firn_gc_heap_new_in_region (gpointer start, gsize size)
{
  FirnGcPages pages;
  FirnGcHeap *heap;

  g_return_val_if_fail (start != NULL, NULL);

  if (!firn_gc_pages_use_region (&pages, start, size))
    return NULL;

  heap = firn_gc_heap_new ();
  heap->chunks.pages = pages;
  return heap;
}

static void
free_trigger (FirnGcHeap *heap)
{
  FirnGcTrigger *trigger = g_steal_pointer (&heap->trigger);

  if (trigger == NULL)
    return;

  trigger->is_taken = FALSE;
  if (trigger->free != NULL)
    trigger->free (trigger);
}

/* No memory is reused or given back meanwhile, so a finalizer may still use rooted cells. It may
 * also allocate more that have finalizers. */
static void
finalize_everything (FirnGcHeap *heap)
{
  heap->is_running = heap->is_ending = TRUE;
  heap->has_generations = FALSE;
  firn_gc_colours_drop (heap);
  g_clear_pointer (&heap->shadow, g_hash_table_unref);
  firn_gc_collection_abandon (heap);

  do
    {
      firn_gc_retire_runs (heap);
      for (guint i = 0; i < heap->chunks.all->len; i++)
        if (heap->chunks.all->pdata[i] != NULL)
          firn_gc_chunk_clear_marks (heap->chunks.all->pdata[i], heap->live);

      firn_gc_sweep_all_again (heap);
      firn_gc_list_move (&heap->unswept, &heap->fresh);
      firn_gc_finish_sweeping (heap);
    }
  while (heap->fresh.first != NULL);
}

/**
 * firn_gc_heap_free: (skip)
 * @heap: (transfer full): a heap, with no frame of `FIRN_GC_ROOTS()` open
 *
 * Runs every finalizer that has not run, each on its own thread, and frees all the heap's cells,
 * rooted or not. It cannot be called from within one of the heap's own allocations or calls.
 */
void
firn_gc_heap_free (FirnGcHeap *heap)
{
  g_return_if_fail (heap != NULL && !heap->is_running && heap->n_calls_out == 0);

  if (heap->head.frames != NULL)
    {
      g_critical ("A heap cannot be freed inside the scope of one of its FIRN_GC_ROOTS(). Declare "
                  "it first, with g_autoptr().");
      return;
    }

  firn_cell_source_remove (&heap->cell_source);
  firn_gc_source_detach (heap);
  if (heap->peer != NULL)
    heap->peer->on_ending (heap);

  finalize_everything (heap);
  firn_gc_background_stop (heap);
  firn_gc_pressure_clear (&heap->pressure);
  if (heap->peer != NULL)
    heap->peer->free (heap);

  free_trigger (heap);
  firn_log_leave (&heap->log_client);
  firn_gc_chunks_clear (&heap->chunks);
  g_ptr_array_unref (heap->spaces);
  g_ptr_array_unref (heap->active_spaces);
  firn_gc_bag_clear (&heap->roots);
  firn_gc_bag_clear (&heap->pins);
  g_array_unref (heap->roots_callbacks);
  g_free (heap->marker.queued.items);
  g_free (heap->marker.wide.items);
  g_free (heap->remembered.items);
  g_free (heap->colours.exposed.items);
  g_ptr_array_unref (heap->colours.tables);
  g_mutex_clear (&heap->background.lock);
  g_cond_clear (&heap->background.changed);
  g_free (heap);
}

/**
 * firn_gc_heap_collect:
 * @heap: a heap
 *
 * Frees all garbage in one pause, waits for its finalizers, and gives unused memory back to the
 * system. With the bridge, that includes the thread's counted objects.
 * No program has to call this. From a finalizer it only asks for a full collection.
 */
void
firn_gc_heap_collect (FirnGcHeap *heap)
{
  g_return_if_fail (heap != NULL);

  if (!firn_gc_may_collect (heap))
    {
      firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
      return;
    }

  firn_gc_collect (heap, FALSE);
  while (firn_gc_release_some (heap))
    continue;
}

/**
 * firn_gc_heap_request_collection:
 * @heap: a heap
 * @kind: the kind of collection; a young one is full while young ones are switched off
 *
 * Asks for a collection, which the next slices will run.
 */
void
firn_gc_heap_request_collection (FirnGcHeap *heap, FirnGcKind kind)
{
  g_return_if_fail (heap != NULL && (guint) kind <= FIRN_GC_FULL);

  heap->requested |= 1U << kind;
}

/**
 * firn_gc_heap_run_steps:
 * @heap: a heap
 * @work: the budget, in units of about one cell
 *
 * Runs a slice whose budget is work and not time, so that a test does the same on every run. It does
 * nothing from a finalizer.
 *
 * Returns: `TRUE` if another call would have work to do
 */
gboolean
firn_gc_heap_run_steps (FirnGcHeap *heap, guint64 work)
{
  g_return_val_if_fail (heap != NULL && work > 0, FALSE);

  if (!firn_gc_may_collect (heap))
    return FALSE;

  /* The peer's slices do the heap's work too, unless it is inhibited. */
  if (heap->peer != NULL && heap->peer->run_steps (heap, work))
    return TRUE;

  if (heap->peer == NULL || firn_gc_has_work (heap))
    firn_gc_run_slice (heap, work);

  return firn_gc_has_work (heap);
}

/**
 * firn_gc_heap_run_slice:
 * @heap: a heap
 *
 * Works for at most the slice budget. A program with a loop of its own may call this once a frame.
 * It does nothing from a finalizer. For a heap that counted objects are joined to, it is a slice of
 * both collectors.
 *
 * Returns: `TRUE` if another call would have work to do
 */
gboolean
firn_gc_heap_run_slice (FirnGcHeap *heap)
{
  g_return_val_if_fail (heap != NULL, FALSE);

  if (firn_gc_may_collect (heap))
    firn_gc_quiet_check_timer (heap);

  return firn_gc_heap_run_steps (heap, G_MAXUINT64);
}

/**
 * firn_gc_heap_set_slice_budget:
 * @heap: a heap
 * @microseconds: the time that one slice may take, or `G_MAXUINT` to do each collection, with its
 *   sweeping and its finalizers, in one pause
 *
 * Sets the slice budget, which is 1,000 to begin with. Shorter slices come more often.
 */
void
firn_gc_heap_set_slice_budget (FirnGcHeap *heap, guint microseconds)
{
  g_return_if_fail (heap != NULL);

  heap->budget_us = microseconds;
}

/**
 * firn_gc_heap_set_trigger: (skip)
 * @heap: a heap
 * @trigger: (transfer full) (nullable): the policy that is to size it, or `NULL` for the default
 *
 * Replaces the heap's trigger.
 */
void
firn_gc_heap_set_trigger (FirnGcHeap *heap, FirnGcTrigger *trigger)
{
  g_return_if_fail (heap != NULL && !heap->is_running);
  g_return_if_fail (trigger == NULL || trigger->get_heap_size != NULL);

  if (trigger != NULL && trigger->is_taken)
    {
      g_critical ("A trigger serves one heap. Make another for each.");
      return;
    }

  free_trigger (heap);
  heap->trigger = trigger != NULL
                      ? trigger
                      : firn_gc_trigger_new_proportional (DEFAULT_PERCENT, DEFAULT_MIN_HEADROOM);
  heap->trigger->is_taken = TRUE;
}

/**
 * firn_gc_heap_set_limit:
 * @heap: a heap
 * @bytes: the most that its blocks and external bytes may come to, or `G_MAXSIZE`
 *
 * Sets a hard limit, at which allocation fails.
 */
void
firn_gc_heap_set_limit (FirnGcHeap *heap, gsize bytes)
{
  g_return_if_fail (heap != NULL);

  heap->limit = bytes;
}

/**
 * firn_gc_heap_add_external_bytes:
 * @heap: a heap
 * @bytes: memory outside the heap that a cell has come to own
 *
 * Counts memory toward the trigger and the limit. This never collects, but the next allocation may.
 */
void
firn_gc_heap_add_external_bytes (FirnGcHeap *heap, gsize bytes)
{
  g_return_if_fail (heap != NULL);

  heap->accounts.external_added += bytes;
  heap->accounts.allocated += bytes;
  FIRN_GC_TELL_TRIGGER (heap, on_external_bytes, bytes);

  if (heap->accounts.allocated >= heap->accounts.poll_at)
    firn_gc_poll_soon (heap);
}

/**
 * firn_gc_heap_remove_external_bytes:
 * @heap: a heap
 * @bytes: memory that was added, and has been freed
 *
 * Stops counting memory. A finalizer may call this, on either thread.
 */
void
firn_gc_heap_remove_external_bytes (FirnGcHeap *heap, gsize bytes)
{
  g_return_if_fail (heap != NULL);

  g_atomic_pointer_add (&heap->accounts.external_removed, (gssize) bytes);
}

/**
 * firn_gc_heap_get_stats:
 * @heap: a heap
 * @stats: (out caller-allocates): where to store them
 *
 * Reads a heap's statistics. Cells count as allocated a few kilobytes before they are.
 */
void
firn_gc_heap_get_stats (FirnGcHeap *heap, FirnGcStats *stats)
{
  g_return_if_fail (heap != NULL && stats != NULL);

  *stats = heap->stats;
  stats->used_bytes = firn_gc_get_used (heap);
  stats->live_bytes = firn_gc_get_live (heap);
  stats->external_bytes = firn_gc_get_external (heap);
  stats->committed_bytes = firn_gc_get_committed (heap);
  stats->time_us = heap->clock.now;
  stats->allocated_bytes = heap->accounts.allocated;
  stats->kind = heap->kind;
  stats->is_collecting = heap->phase != FIRN_GC_PHASE_IDLE;
}

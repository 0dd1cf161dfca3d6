/* SPDX-License-Identifier: MIT */

#include "scheduler/firn-thread-private.h"

#include "collector/firn-collection-private.h"
#include "gobject/firn-registry-private.h"
#include "inspect/firn-capture-private.h"
#include "object/firn-extras-private.h"
#include "scheduler/firn-scheduler-private.h"
#include "scheduler/firn-source-private.h"

#include <stdlib.h>

FirnInlineHeap firn_no_heap;
__thread FirnInlineHeap *firn_inline_heap = &firn_no_heap;

/* A slab changes its owner, and a collector is freed, only under this lock. So while it is held,
 * the owner of any object that the caller has a reference to is a valid collector. */
static GMutex lock;

static void end_thread (gpointer data);

static GPrivate thread_exit = G_PRIVATE_INIT (end_thread);

void
firn_collector_for_each_vector (FirnCollector *collector, void (*func) (FirnVector *vector))
{
  FirnPurpleBuffer *purple = &collector->purple;
  FirnGraph *graph = &collector->graph;
  FirnVector *vectors[] = {
    &purple->young,      &purple->old,           &purple->unsorted,
    &purple->roots,      &purple->survivors,     &purple->waiting,
    &graph->tables[0],   &graph->tables[1],      &graph->pending,
    &graph->open,        &graph->closed,         &graph->sort_nodes,
    &graph->sort_edges,  &collector->snow_white, &collector->kept,
    &collector->resting, &collector->bookmarks,  &collector->tracing.all_grays,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (vectors); i++)
    func (vectors[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (collector->releases); i++)
    func (&collector->releases[i]);
}

/* The thread that ends the process runs no destructors. */
static void
print_at_exit (void)
{
  FirnCollector *collector = firn_collector_peek ();

  if (collector == NULL)
    return;

  if ((collector->debug & (FIRN_DEBUG_REPORT | FIRN_DEBUG_REPORT_HELD)) != 0 &&
      collector->report_mode != FIRN_REPORT_OFF && firn_scheduler_may_run (collector))
    firn_scheduler_collect (collector, FIRN_SAFE_POINT_CALL);
  if ((collector->debug & FIRN_DEBUG_STATS) != 0)
    firn_debug_print_stats ();
}

FirnCollector *
firn_collector_new (void)
{
  static gsize is_process_ready;
  FirnCollector *collector = g_new0 (FirnCollector, 1);

  collector->debug = firn_debug_read_flags ();
  collector->report_mode = firn_debug_get_report_mode (collector->debug);
  collector->heap.poisons = firn_poison_is_wanted ();
  collector->stand_in_classes = g_ptr_array_new_with_free_func (g_free);
  collector->tracing.tracers = g_ptr_array_new ();
  collector->generation = 1;
  firn_scheduler_init (collector);

  firn_inline_heap = &collector->heap.head;
  g_private_set (&thread_exit, collector);
  firn_source_join_log (collector);

  if (g_once_init_enter (&is_process_ready))
    {
      firn_source_attach (g_main_context_default ());
      (void) atexit (print_at_exit);
      firn_inspect_at_exit ();
      g_once_init_leave (&is_process_ready, 1);
    }

  return collector;
}

static void
free_collector (FirnCollector *collector)
{
  firn_vector_clear (&collector->extras.buckets);
  g_ptr_array_unref (collector->tracing.tracers);
  g_free (collector);
}

/* Leaves the heap with nothing but live objects in it, and nothing that points at them. */
static void
tidy_up (FirnCollector *collector)
{
  FirnVector *stacks[] = { &collector->purple.young, &collector->purple.old,
                           &collector->purple.waiting };

  /* Whichever thread frees these things will not find them in its own table. */
  firn_stand_in_forget_all (collector);
  firn_vector_clear (&collector->tracing.grays.buckets);

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    while (stacks[i]->length > 0)
      firn_purple_take (collector, stacks[i]);

  firn_heap_return_stock (&collector->heap);
  firn_collector_for_each_vector (collector, firn_vector_clear);
}

static void
end_thread (gpointer data)
{
  FirnCollector *collector = data;

  /* The thread may have left from within a scope. */
  collector->schedule.n_inhibitors = 0;

  firn_thread_set_context (collector, NULL);

  for (;;)
    {
      firn_tracers_dismiss (collector);
      firn_scheduler_collect (collector, FIRN_SAFE_POINT_CALL);

      /* Hooks may have kept things, and other threads may have forwarded more. */
      firn_collection_release_resting (collector);
      firn_registry_forget_all (collector);

      g_mutex_lock (&lock);
      if (collector->forwarded.length == 0 && collector->snow_white.length == 0 &&
          collector->kept.length == 0 && !firn_collector_has_tracers (collector))
        break;
      g_mutex_unlock (&lock);
    }

  if ((collector->debug & FIRN_DEBUG_STATS) != 0)
    firn_debug_print_stats ();

  firn_log_leave (&collector->log_client);
  tidy_up (collector);
  g_clear_pointer (&collector->stand_in_classes, g_ptr_array_unref);
  firn_inline_heap = &firn_no_heap;

  if (collector->heap.slabs.length > 0)
    collector->orphaned = TRUE;
  else
    free_collector (collector);

  g_mutex_unlock (&lock);
}

void
firn_collector_end (void)
{
  g_private_replace (&thread_exit, NULL);
}

static void
adopt_locked (FirnCollector *orphan)
{
  FirnCollector *collector = firn_collector_get ();

  firn_heap_merge (&collector->heap, &orphan->heap);
  firn_extras_merge (collector, orphan);
  collector->heap.head.n_made += firn_collector_count_objects (orphan);

  /* A generation stamp from either thread must not come true again under the other's count. */
  collector->generation = MAX (collector->generation, orphan->generation + 1);
  free_collector (orphan);
}

/* Returns the object's owner if that is another thread, and alive. */
static FirnCollector *
claim_locked (const FirnObject *object)
{
  FirnCollector *owner = (FirnCollector *) firn_inline_get_owner (object);

  if (owner->orphaned)
    adopt_locked (owner);
  else if (owner != firn_collector_peek ())
    return owner;

  return NULL;
}

gboolean
firn_thread_adopt (const FirnObject *object)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return claim_locked (object) == NULL;
}

gboolean
firn_thread_forward_release (FirnObject *object)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  FirnCollector *owner = claim_locked (object);

  if (owner == NULL)
    return FALSE;

  g_queue_push_tail (&owner->forwarded, object);
  if (owner->forwarded.length == 1)
    {
      g_atomic_int_set (&owner->has_forwarded, TRUE);
      g_main_context_wakeup (NULL);
      if (owner->loop.context != NULL)
        g_main_context_wakeup (owner->loop.context);
    }

  return TRUE;
}

void
firn_thread_release_forwarded (FirnCollector *collector)
{
  FirnObject *object;

  g_mutex_lock (&lock);
  object = g_queue_pop_head (&collector->forwarded);
  g_atomic_int_set (&collector->has_forwarded, collector->forwarded.length > 0);
  g_mutex_unlock (&lock);

  firn_object_unref (object);
  firn_collector_note_user_call (collector);
}

void
firn_thread_for_each_forwarded (FirnCollector *collector, GFunc func, gpointer data)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_queue_foreach (&collector->forwarded, func, data);
}

void
firn_thread_set_context (FirnCollector *collector, GMainContext *context)
{
  GMainContext *old = collector->loop.context;

  g_mutex_lock (&lock);
  collector->loop.context = context != NULL ? g_main_context_ref (context) : NULL;
  g_mutex_unlock (&lock);

  g_clear_pointer (&old, g_main_context_unref);
}

/* SPDX-License-Identifier: MIT */

#include "firn-test.h"

typedef struct
{
  Item item;
  GThread *maker;
} Watched;

static int n_finalized;
static int n_finalized_elsewhere;

static void
count_finalized (Watched *self)
{
  g_atomic_int_inc (&n_finalized);
  g_atomic_int_add (&n_finalized_elsewhere, self->maker != g_thread_self ());
}

FIRN_DEFINE_CLASS (Watched, watched, FIRN_PARENT (item), FIRN_FINALIZE (count_finalized))

static Item *
make_watched_cycle (void)
{
  Watched *watched = watched_new ();

  watched->maker = g_thread_self ();
  firn_set (&watched->item.next, &watched->item);
  return &watched->item;
}

static gpointer
run_worker (GThreadFunc function, gpointer data)
{
  n_finalized = n_finalized_elsewhere = 0;
  return g_thread_join (g_thread_new ("worker", function, data));
}

static gpointer
leave_garbage (gpointer data)
{
  Item *transferred = make_watched_cycle ();

  transferred->other = transferred;
  firn_unref (make_watched_cycle ());
  return NULL;
}

static void
test_exit_collects (void)
{
  run_worker (leave_garbage, NULL);
  g_assert_cmpint (n_finalized, ==, 2);
  g_assert_cmpuint (stats ().objects_made, ==, 0);
}

static gpointer
leave_survivors (gpointer weak_ref)
{
  Item *item = make_watched_cycle ();

  firn_take (&item->other, make_ring (5000));
  firn_unref (firn_ref (item));
  *(FirnWeakRef **) weak_ref = firn_weak_ref_new (item);
  return item;
}

static void
test_objects_outlive_their_thread (void)
{
  g_autoptr (FirnWeakRef) weak_ref = NULL;
  Item *item = run_worker (leave_survivors, &weak_ref);

  g_assert_true (item->next == item);
  g_assert_cmpint (n_finalized, ==, 0);

  firn_unref (item);
  assert_alive (5002);
  run_slices ();
  g_assert_null (firn_weak_ref_get (weak_ref));
  assert_alive (1);
}

static void
test_cycle_through_orphans (void)
{
  g_autoptr (FirnWeakRef) weak_ref = NULL;
  Item *mine = item_new ();

  mine->next = run_worker (leave_survivors, &weak_ref);
  mine->next->other->other = mine;
  firn_collect ();
  assert_alive (1);
}

static gpointer
release_through_a_field (gpointer item)
{
  Item *holder = item_new ();

  g_assert_false (firn_object_claim (item));
  firn_take (&holder->next, (Item *) item);
  firn_unref (holder);
  return NULL;
}

static void
test_field_release_is_forwarded (void)
{
  Item *item = make_watched_cycle ();

  run_worker (release_through_a_field, item);
  g_assert_cmpuint (firn_object_get_count (item), ==, 2);

  run_slices ();
  assert_alive (0);
  g_assert_cmpint (n_finalized_elsewhere, ==, 0);
}

static gpointer
release_from_queue (gpointer queue)
{
  for (int i = 0; i < 20000; i++)
    {
      firn_unref (g_async_queue_pop (queue));
      firn_unref (make_ring (3));
    }

  return NULL;
}

static void
test_releases_wake_the_owner (void)
{
  g_autoptr (GAsyncQueue) queue = g_async_queue_new ();
  g_autoptr (GMainContext) context = g_main_context_new ();
  GThread *workers[3];

  n_finalized = n_finalized_elsewhere = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (workers); i++)
    workers[i] = g_thread_new ("worker", release_from_queue, queue);
  for (gsize i = 0; i < 20000 * G_N_ELEMENTS (workers); i++)
    g_async_queue_push (queue, make_watched_cycle ());

  firn_attach_to_context (context);
  while (stats ().objects_alive > 0)
    g_main_context_iteration (context, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (workers); i++)
    g_thread_join (workers[i]);

  g_assert_cmpint (n_finalized, ==, 60000);
  g_assert_cmpint (n_finalized_elsewhere, ==, 0);
}

static gpointer
make_then_free (gpointer queues)
{
  GAsyncQueue *to_main = ((GAsyncQueue **) queues)[0], *to_worker = ((GAsyncQueue **) queues)[1];

  g_async_queue_push (to_main, firn_object_new (item_get_class (), 40000000));
  g_async_queue_pop (to_worker);
  return NULL;
}

/* The object is large, so that its memory is unmapped when it goes. */
static void
test_paused_search_ignores_other_threads (void)
{
  GAsyncQueue *queues[] = { g_async_queue_new (), g_async_queue_new () };
  GThread *worker = g_thread_new ("worker", make_then_free, queues);
  g_autoptr (Item) holder = item_new ();

  holder->other = g_async_queue_pop (queues[0]);
  holder->next = make_ring (200);
  firn_unref (firn_ref (holder));
  firn_run_steps (50);

  firn_clear (&holder->other);
  g_async_queue_push (queues[1], holder);
  g_thread_join (worker);
  run_slices ();
  assert_alive (201);

  g_async_queue_unref (queues[0]);
  g_async_queue_unref (queues[1]);
}

static void
make_result (gpointer data, gpointer results)
{
  Item *result = make_ring (100);

  firn_unref (make_ring (3));
  firn_hand_over ();
  g_async_queue_push (results, result);
}

static void
test_hand_over_from_a_pool (void)
{
  g_autoptr (GAsyncQueue) results = g_async_queue_new ();
  GThreadPool *pool = g_thread_pool_new (make_result, results, 2, TRUE, NULL);

  for (int i = 0; i < 50; i++)
    g_thread_pool_push (pool, pool, NULL);

  for (int i = 0; i < 50; i++)
    {
      Item *result = g_async_queue_pop (results);

      g_assert_true (firn_object_claim (result));
      assert_alive (100);
      firn_unref (result);
      run_slices ();
    }

  g_thread_pool_free (pool, FALSE, TRUE);
}

static gpointer
try_to_ref (gpointer item)
{
  expect_critical ("Firn", "*FIRN_IS_THIS_THREADS*");
  g_assert_null (firn_object_ref (item));
  g_test_assert_expected_messages ();
  return NULL;
}

static void
test_other_use_is_refused (void)
{
  g_autoptr (Item) item = item_new ();

  run_worker (try_to_ref, item);
  g_assert_cmpuint (firn_object_get_count (item), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/threads/exit-collects", test_exit_collects);
  add_test ("/threads/objects-outlive-their-thread", test_objects_outlive_their_thread);
  add_test ("/threads/cycle-through-orphans", test_cycle_through_orphans);
  add_test ("/threads/field-release-is-forwarded", test_field_release_is_forwarded);
  add_test ("/threads/releases-wake-the-owner", test_releases_wake_the_owner);
  add_test ("/threads/paused-search-ignores-other-threads",
            test_paused_search_ignores_other_threads);
  add_test ("/threads/hand-over-from-a-pool", test_hand_over_from_a_pool);
  add_test ("/threads/other-use-is-refused", test_other_use_is_refused);
  return g_test_run ();
}

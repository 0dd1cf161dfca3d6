/* SPDX-License-Identifier: MIT */

/* The rules of doc/threads.md. Workers race with a first thread that does nothing but collect. */

#include "firn-gobject-test.h"

#define N_ROUNDS 3000

static int is_done;

static void
collect_a_little (void)
{
  firn_request_collection (g_random_int_range (0, 3));
  firn_run_steps (g_random_int_range (1, 200));
}

static void
collect_until_done (GThread *worker)
{
  while (!g_atomic_int_compare_and_exchange (&is_done, TRUE, FALSE))
    collect_a_little ();

  g_thread_join (worker);
}

/* As much dispose code does, it leaves a field dangling for a while. */
static void
dispose_carelessly (Node *node)
{
  g_ptr_array_unref (node->array);
  g_thread_yield ();
  node->array = g_ptr_array_new ();
}

static gpointer
drop_all (gpointer queue)
{
  for (int i = 0; i < N_ROUNDS; i++)
    g_object_unref (g_async_queue_pop (queue));

  g_atomic_int_set (&is_done, TRUE);
  return NULL;
}

static void
test_last_reference_on_a_worker (void)
{
  g_autoptr (GAsyncQueue) queue = g_async_queue_new ();
  GThread *worker = g_thread_new ("worker", drop_all, queue);

  for (int i = 0; i < N_ROUNDS; i++)
    {
      Node *node = node_new ();
      Holder *native = holder_new ();

      node->on_dispose = dispose_carelessly;
      node->next = native;
      node->other = g_list_store_new (G_TYPE_OBJECT);
      g_list_store_append (node->other, native->object = G_OBJECT (make_node_ring (2)));
      g_ptr_array_add (node->array, node_new ());
      firn_signal_connect (node, "poke", G_CALLBACK (count_poke), node->other);
      collect_a_little ();
      g_async_queue_push (queue, node);
      collect_a_little ();
    }

  collect_until_done (worker);
}

static GWeakRef current;

static gpointer
upgrade_all_the_time (gpointer n_upgrades)
{
  while (!g_atomic_int_get (&is_done))
    {
      g_autoptr (Node) node = firn_gobject_weak_ref_get (&current);

      if (node == NULL)
        continue;

      g_assert_true (node->next != NULL && ((Node *) node->next)->next == node);
      g_atomic_int_inc ((int *) n_upgrades);
    }

  return NULL;
}

static void
test_guarded_upgrade (void)
{
  int n_upgrades = 0;
  GThread *worker = g_thread_new ("worker", upgrade_all_the_time, &n_upgrades);

  for (int i = 0; i < N_ROUNDS || g_atomic_int_get (&n_upgrades) < N_ROUNDS; i++)
    {
      Node *ring = make_node_ring (2);

      g_weak_ref_set (&current, ring);
      g_object_unref (ring);
      run_collection (FIRN_COLLECTION_DEEP, 1000);
    }

  g_atomic_int_set (&is_done, TRUE);
  g_thread_join (worker);
  g_atomic_int_set (&is_done, FALSE);
  g_weak_ref_set (&current, NULL);
}

static void
walk_ring (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Node *node = g_object_ref (source);

  for (int i = 0; i < 100 * N_ROUNDS; i++)
    {
      Node *next = g_object_ref (node->next);

      g_object_unref (node);
      node = next;
    }

  g_object_unref (node);
  g_task_return_boolean (task, TRUE);
}

static void
finish_task (GObject *source, GAsyncResult *result, gpointer is_finished)
{
  g_assert_false (firn_gobject_is_condemned (source));
  raise_flag (is_finished);
}

static void
test_task_keeps_its_source (void)
{
  gboolean is_finished = FALSE;
  Node *ring = make_node_ring (7);
  GTask *task = g_task_new (ring, NULL, finish_task, &is_finished);

  g_object_unref (ring);
  g_task_run_in_thread (task, walk_ring);
  g_object_unref (task);

  while (!is_finished)
    {
      collect_a_little ();
      g_main_context_iteration (NULL, FALSE);
    }

  while (g_atomic_int_get (&n_nodes) > 0)
    firn_collect ();
}

static gpointer
edit_all_the_time (gpointer data)
{
  g_autoptr (Node) node = data;

  for (int i = 0; i < N_ROUNDS; i++)
    {
      G_GNUC_UNUSED g_autoptr (FirnEdit) edit = firn_gobject_begin_edit (node);
      gulong id = firn_signal_connect (node, "poke", G_CALLBACK (count_poke), node);

      dispose_carelessly (node);
      g_ptr_array_set_free_func (node->array, g_object_unref);
      g_ptr_array_add (node->array, node_new ());
      g_signal_handler_disconnect (node, id);
    }

  g_atomic_int_set (&is_done, TRUE);
  return NULL;
}

static void
test_edits (void)
{
  collect_until_done (g_thread_new ("worker", edit_all_the_time, make_node_ring (2)));
}

static gpointer
change_data_all_the_time (gpointer object)
{
  for (int i = 0; i < 10 * N_ROUNDS; i++)
    {
      firn_gobject_set_data_full (object, "key", block_new (g_object_new (G_TYPE_OBJECT, NULL), 1),
                                  block_unref);
      g_thread_yield ();
      block_unref (g_object_steal_data (object, "key"));
    }

  g_atomic_int_set (&is_done, TRUE);
  return NULL;
}

static void
test_object_data (void)
{
  g_autoptr (Node) node = node_new ();

  collect_until_done (g_thread_new ("worker", change_data_all_the_time, node));
}

static gpointer
build_ring (gpointer unused)
{
  Node *ring = make_node_ring (3);

  g_object_unref (ring);
  firn_collect ();
  assert_nodes (3);
  return g_object_ref (ring);
}

static void
test_built_on_a_worker (void)
{
  for (int is_adopted = FALSE; is_adopted <= TRUE; is_adopted++)
    {
      Node *ring = g_thread_join (g_thread_new ("worker", build_ring, NULL));
      Node *holder = make_node_ring (1);

      g_assert_cmpuint (stats ().things_tracked, ==, 1);
      if (is_adopted)
        firn_gobject_track (ring);
      else
        holder->other = g_object_ref (ring);

      g_object_unref (ring);
      g_object_unref (holder);
      firn_collect ();
      assert_nodes (0);
    }
}

static gpointer
collect_own_and_adopted (gpointer queue)
{
  firn_gobject_collect_on_this_thread ();

  for (int i = 0; i < N_ROUNDS; i++)
    {
      g_autoptr (Node) adopted = g_async_queue_pop (queue);

      firn_gobject_track (adopted);
      adopted->next = g_object_ref (adopted);
      adopted->other = make_node_ring (2);
      collect_a_little ();
    }

  g_atomic_int_set (&is_done, TRUE);
  return NULL;
}

static void
test_two_collecting_threads (void)
{
  g_autoptr (GAsyncQueue) queue = g_async_queue_new ();
  GThread *other = g_thread_new ("other", collect_own_and_adopted, queue);

  for (int i = 0; i < N_ROUNDS; i++)
    {
      g_async_queue_push (queue, node_new ());
      g_object_unref (make_node_ring (2));
      collect_a_little ();
    }

  collect_until_done (other);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/threads/last-reference-on-a-worker", test_last_reference_on_a_worker);
  add_gobject_test ("/threads/guarded-upgrade", test_guarded_upgrade);
  add_gobject_test ("/threads/task-keeps-its-source", test_task_keeps_its_source);
  add_gobject_test ("/threads/object-data", test_object_data);
  add_gobject_test ("/threads/edits", test_edits);
  add_gobject_test ("/threads/built-on-a-worker", test_built_on_a_worker);
  add_gobject_test ("/threads/two-collecting-threads", test_two_collecting_threads);
  return g_test_run ();
}

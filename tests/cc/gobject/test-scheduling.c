/* SPDX-License-Identifier: MIT */

/* Garbage goes by itself under a main loop, and the work stays in proportion. */

#include "firn-gobject-test.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

static Node *
make_tree (guint size)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

  g_ptr_array_add (nodes, node_new ());
  for (guint i = 1; i < size; i++)
    {
      Node *child = node_new (), *parent = nodes->pdata[(i - 1) / 4];

      child->next = g_object_ref (parent);
      g_ptr_array_add (parent->array, child);
      g_ptr_array_add (nodes, child);
    }

  return nodes->pdata[0];
}

/* G4 */
static void
test_any_node_keeps_the_tree (void)
{
  Node *root = make_tree (1000);
  Node *leaf = root;

  while (leaf->array->len > 0)
    leaf = leaf->array->pdata[0];

  g_object_ref (leaf);
  g_object_unref (root);
  firn_collect ();
  assert_nodes (1000);

  g_object_unref (leaf);
  run_loop_until_nodes (0);
}

static gboolean
count_tick (gpointer node)
{
  ((Node *) node)->n_pokes++;
  return G_SOURCE_CONTINUE;
}

/* G8 */
static void
test_timeout_keeps_its_cycle (void)
{
  Node *widget = make_node_ring (2);
  guint timeout = g_timeout_add_full (G_PRIORITY_DEFAULT, 1, count_tick, widget, g_object_unref);

  while (widget->n_pokes < 5)
    {
      g_main_context_iteration (NULL, TRUE);
      firn_collect ();
    }

  g_assert_true (((Node *) widget->next)->next == widget);
  g_source_remove (timeout);
  run_loop_until_nodes (0);
}

static void
test_sweep_finds_old_garbage (void)
{
  Node *ring = make_node_ring (3);
  guint64 n_full;

  firn_collect ();
  n_full = stats ().full_collections;
  g_object_unref (ring);
  run_collection (FIRN_COLLECTION_DEEP, 10);

  assert_nodes (0);
  g_assert_cmpuint (stats ().full_collections, ==, n_full);
}

static void
test_unchanged_counts_are_found_too (void)
{
  Node *node = node_new ();

  firn_collect ();
  node->next = node;
  run_loop_until_nodes (0);
}

static void
test_idle_program_sleeps (void)
{
  G_GNUC_UNUSED g_autoptr (Node) live = make_tree (100);
  gboolean has_waited = FALSE;
  guint64 n_full = stats ().full_collections;
  int timeout = 0, priority;

  g_timeout_add (1, raise_flag, &has_waited);
  while (!has_waited || stats ().full_collections == n_full)
    g_main_context_iteration (NULL, TRUE);

  g_main_context_acquire (NULL);
  g_main_context_prepare (NULL, &priority);
  g_main_context_query (g_main_context_default (), priority, &timeout, NULL, 0);
  g_main_context_release (NULL);
  g_assert_cmpint (timeout, ==, -1);
}

typedef struct
{
  GObject parent_instance;
  GObject *peer;
} Light;

typedef GObjectClass LightClass;

static GType light_get_type (void);
G_DEFINE_TYPE (Light, light, G_TYPE_OBJECT)

static void
light_dispose (GObject *object)
{
  g_clear_object (&((Light *) object)->peer);
  G_OBJECT_CLASS (light_parent_class)->dispose (object);
}

static void
light_class_init (LightClass *klass)
{
  klass->dispose = light_dispose;
  firn_class_owns_object (klass, Light, peer);
}

static void
light_init (Light *light)
{
}

static void
close_descriptor (gpointer descriptor)
{
  close (GPOINTER_TO_INT (descriptor));
}

/* Nothing tells Firn of the descriptor. */
static Node *
open_device (Node *daemon)
{
  Node *device = make_node_ring (2);
  int descriptor = open ("/dev/null", O_RDONLY | O_CLOEXEC);

  g_assert_cmpint (descriptor, >, 0);
  device->other = g_object_ref (daemon);
  ((Node *) device->next)->other = g_object_new (G_TYPE_OBJECT, NULL);
  g_object_set_data_full (((Node *) device->next)->other, "descriptor",
                          GINT_TO_POINTER (descriptor), close_descriptor);
  return device;
}

/* G5. Each device is in use for a while, so that it is old when it is dropped. */
static void
use_devices (guint n_live, guint n_per_iteration)
{
  g_autoptr (Node) daemon = node_new ();
  Node *in_use[100] = { NULL };
  struct rlimit old_limit;

  for (guint i = 0; i < n_live; i++)
    g_ptr_array_add (daemon->array, g_object_new (light_get_type (), NULL));

  getrlimit (RLIMIT_NOFILE, &old_limit);
  g_assert_cmpint (setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 1024, old_limit.rlim_max }), ==, 0);

  for (guint i = 0; i < 10000 + G_N_ELEMENTS (in_use); i++)
    {
      g_clear_object (&in_use[i % G_N_ELEMENTS (in_use)]);
      if (i < 10000)
        in_use[i % G_N_ELEMENTS (in_use)] = open_device (daemon);
      if (i % n_per_iteration == 0)
        g_main_context_iteration (NULL, FALSE);
    }

  setrlimit (RLIMIT_NOFILE, &old_limit);
}

static void
test_descriptors (void)
{
  use_devices (0, 1);
  use_devices (0, 50);
}

static void
test_descriptors_beside_a_million (void)
{
  use_devices (1000000, 10);
}

static void
make_light_garbage (guint n_objects)
{
  for (guint i = 0; i < n_objects; i++)
    {
      Light *light = g_object_new (light_get_type (), NULL);

      light->peer = G_OBJECT (light);
    }
}

static void
test_program_cannot_outrun_the_loop (void)
{
  for (int i = 0; i < 100; i++)
    {
      make_light_garbage (20000);
      g_main_context_iteration (NULL, FALSE);
      g_assert_cmpuint (stats ().things_tracked, <, 300000);
    }
}

static void
test_beside_native_allocation (void)
{
  for (int i = 0; i < 1000; i++)
    {
      make_light_garbage (1000);
      for (int j = 0; j < 2000; j++)
        firn_unref (make_ring (4));

      g_main_context_iteration (NULL, FALSE);
      g_assert_cmpuint (stats ().things_tracked, <, 100000);
    }
}

static void
test_no_loop_and_no_cycles (void)
{
  for (int i = 0; i < 1000000; i++)
    g_object_unref (g_object_new (light_get_type (), NULL));

  g_assert_cmpuint (stats ().heap_bytes, <, 2UL * 1024 * 1024);
}

static void
test_declared_bytes_bring_a_collection (void)
{
  Node *old = node_new ();
  g_autoptr (Node) heavy = node_new ();

  firn_collect ();
  old->next = old;
  while (firn_run_steps (1000))
    continue;
  assert_nodes (2);

  firn_gobject_set_cost (heavy, (gsize) 100 * 1024 * 1024, 0);
  while (firn_run_steps (1000))
    continue;
  assert_nodes (1);
}

static void
test_unsuspect (void)
{
  g_autoptr (Node) node = node_new ();
  guint64 n_visited = stats ().objects_visited;

  firn_gobject_unsuspect (node);
  run_collection (FIRN_COLLECTION_QUICK, 1000);
  g_assert_cmpuint (stats ().objects_visited, ==, n_visited);
}

static gboolean is_running;

static gboolean
application_is_running (gpointer application)
{
  return is_running;
}

static void
declare_application (GObjectClass *klass)
{
  firn_class_add_skip_hooks (klass, application_is_running, application_is_running,
                             application_is_running);
}

static guint64
count_visits_beside (Node *application)
{
  guint64 n_visited;

  firn_collect ();
  n_visited = stats ().objects_visited;

  for (int i = 0; i < 10; i++)
    {
      Node *dialog = make_node_ring (2);

      dialog->other = g_object_ref (application);
      g_object_unref (dialog);
      run_collection (FIRN_COLLECTION_DEEP, 1000);
    }

  assert_nodes (5001);
  return stats ().objects_visited - n_visited;
}

static void
test_skip_hooks (void)
{
  GType type = g_type_register_static_simple (
      node_get_type (), "Application", sizeof (GObjectClass),
      (GClassInitFunc) (GCallback) declare_application, sizeof (Node), NULL, 0);
  Node *application = g_object_new (type, NULL);

  application->next = make_tree (5000);
  application->other = g_object_ref (application);
  g_assert_cmpuint (count_visits_beside (application), >, 50000);

  is_running = TRUE;
  g_assert_cmpuint (count_visits_beside (application), <=, 40);

  is_running = FALSE;
  g_object_unref (application);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/scheduling/idle-program-sleeps", test_idle_program_sleeps);
  add_gobject_test ("/scheduling/any-node-keeps-the-tree", test_any_node_keeps_the_tree);
  add_gobject_test ("/scheduling/timeout-keeps-its-cycle", test_timeout_keeps_its_cycle);
  add_gobject_test ("/scheduling/sweep-finds-old-garbage", test_sweep_finds_old_garbage);
  add_gobject_test ("/scheduling/unchanged-counts-are-found-too",
                    test_unchanged_counts_are_found_too);
  add_gobject_test ("/scheduling/descriptors", test_descriptors);
  add_gobject_test ("/scheduling/descriptors-beside-a-million", test_descriptors_beside_a_million);
  add_gobject_test ("/scheduling/program-cannot-outrun-the-loop",
                    test_program_cannot_outrun_the_loop);
  add_gobject_test ("/scheduling/beside-native-allocation", test_beside_native_allocation);
  add_gobject_test ("/scheduling/no-loop-and-no-cycles", test_no_loop_and_no_cycles);
  add_gobject_test ("/scheduling/declared-bytes-bring-a-collection",
                    test_declared_bytes_bring_a_collection);
  add_gobject_test ("/scheduling/unsuspect", test_unsuspect);
  add_gobject_test ("/scheduling/skip-hooks", test_skip_hooks);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* Workloads on GObjects: rings of four, broken by hand or left to the collector. */

#include "firn-bench.h"

#include <unistd.h>

#define N_RINGS 250000
#define RING_SIZE 4
#define RINGS_PER_ITERATION 100
#define TREE_DEPTH 17

typedef struct Link
{
  GObject parent_instance;
  struct Link *next, *other, *parent;
} Link;

typedef Link PlainLink, TrackedLink;
typedef GObjectClass PlainLinkClass, TrackedLinkClass;

static GType plain_link_get_type (void);
static GType tracked_link_get_type (void);
G_DEFINE_TYPE (PlainLink, plain_link, G_TYPE_OBJECT)
G_DEFINE_TYPE (TrackedLink, tracked_link, G_TYPE_OBJECT)

static GObjectClass *base_class;
static guint64 n_links;

static void
link_dispose (GObject *object)
{
  Link *link = (Link *) object;

  g_clear_object (&link->next);
  g_clear_object (&link->other);
  g_clear_object (&link->parent);
  base_class->dispose (object);
}

static void
link_finalize (GObject *object)
{
  n_links--;
  base_class->finalize (object);
}

static void
plain_link_class_init (GObjectClass *klass)
{
  base_class = g_type_class_peek_parent (klass);
  klass->dispose = link_dispose;
  klass->finalize = link_finalize;
}

static void
tracked_link_class_init (GObjectClass *klass)
{
  plain_link_class_init (klass);
  firn_class_owns_object (klass, TrackedLink, next);
  firn_class_owns_object (klass, TrackedLink, other);
  firn_class_owns_object (klass, TrackedLink, parent);
}

static void
plain_link_init (Link *link)
{
  n_links++;
}

static void
tracked_link_init (Link *link)
{
  n_links++;
}

static Link *
make_ring (GType type)
{
  Link *first = g_object_new (type, NULL);
  Link *last = first;

  for (int i = 1; i < RING_SIZE; i++)
    last = last->next = g_object_new (type, NULL);

  last->next = g_object_ref (first);
  return first;
}

static void
run_manual (Bench *bench)
{
  gint64 start = g_get_monotonic_time ();

  for (int i = 0; i < N_RINGS; i++)
    {
      Link *ring = make_ring (plain_link_get_type ());

      g_clear_object (&ring->next);
      g_object_unref (ring);
    }

  bench->total_ms = ms_since (start);
  bench->check = n_links;
}

static void
churn (Bench *bench, Link *tree)
{
  gint64 start = g_get_monotonic_time ();

  for (int i = 1; i <= N_RINGS; i++)
    {
      Link *ring = make_ring (tracked_link_get_type ());

      g_set_object (&ring->other, tree);
      g_object_unref (ring);

      if (i % RINGS_PER_ITERATION == 0)
        {
          gint64 iteration_start = g_get_monotonic_time ();

          g_main_context_iteration (NULL, FALSE);
          note_pause (bench, iteration_start);
        }
    }

  firn_collect ();
  bench->total_ms = ms_since (start);
  bench->check = n_links;
}

static void
run_churn (Bench *bench)
{
  churn (bench, NULL);
}

static Link *
make_tree (Link *parent, int depth) /* NOLINT(misc-no-recursion) */
{
  Link *node = g_object_new (tracked_link_get_type (), NULL);

  g_set_object (&node->parent, parent);
  if (depth > 0)
    {
      node->next = make_tree (node, depth - 1);
      node->other = make_tree (node, depth - 1);
    }

  return node;
}

static void
run_live (Bench *bench)
{
  Link *tree = make_tree (NULL, TREE_DEPTH);

  churn (bench, tree);
  g_object_unref (tree);
}

static void
do_nothing (void)
{
}

/* Cycles as applications make them: an owner, its child, and a handler on that which holds the owner. */
static void
run_handlers (Bench *bench, gboolean by_hand)
{
  GType type = by_hand ? plain_link_get_type () : tracked_link_get_type ();
  gint64 start = g_get_monotonic_time ();

  for (int i = 1; i <= N_RINGS; i++)
    {
      g_autoptr (GObject) owner = g_object_new (type, NULL);
      Link *child = ((Link *) owner)->next = g_object_new (type, NULL);

      if (by_hand)
        g_signal_handler_disconnect (
            child, g_signal_connect_data (child, "notify", do_nothing, g_object_ref (owner),
                                          (GClosureNotify) (GCallback) g_object_unref, 0));
      else
        firn_signal_connect (child, "notify", do_nothing, owner);

      if (!by_hand && i % RINGS_PER_ITERATION == 0)
        g_main_context_iteration (NULL, FALSE);
    }

  firn_collect ();
  bench->total_ms = ms_since (start);
  bench->check = n_links;
}

static void
run_handlers_manual (Bench *bench)
{
  run_handlers (bench, TRUE);
}

static void
run_handlers_churn (Bench *bench)
{
  run_handlers (bench, FALSE);
}

static void
run_giant_cycle (Bench *bench)
{
  Link *tree = make_tree (NULL, TREE_DEPTH);
  gint64 start;

  firn_collect ();
  g_object_unref (tree);

  for (start = g_get_monotonic_time (); n_links > 0;)
    {
      gint64 slice_start = g_get_monotonic_time ();

      firn_run_slice ();
      note_pause (bench, slice_start);
    }

  bench->total_ms = ms_since (start);
}

static double
count_resident_bytes (void)
{
  g_autofree char *sizes = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &sizes, NULL, NULL));
  return g_ascii_strtod (strchr (sizes, ' '), NULL) * getpagesize ();
}

/* Returns what each object adds to the process. They are left there, so that no memory is reused. */
static double
measure_objects (GType type)
{
  const int n_objects = 8 * N_RINGS;
  double before = count_resident_bytes ();

  for (int i = 0; i < n_objects; i++)
    g_object_new (type, NULL);

  return (count_resident_bytes () - before) / n_objects;
}

static void
run_size (Bench *bench)
{
  double plain = measure_objects (plain_link_get_type ());

  g_string_append_printf (bench->extra, " tracking_bytes=%.1f",
                          measure_objects (tracked_link_get_type ()) - plain);
  bench->check = n_links;
}

const Workload gobject_workloads[] = {
  { .name = "gobject-manual", .run = run_manual },
  { .name = "gobject-churn", .run = run_churn },
  { .name = "gobject-live", .run = run_live },
  { .name = "handlers-manual", .run = run_handlers_manual },
  { .name = "handlers-churn", .run = run_handlers_churn },
  { .name = "gobject-giant-cycle", .run = run_giant_cycle },
  { .name = "gobject-size", .run = run_size },
  { 0 },
};

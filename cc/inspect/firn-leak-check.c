/* SPDX-License-Identifier: MIT */

/* Failing a test that leaves things alive. */

#include "inspect/firn-capture-private.h"
#include "scheduler/firn-thread-private.h"

#define MAX_PATHS 10

/**
 * FirnLeakCheck:
 *
 * A note of what was alive at one moment.
 */
struct _FirnLeakCheck
{
  FirnSnapshot *before;
};

/**
 * firn_leak_check_new: (skip)
 *
 * Collects, and notes what is still alive on the calling thread.
 *
 * Returns: (transfer full): a check, for firn_leak_check_finish()
 */
FirnLeakCheck *
firn_leak_check_new (void)
{
  firn_collect ();
  return g_memdup2 (&(FirnLeakCheck){ firn_capture_whole (NULL) }, sizeof (FirnLeakCheck));
}

static gint64
count_objects (const FirnSnapshotNode *node)
{
  return (node->flags & FIRN_SNAPSHOT_UNTRACKED) != 0 || node->kind == FIRN_SNAPSHOT_ROOTS
             ? 0
             : (gint64) 1 + node->n_parts + node->n_folded;
}

static void
add_to_tally (GHashTable *tally, gconstpointer key, gint64 number)
{
  g_hash_table_insert (tally, (gpointer) key,
                       (gpointer) ((gintptr) g_hash_table_lookup (tally, key) + (gintptr) number));
}

/* Cells move and trees are replaced, so what is new at its address counts only if its type has grown. */
static GArray *
list_leaks (const FirnSnapshot *after, const FirnSnapshot *before)
{
  g_autoptr (GHashTable) growth = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) older = g_hash_table_new (NULL, NULL);
  gboolean frees_garbage = firn_collector_get ()->report_mode == FIRN_REPORT_OFF;
  GArray *leaks = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < before->nodes->len; i++)
    {
      FirnSnapshotNode *node = firn_snapshot_get_node (before, i);

      add_to_tally (growth, node->type, -count_objects (node));
      g_hash_table_insert (older, GSIZE_TO_POINTER (node->address), node);
    }

  for (guint i = 0; i < after->nodes->len; i++)
    add_to_tally (growth, firn_snapshot_get_node (after, i)->type,
                  count_objects (firn_snapshot_get_node (after, i)));

  for (guint i = 0; i < after->nodes->len; i++)
    {
      const FirnSnapshotNode *node = firn_snapshot_get_node (after, i);
      const FirnSnapshotNode *old = g_hash_table_lookup (older, GSIZE_TO_POINTER (node->address));

      if (count_objects (node) >
              (old != NULL && g_str_equal (old->type, node->type) ? count_objects (old) : 0) &&
          (gintptr) g_hash_table_lookup (growth, node->type) > 0 &&
          (frees_garbage || !firn_snapshot_is_garbage (after, i)))
        g_array_append_val (leaks, i);
    }

  return leaks;
}

/* Leaves out those that another of them holds. */
static GArray *
list_heads (const FirnSnapshot *snapshot, const GArray *positions)
{
  g_autofree guint8 *is_listed = g_malloc0 (snapshot->nodes->len);
  GArray *heads = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < positions->len; i++)
    is_listed[g_array_index (positions, guint, i)] = TRUE;

  for (guint i = 0; i < positions->len; i++)
    {
      guint via = firn_snapshot_get_node (snapshot, g_array_index (positions, guint, i))->via;

      if (via == FIRN_VIA_ITSELF || via == FIRN_VIA_NOTHING ||
          !is_listed[firn_snapshot_get_edge (snapshot, via)->holder])
        g_array_append_val (heads, g_array_index (positions, guint, i));
    }

  return heads;
}

/**
 * firn_leak_check_finish: (skip)
 * @check: (transfer full): a check
 *
 * Collects, and looks for native objects, tracked GObjects and cells that have come to be alive since the check
 * was made, and for older ones with more parts or listeners. A type of which there are no more than before passes.
 *
 * Returns: (transfer full) (nullable): what they are and why they are alive, or `NULL` if there are none
 */
char *
firn_leak_check_finish (FirnLeakCheck *check)
{
  g_autoptr (FirnSnapshot) before = NULL;
  g_autoptr (FirnSnapshot) after = NULL;
  g_autoptr (GArray) leaks = NULL;
  g_autoptr (GArray) heads = NULL;
  g_autoptr (GArray) paths = NULL;
  GString *text;

  g_return_val_if_fail (check != NULL, NULL);

  before = check->before;
  g_free (check);
  firn_collect ();
  after = firn_capture_whole (NULL);
  leaks = list_leaks (after, before);
  if (leaks->len == 0)
    return NULL;

  heads = list_heads (after, leaks);
  paths = firn_snapshot_sort_by_path (after, heads, MAX_PATHS);
  text = g_string_new (NULL);
  g_string_append_printf (text, "%u object%s left alive or grown.\n", leaks->len,
                          firn_plural (leaks->len));
  firn_describe_paths (text, after, paths, MAX_PATHS);
  return g_string_free (text, FALSE);
}

static void
run_checked (gconstpointer function)
{
  FirnLeakCheck *check = firn_leak_check_new ();
  g_autofree char *leaks = NULL;
  g_auto (GStrv) lines = NULL;

  ((GTestFunc) function) ();
  leaks = firn_leak_check_finish (check);
  if (leaks == NULL)
    return;

  /* One at a time, since TAP has no message of several lines. */
  lines = g_strsplit (g_strchomp (leaks), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    g_test_message ("%s", *line);
  g_test_fail_printf ("%s", lines[0]);
}

/**
 * firn_test_add_func: (skip)
 * @path: the test's path
 * @function: the test
 *
 * Does what `g_test_add_func()` does, with a [struct@LeakCheck] around the test. If anything is left alive, the test
 * fails and prints why.
 */
void
firn_test_add_func (const char *path, GTestFunc function)
{
  g_return_if_fail (path != NULL && function != NULL);

  g_test_add_data_func (path, (gconstpointer) function, run_checked);
}

/* SPDX-License-Identifier: MIT */

/* Failing a test that leaves things alive. */

#include "inspect/firn-capture-private.h"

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

static GArray *
list_leaks (const FirnSnapshot *after, const FirnSnapshot *before)
{
  g_autoptr (GArray) all = firn_snapshot_list_new (after, before);
  GArray *leaks = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < all->len; i++)
    {
      const FirnSnapshotNode *node = firn_snapshot_get_node (after, g_array_index (all, guint, i));

      if ((node->flags & FIRN_SNAPSHOT_UNTRACKED) == 0 && node->kind != FIRN_SNAPSHOT_ROOTS)
        g_array_append_val (leaks, g_array_index (all, guint, i));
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

      if (via == FIRN_VIA_ITSELF ||
          (via != FIRN_VIA_NOTHING && !is_listed[firn_snapshot_get_edge (snapshot, via)->holder]))
        g_array_append_val (heads, g_array_index (positions, guint, i));
    }

  return heads;
}

/**
 * firn_leak_check_finish: (skip)
 * @check: (transfer full): a check
 *
 * Collects, and looks for native objects, tracked GObjects and cells that have come to be alive since the check
 * was made.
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
  g_string_append_printf (text, "%u object%s left alive.\n", leaks->len, firn_plural (leaks->len));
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

/* SPDX-License-Identifier: MIT */

/* What to declare, or to look for. */

#include "inspect/firn-snapshot-private.h"

static void
describe_guess (GString *text, const FirnSnapshot *snapshot, const FirnSnapshotEdge *guess)
{
  const FirnSnapshotNode *holder = firn_snapshot_get_node (snapshot, guess->holder);

  firn_describe_node (g_string_append (text, "  Hint: "), holder, TRUE);
  g_string_append_printf (text,
                          " points to the root from an undeclared field, at %s.\n"
                          "        If that owns a reference, declare it with %s.\n",
                          guess->name,
                          holder->kind == FIRN_SNAPSHOT_GOBJECT ? "firn_class_owns_object ()"
                          : firn_snapshot_get_node (snapshot, guess->target)->kind ==
                                  FIRN_SNAPSHOT_GOBJECT
                              ? "FIRN_GOBJECT_REF ()"
                              : "FIRN_REF ()");
}

static void
describe_guesses (GString *text, const FirnSnapshot *snapshot, guint root)
{
  guint n_guesses = 0;

  for (guint i = 0; i < snapshot->guesses->len; i++)
    if (g_array_index (snapshot->guesses, FirnSnapshotEdge, i).target == root &&
        ++n_guesses <= FIRN_MAX_GUESSES)
      describe_guess (text, snapshot, &g_array_index (snapshot->guesses, FirnSnapshotEdge, i));

  if (n_guesses > FIRN_MAX_GUESSES)
    g_string_append_printf (text, "        There are %u more such fields.\n",
                            n_guesses - FIRN_MAX_GUESSES);
}

static gboolean
has_handler (const FirnSnapshot *snapshot, const FirnPath *path)
{
  for (guint i = 0; i < path->edges->len; i++)
    if (firn_path_get_edge (snapshot, path, i)->kind == FIRN_SNAPSHOT_HANDLER)
      return TRUE;

  return FALSE;
}

void
firn_describe_hints (GString *text, const FirnSnapshot *snapshot, const FirnPath *path)
{
  const FirnSnapshotNode *root = firn_snapshot_get_node (snapshot, path->root);
  gboolean is_gobject = root->kind == FIRN_SNAPSHOT_GOBJECT;

  if (root->note != NULL)
    g_string_append_printf (text, "  Note: %s\n", root->note);
  if (has_handler (snapshot, path))
    g_string_append (text, "  Hint: If that handler is stale, disconnect it, or connect it with "
                           "g_signal_connect_object ().\n");

  if (root->note != NULL || root->n_undeclared <= 0)
    return;

  describe_guesses (text, snapshot, path->root);
  g_string_append_printf (
      text, "  Hint: If the root should have gone, look for a missing unref, a variable%s.\n",
      is_gobject ? ", an undeclared container,\n        a timeout or a task, or a handler that "
                   "was connected without <firn/firn-redirect.h>"
                 : " or an undeclared container");

  if (path->edges->len == 0 && (root->flags & FIRN_SNAPSHOT_DECLARES_NOTHING) != 0)
    g_string_append_printf (
        text, "  Hint: %s declares nothing, so no cycle through its fields can be collected.\n",
        root->type);
}

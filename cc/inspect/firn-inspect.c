/* SPDX-License-Identifier: MIT */

/* The calls that take a snapshot. */

#include "gobject/firn-registry-private.h"
#include "inspect/firn-capture-private.h"

#include <stdlib.h>
#include <unistd.h>

#define MAX_PATHS 5

#define TOO_EARLY "objects are being freed, and their fields may dangle; ask before or after that"

static gboolean
can_capture (void)
{
  const FirnCollector *collector = firn_collector_get ();

  return !collector->schedule.running && collector->schedule.n_teardowns == 0;
}

static gboolean
is_object (gconstpointer thing)
{
  return firn_is_cell (thing) || firn_stand_in_find (firn_collector_get (), thing) != NULL ||
         firn_looks_like_object (thing);
}

/* Returns the part's owner, or else what it was given. */
static gconstpointer
describe_part (GString *text, gconstpointer thing)
{
  FirnObject *object = (FirnObject *) thing;

  if (firn_is_cell (thing) || firn_stand_in_find (firn_collector_get (), thing) != NULL ||
      !firn_is_native (thing) || !firn_claim (object) ||
      !firn_object_has_trait (object, FIRN_TRAIT_PART))
    return thing;

  g_string_append_printf (text, "%s %p is a part, and lives as long as its owner.\n",
                          object->klass->name, thing);
  return firn_object_get_whole (object);
}

/**
 * firn_explain:
 * @thing: (type GObject.Object): a GObject; or in C a native object, a participant's tracked thing, or a cell
 *
 * Finds out why something is alive: the shortest paths to it from the nearest roots, how many references to each
 * root nobody has declared, and what to look for. The caller's own reference is one of those.
 *
 * It reads the calling thread's whole graph in one pause, and frees nothing. It can be called from a debugger.
 * Declared fields must be valid, as at [func@collect]; within `dispose`, a finalizer or a collection it declines.
 *
 * Returns: (transfer full): some lines of text
 */
char *
firn_explain (gconstpointer thing)
{
  g_autoptr (FirnSnapshot) snapshot = NULL;
  g_autoptr (GArray) paths = NULL;
  guint target, n_roots;
  GString *text;

  g_return_val_if_fail (thing != NULL, NULL);

  if (!can_capture ())
    return g_strdup ("There is no answer now: " TOO_EARLY ".\n");
  if (!is_object (thing))
    return g_strdup_printf (
        "%p is no object, has been freed, or is a cell of another thread's heap.\n", thing);

  text = g_string_new (NULL);
  thing = describe_part (text, thing);
  snapshot = firn_capture_whole (thing);
  target = firn_snapshot_find (snapshot, (guintptr) thing);
  if (target == FIRN_NO_NODE ||
      (firn_snapshot_get_node (snapshot, target)->kind == FIRN_SNAPSHOT_GOBJECT &&
       !firn_registry_is_collecting_thread ()))
    {
      g_string_append_printf (
          text, "%p is being freed, or is another thread's to collect and to ask about.\n", thing);
      return g_string_free (text, FALSE);
    }

  paths = firn_snapshot_find_roots (snapshot, target, MAX_PATHS, &n_roots);
  firn_describe_roots (text, snapshot, target, paths, n_roots);
  return g_string_free (text, FALSE);
}

/**
 * firn_write_snapshot:
 * @path: (type filename): the file to make or to replace
 * @error: return location for an error
 *
 * Writes the calling thread's whole graph, with that of its heaps, for `firn-inspect`. It frees nothing.
 *
 * Returns: `TRUE` on success
 */
gboolean
firn_write_snapshot (const char *path, GError **error)
{
  g_autoptr (FirnSnapshot) snapshot = NULL;

  g_return_val_if_fail (path != NULL, FALSE);

  if (!can_capture ())
    {
      g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_AGAIN, TOO_EARLY);
      return FALSE;
    }

  snapshot = firn_capture_whole (NULL);
  return firn_snapshot_save (snapshot, path, error);
}

static void
write_last_snapshot (void)
{
  g_autofree char *path = g_strdup_printf ("firn-%d.snapshot", getpid ());
  const char *chosen = g_getenv ("FIRN_SNAPSHOT") != NULL ? g_getenv ("FIRN_SNAPSHOT") : path;
  g_autoptr (GError) error = NULL;

  if (firn_write_snapshot (chosen, &error))
    g_printerr ("firn: snapshot written to %s\n", chosen);
  else
    g_printerr ("firn: no snapshot: %s\n", error->message);
}

void
firn_inspect_at_exit (void)
{
  static int was_called;

  if (g_atomic_int_compare_and_exchange (&was_called, FALSE, TRUE) &&
      (firn_debug_read_flags () & FIRN_DEBUG_SNAPSHOT) != 0)
    (void) atexit (write_last_snapshot);
}

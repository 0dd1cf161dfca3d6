/* SPDX-License-Identifier: MIT */

/* Replacing a file, for the library and the tool. On a full disk, g_file_replace_contents() would put
 * the part that it has written in the old file's place. */

#include "io/firn-dom-file-private.h"

#include <stdlib.h>

gboolean
firn_dom_replace_file (GFile *file,
                       const char *bytes,
                       gsize size,
                       GCancellable *cancellable,
                       GError **error)
{
  /* Through a symbolic link, GIO would write in place. */
  g_autofree char *path = g_file_is_native (file) ? realpath (g_file_peek_path (file), NULL) : NULL;
  g_autoptr (GFile) target = path != NULL ? g_file_new_for_path (path) : g_object_ref (file);
  g_autoptr (GOutputStream) stream = (GOutputStream *) g_file_replace (
      target, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error);
  g_autoptr (GCancellable) abandon = g_cancellable_new ();

  if (stream == NULL)
    return FALSE;
  if (g_output_stream_write_all (stream, bytes, size, NULL, cancellable, error))
    return g_output_stream_close (stream, cancellable, error);

  g_cancellable_cancel (abandon);
  g_output_stream_close (stream, abandon, NULL);
  return FALSE;
}

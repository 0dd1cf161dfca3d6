/* SPDX-License-Identifier: MIT */

/* Reading a document, with progress on a terminal once it has taken a while. */

#include "firn-xml.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_REPORT_US 500000
#define REPORT_INTERVAL_US 100000
#define CLEAR_LINE "\r\033[K"

typedef struct
{
  const char *name;
  guint64 size;
  gint64 next_time;
  gboolean is_shown;
} Progress;

static void
show_progress (FirnDomLoader *loader, guint64 n_read, guint64 unknown_size, Progress *progress)
{
  g_autofree char *amount = NULL;

  if (g_get_monotonic_time () < progress->next_time)
    return;

  amount = progress->size > 0
               ? g_strdup_printf ("%.0f%%", 100.0 * (double) n_read / (double) progress->size)
               : g_format_size (n_read);
  g_printerr (CLEAR_LINE "%s: %s", progress->name, amount);
  progress->next_time = g_get_monotonic_time () + REPORT_INTERVAL_US;
  progress->is_shown = TRUE;
}

/* A GFile would have messages give the whole path. */
FirnDomNode *
load_document (const char *path, const char *name, gboolean is_html, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  int descriptor = is_stdin ? STDIN_FILENO : open (path, O_RDONLY | O_CLOEXEC);
  int code = errno;
  Progress progress = { name, 0, g_get_monotonic_time () + FIRST_REPORT_US, FALSE };
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (FirnDomLoader) loader = NULL;
  FirnDomNode *document;
  struct stat status;

  if (descriptor < 0)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", name,
                   g_strerror (code));
      return NULL;
    }

  stream = g_unix_input_stream_new (descriptor, !is_stdin);
  loader = firn_dom_loader_new_for_stream (stream, name);
  firn_dom_loader_set_html (loader, is_html);
  progress.size = fstat (descriptor, &status) == 0 && S_ISREG (status.st_mode) ? status.st_size : 0;
  if (isatty (STDERR_FILENO))
    g_signal_connect (loader, "progress", G_CALLBACK (show_progress), &progress);

  document = firn_dom_loader_load (loader, NULL, error);
  if (progress.is_shown)
    g_printerr (CLEAR_LINE);

  return document;
}

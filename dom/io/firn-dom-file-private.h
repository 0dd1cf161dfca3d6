/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

gboolean firn_dom_replace_file (GFile *file,
                                const char *bytes,
                                gsize size,
                                GCancellable *cancellable,
                                GError **error);

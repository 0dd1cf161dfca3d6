/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

/* The control group, of the process's and those above it, that has the least memory to spare. */
typedef struct
{
  guint64 limit;
  guint64 usage; /* less the caches that the kernel would drop first */
  gboolean may_swap;
} FirnGcCgroup;

/* Reads `root`/proc and `root`/sys. Returns FALSE if nothing there sets a limit. */
gboolean firn_gc_cgroup_read (const char *root, FirnGcCgroup *cgroup);

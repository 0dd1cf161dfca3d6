/* SPDX-License-Identifier: MIT */

#include "policy/firn-gc-cgroup-private.h"

/* Version 1 writes a number near 2⁶³ for none. */
#define MAX_LIMIT ((guint64) 1 << 60)

typedef struct
{
  const char *line; /* a pattern for its line of /proc/self/cgroup */
  const char *mount;
  const char *limit;
  const char *usage;
  const char *caches[3]; /* in memory.stat */
  const char *swap_limit;
  gboolean swap_includes_memory;
} Version;

static const Version versions[] = {
  { "^0::(/.*)$",
    "sys/fs/cgroup",
    "memory.max",
    "memory.current",
    { "\nactive_file ", "\ninactive_file ", "\nslab_reclaimable " },
    "memory.swap.max",
    FALSE },
  { "^\\d+:(?:[^:]*,)?memory(?:,[^:]*)?:(/.*)$",
    "sys/fs/cgroup/memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    { "\ntotal_active_file ", "\ntotal_inactive_file ", NULL },
    "memory.memsw.limit_in_bytes",
    TRUE },
};

/* A file that cannot be read is an empty one. */
static char *
read_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *contents;

  return g_file_get_contents (path, &contents, NULL, NULL) ? contents : g_strdup ("");
}

static guint64
read_number (const char *folder, const char *name, guint64 otherwise)
{
  g_autofree char *text = read_file (folder, name);

  return g_ascii_isdigit (*text) ? g_ascii_strtoull (text, NULL, 10) : otherwise;
}

static guint64
read_usage (const Version *version, const char *folder)
{
  g_autofree char *statistics = read_file (folder, "memory.stat");
  guint64 usage = read_number (folder, version->usage, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (version->caches) && version->caches[i] != NULL; i++)
    {
      const char *line = strstr (statistics, version->caches[i]);
      guint64 cache =
          line != NULL ? g_ascii_strtoull (line + strlen (version->caches[i]), NULL, 10) : 0;

      usage -= MIN (usage, cache);
    }

  return usage;
}

static guint64
get_room (const FirnGcCgroup *cgroup)
{
  return cgroup->limit - MIN (cgroup->limit, cgroup->usage);
}

static void
read_group (const Version *version, const char *folder, FirnGcCgroup *tightest)
{
  FirnGcCgroup group = { .limit = read_number (folder, version->limit, G_MAXUINT64) };

  if (group.limit > MAX_LIMIT)
    return;

  group.usage = read_usage (version, folder);
  group.may_swap = read_number (folder, version->swap_limit, G_MAXUINT64) >
                   (version->swap_includes_memory ? group.limit : 0);
  if (get_room (&group) < get_room (tightest))
    *tightest = group;
}

/* A container may see its own group at the mount, under a path that is not there. */
static void
read_groups (const Version *version, const char *root, const char *lines, FirnGcCgroup *tightest)
{
  g_autoptr (GRegex) regex = g_regex_new (version->line, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *path = NULL;
  char *slash;

  if (!g_regex_match (regex, lines, 0, &match))
    return;

  path = g_match_info_fetch (match, 1);
  if (strstr (path, "/..") != NULL)
    return;

  do
    {
      g_autofree char *folder = g_build_filename (root, version->mount, path, NULL);

      read_group (version, folder, tightest);
      slash = strrchr (path, '/');
      if (slash != NULL)
        *slash = '\0';
    }
  while (slash != NULL);
}

static gboolean
has_swap (const char *root)
{
  g_autofree char *devices = read_file (root, "proc/swaps");

  return strstr (devices, "\n/") != NULL;
}

gboolean
firn_gc_cgroup_read (const char *root, FirnGcCgroup *cgroup)
{
  g_autofree char *lines = read_file (root, "proc/self/cgroup");

  *cgroup = (FirnGcCgroup){ .limit = G_MAXUINT64 };
  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    read_groups (&versions[i], root, lines, cgroup);

  cgroup->may_swap = cgroup->may_swap && has_swap (root);
  return cgroup->limit <= MAX_LIMIT;
}

/* SPDX-License-Identifier: MIT */

/* Huge pages are not asked for: they save up to a third of the time on a large heap, but under a
 * hypervisor the first touch of one takes 3 ms. */

#include "heap/firn-gc-pages-private.h"

#include "memory/firn-poison-private.h"

#include <sys/mman.h>

static gsize
get_slack (gconstpointer start)
{
  return -(guintptr) start % FIRN_GC_CHUNK_SIZE;
}

static gsize
count_chunks (gsize size)
{
  return (size - 1) / FIRN_GC_CHUNK_SIZE + 1;
}

gboolean
firn_gc_pages_use_region (FirnGcPages *pages, gpointer start, gsize size)
{
  gsize slack = get_slack (start);

  if (size < slack + FIRN_GC_CHUNK_SIZE)
    return FALSE;

  pages->region = (char *) start + slack;
  pages->n_chunks = (size - slack) / FIRN_GC_CHUNK_SIZE;
  pages->is_taken = g_malloc0 (pages->n_chunks);
  return TRUE;
}

void
firn_gc_pages_clear (FirnGcPages *pages)
{
  g_free (pages->is_taken);
}

static gpointer
take_from_region (FirnGcPages *pages, gsize size)
{
  gsize n_wanted = count_chunks (size), n_free = 0;

  for (gsize end = 1; end <= pages->n_chunks; end++)
    {
      n_free = pages->is_taken[end - 1] ? 0 : n_free + 1;
      if (n_free < n_wanted)
        continue;

      memset (pages->is_taken + end - n_wanted, TRUE, n_wanted);
      return memset (pages->region + (end - n_wanted) * FIRN_GC_CHUNK_SIZE, 0, size);
    }

  return NULL;
}

static gpointer
take_from_system (gsize size)
{
  char *start = mmap (NULL, size + FIRN_GC_CHUNK_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  gsize slack = get_slack (start);

  if (start == MAP_FAILED)
    return NULL;

  if (slack > 0)
    munmap (start, slack);
  munmap (start + slack + size, FIRN_GC_CHUNK_SIZE - slack);
  return start + slack;
}

gpointer
firn_gc_pages_take (FirnGcPages *pages, gsize size)
{
  gpointer start = pages->region != NULL ? take_from_region (pages, size) : take_from_system (size);

  if (start != NULL)
    firn_poison_add_mapping (start, size);

  return start;
}

void
firn_gc_pages_give_back (FirnGcPages *pages, gpointer start, gsize size)
{
  firn_poison_remove_mapping (start, size);

  if (pages->region != NULL)
    memset (pages->is_taken + ((char *) start - pages->region) / FIRN_GC_CHUNK_SIZE, FALSE,
            count_chunks (size));
  else
    munmap (start, size);
}

/* A region may be shared or a file's, and locked memory cannot be given back. */
void
firn_gc_pages_discard (FirnGcPages *pages, gpointer start, gsize size)
{
  if (pages->region == NULL)
    {
      /* Where huge pages are the default, the kernel would fill the gaps again to make one. */
      madvise ((char *) start - (guintptr) start % FIRN_GC_CHUNK_SIZE, FIRN_GC_CHUNK_SIZE,
               MADV_NOHUGEPAGE);
      if (madvise (start, size, MADV_DONTNEED) == 0)
        return;
    }

  firn_unpoison (start, size);
  memset (start, 0, size);
}

/* SPDX-License-Identifier: MIT */

#include "memory/firn-pages-private.h"

#include "memory/firn-poison-private.h"

#include <errno.h>
#include <sys/mman.h>

#define BLOCKS_PER_CHUNK 64
#define CHUNK_SIZE (BLOCKS_PER_CHUNK * FIRN_BLOCK_SIZE)
#define ALL_BLOCKS G_MAXUINT64
#define BLOCK_BIT(position) ((guint64) 1 << (position))
#define KEEP_RESIDENT_US G_USEC_PER_SEC

/* A small program should not pay for whole huge pages. */
#define CHUNKS_BEFORE_HUGE_PAGES 2

typedef struct
{
  char *base;
  guint64 unused;   /* one bit a block */
  guint64 resident; /* the unused blocks that the system has not had back */
  gint64 touched_at;
  GList link;
} Chunk;

static GMutex lock;
static GHashTable *chunks; /* by base */
static GHashTable *large;  /* a set */
static GQueue warm;        /* chunks with resident unused blocks, the last touched first */
static GQueue cold;        /* other chunks with unused blocks */

static Chunk *
find_chunk (gconstpointer address)
{
  return chunks != NULL
             ? g_hash_table_lookup (chunks, (gpointer) ((guintptr) address & ~(CHUNK_SIZE - 1)))
             : NULL;
}

static guint64
get_block_bit (gconstpointer address)
{
  return BLOCK_BIT ((guintptr) address % CHUNK_SIZE / FIRN_BLOCK_SIZE);
}

static GQueue *
get_queue (const Chunk *chunk)
{
  if (chunk->resident != 0)
    return &warm;
  return chunk->unused != 0 ? &cold : NULL;
}

static void
update_chunk (Chunk *chunk, guint64 unused, guint64 resident)
{
  if (get_queue (chunk) != NULL)
    g_queue_unlink (get_queue (chunk), &chunk->link);

  chunk->unused = unused;
  chunk->resident = resident;
  chunk->touched_at = g_get_monotonic_time ();

  if (get_queue (chunk) != NULL)
    g_queue_push_head_link (get_queue (chunk), &chunk->link);
}

static char *
map_aligned (void)
{
  char *start =
      mmap (NULL, 2 * CHUNK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  gsize lead;

  if (start == MAP_FAILED)
    g_error ("Out of memory: cannot map %zu bytes: %s", CHUNK_SIZE, g_strerror (errno));

  /* The highest aligned place adjoins the previous chunk, so that their mappings merge. */
  lead = CHUNK_SIZE - (guintptr) start % CHUNK_SIZE;
  munmap (start, lead);
  if (lead < CHUNK_SIZE)
    munmap (start + lead + CHUNK_SIZE, CHUNK_SIZE - lead);

  return start + lead;
}

static void
add_chunk (void)
{
  Chunk *chunk = g_new0 (Chunk, 1);

  if (chunks == NULL)
    chunks = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  chunk->base = map_aligned ();
  chunk->link.data = chunk;
#ifdef MADV_HUGEPAGE
  if (g_hash_table_size (chunks) >= CHUNKS_BEFORE_HUGE_PAGES)
    madvise (chunk->base, CHUNK_SIZE, MADV_HUGEPAGE);
#endif
  firn_poison_add_mapping (chunk->base, CHUNK_SIZE);
  g_hash_table_insert (chunks, chunk->base, chunk);
  update_chunk (chunk, ALL_BLOCKS, 0);
}

static void
remove_chunk (Chunk *chunk)
{
  update_chunk (chunk, 0, 0);
  firn_poison_remove_mapping (chunk->base, CHUNK_SIZE);
  munmap (chunk->base, CHUNK_SIZE);
  g_hash_table_remove (chunks, chunk->base);
}

static void
release_resident_blocks (Chunk *chunk)
{
  for (gsize first = 0; first < BLOCKS_PER_CHUNK; first++)
    {
      gsize end = first;

      while (end < BLOCKS_PER_CHUNK && (chunk->unused & BLOCK_BIT (end)) != 0)
        end++;
      if (end > first)
        madvise (chunk->base + first * FIRN_BLOCK_SIZE, (end - first) * FIRN_BLOCK_SIZE,
                 MADV_DONTNEED);
      first = end;
    }

  update_chunk (chunk, chunk->unused, 0);
}

gpointer
firn_pages_take_block (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Chunk *chunk;
  guint position;
  char *block;

  if (warm.length == 0 && cold.length == 0)
    add_chunk ();

  chunk = g_queue_peek_head (warm.length > 0 ? &warm : &cold);
  position = __builtin_ctzll (chunk->resident != 0 ? chunk->resident : chunk->unused);
  update_chunk (chunk, chunk->unused & ~BLOCK_BIT (position),
                chunk->resident & ~BLOCK_BIT (position));

  block = chunk->base + position * FIRN_BLOCK_SIZE;
  firn_unpoison (block, FIRN_BLOCK_SIZE);
  return block;
}

void
firn_pages_return_block (gpointer block)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Chunk *chunk = find_chunk (block);
  guint64 bit = get_block_bit (block);

  firn_poison (block, FIRN_BLOCK_SIZE);
  update_chunk (chunk, chunk->unused | bit, chunk->resident | bit);
}

gpointer
firn_pages_take_large (gsize size)
{
  gpointer start = g_aligned_alloc (1, size, FIRN_BLOCK_SIZE);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (large == NULL)
    large = g_hash_table_new (NULL, NULL);

  g_hash_table_add (large, start);
  return start;
}

void
firn_pages_return_large (gpointer start)
{
  g_mutex_lock (&lock);
  g_hash_table_remove (large, start);
  g_mutex_unlock (&lock);

  g_aligned_free (start);
}

gboolean
firn_pages_contain (gconstpointer address)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Chunk *chunk = find_chunk (address);

  if (chunk != NULL)
    return (chunk->unused & get_block_bit (address)) == 0;

  return large != NULL && g_hash_table_contains (large, firn_inline_get_slab (address));
}

/* The last warm chunk is a reserve, and never worth waking the program for. */
static gint64
get_trim_time_locked (void)
{
  Chunk *oldest = g_queue_peek_tail (&warm);

  return warm.length > 1 ? oldest->touched_at + KEEP_RESIDENT_US : FIRN_NEVER;
}

gint64
firn_pages_get_trim_time (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return get_trim_time_locked ();
}

gboolean
firn_pages_trim (gint64 now)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  gint64 trim_time = get_trim_time_locked ();
  Chunk *oldest = g_queue_peek_tail (&warm);

  if (trim_time == FIRN_NEVER || trim_time > now)
    return FALSE;

  if (oldest->unused == ALL_BLOCKS)
    remove_chunk (oldest);
  else
    release_resident_blocks (oldest);

  return TRUE;
}

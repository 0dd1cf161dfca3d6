/* SPDX-License-Identifier: MIT */

/* Blocks are taken from the first chunk with room and given back to the system from the last, so
 * that a heap which has shrunk ends up in few chunks.  */

#include "heap/firn-gc-chunks-private.h"

#include "memory/firn-poison-private.h"

#define HEADER_SIZE (FIRN_GC_HEADER_BLOCKS * FIRN_GC_BLOCK_SIZE)
#define ALL_FREE (G_MAXUINT64 << FIRN_GC_HEADER_BLOCKS)

G_STATIC_ASSERT (sizeof (FirnGcChunk) <= HEADER_SIZE);
G_STATIC_ASSERT (FIRN_GC_BLOCKS_PER_CHUNK *FIRN_GC_BLOCK_SIZE == FIRN_GC_CHUNK_SIZE);

static gsize
count_bytes (guint64 blocks)
{
  return __builtin_popcountll (blocks) * FIRN_GC_BLOCK_SIZE;
}

static FirnGcChunk *
map_chunk (FirnGcChunks *chunks, FirnGcHeap *heap, gsize size)
{
  FirnGcChunk *chunk = firn_gc_pages_take (&chunks->pages, size);

  if (chunk == NULL)
    return NULL;

  chunks->n_mapped++;
  if (chunks->poisons)
    firn_poison ((char *) chunk + HEADER_SIZE, size - HEADER_SIZE);

  chunk->heap = heap;
  chunk->size = size;
  if (chunks->n_mapped > chunks->all->len ||
      !g_ptr_array_find (chunks->all, NULL, &chunk->position))
    {
      chunk->position = chunks->all->len;
      g_ptr_array_add (chunks->all, NULL);
    }

  return chunks->all->pdata[chunk->position] = chunk;
}

static void
unmap_chunk (FirnGcChunks *chunks, FirnGcChunk *chunk)
{
  chunks->all->pdata[chunk->position] = NULL;
  chunks->spare_bytes -= count_bytes (chunk->resident);
  chunks->n_mapped--;
  g_free (chunk->verdicts);
  for (gsize i = 0; i < FIRN_GC_BLOCKS_PER_CHUNK; i++)
    g_free (chunk->identities[i].corrections);

  firn_gc_pages_give_back (&chunks->pages, chunk, chunk->size);
}

/* Returns the bits at which that many free blocks start. */
static guint64
find_room (guint64 free, gsize n_blocks)
{
  for (gsize found = 1; found < n_blocks && free != 0; found += MIN (found, n_blocks - found))
    free &= free >> MIN (found, n_blocks - found);

  return free;
}

static FirnGcChunk *
find_chunk (FirnGcChunks *chunks, FirnGcHeap *heap, gsize n_blocks)
{
  FirnGcChunk *chunk;

  for (guint i = chunks->first_with_room; i < chunks->all->len; i++)
    {
      chunk = chunks->all->pdata[i];
      if (chunk != NULL && find_room (chunk->free, n_blocks) != 0)
        return chunk;
      if (i == chunks->first_with_room && (chunk == NULL || chunk->free == 0))
        chunks->first_with_room++;
    }

  chunk = map_chunk (chunks, heap, FIRN_GC_CHUNK_SIZE);
  if (chunk == NULL)
    return NULL;

  chunk->free = ALL_FREE;
  chunks->first_with_room = MIN (chunks->first_with_room, chunk->position);
  return chunk;
}

static gboolean
fits_in_chunk (gsize size)
{
  return size <= FIRN_GC_CHUNK_SIZE - HEADER_SIZE;
}

static guint64
get_bits (gsize first, gsize size)
{
  return (((guint64) 1 << size / FIRN_GC_BLOCK_SIZE) - 1) << first;
}

FirnGcBlock *
firn_gc_chunks_take (FirnGcChunks *chunks, FirnGcHeap *heap, gsize size, gboolean *is_zeroed)
{
  gsize first = FIRN_GC_HEADER_BLOCKS;
  FirnGcChunk *chunk;

  size = firn_gc_round_up (size, FIRN_GC_BLOCK_SIZE);
  chunk = fits_in_chunk (size) ? find_chunk (chunks, heap, size / FIRN_GC_BLOCK_SIZE)
                               : map_chunk (chunks, heap, HEADER_SIZE + size);
  if (chunk == NULL)
    return NULL;

  *is_zeroed = TRUE;
  if (fits_in_chunk (size))
    {
      guint64 bits;

      first = __builtin_ctzll (find_room (chunk->free, size / FIRN_GC_BLOCK_SIZE));
      bits = get_bits (first, size);
      *is_zeroed = (chunk->resident & bits) == 0;
      chunks->spare_bytes -= count_bytes (chunk->resident & bits);
      chunk->free &= ~bits;
      chunk->resident &= ~bits;
    }

  chunks->block_bytes += size;
  chunk->identities[first].serial = chunks->n_ever_taken++;
  return &chunk->blocks[first];
}

void
firn_gc_chunks_give_back (FirnGcChunks *chunks, FirnGcBlock *block)
{
  FirnGcChunk *chunk = firn_gc_chunk_of (block);
  gsize size = firn_gc_round_up (block->cell_size, FIRN_GC_BLOCK_SIZE);

  g_free (block->finalizable);
  g_clear_pointer (&firn_gc_block_get_identities (block)->corrections, g_free);
  *block = (FirnGcBlock){ 0 };
  chunks->block_bytes -= size;

  if (!fits_in_chunk (size))
    {
      unmap_chunk (chunks, chunk);
      return;
    }

  chunk->free |= get_bits (firn_gc_block_get_number (block), size);
  chunk->resident |= get_bits (firn_gc_block_get_number (block), size);
  chunks->spare_bytes += size;
  chunks->first_with_room = MIN (chunks->first_with_room, chunk->position);
}

static void
release_free_blocks (FirnGcChunks *chunks, FirnGcChunk *chunk)
{
  chunks->spare_bytes -= count_bytes (chunk->resident);

  while (chunk->resident != 0)
    {
      gsize first = __builtin_ctzll (chunk->resident);
      gsize size = __builtin_ctzll (~(chunk->resident >> first)) * FIRN_GC_BLOCK_SIZE;

      firn_gc_pages_discard (&chunks->pages, firn_gc_block_get_address (&chunk->blocks[first], 0),
                             size);
      chunk->resident &= ~get_bits (first, size);
    }
}

gboolean
firn_gc_chunks_trim (FirnGcChunks *chunks)
{
  for (guint i = chunks->all->len; chunks->spare_bytes > 0 && i-- > 0;)
    {
      FirnGcChunk *chunk = chunks->all->pdata[i];

      if (chunk == NULL || chunk->resident == 0)
        continue;

      if (chunk->free == ALL_FREE)
        unmap_chunk (chunks, chunk);
      else
        release_free_blocks (chunks, chunk);

      return TRUE;
    }

  return FALSE;
}

void
firn_gc_chunks_watch_all (FirnGcChunks *chunks)
{
  for (guint i = 0; i < chunks->all->len; i++)
    if (chunks->all->pdata[i] != NULL)
      memset (((FirnGcChunk *) chunks->all->pdata[i])->watched, TRUE, FIRN_GC_BLOCKS_PER_CHUNK);
}

void
firn_gc_chunks_clear (FirnGcChunks *chunks)
{
  for (guint i = 0; i < chunks->all->len; i++)
    if (chunks->all->pdata[i] != NULL)
      unmap_chunk (chunks, chunks->all->pdata[i]);

  g_ptr_array_unref (chunks->all);
  firn_gc_pages_clear (&chunks->pages);
}

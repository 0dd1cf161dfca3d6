/* SPDX-License-Identifier: MIT */

/* A heap's memory. A cell has no header: its address gives its chunk, and the chunk's first two
 * blocks hold all that is known of the others, each of which has cells of one type and size.
 *
 *   chunk, 2 MiB:  watched[] blocks[] identities[] marks[2][] gray[] │ block │ block │ … │ block
 *
 * A cell too large for a block takes several, and one too large for a chunk has a longer one. */

#pragma once

#include "heap/firn-gc-pages-private.h"

#define FIRN_GC_GRANULE ((gsize) FIRN_GC_INLINE_GRANULE)
#define FIRN_GC_BLOCK_SIZE ((gsize) FIRN_GC_INLINE_BLOCK_SIZE)
#define FIRN_GC_BLOCKS_PER_CHUNK 64
#define FIRN_GC_HEADER_BLOCKS 2
#define FIRN_GC_GRANULES_PER_BLOCK (FIRN_GC_BLOCK_SIZE / FIRN_GC_GRANULE)
#define FIRN_GC_WORDS_PER_BLOCK (FIRN_GC_GRANULES_PER_BLOCK / 64)

typedef struct _FirnGcBlock FirnGcBlock;
typedef struct _FirnGcSpace FirnGcSpace;
typedef struct _FirnGcVerdicts FirnGcVerdicts;
typedef struct _FirnGcWaiting FirnGcWaiting;

/* A bit for each granule of a block, set at the first of a cell's. */
typedef struct
{
  guint64 words[FIRN_GC_WORDS_PER_BLOCK];
} FirnGcBitmap;

typedef struct
{
  FirnGcBitmap in_use; /* allocated, and not yet known to be dead */
  FirnGcBitmap dead;   /* yet to be finalized; whoever has the block to finalize owns this */
} FirnGcFinalizable;

typedef enum
{
  FIRN_GC_SCAN_NOTHING,
  FIRN_GC_SCAN_WORDS,
  FIRN_GC_SCAN_SLOWLY,
} FirnGcScan;

struct _FirnGcBlock
{
  guint64 pointer_words; /* for FIRN_GC_SCAN_WORDS: which of a cell's words hold cells */
  gsize weight;          /* what a cell counts as */
  gsize cell_size;
  FirnGcSpace *space; /* NULL while free */
  FirnGcBlock *next;
  FirnGcFinalizable *finalizable;
  FirnGcWaiting *waiting; /* ephemerons whose keys are here, during a marking */
  guint32 position;       /* the granule from which to look for free runs */
  guint8 scan;
  guint8 needs_rescan;   /* it has a marked cell that the mark stack had no room for */
  guint8 may_be_emptied; /* these two are for a compaction */
  guint8 has_moved;
};

/* A cell's identity is its block's serial number and its place there, or what they were when it was made. */
typedef struct
{
  guint32 serial;
  guint32 *corrections; /* for each cell, to be XORed in; or NULL */
} FirnGcIdentities;

typedef struct
{
  guint8 watched[FIRN_GC_BLOCKS_PER_CHUNK]; /* stores into these take the barrier's slow path */
  FirnGcHeap *heap;
  gsize size;
  guint64 free;     /* a bit for each block */
  guint64 resident; /* the free ones that the system has not had back */
  guint position;
  FirnGcVerdicts *verdicts;
  _Alignas(64) FirnGcBlock blocks[FIRN_GC_BLOCKS_PER_CHUNK];
  FirnGcIdentities identities[FIRN_GC_BLOCKS_PER_CHUNK];
  _Alignas(64) FirnGcBitmap marks[2][FIRN_GC_BLOCKS_PER_CHUNK];
  FirnGcBitmap gray[FIRN_GC_BLOCKS_PER_CHUNK]; /* untouched in a heap with no peer */
} FirnGcChunk;

typedef struct
{
  FirnGcPages pages;
  GPtrArray *all;        /* with holes, so that a position lasts */
  guint first_with_room; /* no earlier one has a free block */
  guint n_mapped;
  guint32 n_ever_taken;
  gsize block_bytes; /* in use */
  gsize spare_bytes; /* free and resident */
  gboolean poisons;
} FirnGcChunks;

/* Returns NULL if the system has no more. Sets `is_zeroed` if the memory is fresh from it. */
FirnGcBlock *
firn_gc_chunks_take (FirnGcChunks *chunks, FirnGcHeap *heap, gsize size, gboolean *is_zeroed);
void firn_gc_chunks_give_back (FirnGcChunks *chunks, FirnGcBlock *block);

/* Returns one chunk's free blocks to the system, or FALSE if none has any. */
gboolean firn_gc_chunks_trim (FirnGcChunks *chunks);
void firn_gc_chunks_watch_all (FirnGcChunks *chunks);
void firn_gc_chunks_clear (FirnGcChunks *chunks);

static inline gsize
firn_gc_round_up (gsize size, gsize unit)
{
  return (size + unit - 1) / unit * unit;
}

/* This serves a chunk's header as well as its cells. */
static inline FirnGcChunk *
firn_gc_chunk_of (gconstpointer address)
{
  return (FirnGcChunk *) ((guintptr) address & ~(FIRN_GC_CHUNK_SIZE - 1));
}

static inline FirnGcBlock *
firn_gc_block_of (gconstpointer cell)
{
  return &firn_gc_chunk_of (cell)
              ->blocks[(guintptr) cell % FIRN_GC_CHUNK_SIZE / FIRN_GC_BLOCK_SIZE];
}

static inline gsize
firn_gc_block_get_number (const FirnGcBlock *block)
{
  return block - firn_gc_chunk_of (block)->blocks;
}

static inline char *
firn_gc_block_get_address (const FirnGcBlock *block, gsize granule)
{
  return (char *) firn_gc_chunk_of (block) + firn_gc_block_get_number (block) * FIRN_GC_BLOCK_SIZE +
         granule * FIRN_GC_GRANULE;
}

static inline FirnGcBitmap *
firn_gc_block_get_marks (const FirnGcBlock *block, guint which)
{
  return &firn_gc_chunk_of (block)->marks[which][firn_gc_block_get_number (block)];
}

static inline FirnGcIdentities *
firn_gc_block_get_identities (const FirnGcBlock *block)
{
  return &firn_gc_chunk_of (block)->identities[firn_gc_block_get_number (block)];
}

static inline guint32
firn_gc_cell_get_identity (gconstpointer cell)
{
  const FirnGcBlock *block = firn_gc_block_of (cell);
  const FirnGcIdentities *identities = firn_gc_block_get_identities (block);
  gsize offset = (guintptr) cell % FIRN_GC_BLOCK_SIZE;
  guint32 identity = identities->serial * FIRN_GC_GRANULES_PER_BLOCK + offset / FIRN_GC_GRANULE;

  return G_LIKELY (identities->corrections == NULL)
             ? identity
             : identity ^ identities->corrections[offset / block->cell_size];
}

/* The high bits are the good ones. */
static inline guint64
firn_gc_cell_mix_identity (gconstpointer cell)
{
  return firn_gc_cell_get_identity (cell) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static inline void
firn_gc_chunk_clear_marks (FirnGcChunk *chunk, guint which)
{
  memset (chunk->marks[which], 0, sizeof chunk->marks[which]);
}

/* `bitmaps` has one for each block of the cell's chunk. */
static inline guint64 *
firn_gc_cell_get_word (gconstpointer cell, FirnGcBitmap *bitmaps)
{
  return (guint64 *) bitmaps + (guintptr) cell % FIRN_GC_CHUNK_SIZE / (FIRN_GC_GRANULE * 64);
}

static inline guint64
firn_gc_cell_get_mark_bit (gconstpointer cell)
{
  return (guint64) 1 << ((guintptr) cell / FIRN_GC_GRANULE % 64);
}

static inline gboolean
firn_gc_cell_has_bit (gconstpointer cell, FirnGcBitmap *bitmaps)
{
  return (*firn_gc_cell_get_word (cell, bitmaps) & firn_gc_cell_get_mark_bit (cell)) != 0;
}

static inline gboolean
firn_gc_cell_is_marked (gconstpointer cell, guint which)
{
  return firn_gc_cell_has_bit (cell, firn_gc_chunk_of (cell)->marks[which]);
}

/* Returns the first set bit from `start`, or `end` if there is none before that. */
static inline gsize
firn_gc_bitmap_find (const FirnGcBitmap *bitmap, gsize start, gsize end)
{
  for (; start < end; start = (start | 63) + 1)
    {
      guint64 rest = bitmap->words[start / 64] >> start % 64;

      if (rest != 0)
        return MIN (start + __builtin_ctzll (rest), end);
    }

  return end;
}

static inline gsize
firn_gc_bitmap_count (const FirnGcBitmap *bitmap)
{
  gsize n_set = 0;

  for (gsize i = 0; i < FIRN_GC_WORDS_PER_BLOCK; i++)
    if (bitmap->words[i] != 0)
      n_set += __builtin_popcountll (bitmap->words[i]);

  return n_set;
}

typedef struct
{
  FirnGcBlock *first;
  FirnGcBlock *last;
} FirnGcBlockList;

static inline void
firn_gc_list_move (FirnGcBlockList *to, FirnGcBlockList *from)
{
  if (from->first == NULL)
    return;

  *(to->first != NULL ? &to->last->next : &to->first) = from->first;
  to->last = from->last;
  from->first = NULL;
}

static inline void
firn_gc_list_add (FirnGcBlockList *list, FirnGcBlock *block)
{
  block->next = NULL;
  firn_gc_list_move (list, &(FirnGcBlockList){ block, block });
}

static inline FirnGcBlock *
firn_gc_list_take (FirnGcBlockList *list)
{
  FirnGcBlock *block = list->first;

  if (block != NULL)
    list->first = block->next;

  return block;
}

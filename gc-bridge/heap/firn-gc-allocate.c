/* SPDX-License-Identifier: MIT */

/* The slow path of allocation: it gives a space its next run of free cells, which the inline path
 * then bumps through. A whole run is zeroed, counted and, during a marking, marked as it is handed
 * out; what is left of it is taken back when it is retired. */

#include "heap/firn-gc-private.h"
#include "memory/firn-poison-private.h"
#include "scheduler/firn-descriptors-private.h"

/* A finalizer nearly always has something to free that nobody has declared. */
#define FINALIZER_WEIGHT 256

#define MAX_FINALIZABLE_PER_RUN 128
#define MAX_FINALIZABLE_PER_PROBE 8192
#define MIN_RUN_SIZE 256
#define MAX_LAST_COLLECTIONS 4
#define MAX_FUTILE 4
#define FUTILE_SHARE 32
#define SWEEPING_ON_DEMAND 1024
#define SWEEPING_PER_LARGE_BLOCK 64
#define MAX_CELL_SIZE ((gsize) G_MAXSSIZE / 2)

static FirnGcSpace *
add_space (FirnGcHeap *heap, guint number, FirnGcType *type, gsize cell_size)
{
  FirnGcSpace *space = g_new0 (FirnGcSpace, 1);

  space->run = number < FIRN_GC_INLINE_N_RUNS ? &heap->head.runs[number] : &space->own_run;
  space->layout = firn_gc_type_get_layout (type);
  space->cell_size = cell_size;
  space->max_run_size = MIN_RUN_SIZE;
  heap->has_movable |= space->layout->is_movable;

  /* An object field's declaration has the function that gives the heap its peer. */
  if (space->layout->n_objects > 0)
    ((void (*) (FirnGcHeap *)) space->layout->objects[0].callback) (heap);

  if (number >= heap->spaces->len)
    g_ptr_array_set_size (heap->spaces, (int) number + 1);

  return heap->spaces->pdata[number] = space;
}

static void
change_bits (FirnGcBitmap *bitmap, gsize start, gsize end, gsize stride, gboolean are_set)
{
  while (start < end)
    {
      guint64 *word = &bitmap->words[start / 64];
      guint64 bits = 0;

      for (gsize word_end = MIN ((start | 63) + 1, end); start < word_end; start += stride)
        bits |= (guint64) 1 << start % 64;

      *word = are_set ? *word | bits : *word & ~bits;
    }
}

/* Counts cells as allocated, or takes that back. */
static inline void
account (FirnGcHeap *heap, FirnGcBlock *block, gsize start, gsize n_cells, gboolean are_allocated)
{
  gsize stride = block->cell_size / FIRN_GC_GRANULE;
  gsize end = MIN (start + n_cells * stride, FIRN_GC_GRANULES_PER_BLOCK);
  gssize weight = (gssize) (n_cells * block->weight) * (are_allocated ? 1 : -1);

  heap->accounts.allocated += weight;
  heap->accounts.recent += weight;

  if (block->finalizable != NULL)
    change_bits (&block->finalizable->in_use, start, end, stride, are_allocated);

  /* [snapshot] */
  if (firn_gc_is_marking (heap))
    {
      change_bits (firn_gc_block_get_marks (block, heap->marker.which), start, end, stride,
                   are_allocated);
      heap->marker.marked_bytes += weight;
    }
}

/* Takes back the cells that have not been used. */
void
firn_gc_shorten_runs (FirnGcHeap *heap)
{
  for (guint i = 0; i < heap->active_spaces->len; i++)
    {
      FirnGcSpace *space = heap->active_spaces->pdata[i];
      gsize left = space->run->limit - space->run->cursor;

      space->block->position -= left / FIRN_GC_GRANULE;
      account (heap, space->block, space->block->position, left / space->cell_size, FALSE);
      *space->run = (FirnGcInlineRun){ NULL, NULL };
    }
}

/* Leaves the blocks too. */
void
firn_gc_retire_runs (FirnGcHeap *heap)
{
  firn_gc_shorten_runs (heap);

  while (heap->active_spaces->len > 0)
    {
      FirnGcSpace *space =
          g_ptr_array_steal_index (heap->active_spaces, heap->active_spaces->len - 1);

      space->block = NULL;
      space->max_run_size = MIN_RUN_SIZE;
    }
}

/* A finalizer or a pressure callback may overdraw, since it is what makes room. */
static gboolean
is_within_limit (FirnGcHeap *heap, gsize more)
{
  return firn_gc_get_footprint (heap) + more <= firn_gc_get_limit (heap) ||
         !firn_gc_may_collect (heap) || heap->pressure.n_warnings > 0;
}

FirnGcBlock *
firn_gc_space_take_block (FirnGcHeap *heap, FirnGcSpace *space, gsize cell_size)
{
  const FirnGcLayout *layout = space->layout;
  g_autofree FirnGcFinalizable *finalizable =
      firn_gc_layout_owns_more (layout) ? g_try_new0 (FirnGcFinalizable, 1) : NULL;
  FirnGcBlock *block;

  if (!is_within_limit (heap, firn_gc_round_up (cell_size, FIRN_GC_BLOCK_SIZE)) ||
      (firn_gc_layout_owns_more (layout) && finalizable == NULL))
    return NULL;

  block = firn_gc_chunks_take (&heap->chunks, heap, cell_size, &space->block_is_zeroed);
  if (block == NULL)
    return NULL;

  block->pointer_words = layout->pointer_words;
  block->weight = cell_size + (firn_gc_layout_owns_more (layout) ? FINALIZER_WEIGHT : 0);
  block->cell_size = cell_size;
  block->space = space;
  block->finalizable = g_steal_pointer (&finalizable);
  block->scan = layout->scan;
  firn_gc_chunk_of (block)->watched[firn_gc_block_get_number (block)] = firn_gc_is_debugged (heap);
  return block;
}

static gboolean
move_to_next_block (FirnGcHeap *heap, FirnGcSpace *space)
{
  FirnGcBlock *block;

  for (gsize work = 0; work < SWEEPING_ON_DEMAND && space->available.first == NULL &&
                       heap->chunks.spare_bytes == 0 && heap->unswept.first != NULL;)
    work += firn_gc_sweep (heap, 1);

  block = firn_gc_list_take (&space->available);
  space->block_is_zeroed = FALSE;
  if (block == NULL)
    block = firn_gc_space_take_block (heap, space, space->cell_size);
  if (block == NULL)
    return FALSE;

  if (space->block == NULL)
    g_ptr_array_add (heap->active_spaces, space);

  space->block = block;
  firn_gc_list_add (&heap->fresh, block);
  return TRUE;
}

/* Moves the block's position to a free cell, and returns how many follow there. [fresh] */
static gsize
find_run (FirnGcHeap *heap, FirnGcBlock *block, gsize max_cells)
{
  const FirnGcBitmap *live = firn_gc_block_get_marks (block, heap->live);
  guint32 stride = block->cell_size / FIRN_GC_GRANULE;
  guint32 start = block->position;
  guint32 end;

  while (start + stride <= FIRN_GC_GRANULES_PER_BLOCK &&
         (live->words[start / 64] >> start % 64 & 1) != 0)
    start += stride;

  block->position = start;
  end = firn_gc_bitmap_find (live, start,
                             MIN (start + max_cells * stride, FIRN_GC_GRANULES_PER_BLOCK));
  return end == start + max_cells * stride ? max_cells : (end - start) / stride;
}

static void
hand_out (FirnGcHeap *heap, FirnGcBlock *block, gsize n_cells, gboolean is_zeroed)
{
  char *start = firn_gc_block_get_address (block, block->position);
  gsize size = n_cells * block->cell_size;

  if (G_UNLIKELY (heap->chunks.poisons))
    firn_unpoison (start, size);
  if (!is_zeroed || heap->is_careful)
    memset (start, 0, size);

  account (heap, block, block->position, n_cells, TRUE);
  heap->n_finalizable_until_probe -= block->finalizable != NULL ? (gssize) n_cells : 0;
  block->position += MIN (size / FIRN_GC_GRANULE, FIRN_GC_GRANULES_PER_BLOCK);
}

/* A run ends where the next poll or probe is due. */
static gsize
get_max_cells (FirnGcHeap *heap, const FirnGcSpace *space)
{
  guint64 allowance =
      heap->accounts.poll_at - MIN (heap->accounts.poll_at, heap->accounts.allocated);
  gsize n_cells = MIN (allowance / space->block->weight, space->max_run_size / space->cell_size);

  if (heap->is_careful)
    return 1;

  return CLAMP (n_cells, 1,
                space->block->finalizable != NULL ? MAX_FINALIZABLE_PER_RUN
                                                  : FIRN_GC_GRANULES_PER_BLOCK);
}

static gpointer
take_small_cell (FirnGcHeap *heap, FirnGcSpace *space)
{
  FirnGcInlineRun *run = space->run;

  while (run->cursor == run->limit)
    {
      gsize n_cells =
          space->block != NULL ? find_run (heap, space->block, get_max_cells (heap, space)) : 0;

      if (n_cells > 0)
        {
          run->cursor = firn_gc_block_get_address (space->block, space->block->position);
          run->limit = run->cursor + n_cells * space->cell_size;
          hand_out (heap, space->block, n_cells, space->block_is_zeroed);
          space->max_run_size =
              MIN (space->max_run_size + n_cells * space->cell_size, FIRN_GC_BLOCK_SIZE);
        }
      else if (!move_to_next_block (heap, space))
        return NULL;
    }

  run->cursor += space->cell_size;
  return run->cursor - space->cell_size;
}

static gpointer
take_large_cell (FirnGcHeap *heap, FirnGcSpace *space, gsize size)
{
  FirnGcBlock *block;

  /* Garbage that is known already should make the room, if it can. */
  firn_gc_sweep (heap, SWEEPING_PER_LARGE_BLOCK * (size / FIRN_GC_BLOCK_SIZE + 1));

  /* Free blocks that are of no use to it still count against a container's limit. */
  while (firn_gc_get_footprint (heap) + heap->chunks.spare_bytes + size > heap->pressure.ceiling &&
         firn_gc_chunks_trim (&heap->chunks))
    continue;

  block = firn_gc_space_take_block (heap, space, firn_gc_round_up (size, FIRN_GC_GRANULE));
  if (block == NULL)
    return NULL;

  firn_gc_list_add (&heap->fresh, block);
  hand_out (heap, block, 1, space->block_is_zeroed);
  return firn_gc_block_get_address (block, 0);
}

static inline gpointer
take_cell (FirnGcHeap *heap, FirnGcSpace *space, gsize size)
{
  /* External bytes can pass the limit with no block taken. */
  if (heap->accounts.external_added > 0 && !is_within_limit (heap, 0))
    return NULL;

  return space->cell_size > 0 ? take_small_cell (heap, space) : take_large_cell (heap, space, size);
}

/* Returns FALSE if the heap has been marking all of itself, again and again, for almost no room. */
static gboolean
collect_for_room (FirnGcHeap *heap, gboolean compacts)
{
  FirnGcPressure *pressure = &heap->pressure;
  gsize footprint = firn_gc_get_footprint (heap), used = firn_gc_get_used (heap);
  gsize little = footprint / FUTILE_SHARE;
  gboolean is_soon = heap->accounts.allocated < pressure->allocated_at_last_resort + little;

  /* A careful heap would keep some empty blocks, in the way of a large cell. */
  heap->wants_release |= heap->is_careful;

  /* Finalizers may leave garbage of their own. */
  for (guint i = 0; i == 0 || (i < MAX_LAST_COLLECTIONS && heap->accounts.recent > 0); i++)
    {
      firn_gc_give_reason (heap, "no room under the limit");
      firn_gc_collect (heap, TRUE);
    }

  if (compacts)
    firn_gc_compact (heap);

  firn_gc_pressure_sample (heap);
  pressure->allocated_at_last_resort = heap->accounts.allocated;
  pressure->n_futile = is_soon && firn_gc_get_used (heap) + little > used &&
                               firn_gc_get_footprint (heap) + little > footprint
                           ? pressure->n_futile + 1
                           : 0;
  return pressure->n_futile < MAX_FUTILE;
}

static gpointer
take_cell_after_collecting (FirnGcHeap *heap, FirnGcSpace *space, gsize size)
{
  gpointer cell;

  if (heap->trigger->is_heap_full != NULL && heap->trigger->is_heap_full (heap->trigger, heap))
    return NULL;

  /* The system may have room for a large cell only once it has the free chunks back. */
  do
    cell = take_cell (heap, space, size);
  while (cell == NULL && firn_gc_chunks_trim (&heap->chunks));

  return cell;
}

G_NO_INLINE static gpointer
take_cell_as_last_resort (FirnGcHeap *heap, FirnGcSpace *space, gsize size)
{
  gpointer cell =
      collect_for_room (heap, FALSE) ? take_cell_after_collecting (heap, space, size) : NULL;

  if (cell != NULL ||
      !(firn_gc_pressure_warn (heap, G_MEMORY_MONITOR_WARNING_LEVEL_CRITICAL) || heap->has_movable))
    return cell;

  return collect_for_room (heap, heap->has_movable) ? take_cell_after_collecting (heap, space, size)
                                                    : NULL;
}

static guint
sample_descriptors (FirnGcHeap *heap, gsize *limit)
{
  return firn_log_pass (&heap->log_client, "descriptors", firn_descriptors_sample (limit));
}

/* Nothing says which cells own descriptors, so the process is asked now and then. */
static void
probe_descriptors (FirnGcHeap *heap)
{
  gsize limit = 0;
  guint in_use = sample_descriptors (heap, &limit);

  limit = firn_log_pass (&heap->log_client, "descriptor-limit", limit);

  heap->n_finalizable_until_probe =
      (gssize) CLAMP (limit / 8, MAX_FINALIZABLE_PER_RUN, MAX_FINALIZABLE_PER_PROBE);
  if (in_use >= heap->short_at_descriptors)
    {
      firn_gc_give_reason (heap, "short of descriptors");
      firn_gc_collect (heap, TRUE);
      in_use = sample_descriptors (heap, NULL);
      heap->short_at_descriptors = G_MAXUINT;
    }

  heap->short_at_descriptors =
      MIN (heap->short_at_descriptors, firn_descriptors_add_headroom (in_use));
}

/* A large cell is paid for in advance, so that the collection which it brings can make room. */
static void
do_work_that_is_due (FirnGcHeap *heap, gsize large_size)
{
  if (large_size > 0 && large_size + firn_gc_get_used (heap) > firn_gc_get_target_size (heap))
    FIRN_GC_TELL_TRIGGER (heap, on_pending_allocation, large_size);
  if (heap->accounts.allocated + large_size >= heap->accounts.poll_at)
    firn_gc_poll (heap, large_size);
  if (heap->n_finalizable_until_probe < 0)
    probe_descriptors (heap);
}

/**
 * firn_gc_heap_try_alloc: (skip)
 * @heap: a heap
 * @type: the type of the cell
 * @size: its size in bytes, at least that of the type's structure
 *
 * Allocates a zeroed cell. `firn_gc_try_new()` is the inline form.
 *
 * Any allocation may collect, so every cell that is used after one must be reachable from a root.
 *
 * Returns: (nullable): the cell; or `NULL` if the size overflows, or if even after a full collection
 *   the heap's limit or the system leaves no room. The heap is usable all the same.
 */
gpointer
firn_gc_heap_try_alloc (FirnGcHeap *heap, FirnGcType *type, gsize size)
{
  FirnGcSpace *space;
  gsize cell_size;
  guint number;
  gpointer cell;

  g_return_val_if_fail (heap != NULL && type != NULL && size >= type->size, NULL);

  if (size > FIRN_GC_MAX_SMALL_SIZE &&
      (size > MAX_CELL_SIZE || (size > firn_gc_get_own_limit (heap) && firn_gc_may_collect (heap))))
    return NULL;

  number = firn_gc_type_get_space (type, size, &cell_size);
  space = number < heap->spaces->len ? heap->spaces->pdata[number] : NULL;
  if (G_UNLIKELY (space == NULL))
    space = add_space (heap, number, type, cell_size);

  if (space->run->cursor == space->run->limit && firn_gc_may_collect (heap))
    do_work_that_is_due (heap, cell_size == 0 ? size : 0);

  cell = take_cell (heap, space, size);
  if (G_UNLIKELY (cell == NULL) && firn_gc_may_collect (heap))
    cell = take_cell_as_last_resort (heap, space, size);
  if (G_UNLIKELY (cell == NULL) && cell_size == 0)
    FIRN_GC_TELL_TRIGGER (heap, on_pending_allocation, 0);

  heap->n_made_since_zeal++;
  heap->newest = cell;
  return cell;
}

static const char *
name_obstacle (FirnGcHeap *heap)
{
  gsize limit = firn_gc_get_limit (heap);

  if (limit == G_MAXSIZE)
    return "the system has no more";
  if (limit == heap->limit)
    return "is at the limit that was set for it, or the system's";
  if (limit == heap->pressure.ceiling)
    return "its control group has no more";

  return heap->chunks.pages.region != NULL ? "its region or its trigger allows no more"
                                           : "its trigger allows no more";
}

/**
 * firn_gc_heap_alloc: (skip)
 * @heap: a heap
 * @type: the type of the cell
 * @size: its size in bytes, at least that of the type's structure
 *
 * Does what [method@Heap.try_alloc] does, but as with `g_malloc()`, failing ends the program.
 * `firn_gc_new()` is the inline form.
 *
 * Returns: the cell
 */
gpointer
firn_gc_heap_alloc (FirnGcHeap *heap, FirnGcType *type, gsize size)
{
  gpointer cell = firn_gc_heap_try_alloc (heap, type, size);

  if (G_UNLIKELY (cell == NULL) && size > MAX_CELL_SIZE)
    g_error ("Cannot allocate a %s: its size overflows", type->name);
  if (G_UNLIKELY (cell == NULL))
    g_error ("Cannot allocate %zu bytes for a cell (%s): the heap has %zu in use, and %s", size,
             type->name, firn_gc_get_footprint (heap), name_obstacle (heap));

  return cell;
}

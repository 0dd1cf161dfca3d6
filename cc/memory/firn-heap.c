/* SPDX-License-Identifier: MIT */

#include "memory/firn-heap-private.h"

#define MAX_SLAB_CELL_SIZE ((gsize) 8 * 1024)
#define LAST_LINEAR_CLASS (FIRN_INLINE_MAX_SIZE / FIRN_INLINE_GRAIN)
#define CLASSES_PER_DOUBLING 4
#define QUARANTINE_LENGTH 1024

G_STATIC_ASSERT (sizeof (FirnSlab) <= FIRN_SLAB_HEADER_SIZE);

/* Sizes go up by the grain as far as the inline limit, and then by quarters of a doubling. */
static guint
get_size_class (gsize size, gsize *cell_size)
{
  guint doublings;
  gsize step;

  if (size <= FIRN_INLINE_MAX_SIZE)
    {
      *cell_size = (size + FIRN_INLINE_GRAIN - 1) / FIRN_INLINE_GRAIN * FIRN_INLINE_GRAIN;
      return *cell_size / FIRN_INLINE_GRAIN;
    }

  if (size > MAX_SLAB_CELL_SIZE)
    {
      *cell_size = size;
      return 0;
    }

  doublings = g_bit_storage ((size - 1) / FIRN_INLINE_MAX_SIZE) - 1;
  step = ((gsize) FIRN_INLINE_MAX_SIZE << doublings) / CLASSES_PER_DOUBLING;
  *cell_size = (size + step - 1) / step * step;
  return LAST_LINEAR_CLASS + doublings * CLASSES_PER_DOUBLING + *cell_size / step -
         CLASSES_PER_DOUBLING;
}

static gsize
get_slab_size (guint size_class, gsize cell_size)
{
  return size_class != 0 ? FIRN_BLOCK_SIZE : FIRN_SLAB_HEADER_SIZE + cell_size;
}

/* The class word stays readable, since listing the heap looks at it. */
static void
poison_cell (FirnSlab *slab, FirnObject *cell)
{
  firn_poison (&cell->state, slab->cell_size - offsetof (FirnObject, state));
}

static void
add_slab (FirnHeap *heap, guint size_class, gsize cell_size)
{
  gsize size = get_slab_size (size_class, cell_size);
  FirnSlab *slab = size_class != 0 ? firn_pages_take_block () : firn_pages_take_large (size);
  char *cell, *last;

  *slab = (FirnSlab){
    .head.owner = &heap->head,
    .cell_size = cell_size,
    .n_cells = (size - FIRN_SLAB_HEADER_SIZE) / cell_size,
    .size_class = size_class,
    .open_link.data = slab,
    .link.data = slab,
  };

  slab->free_cells = firn_slab_get_cell (slab, 0);
  last = (char *) firn_slab_get_cell (slab, slab->n_cells - 1);
  for (cell = (char *) slab->free_cells; cell < last; cell += cell_size)
    firn_cell_set_next_free ((FirnObject *) cell, (FirnObject *) (cell + cell_size));
  firn_cell_set_next_free ((FirnObject *) last, NULL);

  for (guint32 i = 0; heap->poisons && i < slab->n_cells; i++)
    poison_cell (slab, firn_slab_get_cell (slab, i));

  g_queue_push_head_link (&heap->slabs, &slab->link);
  g_queue_push_head_link (&heap->open_slabs[size_class], &slab->open_link);
  heap->slab_bytes += size;
}

static void
remove_slab (FirnHeap *heap, FirnSlab *slab)
{
  if (heap->cursor.slab_link == &slab->link)
    heap->cursor = (FirnHeapCursor){ slab->link.next, 0 };

  g_queue_unlink (&heap->slabs, &slab->link);
  g_queue_unlink (&heap->open_slabs[slab->size_class], &slab->open_link);
  heap->slab_bytes -= get_slab_size (slab->size_class, slab->cell_size);

  if (slab->size_class != 0)
    firn_pages_return_block (slab);
  else
    firn_pages_return_large (slab);
}

/* Cuts a list of at most `limit` free cells from the slab. */
static FirnObject *
take_cells (FirnHeap *heap, FirnSlab *slab, gsize limit)
{
  FirnObject *first = g_steal_pointer (&slab->free_cells);
  gsize n_taken = slab->n_cells - slab->n_used;

  if (n_taken > limit)
    {
      FirnObject *last = first;

      for (n_taken = 1; n_taken < limit; n_taken++)
        last = firn_inline_next_free (last);
      slab->free_cells = firn_inline_next_free (last);
      firn_cell_set_next_free (last, NULL);
    }
  else
    g_queue_unlink (&heap->open_slabs[slab->size_class], &slab->open_link);

  slab->n_used += n_taken;
  heap->cell_bytes += n_taken * slab->cell_size;
  heap->bytes_handed_out += n_taken * slab->cell_size;
  return first;
}

static FirnObject *
pop_cell (FirnObject **list)
{
  FirnObject *cell = *list;

  *list = firn_inline_next_free (cell);
  return cell;
}

/* Returns a cell from the inline list, or NULL. */
FirnObject *
firn_heap_take_stocked (FirnHeap *heap, gsize size)
{
  gsize cell_size;
  FirnObject **stock = &heap->head.free_cells[get_size_class (size, &cell_size)];

  return *stock != NULL ? pop_cell (stock) : NULL;
}

FirnObject *
firn_heap_take (FirnHeap *heap, gsize size, gsize stock_bytes)
{
  gsize cell_size;
  guint size_class = get_size_class (size, &cell_size);
  FirnObject **stock = &heap->head.free_cells[size_class];
  FirnObject *cell;

  if (*stock == NULL)
    {
      if (heap->open_slabs[size_class].length == 0)
        add_slab (heap, size_class, cell_size);

      /* The inline path does not unpoison, so it gets no stock to work from. */
      *stock = take_cells (heap, g_queue_peek_head (&heap->open_slabs[size_class]),
                           heap->poisons ? 1 : 1 + stock_bytes / cell_size);
    }

  cell = pop_cell (stock);
  if (heap->poisons)
    firn_unpoison (cell, size);

  return cell;
}

static void
return_cell (FirnHeap *heap, FirnObject *cell)
{
  FirnSlab *slab = firn_slab_of (cell);

  if (slab->free_cells == NULL)
    g_queue_push_tail_link (&heap->open_slabs[slab->size_class], &slab->open_link);

  firn_slab_add_free_cell (heap, slab, cell);
  if (slab->n_used == 0)
    remove_slab (heap, slab);
}

static void
end_oldest_quarantine (FirnHeap *heap)
{
  heap->quarantine.length--;
  return_cell (heap, pop_cell (&heap->quarantine.oldest));
}

static void
quarantine (FirnHeap *heap, FirnObject *cell)
{
  firn_cell_set_next_free (cell, NULL);
  poison_cell (firn_slab_of (cell), cell);

  if (heap->quarantine.length++ > 0)
    firn_cell_set_next_free (heap->quarantine.newest, cell);
  else
    heap->quarantine.oldest = cell;
  heap->quarantine.newest = cell;

  if (heap->quarantine.length > QUARANTINE_LENGTH)
    end_oldest_quarantine (heap);
}

void
firn_heap_free_slowly (FirnHeap *heap, FirnObject *cell)
{
  if (heap->poisons && firn_slab_of (cell)->size_class != 0)
    quarantine (heap, cell);
  else
    return_cell (heap, cell);
}

/* Gives the cells in the inline lists back to their slabs, which may then go. */
void
firn_heap_return_stock (FirnHeap *heap)
{
  while (heap->quarantine.length > 0)
    end_oldest_quarantine (heap);

  for (guint i = 0; i < FIRN_INLINE_SIZE_CLASSES; i++)
    while (heap->head.free_cells[i] != NULL)
      firn_heap_free (heap, pop_cell (&heap->head.free_cells[i]));
}

/* Takes over every slab of a heap that has no stock. */
void
firn_heap_merge (FirnHeap *heap, FirnHeap *other)
{
  GList *link;

  while ((link = g_queue_pop_head_link (&other->slabs)) != NULL)
    {
      FirnSlab *slab = link->data;

      __atomic_store_n (&slab->head.owner, &heap->head, __ATOMIC_RELAXED);
      g_queue_push_head_link (&heap->slabs, link);
      if (slab->free_cells != NULL)
        {
          g_queue_unlink (&other->open_slabs[slab->size_class], &slab->open_link);
          g_queue_push_tail_link (&heap->open_slabs[slab->size_class], &slab->open_link);
        }
    }

  heap->cell_bytes += other->cell_bytes;
  heap->slab_bytes += other->slab_bytes;
  heap->bytes_handed_out += other->cell_bytes;
}

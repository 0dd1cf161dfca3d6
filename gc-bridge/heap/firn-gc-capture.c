/* SPDX-License-Identifier: MIT */

/* A heap's share of a snapshot. */

#include "heap/firn-gc-colours-private.h"

typedef struct
{
  FirnGcHeap *heap;
  FirnCapture *capture;
  GPtrArray *to_visit;
  gconstpointer holder;
  gpointer key;
  GPtrArray *ephemerons; /* pairs: a key and its value */
  gboolean is_gray;      /* all that is new */
} Walk;

typedef struct
{
  gpointer cell;
  const char *name;
  FirnGcEdgeKind kind;
} Root;

static FirnGcHeap *
get_heap (FirnCellSource *source)
{
  return (FirnGcHeap *) ((char *) source - offsetof (FirnGcHeap, cell_source));
}

static gboolean
add_cell (const Walk *walk, gpointer cell)
{
  const FirnGcLayout *layout = firn_gc_block_of (cell)->space->layout;

  if (!firn_capture_add_cell (walk->capture, cell, layout->name, firn_gc_cell_get_size (cell),
                              walk->is_gray))
    return FALSE;

  for (const FirnGcDeclaration *field = layout->objects;
       field < layout->objects + layout->n_objects; field++)
    if (G_STRUCT_MEMBER (gpointer, cell, field->offset) != NULL)
      firn_capture_add_object_edge (walk->capture, cell,
                                    G_STRUCT_MEMBER (gpointer, cell, field->offset), field->name);

  return TRUE;
}

static void
reach (const Walk *walk, gpointer cell)
{
  if (add_cell (walk, cell) && !firn_gc_cell_is_unlinked (cell))
    g_ptr_array_add (walk->to_visit, cell);
}

static void
follow_edge (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  Walk *walk = data;

  if (kind == FIRN_GC_EDGE_WEAK)
    walk->key = *slot;
  else if (kind == FIRN_GC_EDGE_EPHEMERON)
    {
      g_ptr_array_add (walk->ephemerons, walk->key);
      g_ptr_array_add (walk->ephemerons, *slot);
    }
  else
    {
      reach (walk, *slot);
      firn_capture_add_edge (walk->capture, walk->holder, *slot, name);
    }
}

/* At exit, a root may be a variable of a function that has returned. */
static void
gather_root (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  FirnGcHeap *heap = data;

  if (firn_gc_verify_is_cell (heap, *slot))
    g_array_append_vals (heap->gathered_roots, &(Root){ *slot, name, kind }, 1);
}

static void
gather_roots (FirnCellSource *source)
{
  FirnGcHeap *heap = get_heap (source);

  heap->gathered_roots = g_array_new (FALSE, FALSE, sizeof (Root));
  firn_gc_heap_visit_roots (heap, gather_root, heap);
}

static void
follow_roots (Walk *walk)
{
  g_autoptr (GArray) roots = g_steal_pointer (&walk->heap->gathered_roots);

  for (guint i = 0; roots != NULL && i < roots->len; i++)
    {
      Root *root = &g_array_index (roots, Root, i);

      follow_edge (&root->cell, root->name, root->kind, walk);
    }
}

static void
follow_handle (gconstpointer handle, gpointer cell, gpointer walk)
{
  reach (walk, cell);
  firn_capture_add_handle (((Walk *) walk)->capture, handle, cell);
}

static void
visit_all (Walk *walk)
{
  while (walk->to_visit->len > 0)
    {
      gpointer cell = g_ptr_array_steal_index (walk->to_visit, walk->to_visit->len - 1);

      walk->holder = cell;
      firn_gc_cell_visit (cell, follow_edge, walk);
    }
}

/* A value is shown as held by its key, which is what a program can do something about. */
static void
follow_ephemerons (Walk *walk)
{
  for (guint i = 0; i < walk->ephemerons->len; i += 2)
    {
      gpointer key = walk->ephemerons->pdata[i], value = walk->ephemerons->pdata[i + 1];

      reach (walk, key);
      reach (walk, value);
      firn_capture_add_edge (walk->capture, key, value, "a value that it is the key of");
      visit_all (walk);
    }
}

/* The dead that have not been swept still hold their objects. Their other fields may dangle. */
static void
add_unswept (const Walk *walk, const FirnGcBlock *block)
{
  for (gsize i = 0;
       (i = firn_gc_bitmap_find (&block->finalizable->in_use, i, FIRN_GC_GRANULES_PER_BLOCK)) <
       FIRN_GC_GRANULES_PER_BLOCK;
       i++)
    for (gsize j = 0; j < block->space->layout->n_objects; j++)
      if (G_STRUCT_MEMBER (gpointer, firn_gc_block_get_address (block, i),
                           block->space->layout->objects[j].offset) != NULL)
        add_cell (walk, firn_gc_block_get_address (block, i));
}

static void
capture_heap (FirnCellSource *source, FirnCapture *capture, gconstpointer asked)
{
  FirnGcHeap *heap = get_heap (source);
  g_autoptr (GPtrArray) to_visit = g_ptr_array_new ();
  g_autoptr (GPtrArray) ephemerons = g_ptr_array_new ();
  Walk walk = { heap, capture, to_visit, heap, NULL, ephemerons, FALSE };

  firn_capture_add_roots (capture, heap, "FirnGcHeap");
  follow_roots (&walk);
  visit_all (&walk);

  walk.is_gray = TRUE;
  if (heap->peer != NULL)
    heap->peer->list_holders (heap, follow_handle, &walk);
  if (asked != NULL && firn_gc_may_collect (heap))
    reach (&walk, (gpointer) asked);
  visit_all (&walk);
  follow_ephemerons (&walk);

  /* A finalizer's own cell is dead, and its fields may dangle. */
  if (asked != NULL)
    add_cell (&walk, (gpointer) asked);

  for (guint i = 0; i < heap->chunks.all->len * FIRN_GC_BLOCKS_PER_CHUNK; i++)
    {
      const FirnGcChunk *chunk = heap->chunks.all->pdata[i / FIRN_GC_BLOCKS_PER_CHUNK];
      const FirnGcBlock *block =
          chunk != NULL ? &chunk->blocks[i % FIRN_GC_BLOCKS_PER_CHUNK] : NULL;

      if (block != NULL && block->space != NULL && block->space->layout->n_objects > 0)
        add_unswept (&walk, block);
    }
}

static gboolean
has_cell (FirnCellSource *source, gconstpointer address)
{
  return firn_gc_verify_is_cell (get_heap (source), address);
}

void
firn_gc_capture_init (FirnGcHeap *heap)
{
  heap->cell_source = (FirnCellSource){ .has_cell = has_cell,
                                        .gather_roots = gather_roots,
                                        .capture = capture_heap,
                                        .thread = g_thread_self () };
  firn_cell_source_add (&heap->cell_source);
}

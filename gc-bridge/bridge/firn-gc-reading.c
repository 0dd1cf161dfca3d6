/* SPDX-License-Identifier: MIT */

/* Gray cells as the cycle collector reads them. It calls nothing here that looks at a colour until the
 * exposed stack is empty, so a gray cell is out of the program's reach, and has not changed since
 * the marking.
 *
 * An ephemeron is one reference to its value, which either its key or its table may answer for, since
 * the death of either ends it. The key does while it is gray. If the table is gray too, that may be
 * the one that is garbage, and a flood has to show it by turning the key black. */

#include "bridge/firn-gc-bridge-private.h"
#include "heap/firn-gc-visitor-private.h"

#define WINDOW_BYTES 2048

/* Looking a cell up costs about as much as reading this many native objects. */
#define WORK_PER_LOOKUP 4

typedef struct
{
  gpointer value;
  gpointer entries;
  gsize next; /* a position plus one, or 0 */
} KeyEdge;

typedef struct _Edges Edges;

/* A walk over the references from one cell to those that stand in the graph. */
struct _Edges
{
  FirnGcBridge *bridge;
  void (*func) (Edges *edges, gpointer target, const char *name);
  gpointer data;
  gpointer key;
  gsize work;
};

static GHashTable **
get_shard (FirnGcReading *reading, gconstpointer key)
{
  return &reading->keys[(guintptr) key / FIRN_GC_GRANULE * 31 / 64 % FIRN_GC_N_KEY_SHARDS];
}

static const KeyEdge *
get_key_edge (const FirnGcReading *reading, gsize position)
{
  return position > 0 ? &g_array_index (reading->key_edges, KeyEdge, position - 1) : NULL;
}

static const KeyEdge *
find_key_edges (FirnGcReading *reading, gconstpointer key)
{
  GHashTable *shard = *get_shard (reading, key);

  return shard != NULL ? get_key_edge (reading, GPOINTER_TO_SIZE (g_hash_table_lookup (shard, key)))
                       : NULL;
}

static void
add_key_edge (FirnGcReading *reading, gpointer key, gpointer value, gpointer entries)
{
  GHashTable **shard = get_shard (reading, key);
  KeyEdge edge = { value, entries, 0 };

  if (reading->key_edges == NULL)
    reading->key_edges = g_array_new (FALSE, FALSE, sizeof (KeyEdge));
  if (*shard == NULL)
    *shard = g_hash_table_new (NULL, NULL);

  edge.next = GPOINTER_TO_SIZE (g_hash_table_lookup (*shard, key));
  g_array_append_val (reading->key_edges, edge);
  g_hash_table_insert (*shard, key, GSIZE_TO_POINTER (reading->key_edges->len));
}

static void
pass_edge (Edges *edges, gpointer target, const char *name)
{
  edges->work += WORK_PER_LOOKUP;
  if (firn_gc_bridge_has_node (edges->bridge, target))
    edges->func (edges, target, name);
}

static void
pass_slot (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  Edges *edges = data;

  if (kind == FIRN_GC_EDGE_WEAK)
    edges->key = *slot;
  else if (kind == FIRN_GC_EDGE_STRONG || !firn_gc_cell_is_gray (edges->key))
    pass_edge (edges, *slot, name);
}

static void
walk_edges (Edges *edges, gpointer cell, gsize start, gsize end)
{
  FirnGcReading *reading = &edges->bridge->reading;

  firn_gc_cell_visit_window (cell, start, end, pass_slot, edges);

  for (const KeyEdge *edge = start == 0 ? find_key_edges (reading, cell) : NULL; edge != NULL;
       edge = get_key_edge (reading, edge->next))
    pass_edge (edges, edge->value, "a value that it is the key of");
}

static void
begin_reading (FirnTracer *tracer)
{
  FirnGcBridge *bridge = (FirnGcBridge *) tracer;

  /* A marking that a finalizer has interrupted is using the cursor. */
  if (firn_gc_is_in_full_collection (bridge->heap))
    return;

  bridge->n_readings = MAX (bridge->n_readings + 1, 1);
  bridge->reading.stage = FIRN_GC_READING_VOUCH;
  bridge->reading.has_colours = firn_gc_has_valid_gray (bridge->heap);
  bridge->cursor = bridge->handles.head;
}

static void
end_reading (FirnTracer *tracer)
{
  FirnGcBridge *bridge = (FirnGcBridge *) tracer;
  FirnGcReading *reading = &bridge->reading;

  if (reading->has_unlinked)
    FIRN_GC_TELL_TRIGGER (bridge->heap, on_cycles_collected);

  for (gsize i = 0; i < G_N_ELEMENTS (reading->keys); i++)
    g_clear_pointer (&reading->keys[i], g_hash_table_unref);

  g_clear_pointer (&reading->key_edges, g_array_unref);
  *reading = (FirnGcReading){ 0 };
}

/* In a collection that reads no colours, a gray wrapper holds its object as firmly as a black one. */
static gboolean
is_proof_of_life (const FirnGcBridge *bridge, const FirnGcHandle *entry)
{
  return !firn_gc_entry_is_dead (bridge, entry) &&
         !(bridge->reading.has_colours && firn_gc_cell_is_gray (entry->cell));
}

static gboolean
vouches_for (FirnTracer *tracer, gpointer object)
{
  FirnGcBridge *bridge = (FirnGcBridge *) tracer;

  return is_proof_of_life (bridge, firn_gc_entry_find (bridge, object));
}

static gsize
vouch (FirnTracer *tracer, gsize limit)
{
  FirnGcBridge *bridge = (FirnGcBridge *) tracer;
  gsize work = 0;

  for (; bridge->reading.stage == FIRN_GC_READING_VOUCH && bridge->cursor != NULL && work < limit;
       work += WORK_PER_LOOKUP)
    {
      const FirnGcHandle *handle = firn_gc_handles_take_next (bridge);

      if (handle->is_entry && is_proof_of_life (bridge, handle))
        firn_tracer_add_alive (tracer, firn_gc_wrapper_get_object (handle->cell));
    }

  return work;
}

static gboolean
is_blackening (FirnTracer *tracer)
{
  const FirnGcBridge *bridge = (FirnGcBridge *) tracer;

  return bridge->reading.has_colours && firn_gc_is_blackening (bridge->heap);
}

static void
expose (FirnTracer *tracer, gpointer cell)
{
  firn_gc_expose (((FirnGcBridge *) tracer)->heap, cell);
}

static void
expose_values (FirnGcHeap *heap, gpointer key)
{
  FirnGcBridge *bridge = firn_gc_bridge_of (heap);

  for (const KeyEdge *edge = find_key_edges (&bridge->reading, key); edge != NULL;
       edge = get_key_edge (&bridge->reading, edge->next))
    if (!firn_gc_cell_is_gray (edge->entries) && firn_gc_bridge_has_node (bridge, edge->value))
      firn_gc_expose (heap, edge->value);
}

static void
note_black (FirnGcHeap *heap, gpointer cell)
{
  const FirnGcLayout *layout = firn_gc_cell_get_layout (cell);

  for (gsize i = 0; i < layout->n_objects; i++)
    firn_tracer_add_alive (&firn_gc_bridge_of (heap)->tracer,
                           G_STRUCT_MEMBER (gpointer, cell, layout->objects[i].offset));

  expose_values (heap, cell);
}

/* For the rare read that cannot wait for the slices. */
void
firn_gc_reading_blacken_all (FirnGcBridge *bridge)
{
  if (firn_gc_has_valid_gray (bridge->heap))
    firn_gc_blacken (bridge->heap, G_MAXSIZE, expose_values);
}

static gsize
blacken (FirnTracer *tracer, gsize limit)
{
  if (!is_blackening (tracer))
    return 0;

  return WORK_PER_LOOKUP *
         firn_gc_blacken (((FirnGcBridge *) tracer)->heap, limit / WORK_PER_LOOKUP + 1, note_black);
}

static void
count_edge (Edges *edges, gpointer target, const char *name)
{
  firn_tracer_add_reference (&edges->bridge->tracer, target);
}

/* One whose table and key are both black has only been left gray by the order of things. */
static void
count_ephemeron (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  Edges *edges = data;
  FirnGcBridge *bridge = edges->bridge;
  gboolean table_is_gray = firn_gc_cell_is_gray (edges->data);

  edges->work += WORK_PER_LOOKUP;
  if (kind == FIRN_GC_EDGE_WEAK)
    edges->key = *slot;
  if (kind == FIRN_GC_EDGE_WEAK || !firn_gc_bridge_has_node (bridge, *slot) ||
      firn_gc_cell_is_unlinked (edges->key))
    return;

  count_edge (edges, *slot, name);
  if (firn_gc_cell_is_gray (edges->key))
    {
      add_key_edge (&bridge->reading, edges->key, *slot, edges->data);
      bridge->reading.needs_flood |= table_is_gray;
    }
  else if (!table_is_gray)
    firn_gc_expose (bridge->heap, *slot);
}

static void
count_strong_slot (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer edges)
{
  if (kind == FIRN_GC_EDGE_STRONG)
    pass_edge (edges, *slot, name);
}

/* Returns whether that was the last of the cell. */
static gboolean
count_window (Edges *edges, gpointer cell, FirnGcVisitFunc func)
{
  gsize *offset = &edges->bridge->reading.offset;

  edges->data = cell;
  edges->work += *offset > 0 ? WINDOW_BYTES / 64 : WORK_PER_LOOKUP;
  firn_gc_cell_visit_window (cell, *offset, *offset + WINDOW_BYTES, func, edges);
  *offset = firn_gc_cell_has_slots_from (cell, *offset + WINDOW_BYTES) ? *offset + WINDOW_BYTES : 0;
  return *offset == 0;
}

/* These three take one step, or return FALSE if they have none left. */

static gboolean
count_in_tables (Edges *edges)
{
  FirnGcReading *reading = &edges->bridge->reading;
  const GPtrArray *tables = edges->bridge->heap->colours.tables;

  if (reading->position == tables->len)
    return FALSE;

  if (firn_gc_cell_is_unlinked (tables->pdata[reading->position]) ||
      count_window (edges, tables->pdata[reading->position], count_ephemeron))
    reading->position++;

  return TRUE;
}

static gboolean
count_in_handles (Edges *edges)
{
  FirnGcHandle *handle = firn_gc_handles_take_next (edges->bridge);

  if (handle != NULL && !handle->is_weak)
    {
      pass_edge (edges, handle->cell, "cell");
      handle->counted_in = edges->bridge->n_readings;
    }

  return handle != NULL;
}

/* By the bitmaps, since a gray cell that no holder leads to now may yet be read through a weak
 * reference, and must keep what it holds until it is condemned itself. */
static gboolean
count_in_cells (Edges *edges)
{
  FirnGcReading *reading = &edges->bridge->reading;
  const GPtrArray *chunks = edges->bridge->heap->chunks.all;
  gsize block = reading->position % FIRN_GC_BLOCKS_PER_CHUNK;
  FirnGcChunk *chunk;
  gpointer cell;

  if (reading->position / FIRN_GC_BLOCKS_PER_CHUNK == chunks->len)
    return FALSE;

  chunk = chunks->pdata[reading->position / FIRN_GC_BLOCKS_PER_CHUNK];
  if (reading->offset == 0)
    reading->granule = chunk != NULL ? firn_gc_bitmap_find (&chunk->gray[block], reading->granule,
                                                            FIRN_GC_GRANULES_PER_BLOCK)
                                     : FIRN_GC_GRANULES_PER_BLOCK;

  if (reading->granule == FIRN_GC_GRANULES_PER_BLOCK)
    {
      reading->position++;
      reading->granule = 0;
      return TRUE;
    }

  cell = firn_gc_block_get_address (&chunk->blocks[block], reading->granule);
  if (firn_gc_bridge_has_node (edges->bridge, cell))
    {
      firn_tracer_add_thing (&edges->bridge->tracer, cell);
      count_window (edges, cell, count_strong_slot);
    }
  else
    reading->offset = 0;

  reading->granule += reading->offset == 0;
  return TRUE;
}

static gboolean
count_one (Edges *edges)
{
  FirnGcBridge *bridge = edges->bridge;

  switch (bridge->reading.stage)
    {
    case FIRN_GC_READING_COUNT_TABLES:
      return count_in_tables (edges);
    case FIRN_GC_READING_COUNT_HANDLES:
      return count_in_handles (edges);
    case FIRN_GC_READING_COUNT_CELLS:
      return count_in_cells (edges);
    default:
      if (bridge->heap->shadow != NULL)
        firn_gc_verify_colours (bridge->heap);
      return FALSE;
    }
}

static gsize
count (FirnTracer *tracer, gsize limit)
{
  FirnGcBridge *bridge = (FirnGcBridge *) tracer;
  FirnGcReading *reading = &bridge->reading;
  Edges edges = { .bridge = bridge, .func = count_edge };

  for (; reading->has_colours && reading->stage != FIRN_GC_READING_COUNTED && edges.work < limit &&
         !is_blackening (tracer);
       edges.work++)
    if (!count_one (&edges))
      {
        reading->stage++;
        reading->position = 0;
        bridge->cursor = bridge->handles.head;
      }

  return edges.work;
}

static gboolean
needs_flood (FirnTracer *tracer)
{
  return ((FirnGcBridge *) tracer)->reading.needs_flood;
}

static gboolean
is_gray (FirnTracer *tracer, gpointer cell)
{
  return firn_gc_cell_is_gray (cell);
}

static void
report_edge (Edges *edges, gpointer target, const char *name)
{
  firn_visitor_add_traced (edges->data, target, name, FIRN_EDGE_TRACED);
}

static gboolean
traverse (FirnTracer *tracer, gpointer cell, gsize first, gsize length, FirnVisitor *visitor)
{
  const FirnGcLayout *layout = firn_gc_cell_get_layout (cell);
  gsize end =
      MIN (first + length, firn_gc_cell_get_size (cell) / sizeof (gpointer)) * sizeof (gpointer);

  walk_edges (&(Edges){ (FirnGcBridge *) tracer, report_edge, visitor, NULL, 0 }, cell,
              first * sizeof (gpointer), end);

  for (gsize i = 0; first == 0 && i < layout->n_objects; i++)
    firn_visitor_add_object (visitor, G_STRUCT_MEMBER (gpointer, cell, layout->objects[i].offset),
                             layout->objects[i].name, FIRN_EDGE_TRACED);

  return firn_gc_cell_has_slots_from (cell, end);
}

static void
condemn (FirnTracer *tracer, gpointer cell)
{
  firn_gc_condemn (cell);
}

static void
release_edge (Edges *edges, gpointer target, const char *name)
{
  firn_tracer_remove_reference (&edges->bridge->tracer, target);
}

/* Its slots stay as they are, since nothing will read them again. */
static void
unlink_cell (FirnTracer *tracer, gpointer cell)
{
  FirnGcBridge *bridge = (FirnGcBridge *) tracer;

  firn_gc_note_unlinked (bridge->heap, cell);
  bridge->reading.has_unlinked = TRUE;
  walk_edges (&(Edges){ .bridge = bridge, .func = release_edge }, cell, 0,
              firn_gc_cell_get_size (cell));
  firn_gc_cell_release_objects (bridge->heap, cell);
}

static const char *
get_name (FirnTracer *tracer, gpointer cell)
{
  return firn_gc_cell_get_type_name (cell);
}

void
firn_gc_reading_init_tracer (FirnTracer *tracer)
{
  tracer->begin_reading = begin_reading;
  tracer->vouch = vouch;
  tracer->is_blackening = is_blackening;
  tracer->blacken = blacken;
  tracer->count = count;
  tracer->needs_flood = needs_flood;
  tracer->end_reading = end_reading;
  tracer->vouches_for = vouches_for;
  tracer->is_gray = is_gray;
  tracer->expose = expose;
  tracer->traverse = traverse;
  tracer->condemn = condemn;
  tracer->unlink = unlink_cell;
  tracer->get_name = get_name;
}

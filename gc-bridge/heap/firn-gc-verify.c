/* SPDX-License-Identifier: MIT */

/* FIRN_DEBUG=verify. Marking again from scratch shows that a barrier was missed, but only where the
 * cell has ended up. So the contents of every old slot are noted too, and the barrier strikes out
 * those that it sees change: one that differs was stored into without it. */

#include "heap/firn-gc-visitor-private.h"
#include "heap/firn-gc-weak-private.h"

#define KEPT_BY_HOLDER "which had a holder but no root at an allocation"

#define OR_MOVED ". If its type is movable, this may be an address from before a move."

typedef struct
{
  gpointer owner;
  gpointer contents;
  const char *name;
} Note;

typedef enum
{
  CHECK_NOTHING,
  CHECK_MARKS,
  CHECK_COLOURS,
} Check;

typedef struct
{
  FirnGcHeap *heap;
  GHashTable *seen;
  GPtrArray *to_visit;
  gpointer holder; /* NULL for the roots */
  gboolean key_passes;
  Check check;
} Walk;

static char *
name_edge (gconstpointer holder, const char *name)
{
  return holder != NULL ? g_strdup_printf ("%s.%s", firn_gc_cell_get_type_name (holder), name)
                        : g_strdup (name);
}

gboolean
firn_gc_verify_is_cell (const FirnGcHeap *heap, gconstpointer address)
{
  const FirnGcBlock *block = firn_gc_block_of (address);

  return firn_gc_chunk_of (address) != NULL &&
         g_ptr_array_find (heap->chunks.all, firn_gc_chunk_of (address), NULL) &&
         block->space != NULL && (guintptr) address % FIRN_GC_BLOCK_SIZE % block->cell_size == 0;
}

/* Under zeal every cell but the newest has been marked, unless a finalizer has made more. */
static gboolean
is_freed (const FirnGcHeap *heap, gconstpointer cell)
{
  return heap->is_zealous && !heap->is_running && heap->n_made_since_zeal <= 1 &&
         cell != heap->newest && !firn_gc_cell_is_marked (cell, heap->live);
}

static gboolean
is_declared (gpointer owner, gpointer slot)
{
  const FirnGcBlock *block = firn_gc_block_of (owner);
  const FirnGcLayout *layout = block->space->layout;
  gsize offset = (guintptr) slot - (guintptr) owner;

  for (const FirnGcDeclaration *field = layout->fields; field < layout->fields + layout->n_fields;
       field++)
    if (field->offset <= offset && offset < firn_gc_field_get_end (field, block))
      return TRUE;

  return layout->trace != NULL || layout->role != FIRN_GC_ROLE_PLAIN;
}

static gboolean
is_object_field (gpointer owner, gpointer slot)
{
  const FirnGcLayout *layout = firn_gc_block_of (owner)->space->layout;

  for (gsize i = 0; i < layout->n_objects; i++)
    if (G_STRUCT_MEMBER_P (owner, layout->objects[i].offset) == slot)
      return TRUE;

  return FALSE;
}

/* A cell that the program is giving to something. */
void
firn_gc_verify_in_hand (FirnGcHeap *heap, gpointer cell, const char *taker)
{
  if (!firn_gc_verify_is_cell (heap, cell) || is_freed (heap, cell))
    g_error ("A %s is given %p, which is not a cell of its heap, or had no root at an "
             "allocation" OR_MOVED,
             taker, cell);

  if (heap->colours.has_gray && !firn_gc_is_blackening (heap) && firn_gc_cell_is_gray (cell))
    {
      g_critical ("A %s is given a gray %s, " KEPT_BY_HOLDER, taker,
                  firn_gc_cell_get_type_name (cell));
      firn_gc_expose (heap, cell);
    }
}

/* A trace callback's slots have no fixed places, so one note stands for them all. */
static gpointer
get_trace_key (gpointer cell)
{
  return (char *) cell + 1;
}

void
firn_gc_verify_noted_store (FirnGcHeap *heap, gpointer owner, gpointer value)
{
  if (value != NULL)
    firn_gc_verify_in_hand (heap, value, firn_gc_cell_get_type_name (owner));
  if (heap->shadow != NULL)
    g_hash_table_remove (heap->shadow, get_trace_key (owner));
}

void
firn_gc_verify_store (FirnGcHeap *heap, gpointer owner, gpointer slot, gpointer value)
{
  if (!firn_gc_verify_is_cell (heap, owner) || is_freed (heap, owner))
    g_error (
        "firn_gc_set() stores into %p, which was freed: it had no root at an allocation" OR_MOVED,
        owner);
  if (is_object_field (owner, slot))
    {
      g_critical (
          "firn_gc_set() stores into an object field of %s, which needs firn_gc_set_object()",
          firn_gc_cell_get_type_name (owner));
      return;
    }

  if (value != NULL)
    firn_gc_verify_in_hand (heap, value, firn_gc_cell_get_type_name (owner));
  if (!is_declared (owner, slot))
    g_critical ("firn_gc_set() stores into a field that %s does not declare, or through a pointer",
                firn_gc_cell_get_type_name (owner));

  if (heap->shadow != NULL && !g_hash_table_remove (heap->shadow, slot))
    g_hash_table_remove (heap->shadow, get_trace_key (owner));
}

static gboolean
passes (const Walk *walk, gconstpointer cell)
{
  if (walk->check == CHECK_MARKS)
    return firn_gc_cell_is_marked (cell, walk->heap->marker.which);

  return walk->check == CHECK_NOTHING || !firn_gc_cell_is_gray (cell);
}

static void
report_and_repair (const Walk *walk, gpointer cell, const char *name)
{
  g_autofree char *edge = name_edge (walk->holder, name);

  if (walk->check == CHECK_MARKS)
    g_critical ("%s holds a %s that was not marked: a barrier was missed, or the cell was not "
                "rooted for a time",
                edge, firn_gc_cell_get_type_name (cell));
  else
    g_critical ("%s is black and holds a gray %s, " KEPT_BY_HOLDER, edge,
                firn_gc_cell_get_type_name (cell));

  firn_gc_expose (walk->heap, cell);
  if (walk->check == CHECK_MARKS)
    firn_gc_marker_continue (walk->heap, G_MAXINT);
}

/* A gray value is no fault, since a lookup exposes it. What a gray cell holds is not either. */
static void
follow_edge (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  Walk *walk = data;

  if (!firn_gc_verify_is_cell (walk->heap, *slot))
    g_error ("%s holds %p, which is not a cell of this heap, or was freed" OR_MOVED,
             name_edge (walk->holder, name), *slot);

  if (kind == FIRN_GC_EDGE_WEAK)
    walk->key_passes = passes (walk, *slot);
  if (kind == FIRN_GC_EDGE_WEAK ||
      (kind == FIRN_GC_EDGE_EPHEMERON &&
       (!walk->key_passes || (walk->check == CHECK_COLOURS && !passes (walk, *slot)))) ||
      !g_hash_table_add (walk->seen, *slot))
    return;

  if (passes (walk, *slot))
    {
      g_ptr_array_add (walk->to_visit, *slot);
      return;
    }

  report_and_repair (walk, *slot, name);
  if (walk->check == CHECK_MARKS)
    g_ptr_array_add (walk->to_visit, *slot);
}

static void
follow_held (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer data)
{
  const Walk *walk = data;

  if (kind == FIRN_GC_EDGE_STRONG && (walk->check != CHECK_COLOURS || passes (walk, *slot)))
    follow_edge (slot, name, kind, data);
}

/* Returns the set of reachable cells. */
static GHashTable *
walk_heap (FirnGcHeap *heap, Check check)
{
  g_autoptr (GPtrArray) to_visit = g_ptr_array_new ();
  Walk walk = { heap, g_hash_table_new (NULL, NULL), to_visit, NULL, FALSE, check };

  firn_gc_heap_visit_roots (heap, follow_edge, &walk);
  if (heap->peer != NULL)
    heap->peer->visit_held (heap, follow_held, &walk);

  while (to_visit->len > 0)
    firn_gc_cell_visit (walk.holder = g_ptr_array_steal_index (to_visit, to_visit->len - 1),
                        follow_edge, &walk);

  return walk.seen;
}

void
firn_gc_verify_marks (FirnGcHeap *heap)
{
  g_hash_table_unref (walk_heap (heap, CHECK_MARKS));
}

/* With the exposed stack empty. [exposed] */
void
firn_gc_verify_colours (FirnGcHeap *heap)
{
  g_hash_table_unref (walk_heap (heap, CHECK_COLOURS));
}

static void
add_to_sum (gpointer *slot, const char *name, FirnGcEdgeKind kind, gpointer sum)
{
  *(gsize *) sum += GPOINTER_TO_SIZE (*slot);
}

static gpointer
sum_traced_slots (gpointer cell)
{
  gsize sum = 0;

  firn_gc_block_of (cell)->space->layout->trace (cell, &(FirnGcVisitor){ add_to_sum, &sum });
  return GSIZE_TO_POINTER (sum);
}

static void
note_fields (gpointer cell, gpointer unused, gpointer shadow)
{
  const FirnGcBlock *block = firn_gc_block_of (cell);
  const FirnGcLayout *layout = block->space->layout;

  if (layout->trace != NULL)
    g_hash_table_insert (shadow, get_trace_key (cell),
                         g_memdup2 (&(Note){ cell, sum_traced_slots (cell), NULL }, sizeof (Note)));

  for (const FirnGcDeclaration *field = layout->fields; field < layout->fields + layout->n_fields;
       field++)
    for (gsize offset = field->offset; offset < firn_gc_field_get_end (field, block);
         offset += sizeof (gpointer))
      {
        Note note = { cell, G_STRUCT_MEMBER (gpointer, cell, offset), field->name };

        g_hash_table_insert (shadow, G_STRUCT_MEMBER_P (cell, offset),
                             g_memdup2 (&note, sizeof note));
      }
}

void
firn_gc_verify_note_contents (FirnGcHeap *heap)
{
  g_autoptr (GHashTable) cells = walk_heap (heap, CHECK_NOTHING);

  g_hash_table_remove_all (heap->shadow);
  g_hash_table_foreach (cells, note_fields, heap->shadow);
}

static void
check_note (gpointer slot, gpointer data, gpointer unused)
{
  const Note *note = data;

  if (note->name == NULL && sum_traced_slots (note->owner) != note->contents)
    g_critical ("What a %s's trace callback reports has changed without firn_gc_cell_note_store()",
                firn_gc_cell_get_type_name (note->owner));
  else if (note->name != NULL && *(gpointer *) slot != note->contents)
    g_critical ("%s.%s was stored into without firn_gc_set()",
                firn_gc_cell_get_type_name (note->owner), note->name);
}

void
firn_gc_verify_stores (FirnGcHeap *heap)
{
  g_hash_table_foreach (heap->shadow, check_note, NULL);
  firn_gc_verify_note_contents (heap);
}

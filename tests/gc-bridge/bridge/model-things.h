/* SPDX-License-Identifier: MIT */

/* The things that the random programs of test-model.c are made of, and how each is read and written. */

#pragma once

#include "gc-bridge/heap/firn-gc-test.h"

#include <firn/firn-dom.h>

#define MAX_THINGS 100
#define NONE (-1)

/* The first two slots are for cells, and the others for objects. */
#define N_SLOTS 4
#define N_CELL_SLOTS 2

typedef enum
{
  CELL,
  BARE, /* no objects and no finalizer */
  ARRAY,
  LEAF,
  WEAK,
  TABLE,
  WRAPPER,
  NATIVE,
  GOBJECT, /* its second cell is held by a handler */
  NODE,    /* a document's element, or a child of that */
  N_KINDS,
} Kind;

typedef struct
{
  gpointer thing;
  Kind kind;
  int slots[N_SLOTS];
  int target;             /* of a weak reference or a wrapper; a child's parent */
  int values[MAX_THINGS]; /* a table's, by key */
  int wrapper;            /* an object's latest */
  gboolean is_preserved;
  gboolean is_attached; /* a child */
  int n_roots;
  FirnWeakRef *weak_ref;
  GWeakRef gobject_weak_ref;

  gboolean is_reached;
  int n_finalized;
} Record;

static Record records[MAX_THINGS];

typedef struct
{
  gpointer cells[N_CELL_SLOTS];
  gpointer objects[N_SLOTS - N_CELL_SLOTS];
  gpointer wrapped;
  Record *record;
} Cell;

typedef Cell Bare, Wrapper;

static void
cell_finalize (Cell *cell)
{
  cell->record->n_finalized++;
}

/* A compaction traces every cell where it has put it. The model learns of that from the side. */
static void
note_address (Cell *cell, FirnGcVisitor *visitor)
{
  if (cell->record != NULL)
    cell->record->thing = cell;
}

/* clang-format off */
FIRN_GC_DEFINE_TYPE (Bare, FIRN_GC_FIXED_REFS (cells))
FIRN_GC_DEFINE_TYPE (Cell, FIRN_GC_FIXED_REFS (cells), FIRN_GC_OBJECT (objects[0]), FIRN_GC_OBJECT (objects[1]),
                     FIRN_GC_FINALIZE (cell_finalize), FIRN_GC_MOVABLE, FIRN_GC_TRACE (note_address))
FIRN_GC_DEFINE_TYPE (Wrapper, FIRN_GC_FIXED_REFS (cells), FIRN_GC_OBJECT (objects[0]), FIRN_GC_OBJECT (objects[1]),
                     FIRN_GC_WRAPS (wrapped), FIRN_GC_FINALIZE (cell_finalize), FIRN_GC_MOVABLE, FIRN_GC_TRACE (note_address))
/* clang-format on */

typedef struct
{
  FirnObject base;
  FirnGcHolder holders[N_CELL_SLOTS];
  gpointer any, native;
  Record *record;
} Native;

static void
native_finalize (Native *native)
{
  native->record->n_finalized++;
}

static gboolean
native_is_rooted (Native *native)
{
  return native->record != NULL && native->record->n_roots > 0;
}

FIRN_DEFINE_CLASS (Native,
                   native,
                   FIRN_HOLDER (holders[0]),
                   FIRN_HOLDER (holders[1]),
                   FIRN_GOBJECT_REF (any),
                   FIRN_REF (native),
                   FIRN_FINALIZE (native_finalize),
                   FIRN_CAN_SKIP (native_is_rooted),
                   FIRN_CAN_SKIP_IN_CC (native_is_rooted))

typedef struct
{
  GObject parent_instance;
  FirnGcHolder holder;
  gulong handler;
  gpointer heard;
  gpointer first, second;
  Record *record;
} Emitter;

typedef GObjectClass EmitterClass;

static GType emitter_get_type (void);
G_DEFINE_TYPE (Emitter, emitter, G_TYPE_OBJECT)

static void
emitter_dispose (GObject *object)
{
  Emitter *self = (Emitter *) object;

  firn_gc_holder_clear (&self->holder);
  g_clear_pointer (&self->first, firn_any_unref);
  g_clear_pointer (&self->second, firn_any_unref);
  self->record->n_finalized++;
  G_OBJECT_CLASS (emitter_parent_class)->dispose (object);
}

static gboolean
emitter_is_rooted (gpointer object)
{
  const Record *record = ((Emitter *) object)->record;

  return record != NULL && record->n_roots > 0;
}

static void
emitter_class_init (EmitterClass *klass)
{
  firn_class_owns_holder (klass, Emitter, holder);
  firn_class_owns_object (klass, Emitter, first);
  firn_class_owns_object (klass, Emitter, second);
  firn_class_add_skip_hooks (klass, emitter_is_rooted, emitter_is_rooted, NULL);
  klass->dispose = emitter_dispose;
  g_signal_new ("ask", emitter_get_type (), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
emitter_init (Emitter *self)
{
}

static void
on_ask (Emitter *self, FirnGcHandle *handle)
{
  self->heard = firn_gc_handle_get (handle);
}

static gboolean
is_cell (const Record *record)
{
  return record->kind < NATIVE;
}

static gboolean
has_finalizer (const Record *record)
{
  return record->kind == CELL || (record->kind >= WRAPPER && record->kind != NODE);
}

static gboolean
has_slot (const Record *record, int slot)
{
  static const int n_slots[N_KINDS] = {
    [CELL] = 4, [BARE] = 2, [ARRAY] = 2, [WRAPPER] = 4, [NATIVE] = 4, [GOBJECT] = 4, [NODE] = 1,
  };

  return slot < n_slots[record->kind];
}

static gboolean
slot_takes (const Record *record, int slot, const Record *value)
{
  return has_slot (record, slot) && is_cell (value) == (slot < N_CELL_SLOTS) &&
         !(record->kind == NATIVE && slot == N_SLOTS - 1 && value->kind == GOBJECT);
}

static gpointer *
get_object_slot (const Record *record, int slot)
{
  Native *native = record->thing;
  Emitter *emitter = record->thing;

  if (record->kind == NATIVE)
    return slot == N_CELL_SLOTS ? &native->any : &native->native;
  if (record->kind == GOBJECT)
    return slot == N_CELL_SLOTS ? &emitter->first : &emitter->second;

  return &((Cell *) record->thing)->objects[slot - N_CELL_SLOTS];
}

/* Whether reading the slot makes its cell black. */
static gboolean
is_behind_barrier (const Record *record, int slot)
{
  return !is_cell (record) && slot < N_CELL_SLOTS;
}

static gpointer
read_slot (const Record *record, int slot)
{
  FirnGcArray *array = record->thing;
  Emitter *emitter = record->thing;
  FirnGcHandle *handle;

  if (slot >= N_CELL_SLOTS)
    return *get_object_slot (record, slot);

  switch (record->kind)
    {
    case ARRAY:
      return array->items[(array->length - 1) * slot];
    case NATIVE:
      return firn_gc_holder_get (&((Native *) record->thing)->holders[slot]);
    case GOBJECT:
      if (slot == 0)
        return firn_gc_holder_get (&emitter->holder);

      g_signal_emit_by_name (emitter, "ask");
      return g_steal_pointer (&emitter->heard);
    case NODE:
      handle = firn_gc_handle_cast (firn_dom_node_get_user_data (record->thing));
      return handle != NULL ? firn_gc_handle_get (handle) : NULL;
    default:
      return ((Cell *) record->thing)->cells[slot];
    }
}

static void
write_holder (const Record *record, int slot, gpointer cell)
{
  Emitter *emitter = record->thing;

  if (record->kind == NATIVE)
    firn_gc_holder_set (&((Native *) record->thing)->holders[slot], cell);
  else if (record->kind == NODE)
    {
      g_autoptr (FirnGcHandle) handle = cell != NULL ? firn_gc_handle_new (cell) : NULL;

      firn_dom_node_set_user_data (record->thing, handle);
    }
  else if (slot == 0)
    firn_gc_holder_set (&emitter->holder, cell);
  else
    {
      g_clear_signal_handler (&emitter->handler, emitter);
      if (cell != NULL)
        emitter->handler = firn_gc_signal_connect (emitter, "ask", G_CALLBACK (on_ask), cell);
    }
}

static void
write_slot (const Record *record, int slot, gpointer value)
{
  FirnGcArray *array = record->thing;
  Cell *cell = record->thing;
  gpointer old;

  if (is_behind_barrier (record, slot))
    write_holder (record, slot, value);
  else if (record->kind == ARRAY)
    firn_gc_set (array, items[(array->length - 1) * slot], value);
  else if (slot < N_CELL_SLOTS)
    firn_gc_set (cell, cells[slot], value);
  else if (is_cell (record))
    firn_gc_set_object (cell, objects[slot - N_CELL_SLOTS], value);
  else
    {
      old = *get_object_slot (record, slot);
      *get_object_slot (record, slot) = value != NULL ? firn_any_ref (value) : NULL;
      g_clear_pointer (&old, firn_any_unref);
    }
}

static FirnDomNode *
make_node (FirnDomNode *parent)
{
  g_autoptr (FirnDomNode) document = parent == NULL ? firn_dom_node_new_document () : NULL;
  FirnDomNode *node = firn_dom_node_create_element (
      parent != NULL ? firn_dom_node_get_document (parent) : document, NULL, "e", NULL);

  g_assert_true (firn_dom_node_append_child (parent != NULL ? parent : document, node, NULL));
  return node;
}

/* An object comes with a reference. */
static gpointer
make_thing (Record *record, gpointer target, gsize length)
{
  Cell *cell;
  Native *native;
  Emitter *emitter;

  switch (record->kind)
    {
    case ARRAY:
      return firn_gc_array_new (heap, length);
    case LEAF:
      return firn_gc_bytes_new (heap, 8);
    case WEAK:
      return firn_gc_weak_new (target);
    case TABLE:
      return firn_gc_table_new (heap);
    case NATIVE:
      native = native_new ();
      native->record = record;
      record->weak_ref = firn_weak_ref_new (native);
      return native;
    case GOBJECT:
      emitter = g_object_new (emitter_get_type (), NULL);
      emitter->record = record;
      g_weak_ref_init (&record->gobject_weak_ref, emitter);
      return emitter;
    case NODE:
      record->is_attached = target != NULL;
      return make_node (target);
    default:
      cell = record->kind == CELL ? firn_gc_new (heap, Cell) : firn_gc_new (heap, Bare);
      cell->record = record;
      return cell;
    }
}

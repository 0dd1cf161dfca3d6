/* SPDX-License-Identifier: MIT */

/* Random programs against a naive model, with slices and young collections at any point. Whatever
 * the model can reach must be whole at every moment, and a full collection must leave nothing else. */

#include "firn-gc-test.h"

#define N_SLOTS 3
#define N_ROOTS 4
#define MAX_CELLS 120
#define N_OPERATIONS 600
#define NONE (-1)

typedef enum
{
  PLAIN,
  MOVABLE,
  FINALIZED,
  ARRAY,
  LARGE_ARRAY,
  CALLBACK, /* its slots are from malloc() */
  WEAK,
  TABLE,
  IN_BACKGROUND,
  N_KINDS,
} Kind;

typedef struct
{
  gpointer cell;
  guint hash;
  Kind kind;
  int slots[N_SLOTS];
  int target;            /* a weak reference's */
  int values[MAX_CELLS]; /* a table's, by key */
  gboolean is_reached;
  int n_finalized;
} Record;

static struct
{
  GRand *random;
  Kind n_kinds;
  Record records[MAX_CELLS];
  int n_records;
  gpointer roots[N_ROOTS];
  int root_ids[N_ROOTS];
  int reached[MAX_CELLS];
  int n_reached;
} model;

static int
pick (int n)
{
  return g_rand_int_range (model.random, 0, n);
}

static gpointer
get_cell (int id)
{
  return id != NONE ? model.records[id].cell : NULL;
}

/* The kinds. */

typedef struct
{
  gpointer slots[N_SLOTS];
  gpointer *outside;
  int id;
  gboolean has_record;
} Plain;

typedef Plain Movable, Finalized, InBackground, Callback;

/* A compaction traces every cell where it has put it. The model learns of that from the side. */
static void
note_address (Plain *cell, FirnGcVisitor *visitor)
{
  if (cell->has_record)
    model.records[cell->id].cell = cell;
}

static void
note_finalized (Plain *cell)
{
  g_atomic_int_inc (&model.records[cell->id].n_finalized);
  g_free (cell->outside);
}

static void
trace_outside (Callback *cell, FirnGcVisitor *visitor)
{
  note_address (cell, visitor);
  for (int i = 0; cell->outside != NULL && i < N_SLOTS; i++)
    firn_gc_visitor_add (visitor, &cell->outside[i], "outside");
}

FIRN_GC_DEFINE_TYPE (Plain, FIRN_GC_FIXED_REFS (slots))
FIRN_GC_DEFINE_TYPE (Movable,
                     FIRN_GC_MOVABLE,
                     FIRN_GC_FIXED_REFS (slots),
                     FIRN_GC_TRACE (note_address))
FIRN_GC_DEFINE_TYPE (Finalized, FIRN_GC_FIXED_REFS (slots), FIRN_GC_FINALIZE (note_finalized))
FIRN_GC_DEFINE_TYPE (InBackground,
                     FIRN_GC_FIXED_REFS (slots),
                     FIRN_GC_BACKGROUND_FINALIZE (note_finalized))
FIRN_GC_DEFINE_TYPE (Callback,
                     FIRN_GC_MOVABLE,
                     FIRN_GC_TRACE (trace_outside),
                     FIRN_GC_FINALIZE (note_finalized))

static gboolean
has_finalizer (const Record *record)
{
  return record->kind == FINALIZED || record->kind == IN_BACKGROUND || record->kind == CALLBACK;
}

static gboolean
has_slots (const Record *record)
{
  return record->kind != WEAK && record->kind != TABLE;
}

static gsize
get_index (const FirnGcArray *array, int slot)
{
  return (array->length - 1) * slot / (N_SLOTS - 1);
}

static gpointer
read_slot (const Record *record, int slot)
{
  const FirnGcArray *array = record->cell;
  const Plain *plain = record->cell;

  if (record->kind == ARRAY || record->kind == LARGE_ARRAY)
    return array->items[get_index (array, slot)];

  return record->kind == CALLBACK ? plain->outside[slot] : plain->slots[slot];
}

static void
write_slot (Record *record, int slot, gpointer value)
{
  FirnGcArray *array = record->cell;
  Plain *plain = record->cell;

  if (record->kind == ARRAY || record->kind == LARGE_ARRAY)
    firn_gc_set (array, items[get_index (array, slot)], value);
  else if (record->kind != CALLBACK)
    firn_gc_set (plain, slots[slot], value);
  else
    {
      firn_gc_cell_note_store (plain, plain->outside[slot], value);
      plain->outside[slot] = value;
    }
}

static gpointer
make_cell (const Record *record, int id)
{
  FirnGcType *types[N_KINDS] = { [PLAIN] = FIRN_GC_TYPE (Plain),
                                 [MOVABLE] = FIRN_GC_TYPE (Movable),
                                 [FINALIZED] = FIRN_GC_TYPE (Finalized),
                                 [CALLBACK] = FIRN_GC_TYPE (Callback),
                                 [IN_BACKGROUND] = FIRN_GC_TYPE (InBackground) };
  Plain *plain;

  if (record->kind == ARRAY || record->kind == LARGE_ARRAY)
    return firn_gc_array_new (heap, N_SLOTS + pick (record->kind == ARRAY ? 40 : 5000));
  if (record->kind == WEAK)
    return firn_gc_weak_new (get_cell (record->target));
  if (record->kind == TABLE)
    return firn_gc_table_new (heap);

  plain = firn_gc_heap_alloc (heap, types[record->kind], sizeof (Plain));
  plain->id = id;
  plain->has_record = TRUE;
  plain->outside = record->kind == CALLBACK ? g_new0 (gpointer, N_SLOTS) : NULL;
  return plain;
}

/* The model. */

static void
reach (int id)
{
  if (id == NONE || model.records[id].is_reached)
    return;

  model.records[id].is_reached = TRUE;
  model.reached[model.n_reached++] = id;
}

static void
find_reachable (void)
{
  model.n_reached = 0;
  for (int id = 0; id < model.n_records; id++)
    model.records[id].is_reached = FALSE;
  for (int i = 0; i < N_ROOTS; i++)
    reach (model.root_ids[i]);

  for (int n_before = 0; n_before < model.n_reached;)
    {
      n_before = model.n_reached;
      for (int i = 0; i < model.n_reached; i++)
        {
          const Record *record = &model.records[model.reached[i]];

          for (int slot = 0; slot < N_SLOTS; slot++)
            reach (record->slots[slot]);
          for (int j = 0; record->kind == TABLE && j < model.n_reached; j++)
            reach (record->values[model.reached[j]]);
        }
    }
}

/* Weak references are not read here: that would keep their targets. */
static void
check_reachable (void)
{
  find_reachable ();

  for (int i = 0; i < N_ROOTS; i++)
    check (model.roots[i] == get_cell (model.root_ids[i]));

  for (int i = 0; i < model.n_reached; i++)
    {
      Record *record = &model.records[model.reached[i]];

      check (g_atomic_int_get (&record->n_finalized) == 0);
      check (firn_gc_cell_get_hash (record->cell) == record->hash);
      for (int slot = 0; has_slots (record) && slot < N_SLOTS; slot++)
        check (read_slot (record, slot) == get_cell (record->slots[slot]));
      for (int j = 0; record->kind == TABLE && j < model.n_reached; j++)
        check (firn_gc_table_lookup (record->cell, get_cell (model.reached[j])) ==
               get_cell (record->values[model.reached[j]]));
    }
}

static void
check_nothing_else_is_left (void)
{
  check_reachable ();

  for (int id = 0; id < model.n_records; id++)
    {
      Record *record = &model.records[id];
      gsize n_keys = 0;

      if (has_finalizer (record))
        check (record->n_finalized == !record->is_reached);
      if (record->is_reached && record->kind == WEAK)
        check (firn_gc_weak_get (record->cell) ==
               (model.records[record->target].is_reached ? get_cell (record->target) : NULL));

      for (int i = 0; i < model.n_reached; i++)
        n_keys += record->values[model.reached[i]] != NONE;
      if (record->is_reached && record->kind == TABLE)
        check (firn_gc_table_get_size (record->cell) == n_keys);
    }
}

/* The program. */

static int
pick_reachable (void)
{
  return model.n_reached > 0 ? model.reached[pick (model.n_reached)] : NONE;
}

static Record *
pick_of_kind (Kind kind)
{
  for (int i = 0; i < 8 && model.n_reached > 0; i++)
    {
      Record *record = &model.records[pick_reachable ()];

      if (record->kind == kind)
        return record;
    }

  return NULL;
}

static void
store_in_root (int id)
{
  int root = pick (N_ROOTS);

  model.roots[root] = get_cell (id);
  model.root_ids[root] = id;
}

static void
store_anywhere (int id)
{
  int holder = pick (6) == 0 ? NONE : pick_reachable ();
  Record *record = holder != NONE ? &model.records[holder] : NULL;
  int slot = pick (N_SLOTS), key = pick_reachable ();

  if (record == NULL || record->kind == WEAK)
    store_in_root (id);
  else if (record->kind != TABLE)
    write_slot (record, slot, get_cell (record->slots[slot] = id));
  else if (id != NONE)
    check (
        firn_gc_table_insert (record->cell, get_cell (key), get_cell (record->values[key] = id)));
  else
    {
      check (firn_gc_table_remove (record->cell, get_cell (key)) == (record->values[key] != NONE));
      record->values[key] = NONE;
    }
}

static void
create (void)
{
  int id = model.n_records;
  Record *record = &model.records[id];

  if (id == MAX_CELLS)
    return;

  record->target = pick_reachable ();
  record->kind = record->target != NONE ? pick (model.n_kinds) : PLAIN;
  memset (record->slots, NONE, sizeof record->slots);
  memset (record->values, NONE, sizeof record->values);
  record->cell = make_cell (record, id);
  record->hash = firn_gc_cell_get_hash (record->cell);
  model.n_records++;
  store_anywhere (id);
}

static void
copy (void)
{
  store_anywhere (pick_reachable ());
}

/* This is what hides a cell from a marker that has no barrier. */
static void
move (void)
{
  int holder = pick_reachable (), slot = pick (N_SLOTS);
  int id = holder != NONE ? model.records[holder].slots[slot] : NONE;

  if (id == NONE)
    return;

  model.records[holder].slots[slot] = NONE;
  write_slot (&model.records[holder], slot, NULL);
  store_anywhere (id);
}

static void
move_out_of_table (void)
{
  Record *table = pick_of_kind (TABLE);
  int key = pick_reachable ();
  int id = table != NULL && key != NONE ? table->values[key] : NONE;

  if (id == NONE)
    return;

  table->values[key] = NONE;
  check (firn_gc_table_remove (table->cell, get_cell (key)));
  store_anywhere (id);
}

static void
clear_slot (void)
{
  store_anywhere (NONE);
}

/* An unreachable target may come back, and must then be whole, with all that it reaches. */
static void
upgrade (void)
{
  Record *weak = pick_of_kind (WEAK);
  gpointer target = weak != NULL ? firn_gc_weak_get (weak->cell) : NULL;

  if (weak == NULL)
    return;

  check (target == get_cell (weak->target) ||
         (target == NULL && !model.records[weak->target].is_reached));
  if (target != NULL)
    store_in_root (weak->target);
}

static void
run_steps (void)
{
  if (pick (4) == 0)
    firn_gc_heap_request_collection (heap, pick (3) == 0 ? FIRN_GC_FULL : FIRN_GC_YOUNG);

  firn_gc_heap_run_steps (heap, 1 + pick (1 << pick (10)));
}

/* It takes the place of whatever has been freed, and makes young collections pay. */
static void
churn (void)
{
  FirnGcType *type = pick (2) == 0 ? FIRN_GC_TYPE (Plain) : FIRN_GC_TYPE (Movable);

  for (int i = pick (200); i > 0; i--)
    firn_gc_heap_alloc (heap, type, sizeof (Plain));

  firn_gc_array_new (heap, pick (5000));
}

static void
compact (void)
{
  int id = pick_reachable ();
  gpointer pinned = get_cell (id);
  G_GNUC_UNUSED g_autoptr (FirnGcPin) pin = pinned != NULL ? firn_gc_cell_pin (pinned) : NULL;

  firn_gc_heap_compact (heap);
  check (get_cell (id) == pinned);
}

static guint64 n_young, n_moved;

static void
run_program (GRand *random)
{
  static const GTestFunc operations[] = { create,     create,    create,    copy,
                                          move,       move,      move,      move_out_of_table,
                                          clear_slot, upgrade,   upgrade,   churn,
                                          run_steps,  run_steps, run_steps, run_steps };

  memset (&model, 0, sizeof model);
  memset (model.root_ids, NONE, sizeof model.root_ids);
  model.random = random;
  model.n_kinds = 1 + pick (N_KINDS);

  heap = firn_gc_heap_new ();
  for (int i = 0; i < N_ROOTS; i++)
    firn_gc_heap_add_root (heap, &model.roots[i]);

  for (int i = 1; i <= N_OPERATIONS; i++)
    {
      operations[pick (G_N_ELEMENTS (operations))]();
      check_reachable ();
      if (i % 250 != 0)
        continue;

      if (pick (2) == 0)
        compact ();
      else
        firn_gc_heap_collect (heap);
      check_nothing_else_is_left ();
    }

  n_young += heap_stats ().young_collections;
  n_moved += heap_stats ().cells_moved;
  firn_gc_heap_free (heap);
  for (int id = 0; id < model.n_records; id++)
    check (model.records[id].n_finalized == has_finalizer (&model.records[id]));
}

static void
test_random_programs (void)
{
  for_each_seed (2000, run_program);
  g_test_message ("%" G_GUINT64_FORMAT " young collections, %" G_GUINT64_FORMAT " cells moved",
                  n_young, n_moved);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/model/random-programs", test_random_programs);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* Random programs over both heaps against a naive model, with slices of both collectors at any point.
 * Whatever the model can reach must be whole at every moment, and collecting must leave nothing else.
 *
 * The program comes by everything as a real one would, by walking from its roots. The checks look at
 * the same things from the side, so that they turn nothing black. */

#include "model-things.h"

#define N_ROOTS 4
#define N_OPERATIONS 600
#define MAX_ROUNDS 4

typedef struct
{
  int id;
  gpointer cell;
} Root;

static struct
{
  GRand *random;
  guint kinds; /* a bit for each that this program uses */
  int n_records;
  Root roots[N_ROOTS];
  Root hands[2]; /* for the length of an operation */
  int reached[MAX_THINGS];
  int n_reached;
} model;

static int
pick (int n)
{
  return g_rand_int_range (model.random, 0, n);
}

static gpointer
get_thing (int id)
{
  return id != NONE ? records[id].thing : NULL;
}

/* The model. */

static void
reach (int id)
{
  if (id == NONE || records[id].is_reached)
    return;

  records[id].is_reached = TRUE;
  model.reached[model.n_reached++] = id;
}

static void
reach_from (const Record *record)
{
  for (int slot = 0; slot < N_SLOTS; slot++)
    reach (record->slots[slot]);
  for (int i = 0; record->kind == TABLE && i < model.n_reached; i++)
    reach (record->values[model.reached[i]]);
  for (int id = 0; record->kind == NODE && id < model.n_records; id++)
    if (records[id].is_attached && &records[records[id].target] == record)
      reach (id);

  reach (record->kind != WEAK ? record->target : NONE);
  reach (record->is_preserved ? record->wrapper : NONE);
}

static void
find_reachable (void)
{
  model.n_reached = 0;
  for (int id = 0; id < model.n_records; id++)
    records[id].is_reached = FALSE;
  for (int i = 0; i < N_ROOTS; i++)
    reach (model.roots[i].id);

  for (int n_before = 0; n_before < model.n_reached;)
    {
      n_before = model.n_reached;
      for (int i = 0; i < model.n_reached; i++)
        reach_from (&records[model.reached[i]]);
    }
}

static void
check_reachable (void)
{
  find_reachable ();

  for (int i = 0; i < model.n_reached; i++)
    {
      const Record *record = &records[model.reached[i]];

      check (record->n_finalized == 0);
      for (int slot = 0; has_slot (record, slot); slot++)
        if (!is_behind_barrier (record, slot))
          check (read_slot (record, slot) == get_thing (record->slots[slot]));
      if (record->kind == WRAPPER)
        check (((Wrapper *) record->thing)->wrapped == get_thing (record->target));
    }
}

static gboolean
is_anything_else_left (void)
{
  FirnDomStats dom_stats;
  guint64 n_nodes = 0;

  for (int id = 0; id < model.n_records; id++)
    {
      const Record *record = &records[id];

      if (has_finalizer (record) && record->n_finalized != !record->is_reached)
        return TRUE;
      if (record->kind == NODE && record->is_reached)
        n_nodes += record->target == NONE ? 2 : 1;
    }

  firn_dom_get_stats (&dom_stats);
  return dom_stats.nodes_alive != n_nodes;
}

/* Reading, as a program does. */

static void
set_root (Root *root, int id)
{
  Record *old = root->id != NONE ? &records[root->id] : NULL;

  root->id = id;
  root->cell = id != NONE && is_cell (&records[id]) ? get_thing (id) : NULL;
  if (id != NONE && !is_cell (&records[id]))
    firn_any_ref (get_thing (id));
  if (id != NONE)
    records[id].n_roots++;

  if (old != NULL)
    old->n_roots--;
  if (old != NULL && !is_cell (old))
    firn_any_unref (old->thing);
}

static int
load (const Record *record, int slot)
{
  check (!has_slot (record, slot) || read_slot (record, slot) == get_thing (record->slots[slot]));
  return record->slots[slot];
}

static int
look_up (const Record *table, int key)
{
  if (key == NONE || !is_cell (&records[key]))
    return NONE;

  check (firn_gc_table_lookup (table->thing, get_thing (key)) == get_thing (table->values[key]));
  return table->values[key];
}

/* These two may bring back what was unreachable, which must then be whole. */

static int
upgrade (const Record *weak)
{
  gpointer target = firn_gc_weak_get (weak->thing);

  check (target == get_thing (weak->target) ||
         (target == NULL && !records[weak->target].is_reached));
  return target != NULL ? weak->target : NONE;
}

static int
find_wrapper (const Record *object)
{
  gpointer wrapper = firn_gc_heap_find_wrapper (heap, object->thing);

  check (wrapper == get_thing (object->wrapper) ||
         (wrapper == NULL && !object->is_preserved && !records[object->wrapper].is_reached));
  return wrapper != NULL ? object->wrapper : NONE;
}

static int
find_child (int parent)
{
  int id = pick (model.n_records);

  while (id < model.n_records && !(records[id].is_attached && records[id].target == parent))
    id++;

  return id < model.n_records ? id : NONE;
}

static int walk (int n_steps);

static int
take_step (int id)
{
  const Record *record = &records[id];

  if (record->kind == WEAK)
    return upgrade (record);
  if (record->kind == TABLE)
    return look_up (record, walk (pick (2)));
  if (!is_cell (record) && pick (4) == 0)
    return find_wrapper (record);
  if ((record->kind == WRAPPER || record->kind == NODE) && pick (2) == 0)
    return record->target != NONE ? record->target : find_child (id);

  return load (record, pick (record->kind == NODE ? 1 : N_SLOTS));
}

static int
walk (int n_steps)
{
  int id = model.roots[pick (N_ROOTS)].id;

  for (int next; id != NONE && n_steps > 0; n_steps--)
    if ((next = take_step (id)) != NONE)
      id = next;

  return id;
}

/* Returns the record of something that the program has come by, or NULL. */
static Record *
take_in_hand (int hand)
{
  int id = walk (pick (8));

  set_root (&model.hands[hand], id);
  return id != NONE ? &records[id] : NULL;
}

/* Writing. */

static void
store_in_table (Record *table, int id)
{
  int key = walk (pick (4));

  if (key == NONE || !is_cell (&records[key]))
    return;

  if (id != NONE)
    check (firn_gc_table_insert (table->thing, get_thing (key), get_thing (id)));
  else
    check (firn_gc_table_remove (table->thing, get_thing (key)) == (table->values[key] != NONE));

  table->values[key] = id;
}

static gboolean
try_to_store (Record *holder, int id)
{
  int slot = pick (N_SLOTS);

  if (holder->kind == TABLE && (id == NONE || is_cell (&records[id])))
    store_in_table (holder, id);
  else if (id == NONE ? has_slot (holder, slot) : slot_takes (holder, slot, &records[id]))
    write_slot (holder, slot, get_thing (holder->slots[slot] = id));
  else
    return FALSE;

  return TRUE;
}

static void
store_first_hand (void)
{
  Record *holder = pick (6) > 0 ? take_in_hand (1) : NULL;

  for (int i = 0; holder != NULL && i < 4; i++)
    if (try_to_store (holder, model.hands[0].id))
      return;

  if (holder == NULL || pick (4) == 0)
    set_root (&model.roots[pick (N_ROOTS)], model.hands[0].id);
}

static Record *
add_record (Kind kind, int target)
{
  Record *record = &records[model.n_records++];

  *record = (Record){ .kind = kind, .target = target, .wrapper = NONE };
  memset (record->slots, NONE, sizeof record->slots);
  memset (record->values, NONE, sizeof record->values);
  return record;
}

/* The operations. */

static void
create (void)
{
  const Record *other = take_in_hand (1);
  Kind kind = pick (N_KINDS);
  gboolean has_target = other != NULL && (kind == WEAK ? is_cell (other)
                                                       : kind == NODE && other->kind == NODE &&
                                                             other->target == NONE);
  Record *record;

  if (model.n_records == MAX_THINGS || (model.kinds & 1U << kind) == 0 || kind == WRAPPER ||
      (kind == WEAK && !has_target))
    return;

  record = add_record (kind, has_target ? model.hands[1].id : NONE);
  record->thing = make_thing (record, get_thing (record->target), 2 + pick (pick (2) ? 8 : 3000));
  set_root (&model.hands[0], model.n_records - 1);
  if (!is_cell (record))
    firn_any_unref (record->thing);

  /* Cycles are what matters. */
  if (other != NULL && pick (2) == 0)
    try_to_store (record, model.hands[1].id);
  store_first_hand ();
}

static void
wrap (void)
{
  Record *object = take_in_hand (1);
  Wrapper *wrapper;

  if (object == NULL || is_cell (object) || model.n_records == MAX_THINGS ||
      (model.kinds & 1U << WRAPPER) == 0)
    return;

  wrapper = firn_gc_wrap (heap, Wrapper, object->thing);
  if (wrapper->record == NULL)
    {
      check (object->wrapper == NONE ||
             (!object->is_preserved && !records[object->wrapper].is_reached));
      object->wrapper = model.n_records;
      wrapper->record = add_record (WRAPPER, model.hands[1].id);
      wrapper->record->thing = wrapper;
    }

  check (wrapper->record == &records[object->wrapper]);
  set_root (&model.hands[0], object->wrapper);
  if (pick (3) == 0)
    {
      firn_gc_wrapper_preserve (wrapper);
      object->is_preserved = TRUE;
    }

  store_first_hand ();
}

static void
copy (void)
{
  take_in_hand (0);
  store_first_hand ();
}

/* This is what hides a thing from a collector that lacks a barrier. */
static void
move (void)
{
  Record *holder = take_in_hand (1);
  int slot = pick (N_SLOTS);

  if (holder == NULL || holder->slots[slot] == NONE)
    return;

  set_root (&model.hands[0], load (holder, slot));
  holder->slots[slot] = NONE;
  write_slot (holder, slot, NULL);
  store_first_hand ();
}

static void
upgrade_object (void)
{
  int id = pick (MAX (model.n_records, 1));
  Record *record = &records[id];
  gpointer object;

  if (id == model.n_records || (record->kind != NATIVE && record->kind != GOBJECT))
    return;

  object = record->kind == NATIVE ? firn_weak_ref_get (record->weak_ref)
                                  : g_weak_ref_get (&record->gobject_weak_ref);
  if (object != NULL && (record->kind == NATIVE || !firn_gobject_is_condemned (object)))
    set_root (&model.roots[pick (N_ROOTS)], id);
  else
    check (!record->is_reached);

  g_clear_pointer (&object, firn_any_unref);
}

static void
edit_tree (void)
{
  Record *node = take_in_hand (0);

  if (node == NULL || node->kind != NODE)
    return;

  if (node->target == NONE)
    firn_dom_node_mark_alive (node->thing);
  else if ((node->is_attached = !node->is_attached))
    check (firn_dom_node_append_child (get_thing (node->target), node->thing, NULL));
  else
    firn_dom_node_remove (node->thing);
}

static void
run_steps (void)
{
  if (pick (5) == 0)
    firn_gc_heap_request_collection (heap, pick (3) == 0 ? FIRN_GC_YOUNG : FIRN_GC_FULL);
  if (pick (12) == 0)
    firn_request_collection (pick (FIRN_COLLECTION_FULL + 1));

  firn_run_steps (1 + pick (1 << pick (12)));
}

static void
run_few_steps (void)
{
  firn_run_steps (1 + pick (40));
}

/* The program then goes on among gray cells, with the cycle collector about to read them. */
static void
mark_all (void)
{
  guint64 n_before = heap_stats ().full_collections;

  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  while (heap_stats ().full_collections == n_before)
    firn_run_steps (1 + pick (100));
}

/* With no zeal, cells move only if garbage has spread them over several blocks. */
static void
compact (void)
{
  static Record nobody;

  if (pick (8) == 0)
    firn_gc_heap_compact (heap);
  else
    for (int i = pick (100); i > 0; i--)
      firn_gc_new (heap, Cell)->record = &nobody;
}

/* It takes the place of whatever has been freed, and runs slices that cannot touch GObjects. */
static void
churn (void)
{
  gboolean is_native = pick (2);

  for (int i = pick (100); i > 0; i--)
    if (is_native)
      firn_unref (item_new ());
    else
      firn_gc_new (heap, Bare);

  if (pick (4) > 0)
    return;

  if (is_native)
    firn_unref (firn_object_new (item_get_class (), (gsize) 256 * 1024));
  else
    firn_gc_bytes_new (heap, (gsize) 128 * 1024);
}

/* By one call, or by a few rounds of slices. */
static void
collect_all (void)
{
  if (pick (2) == 0)
    firn_collect ();
  else
    for (int i = 0; i < MAX_ROUNDS && is_anything_else_left (); i++)
      run_collection (FIRN_COLLECTION_FULL, 1 + pick (1000));

  check_reachable ();
  check (!is_anything_else_left ());
}

/* A snapshot may come in the middle of any collection. It must disturb none, and find a root. */
static void
explain (void)
{
  const Record *record = pick (10) == 0 ? take_in_hand (0) : NULL;
  g_autofree char *text = record != NULL ? firn_explain (get_thing (record - records)) : NULL;

  check (text == NULL ||
         (strstr (text, "is kept alive") != NULL && strstr (text, "more edges") == NULL));
}

static void
operate (void)
{
  static const GTestFunc operations[] = {
    create,  create,    create,    create,           wrap,           wrap,      copy,  copy,
    move,    move,      move,      store_first_hand, upgrade_object, edit_tree, churn, mark_all,
    compact, run_steps, run_steps, run_few_steps,    run_few_steps,  explain,
  };

  operations[pick (G_N_ELEMENTS (operations))]();
  set_root (&model.hands[0], NONE);
  set_root (&model.hands[1], NONE);
  check_reachable ();
}

static void
add_roots (Root *roots, int n_roots)
{
  for (int i = 0; i < n_roots; i++)
    {
      roots[i].id = NONE;
      firn_gc_heap_add_root (heap, &roots[i].cell);
    }
}

static void
run_program (GRand *random)
{
  memset (&model, 0, sizeof model);
  model.random = random;
  model.kinds = g_rand_int (random) | 1U << CELL;
  model.kinds |= g_rand_int (random);

  heap = firn_gc_heap_new ();
  if (pick (2) == 0)
    firn_gc_heap_set_trigger (heap, firn_gc_trigger_new_proportional (50, (gsize) 256 * 1024));
  add_roots (model.roots, N_ROOTS);
  add_roots (model.hands, G_N_ELEMENTS (model.hands));
  firn_unref (firn_gc_handle_new (firn_gc_new (heap, Bare)));

  for (int i = 1; i <= N_OPERATIONS; i++)
    {
      operate ();
      if (i % 250 == 0)
        collect_all ();
    }

  for (int i = 0; i < N_ROOTS; i++)
    set_root (&model.roots[i], NONE);

  /* The heap may go in the middle of anything. */
  find_reachable ();
  if (pick (2) == 0)
    collect_all ();

  firn_gc_heap_free (heap);
  firn_collect ();
  check (!is_anything_else_left ());

  for (int id = 0; id < model.n_records; id++)
    {
      g_clear_pointer (&records[id].weak_ref, firn_weak_ref_unref);
      g_weak_ref_clear (&records[id].gobject_weak_ref);
    }

  run_slices ();
  check (stats ().objects_alive == 0);
}

static void
test_random_programs (void)
{
  for_each_seed (1500, run_program);
  g_test_message ("%" G_GUINT64_FORMAT " groups unlinked", stats ().groups_unlinked);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/random-programs", test_random_programs);
  return g_test_run ();
}

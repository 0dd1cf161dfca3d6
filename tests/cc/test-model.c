/* SPDX-License-Identifier: MIT */

/* Random programs against a naive model. The program mutates the graph between any two steps of a
 * collection. Whatever the model can reach must be whole at every moment [proof], and once the
 * collector has finished nothing else may be left. */

#include "firn-test.h"

#define N_FIELDS 3
#define N_ROOTS 4
#define MAX_OBJECTS 96
#define N_OPERATIONS 400
#define NONE (-1)

typedef enum
{
  PLAIN,
  FINALIZED,
  ARRAY,
  SKIPPING,
  CALLBACK,
  FOREIGN, /* a malloc'ed, counted struct, unlinked in two stages */
  N_KINDS,
} Kind;

typedef struct Thing Thing;

/* The same layout serves every kind; a foreign thing leaves the header unused. */
struct Thing
{
  FirnObject base;
  Thing *fields[N_FIELDS];
  int id;
  Kind kind;
  gsize foreign_count;
};

typedef struct
{
  Thing *thing; /* may dangle unless the model reaches it; NULL once a foreign one is freed */
  FirnWeakRef *weak_ref;
  Kind kind;
  int edges[N_FIELDS];
  gboolean is_pinned;
  guint n_references; /* from what is reachable */
} Record;

static struct
{

  GRand *random;
  gboolean allows_moves;
  gboolean allows_revival;
  Kind n_kinds;
  Record records[MAX_OBJECTS];
  int n_records;
  Thing *roots[N_ROOTS + 1]; /* the last is for finalizers */
  int root_ids[N_ROOTS + 1];
  guint n_foreign;
} model;

static int
pick (int n)
{
  return g_rand_int_range (model.random, 0, n);
}

/* The kinds. */

static FirnParticipant foreign_kinds[2];

static const FirnParticipant *
get_participant (const Thing *thing)
{
  return &foreign_kinds[thing->id % 2];
}

static Thing *
thing_ref (Thing *thing)
{
  if (thing != NULL && thing->kind == FOREIGN)
    thing->foreign_count++;
  else if (thing != NULL)
    firn_ref (thing);

  return thing;
}

static void
thing_unref (Thing *thing)
{
  if (thing == NULL)
    return;

  if (thing->kind != FOREIGN)
    firn_unref (thing);
  else if (--thing->foreign_count > 0)
    firn_participant_suspect (get_participant (thing), thing);
  else
    {
      firn_participant_forget (get_participant (thing), thing);
      model.records[thing->id].thing = NULL;
      model.n_foreign--;
      for (int i = 0; i < N_FIELDS; i++)
        thing_unref (thing->fields[i]);
      g_free (thing);
    }
}

static void
traverse (Thing *thing, FirnVisitor *visitor)
{
  for (int i = 0; i < N_FIELDS; i++)
    {
      Thing *target = thing->fields[i];
      FirnEdgeFlags flags = FIRN_EDGE_IN_STAGE (thing->kind == FOREIGN && i > 0);

      if (target != NULL && target->kind == FOREIGN)
        firn_visitor_add_foreign (visitor, get_participant (target), target, "fields", flags);
      else
        firn_visitor_add_object (visitor, target, "fields", flags);
    }
}

static void
unlink_stage (gpointer data, guint stage)
{
  Thing *thing = data;

  for (int i = stage == 0 ? 0 : 1; i < (stage == 0 ? 1 : N_FIELDS); i++)
    thing_unref (g_steal_pointer (&thing->fields[i]));
}

static void
unlink_all (Thing *thing)
{
  unlink_stage (thing, 0);
  unlink_stage (thing, 1);
}

static gsize
get_foreign_count (gpointer thing)
{
  return ((Thing *) thing)->foreign_count;
}

static void
ref_foreign (gpointer thing)
{
  thing_ref (thing);
}

static void
renew_weak_ref (Thing *thing)
{
  if (thing->kind != FOREIGN)
    firn_take (&model.records[thing->id].weak_ref, firn_weak_ref_new (thing));
}

/* An object that was on no cycle still has its fields, and all that they lead to. */
static void
maybe_revive (Thing *thing)
{
  if (!model.allows_revival || model.roots[N_ROOTS] != NULL || pick (3) != 0)
    return;

  for (int i = 0; firn_object_is_condemned (thing) && i < N_FIELDS; i++)
    model.records[thing->id].edges[i] = NONE;

  model.roots[N_ROOTS] = firn_ref (thing);
  model.root_ids[N_ROOTS] = thing->id;
  renew_weak_ref (thing);
}

static gboolean
is_pinned (Thing *thing)
{
  return model.records[thing->id].is_pinned;
}

static gboolean
skip_with_children (Thing *thing)
{
  for (int i = 0; is_pinned (thing) && i < N_FIELDS; i++)
    if (thing->fields[i] != NULL)
      firn_object_unsuspect (thing->fields[i]);

  return is_pinned (thing);
}

typedef Thing Plain, Finalized, Array, Skipping, Callback;

FIRN_DEFINE_CLASS (Plain, plain, FIRN_REF (fields[0]), FIRN_REF (fields[1]), FIRN_REF (fields[2]))
FIRN_DEFINE_CLASS (Finalized, finalized, FIRN_PARENT (plain), FIRN_FINALIZE (maybe_revive))
FIRN_DEFINE_CLASS (Array, array, FIRN_FIXED_REFS (fields))
FIRN_DEFINE_CLASS (Skipping,
                   skipping,
                   FIRN_PARENT (plain),
                   FIRN_CAN_SKIP (skip_with_children),
                   FIRN_CAN_SKIP_IN_CC (is_pinned),
                   FIRN_CAN_SKIP_THIS (is_pinned))
FIRN_DEFINE_CLASS (Callback, callback, FIRN_TRAVERSE (traverse, unlink_all))

static Thing *
thing_new (Kind kind)
{
  Thing *(*const constructors[]) (void) = { plain_new, finalized_new, array_new, skipping_new,
                                            callback_new };
  Thing *thing = kind == FOREIGN ? g_new0 (Thing, 1) : constructors[kind]();

  thing->kind = kind;
  thing->id = model.n_records++;
  model.records[thing->id] =
      (Record){ .thing = thing, .kind = kind, .edges = { NONE, NONE, NONE } };
  renew_weak_ref (thing);

  if (kind == FOREIGN)
    {
      thing->foreign_count = 1;
      model.n_foreign++;
      firn_participant_track (get_participant (thing), thing);
    }

  return thing;
}

/* The model. */

static void
reach (int id, int *queue, int *n_reached)
{
  if (id != NONE && model.records[id].n_references++ == 0)
    queue[(*n_reached)++] = id;
}

/* Lists what is reachable, and checks that it is whole. */
static int
check_reachable (int *ids)
{
  int n = 0;

  for (int id = 0; id < model.n_records; id++)
    model.records[id].n_references = 0;
  for (int id = 0; id < model.n_records; id++)
    reach (model.records[id].is_pinned ? id : NONE, ids, &n);
  for (int i = 0; i <= N_ROOTS; i++)
    reach (model.root_ids[i], ids, &n);
  for (int i = 0; i < n; i++)
    for (int field = 0; field < N_FIELDS; field++)
      reach (model.records[ids[i]].edges[field], ids, &n);

  for (int i = 0; i < n; i++)
    {
      const Record *record = &model.records[ids[i]];
      const Thing *thing = record->thing;

      check (thing != NULL && thing->id == ids[i]);
      check ((record->kind == FOREIGN ? thing->foreign_count : firn_object_get_count (thing)) >=
             record->n_references);
      for (int field = 0; field < N_FIELDS; field++)
        check (thing->fields[field] ==
               (record->edges[field] != NONE ? model.records[record->edges[field]].thing : NULL));
    }

  return n;
}

static void
check_nothing_else_is_left (void)
{
  int ids[MAX_OBJECTS];
  guint n_reachable = check_reachable (ids);
  guint n_weak_refs = 0;

  for (int id = 0; id < model.n_records; id++)
    n_weak_refs += model.records[id].weak_ref != NULL;

  check (stats ().objects_alive - n_weak_refs + model.n_foreign == n_reachable);
}

/* The program. A slot is a root or a field of something reachable. */

typedef struct
{
  Thing **pointer;
  int *id;
  gboolean takes_foreign;
} Slot;

static Slot
pick_root (void)
{
  int root = pick (N_ROOTS + 1);

  return (Slot){ &model.roots[root], &model.root_ids[root], TRUE };
}

static Slot
pick_slot (void)
{
  int ids[MAX_OBJECTS];
  int n = check_reachable (ids);
  int field = pick (N_FIELDS);
  Record *record;

  if (n == 0 || pick (5) == 0)
    return pick_root ();

  record = &model.records[ids[pick (n)]];
  return (Slot){ &record->thing->fields[field], &record->edges[field], record->kind >= CALLBACK };
}

/* Takes over the reference. */
static void
store (Slot slot, Thing *thing)
{
  Thing *old = thing;

  if (thing == NULL || thing->kind != FOREIGN || slot.takes_foreign)
    {
      old = *slot.pointer;
      *slot.pointer = thing;
      *slot.id = thing != NULL ? thing->id : NONE;
    }

  thing_unref (old);
}

static void
create (void)
{
  if (model.n_records < MAX_OBJECTS)
    {
      Thing *thing = thing_new (pick (model.n_kinds));

      store (pick_slot (), thing);
    }
}

static void
copy (void)
{
  Slot to = pick_slot ();

  store (to, thing_ref (*pick_slot ().pointer));
}

/* No count changes, and so nothing turns purple. */
static void
move (void)
{
  Slot from = pick_slot (), to = pick_slot ();

  if (model.allows_moves && *to.pointer == NULL)
    {
      *from.id = NONE;
      store (to, g_steal_pointer (from.pointer));
    }
}

static void
upgrade (void)
{
  int ids[MAX_OBJECTS];
  Record *record = &model.records[pick (MAX (model.n_records, 1))];
  Thing *thing = NULL;

  check_reachable (ids);
  if (record->weak_ref != NULL)
    thing = firn_weak_ref_get (record->weak_ref);
  else if (record->thing != NULL &&
           !firn_participant_is_condemned (get_participant (record->thing), record->thing))
    thing = thing_ref (record->thing);

  check (thing == record->thing || (thing == NULL && record->n_references == 0));
  if (thing != NULL)
    store (pick_root (), thing);
}

static void
revive_snow_white (void)
{
  Slot root = pick_root ();
  Thing *thing = *root.pointer;

  if (thing == NULL || thing->kind == FOREIGN)
    return;

  firn_unref (thing);
  firn_ref (thing);
  renew_weak_ref (thing);
}

static void
set_pinned (Thing *thing, gboolean pinned)
{
  if (thing == NULL || thing->kind != SKIPPING || is_pinned (thing) == pinned)
    return;

  model.records[thing->id].is_pinned = pinned;
  if (pinned)
    firn_ref (thing);
  else
    firn_unref (thing);
}

static void
toggle_pin (void)
{
  set_pinned (*pick_slot ().pointer, pick (2));
}

static void
clear_slot (void)
{
  store (pick (2) ? pick_root () : pick_slot (), NULL);
}

static void
run_steps (void)
{
  if (pick (4) == 0)
    firn_request_collection (pick (model.allows_moves ? 3 : 2));

  firn_run_steps (1 + pick (1 << pick (7)));
}

/* Without moves the suspects must lead to all garbage. With them it takes a full collection. */
static void
settle (void)
{
  model.allows_revival = FALSE;

  if (pick (2) == 0)
    firn_collect ();
  else if (!model.allows_moves)
    run_slices ();
  else
    {
      run_slices ();
      run_collection (FIRN_COLLECTION_FULL, 1 + pick (20));
    }

  check_nothing_else_is_left ();
  model.allows_revival = TRUE;
}

static void
drop_everything (void)
{
  for (int id = 0; id < model.n_records; id++)
    if (model.records[id].is_pinned)
      set_pinned (model.records[id].thing, FALSE);
  for (int i = 0; i <= N_ROOTS; i++)
    store ((Slot){ &model.roots[i], &model.root_ids[i], TRUE }, NULL);
  for (int id = 0; id < model.n_records; id++)
    firn_clear (&model.records[id].weak_ref);
}

static void
run_program (GRand *random)
{
  static const GTestFunc operations[] = {
    create,     create,    create,     copy,      copy,
    copy,       move,      move,       move,      move,
    move,       move,      clear_slot, upgrade,   revive_snow_white,
    toggle_pin, run_steps, run_steps,  run_steps, run_steps,
  };

  memset (&model, 0, sizeof model);
  memset (model.root_ids, NONE, sizeof model.root_ids);

  model.random = random;
  model.allows_moves = pick (3) != 0;
  model.allows_revival = TRUE;
  model.n_kinds = 1 + pick (N_KINDS);

  for (int i = 1; i <= N_OPERATIONS; i++)
    {
      int ids[MAX_OBJECTS];

      operations[pick (G_N_ELEMENTS (operations))]();
      check_reachable (ids);
      if (i % 150 == 0)
        settle ();
    }

  drop_everything ();
  settle ();
  firn_collect ();
  check (stats ().things_tracked == 0 && stats ().heap_bytes == 0);
}

static void
test_random_programs (void)
{
  for (int i = 0; i < 2; i++)
    foreign_kinds[i] = (FirnParticipant){
      .name = "Foreign",
      .flags = i == 0 ? FIRN_PARTICIPANT_DEFAULT : FIRN_PARTICIPANT_SAFE_AT_ALLOCATION,

      .get_count = get_foreign_count,
      .ref = ref_foreign,
      .unref = (GDestroyNotify) thing_unref,
      .traverse = (void (*) (gpointer, FirnVisitor *)) traverse,
      .unlink = unlink_stage,
    };

  for_each_seed (10000, run_program);
  g_assert_cmpuint (stats ().objects_made, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/model/random-programs", test_random_programs);
  return g_test_run ();
}

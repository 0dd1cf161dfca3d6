/* SPDX-License-Identifier: MIT */

/* Random programs of GObjects, stock and native objects, handlers and containers, against a naive
 * model. Whatever the model can reach must be whole at every moment [proof], and once the collector
 * has finished nothing else may be left. */

#include "firn-gobject-test.h"

#define N_ROOTS 3
#define MAX_OBJECTS 48
#define N_OPERATIONS 300
#define NONE (-1)

typedef enum
{
  FIELD,
  OTHER_FIELD,
  HANDLER,
  DATA,
  ARRAY,
  KEPT_FIELD, /* only to an older object, so that no cycle is unbreakable */
  DESTROY_HANDLER,
  SHARED_PAYLOAD,
  TABLE,
  LIST,
  STORE,
  CALLBACK,
  N_WAYS,
} Way;

typedef enum
{
  NODE,
  STOCK,
  NATIVE,
} Kind;

typedef struct
{
  gpointer object;
  Kind kind;
  int edges[N_WAYS];
  gulong handlers[N_WAYS + 1];
  GWeakRef weak_ref;
  gboolean is_reached;
} Record;

static struct
{
  GRand *random;
  Way n_ways;
  Record records[MAX_OBJECTS];
  int n_records;
  int roots[N_ROOTS];
  int reached[MAX_OBJECTS];
  int n_reached;
  gpointer last_called_with;
} model;

static int
pick (int n)
{
  return g_rand_int_range (model.random, 0, n);
}

static gpointer
get_object (int id)
{
  return id != NONE ? model.records[id].object : NULL;
}

/* The ways to hold an object. */

static gboolean
has_way (const Record *record, Way way)
{
  return record->kind == NODE ||
         (record->kind == NATIVE ? way == FIELD : way == HANDLER || way == DATA);
}

static void
note_call (gpointer data)
{
  model.last_called_with = data;
}

static void
note_block_call (Block *block)
{
  note_call (block->captured);
}

static const char *
get_signal (const Record *record, Way way)
{
  if (record->kind == STOCK)
    return "notify";

  return way == HANDLER ? "poke" : way == DESTROY_HANDLER ? "destroy" : "notify";
}

static gpointer
read_store (const Node *node)
{
  GListStore *store = node->queue.length > 0 ? node->queue.head->data : NULL;
  g_autoptr (GObject) item = store != NULL ? g_list_model_get_item (G_LIST_MODEL (store), 0) : NULL;

  return item;
}

static gpointer
read_edge (const Record *record, Way way)
{
  Node *node = record->object;

  switch (way)
    {
    case FIELD:
      return record->kind == NATIVE ? ((Holder *) record->object)->object : node->next;
    case OTHER_FIELD:
      return node->other;
    case KEPT_FIELD:
      return node->kept;
    case DATA:
      return g_object_get_data (record->object, "key");
    case ARRAY:
      return node->array->len > 0 ? node->array->pdata[0] : NULL;
    case TABLE:
      return g_hash_table_lookup (node->by_name, "key");
    case LIST:
      return g_list_nth_data (node->list, 0);
    case STORE:
      return read_store (node);
    case CALLBACK:
      return node->callback_data;
    default:
      model.last_called_with = NULL;
      if (record->handlers[way] != 0)
        g_signal_emit_by_name (node, get_signal (record, way), NULL);
      return model.last_called_with;
    }
}

static void
replace (gpointer field, gpointer target)
{
  gpointer old = *(gpointer *) field;

  *(gpointer *) field = target;
  release_element (old);
}

static void
write_handler (Record *record, Way way, gpointer target)
{
  gboolean is_shared = way == SHARED_PAYLOAD;
  gpointer data = is_shared && target != NULL ? block_new (target, 2) : target;

  for (int i = 0; i <= is_shared; i++)
    {
      gulong *id = &record->handlers[i == 0 ? way : N_WAYS];

      g_clear_signal_handler (id, record->object);
      if (target != NULL)
        *id = firn_signal_connect_data (
            record->object, get_signal (record, way),
            is_shared ? G_CALLBACK (note_block_call) : G_CALLBACK (note_call), data,
            AS_NOTIFY (is_shared ? block_unref : firn_any_unref), G_CONNECT_SWAPPED);
    }
}

static void
write_container (Node *node, Way way, gpointer target)
{
  if (way == ARRAY)
    g_ptr_array_set_size (node->array, 0);
  else if (way == TABLE)
    g_hash_table_remove_all (node->by_name);
  else if (way == LIST)
    g_clear_list (&node->list, firn_any_unref);
  else
    g_queue_clear_full (&node->queue, g_object_unref);

  if (target == NULL)
    return;

  if (way == ARRAY)
    g_ptr_array_add (node->array, target);
  else if (way == TABLE)
    g_hash_table_insert (node->by_name, g_strdup ("key"), target);
  else if (way == LIST)
    node->list = g_list_append (NULL, target);
  else
    {
      g_queue_push_head (&node->queue, g_list_store_new (G_TYPE_OBJECT));
      g_list_store_append (node->queue.head->data, target);
      g_object_unref (target);
    }
}

/* Takes over the reference. */
static void
write_edge (Record *record, Way way, gpointer target)
{
  Node *node = record->object;

  if (record->kind == NATIVE)
    replace (&((Holder *) record->object)->object, target);
  else if (way == FIELD || way == OTHER_FIELD || way == KEPT_FIELD)
    replace (way == FIELD ? &node->next : way == KEPT_FIELD ? &node->kept : &node->other, target);
  else if (way == DATA)
    firn_gobject_set_data_full (record->object, "key", target,
                                target != NULL ? firn_any_unref : NULL);
  else if (way == CALLBACK)
    node_set_callback (node, target, firn_any_unref);
  else if (way == HANDLER || way == DESTROY_HANDLER || way == SHARED_PAYLOAD)
    write_handler (record, way, target);
  else
    write_container (node, way, target);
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
    reach (model.roots[i]);
  for (int i = 0; i < model.n_reached; i++)
    for (Way way = 0; way < N_WAYS; way++)
      reach (model.records[model.reached[i]].edges[way]);
}

static gboolean
is_alive (Record *record)
{
  g_autoptr (GObject) object = g_weak_ref_get (&record->weak_ref);

  return object != NULL;
}

static void
check_reachable (void)
{
  find_reachable ();

  for (int i = 0; i < model.n_reached; i++)
    {
      Record *record = &model.records[model.reached[i]];

      if (record->kind == NATIVE)
        check (!firn_object_is_condemned (record->object));
      else
        check (is_alive (record) && !firn_gobject_is_condemned (record->object));

      for (Way way = 0; way < model.n_ways; way++)
        if (has_way (record, way))
          check (read_edge (record, way) == get_object (record->edges[way]));
    }
}

static void
check_nothing_else_is_left (void)
{
  guint n_natives = 0;

  check_reachable ();
  for (int id = 0; id < model.n_records; id++)
    if (model.records[id].kind == NATIVE)
      n_natives += model.records[id].is_reached;
    else
      check (is_alive (&model.records[id]) == model.records[id].is_reached);

  check (stats ().objects_alive == n_natives);
}

/* The program. A slot is a root, or a way in which something reachable holds another. */

typedef struct
{
  int holder;
  int place;
} Slot;

static Slot
pick_slot (void)
{
  Slot slot = { NONE, pick (N_ROOTS) };

  find_reachable ();
  if (model.n_reached == 0 || pick (5) == 0)
    return slot;

  slot.holder = model.reached[pick (model.n_reached)];
  for (int i = 0; i < 20; i++)
    if (has_way (&model.records[slot.holder], slot.place = pick (model.n_ways)))
      return slot;

  return (Slot){ NONE, 0 };
}

static int *
get_content (Slot slot)
{
  return slot.holder != NONE ? &model.records[slot.holder].edges[slot.place]
                             : &model.roots[slot.place];
}

static gboolean
can_hold (Slot slot, int id)
{
  if (slot.holder == NONE || id == NONE)
    return TRUE;

  return slot.place == KEPT_FIELD ? id < slot.holder
                                  : slot.place != STORE || model.records[id].kind != NATIVE;
}

/* Takes over a reference. */
static void
store (Slot slot, int id)
{
  int old = *get_content (slot);

  if (!can_hold (slot, id))
    {
      firn_any_unref (get_object (id));
      return;
    }

  *get_content (slot) = id;
  if (slot.holder == NONE)
    release_element (get_object (old));
  else
    write_edge (&model.records[slot.holder], slot.place, get_object (id));
}

static int
hold (int id)
{
  if (id != NONE)
    firn_any_ref (get_object (id));

  return id;
}

static void
create (void)
{
  Record *record = &model.records[model.n_records];
  Slot slot = pick_slot ();

  if (model.n_records == MAX_OBJECTS)
    return;

  record->kind = model.n_ways > HANDLER && pick (3) == 0 ? STOCK + pick (2) : NODE;
  record->object =
      record->kind == NATIVE
          ? (gpointer) holder_new ()
          : g_object_new (record->kind == NODE ? node_get_type () : G_TYPE_OBJECT, NULL);
  memset (record->edges, NONE, sizeof record->edges);
  g_weak_ref_init (&record->weak_ref, record->kind != NATIVE ? record->object : NULL);
  store (slot, model.n_records++);
}

static void
copy (void)
{
  Slot to = pick_slot ();

  store (to, hold (*get_content (pick_slot ())));
}

/* The count ends as it began, so nothing shows that the graph has changed. */
static void
move (void)
{
  Slot from = pick_slot (), to = pick_slot ();

  if (*get_content (to) != NONE || *get_content (from) == NONE ||
      !can_hold (to, *get_content (from)))
    return;

  hold (from.holder);
  store (to, hold (*get_content (from)));
  store (from, NONE);
  release_element (get_object (from.holder));
}

static void
clear_slot (void)
{
  Slot slot = pick (2) ? (Slot){ NONE, pick (N_ROOTS) } : pick_slot ();

  store (slot, NONE);
}

static void
run_steps (void)
{
  if (pick (4) == 0)
    firn_request_collection (pick (3));

  firn_run_steps (1 + pick (1 << pick (9)));
}

static void
settle (void)
{
  if (pick (2) == 0)
    firn_collect ();
  else
    {
      run_slices ();
      run_collection (FIRN_COLLECTION_FULL, 1 + pick (50));
    }

  check_nothing_else_is_left ();
}

static void
run_program (GRand *random)
{
  static const GTestFunc operations[] = { create,     create,    copy,      copy,      copy,
                                          move,       move,      move,      move,      move,
                                          clear_slot, run_steps, run_steps, run_steps, run_steps };

  memset (&model, 0, sizeof model);
  memset (model.roots, NONE, sizeof model.roots);
  model.random = random;
  model.n_ways = 1 + pick (N_WAYS);

  for (int i = 1; i <= N_OPERATIONS; i++)
    {
      operations[pick (G_N_ELEMENTS (operations))]();
      check_reachable ();
      if (i % 100 == 0)
        settle ();
    }

  for (int i = 0; i < N_ROOTS; i++)
    store ((Slot){ NONE, i }, NONE);

  settle ();
  check (stats ().things_tracked == 0);
}

static void
test_random_programs (void)
{
  for_each_seed (2000, run_program);
  g_assert_cmpuint (stats ().groups_unlinked, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/model/random-programs", test_random_programs);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* Random edits against a naive model, with steps of the collector between any two. In the model a
 * node reaches its parent, its children, its document and its user data, which is another node. */

#include "firn-dom-test.h"

#define N_ROOTS 4
#define MAX_NODES 48
#define N_OPERATIONS 300
#define NONE (-1)

typedef struct
{
  FirnDomNode *node; /* may dangle unless the model reaches it */
  FirnWeakRef *weak_ref;
  int parent, document, user_data;
  guint order; /* among its siblings */
  gboolean is_in_use, is_reachable;
} Record;

static struct
{
  GRand *random;
  Record records[MAX_NODES];
  int n_records;
  int roots[N_ROOTS];
  guint next_order;
} model;

static int
pick (int n)
{
  return g_rand_int_range (model.random, 0, n);
}

static FirnDomNode *
get_node (int id)
{
  return id != NONE ? model.records[id].node : NULL;
}

static gboolean
reach (int id)
{
  if (id == NONE || model.records[id].is_reachable)
    return FALSE;

  return model.records[id].is_reachable = TRUE;
}

static void
find_reachable (void)
{
  gboolean has_grown = TRUE;

  for (int id = 0; id < model.n_records; id++)
    model.records[id].is_reachable = model.records[id].is_in_use;
  for (int i = 0; i < N_ROOTS; i++)
    reach (model.roots[i]);

  while (has_grown)
    {
      has_grown = FALSE;
      for (int id = 0; id < model.n_records; id++)
        {
          const Record *record = &model.records[id];

          if (record->is_reachable)
            has_grown |=
                reach (record->parent) + reach (record->document) + reach (record->user_data) > 0;
          else if (record->parent != NONE && model.records[record->parent].is_reachable)
            has_grown |= reach (id);
        }
    }
}

/* The child of a parent that comes next after an order, going one way or the other. */
static FirnDomNode *
find_child (int parent, gint64 after, gint64 direction)
{
  int best = NONE;

  for (int id = 0; parent != NONE && id < model.n_records; id++)
    if (model.records[id].parent == parent &&
        model.records[id].order * direction > after * direction &&
        (best == NONE ||
         model.records[id].order * direction < model.records[best].order * direction))
      best = id;

  return get_node (best);
}

static int
get_root (int id)
{
  while (model.records[id].parent != NONE)
    id = model.records[id].parent;

  return id;
}

/* Returns how many nodes are reachable. */
static guint
check_reachable (void)
{
  guint n_reachable = 0;

  find_reachable ();
  for (int id = 0; id < model.n_records; id++)
    {
      const Record *record = &model.records[id];

      if (!record->is_reachable)
        continue;

      n_reachable++;
      check (firn_dom_node_get_parent (record->node) == get_node (record->parent));
      check (firn_dom_node_get_root (record->node) == get_node (get_root (id)));
      check (firn_dom_node_get_document (record->node) == get_node (record->document));
      check (firn_dom_node_get_user_data (record->node) == get_node (record->user_data));
      check (firn_dom_node_get_first_child (record->node) == find_child (id, -1, 1));
      check (firn_dom_node_get_last_child (record->node) == find_child (id, G_MAXUINT, -1));
      check (firn_dom_node_get_next_sibling (record->node) ==
             find_child (record->parent, record->order, 1));
      check (firn_dom_node_get_previous_sibling (record->node) ==
             find_child (record->parent, record->order, -1));
      check (record->document == id ||
             g_strcmp0 (firn_dom_node_get_name (record->node), "element") == 0);
    }

  return n_reachable;
}

static int
pick_reachable (void)
{
  for (int tries = 0; tries < 20 && model.n_records > 0; tries++)
    {
      int id = pick (model.n_records);

      if (model.records[id].is_reachable)
        return id;
    }

  return NONE;
}

/* Takes over a reference to the node. */
static void
set_root (int root, int id)
{
  FirnDomNode *old = get_node (model.roots[root]);

  model.roots[root] = id;
  firn_clear (&old);
}

static void
create (int near, int other)
{
  int id = model.n_records;
  int document = near != NONE && pick (10) != 0 ? model.records[near].document : id;
  FirnDomNode *node;

  if (id == MAX_NODES)
    return;

  node = document == id ? firn_dom_node_new_document ()
                        : firn_dom_node_create_element (get_node (document), NULL, "element", NULL);
  model.records[model.n_records++] =
      (Record){ node, firn_weak_ref_new (node), NONE, document, NONE, 0, FALSE, FALSE };
  set_root (pick (N_ROOTS), id);
}

static gboolean
may_append (int parent, int id)
{
  FirnDomNode *only_child = find_child (parent, -1, 1);

  for (int ancestor = parent; ancestor != NONE; ancestor = model.records[ancestor].parent)
    if (ancestor == id)
      return FALSE;

  return model.records[id].document != id && (model.records[parent].document != parent ||
                                              only_child == NULL || only_child == get_node (id));
}

static void
append (int parent, int id)
{
  if (parent == NONE || id == NONE)
    return;

  check (firn_dom_node_append_child (get_node (parent), get_node (id), NULL) ==
         may_append (parent, id));
  if (!may_append (parent, id))
    return;

  model.records[id].parent = parent;
  model.records[id].order = model.next_order++;
  for (int each = 0; each < model.n_records; each++)
    if (get_root (each) == get_root (parent))
      model.records[each].document = model.records[parent].document;
}

static void
remove_node (int id, int other)
{
  if (id == NONE)
    return;

  firn_dom_node_remove (get_node (id));
  model.records[id].parent = NONE;
}

static void
set_user_data (int id, int other)
{
  if (id == NONE)
    return;

  model.records[id].user_data = pick (4) != 0 ? other : NONE;
  firn_dom_node_set_user_data (get_node (id), get_node (model.records[id].user_data));
}

static void
hold (int id, int other)
{
  if (id != NONE)
    firn_dom_node_ref (get_node (id));
  set_root (pick (N_ROOTS), id);
}

static void
upgrade (int near, int other)
{
  int id = model.n_records > 0 ? pick (model.n_records) : NONE;
  FirnDomNode *node = id != NONE ? firn_weak_ref_get (model.records[id].weak_ref) : NULL;

  check (node == get_node (id) || (node == NULL && !model.records[id].is_reachable));
  set_root (pick (N_ROOTS), node != NULL ? id : NONE);
}

static void
set_in_use (int id, gboolean in_use)
{
  model.records[id].is_in_use = in_use;
  firn_dom_node_set_in_use (get_node (id), in_use);
}

static void
vouch (int id, int other)
{
  if (id != NONE && pick (2) == 0)
    set_in_use (model.records[id].document, pick (3) == 0);
  else if (id != NONE)
    firn_dom_node_mark_alive (get_node (id));
}

static void
run_steps (int id, int other)
{
  if (pick (4) == 0)
    firn_request_collection (pick (3));

  firn_run_steps (1 + pick (1 << pick (7)));
}

/* The library makes a suspect wherever it moves a reference, so no full collection is needed. */
static void
settle (void)
{
  run_slices ();
  check (dom_stats ().nodes_alive == check_reachable ());
}

static void
run_program (GRand *random)
{
  static void (*const operations[]) (int, int) = {
    create,        create, append,  append, append,    append,    remove_node, set_user_data,
    set_user_data, hold,   upgrade, vouch,  run_steps, run_steps, run_steps,
  };

  memset (&model, 0, sizeof model);
  memset (model.roots, NONE, sizeof model.roots);
  model.random = random;

  for (int i = 1; i <= N_OPERATIONS; i++)
    {
      int first = pick_reachable ();
      int second = pick_reachable ();

      operations[pick (G_N_ELEMENTS (operations))](first, second);
      check_reachable ();
      if (i % 100 == 0)
        settle ();
    }

  for (int id = 0; id < model.n_records; id++)
    if (model.records[id].is_in_use)
      set_in_use (id, FALSE);
  for (int id = 0; id < model.n_records; id++)
    firn_clear (&model.records[id].weak_ref);
  for (int i = 0; i < N_ROOTS; i++)
    set_root (i, NONE);

  settle ();
  check (stats ().objects_alive == 0);
}

static void
test_random_edits (void)
{
  for_each_seed (2000, run_program);
  g_assert_cmpuint (dom_stats ().nodes_made, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/model/random-edits", test_random_edits);
  return g_test_run ();
}

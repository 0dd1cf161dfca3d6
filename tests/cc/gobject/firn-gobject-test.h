/* SPDX-License-Identifier: MIT */

/* What the GObject tests share: a class with a field of every kind. */

#pragma once

#include "firn-test.h"

#include <gio/gio.h>

typedef struct _Node Node;

struct _Node
{
  GObject parent_instance;
  gpointer next, other, kept;
  GPtrArray *array;
  GList *list;
  GSList *slist;
  GQueue queue;
  GHashTable *by_name, *set;
  GValue value;
  GCallback callback;
  gpointer callback_data;
  GDestroyNotify callback_destroy;

  void (*on_dispose) (Node *node);
  guint n_pokes;
  int id;
};

typedef GObjectClass NodeClass;

typedef struct
{
  gpointer secret;
} NodePrivate;

static GType node_get_type (void);
G_DEFINE_TYPE_WITH_PRIVATE (Node, node, G_TYPE_OBJECT)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Node, g_object_unref)

static int n_nodes;

#define assert_nodes(n) g_assert_cmpint (g_atomic_int_get (&n_nodes), ==, n)

static inline void
release_element (gpointer object)
{
  if (object != NULL)
    firn_any_unref (object);
}

static inline void
node_set_callback (Node *node, gpointer data, GDestroyNotify destroy)
{
  GDestroyNotify old_destroy = node->callback_destroy;
  gpointer old_data = node->callback_data;

  node->callback = data != NULL ? G_CALLBACK (abort) : NULL;
  node->callback_data = data;
  node->callback_destroy = data != NULL ? destroy : NULL;
  if (old_destroy != NULL)
    old_destroy (old_data);
}

/* As ordinary dispose code does, it takes its containers to be there. */
static void
node_dispose (GObject *object)
{
  Node *node = (Node *) object;

  if (node->on_dispose != NULL)
    node->on_dispose (node);

  g_clear_pointer (&node->next, firn_any_unref);
  g_clear_pointer (&node->other, firn_any_unref);
  g_clear_pointer (&node->kept, firn_any_unref);
  g_clear_pointer (&((NodePrivate *) node_get_instance_private (node))->secret, firn_any_unref);
  g_ptr_array_set_size (node->array, 0);
  g_clear_list (&node->list, firn_any_unref);
  g_clear_slist (&node->slist, firn_any_unref);
  g_queue_clear_full (&node->queue, firn_any_unref);
  g_hash_table_remove_all (node->by_name);
  g_hash_table_remove_all (node->set);
  g_value_unset (&node->value);
  node_set_callback (node, NULL, NULL);

  g_signal_emit_by_name (node, "destroy");
  G_OBJECT_CLASS (node_parent_class)->dispose (object);
}

static void
node_finalize (GObject *object)
{
  Node *node = (Node *) object;

  g_ptr_array_unref (node->array);
  g_hash_table_unref (node->by_name);
  g_hash_table_unref (node->set);
  g_atomic_int_add (&n_nodes, -1);
  G_OBJECT_CLASS (node_parent_class)->finalize (object);
}

static void
node_class_init (NodeClass *klass)
{
  firn_class_owns_object (klass, Node, next);
  firn_class_owns_object (klass, Node, other);
  firn_class_keeps_object (klass, Node, kept);
  firn_class_owns_ptr_array (klass, Node, array);
  firn_class_owns_list (klass, Node, list);
  firn_class_owns_slist (klass, Node, slist);
  firn_class_owns_queue (klass, Node, queue);
  firn_class_owns_hash_values (klass, Node, by_name);
  firn_class_owns_hash_keys (klass, Node, set);
  firn_class_owns_value (klass, Node, value);
  firn_class_owns_callback (klass, Node, callback, callback_data, callback_destroy);
  firn_class_owns_object (klass, NodePrivate, secret);

  klass->dispose = node_dispose;
  klass->finalize = node_finalize;
  g_signal_new ("poke", node_get_type (), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("destroy", node_get_type (), G_SIGNAL_RUN_CLEANUP, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
}

static void
node_init (Node *node)
{
  node->array = g_ptr_array_new_with_free_func (release_element);
  node->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, firn_any_unref);
  node->set = g_hash_table_new_full (NULL, NULL, firn_any_unref, NULL);
  g_atomic_int_inc (&n_nodes);
}

static inline Node *
node_new (void)
{
  return g_object_new (node_get_type (), NULL);
}

/* Returns a reference to one member of a ring. */
static inline Node *
make_node_ring (guint size)
{
  Node *first = node_new ();
  Node *last = first;

  for (guint i = 1; i < size; i++)
    last = last->next = node_new ();

  last->next = g_object_ref (first);
  return first;
}

static inline void
count_poke (gpointer emitter, Node *node)
{
  node->n_pokes++;
}

static inline void
poke (gpointer node)
{
  g_signal_emit_by_name (node, "poke");
}

typedef struct
{
  FirnObject base;
  GObject *object;
} Holder;

FIRN_DEFINE_CLASS (Holder, holder, FIRN_GOBJECT_REF (object))

#define AS_NOTIFY(function) ((GClosureNotify) (GCallback) (function))

/* Counted closure data, as Vala makes it. */
typedef struct
{
  guint count;
  gpointer captured;
} Block;

static inline void
block_unref (gpointer data)
{
  Block *block = data;

  if (--block->count > 0)
    return;

  firn_any_unref (block->captured);
  g_free (block);
}

static inline gsize
block_get_count (gpointer block)
{
  return ((Block *) block)->count;
}

static inline void
block_traverse (gpointer block, FirnVisitor *visitor)
{
  firn_visitor_add_object (visitor, ((Block *) block)->captured, "captured", FIRN_EDGE_DEFAULT);
}

/* Takes over the reference. */
static inline Block *
block_new (gpointer captured, guint count)
{
  firn_add_payload_type ("Block", block_unref, block_get_count, block_traverse);
  return g_memdup2 (&(Block){ count, captured }, sizeof (Block));
}

static inline gboolean
raise_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
  return G_SOURCE_REMOVE;
}

/* Sleeps in the loop until only so many nodes are left. The deadline only keeps a failure short. */
static inline void
run_loop_until_nodes (int n)
{
  gboolean is_late = FALSE;
  guint deadline = g_timeout_add_seconds (120, raise_flag, &is_late);

  while (g_atomic_int_get (&n_nodes) > n && !is_late)
    g_main_context_iteration (NULL, TRUE);

  assert_nodes (n);
  g_source_remove (deadline);
}

static inline void
run_and_check_for_leftovers (gconstpointer function)
{
  ((GTestFunc) function) ();
  firn_collect ();
  assert_nodes (0);
  assert_alive (0);
  g_assert_cmpuint (stats ().things_tracked, ==, 0);
}

/* These run on the first thread, which is the one that collects GObjects. */
static inline void
add_gobject_test (const char *path, GTestFunc function)
{
  g_test_add_data_func (path, (gconstpointer) function, run_and_check_for_leftovers);
}

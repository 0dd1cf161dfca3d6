/* SPDX-License-Identifier: MIT */

#include "tree/firn-dom-node-private.h"

/* Each costs a move of the array, so past this many the rest is one change. */
#define MAX_CHANGES 64

/**
 * FirnDomChildList:
 *
 * A node's children, as a `GListModel` of [class@Item]s. It follows edits from the main loop, as an observer does, and
 * so never changes in the middle of one. A child keeps its item while it stays in its place.
 */
struct _FirnDomChildList
{
  GObject parent_instance;
  FirnDomNode *parent;
  FirnDomShow show;
  FirnDomObserver *observer;
  GPtrArray *nodes;
  GHashTable *items; /* by node; those that have been asked for */
  guint n_updates;   /* that are due */
};

static void init_list_model (GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (FirnDomChildList,
                               firn_dom_child_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model))

static GType
get_item_type (GListModel *model)
{
  return FIRN_DOM_TYPE_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return FIRN_DOM_CHILD_LIST (model)->nodes->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  FirnDomChildList *self = FIRN_DOM_CHILD_LIST (model);
  FirnDomNode *node = position < self->nodes->len ? self->nodes->pdata[position] : NULL;

  if (node == NULL)
    return NULL;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  if (!g_hash_table_contains (self->items, node))
    g_hash_table_insert (self->items, node, firn_dom_item_new (node));

  return g_object_ref (g_hash_table_lookup (self->items, node));
}

static void
init_list_model (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

/* On another thread, the observer is left to find that the list has gone. */
static void
finalize (GObject *object)
{
  FirnDomChildList *self = FIRN_DOM_CHILD_LIST (object);

  if (self->observer != NULL && firn_claim (self->observer))
    firn_dom_observer_disconnect (self->observer);

  g_clear_pointer (&self->observer, firn_object_unref);
  g_clear_pointer (&self->parent, firn_object_unref);
  g_ptr_array_unref (self->nodes);
  g_hash_table_unref (self->items);
  G_OBJECT_CLASS (firn_dom_child_list_parent_class)->finalize (object);
}

static void
firn_dom_child_list_class_init (FirnDomChildListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  firn_class_keeps_object (klass, FirnDomChildList, parent);
  firn_class_keeps_object (klass, FirnDomChildList, observer);
  firn_class_owns_ptr_array (klass, FirnDomChildList, nodes);
  firn_class_owns_hash_values (klass, FirnDomChildList, items);
}

static void
firn_dom_child_list_init (FirnDomChildList *self)
{
  self->nodes = g_ptr_array_new_with_free_func (firn_object_unref);
  self->items = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
}

static GPtrArray *
list_children (const FirnDomChildList *self)
{
  GPtrArray *children = g_ptr_array_new_with_free_func (firn_object_unref);

  for (FirnDomNode *child = firn_dom_first_child (self->parent); child != NULL; child = child->next)
    if (firn_dom_is_one_of (child, self->show << 1))
      g_ptr_array_add (children, firn_ref (child));

  return children;
}

/* The new nodes are those at the same place in `wanted`. An item's dispose may look at the list, so they go last. */
static void
splice (FirnDomChildList *self,
        guint position,
        guint n_removed,
        const GPtrArray *wanted,
        guint n_added)
{
  g_autoptr (GPtrArray) removed = g_ptr_array_new_with_free_func (firn_any_unref);
  GPtrArray *nodes = self->nodes;
  guint n_after = nodes->len - position - n_removed;

  for (guint i = position; i < position + n_removed; i++)
    {
      gpointer item;

      if (g_hash_table_steal_extended (self->items, nodes->pdata[i], NULL, &item))
        g_ptr_array_add (removed, item);
      g_ptr_array_add (removed, nodes->pdata[i]);
    }

  g_ptr_array_set_size (nodes, (int) MAX (nodes->len, position + n_added + n_after));
  memmove (nodes->pdata + position + n_added, nodes->pdata + position + n_removed,
           n_after * sizeof (gpointer));
  nodes->len = position + n_added + n_after;
  for (guint i = position; i < position + n_added; i++)
    nodes->pdata[i] = firn_ref (wanted->pdata[i]);

  g_list_model_items_changed (G_LIST_MODEL (self), position, n_removed, n_added);
}

static GHashTable *
make_set (const GPtrArray *nodes, guint start, guint n_at_end)
{
  GHashTable *set = g_hash_table_new (NULL, NULL);

  for (guint i = start; i + n_at_end < nodes->len; i++)
    g_hash_table_add (set, nodes->pdata[i]);

  return set;
}

static guint
count_absent (const GPtrArray *nodes, guint start, guint n_at_end, GHashTable *set)
{
  guint end = start;

  while (end + n_at_end < nodes->len && !g_hash_table_contains (set, nodes->pdata[end]))
    end++;

  return end - start;
}

static guint
skip_equal (const GPtrArray *a, const GPtrArray *b, guint position, guint n_at_end)
{
  while (position + n_at_end < MIN (a->len, b->len) && a->pdata[position] == b->pdata[position])
    position++;

  return position;
}

/* A node that has moved is removed, and added again where it now is. */
static void
change_into (FirnDomChildList *self, const GPtrArray *wanted)
{
  const GPtrArray *nodes = self->nodes;
  guint position = skip_equal (nodes, wanted, 0, 0), n_at_end = 0;
  g_autoptr (GHashTable) present = NULL;
  g_autoptr (GHashTable) staying = NULL;

  while (position + n_at_end < MIN (nodes->len, wanted->len) &&
         nodes->pdata[nodes->len - 1 - n_at_end] == wanted->pdata[wanted->len - 1 - n_at_end])
    n_at_end++;

  present = make_set (nodes, position, n_at_end);
  staying = make_set (wanted, position, n_at_end);
  for (guint n_changes = 1; position + n_at_end < MAX (nodes->len, wanted->len); n_changes++)
    {
      guint n_removed = count_absent (nodes, position, n_at_end, staying),
            n_added = count_absent (wanted, position, n_at_end, present);

      if (n_changes == MAX_CHANGES)
        {
          n_removed = nodes->len - position - n_at_end;
          n_added = wanted->len - position - n_at_end;
        }
      else if (n_removed + n_added == 0)
        n_removed = g_hash_table_remove (present, nodes->pdata[position]);

      splice (self, position, n_removed, wanted, n_added);
      position = skip_equal (nodes, wanted, position + n_added, n_at_end);
    }
}

/* A handler that runs the loop could bring it here again, so it goes on until nothing is left to do. */
static void
follow_edits (FirnDomObserver *observer, GPtrArray *mutations, gpointer weak_ref)
{
  g_autoptr (FirnDomChildList) self = firn_gobject_weak_ref_get (weak_ref);

  if (self == NULL)
    firn_dom_observer_disconnect (observer);
  if (self == NULL || ++self->n_updates > 1)
    return;

  for (; self->n_updates > 0; self->n_updates--)
    {
      g_autoptr (GPtrArray) wanted = list_children (self);

      change_into (self, wanted);
    }
}

static void
free_weak_ref (gpointer weak_ref)
{
  g_weak_ref_clear (weak_ref);
  g_free (weak_ref);
}

/**
 * firn_dom_child_list_new:
 * @parent: a node
 * @show: the kinds of child to list
 *
 * Makes a list, which holds the node. This is a safe point.
 *
 * Returns: (transfer full): the list
 */
FirnDomChildList *
firn_dom_child_list_new (FirnDomNode *parent, FirnDomShow show)
{
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();
  FirnDomChildList *self;
  GWeakRef *weak_ref;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (parent), NULL);

  self = g_object_new (FIRN_DOM_TYPE_CHILD_LIST, NULL);
  self->parent = firn_ref (parent);
  self->show = show;
  g_ptr_array_extend_and_steal (self->nodes, list_children (self));

  weak_ref = g_new (GWeakRef, 1);
  g_weak_ref_init (weak_ref, self);
  self->observer = firn_dom_observer_new (follow_edits, weak_ref, free_weak_ref);
  firn_dom_observer_observe (self->observer, parent, FIRN_DOM_OBSERVE_CHILD_LIST);
  return self;
}

/* SPDX-License-Identifier: MIT */

#include "tree/firn-dom-node-private.h"

/**
 * FirnDomItem:
 *
 * A GObject that holds a node, for where only a GObject will do, as in a `GListModel`.
 */
struct _FirnDomItem
{
  GObject parent_instance;
  FirnDomNode *node;
};

G_DEFINE_FINAL_TYPE (FirnDomItem, firn_dom_item, G_TYPE_OBJECT)

static void
finalize (GObject *object)
{
  g_clear_pointer (&FIRN_DOM_ITEM (object)->node, firn_dom_node_unref);
  G_OBJECT_CLASS (firn_dom_item_parent_class)->finalize (object);
}

static void
firn_dom_item_class_init (FirnDomItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  firn_class_keeps_object (klass, FirnDomItem, node);
}

static void
firn_dom_item_init (FirnDomItem *self)
{
}

/**
 * firn_dom_item_new:
 * @node: a node
 *
 * Makes an item.
 *
 * Returns: (transfer full): the item
 */
FirnDomItem *
firn_dom_item_new (FirnDomNode *node)
{
  FirnDomItem *self;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  self = g_object_new (FIRN_DOM_TYPE_ITEM, NULL);
  self->node = firn_ref (node);
  return self;
}

/**
 * firn_dom_item_get_node:
 * @item: an item
 *
 * Gets the node.
 *
 * Returns: (transfer none): the node
 */
FirnDomNode *
firn_dom_item_get_node (FirnDomItem *item)
{
  g_return_val_if_fail (FIRN_DOM_IS_ITEM (item) && FIRN_DOM_IS_THIS_THREADS (item->node), NULL);

  return item->node;
}

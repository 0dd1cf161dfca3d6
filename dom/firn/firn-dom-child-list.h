/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-iterator.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_CHILD_LIST (firn_dom_child_list_get_type ())
#define FIRN_DOM_TYPE_ITEM (firn_dom_item_get_type ())

FIRN_API
G_DECLARE_FINAL_TYPE (FirnDomChildList, firn_dom_child_list, FIRN_DOM, CHILD_LIST, GObject)
FIRN_API
G_DECLARE_FINAL_TYPE (FirnDomItem, firn_dom_item, FIRN_DOM, ITEM, GObject)

FIRN_API FirnDomChildList *firn_dom_child_list_new (FirnDomNode *parent, FirnDomShow show);

FIRN_API FirnDomItem *firn_dom_item_new (FirnDomNode *node);
FIRN_API FirnDomNode *firn_dom_item_get_node (FirnDomItem *item);

G_END_DECLS

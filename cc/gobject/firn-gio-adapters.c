/* SPDX-License-Identifier: MIT */

/* What GIO's containers own, from gliststore.c, gsimpleactiongroup.c and gmenu.c. */

#include "gobject/firn-layout-private.h"
#include "gobject/firn-type-private.h"

static void
traverse_list_store (gpointer store, FirnVisitor *visitor)
{
  GSequence *items = firn_list_store_get_items (store);
  gsize end = items != NULL ? firn_visitor_clip (visitor, g_sequence_get_length (items)) : 0;
  GSequenceIter *iter = NULL;

  for (gsize i = visitor->window.first; i < end; i++)
    {
      iter =
          iter != NULL ? g_sequence_iter_next (iter) : g_sequence_get_iter_at_pos (items, (int) i);
      firn_visitor_add_object (visitor, g_sequence_get (iter), "items", FIRN_EDGE_DEFAULT);
    }
}

/* One change, so that the store's handlers run once, when it is over. */
static void
unlink_list_store (gpointer store)
{
  g_autoptr (GPtrArray) staying = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_items = g_list_model_get_n_items (store);

  for (guint i = 0; i < n_items; i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (store, i);

      if (!firn_gobject_is_condemned (item))
        g_ptr_array_add (staying, g_steal_pointer (&item));
    }

  g_list_store_splice (store, 0, n_items, staying->pdata, staying->len);
}

/* A subclass may answer for actions that it does not own, so these are the base class's methods. */
static gpointer
get_base_methods (GType interface_type)
{
  return g_type_interface_peek (g_type_class_peek (G_TYPE_SIMPLE_ACTION_GROUP), interface_type);
}

static GStrv
list_actions (gpointer group)
{
  return ((GActionGroupInterface *) get_base_methods (G_TYPE_ACTION_GROUP))->list_actions (group);
}

static void
traverse_action_group (gpointer group, FirnVisitor *visitor)
{
  const GActionMapInterface *map = get_base_methods (G_TYPE_ACTION_MAP);
  g_auto (GStrv) names = list_actions (group);

  for (gsize i = 0; names[i] != NULL; i++)
    firn_visitor_add_object (visitor, map->lookup_action (group, names[i]), "actions",
                             FIRN_EDGE_DEFAULT);
}

static void
unlink_action_group (gpointer group)
{
  const GActionMapInterface *map = get_base_methods (G_TYPE_ACTION_MAP);
  g_auto (GStrv) names = list_actions (group);

  for (gsize i = 0; names[i] != NULL; i++)
    if (firn_gobject_is_condemned (map->lookup_action (group, names[i])))
      map->remove_action (group, names[i]);
}

/* An item's links are a table that it shares with each GMenuItem and menu that it was copied from
 * or to. Returns NULL for one that is shared. */
static GHashTable *
get_own_links (gpointer menu, int position)
{
  g_autoptr (GHashTable) links = NULL;

  G_MENU_MODEL_GET_CLASS (menu)->get_item_links (menu, position, &links);
  return firn_hash_table_get_facts (links).n_owners == 2 ? links : NULL;
}

static void
report_link (gpointer name, gpointer model, gpointer visitor)
{
  firn_visitor_add_object (visitor, model, "links", FIRN_EDGE_DEFAULT);
}

static void
traverse_menu (gpointer menu, FirnVisitor *visitor)
{
  for (int i = g_menu_model_get_n_items (menu); i-- > 0;)
    {
      GHashTable *links = get_own_links (menu, i);

      if (links != NULL)
        g_hash_table_foreach (links, report_link, visitor);
    }
}

static gboolean
is_condemned_link (gpointer name, gpointer model, gpointer unused)
{
  return firn_gobject_is_condemned (model);
}

static void
unlink_menu (gpointer menu)
{
  for (int i = g_menu_model_get_n_items (menu); i-- > 0;)
    {
      GHashTable *links = i < g_menu_model_get_n_items (menu) ? get_own_links (menu, i) : NULL;

      if (links != NULL && g_hash_table_find (links, is_condemned_link, NULL) != NULL)
        g_menu_remove (menu, i);
    }
}

/* By name, so that a program pays nothing for types that it never uses. */
const FirnCallbacks *
firn_gio_find_adapter (const char *type_name)
{
  static const struct
  {
    const char *type_name;
    FirnCallbacks callbacks;
  } adapters[] = {
    { "GListStore",
      { .traverse = traverse_list_store, .unlink = unlink_list_store, .heeds_window = TRUE } },
    { "GMenu", { .traverse = traverse_menu, .unlink = unlink_menu } },
    { "GSimpleActionGroup", { .traverse = traverse_action_group, .unlink = unlink_action_group } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (adapters); i++)
    if (g_str_equal (type_name, adapters[i].type_name))
      return &adapters[i].callbacks;

  return NULL;
}

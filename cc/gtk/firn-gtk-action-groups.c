/* SPDX-License-Identifier: MIT */

/* Inserted action groups. GTK has no getter, and code that Firn does not see may take a group out
 * again. But GTK listens to a group for exactly as long as it holds it (gtkactionmuxer.c), so an
 * insertion counts while the handler that came with it is connected. */

#include "firn-gtk-private.h"

typedef struct
{
  GActionGroup *group; /* weak */
  gulong gtk_handler;
} Insertion;

/* clang-format off */
static G_DEFINE_QUARK (firn-action-groups, insertions)
/* clang-format on */

static void
free_insertion (gpointer data)
{
  Insertion *insertion = data;

  g_clear_weak_pointer (&insertion->group);
  g_free (insertion);
}

static GActionGroup *
get_held_group (const Insertion *insertion)
{
  if (insertion->group == NULL ||
      !g_signal_handler_is_connected (insertion->group, insertion->gtk_handler))
    return NULL;

  return insertion->group;
}

static void
report_insertion (gpointer name, gpointer insertion, gpointer visitor)
{
  firn_visitor_add_object (visitor, get_held_group (insertion), "action-groups", FIRN_EDGE_DEFAULT);
}

void
firn_gtk_traverse_action_groups (GtkWidget *widget, FirnVisitor *visitor)
{
  GHashTable *insertions = g_object_get_qdata (G_OBJECT (widget), insertions_quark ());

  if (insertions != NULL)
    g_hash_table_foreach (insertions, report_insertion, visitor);
}

void
firn_gtk_unlink_action_groups (gpointer widget)
{
  GHashTable *insertions = g_object_get_qdata (widget, insertions_quark ());
  g_autoptr (GList) names = g_hash_table_get_keys (insertions);

  for (const GList *name = names; name != NULL; name = name->next)
    {
      const Insertion *insertion = g_hash_table_lookup (insertions, name->data);

      if (insertion != NULL && get_held_group (insertion) != NULL &&
          firn_gobject_is_condemned (insertion->group))
        gtk_widget_insert_action_group (widget, name->data, NULL);
    }
}

/* Handler ids only ever rise. */
static gulong
take_handler_id (GActionGroup *group)
{
  gulong id = g_signal_connect (group, "action-added", G_CALLBACK (take_handler_id), NULL);

  g_signal_handler_disconnect (group, id);
  return id;
}

static void
record_insertion (GtkWidget *widget, const char *name, GActionGroup *group, gulong gtk_handler)
{
  GHashTable *insertions = g_object_get_qdata (G_OBJECT (widget), insertions_quark ());
  Insertion *insertion = g_new0 (Insertion, 1);

  if (insertions == NULL)
    {
      insertions = g_hash_table_new_full (NULL, NULL, NULL, free_insertion);
      g_object_set_qdata_full (G_OBJECT (widget), insertions_quark (), insertions,
                               (GDestroyNotify) g_hash_table_unref);
    }

  g_set_weak_pointer (&insertion->group, group);
  insertion->gtk_handler = gtk_handler;
  g_hash_table_insert (insertions, (gpointer) g_intern_string (name), insertion);
  firn_gobject_track (widget);
}

/**
 * firn_gtk_widget_insert_action_group:
 * @widget: a widget
 * @name: the prefix for the group's actions
 * @group: (nullable): a group, or `NULL` to remove one
 *
 * Does what `gtk_widget_insert_action_group()` does, and records the edge.
 */
void
firn_gtk_widget_insert_action_group (GtkWidget *widget, const char *name, GActionGroup *group)
{
  gulong id_before;

  g_return_if_fail (GTK_IS_WIDGET (widget) && name != NULL);
  g_return_if_fail (group == NULL || G_IS_ACTION_GROUP (group));

  id_before = group != NULL ? take_handler_id (group) : 0;
  gtk_widget_insert_action_group (widget, name, group);

  /* GTK connects last of all. */
  for (gulong id = group != NULL ? take_handler_id (group) : 0; id > id_before; id--)
    if (g_signal_handler_is_connected (group, id))
      {
        record_insertion (widget, name, group, id);
        return;
      }
}

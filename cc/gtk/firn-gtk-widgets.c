/* SPDX-License-Identifier: MIT */

/* From gtkwidget.c, gtkwindow.c, gtkapplicationwindow.c, gtkcenterlayout.c, gtkpopover.c,
 * gtkstack.c, gtkstackswitcher.c, gtkexpander.c and gtknotebook.c. */

#include "firn-gtk-private.h"

static void
traverse_controllers (GtkWidget *widget, FirnVisitor *visitor)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0, n = g_list_model_get_n_items (controllers); i < n; i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      firn_gtk_keep (visitor, controller, "controllers");
    }
}

/* A popover is a child like any other. */
static void
traverse_widget (gpointer widget, FirnVisitor *visitor)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    firn_gtk_keep (visitor, child, "children");

  if (firn_gtk_is_audited ())
    firn_gtk_keep (visitor, gtk_widget_get_focus_child (widget), "focus-child");

  firn_gtk_keep (visitor, gtk_widget_get_layout_manager (widget), "layout-manager");
  traverse_controllers (widget, visitor);
  firn_gtk_traverse_template_children (widget, visitor);
  firn_gtk_traverse_action_groups (widget, visitor);
}

/* Its root is then on the screen, and GTK holds that. */
static gboolean
is_mapped (gpointer widget)
{
  return gtk_widget_get_mapped (widget);
}

typedef struct
{
  GtkWidget *child;
  GtkWidget *default_widget;
  GtkWidget *focus_widget;
  GtkWidget *move_focus_widget;
  GtkWindow *transient_parent;
} WindowPrivateStart;

/* A window holds the last widget that was hidden with the focus in it until its next frame, which
 * never comes if a menu item or a button has closed the window too. There is no getter. */
static GtkWidget *
get_move_focus_widget (GtkWindow *window)
{
  const WindowPrivateStart *start = firn_gtk_get_private (window, GTK_TYPE_WINDOW);

  if (start->child != gtk_window_get_child (window) ||
      start->focus_widget != gtk_window_get_focus (window) ||
      start->transient_parent != gtk_window_get_transient_for (window))
    return NULL;

  return start->move_focus_widget;
}

static void
traverse_window (gpointer window, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_window_get_focus (window), "focus-widget");
  firn_gtk_keep (visitor, get_move_focus_widget (window), "move-focus-widget");
}

/* The actions are in a group that nothing outside the window can reach, and that its dispose drops.
 * A subclass may answer for actions that it does not own, so these are the base class's methods. */
static void
traverse_application_window (gpointer window, FirnVisitor *visitor)
{
  gpointer klass = g_type_class_peek (GTK_TYPE_APPLICATION_WINDOW);
  const GActionGroupInterface *group = g_type_interface_peek (klass, G_TYPE_ACTION_GROUP);
  const GActionMapInterface *map = g_type_interface_peek (klass, G_TYPE_ACTION_MAP);
  g_auto (GStrv) names = group->list_actions (window);

  for (gsize i = 0; names[i] != NULL; i++)
    firn_gtk_keep (visitor, map->lookup_action (window, names[i]), "actions");
}

/* A header bar has one of these. */
static void
traverse_center_layout (gpointer layout, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_center_layout_get_start_widget (layout), "start-widget");
  firn_gtk_keep (visitor, gtk_center_layout_get_center_widget (layout), "center-widget");
  firn_gtk_keep (visitor, gtk_center_layout_get_end_widget (layout), "end-widget");
}

/* g_object_get() would add a reference to the popover, and so might call a binding's toggle notify. */
static void
traverse_popover (gpointer popover, FirnVisitor *visitor)
{
  GObjectClass *klass = g_type_class_peek (GTK_TYPE_POPOVER);
  GParamSpec *property = g_object_class_find_property (klass, "default-widget");
  g_auto (GValue) value = G_VALUE_INIT;

  klass->get_property (popover, property->param_id, g_value_init (&value, GTK_TYPE_WIDGET),
                       property);
  firn_gtk_keep (visitor, g_value_get_object (&value), "default-widget");
}

static void
traverse_stack (gpointer stack, FirnVisitor *visitor)
{
  for (GtkWidget *child = gtk_widget_get_first_child (stack); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    firn_gtk_keep (visitor, gtk_stack_get_page (stack, child), "pages");
}

static void
traverse_stack_page (gpointer page, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_stack_page_get_child (page), "child");
}

static void
traverse_stack_switcher (gpointer switcher, FirnVisitor *visitor)
{
  GtkStack *stack = gtk_stack_switcher_get_stack (switcher);

  firn_gtk_keep (visitor, stack, "stack");
  if (stack != NULL)
    traverse_stack (stack, visitor);
}

/* It takes its child out while it is collapsed. */
static void
traverse_expander (gpointer expander, FirnVisitor *visitor)
{
  GtkWidget *child = gtk_expander_get_child (expander);

  if (!gtk_expander_get_expanded (expander))
    firn_gtk_keep (visitor, child, "child");
}

static void
traverse_notebook (gpointer notebook, FirnVisitor *visitor)
{
  for (int i = gtk_notebook_get_n_pages (notebook); i-- > 0;)
    firn_gtk_keep (visitor,
                   gtk_notebook_get_page (notebook, gtk_notebook_get_nth_page (notebook, i)),
                   "pages");
}

static void
traverse_notebook_page (gpointer page, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_notebook_page_get_child (page), "child");
}

static const char *
name_window (GObject *window)
{
  GListModel *toplevels = gtk_window_get_toplevels ();

  for (guint i = 0; i < g_list_model_get_n_items (toplevels); i++)
    {
      g_autoptr (GObject) toplevel = g_list_model_get_item (toplevels, i);

      if (toplevel == window)
        return "The root is a toplevel window, which GTK holds until gtk_window_destroy ().";
    }

  return NULL;
}

static const char *
name_settings (GObject *settings)
{
  return "The root is a display's settings, which last as long as that does.";
}

void
firn_gtk_add_widget_adapters (void)
{
  firn_add_root_name (GTK_TYPE_SETTINGS, name_settings);
  firn_add_root_name (GTK_TYPE_WINDOW, name_window);
  firn_add_adapter (GTK_TYPE_WIDGET, traverse_widget, firn_gtk_unlink_action_groups, is_mapped);

  if (!firn_gtk_is_audited ())
    return;

  firn_add_adapter (GTK_TYPE_WINDOW, traverse_window, NULL, NULL);
  firn_add_adapter (GTK_TYPE_APPLICATION_WINDOW, traverse_application_window, NULL, NULL);
  firn_add_adapter (GTK_TYPE_POPOVER, traverse_popover, NULL, NULL);
  firn_add_adapter (GTK_TYPE_CENTER_LAYOUT, traverse_center_layout, NULL, NULL);
  firn_add_adapter (GTK_TYPE_STACK, traverse_stack, NULL, NULL);
  firn_add_adapter (GTK_TYPE_STACK_PAGE, traverse_stack_page, NULL, NULL);
  firn_add_adapter (GTK_TYPE_STACK_SWITCHER, traverse_stack_switcher, NULL, NULL);
  firn_add_adapter (GTK_TYPE_EXPANDER, traverse_expander, NULL, NULL);
  firn_add_adapter (GTK_TYPE_NOTEBOOK, traverse_notebook, NULL, NULL);
  firn_add_adapter (GTK_TYPE_NOTEBOOK_PAGE, traverse_notebook_page, NULL, NULL);
}

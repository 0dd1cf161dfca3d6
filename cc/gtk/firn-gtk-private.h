/* SPDX-License-Identifier: MIT */

/* What GTK's objects own. Nearly all of it is reported and never cleared: GTK's dispose code needs
 * it whole, and a program's cycles have an edge of the program's own to break.
 *
 * What GTK's documentation promises is reported on any version. What only its source shows is
 * reported on the versions that tests/cc/gtk has passed on. */

#pragma once

#define FIRN_GTK_COMPILATION
#include <firn/firn-gtk.h>

void firn_gtk_add_widget_adapters (void);
void firn_gtk_add_list_adapters (void);

void firn_gtk_traverse_template_children (GtkWidget *widget, FirnVisitor *visitor);
void firn_gtk_traverse_action_groups (GtkWidget *widget, FirnVisitor *visitor);
void firn_gtk_unlink_action_groups (gpointer widget);

gboolean firn_gtk_is_audited (void);

static inline void
firn_gtk_keep (FirnVisitor *visitor, gpointer object, const char *name)
{
  firn_visitor_add_object (visitor, object, name, FIRN_EDGE_KEPT);
}

static inline gpointer
firn_gtk_get_private (gpointer instance, GType type)
{
  return G_STRUCT_MEMBER_P (instance,
                            g_type_class_get_instance_private_offset (g_type_class_peek (type)));
}

/* SPDX-License-Identifier: MIT */

/* A widget holds each bound template child once more, in a table of GTK's. The field is only a
 * copy, so it is never read or cleared here. */

#include "firn-gtk-private.h"

/* clang-format off */
static G_DEFINE_QUARK (gtk-widget-auto-children, children_by_class)
static G_DEFINE_QUARK (firn-template-children, declared_names)
/* clang-format on */

static void
report_child (gpointer name, gpointer child, gpointer visitor)
{
  firn_gtk_keep (visitor, child, g_intern_string (name));
}

static void
report_children_of_class (gpointer type, gpointer children, gpointer visitor)
{
  g_hash_table_foreach (children, report_child, visitor);
}

/* Reading the table itself also shows the children of other libraries' templates. */
void
firn_gtk_traverse_template_children (GtkWidget *widget, FirnVisitor *visitor)
{
  if (firn_gtk_is_audited ())
    {
      GHashTable *by_class = g_object_get_qdata (G_OBJECT (widget), children_by_class_quark ());

      if (by_class != NULL)
        g_hash_table_foreach (by_class, report_children_of_class, visitor);
      return;
    }

  for (GType type = G_OBJECT_TYPE (widget); type != GTK_TYPE_WIDGET; type = g_type_parent (type))
    for (const GSList *name = g_type_get_qdata (type, declared_names_quark ()); name != NULL;
         name = name->next)
      firn_gtk_keep (visitor, gtk_widget_get_template_child (widget, type, name->data), name->data);
}

/**
 * firn_gtk_class_owns_template_child:
 * @klass: a class, in its `class_init`
 * @name: the id of a child that the class binds
 *
 * Declares a bound template child, as an edge that is never cleared, and tracks the class.
 */
void
firn_gtk_class_owns_template_child (GtkWidgetClass *klass, const char *name)
{
  GSList *names;

  g_return_if_fail (GTK_IS_WIDGET_CLASS (klass) && name != NULL);

  name = g_intern_string (name);
  names = g_type_get_qdata (G_TYPE_FROM_CLASS (klass), declared_names_quark ());
  if (g_slist_find (names, name) == NULL)
    g_type_set_qdata (G_TYPE_FROM_CLASS (klass), declared_names_quark (),
                      g_slist_prepend (names, (gpointer) name));

  firn_class_track (klass);
}

/**
 * firn_gtk_class_bind_template_child_full:
 * @klass: a class, in its `class_init`
 * @name: the child's id
 * @is_internal: whether builder files may reach it as an internal child
 * @offset: where its field is, or 0
 *
 * Does what `gtk_widget_class_bind_template_child_full()` does, and declares the child.
 */
void
firn_gtk_class_bind_template_child_full (GtkWidgetClass *klass,
                                         const char *name,
                                         gboolean is_internal,
                                         gssize offset)
{
  gtk_widget_class_bind_template_child_full (klass, name, is_internal, offset);
  firn_gtk_class_owns_template_child (klass, name);
}

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>
#include <gtk/gtk.h>

G_BEGIN_DECLS

FIRN_API void firn_gtk_add_adapters (void);

FIRN_API void firn_gtk_class_owns_template_child (GtkWidgetClass *klass, const char *name);
FIRN_API void firn_gtk_class_bind_template_child_full (GtkWidgetClass *klass,
                                                       const char *name,
                                                       gboolean is_internal,
                                                       gssize offset);
FIRN_API void
firn_gtk_widget_insert_action_group (GtkWidget *widget, const char *name, GActionGroup *group);

/* Including this header is all the set-up there is, and keeps the linker from dropping the library. */
#ifndef FIRN_GTK_COMPILATION
__attribute__ ((constructor)) static void
firn_gtk_inline_init (void)
{
  firn_gtk_add_adapters ();
}
#endif

G_END_DECLS

/* SPDX-License-Identifier: MIT */

#include "firn-gtk-private.h"

gboolean
firn_gtk_is_audited (void)
{
  static const guint minor_versions[] = { 8, 10, 12, 14, 18, 20, 22 };

  for (gsize i = 0; i < G_N_ELEMENTS (minor_versions); i++)
    if (gtk_get_minor_version () == minor_versions[i])
      return TRUE;

  return FALSE;
}

/**
 * firn_gtk_add_adapters:
 *
 * Teaches Firn what GTK's widgets and models own. A C program need not call this: including
 * `<firn/firn-gtk.h>` does so as the program loads.
 */
void
firn_gtk_add_adapters (void)
{
  static gsize is_done;

  if (!g_once_init_enter (&is_done))
    return;

  firn_gtk_add_widget_adapters ();
  firn_gtk_add_list_adapters ();
  g_once_init_leave (&is_done, 1);
}

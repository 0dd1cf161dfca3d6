/* SPDX-License-Identifier: MIT */

/* All that <firn/firn-redirect.h> does, and the same for the calls by which a program hands
 * references to GTK. */

#pragma once

#include <firn/firn-gtk.h>
#include <firn/firn-redirect.h>

#define gtk_widget_class_bind_template_child_full firn_gtk_class_bind_template_child_full
#define gtk_widget_insert_action_group firn_gtk_widget_insert_action_group

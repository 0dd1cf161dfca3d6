/* SPDX-License-Identifier: MIT */

/* Sends a program's own calls through Firn, which records the references that they hand over.
 * Who owns what does not change. Include this after GLib's headers. */

#pragma once

#include <firn/firn.h>

#define g_signal_connect_data firn_signal_connect_data
#define g_object_set_data_full firn_gobject_set_data_full
#define g_object_set_qdata_full firn_gobject_set_qdata_full

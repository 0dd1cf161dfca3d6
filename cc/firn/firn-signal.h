/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

FIRN_API gulong firn_signal_connect (gpointer instance,
                                     const char *detailed_signal,
                                     GCallback handler,
                                     gpointer object);
FIRN_API gulong firn_signal_connect_full (gpointer instance,
                                          const char *detailed_signal,
                                          GCallback handler,
                                          gpointer object,
                                          GConnectFlags flags);
FIRN_API gulong firn_signal_connect_data (gpointer instance,
                                          const char *detailed_signal,
                                          GCallback handler,
                                          gpointer data,
                                          GClosureNotify destroy,
                                          GConnectFlags flags);
FIRN_API guint firn_signal_cut_handlers (gpointer object);

G_END_DECLS

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>
#include <gio/gio.h>

G_BEGIN_DECLS

FIRN_API FirnDomNode *firn_dom_parse_file (GFile *file, GCancellable *cancellable, GError **error);
FIRN_API FirnDomNode *firn_dom_parse_bytes (GBytes *bytes, const char *name, GError **error);
FIRN_API FirnDomNode *firn_dom_parse_stream (GInputStream *stream,
                                             const char *name,
                                             GCancellable *cancellable,
                                             GError **error);

FIRN_API FirnDomNode *
firn_dom_node_parse_fragment (FirnDomNode *context, const char *xml, GError **error);

G_END_DECLS

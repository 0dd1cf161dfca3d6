/* SPDX-License-Identifier: MIT */

/* For programs that also use libxml2's own tree. */

#pragma once

#include <firn/firn-dom-node.h>

G_BEGIN_DECLS

struct _xmlDoc;

FIRN_API struct _xmlDoc *firn_dom_node_to_xml_doc (FirnDomNode *node, GError **error);
FIRN_API FirnDomNode *firn_dom_node_new_from_xml_doc (struct _xmlDoc *doc, GError **error);

G_END_DECLS

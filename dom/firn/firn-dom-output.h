/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>
#include <gio/gio.h>

G_BEGIN_DECLS

/**
 * FirnDomWriteFlags:
 * @FIRN_DOM_WRITE_PLAIN: exactly the tree
 * @FIRN_DOM_WRITE_INDENT: with each element on a line of its own, but for mixed content
 *
 * How XML is laid out.
 */
typedef enum
{
  FIRN_DOM_WRITE_PLAIN = 0,
  FIRN_DOM_WRITE_INDENT = 1 << 0,
} FirnDomWriteFlags;

/**
 * FirnDomCanonicalFlags:
 * @FIRN_DOM_CANONICAL_DEFAULT: Canonical XML 1.0, with no comments
 * @FIRN_DOM_CANONICAL_COMMENTS: with the comments
 * @FIRN_DOM_CANONICAL_EXCLUSIVE: Exclusive XML Canonicalization 1.0 instead
 *
 * Which canonical form to write.
 */
typedef enum
{
  FIRN_DOM_CANONICAL_DEFAULT = 0,
  FIRN_DOM_CANONICAL_COMMENTS = 1 << 0,
  FIRN_DOM_CANONICAL_EXCLUSIVE = 1 << 1,
} FirnDomCanonicalFlags;

FIRN_API char *firn_dom_node_serialize (FirnDomNode *node, FirnDomWriteFlags flags, gsize *length);
FIRN_API gboolean firn_dom_node_write (FirnDomNode *node,
                                       GOutputStream *stream,
                                       FirnDomWriteFlags flags,
                                       const char *encoding,
                                       GCancellable *cancellable,
                                       GError **error);
FIRN_API gboolean firn_dom_node_save (FirnDomNode *node,
                                      GFile *file,
                                      FirnDomWriteFlags flags,
                                      const char *encoding,
                                      GCancellable *cancellable,
                                      GError **error);
FIRN_API char *
firn_dom_node_canonicalize (FirnDomNode *node, FirnDomCanonicalFlags flags, GError **error);

G_END_DECLS

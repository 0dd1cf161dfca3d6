/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_ITERATOR (firn_dom_iterator_get_type ())

typedef struct _FirnDomIterator FirnDomIterator;

/**
 * FirnDomShow:
 * @FIRN_DOM_SHOW_ELEMENT: elements
 * @FIRN_DOM_SHOW_TEXT: text nodes
 * @FIRN_DOM_SHOW_CDATA_SECTION: CDATA sections
 * @FIRN_DOM_SHOW_PROCESSING_INSTRUCTION: processing instructions
 * @FIRN_DOM_SHOW_COMMENT: comments
 * @FIRN_DOM_SHOW_ALL: every kind of node
 *
 * The kinds of node that an iterator stops at.
 */
typedef enum
{
  FIRN_DOM_SHOW_ELEMENT = 1 << 0,
  FIRN_DOM_SHOW_TEXT = 1 << 2,
  FIRN_DOM_SHOW_CDATA_SECTION = 1 << 3,
  FIRN_DOM_SHOW_PROCESSING_INSTRUCTION = 1 << 6,
  FIRN_DOM_SHOW_COMMENT = 1 << 7,
  FIRN_DOM_SHOW_ALL = 0xffff,
} FirnDomShow;

FIRN_API GType firn_dom_iterator_get_type (void);
FIRN_API FirnDomIterator *firn_dom_iterator_new (FirnDomNode *root, FirnDomShow show);
FIRN_API FirnDomNode *firn_dom_iterator_next (FirnDomIterator *iterator);
FIRN_API FirnDomNode *firn_dom_iterator_previous (FirnDomIterator *iterator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomIterator, firn_object_unref)

G_END_DECLS

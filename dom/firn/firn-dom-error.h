/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

G_BEGIN_DECLS

#define FIRN_DOM_ERROR (firn_dom_error_quark ())

/**
 * FirnDomError:
 * @FIRN_DOM_ERROR_MALFORMED: the input is not well-formed XML with namespaces
 * @FIRN_DOM_ERROR_ENTITY: the content needs an entity that is external, and so is not read
 * @FIRN_DOM_ERROR_LIMIT: the input is past one of the stated limits
 * @FIRN_DOM_ERROR_HIERARCHY: the node cannot stand in that place
 * @FIRN_DOM_ERROR_NOT_FOUND: the reference node is not a child of that parent
 * @FIRN_DOM_ERROR_INVALID_CHARACTER: XML cannot hold that name or text
 * @FIRN_DOM_ERROR_NAMESPACE: the prefix and the namespace do not go together
 *
 * Why a document was refused, or an edit.
 */
typedef enum
{
  FIRN_DOM_ERROR_MALFORMED,
  FIRN_DOM_ERROR_ENTITY,
  FIRN_DOM_ERROR_LIMIT,
  FIRN_DOM_ERROR_HIERARCHY,
  FIRN_DOM_ERROR_NOT_FOUND,
  FIRN_DOM_ERROR_INVALID_CHARACTER,
  FIRN_DOM_ERROR_NAMESPACE,
} FirnDomError;

/**
 * FIRN_DOM_MAX_DEPTH:
 *
 * The deepest nesting of elements that the parser accepts.
 */
#define FIRN_DOM_MAX_DEPTH 2000

/**
 * FIRN_DOM_MAX_TEXT_BYTES:
 *
 * The most UTF-8 in one node's text, or in one element's attribute values together.
 */
#define FIRN_DOM_MAX_TEXT_BYTES 100000000

/**
 * FIRN_DOM_MAX_ATTRIBUTES:
 *
 * The most attributes on one element, namespace declarations included.
 */
#define FIRN_DOM_MAX_ATTRIBUTES 10000

FIRN_API GQuark firn_dom_error_quark (void);

G_END_DECLS

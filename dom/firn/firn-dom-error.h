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
 * @FIRN_DOM_ERROR_INDEX_SIZE: the offset is past the end of the text
 * @FIRN_DOM_ERROR_XPATH: the expression is not XPath 1.0, or uses a prefix or a variable that is not bound
 * @FIRN_DOM_ERROR_ENCODING: the encoding is unknown, or lacks a character that cannot be escaped
 * @FIRN_DOM_ERROR_SCHEMA: the schema cannot be used
 * @FIRN_DOM_ERROR_INVALID: the document does not follow the schema
 *
 * Why a document was refused, or an edit or a query.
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
  FIRN_DOM_ERROR_INDEX_SIZE,
  FIRN_DOM_ERROR_XPATH,
  FIRN_DOM_ERROR_ENCODING,
  FIRN_DOM_ERROR_SCHEMA,
  FIRN_DOM_ERROR_INVALID,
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

/**
 * FIRN_DOM_MAX_HTML_BYTES:
 *
 * The longest source that is parsed as HTML.
 */
#define FIRN_DOM_MAX_HTML_BYTES 500000000

FIRN_API GQuark firn_dom_error_quark (void);

G_END_DECLS

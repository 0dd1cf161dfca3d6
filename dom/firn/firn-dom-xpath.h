/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_XPATH (firn_dom_xpath_get_type ())
#define FIRN_DOM_TYPE_VALUE (firn_dom_value_get_type ())

/**
 * FIRN_DOM_MAX_XPATH_DEPTH:
 *
 * The deepest nesting of brackets, calls and operators in an expression.
 */
#define FIRN_DOM_MAX_XPATH_DEPTH 200

typedef struct _FirnDomXPath FirnDomXPath;
typedef struct _FirnDomValue FirnDomValue;

/**
 * FirnDomValueKind:
 * @FIRN_DOM_VALUE_NODES: a set of nodes
 * @FIRN_DOM_VALUE_BOOLEAN: true or false
 * @FIRN_DOM_VALUE_NUMBER: a number
 * @FIRN_DOM_VALUE_STRING: a string
 *
 * XPath's four types.
 */
typedef enum
{
  FIRN_DOM_VALUE_NODES,
  FIRN_DOM_VALUE_BOOLEAN,
  FIRN_DOM_VALUE_NUMBER,
  FIRN_DOM_VALUE_STRING,
} FirnDomValueKind;

FIRN_API GType firn_dom_xpath_get_type (void);
FIRN_API FirnDomXPath *
firn_dom_xpath_new (const char *expression, const char *const *namespaces, GError **error);
FIRN_API FirnDomXPath *firn_dom_xpath_ref (FirnDomXPath *xpath);
FIRN_API void firn_dom_xpath_unref (FirnDomXPath *xpath);
FIRN_API FirnDomValue *firn_dom_xpath_evaluate (FirnDomXPath *xpath,
                                                FirnDomNode *node,
                                                GHashTable *variables,
                                                GError **error);
FIRN_API FirnDomValue *
firn_dom_node_evaluate (FirnDomNode *node, const char *expression, GError **error);

FIRN_API FirnDomNode *
firn_dom_node_select_first (FirnDomNode *node, const char *expression, GError **error);

FIRN_API GType firn_dom_value_get_type (void);
FIRN_API FirnDomValue *firn_dom_value_new_nodes (FirnDomNode *const *nodes, guint n_nodes);
FIRN_API FirnDomValue *firn_dom_value_new_boolean (gboolean boolean);
FIRN_API FirnDomValue *firn_dom_value_new_number (double number);
FIRN_API FirnDomValue *firn_dom_value_new_string (const char *string);
FIRN_API FirnDomValueKind firn_dom_value_get_kind (FirnDomValue *value);
FIRN_API gboolean firn_dom_value_get_boolean (FirnDomValue *value);
FIRN_API double firn_dom_value_get_number (FirnDomValue *value);
FIRN_API const char *firn_dom_value_get_string (FirnDomValue *value);
FIRN_API guint firn_dom_value_get_n_nodes (FirnDomValue *value);
FIRN_API FirnDomNode *firn_dom_value_get_node (FirnDomValue *value, guint position);
FIRN_API char *firn_dom_value_dup_string_at (FirnDomValue *value, guint position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomXPath, firn_dom_xpath_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomValue, firn_object_unref)

G_END_DECLS

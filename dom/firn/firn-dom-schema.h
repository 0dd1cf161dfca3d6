/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_SCHEMA (firn_dom_schema_get_type ())

typedef struct _FirnDomSchema FirnDomSchema;

/**
 * FirnDomSchemaKind:
 * @FIRN_DOM_SCHEMA_XSD: W3C XML Schema 1.0
 * @FIRN_DOM_SCHEMA_RELAX_NG: RELAX NG, in its XML syntax
 *
 * A language for schemas.
 */
typedef enum
{
  FIRN_DOM_SCHEMA_XSD,
  FIRN_DOM_SCHEMA_RELAX_NG,
} FirnDomSchemaKind;

FIRN_API GType firn_dom_schema_get_type (void);
FIRN_API FirnDomSchema *
firn_dom_schema_new (FirnDomSchemaKind kind, FirnDomNode *document, GError **error);
FIRN_API FirnDomSchema *firn_dom_schema_ref (FirnDomSchema *schema);
FIRN_API void firn_dom_schema_unref (FirnDomSchema *schema);
FIRN_API gboolean firn_dom_schema_validate (FirnDomSchema *schema,
                                            FirnDomNode *node,
                                            GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomSchema, firn_dom_schema_unref)

G_END_DECLS

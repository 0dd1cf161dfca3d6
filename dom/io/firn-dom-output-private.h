/* SPDX-License-Identifier: MIT */

#pragma once

#include "tree/firn-dom-node-private.h"

/* For any encoding but UTF-8. */
typedef struct
{
  const char *name;
  GIConv to;
  GIConv from;
  guint8
      *verdicts; /* by character: 0 if it has not been tried, or else whether it is there, plus 1 */
} FirnDomEncoder;

gboolean firn_dom_encoder_init (FirnDomEncoder *encoder, const char *name, GError **error);
void firn_dom_encoder_clear (FirnDomEncoder *encoder);
void
firn_dom_encoder_escape (FirnDomEncoder *encoder, GString *out, gsize start, gboolean is_cdata);
GBytes *firn_dom_encoder_convert (FirnDomEncoder *encoder, const GString *xml, GError **error);

GString *firn_dom_serialize (FirnDomNode *node, FirnDomWriteFlags flags, FirnDomEncoder *encoder);

/* SPDX-License-Identifier: MIT */

#pragma once

#include "tree/firn-dom-node-private.h"

#include <libxml/parser.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError FirnDomLibxmlError;
#else
typedef xmlError FirnDomLibxmlError;
#endif

#define FIRN_DOM_IS_DOCUMENT_OR_ELEMENT(node) \
  (FIRN_DOM_IS_THIS_THREADS_KIND (node, DOCUMENT) || FIRN_DOM_IS_THIS_THREADS_KIND (node, ELEMENT))

typedef struct _FirnDomLibxmlScope FirnDomLibxmlScope;

/* Within a scope, libxml2's errors and the files that it opens come to Firn first. Both hooks are the
 * calling thread's alone, since the program may use libxml2 too. */
struct _FirnDomLibxmlScope
{
  xmlStructuredErrorFunc on_error;
  gboolean (*open) (const char *uri,
                    xmlParserInputBuffer **buffer,
                    gpointer data); /* FALSE passes it on */
  gpointer data;

  FirnDomLibxmlScope *outer;
  xmlStructuredErrorFunc old_on_error;
  gpointer old_error_data;
  xmlParserInputBufferCreateFilenameFunc old_open;
};

/* A scope that gathers errors as lines of text, and keeps libxml2 off the network. */
typedef struct
{
  FirnDomLibxmlScope scope;
  const FirnDomDocument *document;
  GString *messages;
  guint n_messages;
} FirnDomComplaints;

/* firn-dom-scope.c */
void firn_dom_libxml_enter (FirnDomLibxmlScope *scope);
void firn_dom_libxml_leave (FirnDomLibxmlScope *scope);

/* firn-dom-complaints.c */
void firn_dom_complaints_begin (FirnDomComplaints *complaints, const FirnDomNode *node);
gboolean firn_dom_complaints_end (FirnDomComplaints *complaints,
                                  gboolean has_succeeded,
                                  FirnDomError code,
                                  GError **error);

/* firn-dom-mirror.c. Each element's `_private` is its line, which libxml2's own field cannot hold. */
xmlDoc *firn_dom_make_mirror (FirnDomNode *node, GError **error);
FirnDomNode *firn_dom_take_out_of_context (FirnDomNode *node);
xmlNode *firn_dom_next_xml_element (xmlNode *element);
int firn_dom_append_output (void *string, const char *bytes, int length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)

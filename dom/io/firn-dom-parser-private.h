/* SPDX-License-Identifier: MIT */

/* Parsing is libxml2's, through SAX2. The callbacks are in three groups: content (the builder),
 * entities, and the internal subset. */

#pragma once

#include "tree/firn-dom-node-private.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

/* HUGE lifts libxml2's limits, which differ by version; Firn keeps its own. */
#if LIBXML_VERSION >= 21300
#define FIRN_DOM_OPTIONS (XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE | XML_PARSE_NO_XXE)
#else
#define FIRN_DOM_OPTIONS (XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE)
#endif

#define FIRN_DOM_NAME_CACHE_SIZE 256

/* libxml2 interns the parts of names, so their addresses find our own name with no hashing. */
typedef struct
{
  const xmlChar *local;
  const xmlChar *prefix;
  const xmlChar *uri;
  const FirnDomName *name;
} FirnDomCachedName;

typedef struct
{
  xmlParserCtxt *context; /* the document's; an entity may be parsed in another */
  const char *name;
  GError *error; /* the first; libxml2's own flag misses some */
  char *encoding_fault;

  /* The source is one or the other. */
  GInputStream *stream;
  GCancellable *cancellable;
  const char *bytes;
  gsize n_bytes;

  guint64 bytes_read;
  guint64 bytes_read_at_node;
  guint64 bytes_expanded;

  FirnDomDocument *document;
  FirnDomTree *tree;
  FirnDomNode *parent;
  guint depth;
  guint line; /* where the next node begins */
  guint text_line;
  gsize n_nodes;
  GString *text;
  FirnDomCachedName name_cache[FIRN_DOM_NAME_CACHE_SIZE];

  FirnDomDoctype *doctype;
  GString *subset;
  GHashTable *entities_warned_of;
  char *unknown_entity; /* one that has been looked up, and not kept as a node */
} FirnDomParser;

void firn_dom_parser_fail (FirnDomParser *parser, FirnDomError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
char *firn_dom_parser_locate (FirnDomParser *parser, const char *message);

void firn_dom_builder_install (xmlSAXHandler *sax);
void firn_dom_builder_add_leaf (FirnDomParser *parser,
                                FirnDomNodeType type,
                                const xmlChar *name,
                                const xmlChar *data,
                                gsize length);
void firn_dom_builder_add (FirnDomParser *parser, FirnDomNode *node);

void firn_dom_entities_install (xmlSAXHandler *sax);
gboolean firn_dom_entities_charge (FirnDomParser *parser, gsize n_bytes);
gboolean firn_dom_entities_check_attributes (FirnDomParser *parser);

void firn_dom_subset_install (xmlSAXHandler *sax);
void firn_dom_subset_add (FirnDomParser *parser, const char *format, ...) G_GNUC_PRINTF (2, 3);
void firn_dom_subset_add_entity (FirnDomParser *parser,
                                 const xmlChar *name,
                                 gboolean is_parameter,
                                 const xmlChar *public_id,
                                 const xmlChar *system_id,
                                 const xmlChar *value,
                                 const xmlChar *notation);

/* Every callback starts here. After a failure it stops the context that called and returns NULL,
 * since a stop within an entity does not reach the contexts around it. */
static inline FirnDomParser *
firn_dom_parser_enter (void *context)
{
  FirnDomParser *parser = ((xmlParserCtxt *) context)->_private;

  if (G_LIKELY (parser->error == NULL))
    return parser;

  xmlStopParser (context);
  return NULL;
}

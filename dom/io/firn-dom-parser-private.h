/* SPDX-License-Identifier: MIT */

/* Parsing is libxml2's, through SAX2. The callbacks are in three groups: content (the builder),
 * entities, and the internal subset. HTML's are turned into the builder's. */

#pragma once

#include "libxml/firn-dom-libxml-private.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#define FIRN_DOM_NAME_CACHE_SIZE 256
#define FIRN_DOM_WRAPPER "fragment"

/* libxml2 interns the parts of names, so their addresses find our own name with no hashing. */
typedef struct
{
  const xmlChar *local;
  const xmlChar *prefix;
  const xmlChar *uri;
  const FirnDomName *name;
} FirnDomCachedName;

/* libxml2's array has these five places for each attribute. The value is not terminated. */
typedef struct
{
  const xmlChar *local;
  const xmlChar *prefix;
  const xmlChar *uri;
  const xmlChar *value;
  const xmlChar *value_end;
} FirnDomSaxAttribute;

typedef struct
{
  const xmlChar *prefix;
  const xmlChar *uri;
} FirnDomSaxNamespace;

/* What to parse, and how. The source is one of the first three. */
typedef struct
{
  GFile *file;
  GInputStream *stream;
  GBytes *bytes;
  const char *name;
  GCancellable *cancellable;
  gboolean is_html;
  int n_hidden_columns; /* of the first line */

  FirnDomResolverFunc resolver;
  gpointer resolver_data;
  GFileProgressCallback progress;
  gpointer progress_data;
  const char *record_name;
  FirnDomRecordFunc record_function;
  gpointer record_data;
} FirnDomRequest;

typedef struct
{
  FirnDomRequest request;
  xmlParserCtxt *context; /* the document's; an entity may be parsed in another */
  int options;
  GError *error; /* the first; libxml2's own flag misses some */
  char *encoding_fault;

  guint64 size; /* or 0 if it is not known */
  guint64 bytes_read;
  guint64 bytes_read_at_node;
  guint64 bytes_expanded;
  guint64 bytes_resolved;

  FirnDomDocument *document;
  FirnDomTree *tree;
  FirnDomNode *parent; /* NULL between records */
  guint depth;
  guint line; /* where the next node begins */
  guint text_line;
  gsize n_nodes;
  GString *text;
  FirnDomCachedName name_cache[FIRN_DOM_NAME_CACHE_SIZE];

  FirnDomDoctype *doctype; /* held, since a record function can reach it */
  GString *subset;
  GHashTable *warnings_given;
  GPtrArray *externals;
  char *unknown_entity; /* one that has been looked up, and not kept as a node */
  FirnDomNode *record;
  GArray *outer_namespaces;
  GArray *record_namespaces;
  gboolean was_stopped; /* by the record function, and so with no fault */
} FirnDomParser;

FirnDomNode *firn_dom_parse (const FirnDomRequest *request, GError **error);
int firn_dom_parser_read (void *data, char *buffer, int size);
void firn_dom_parser_fail (FirnDomParser *parser, FirnDomError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void firn_dom_parser_warn_once (FirnDomParser *parser, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

GString *firn_dom_html_read (FirnDomParser *parser);
GString *firn_dom_html_clean (FirnDomParser *parser, const char *text, gssize length);
void firn_dom_html_parse (FirnDomParser *parser);

gboolean firn_dom_records_skip (FirnDomParser *parser,
                                const xmlChar *prefix,
                                const xmlChar *local,
                                const FirnDomSaxNamespace **namespaces,
                                int *n_namespaces);
void firn_dom_records_begin (FirnDomParser *parser, FirnDomNode *element);
void firn_dom_records_end_element (FirnDomParser *parser);

void firn_dom_resolver_install (FirnDomParser *parser);
char *firn_dom_resolver_add (FirnDomParser *parser,
                             const xmlChar *name,
                             const xmlChar *public_id,
                             const xmlChar *system_id);
gboolean firn_dom_resolver_open (const char *alias, xmlParserInputBuffer **buffer, gpointer data);
const char *firn_dom_resolver_get_uri (FirnDomParser *parser, const char *alias);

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

void firn_dom_subset_begin (FirnDomParser *parser,
                            const char *name,
                            const char *public_id,
                            const char *system_id);
void firn_dom_subset_end (FirnDomParser *parser);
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

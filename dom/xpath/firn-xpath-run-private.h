/* SPDX-License-Identifier: MIT */

/* One evaluation. It always runs to its end, and it has no safe point, so
 * it holds no references. */

#pragma once

#include "xpath/firn-xpath-syntax-private.h"

/* A node in XPath's sense. Text is the first node of a run of texts and CDATA sections. */
typedef struct
{
  FirnDomNode *node;
  guintptr part; /* 0; or one of that element's attributes; or a binding there, plus 1 */
} FirnXPathItem;

typedef struct _FirnXPathSet FirnXPathSet;

/* It has no duplicates. */
struct _FirnXPathSet
{
  FirnXPathItem *items;
  gsize length;
  gsize capacity;
  gboolean is_sorted;
  gboolean is_flat;    /* no item lies within another */
  gboolean is_shared;  /* the run keeps it, and only its order may change */
  GHashTable *strings; /* its items' string values, once they have been searched */
  FirnXPathSet *next_spare;
};

typedef struct
{
  FirnDomValueKind kind;
  double number; /* or the boolean */
  const char *string;
  FirnXPathSet *set;
} FirnXPathValue;

/* A name as one document has it, so that a test compares addresses. */
typedef struct
{
  const char *wanted_uri;
  const char *uri;
  const char *local; /* NULL for any */
  gboolean is_absent;
} FirnXPathBoundName;

typedef struct
{
  const FirnDomNode *root;
  FirnXPathSet *set;
} FirnXPathKept;

typedef struct
{
  const FirnDomXPath *xpath;
  const FirnDomDocument *document; /* the one that the names are bound in */
  gboolean may_change_document;
  FirnXPathBoundName *names;
  FirnXPathValue *variables;
  const FirnXPathName *unbound; /* the first variable that was read and has no value */
  FirnXPathKept *kept;
  GPtrArray *shared_sets;
  GPtrArray *scratch; /* strings, freed when the predicate that made them ends */
  FirnXPathSet *spare_sets;
} FirnXPathRun;

typedef struct
{
  FirnXPathRun *run;
  FirnXPathItem item;
  gsize position;
  gsize size;
} FirnXPathContext;

struct _FirnXPathFunction
{
  const char *name;
  FirnDomValueKind kind;
  guint min_arguments;
  guint max_arguments; /* where its one argument may be left out, that is the context node */
  gboolean takes_nodes;
  FirnXPathUses uses;
  union
  {
    gboolean (*boolean) (const FirnXPathContext *context, const FirnXPathExpr *call);
    double (*number) (const FirnXPathContext *context, const FirnXPathExpr *call);
    const char *(*string) (const FirnXPathContext *context, const FirnXPathExpr *call);
    FirnXPathSet *(*nodes) (const FirnXPathContext *context, const FirnXPathExpr *call);
  };
};

/* firn-xpath-evaluate.c. Each converts as XPath does. With `any`, one node of the set will do. */
gboolean firn_xpath_get_boolean (const FirnXPathContext *context, const FirnXPathExpr *expr);
double firn_xpath_get_number (const FirnXPathContext *context, const FirnXPathExpr *expr);
const char *firn_xpath_get_string (const FirnXPathContext *context, const FirnXPathExpr *expr);
FirnXPathSet *
firn_xpath_get_nodes (const FirnXPathContext *context, const FirnXPathExpr *expr, gboolean any);
gboolean firn_xpath_get_first (const FirnXPathContext *context,
                               const FirnXPathExpr *expr,
                               FirnXPathItem *first);
gboolean firn_xpath_test (const FirnXPathContext *context, const FirnXPathExpr *predicate);

/* firn-xpath-compare.c */
gboolean firn_xpath_compare (const FirnXPathContext *context, const FirnXPathExpr *expr);

/* firn-xpath-functions.c */
const FirnXPathFunction *firn_xpath_find_function (const char *name);

/* firn-xpath-paths.c */
FirnXPathSet *
firn_xpath_follow_path (const FirnXPathContext *context, const FirnXPathExpr *path, gboolean any);
void firn_xpath_filter (FirnXPathRun *run,
                        FirnXPathSet *set,
                        gsize start,
                        const FirnXPathExpr *predicate);

/* firn-xpath-axes.c. These apply the step's test and its filters. */
void firn_xpath_walk (FirnXPathRun *run,
                      const FirnXPathStep *step,
                      FirnXPathItem from,
                      gsize limit,
                      FirnXPathSet *found);
void firn_xpath_walk_from_all (FirnXPathRun *run,
                               const FirnXPathStep *step,
                               FirnXPathSet *from,
                               gsize limit,
                               FirnXPathSet *found);

/* firn-xpath-sets.c */
FirnXPathSet *firn_xpath_set_new (FirnXPathRun *run);
FirnXPathSet *firn_xpath_set_share (FirnXPathRun *run, FirnXPathSet *set);
FirnXPathSet *firn_xpath_set_unshare (FirnXPathRun *run, FirnXPathSet *set);
void firn_xpath_set_free (gpointer data);
void firn_xpath_set_grow (FirnXPathSet *set);
void firn_xpath_set_sort (FirnXPathSet *set);

/* firn-xpath-strings.c */
const char *firn_xpath_item_get_string (GPtrArray *scratch, FirnXPathItem item);
gsize firn_xpath_measure_number (const char *text);
double firn_xpath_string_to_number (const char *text);
char *firn_xpath_number_to_string (double number);

/* firn-dom-value.c */
gboolean firn_xpath_item_init (FirnXPathItem *item, FirnDomNode *node);
void firn_xpath_value_store (FirnDomValue *value,
                             const FirnXPathContext *context,
                             const FirnXPathExpr *expr);
FirnXPathValue firn_xpath_value_load (FirnDomValue *value, FirnXPathRun *run);

static inline FirnDomValueKind
firn_xpath_kind_of (const FirnXPathContext *context, const FirnXPathExpr *expr)
{
  return expr->op == FIRN_XPATH_VARIABLE ? context->run->variables[expr->index].kind : expr->kind;
}

static inline const FirnDomAttribute *
firn_xpath_item_get_attribute (FirnXPathItem item)
{
  return (item.part & 1) == 0 ? (const FirnDomAttribute *) item.part : NULL;
}

static inline const FirnDomName *
firn_xpath_item_get_binding (FirnXPathItem item)
{
  return (item.part & 1) != 0 ? (const FirnDomName *) (item.part - 1) : NULL;
}

/* What can stand within a run of text. */
static inline gboolean
firn_xpath_continues_text (const FirnDomNode *node)
{
  return node != NULL &&
         firn_dom_is_one_of (node, FIRN_XPATH_TEXT | FIRN_DOM_BIT (ENTITY_REFERENCE));
}

static inline void
firn_xpath_set_add (FirnXPathSet *set, FirnXPathItem item)
{
  if (G_UNLIKELY (set->length == set->capacity))
    firn_xpath_set_grow (set);

  set->items[set->length++] = item;
}

static inline void
firn_xpath_set_release (FirnXPathRun *run, FirnXPathSet *set)
{
  if (set->is_shared)
    return;

  set->next_spare = run->spare_sets;
  run->spare_sets = set;
}

static inline const char *
firn_xpath_add_scratch (GPtrArray *scratch, char *string)
{
  g_ptr_array_add (scratch, string);
  return string;
}

static inline void
firn_xpath_trim_scratch (FirnXPathRun *run, guint length)
{
  if (run->scratch->len > length)
    g_ptr_array_set_size (run->scratch, (int) length);
}

/* SPDX-License-Identifier: MIT */

/* A compiled expression. It never changes, and knows of no document. */

#pragma once

#include "tree/firn-dom-node-private.h"

#define FIRN_XPATH_SPACE " \t\r\n"

typedef struct _FirnXPathFunction FirnXPathFunction;

typedef enum
{
  FIRN_XPATH_OR,
  FIRN_XPATH_AND,
  FIRN_XPATH_EQUAL,
  FIRN_XPATH_NOT_EQUAL,
  FIRN_XPATH_LESS,
  FIRN_XPATH_LESS_OR_EQUAL,
  FIRN_XPATH_GREATER,
  FIRN_XPATH_GREATER_OR_EQUAL,
  FIRN_XPATH_ADD,
  FIRN_XPATH_SUBTRACT,
  FIRN_XPATH_MULTIPLY,
  FIRN_XPATH_DIVIDE,
  FIRN_XPATH_MODULO,
  FIRN_XPATH_ARITHMETIC, /* its operands, from left to right, each by its own `join` */
  FIRN_XPATH_NEGATE,
  FIRN_XPATH_UNION,
  FIRN_XPATH_FILTER, /* its first operand, by the others */
  FIRN_XPATH_PATH,   /* its steps, from its one operand */
  FIRN_XPATH_ROOT,
  FIRN_XPATH_CONTEXT,
  FIRN_XPATH_NUMBER,
  FIRN_XPATH_STRING,
  FIRN_XPATH_VARIABLE,
  FIRN_XPATH_CALL,
} FirnXPathOperator;

typedef enum
{
  FIRN_XPATH_SELF,
  FIRN_XPATH_CHILD,
  FIRN_XPATH_ATTRIBUTE,
  FIRN_XPATH_NAMESPACE,
  FIRN_XPATH_DESCENDANT,
  FIRN_XPATH_DESCENDANT_OR_SELF,
  FIRN_XPATH_FOLLOWING,
  FIRN_XPATH_FOLLOWING_SIBLING,
  FIRN_XPATH_PARENT, /* from here on they run backward */
  FIRN_XPATH_ANCESTOR,
  FIRN_XPATH_ANCESTOR_OR_SELF,
  FIRN_XPATH_PRECEDING,
  FIRN_XPATH_PRECEDING_SIBLING,
} FirnXPathAxis;

/* What an expression reads of its context, besides the root. */
typedef enum
{
  FIRN_XPATH_USES_NODE = 1 << 0,
  FIRN_XPATH_USES_POSITION = 1 << 1,
  FIRN_XPATH_USES_SIZE = 1 << 2,
} FirnXPathUses;

#define FIRN_XPATH_TEXT (FIRN_DOM_BIT (TEXT) | FIRN_DOM_BIT (CDATA_SECTION))
#define FIRN_XPATH_PARENTS \
  (FIRN_DOM_BIT (ELEMENT) | FIRN_DOM_BIT (DOCUMENT) | FIRN_DOM_BIT (DOCUMENT_FRAGMENT))
#define FIRN_XPATH_ANY_NODE (~(FIRN_DOM_BIT (DOCUMENT_TYPE) | FIRN_DOM_BIT (ENTITY_REFERENCE)))

typedef struct
{
  char *prefix; /* or NULL */
  char *local;  /* or NULL for any */
  guint position;
  gboolean is_of_element;
  gboolean needs_nodes; /* of a variable */
} FirnXPathName;

typedef struct
{
  FirnXPathAxis axis;
  guint types;
  int name;      /* its index, or -1 */
  guint64 sieve; /* the bits of the element names that may pass */
  GPtrArray *predicates;
  guint n_filters; /* the first predicates, as far as they ignore position and size */
  gsize limit;     /* how many nodes the next one needs to see */
} FirnXPathStep;

typedef struct
{
  FirnXPathOperator op;
  FirnXPathOperator join;
  FirnDomValueKind kind; /* unknown for a variable */
  FirnXPathUses uses;
  guint height;
  guint position;
  GPtrArray *operands;
  GArray *steps;
  double number;
  char *string;
  const FirnXPathFunction *function;
  int index; /* of a variable's name; or of the place where nodes are kept for reuse, or -1 */
} FirnXPathExpr;

struct _FirnDomXPath
{
  char *text;
  GHashTable *namespaces;
  GPtrArray *exprs; /* owns them all */
  GArray *names;
  GArray *variables;
  guint n_kept;
  const FirnXPathExpr *top;
};

static inline FirnXPathExpr *
firn_xpath_operand (const FirnXPathExpr *expr, guint position)
{
  return expr->operands->pdata[position];
}

/* firn-xpath-parser.c */
gboolean firn_xpath_parse (FirnDomXPath *xpath, GError **error);

/* firn-xpath-syntax.c */
FirnXPathExpr *firn_xpath_expr_new (FirnDomXPath *xpath,
                                    FirnXPathOperator op,
                                    FirnDomValueKind kind,
                                    guint position);
void firn_xpath_expr_free (gpointer data);
void firn_xpath_add_operand (FirnXPathExpr *expr, FirnXPathExpr *operand);
void
firn_xpath_add_predicate (FirnXPathExpr *expr, GPtrArray *predicates, FirnXPathExpr *predicate);
FirnXPathStep *firn_xpath_add_step (FirnXPathExpr *path, FirnXPathAxis axis);
void firn_xpath_plan_path (FirnXPathExpr *path);
void firn_xpath_plan_scans (FirnDomXPath *xpath);
void firn_xpath_plan_reuse (FirnDomXPath *xpath, FirnXPathExpr *expr);
void firn_xpath_set_error (GError **error,
                           FirnDomError code,
                           const FirnDomXPath *xpath,
                           guint position,
                           const char *message);

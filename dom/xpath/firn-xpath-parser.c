/* SPDX-License-Identifier: MIT */

/* XPath 1.0's grammar, by recursive descent. After a failure the rest of the text reads as empty, and
 * each rule returns something, so that none has to check. */

#include "xpath/firn-xpath-run-private.h"

typedef struct
{
  FirnDomXPath *xpath;
  const char *at; /* never at white space */
  guint depth;
  GError *error;
} Parser;

typedef struct
{
  const char *text;
  FirnXPathOperator op;
  guint precedence;
} Operator;

static const Operator operators[] = {
  { "or", FIRN_XPATH_OR, 1 },
  { "and", FIRN_XPATH_AND, 2 },
  { "=", FIRN_XPATH_EQUAL, 3 },
  { "!=", FIRN_XPATH_NOT_EQUAL, 3 },
  { "<=", FIRN_XPATH_LESS_OR_EQUAL, 4 },
  { "<", FIRN_XPATH_LESS, 4 },
  { ">=", FIRN_XPATH_GREATER_OR_EQUAL, 4 },
  { ">", FIRN_XPATH_GREATER, 4 },
  { "+", FIRN_XPATH_ADD, 5 },
  { "-", FIRN_XPATH_SUBTRACT, 5 },
  { "*", FIRN_XPATH_MULTIPLY, 6 },
  { "div", FIRN_XPATH_DIVIDE, 6 },
  { "mod", FIRN_XPATH_MODULO, 6 },
};

static FirnXPathExpr *parse_expression (Parser *parser);

static guint
here (const Parser *parser)
{
  return parser->error == NULL ? parser->at - parser->xpath->text : 0;
}

G_GNUC_PRINTF (4, 5)
static void
fail (Parser *parser, FirnDomError code, guint position, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (parser->error == NULL)
    firn_xpath_set_error (&parser->error, code, parser->xpath, position, message);
  parser->at = "";
}

static void
fail_expecting (Parser *parser, const char *what)
{
  if (*parser->at == '\0')
    fail (parser, FIRN_DOM_ERROR_XPATH, here (parser), "Expected %s, but the expression ends",
          what);
  else
    fail (parser, FIRN_DOM_ERROR_XPATH, here (parser), "Expected %s, but found “%.*s”", what,
          (int) MAX (firn_dom_measure_name (parser->at), (gsize) g_utf8_skip[(guchar) *parser->at]),
          parser->at);
}

static void
check_depth (Parser *parser, guint depth)
{
  if (depth > FIRN_DOM_MAX_XPATH_DEPTH)
    fail (parser, FIRN_DOM_ERROR_LIMIT, here (parser),
          "The expression is nested deeper than the limit of %d levels", FIRN_DOM_MAX_XPATH_DEPTH);
}

static const char *
skip_space (const char *text)
{
  return text + strspn (text, FIRN_XPATH_SPACE);
}

static gboolean
is_next (const Parser *parser, const char *token)
{
  return strncmp (parser->at, token, strlen (token)) == 0 &&
         (!g_ascii_isalpha (*token) || firn_dom_measure_name (parser->at) == strlen (token));
}

static gboolean
take (Parser *parser, const char *token)
{
  if (!is_next (parser, token))
    return FALSE;

  parser->at = skip_space (parser->at + strlen (token));
  return TRUE;
}

static void
expect (Parser *parser, const char *token)
{
  char quoted[16];

  g_snprintf (quoted, sizeof quoted, "“%s”", token);
  if (!take (parser, token))
    fail_expecting (parser, quoted);
}

static char *
take_bytes (Parser *parser, gsize length)
{
  char *text = g_strndup (parser->at, length);

  parser->at = skip_space (parser->at + length);
  return text;
}

/* The length of the name at the cursor, with its prefix; or 0. */
static gsize
measure_qualified_name (const Parser *parser)
{
  gsize first = firn_dom_measure_name (parser->at);
  gsize second =
      first > 0 && parser->at[first] == ':' ? firn_dom_measure_name (parser->at + first + 1) : 0;

  return second > 0 ? first + 1 + second : first;
}

static gboolean
is_name_before (const Parser *parser, const char *token)
{
  gsize length = measure_qualified_name (parser);

  return length > 0 && strncmp (skip_space (parser->at + length), token, strlen (token)) == 0;
}

static FirnXPathExpr *
new_expr (Parser *parser, FirnXPathOperator op, FirnDomValueKind kind)
{
  return firn_xpath_expr_new (parser->xpath, op, kind, here (parser));
}

static FirnXPathExpr *
wrap (Parser *parser, FirnXPathOperator op, FirnDomValueKind kind, FirnXPathExpr *operand)
{
  FirnXPathExpr *expr = firn_xpath_expr_new (parser->xpath, op, kind, operand->position);

  firn_xpath_add_operand (expr, operand);
  check_depth (parser, expr->height);
  return expr;
}

static FirnXPathExpr *
require_nodes (Parser *parser, FirnXPathExpr *expr)
{
  if (expr->op == FIRN_XPATH_VARIABLE)
    g_array_index (parser->xpath->variables, FirnXPathName, expr->index).needs_nodes = TRUE;
  else if (expr->kind != FIRN_DOM_VALUE_NODES)
    fail (parser, FIRN_DOM_ERROR_XPATH, expr->position, "A set of nodes is needed here");

  return expr;
}

static int
add_name (GArray *names, FirnXPathName name)
{
  g_array_append_val (names, name);
  return (int) names->len - 1;
}

static gboolean
is_literal_next (const Parser *parser)
{
  return *parser->at == '"' || *parser->at == '\'';
}

static char *
parse_literal (Parser *parser)
{
  const char *start = parser->at + 1, *end = strchr (start, *parser->at);

  if (end == NULL)
    {
      fail (parser, FIRN_DOM_ERROR_XPATH, here (parser), "The string has no closing quote");
      return g_strdup ("");
    }

  parser->at = skip_space (end + 1);
  return g_strndup (start, end - start);
}

static void
parse_predicates (Parser *parser, FirnXPathExpr *owner, GPtrArray *predicates)
{
  while (take (parser, "["))
    {
      FirnXPathExpr *predicate = parse_expression (parser);

      expect (parser, "]");
      firn_xpath_add_predicate (owner, predicates, predicate);
      if (parser->error == NULL)
        firn_xpath_plan_reuse (parser->xpath, predicate);
    }
}

static FirnXPathAxis
parse_axis (Parser *parser)
{
  static const char *const names[] = {
    "self",
    "child",
    "attribute",
    "namespace",
    "descendant",
    "descendant-or-self",
    "following",
    "following-sibling",
    "parent",
    "ancestor",
    "ancestor-or-self",
    "preceding",
    "preceding-sibling",
  };

  if (!is_name_before (parser, "::"))
    return take (parser, "@") ? FIRN_XPATH_ATTRIBUTE : FIRN_XPATH_CHILD;

  for (guint axis = 0; axis < G_N_ELEMENTS (names); axis++)
    if (take (parser, names[axis]) && take (parser, "::"))
      return axis;

  fail_expecting (parser, "an axis");
  return FIRN_XPATH_CHILD;
}

/* Returns the kinds of node that it stands for, or 0 if no test of a type is next. */
static guint
peek_node_type (const Parser *parser)
{
  if (!is_name_before (parser, "(") ||
      measure_qualified_name (parser) != firn_dom_measure_name (parser->at))
    return 0;

  return is_next (parser, "node")                     ? FIRN_XPATH_ANY_NODE
         : is_next (parser, "text")                   ? FIRN_XPATH_TEXT
         : is_next (parser, "comment")                ? FIRN_DOM_BIT (COMMENT)
         : is_next (parser, "processing-instruction") ? FIRN_DOM_BIT (PROCESSING_INSTRUCTION)
                                                      : 0;
}

static void
parse_type_test (Parser *parser, FirnXPathStep *step)
{
  step->types = peek_node_type (parser);
  g_free (take_bytes (parser, firn_dom_measure_name (parser->at)));
  expect (parser, "(");
  if (step->types == FIRN_DOM_BIT (PROCESSING_INSTRUCTION) && is_literal_next (parser))
    step->name =
        add_name (parser->xpath->names, (FirnXPathName){ .local = parse_literal (parser) });
  expect (parser, ")");
}

static void
parse_name_test (Parser *parser, FirnXPathStep *step)
{
  FirnXPathName name = { .position = here (parser) };
  gsize length = firn_dom_measure_name (parser->at);

  step->types = step->axis == FIRN_XPATH_ATTRIBUTE   ? FIRN_DOM_BIT (ATTRIBUTE)
                : step->axis == FIRN_XPATH_NAMESPACE ? FIRN_DOM_BIT (NAMESPACE)
                                                     : FIRN_DOM_BIT (ELEMENT);
  name.is_of_element = step->types == FIRN_DOM_BIT (ELEMENT);

  if (length > 0 && parser->at[length] == ':')
    {
      name.prefix = take_bytes (parser, length);
      length = firn_dom_measure_name (++parser->at);
    }

  if (length > 0)
    name.local = take_bytes (parser, length);
  else if (!take (parser, "*"))
    fail_expecting (parser, "a name");

  if (name.is_of_element && name.local != NULL)
    step->sieve = firn_dom_get_name_bit (name.local);
  if (name.prefix != NULL || name.local != NULL)
    step->name = add_name (parser->xpath->names, name);
}

static void
parse_step (Parser *parser, FirnXPathExpr *path)
{
  if (take (parser, ".."))
    firn_xpath_add_step (path, FIRN_XPATH_PARENT);
  else if (take (parser, "."))
    firn_xpath_add_step (path, FIRN_XPATH_SELF);
  else
    {
      FirnXPathStep *step = firn_xpath_add_step (path, parse_axis (parser));

      (peek_node_type (parser) != 0 ? parse_type_test : parse_name_test) (parser, step);
      parse_predicates (parser, path, step->predicates);
    }

  firn_xpath_plan_path (path);
}

static gboolean
take_slashes (Parser *parser, FirnXPathExpr *path)
{
  if (!take (parser, "//"))
    return take (parser, "/");

  firn_xpath_add_step (path, FIRN_XPATH_DESCENDANT_OR_SELF);
  firn_xpath_plan_path (path);
  return TRUE;
}

static FirnXPathExpr *
parse_steps (Parser *parser, FirnXPathExpr *start)
{
  FirnXPathExpr *path =
      wrap (parser, FIRN_XPATH_PATH, FIRN_DOM_VALUE_NODES, require_nodes (parser, start));

  if (!is_next (parser, "/"))
    parse_step (parser, path);
  while (take_slashes (parser, path))
    parse_step (parser, path);

  return path;
}

static FirnXPathExpr *
parse_call (Parser *parser)
{
  FirnXPathExpr *call = new_expr (parser, FIRN_XPATH_CALL, FIRN_DOM_VALUE_NODES);
  g_autofree char *name = take_bytes (parser, measure_qualified_name (parser));
  const FirnXPathFunction *function = firn_xpath_find_function (name);

  if (function == NULL)
    {
      fail (parser, FIRN_DOM_ERROR_XPATH, call->position, "XPath 1.0 has no function “%s”", name);
      return call;
    }

  call->function = function;
  call->kind = function->kind;
  call->uses = function->uses;
  expect (parser, "(");
  for (gboolean has_more = !is_next (parser, ")"); has_more; has_more = take (parser, ","))
    firn_xpath_add_operand (call, parse_expression (parser));
  expect (parser, ")");

  if (call->operands->len < function->min_arguments ||
      call->operands->len > function->max_arguments)
    fail (parser, FIRN_DOM_ERROR_XPATH, call->position, "%s() has too %s arguments", name,
          call->operands->len < function->min_arguments ? "few" : "many");
  else if (call->operands->len == 0 && function->max_arguments == 1)
    firn_xpath_add_operand (call, new_expr (parser, FIRN_XPATH_CONTEXT, FIRN_DOM_VALUE_NODES));
  else if (function->takes_nodes)
    require_nodes (parser, firn_xpath_operand (call, 0));

  return call;
}

static FirnXPathExpr *
parse_variable (Parser *parser)
{
  FirnXPathExpr *variable = new_expr (parser, FIRN_XPATH_VARIABLE, FIRN_DOM_VALUE_NODES);

  parser->at++;
  if (measure_qualified_name (parser) == 0)
    fail_expecting (parser, "a variable's name");

  variable->index =
      add_name (parser->xpath->variables,
                (FirnXPathName){ .position = variable->position,
                                 .local = take_bytes (parser, measure_qualified_name (parser)) });
  return variable;
}

/* Returns NULL if what is next is not one. */
static FirnXPathExpr *
parse_primary (Parser *parser)
{
  FirnXPathExpr *expr = NULL;

  if (*parser->at == '$')
    expr = parse_variable (parser);
  else if (is_name_before (parser, "(") && peek_node_type (parser) == 0)
    expr = parse_call (parser);
  else if (is_literal_next (parser))
    {
      expr = new_expr (parser, FIRN_XPATH_STRING, FIRN_DOM_VALUE_STRING);
      expr->string = parse_literal (parser);
    }
  else if (firn_xpath_measure_number (parser->at) > 0)
    {
      expr = new_expr (parser, FIRN_XPATH_NUMBER, FIRN_DOM_VALUE_NUMBER);
      expr->string = take_bytes (parser, firn_xpath_measure_number (parser->at));
      expr->number = firn_xpath_string_to_number (expr->string);
    }
  else if (*parser->at == '.' && strspn (skip_space (parser->at + 1), "./[") == 0)
    {
      expr = new_expr (parser, FIRN_XPATH_CONTEXT, FIRN_DOM_VALUE_NODES);
      take (parser, ".");
    }
  else if (take (parser, "("))
    {
      expr = parse_expression (parser);
      expect (parser, ")");
    }

  return expr;
}

static gboolean
starts_step (const char *text)
{
  return *text == '.' || *text == '@' || *text == '*' || firn_dom_measure_name (text) > 0;
}

static FirnXPathExpr *
parse_path (Parser *parser)
{
  FirnXPathExpr *start = parse_primary (parser);

  if (start != NULL && is_next (parser, "["))
    {
      start = wrap (parser, FIRN_XPATH_FILTER, FIRN_DOM_VALUE_NODES, require_nodes (parser, start));
      parse_predicates (parser, start, start->operands);
    }
  else if (start == NULL && is_next (parser, "/"))
    {
      start = new_expr (parser, FIRN_XPATH_ROOT, FIRN_DOM_VALUE_NODES);
      if (!is_next (parser, "//") && !starts_step (skip_space (parser->at + 1)) &&
          take (parser, "/"))
        return start;
    }
  else if (start == NULL)
    {
      if (!starts_step (parser->at))
        fail_expecting (parser, "an expression");
      return parse_steps (parser, new_expr (parser, FIRN_XPATH_CONTEXT, FIRN_DOM_VALUE_NODES));
    }

  return is_next (parser, "/") ? parse_steps (parser, start) : start;
}

static FirnXPathExpr *
parse_unary (Parser *parser)
{
  FirnXPathExpr *expr;
  guint n_signs = 0;

  while (take (parser, "-"))
    n_signs++;

  expr = parse_path (parser);
  if (is_next (parser, "|"))
    expr = wrap (parser, FIRN_XPATH_UNION, FIRN_DOM_VALUE_NODES, require_nodes (parser, expr));
  while (take (parser, "|"))
    firn_xpath_add_operand (expr, require_nodes (parser, parse_path (parser)));

  for (; n_signs > 0 && parser->error == NULL; n_signs--)
    expr = wrap (parser, FIRN_XPATH_NEGATE, FIRN_DOM_VALUE_NUMBER, expr);

  return expr;
}

/* All but comparisons form flat chains, so that a long list is not a deep tree. */
static FirnXPathExpr *
combine (Parser *parser, FirnXPathExpr *left, FirnXPathOperator join, FirnXPathExpr *right)
{
  FirnXPathOperator op = join >= FIRN_XPATH_ADD ? FIRN_XPATH_ARITHMETIC : join;

  if (left->op != op || (op > FIRN_XPATH_AND && op != FIRN_XPATH_ARITHMETIC))
    left =
        wrap (parser, op,
              op == FIRN_XPATH_ARITHMETIC ? FIRN_DOM_VALUE_NUMBER : FIRN_DOM_VALUE_BOOLEAN, left);

  right->join = join;
  firn_xpath_add_operand (left, right);
  return left;
}

static const Operator *
take_operator (Parser *parser, guint weakest)
{
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (operators[i].precedence >= weakest && take (parser, operators[i].text))
      return &operators[i];

  return NULL;
}

static FirnXPathExpr *
parse_binary (Parser *parser, guint weakest)
{
  FirnXPathExpr *left = parse_unary (parser);

  for (const Operator *found; (found = take_operator (parser, weakest)) != NULL;)
    left = combine (parser, left, found->op, parse_binary (parser, found->precedence + 1));

  check_depth (parser, left->height);
  return left;
}

static FirnXPathExpr *
parse_expression (Parser *parser)
{
  FirnXPathExpr *expr;

  check_depth (parser, parser->depth++);
  expr = parse_binary (parser, 0);
  parser->depth--;
  return expr;
}

gboolean
firn_xpath_parse (FirnDomXPath *xpath, GError **error)
{
  Parser parser = { xpath, skip_space (xpath->text), 0, NULL };

  xpath->top = parse_expression (&parser);
  if (*parser.at != '\0')
    fail_expecting (&parser, "an operator or the end");

  if (parser.error != NULL)
    g_propagate_error (error, parser.error);
  else
    firn_xpath_plan_scans (xpath);

  return parser.error == NULL;
}

/* SPDX-License-Identifier: MIT */

/* Numbers, strings, closures, and the forms define, set, lambda, if and while. A scope is a pair: a
 * list of (symbol . value), and the scope around it. */

#include "script.h"

#define MAX_DEPTH 1000

FirnGcHeap *heap;

FIRN_GC_DEFINE_TYPE (Value, FIRN_GC_REF (first), FIRN_GC_REF (rest), FIRN_GC_REF (text))

void
fail (const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_printerr ("%s\n", message);
  exit (1);
}

static Value *
make_value (Kind kind, Value *first, Value *rest)
{
  FIRN_GC_ROOTS (heap, first, rest);
  Value *value = firn_gc_new (heap, Value);

  *value = (Value){ .kind = kind, .first = first, .rest = rest };
  return value;
}

Value *
make_pair (Value *first, Value *rest)
{
  return make_value (PAIR, first, rest);
}

Value *
make_number (gint64 number)
{
  Value *value = make_value (NUMBER, NULL, NULL);

  value->number = number;
  return value;
}

Value *
make_string (const char *text)
{
  Value *value = make_value (STRING, NULL, NULL);
  FIRN_GC_ROOTS (heap, value);

  firn_gc_set (value, text, firn_gc_string_new (heap, text, -1));
  return value;
}

static Value *
make_symbol (const char *name)
{
  Value *value = make_value (SYMBOL, NULL, NULL);

  value->name = g_intern_string (name);
  return value;
}

static gboolean
is_a (const Value *value, Kind kind)
{
  return value != NULL && value->kind == kind;
}

Value *
get_item (Value *list, guint position)
{
  for (; list != NULL && position > 0; position--)
    list = list->rest;

  return list != NULL ? list->first : NULL;
}

Value *
get_argument (Value *arguments, guint position, Kind kind)
{
  static const char *const names[] = {
    "a number", "a string", "a name", "a list", "a lambda", "a built-in", "an object",
  };
  Value *argument = get_item (arguments, position);

  if (!is_a (argument, kind))
    fail ("Argument %u is not %s", position + 1, names[kind]);

  return argument;
}

/* Reading. */

static Value *
read_list (GScanner *scanner, GTokenType end, guint depth)
{
  Value *head = make_pair (NULL, NULL), *last = head;
  FIRN_GC_ROOTS (heap, head);

  for (GTokenType token; (token = g_scanner_get_next_token (scanner)) != end; last = last->rest)
    {
      Value *item;

      if (token == G_TOKEN_INT)
        item = make_number ((gint64) scanner->value.v_int);
      else if (token == G_TOKEN_STRING)
        item = make_string (scanner->value.v_string);
      else if (token == G_TOKEN_IDENTIFIER)
        item = make_symbol (scanner->value.v_identifier);
      else if (token == G_TOKEN_LEFT_PAREN && depth < MAX_DEPTH)
        item = read_list (scanner, G_TOKEN_RIGHT_PAREN, depth + 1);
      else
        fail ("Syntax error at line %u, column %u", scanner->line, scanner->position);

      firn_gc_set (last, rest, make_pair (item, NULL));
    }

  return head->rest;
}

/* Evaluating. */

void
define (Value *scope, const char *name, Value *value)
{
  FIRN_GC_ROOTS (heap, value);
  Value *binding = make_pair (make_symbol (name), value);

  firn_gc_set (scope, first, make_pair (binding, scope->first));
}

static Value *
find_binding (const Value *scope, const Value *symbol)
{
  for (; scope != NULL; scope = scope->rest)
    for (const Value *each = scope->first; each != NULL; each = each->rest)
      if (each->first->first->name == symbol->name)
        return each->first;

  fail ("%s is not defined", symbol->name);
}

static Value *evaluate (Value *form, Value *scope);

static Value *
evaluate_body (Value *forms, Value *scope)
{
  Value *result = NULL;

  for (; forms != NULL; forms = forms->rest)
    result = evaluate (forms->first, scope);

  return result;
}

Value *
apply (Value *function, Value *arguments)
{
  static guint depth;
  Value *scope = NULL, *result;
  FIRN_GC_ROOTS (heap, function, arguments, scope);
  guint position = 0;

  if (is_a (function, BUILTIN))
    return function->builtin (arguments);
  if (!is_a (function, CLOSURE) || ++depth > MAX_DEPTH)
    fail (depth > MAX_DEPTH ? "Calls are nested too deeply" : "Only a function can be called");

  scope = make_pair (NULL, function->rest);
  for (Value *each = function->first->first; each != NULL; each = each->rest)
    define (scope, get_argument (each, 0, SYMBOL)->name, get_item (arguments, position++));

  result = evaluate_body (function->first->rest, scope);
  depth--;
  return result;
}

static Value *
evaluate_call (Value *form, Value *scope)
{
  Value *head = make_pair (NULL, NULL), *last = head;
  FIRN_GC_ROOTS (heap, head);

  for (; form != NULL; form = form->rest, last = last->rest)
    firn_gc_set (last, rest, make_pair (evaluate (form->first, scope), NULL));

  return apply (head->rest->first, head->rest->rest);
}

/* The caller has rooted the form and the scope. */
static Value *
evaluate (Value *form, Value *scope)
{
  const char *name;
  Value *parts;

  if (!is_a (form, PAIR))
    return is_a (form, SYMBOL) ? find_binding (scope, form)->rest : form;

  name = is_a (form->first, SYMBOL) ? form->first->name : "";
  parts = form->rest;

  if (g_str_equal (name, "lambda") && parts != NULL &&
      (parts->first == NULL || is_a (parts->first, PAIR)))
    return make_value (CLOSURE, parts, scope);
  if (g_str_equal (name, "if"))
    return evaluate (get_item (parts, evaluate (get_item (parts, 0), scope) ? 1 : 2), scope);

  if (g_str_equal (name, "define"))
    define (scope, get_argument (parts, 0, SYMBOL)->name, evaluate (get_item (parts, 1), scope));
  else if (g_str_equal (name, "set"))
    firn_gc_set (find_binding (scope, get_argument (parts, 0, SYMBOL)), rest,
                 evaluate (get_item (parts, 1), scope));
  else if (g_str_equal (name, "while") && parts != NULL)
    while (evaluate (parts->first, scope) != NULL)
      evaluate_body (parts->rest, scope);
  else
    return evaluate_call (form, scope);

  return NULL;
}

void
run_script (const char *source, Value *scope)
{
  GScanner *scanner = g_scanner_new (NULL);
  Value *forms = NULL;
  FIRN_GC_ROOTS (heap, forms);

  scanner->config->cset_identifier_first = (char *) G_CSET_a_2_z "+<";
  scanner->config->cset_identifier_nth = (char *) G_CSET_a_2_z G_CSET_DIGITS "-";
  scanner->config->cpair_comment_single = (char *) ";\n";
  scanner->config->scan_identifier_1char = TRUE;
  g_scanner_input_text (scanner, source, strlen (source));
  forms = read_list (scanner, G_TOKEN_EOF, 0);
  g_scanner_destroy (scanner);

  evaluate_body (forms, scope);
}

/* Built-ins. */

static Value *
add (Value *arguments)
{
  return make_number ((gint64) ((guint64) get_argument (arguments, 0, NUMBER)->number +
                                get_argument (arguments, 1, NUMBER)->number));
}

static Value *
is_less (Value *arguments)
{
  Value *left = get_argument (arguments, 0, NUMBER);

  return left->number < get_argument (arguments, 1, NUMBER)->number ? left : NULL;
}

static Value *
print (Value *arguments)
{
  for (; arguments != NULL; arguments = arguments->rest)
    if (is_a (arguments->first, NUMBER))
      g_print ("%" G_GINT64_FORMAT, arguments->first->number);
    else
      g_print ("%s", get_argument (arguments, 0, STRING)->text);

  g_print ("\n");
  return NULL;
}

void
define_builtin (Value *scope, const char *name, Builtin builtin)
{
  Value *value = make_value (BUILTIN, NULL, NULL);

  value->builtin = builtin;
  define (scope, name, value);
}

Value *
make_globals (void)
{
  Value *globals = make_pair (NULL, NULL);
  FIRN_GC_ROOTS (heap, globals);

  define_builtin (globals, "+", add);
  define_builtin (globals, "<", is_less);
  define_builtin (globals, "print", print);
  return globals;
}

/* SPDX-License-Identifier: MIT */

/* XPath 1.0's functions. */

#include "xpath/firn-xpath-run-private.h"

#include <math.h>

#define STRING(position) firn_xpath_get_string (context, firn_xpath_operand (call, position))
#define NUMBER(position) firn_xpath_get_number (context, firn_xpath_operand (call, position))
#define NODES() firn_xpath_get_nodes (context, firn_xpath_operand (call, 0), FALSE)

static const char *
keep (const FirnXPathContext *context, char *string)
{
  return firn_xpath_add_scratch (context->run->scratch, string);
}

static double
call_last (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return (double) context->size;
}

static double
call_position (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return (double) context->position;
}

static double
call_count (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  FirnXPathSet *set = NODES ();

  firn_xpath_set_release (context->run, set);
  return (double) set->length;
}

static void
add_by_ids (FirnXPathSet *found, FirnDomNode *root, const char *list)
{
  g_auto (GStrv) ids = g_strsplit_set (list, FIRN_XPATH_SPACE, -1);

  for (char **id = ids; *id != NULL; id++)
    {
      FirnDomNode *element = **id != '\0' ? firn_dom_node_get_element_by_id (root, *id) : NULL;

      if (element != NULL)
        firn_xpath_set_add (found, (FirnXPathItem){ element, 0 });
    }
}

static FirnXPathSet *
call_id (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  FirnDomNode *root = firn_dom_tree_of (context->item.node)->root;
  FirnXPathSet *found = firn_xpath_set_new (context->run);

  if (firn_xpath_kind_of (context, firn_xpath_operand (call, 0)) != FIRN_DOM_VALUE_NODES)
    add_by_ids (found, root, STRING (0));
  else
    {
      FirnXPathSet *set = NODES ();

      for (gsize i = 0; i < set->length; i++)
        add_by_ids (found, root, firn_xpath_item_get_string (context->run->scratch, set->items[i]));
      firn_xpath_set_release (context->run, set);
    }

  found->is_sorted = found->is_flat = FALSE;
  firn_xpath_set_sort (found);
  return found;
}

/* That of the argument's first node. */
static FirnDomName
get_name (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *name = "";
  FirnXPathItem item;

  if (!firn_xpath_get_first (context, firn_xpath_operand (call, 0), &item))
    return (FirnDomName){ .qualified = name, .local = name };

  if (firn_xpath_item_get_binding (item) != NULL)
    name = firn_xpath_item_get_binding (item)->local;
  else if (item.part != 0)
    return *firn_xpath_item_get_attribute (item)->name;
  else if (item.node->type == FIRN_DOM_NODE_ELEMENT)
    return *firn_dom_element_get_name (item.node);
  else if (item.node->type == FIRN_DOM_NODE_PROCESSING_INSTRUCTION)
    name = firn_dom_leaf_get_name (item.node);

  return (FirnDomName){ .qualified = name, .local = name };
}

static const char *
call_local_name (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return get_name (context, call).local;
}

static const char *
call_namespace_uri (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *uri = get_name (context, call).uri;

  return uri != NULL ? uri : "";
}

static const char *
call_name (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return get_name (context, call).qualified;
}

static const char *
call_string (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return STRING (0);
}

static const char *
call_concat (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < call->operands->len; i++)
    g_string_append (text, STRING (i));

  return keep (context, g_string_free (text, FALSE));
}

static gboolean
call_starts_with (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *prefix = STRING (1);

  return strncmp (STRING (0), prefix, strlen (prefix)) == 0;
}

static gboolean
call_contains (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return strstr (STRING (0), STRING (1)) != NULL;
}

static const char *
call_substring_before (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *text = STRING (0), *found = strstr (text, STRING (1));

  return found != NULL ? keep (context, g_strndup (text, found - text)) : "";
}

static const char *
call_substring_after (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *part = STRING (1), *found = strstr (STRING (0), part);

  return found != NULL ? found + strlen (part) : "";
}

/* A half goes up, and the sign of a zero is kept. */
static double
round_number (double number)
{
  double below = floor (number);

  return copysign (number - below >= 0.5 ? below + 1 : below, number);
}

static const char *
call_substring (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *start = STRING (0), *end;
  double first = round_number (NUMBER (1));
  double after = call->operands->len > 2 ? first + round_number (NUMBER (2)) : INFINITY;
  gsize position = 1;

  if (!(first < after))
    return "";

  for (; *start != '\0' && (double) position < first; position++)
    start = g_utf8_next_char (start);
  for (end = start; *end != '\0' && (double) position < after; position++)
    end = g_utf8_next_char (end);

  return keep (context, g_strndup (start, end - start));
}

static double
call_string_length (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return (double) g_utf8_strlen (STRING (0), -1);
}

static const char *
call_normalize_space (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *text = STRING (0);
  char *normal = g_malloc (strlen (text) + 1), *end = normal;

  for (gboolean was_space = TRUE; *text != '\0'; text++)
    {
      gboolean is_space = *text == ' ' || *text == '\n' || *text == '\t' || *text == '\r';

      *end = is_space ? ' ' : *text;
      end += !(is_space && was_space);
      was_space = is_space;
    }

  end[end > normal && end[-1] == ' ' ? -1 : 0] = '\0';
  return keep (context, normal);
}

static const char *
call_translate (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *text = STRING (0), *from = STRING (1);
  glong n_replacements;
  g_autofree gunichar *to = g_utf8_to_ucs4_fast (STRING (2), -1, &n_replacements);
  GString *result = g_string_sized_new (strlen (text));

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);
      const char *found =
          character < 0x80 ? strchr (from, *text) : g_utf8_strchr (from, -1, character);

      if (found == NULL)
        g_string_append_unichar (result, character);
      else if (g_utf8_pointer_to_offset (from, found) < n_replacements)
        g_string_append_unichar (result, to[g_utf8_pointer_to_offset (from, found)]);
    }

  return keep (context, g_string_free (result, FALSE));
}

static gboolean
call_boolean (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return firn_xpath_get_boolean (context, firn_xpath_operand (call, 0));
}

static gboolean
call_not (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return !call_boolean (context, call);
}

static gboolean
call_true (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return TRUE;
}

static gboolean
call_false (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return FALSE;
}

static gboolean
call_lang (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  const char *wanted = STRING (0), *language = NULL;
  gsize length = strlen (wanted);

  for (const FirnDomNode *node = context->item.node; node != NULL && language == NULL;
       node = node->parent)
    if (node->type == FIRN_DOM_NODE_ELEMENT)
      language = firn_dom_value_of (node, firn_dom_find_attribute (node, "xml:lang"));

  return language != NULL && g_ascii_strncasecmp (language, wanted, length) == 0 &&
         (language[length] == '\0' || language[length] == '-');
}

static double
call_number (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return NUMBER (0);
}

static double
call_sum (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  FirnXPathSet *set = NODES ();
  guint n_strings = context->run->scratch->len;
  double sum = 0;

  firn_xpath_set_sort (set);
  for (gsize i = 0; i < set->length; i++)
    {
      sum += firn_xpath_string_to_number (
          firn_xpath_item_get_string (context->run->scratch, set->items[i]));
      firn_xpath_trim_scratch (context->run, n_strings);
    }

  firn_xpath_set_release (context->run, set);
  return sum;
}

static double
call_floor (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return floor (NUMBER (0));
}

static double
call_ceiling (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return ceil (NUMBER (0));
}

static double
call_round (const FirnXPathContext *context, const FirnXPathExpr *call)
{
  return round_number (NUMBER (0));
}

static const FirnXPathFunction functions[] = {
  { "last", FIRN_DOM_VALUE_NUMBER, 0, 0, .uses = FIRN_XPATH_USES_SIZE, .number = call_last },
  { "position", FIRN_DOM_VALUE_NUMBER, 0, 0, .uses = FIRN_XPATH_USES_POSITION,
    .number = call_position },
  { "count", FIRN_DOM_VALUE_NUMBER, 1, 1, .takes_nodes = TRUE, .number = call_count },
  { "id", FIRN_DOM_VALUE_NODES, 1, 1, .nodes = call_id },
  { "local-name", FIRN_DOM_VALUE_STRING, 0, 1, .takes_nodes = TRUE, .string = call_local_name },
  { "namespace-uri", FIRN_DOM_VALUE_STRING, 0, 1, .takes_nodes = TRUE,
    .string = call_namespace_uri },
  { "name", FIRN_DOM_VALUE_STRING, 0, 1, .takes_nodes = TRUE, .string = call_name },
  { "string", FIRN_DOM_VALUE_STRING, 0, 1, .string = call_string },
  { "concat", FIRN_DOM_VALUE_STRING, 2, G_MAXUINT, .string = call_concat },
  { "starts-with", FIRN_DOM_VALUE_BOOLEAN, 2, 2, .boolean = call_starts_with },
  { "contains", FIRN_DOM_VALUE_BOOLEAN, 2, 2, .boolean = call_contains },
  { "substring-before", FIRN_DOM_VALUE_STRING, 2, 2, .string = call_substring_before },
  { "substring-after", FIRN_DOM_VALUE_STRING, 2, 2, .string = call_substring_after },
  { "substring", FIRN_DOM_VALUE_STRING, 2, 3, .string = call_substring },
  { "string-length", FIRN_DOM_VALUE_NUMBER, 0, 1, .number = call_string_length },
  { "normalize-space", FIRN_DOM_VALUE_STRING, 0, 1, .string = call_normalize_space },
  { "translate", FIRN_DOM_VALUE_STRING, 3, 3, .string = call_translate },
  { "boolean", FIRN_DOM_VALUE_BOOLEAN, 1, 1, .boolean = call_boolean },
  { "not", FIRN_DOM_VALUE_BOOLEAN, 1, 1, .boolean = call_not },
  { "true", FIRN_DOM_VALUE_BOOLEAN, 0, 0, .boolean = call_true },
  { "false", FIRN_DOM_VALUE_BOOLEAN, 0, 0, .boolean = call_false },
  { "lang", FIRN_DOM_VALUE_BOOLEAN, 1, 1, .uses = FIRN_XPATH_USES_NODE, .boolean = call_lang },
  { "number", FIRN_DOM_VALUE_NUMBER, 0, 1, .number = call_number },
  { "sum", FIRN_DOM_VALUE_NUMBER, 1, 1, .takes_nodes = TRUE, .number = call_sum },
  { "floor", FIRN_DOM_VALUE_NUMBER, 1, 1, .number = call_floor },
  { "ceiling", FIRN_DOM_VALUE_NUMBER, 1, 1, .number = call_ceiling },
  { "round", FIRN_DOM_VALUE_NUMBER, 1, 1, .number = call_round },
};

const FirnXPathFunction *
firn_xpath_find_function (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    if (g_str_equal (functions[i].name, name))
      return &functions[i];

  return NULL;
}

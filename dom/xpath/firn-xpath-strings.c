/* SPDX-License-Identifier: MIT */

/* The string values of nodes, and numbers to and from strings. */

#include "xpath/firn-xpath-run-private.h"

#include <math.h>
#include <stdlib.h>

/* Integers of this many digits are exact as doubles. */
#define MAX_EXACT_DIGITS 15

static const FirnDomNode *
next_piece (const FirnDomNode *piece, const FirnDomNode *node)
{
  if (firn_dom_can_have_children (node))
    return firn_dom_following (piece, node);

  return firn_xpath_continues_text (piece->next) ? piece->next : NULL;
}

/* Text that is in one piece is not copied. */
static const char *
join_text (GPtrArray *scratch, const FirnDomNode *node)
{
  const char *first = NULL;
  GString *joined = NULL;

  for (const FirnDomNode *piece = node; piece != NULL; piece = next_piece (piece, node))
    {
      if (!firn_dom_is_text (piece))
        continue;

      if (first == NULL)
        first = firn_dom_leaf_get_data (piece);
      else
        joined = g_string_append_len (joined != NULL ? joined : g_string_new (first),
                                      firn_dom_leaf_get_data (piece), piece->length);
    }

  if (joined != NULL)
    return firn_xpath_add_scratch (scratch, g_string_free (joined, FALSE));

  return first != NULL ? first : "";
}

const char *
firn_xpath_item_get_string (GPtrArray *scratch, FirnXPathItem item)
{
  if (firn_xpath_item_get_binding (item) != NULL)
    return firn_xpath_item_get_binding (item)->uri;
  if (item.part != 0)
    return firn_dom_value_of (item.node, firn_xpath_item_get_attribute (item));
  if (firn_dom_is_one_of (item.node, FIRN_XPATH_PARENTS | FIRN_XPATH_TEXT))
    return join_text (scratch, item.node);

  return firn_dom_is_character_data (item.node) ? firn_dom_leaf_get_data (item.node) : "";
}

static const char *
skip_digits (const char *text)
{
  while (g_ascii_isdigit (*text))
    text++;

  return text;
}

/* The length of the number, with no sign, that the text begins with. */
gsize
firn_xpath_measure_number (const char *text)
{
  const char *end = skip_digits (text);

  if (*end == '.' && (end > text || g_ascii_isdigit (end[1])))
    end = skip_digits (end + 1);

  return end - text;
}

double
firn_xpath_string_to_number (const char *text)
{
  const char *start = text + strspn (text, FIRN_XPATH_SPACE);
  const char *digits = start + (*start == '-');
  const char *end = digits + firn_xpath_measure_number (digits);
  double number = 0, scale = 1;

  if (end == digits || (*end != '\0' && end[strspn (end, FIRN_XPATH_SPACE)] != '\0'))
    return NAN;
  if (end - digits > MAX_EXACT_DIGITS)
    return g_ascii_strtod (start, NULL);

  /* Both are exact, so their quotient is rounded as it should be. */
  for (const char *at = digits, *point = end; at < end; at++)
    if (*at == '.')
      point = at;
    else
      {
        number = 10 * number + (*at - '0');
        scale *= at > point ? 10 : 1;
      }

  return (start < digits ? -number : number) / scale;
}

/* With the fewest digits that read back the same, and no exponent. */
char *
firn_xpath_number_to_string (double number)
{
  static const char *const formats[] = { "%.14e", "%.15e", "%.16e" };
  char scientific[G_ASCII_DTOSTR_BUF_SIZE];
  GString *text;
  long point;

  if (!isfinite (number) || number == 0)
    return g_strdup (isnan (number) ? "NaN"
                     : number == 0  ? "0"
                     : number > 0   ? "Infinity"
                                    : "-Infinity");

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (scientific, sizeof scientific, formats[i], fabs (number)),
                        NULL) == fabs (number))
      break;

  point = strtol (strchr (scientific, 'e') + 1, NULL, 10) + 1;
  text =
      g_string_erase (g_string_new_len (scientific, strchr (scientific, 'e') - scientific), 1, 1);
  while (text->str[text->len - 1] == '0')
    g_string_truncate (text, text->len - 1);

  for (; point < 1; point++)
    g_string_prepend_c (text, '0');
  while ((long) text->len < point)
    g_string_append_c (text, '0');

  if (point < (long) text->len)
    g_string_insert_c (text, point, '.');

  return g_string_free (g_string_prepend (text, number < 0 ? "-" : ""), FALSE);
}

/* SPDX-License-Identifier: MIT */

/* Equality. Namespace declarations do not count, since writing a tree and parsing it again may add some. */

#include "tree/firn-dom-node-private.h"

static int
compare_names (gconstpointer data_a, gconstpointer data_b)
{
  const FirnDomName *a = ((const FirnDomAttribute *) data_a)->name;
  const FirnDomName *b = ((const FirnDomAttribute *) data_b)->name;
  int order = strcmp (a->local, b->local);

  return order != 0 ? order : g_strcmp0 (a->uri, b->uri);
}

static GArray *
sort_attributes (const FirnDomNode *element)
{
  GArray *sorted = g_array_sized_new (FALSE, FALSE, sizeof (FirnDomAttribute), element->length);

  FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
    if (!attribute->name->declares_namespace)
      g_array_append_vals (sorted, attribute, 1);

  g_array_sort (sorted, compare_names);
  return sorted;
}

static gboolean
are_lists_equal (const FirnDomNode *a,
                 const FirnDomAttribute *list_a,
                 const FirnDomNode *b,
                 const FirnDomAttribute *list_b,
                 guint length)
{
  for (guint i = 0; i < length; i++)
    if (compare_names (&list_a[i], &list_b[i]) != 0 ||
        !g_str_equal (firn_dom_value_of (a, &list_a[i]), firn_dom_value_of (b, &list_b[i])))
      return FALSE;

  return TRUE;
}

static gboolean
have_equal_attributes (const FirnDomNode *a, const FirnDomNode *b)
{
  g_autoptr (GArray) sorted_a = NULL;
  g_autoptr (GArray) sorted_b = NULL;

  if (a->length == b->length && are_lists_equal (a, firn_dom_attributes_begin (a), b,
                                                 firn_dom_attributes_begin (b), a->length))
    return TRUE;

  sorted_a = sort_attributes (a);
  sorted_b = sort_attributes (b);
  return sorted_a->len == sorted_b->len &&
         are_lists_equal (a, (gpointer) sorted_a->data, b, (gpointer) sorted_b->data,
                          sorted_a->len);
}

static gboolean
have_equal (const char *(*get) (FirnDomNode *), FirnDomNode *a, FirnDomNode *b)
{
  return g_strcmp0 (get (a), get (b)) == 0;
}

/* With the same shape around them, so that two walks keep in step. */
static gboolean
are_alike (FirnDomNode *a, FirnDomNode *b)
{
  if (a->type != b->type ||
      (firn_dom_first_child (a) == NULL) != (firn_dom_first_child (b) == NULL) ||
      !have_equal (a->type == FIRN_DOM_NODE_ATTRIBUTE ? firn_dom_node_get_local_name
                                                      : firn_dom_node_get_name,
                   a, b) ||
      !have_equal (firn_dom_node_get_namespace_uri, a, b) ||
      !have_equal (firn_dom_node_get_data, a, b))
    return FALSE;

  if (a->type == FIRN_DOM_NODE_DOCUMENT_TYPE)
    return have_equal (firn_dom_node_get_public_id, a, b) &&
           have_equal (firn_dom_node_get_system_id, a, b);

  return a->type != FIRN_DOM_NODE_ELEMENT || have_equal_attributes (a, b);
}

/**
 * firn_dom_node_is_equal:
 * @node: a node
 * @other: a node of any document
 *
 * Compares two nodes and all within them: their kinds, names, namespaces, data and attributes. The order and
 * the prefixes of attributes do not count, nor do namespace declarations.
 *
 * Returns: `TRUE` if they are equal
 */
gboolean
firn_dom_node_is_equal (FirnDomNode *node, FirnDomNode *other)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), FALSE);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (other), FALSE);

  for (FirnDomNode *a = node, *b = other; a != NULL;
       a = firn_dom_following (a, node), b = firn_dom_following (b, other))
    if (!are_alike (a, b) || (a != node && (a->next == NULL) != (b->next == NULL)))
      return FALSE;

  return TRUE;
}

/**
 * firn_dom_node_is_same:
 * @node: a node
 * @other: (nullable): a node
 *
 * Compares two pointers, for a language in which one node may have several wrappers.
 *
 * Returns: `TRUE` if they are one node
 */
gboolean
firn_dom_node_is_same (FirnDomNode *node, FirnDomNode *other)
{
  return node == other;
}

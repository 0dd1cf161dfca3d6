/* SPDX-License-Identifier: MIT */

#include "xpath/firn-xpath-run-private.h"

#include <math.h>

/**
 * FirnDomValue:
 *
 * The result of an XPath expression, or the value of a variable. It holds its nodes, so it stays whole
 * through any edit. It is a native object.
 */
struct _FirnDomValue
{
  FirnObject base;
  FirnDomValueKind kind;
  double number; /* or the boolean */
  char *string;  /* for any kind, once it is asked for */
  FirnDomNode **nodes;
  guint n_nodes;

  /* An attribute or namespace node is made when it is asked for. Till then its element stands in. */
  guintptr *parts;      /* NULL if there are none; or for each 0, a name, or a binding plus 1 */
  GPtrArray *documents; /* where those names are */
};

G_DEFINE_BOXED_TYPE (FirnDomValue, firn_dom_value, firn_object_ref, firn_object_unref)

static const FirnClass *value_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnDomValue,
                      value,
                      FIRN_HEAP_REFS (nodes, n_nodes),
                      FIRN_PTR_ARRAY (documents),
                      FIRN_OWNED (parts, g_free),
                      FIRN_OWNED (string, g_free))

static FirnDomValue *
new_value (FirnDomValueKind kind, double number, char *string)
{
  FirnDomValue *self = firn_new (FirnDomValue, value);

  self->kind = kind;
  self->number = number;
  self->string = string;
  return self;
}

/**
 * firn_dom_value_new_nodes:
 * @nodes: (array length=n_nodes) (nullable): the nodes, in any order
 * @n_nodes: their number
 *
 * Makes a set of nodes. Like every call that makes a value, this is a safe point.
 *
 * Returns: (transfer full): the value
 */
FirnDomValue *
firn_dom_value_new_nodes (FirnDomNode *const *nodes, guint n_nodes)
{
  FirnDomNode **held;
  FirnDomValue *self;

  for (guint i = 0; i < n_nodes; i++)
    g_return_val_if_fail (nodes != NULL && FIRN_DOM_IS_THIS_THREADS (nodes[i]), NULL);

  held = g_new (FirnDomNode *, n_nodes);
  for (guint i = 0; i < n_nodes; i++)
    held[i] = firn_ref (nodes[i]);

  self = new_value (FIRN_DOM_VALUE_NODES, 0, NULL);
  self->nodes = held;
  self->n_nodes = n_nodes;
  return self;
}

/**
 * firn_dom_value_new_boolean:
 * @boolean: true or false
 *
 * Makes a boolean.
 *
 * Returns: (transfer full): the value
 */
FirnDomValue *
firn_dom_value_new_boolean (gboolean boolean)
{
  return new_value (FIRN_DOM_VALUE_BOOLEAN, boolean != FALSE, NULL);
}

/**
 * firn_dom_value_new_number:
 * @number: a number
 *
 * Makes a number.
 *
 * Returns: (transfer full): the value
 */
FirnDomValue *
firn_dom_value_new_number (double number)
{
  return new_value (FIRN_DOM_VALUE_NUMBER, number, NULL);
}

/**
 * firn_dom_value_new_string:
 * @string: any text
 *
 * Makes a string. As a variable it stays text, whatever quotes are in it.
 *
 * Returns: (transfer full): the value
 */
FirnDomValue *
firn_dom_value_new_string (const char *string)
{
  g_return_val_if_fail (string != NULL, NULL);

  return new_value (FIRN_DOM_VALUE_STRING, 0, g_utf8_make_valid (string, -1));
}

static void
store_part (FirnDomValue *self, guint position, FirnXPathItem item)
{
  const FirnDomAttribute *attribute = firn_xpath_item_get_attribute (item);
  FirnDomNode *document = &firn_dom_document_of (item.node)->parent.node;

  if (self->parts == NULL)
    {
      self->parts = g_new0 (guintptr, self->n_nodes);
      self->documents = g_ptr_array_new ();
    }

  self->parts[position] = attribute != NULL ? (guintptr) attribute->name : item.part;
  if (self->documents->len == 0 || self->documents->pdata[self->documents->len - 1] != document)
    g_ptr_array_add (self->documents, firn_ref (document));
}

static void
store_nodes (FirnDomValue *self, FirnXPathSet *set)
{
  firn_xpath_set_sort (set);
  self->nodes = g_new (FirnDomNode *, set->length);
  self->n_nodes = set->length;

  for (guint i = 0; i < self->n_nodes; i++)
    {
      self->nodes[i] = firn_ref (set->items[i].node);
      if (set->items[i].part != 0)
        store_part (self, i, set->items[i]);
    }
}

/* Into an empty set. */
void
firn_xpath_value_store (FirnDomValue *value,
                        const FirnXPathContext *context,
                        const FirnXPathExpr *expr)
{
  value->kind = firn_xpath_kind_of (context, expr);

  if (value->kind == FIRN_DOM_VALUE_NODES)
    store_nodes (value,
                 firn_xpath_set_share (context->run, firn_xpath_get_nodes (context, expr, FALSE)));
  else if (value->kind == FIRN_DOM_VALUE_STRING)
    value->string = g_strdup (firn_xpath_get_string (context, expr));
  else
    value->number = firn_xpath_get_number (context, expr);
}

static gboolean
find_attribute (FirnDomNode *element, const char *uri, const char *local, FirnXPathItem *item)
{
  *item = (FirnXPathItem){ element, (guintptr) firn_dom_find_attribute_ns (element, uri, local) };
  return item->part != 0;
}

static gboolean
find_binding (FirnDomNode *element, const char *uri, const char *prefix, FirnXPathItem *item)
{
  *item = (FirnXPathItem){ element, (guintptr) firn_dom_names_intern (
                                        &firn_dom_document_of (element)->names, uri, NULL, prefix) +
                                        1 };
  return TRUE;
}

/* Returns FALSE for an attribute that has been removed. */
gboolean
firn_xpath_item_init (FirnXPathItem *item, FirnDomNode *node)
{
  *item = (FirnXPathItem){ node, 0 };
  if (!firn_dom_is_attribute_node (node))
    return TRUE;

  return (node->type == FIRN_DOM_NODE_ATTRIBUTE ? find_attribute : find_binding) (
      firn_dom_node_get_owner_element (node), firn_dom_leaf_get_data (node),
      firn_dom_leaf_get_name (node), item);
}

static guintptr
get_part (const FirnDomValue *self, guint position)
{
  return self->parts != NULL ? self->parts[position] : 0;
}

static const FirnDomName *
get_part_name (guintptr part)
{
  return (const FirnDomName *) (part & ~(guintptr) 1);
}

static gboolean
get_item (const FirnDomValue *self, guint position, FirnXPathItem *item)
{
  guintptr part = get_part (self, position);

  if (part == 0)
    return firn_xpath_item_init (item, self->nodes[position]);

  return ((part & 1) == 0 ? find_attribute : find_binding) (
      self->nodes[position], get_part_name (part)->uri, get_part_name (part)->local, item);
}

FirnXPathValue
firn_xpath_value_load (FirnDomValue *value, FirnXPathRun *run)
{
  FirnXPathSet *set = firn_xpath_set_share (run, firn_xpath_set_new (run));
  FirnXPathItem item;

  for (guint i = 0; i < value->n_nodes; i++)
    if (get_item (value, i, &item))
      firn_xpath_set_add (set, item);

  run->may_change_document |= set->length > 0;
  set->is_sorted = set->is_flat = FALSE;
  firn_xpath_set_sort (set);
  return (FirnXPathValue){ value->kind, value->number, value->string, set };
}

/**
 * firn_dom_value_get_kind:
 * @value: a value
 *
 * Gets the value's own type. It can be read as any of the others.
 *
 * Returns: the type
 */
FirnDomValueKind
firn_dom_value_get_kind (FirnDomValue *value)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value), 0);

  return value->kind;
}

/**
 * firn_dom_value_get_boolean:
 * @value: a value
 *
 * Reads the value as XPath's `boolean()` does.
 *
 * Returns: `FALSE` for false, no nodes, zero, NaN and the empty string
 */
gboolean
firn_dom_value_get_boolean (FirnDomValue *value)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value), FALSE);

  if (value->kind == FIRN_DOM_VALUE_STRING)
    return *value->string != '\0';

  return value->n_nodes > 0 || fabs (value->number) > 0;
}

/**
 * firn_dom_value_get_number:
 * @value: a value
 *
 * Reads the value as XPath's `number()` does.
 *
 * Returns: the number, or NaN
 */
double
firn_dom_value_get_number (FirnDomValue *value)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value), NAN);

  if (value->kind == FIRN_DOM_VALUE_NUMBER || value->kind == FIRN_DOM_VALUE_BOOLEAN)
    return value->number;

  return firn_xpath_string_to_number (firn_dom_value_get_string (value));
}

/**
 * firn_dom_value_get_string:
 * @value: a value
 *
 * Reads the value as XPath's `string()` does. For a set that is the text of its first node, as it is at the
 * first call.
 *
 * Returns: the string
 */
const char *
firn_dom_value_get_string (FirnDomValue *value)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value), NULL);

  if (value->kind == FIRN_DOM_VALUE_BOOLEAN)
    return value->number != 0 ? "true" : "false";

  if (value->string == NULL && value->kind == FIRN_DOM_VALUE_NUMBER)
    value->string = firn_xpath_number_to_string (value->number);
  if (value->string == NULL && value->n_nodes > 0)
    value->string = firn_dom_value_dup_string_at (value, 0);

  return value->string != NULL ? value->string : "";
}

/**
 * firn_dom_value_get_n_nodes:
 * @value: a value
 *
 * Counts the nodes in a set.
 *
 * Returns: their number, or 0 for another type
 */
guint
firn_dom_value_get_n_nodes (FirnDomValue *value)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value), 0);

  return value->n_nodes;
}

/**
 * firn_dom_value_get_node:
 * @value: a set
 * @position: less than the number of its nodes
 *
 * Gets a node. Those of a result are in document order. For an attribute this is a safe point.
 *
 * Returns: (transfer none): the node, which the value holds
 */
FirnDomNode *
firn_dom_value_get_node (FirnDomValue *value, guint position)
{

  guintptr part;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value) && position < value->n_nodes, NULL);

  part = get_part (value, position);
  if (part != 0)
    {
      G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();
      firn_take (&value->nodes[position],
                 firn_dom_attribute_node_get (value->nodes[position],
                                              (part & 1) == 0 ? FIRN_DOM_NODE_ATTRIBUTE
                                                              : FIRN_DOM_NODE_NAMESPACE,
                                              get_part_name (part)));
      value->parts[position] = 0;
    }

  return value->nodes[position];
}

/**
 * firn_dom_value_dup_string_at:
 * @value: a set
 * @position: less than the number of its nodes
 *
 * Gets the text of one node, as XPath has it. It makes no node for an attribute, and so is the fast way to
 * read many.
 *
 * Returns: (transfer full): the text
 */
char *
firn_dom_value_dup_string_at (FirnDomValue *value, guint position)
{
  g_autoptr (GPtrArray) scratch = g_ptr_array_new_with_free_func (g_free);
  FirnXPathItem item;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (value) && position < value->n_nodes, NULL);

  return g_strdup (get_item (value, position, &item) ? firn_xpath_item_get_string (scratch, item)
                                                     : "");
}

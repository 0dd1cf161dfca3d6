/* SPDX-License-Identifier: MIT */

/* Document order. Nodes have no numbers, so a comparison costs as much as the two are apart. */

#include "tree/firn-dom-node-private.h"

/* Climbs from both in step, until one comes upon the other's trail. */
static FirnDomNode *
find_common_ancestor (FirnDomNode *a, FirnDomNode *b)
{
  FirnDomNode *common = NULL;

  for (FirnDomNode *from_a = a, *from_b = b; common == NULL;)
    {
      if (from_a != NULL)
        {
          from_a->is_marked = TRUE;
          common = from_a->is_on_path ? from_a : NULL;
          from_a = from_a->parent;
        }

      if (from_b != NULL && common == NULL)
        {
          from_b->is_on_path = TRUE;
          common = from_b->is_marked ? from_b : NULL;
          from_b = from_b->parent;
        }
    }

  for (; a != NULL && a->is_marked; a = a->parent)
    a->is_marked = FALSE;
  for (; b != NULL && b->is_on_path; b = b->parent)
    b->is_on_path = FALSE;

  return common;
}

static gboolean
is_earlier_sibling (const FirnDomNode *a, const FirnDomNode *b)
{
  const FirnDomNode *from_a = a, *from_b = b;

  while (from_a != b && from_a != NULL && from_b != a && from_b != NULL)
    {
      from_a = from_a->next;
      from_b = from_b->next;
    }

  return from_a == b || from_b == NULL;
}

static FirnDomPosition
get_direction (gboolean is_following)
{
  return is_following ? FIRN_DOM_POSITION_FOLLOWING : FIRN_DOM_POSITION_PRECEDING;
}

/* For two nodes that are not attribute nodes. */
FirnDomPosition
firn_dom_compare_places (FirnDomNode *node, FirnDomNode *other)
{
  const FirnDomTree *tree = firn_dom_tree_of (node), *other_tree = firn_dom_tree_of (other);
  const FirnDomNode *common;

  if (node == other)
    return FIRN_DOM_POSITION_SAME;
  if (tree != other_tree)
    return FIRN_DOM_POSITION_DISCONNECTED |
           get_direction ((guintptr) tree->root < (guintptr) other_tree->root);

  common = find_common_ancestor (node, other);
  if (common == node)
    return FIRN_DOM_POSITION_CONTAINED_BY | FIRN_DOM_POSITION_FOLLOWING;
  if (common == other)
    return FIRN_DOM_POSITION_CONTAINS | FIRN_DOM_POSITION_PRECEDING;

  while (node->parent != common)
    node = node->parent;
  while (other->parent != common)
    other = other->parent;

  return get_direction (is_earlier_sibling (node, other));
}

/* Namespace nodes come first, by their prefixes. */
static gboolean
is_earlier_attribute (const FirnDomNode *a, const FirnDomNode *b)
{
  if (a->type != b->type)
    return a->type == FIRN_DOM_NODE_NAMESPACE;
  if (a->type == FIRN_DOM_NODE_NAMESPACE)
    return strcmp (firn_dom_leaf_get_name (a), firn_dom_leaf_get_name (b)) < 0;

  return (guintptr) firn_dom_attribute_node_find (a) < (guintptr) firn_dom_attribute_node_find (b);
}

static FirnDomNode *
get_place (FirnDomNode *node)
{
  return firn_dom_is_attribute_node (node) ? firn_dom_node_get_owner_element (node) : node;
}

/**
 * firn_dom_node_compare_document_position:
 * @node: a node
 * @other: another
 *
 * Finds where @other stands. An attribute comes after its element, and before that one's children.
 *
 * Returns: its position, as seen from @node
 */
FirnDomPosition
firn_dom_node_compare_document_position (FirnDomNode *node, FirnDomNode *other)
{
  FirnDomPosition position;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), 0);
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (other), 0);

  position = firn_dom_compare_places (get_place (node), get_place (other));
  if (position != FIRN_DOM_POSITION_SAME || node == other)
    return position & ~((firn_dom_is_attribute_node (node) ? FIRN_DOM_POSITION_CONTAINED_BY : 0) |
                        (firn_dom_is_attribute_node (other) ? FIRN_DOM_POSITION_CONTAINS : 0));

  if (!firn_dom_is_attribute_node (node))
    return FIRN_DOM_POSITION_CONTAINED_BY | FIRN_DOM_POSITION_FOLLOWING;
  if (!firn_dom_is_attribute_node (other))
    return FIRN_DOM_POSITION_CONTAINS | FIRN_DOM_POSITION_PRECEDING;

  return get_direction (is_earlier_attribute (node, other));
}

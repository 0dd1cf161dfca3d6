/* SPDX-License-Identifier: MIT */

/* Attribute and namespace nodes, which are made on demand. Each holds its element, and the element
 * knows of it weakly, so that there is never more than one. */

#include "tree/firn-dom-node-private.h"

static FirnDomNode *
find_node (FirnDomAnnex *annex, FirnDomNodeType type, const char *uri, const char *local)
{
  for (GSList **link = &annex->attribute_nodes; *link != NULL;)
    {
      g_autoptr (FirnDomNode) node = firn_weak_ref_get ((*link)->data);

      if (node == NULL)
        {
          firn_weak_ref_unref ((*link)->data);
          *link = g_slist_delete_link (*link, *link);
        }
      else if (node->type == type && g_str_equal (firn_dom_leaf_get_name (node), local) &&
               g_str_equal (firn_dom_leaf_get_data (node), uri))
        return g_steal_pointer (&node);
      else
        link = &(*link)->next;
    }

  return NULL;
}

/* Returns a reference. This is a safe point. */
FirnDomNode *
firn_dom_attribute_node_get (FirnDomNode *element, FirnDomNodeType type, const FirnDomName *name)
{
  const char *uri = name->uri != NULL ? name->uri : "";
  FirnInhibitor *inhibitor = firn_dom_begin_edit (element);
  FirnDomAnnex *annex = firn_dom_annex_ensure (element);
  FirnDomNode *node = find_node (annex, type, uri, name->local);

  if (node == NULL)
    {
      g_autoptr (FirnDomTree) tree = firn_dom_tree_new (element);

      node = firn_dom_tree_plant (tree,
                                  firn_dom_leaf_alloc (tree, type, name->local, uri, strlen (uri)));
      node->line = element->line;
      annex->attribute_nodes = g_slist_prepend (annex->attribute_nodes, firn_weak_ref_new (node));
    }

  firn_dom_end_edit (element, inhibitor);
  return node;
}

/* Returns NULL while the element has no such attribute. */
const FirnDomAttribute *
firn_dom_attribute_node_find (const FirnDomNode *node)
{
  return firn_dom_find_attribute_ns (firn_dom_tree_of (node)->document,
                                     firn_dom_leaf_get_data (node), firn_dom_leaf_get_name (node));
}

/**
 * firn_dom_node_get_attribute_node:
 * @element: an element
 * @name: a qualified name
 *
 * Gets a node that stands for an attribute, and is the same one for as long as anything holds it. Its data
 * is the attribute's value. While the element has no such attribute, its name and data are `NULL`. This is
 * a safe point.
 *
 * Returns: (transfer full) (nullable): the node, or `NULL` if there is no such attribute
 */
FirnDomNode *
firn_dom_node_get_attribute_node (FirnDomNode *element, const char *name)
{
  const FirnDomAttribute *attribute;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (element, ELEMENT) && name != NULL, NULL);

  attribute = firn_dom_find_attribute (element, name);
  return attribute != NULL
             ? firn_dom_attribute_node_get (element, FIRN_DOM_NODE_ATTRIBUTE, attribute->name)
             : NULL;
}

/**
 * firn_dom_node_get_owner_element:
 * @attribute: a node
 *
 * Gets the element of an attribute node or a namespace node.
 *
 * Returns: (transfer none) (nullable): the element, or `NULL` for other kinds of node
 */
FirnDomNode *
firn_dom_node_get_owner_element (FirnDomNode *attribute)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (attribute), NULL);

  return firn_dom_is_attribute_node (attribute) ? firn_dom_tree_of (attribute)->document : NULL;
}

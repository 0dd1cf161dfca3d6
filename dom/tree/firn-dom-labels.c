/* SPDX-License-Identifier: MIT */

/* How nodes and trees are shown in snapshots. */

#include "tree/firn-dom-node-private.h"

static char *
describe (const FirnDomNode *node)
{
  static const char *const kinds[] = {
    [FIRN_DOM_NODE_TEXT] = "text",
    [FIRN_DOM_NODE_CDATA_SECTION] = "CDATA section",
    [FIRN_DOM_NODE_ENTITY_REFERENCE] = "entity reference",
    [FIRN_DOM_NODE_PROCESSING_INSTRUCTION] = "processing instruction",
    [FIRN_DOM_NODE_COMMENT] = "comment",
    [FIRN_DOM_NODE_DOCUMENT_TYPE] = "doctype",
    [FIRN_DOM_NODE_DOCUMENT_FRAGMENT] = "fragment",
    [FIRN_DOM_NODE_NAMESPACE] = "namespace node",
  };
  const char *source =
      node->type == FIRN_DOM_NODE_DOCUMENT ? ((const FirnDomDocument *) node)->source : NULL;

  if (node->type == FIRN_DOM_NODE_ELEMENT)
    return g_strdup_printf ("<%s>", firn_dom_element_get_name (node)->qualified);
  if (node->type == FIRN_DOM_NODE_ATTRIBUTE)
    return g_strconcat ("@", firn_dom_leaf_get_name (node), NULL);
  if (node->type == FIRN_DOM_NODE_DOCUMENT)
    return g_strconcat ("document", source != NULL ? " " : NULL, source, NULL);

  return g_strdup (kinds[node->type]);
}

char *
firn_dom_node_dup_label (FirnDomNode *node)
{
  g_autofree char *what = describe (node);

  if (node->type == FIRN_DOM_NODE_DOCUMENT && ((FirnDomDocument *) node)->is_in_use)
    return g_strconcat (what, ", marked as in use", NULL);

  return node->line > 0 ? g_strdup_printf ("%s of line %u", what, (guint) node->line)
                        : g_steal_pointer (&what);
}

char *
firn_dom_tree_dup_label (FirnDomTree *tree)
{
  g_autofree char *what = tree->root != NULL ? describe (tree->root) : NULL;

  return what != NULL && tree->document != NULL ? g_strconcat ("detached ", what, NULL)
                                                : g_steal_pointer (&what);
}

/**
 * firn_dom_node_explain:
 * @node: a node
 *
 * Finds out why a node's tree is alive, as [func@Firn.explain] does.
 *
 * Returns: (transfer full): some lines of text
 */
char *
firn_dom_node_explain (FirnDomNode *node)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node), NULL);

  return firn_explain (node);
}

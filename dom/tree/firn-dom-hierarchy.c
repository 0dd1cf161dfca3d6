/* SPDX-License-Identifier: MIT */

/* Which node may stand where. */

#include "tree/firn-dom-node-private.h"

typedef struct
{
  const FirnDomNode *parent;
  const FirnDomNode *node;
  const FirnDomNode *child;
  gboolean replaces;
} Insertion;

static gboolean
is_inclusive_ancestor (const FirnDomNode *ancestor, const FirnDomNode *node)
{
  if (firn_dom_first_child (ancestor) == NULL ||
      firn_dom_tree_of (ancestor) != firn_dom_tree_of (node))
    return ancestor == node;

  while (node != NULL && node != ancestor)
    node = node->parent;

  return node != NULL;
}

/* For an element or a doctype. */
static const char *
find_rival (const Insertion *insertion, const FirnDomNode *node)
{
  gboolean comes_before = FALSE;

  for (const FirnDomNode *other = firn_dom_first_child (insertion->parent); other != NULL;
       other = other->next)
    {
      comes_before |= other == insertion->child;
      if (other == node || (other == insertion->child && insertion->replaces))
        continue;

      if (other->type == node->type)
        return "A document has only one root element and one doctype";
      if (node->type == (comes_before ? FIRN_DOM_NODE_ELEMENT : FIRN_DOM_NODE_DOCUMENT_TYPE) &&
          other->type == (comes_before ? FIRN_DOM_NODE_DOCUMENT_TYPE : FIRN_DOM_NODE_ELEMENT))
        return "The doctype must come before the root element";
    }

  return NULL;
}

static const char *
find_document_fault (const Insertion *insertion)
{
  gboolean is_fragment = insertion->node->type == FIRN_DOM_NODE_DOCUMENT_FRAGMENT;
  const FirnDomNode *unique = NULL;

  for (const FirnDomNode *node = is_fragment ? firn_dom_first_child (insertion->node)
                                             : insertion->node;
       node != NULL; node = is_fragment ? node->next : NULL)
    {
      if (firn_dom_is_text (node) || node->type == FIRN_DOM_NODE_ENTITY_REFERENCE)
        return "Text cannot stand outside the root element";
      if (firn_dom_is_character_data (node))
        continue;
      if (unique != NULL)
        return "A document has only one root element";

      unique = node;
    }

  return unique != NULL ? find_rival (insertion, unique) : NULL;
}

static const char *
find_fault (const Insertion *insertion)
{
  const FirnDomNode *node = insertion->node;

  if (!firn_dom_can_have_children (insertion->parent))
    return "Only elements, documents and fragments have children";
  if (node->type == FIRN_DOM_NODE_DOCUMENT || firn_dom_is_attribute_node (node))
    return "A document or an attribute cannot be a child";
  if (is_inclusive_ancestor (node, insertion->parent))
    return "A node cannot go inside itself";
  if (insertion->parent->type == FIRN_DOM_NODE_DOCUMENT)
    return find_document_fault (insertion);

  return node->type == FIRN_DOM_NODE_DOCUMENT_TYPE ? "Only a document can have a doctype" : NULL;
}

gboolean
firn_dom_check_insertion (const FirnDomNode *parent,
                          const FirnDomNode *node,
                          const FirnDomNode *child,
                          gboolean replaces,
                          GError **error)
{
  const char *fault;

  if (child != NULL && child->parent != parent)
    return firn_dom_refuse (error, FIRN_DOM_ERROR_NOT_FOUND,
                            replaces ? "The node to replace is not a child of this parent"
                                     : "The node to insert before is not a child of this parent");

  fault = find_fault (&(Insertion){ parent, node, child, replaces });
  return fault == NULL || firn_dom_refuse (error, FIRN_DOM_ERROR_HIERARCHY, fault);
}

/* SPDX-License-Identifier: MIT */

/* The content unbinder takes apart a tree that nothing holds, a slice at a time and with no graph.
 * Nothing can get hold of such a tree again: it has no held node, and weak references to its nodes
 * read NULL while its count is zero. */

#include "tree/firn-dom-node-private.h"

static guint64 n_made;
static guint64 n_freed[2]; /* by whether the tree was in a garbage cycle */

void
firn_dom_count_nodes_made (gsize n_nodes)
{
  __atomic_add_fetch (&n_made, n_nodes, __ATOMIC_SEQ_CST);
}

static void
free_document_data (FirnDomDocument *document)
{
  firn_dom_names_clear (&document->names);
  g_free (document->source);
  g_free (document->uri);
  g_clear_pointer (&document->warnings, g_ptr_array_unref);
  g_clear_pointer (&document->id_attributes, g_hash_table_unref);
  g_clear_pointer (&document->ids, g_hash_table_unref);
}

static void
free_doctype_data (FirnDomDoctype *doctype)
{
  g_free (doctype->name);
  g_free (doctype->public_id);
  g_free (doctype->system_id);
  g_free (doctype->internal_subset);
}

static void
free_node (FirnDomNode *node)
{
  if (G_UNLIKELY (node->has_annex))
    firn_dom_annex_remove (node);

  if (node->type == FIRN_DOM_NODE_ELEMENT)
    firn_dom_element_free_attributes ((FirnDomElement *) node);
  else if (node->type == FIRN_DOM_NODE_DOCUMENT)
    free_document_data ((FirnDomDocument *) node);
  else if (node->type == FIRN_DOM_NODE_DOCUMENT_TYPE)
    free_doctype_data ((FirnDomDoctype *) node);
  else if (node->has_outgrown)
    g_string_free (*firn_dom_leaf_get_edited (node), TRUE);

  firn_object_free_part (node);
}

/* What is left is one list of siblings. Its head is freed and its children take its place, so
 * each node costs the same however deep it lies. */
gsize
firn_dom_unbind (FirnDomTree *tree, gsize limit)
{
  FirnDomNode *node = tree->root;
  gsize n_nodes = 0;

  for (; node != NULL && n_nodes < limit; n_nodes++)
    {
      FirnDomNode *first_child = firn_dom_first_child (node);
      FirnDomNode *next = first_child != NULL ? first_child : node->next;

      if (first_child != NULL)
        first_child->previous->next = node->next;

      free_node (node);
      node = next;
    }

  tree->root = node;
  if (n_nodes > 0)
    __atomic_add_fetch (&n_freed[firn_object_is_condemned (tree)], n_nodes, __ATOMIC_SEQ_CST);

  return n_nodes;
}

/**
 * firn_dom_get_stats:
 * @stats: (out caller-allocates): where to store them
 *
 * Reads the counts of nodes, for the whole process.
 */
void
firn_dom_get_stats (FirnDomStats *stats)
{
  g_return_if_fail (stats != NULL);

  *stats = (FirnDomStats){ 0 };
  stats->nodes_freed_by_unbinder = __atomic_load_n (&n_freed[FALSE], __ATOMIC_SEQ_CST);
  stats->nodes_freed_by_collector = __atomic_load_n (&n_freed[TRUE], __ATOMIC_SEQ_CST);
  stats->nodes_made = __atomic_load_n (&n_made, __ATOMIC_SEQ_CST);
  stats->nodes_alive =
      stats->nodes_made - stats->nodes_freed_by_unbinder - stats->nodes_freed_by_collector;
}

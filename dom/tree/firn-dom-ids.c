/* SPDX-License-Identifier: MIT */

/* Finding elements by id. A document is indexed when it is first asked, and edits then keep that current. */

#include "tree/firn-dom-node-private.h"

typedef struct
{
  guintptr all;       /* the elements' addresses, XORed: with a count of 1, the element */
  FirnDomNode *first; /* of several; or NULL if it has to be looked for */
  gsize count;
  guint64 n_removals; /* the document's, when `first` was found among several */
} Entry;

static gboolean
is_id (const FirnDomDocument *document, const FirnDomNode *element, const FirnDomName *name)
{
  if (g_str_equal (name->qualified, "id") || g_str_equal (name->qualified, "xml:id"))
    return TRUE;

  return document->id_attributes != NULL &&
         g_strcmp0 (g_hash_table_lookup (document->id_attributes,
                                         firn_dom_element_get_name (element)->qualified),
                    name->qualified) == 0;
}

static void
update_entry (FirnDomDocument *document, FirnDomNode *element, const char *id, int change)
{
  Entry *entry = g_hash_table_lookup (document->ids, id);

  if (entry == NULL)
    g_hash_table_insert (document->ids, g_strdup (id), entry = g_new0 (Entry, 1));

  entry->all ^= (guintptr) element;
  entry->first = NULL;
  entry->count += change;
  if (entry->count == 0)
    g_hash_table_remove (document->ids, id);
}

static FirnDomDocument *
get_indexed_document (const FirnDomNode *node)
{
  const FirnDomTree *tree = firn_dom_tree_of (node);
  FirnDomDocument *document = (FirnDomDocument *) tree->root;

  return tree->document == NULL && document->ids != NULL ? document : NULL;
}

void
firn_dom_ids_update (FirnDomNode *element, int change)
{
  FirnDomDocument *document = get_indexed_document (element);

  if (document != NULL)
    FIRN_DOM_FOR_EACH_ATTRIBUTE (element, attribute)
      if (is_id (document, element, attribute->name))
        update_entry (document, element, firn_dom_value_of (element, attribute), change);
}

void
firn_dom_ids_update_subtree (FirnDomNode *root, int change)
{
  if (get_indexed_document (root) == NULL)
    return;

  for (FirnDomNode *node = root; node != NULL; node = firn_dom_following (node, root))
    if (node->type == FIRN_DOM_NODE_ELEMENT)
      firn_dom_ids_update (node, change);
}

static FirnDomNode *
scan (FirnDomNode *root, const char *id)
{
  const FirnDomDocument *document = firn_dom_document_of (root);

  for (FirnDomNode *node = root; node != NULL; node = firn_dom_following (node, root))
    if (node->type == FIRN_DOM_NODE_ELEMENT)
      FIRN_DOM_FOR_EACH_ATTRIBUTE (node, attribute)
        if (g_str_equal (firn_dom_value_of (node, attribute), id) &&
            is_id (document, node, attribute->name))
          return node;

  return NULL;
}

/**
 * firn_dom_node_get_element_by_id:
 * @node: a document, or any other node to look in
 * @id: the value of an attribute that is called `id` or `xml:id`, or that the DTD declares an ID
 *
 * Finds the first element with an id. A document keeps an index for this; other nodes are walked.
 *
 * Returns: (transfer none) (nullable): the element, which may be @node
 */
FirnDomNode *
firn_dom_node_get_element_by_id (FirnDomNode *node, const char *id)
{
  FirnDomDocument *document = (FirnDomDocument *) node;
  Entry *entry;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (node) && id != NULL, NULL);

  if (node->type != FIRN_DOM_NODE_DOCUMENT)
    return scan (node, id);

  if (document->ids == NULL)
    {
      document->ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      firn_dom_ids_update_subtree (node, 1);
    }

  entry = g_hash_table_lookup (document->ids, id);
  if (entry == NULL || entry->count == 1)
    return entry != NULL ? (FirnDomNode *) entry->all : NULL;

  if (entry->first == NULL || entry->n_removals != document->n_removals)
    *entry = (Entry){ entry->all, scan (node, id), entry->count, document->n_removals };

  return entry->first;
}

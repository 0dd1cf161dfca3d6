/* SPDX-License-Identifier: MIT */

/* The tree object: the owner of a connected set of nodes, and what the collector sees of them. */

#include "tree/firn-dom-node-private.h"

/* Whoever stamped the tree holds it while the stamp is current. */
gboolean
firn_dom_tree_is_surely_alive (FirnDomTree *tree)
{
  return tree->alive_until >= firn_get_generation ();
}

FIRN_IMPLEMENT_CLASS (FirnDomTree,
                      firn_dom_tree,
                      FIRN_KEPT_REF (document),
                      FIRN_KEPT_REF (annexes),
                      FIRN_CAN_SKIP (firn_dom_tree_is_surely_alive),
                      FIRN_CAN_SKIP_IN_CC (firn_dom_tree_is_surely_alive),
                      FIRN_CAN_SKIP_THIS (firn_dom_tree_is_surely_alive),
                      FIRN_DISMANTLE (firn_dom_unbind),
                      FIRN_LABEL (firn_dom_tree_dup_label))

/* Makes a tree with no nodes. This is a safe point. */
FirnDomTree *
firn_dom_tree_new (FirnDomNode *document)
{
  FirnDomNode *held = document != NULL ? firn_ref (document) : NULL;
  FirnDomTree *tree = firn_new (FirnDomTree, firn_dom_tree);

  tree->document = held;
  return tree;
}

/* Gives an empty tree its one new node, and returns a reference to that. */
FirnDomNode *
firn_dom_tree_plant (FirnDomTree *tree, FirnDomNode *root)
{
  tree->root = root;
  firn_dom_count_nodes_made (1);
  return firn_ref (root);
}

/* Walks both in step, so that it costs no more than the smaller. */
static gboolean
is_no_larger (const FirnDomNode *root_a, const FirnDomNode *root_b)
{
  const FirnDomNode *a = root_a, *b = root_b;

  while (a != NULL && b != NULL)
    {
      a = firn_dom_following (a, root_a);
      b = firn_dom_following (b, root_b);
    }

  return a == NULL;
}

static void
move_nodes (FirnDomNode *root, FirnDomTree *from, FirnDomTree *to)
{
  for (FirnDomNode *node = root; node != NULL; node = firn_dom_following (node, root))
    {
      if (node->has_annex)
        firn_dom_annex_move (node->annex, to);
      else
        node->tree = to;

      if (firn_object_get_count (node) > 0)
        {
          firn_ref (to);
          firn_unref (from);
        }
    }
}

static void
stamp_if_in_use (FirnDomTree *tree)
{
  const FirnDomNode *root = tree->root;

  if (root != NULL && root->type == FIRN_DOM_NODE_DOCUMENT &&
      ((const FirnDomDocument *) root)->is_in_use)
    tree->alive_until = G_MAXUINT64;
  else if (tree->alive_until == G_MAXUINT64)
    tree->alive_until = 0;
}

static void
swap_roles (FirnDomTree *a, FirnDomTree *b)
{
  FirnDomNode *root = a->root, *document = a->document;

  a->root = b->root;
  a->document = b->document;
  b->root = root;
  b->document = document;
  stamp_if_in_use (a);
  stamp_if_in_use (b);
}

/* In both of these it is the smaller side that changes its tree, which keeps building and taking
 * apart a deep document from being quadratic. References pass between the trees with no change of
 * count, so the caller holds both and releases them afterwards, to make suspects of them. */

/* Gives a subtree that has just been unlinked a tree of its own. */
void
firn_dom_tree_split (FirnDomTree *tree, FirnDomNode *subtree, FirnDomTree *spare)
{
  spare->root = subtree;
  firn_set (&spare->document, &firn_dom_document_of (tree->root)->parent.node);

  if (!is_no_larger (subtree, tree->root))
    swap_roles (tree, spare);
  move_nodes (spare->root, tree, spare);
}

/* Makes one of two trees, before the root of `other` is linked into `tree`. */
void
firn_dom_tree_join (FirnDomTree *tree, FirnDomTree *other)
{
  /* Weak references to the nodes of a condemned tree read NULL, so none may move into one. */
  gboolean is_swapped =
      !firn_object_is_condemned (other) &&
      (firn_object_is_condemned (tree) || !is_no_larger (other->root, tree->root));
  FirnDomTree *kept = is_swapped ? other : tree;
  FirnDomTree *emptied = is_swapped ? tree : other;

  if (is_swapped)
    swap_roles (tree, other);

  move_nodes (is_swapped ? kept->root : emptied->root, emptied, kept);
  emptied->root = NULL;
  firn_clear (&emptied->document);
}

/**
 * firn_dom_node_set_in_use:
 * @document: a document
 * @in_use: whether the program is using it
 *
 * Marks a long-lived document as surely alive, so that no collection has to walk through it.
 * The mark holds a reference: the document stays until the mark is taken off again.
 */
void
firn_dom_node_set_in_use (FirnDomNode *document, gboolean in_use)
{
  FirnDomDocument *self = (FirnDomDocument *) document;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS_KIND (document, DOCUMENT));

  if (self->is_in_use == !!in_use)
    return;

  self->is_in_use = !!in_use;
  stamp_if_in_use (firn_dom_tree_of (document));
  if (in_use)
    firn_ref (document);
  else
    firn_unref (document);
}

/**
 * firn_dom_node_mark_alive:
 * @node: a node
 *
 * Stamps the node's tree with the present generation, so that it is kept and skipped until the next
 * collection has ended. The can-skip hooks of an object that is surely alive may call this on the
 * nodes that it holds.
 */
void
firn_dom_node_mark_alive (FirnDomNode *node)
{
  FirnDomTree *tree;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (node));

  tree = firn_dom_tree_of (node);
  if (firn_dom_tree_is_surely_alive (tree))
    return;

  tree->alive_until = firn_get_generation ();
  firn_object_keep_for_generation (tree);
}

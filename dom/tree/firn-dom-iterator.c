/* SPDX-License-Identifier: MIT */

#include "tree/firn-dom-node-private.h"

/**
 * FirnDomIterator:
 *
 * A place between two nodes of a subtree, which stays valid through any edit. When the node beside it is
 * removed or moved, it stays where that was. It is a native object.
 */
struct _FirnDomIterator
{
  FirnObject base;
  FirnDomNode *root;
  FirnDomNode *reference;
  gboolean is_before; /* the reference */
  FirnDomShow show;
  GList link; /* among its document's; its data is NULL once it has left */
};

G_DEFINE_BOXED_TYPE (FirnDomIterator, firn_dom_iterator, firn_object_ref, firn_object_unref)

static void
leave_document (FirnDomIterator *self)
{
  if (g_steal_pointer (&self->link.data) != NULL)
    g_queue_unlink (&firn_dom_document_of (self->root)->iterators, &self->link);
}

static const FirnClass *iterator_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnDomIterator,
                      iterator,
                      FIRN_KEPT_REF (root),
                      FIRN_KEPT_REF (reference),
                      FIRN_LAST_RELEASE (leave_document),
                      FIRN_FINALIZE (leave_document))

static gboolean
is_within (const FirnDomIterator *self, const FirnDomNode *leaving)
{
  const FirnDomNode *node = self->reference;

  if (firn_dom_first_child (leaving) == NULL ||
      firn_dom_tree_of (leaving) != firn_dom_tree_of (node))
    return node == leaving && node != self->root;

  while (node != leaving && node != self->root)
    node = node->parent;

  return node != self->root;
}

void
firn_dom_iterators_step_aside (FirnDomDocument *document, FirnDomNode *leaving)
{
  for (GList *link = document->iterators.head; link != NULL; link = link->next)
    {
      FirnDomIterator *self = link->data;
      FirnDomNode *after;

      if (!is_within (self, leaving))
        continue;

      after = self->is_before ? firn_dom_after (leaving, self->root) : NULL;
      self->is_before = after != NULL;
      firn_set (&self->reference, after != NULL ? after : firn_dom_preceding (leaving));
    }
}

void
firn_dom_iterators_follow_adoption (FirnDomDocument *old_document)
{
  for (GList *link = old_document->iterators.head, *next; link != NULL; link = next)
    {
      FirnDomDocument *document = firn_dom_document_of (((FirnDomIterator *) link->data)->root);

      next = link->next;
      if (document == old_document)
        continue;

      g_queue_unlink (&old_document->iterators, link);
      g_queue_push_tail_link (&document->iterators, link);
    }
}

/**
 * firn_dom_iterator_new:
 * @root: the subtree to walk, in document order
 * @show: the kinds of node to stop at
 *
 * Makes an iterator that stands before @root. This is a safe point.
 *
 * Returns: (transfer full): the iterator
 */
FirnDomIterator *
firn_dom_iterator_new (FirnDomNode *root, FirnDomShow show)
{
  FirnDomNode *held;
  FirnDomIterator *self;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (root), NULL);

  held = firn_ref (root);
  self = firn_new (FirnDomIterator, iterator);
  self->root = held;
  self->reference = firn_ref (root);
  self->is_before = TRUE;
  self->show = show;
  self->link.data = self;
  g_queue_push_tail_link (&firn_dom_document_of (root)->iterators, &self->link);
  return self;
}

static FirnDomNode *
take_step (const FirnDomIterator *self, FirnDomNode *node, gboolean is_forward)
{
  if (is_forward)
    return firn_dom_following (node, self->root);

  return node != self->root ? firn_dom_preceding (node) : NULL;
}

static FirnDomNode *
move (FirnDomIterator *self, gboolean is_forward)
{
  FirnDomNode *node = self->is_before == is_forward ? self->reference
                                                    : take_step (self, self->reference, is_forward);

  while (node != NULL && !firn_dom_is_one_of (node, self->show << 1))
    node = take_step (self, node, is_forward);

  if (node != NULL)
    {
      firn_set (&self->reference, node);
      self->is_before = !is_forward;
    }

  return node;
}

/**
 * firn_dom_iterator_next:
 * @iterator: an iterator
 *
 * Steps over the next node.
 *
 * Returns: (transfer none) (nullable): that node, or `NULL` at the end
 */
FirnDomNode *
firn_dom_iterator_next (FirnDomIterator *iterator)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (iterator), NULL);

  return move (iterator, TRUE);
}

/**
 * firn_dom_iterator_previous:
 * @iterator: an iterator
 *
 * Steps back over the previous node.
 *
 * Returns: (transfer none) (nullable): that node, or `NULL` at the start
 */
FirnDomNode *
firn_dom_iterator_previous (FirnDomIterator *iterator)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (iterator), NULL);

  return move (iterator, FALSE);
}

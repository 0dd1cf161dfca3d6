/* SPDX-License-Identifier: MIT */

#include "events/firn-dom-mutation-private.h"

/**
 * FirnDomMutation:
 *
 * The record of one edit, which holds the nodes that it names. It is a native object.
 */
struct _FirnDomMutation
{
  FirnObject base;
  FirnDomNode *target;
  FirnDomNode *child;
  FirnDomNode *previous_sibling;
  FirnDomNode *next_sibling;
  char *attribute_name;
  char *attribute_namespace;
  char *old_value;
  FirnDomMutationKind kind;
};

G_DEFINE_BOXED_TYPE (FirnDomMutation, firn_dom_mutation, firn_object_ref, firn_object_unref)

static const FirnClass *mutation_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnDomMutation,
                      mutation,
                      FIRN_KEPT_REF (target),
                      FIRN_KEPT_REF (child),
                      FIRN_KEPT_REF (previous_sibling),
                      FIRN_KEPT_REF (next_sibling),
                      FIRN_OWNED (attribute_name, g_free),
                      FIRN_OWNED (attribute_namespace, g_free),
                      FIRN_OWNED (old_value, g_free))

FirnDomMutation *
firn_dom_mutation_new (const FirnDomChange *change)
{
  FirnDomMutation *self = firn_new (FirnDomMutation, mutation);

  self->kind = change->kind;
  self->target = firn_ref (change->target);
  if (change->child != NULL)
    {
      self->child = firn_ref (change->child);
      firn_set (&self->previous_sibling, firn_dom_previous_sibling (change->child));
      firn_set (&self->next_sibling, change->child->next);
    }

  if (change->attribute != NULL)
    {
      self->attribute_name = g_strdup (change->attribute->local);
      self->attribute_namespace = g_strdup (change->attribute->uri);
    }

  return self;
}

void
firn_dom_mutation_keep_old_value (FirnDomMutation *mutation, const FirnDomChange *change)
{
  if (mutation->old_value == NULL)
    mutation->old_value = g_strdup (change->old_value);
}

/**
 * firn_dom_mutation_get_kind:
 * @mutation: a mutation
 *
 * Gets what happened.
 *
 * Returns: the kind of edit
 */
FirnDomMutationKind
firn_dom_mutation_get_kind (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), 0);

  return mutation->kind;
}

/**
 * firn_dom_mutation_get_target:
 * @mutation: a mutation
 *
 * Gets the node whose children, attributes or data changed.
 *
 * Returns: (transfer none): the node
 */
FirnDomNode *
firn_dom_mutation_get_target (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->target;
}

/**
 * firn_dom_mutation_get_child:
 * @mutation: a mutation
 *
 * Gets the child that was added or removed.
 *
 * Returns: (transfer none) (nullable): the child
 */
FirnDomNode *
firn_dom_mutation_get_child (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->child;
}

/**
 * firn_dom_mutation_get_previous_sibling:
 * @mutation: a mutation
 *
 * Gets the node that stood before the child then.
 *
 * Returns: (transfer none) (nullable): the sibling
 */
FirnDomNode *
firn_dom_mutation_get_previous_sibling (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->previous_sibling;
}

/**
 * firn_dom_mutation_get_next_sibling:
 * @mutation: a mutation
 *
 * Gets the node that stood after the child then.
 *
 * Returns: (transfer none) (nullable): the sibling
 */
FirnDomNode *
firn_dom_mutation_get_next_sibling (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->next_sibling;
}

/**
 * firn_dom_mutation_get_attribute_name:
 * @mutation: a mutation
 *
 * Gets the local name of the attribute that changed.
 *
 * Returns: (nullable): the name
 */
const char *
firn_dom_mutation_get_attribute_name (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->attribute_name;
}

/**
 * firn_dom_mutation_get_attribute_namespace:
 * @mutation: a mutation
 *
 * Gets the namespace of the attribute that changed.
 *
 * Returns: (nullable): the URI
 */
const char *
firn_dom_mutation_get_attribute_namespace (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->attribute_namespace;
}

/**
 * firn_dom_mutation_get_old_value:
 * @mutation: a mutation
 *
 * Gets the value or the data from before, if the observer asked for that.
 *
 * Returns: (nullable): the text, or `NULL` for an attribute that is new
 */
const char *
firn_dom_mutation_get_old_value (FirnDomMutation *mutation)
{
  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (mutation), NULL);

  return mutation->old_value;
}

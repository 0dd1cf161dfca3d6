/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_OBSERVER (firn_dom_observer_get_type ())
#define FIRN_DOM_TYPE_MUTATION (firn_dom_mutation_get_type ())

typedef struct _FirnDomObserver FirnDomObserver;
typedef struct _FirnDomMutation FirnDomMutation;

/**
 * FirnDomObserveFlags:
 * @FIRN_DOM_OBSERVE_CHILD_LIST: children that come and go
 * @FIRN_DOM_OBSERVE_ATTRIBUTES: attributes that are set or removed
 * @FIRN_DOM_OBSERVE_CHARACTER_DATA: changes of a node's data
 * @FIRN_DOM_OBSERVE_SUBTREE: the same, anywhere within the node
 * @FIRN_DOM_OBSERVE_OLD_VALUE: with the value or the data that was there before
 *
 * What an observer is told of.
 */
typedef enum
{
  FIRN_DOM_OBSERVE_CHILD_LIST = 1 << 0,
  FIRN_DOM_OBSERVE_ATTRIBUTES = 1 << 1,
  FIRN_DOM_OBSERVE_CHARACTER_DATA = 1 << 2,
  FIRN_DOM_OBSERVE_SUBTREE = 1 << 3,
  FIRN_DOM_OBSERVE_OLD_VALUE = 1 << 4,
} FirnDomObserveFlags;

/**
 * FirnDomMutationKind:
 * @FIRN_DOM_MUTATION_ADDED: the target gained a child
 * @FIRN_DOM_MUTATION_REMOVED: it lost one
 * @FIRN_DOM_MUTATION_ATTRIBUTE: one of its attributes was set or removed
 * @FIRN_DOM_MUTATION_CHARACTER_DATA: its data changed
 *
 * What happened.
 */
typedef enum
{
  FIRN_DOM_MUTATION_ADDED,
  FIRN_DOM_MUTATION_REMOVED,
  FIRN_DOM_MUTATION_ATTRIBUTE,
  FIRN_DOM_MUTATION_CHARACTER_DATA,
} FirnDomMutationKind;

/**
 * FirnDomObserverFunc:
 * @observer: the observer
 * @mutations: (element-type FirnDomMutation): what has happened since the last call, in order
 * @user_data: (closure): the observer's data
 *
 * Hears of edits. It may edit the tree, or drop it.
 */
typedef void (*FirnDomObserverFunc) (FirnDomObserver *observer,
                                     GPtrArray *mutations,
                                     gpointer user_data);

FIRN_API GType firn_dom_observer_get_type (void);
FIRN_API FirnDomObserver *
firn_dom_observer_new (FirnDomObserverFunc function, gpointer user_data, GDestroyNotify destroy);
FIRN_API void
firn_dom_observer_observe (FirnDomObserver *observer, FirnDomNode *node, FirnDomObserveFlags flags);
FIRN_API GPtrArray *firn_dom_observer_take_records (FirnDomObserver *observer);
FIRN_API void firn_dom_observer_disconnect (FirnDomObserver *observer);

FIRN_API GType firn_dom_mutation_get_type (void);
FIRN_API FirnDomMutationKind firn_dom_mutation_get_kind (FirnDomMutation *mutation);
FIRN_API FirnDomNode *firn_dom_mutation_get_target (FirnDomMutation *mutation);
FIRN_API FirnDomNode *firn_dom_mutation_get_child (FirnDomMutation *mutation);
FIRN_API FirnDomNode *firn_dom_mutation_get_previous_sibling (FirnDomMutation *mutation);
FIRN_API FirnDomNode *firn_dom_mutation_get_next_sibling (FirnDomMutation *mutation);
FIRN_API const char *firn_dom_mutation_get_attribute_name (FirnDomMutation *mutation);
FIRN_API const char *firn_dom_mutation_get_attribute_namespace (FirnDomMutation *mutation);
FIRN_API const char *firn_dom_mutation_get_old_value (FirnDomMutation *mutation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomObserver, firn_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnDomMutation, firn_object_unref)

G_END_DECLS

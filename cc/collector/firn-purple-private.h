/* SPDX-License-Identifier: MIT */

#pragma once

#include "collector/firn-snow-white-private.h"
#include "object/firn-stand-in-private.h"
#include "tracer/firn-tracers-private.h"

/* Each returns whether it has finished. */
gboolean firn_purple_forget_skippable (FirnCollector *collector);
gboolean firn_purple_keep_survivors (FirnCollector *collector);

/* For a program that makes and frees things with no safe point between. */
void firn_purple_drop_husks (FirnCollector *collector);

static inline void
firn_purple_put (FirnVector *stack, FirnObject *object)
{
  object->state |= FIRN_STATE_BUFFERED;
  firn_stack_push (stack, object);
}

/* Pops an entry, and returns its object if that has all of `states` and can still be on a cycle.
 * This is the lazy cleanup: a ref or a death leaves the entry where it is. */
static inline FirnObject *
firn_purple_take_if (FirnCollector *collector, FirnVector *stack, guint32 states)
{
  FirnObject *object = firn_stack_pop (stack);

  collector->slice.work++;
  object->state &= ~FIRN_STATE_BUFFERED;
  if ((object->state & (states | FIRN_STATE_LEAF)) == states && firn_object_is_held (object))
    return object;

  if (object->klass == &firn_husk_class)
    firn_heap_free (&collector->heap, object);

  return NULL;
}

static inline FirnObject *
firn_purple_take (FirnCollector *collector, FirnVector *stack)
{
  return firn_purple_take_if (collector, stack, FIRN_STATE_PURPLE);
}

/* Leaves a suspect for a later, deeper collection. */
static inline void
firn_purple_postpone (FirnCollector *collector, FirnObject *object)
{
  object->state |= FIRN_STATE_PURPLE;
  if ((object->state & FIRN_STATE_BUFFERED) == 0)
    firn_purple_put (&collector->purple.survivors, object);
}

static inline gboolean
firn_traits_are_safe (const FirnCollector *collector, FirnTraits traits)
{
  return (traits & FIRN_TRAIT_UNSAFE_AT_ALLOCATION) == 0 ||
         collector->slice.safe_point != FIRN_SAFE_POINT_ALLOCATION;
}

static inline gboolean
firn_node_ask_skip_hook (FirnCollector *collector, FirnObject *object, FirnSkipFunc hook)
{
  if (hook == NULL || (collector->debug & FIRN_DEBUG_NO_SKIP) != 0 ||
      !hook (firn_node_get_subject (object)))
    return FALSE;

  if (firn_collector_has_tracers (collector))
    firn_alive_remember (collector, object);

  collector->stats.objects_skipped++;
  return TRUE;
}

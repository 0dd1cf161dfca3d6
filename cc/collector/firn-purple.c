/* SPDX-License-Identifier: MIT */

/* The purple buffer before and after a collection. */

#include "collector/firn-purple-private.h"

static gboolean
can_skip (FirnCollector *collector, FirnObject *object)
{
  if (G_UNLIKELY (object->klass->can_skip != NULL))
    {
      firn_collector_charge_participant (collector, object->klass);
      if (firn_node_ask_skip_hook (collector, object, object->klass->can_skip))
        return TRUE;
    }

  return G_UNLIKELY (firn_collector_has_tracers (collector)) &&
         firn_alive_ask_tracers (collector, object);
}

static void
sort_suspect (FirnCollector *collector, FirnVector *from)
{
  FirnPurpleBuffer *purple = &collector->purple;
  FirnObject *object = firn_purple_take (collector, from);

  if (object == NULL)
    return;

  /* It stays buffered whatever the hook does, and a yes only makes the entry stale. [buffered] */
  object->state |= FIRN_STATE_BUFFERED;
  if (!firn_traits_are_safe (collector, object->klass->traits))
    {
      firn_stack_push (&purple->waiting, object);
      return;
    }

  if (can_skip (collector, object))
    object->state &= ~FIRN_STATE_PURPLE;

  if (collector->kind != FIRN_COLLECTION_QUICK || (object->state & FIRN_STATE_PURPLE) == 0)
    firn_stack_push (&purple->survivors, object);
  else if ((object->state & FIRN_STATE_OLD) != 0)
    firn_stack_push (&purple->old, object);
  else
    firn_stack_push (&purple->roots, object);
}

/* A deep collection settles every suspicion that is older than its search, so those are cleared
 * now, once the hooks have had their say. A quick one settles none: the cycle may run through an
 * old object. Nor does any settle a later one, since it may have seen the edge that has gone. */
static void
clear_suspect (FirnCollector *collector)
{
  FirnObject *object = firn_purple_take (collector, &collector->purple.survivors);

  if (object == NULL)
    return;

  object->state &= ~FIRN_STATE_PURPLE;
  firn_purple_put (&collector->purple.roots, object);
}

/* Drops stale and surely live suspects, and makes roots of the rest. */
gboolean
firn_purple_forget_skippable (FirnCollector *collector)
{
  FirnPurpleBuffer *purple = &collector->purple;

  while (!firn_slice_is_over (&collector->slice))
    if (purple->unsorted.length > 0)
      sort_suspect (collector, &purple->unsorted);
    else if (purple->waiting.length > 0 &&
             collector->slice.safe_point != FIRN_SAFE_POINT_ALLOCATION)
      sort_suspect (collector, &purple->waiting);
    else if (purple->old.length > 0 && collector->kind != FIRN_COLLECTION_QUICK)
      sort_suspect (collector, &purple->old);
    else if (purple->survivors.length > 0 && collector->kind != FIRN_COLLECTION_QUICK)
      clear_suspect (collector);
    else
      return TRUE;

  return FALSE;
}

/* Whatever is still purple waits for a deep collection. Only one that was cut short leaves
 * anything unsorted or among the roots. */
gboolean
firn_purple_keep_survivors (FirnCollector *collector)
{
  FirnPurpleBuffer *purple = &collector->purple;
  FirnVector *stacks[] = { &purple->survivors, &purple->roots, &purple->unsorted };

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    while (stacks[i]->length > 0)
      {
        FirnObject *object;

        if (firn_slice_is_over (&collector->slice))
          return FALSE;

        object = firn_purple_take (collector, stacks[i]);
        if (object != NULL)
          firn_purple_put (&purple->old, object);
      }

  return TRUE;
}

static void
drop_stale_entries (FirnCollector *collector, FirnVector *stack)
{
  FirnVector entries = { 0 };

  firn_vector_swap (&entries, stack);
  while (entries.length > 0)
    {
      FirnObject *object = firn_purple_take (collector, &entries);

      if (object != NULL)
        firn_purple_put (stack, object);
    }

  firn_vector_clear (&entries);
}

/* The entries that go pay for the look at those that stay. */
void
firn_purple_drop_husks (FirnCollector *collector)
{
  static FirnObject nothing = { &firn_husk_class, FIRN_STATE_LEAF, G_MAXUINT32 };
  FirnVector *pending = &collector->graph.pending;

  /* [husk] */
  for (gsize i = 0; i < pending->length; i++)
    if ((*firn_vector_at (pending, FirnObject *, i))->klass == &firn_husk_class)
      *firn_vector_at (pending, FirnObject *, i) = &nothing;

  drop_stale_entries (collector, &collector->purple.young);
  drop_stale_entries (collector, &collector->purple.waiting);
}

/* SPDX-License-Identifier: MIT */

#include "object/firn-extras-private.h"
#include "object/firn-stand-in-private.h"
#include "scheduler/firn-source-private.h"
#include "scheduler/firn-thread-private.h"

/* Looks a thing up without making a collector for a thread that has none. */
static FirnObject *
find_stand_in (gconstpointer thing)
{
  FirnCollector *collector = firn_collector_peek ();

  return collector != NULL ? firn_stand_in_find (collector, thing) : NULL;
}

/**
 * firn_participant_track: (skip)
 * @participant: the kind of @thing
 * @thing: (not nullable): a thing
 *
 * Tells the calling thread's collector of a thing, so that full collections start from it. Call
 * it when the thing is made, and again to lift the condemned mark from one that was revived.
 */
void
firn_participant_track (const FirnParticipant *participant, gpointer thing)
{
  FirnCollector *collector = firn_collector_get ();
  FirnObject *stand_in;

  g_return_if_fail (participant != NULL && thing != NULL);

  firn_source_notice_work (collector);
  stand_in = firn_stand_in_ensure (collector, participant, thing);
  stand_in->state &= ~(FIRN_STATE_CONDEMNED | FIRN_STATE_LEAF);
}

/**
 * firn_participant_suspect: (skip)
 * @participant: the kind of @thing
 * @thing: (not nullable): a thing
 *
 * Marks a thing purple, and tracks it. Call it whenever its count falls and is not yet zero.
 */
void
firn_participant_suspect (const FirnParticipant *participant, gpointer thing)
{
  FirnCollector *collector = firn_collector_get ();

  g_return_if_fail (participant != NULL && thing != NULL);

  firn_source_notice_work (collector);
  firn_object_suspect (collector, firn_stand_in_ensure (collector, participant, thing));
}

/**
 * firn_participant_unsuspect: (skip)
 * @participant: the kind of @thing
 * @thing: (not nullable): a thing that is surely alive
 *
 * Un-purples a thing. A can-skip hook may call this on what its own object holds.
 */
void
firn_participant_unsuspect (const FirnParticipant *participant, gpointer thing)
{
  FirnObject *stand_in = find_stand_in (thing);

  g_return_if_fail (participant != NULL && thing != NULL);

  if (stand_in != NULL)
    stand_in->state &= ~FIRN_STATE_PURPLE;
}

/**
 * firn_participant_forget: (skip)
 * @participant: the kind of @thing
 * @thing: (not nullable): a thing, tracked or not
 *
 * Ends tracking. Every thing of the kind must be forgotten when its count reaches zero, before it
 * releases what it holds.
 */
void
firn_participant_forget (const FirnParticipant *participant, gpointer thing)
{
  FirnObject *stand_in = find_stand_in (thing);

  g_return_if_fail (participant != NULL && thing != NULL);

  if (stand_in != NULL)
    firn_stand_in_forget (firn_collector_peek (), stand_in);
}

/**
 * firn_participant_is_condemned: (skip)
 * @participant: the kind of @thing
 * @thing: (not nullable): a thing
 *
 * Checks whether the thing was proved garbage. Weak references to it should then read `NULL`.
 *
 * Returns: `TRUE` if it was
 */
gboolean
firn_participant_is_condemned (const FirnParticipant *participant, gpointer thing)
{
  FirnObject *stand_in = find_stand_in (thing);

  g_return_val_if_fail (participant != NULL && thing != NULL, FALSE);

  return stand_in != NULL && (stand_in->state & FIRN_STATE_CONDEMNED) != 0;
}

/**
 * firn_participant_set_cost: (skip)
 * @participant: the kind of @thing
 * @thing: (not nullable): a thing
 * @bytes: the memory that it owns
 * @resources: the number of scarce things, such as descriptors, that it owns
 *
 * Declares what a thing holds, as [method@Object.set_cost] does for a native object, and tracks it.
 */
void
firn_participant_set_cost (const FirnParticipant *participant,
                           gpointer thing,
                           gsize bytes,
                           guint resources)
{
  FirnCollector *collector = firn_collector_get ();

  g_return_if_fail (participant != NULL && thing != NULL);

  firn_extras_set_cost (collector, firn_stand_in_ensure (collector, participant, thing),
                        (FirnCost){ bytes, resources });
}

/* SPDX-License-Identifier: MIT */

/* A participant's thing has no header, so a stand-in carries one for it. To the rest of the
 * collector a stand-in is an object like any other, whose class asks the participant. */

#pragma once

#include "object/firn-object-private.h"

typedef struct
{
  FirnObject base; /* its own count is never zero */
  FirnAddressEntry entry;
} FirnStandIn;

FirnObject *firn_stand_in_find (FirnCollector *collector, gconstpointer thing);
FirnObject *
firn_stand_in_ensure (FirnCollector *collector, const FirnParticipant *participant, gpointer thing);
void firn_stand_in_forget (FirnCollector *collector, FirnObject *stand_in);
void firn_stand_in_forget_all (FirnCollector *collector);

/* For one that is in no table. */
void firn_stand_in_retire (FirnCollector *collector, FirnObject *stand_in);

static inline FirnObject *
firn_stand_in_from_entry (FirnAddressEntry *entry)
{
  return (FirnObject *) ((char *) entry - offsetof (FirnStandIn, entry));
}

static inline gboolean
firn_participant_is_safe_at_allocation (const FirnParticipant *participant)
{
  return (participant->flags & FIRN_PARTICIPANT_SAFE_AT_ALLOCATION) != 0;
}

static inline gpointer
firn_stand_in_get_thing (FirnObject *stand_in)
{
  return firn_object_has_trait (stand_in, FIRN_TRAIT_REGISTERED | FIRN_TRAIT_TRACED)
             ? stand_in
             : ((FirnStandIn *) stand_in)->entry.address;
}

/* These three serve native objects and stand-ins alike. */

static inline gpointer
firn_node_get_subject (FirnObject *object)
{
  return firn_object_has_trait (object, FIRN_TRAIT_STAND_IN) ? firn_stand_in_get_thing (object)
                                                             : object;
}

static inline guint64
firn_node_get_count (FirnCollector *collector, FirnObject *object)
{
  if (G_LIKELY (!firn_object_has_trait (object, FIRN_TRAIT_STAND_IN)))
    return firn_object_read_count (collector, object);

  return object->klass->participant->get_count (firn_stand_in_get_thing (object));
}

static inline const char *
firn_node_get_name (FirnObject *object)
{
  const FirnParticipant *participant = object->klass->participant;

  if (participant != NULL && participant->get_name != NULL)
    return participant->get_name (firn_stand_in_get_thing (object));

  return object->klass->name;
}

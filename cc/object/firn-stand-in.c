/* SPDX-License-Identifier: MIT */

#include "object/firn-stand-in-private.h"

#include "collector/firn-snow-white-private.h"

void
firn_class_init_stand_in (FirnClass *klass, const FirnParticipant *participant)
{
  if (participant->name == NULL || participant->get_count == NULL || participant->ref == NULL ||
      participant->unref == NULL || participant->traverse == NULL || participant->unlink == NULL)
    g_error ("A participant needs a name, get_count, ref, unref, traverse and unlink");

  klass->head = (FirnInlineClass){ FIRN_CLASS_TAG, FIRN_STATE_ONE };
  klass->name = participant->name;
  klass->size = sizeof (FirnStandIn);
  klass->participant = participant;
  klass->can_skip = participant->can_skip;
  klass->can_skip_in_cc = participant->can_skip_in_cc;
  klass->can_skip_this = participant->can_skip_this;
  klass->traits =
      FIRN_TRAIT_STAND_IN | FIRN_TRAIT_OTHER_EDGES | FIRN_TRAIT_CAREFUL_UNLINK | FIRN_TRAIT_SKIPS;

  if (!firn_participant_is_safe_at_allocation (participant))
    klass->traits |= FIRN_TRAIT_UNSAFE_AT_ALLOCATION;
}

static const FirnClass *
get_class (FirnCollector *collector, const FirnParticipant *participant)
{
  GPtrArray *classes = collector->stand_in_classes;
  FirnClass *klass;

  for (guint i = 0; i < classes->len; i++)
    if (((FirnClass *) classes->pdata[i])->participant == participant)
      return classes->pdata[i];

  klass = g_new0 (FirnClass, 1);
  firn_class_init_stand_in (klass, participant);
  g_ptr_array_add (classes, klass);
  return klass;
}

FirnObject *
firn_stand_in_find (FirnCollector *collector, gconstpointer thing)
{
  FirnAddressEntry *entry = firn_address_table_find (&collector->stand_ins, thing);

  return entry != NULL ? firn_stand_in_from_entry (entry) : NULL;
}

FirnObject *
firn_stand_in_ensure (FirnCollector *collector, const FirnParticipant *participant, gpointer thing)
{
  FirnStandIn *stand_in = (FirnStandIn *) firn_stand_in_find (collector, thing);
  const FirnClass *klass;

  if (stand_in != NULL)
    {
      if (G_UNLIKELY (stand_in->base.klass->participant != participant))
        g_error ("%p is tracked as a %s and used as a %s; was it freed without "
                 "firn_participant_forget()?",
                 thing, stand_in->base.klass->name, participant->name);
      return &stand_in->base;
    }

  klass = get_class (collector, participant);
  stand_in = (FirnStandIn *) firn_object_allocate (collector, klass, klass->size);
  stand_in->entry.address = thing;
  firn_address_table_add (&collector->stand_ins, &stand_in->entry);
  return &stand_in->base;
}

void
firn_stand_in_retire (FirnCollector *collector, FirnObject *stand_in)
{
  stand_in->state %= FIRN_STATE_ONE;
  firn_cell_retire (collector, stand_in);
}

void
firn_stand_in_forget (FirnCollector *collector, FirnObject *stand_in)
{
  firn_address_table_remove (&collector->stand_ins, firn_stand_in_get_thing (stand_in));
  firn_stand_in_retire (collector, stand_in);
}

void
firn_stand_in_forget_all (FirnCollector *collector)
{
  for (FirnAddressEntry *entry = firn_address_table_steal_all (&collector->stand_ins), *next;
       entry != NULL; entry = next)
    {
      next = entry->next;
      firn_stand_in_retire (collector, firn_stand_in_from_entry (entry));
    }
}

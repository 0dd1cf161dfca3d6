/* SPDX-License-Identifier: MIT */

#include "object/firn-extras-private.h"

#include "scheduler/firn-scheduler-private.h"

FirnExtras *
firn_extras_get (FirnCollector *collector, const FirnObject *object)
{
  g_assert ((object->state & FIRN_STATE_EXTRAS) != 0);

  return (FirnExtras *) firn_address_table_find (&collector->extras, object);
}

FirnExtras *
firn_extras_ensure (FirnCollector *collector, FirnObject *object)
{
  FirnExtras *extras;

  if ((object->state & FIRN_STATE_EXTRAS) != 0)
    return firn_extras_get (collector, object);

  extras = g_new0 (FirnExtras, 1);
  extras->entry.address = object;
  firn_address_table_add (&collector->extras, &extras->entry);
  object->state |= FIRN_STATE_EXTRAS;
  return extras;
}

void
firn_extras_remove (FirnCollector *collector, FirnObject *object)
{
  g_autofree FirnExtras *extras = firn_extras_get (collector, object);

  if (extras->weak_ref != NULL)
    extras->weak_ref->target = NULL;
  if (extras->attachments != NULL)
    firn_unref (extras->attachments);
  if (extras->in_known_alive.data != NULL)
    g_queue_unlink (&collector->tracing.known_alive, &extras->in_known_alive);

  collector->cost.bytes -= extras->cost.bytes;
  collector->cost.resources -= extras->cost.resources;
  firn_address_table_remove (&collector->extras, object);
  object->state &= ~FIRN_STATE_EXTRAS;
}

void
firn_extras_set_cost (FirnCollector *collector, FirnObject *object, FirnCost cost)
{
  FirnExtras *extras = firn_extras_ensure (collector, object);
  FirnCost old = extras->cost;

  extras->cost = cost;
  collector->cost.bytes += cost.bytes - old.bytes;
  collector->cost.resources += cost.resources - old.resources;

  firn_scheduler_spend (collector,
                        (FirnCost){ cost.bytes - MIN (cost.bytes, old.bytes),
                                    cost.resources - MIN (cost.resources, old.resources) });
}

void
firn_extras_merge (FirnCollector *collector, FirnCollector *other)
{
  for (FirnAddressEntry *entry = firn_address_table_steal_all (&other->extras), *next;
       entry != NULL; entry = next)
    {
      next = entry->next;
      firn_address_table_add (&collector->extras, entry);
    }

  collector->cost.bytes += other->cost.bytes;
  collector->cost.resources += other->cost.resources;
}

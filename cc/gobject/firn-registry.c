/* SPDX-License-Identifier: MIT */

#include "gobject/firn-registry-private.h"

#include "collector/firn-purple-private.h"
#include "gobject/firn-hooks-private.h"
#include "gobject/firn-ledger-private.h"
#include "scheduler/firn-source-private.h"

#include <sys/syscall.h>
#include <unistd.h>

#define MIN_HUSKS_TO_DROP 16384

GMutex firn_registry_mutex;
FirnAddressTable firn_registry_entries;
__thread FirnRole firn_registry_role;
int firn_registry_n_collecting_threads;

void
firn_entry_class_init (FirnEntryClass *klass, const FirnParticipant *participant, const char *name)
{
  firn_class_init_stand_in (&klass->base, participant);
  klass->base.traits |= FIRN_TRAIT_REGISTERED;
  klass->base.name = name;
}

void
firn_registry_make_collecting_thread (void)
{
  if (firn_registry_role != FIRN_ROLE_COLLECTING)
    g_atomic_int_inc (&firn_registry_n_collecting_threads);

  firn_registry_role = FIRN_ROLE_COLLECTING;
}

/* Running a loop is no sign: a pool thread runs one for a synchronous call, long after it has
 * handed the objects that it made to another thread. */
void
firn_registry_find_role (void)
{
  firn_registry_role = FIRN_ROLE_WORKER;
  if (syscall (SYS_gettid) == getpid ())
    firn_registry_make_collecting_thread ();
}

FirnObject *
firn_registry_add (FirnCollector *collector, const FirnEntryClass *klass, gpointer address)
{
  FirnStandIn *entry =
      (FirnStandIn *) firn_inline_take_cell (&collector->heap.head, sizeof (FirnStandIn));

  if (G_LIKELY (entry != NULL))
    firn_inline_init (&entry->base, &klass->base, sizeof (FirnStandIn));
  else
    entry = (FirnStandIn *) firn_object_allocate (collector, &klass->base, sizeof (FirnStandIn));

  entry->entry.address = address;
  firn_address_table_add (&firn_registry_entries, &entry->entry);
  collector->gobjects.n_tracked++;
  collector->gobjects.n_ever_tracked++;
  return &entry->base;
}

static void
bury (FirnCollector *collector, FirnObject *entry)
{
  collector->gobjects.n_tracked--;
  firn_stand_in_retire (collector, entry);
}

void
firn_registry_forget (gconstpointer address)
{
  FirnAddressEntry *link = firn_address_table_remove (&firn_registry_entries, address);
  FirnCollector *owner = link != NULL ? (FirnCollector *) firn_inline_get_owner (link) : NULL;

  if (owner == NULL)
    return;

  if (G_LIKELY (owner == firn_collector_peek ()))
    {
      bury (owner, firn_stand_in_from_entry (link));
      return;
    }

  *link = (FirnAddressEntry){ NULL, owner->gobjects.abandoned };
  g_atomic_pointer_set (&owner->gobjects.abandoned, link);
}

void
firn_registry_bury_abandoned (FirnCollector *collector)
{
  FirnAddressEntry *link;
  FirnRegistryGuard guard;

  if (G_LIKELY (g_atomic_pointer_get (&collector->gobjects.abandoned) == NULL))
    return;

  guard = firn_registry_lock ();
  link = collector->gobjects.abandoned;
  g_atomic_pointer_set (&collector->gobjects.abandoned, NULL);
  firn_registry_unlock (guard);

  for (FirnAddressEntry *next; link != NULL; link = next)
    {
      next = link->next;
      bury (collector, firn_stand_in_from_entry (link));
    }
}

void
firn_registry_forget_all (FirnCollector *collector)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new ();

  if (collector->gobjects.n_tracked == 0)
    return;

  firn_registry_take_hold (collector);

  for (gsize i = 0; i < firn_registry_entries.buckets.length; i++)
    for (FirnAddressEntry *link = firn_address_table_get_chain (&firn_registry_entries, i);
         link != NULL; link = link->next)
      if (firn_object_is_owned_by (firn_stand_in_from_entry (link), collector))
        g_ptr_array_add (own, link->address);

  for (guint i = 0; i < own->len; i++)
    firn_registry_forget (own->pdata[i]);

  firn_registry_bury_abandoned (collector);
  firn_registry_let_go (collector);
}

static inline FirnObject *
add_object (FirnCollector *collector, GObject *object, FirnType *type)
{
  FirnObject *entry;

  if (g_atomic_int_get (&object->ref_count) == 0 || !firn_hooks_watch_deaths (type))
    return NULL;

  entry = firn_registry_add (collector, &type->entry_classes[FALSE], object);
  firn_entry_note_count (entry, object);
  return entry;
}

/* A program may make and free any number of objects between two safe points. */
void
firn_registry_prepare (FirnCollector *collector)
{
  const FirnPurpleBuffer *purple = &collector->purple;

  if (collector->schedule.running)
    return;

  if (G_UNLIKELY (g_atomic_pointer_get (&collector->gobjects.abandoned) != NULL))
    firn_registry_bury_abandoned (collector);
  if (G_UNLIKELY (purple->young.length + purple->waiting.length >
                  2 * firn_collector_get_population (collector) + MIN_HUSKS_TO_DROP))
    firn_purple_drop_husks (collector);

  firn_source_notice_work (collector);
}

FirnObject *
firn_registry_suspect (GObject *object)
{
  FirnCollector *collector = firn_collector_peek ();
  FirnObject *entry;

  if (firn_registry_role != FIRN_ROLE_COLLECTING)
    return NULL;

  entry = firn_registry_find (object);
  if (entry == NULL)
    entry = add_object (collector, object, firn_type_get (G_OBJECT_TYPE (object)));
  if (entry == NULL || !firn_object_is_owned_by (entry, collector))
    return NULL;

  firn_object_suspect (collector, entry);
  return entry;
}

FirnObject *
firn_registry_meet_stranger (FirnCollector *collector, GObject *object, const char *edge_name)
{
  FirnType *type;

  if (!G_IS_OBJECT (object))
    {
      g_critical ("The field %s is declared to Firn, but holds something that is not an object, or "
                  "is freed",
                  edge_name);
      return NULL;
    }

  type = firn_type_get (G_OBJECT_TYPE (object));
  if (firn_type_may_have_edges (type) || firn_ledger_has_edges (firn_ledger_find (object)))
    return add_object (collector, object, type);

  if (G_LIKELY (collector->gobjects.visitors == NULL) || g_atomic_int_get (&object->ref_count) == 0)
    return NULL;

  /* The lock is held until it is forgotten again, so its class needs no hooks. */
  g_ptr_array_add (collector->gobjects.visitors, object);
  collector->gobjects.n_ever_tracked--;
  return firn_registry_add (collector, &type->entry_classes[FALSE], object);
}

static void
sweep_chain (FirnCollector *collector, FirnAddressEntry *link)
{
  for (; link != NULL; link = link->next)
    {
      FirnObject *entry = firn_stand_in_from_entry (link);

      collector->slice.work++;
      if (firn_object_is_owned_by (entry, collector) &&
          firn_entry_get_class (entry)->type != NULL &&
          firn_entry_note_count (entry, link->address))
        firn_object_suspect (collector, entry);
    }
}

/* An entry that the table moves between two slices may be missed, until the next sweep. */
gboolean
firn_registry_sweep (FirnCollector *collector)
{
  gsize *position = &collector->gobjects.sweep_position;

  if (collector->gobjects.n_tracked == 0)
    return TRUE;

  firn_registry_take_hold (collector);

  while (*position < firn_registry_entries.buckets.length)
    {
      if (firn_slice_is_over (&collector->slice))
        return FALSE;

      sweep_chain (collector, firn_address_table_get_chain (&firn_registry_entries, (*position)++));
      collector->slice.work++;
    }

  return TRUE;
}

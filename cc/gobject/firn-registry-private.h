/* SPDX-License-Identifier: MIT */

/* The registry: an entry for each tracked GObject, and for each payload that handlers share.
 *
 * There is one for the process, since any thread may drop a last reference. Each entry is a
 * stand-in in the heap of the thread that collects it. Another thread can only take it out of the
 * table and leave it, with no address, for its owner to bury. [registry] */

#pragma once

#include "gobject/firn-type-private.h"
#include "object/firn-stand-in-private.h"
#include "scheduler/firn-thread-private.h"

extern const FirnParticipant firn_gobject_participant;
extern GMutex firn_registry_mutex;
extern FirnAddressTable firn_registry_entries;

typedef enum
{
  FIRN_ROLE_UNKNOWN,
  FIRN_ROLE_WORKER,
  FIRN_ROLE_COLLECTING,
} FirnRole;

extern __thread FirnRole firn_registry_role __attribute__ ((tls_model ("initial-exec")));
extern int firn_registry_n_collecting_threads; /* ever */

/* The count of an entry that cannot be read, which no edges can explain. */
#define FIRN_UNKNOWN_COUNT ((gsize) G_MAXINT32)

void
firn_entry_class_init (FirnEntryClass *klass, const FirnParticipant *participant, const char *name);

void firn_registry_find_role (void);
void firn_registry_make_collecting_thread (void);

static inline gboolean
firn_registry_is_collecting_thread (void)
{
  if (G_UNLIKELY (firn_registry_role == FIRN_ROLE_UNKNOWN))
    firn_registry_find_role ();

  return firn_registry_role == FIRN_ROLE_COLLECTING;
}

static inline gboolean
firn_registry_is_only_collecting_thread (void)
{
  return firn_registry_role == FIRN_ROLE_COLLECTING &&
         g_atomic_int_get (&firn_registry_n_collecting_threads) == 1;
}

/* These take the lock themselves. */

void firn_registry_prepare (FirnCollector *collector);

/* Makes suspects of those whose counts have changed. Returns whether it has finished. */
gboolean firn_registry_sweep (FirnCollector *collector);

void firn_registry_bury_abandoned (FirnCollector *collector);
void firn_registry_forget_all (FirnCollector *collector);

/* These need it held. */

static inline FirnObject *
firn_registry_find (gconstpointer address)
{
  FirnAddressEntry *entry = firn_address_table_find (&firn_registry_entries, address);

  return entry != NULL ? firn_stand_in_from_entry (entry) : NULL;
}

FirnObject *
firn_registry_meet_stranger (FirnCollector *collector, GObject *object, const char *edge_name);
FirnObject *
firn_registry_add (FirnCollector *collector, const FirnEntryClass *klass, gpointer address);
void firn_registry_forget (gconstpointer address);

/* Tracks an object and marks it purple, unless it is another thread's or this one is a worker.
 * Returns the entry, or NULL. */
FirnObject *firn_registry_suspect (GObject *object);

/* The collector takes the lock when it first needs it, and keeps it while it can. */
static inline void
firn_registry_take_hold (FirnCollector *collector)
{
  if (!collector->gobjects.holds_lock)
    {
      g_mutex_lock (&firn_registry_mutex);
      collector->gobjects.holds_lock = TRUE;
    }
}

static inline void
firn_registry_let_go (FirnCollector *collector)
{
  if (collector->gobjects.holds_lock)
    {
      collector->gobjects.holds_lock = FALSE;
      g_mutex_unlock (&firn_registry_mutex);
    }
}

/* All other code locks for a moment, and may find that the collector beneath it has the lock. */
typedef struct
{
  FirnCollector *collector;
  gboolean was_held;
} FirnRegistryGuard;

static inline FirnRegistryGuard
firn_registry_lock (void)
{
  FirnCollector *collector = firn_collector_peek ();
  FirnRegistryGuard guard = { collector, collector != NULL && collector->gobjects.holds_lock };

  if (collector != NULL)
    firn_registry_take_hold (collector);
  else
    g_mutex_lock (&firn_registry_mutex);

  return guard;
}

/* For code that may track an object, and so needs the thread to have its collector already. */
static inline FirnRegistryGuard
firn_registry_lock_to_track (void)
{
  if (firn_registry_is_collecting_thread ())
    firn_registry_prepare (firn_collector_get ());

  return firn_registry_lock ();
}

static inline void
firn_registry_unlock (FirnRegistryGuard guard)
{
  if (guard.collector == NULL)
    g_mutex_unlock (&firn_registry_mutex);
  else if (!guard.was_held)
    firn_registry_let_go (guard.collector);
}

static inline const FirnEntryClass *
firn_entry_get_class (const FirnObject *entry)
{
  return (const FirnEntryClass *) entry->klass;
}

static inline void
firn_entry_set_condemned (FirnObject *entry, gboolean is_condemned)
{
  entry->klass = &firn_entry_get_class (entry)->type->entry_classes[is_condemned].base;
}

/* NULL once another thread has ended the entry. */
static inline gpointer
firn_entry_get_address (const FirnObject *entry)
{
  return ((const FirnStandIn *) entry)->entry.address;
}

/* The entry's own count is free to remember its object's. Returns whether that has changed. */
static inline gboolean
firn_entry_note_count (FirnObject *entry, GObject *object)
{
  guint32 count =
      (guint32) g_atomic_int_get (&object->ref_count) % (G_MAXUINT32 / FIRN_STATE_ONE) + 1;
  guint32 old_state = entry->state;

  entry->state = old_state % FIRN_STATE_ONE + count * FIRN_STATE_ONE;
  return entry->state != old_state;
}

/* Returns the entry of an object at the end of an edge, which joins if it can be on a cycle. */
static inline FirnObject *
firn_registry_meet (FirnCollector *collector, GObject *object, const char *edge_name)
{
  FirnObject *entry;

  if (!firn_registry_is_collecting_thread ())
    return NULL;

  firn_registry_take_hold (collector);
  entry = firn_registry_find (object);
  if (G_UNLIKELY (entry == NULL))
    return firn_registry_meet_stranger (collector, object, edge_name);

  return firn_object_is_owned_by (entry, collector) ? entry : NULL;
}

/* Reports a native object, a GObject or NULL. */
static inline void
firn_visitor_report (FirnVisitor *visitor, gpointer object, const char *name, FirnEdgeFlags flags)
{
  FirnObject *target = object;

  if (object != NULL && !firn_is_native (object))
    target = firn_registry_meet (visitor->collector, object, name);
  if (target != NULL)
    visitor->func (visitor->data, target, name, flags);
}

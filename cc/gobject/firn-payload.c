/* SPDX-License-Identifier: MIT */

/* Payloads: data that is handed over with a destroy function, which tells what it is.
 *
 * A payload with one holder is read as part of that holder. One that several handlers share has an
 * entry, for as long as any of those handlers shows that it has not been freed. */

#include "collector/firn-releases-private.h"
#include "gobject/firn-references-private.h"

/* Payloads within payloads are as deep as a program's scopes, unless they are really a list. */
#define MAX_DEPTH 16

static const FirnParticipant payload_participant;

static const FirnPayloadType any_object = { .destroy = firn_any_unref };
static const FirnPayloadType native_object = { .next = &any_object, .destroy = firn_object_unref };
static const FirnPayloadType gobject = { .next = &native_object, .destroy = g_object_unref };
static const FirnPayloadType *registered_types;

static const FirnPayloadType *
find_in_list (const FirnPayloadType *type, GDestroyNotify destroy)
{
  while (type != NULL && type->destroy != destroy)
    type = type->next;

  return type;
}

const FirnPayloadType *
firn_payload_type_find (GDestroyNotify destroy)
{
  const FirnPayloadType *type = find_in_list (&gobject, destroy);

  return type != NULL ? type : find_in_list (g_atomic_pointer_get (&registered_types), destroy);
}

/* Returns FALSE if the payload has no entry, and can have none. */
static gboolean
report_shared (FirnVisitor *visitor,
               const FirnPayloadType *type,
               gpointer data,
               const char *name,
               FirnEdgeFlags flags)
{
  FirnObject *entry = firn_registry_find (data);

  if (entry == NULL && type->get_count (data) > 1)
    {
      const FirnLedger *ledger = firn_ledger_find (data);

      if (ledger != NULL && ledger->held_by != NULL)
        entry = firn_registry_add (visitor->collector, &type->entry_class, data);
    }

  if (entry != NULL && firn_object_is_owned_by (entry, visitor->collector))
    visitor->func (visitor->data, entry, name, flags);

  return entry != NULL;
}

void
firn_payload_report (FirnVisitor *visitor,
                     const FirnPayloadType *type,
                     gpointer data,
                     const char *name,
                     FirnEdgeFlags flags)
{
  if (type == NULL || data == NULL)
    return;

  if (firn_payload_type_is_object (type))
    {
      firn_visitor_report (visitor, data, name, flags);
      return;
    }

  if (!firn_registry_is_collecting_thread () || visitor->depth >= MAX_DEPTH)
    return;

  firn_registry_take_hold (visitor->collector);
  if (type->get_count == NULL ||
      (!report_shared (visitor, type, data, name, flags) && type->get_count (data) == 1))
    firn_visitor_call (visitor, &type->callbacks, data, name, flags);
}

gboolean
firn_payload_reaches_member (const FirnUnlinking *unlinking,
                             const FirnPayloadType *type,
                             gpointer data)
{
  FirnProbe probe = { unlinking, FALSE };
  FirnVisitor visitor = firn_probe_get_visitor (&probe);

  firn_payload_report (&visitor, type, data, "", FIRN_EDGE_DEFAULT);
  return probe.found;
}

gboolean
firn_payload_has_types (void)
{
  return g_atomic_pointer_get (&registered_types) != NULL;
}

void
firn_payload_track (const FirnPayloadType *type, gpointer data)
{
  if (firn_payload_type_is_object (type) && firn_registry_is_collecting_thread () &&
      !firn_is_native (data))
    firn_registry_meet (firn_collector_get (), data, "data");
}

typedef struct
{
  FirnCollector *collector;
  const FirnObject *wanted;
  guint depth;
  gboolean found;
} Quest;

static void
look_for_wanted (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Quest *quest = data;

  quest->found |= target == quest->wanted;
  if (target->klass->participant == &payload_participant && quest->depth < MAX_DEPTH)
    {
      quest->depth++;
      firn_edges_visit (quest->collector, target, look_for_wanted, quest);
      quest->depth--;
    }
}

gboolean
firn_payload_holds (FirnCollector *collector,
                    const FirnPayloadType *type,
                    gpointer data,
                    GObject *object)
{
  Quest quest = { .collector = collector };
  FirnVisitor visitor = firn_visitor_make (collector, look_for_wanted, &quest);

  if (firn_payload_type_is_object (type))
    return FALSE;

  quest.wanted = firn_registry_suspect (object);
  firn_payload_report (&visitor, type, data, "", FIRN_EDGE_DEFAULT);
  return quest.found;
}

/* An entry outlasts its last handler until that handler's reference goes, so that the payloads
 * within which it lies still lead to it while they are unlinked. */
void
firn_payload_destroy (const FirnPayloadType *type, gpointer data)
{
  if (type->get_count != NULL)
    {
      FirnRegistryGuard guard = firn_registry_lock ();
      const FirnLedger *ledger = firn_ledger_find (data);
      const FirnObject *entry = firn_registry_find (data);

      if (entry != NULL && firn_entry_get_class (entry)->payload_type != NULL &&
          (ledger == NULL || ledger->held_by == NULL))
        firn_registry_forget (data);
      firn_registry_unlock (guard);
    }

  type->destroy (data);
}

typedef struct
{
  const FirnPayloadType *type;
  gpointer data;
} Reference;

static void
destroy_reference (gpointer data)
{
  g_autofree Reference *reference = data;

  firn_payload_destroy (reference->type, reference->data);
}

/* An object here is a pinned member, so releasing it runs no code. For a payload the first stage
 * can wait; the others count references as they go, and would take a waiting one for a revival. */
void
firn_payload_release (const FirnUnlinking *unlinking, const FirnPayloadType *type, gpointer data)
{
  if (firn_payload_type_is_object (type))
    type->destroy (data);
  else if (unlinking->stage == FIRN_STAGE_HANDLERS)
    firn_releases_add (unlinking->collector, FIRN_RELEASE_FROM_LOOP, destroy_reference,
                       g_memdup2 (&(Reference){ type, data }, sizeof (Reference)));
  else
    {
      firn_unlinking_give_way (unlinking);
      firn_payload_destroy (type, data);
    }
}

static gsize
get_entry_count (gpointer entry)
{
  FirnCollector *collector = firn_collector_peek ();

  firn_registry_take_hold (collector);
  if (firn_entry_get_address (entry) == NULL)
    return FIRN_UNKNOWN_COUNT;

  /* Nothing unlinks a payload, so it needs no real pin. */
  return firn_entry_get_class (entry)->payload_type->get_count (firn_entry_get_address (entry)) +
         (collector->graph.unlinking != NULL);
}

static void
traverse_entry (gpointer entry, FirnVisitor *visitor)
{
  firn_registry_take_hold (visitor->collector);
  if (firn_entry_get_address (entry) != NULL)
    firn_visitor_call (visitor, &firn_entry_get_class (entry)->payload_type->callbacks,
                       firn_entry_get_address (entry), NULL, FIRN_EDGE_KEPT);
}

static void
do_nothing (gpointer entry)
{
}

static void
unlink_nothing (gpointer entry, guint stage)
{
}

static const FirnParticipant payload_participant = {
  .name = "payload",
  .get_count = get_entry_count,
  .ref = do_nothing,
  .unref = do_nothing,
  .traverse = traverse_entry,
  .unlink = unlink_nothing,
};

/**
 * firn_add_payload_type: (skip)
 * @name: a name for reports
 * @destroy: (scope forever): the destroy function that such data is handed over with
 * @get_count: (scope forever) (nullable): reads the count, where @destroy only releases a reference
 *   to the payload; `NULL` where each call of @destroy releases all that @traverse reports
 * @traverse: (scope forever): reports what a payload owns
 *
 * Tells Firn what a destroy function means, so that it can see through closure data, object data
 * and callback data of the program's own type. Call it before any such data is handed over. Later
 * calls for the same function do nothing.
 */
void
firn_add_payload_type (const char *name,
                       GDestroyNotify destroy,
                       FirnCountFunc get_count,
                       FirnTraverseFunc traverse)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  FirnPayloadType *type;

  g_return_if_fail (name != NULL && destroy != NULL && traverse != NULL);

  if (firn_payload_type_find (destroy) != NULL)
    return;

  type = g_new0 (FirnPayloadType, 1);
  type->next = registered_types;
  type->destroy = destroy;
  type->get_count = get_count;
  type->callbacks.traverse = traverse;
  firn_entry_class_init (&type->entry_class, &payload_participant, g_intern_string (name));
  type->entry_class.payload_type = type;
  g_atomic_pointer_set (&registered_types, type);
}

/**
 * firn_visitor_add_data: (skip)
 * @visitor: the visitor that was passed to the callback
 * @data: (nullable): data that is owned
 * @destroy: (scope forever) (nullable): the function that will release it
 * @name: the name of the field, a static string
 * @flags: what unlinking does with the reference
 *
 * Reports whatever the destroy function shows the data to be: an object, a payload of a known
 * type, or nothing.
 */
void
firn_visitor_add_data (FirnVisitor *visitor,
                       gpointer data,
                       GDestroyNotify destroy,
                       const char *name,
                       FirnEdgeFlags flags)
{
  g_return_if_fail (visitor != NULL && name != NULL);

  firn_payload_report (visitor, firn_payload_type_find (destroy), data, name, flags);
}

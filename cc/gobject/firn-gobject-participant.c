/* SPDX-License-Identifier: MIT */

/* GObjects as a participant. Its things are registry entries. */

#include "gobject/firn-hooks-private.h"
#include "gobject/firn-references-private.h"

/* Returns NULL for an object that is gone, or whose fields another thread is changing. */
static GObject *
get_readable_object (FirnCollector *collector, FirnObject *entry, const FirnLedger **ledger)
{
  GObject *object;

  firn_registry_take_hold (collector);
  object = firn_entry_get_address (entry);
  *ledger = firn_ledger_find (object);

  return *ledger == NULL || (*ledger)->n_hiders == 0 ? object : NULL;
}

/* An object that was tracked from an ancestor's instance_init has since shown its real class. */
static FirnType *
get_type (FirnObject *entry, GObject *object)
{
  const FirnEntryClass *klass = firn_entry_get_class (entry);
  FirnType *type;

  if (G_LIKELY (klass->type->gtype == G_OBJECT_TYPE (object)))
    return klass->type;

  type = firn_type_get (G_OBJECT_TYPE (object));
  if (firn_hooks_watch_deaths (type))
    entry->klass = &type->entry_classes[klass->is_condemned].base;

  return firn_entry_get_class (entry)->type;
}

static gsize
get_count (gpointer entry)
{
  GObject *object;
  gsize count;

  firn_registry_take_hold (firn_collector_peek ());
  object = firn_entry_get_address (entry);
  count = object != NULL ? (gsize) g_atomic_int_get (&object->ref_count) : 0;

  return count > 0 ? count : FIRN_UNKNOWN_COUNT;
}

/* Only garbage is pinned, and the lock has been held since it was proved so. */
static void
pin (gpointer entry)
{
  firn_entry_set_condemned (entry, TRUE);
  g_object_ref (firn_entry_get_address (entry));
}

static void
unpin (gpointer entry)
{
  g_object_unref (firn_entry_get_address (entry));
}

typedef struct
{
  FirnVisitor *visitor;
  const char *name;
  FirnEdgeFlags flags;
} Relay;

static void
relay_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  const Relay *relay = data;

  /* An edge that takes its holder's name is released with the holder's. */
  if (relay->name != NULL)
    relay->visitor->func (relay->visitor->data, target, relay->name, relay->flags);
  else
    relay->visitor->func (relay->visitor->data, target, name,
                          relay->flags | (flags & FIRN_EDGE_KEPT));
}

void
firn_visitor_call (FirnVisitor *visitor,
                   const FirnCallbacks *callbacks,
                   gpointer object,
                   const char *name,
                   FirnEdgeFlags flags)
{
  Relay relay = { visitor, name, flags };
  FirnVisitor inner = firn_visitor_make (visitor->collector, relay_edge, &relay);

  inner.depth = visitor->depth + 1;
  if (callbacks->heeds_window)
    inner.window = visitor->window;

  callbacks->traverse (object, &inner);
  visitor->has_more |= inner.has_more;
  firn_slice_charge_callback (&visitor->collector->slice);
}

static void
traverse_callbacks (const FirnCallbacks *callbacks, GObject *object, FirnVisitor *visitor)
{
  for (; callbacks != NULL; callbacks = callbacks->next)
    if (callbacks->traverse != NULL && (visitor->window.first == 0 || callbacks->heeds_window))
      firn_visitor_call (visitor, callbacks, object, NULL,
                         callbacks->unlink != NULL ? FIRN_EDGE_IN_STAGE (FIRN_STAGE_CALLBACKS)
                                                   : FIRN_EDGE_KEPT);
}

static void
traverse (gpointer entry, FirnVisitor *visitor)
{
  const FirnLedger *ledger;
  GObject *object = get_readable_object (visitor->collector, entry, &ledger);
  const FirnType *type;

  if (object == NULL)
    return;

  /* Any later change is for the sweep to notice. */
  if (visitor->window.first == 0 && visitor->window.length == FIRN_WINDOW_LENGTH)
    firn_entry_note_count (entry, object);

  if (ledger != NULL && visitor->window.first == 0)
    {
      firn_handlers_traverse (ledger, visitor);
      firn_data_traverse (ledger, visitor);
    }

  type = get_type (entry, object);
  firn_fields_traverse (type, object, visitor);
  for (; type != NULL && g_atomic_int_get (&type->has_callbacks); type = type->parent)
    traverse_callbacks (firn_type_get_callbacks (type), object, visitor);
}

FirnObject *
firn_unlinking_find_member (const FirnUnlinking *unlinking, gpointer object)
{
  FirnCollector *collector = unlinking->collector;
  FirnObject *node = object;

  firn_registry_take_hold (collector);
  if (object != NULL && !firn_is_native (object))
    node = firn_registry_find (object);

  if (node == NULL || !firn_object_is_owned_by (node, collector))
    return NULL;

  return firn_group_has (&collector->graph, collector->graph.unlinking, node) ? node : NULL;
}

static void
probe_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  FirnProbe *probe = data;

  if ((flags & FIRN_EDGE_KEPT) == 0 &&
      firn_unlinking_find_member (probe->unlinking, target) != NULL)
    probe->found = TRUE;
}

FirnVisitor
firn_probe_get_visitor (FirnProbe *probe)
{
  firn_registry_take_hold (probe->unlinking->collector);
  return firn_visitor_make (probe->unlinking->collector, probe_edge, probe);
}

static void
unlink_callbacks (const FirnCallbacks *callbacks, const FirnUnlinking *unlinking)
{
  for (; callbacks != NULL; callbacks = callbacks->next)
    {
      FirnProbe probe = { unlinking, FALSE };
      FirnVisitor visitor = firn_probe_get_visitor (&probe);

      if (callbacks->unlink != NULL)
        callbacks->traverse (unlinking->object, &visitor);

      if (probe.found)
        {
          firn_unlinking_give_way (unlinking);
          callbacks->unlink (unlinking->object);
        }
    }
}

static void
unlink_stage (gpointer entry, guint stage)
{
  FirnCollector *collector = firn_collector_peek ();
  const FirnType *type = firn_entry_get_class (entry)->type;
  const FirnLedger *ledger;
  FirnUnlinking unlinking = { collector, entry, get_readable_object (collector, entry, &ledger),
                              stage };

  collector->slice.work += FIRN_GOBJECT_WORK;
  if (unlinking.object == NULL)
    return;

  if (ledger != NULL && stage <= FIRN_STAGE_DESTROY_HANDLERS)
    firn_handlers_unlink (ledger, &unlinking);
  if (ledger != NULL && stage == FIRN_STAGE_CONTAINERS)
    firn_data_unlink (ledger, &unlinking);
  if (stage == FIRN_STAGE_CONTAINERS || stage == FIRN_STAGE_FIELDS)
    firn_fields_unlink (type, &unlinking);

  for (; stage == FIRN_STAGE_CALLBACKS && type != NULL; type = type->parent)
    unlink_callbacks (firn_type_get_callbacks (type), &unlinking);
}

G_NO_INLINE static gboolean
call_skip_hook (FirnObject *entry, FirnSkipFunc hook)
{
  FirnCollector *collector = firn_collector_peek ();
  const FirnLedger *ledger;
  GObject *object = get_readable_object (collector, entry, &ledger);

  firn_slice_charge_callback (&collector->slice);
  return object != NULL && hook (object);
}

static inline gboolean
ask_skip_hooks (FirnObject *entry, FirnSkipHook which)
{
  for (const FirnType *type = firn_entry_get_class (entry)->type;
       type != NULL && g_atomic_int_get (&type->has_callbacks); type = type->parent)
    for (const FirnCallbacks *each = firn_type_get_callbacks (type); each != NULL;
         each = each->next)
      if (each->skip_hooks[which] != NULL && call_skip_hook (entry, each->skip_hooks[which]))
        return TRUE;

  return FALSE;
}

static gboolean
can_skip (gpointer entry)
{
  return ask_skip_hooks (entry, FIRN_HOOK_CAN_SKIP);
}

static gboolean
can_skip_in_cc (gpointer entry)
{
  return ask_skip_hooks (entry, FIRN_HOOK_CAN_SKIP_IN_CC);
}

static gboolean
can_skip_this (gpointer entry)
{
  return ask_skip_hooks (entry, FIRN_HOOK_CAN_SKIP_THIS);
}

const FirnParticipant firn_gobject_participant = {
  .name = "GObject",
  .get_count = get_count,
  .ref = pin,
  .unref = unpin,
  .traverse = traverse,
  .unlink = unlink_stage,
  .can_skip = can_skip,
  .can_skip_in_cc = can_skip_in_cc,
  .can_skip_this = can_skip_this,
};

/* SPDX-License-Identifier: MIT */

/* Signal handlers as edges. GLib cannot list handlers, so each is recorded as it is connected.
 *
 * A handler is disarmed by blocking it and releasing its data. It stays connected, with its
 * function and data pointer as they were, so that code which disconnects it later finds it. */

#include "collector/firn-releases-private.h"
#include "gobject/firn-references-private.h"

typedef struct
{
  GList in_emitter; /* these two link it into the ledgers */
  GList in_data;
  gpointer emitter; /* NULL once it no longer owns its data */
  gpointer data;
  const FirnPayloadType *type;
  GClosure *closure;
  gulong id;
  const char *signal_name;
  FirnStage stage;
} Handler;

static void
attach (Handler *handler, gpointer emitter)
{
  FirnLedger *of_emitter = firn_ledger_ensure (emitter);
  FirnLedger *of_data = firn_ledger_ensure (handler->data);

  handler->emitter = emitter;
  handler->in_emitter.data = handler->in_data.data = handler;
  of_emitter->handlers = g_list_concat (&handler->in_emitter, of_emitter->handlers);
  of_data->held_by = g_list_concat (&handler->in_data, of_data->held_by);
}

static void
detach (Handler *handler)
{
  FirnLedger *ledger = firn_ledger_find (g_steal_pointer (&handler->emitter));

  ledger->handlers = g_list_remove_link (ledger->handlers, &handler->in_emitter);
  firn_ledger_free_if_empty (ledger);

  ledger = firn_ledger_find (handler->data);
  ledger->held_by = g_list_remove_link (ledger->held_by, &handler->in_data);
  firn_ledger_free_if_empty (ledger);
}

/* GLib keeps a closure until its last emission ends, and the emitter for as long. */
static void
end_handler (gpointer data, GClosure *closure)
{
  g_autofree Handler *handler = data;
  FirnRegistryGuard guard = firn_registry_lock ();
  gboolean owns_data = handler->emitter != NULL;

  if (owns_data)
    detach (handler);

  firn_registry_unlock (guard);

  if (owns_data)
    firn_payload_destroy (handler->type, handler->data);
}

/* The caller now owns the data. */
static void
disarm (Handler *handler)
{
  if (g_signal_handler_is_connected (handler->emitter, handler->id))
    g_signal_handler_block (handler->emitter, handler->id);

  detach (handler);
}

void
firn_handlers_traverse (const FirnLedger *ledger, FirnVisitor *visitor)
{
  for (const GList *link = ledger->handlers; link != NULL; link = link->next)
    {
      const Handler *handler = link->data;

      visitor->collector->slice.work++;
      firn_payload_report (visitor, handler->type, handler->data, handler->signal_name,
                           FIRN_EDGE_IN_STAGE (handler->stage) | FIRN_EDGE_SIGNAL);
    }
}

static gboolean
is_due (const FirnUnlinking *unlinking, const Handler *handler)
{
  return handler->stage == unlinking->stage &&
         firn_payload_reaches_member (unlinking, handler->type, handler->data);
}

/* A destroy handler whose data is on the cycle would never run, so it runs now, while all is whole. */
static void
run_early (const FirnUnlinking *unlinking, Handler *handler)
{
  g_auto (GValue) instance = G_VALUE_INIT;
  gboolean is_armed =
      g_signal_handler_find (unlinking->object, G_SIGNAL_MATCH_CLOSURE | G_SIGNAL_MATCH_UNBLOCKED,
                             0, 0, handler->closure, NULL, NULL) != 0;

  disarm (handler);
  firn_unlinking_give_way (unlinking);

  g_value_init_from_instance (&instance, unlinking->object);
  if (is_armed)
    g_closure_invoke (handler->closure, NULL, 1, &instance, NULL);

  firn_payload_release (unlinking, handler->type, handler->data);
}

/* Each may disconnect or cut the others, so their closures are held meanwhile. */
static void
run_destroy_handlers (const FirnUnlinking *unlinking, const GList *handlers)
{
  g_autoptr (GSList) due = NULL;

  for (; handlers != NULL; handlers = handlers->next)
    if (is_due (unlinking, handlers->data))
      {
        g_closure_ref (((Handler *) handlers->data)->closure);
        due = g_slist_prepend (due, handlers->data);
      }

  for (const GSList *link = due; link != NULL; link = link->next)
    {
      Handler *handler = link->data;

      firn_registry_take_hold (unlinking->collector);
      if (handler->emitter != NULL)
        run_early (unlinking, handler);

      firn_registry_let_go (unlinking->collector);
      g_closure_unref (handler->closure);
    }
}

void
firn_handlers_unlink (const FirnLedger *ledger, const FirnUnlinking *unlinking)
{
  if (unlinking->stage == FIRN_STAGE_DESTROY_HANDLERS)
    {
      run_destroy_handlers (unlinking, ledger->handlers);
      return;
    }

  for (const GList *link = ledger->handlers, *next; link != NULL; link = next)
    {
      Handler *handler = link->data;

      next = link->next;
      if (!is_due (unlinking, handler))
        continue;

      disarm (handler);
      firn_payload_release (unlinking, handler->type, handler->data);
    }
}

static FirnStage
get_stage (guint signal_id, const char *name)
{
  GSignalQuery query;

  if (!g_str_equal (name, "destroy"))
    return FIRN_STAGE_HANDLERS;

  g_signal_query (signal_id, &query);
  return query.n_params == 0 && query.return_type == G_TYPE_NONE ? FIRN_STAGE_DESTROY_HANDLERS
                                                                 : FIRN_STAGE_HANDLERS;
}

static gulong
connect_and_record (GObject *emitter,
                    guint signal_id,
                    GQuark detail,
                    GClosure *closure,
                    const FirnPayloadType *type,
                    gboolean after)
{
  Handler *handler = g_new (Handler, 1);
  const char *name = g_signal_name (signal_id);
  FirnRegistryGuard guard;

  *handler = (Handler){ .data = closure->data,
                        .type = type,
                        .closure = closure,
                        .signal_name = name,
                        .stage = detail == 0 ? get_stage (signal_id, name) : FIRN_STAGE_HANDLERS };
  g_closure_add_finalize_notifier (closure, handler, end_handler);
  handler->id = g_signal_connect_closure_by_id (emitter, signal_id, detail, closure, after);

  guard = firn_registry_lock_to_track ();
  attach (handler, emitter);
  firn_registry_suspect (emitter);
  firn_payload_track (type, handler->data);
  firn_registry_unlock (guard);

  return handler->id;
}

/**
 * firn_signal_connect_data: (skip)
 * @instance: (type GObject.Object): the emitter
 * @detailed_signal: the signal
 * @handler: the function to call
 * @data: (nullable): its data
 * @destroy: (nullable): releases the data
 * @flags: as for `g_signal_connect_data()`
 *
 * Does what `g_signal_connect_data()` does, and records an edge if @destroy shows that the handler
 * owns something: it is `g_object_unref()`, `firn_object_unref()`, or that of a payload type.
 *
 * Returns: the handler's id, or 0
 */
gulong
firn_signal_connect_data (gpointer instance,
                          const char *detailed_signal,
                          GCallback handler,
                          gpointer data,
                          GClosureNotify destroy,
                          GConnectFlags flags)
{
  const FirnPayloadType *type = firn_payload_type_find ((GDestroyNotify) (GCallback) destroy);
  g_autoptr (GClosure) closure = NULL;
  guint signal_id;
  GQuark detail;

  /* GLib has the words for whatever is wrong. */
  if (type == NULL || data == NULL || handler == NULL || detailed_signal == NULL ||
      !G_IS_OBJECT (instance) || g_atomic_int_get (&G_OBJECT (instance)->ref_count) == 0 ||
      !g_signal_parse_name (detailed_signal, G_OBJECT_TYPE (instance), &signal_id, &detail, TRUE))
    return g_signal_connect_data (instance, detailed_signal, handler, data, destroy, flags);

  closure = (flags & G_CONNECT_SWAPPED) != 0 ? g_cclosure_new_swap (handler, data, NULL)
                                             : g_cclosure_new (handler, data, NULL);
  return connect_and_record (instance, signal_id, detail, g_closure_ref (closure), type,
                             (flags & G_CONNECT_AFTER) != 0);
}

/**
 * firn_signal_connect_full: (skip)
 * @instance: (type GObject.Object): the emitter
 * @detailed_signal: the signal
 * @handler: the function to call
 * @object: a GObject or a native object, to pass to it
 * @flags: as for `g_signal_connect_data()`
 *
 * Does what [func@signal_connect] does, with flags.
 *
 * Returns: the handler's id, or 0
 */
gulong
firn_signal_connect_full (gpointer instance,
                          const char *detailed_signal,
                          GCallback handler,
                          gpointer object,
                          GConnectFlags flags)
{
  gulong id;

  if (object == NULL || !firn_any_claim (object))
    {
      g_critical ("The data of a \"%s\" handler must be a GObject, or a native object of this "
                  "thread's. For other "
                  "data, use firn_signal_connect_data().",
                  detailed_signal);
      return 0;
    }

  id = firn_signal_connect_data (instance, detailed_signal, handler, firn_any_ref (object),
                                 (GClosureNotify) (GCallback) firn_any_unref, flags);
  if (id == 0)
    firn_any_unref (object);

  return id;
}

/**
 * firn_signal_connect: (skip)
 * @instance: (type GObject.Object): the emitter
 * @detailed_signal: the signal
 * @handler: the function to call
 * @object: a GObject or a native object, to pass to it
 *
 * Connects a handler that holds a reference to @object. A cycle through it is collected.
 *
 * An emitter that stays alive keeps @object alive. For one that outlives it, use
 * `g_signal_connect_object()`, or [func@signal_cut_handlers] when it is done with.
 *
 * Returns: the handler's id, or 0
 */
gulong
firn_signal_connect (gpointer instance,
                     const char *detailed_signal,
                     GCallback handler,
                     gpointer object)
{
  return firn_signal_connect_full (instance, detailed_signal, handler, object, G_CONNECT_DEFAULT);
}

/* A handler that was cut, and what it owned. */
typedef struct
{
  GClosure *closure;
  gpointer data;
  const FirnPayloadType *type;
} Cut;

static void
release_cut (gpointer data)
{
  Cut *cut = data;

  if (cut->closure->in_marshal)
    {
      firn_releases_add (firn_collector_get (), FIRN_RELEASE_LATER, release_cut, cut);
      return;
    }

  firn_payload_destroy (cut->type, cut->data);
  g_closure_unref (cut->closure);
  g_free (cut);
}

typedef struct
{
  GWeakRef emitter;
  gulong id;
} Connection;

/* This may run on any thread, and while GLib is taking that very emitter's handlers apart. */
static void
disconnect_if_there (gpointer data)
{
  g_autofree Connection *connection = data;
  g_autoptr (GObject) emitter = g_weak_ref_get (&connection->emitter);

  if (emitter != NULL && g_signal_handler_is_connected (emitter, connection->id))
    g_signal_handler_disconnect (emitter, connection->id);

  g_weak_ref_clear (&connection->emitter);
}

static void
disconnect_when_finalized (GObject *object, const Handler *handler)
{
  GQuark quark = g_quark_from_static_string ("firn-cut-handlers");
  GPtrArray *connections = g_object_get_qdata (object, quark);
  Connection *connection = g_new (Connection, 1);

  if (connections == NULL)
    {
      connections = g_ptr_array_new_with_free_func (disconnect_if_there);
      g_object_set_qdata_full (object, quark, connections, (GDestroyNotify) g_ptr_array_unref);
    }

  g_weak_ref_init (&connection->emitter, handler->emitter);
  connection->id = handler->id;
  g_ptr_array_add (connections, connection);
}

typedef struct
{
  FirnCollector *collector;
  GObject *object;
  GPtrArray *handlers;
} Holders;

static void
add_holders (gpointer data, gpointer user_data)
{
  const FirnLedger *ledger = data;
  const Holders *holders = user_data;

  for (const GList *link = ledger->held_by; link != NULL; link = link->next)
    {
      const Handler *handler = link->data;

      if (ledger->entry.address != holders->object &&
          !firn_payload_holds (holders->collector, handler->type, ledger->entry.address,
                               holders->object))
        return;

      g_ptr_array_add (holders->handlers, link->data);
    }
}

/* Returns the cuts. */
static GPtrArray *
disarm_holders (FirnCollector *collector, GObject *object)
{
  g_autoptr (GPtrArray) handlers = g_ptr_array_new ();
  GPtrArray *cuts = g_ptr_array_new_with_free_func (release_cut);
  Holders holders = { collector, object, handlers };
  FirnRegistryGuard guard = firn_registry_lock_to_track ();

  if (firn_payload_has_types ())
    firn_ledger_for_each (add_holders, &holders);
  else if (firn_ledger_find (object) != NULL)
    add_holders (firn_ledger_find (object), &holders);

  for (guint i = 0; i < handlers->len; i++)
    {
      Handler *handler = handlers->pdata[i];
      Cut cut = { g_closure_ref (handler->closure), handler->data, handler->type };

      g_ptr_array_add (cuts, g_memdup2 (&cut, sizeof cut));
      disconnect_when_finalized (object, handler);
      disarm (handler);
    }

  firn_registry_unlock (guard);
  return cuts;
}

/**
 * firn_signal_cut_handlers:
 * @object: (type GObject.Object): an object that is done with, such as a closed window
 *
 * Stops every recorded handler that holds the object, itself or in a payload, and releases the
 * handler's data. A handler that is running keeps its data until it has returned. The handlers
 * can still be disconnected as usual, and those that are not go when the object is finalized.
 *
 * No other thread may be emitting or disconnecting those handlers.
 *
 * Returns: the number of handlers cut
 */
guint
firn_signal_cut_handlers (gpointer object)
{
  g_autoptr (GObject) held = NULL;
  g_autoptr (GPtrArray) cuts = NULL;

  g_return_val_if_fail (G_IS_OBJECT (object), 0);

  held = g_object_ref (object);
  cuts = disarm_holders (firn_collector_get (), held);
  return cuts->len;
}

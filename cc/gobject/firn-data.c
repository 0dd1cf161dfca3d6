/* SPDX-License-Identifier: MIT */

/* Object data as edges. Stealing or replacing it gives no sign, so a record is only a hint, which
 * is checked against the object each time that it is used. */

#include "gobject/firn-hooks-private.h"
#include "gobject/firn-references-private.h"

typedef struct
{
  GQuark quark;
  gpointer data;
  const FirnPayloadType *type;
} Record;

/* The same pointer may have been set again with no destroy function, and replacing a datum with
 * itself is the one way to read that. */
static gboolean
is_current (const Record *record, GObject *object)
{
  GDestroyNotify destroy;

  if (!g_object_replace_qdata (object, record->quark, record->data, record->data,
                               record->type->destroy, &destroy))
    return FALSE;
  if (destroy == record->type->destroy)
    return TRUE;

  g_object_replace_qdata (object, record->quark, record->data, record->data, destroy, NULL);
  return FALSE;
}

typedef struct
{
  const Record *record;
  FirnVisitor *visitor;
} Reading;

/* GLib calls this under the object's own lock, so no other thread can release the data meanwhile. */
static gpointer
report_data (gpointer data, gpointer user_data)
{
  const Reading *reading = user_data;
  const Record *record = reading->record;

  if (data == record->data)
    firn_payload_report (reading->visitor, record->type, data, g_quark_to_string (record->quark),
                         FIRN_EDGE_IN_STAGE (FIRN_STAGE_CONTAINERS) | FIRN_EDGE_DATA);

  return NULL;
}

void
firn_data_traverse (const FirnLedger *ledger, FirnVisitor *visitor)
{
  for (const GSList *link = ledger->data; link != NULL; link = link->next)
    {
      Record *record = link->data;

      visitor->collector->slice.work += FIRN_GOBJECT_WORK;
      if (record->data != NULL && is_current (record, ledger->entry.address))
        g_object_dup_qdata (ledger->entry.address, record->quark, report_data,
                            &(Reading){ record, visitor });
      else
        record->data = NULL;
    }
}

/* The list may grow at its head meanwhile, but loses nothing while the object lives. */
void
firn_data_unlink (const FirnLedger *ledger, const FirnUnlinking *unlinking)
{
  for (const GSList *link = ledger->data; link != NULL; link = link->next)
    {
      Record *record = link->data;

      if (record->data == NULL || !is_current (record, unlinking->object) ||
          !firn_payload_reaches_member (unlinking, record->type, record->data))
        continue;

      record->data = NULL;
      firn_payload_release (unlinking, record->type,
                            g_object_steal_qdata (unlinking->object, record->quark));
    }
}

static Record *
ensure_record (FirnLedger *ledger, GQuark quark)
{
  for (const GSList *link = ledger->data; link != NULL; link = link->next)
    if (((Record *) link->data)->quark == quark)
      return link->data;

  ledger->data = g_slist_prepend (ledger->data, g_new0 (Record, 1));
  return ledger->data->data;
}

/* The old data is released last, since that may release the object. */
static void
set_and_record (GObject *object, Record record)
{
  FirnRegistryGuard guard = firn_registry_lock_to_track ();
  GDestroyNotify old_destroy = NULL;
  gpointer old_data;

  do
    old_data = g_object_get_qdata (object, record.quark);
  while (!g_object_replace_qdata (object, record.quark, old_data, record.data, record.type->destroy,
                                  &old_destroy));

  *ensure_record (firn_ledger_ensure (object), record.quark) = record;
  firn_registry_suspect (object);
  firn_payload_track (record.type, record.data);
  firn_registry_unlock (guard);

  if (old_data != NULL && old_destroy != NULL)
    old_destroy (old_data);
}

/**
 * firn_gobject_set_qdata_full: (skip)
 * @object: an object
 * @quark: the key
 * @data: (nullable): the data
 * @destroy: (nullable): releases the data
 *
 * Does what `g_object_set_qdata_full()` does, and records an edge if @destroy shows that the data
 * is owned, as for [func@signal_connect_data].
 */
void
firn_gobject_set_qdata_full (GObject *object, GQuark quark, gpointer data, GDestroyNotify destroy)
{
  const FirnPayloadType *type = firn_payload_type_find (destroy);

  g_return_if_fail (G_IS_OBJECT (object) && quark != 0);

  if (type != NULL && data != NULL && g_atomic_int_get (&object->ref_count) > 0 &&
      firn_hooks_watch_deaths (firn_type_get (G_OBJECT_TYPE (object))))
    set_and_record (object, (Record){ quark, data, type });
  else
    g_object_set_qdata_full (object, quark, data, destroy);
}

/**
 * firn_gobject_set_data_full: (skip)
 * @object: an object
 * @key: the key
 * @data: (nullable): the data
 * @destroy: (nullable): releases the data
 *
 * Does what `g_object_set_data_full()` does, and records an edge if @destroy shows that the data is
 * owned, as for [func@signal_connect_data].
 */
void
firn_gobject_set_data_full (GObject *object, const char *key, gpointer data, GDestroyNotify destroy)
{
  g_return_if_fail (key != NULL);

  firn_gobject_set_qdata_full (object, g_quark_from_string (key), data, destroy);
}

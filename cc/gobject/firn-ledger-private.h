/* SPDX-License-Identifier: MIT */

/* What has been recorded of an object at run time, where no declaration could say it. Few objects
 * have a ledger, and any thread may write one. All is under the registry's lock. */

#pragma once

#include "gobject/firn-registry-private.h"

typedef struct
{
  FirnAddressEntry entry;
  GList *handlers; /* connected to it, the newest first */
  GList *held_by;  /* the handlers whose data it is */
  GSList *data;    /* set on it */
  guint n_hiders;  /* threads that are changing its fields */
} FirnLedger;

extern FirnAddressTable firn_ledgers;

static inline FirnLedger *
firn_ledger_find (gconstpointer address)
{
  return (FirnLedger *) firn_address_table_find (&firn_ledgers, address);
}
FirnLedger *firn_ledger_ensure (gpointer address);
void firn_ledger_free_if_empty (FirnLedger *ledger);
void firn_ledger_for_each (GFunc func, gpointer data);

/* For an object that is being finalized. */
void firn_ledger_close (GObject *object);

/* These take the lock themselves. A hidden object reports no edges, so it is on no cycle. */
void firn_ledger_hide (GObject *object);
gboolean firn_ledger_hide_from_owner (GObject *object);
void firn_ledger_show (GObject *object);

static inline gboolean
firn_ledger_has_edges (const FirnLedger *ledger)
{
  return ledger != NULL && (ledger->handlers != NULL || ledger->data != NULL);
}

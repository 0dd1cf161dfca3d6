/* SPDX-License-Identifier: MIT */

#include "gobject/firn-ledger-private.h"

FirnAddressTable firn_ledgers;

FirnLedger *
firn_ledger_ensure (gpointer address)
{
  FirnLedger *ledger = firn_ledger_find (address);

  if (ledger != NULL)
    return ledger;

  ledger = g_new (FirnLedger, 1);
  *ledger = (FirnLedger){ .entry.address = address };
  firn_address_table_add (&firn_ledgers, &ledger->entry);
  return ledger;
}

void
firn_ledger_free_if_empty (FirnLedger *ledger)
{
  if (firn_ledger_has_edges (ledger) || ledger->held_by != NULL || ledger->n_hiders > 0)
    return;

  firn_address_table_remove (&firn_ledgers, ledger->entry.address);
  g_free (ledger);
}

void
firn_ledger_for_each (GFunc func, gpointer data)
{
  for (gsize i = 0; i < firn_ledgers.buckets.length; i++)
    for (FirnAddressEntry *link = firn_address_table_get_chain (&firn_ledgers, i); link != NULL;
         link = link->next)
      func (link, data);
}

void
firn_ledger_close (GObject *object)
{
  FirnLedger *ledger = firn_ledger_find (object);

  if (ledger == NULL)
    return;

  g_clear_slist (&ledger->data, g_free);
  ledger->n_hiders = 0;
  firn_ledger_free_if_empty (ledger);
}

void
firn_ledger_hide (GObject *object)
{
  FirnRegistryGuard guard = firn_registry_lock ();

  firn_ledger_ensure (object)->n_hiders++;
  firn_registry_unlock (guard);
}

gboolean
firn_ledger_hide_from_owner (GObject *object)
{
  FirnRegistryGuard guard = firn_registry_lock ();
  const FirnObject *entry = firn_registry_find (object);
  gboolean is_others = entry != NULL && firn_inline_get_owner (entry) != firn_inline_heap;

  if (is_others)
    firn_ledger_ensure (object)->n_hiders++;

  firn_registry_unlock (guard);
  return is_others;
}

void
firn_ledger_show (GObject *object)
{
  FirnRegistryGuard guard = firn_registry_lock ();
  FirnLedger *ledger = firn_ledger_find (object);

  ledger->n_hiders--;
  firn_ledger_free_if_empty (ledger);
  firn_registry_unlock (guard);
}

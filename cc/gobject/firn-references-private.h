/* SPDX-License-Identifier: MIT */

/* The kinds of reference that a GObject can own. Each is reported by a traverse function and
 * released by an unlink function, which touches only what leads to a member of the group that is
 * being unlinked. All are called with the registry's lock, and let go of it if they must. */

#pragma once

#include "gobject/firn-ledger-private.h"

/* One object's turn in one stage. */
typedef struct
{
  FirnCollector *collector;
  FirnObject *entry;
  GObject *object;
  FirnStage stage;
} FirnUnlinking;

/* Returns the node of an object that is a member, or NULL. It takes the lock again if need be. */
FirnObject *firn_unlinking_find_member (const FirnUnlinking *unlinking, gpointer object);

/* Returns a visitor that sets `probe->found` if it is told of an edge to a member, not a kept one. */
typedef struct
{
  const FirnUnlinking *unlinking;
  gboolean found;
} FirnProbe;

FirnVisitor firn_probe_get_visitor (FirnProbe *probe);

/* To be called before any code of the program's. */
static inline void
firn_unlinking_give_way (const FirnUnlinking *unlinking)
{
  firn_registry_let_go (unlinking->collector);
  firn_collector_note_user_call (unlinking->collector);
}

/* Passes a callback's edges on under other flags, and perhaps another name. */
void firn_visitor_call (FirnVisitor *visitor,
                        const FirnCallbacks *callbacks,
                        gpointer object,
                        const char *name,
                        FirnEdgeFlags flags);

void firn_fields_traverse (const FirnType *type, GObject *object, FirnVisitor *visitor);
void firn_fields_unlink (const FirnType *type, const FirnUnlinking *unlinking);

void firn_handlers_traverse (const FirnLedger *ledger, FirnVisitor *visitor);
void firn_handlers_unlink (const FirnLedger *ledger, const FirnUnlinking *unlinking);

void firn_data_traverse (const FirnLedger *ledger, FirnVisitor *visitor);
void firn_data_unlink (const FirnLedger *ledger, const FirnUnlinking *unlinking);

/* What a destroy function says about its data. One with no `traverse` releases an object. */
struct _FirnPayloadType
{
  const FirnPayloadType *next;
  GDestroyNotify destroy;
  FirnCountFunc get_count;
  FirnCallbacks callbacks;
  FirnEntryClass entry_class;
};

const FirnPayloadType *firn_payload_type_find (GDestroyNotify destroy);
void firn_payload_report (FirnVisitor *visitor,
                          const FirnPayloadType *type,
                          gpointer data,
                          const char *name,
                          FirnEdgeFlags flags);
gboolean firn_payload_has_types (void);

/* Releases a reference, with no lock held. */
void firn_payload_destroy (const FirnPayloadType *type, gpointer data);

/* Tracks data that is a GObject, so that the sweep sees the last reference from outside go. */
void firn_payload_track (const FirnPayloadType *type, gpointer data);
gboolean firn_payload_holds (FirnCollector *collector,
                             const FirnPayloadType *type,
                             gpointer data,
                             GObject *object);
gboolean firn_payload_reaches_member (const FirnUnlinking *unlinking,
                                      const FirnPayloadType *type,
                                      gpointer data);
void
firn_payload_release (const FirnUnlinking *unlinking, const FirnPayloadType *type, gpointer data);

static inline gboolean
firn_payload_type_is_object (const FirnPayloadType *type)
{
  return type->callbacks.traverse == NULL;
}

/* SPDX-License-Identifier: MIT */

/* What only a few objects have, kept in a table so that the header need not. */

#pragma once

#include "object/firn-object-private.h"

typedef struct
{
  FirnAddressEntry entry;
  FirnWeakRef *weak_ref; /* not counted */
  guint64 spilled_count;
  FirnCost cost;
  FirnAttachment *attachments;
  GList in_known_alive;       /* with no data while it is not */
  FirnReportMode reported_as; /* garbage, or held; otherwise off */
} FirnExtras;

struct _FirnWeakRef
{
  FirnObject base;
  FirnObject *target; /* not counted */
};

FirnExtras *firn_extras_get (FirnCollector *collector, const FirnObject *object);
FirnExtras *firn_extras_ensure (FirnCollector *collector, FirnObject *object);
void firn_extras_remove (FirnCollector *collector, FirnObject *object);
void firn_extras_set_cost (FirnCollector *collector, FirnObject *object, FirnCost cost);
void firn_extras_merge (FirnCollector *collector, FirnCollector *other);

static inline void
firn_extras_clear_weak_ref (FirnCollector *collector, FirnObject *object)
{
  if (G_UNLIKELY ((object->state & FIRN_STATE_EXTRAS) != 0))
    {
      FirnWeakRef *weak_ref = g_steal_pointer (&firn_extras_get (collector, object)->weak_ref);

      if (weak_ref != NULL)
        weak_ref->target = NULL;
    }
}

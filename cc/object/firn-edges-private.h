/* SPDX-License-Identifier: MIT */

/* Listing and releasing what an object holds, as its class declares. */

#pragma once

#include "object/firn-object-private.h"

#define FIRN_ALWAYS_INLINE inline __attribute__ ((always_inline))

typedef void (*FirnEdgeFunc) (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags);

struct _FirnVisitor
{
  FirnCollector *collector;
  FirnEdgeFunc func;
  gpointer data;
};

typedef enum
{
  FIRN_RELEASE_TO_UNLINK, /* kept edges and owned data stay */
  FIRN_RELEASE_TO_FREE,
} FirnReleaseReason;

void firn_edges_visit_others (FirnObject *object, FirnVisitor *visitor);
void firn_edges_release_others (FirnCollector *collector, FirnObject *object, FirnReleaseReason reason);
void firn_edges_release_oddly (const FirnObject *holder, gconstpointer field, FirnObject *target);

/* Inlined with a constant `func`, this is the fast path of native objects. */
static FIRN_ALWAYS_INLINE void
firn_edges_visit (FirnCollector *collector, FirnObject *object, FirnEdgeFunc func, gpointer data)
{
  const FirnClass *klass = object->klass;
  const gsize *offsets = klass->ref_offsets;

  for (guint i = 0, n = klass->n_refs; i < n; i++)
    {
      FirnObject *target = G_STRUCT_MEMBER (FirnObject *, object, offsets[i]);

      if (target != NULL)
        func (data, target, klass->ref_names[i], FIRN_EDGE_DEFAULT);
    }

  if (G_UNLIKELY ((klass->traits & FIRN_TRAIT_OTHER_EDGES) != 0))
    firn_edges_visit_others (object, &(FirnVisitor){ collector, func, data });
}

static FIRN_ALWAYS_INLINE void
firn_edges_release_field (FirnCollector *collector, const FirnObject *holder, FirnObject **field)
{
  FirnObject *target = *field;

  if (target == NULL)
    return;

  *field = NULL;
  if (G_LIKELY (firn_object_is_owned_by (target, collector) && firn_object_is_held (target)))
    firn_object_release (collector, target);
  else
    firn_edges_release_oddly (holder, field, target);
}

static FIRN_ALWAYS_INLINE void
firn_edges_release (FirnCollector *collector, FirnObject *object, FirnReleaseReason reason)
{
  const FirnClass *klass = object->klass;
  const gsize *offsets = klass->ref_offsets;

  for (guint i = 0, n = klass->n_refs; i < n; i++)
    firn_edges_release_field (collector, object, G_STRUCT_MEMBER_P (object, offsets[i]));

  if (G_UNLIKELY (klass->n_others > 0))
    firn_edges_release_others (collector, object, reason);
}

/* SPDX-License-Identifier: MIT */

/* Listing and releasing what an object holds, as its class declares. */

#pragma once

#include "object/firn-object-private.h"

typedef void (*FirnEdgeFunc) (gpointer data,
                              FirnObject *target,
                              const char *name,
                              FirnEdgeFlags flags);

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

/* The same positions in each of an object's arrays. The functions that take a window return
 * whether any array goes on past it. */
typedef struct
{
  gsize first;
  gsize length;
} FirnWindow;

#define FIRN_WHOLE_ARRAYS ((FirnWindow){ 0, G_MAXSIZE })
#define FIRN_WINDOW_LENGTH 256

gboolean firn_edges_visit_others (FirnObject *object, FirnVisitor *visitor, FirnWindow window);
gboolean firn_edges_visit_arrays (FirnObject *object, FirnVisitor *visitor, FirnWindow window);
gboolean firn_edges_release_arrays (FirnCollector *collector,
                                    FirnObject *object,
                                    FirnReleaseReason reason,
                                    FirnWindow window);
void
firn_edges_release_others (FirnCollector *collector, FirnObject *object, FirnReleaseReason reason);
void firn_edges_release_oddly (const FirnObject *holder, gconstpointer field, FirnObject *target);

/* Inlined with a constant `func`, this is the fast path of native objects. */
static FIRN_ALWAYS_INLINE void
firn_edges_visit_refs (FirnObject *object, FirnEdgeFunc func, gpointer data)
{
  const FirnClass *klass = object->klass;

  for (const FirnRefField *field = klass->refs; field->offset != 0; field++)
    {
      FirnObject *target = G_STRUCT_MEMBER (FirnObject *, object, field->offset);

      if (target != NULL)
        func (data, target, field->name, FIRN_EDGE_DEFAULT);
    }
}

static FIRN_ALWAYS_INLINE void
firn_edges_visit (FirnCollector *collector, FirnObject *object, FirnEdgeFunc func, gpointer data)
{
  firn_edges_visit_refs (object, func, data);
  if (G_UNLIKELY (firn_object_has_trait (object, FIRN_TRAIT_OTHER_EDGES)))
    firn_edges_visit_others (object, &(FirnVisitor){ collector, func, data }, FIRN_WHOLE_ARRAYS);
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

  for (const FirnRefField *field = klass->refs; field->offset != 0; field++)
    firn_edges_release_field (collector, object, G_STRUCT_MEMBER_P (object, field->offset));

  if (G_UNLIKELY ((klass->traits & FIRN_TRAIT_OWNS_MORE) != 0))
    firn_edges_release_others (collector, object, reason);
}

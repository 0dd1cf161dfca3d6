/* SPDX-License-Identifier: MIT */

/* Listing and releasing what an object holds, as its class declares. */

#pragma once

#include "object/firn-object-private.h"

typedef void (*FirnEdgeFunc) (gpointer data,
                              FirnObject *target,
                              const char *name,
                              FirnEdgeFlags flags);

/* Flags of Firn's own, beside the public ones. */
enum
{
  FIRN_EDGE_LOOSE = 1 << 1,  /* released only if it points backward once the group is sorted */
  FIRN_EDGE_SIGNAL = 1 << 2, /* the name is a signal's */
  FIRN_EDGE_DATA = 1 << 3,   /* the name is a key of g_object_set_data() */
  FIRN_EDGE_OWNER = 1 << 4,  /* from a part */
};

#define FIRN_N_STAGES 8

static inline guint
firn_edge_get_stage (FirnEdgeFlags flags)
{
  return flags / FIRN_EDGE_IN_STAGE (1) % FIRN_N_STAGES;
}

typedef enum
{
  FIRN_RELEASE_TO_UNLINK, /* kept edges and owned data stay */
  FIRN_RELEASE_TO_FREE,
} FirnReleaseReason;

/* The same positions in each of an object's arrays. The function that takes a window returns
 * whether any array goes on past it. */
typedef struct
{
  gsize first;
  gsize length;
} FirnWindow;

#define FIRN_WHOLE_ARRAYS ((FirnWindow){ 0, G_MAXSIZE })
#define FIRN_WINDOW_LENGTH 256

struct _FirnVisitor
{
  FirnCollector *collector;
  FirnEdgeFunc func;
  gpointer data;
  FirnWindow window; /* what is not in an array belongs to the first */
  gboolean has_more;
  guint depth; /* of payloads within payloads */
};

static inline FirnVisitor
firn_visitor_make (FirnCollector *collector, FirnEdgeFunc func, gpointer data)
{
  return (FirnVisitor){ collector, func, data, FIRN_WHOLE_ARRAYS, FALSE, 0 };
}

/* Returns the end of the part of an array that lies in the visitor's window. */
static inline gsize
firn_visitor_clip (FirnVisitor *visitor, gsize length)
{
  gsize end = MIN (length, visitor->window.first + visitor->window.length);

  visitor->has_more |= end < length;
  visitor->collector->slice.work += end - MIN (end, visitor->window.first);
  return end;
}

void firn_edges_visit_others (FirnObject *object, FirnVisitor *visitor);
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
  if (G_UNLIKELY (firn_object_has_trait (object, FIRN_TRAIT_OTHER_EDGES) ||
                  (object->state & FIRN_STATE_ATTACHED) != 0))
    {
      FirnVisitor visitor = firn_visitor_make (collector, func, data);

      firn_edges_visit_others (object, &visitor);
    }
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

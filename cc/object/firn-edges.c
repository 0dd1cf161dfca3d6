/* SPDX-License-Identifier: MIT */

#include "object/firn-edges-private.h"

#include "collector/firn-releases-private.h"
#include "gobject/firn-registry-private.h"
#include "object/firn-extras-private.h"
#include "object/firn-stand-in-private.h"

typedef struct
{
  FirnObject **fields;
  gsize length;
} Span;

static gsize
read_length (FirnObject *object, const FirnDeclaration *array)
{
  switch (array->length_size)
    {
    case sizeof (guint8):
      return G_STRUCT_MEMBER (guint8, object, array->length);
    case sizeof (guint16):
      return G_STRUCT_MEMBER (guint16, object, array->length);
    case sizeof (guint32):
      return G_STRUCT_MEMBER (guint32, object, array->length);
    default:
      return G_STRUCT_MEMBER (guint64, object, array->length);
    }
}

/* The references to native objects that a declaration covers. A kept one is an array of one. */
static Span
get_span (FirnObject *object, const FirnDeclaration *declaration)
{
  gpointer *field = G_STRUCT_MEMBER_P (object, declaration->offset);

  switch (declaration->kind)
    {
    case FIRN_DECLARES_KEPT_REF:
      return (Span){ (FirnObject **) field, 1 };
    case FIRN_DECLARES_FIXED_REFS:
      return (Span){ (FirnObject **) field, declaration->length };
    case FIRN_DECLARES_TRAILING_REFS:
      return (Span){ (FirnObject **) field, read_length (object, declaration) };
    case FIRN_DECLARES_HEAP_REFS:
      if (*field != NULL)
        return (Span){ *field, read_length (object, declaration) };
      break;
    case FIRN_DECLARES_PTR_ARRAY:
      if (*field != NULL)
        return (Span){ (FirnObject **) ((GPtrArray *) *field)->pdata, ((GPtrArray *) *field)->len };
      break;
    default:
      break;
    }

  return (Span){ NULL, 0 };
}

static void
visit_array (FirnObject *object, const FirnDeclaration *array, FirnVisitor *visitor)
{
  FirnEdgeFlags flags = array->kind == FIRN_DECLARES_KEPT_REF ? FIRN_EDGE_KEPT : FIRN_EDGE_DEFAULT;
  Span span = get_span (object, array);

  for (gsize i = visitor->window.first, end = firn_visitor_clip (visitor, span.length); i < end;
       i++)
    if (span.fields[i] != NULL)
      visitor->func (visitor->data, span.fields[i], array->name, flags);
}

static void
visit_declaration (FirnObject *object, const FirnDeclaration *declaration, FirnVisitor *visitor)
{
  if (declaration->kind == FIRN_DECLARES_FOREIGN_REF)
    firn_visitor_add_foreign (visitor, declaration->data,
                              G_STRUCT_MEMBER (gpointer, object, declaration->offset),
                              declaration->name, FIRN_EDGE_DEFAULT);
  else if (declaration->kind == FIRN_DECLARES_GOBJECT_REF)
    firn_visitor_add_object (visitor, G_STRUCT_MEMBER (gpointer, object, declaration->offset),
                             declaration->name, FIRN_EDGE_DEFAULT);
  else if (declaration->kind == FIRN_DECLARES_TRAVERSE)
    {
      ((void (*) (gpointer, FirnVisitor *)) declaration->callback) (object, visitor);
      firn_slice_charge_callback (&visitor->collector->slice);
    }
}

void
firn_edges_visit_others (FirnObject *object, FirnVisitor *visitor)
{
  const FirnClass *klass = object->klass;
  gboolean is_first = visitor->window.first == 0;

  if (klass->participant != NULL)
    {
      klass->participant->traverse (firn_stand_in_get_thing (object), visitor);
      firn_collector_charge_participant (visitor->collector, klass);
    }
  else if (klass->get_owner != NULL && firn_object_is_held (object))
    visitor->func (visitor->data, klass->get_owner (object), "owner",
                   FIRN_EDGE_KEPT | FIRN_EDGE_OWNER); /* [part] */

  if (is_first && (object->state & FIRN_STATE_ATTACHED) != 0 && klass->get_attachments == NULL)
    visitor->func (visitor->data, &firn_extras_get (visitor->collector, object)->attachments->base,
                   "attachments", FIRN_EDGE_KEPT);

  for (guint i = 0; is_first && i < klass->n_others; i++)
    visit_declaration (object, &klass->others[i], visitor);
  for (guint i = 0; i < klass->n_others; i++)
    visit_array (object, &klass->others[i], visitor);
}

gboolean
firn_edges_release_arrays (FirnCollector *collector,
                           FirnObject *object,
                           FirnReleaseReason reason,
                           FirnWindow window)
{
  FirnVisitor extent = { .collector = collector, .window = window };

  for (guint i = 0; i < object->klass->n_others; i++)
    {
      const FirnDeclaration *array = &object->klass->others[i];
      Span span = get_span (object, array);

      if (reason == FIRN_RELEASE_TO_UNLINK && array->kind == FIRN_DECLARES_KEPT_REF)
        continue;

      for (gsize j = window.first, end = firn_visitor_clip (&extent, span.length); j < end; j++)
        firn_edges_release_field (collector, object, &span.fields[j]);
    }

  return extent.has_more;
}

static void
release_declaration (FirnCollector *collector,
                     FirnObject *object,
                     const FirnDeclaration *declaration)
{
  gpointer *field = G_STRUCT_MEMBER_P (object, declaration->offset);

  /* The array has been emptied behind its free function's back, so it may have one or not. */
  if (declaration->kind == FIRN_DECLARES_PTR_ARRAY && *field != NULL)
    g_free (g_ptr_array_steal (*field, NULL));
  else if (declaration->kind == FIRN_DECLARES_FOREIGN_REF && *field != NULL)
    firn_releases_add_field (collector, declaration->data, g_steal_pointer (field));
  else if (declaration->kind == FIRN_DECLARES_GOBJECT_REF && *field != NULL)
    {
      if (firn_is_native (*field))
        firn_object_unref (g_steal_pointer (field));
      else
        firn_releases_add (collector, FIRN_RELEASE_FROM_LOOP, g_object_unref,
                           g_steal_pointer (field));
    }
  else if (declaration->kind == FIRN_DECLARES_UNLINK)
    {
      ((GDestroyNotify) declaration->callback) (object);
      firn_collector_note_user_call (collector);
    }
}

static void
free_storage (FirnCollector *collector, FirnObject *object, const FirnDeclaration *declaration)
{
  gpointer *field = G_STRUCT_MEMBER_P (object, declaration->offset);

  if (declaration->kind == FIRN_DECLARES_HEAP_REFS)
    g_free (g_steal_pointer (field));
  else if (declaration->kind == FIRN_DECLARES_PTR_ARRAY && *field != NULL)
    g_ptr_array_unref (g_steal_pointer (field));
  else if (declaration->kind == FIRN_DECLARES_OWNED && *field != NULL)
    {
      ((GDestroyNotify) declaration->callback) (g_steal_pointer (field));
      if (declaration->callback != (GCallback) g_free)
        firn_collector_note_user_call (collector);
    }
}

/* Storage goes last, since an unlink callback may still look at it. */
void
firn_edges_release_others (FirnCollector *collector, FirnObject *object, FirnReleaseReason reason)
{
  const FirnClass *klass = object->klass;

  /* Freeing has released the arrays already, in slices. */
  if (reason == FIRN_RELEASE_TO_UNLINK)
    firn_edges_release_arrays (collector, object, reason, FIRN_WHOLE_ARRAYS);

  for (guint i = 0; i < klass->n_others; i++)
    release_declaration (collector, object, &klass->others[i]);

  for (guint i = 0; reason == FIRN_RELEASE_TO_FREE && i < klass->n_others; i++)
    free_storage (collector, object, &klass->others[i]);
}

static const char *
get_field_name (const FirnObject *holder, gconstpointer field)
{
  const FirnClass *klass = holder->klass;

  for (guint i = 0; i < klass->n_refs; i++)
    if (field == (const char *) holder + klass->refs[i].offset)
      return klass->refs[i].name;

  for (guint i = 0; i < klass->n_others; i++)
    {
      Span span = get_span ((FirnObject *) holder, &klass->others[i]);

      if ((guintptr) field - (guintptr) span.fields < span.length * sizeof (gpointer))
        return klass->others[i].name;
    }

  g_return_val_if_reached ("?");
}

/* The target belongs to another thread, or the field held no count of it. */
void
firn_edges_release_oddly (const FirnObject *holder, gconstpointer field, FirnObject *target)
{
  if (firn_inline_get_owner (target) == firn_inline_heap)
    g_critical ("%s.%s points at an object whose count is already zero", holder->klass->name,
                get_field_name (holder, field));
  else
    firn_object_unref (target);
}

/**
 * firn_visitor_add_object: (skip)
 * @visitor: the visitor that was passed to the callback
 * @object: (nullable): a native object or a GObject
 * @name: the name of the field, a static string
 * @flags: what unlinking does with the reference
 *
 * Reports one counted reference to an object. Report only references that are owned: a
 * missed one leaks, but an invented one can condemn a live object.
 */
void
firn_visitor_add_object (FirnVisitor *visitor,
                         gpointer object,
                         const char *name,
                         FirnEdgeFlags flags)
{
  g_return_if_fail (visitor != NULL);

  firn_visitor_report (visitor, object, name, flags);
}

/**
 * firn_visitor_add_foreign: (skip)
 * @visitor: the visitor that was passed to the callback
 * @participant: the kind of @thing
 * @thing: (nullable): the thing that is referred to
 * @name: the name of the field, a static string
 * @flags: what unlinking does with the reference
 *
 * Reports one reference to a participant's thing, which the collector tracks from then on.
 */
void
firn_visitor_add_foreign (FirnVisitor *visitor,
                          const FirnParticipant *participant,
                          gpointer thing,
                          const char *name,
                          FirnEdgeFlags flags)
{
  g_return_if_fail (visitor != NULL);
  g_return_if_fail (participant != NULL);

  if (thing != NULL)
    visitor->func (visitor->data, firn_stand_in_ensure (visitor->collector, participant, thing),
                   name, flags);
}

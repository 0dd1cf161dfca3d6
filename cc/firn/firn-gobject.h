/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-visitor.h>

G_BEGIN_DECLS

/**
 * FirnFieldKind:
 * @FIRN_FIELD_OBJECT: a pointer to a GObject or a native object
 * @FIRN_FIELD_KEPT_OBJECT: the same, reported but never cleared
 * @FIRN_FIELD_PTR_ARRAY: a `GPtrArray *` of objects
 * @FIRN_FIELD_LIST: a `GList *` of objects
 * @FIRN_FIELD_SLIST: a `GSList *` of objects
 * @FIRN_FIELD_QUEUE: a `GQueue` of objects
 * @FIRN_FIELD_QUEUE_POINTER: a `GQueue *` of objects
 * @FIRN_FIELD_HASH_KEYS: a `GHashTable *` whose keys are objects
 * @FIRN_FIELD_HASH_VALUES: a `GHashTable *` whose values are objects
 * @FIRN_FIELD_VALUE: a `GValue`
 * @FIRN_FIELD_VALUE_POINTER: a `GValue *`
 *
 * What a field of a GObject holds. Each object in it is one owned reference.
 */
typedef enum
{
  FIRN_FIELD_OBJECT,
  FIRN_FIELD_KEPT_OBJECT,
  FIRN_FIELD_PTR_ARRAY,
  FIRN_FIELD_LIST,
  FIRN_FIELD_SLIST,
  FIRN_FIELD_QUEUE,
  FIRN_FIELD_QUEUE_POINTER,
  FIRN_FIELD_HASH_KEYS,
  FIRN_FIELD_HASH_VALUES,
  FIRN_FIELD_VALUE,
  FIRN_FIELD_VALUE_POINTER,
} FirnFieldKind;

/**
 * FirnTraverseFunc:
 * @object: (not nullable): a GObject, or a payload
 * @visitor: what to report to
 *
 * Reports each reference that the object owns, and changes nothing. It runs under the registry's
 * lock, so it must not wait for another thread. Reporting nothing is always safe.
 */
typedef void (*FirnTraverseFunc) (gpointer object, FirnVisitor *visitor);

/**
 * FirnUnlinkFunc:
 * @object: (not nullable): a GObject that is garbage
 *
 * Releases the references that the traverse callback reports, or at least those to condemned
 * objects, and leaves the object fit to be disposed.
 */
typedef void (*FirnUnlinkFunc) (gpointer object);

/**
 * FirnCountFunc:
 * @payload: (not nullable): a payload
 *
 * Reads a payload's reference count.
 *
 * Returns: the count
 */
typedef gsize (*FirnCountFunc) (gpointer payload);

typedef struct _FirnEdit FirnEdit;

FIRN_API void firn_class_track (gpointer klass);
FIRN_API void firn_class_add_field (gpointer klass,
                                    const char *struct_name,
                                    const char *field_name,
                                    FirnFieldKind kind,
                                    gsize offset);
FIRN_API void firn_class_add_callback_field (gpointer klass,
                                             const char *struct_name,
                                             const char *field_name,
                                             gsize function_offset,
                                             gsize data_offset,
                                             gsize destroy_offset);
FIRN_API void
firn_class_add_traverse (gpointer klass, FirnTraverseFunc traverse, FirnUnlinkFunc unlink);
FIRN_API void firn_class_add_skip_hooks (gpointer klass,
                                         FirnSkipFunc can_skip,
                                         FirnSkipFunc can_skip_in_cc,
                                         FirnSkipFunc can_skip_this);

FIRN_API void firn_add_adapter (GType type,
                                FirnTraverseFunc traverse,
                                FirnUnlinkFunc unlink,
                                FirnSkipFunc is_surely_alive);
FIRN_API void firn_add_payload_type (const char *name,
                                     GDestroyNotify destroy,
                                     FirnCountFunc get_count,
                                     FirnTraverseFunc traverse);
FIRN_API void firn_visitor_add_data (FirnVisitor *visitor,
                                     gpointer data,
                                     GDestroyNotify destroy,
                                     const char *name,
                                     FirnEdgeFlags flags);

FIRN_API gpointer firn_any_ref (gpointer object);
FIRN_API void firn_any_unref (gpointer object);
FIRN_API gboolean firn_any_claim (gconstpointer object);

FIRN_API void firn_gobject_track (gpointer object);
FIRN_API void firn_gobject_unsuspect (gpointer object);
FIRN_API void firn_gobject_set_cost (gpointer object, gsize bytes, guint resources);
FIRN_API gboolean firn_gobject_is_condemned (gpointer object);

FIRN_API void firn_gobject_set_data_full (GObject *object,
                                          const char *key,
                                          gpointer data,
                                          GDestroyNotify destroy);
FIRN_API void
firn_gobject_set_qdata_full (GObject *object, GQuark quark, gpointer data, GDestroyNotify destroy);

FIRN_API void firn_gobject_collect_on_this_thread (void);
FIRN_API gpointer firn_gobject_weak_ref_get (GWeakRef *weak_ref);
FIRN_API FirnEdit *firn_gobject_begin_edit (gpointer object);
FIRN_API void firn_edit_end (FirnEdit *edit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnEdit, firn_edit_end)

G_END_DECLS

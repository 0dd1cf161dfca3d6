/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

#define FIRN_TYPE_OBJECT (firn_object_get_type ())

/**
 * FirnObject:
 *
 * The 16-byte header that a native object starts with.
 *
 * An object belongs to the thread that made it. Any thread may release a
 * reference; everything else is for the owner alone.
 */
struct _FirnObject
{
  /*< private >*/
  const FirnClass *klass;
  guint32 state;
  guint32 index;
};

FIRN_API GType firn_object_get_type (void);

FIRN_API gpointer firn_object_new (const FirnClass *klass, gsize size);
FIRN_API gpointer firn_object_ref (gpointer object);
FIRN_API void firn_object_unref (gpointer object);

FIRN_API const char *firn_object_get_class_name (gconstpointer object);
FIRN_API gboolean firn_object_is_a (gconstpointer object, const FirnClass *klass);
FIRN_API guint64 firn_object_get_count (gconstpointer object);
FIRN_API gboolean firn_object_is_condemned (gconstpointer object);
FIRN_API gboolean firn_object_claim (gconstpointer object);

FIRN_API void firn_object_set_cost (gpointer object, gsize bytes, guint resources);
FIRN_API void firn_object_unsuspect (gpointer object);
FIRN_API void firn_object_keep_for_generation (gpointer object);

FIRN_API void firn_object_free_part (gpointer object);

G_END_DECLS

/* SPDX-License-Identifier: MIT */

/* References between cells and counted objects. doc/embedding.md describes them. */

#pragma once

#include <firn/firn-gc-types.h>
#include <firn/firn.h>

#ifndef __GI_SCANNER__
#include <firn/firn-gc-declare.h>
#endif

G_BEGIN_DECLS

typedef struct _FirnGcHandle FirnGcHandle;

/**
 * FirnGcHolder:
 *
 * A field of a native object or a GObject that holds a cell. It is empty when zeroed.
 */
typedef struct
{
  /*< private >*/
  FirnGcHandle *handle;
} FirnGcHolder;

FIRN_API void firn_gc_holder_set (FirnGcHolder *holder, gpointer cell);
FIRN_API gpointer firn_gc_holder_get (const FirnGcHolder *holder);
FIRN_API void firn_gc_holder_clear (FirnGcHolder *holder);

FIRN_API FirnGcHandle *firn_gc_handle_new (gpointer cell);
FIRN_API gpointer firn_gc_handle_get (FirnGcHandle *handle);
FIRN_API FirnGcHandle *firn_gc_handle_cast (gpointer object);
FIRN_API gulong firn_gc_signal_connect (gpointer instance,
                                        const char *detailed_signal,
                                        GCallback handler,
                                        gpointer cell);

FIRN_API gpointer firn_gc_heap_wrap (FirnGcHeap *heap, FirnGcType *type, gpointer object);
FIRN_API gpointer firn_gc_heap_find_wrapper (FirnGcHeap *heap, gpointer object);
FIRN_API void firn_gc_wrapper_preserve (gpointer wrapper);

#ifndef __GI_SCANNER__

FIRN_API void firn_gc_inline_bridge (FirnGcHeap *heap);
FIRN_API void firn_gc_inline_store_object (gpointer owner, gpointer slot, gpointer object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnGcHandle, firn_unref)

/* clang-format off */

/* Declare a FirnGcHolder: in FIRN_DEFINE_CLASS(), and in a GObject's class_init. */
#define FIRN_GC_INLINE_IS_HOLDER(expression) FIRN_INLINE_IS (expression, FirnGcHolder)
#define FIRN_HOLDER(field) FIRN_INLINE_SINGLE (FIRN_DECLARES_REF, field, FIRN_GC_INLINE_IS_HOLDER, NULL, NULL)
#define firn_class_owns_holder(klass, Type, field) \
  FIRN_INLINE_ADD_FIELD (klass, Type, field, FIRN_FIELD_OBJECT, FIRN_INLINE_MEMBER_IS (Type, field, FirnGcHolder))

/* Declare, in FIRN_GC_DEFINE_TYPE(), a reference to a GObject or a native object; and the one that
 * makes a type a wrapper. */
#define FIRN_GC_INLINE_OBJECT(kind, field) \
  { kind, #field, FIRN_INLINE_OFFSET (field, FIRN_INLINE_IS_OBJECT (FIRN_INLINE_FIELD (field))), 1, (GCallback) firn_gc_inline_bridge }
#define FIRN_GC_OBJECT(field) FIRN_GC_INLINE_OBJECT (FIRN_GC_DECLARES_OBJECT, field)
#define FIRN_GC_WRAPS(field)  FIRN_GC_INLINE_OBJECT (FIRN_GC_DECLARES_WRAPPED, field)

/* Stores a new reference to an object, or NULL, in owner->field, and releases what was there. */
#define firn_gc_set_object(owner, field, object) \
  (__extension__ ({ \
    __typeof__ ((owner)->field) firn_gc_object = (object); \
    __typeof__ (&*(owner)) firn_gc_owner = (owner); \
    firn_gc_inline_store_object (firn_gc_owner, &firn_gc_owner->field, firn_gc_object); \
  }))

/* The typed form of firn_gc_heap_wrap(). */
#define firn_gc_wrap(heap, Type, object) ((Type *) firn_gc_heap_wrap (heap, FIRN_GC_TYPE (Type), object))

/* clang-format on */

#endif

G_END_DECLS

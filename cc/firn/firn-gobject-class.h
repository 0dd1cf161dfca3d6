/* SPDX-License-Identifier: MIT */

/* Declaring what a GObject class owns, in its class_init. `Type` is the instance structure or the
 * private one. doc/gobject.md describes each declaration. */

#pragma once

#include <firn/firn-class.h>
#include <firn/firn-gobject.h>

/* clang-format off */
#define FIRN_INLINE_MEMBER(Type, field) (((Type *) NULL)->field)
#define FIRN_INLINE_MEMBER_IS(Type, field, FieldType) FIRN_INLINE_IS (FIRN_INLINE_MEMBER (Type, field), FieldType)

/* The field's offset, or a compile error where its type does not suit the declaration. */
#define FIRN_INLINE_MEMBER_OFFSET(Type, field, suits) \
  (__extension__ ({ \
    FIRN_INLINE_STATIC_ASSERT (suits, "the C type of " #Type "." #field " does not suit its declaration"); \
    offsetof (Type, field); \
  }))

#define FIRN_INLINE_ADD_FIELD(klass, Type, field, kind, suits) \
  firn_class_add_field (klass, #Type, #field, kind, FIRN_INLINE_MEMBER_OFFSET (Type, field, suits))
#define FIRN_INLINE_ADD_OBJECT(klass, Type, field, kind) \
  FIRN_INLINE_ADD_FIELD (klass, Type, field, kind, FIRN_INLINE_IS_OBJECT (FIRN_INLINE_MEMBER (Type, field)))
#define FIRN_INLINE_ADD_CONTAINER(klass, Type, field, kind, Container) \
  FIRN_INLINE_ADD_FIELD (klass, Type, field, kind, FIRN_INLINE_MEMBER_IS (Type, field, Container *))
#define FIRN_INLINE_ADD_STRUCT(klass, Type, field, kind, Struct) \
  FIRN_INLINE_ADD_FIELD (klass, Type, field, FIRN_INLINE_MEMBER_IS (Type, field, Struct) ? kind : kind##_POINTER, \
                         FIRN_INLINE_MEMBER_IS (Type, field, Struct) || FIRN_INLINE_MEMBER_IS (Type, field, Struct *))

#define firn_class_owns_object(klass, Type, field)      FIRN_INLINE_ADD_OBJECT (klass, Type, field, FIRN_FIELD_OBJECT)
#define firn_class_keeps_object(klass, Type, field)     FIRN_INLINE_ADD_OBJECT (klass, Type, field, FIRN_FIELD_KEPT_OBJECT)
#define firn_class_owns_ptr_array(klass, Type, field)   FIRN_INLINE_ADD_CONTAINER (klass, Type, field, FIRN_FIELD_PTR_ARRAY, GPtrArray)
#define firn_class_owns_list(klass, Type, field)        FIRN_INLINE_ADD_CONTAINER (klass, Type, field, FIRN_FIELD_LIST, GList)
#define firn_class_owns_slist(klass, Type, field)       FIRN_INLINE_ADD_CONTAINER (klass, Type, field, FIRN_FIELD_SLIST, GSList)
#define firn_class_owns_hash_keys(klass, Type, field)   FIRN_INLINE_ADD_CONTAINER (klass, Type, field, FIRN_FIELD_HASH_KEYS, GHashTable)
#define firn_class_owns_hash_values(klass, Type, field) FIRN_INLINE_ADD_CONTAINER (klass, Type, field, FIRN_FIELD_HASH_VALUES, GHashTable)
#define firn_class_owns_queue(klass, Type, field)       FIRN_INLINE_ADD_STRUCT (klass, Type, field, FIRN_FIELD_QUEUE, GQueue)
#define firn_class_owns_value(klass, Type, field)       FIRN_INLINE_ADD_STRUCT (klass, Type, field, FIRN_FIELD_VALUE, GValue)

#define firn_class_owns_callback(klass, Type, function, data, destroy) \
  firn_class_add_callback_field (klass, #Type, #data, \
    FIRN_INLINE_MEMBER_OFFSET (Type, function, FIRN_INLINE_IS_POINTER (FIRN_INLINE_MEMBER (Type, function))), \
    FIRN_INLINE_MEMBER_OFFSET (Type, data, FIRN_INLINE_MEMBER_IS (Type, data, gpointer)), \
    FIRN_INLINE_MEMBER_OFFSET (Type, destroy, FIRN_INLINE_MEMBER_IS (Type, destroy, GDestroyNotify)))
/* clang-format on */

/* SPDX-License-Identifier: MIT */

/* Declaring a native class. doc/native-objects.md describes each declaration. */

#pragma once

#include <firn/firn-inline.h>

#ifdef __cplusplus
#include <type_traits>
#endif

G_BEGIN_DECLS

/* What the declaration macros below expand to. Programs use the macros. */
typedef enum
{
  FIRN_DECLARES_NOTHING,
  FIRN_DECLARES_PARENT,
  FIRN_DECLARES_REF,
  FIRN_DECLARES_KEPT_REF,
  FIRN_DECLARES_FOREIGN_REF,
  FIRN_DECLARES_GOBJECT_REF,
  FIRN_DECLARES_FIXED_REFS,
  FIRN_DECLARES_TRAILING_REFS,
  FIRN_DECLARES_HEAP_REFS,
  FIRN_DECLARES_PTR_ARRAY,
  FIRN_DECLARES_OWNED,
  FIRN_DECLARES_TRAVERSE,
  FIRN_DECLARES_UNLINK,
  FIRN_DECLARES_FINALIZE,
  FIRN_DECLARES_LAST_RELEASE,
  FIRN_DECLARES_CAN_SKIP,
  FIRN_DECLARES_CAN_SKIP_IN_CC,
  FIRN_DECLARES_CAN_SKIP_THIS,
  FIRN_DECLARES_PART_OF,
  FIRN_DECLARES_DISMANTLE,
  FIRN_DECLARES_GET_ATTACHMENTS,
  FIRN_DECLARES_SET_ATTACHMENTS,
  FIRN_DECLARES_BLACKEN,
  FIRN_DECLARES_LABEL,
  FIRN_DECLARES_PLUMBING,
} FirnDeclarationKind;

typedef struct
{
  FirnDeclarationKind kind;
  const char *name;
  gsize offset;
  gsize length;      /* a fixed array's length, or the offset of the field that holds it */
  gsize length_size; /* the size of that field */
  gconstpointer data;
  GCallback callback;
} FirnDeclaration;

FIRN_API const FirnClass *firn_class_new (const char *name,
                                          gsize size,
                                          const FirnDeclaration *declarations,
                                          gsize n_declarations);

/* clang-format off */
#define FIRN_INLINE_FIELD(field) (((FirnSelf *) NULL)->field)

#ifdef __cplusplus
#define FIRN_INLINE_IS(expression, Type) __is_same (__typeof__ (expression), Type)
#define FIRN_INLINE_IS_POINTER(expression) std::is_pointer<__typeof__ (expression)>::value
#define FIRN_INLINE_STATIC_ASSERT static_assert
#else
#define FIRN_INLINE_IS(expression, Type) __builtin_types_compatible_p (__typeof__ (expression), Type)
#define FIRN_INLINE_IS_POINTER(expression) FIRN_INLINE_IS (expression, __typeof__ (&*(expression)))
#define FIRN_INLINE_STATIC_ASSERT _Static_assert
#endif

/* C cannot tell an object's type, but it can tell the commonest mistakes. */
#define FIRN_INLINE_IS_OBJECT(expression) \
  (FIRN_INLINE_IS_POINTER (expression) && \
   !FIRN_INLINE_IS (expression, char *) && !FIRN_INLINE_IS (expression, const char *) && \
   !FIRN_INLINE_IS (expression, char **) && !FIRN_INLINE_IS (expression, int *) && \
   !FIRN_INLINE_IS (expression, GArray *) && !FIRN_INLINE_IS (expression, GPtrArray *) && \
   !FIRN_INLINE_IS (expression, GList *) && !FIRN_INLINE_IS (expression, GSList *) && \
   !FIRN_INLINE_IS (expression, GQueue *) && !FIRN_INLINE_IS (expression, GHashTable *) && \
   !FIRN_INLINE_IS (expression, GBytes *) && !FIRN_INLINE_IS (expression, GString *) && \
   !FIRN_INLINE_IS (expression, GVariant *) && !FIRN_INLINE_IS (expression, GValue *) && \
   !FIRN_INLINE_IS (expression, GError *) && !FIRN_INLINE_IS (expression, GClosure *) && \
   !FIRN_INLINE_IS (expression, GSource *) && !FIRN_INLINE_IS (expression, GDateTime *) && \
   !FIRN_INLINE_IS (expression, GMainContext *) && !FIRN_INLINE_IS (expression, GMainLoop *) && \
   !FIRN_INLINE_IS (expression, GParamSpec *) && !FIRN_INLINE_IS (expression, GWeakRef *))
#define FIRN_INLINE_IS_REF(expression) \
  (FIRN_INLINE_IS_OBJECT (expression) && !FIRN_INLINE_IS (expression, GObject *))

/* The field's offset, or a compile error where its type does not suit the declaration. */
#define FIRN_INLINE_OFFSET(field, suits) (offsetof (FirnSelf, field) + 0 * sizeof (char[(suits) ? 1 : -1]))

#define FIRN_INLINE_SINGLE(kind, field, suits, data, callback) \
  { kind, #field, FIRN_INLINE_OFFSET (field, suits (FIRN_INLINE_FIELD (field))), 0, 0, data, callback }
#define FIRN_INLINE_ARRAY(kind, field, is_pointer, length, length_size) \
  { kind, #field, \
    FIRN_INLINE_OFFSET (field, FIRN_INLINE_IS_REF (FIRN_INLINE_FIELD (field)[0]) && \
                               FIRN_INLINE_IS_POINTER (FIRN_INLINE_FIELD (field)) == (is_pointer)), \
    length, length_size, NULL, NULL }
#define FIRN_INLINE_COUNTED_ARRAY(kind, field, is_pointer, length_field) \
  FIRN_INLINE_ARRAY (kind, field, is_pointer, offsetof (FirnSelf, length_field), sizeof (FIRN_INLINE_FIELD (length_field)))
#define FIRN_INLINE_IS_PTR_ARRAY(expression) FIRN_INLINE_IS (expression, GPtrArray *)
#define FIRN_INLINE_HOOK(kind, function, Result, ...) \
  { kind, #function, 0, 0, 0, NULL, (GCallback) (1 ? (function) : (Result (*) (__VA_ARGS__)) NULL) }

/* Fields. */
#define FIRN_REF(field)       FIRN_INLINE_SINGLE (FIRN_DECLARES_REF, field, FIRN_INLINE_IS_REF, NULL, NULL)
#define FIRN_KEPT_REF(field)  FIRN_INLINE_SINGLE (FIRN_DECLARES_KEPT_REF, field, FIRN_INLINE_IS_REF, NULL, NULL)
#define FIRN_PTR_ARRAY(field) FIRN_INLINE_SINGLE (FIRN_DECLARES_PTR_ARRAY, field, FIRN_INLINE_IS_PTR_ARRAY, NULL, NULL)
#define FIRN_GOBJECT_REF(field) FIRN_INLINE_SINGLE (FIRN_DECLARES_GOBJECT_REF, field, FIRN_INLINE_IS_OBJECT, NULL, NULL)
#define FIRN_FOREIGN_REF(field, participant) \
  FIRN_INLINE_SINGLE (FIRN_DECLARES_FOREIGN_REF, field, FIRN_INLINE_IS_POINTER, participant, NULL)
#define FIRN_OWNED(field, destroy) \
  FIRN_INLINE_SINGLE (FIRN_DECLARES_OWNED, field, FIRN_INLINE_IS_POINTER, NULL, (GCallback) (destroy))
#define FIRN_FIXED_REFS(field) \
  FIRN_INLINE_ARRAY (FIRN_DECLARES_FIXED_REFS, field, FALSE, sizeof (FIRN_INLINE_FIELD (field)) / (sizeof (gpointer)), 0)
#define FIRN_TRAILING_REFS(field, length) FIRN_INLINE_COUNTED_ARRAY (FIRN_DECLARES_TRAILING_REFS, field, FALSE, length)
#define FIRN_HEAP_REFS(field, length)     FIRN_INLINE_COUNTED_ARRAY (FIRN_DECLARES_HEAP_REFS, field, TRUE, length)

/* Inheritance, and a class with nothing to declare. */
#define FIRN_PARENT(parent_prefix) { FIRN_DECLARES_PARENT, #parent_prefix, 0, 0, 0, parent_prefix##_get_class (), NULL }
#define FIRN_NO_REFS               { FIRN_DECLARES_NOTHING, "", 0, 0, 0, NULL, NULL }

/* Callbacks. */
#define FIRN_TRAVERSE(traverse, unlink) \
  FIRN_INLINE_HOOK (FIRN_DECLARES_TRAVERSE, traverse, void, FirnSelf *, FirnVisitor *), \
  FIRN_INLINE_HOOK (FIRN_DECLARES_UNLINK, unlink, void, FirnSelf *)
#define FIRN_FINALIZE(function)       FIRN_INLINE_HOOK (FIRN_DECLARES_FINALIZE, function, void, FirnSelf *)
#define FIRN_LAST_RELEASE(function)   FIRN_INLINE_HOOK (FIRN_DECLARES_LAST_RELEASE, function, void, FirnSelf *)
#define FIRN_CAN_SKIP(function)       FIRN_INLINE_HOOK (FIRN_DECLARES_CAN_SKIP, function, gboolean, FirnSelf *)
#define FIRN_CAN_SKIP_IN_CC(function) FIRN_INLINE_HOOK (FIRN_DECLARES_CAN_SKIP_IN_CC, function, gboolean, FirnSelf *)
#define FIRN_CAN_SKIP_THIS(function)  FIRN_INLINE_HOOK (FIRN_DECLARES_CAN_SKIP_THIS, function, gboolean, FirnSelf *)
#define FIRN_PART_OF(function)        FIRN_INLINE_HOOK (FIRN_DECLARES_PART_OF, function, gpointer, FirnSelf *)
#define FIRN_DISMANTLE(function)      FIRN_INLINE_HOOK (FIRN_DECLARES_DISMANTLE, function, gsize, FirnSelf *, gsize)
#define FIRN_BLACKEN(function)        FIRN_INLINE_HOOK (FIRN_DECLARES_BLACKEN, function, void, FirnSelf *)
#define FIRN_ATTACHMENTS(get, set) \
  FIRN_INLINE_HOOK (FIRN_DECLARES_GET_ATTACHMENTS, get, FirnAttachment *, FirnSelf *), \
  FIRN_INLINE_HOOK (FIRN_DECLARES_SET_ATTACHMENTS, set, void, FirnSelf *, FirnAttachment *)

/* How an object is shown in a snapshot. */
#define FIRN_LABEL(function) FIRN_INLINE_HOOK (FIRN_DECLARES_LABEL, function, char *, FirnSelf *)
#define FIRN_PLUMBING        { FIRN_DECLARES_PLUMBING, "", 0, 0, 0, NULL, NULL }

/* For a header: declares prefix_get_class() and g_autoptr (Type). */
#define FIRN_DECLARE_CLASS(Type, prefix) \
  const FirnClass *prefix##_get_class (void); \
  G_DEFINE_AUTOPTR_CLEANUP_FUNC (Type, firn_unref)

/* For the source file that goes with FIRN_DECLARE_CLASS(). */
#define FIRN_IMPLEMENT_CLASS(Type, prefix, ...) \
  __attribute__ ((noinline)) static const FirnClass * \
  prefix##_register_class (void) \
  { \
    typedef Type FirnSelf; \
    static const FirnClass *registered; \
    if (g_once_init_enter (&registered)) \
      { \
        const FirnDeclaration declarations[] = { __VA_ARGS__ }; \
        g_once_init_leave (&registered, \
                           firn_class_new (#Type, sizeof (FirnSelf), declarations, G_N_ELEMENTS (declarations))); \
      } \
    return registered; \
  } \
  const FirnClass * \
  prefix##_get_class (void) \
  { \
    static const FirnClass *cached; \
    const FirnClass *klass = __atomic_load_n (&cached, __ATOMIC_ACQUIRE); \
    if (G_UNLIKELY (klass == NULL)) \
      { \
        klass = prefix##_register_class (); \
        __atomic_store_n (&cached, klass, __ATOMIC_RELEASE); \
      } \
    return klass; \
  }

/* A class for one file: prefix_new(), prefix_get_class() and g_autoptr (Type). */
#define FIRN_DEFINE_CLASS(Type, prefix, ...) \
  static inline const FirnClass *prefix##_get_class (void); \
  G_DEFINE_AUTOPTR_CLEANUP_FUNC (Type, firn_unref) \
  FIRN_IMPLEMENT_CLASS (Type, prefix, __VA_ARGS__) \
  G_GNUC_UNUSED static inline Type * \
  prefix##_new (void) \
  { \
    return firn_new (Type, prefix); \
  }

/* Allocates a zeroed object with a count of one. */
#define firn_new(Type, prefix) ((Type *) firn_alloc (prefix##_get_class (), sizeof (Type)))

/* As firn_new(), with room for `length` elements in the flexible array member `field`. */
#define firn_new_trailing(Type, prefix, field, length) \
  ((Type *) firn_alloc (prefix##_get_class (), \
                        firn_inline_size (sizeof (Type), __alignof__ (Type), \
                                          sizeof (__typeof__ (((Type *) NULL)->field[0])), (length))))
/* clang-format on */

/* A size that overflows becomes one that firn_object_new() refuses. */
static inline gsize
firn_inline_size (gsize header, gsize alignment, gsize element, gsize length)
{
  gsize size;

  if (!g_size_checked_mul (&size, element, length) ||
      !g_size_checked_add (&size, size, header + alignment - 1))
    return G_MAXSIZE;

  return size & ~(alignment - 1);
}

G_END_DECLS

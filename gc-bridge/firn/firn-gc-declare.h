/* SPDX-License-Identifier: MIT */

/* Declaring a type of cell. doc/heap.md describes each declaration. */

#pragma once

#include <firn/firn-class.h>
#include <firn/firn-gc-types.h>

G_BEGIN_DECLS

/* What the macros below expand to. Programs use the macros. */
typedef enum
{
  FIRN_GC_DECLARES_NOTHING,
  FIRN_GC_DECLARES_REFS,
  FIRN_GC_DECLARES_TRAILING_REFS,
  FIRN_GC_DECLARES_OBJECT,
  FIRN_GC_DECLARES_WRAPPED,
  FIRN_GC_DECLARES_MOVABLE,
  FIRN_GC_DECLARES_TRACE,
  FIRN_GC_DECLARES_FINALIZE,
  FIRN_GC_DECLARES_BACKGROUND_FINALIZE,
} FirnGcDeclarationKind;

typedef struct
{
  FirnGcDeclarationKind kind;
  const char *name;
  gsize offset;
  gsize length;
  GCallback callback;
} FirnGcDeclaration;

struct _FirnGcType
{
  const char *name;
  gsize size;
  void (*describe) (FirnGcType *type);

  /* Set when the type is first used. */
  guint run;       /* for cells of its own size */
  guint sized_run; /* the first of those for other sizes */
  gpointer layout;
};

FIRN_API void firn_gc_type_describe (FirnGcType *type,
                                     const FirnGcDeclaration *declarations,
                                     gsize n_declarations);

/* clang-format off */
#define FIRN_GC_INLINE_REFS(kind, field, element, length) \
  { kind, #field, FIRN_INLINE_OFFSET (field, FIRN_GC_INLINE_IS_CELL (element)), length, NULL }
#define FIRN_GC_INLINE_IS_CELL(expression) \
  (FIRN_INLINE_IS_REF (expression) || FIRN_INLINE_IS (expression, char *) || \
   FIRN_INLINE_IS (expression, const char *) || FIRN_INLINE_IS (expression, char **) || FIRN_INLINE_IS (expression, int *))
#define FIRN_GC_INLINE_HOOK(kind, function, ...) \
  { kind, #function, 0, 0, (GCallback) (1 ? (function) : (void (*) (__VA_ARGS__)) NULL) }
#define FIRN_GC_INLINE_ARRAY(kind, field, length) \
  { kind, #field, \
    FIRN_INLINE_OFFSET (field, FIRN_GC_INLINE_IS_CELL (FIRN_INLINE_FIELD (field)[0]) && !FIRN_INLINE_IS_POINTER (FIRN_INLINE_FIELD (field))), \
    length, NULL }

#define FIRN_GC_REF(field)           FIRN_GC_INLINE_REFS (FIRN_GC_DECLARES_REFS, field, FIRN_INLINE_FIELD (field), 1)
#define FIRN_GC_FIXED_REFS(field)    FIRN_GC_INLINE_ARRAY (FIRN_GC_DECLARES_REFS, field, sizeof (FIRN_INLINE_FIELD (field)) / (sizeof (gpointer)))
#define FIRN_GC_TRAILING_REFS(field) FIRN_GC_INLINE_ARRAY (FIRN_GC_DECLARES_TRAILING_REFS, field, 0)
#define FIRN_GC_MOVABLE              { FIRN_GC_DECLARES_MOVABLE, "", 0, 0, NULL }
#define FIRN_GC_NO_REFS              { FIRN_GC_DECLARES_NOTHING, "", 0, 0, NULL }

#define FIRN_GC_TRACE(function)               FIRN_GC_INLINE_HOOK (FIRN_GC_DECLARES_TRACE, function, FirnSelf *, FirnGcVisitor *)
#define FIRN_GC_FINALIZE(function)            FIRN_GC_INLINE_HOOK (FIRN_GC_DECLARES_FINALIZE, function, FirnSelf *)
#define FIRN_GC_BACKGROUND_FINALIZE(function) FIRN_GC_INLINE_HOOK (FIRN_GC_DECLARES_BACKGROUND_FINALIZE, function, FirnSelf *)

/* The FirnGcType of a structure. */
#define FIRN_GC_TYPE(Type) (&firn_gc_type_of_##Type)

#define FIRN_GC_INLINE_DEFINE(storage, Type, ...) \
  static void \
  firn_gc_describe_##Type (FirnGcType *type) \
  { \
    typedef Type FirnSelf; \
    const FirnGcDeclaration declarations[] = { __VA_ARGS__ }; \
    G_STATIC_ASSERT (__alignof__ (FirnSelf) <= 16); \
    firn_gc_type_describe (type, declarations, G_N_ELEMENTS (declarations)); \
  } \
  storage FirnGcType firn_gc_type_of_##Type = { #Type, sizeof (Type), firn_gc_describe_##Type, 0, 0, NULL };

/* A type for one file; and one for a header, with the definition that goes with it. */
#define FIRN_GC_DEFINE_TYPE(Type, ...)    FIRN_GC_INLINE_DEFINE (G_GNUC_UNUSED static, Type, __VA_ARGS__)
#define FIRN_GC_DECLARE_TYPE(Type)        extern FirnGcType firn_gc_type_of_##Type;
#define FIRN_GC_IMPLEMENT_TYPE(Type, ...) FIRN_GC_INLINE_DEFINE (, Type, __VA_ARGS__)
/* clang-format on */

G_END_DECLS

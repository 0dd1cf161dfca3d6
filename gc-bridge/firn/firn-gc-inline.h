/* SPDX-License-Identifier: MIT */

/* The inline paths of allocation, rooting and the write barrier.
 * Names that start with FirnGcInline, FIRN_GC_INLINE or firn_gc_inline are not for programs. */

#pragma once

#include <firn/firn-gc-declare.h>
#include <firn/firn-gc-heap.h>

G_BEGIN_DECLS

enum
{
  FIRN_GC_INLINE_GRANULE = 16,
  FIRN_GC_INLINE_BLOCK_SIZE = 32 * 1024,
  FIRN_GC_INLINE_CHUNK_SIZE = 2 * 1024 * 1024,
  FIRN_GC_INLINE_MAX_SIZE = 256, /* of a sized cell that is allocated inline */
  FIRN_GC_INLINE_N_RUNS = 1024,  /* the first few stay empty, for types that have none */
};

/* Free, zeroed memory for cells of one type and size. */
typedef struct
{
  char *cursor;
  char *limit;
} FirnGcInlineRun;

typedef struct _FirnGcInlineFrame FirnGcInlineFrame;

typedef struct
{
  FirnGcInlineFrame *frames;
  FirnGcInlineRun runs[FIRN_GC_INLINE_N_RUNS];
} FirnGcInlineHeap;

struct _FirnGcInlineFrame
{
  FirnGcInlineFrame *outer;
  FirnGcInlineHeap *heap;
  gpointer const *slots; /* their addresses, ending in NULL */
};

FIRN_API FirnGcType firn_gc_type_of_bytes;
FIRN_API void firn_gc_inline_barrier (gpointer owner, gpointer slot, gpointer value);

static inline gpointer
firn_gc_inline_alloc (FirnGcHeap *heap,
                      FirnGcType *type,
                      gsize size,
                      gpointer (*slow_path) (FirnGcHeap *, FirnGcType *, gsize),
                      gboolean is_sized)
{
  gsize n_granules = (size + FIRN_GC_INLINE_GRANULE - 1) / FIRN_GC_INLINE_GRANULE;
  FirnGcInlineRun *run = ((FirnGcInlineHeap *) (gpointer) heap)->runs;
  char *cell;

  if (is_sized && size - 1 >= FIRN_GC_INLINE_MAX_SIZE)
    return slow_path (heap, type, size);

  run += is_sized ? __atomic_load_n (&type->sized_run, __ATOMIC_RELAXED) + n_granules - 1
                  : __atomic_load_n (&type->run, __ATOMIC_RELAXED);
  cell = run->cursor;
  if (G_UNLIKELY (cell == run->limit))
    return slow_path (heap, type, size);

  run->cursor = cell + n_granules * FIRN_GC_INLINE_GRANULE;
  return cell;
}

/* A chunk starts with a byte for each block, which is zero if all the block's cells are new. */
static inline void
firn_gc_inline_store (gpointer owner, gpointer slot, gpointer value)
{
  guintptr in_chunk = (guintptr) owner % FIRN_GC_INLINE_CHUNK_SIZE;

  if (((const guint8 *) ((guintptr) owner - in_chunk))[in_chunk / FIRN_GC_INLINE_BLOCK_SIZE] != 0)
    firn_gc_inline_barrier (owner, slot, value);

  memcpy (slot, &value, sizeof value);
}

static inline void
firn_gc_inline_pop_frame (FirnGcInlineFrame *frame)
{
  frame->heap->frames = frame->outer;
}

static inline FirnGcInlineFrame *
firn_gc_inline_push_frame (FirnGcInlineFrame *frame)
{
  FirnGcInlineFrame *outer = frame->heap->frames;

  frame->outer = outer;
  frame->heap->frames = frame;
  return outer;
}

/* clang-format off */

/* Allocate a zeroed cell. The `try` forms return NULL where the others end the program. */
#define firn_gc_new(heap, Type)     ((Type *) firn_gc_inline_alloc (heap, FIRN_GC_TYPE (Type), sizeof (Type), firn_gc_heap_alloc, sizeof (Type) == 0))
#define firn_gc_try_new(heap, Type) ((Type *) firn_gc_inline_alloc (heap, FIRN_GC_TYPE (Type), sizeof (Type), firn_gc_heap_try_alloc, sizeof (Type) == 0))

/* The same, with room for `length` elements in the flexible array member `field`. */
#define FIRN_GC_INLINE_NEW_TRAILING(heap, Type, field, length, slow_path) \
  ((Type *) firn_gc_inline_alloc (heap, FIRN_GC_TYPE (Type), \
                                  firn_inline_size (sizeof (Type), 1, sizeof (__typeof__ (((Type *) NULL)->field[0])), (length)), \
                                  slow_path, TRUE))
#define firn_gc_new_trailing(heap, Type, field, length)     FIRN_GC_INLINE_NEW_TRAILING (heap, Type, field, length, firn_gc_heap_alloc)
#define firn_gc_try_new_trailing(heap, Type, field, length) FIRN_GC_INLINE_NEW_TRAILING (heap, Type, field, length, firn_gc_heap_try_alloc)

/* The same, for a buffer that holds no cells. */
#define firn_gc_bytes_new(heap, size)     firn_gc_inline_alloc (heap, &firn_gc_type_of_bytes, size, firn_gc_heap_alloc, TRUE)
#define firn_gc_bytes_try_new(heap, size) firn_gc_inline_alloc (heap, &firn_gc_type_of_bytes, size, firn_gc_heap_try_alloc, TRUE)

/* Stores a cell, or NULL, in owner->field. The value is evaluated first, so it may allocate. */
#define firn_gc_set(owner, field, value) \
  (__extension__ ({ \
    __typeof__ ((owner)->field) firn_gc_value = (value); \
    __typeof__ (&*(owner)) firn_gc_owner = (owner); \
    FIRN_INLINE_STATIC_ASSERT (FIRN_INLINE_IS_POINTER (firn_gc_value), #field " must be a pointer to a cell"); \
    firn_gc_inline_store (firn_gc_owner, &firn_gc_owner->field, (gpointer) firn_gc_value); \
  }))

#define FIRN_GC_INLINE_SLOT(variable) ((void) sizeof (char[FIRN_INLINE_IS_POINTER (variable) ? 1 : -1]), (gpointer) &(variable))
#define FIRN_GC_INLINE_SLOTS_1(a)      FIRN_GC_INLINE_SLOT (a)
#define FIRN_GC_INLINE_SLOTS_2(a, ...) FIRN_GC_INLINE_SLOT (a), FIRN_GC_INLINE_SLOTS_1 (__VA_ARGS__)
#define FIRN_GC_INLINE_SLOTS_3(a, ...) FIRN_GC_INLINE_SLOT (a), FIRN_GC_INLINE_SLOTS_2 (__VA_ARGS__)
#define FIRN_GC_INLINE_SLOTS_4(a, ...) FIRN_GC_INLINE_SLOT (a), FIRN_GC_INLINE_SLOTS_3 (__VA_ARGS__)
#define FIRN_GC_INLINE_SLOTS_5(a, ...) FIRN_GC_INLINE_SLOT (a), FIRN_GC_INLINE_SLOTS_4 (__VA_ARGS__)
#define FIRN_GC_INLINE_SLOTS_6(a, ...) FIRN_GC_INLINE_SLOT (a), FIRN_GC_INLINE_SLOTS_5 (__VA_ARGS__)
#define FIRN_GC_INLINE_PICK(a, b, c, d, e, f, chosen, ...) chosen
#define FIRN_GC_INLINE_FRAME(heap, frame, slots, pushed, ...) \
  gpointer const slots[] = { \
    FIRN_GC_INLINE_PICK (__VA_ARGS__, FIRN_GC_INLINE_SLOTS_6, FIRN_GC_INLINE_SLOTS_5, FIRN_GC_INLINE_SLOTS_4, FIRN_GC_INLINE_SLOTS_3, \
                         FIRN_GC_INLINE_SLOTS_2, FIRN_GC_INLINE_SLOTS_1, 0) (__VA_ARGS__), NULL }; \
  __attribute__ ((cleanup (firn_gc_inline_pop_frame))) FirnGcInlineFrame frame = { NULL, (FirnGcInlineHeap *) (gpointer) (heap), slots }; \
  G_GNUC_UNUSED const FirnGcInlineFrame *pushed = firn_gc_inline_push_frame (&frame)
#define FIRN_GC_INLINE_FRAME_NUMBERED(heap, n, ...) \
  FIRN_GC_INLINE_FRAME (heap, G_PASTE (firn_gc_frame_, n), G_PASTE (firn_gc_slots_, n), G_PASTE (firn_gc_pushed_, n), __VA_ARGS__)

/* A declaration that makes up to six variables roots until the end of the scope. Each must hold a
 * cell or NULL at every allocation. */
#define FIRN_GC_ROOTS(heap, ...) FIRN_GC_INLINE_FRAME_NUMBERED (heap, __COUNTER__, __VA_ARGS__)

/* clang-format on */

G_END_DECLS

/* SPDX-License-Identifier: MIT */

/* The inline paths of allocation, ref and unref, and the setters built on them.
 * Names that start with FirnInline, FIRN_INLINE or firn_inline are not for programs. */

#pragma once

#include <firn/firn-object.h>
#include <string.h>

G_BEGIN_DECLS

enum
{
  FIRN_INLINE_PURPLE = 1 << 0,
  FIRN_INLINE_BUFFERED = 1 << 1,
  FIRN_INLINE_LEAF = 1 << 2,
  FIRN_INLINE_ONE = 1 << 20, /* the count fills the bits from here up */

  FIRN_INLINE_GRAIN = 8,
  FIRN_INLINE_MAX_SIZE = 256,
  FIRN_INLINE_SIZE_CLASSES = 64,
  FIRN_INLINE_SLAB_SIZE = 32 * 1024,
  FIRN_INLINE_FREE_TAG = 1, /* added to the link that stands in a free cell's class word */
};

typedef struct
{
  guint64 n_made;
  FirnObject *free_cells[FIRN_INLINE_SIZE_CLASSES];
} FirnInlineHeap;

typedef struct
{
  FirnInlineHeap *owner;
} FirnInlineSlab;

typedef struct
{
  gsize tag; /* odd, which the GType that starts a GObject's class never is */
  guint32 initial_state;
} FirnInlineClass;

FIRN_API __thread FirnInlineHeap *firn_inline_heap __attribute__ ((tls_model ("initial-exec")));

static inline FirnInlineSlab *
firn_inline_get_slab (gconstpointer object)
{
  return (FirnInlineSlab *) ((guintptr) object & ~(guintptr) (FIRN_INLINE_SLAB_SIZE - 1));
}

static inline FirnInlineHeap *
firn_inline_get_owner (gconstpointer object)
{
  return __atomic_load_n (&firn_inline_get_slab (object)->owner, __ATOMIC_RELAXED);
}

static inline FirnObject *
firn_inline_next_free (const FirnObject *cell)
{
  return (FirnObject *) ((guintptr) cell->klass - FIRN_INLINE_FREE_TAG);
}

static inline gpointer
firn_inline_init (FirnObject *object, const FirnClass *klass, gsize size)
{
  memset (object + 1, 0, size - sizeof *object);
  object->klass = klass;
  object->state = ((const FirnInlineClass *) (gconstpointer) klass)->initial_state;
  object->index = G_MAXUINT32;
  return object;
}

/* Returns NULL if no cell of that size is in stock. */
static inline FirnObject *
firn_inline_take_cell (FirnInlineHeap *heap, gsize size)
{
  gsize size_class = (size + FIRN_INLINE_GRAIN - 1) / FIRN_INLINE_GRAIN;
  FirnObject *cell = size <= FIRN_INLINE_MAX_SIZE ? heap->free_cells[size_class] : NULL;

  if (G_LIKELY (cell != NULL))
    heap->free_cells[size_class] = firn_inline_next_free (cell);

  return cell;
}

/* The inline form of firn_object_new(). */
static inline gpointer
firn_alloc (const FirnClass *klass, gsize size)
{
  FirnInlineHeap *heap = firn_inline_heap;
  FirnObject *object = firn_inline_take_cell (heap, size);

  if (G_UNLIKELY (object == NULL))
    return firn_object_new (klass, size);

  heap->n_made++;
  return firn_inline_init (object, klass, size);
}

/* The inline form of firn_object_claim(). */
static inline gboolean
firn_claim (gconstpointer object)
{
  return G_LIKELY (firn_inline_get_owner (object) == firn_inline_heap) ||
         firn_object_claim (object);
}

static inline gpointer
firn_inline_ref (gpointer pointer)
{
  FirnObject *object = (FirnObject *) pointer;
  guint32 state = object->state + FIRN_INLINE_ONE;

  /* One comparison finds both a count that was zero and one that has wrapped. */
  if (G_UNLIKELY (state < 2 * FIRN_INLINE_ONE))
    return firn_object_ref (object);

  object->state = state & ~(guint32) FIRN_INLINE_PURPLE;
  return object;
}

/* The inline form of firn_object_ref(), which keeps its argument's type. */
#define firn_ref(object) ((__typeof__ (object)) firn_inline_ref (object))

/* The inline form of firn_object_unref(). */
static inline void
firn_unref (gpointer pointer)
{
  FirnObject *object = (FirnObject *) pointer;

  if (G_LIKELY (object != NULL && firn_inline_get_owner (object) == firn_inline_heap) &&
      object->state >= 2 * FIRN_INLINE_ONE &&
      (object->state & (FIRN_INLINE_BUFFERED | FIRN_INLINE_LEAF)) != 0)
    object->state = (object->state - FIRN_INLINE_ONE) | FIRN_INLINE_PURPLE;
  else
    firn_object_unref (object);
}

static inline gpointer
firn_inline_ref_nullable (gpointer object)
{
  return object != NULL ? firn_inline_ref (object) : NULL;
}

/* The field is written before the old value goes, so it is valid at every moment. */
static inline void
firn_inline_store (gpointer field, gpointer value)
{
  gpointer old_value;

  memcpy (&old_value, field, sizeof old_value);
  memcpy (field, &value, sizeof value);
  if (old_value != NULL)
    firn_unref (old_value);
}

#define FIRN_INLINE_CHECK_STORE(field, value) ((void) (0 && (*(field) = (value))))

/* Stores a new reference to value, or NULL, in *field and releases what was there. */
#define firn_set(field, value)             \
  (FIRN_INLINE_CHECK_STORE (field, value), \
   firn_inline_store ((field), firn_inline_ref_nullable (value)))

/* As firn_set(), but takes over the caller's reference to value. */
#define firn_take(field, value) \
  (FIRN_INLINE_CHECK_STORE (field, value), firn_inline_store ((field), (value)))

/* Sets *field to NULL and releases what was there. */
#define firn_clear(field) firn_take (field, NULL)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnObject, firn_unref)

G_END_DECLS

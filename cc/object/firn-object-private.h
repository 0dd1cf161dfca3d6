/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-private.h"
#include "object/firn-class-private.h"

/* An object's state: thirteen flags, a spare bit, the search's tally, and the count. */
enum
{
  FIRN_STATE_PURPLE = FIRN_INLINE_PURPLE,     /* the count fell, and has not risen since */
  FIRN_STATE_BUFFERED = FIRN_INLINE_BUFFERED, /* [buffered] */
  FIRN_STATE_LEAF = FIRN_INLINE_LEAF,         /* on no cycle, by class or by being unlinked */
  FIRN_STATE_OLD = 1 << 3,                    /* a collection has visited it */
  FIRN_STATE_SNOW_WHITE = 1 << 4,             /* [snow-white] */
  FIRN_STATE_CONDEMNED = 1 << 5,              /* proved garbage */
  FIRN_STATE_FINALIZED = 1 << 6,
  FIRN_STATE_EXTRAS = 1 << 7,    /* has an entry in the table of extras */
  FIRN_STATE_SPILLED = 1 << 8,   /* part of the count is there */
  FIRN_STATE_MEMBER = 1 << 9,    /* of the group that this step is recounting or freeing */
  FIRN_STATE_HOOKED = 1 << 10,   /* its class has a say in its last release */
  FIRN_STATE_RESTING = 1 << 11,  /* a hook has had it kept */
  FIRN_STATE_ATTACHED = 1 << 12, /* it has attachments */
  FIRN_STATE_TALLY_ONE = 1 << 14,
  FIRN_STATE_TALLY = FIRN_INLINE_ONE - FIRN_STATE_TALLY_ONE,
  FIRN_STATE_ONE = FIRN_INLINE_ONE,
};

#define FIRN_IS_THIS_THREADS(object) ((object) != NULL && firn_claim (object))

guint64 firn_object_get_spilled_count (FirnCollector *collector, const FirnObject *object);
gboolean firn_object_decrement (FirnCollector *collector, FirnObject *object);
void firn_object_release_last (FirnCollector *collector, FirnObject *object);

/* Allocates with no safe point. */
FirnObject *firn_object_allocate (FirnCollector *collector, const FirnClass *klass, gsize size);

/* Tells a native object from a GObject. */
static inline gboolean
firn_is_native (gconstpointer object)
{
  return firn_cell_is_free (object) ||
         ((const FirnObject *) object)->klass->head.tag == FIRN_CLASS_TAG;
}

static inline gboolean
firn_object_has_trait (const FirnObject *object, FirnTraits traits)
{
  return (object->klass->traits & traits) != 0;
}

/* The object whose death is this one's. */
static inline FirnObject *
firn_object_get_whole (FirnObject *object)
{
  return firn_object_has_trait (object, FIRN_TRAIT_PART) ? object->klass->get_owner (object)
                                                         : object;
}

static inline gboolean
firn_object_is_held (const FirnObject *object)
{
  return object->state >= FIRN_STATE_ONE;
}

static inline gboolean
firn_object_is_owned_by (const FirnObject *object, const FirnCollector *collector)
{
  return firn_inline_get_owner (object) == &collector->heap.head;
}

static inline guint64
firn_object_read_count (FirnCollector *collector, const FirnObject *object)
{
  guint64 count = object->state / FIRN_STATE_ONE;

  if (G_UNLIKELY ((object->state & FIRN_STATE_SPILLED) != 0))
    count += firn_object_get_spilled_count (collector, object);

  return count;
}

static inline void
firn_object_suspect (FirnCollector *collector, FirnObject *object)
{
  object->state |= FIRN_STATE_PURPLE;
  if ((object->state & (FIRN_STATE_BUFFERED | FIRN_STATE_LEAF)) == 0)
    {
      object->state |= FIRN_STATE_BUFFERED;
      firn_stack_push (&collector->purple.young, object);
    }
}

/* Whether one reference is left, and its release need only queue the object. */
static inline gboolean
firn_object_dies_quietly (const FirnObject *object)
{
  guint32 mask = ~(guint32) (FIRN_STATE_ONE - 1) | FIRN_STATE_EXTRAS | FIRN_STATE_SNOW_WHITE |
                 FIRN_STATE_HOOKED;

  return (object->state & mask) == FIRN_STATE_ONE;
}

/* Releases a reference to a held object of this collector's. */
static inline void
firn_object_release (FirnCollector *collector, FirnObject *object)
{
  if (object->state >= 2 * FIRN_STATE_ONE)
    {
      object->state -= FIRN_STATE_ONE;
      firn_object_suspect (collector, object);
    }
  else if (G_UNLIKELY (!firn_object_dies_quietly (object)))
    firn_object_release_last (collector, object);
  else
    {
      object->state += FIRN_STATE_SNOW_WHITE - FIRN_STATE_ONE;
      firn_stack_push (&collector->snow_white, object);
    }
}

/* Makes an unlinked object that lives on able to stand in a cycle again. */
static inline void
firn_object_restore_edges (FirnObject *object)
{
  object->state &= ~(FIRN_STATE_LEAF | FIRN_STATE_PURPLE);
  if ((object->state & FIRN_STATE_ATTACHED) == 0)
    object->state |= object->klass->head.initial_state & FIRN_STATE_LEAF;
}

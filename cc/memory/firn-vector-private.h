/* SPDX-License-Identifier: MIT */

/* A growing array in blocks. Unlike a GArray it never copies, so growth is never a pause, and
 * its elements never move. Each call names the element's type, so that indexing is by constants. */

#pragma once

#include "memory/firn-pages-private.h"

typedef struct
{
  char **blocks;
  gsize length;
  gsize capacity;
  guint n_blocks;
} FirnVector;

void firn_vector_grow (FirnVector *vector, gsize element_size);

/* Returns the blocks that the length no longer needs, but for one spare. */
void firn_vector_trim (FirnVector *vector);
void firn_vector_clear (FirnVector *vector);

static inline gpointer
firn_vector_index (const FirnVector *vector, gsize element_size, gsize position)
{
  gsize per_block = FIRN_BLOCK_SIZE / element_size;

  return vector->blocks[position / per_block] + position % per_block * element_size;
}

static inline gpointer
firn_vector_extend (FirnVector *vector, gsize element_size)
{
  if (G_UNLIKELY (vector->length == vector->capacity))
    firn_vector_grow (vector, element_size);

  return firn_vector_index (vector, element_size, vector->length++);
}

#define firn_vector_at(vector, Type, position) ((Type *) firn_vector_index (vector, sizeof (Type), position))
#define firn_vector_push(vector, Type) ((Type *) firn_vector_extend (vector, sizeof (Type)))
#define firn_vector_top(vector, Type) firn_vector_at (vector, Type, (vector)->length - 1)
#define firn_vector_pop(vector, Type) firn_vector_at (vector, Type, --(vector)->length)

/* Most vectors are stacks of objects. */

static inline void
firn_stack_push (FirnVector *stack, FirnObject *object)
{
  *firn_vector_push (stack, gpointer) = object;
}

static inline FirnObject *
firn_stack_pop (FirnVector *stack)
{
  return *firn_vector_pop (stack, gpointer);
}

static inline void
firn_vector_swap (FirnVector *a, FirnVector *b)
{
  FirnVector old_a = *a;

  *a = *b;
  *b = old_a;
}

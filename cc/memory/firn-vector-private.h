/* SPDX-License-Identifier: MIT */

/* A growing array in blocks. Unlike a GArray it never copies, so growth is never a pause, and
 * its elements never move. Each call names the element's type, so that indexing is by constants.
 *
 *   floor <= top <= limit, in the block that holds the last element
 *   top == floor  <=>  length == 0 */

#pragma once

#include "memory/firn-pages-private.h"

typedef struct
{
  char *top;
  char *floor;
  char *limit;
  gsize length;
  char **blocks;
  guint n_blocks;
  guint block; /* the one that `top` is in */
} FirnVector;

void firn_vector_step_up (FirnVector *vector, gsize element_size);
void firn_vector_seek (FirnVector *vector, gsize element_size, gsize length);

/* Returns the blocks that the length no longer needs, but for one spare. */
void firn_vector_trim (FirnVector *vector);
void firn_vector_clear (FirnVector *vector);

static inline gpointer
firn_vector_index (const FirnVector *vector, guint32 element_size, guint32 position)
{
  guint32 per_block = FIRN_BLOCK_SIZE / element_size;

  return vector->blocks[position / per_block] + (gsize) (position % per_block) * element_size;
}

static inline gpointer
firn_vector_extend (FirnVector *vector, gsize element_size)
{
  char *element;

  if (G_UNLIKELY (vector->top == vector->limit))
    firn_vector_step_up (vector, element_size);

  element = vector->top;
  vector->top = element + element_size;
  vector->length++;
  return element;
}

/* Returns the first element removed, if there was only one. */
static inline gpointer
firn_vector_shrink (FirnVector *vector, gsize element_size, gsize n_elements)
{
  char *top = vector->top;

  vector->length -= n_elements;
  if (G_LIKELY (n_elements * element_size < (gsize) (top - vector->floor)) || vector->block == 0)
    vector->top = top - n_elements * element_size;
  else
    firn_vector_seek (vector, element_size, vector->length);

  return top - element_size;
}

#define firn_vector_at(vector, Type, position) \
  ((Type *) firn_vector_index (vector, sizeof (Type), position))
#define firn_vector_push(vector, Type) ((Type *) firn_vector_extend (vector, sizeof (Type)))
#define firn_vector_top(vector, Type) ((Type *) (vector)->top - 1)
#define firn_vector_pop(vector, Type) ((Type *) firn_vector_shrink (vector, sizeof (Type), 1))
#define firn_vector_drop(vector, Type, n_elements) \
  ((void) firn_vector_shrink (vector, sizeof (Type), n_elements))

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

static inline void
firn_vector_empty (FirnVector *vector)
{
  vector->top = vector->floor = vector->limit = NULL;
  vector->length = vector->block = 0;
}

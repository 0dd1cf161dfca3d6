/* SPDX-License-Identifier: MIT */

#include "memory/firn-vector-private.h"

/* A place in the graph must fit in 31 bits. */
#define MAX_LENGTH 2000000000U

static void
enter_block (FirnVector *vector, gsize element_size, guint block)
{
  vector->block = block;
  vector->top = vector->floor = vector->blocks[block];
  vector->limit = vector->floor + FIRN_BLOCK_SIZE / element_size * element_size;
}

void
firn_vector_step_up (FirnVector *vector, gsize element_size)
{
  guint block = vector->length > 0 ? vector->block + 1 : 0;

  if (vector->length >= MAX_LENGTH)
    g_error ("A thread has more than the limit of %u objects or pending edges", MAX_LENGTH);

  if (block == vector->n_blocks)
    {
      /* The directory doubles whenever its length is a power of two. */
      if ((block & (block - 1)) == 0)
        vector->blocks = g_renew (char *, vector->blocks, MAX (1, 2 * (gsize) block));
      vector->blocks[vector->n_blocks++] = firn_pages_take_block ();
    }

  enter_block (vector, element_size, block);
}

void
firn_vector_seek (FirnVector *vector, gsize element_size, gsize length)
{
  gsize per_block = FIRN_BLOCK_SIZE / element_size;

  enter_block (vector, element_size, length > 0 ? (length - 1) / per_block : 0);
  vector->top += (length - vector->block * per_block) * element_size;
}

void
firn_vector_trim (FirnVector *vector)
{
  while (vector->n_blocks > vector->block + 2)
    firn_pages_return_block (vector->blocks[--vector->n_blocks]);
}

void
firn_vector_clear (FirnVector *vector)
{
  for (guint i = 0; i < vector->n_blocks; i++)
    firn_pages_return_block (vector->blocks[i]);

  g_free (vector->blocks);
  *vector = (FirnVector){ 0 };
}

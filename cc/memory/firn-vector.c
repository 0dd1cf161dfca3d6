/* SPDX-License-Identifier: MIT */

#include "memory/firn-vector-private.h"

void
firn_vector_grow (FirnVector *vector, gsize element_size)
{
  /* The directory doubles whenever its length is a power of two. */
  if ((vector->n_blocks & (vector->n_blocks - 1)) == 0)
    vector->blocks = g_renew (char *, vector->blocks, MAX (1, 2 * (gsize) vector->n_blocks));

  vector->blocks[vector->n_blocks++] = firn_pages_take_block ();
  vector->capacity += FIRN_BLOCK_SIZE / element_size;
}

void
firn_vector_trim (FirnVector *vector)
{
  while (vector->n_blocks > 1)
    {
      gsize per_block = vector->capacity / vector->n_blocks;

      if (vector->length + 2 * per_block > vector->capacity)
        break;

      firn_pages_return_block (vector->blocks[--vector->n_blocks]);
      vector->capacity -= per_block;
    }
}

void
firn_vector_clear (FirnVector *vector)
{
  for (guint i = 0; i < vector->n_blocks; i++)
    firn_pages_return_block (vector->blocks[i]);

  g_free (vector->blocks);
  *vector = (FirnVector){ 0 };
}

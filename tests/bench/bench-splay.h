/* SPDX-License-Identifier: MIT */

/* A splay tree whose nodes each own a small tree of buffers. */

#pragma once

#include "firn-bench.h"

#include <firn/firn-gc.h>

typedef struct
{
  gpointer left, right;
} Pair;

typedef struct Splay
{
  struct Splay *left, *right;
  Pair *payload;
  double key;
} Splay;

FIRN_GC_DEFINE_TYPE (Pair, FIRN_GC_REF (left), FIRN_GC_REF (right))
FIRN_GC_DEFINE_TYPE (Splay, FIRN_GC_REF (left), FIRN_GC_REF (right), FIRN_GC_REF (payload))

static FirnGcHeap *heap;

/* Builds both halves, which are of one kind. */
#define RETURN_PAIR_OF(half)              \
  G_STMT_START                            \
  {                                       \
    gpointer left = (half), right = NULL; \
    FIRN_GC_ROOTS (heap, left, right);    \
    Pair *pair;                           \
                                          \
    right = (half);                       \
    pair = firn_gc_new (heap, Pair);      \
    *pair = (Pair){ left, right };        \
    return pair;                          \
  }                                       \
  G_STMT_END

static Splay *root;

static Pair *
leaf_new (char letter)
{
  Pair *pair = firn_gc_new (heap, Pair);
  FIRN_GC_ROOTS (heap, pair);
  int *numbers = firn_gc_bytes_new (heap, 10 * sizeof (int));

  for (int i = 0; i < 10; i++)
    numbers[i] = i;

  firn_gc_set (pair, left, numbers);
  firn_gc_set (pair, right, memset (firn_gc_bytes_new (heap, 56), letter, 56));
  return pair;
}

static Pair *
payload_new (int depth, char letter)
{
  if (depth > 0)
    RETURN_PAIR_OF (payload_new (depth - 1, letter));

  return leaf_new (letter);
}

/* Nothing is allocated here, but the header is no cell, so stores into it are plain ones. */
#define LINK(owner, field, value)        \
  G_STMT_START                           \
  {                                      \
    if ((owner) == &header)              \
      header.field = (value);            \
    else                                 \
      firn_gc_set (owner, field, value); \
  }                                      \
  G_STMT_END

static void
splay_to (double key)
{
  Splay header = { 0 }, *lower = &header, *upper = &header, *at = root, *next;

  while (key != at->key)
    if (key < at->key)
      {
        if ((next = at->left) != NULL && key < next->key)
          {
            firn_gc_set (at, left, next->right);
            firn_gc_set (next, right, at);
            at = next;
          }
        if (at->left == NULL)
          break;
        LINK (upper, left, at);
        upper = at;
        at = at->left;
      }
    else
      {
        if ((next = at->right) != NULL && key > next->key)
          {
            firn_gc_set (at, right, next->left);
            firn_gc_set (next, left, at);
            at = next;
          }
        if (at->right == NULL)
          break;
        LINK (lower, right, at);
        lower = at;
        at = at->right;
      }

  LINK (lower, right, at->left);
  LINK (upper, left, at->right);
  firn_gc_set (at, left, header.right);
  firn_gc_set (at, right, header.left);
  root = at;
}

G_NO_INLINE static void
splay_insert_random (void)
{
  static guint64 state = 88172645463325252U;
  Pair *payload = NULL;
  FIRN_GC_ROOTS (heap, payload);
  Splay *node;

  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  payload = payload_new (5, (char) ('a' + (state & 15)));
  node = firn_gc_new (heap, Splay);
  *node = (Splay){ NULL, NULL, payload, (double) (state >> 11) * 0x1p-53 };

  if (root != NULL)
    {
      splay_to (node->key);
      node->left = node->key > root->key ? root : root->left;
      node->right = node->key > root->key ? root->right : root;
      if (node->key > root->key)
        firn_gc_set (root, right, NULL);
      else
        firn_gc_set (root, left, NULL);
    }

  root = node;
}

/* Removes the root's predecessor, or the root if it has none. */
G_NO_INLINE static void
splay_remove_predecessor (void)
{
  Splay *victim = root->left != NULL ? root->left : root;

  while (victim != root && victim->right != NULL)
    victim = victim->right;

  splay_to (victim->key);
  root = victim->left != NULL ? victim->left : victim->right;
  if (victim->left != NULL)
    {
      splay_to (victim->key);
      firn_gc_set (root, right, victim->right);
    }
}

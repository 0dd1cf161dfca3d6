/* SPDX-License-Identifier: MIT */

/* Workloads on the tracing heap: those of peers/boehm-bench.c, and one with costly finalizers. */

#include "bench-splay.h"

typedef struct Node
{
  struct Node *left, *right;
  int i, j;
} Node;

FIRN_GC_DEFINE_TYPE (Node, FIRN_GC_REF (left), FIRN_GC_REF (right))

static void
run_in_heap (Bench *bench, guint64 (*workload) (Bench *bench))
{
  gint64 start = g_get_monotonic_time ();
  FirnGcStats stats;

  heap = firn_gc_heap_new ();
  bench->check = workload (bench);
  bench->total_ms = ms_since (start);

  firn_gc_heap_get_stats (heap, &stats);
  g_string_append_printf (bench->extra,
                          " young=%u full=%u collector_ms=%.1f longest_slice_ms=%.3f heap_mb=%zu",
                          (guint) stats.young_collections, (guint) stats.full_collections,
                          (double) stats.total_us / 1000, (double) stats.longest_slice_us / 1000,
                          stats.committed_bytes >> 20);
}

static guint64
count (const Pair *tree)
{
  return tree->left != NULL ? 1 + count (tree->left) + count (tree->right) : 1;
}

/* gcbench */

static Node *
populate (int depth, Node *node)
{
  if (depth > 0)
    {
      firn_gc_set (node, left, firn_gc_new (heap, Node));
      firn_gc_set (node, right, firn_gc_new (heap, Node));
      populate (depth - 1, node->left);
      populate (depth - 1, node->right);
    }

  return node;
}

G_NO_INLINE static Node *
top_down (int depth)
{
  Node *top = firn_gc_new (heap, Node);
  FIRN_GC_ROOTS (heap, top);

  return populate (depth, top);
}

static Node *
bottom_up (int depth)
{
  if (depth > 0)
    {
      Node *left = bottom_up (depth - 1), *right = NULL, *node;
      FIRN_GC_ROOTS (heap, left, right);

      right = bottom_up (depth - 1);
      node = firn_gc_new (heap, Node);
      *node = (Node){ left, right, 0, 0 };
      return node;
    }

  return firn_gc_new (heap, Node);
}

static guint64
gcbench (Bench *bench)
{
  Node *kept = NULL;
  double *numbers = NULL;
  FIRN_GC_ROOTS (heap, kept, numbers);

  bottom_up (18);
  kept = top_down (16);
  numbers = firn_gc_bytes_new (heap, 500000 * sizeof (double));
  for (int i = 0; i < 250000; i++)
    numbers[i] = i;

  for (int depth = 4; depth <= 16; depth += 2)
    {
      int n_rounds = 2 * ((1 << 19) - 1) / ((2 << depth) - 1);

      for (int i = 0; i < n_rounds; i++)
        top_down (depth);
      for (int i = 0; i < n_rounds; i++)
        bottom_up (depth);
    }

  return count ((Pair *) kept) + (guint64) numbers[1000];
}

/* trees */

static Pair *
tree_new (int depth)
{
  if (depth > 0)
    RETURN_PAIR_OF (tree_new (depth - 1));

  return firn_gc_new (heap, Pair);
}

G_NO_INLINE static guint64
count_new_tree (int depth)
{
  return count (tree_new (depth));
}

static guint64
trees (Bench *bench)
{
  guint64 sum = count_new_tree (19);
  Pair *kept = tree_new (18);
  FIRN_GC_ROOTS (heap, kept);

  for (int depth = 4; depth <= 18; depth += 4)
    for (int i = 0; i < 1 << (22 - depth); i++)
      sum += count_new_tree (depth);

  return sum + count (kept);
}

/* splay */

static guint64
payload_sum (const Pair *pair, int depth)
{
  if (depth == 0)
    return ((int *) pair->left)[9] + ((char *) pair->right)[17];

  return payload_sum (pair->left, depth - 1) + payload_sum (pair->right, depth - 1);
}

static guint64
splay_sum (const Splay *node)
{
  return node != NULL
             ? splay_sum (node->left) + splay_sum (node->right) + payload_sum (node->payload, 5)
             : 0;
}

static guint64
splay_with (Bench *bench, int size)
{
  firn_gc_heap_add_root (heap, &root);
  for (int i = 0; i < size; i++)
    splay_insert_random ();

  for (int i = 0; i < 160000; i += 8)
    {
      gint64 start = g_get_monotonic_time ();

      for (int j = 0; j < 8; j++)
        {
          splay_insert_random ();
          splay_remove_predecessor ();
        }

      note_pause (bench, start);
    }

  return splay_sum (root);
}

static guint64
splay (Bench *bench)
{
  return splay_with (bench, 8000);
}

static guint64
splay_large (Bench *bench)
{
  return splay_with (bench, 80000);
}

/* finalizers */

typedef struct
{
  char *buffer;
  guint64 serial;
} Owner;

static void
owner_finalize (Owner *owner)
{
  free (owner->buffer);
}

FIRN_GC_DEFINE_TYPE (Owner, FIRN_GC_FINALIZE (owner_finalize))

static guint64
finalizers (Bench *bench)
{
  enum
  {
    N_KEPT = 20000
  };
  FirnGcArray *kept = firn_gc_array_new (heap, N_KEPT);
  FIRN_GC_ROOTS (heap, kept);
  guint64 sum = 0;

  for (guint64 i = 0; i < 3000000; i++)
    {
      Owner *owner = firn_gc_new (heap, Owner);
      const Owner *old = kept->items[i % N_KEPT];

      *owner = (Owner){ memset (malloc (256), (int) (i & 127), 256), i };
      sum += old != NULL ? old->buffer[7] + old->serial : 0;
      firn_gc_set (kept, items[i % N_KEPT], owner);
    }

  return sum;
}

/* Finalizers that cost as much as the program's own work: about 2 µs each. */

typedef struct
{
  guint64 state;
} Costly;

typedef Costly OnThread, InBackground;

static guint64 n_finalized;

static guint64
grind (guint64 state)
{
  for (int i = 0; i < 1100; i++)
    {
      state ^= state << 13;
      state ^= state >> 7;
      state ^= state << 17;
    }

  return state;
}

static void
costly_finalize (Costly *costly)
{
  n_finalized += grind (costly->state) != 0;
}

FIRN_GC_DEFINE_TYPE (OnThread, FIRN_GC_FINALIZE (costly_finalize))
FIRN_GC_DEFINE_TYPE (InBackground, FIRN_GC_BACKGROUND_FINALIZE (costly_finalize))

/* The time is the program's until its last allocation. Freeing the heap then runs the rest. */
static void
run_costly (Bench *bench, FirnGcType *type, guint budget_us)
{
  gint64 start = g_get_monotonic_time ();

  heap = firn_gc_heap_new ();
  firn_gc_heap_set_slice_budget (heap, budget_us);

  for (guint64 i = 1; i <= 1000000; i += 50)
    {
      gint64 batch_start = g_get_monotonic_time ();

      for (guint64 j = i; j < i + 50; j++)
        ((Costly *) firn_gc_heap_alloc (heap, type, sizeof (Costly)))->state = grind (j);

      note_pause (bench, batch_start);
    }

  bench->total_ms = ms_since (start);
  firn_gc_heap_free (heap);
  bench->check = n_finalized;
}

static void
run_costly_in_pause (Bench *bench)
{
  run_costly (bench, FIRN_GC_TYPE (OnThread), G_MAXUINT);
}

static void
run_costly_in_slices (Bench *bench)
{
  run_costly (bench, FIRN_GC_TYPE (OnThread), 1000);
}

static void
run_costly_in_background (Bench *bench)
{
  run_costly (bench, FIRN_GC_TYPE (InBackground), 1000);
}

#define DEFINE_RUN(name) \
  static void run_##name (Bench *bench) { run_in_heap (bench, name); }

DEFINE_RUN (gcbench)
DEFINE_RUN (trees)
DEFINE_RUN (splay)
DEFINE_RUN (splay_large)
DEFINE_RUN (finalizers)

const Workload heap_workloads[] = {
  { .name = "gcbench", .run = run_gcbench },
  { .name = "trees", .run = run_trees },
  { .name = "splay", .run = run_splay },
  { .name = "splay-large", .run = run_splay_large },
  { .name = "finalizers", .run = run_finalizers },
  { .name = "costly-in-pause", .run = run_costly_in_pause },
  { .name = "costly-in-slices", .run = run_costly_in_slices },
  { .name = "costly-in-background", .run = run_costly_in_background },
  { 0 },
};

/* SPDX-License-Identifier: MIT */

/* MemBalancer (Kirisame, Shenoy and Panchekha, 2022). A heap spends the share
 *
 *   live × allocation rate ÷ (marking speed × headroom)
 *
 * of the time collecting, and takes memory for as long as a byte more saves enough of that. Heaps that
 * pay one price share memory between them as well as it can be shared, with no word to each other. */

#include "policy/firn-gc-growing-private.h"

#include <math.h>

#define MIN_HEADROOM (4.0 * 1024 * 1024)
#define MIN_HEADROOM_PER_LIVE 0.25

/* In bytes a microsecond, until one has been measured. */
#define USUAL_MARKING_SPEED 1000

/* The weight that the past keeps at each collection. */
#define MEMORY 0.5

/* Both sides decay alike, so a short sample counts for as little as it should. */
typedef struct
{
  double bytes;
  double microseconds;
} Rate;

typedef struct
{
  FirnGcGrowing base;
  double bytes_per_percent;
  Rate allocation;
  Rate marking;
  FirnGcStats at_start; /* of the collection in progress */
  FirnGcStats at_end;   /* of the last */
  double best_headroom;
} Balancer;

static Rate
add_sample (Rate rate, guint64 bytes, guint64 microseconds)
{
  return (Rate){ rate.bytes * MEMORY + (double) bytes,
                 rate.microseconds * MEMORY + (double) microseconds };
}

/* It takes in the time since the last collection, so it falls when allocation stops. */
static Rate
get_allocation (const Balancer *self, const FirnGcStats *now)
{
  const FirnGcStats *then = &self->at_end;

  return add_sample (self->allocation,
                     now->allocated_bytes - MIN (now->allocated_bytes, then->allocated_bytes),
                     (now->time_us - now->total_us) - (then->time_us - then->total_us));
}

static void
balance (Balancer *self, const FirnGcStats *now)
{
  Rate allocation = get_allocation (self, now);
  double speed = self->marking.bytes > 0 && self->marking.microseconds > 0
                     ? self->marking.bytes / self->marking.microseconds
                     : USUAL_MARKING_SPEED;

  self->best_headroom = sqrt ((double) now->live_bytes / speed * allocation.bytes /
                              MAX (allocation.microseconds, 1) * self->bytes_per_percent * 100);
}

static gsize
get_heap_size (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  const Balancer *self = (Balancer *) trigger;
  double least = MAX (MIN_HEADROOM, (double) self->base.live_bytes * MIN_HEADROOM_PER_LIVE);

  return firn_gc_growing_get_size (&self->base, MAX (self->best_headroom, least));
}

static gboolean
is_collection_required (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  FirnGcStats now;

  firn_gc_heap_get_stats (heap, &now);
  balance ((Balancer *) trigger, &now);
  return firn_gc_heap_needs_collection (heap);
}

static void
start_collection (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  firn_gc_heap_get_stats (heap, &((Balancer *) trigger)->at_start);
}

static void
end_collection (FirnGcTrigger *trigger, FirnGcHeap *heap)
{
  Balancer *self = (Balancer *) trigger;
  FirnGcStats now;

  firn_gc_heap_get_stats (heap, &now);
  firn_gc_growing_end_collection (trigger, heap);

  if (now.kind == FIRN_GC_FULL)
    self->marking = add_sample (self->marking, now.marked_bytes - self->at_start.marked_bytes,
                                now.total_us - self->at_start.total_us);

  self->allocation = get_allocation (self, &now);
  self->at_end = now;
  balance (self, &now);
}

/**
 * firn_gc_trigger_new_balancer: (skip)
 * @bytes_per_percent: the memory that is worth spending to save 1 % of the time; 1 MiB is a fair start
 *
 * Makes a trigger that gives a heap more headroom the more it costs to mark and the faster it is filled.
 * The headroom is at least 4 MiB, and a quarter of the live bytes. Give all the heaps that share a
 * machine the same price.
 *
 * Returns: (transfer full): a trigger, for [method@Heap.set_trigger]
 */
FirnGcTrigger *
firn_gc_trigger_new_balancer (gsize bytes_per_percent)
{
  Balancer *self = firn_gc_growing_new (sizeof (Balancer));
  FirnGcTrigger *trigger = &self->base.base;

  trigger->get_heap_size = get_heap_size;
  trigger->is_collection_required = is_collection_required;
  trigger->on_collection_start = start_collection;
  trigger->on_collection_end = end_collection;
  self->bytes_per_percent = (double) bytes_per_percent;
  return trigger;
}

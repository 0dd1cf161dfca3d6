/* SPDX-License-Identifier: MIT */

/* A collection, phase by phase, and the choice between the two kinds.
 *
 *   idle ──▶ prepare ──▶ mark ──▶ mark gray ──▶ clear ──▶ idle, with blocks to sweep
 *     └──── if young ─────┘ └─ or with no peer ──┘ */

#include "heap/firn-gc-weak-private.h"

#define WORK_PER_CHUNK 256
#define MAX_SIT_OUT 16

static void
begin_marking (FirnGcHeap *heap)
{
  FirnGcMarker *marker = &heap->marker;

  firn_gc_retire_runs (heap);
  firn_gc_chunks_watch_all (&heap->chunks); /* [watched] */
  if (heap->shadow != NULL)
    firn_gc_verify_stores (heap);

  heap->accounts.before_recent = heap->accounts.recent;
  heap->phase = FIRN_GC_PHASE_MARK;

  /* What the barrier has queued or remembered matters only to a young collection. */
  if (heap->kind == FIRN_GC_FULL)
    {
      marker->which = !heap->live;
      marker->marked_bytes = marker->queued.length = heap->remembered.length = 0;
    }

  firn_gc_mark_roots (heap);
}

void
firn_gc_collection_begin (FirnGcHeap *heap, FirnGcKind kind)
{
  g_assert (heap->phase == FIRN_GC_PHASE_IDLE);

  heap->kind = kind;
  heap->was_requested = (heap->requested & 1U << kind) != 0;
  heap->requested &= heap->kind == FIRN_GC_FULL ? 0 : 1U << FIRN_GC_FULL;
  heap->phase = FIRN_GC_PHASE_PREPARE;
  heap->prepare_position = heap->kind == FIRN_GC_FULL ? heap->chunks.all->len : 0;
  if (heap->kind == FIRN_GC_FULL)
    firn_gc_colours_drop (heap);
  if (G_UNLIKELY (heap->has_audience))
    {
      firn_gc_give_reason (heap,
                           heap->was_requested ? "requested" : "the heap has reached its size");
      firn_gc_events_begin (heap, FIRN_EVENT_COLLECTION, kind == FIRN_GC_FULL ? "full" : "young",
                            heap->reason);
      firn_gc_events_change_phase (heap);
    }

  heap->reason = NULL;
  firn_log_check (&heap->log_client, "begin", kind);
  FIRN_GC_TELL_TRIGGER (heap, on_collection_start);
}

static gboolean
clear_spare_marks (FirnGcHeap *heap, gsize limit)
{
  for (gsize work = 0; heap->prepare_position > 0; work += WORK_PER_CHUNK)
    {
      FirnGcChunk *chunk;

      if (work >= limit)
        return FALSE;

      chunk = heap->chunks.all->pdata[--heap->prepare_position];
      if (chunk != NULL)
        firn_gc_chunk_clear_marks (chunk, !heap->live);
      if (chunk != NULL && heap->colours.needs_clearing)
        memset (chunk->gray, 0, sizeof chunk->gray);
      heap->slice.work += WORK_PER_CHUNK;
    }

  return TRUE;
}

/* Young collections pay while they mark less, for each byte that they free, than full ones would.
 * When they do not, they sit out twice as many full collections as the last time. */
static void
judge_generations (FirnGcHeap *heap, gsize allocated_black)
{
  const FirnGcAccounts *accounts = &heap->accounts;
  double survived = (double) (heap->marker.marked_bytes - allocated_black);
  double live = (double) firn_gc_get_live (heap);
  double headroom = (double) firn_gc_get_target_size (heap) - live;

  if (heap->kind == FIRN_GC_FULL)
    {
      heap->n_to_sit_out -= heap->n_to_sit_out > 0;
      heap->has_generations = heap->n_to_sit_out == 0;
    }
  else if (survived * headroom >
           ((double) accounts->before_recent - survived) * MAX (live, headroom / 2) / 2)
    {
      heap->has_generations = FALSE;
      heap->n_to_sit_out = heap->next_sit_out = CLAMP (2 * heap->next_sit_out, 1, MAX_SIT_OUT);
    }
  else
    heap->next_sit_out = 0;
}

static void
finish (FirnGcHeap *heap)
{
  FirnGcAccounts *accounts = &heap->accounts;
  FirnGcMarker *marker = &heap->marker;
  gboolean is_full = heap->kind == FIRN_GC_FULL;

  firn_gc_retire_runs (heap);
  firn_gc_chunks_watch_all (&heap->chunks); /* [watched] */
  FIRN_GC_TELL_TRIGGER (heap, on_release);
  judge_generations (heap, accounts->recent - accounts->before_recent);

  firn_log_check (&heap->log_client, "marked", marker->marked_bytes);
  firn_gc_clock_tick (heap);
  heap->stats.marked_bytes += marker->marked_bytes;
  heap->stats.full_collections += is_full;
  heap->stats.young_collections += !is_full;

  accounts->old = (is_full ? 0 : accounts->old) + marker->marked_bytes;
  accounts->recent = marker->marked_bytes = 0;
  accounts->allocated_at_end = accounts->allocated;
  accounts->external_added_at_end = accounts->external_added;
  if (is_full)
    {
      accounts->after_full = accounts->old;
      accounts->external_added_at_full = accounts->external_added;
      firn_gc_sweep_all_again (heap);
      firn_gc_colours_drop_verdicts (heap);
    }

  firn_gc_list_move (&heap->unswept, &heap->fresh);
  heap->live = marker->which;
  heap->is_sweeping = TRUE;
  heap->is_sweeping_all = is_full && heap->unswept.first != NULL;
  heap->phase = FIRN_GC_PHASE_IDLE;

  if (heap->shadow != NULL)
    firn_gc_verify_note_contents (heap);
  if (is_full && heap->peer != NULL)
    heap->peer->on_marked (heap);
  if (is_full)
    firn_gc_quiet_note_collected (heap);
  FIRN_GC_TELL_TRIGGER (heap, on_collection_end);
}

static void
end_marking (FirnGcHeap *heap)
{
  if (heap->shadow != NULL)
    {
      firn_gc_verify_stores (heap);
      firn_gc_verify_marks (heap);
    }

  heap->phase = FIRN_GC_PHASE_CLEAR;
}

/* Returns whether all that the roots, and then the peer's holders, lead to has been marked. */
static gboolean
mark_some (FirnGcHeap *heap, gsize limit)
{
  FirnGcColours *colours = &heap->colours;
  gboolean is_first = heap->phase == FIRN_GC_PHASE_MARK;

  if (!firn_gc_marker_continue (heap, limit))
    return FALSE;
  if (heap->kind == FIRN_GC_YOUNG || heap->peer == NULL || (!is_first && !colours->has_more_held))
    return TRUE;

  heap->phase = FIRN_GC_PHASE_MARK_GRAY;
  colours->has_more_held = heap->peer->mark_held (heap, is_first, limit);
  return FALSE;
}

void
firn_gc_collection_continue (FirnGcHeap *heap, gsize limit)
{
  FirnGcPhase phase = heap->phase;

  heap->slice.work++;

  switch (phase)
    {
    case FIRN_GC_PHASE_PREPARE:
      if (clear_spare_marks (heap, limit))
        begin_marking (heap);
      break;
    case FIRN_GC_PHASE_CLEAR:
      if (firn_gc_clearing_continue (heap, limit))
        finish (heap);
      break;
    default:
      if (mark_some (heap, limit))
        end_marking (heap);
    }

  if (G_UNLIKELY (heap->has_audience) && heap->phase != phase)
    firn_gc_events_change_phase (heap);
}

/* For a heap that is about to be emptied. */
void
firn_gc_collection_abandon (FirnGcHeap *heap)
{
  firn_gc_retire_runs (heap);
  heap->marker.weaks = NULL;
  heap->marker.entries = NULL;
  firn_gc_clearing_continue (heap, G_MAXSIZE);
  heap->phase = FIRN_GC_PHASE_IDLE;
}

/* A full one is due once what young ones have kept takes half of the headroom. */
FirnGcKind
firn_gc_collection_choose_kind (FirnGcHeap *heap)
{
  gsize old =
      heap->accounts.old + firn_gc_get_external_from (heap, heap->accounts.external_added_at_end);

  if (!heap->has_generations)
    return FIRN_GC_FULL;

  if (heap->requested != 0)
    return (heap->requested & 1U << FIRN_GC_FULL) != 0 ? FIRN_GC_FULL : FIRN_GC_YOUNG;

  return old < firn_gc_get_live (heap) / 2 + firn_gc_get_target_size (heap) / 2 ? FIRN_GC_YOUNG
                                                                                : FIRN_GC_FULL;
}

/* SPDX-License-Identifier: MIT */

#include "collector/firn-collection-private.h"

#include "collector/firn-verify-private.h"
#include "gobject/firn-hooks-private.h"
#include "gobject/firn-registry-private.h"
#include "inspect/firn-report-private.h"

void
firn_collection_release_resting (FirnCollector *collector)
{
  while (collector->resting.length > 0)
    {
      FirnObject *object = firn_stack_pop (&collector->resting);

      object->state &= ~FIRN_STATE_RESTING;
      firn_object_release (collector, object);
    }
}

void
firn_collection_begin (FirnCollector *collector, FirnCollectionKind kind)
{
  FirnGraph *graph = &collector->graph;

  g_assert (collector->phase == FIRN_PHASE_IDLE && !collector->gobjects.holds_lock);

  if (kind != FIRN_COLLECTION_QUICK)
    {
      firn_collection_release_resting (collector);
      firn_releases_resume_later (collector);
      firn_hooks_check_classes ();
    }

  collector->kind = kind;
  collector->phase = FIRN_PHASE_SWEEP;
  collector->gobjects.sweep_position = 0;
  collector->slice.work++;

  graph->husk = (FirnObject){ .klass = &firn_husk_class, .state = FIRN_STATE_LEAF };
  graph->stop_states = FIRN_STATE_LEAF | FIRN_STATE_SNOW_WHITE |
                       (kind == FIRN_COLLECTION_QUICK ? FIRN_STATE_OLD : 0);
  graph->n_not_survivors = 0;
  graph->was_paused = graph->found_garbage = FALSE;
  graph->is_waiting_for_slice = graph->is_spoiled = FALSE;

  firn_reading_begin (collector);
}

static void
drop_graph (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;
  gsize n_places = graph->tables[0].length + graph->tables[1].length;

  collector->stats.objects_survived += n_places - MIN (n_places, graph->n_not_survivors);
  firn_reading_end (collector);

  firn_vector_empty (&graph->tables[0]);
  firn_vector_empty (&graph->tables[1]);
  firn_vector_empty (&graph->pending);
  firn_vector_empty (&graph->open);
  firn_vector_empty (&graph->closed);
  graph->n_to_move = graph->n_judged = 0;
  graph->judged_counts = graph->wide_position = 0;
  collector->heap.cursor = (FirnHeapCursor){ NULL, 0 };
  collector->phase = FIRN_PHASE_CLEAN_UP;
}

/* Suspects that were already visited are forgotten, so a full collection must follow. */
void
firn_collection_abandon (FirnCollector *collector)
{
  if (collector->phase == FIRN_PHASE_IDLE)
    return;

  drop_graph (collector);
  firn_purple_keep_survivors (collector);
  collector->phase = FIRN_PHASE_IDLE;
}

void
firn_collection_end_generation (FirnCollector *collector)
{
  FirnVector kept = { 0 };

  /* A last-release hook may keep something for the new generation meanwhile. */
  firn_vector_swap (&kept, &collector->kept);
  collector->generation++;

  while (kept.length > 0)
    firn_object_release (collector, firn_stack_pop (&kept));

  firn_vector_clear (&kept);
}

static void
count_collection (FirnStats *stats, FirnCollectionKind kind)
{
  stats->quick_collections += kind == FIRN_COLLECTION_QUICK;
  stats->deep_collections += kind == FIRN_COLLECTION_DEEP;
  stats->full_collections += kind == FIRN_COLLECTION_FULL;
}

static void
begin_forget_skippable (FirnCollector *collector)
{
  collector->phase = FIRN_PHASE_FORGET_SKIPPABLE;
  firn_vector_swap (&collector->purple.young, &collector->purple.unsorted);
}

/* The sweep goes by address, so a run that has to repeat looks at every object instead. */
static gboolean
starts_from_all (const FirnCollector *collector)
{
  return collector->kind == FIRN_COLLECTION_FULL ||
         (collector->kind == FIRN_COLLECTION_DEEP && collector->gobjects.n_tracked > 0 &&
          firn_collector_get_mode (collector) != FIRN_RUN_NORMAL);
}

static void
begin_search (FirnCollector *collector)
{
  collector->phase = FIRN_PHASE_SEARCH;
  if (starts_from_all (collector))
    collector->heap.cursor = firn_heap_begin (&collector->heap);
}

static void
end_judging (FirnCollector *collector)
{
  if (firn_alive_begin_flood (collector))
    collector->phase = FIRN_PHASE_FLOOD;
  else
    drop_graph (collector);
}

static void
finish (FirnCollector *collector)
{
  collector->phase = FIRN_PHASE_IDLE;
  count_collection (&collector->stats, collector->kind);
  firn_log_check (&collector->log_client, "unlinked", collector->stats.objects_unlinked);

  if ((collector->debug & FIRN_DEBUG_VERIFY) != 0)
    firn_verify_now_and_then (collector);
  if (collector->report_mode != FIRN_REPORT_OFF && collector->kind == FIRN_COLLECTION_FULL)
    firn_report_cycles (collector);

  firn_registry_let_go (collector);
  firn_collection_end_generation (collector);
}

/* Works on the present phase, and returns whether the whole collection has finished. */
gboolean
firn_collection_continue (FirnCollector *collector)
{
  if (firn_collector_must_blacken (collector))
    {
      firn_reading_blacken (collector);
      return FALSE;
    }

  switch (collector->phase)
    {
    case FIRN_PHASE_SWEEP:
      if (firn_census_drop (collector) &&
          (collector->kind == FIRN_COLLECTION_QUICK || starts_from_all (collector) ||
           firn_registry_sweep (collector)))
        begin_forget_skippable (collector);
      break;
    case FIRN_PHASE_FORGET_SKIPPABLE:
      if (firn_purple_forget_skippable (collector))
        collector->phase = FIRN_PHASE_BLACKEN;
      break;
    case FIRN_PHASE_BLACKEN:
      if (firn_alive_continue (collector))
        collector->phase = FIRN_PHASE_CENSUS;
      break;
    case FIRN_PHASE_CENSUS:
      if (firn_census_continue (collector))
        begin_search (collector);
      break;
    case FIRN_PHASE_SEARCH:
      if (firn_roots_continue (collector))
        collector->phase = FIRN_PHASE_JUDGE;
      break;
    case FIRN_PHASE_JUDGE:
      if (firn_judge_continue (collector))
        end_judging (collector);
      break;
    case FIRN_PHASE_FLOOD:
      if (firn_alive_flood (collector))
        drop_graph (collector);
      break;
    case FIRN_PHASE_CLEAN_UP:
      if (firn_census_drop (collector) && firn_purple_keep_survivors (collector))
        finish (collector);
      break;
    default:
      g_assert_not_reached ();
    }

  return collector->phase == FIRN_PHASE_IDLE;
}

/* SPDX-License-Identifier: MIT */

/* Black-bit propagation on the counted side. An object that is known to be alive is put among the
 * graph's closed nodes, which keeps the search from it for this collection and no longer. That table
 * is also the queue of a walk, which blackens what such objects hold.
 *
 * Before the search, the walk starts from what skip hooks and black things vouch for, and keeps to
 * kept edges and holders. The flood, after the judge, starts from all that is held from outside the
 * graph, and follows every edge in it. Neither can free anything by being wrong. */

#include "collector/firn-collection-private.h"
#include "gobject/firn-registry-private.h"
#include "object/firn-edges-private.h"
#include "object/firn-extras-private.h"

static void
enqueue (FirnGraph *graph, FirnObject *object)
{
  object->index = FIRN_GRAPH_NESTED + graph->tables[1].length;
  firn_stack_push (&graph->tables[1], object);
  graph->n_not_survivors++;
}

/* It moves from its place in the search's tables, which then counts for nothing. */
static void
add_to_flood (FirnCollector *collector, FirnObject *object)
{
  FirnGraph *graph = &collector->graph;

  if (!firn_graph_has (graph, object) ||
      object->index >= FIRN_GRAPH_NESTED + collector->tracing.flood_start ||
      object->index - FIRN_GRAPH_NESTED < collector->tracing.n_vouched)
    return;

  *firn_graph_get_place (graph, object->index) = &graph->husk;
  enqueue (graph, object);
}

static void
add (FirnCollector *collector, FirnObject *object)
{
  if (!firn_object_is_owned_by (object, collector) || !firn_object_is_held (object) ||
      (object->state & FIRN_STATE_LEAF) != 0)
    return;

  if (collector->phase == FIRN_PHASE_FLOOD)
    add_to_flood (collector, object);
  else if (collector->phase <= FIRN_PHASE_BLACKEN && !firn_graph_has (&collector->graph, object) &&
           (collector->debug & FIRN_DEBUG_NO_SKIP) == 0)
    {
      object->state = (object->state & ~FIRN_STATE_PURPLE) | FIRN_STATE_TALLY;
      enqueue (&collector->graph, object);
    }
}

static void
add_edge_target (gpointer collector, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  add (collector, target);
}

/* One tracer's things may be black only because another's were, and would then keep those so in turn. */
static gboolean
trusts_tracers (const FirnCollector *collector)
{
  return collector->tracing.tracers->len == 1 && (collector->debug & FIRN_DEBUG_NO_SKIP) == 0;
}

/**
 * firn_tracer_add_alive: (skip)
 * @tracer: a tracer, in its `vouch` or `blacken`
 * @object: (nullable): a GObject or a native object
 *
 * Says that a black thing holds the object.
 */
void
firn_tracer_add_alive (FirnTracer *tracer, gpointer object)
{
  FirnVisitor visitor = firn_visitor_make (tracer->collector, add_edge_target, tracer->collector);

  if (trusts_tracers (visitor.collector))
    firn_visitor_report (&visitor, object, "object", FIRN_EDGE_DEFAULT);
}

/* Returns the GObject or the native object, if it can have a wrapper. */
static gpointer
get_wrappable (FirnCollector *collector, FirnObject *object)
{
  if (!firn_object_has_trait (object, FIRN_TRAIT_REGISTERED))
    return (object->state & FIRN_STATE_ATTACHED) != 0 ? object : NULL;

  firn_registry_take_hold (collector);
  return firn_entry_get_class (object)->type != NULL ? firn_entry_get_address (object) : NULL;
}

/* The thing has a real reference, so the object will be a suspect again when that goes. */
gboolean
firn_alive_ask_tracers (FirnCollector *collector, FirnObject *object)
{
  gpointer subject = trusts_tracers (collector) ? get_wrappable (collector, object) : NULL;
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  if (subject != NULL && tracer->vouches_for (tracer, subject))
    {
      add (collector, object);
      add (collector, firn_object_get_whole (object));
      collector->stats.objects_skipped++;
      return TRUE;
    }

  return FALSE;
}

/* Nothing leads from a holder back to what holds it, so the objects that skip are kept in mind. */
void
firn_alive_remember (FirnCollector *collector, FirnObject *object)
{
  FirnExtras *extras;

  if (object->klass->blacken != NULL)
    return;

  object = firn_object_get_whole (object);
  extras = firn_extras_ensure (collector, object);
  if (extras->in_known_alive.data != NULL)
    return;

  extras->in_known_alive.data = object;
  g_queue_push_tail_link (&collector->tracing.known_alive, &extras->in_known_alive);
}

void
firn_alive_forget_all (FirnCollector *collector)
{
  while (collector->tracing.known_alive.length > 0)
    g_queue_pop_head_link (&collector->tracing.known_alive)->data = NULL;
}

/* One that still skips is remembered again, at the back. */
static void
ask_again (FirnCollector *collector)
{
  FirnObject *object =
      g_steal_pointer (&g_queue_pop_head_link (&collector->tracing.known_alive)->data);
  const FirnClass *klass = object->klass;

  collector->tracing.n_to_ask--;
  firn_slice_charge_callback (&collector->slice);

  if (!firn_traits_are_safe (collector, klass->traits))
    firn_alive_remember (collector, object);
  else if (firn_object_is_held (object) &&
           (firn_node_ask_skip_hook (collector, object, klass->can_skip_in_cc) ||
            firn_node_ask_skip_hook (collector, object, klass->can_skip_this) ||
            firn_node_ask_skip_hook (collector, object, klass->can_skip)))
    add (collector, object);
}

static void
follow_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  FirnCollector *collector = data;

  collector->slice.work++;
  if (firn_object_is_owned_by (target, collector) &&
      (collector->phase == FIRN_PHASE_FLOOD || (flags & FIRN_EDGE_KEPT) != 0 ||
       target->klass->blacken != NULL))
    add (collector, target);
}

static void
walk_one (FirnCollector *collector)
{
  FirnGraph *graph = &collector->graph;
  FirnObject *object =
      *firn_graph_get_place (graph, FIRN_GRAPH_NESTED + collector->tracing.walk_position);
  FirnVisitor visitor = firn_visitor_make (collector, follow_edge, collector);

  collector->slice.work++;
  visitor.window = (FirnWindow){ graph->wide_position, FIRN_WINDOW_LENGTH };

  if (firn_object_is_held (object) && firn_traits_are_safe (collector, object->klass->traits))
    {
      if (object->klass->blacken != NULL)
        object->klass->blacken (object);
      if (graph->wide_position == 0)
        firn_edges_visit_refs (object, follow_edge, collector);
      firn_edges_visit_others (object, &visitor);
    }

  graph->wide_position = visitor.has_more ? graph->wide_position + FIRN_WINDOW_LENGTH : 0;
  collector->tracing.walk_position += !visitor.has_more;
}

/* Returns FALSE if no tracer has any more. */
static gboolean
ask_tracers_to_vouch (FirnCollector *collector)
{
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  {
    gsize work = tracer->vouch (tracer, firn_slice_get_work_until_check (&collector->slice));

    collector->slice.work += work;
    if (work > 0)
      return TRUE;
  }

  return FALSE;
}

static gboolean
has_more_to_walk (const FirnCollector *collector)
{
  return collector->tracing.walk_position < collector->graph.tables[1].length;
}

gboolean
firn_alive_continue (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;

  while (tracing->stage != FIRN_READING_NONE && (collector->debug & FIRN_DEBUG_NO_SKIP) == 0)
    if (firn_slice_is_over (&collector->slice) || firn_collector_must_blacken (collector))
      return FALSE;
    else if (has_more_to_walk (collector))
      walk_one (collector);
    else if (tracing->n_to_ask > 0 && tracing->known_alive.length > 0)
      ask_again (collector);
    else if (!ask_tracers_to_vouch (collector))
      break;

  collector->graph.wide_position = 0;
  tracing->n_vouched = collector->graph.tables[1].length;
  return TRUE;
}

/* For a count that is too large for the search to tally in the header. */
void
firn_alive_add_to_tally (FirnCollector *collector, FirnObject *object, gssize change)
{
  GHashTable *tallies = collector->tracing.large_tallies;
  gsize tally = GPOINTER_TO_SIZE (g_hash_table_lookup (tallies, object));

  g_hash_table_insert (tallies, object, GSIZE_TO_POINTER (tally + change));
}

/* What a spoiled search has left out would seem to hold things from outside. */
gboolean
firn_alive_begin_flood (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;

  if (tracing->large_tallies == NULL || collector->graph.is_spoiled)
    return FALSE;

  tracing->walk_position = tracing->flood_start = collector->graph.tables[1].length;
  tracing->n_seeds[0] = collector->graph.tables[0].length;
  tracing->n_seeds[1] = tracing->flood_start - tracing->n_vouched;
  return TRUE;
}

static void
try_seed (FirnCollector *collector, guint32 index)
{
  FirnObject *object = *firn_graph_get_place (&collector->graph, index);

  collector->slice.work++;
  if (object != &collector->graph.husk &&
      ((object->state & FIRN_STATE_TALLY) != 0 ||
       g_hash_table_lookup (collector->tracing.large_tallies, object) != NULL))
    add (collector, object);
}

gboolean
firn_alive_flood (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;

  while (tracing->stage != FIRN_READING_NONE)
    if (firn_slice_is_over (&collector->slice) || firn_collector_must_blacken (collector))
      return FALSE;
    else if (has_more_to_walk (collector))
      walk_one (collector);
    else if (tracing->n_seeds[0] > 0)
      try_seed (collector, --tracing->n_seeds[0]);
    else if (tracing->n_seeds[1] > 0)
      try_seed (collector, FIRN_GRAPH_NESTED + tracing->n_vouched + --tracing->n_seeds[1]);
    else
      {
        firn_reading_note_flood (collector);
        break;
      }

  return TRUE;
}

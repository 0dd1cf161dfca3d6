/* SPDX-License-Identifier: MIT */

/* Gray things as participants. They have no counts of their own, so a census gives each a stand-in
 * with one, for the length of a collection. Then they are like any other counted thing: all are
 * roots, one whose count reaches zero lets go of what it holds, and nothing that was skipped or left
 * out can make one seem dead. [census] */

#include "collector/firn-collection-private.h"
#include "object/firn-edges-private.h"
#include "scheduler/firn-thread-private.h"

#define TRACED_STAGE (FIRN_EDGE_TRACED / FIRN_EDGE_IN_STAGE (1))

typedef struct
{
  FirnStandIn base;
  FirnTracer *tracer; /* NULL once the thing has been unlinked */
  guint32 count;      /* it stays at its greatest value */
  guint32 position;   /* among all */
} Gray;

static gpointer
get_thing (const Gray *gray)
{
  return gray->base.entry.address;
}

/* Returns NULL if the thing is no longer the collection's business. */
static FirnTracer *
get_tracer (const Gray *gray)
{
  if (firn_collector_peek ()->tracing.stage < FIRN_READING_COUNTED || gray->tracer == NULL)
    return NULL;

  return gray->tracer->is_gray (gray->tracer, get_thing (gray)) ? gray->tracer : NULL;
}

static gsize
get_count (gpointer gray)
{
  return ((Gray *) gray)->count;
}

static void
add_to_count (Gray *gray, int change)
{
  gray->count += gray->count < G_MAXUINT32 ? change : 0;
}

static void
condemn (const Gray *gray)
{
  FirnTracer *tracer = get_tracer (gray);

  if (tracer != NULL)
    tracer->condemn (tracer, get_thing (gray));
}

/* Only garbage is pinned. */
static void
pin (gpointer gray)
{
  add_to_count (gray, 1);
  condemn (gray);
}

static void
unlink_thing (gpointer data, guint stage)
{
  Gray *gray = data;
  FirnTracer *tracer = stage == TRACED_STAGE ? get_tracer (gray) : NULL;

  if (tracer == NULL)
    return;

  tracer->unlink (tracer, get_thing (gray));
  gray->tracer = NULL;
}

static void
retire (FirnCollector *collector, Gray *gray)
{
  FirnVector *all = &collector->tracing.all_grays;
  Gray *last = (Gray *) firn_stack_pop (all);

  if (last != gray)
    *firn_vector_at (all, Gray *, last->position = gray->position) = last;

  firn_address_table_remove (&collector->tracing.grays, get_thing (gray));
  firn_stand_in_retire (collector, &gray->base.base);
}

/* The counted objects that still refer to an unlinked thing are garbage, and no longer report it. */
static void
unref (gpointer data)
{
  Gray *gray = data;

  add_to_count (gray, -1);
  if (gray->count > 0 && gray->tracer != NULL)
    return;

  condemn (gray);
  unlink_thing (gray, TRACED_STAGE);
  retire (firn_collector_peek (), gray);
}

/* The last reference goes in a step of its own, so that nothing recurses. */
static void
release (FirnCollector *collector, Gray *gray)
{
  if (gray->count > 1)
    {
      add_to_count (gray, -1);
      return;
    }

  gray->base.base.state |= FIRN_STATE_LEAF;
  firn_releases_add (collector, FIRN_RELEASE_ANYWHERE, unref, gray);
}

static void
traverse (gpointer gray, FirnVisitor *visitor)
{
  FirnTracer *tracer = get_tracer (gray);

  if (tracer != NULL)
    visitor->has_more |= tracer->traverse (tracer, get_thing (gray), visitor->window.first,
                                           visitor->window.length, visitor);
}

/* The colours are checked again in the step that proves garbage. [drained] */
static gboolean
confirm (gpointer gray)
{
  return get_tracer (gray) != NULL && !firn_collector_must_blacken (firn_collector_peek ());
}

static const char *
get_name (gpointer gray)
{
  FirnTracer *tracer = get_tracer (gray);

  return tracer != NULL ? tracer->get_name (tracer, get_thing (gray)) : "a traced thing";
}

static void
expose (gpointer gray)
{
  FirnTracer *tracer = get_tracer (gray);

  if (tracer != NULL)
    tracer->expose (tracer, get_thing (gray));
}

static const FirnClass *
get_class (void)
{
  static const FirnParticipant participant = {
    .name = "a traced thing",
    .flags = FIRN_PARTICIPANT_SAFE_AT_ALLOCATION,
    .get_count = get_count,
    .ref = pin,
    .unref = unref,
    .traverse = traverse,
    .unlink = unlink_thing,
    .get_name = get_name,
    .confirm = confirm,
  };
  static FirnClass klass;
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      firn_class_init_stand_in (&klass, &participant);
      klass.traits |= FIRN_TRAIT_TRACED;
      klass.blacken = expose;
      g_once_init_leave (&is_ready, 1);
    }

  return &klass;
}

static Gray *
find (const FirnCollector *collector, gconstpointer thing)
{
  FirnAddressEntry *entry = firn_address_table_find (&collector->tracing.grays, thing);

  return entry != NULL ? (Gray *) firn_stand_in_from_entry (entry) : NULL;
}

/* The census has a reference of its own to each, until all have been counted. */
static Gray *
ensure (FirnTracer *tracer, gpointer thing)
{
  FirnCollector *collector = tracer->collector;
  Gray *gray = find (collector, thing);

  g_assert (collector->tracing.stage == FIRN_READING_BEGUN);

  if (gray != NULL)
    return gray;

  gray = (Gray *) firn_object_allocate (collector, get_class (), sizeof (Gray));
  gray->base.entry.address = thing;
  gray->tracer = tracer;
  gray->count = 1;
  firn_address_table_add (&collector->tracing.grays, &gray->base.entry);
  gray->position = collector->tracing.n_uncounted++;
  firn_stack_push (&collector->tracing.all_grays, &gray->base.base);
  return gray;
}

/**
 * firn_tracer_add_thing: (skip)
 * @tracer: a tracer, in its `count`
 * @thing: (not nullable): a gray thing
 *
 * Takes a thing into the collection.
 */
void
firn_tracer_add_thing (FirnTracer *tracer, gpointer thing)
{
  ensure (tracer, thing);
}

/**
 * firn_tracer_add_reference: (skip)
 * @tracer: a tracer, in its `count`
 * @thing: (not nullable): a gray thing
 *
 * Counts one reference to a thing, and takes it into the collection. A reference that is missed can
 * condemn a live thing.
 */
void
firn_tracer_add_reference (FirnTracer *tracer, gpointer thing)
{
  add_to_count (ensure (tracer, thing), 1);
}

/**
 * firn_tracer_remove_reference: (skip)
 * @tracer: a tracer, between its `begin_reading` and `end_reading`
 * @thing: (not nullable): a thing
 *
 * Says that a reference which was counted has gone.
 */
void
firn_tracer_remove_reference (FirnTracer *tracer, gpointer thing)
{
  Gray *gray = find (tracer->collector, thing);

  if (gray != NULL)
    release (tracer->collector, gray);
}

/**
 * firn_visitor_add_traced: (skip)
 * @visitor: the visitor that was passed to the callback
 * @thing: (not nullable): a tracer's thing
 * @name: the name of the field, a static string
 * @flags: `FIRN_EDGE_TRACED` from another such thing, and `FIRN_EDGE_KEPT` from a counted object
 *
 * Reports one reference that the census has counted.
 */
void
firn_visitor_add_traced (FirnVisitor *visitor,
                         gpointer thing,
                         const char *name,
                         FirnEdgeFlags flags)
{
  const FirnCollector *collector = visitor->collector;
  Gray *gray = collector->tracing.stage >= FIRN_READING_COUNTED ? find (collector, thing) : NULL;

  if (gray != NULL)
    visitor->func (visitor->data, &gray->base.base, name, flags);
}

/* Returns FALSE if no tracer has any more. */
static gboolean
count_some (FirnCollector *collector)
{
  FirnTracer *tracer;

  FIRN_FOR_EACH_TRACER (collector, tracer)
  {
    gsize work = tracer->count (tracer, firn_slice_get_work_until_check (&collector->slice));

    collector->slice.work += work;
    if (work > 0)
      return TRUE;
  }

  return FALSE;
}

static void
make_root (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;
  FirnObject *gray = *firn_vector_at (&tracing->all_grays, FirnObject *, --tracing->n_uncounted);

  collector->slice.work++;
  release (collector, (Gray *) gray);
  firn_purple_put (&collector->purple.roots, gray);
}

gboolean
firn_census_continue (FirnCollector *collector)
{
  FirnTracing *tracing = &collector->tracing;

  while (tracing->stage == FIRN_READING_BEGUN || tracing->n_uncounted > 0)
    if (firn_slice_is_over (&collector->slice) || firn_collector_must_blacken (collector))
      return FALSE;
    else if (tracing->stage != FIRN_READING_BEGUN)
      make_root (collector);
    else if (!count_some (collector))
      tracing->stage = FIRN_READING_COUNTED;

  if (tracing->stage == FIRN_READING_COUNTED && firn_reading_needs_flood (collector))
    tracing->large_tallies = g_hash_table_new (NULL, NULL);

  return TRUE;
}

/* The dead go first, so no release is waiting for any of these. */
gboolean
firn_census_drop (FirnCollector *collector)
{
  const FirnVector *all = &collector->tracing.all_grays;

  for (; all->length > 0; collector->slice.work++)
    if (firn_slice_is_over (&collector->slice))
      return FALSE;
    else
      retire (collector, *firn_vector_top (all, Gray *));

  return TRUE;
}

/* SPDX-License-Identifier: MIT */

/* The collector's state, one for each thread, and the rules that hold it together.
 *
 * A count that falls makes an object purple: a suspect, which may now be garbage in a cycle. A
 * count that reaches zero makes it snow white: queued to be freed. A collection searches from the
 * suspects for groups (strongly connected components) whose own edges explain all their counts.
 * doc/architecture.md tells the whole story. Code and tests cite these invariants by their tags:
 *
 * [proof]      A group is unlinked only if, within one uninterrupted step, every member's count
 *              was seen to equal the edges that reach it from the group.
 * [safe-point] Work runs only from the main loop, an explicit call or a native allocation; never
 *              from an unref, never while inhibited, and never inside other work.
 * [buffered]   An object has BUFFERED set exactly while it is on one of the purple stacks, once.
 * [snow-white] An object has SNOW_WHITE set exactly while it is on the snow white stack, once.
 * [husk]       A cell that the collector may still point at is not reused. It stays as a husk,
 *              with no count and no edges, until a purple stack gives it up.
 * [registry]   A GObject is read only under the registry's lock, and the lock is let go before any
 *              code of the program's runs, but for traverse callbacks and skip hooks.
 * [part]       A part holds one reference to its owner exactly while its own count is not zero. */

#pragma once

#include "collector/firn-graph-private.h"
#include "firn-debug-private.h"
#include "memory/firn-address-table-private.h"
#include "memory/firn-heap-private.h"
#include "scheduler/firn-slice-private.h"

#include <firn/firn-capture.h>
#include <firn/firn-log.h>
#include <firn/firn-tracer.h>

typedef enum
{
  FIRN_PHASE_IDLE,
  FIRN_PHASE_SWEEP,
  FIRN_PHASE_FORGET_SKIPPABLE,
  FIRN_PHASE_BLACKEN,
  FIRN_PHASE_CENSUS,
  FIRN_PHASE_SEARCH,
  FIRN_PHASE_JUDGE,
  FIRN_PHASE_FLOOD,
  FIRN_PHASE_CLEAN_UP,
} FirnPhase;

typedef struct
{
  FirnVector young;     /* suspects since the last collection began */
  FirnVector old;       /* suspects that have survived a quick collection */
  FirnVector unsorted;  /* young ones that forget-skippable has yet to see */
  FirnVector roots;     /* those that it has let through */
  FirnVector survivors; /* suspects and husks put by until the collection ends */
  FirnVector waiting;   /* suspects that came up at an allocation, where they may not be touched */
} FirnPurpleBuffer;

typedef enum
{
  FIRN_RELEASE_ANYWHERE,
  FIRN_RELEASE_FROM_LOOP, /* or from a call; so are the next two */
  FIRN_RELEASE_LAST,      /* when the others are done */
  FIRN_RELEASE_LATER,     /* when a deep or full collection next begins */
  FIRN_N_RELEASE_QUEUES,
} FirnReleaseQueue;

/* What reading one GObject costs, in native objects. */
#define FIRN_GOBJECT_WORK 4

/* This thread's share of the GObject registry. */
typedef struct
{
  gboolean holds_lock;
  gsize n_tracked;
  guint64 n_ever_tracked;
  gsize sweep_position;
  FirnAddressEntry *abandoned; /* entries that other threads have ended; under the lock */
  GPtrArray *visitors; /* during a snapshot: the objects that have an entry for that alone */
} FirnRegistryShare;

typedef enum
{
  FIRN_READING_NONE,
  FIRN_READING_BEGUN,
  FIRN_READING_COUNTED,
} FirnReadingStage;

/* The tracing collectors on this thread. See tracer/firn-tracers-private.h. */
typedef struct
{
  GPtrArray *tracers;
  FirnTracer *caller; /* the one whose allocation is running this work */
  gboolean caller_is_waiting;
  GQueue known_alive; /* objects whose skip hooks have said yes */

  gboolean has_unread_colours;
  guint n_markings;    /* since the last flood */
  gboolean wants_loop; /* the last reading had to leave GObjects out */

  FirnReadingStage stage;
  guint64 survived_before;
  guint n_to_ask;        /* of the known alive */
  guint32 walk_position; /* in the graph's second table */
  guint32 n_vouched;     /* at the start of that */
  FirnAddressTable grays;
  FirnVector all_grays;
  gsize n_uncounted; /* the census has a reference to the first so many */

  GHashTable *large_tallies; /* only if there is to be a flood */
  guint32 flood_start;
  guint32 n_seeds[2]; /* places in each table that are yet to be looked at */
} FirnTracing;

/* What objects have declared that they hold. */
typedef struct
{
  gsize bytes;
  gsize resources;
} FirnCost;

typedef struct
{
  guint budget_us;
  guint n_inhibitors;
  guint n_teardowns; /* of those, the calls of dispose and finalize */
  gboolean running;
  guint requested; /* one bit for each FirnCollectionKind */

  /* Allocation is the clock of a program with no loop. These are readings of it, in bytes. */
  guint64 cost_spent;
  guint64 next_slice_at;
  guint64 collection_began_at;
  gsize full_at_bytes;
  gsize full_at_resources;
  gsize grace_bytes;            /* the allocation that a collection may well take */
  gboolean deep_was_not_enough; /* to get resources back */

  /* Times, for programs with one. */
  gint64 quick_allowed_at;
  gint64 deep_allowed_at;
  gint64 full_allowed_at;
  gint64 first_activity_at; /* since the last full collection; 0 for none */
  gint64 last_activity_at;

  /* GObjects give no sign when their counts fall, and wait for the loop. */
  gboolean needs_sweep;
  guint n_calls;
  guint64 loop_slice_at;   /* the allocation, at the last slice that could touch them */
  guint64 overdue_at;      /* when the loop should have finished the collection, or 0 */
  guint n_spoiled;         /* collections in a row that allocation made leave some out */
  guint64 n_gobjects_paid; /* so many may have been made before slices have to lengthen */
  guint64 n_gobjects_at_begin;
  guint64 n_gobjects_at_probe;
  guint descriptors; /* in use, in FIRN_DESCRIPTOR_SAMPLES parts of the limit */
  guint short_at_descriptors;

  gboolean wants_release;     /* of all unused memory, once the requested collection has ended */
  guint64 reading_allowed_at; /* in bytes */
  gboolean has_asked_for_marking; /* for the full collection that is due */

  gboolean began_at_allocation;
  guint64 began_at_total_us;
} FirnSchedule;

typedef enum
{
  FIRN_LOOP_WAITING,
  FIRN_LOOP_DISPATCHED, /* with work left */
  FIRN_LOOP_FINISHED,
  FIRN_LOOP_YIELDED,
} FirnLoopState;

typedef struct
{
  FirnLoopState state;
  guint n_notices;
  guint64 n_made_when_seen;
  GMainContext *context; /* the last one run, but for the default; set under the threads' lock */
} FirnLoop;

struct _FirnCollector
{
  FirnHeap heap; /* first, since firn_inline_heap points at it */
  FirnDebugFlags debug;
  FirnReportMode report_mode;
  FirnLogClient log_client;

  FirnPurpleBuffer purple;
  FirnVector snow_white;
  FirnVector bookmarks;                       /* in the wide arrays of snow white objects */
  FirnVector releases[FIRN_N_RELEASE_QUEUES]; /* references to anything but native objects */
  FirnVector kept;                            /* references held until the generation ends */
  FirnVector resting; /* those that hooks asked for, held until a deep collection */
  guint64 generation;

  FirnAddressTable extras;
  FirnAddressTable stand_ins;
  GPtrArray *stand_in_classes;
  FirnRegistryShare gobjects;
  FirnTracing tracing;
  FirnCost cost;

  FirnPhase phase;
  FirnCollectionKind kind;
  FirnGraph graph;

  FirnSlice slice;
  FirnSchedule schedule;
  FirnLoop loop;
  FirnStats stats;
  FirnSpans spans;
  gboolean has_audience; /* in this pause */
  guint64 n_user_calls;  /* calls into the program that could have changed the graph */
  gssize verify_credit;

  /* Guarded by the threads' lock. */
  gboolean orphaned;
  GQueue forwarded;
  int has_forwarded; /* atomic */
};

static inline guint64
firn_collector_count_objects (const FirnCollector *collector)
{
  return collector->heap.head.n_made - collector->stats.objects_freed;
}

/* Native objects and tracked things together. */
static inline guint64
firn_collector_get_population (const FirnCollector *collector)
{
  return firn_collector_count_objects (collector) + collector->stand_ins.n_entries +
         collector->gobjects.n_tracked;
}

/* The GObject participant is Firn's own code, and charges for the callbacks that it makes. */
static inline void
firn_collector_charge_participant (FirnCollector *collector, const FirnClass *klass)
{
  if ((klass->traits & FIRN_TRAIT_REGISTERED) != 0)
    collector->slice.work += FIRN_GOBJECT_WORK;
  else
    firn_slice_charge_callback (&collector->slice);
}

static inline void
firn_collector_note_user_call (FirnCollector *collector)
{
  collector->n_user_calls++;
  firn_slice_charge_callback (&collector->slice);
}

static inline FirnRunMode
firn_collector_get_mode (const FirnCollector *collector)
{
  return firn_log_get_mode (&collector->log_client);
}

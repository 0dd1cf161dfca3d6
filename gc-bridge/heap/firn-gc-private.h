/* SPDX-License-Identifier: MIT */

/* A heap's state, and the rules that hold it together. doc/heap-internals.md tells the whole story.
 *
 * There are two sets of mark bits. `live` names the one that the last collection left: a cell with
 * its bit set there is old. A young collection adds to that set; a full one fills the other, which
 * then takes its place. A marked cell whose edges are yet to be followed is queued.
 *
 * [snapshot] A marking marks all that was reachable when it began, and all that is allocated
 *            meanwhile. So the barrier marks whatever a store overwrites, and a weak read its result.
 * [remember] Between markings, if young collections are on, each edge from an old cell to a new one
 *            is in a remembered slot, or its target is queued.
 * [watched]  A block that is not watched holds only cells newer than the last start or end of a
 *            marking, which neither rule cares about.
 * [fresh]    A block that has been allocated from is not swept, or allocated from behind its
 *            position, until a marking has ended. In any other, `live` tells which cells are free.
 * [no-dead-marks] No dead cell is ever marked, and a free block has no bit set in `live`.
 * [open-run] During a marking an open run is marked, though its cells may never be allocated. */

#pragma once

#include "heap/firn-gc-bag-private.h"
#include "heap/firn-gc-chunks-private.h"
#include "policy/firn-gc-reducer-private.h"

#include <firn/firn-capture.h>
#include <firn/firn-log.h>
#include <firn/firn-tracer.h>

#define FIRN_GC_ALWAYS_INLINE inline __attribute__ ((always_inline))
#define FIRN_GC_NEVER G_MAXINT64

/* Larger cells have blocks to themselves. */
#define FIRN_GC_MAX_SMALL_SIZE (FIRN_GC_BLOCK_SIZE / 2)

/* A type has a space for cells of its own size, and if need be these for others; the last is for
 * large ones. */
#define FIRN_GC_N_SIZED_SPACES 41

typedef enum
{
  FIRN_GC_ROLE_PLAIN,
  FIRN_GC_ROLE_WEAK,
  FIRN_GC_ROLE_ENTRIES,
} FirnGcRole;

/* What a type has declared. */
typedef struct
{
  const char *name;
  FirnGcRole role;
  FirnGcScan scan;
  guint64 pointer_words;
  FirnGcDeclaration *fields;
  gsize n_fields;
  FirnGcDeclaration *objects; /* fields that the peer looks after */
  gsize n_objects;
  void (*trace) (gpointer cell, FirnGcVisitor *visitor);
  GDestroyNotify finalize;
  gboolean finalizes_in_background;
  gboolean is_movable;

  guint space;       /* 0 for none yet */
  guint sized_space; /* the first of them */
} FirnGcLayout;

/* The cells of one type and size in one heap. */
struct _FirnGcSpace
{
  FirnGcInlineRun *run;
  FirnGcInlineRun own_run; /* where there is no inline one to be had */
  const FirnGcLayout *layout;
  gsize cell_size; /* 0 for large cells */
  FirnGcBlock *block;
  gsize max_run_size; /* it grows with use, so that a space that is seldom used is charged little */
  gboolean block_is_zeroed;
  gboolean is_hashed; /* its cells have to keep their identities when they move */
  FirnGcBlockList available;
};

/* A stack that may fail to grow, since marking has to work when memory has run out. */
typedef struct
{
  gpointer *items;
  gsize length;
  gsize capacity;
} FirnGcStack;

typedef struct _FirnGcEntries FirnGcEntries;
typedef struct _FirnGcPeer FirnGcPeer;
typedef void (*FirnGcHolderFunc) (gconstpointer handle, gpointer cell, gpointer data);

typedef struct
{
  guint which; /* the mark bits that it sets */
  gsize marked_bytes;
  FirnGcStack queued;
  FirnGcStack wide; /* pairs: a large cell, and how far its slots have been followed */
  gsize max_queued;

  gboolean has_overflowed;
  gsize rescan_position; /* in blocks, counting down; 0 when there is no rescan */

  /* What is to be cleared. Each list ends in a link to itself, so that a link shows membership. */
  FirnGcWeak *weaks;
  FirnGcEntries *entries;
  gsize entries_position;
  gboolean entries_have_gray;
  FirnGcWaiting *waiting;
} FirnGcMarker;

/* See firn-gc-colours-private.h. */
typedef struct
{
  gboolean has_gray;
  gboolean needs_clearing;
  gboolean has_more_held; /* to mark */
  FirnGcStack exposed; /* pairs: a cell that has turned black, and how far it has been followed */
  GPtrArray *tables;   /* the FirnGcEntries that the marking left with gray values */
} FirnGcColours;

typedef enum
{
  FIRN_GC_PHASE_IDLE,
  FIRN_GC_PHASE_PREPARE, /* the spare mark bits are cleared */
  FIRN_GC_PHASE_MARK,
  FIRN_GC_PHASE_MARK_GRAY,
  FIRN_GC_PHASE_CLEAR, /* weak references and ephemerons */
} FirnGcPhase;

typedef struct
{
  guint64 work;
  guint64 max_work;
  guint64 total_us_before;
  gint64 deadline;         /* a time; or an amount of work, in a run that has to repeat */
  gboolean only_continues; /* the roots may be incomplete, so no marking begins */
} FirnGcSlice;

typedef struct
{
  GThread *thread;
  GMutex lock;
  GCond changed;

  /* Under the lock. */
  FirnGcBlockList to_do;
  FirnGcBlockList done;
  guint n_unfinished;
  guint64 n_finalized;
  gboolean should_stop;
  GMainContext *context;

  int has_done; /* atomic */
  guint n_away; /* blocks that the heap's thread has not had back */
} FirnGcBackground;

/* Sizes are weights: a cell's size, and more if it has a finalizer. */
typedef struct
{
  guint64
      allocated; /* ever, with external bytes and open runs; the clock of a program with no loop */
  guint64 poll_at;
  guint64 polled_at;
  guint64 allocated_at_end; /* of the last collection */
  gsize old;        /* marked by the last collection, or by the young ones on top of a full one */
  gsize recent;     /* allocated since it ended */
  gsize after_full; /* marked by the last full one */
  gsize before_recent; /* `recent`, as the present marking began */
  guint64 external_added;
  gsize external_removed; /* atomic; it wraps */
  guint64 external_added_at_end;
  guint64 external_added_at_full;
} FirnGcAccounts;

typedef struct
{
  FirnGcRootsFunc func;
  gpointer data;
} FirnGcRootsCallback;

typedef struct
{
  FirnGcClockFunc func; /* or NULL */
  gpointer data;
  gint64 last_reading;
  gint64 now; /* since the heap was made */
} FirnGcClock;

/* A lap is a fixed amount of allocation. */
typedef struct
{
  FirnGcReducer reducer;
  gboolean is_off;
  gsize used_at_start; /* of the reducer's last collection */
  gint64 lap_began_at;
  guint64 lap_ends_at;
  gboolean was_slow; /* the last lap */
} FirnGcQuiet;

typedef struct
{
  GHookList callbacks;
  guint n_warnings; /* in progress */
  gint64 squeezed_until;

  char *system_root; /* or NULL */
  gsize ceiling;     /* of the footprint, by the control group */
  gboolean is_ceiling_hard;
  gboolean is_near_ceiling;
  gsize sample_at; /* a footprint */
  gint64 sampled_at;

  guint n_futile; /* last resorts in a row that made almost no room */
  guint64 allocated_at_last_resort;
} FirnGcPressure;

struct _FirnGcHeap
{
  FirnGcInlineHeap head;
  gboolean is_zealous;
  gboolean is_careful; /* free cells are poisoned, and reused as late as may be */

  FirnGcChunks chunks;
  GPtrArray *spaces;        /* by number, with holes */
  GPtrArray *active_spaces; /* those that have a block */

  /* Each block in use is on one list: one of these, its space's, or the background's. */
  FirnGcBlockList fresh; /* [fresh] */
  FirnGcBlockList unswept;
  FirnGcBlockList full;
  FirnGcBlockList to_finalize;
  gsize finalize_position;  /* in the first of those */
  gboolean is_sweeping_all; /* the sweep is a full collection's */
  gboolean is_sweeping;     /* the trigger has yet to hear of the end */
  gboolean is_ending;       /* blocks are swept only for their finalizers */
  FirnGcBackground background;

  FirnGcBag roots;
  FirnGcBag pins;
  gboolean has_movable;
  GArray *roots_callbacks;

  FirnGcPhase phase;
  FirnGcKind kind;
  guint live;
  guint prepare_position;
  FirnGcMarker marker;

  const FirnGcPeer *peer; /* or NULL */
  gpointer peer_data;
  guint n_calls_out; /* in progress, to the peer or the program, which must not free the heap */
  FirnGcColours colours;

  gboolean has_generations;
  FirnGcStack remembered;
  guint n_to_sit_out; /* full collections before young ones are tried again */
  guint next_sit_out;

  FirnGcTrigger *trigger;
  FirnGcAccounts accounts;
  FirnGcClock clock;
  FirnGcQuiet quiet;
  FirnGcPressure pressure;
  FirnLogClient log_client;
  gboolean wants_release; /* of all free blocks, once any requested collection has been swept */
  gsize limit;
  guint requested;        /* a bit for each FirnGcKind */
  gboolean was_requested; /* the collection in progress */
  guint budget_us;
  gboolean is_running;
  FirnGcSlice slice;
  GSource *source;
  FirnGcStats stats;
  FirnCellSource cell_source;
  GArray *gathered_roots; /* while a snapshot is taken */
  FirnSpans spans;
  gboolean has_audience; /* in this pause */
  const char *reason;    /* for the next collection, unless it is the trigger's */

  /* Cells with finalizers may own descriptors. */
  gssize n_finalizable_until_probe;
  guint short_at_descriptors;

  guint n_made_since_zeal;
  gconstpointer newest;
  GHashTable *shadow; /* for verify: what was in each slot */
};

/* firn-gc-type.c */
const FirnGcLayout *firn_gc_type_get_layout (FirnGcType *type);
guint firn_gc_type_get_space (FirnGcType *type, gsize size, gsize *cell_size);

/* firn-gc-allocate.c */
FirnGcBlock *firn_gc_space_take_block (FirnGcHeap *heap, FirnGcSpace *space, gsize cell_size);
void firn_gc_shorten_runs (FirnGcHeap *heap);
void firn_gc_retire_runs (FirnGcHeap *heap);

/* firn-gc-marker.c. These and the other steps do about `limit` units, and say if they have finished. */
void firn_gc_mark (FirnGcHeap *heap, gpointer cell);
void firn_gc_mark_roots (FirnGcHeap *heap);
gboolean firn_gc_marker_continue (FirnGcHeap *heap, gsize limit);
gboolean firn_gc_stack_grow (FirnGcStack *stack, gsize max_capacity);

/* firn-gc-collection.c */
void firn_gc_collection_begin (FirnGcHeap *heap, FirnGcKind kind);
void firn_gc_collection_continue (FirnGcHeap *heap, gsize limit);
void firn_gc_collection_abandon (FirnGcHeap *heap);
FirnGcKind firn_gc_collection_choose_kind (FirnGcHeap *heap);

/* firn-gc-sweep.c */
void firn_gc_sweep_all_again (FirnGcHeap *heap);
gsize firn_gc_sweep (FirnGcHeap *heap, gsize limit);
gsize firn_gc_finalize (FirnGcHeap *heap, gsize limit);
gsize firn_gc_block_finalize (FirnGcBlock *block, gsize *position, gsize limit);

/* firn-gc-background.c */
void firn_gc_background_add (FirnGcHeap *heap, FirnGcBlock *block);
void firn_gc_background_take_back (FirnGcHeap *heap);
void firn_gc_background_wait (FirnGcHeap *heap, guint max_unfinished);
void firn_gc_background_stop (FirnGcHeap *heap);

/* firn-gc-scheduler.c */
void firn_gc_pause_begin (FirnGcHeap *heap, guint64 max_work, gint64 deadline);
void firn_gc_pause_end (FirnGcHeap *heap);
void firn_gc_poll (FirnGcHeap *heap, gsize pending);
void firn_gc_poll_soon (FirnGcHeap *heap);
void firn_gc_run_slice (FirnGcHeap *heap, guint64 max_work);
guint64
firn_gc_run_until (FirnGcHeap *heap, guint64 max_work, gint64 deadline, gboolean only_continues);
void firn_gc_collect_cells (FirnGcHeap *heap);
void firn_gc_collect (FirnGcHeap *heap, gboolean is_allocating);
gboolean firn_gc_may_collect (FirnGcHeap *heap);
gboolean firn_gc_is_waiting_for_peer (FirnGcHeap *heap);
gboolean firn_gc_is_in_full_collection (const FirnGcHeap *heap);
void firn_gc_finish_sweeping (FirnGcHeap *heap);
gboolean firn_gc_has_work (FirnGcHeap *heap);

/* firn-gc-size.c */
gsize firn_gc_get_own_limit (FirnGcHeap *heap);
gsize firn_gc_get_limit (FirnGcHeap *heap);
gsize firn_gc_get_target_size (FirnGcHeap *heap);
gsize firn_gc_get_headroom (FirnGcHeap *heap);
gboolean firn_gc_has_too_much_spare (FirnGcHeap *heap);
void firn_gc_request_release (FirnGcHeap *heap);
gboolean firn_gc_release_some (FirnGcHeap *heap);

/* firn-gc-clock.c */
gint64 firn_gc_clock_peek (const FirnGcHeap *heap);
void firn_gc_clock_tick (FirnGcHeap *heap);

/* firn-gc-compact.c */
gboolean firn_gc_compaction_would_pay (FirnGcHeap *heap);
void firn_gc_compact (FirnGcHeap *heap);

/* firn-gc-capture.c */
void firn_gc_capture_init (FirnGcHeap *heap);

/* firn-gc-events.c */
void
firn_gc_events_begin (FirnGcHeap *heap, FirnEventKind kind, const char *name, const char *reason);
void firn_gc_events_end (FirnGcHeap *heap, FirnEventKind kind);
void firn_gc_events_change_phase (FirnGcHeap *heap);

/* firn-gc-identity.c */
gboolean firn_gc_cell_pass_identity (gconstpointer from, gconstpointer to);

/* policy/firn-gc-quiet.c */
void firn_gc_quiet_note_size (FirnGcHeap *heap);
void firn_gc_quiet_note_collected (FirnGcHeap *heap);
gint64 firn_gc_quiet_get_timer (const FirnGcHeap *heap);
void firn_gc_quiet_check_timer (FirnGcHeap *heap);

/* policy/firn-gc-pressure.c */
void firn_gc_pressure_init (FirnGcPressure *pressure);
void firn_gc_pressure_clear (FirnGcPressure *pressure);
gboolean firn_gc_pressure_warn (FirnGcHeap *heap, GMemoryMonitorWarningLevel level);
void firn_gc_pressure_sample (FirnGcHeap *heap);
void firn_gc_pressure_poll (FirnGcHeap *heap, gsize pending);

/* firn-gc-source.c */
void firn_gc_source_join_log (FirnGcHeap *heap);
void firn_gc_source_detach (FirnGcHeap *heap);

/* firn-gc-verify.c */
gboolean firn_gc_verify_is_cell (const FirnGcHeap *heap, gconstpointer address);
void firn_gc_verify_noted_store (FirnGcHeap *heap, gpointer owner, gpointer value);
void firn_gc_verify_store (FirnGcHeap *heap, gpointer owner, gpointer slot, gpointer value);
void firn_gc_verify_in_hand (FirnGcHeap *heap, gpointer cell, const char *taker);
void firn_gc_verify_stores (FirnGcHeap *heap);
void firn_gc_verify_marks (FirnGcHeap *heap);
void firn_gc_verify_colours (FirnGcHeap *heap);
void firn_gc_verify_note_contents (FirnGcHeap *heap);

/* Whether its cells have to be noticed one by one as they die. */
static inline gboolean
firn_gc_layout_owns_more (const FirnGcLayout *layout)
{
  return layout->finalize != NULL || layout->n_objects > 0;
}

#define FIRN_GC_TELL_TRIGGER(heap, hook, ...)                                                     \
  ((heap)->trigger->hook != NULL ? (heap)->trigger->hook ((heap)->trigger, (heap), ##__VA_ARGS__) \
                                 : (void) 0)

/* The first reason stands. */
static inline void
firn_gc_give_reason (FirnGcHeap *heap, const char *reason)
{
  if (heap->reason == NULL)
    heap->reason = reason;
}

static inline gboolean
firn_gc_is_debugged (const FirnGcHeap *heap)
{
  return heap->shadow != NULL || heap->is_zealous;
}

static inline FirnRunMode
firn_gc_get_mode (const FirnGcHeap *heap)
{
  return heap->log_client.log != NULL ? firn_log_get_mode (&heap->log_client) : FIRN_RUN_NORMAL;
}

static inline void
firn_gc_cell_keep_identity (gconstpointer cell)
{
  firn_gc_block_of (cell)->space->is_hashed = TRUE;
}

static inline gboolean
firn_gc_is_marking (const FirnGcHeap *heap)
{
  return heap->phase >= FIRN_GC_PHASE_MARK;
}

static inline gsize
firn_gc_get_heap_size (FirnGcHeap *heap)
{
  return heap->trigger->get_heap_size (heap->trigger, heap);
}

/* External bytes that were added before some moment, and may still be held. */
static inline gsize
firn_gc_get_external_from (FirnGcHeap *heap, guint64 added)
{
  gssize bytes = (gssize) ((gsize) added - g_atomic_pointer_get (&heap->accounts.external_removed));

  return MAX (bytes, 0);
}

static inline gsize
firn_gc_get_external (FirnGcHeap *heap)
{
  return firn_gc_get_external_from (heap, heap->accounts.external_added);
}

static inline gsize
firn_gc_get_committed (const FirnGcHeap *heap)
{
  return heap->chunks.block_bytes + heap->chunks.spare_bytes +
         heap->chunks.n_mapped *
             (heap->peer != NULL ? sizeof (FirnGcChunk) : offsetof (FirnGcChunk, gray));
}

static inline gsize
firn_gc_get_used (FirnGcHeap *heap)
{
  const FirnGcAccounts *accounts = &heap->accounts;

  return accounts->old + accounts->recent + firn_gc_get_external (heap);
}

/* What the hard limit is of: real bytes, where most else is in weights. */
static inline gsize
firn_gc_get_footprint (FirnGcHeap *heap)
{
  return heap->chunks.block_bytes + firn_gc_get_external (heap);
}

static inline gsize
firn_gc_get_live (FirnGcHeap *heap)
{
  return heap->accounts.after_full +
         firn_gc_get_external_from (heap, heap->accounts.external_added_at_full);
}

static inline gboolean
firn_gc_stack_push (FirnGcStack *stack, gpointer item, gsize max_capacity)
{
  if (G_UNLIKELY (stack->length == stack->capacity) && !firn_gc_stack_grow (stack, max_capacity))
    return FALSE;

  stack->items[stack->length++] = item;
  return TRUE;
}

static inline gsize
firn_gc_field_get_end (const FirnGcDeclaration *field, const FirnGcBlock *block)
{
  return field->kind == FIRN_GC_DECLARES_REFS ? field->offset + field->length * sizeof (gpointer)
                                              : block->cell_size;
}

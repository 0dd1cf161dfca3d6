/* SPDX-License-Identifier: MIT */

#include "policy/firn-gc-reducer-private.h"

#define MIN_GROWTH_BYTES ((gsize) 10 * 1024 * 1024)

static FirnGcReducer
wait_for (FirnGcReducer state, const FirnGcReducerEvent *event, GTimeSpan delay)
{
  return (FirnGcReducer){ FIRN_GC_REDUCER_WAIT, state.n_started, event->now + delay,
                          state.collected_at, 0 };
}

static FirnGcReducer
finish (FirnGcReducer state, const FirnGcReducerEvent *event)
{
  return (FirnGcReducer){ FIRN_GC_REDUCER_DONE, 0, 0, state.collected_at, event->committed };
}

static FirnGcReducer
step_from_done (FirnGcReducer state, const FirnGcReducerEvent *event)
{
  gboolean has_grown =
      event->committed >= state.committed + MAX (state.committed / 10, MIN_GROWTH_BYTES);

  if (event->signal == FIRN_GC_REDUCER_POSSIBLE_GARBAGE ||
      (has_grown &&
       (event->signal == FIRN_GC_REDUCER_COLLECTED || event->signal == FIRN_GC_REDUCER_RESIZED)))
    return wait_for (state, event, FIRN_GC_REDUCER_LONG_DELAY);

  state.committed = MIN (state.committed, event->committed);
  return state;
}

static FirnGcReducer
step_at_timer (FirnGcReducer state, const FirnGcReducerEvent *event)
{
  gboolean is_watchdog_due =
      state.collected_at != 0 && event->now > state.collected_at + FIRN_GC_REDUCER_WATCHDOG_DELAY;

  if (state.n_started >= FIRN_GC_REDUCER_MAX_RUNS)
    return finish (state, event);
  if (event->is_collecting || !(event->is_quiet || is_watchdog_due))
    return wait_for (state, event, FIRN_GC_REDUCER_LONG_DELAY);
  if (event->now < state.timer_at)
    return state;

  return (FirnGcReducer){ FIRN_GC_REDUCER_RUN, state.n_started + 1, 0, state.collected_at, 0 };
}

static FirnGcReducer
step_from_wait (FirnGcReducer state, const FirnGcReducerEvent *event)
{
  switch (event->signal)
    {
    case FIRN_GC_REDUCER_TIMER:
      return step_at_timer (state, event);
    case FIRN_GC_REDUCER_COLLECTED:
      return wait_for (state, event, FIRN_GC_REDUCER_LONG_DELAY);
    case FIRN_GC_REDUCER_BACKGROUND_IDLE:
      state.n_started += !event->is_collecting && state.n_started < FIRN_GC_REDUCER_MAX_RUNS;
      return state;
    default:
      return state;
    }
}

static FirnGcReducer
step_from_run (FirnGcReducer state, const FirnGcReducerEvent *event)
{
  if (event->signal != FIRN_GC_REDUCER_COLLECTED)
    return state;
  if (state.n_started < FIRN_GC_REDUCER_MAX_RUNS && (state.n_started == 1 || event->has_freed_much))
    return wait_for (state, event, FIRN_GC_REDUCER_SHORT_DELAY);

  return finish (state, event);
}

FirnGcReducer
firn_gc_reducer_step (FirnGcReducer state, const FirnGcReducerEvent *event)
{
  if (event->signal == FIRN_GC_REDUCER_COLLECTED)
    state.collected_at = event->now;

  if (state.phase == FIRN_GC_REDUCER_DONE)
    return step_from_done (state, event);

  return state.phase == FIRN_GC_REDUCER_WAIT ? step_from_wait (state, event)
                                             : step_from_run (state, event);
}

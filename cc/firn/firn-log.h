/* SPDX-License-Identifier: MIT */

/* How a collector takes part in recording and replay. Programs need none of it.
 *
 * Each event is tied to the program's *position*: all that the thread has allocated. Whatever a
 * collector learns from outside passes through the log, and so does each turn that the loop gives it.
 * A program may do much between two allocations, so a turn is also tied to the loop's iteration there. */

#pragma once

#include <firn/firn-replay.h>

G_BEGIN_DECLS

/* What a microsecond of a slice's budget buys, in a run that has to repeat. */
#define FIRN_WORK_PER_US 50

typedef struct _FirnLogClient FirnLogClient;

/**
 * FirnLogClient:
 * @get_position: returns a measure of all that the program has allocated from it
 * @may_take_turn: returns whether it could work now
 * @take_turn: works, for the reasons that were passed to firn_log_give_turn()
 *
 * A collector, as the thread's log sees it.
 */
struct _FirnLogClient
{
  guint64 (*get_position) (FirnLogClient *client);
  gboolean (*may_take_turn) (FirnLogClient *client);
  void (*take_turn) (FirnLogClient *client, guint64 reasons);

  /*< private >*/
  gpointer log;
  guint number;
  GMainContext *context;
  guint64 position;
  guint64 n_iterations; /* of the loop, at that position */
};

FIRN_API void firn_log_join (FirnLogClient *client);
FIRN_API void firn_log_leave (FirnLogClient *client);
FIRN_API FirnRunMode firn_log_get_mode (const FirnLogClient *client);

FIRN_API guint64 firn_log_pass (FirnLogClient *client, const char *name, guint64 value);
FIRN_API void firn_log_check (FirnLogClient *client, const char *name, guint64 value);
FIRN_API void firn_log_give_turn (FirnLogClient *client, guint64 reasons);
FIRN_API gboolean firn_log_begin_iteration (FirnLogClient *client, GMainContext *context);

G_END_DECLS

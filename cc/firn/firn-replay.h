/* SPDX-License-Identifier: MIT */

/* Runs that repeat exactly. doc/replay.md describes them. */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

/**
 * FirnRunMode:
 * @FIRN_RUN_NORMAL: slices go by the clock
 * @FIRN_RUN_DETERMINISTIC: nothing but the program decides what the collectors do
 * @FIRN_RUN_RECORDING: all else that decides is written to a log
 * @FIRN_RUN_REPLAYING: it is read from one
 *
 * How a thread's collectors are scheduled.
 */
typedef enum
{
  FIRN_RUN_NORMAL,
  FIRN_RUN_DETERMINISTIC,
  FIRN_RUN_RECORDING,
  FIRN_RUN_REPLAYING,
} FirnRunMode;

#define FIRN_REPLAY_ERROR (firn_replay_error_quark ())

/**
 * FirnReplayError:
 * @FIRN_REPLAY_ERROR_DAMAGED: the file is not a log, or has been changed
 * @FIRN_REPLAY_ERROR_VERSION: a later Firn wrote it
 * @FIRN_REPLAY_ERROR_MISMATCH: the program has not done what it did when it was recorded
 * @FIRN_REPLAY_ERROR_TOO_LATE: the thread has objects, a heap or a log already
 *
 * Why a log cannot be recorded or replayed.
 */
typedef enum
{
  FIRN_REPLAY_ERROR_DAMAGED,
  FIRN_REPLAY_ERROR_VERSION,
  FIRN_REPLAY_ERROR_MISMATCH,
  FIRN_REPLAY_ERROR_TOO_LATE,
} FirnReplayError;

FIRN_API GQuark firn_replay_error_quark (void);

FIRN_API void firn_start_deterministic (void);
FIRN_API gboolean firn_start_recording (const char *path, GError **error);
FIRN_API gboolean firn_start_replay (const char *path, GError **error);
FIRN_API gboolean firn_finish_log (GError **error);
FIRN_API FirnRunMode firn_get_run_mode (void);

G_END_DECLS

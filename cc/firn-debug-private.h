/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

typedef enum
{
  FIRN_DEBUG_VERIFY = 1 << 0,
  FIRN_DEBUG_ZEAL = 1 << 1,
  FIRN_DEBUG_STATS = 1 << 2,
  FIRN_DEBUG_NO_SKIP = 1 << 3,
} FirnDebugFlags;

FirnDebugFlags firn_debug_read_flags (void);
void firn_debug_print_stats (void);

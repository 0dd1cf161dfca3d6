/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

typedef enum
{
  FIRN_DEBUG_VERIFY = 1 << 0,
  FIRN_DEBUG_ZEAL = 1 << 1,
  FIRN_DEBUG_STATS = 1 << 2,
  FIRN_DEBUG_NO_SKIP = 1 << 3,
  FIRN_DEBUG_REPORT = 1 << 4,
  FIRN_DEBUG_REPORT_HELD = 1 << 5,
  FIRN_DEBUG_DETERMINISTIC = 1 << 6,
  FIRN_DEBUG_LOG = 1 << 7,
  FIRN_DEBUG_SNAPSHOT = 1 << 8,
} FirnDebugFlags;

FirnDebugFlags firn_debug_read_flags (void);
FirnReportMode firn_debug_get_report_mode (FirnDebugFlags flags);
void firn_debug_print_stats (void);

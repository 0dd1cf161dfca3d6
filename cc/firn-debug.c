/* SPDX-License-Identifier: MIT */

#include "firn-debug-private.h"

FirnDebugFlags
firn_debug_read_flags (void)
{
  static const GDebugKey keys[] = {
    { "verify", FIRN_DEBUG_VERIFY },
    { "zeal", FIRN_DEBUG_ZEAL },
    { "stats", FIRN_DEBUG_STATS },
    { "no-skip", FIRN_DEBUG_NO_SKIP },
    { "report", FIRN_DEBUG_REPORT },
    { "report-held", FIRN_DEBUG_REPORT_HELD },
    { "deterministic", FIRN_DEBUG_DETERMINISTIC },
    { "log", FIRN_DEBUG_LOG },
    { "snapshot", FIRN_DEBUG_SNAPSHOT },
  };

  return g_parse_debug_string (g_getenv ("FIRN_DEBUG"), keys, G_N_ELEMENTS (keys));
}

FirnReportMode
firn_debug_get_report_mode (FirnDebugFlags flags)
{
  if ((flags & FIRN_DEBUG_REPORT_HELD) != 0)
    return FIRN_REPORT_HELD;

  return (flags & FIRN_DEBUG_REPORT) != 0 ? FIRN_REPORT_GARBAGE : FIRN_REPORT_OFF;
}

#define U64 "%" G_GUINT64_FORMAT

void
firn_debug_print_stats (void)
{
  FirnStats stats;

  firn_get_stats (&stats);
  g_printerr (
      "firn: native objects: " U64 " made, " U64 " freed, " U64 " alive; " U64
      " GObjects and other things tracked\n"
      "firn: cycles: " U64 " objects unlinked in " U64 " groups, " U64 " visited, " U64 " skipped\n"
      "firn: collections: " U64 " quick, " U64 " deep, " U64 " full\n"
      "firn: time: %.3f ms in all, " U64 " slices, the longest %.3f ms\n",
      stats.objects_made, stats.objects_freed, stats.objects_alive, stats.things_tracked,
      stats.objects_unlinked, stats.groups_unlinked, stats.objects_visited, stats.objects_skipped,
      stats.quick_collections, stats.deep_collections, stats.full_collections,
      (double) stats.total_us / 1000, stats.slices, (double) stats.longest_slice_us / 1000);
}

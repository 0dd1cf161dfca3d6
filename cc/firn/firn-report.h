/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

/**
 * FirnReportMode:
 * @FIRN_REPORT_OFF: garbage cycles are freed
 * @FIRN_REPORT_GARBAGE: they are logged, and none is freed
 * @FIRN_REPORT_HELD: as %FIRN_REPORT_GARBAGE; cycles that only undeclared references keep are
 *   logged too, and so are such objects that hold others
 *
 * What the collector does with the cycles that it finds.
 */
typedef enum
{
  FIRN_REPORT_OFF,
  FIRN_REPORT_GARBAGE,
  FIRN_REPORT_HELD,
} FirnReportMode;

FIRN_API void firn_set_report_mode (FirnReportMode mode);

G_END_DECLS

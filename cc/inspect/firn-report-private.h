/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-private.h"

/* Logs the cycles that the report mode asks for, but for those that it has logged before. */
void firn_report_cycles (FirnCollector *collector);

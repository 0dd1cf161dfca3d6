/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-gc-bridge.h>
#include <firn/firn-gc-cells.h>
#include <firn/firn-gc-heap.h>
#include <firn/firn-gc-memory.h>
#include <firn/firn-gc-trigger.h>
#include <firn/firn-gc-types.h>
#include <firn/firn-gc-visitor.h>

/* Macros and inline functions are for C alone. */
#ifndef __GI_SCANNER__
#include <firn/firn-gc-declare.h>
#include <firn/firn-gc-inline.h>
#endif

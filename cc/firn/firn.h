/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-collector.h>
#include <firn/firn-event.h>
#include <firn/firn-gobject.h>
#include <firn/firn-inspect.h>
#include <firn/firn-object.h>
#include <firn/firn-participant.h>
#include <firn/firn-replay.h>
#include <firn/firn-report.h>
#include <firn/firn-signal.h>
#include <firn/firn-types.h>
#include <firn/firn-version.h>
#include <firn/firn-visitor.h>
#include <firn/firn-weak-ref.h>

/* Macros and inline functions are for C alone. */
#ifndef __GI_SCANNER__
#include <firn/firn-class.h>
#include <firn/firn-gobject-class.h>
#include <firn/firn-inline.h>
#endif

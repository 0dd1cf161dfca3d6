/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-class.h>
#include <firn/firn-collector.h>
#include <firn/firn-inline.h>
#include <firn/firn-object.h>
#include <firn/firn-participant.h>
#include <firn/firn-types.h>
#include <firn/firn-visitor.h>
#include <firn/firn-weak-ref.h>

/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-error.h>
#include <firn/firn-dom-node.h>
#include <firn/firn-dom-parse.h>
#include <firn/firn-dom-stats.h>

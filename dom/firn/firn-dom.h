/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-child-list.h>
#include <firn/firn-dom-error.h>
#include <firn/firn-dom-event.h>
#include <firn/firn-dom-iterator.h>
#include <firn/firn-dom-libxml.h>
#include <firn/firn-dom-loader.h>
#include <firn/firn-dom-node.h>
#include <firn/firn-dom-observer.h>
#include <firn/firn-dom-output.h>
#include <firn/firn-dom-parse.h>
#include <firn/firn-dom-schema.h>
#include <firn/firn-dom-stats.h>
#include <firn/firn-dom-xpath.h>

/* SPDX-License-Identifier: MIT */

#pragma once

#include "gobject/firn-type-private.h"

/* From class_init: every instance of the class and its subclasses will be tracked. */
void firn_hooks_watch_births (GObjectClass *klass);

/* Every instance of exactly this type will be forgotten in time. Returns FALSE if none can be. */
gboolean firn_hooks_watch_deaths (FirnType *type);

/* Complains of each class that has replaced both of the hooks by which it would be tracked. */
void firn_hooks_check_classes (void);

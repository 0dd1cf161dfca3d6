/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-private.h"

void firn_source_join_log (FirnCollector *collector);
void firn_source_attach (GMainContext *context);

/* Attaches to the context that the thread is running or has made its default. */
void firn_source_follow_context (FirnCollector *collector);

/* Called as work is queued. The context seldom changes, so it is looked at only for the first few
 * entries after a slice, and now and then beyond them. */
static inline void
firn_source_notice_work (FirnCollector *collector)
{
  if (G_UNLIKELY (++collector->loop.n_notices % 64 == 0 ||
                  collector->purple.young.length + collector->snow_white.length < 4))
    firn_source_follow_context (collector);
}

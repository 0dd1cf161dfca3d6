/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

G_BEGIN_DECLS

/**
 * FirnDomStats:
 * @nodes_made: nodes parsed or created
 * @nodes_freed_by_unbinder: nodes of trees that lost their last reference, with no collection
 * @nodes_freed_by_collector: nodes of trees that the collector found in a garbage cycle
 * @nodes_alive: nodes not yet freed
 *
 * What has become of the nodes of all threads.
 */
typedef struct
{
  guint64 nodes_made;
  guint64 nodes_freed_by_unbinder;
  guint64 nodes_freed_by_collector;
  guint64 nodes_alive;

  /*< private >*/
  guint64 padding[4];
} FirnDomStats;

FIRN_API void firn_dom_get_stats (FirnDomStats *stats);

G_END_DECLS

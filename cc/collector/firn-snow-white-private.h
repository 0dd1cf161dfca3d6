/* SPDX-License-Identifier: MIT */

#pragma once

#include "object/firn-object-private.h"

void firn_snow_white_free (FirnCollector *collector);
void firn_cell_retire_slowly (FirnCollector *collector, FirnObject *cell);

/* Gives up the cell of an object that has released all it held. [husk] */
static inline void
firn_cell_retire (FirnCollector *collector, FirnObject *cell)
{
  const FirnGraph *graph = &collector->graph;

  if ((cell->state & (FIRN_STATE_BUFFERED | FIRN_STATE_EXTRAS)) != 0 || graph->pending.length > 0 ||
      (cell->index != G_MAXUINT32 && firn_graph_has (graph, cell)))
    firn_cell_retire_slowly (collector, cell);
  else
    firn_heap_free (&collector->heap, cell);
}

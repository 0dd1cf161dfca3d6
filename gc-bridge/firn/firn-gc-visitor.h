/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-gc-types.h>

G_BEGIN_DECLS

/**
 * FirnGcEdgeKind:
 * @FIRN_GC_EDGE_STRONG: keeps its cell alive
 * @FIRN_GC_EDGE_WEAK: a weak reference's target, or a table's key
 * @FIRN_GC_EDGE_EPHEMERON: a table's value, which is kept while the key just before it is
 *
 * What a slot does for the cell in it.
 */
typedef enum
{
  FIRN_GC_EDGE_STRONG,
  FIRN_GC_EDGE_WEAK,
  FIRN_GC_EDGE_EPHEMERON,
} FirnGcEdgeKind;

/**
 * FirnGcVisitFunc:
 * @slot: the address of a pointer to a cell, which is not `NULL`
 * @name: the name of the field or root
 * @kind: the kind of edge
 * @user_data: the caller's data
 *
 * Looks at one edge. It must not allocate in the heap, or store into it.
 */
typedef void (*FirnGcVisitFunc) (gpointer *slot,
                                 const char *name,
                                 FirnGcEdgeKind kind,
                                 gpointer user_data);

FIRN_API void firn_gc_visitor_add (FirnGcVisitor *visitor, gpointer slot, const char *name);

FIRN_API void firn_gc_heap_visit_roots (FirnGcHeap *heap, FirnGcVisitFunc func, gpointer user_data);
FIRN_API void firn_gc_cell_visit (gpointer cell, FirnGcVisitFunc func, gpointer user_data);

G_END_DECLS

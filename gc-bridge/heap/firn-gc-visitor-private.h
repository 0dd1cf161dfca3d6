/* SPDX-License-Identifier: MIT */

/* Inlined with a constant function, this is the marker's loop over an array. */

#pragma once

#include "heap/firn-gc-private.h"

struct _FirnGcVisitor
{
  FirnGcVisitFunc func;
  gpointer data;
};

static FIRN_GC_ALWAYS_INLINE void
firn_gc_visit_slot (const FirnGcVisitor *visitor,
                    gpointer slot,
                    const char *name,
                    FirnGcEdgeKind kind)
{
  if (*(gpointer *) slot != NULL)
    visitor->func (slot, name, kind, visitor->data);
}

/* As firn_gc_cell_visit(), for the slots that start in a range of the cell's bytes. */
void firn_gc_cell_visit_window (gpointer cell,
                                gsize start,
                                gsize end,
                                FirnGcVisitFunc func,
                                gpointer data);

static inline gboolean
firn_gc_cell_has_slots_from (gconstpointer cell, gsize offset)
{
  const FirnGcBlock *block = firn_gc_block_of (cell);

  return offset < block->cell_size &&
         (block->space->layout->n_fields > 0 || block->space->layout->role != FIRN_GC_ROLE_PLAIN);
}

/* Visits the slots that start in a range of the cell's bytes. A callback's may be anywhere, and
 * belong to the range that starts the cell. */
static FIRN_GC_ALWAYS_INLINE void
firn_gc_cell_visit_range (gpointer cell,
                          gsize start,
                          gsize end,
                          FirnGcVisitFunc func,
                          gpointer data)
{
  const FirnGcBlock *block = firn_gc_block_of (cell);
  const FirnGcLayout *layout = block->space->layout;
  FirnGcVisitor visitor = { func, data };

  for (const FirnGcDeclaration *field = layout->fields; field < layout->fields + layout->n_fields;
       field++)
    {
      gsize field_end = firn_gc_field_get_end (field, block);

      for (gsize offset = MAX (field->offset, start); offset < MIN (field_end, end);
           offset += sizeof (gpointer))
        firn_gc_visit_slot (&visitor, (char *) cell + offset, field->name, FIRN_GC_EDGE_STRONG);
    }

  if (layout->trace != NULL && start == 0)
    layout->trace (cell, &(FirnGcVisitor){ func, data });
}

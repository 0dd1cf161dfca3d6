/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

/**
 * FirnEdgeFlags:
 * @FIRN_EDGE_DEFAULT: unlinking releases the reference
 * @FIRN_EDGE_KEPT: the reference is reported but never cleared; it goes when its holder is freed
 *
 * What becomes of a reference when its holder is unlinked.
 */
typedef enum
{
  FIRN_EDGE_DEFAULT = 0,
  FIRN_EDGE_KEPT = 1 << 0,
} FirnEdgeFlags;

/**
 * FIRN_EDGE_IN_STAGE:
 * @stage: a stage of unlinking, from 0 to 7
 *
 * The flags of a reference that a participant releases in that stage. The default is stage 0.
 */
#define FIRN_EDGE_IN_STAGE(stage) ((FirnEdgeFlags) ((stage) << 8))

FIRN_API void firn_visitor_add_object (FirnVisitor *visitor,
                                       gpointer object,
                                       const char *name,
                                       FirnEdgeFlags flags);
FIRN_API void firn_visitor_add_foreign (FirnVisitor *visitor,
                                        const FirnParticipant *participant,
                                        gpointer thing,
                                        const char *name,
                                        FirnEdgeFlags flags);

G_END_DECLS

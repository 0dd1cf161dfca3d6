/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

typedef struct _FirnGcHeap FirnGcHeap;
typedef struct _FirnGcTrigger FirnGcTrigger;
typedef struct _FirnGcType FirnGcType;
typedef struct _FirnGcVisitor FirnGcVisitor;

G_END_DECLS

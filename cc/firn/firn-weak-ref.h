/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

#define FIRN_TYPE_WEAK_REF (firn_weak_ref_get_type ())

typedef struct _FirnWeakRef FirnWeakRef;

FIRN_API GType firn_weak_ref_get_type (void);

FIRN_API FirnWeakRef *firn_weak_ref_new (gpointer object);
FIRN_API FirnWeakRef *firn_weak_ref_ref (FirnWeakRef *weak_ref);
FIRN_API void firn_weak_ref_unref (FirnWeakRef *weak_ref);
FIRN_API gpointer firn_weak_ref_get (FirnWeakRef *weak_ref);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirnWeakRef, firn_weak_ref_unref)

G_END_DECLS

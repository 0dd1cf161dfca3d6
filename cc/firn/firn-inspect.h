/* SPDX-License-Identifier: MIT */

/* Finding out why things are alive. doc/leaks.md is the guide. */

#pragma once

#include <firn/firn-types.h>

G_BEGIN_DECLS

typedef struct _FirnLeakCheck FirnLeakCheck;

/**
 * FirnRootNameFunc:
 * @object: a GObject that has undeclared references
 *
 * Says what is known to hold an object. Like a traverse callback, it changes nothing.
 *
 * Returns: (transfer none) (nullable): a sentence, or `NULL`
 */
typedef const char *(*FirnRootNameFunc) (GObject *object);

FIRN_API char *firn_explain (gconstpointer thing);
FIRN_API gboolean firn_write_snapshot (const char *path, GError **error);
FIRN_API void firn_add_root_name (GType type, FirnRootNameFunc function);

FIRN_API FirnLeakCheck *firn_leak_check_new (void);
FIRN_API char *firn_leak_check_finish (FirnLeakCheck *check);
FIRN_API void firn_test_add_func (const char *path, GTestFunc function);

G_END_DECLS

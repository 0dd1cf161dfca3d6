/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom-node.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define FIRN_DOM_TYPE_LOADER (firn_dom_loader_get_type ())

FIRN_API G_DECLARE_FINAL_TYPE (FirnDomLoader, firn_dom_loader, FIRN_DOM, LOADER, GObject)

    /**
 * FirnDomResolverFunc:
 * @public_id: (nullable): the public identifier
 * @uri: the system identifier, made absolute if the document is a file
 * @user_data: (closure): the resolver's data
 * @error: return location for an error, which ends the parse
 *
 * Reads an external DTD or entity. An asynchronous load calls it on its worker.
 *
 * Returns: (transfer full) (nullable): the bytes; or `NULL` with no error, to leave it unread
 */
    typedef GBytes *(*FirnDomResolverFunc) (const char *public_id,
                                            const char *uri,
                                            gpointer user_data,
                                            GError **error);

/**
 * FirnDomRecordFunc:
 * @record: an element that has been read to its end, with no parent
 * @user_data: (closure): the caller's data
 *
 * Handles one record, which is freed afterwards unless a reference is taken.
 *
 * Returns: `TRUE` to go on reading
 */
typedef gboolean (*FirnDomRecordFunc) (FirnDomNode *record, gpointer user_data);

FIRN_API FirnDomLoader *firn_dom_loader_new_for_file (GFile *file);
FIRN_API FirnDomLoader *firn_dom_loader_new_for_bytes (GBytes *bytes, const char *name);
FIRN_API FirnDomLoader *firn_dom_loader_new_for_stream (GInputStream *stream, const char *name);
FIRN_API void firn_dom_loader_set_html (FirnDomLoader *loader, gboolean is_html);
FIRN_API void firn_dom_loader_set_resolver (FirnDomLoader *loader,
                                            FirnDomResolverFunc resolver,
                                            gpointer user_data,
                                            GDestroyNotify destroy);
FIRN_API FirnDomNode *
firn_dom_loader_load (FirnDomLoader *loader, GCancellable *cancellable, GError **error);
FIRN_API void firn_dom_loader_load_async (FirnDomLoader *loader,
                                          GCancellable *cancellable,
                                          GAsyncReadyCallback callback,
                                          gpointer user_data);
FIRN_API FirnDomNode *
firn_dom_loader_load_finish (FirnDomLoader *loader, GAsyncResult *result, GError **error);
FIRN_API gboolean firn_dom_loader_load_records (FirnDomLoader *loader,
                                                const char *name,
                                                FirnDomRecordFunc function,
                                                gpointer user_data,
                                                GCancellable *cancellable,
                                                GError **error);

FIRN_API GBytes *firn_dom_resolve_local_file (const char *public_id,
                                              const char *uri,
                                              gpointer user_data,
                                              GError **error);

G_END_DECLS

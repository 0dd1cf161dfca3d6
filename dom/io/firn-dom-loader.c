/* SPDX-License-Identifier: MIT */

#include "io/firn-dom-parser-private.h"

/**
 * FirnDomLoader:
 *
 * Reads one source with more choices than [func@parse_file] has: on a worker, record by record, as HTML, with
 * external entities or with progress. It does one load at a time.
 */
struct _FirnDomLoader
{
  GObject parent_instance;
  FirnDomRequest request; /* it owns the source and the name */
  GDestroyNotify destroy_resolver_data;
  gboolean is_loading;
};

/* What a worker has to tell. Reports that the main loop has not come to are merged. */
typedef struct
{
  GSource source;
  FirnDomLoader *loader;
  guint64 n_read;
  guint64 size;
} Progress;

G_DEFINE_FINAL_TYPE (FirnDomLoader, firn_dom_loader, G_TYPE_OBJECT)

static guint progress_signal;

static void
finalize (GObject *object)
{
  FirnDomLoader *self = FIRN_DOM_LOADER (object);

  firn_dom_loader_set_resolver (self, NULL, NULL, NULL);
  g_clear_object (&self->request.file);
  g_clear_object (&self->request.stream);
  g_clear_pointer (&self->request.bytes, g_bytes_unref);
  g_free ((char *) self->request.name);

  G_OBJECT_CLASS (firn_dom_loader_parent_class)->finalize (object);
}

static void
firn_dom_loader_class_init (FirnDomLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;

  /**
   * FirnDomLoader::progress:
   * @loader: the loader
   * @n_read: the bytes read so far
   * @size: how many there are, or 0 if that is not known
   *
   * Emitted now and then during a load, and at its end, on the thread that began it.
   */
  progress_signal = g_signal_new ("progress", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT64, G_TYPE_UINT64);
}

static void
firn_dom_loader_init (FirnDomLoader *self)
{
}

static FirnDomLoader *
new_loader (FirnDomRequest request)
{
  FirnDomLoader *self = g_object_new (FIRN_DOM_TYPE_LOADER, NULL);

  self->request = request;
  return self;
}

/**
 * firn_dom_loader_new_for_file:
 * @file: the file to read
 *
 * Makes a loader.
 *
 * Returns: (transfer full): the loader
 */
FirnDomLoader *
firn_dom_loader_new_for_file (GFile *file)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  return new_loader ((FirnDomRequest){ .file = g_object_ref (file) });
}

/**
 * firn_dom_loader_new_for_bytes:
 * @bytes: the document
 * @name: (nullable): what to call it in messages
 *
 * Makes a loader.
 *
 * Returns: (transfer full): the loader
 */
FirnDomLoader *
firn_dom_loader_new_for_bytes (GBytes *bytes, const char *name)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  return new_loader ((FirnDomRequest){ .bytes = g_bytes_ref (bytes), .name = g_strdup (name) });
}

/**
 * firn_dom_loader_new_for_stream:
 * @stream: the document; it is left open
 * @name: (nullable): what to call it in messages
 *
 * Makes a loader.
 *
 * Returns: (transfer full): the loader
 */
FirnDomLoader *
firn_dom_loader_new_for_stream (GInputStream *stream, const char *name)
{
  g_return_val_if_fail (G_IS_INPUT_STREAM (stream), NULL);

  return new_loader ((FirnDomRequest){ .stream = g_object_ref (stream), .name = g_strdup (name) });
}

#define IS_IDLE(loader) (FIRN_DOM_IS_LOADER (loader) && !(loader)->is_loading)

/**
 * firn_dom_loader_set_html:
 * @loader: a loader
 * @is_html: whether the source is HTML
 *
 * Chooses libxml2's HTML parser. Elements are then in no namespace, and what XML cannot hold is changed and
 * listed in the document's warnings.
 */
void
firn_dom_loader_set_html (FirnDomLoader *loader, gboolean is_html)
{
  g_return_if_fail (IS_IDLE (loader));

  loader->request.is_html = is_html;
}

/**
 * firn_dom_loader_set_resolver:
 * @loader: a loader
 * @resolver: (nullable) (scope notified) (closure user_data) (destroy destroy): the function, such as
 *   [func@resolve_local_file]
 * @user_data: (nullable): its data
 * @destroy: (nullable): releases the data
 *
 * Lets the document have an external DTD and external entities. Only the resolver reads them.
 */
void
firn_dom_loader_set_resolver (FirnDomLoader *loader,
                              FirnDomResolverFunc resolver,
                              gpointer user_data,
                              GDestroyNotify destroy)
{
  g_return_if_fail (IS_IDLE (loader));

  if (loader->destroy_resolver_data != NULL)
    loader->destroy_resolver_data (loader->request.resolver_data);

  loader->request.resolver = resolver;
  loader->request.resolver_data = user_data;
  loader->destroy_resolver_data = destroy;
}

static void
emit_progress (goffset n_read, goffset size, gpointer loader)
{
  g_signal_emit (loader, progress_signal, 0, (guint64) n_read, (guint64) size);
}

static FirnDomNode *
load (FirnDomLoader *loader, FirnDomRequest request, GCancellable *cancellable, GError **error)
{
  g_autoptr (FirnDomLoader) self = g_object_ref (loader);
  FirnDomNode *document;

  request.cancellable = cancellable;
  request.progress = emit_progress;
  request.progress_data = self;

  self->is_loading = TRUE;
  document = firn_dom_parse (&request, error);
  self->is_loading = FALSE;
  return document;
}

/**
 * firn_dom_loader_load:
 * @loader: a loader
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Parses the document, as [func@parse_stream] does.
 *
 * Returns: (transfer full): the document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_loader_load (FirnDomLoader *loader, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (IS_IDLE (loader), NULL);

  return load (loader, loader->request, cancellable, error);
}

/**
 * firn_dom_loader_load_records:
 * @loader: a loader
 * @name: the records' name; with no prefix, it stands for that local name in any namespace
 * @function: (scope call) (closure user_data): what to call with each
 * @user_data: (nullable): its data
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Reads a source of any size in flat memory. Each outermost element of that name becomes a tree of its own,
 * which declares the namespaces that were in scope. Nothing is built between them.
 *
 * Returns: `TRUE` if it came to the end, or @function stopped it
 */
gboolean
firn_dom_loader_load_records (FirnDomLoader *loader,
                              const char *name,
                              FirnDomRecordFunc function,
                              gpointer user_data,
                              GCancellable *cancellable,
                              GError **error)
{
  g_autoptr (FirnDomNode) document = NULL;
  FirnDomRequest request;

  g_return_val_if_fail (IS_IDLE (loader) && name != NULL && function != NULL, FALSE);

  if (!firn_dom_check_prefixed_name (name, error))
    return FALSE;

  request = loader->request;
  request.record_name = name;
  request.record_function = function;
  request.record_data = user_data;
  document = load (loader, request, cancellable, error);
  return document != NULL;
}

static void
post_progress (goffset n_read, goffset size, gpointer data)
{
  Progress *progress = data;

  __atomic_store_n (&progress->size, size, __ATOMIC_RELAXED);
  __atomic_store_n (&progress->n_read, n_read, __ATOMIC_RELEASE);
  g_source_set_ready_time (&progress->source, 0);
}

static gboolean
dispatch_progress (GSource *source, GSourceFunc callback, gpointer data)
{
  Progress *progress = (Progress *) source;
  guint64 n_read;

  g_source_set_ready_time (source, -1);
  n_read = __atomic_load_n (&progress->n_read, __ATOMIC_ACQUIRE);
  emit_progress ((goffset) n_read, (goffset) __atomic_load_n (&progress->size, __ATOMIC_RELAXED),
                 progress->loader);
  return G_SOURCE_CONTINUE;
}

static void
parse_on_worker (GTask *task, gpointer unused, gpointer progress, GCancellable *cancellable)
{
  FirnDomRequest request = ((Progress *) progress)->loader->request;
  GError *error = NULL;
  FirnDomNode *document;

  request.cancellable = cancellable;
  request.progress = post_progress;
  request.progress_data = progress;
  document = firn_dom_parse (&request, &error);
  firn_hand_over ();

  if (document != NULL)
    g_task_return_pointer (task, document, NULL);
  else
    g_task_return_error (task, error);
}

/* The worker's task may be freed on the worker. So it does not hold the loader, and the document leaves it here, whatever the caller does. */
static void
take_over (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GSource *progress = g_task_get_task_data (G_TASK (result));
  GError *error = NULL;
  FirnDomNode *document = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_source_get_ready_time (progress) >= 0)
    dispatch_progress (progress, NULL, NULL);
  g_source_destroy (progress);
  ((Progress *) progress)->loader->is_loading = FALSE;

  if (document != NULL && firn_claim (document))
    g_task_return_pointer (task, document, firn_object_unref);
  else
    g_task_return_error (task, error);
}

/**
 * firn_dom_loader_load_async:
 * @loader: a loader
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async) (closure user_data): what to call at the end
 * @user_data: (nullable): its data
 *
 * Parses the document on a worker thread, and then hands it to the calling one.
 */
void
firn_dom_loader_load_async (FirnDomLoader *loader,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  static GSourceFuncs functions = { .dispatch = dispatch_progress };
  g_autoptr (GTask) work = NULL;
  GSource *progress;
  GTask *task;

  g_return_if_fail (IS_IDLE (loader));

  loader->is_loading = TRUE;
  task = g_task_new (loader, cancellable, callback, user_data);
  g_task_set_source_tag (task, firn_dom_loader_load_async);

  progress = g_source_new (&functions, sizeof (Progress));
  ((Progress *) progress)->loader = loader;
  g_source_set_static_name (progress, "[firn-dom] progress");
  g_source_attach (progress, g_task_get_context (task));

  work = g_task_new (NULL, cancellable, take_over, task);
  g_task_set_check_cancellable (work, FALSE);
  g_task_set_task_data (work, progress, (GDestroyNotify) g_source_unref);
  g_task_run_in_thread (work, parse_on_worker);
}

/**
 * firn_dom_loader_load_finish:
 * @loader: a loader
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Ends [method@Loader.load_async].
 *
 * Returns: (transfer full): the document, or `NULL` on failure
 */
FirnDomNode *
firn_dom_loader_load_finish (FirnDomLoader *loader, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, loader), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

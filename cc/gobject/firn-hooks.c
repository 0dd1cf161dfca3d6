/* SPDX-License-Identifier: MIT */

/* Learning of a GObject's birth and death, by standing in front of its class's virtual functions.
 *
 * GLib's own notices come too late. Weak notifies and qdata tell of a death after dispose has run,
 * and a worker that drops a last reference would by then have been tearing down fields that the
 * collector was reading. A GWeakRef is cleared in time, but costs three times a whole entry.
 *
 * A function that chains up may reach an ancestor's hook, which has to know whose it is. So there
 * is a set of hooks for each depth in the type tree. */

#include "gobject/firn-hooks-private.h"

#include "gobject/firn-ledger-private.h"

static GObject *
construct (guint depth, GType gtype, guint n_properties, GObjectConstructParam *properties);
static void finish_construction (guint depth, GObject *object);
static void dispose (guint depth, GObject *object);
static void finalize (guint depth, GObject *object);

/* clang-format off */
#define FOR_EACH_DEPTH(X) \
  X (0)  X (1)  X (2)  X (3)  X (4)  X (5)  X (6)  X (7)  X (8)  X (9)  X (10) X (11) X (12) X (13) X (14) X (15) \
  X (16) X (17) X (18) X (19) X (20) X (21) X (22) X (23) X (24) X (25) X (26) X (27) X (28) X (29) X (30) X (31)

#define DEFINE_HOOKS(depth) \
  static GObject *constructor_##depth (GType t, guint n, GObjectConstructParam *p) { return construct (depth, t, n, p); } \
  static void constructed_##depth (GObject *object) { finish_construction (depth, object); } \
  static void dispose_##depth (GObject *object) { dispose (depth, object); } \
  static void finalize_##depth (GObject *object) { finalize (depth, object); }
#define LIST_HOOKS(depth) { constructor_##depth, constructed_##depth, dispose_##depth, finalize_##depth },

FOR_EACH_DEPTH (DEFINE_HOOKS)

static const FirnVirtuals hooks[] = { FOR_EACH_DEPTH (LIST_HOOKS) };
/* clang-format on */

static GMutex lock;
static GSList *unchecked_classes;

/* Whether the class has a hook there, its own or an ancestor's. */
static gboolean
is_hook (const FirnType *type, GCallback function)
{
  for (guint depth = 0; depth <= type->depth; depth++)
    if (function == (GCallback) hooks[depth].constructor ||
        function == (GCallback) hooks[depth].constructed ||
        function == (GCallback) hooks[depth].dispose ||
        function == (GCallback) hooks[depth].finalize)
      return TRUE;

  return FALSE;
}

#define INSTALL_HOOK(type, klass, name)                                 \
  if (!is_hook (type, (GCallback) (klass)->name))                       \
    {                                                                   \
      g_atomic_pointer_set (&(type)->hidden.name, (klass)->name);       \
      g_atomic_pointer_set (&(klass)->name, hooks[(type)->depth].name); \
    }

static gboolean
check_depth (const FirnType *type)
{
  if (type->depth < G_N_ELEMENTS (hooks))
    return TRUE;

  g_critical ("%s cannot be tracked: it is more than %zu classes deep", g_type_name (type->gtype),
              G_N_ELEMENTS (hooks));
  return FALSE;
}

/* The constructor is the hook that counts, since a subclass cannot fail to chain up to it. The
 * other is for a class that goes on to set a constructor of its own. */
void
firn_hooks_watch_births (GObjectClass *klass)
{
  FirnType *type = firn_type_get (G_OBJECT_CLASS_TYPE (klass));
  gboolean is_first = g_atomic_int_compare_and_exchange (&type->is_declared, FALSE, TRUE);

  /* A dynamic type that was unloaded would declare everything a second time. */
  if (is_first)
    g_type_class_ref (type->gtype);
  if (!check_depth (type))
    return;

  g_mutex_lock (&lock);
  INSTALL_HOOK (type, klass, constructor);
  INSTALL_HOOK (type, klass, constructed);
  if (is_first)
    unchecked_classes = g_slist_prepend (unchecked_classes, klass);
  g_mutex_unlock (&lock);
}

void
firn_hooks_check_classes (void)
{
  g_autoptr (GSList) classes = NULL;

  g_mutex_lock (&lock);
  classes = g_steal_pointer (&unchecked_classes);
  g_mutex_unlock (&lock);

  for (GSList *link = classes; link != NULL; link = link->next)
    {
      GType gtype = G_OBJECT_CLASS_TYPE (link->data);
      const FirnType *type = firn_type_get (gtype);
      g_autoptr (GTypeClass) finished = g_type_class_ref (gtype);
      const GObjectClass *klass = G_OBJECT_CLASS (finished);

      if (!is_hook (type, (GCallback) klass->constructor) &&
          !is_hook (type, (GCallback) klass->constructed))
        g_critical ("%s is not tracked: its class_init sets both constructor and constructed after "
                    "its last "
                    "declaration to Firn. Move a declaration below them.",
                    g_type_name (gtype));
    }
}

/* While an ancestor's instance_init runs, an object seems to be of that class, and may be tracked as
 * one. So subclasses that have copied a function before it was hooked must have the hook too. */
static void
pass_hooks_down_locked (const FirnType *type, const GObjectClass *hooked)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (GType));

  g_array_append_val (pending, type->gtype);
  for (guint i = 0; i < pending->len; i++)
    {
      GObjectClass *klass = g_type_class_peek (g_array_index (pending, GType, i));
      guint n_children = 0;
      g_autofree GType *children =
          klass != NULL ? g_type_children (G_OBJECT_CLASS_TYPE (klass), &n_children) : NULL;

      if (klass != NULL && klass->dispose == type->hidden.dispose)
        g_atomic_pointer_set (&klass->dispose, hooked->dispose);
      if (klass != NULL && klass->finalize == type->hidden.finalize)
        g_atomic_pointer_set (&klass->finalize, hooked->finalize);

      g_array_append_vals (pending, children, n_children);
    }
}

gboolean
firn_hooks_watch_deaths (FirnType *type)
{
  GObjectClass *klass;

  if (G_LIKELY (g_atomic_int_get (&type->is_watched)))
    return TRUE;
  if (!check_depth (type))
    return FALSE;

  klass = g_type_class_ref (type->gtype);

  g_mutex_lock (&lock);
  INSTALL_HOOK (type, klass, dispose);
  INSTALL_HOOK (type, klass, finalize);
  if (type->depth > 0)
    pass_hooks_down_locked (type, klass);
  g_atomic_int_set (&type->is_watched, TRUE);
  g_mutex_unlock (&lock);

  return TRUE;
}

static FirnType *
get_ancestor (FirnType *type, guint depth)
{
  while (type->depth > depth)
    type = type->parent;

  return type;
}

#define GET_HIDDEN(type, depth, name) \
  g_atomic_pointer_get (&get_ancestor (type, depth)->hidden.name)

static void
track (GObject *object)
{
  FirnRegistryGuard guard;

  if (!firn_registry_is_collecting_thread ())
    return;

  guard = firn_registry_lock_to_track ();
  firn_registry_suspect (object);
  firn_registry_unlock (guard);
}

static void
retire_second_hook (FirnType *type)
{
  GObjectClass *klass = g_type_class_peek (type->gtype);

  g_mutex_lock (&lock);
  if (type->depth < G_N_ELEMENTS (hooks) && klass->constructed == hooks[type->depth].constructed)
    g_atomic_pointer_set (&klass->constructed, type->hidden.constructed);
  g_atomic_int_set (&type->is_tracked_by_constructor, TRUE);
  g_mutex_unlock (&lock);
}

static GObject *
construct (guint depth, GType gtype, guint n_properties, GObjectConstructParam *properties)
{
  FirnType *type = firn_type_get (gtype);
  GObject *object = GET_HIDDEN (type, depth, constructor) (gtype, n_properties, properties);

  if (G_UNLIKELY (!g_atomic_int_get (&type->is_tracked_by_constructor)))
    retire_second_hook (type);
  if (object != NULL)
    track (object);

  return object;
}

static void
finish_construction (guint depth, GObject *object)
{
  FirnType *type = firn_type_get (G_OBJECT_TYPE (object));

  if (!g_atomic_int_get (&type->is_tracked_by_constructor))
    track (object);

  GET_HIDDEN (type, depth, constructed) (object);
}

/* An object may have been tracked as any ancestor whose instance_init runs code of the program's,
 * which GObject's own does not. So its hooks, through which every object in the process may pass,
 * let most by. */
static gboolean
may_be_tracked (const FirnType *type)
{
  while (!g_atomic_int_get (&type->is_watched) && type->depth > 1)
    type = type->parent;

  return g_atomic_int_get (&type->is_watched);
}

/* Teardown code leaves fields dangling, its holders' as well as its own, so nothing is collected
 * from a main loop that it runs. */
static void
call_inhibited (void (*function) (GObject *object), GObject *object)
{
  FirnCollector *collector = firn_collector_peek ();

  if (collector == NULL)
    {
      function (object);
      return;
    }

  collector->schedule.n_inhibitors++;
  collector->schedule.n_teardowns++;
  function (object);
  collector->schedule.n_teardowns--;
  collector->schedule.n_inhibitors--;
}

static void
dispose (guint depth, GObject *object)
{
  FirnType *type = firn_type_get (G_OBJECT_TYPE (object));
  gboolean is_hidden = !firn_registry_is_only_collecting_thread () && may_be_tracked (type) &&
                       firn_ledger_hide_from_owner (object);

  call_inhibited (GET_HIDDEN (type, depth, dispose), object);

  /* With one reference left it is about to be finalized, and stays hidden until then. */
  if (is_hidden && g_atomic_int_get (&object->ref_count) > 1)
    firn_ledger_show (object);
}

static void
finalize (guint depth, GObject *object)
{
  FirnType *type = firn_type_get (G_OBJECT_TYPE (object));

  if (may_be_tracked (type))
    {
      FirnRegistryGuard guard = firn_registry_lock ();

      firn_registry_forget (object);
      firn_ledger_close (object);
      firn_registry_unlock (guard);
    }

  call_inhibited (GET_HIDDEN (type, depth, finalize), object);
}

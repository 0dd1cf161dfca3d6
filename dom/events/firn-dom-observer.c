/* SPDX-License-Identifier: MIT */

#include "events/firn-dom-mutation-private.h"
#include "events/firn-dom-watch-private.h"

/**
 * FirnDomObserver:
 *
 * Records edits, and reports them from the main loop. The nodes that it observes hold it, and it holds none
 * but those in its records. It is a native object.
 */
struct _FirnDomObserver
{
  FirnDomCallback callback;
  GPtrArray *records;
  GQueue registrations; /* not counted */
  GMainContext *context;
  GSource *delivery;   /* it holds the observer until it is destroyed */
  guint64 last_change; /* so that one that it sees from two nodes is recorded once */
};

typedef struct
{
  FirnDomWatch watch;
  GList link;
} FirnDomRegistration;

G_DEFINE_BOXED_TYPE (FirnDomObserver, firn_dom_observer, firn_object_ref, firn_object_unref)

static const FirnClass *observer_get_class (void);

FIRN_IMPLEMENT_CLASS (FirnDomObserver,
                      observer,
                      FIRN_PARENT (firn_dom_callback),
                      FIRN_PTR_ARRAY (records),
                      FIRN_OWNED (context, g_main_context_unref),
                      FIRN_OWNED (delivery, g_source_unref))

static FirnDomObserver *
get_observer (const FirnDomWatch *watch)
{
  return watch->callback->base.klass == observer_get_class () ? (FirnDomObserver *) watch->callback
                                                              : NULL;
}

static void
leave_observer (FirnDomRegistration *self)
{
  if (g_steal_pointer (&self->link.data) != NULL)
    g_queue_unlink (&get_observer (&self->watch)->registrations, &self->link);
}

static char *
dup_label (FirnDomRegistration *self)
{
  return g_strdup ("an observer");
}

FIRN_DEFINE_CLASS (FirnDomRegistration,
                   registration,
                   FIRN_LABEL (dup_label),
                   FIRN_PARENT (firn_dom_watch),
                   FIRN_FINALIZE (leave_observer))

/**
 * firn_dom_observer_new:
 * @function: (scope notified) (closure user_data) (destroy destroy): the function to call
 * @user_data: (nullable): its data
 * @destroy: (nullable): releases the data, and makes an edge of it as for [method@Node.add_event_listener]
 *
 * Makes an observer, which is called from the thread's default main context. This is a safe point.
 *
 * Returns: (transfer full): the observer
 */
FirnDomObserver *
firn_dom_observer_new (FirnDomObserverFunc function, gpointer user_data, GDestroyNotify destroy)
{
  FirnDomObserver *self;

  g_return_val_if_fail (function != NULL, NULL);

  self = firn_dom_callback_alloc (observer_get_class (), sizeof *self, G_CALLBACK (function),
                                  user_data, destroy);
  self->context = g_main_context_ref_thread_default ();
  return self;
}

static FirnDomWatch *
ensure_registration (FirnDomObserver *self, FirnDomNode *node)
{
  FirnDomRegistration *registration;

  for (FirnDomWatch *watch = firn_dom_first_watch (node); watch != NULL; watch = watch->next)
    if (watch->callback == &self->callback)
      return watch;

  registration = registration_new ();
  registration->watch.callback = firn_ref (&self->callback);
  registration->link.data = registration;
  g_queue_push_tail_link (&self->registrations, &registration->link);
  firn_dom_watch_attach (&registration->watch, node);
  return &registration->watch;
}

/**
 * firn_dom_observer_observe:
 * @observer: an observer
 * @node: a node
 * @flags: what to record, in place of any earlier choice for this node
 *
 * Observes a node, beside any others. This is a safe point.
 */
void
firn_dom_observer_observe (FirnDomObserver *observer, FirnDomNode *node, FirnDomObserveFlags flags)
{
  FirnInhibitor *inhibitor;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (observer));
  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (node));
  g_return_if_fail ((flags & ~(FIRN_DOM_OBSERVE_SUBTREE | FIRN_DOM_OBSERVE_OLD_VALUE)) != 0);

  inhibitor = firn_dom_begin_edit (node);
  ensure_registration (observer, node)->flags = flags;
  node->annex->observed |= FIRN_DOM_OBSERVED;
  if ((flags & FIRN_DOM_OBSERVE_SUBTREE) != 0 && node->type != FIRN_DOM_NODE_DOCUMENT)
    node->annex->observed |= FIRN_DOM_OBSERVED_WITHIN;

  node->annex->tree->observed |= node->annex->observed;
  firn_dom_end_edit (node, inhibitor);
}

/**
 * firn_dom_observer_take_records:
 * @observer: an observer
 *
 * Takes the records that the observer has not been called with. A program with no main loop calls this.
 *
 * Returns: (transfer container) (element-type FirnDomMutation): the records, in order
 */
GPtrArray *
firn_dom_observer_take_records (FirnDomObserver *observer)
{
  GPtrArray *records;

  g_return_val_if_fail (FIRN_DOM_IS_THIS_THREADS (observer), NULL);

  records = g_steal_pointer (&observer->records);
  if (observer->delivery != NULL)
    g_source_destroy (observer->delivery);
  g_clear_pointer (&observer->delivery, g_source_unref);
  return records != NULL ? records : g_ptr_array_new ();
}

/**
 * firn_dom_observer_disconnect:
 * @observer: an observer
 *
 * Stops observing all nodes, and drops the records that are waiting. This is a safe point.
 */
void
firn_dom_observer_disconnect (FirnDomObserver *observer)
{
  FirnInhibitor *inhibitor;

  g_return_if_fail (FIRN_DOM_IS_THIS_THREADS (observer));

  inhibitor = firn_inhibit ();
  while (observer->registrations.head != NULL)
    {
      FirnDomRegistration *registration = observer->registrations.head->data;

      leave_observer (registration);
      firn_dom_watch_detach (&registration->watch);
    }

  g_ptr_array_unref (firn_dom_observer_take_records (observer));
  firn_inhibitor_release (inhibitor);
}

static gboolean
deliver (gpointer data)
{
  FirnDomObserver *self = data;
  g_autoptr (GPtrArray) records = NULL;

  /* A worker with no context of its own has to take its records itself. */
  if (!firn_claim (self))
    return G_SOURCE_REMOVE;

  /* The source holds the observer until this returns. */
  records = firn_dom_observer_take_records (self);
  if (firn_dom_callback_enter (&self->callback))
    {
      ((FirnDomObserverFunc) self->callback.function) (self, records, self->callback.data);
      firn_dom_callback_leave (&self->callback);
    }

  return G_SOURCE_REMOVE;
}

static void
add_record (FirnDomObserver *self, const FirnDomChange *change)
{
  if (self->records == NULL)
    self->records = g_ptr_array_new_with_free_func (firn_object_unref);
  g_ptr_array_add (self->records, firn_dom_mutation_new (change));

  if (self->delivery != NULL)
    return;

  self->delivery = g_idle_source_new ();
  g_source_set_priority (self->delivery, G_PRIORITY_DEFAULT);
  g_source_set_static_name (self->delivery, "[firn-dom] mutations");
  g_source_set_callback (self->delivery, deliver, firn_ref (self), firn_object_unref);
  g_source_attach (self->delivery, self->context);
}

static void
tell_observers (FirnDomNode *node, const FirnDomChange *change, guint wanted, guint64 serial)
{
  if (node != change->target)
    wanted |= FIRN_DOM_OBSERVE_SUBTREE;

  for (FirnDomWatch *watch = firn_dom_first_watch (node); watch != NULL; watch = watch->next)
    {
      FirnDomObserver *self = get_observer (watch);

      if (self == NULL || (watch->flags & wanted) != wanted || self->callback.function == NULL)
        continue;

      if (self->last_change != serial)
        add_record (self, change);
      if ((watch->flags & FIRN_DOM_OBSERVE_OLD_VALUE) != 0)
        firn_dom_mutation_keep_old_value (self->records->pdata[self->records->len - 1], change);

      self->last_change = serial;
    }
}

/* Where only the document is observed as a subtree, the depth of the target costs nothing. */
static void
note_change (const FirnDomChange *change, FirnDomObserveFlags wanted)
{
  static guint64 n_changes;
  const FirnDomTree *tree = firn_dom_tree_of (change->target);
  gboolean climbs = (tree->observed & FIRN_DOM_OBSERVED_WITHIN) != 0;
  guint64 serial = __atomic_add_fetch (&n_changes, 1, __ATOMIC_RELAXED);

  for (FirnDomNode *node = change->target; node != NULL;
       node = climbs || node->parent == NULL ? node->parent : tree->root)
    tell_observers (node, change, wanted, serial);
}

void
firn_dom_note_child_change (FirnDomNode *child, gboolean is_added)
{
  note_change (
      &(FirnDomChange){ .kind = is_added ? FIRN_DOM_MUTATION_ADDED : FIRN_DOM_MUTATION_REMOVED,
                        .target = child->parent,
                        .child = child },
      FIRN_DOM_OBSERVE_CHILD_LIST);
}

void
firn_dom_note_value_change (FirnDomNode *node, const FirnDomName *attribute, const char *old_value)
{
  note_change (&(FirnDomChange){ .kind = attribute != NULL ? FIRN_DOM_MUTATION_ATTRIBUTE
                                                           : FIRN_DOM_MUTATION_CHARACTER_DATA,
                                 .target = node,
                                 .attribute = attribute,
                                 .old_value = old_value },
               attribute != NULL ? FIRN_DOM_OBSERVE_ATTRIBUTES : FIRN_DOM_OBSERVE_CHARACTER_DATA);
}

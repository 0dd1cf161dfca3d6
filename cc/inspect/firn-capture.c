/* SPDX-License-Identifier: MIT */

/* The counted side of a snapshot. */

#include "inspect/firn-capture-private.h"

#include "collector/firn-purple-private.h"
#include "collector/firn-releases-private.h"
#include "gobject/firn-registry-private.h"
#include "object/firn-extras-private.h"

/* An object whose edges are being listed as those of a node: that node's own, or its plumbing. */
typedef struct
{
  FirnObject *object;
  FirnSnapshotEdge name; /* for all of them, unless it has none */
} Stop;

typedef struct
{
  FirnCapture *capture;
  guint holder;
  Stop stop;
  GArray *stops;
} Visit;

static gconstpointer
get_address (const FirnObject *object)
{
  return firn_object_has_trait (object, FIRN_TRAIT_STAND_IN) ? firn_entry_get_address (object)
                                                             : object;
}

/* A whole snapshot has the dead that are yet to be freed, since they still hold what they did. */
static gboolean
can_be_read (const FirnCapture *capture, const FirnObject *object)
{
  guint32 deaths = object->state & (FIRN_STATE_SNOW_WHITE | FIRN_STATE_FINALIZED);

  if (!firn_object_is_owned_by (object, capture->collector) || firn_cell_is_free (object) ||
      firn_object_has_trait (object, FIRN_TRAIT_TRACED))
    return FALSE;
  if (!firn_object_is_held (object))
    return capture->is_whole && deaths == FIRN_STATE_SNOW_WHITE &&
           !firn_object_has_trait (object, FIRN_TRAIT_PART);

  return get_address (object) != NULL &&
         (capture->is_whole || firn_traits_are_safe (capture->collector, object->klass->traits));
}

static guint64
measure (FirnCollector *collector, FirnObject *object)
{
  guint64 cost = (object->state & FIRN_STATE_EXTRAS) != 0
                     ? firn_extras_get (collector, object)->cost.bytes
                     : 0;

  if (object->klass->participant == &firn_gobject_participant)
    return cost + firn_measure_instance (G_OBJECT_TYPE (get_address (object)));

  return cost + (object->klass->participant == NULL
                     ? ((FirnSlab *) firn_inline_get_slab (object))->cell_size
                     : 0);
}

static const char *
get_label (FirnCapture *capture, FirnObject *object)
{
  g_autofree char *label = object->klass->dup_label != NULL && firn_object_is_held (object)
                               ? object->klass->dup_label (object)
                               : NULL;

  return firn_snapshot_intern (capture->snapshot, label);
}

guint
firn_capture_add_node (FirnCapture *capture, FirnSnapshotNode node)
{
  GArray *nodes = capture->snapshot->nodes;

  node.type = firn_snapshot_intern (capture->snapshot, node.type);
  g_array_append_val (nodes, node);
  g_hash_table_insert (capture->positions, GSIZE_TO_POINTER (node.address),
                       GUINT_TO_POINTER (nodes->len));
  return nodes->len - 1;
}

guint
firn_capture_ensure_object (FirnCapture *capture, FirnObject *object)
{
  guint position = firn_capture_find (capture, get_address (object));
  FirnSnapshotNode node = { .address = (guintptr) get_address (object), .object = object };

  if (position != FIRN_NO_NODE || !can_be_read (capture, object))
    return position;

  node.kind = object->klass->participant != NULL ? FIRN_SNAPSHOT_THING : FIRN_SNAPSHOT_NATIVE;
  node.flags = (object->state & FIRN_STATE_PURPLE) != 0 ? FIRN_SNAPSHOT_PURPLE : 0;
  node.size =
      firn_object_has_trait (object, FIRN_TRAIT_PART) ? 0 : measure (capture->collector, object);
  node.type = firn_node_get_name (object);
  node.label = get_label (capture, object);

  if (object->klass->participant == &firn_gobject_participant)
    {
      node.kind = FIRN_SNAPSHOT_GOBJECT;
      node.type = G_OBJECT_TYPE_NAME (get_address (object));
      node.flags |= firn_type_may_have_edges (firn_entry_get_class (object)->type)
                        ? 0
                        : FIRN_SNAPSHOT_DECLARES_NOTHING;
    }

  return firn_capture_add_node (capture, node);
}

static gboolean
can_be_folded (const FirnCapture *capture, const FirnObject *object)
{
  return object->klass->is_plumbing && firn_object_read_count (capture->collector, object) == 1 &&
         firn_capture_find (capture, object) == FIRN_NO_NODE;
}

static FirnSnapshotEdge
name_edge (const Visit *visit, const char *name, FirnEdgeFlags flags)
{
  FirnSnapshotEdge edge = visit->stop.name;

  if (edge.name == NULL)
    {
      edge.name = firn_snapshot_intern (visit->capture->snapshot, name != NULL ? name : "?");
      edge.kind = (flags & FIRN_EDGE_SIGNAL) != 0  ? FIRN_SNAPSHOT_HANDLER
                  : (flags & FIRN_EDGE_DATA) != 0  ? FIRN_SNAPSHOT_DATA
                  : (flags & FIRN_EDGE_OWNER) != 0 ? FIRN_SNAPSHOT_OWNER
                                                   : FIRN_SNAPSHOT_FIELD;
    }

  edge.holder = visit->holder;
  return edge;
}

static void
add_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Visit *visit = data;
  FirnCapture *capture = visit->capture;
  FirnSnapshotEdge edge;

  if (!can_be_read (capture, target) || !firn_object_is_held (target))
    return;

  edge = name_edge (visit, name, flags);
  if (can_be_folded (capture, target) && g_hash_table_add (capture->folded, target))
    {
      const char *label = get_label (capture, target);

      firn_snapshot_get_node (capture->snapshot, visit->holder)->size +=
          measure (capture->collector, target);
      firn_snapshot_get_node (capture->snapshot, visit->holder)->n_folded += label != NULL;
      g_array_append_vals (
          visit->stops,
          &(Stop){ target, label != NULL
                               ? (FirnSnapshotEdge){ .kind = FIRN_SNAPSHOT_PHRASE, .name = label }
                               : edge },
          1);
      return;
    }

  edge.target = firn_capture_ensure_object (capture, target);
  firn_snapshot_get_node (capture->snapshot, edge.target)->n_undeclared--;
  firn_snapshot_add_edge (capture->snapshot, edge);
}

static void
visit_stop (Visit *visit)
{
  gconstpointer cell = g_hash_table_lookup (visit->capture->handles, visit->stop.object);

  firn_edges_visit (visit->capture->collector, visit->stop.object, add_edge, visit);
  if (cell != NULL)
    {
      FirnSnapshotEdge edge = name_edge (visit, "cell", FIRN_EDGE_DEFAULT);

      edge.target = firn_capture_find (visit->capture, cell);
      firn_snapshot_add_edge (visit->capture->snapshot, edge);
    }
}

static void
visit_new_nodes (FirnCapture *capture)
{
  g_autoptr (GArray) stops = g_array_new (FALSE, FALSE, sizeof (Stop));

  for (; capture->n_visited < capture->snapshot->nodes->len; capture->n_visited++)
    {
      Visit visit = {
        capture,
        capture->n_visited,
        { .object = firn_snapshot_get_node (capture->snapshot, capture->n_visited)->object },
        stops
      };

      if (visit.stop.object != NULL)
        visit_stop (&visit);

      while (stops->len > 0)
        {
          visit.stop = g_array_index (stops, Stop, stops->len - 1);
          g_array_set_size (stops, stops->len - 1);
          visit_stop (&visit);
        }
    }
}

static void
add_part (FirnCapture *capture, FirnObject *part)
{
  FirnObject *whole = firn_object_get_whole (part);
  guint owner = whole != NULL ? firn_capture_ensure_object (capture, whole) : FIRN_NO_NODE;

  if (owner == FIRN_NO_NODE)
    return;

  firn_snapshot_get_node (capture->snapshot, owner)->size += measure (capture->collector, part);
  firn_snapshot_get_node (capture->snapshot, owner)->n_parts++;
}

static void
note_edge (gpointer has_edges, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  *(gboolean *) has_edges = TRUE;
}

static gboolean
holds_anything (const FirnCapture *capture, FirnObject *object)
{
  gboolean has_edges = g_hash_table_contains (capture->handles, object);

  if (!has_edges && can_be_read (capture, object))
    firn_edges_visit (capture->collector, object, note_edge, &has_edges);

  return has_edges;
}

/* Last of all, since a traverse callback may have a reference of its own while it reports one. */
static void
add_counts (FirnCapture *capture)
{
  for (guint i = 0; i < capture->snapshot->nodes->len; i++)
    {
      FirnSnapshotNode *node = firn_snapshot_get_node (capture->snapshot, i);

      if (node->object != NULL)
        node->n_undeclared += (gint64) firn_node_get_count (capture->collector, node->object);
    }
}

/* Plumbing comes last, and only that which no declared edge leads to. */
static void
add_objects (FirnCapture *capture)
{
  g_autoptr (GPtrArray) plumbing = g_ptr_array_new ();

  for (FirnHeapCursor at = firn_heap_begin (&capture->collector->heap); at.slab_link != NULL;
       firn_heap_cursor_advance (&at, 1))
    {
      FirnObject *object = firn_slab_get_cell (at.slab_link->data, at.position);

      if (firn_cell_is_free (object))
        continue;

      if (capture->is_whole && firn_object_has_trait (object, FIRN_TRAIT_PART))
        add_part (capture, object);
      if (object->klass->is_plumbing)
        g_ptr_array_add (plumbing, object);
      else if (capture->is_whole || (object->state & FIRN_STATE_LEAF) == 0)
        firn_capture_ensure_object (capture, object);
    }

  visit_new_nodes (capture);
  for (guint i = 0; i < plumbing->len; i++)
    if (!g_hash_table_contains (capture->folded, plumbing->pdata[i]) &&
        holds_anything (capture, plumbing->pdata[i]))
      {
        firn_capture_ensure_object (capture, plumbing->pdata[i]);
        visit_new_nodes (capture);
      }

  add_counts (capture);
}

static void
discount (gpointer address, gpointer data)
{
  FirnCapture *capture = data;
  guint position = firn_capture_find (capture, address);

  if (position != FIRN_NO_NODE)
    firn_snapshot_get_node (capture->snapshot, position)->n_undeclared--;
}

/* The collector will let go of these by itself. */
static void
discount_own_references (FirnCapture *capture)
{
  FirnCollector *collector = capture->collector;
  const FirnVector *stacks[] = { &collector->kept, &collector->resting };

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    for (guint32 j = 0; j < stacks[i]->length; j++)
      discount (*firn_vector_at (stacks[i], gpointer, j), capture);

  firn_releases_for_each (collector, discount, capture);
  firn_thread_for_each_forwarded (collector, discount, capture);
}

static void
add_asked (FirnCapture *capture, gconstpointer asked)
{
  FirnObject *object = firn_stand_in_find (capture->collector, asked);

  if (object == NULL)
    object = firn_is_native (asked) ? (FirnObject *) asked
                                    : firn_registry_meet (capture->collector, (GObject *) asked,
                                                          "that is asked about");
  if (object != NULL && firn_object_is_owned_by (object, capture->collector))
    firn_capture_ensure_object (capture, object);
}

static void
name_roots (FirnSnapshot *snapshot)
{
  for (guint i = 0; i < snapshot->nodes->len; i++)
    {
      FirnSnapshotNode *node = firn_snapshot_get_node (snapshot, i);

      if (node->kind == FIRN_SNAPSHOT_GOBJECT && node->n_undeclared > 0)
        node->note =
            firn_snapshot_intern (snapshot, firn_name_root (GSIZE_TO_POINTER (node->address)));
    }
}

static void
forget_visitors (FirnCapture *capture)
{
  g_autoptr (GPtrArray) visitors = g_steal_pointer (&capture->collector->gobjects.visitors);

  for (guint i = 0; i < visitors->len; i++)
    {
      guint position = firn_capture_find (capture, visitors->pdata[i]);

      firn_registry_forget (visitors->pdata[i]);
      if (position == FIRN_NO_NODE)
        continue;

      firn_snapshot_get_node (capture->snapshot, position)->flags |= FIRN_SNAPSHOT_UNTRACKED;
      firn_snapshot_get_node (capture->snapshot, position)->object = NULL;
    }
}

static void
add_everything (FirnCapture *capture, gconstpointer asked)
{
  gboolean is_cell = asked != NULL && firn_is_cell (asked);

  capture->collector->gobjects.visitors = g_ptr_array_new ();
  if (asked != NULL && !is_cell)
    add_asked (capture, asked);

  firn_capture_cells (capture, is_cell ? asked : NULL);
  add_objects (capture);
  discount_own_references (capture);
  name_roots (capture->snapshot);
  firn_capture_guesses (capture);
  forget_visitors (capture);
}

static FirnSnapshot *
take (FirnCollector *collector, gboolean is_whole, gconstpointer asked)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) handles = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) folded = g_hash_table_new (NULL, NULL);
  FirnCapture capture = {
    collector, firn_snapshot_new (), is_whole, positions, handles, folded, 0
  };
  FirnRegistryGuard guard;

  /* A label function may allocate, and a roots function may wait for a thread that wants the lock. */
  collector->schedule.n_inhibitors++;
  if (is_whole)
    firn_gather_cell_roots ();

  guard = firn_registry_lock ();
  if (is_whole)
    add_everything (&capture, asked);
  else
    add_objects (&capture);

  firn_registry_unlock (guard);
  collector->schedule.n_inhibitors--;
  firn_snapshot_finish (capture.snapshot);
  return capture.snapshot;
}

/* Only what may be on a cycle of counted objects, and can be read at the present safe point. */
FirnSnapshot *
firn_capture_counted (FirnCollector *collector)
{
  firn_registry_let_go (collector);
  return take (collector, FALSE, NULL);
}

/* Both heaps, with the GObjects that are not tracked but are held or pointed to. */
FirnSnapshot *
firn_capture_whole (gconstpointer asked)
{
  return take (firn_collector_get (), TRUE, asked);
}

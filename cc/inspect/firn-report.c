/* SPDX-License-Identifier: MIT */

/* The report-only mode. It works from a snapshot, since with nothing freed a collection would never
 * get to the garbage that other garbage holds. */

#include "inspect/firn-report-private.h"

#include "inspect/firn-capture-private.h"
#include "object/firn-extras-private.h"
#include "scheduler/firn-thread-private.h"

typedef FirnSnapshotGroup Group;

static FirnSnapshotNode *
get_member (const Group *group, guint position)
{
  return firn_snapshot_get_node (group->snapshot, group->members[position]);
}

static void
append_undeclared (GString *text, const Group *group)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < group->size; i++)
    {
      const FirnSnapshotNode *node = get_member (group, i);

      if (node->n_undeclared < 0)
        g_ptr_array_add (
            lines, g_strdup_printf ("  %s %p has more edges than references: one of those is false",
                                    node->type, (void *) (guintptr) node->address));
      else if (node->n_undeclared > 0)
        g_ptr_array_add (lines,
                         g_strdup_printf ("  %s %p has %" G_GINT64_FORMAT " undeclared reference%s",
                                          node->type, (void *) (guintptr) node->address,
                                          node->n_undeclared, node->n_undeclared == 1 ? "" : "s"));
    }

  firn_describe_lines (text, lines);
}

/* A cycle with an undeclared edge in it looks like an object that is held and holds others. */
static GString *
describe_shape (const Group *group, FirnReportMode verdict)
{
  g_autoptr (GPtrArray) within = firn_describe_group_edges (group, TRUE);
  g_autoptr (GPtrArray) outward = within->len == 0 && verdict == FIRN_REPORT_HELD
                                      ? firn_describe_group_edges (group, FALSE)
                                      : NULL;
  GString *text;

  if (within->len == 0 && (outward == NULL || outward->len == 0))
    return NULL;

  text = g_string_new ("Held object, on no declared cycle:");
  if (within->len > 0)
    g_string_printf (text,
                     "%s cycle of %u object%s:", verdict == FIRN_REPORT_HELD ? "Held" : "Garbage",
                     group->size, group->size == 1 ? "" : "s");

  firn_describe_lines (text, within->len > 0 ? within : outward);
  return text;
}

typedef struct
{
  GString *text;
  guint n_more;
} Message;

/* Groups of one shape share a message. */
typedef struct
{
  GArray *in_order;
  GHashTable *by_shape; /* positions */
} Messages;

static void
add_message (FirnCollector *collector,
             const Group *group,
             FirnReportMode verdict,
             Messages *messages)
{
  gboolean is_new = FALSE;
  gpointer position;
  GString *text;

  for (guint i = 0; i < group->size; i++)
    {
      FirnObject *member = get_member (group, i)->object;

      is_new |= (member->state & FIRN_STATE_EXTRAS) == 0 ||
                firn_extras_get (collector, member)->reported_as != verdict;
    }

  text = is_new ? describe_shape (group, verdict) : NULL;
  if (text == NULL)
    return;

  for (guint i = 0; i < group->size; i++)
    firn_extras_ensure (collector, get_member (group, i)->object)->reported_as = verdict;

  if (g_hash_table_lookup_extended (messages->by_shape, text->str, NULL, &position))
    {
      g_array_index (messages->in_order, Message, GPOINTER_TO_UINT (position)).n_more++;
      g_string_free (text, TRUE);
      return;
    }

  g_hash_table_insert (messages->by_shape, g_strdup (text->str),
                       GUINT_TO_POINTER (messages->in_order->len));
  append_undeclared (text, group);
  g_array_append_vals (messages->in_order, &(Message){ text, 0 }, 1);
}

static void
log_message (const Message *message)
{
  g_autoptr (GString) text = message->text;

  if (message->n_more > 0)
    g_string_append_printf (text, "\n  and %u more of this shape", message->n_more);

  g_message ("%s", text->str);
}

static gboolean
has_undeclared_references (const Group *group)
{
  for (guint i = 0; i < group->size; i++)
    if (get_member (group, i)->n_undeclared != 0)
      return TRUE;

  return FALSE;
}

static void
mark_targets (const Group *group, gboolean *is_reached)
{
  for (guint i = 0; i < group->size; i++)
    for (guint j = get_member (group, i)->first_edge; j < get_member (group, i)->end_edge; j++)
      is_reached[firn_snapshot_get_node (group->snapshot,
                                         firn_snapshot_get_edge (group->snapshot, j)->target)
                     ->group] = TRUE;
}

void
firn_report_cycles (FirnCollector *collector)
{
  g_autoptr (FirnSnapshot) snapshot = firn_capture_counted (collector);
  g_autoptr (GArray) in_order = g_array_new (FALSE, FALSE, sizeof (Message));
  g_autoptr (GHashTable) by_shape = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Messages messages = { in_order, by_shape };
  g_autofree gboolean *is_reached = NULL; /* from a live group */

  firn_snapshot_find_groups (snapshot);
  is_reached = g_new0 (gboolean, snapshot->n_groups);

  for (Group group = { 0 }; firn_snapshot_next_group (snapshot, &group);)
    {
      gboolean is_held = has_undeclared_references (&group);

      if (!is_reached[group.number] && (!is_held || collector->report_mode == FIRN_REPORT_HELD))
        add_message (collector, &group, is_held ? FIRN_REPORT_HELD : FIRN_REPORT_GARBAGE,
                     &messages);
      if (is_reached[group.number] || is_held)
        mark_targets (&group, is_reached);
    }

  /* A log handler may change the graph, so none is called until the snapshot is done with. */
  for (guint i = 0; i < in_order->len; i++)
    log_message (&g_array_index (in_order, Message, i));
}

/**
 * firn_set_report_mode:
 * @mode: what to do with cycles
 *
 * Has the calling thread's collector log cycles in place of freeing them, or free them again.
 * Each full collection logs those that are new, as messages in the domain `Firn`, in one pause.
 * `FIRN_DEBUG=report` and `FIRN_DEBUG=report-held` set the mode from outside.
 */
void
firn_set_report_mode (FirnReportMode mode)
{
  g_return_if_fail ((guint) mode <= FIRN_REPORT_HELD);

  firn_collector_get ()->report_mode = mode;
  firn_request_collection (FIRN_COLLECTION_FULL);
}

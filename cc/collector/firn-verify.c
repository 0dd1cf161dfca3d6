/* SPDX-License-Identifier: MIT */

#include "collector/firn-verify-private.h"

#include "object/firn-edges-private.h"
#include "object/firn-stand-in-private.h"

/* Each chance to verify pays for this many objects. */
#define OBJECTS_PER_CHANCE 32

typedef struct
{
  FirnCollector *collector;
  FirnObject *holder;
  GHashTable *n_edges; /* by target */
  gboolean failed;
} Audit;

static void
audit_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Audit *audit = data;
  gboolean is_freed = firn_cell_is_free (target);
  gsize n_edges = GPOINTER_TO_SIZE (g_hash_table_lookup (audit->n_edges, target)) + 1;
  guint64 count;

  if (audit->failed || !firn_object_is_owned_by (target, audit->collector) ||
      (!is_freed && firn_object_has_trait (target, FIRN_TRAIT_UNCOUNTED)))
    return;

  g_hash_table_insert (audit->n_edges, target, GSIZE_TO_POINTER (n_edges));
  count = is_freed ? 0 : firn_node_get_count (audit->collector, target);
  if (n_edges <= count)
    return;

  audit->failed = TRUE;
  g_critical ("%s.%s is reported edge number %zu to %s %p, whose count is %" G_GUINT64_FORMAT
              ": a declared field is dangling or does not own its reference",
              firn_node_get_name (audit->holder), name, n_edges,
              is_freed ? firn_husk_class.name : firn_node_get_name (target), is_freed ? (gpointer) target : firn_node_get_subject (target), count);
}

gboolean
firn_verify_group_counts (FirnCollector *collector, const FirnGroup *group)
{
  g_autoptr (GHashTable) n_edges = g_hash_table_new (NULL, NULL);
  Audit audit = { collector, NULL, n_edges, FALSE };

  for (guint32 i = 0; i < group->size && !audit.failed; i++)
    {
      audit.holder = firn_group_get_member (&collector->graph, group, i);
      firn_edges_visit (collector, audit.holder, audit_edge, &audit);
    }

  return !audit.failed;
}

static void
report_edge_left (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  if ((flags & FIRN_EDGE_KEPT) == 0)
    g_critical ("%s.%s is still reported after unlinking: unlink must release what traverse reports",
                firn_node_get_name (data), name);
}

void
firn_verify_group_unlinked (FirnCollector *collector, const FirnGroup *group)
{
  for (guint32 i = 0; i < group->size; i++)
    {
      FirnObject *member = firn_group_get_member (&collector->graph, group, i);

      firn_edges_visit (collector, member, report_edge_left, member);
    }
}

static gsize
check_stack (const FirnVector *stack, guint32 flag)
{
  for (gsize i = 0; i < stack->length; i++)
    {
      const FirnObject *object = *firn_vector_at (stack, gpointer, i);

      g_assert (!firn_cell_is_free (object)); /* [husk] */
      g_assert ((object->state & flag) != 0);
    }

  return stack->length;
}

static void
check_stacks (const FirnCollector *collector, gsize n_buffered, gsize n_snow_white)
{
  const FirnPurpleBuffer *purple = &collector->purple;
  const FirnVector *stacks[] = { &purple->young, &purple->old, &purple->unsorted, &purple->roots, &purple->survivors };

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    n_buffered -= check_stack (stacks[i], FIRN_STATE_BUFFERED);
  n_snow_white -= check_stack (&collector->snow_white, FIRN_STATE_SNOW_WHITE);

  g_assert (n_buffered == 0);   /* [buffered] */
  g_assert (n_snow_white == 0); /* [snow-white] */
}

/* Returns the number of objects that it looked at. */
static gsize
check_heap (FirnCollector *collector, FirnSafePoint safe_point)
{
  g_autoptr (GHashTable) n_edges = g_hash_table_new (NULL, NULL);
  Audit audit = { collector, NULL, n_edges, FALSE };
  FirnHeapCursor cursor = firn_heap_begin (&collector->heap);
  gsize n_cells = 0, n_objects = 0, n_buffered = 0, n_snow_white = 0;

  for (; cursor.slab_link != NULL; firn_heap_cursor_advance (&cursor, 1))
    {
      audit.holder = firn_slab_get_cell (cursor.slab_link->data, cursor.position);
      n_cells++;
      if (firn_cell_is_free (audit.holder))
        continue;

      n_objects++;
      n_buffered += (audit.holder->state & FIRN_STATE_BUFFERED) != 0;
      n_snow_white += (audit.holder->state & FIRN_STATE_SNOW_WHITE) != 0;
      g_assert (firn_object_is_held (audit.holder) || audit.holder->klass == &firn_husk_class ||
                (audit.holder->state & FIRN_STATE_SNOW_WHITE) != 0 || firn_object_has_trait (audit.holder, FIRN_TRAIT_PART));

      if (safe_point != FIRN_SAFE_POINT_ALLOCATION || !firn_object_has_trait (audit.holder, FIRN_TRAIT_UNSAFE_AT_ALLOCATION))
        firn_edges_visit (collector, audit.holder, audit_edge, &audit);
    }

  check_stacks (collector, n_buffered, n_snow_white);
  return n_objects + n_cells / 256;
}

void
firn_verify_now_and_then (FirnCollector *collector, FirnSafePoint safe_point)
{
  collector->verify_credit = MIN (collector->verify_credit, 0) + OBJECTS_PER_CHANCE;
  if (collector->verify_credit > 0)
    collector->verify_credit -= (gssize) check_heap (collector, safe_point);
}

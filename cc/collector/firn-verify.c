/* SPDX-License-Identifier: MIT */

#include "collector/firn-verify-private.h"

#include "collector/firn-collection-private.h"
#include "object/firn-edges-private.h"

/* Each chance to verify pays for this many objects. */
#define OBJECTS_PER_CHANCE 32

typedef struct
{
  FirnCollector *collector;
  GPtrArray *holders;
  FirnObject *holder;  /* the one being traversed */
  GHashTable *n_edges; /* by target */
  FirnObject *culprit; /* a target with more edges than its count */
  GPtrArray *fields;   /* the names of those edges */
} Audit;

static guint64
get_count (FirnCollector *collector, FirnObject *target)
{
  return firn_cell_is_free (target) ? 0 : firn_node_get_count (collector, target);
}

static void
count_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Audit *audit = data;
  gsize n_edges = GPOINTER_TO_SIZE (g_hash_table_lookup (audit->n_edges, target)) + 1;

  if (!firn_pages_contain (target))
    g_error ("%s.%s points at something that is not a native object, or that was freed long ago",
             firn_node_get_name (audit->holder), name);

  if (!firn_object_is_owned_by (target, audit->collector))
    return;
  if (!firn_cell_is_free (target) &&
      (firn_object_has_trait (target, FIRN_TRAIT_TRACED) ||
       !firn_traits_are_safe (audit->collector, target->klass->traits)))
    return;

  g_hash_table_insert (audit->n_edges, target, GSIZE_TO_POINTER (n_edges));
  if (n_edges > get_count (audit->collector, target))
    audit->culprit = target;
}

static void
name_edge (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Audit *audit = data;
  g_autofree char *field = NULL;

  if (target != audit->culprit)
    return;

  field = g_strdup_printf ("%s.%s", firn_node_get_name (audit->holder), name);
  if (!g_ptr_array_find_with_equal_func (audit->fields, field, g_str_equal, NULL))
    g_ptr_array_add (audit->fields, g_steal_pointer (&field));
}

static void
visit_holders (Audit *audit, FirnEdgeFunc func)
{
  for (guint i = 0; i < audit->holders->len; i++)
    {
      audit->holder = audit->holders->pdata[i];
      firn_edges_visit (audit->collector, audit->holder, func, audit);
    }
}

/* There is no telling which of the edges is the false one, so the message names them all. */
static gboolean
audit_counts (FirnCollector *collector, GPtrArray *holders)
{
  g_autoptr (GHashTable) n_edges = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) fields = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *names = NULL;
  Audit audit = {
    .collector = collector, .holders = holders, .n_edges = n_edges, .fields = fields
  };

  visit_holders (&audit, count_edge);
  if (audit.culprit == NULL)
    return TRUE;

  visit_holders (&audit, name_edge);
  names = g_strjoinv (", ", (char **) fields->pdata);
  g_critical ("More edges (%zu) than the count (%" G_GUINT64_FORMAT
              ") of %s: a field is dangling or does not own its reference, among %s",
              GPOINTER_TO_SIZE (g_hash_table_lookup (n_edges, audit.culprit)),
              get_count (collector, audit.culprit),
              firn_cell_is_free (audit.culprit) ? firn_husk_class.name
                                                : firn_node_get_name (audit.culprit),
              names);
  return FALSE;
}

static void
add_holder (gpointer holders, FirnObject *object)
{
  g_ptr_array_add (holders, object);
}

gboolean
firn_verify_group_counts (FirnCollector *collector, const FirnGroup *group)
{
  g_autoptr (GPtrArray) members = g_ptr_array_sized_new (group->size);

  firn_group_for_each (&collector->graph, group, add_holder, members);
  return audit_counts (collector, members);
}

typedef struct
{
  FirnCollector *collector;
  const FirnGroup *group;
  guint stage;
  FirnObject *holder;
} Leftovers;

static void
report_edge_left (gpointer data, FirnObject *target, const char *name, FirnEdgeFlags flags)
{
  Leftovers *leftovers = data;

  if ((flags & (FIRN_EDGE_KEPT | FIRN_EDGE_LOOSE)) == 0 &&
      firn_edge_get_stage (flags) == leftovers->stage &&
      firn_object_is_owned_by (target, leftovers->collector) &&
      firn_group_has (&leftovers->collector->graph, leftovers->group, target))
    g_critical (
        "%s.%s is still reported after unlinking: unlink must release what traverse reports",
        firn_node_get_name (leftovers->holder), name);
}

void
firn_verify_group_unlinked (FirnCollector *collector, const FirnGroup *group, guint stage)
{
  Leftovers leftovers = { collector, group, stage, NULL };

  for (guint32 i = 0; i < group->size; i++)
    {
      leftovers.holder = firn_group_get_member (&collector->graph, group, i);
      firn_edges_visit (collector, leftovers.holder, report_edge_left, &leftovers);
    }

  if (collector->graph.stages == 0 && group->edges > 0)
    g_critical ("A garbage cycle through %s cannot be broken: all its edges are kept",
                firn_node_get_name (firn_group_get_member (&collector->graph, group, 0)));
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
  const FirnVector *stacks[] = { &purple->young, &purple->old,       &purple->unsorted,
                                 &purple->roots, &purple->survivors, &purple->waiting };

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    n_buffered -= check_stack (stacks[i], FIRN_STATE_BUFFERED);
  n_snow_white -= check_stack (&collector->snow_white, FIRN_STATE_SNOW_WHITE);

  g_assert (n_buffered == 0);   /* [buffered] */
  g_assert (n_snow_white == 0); /* [snow-white] */
}

/* Returns what it cost, in objects. */
static gsize
check_heap (FirnCollector *collector)
{
  g_autoptr (GPtrArray) holders = g_ptr_array_new ();
  gsize n_cells = 0, n_buffered = 0, n_snow_white = 0;

  for (FirnHeapCursor at = firn_heap_begin (&collector->heap); at.slab_link != NULL;
       firn_heap_cursor_advance (&at, 1))
    {
      FirnObject *object = firn_slab_get_cell (at.slab_link->data, at.position);

      n_cells++;
      if (firn_cell_is_free (object))
        continue;

      n_buffered += (object->state & FIRN_STATE_BUFFERED) != 0;
      n_snow_white += (object->state & FIRN_STATE_SNOW_WHITE) != 0;
      g_assert (firn_object_is_held (object) || object->klass == &firn_husk_class ||
                (object->state & FIRN_STATE_SNOW_WHITE) != 0 ||
                firn_object_has_trait (object, FIRN_TRAIT_PART));

      if (firn_traits_are_safe (collector, object->klass->traits) &&
          !firn_object_has_trait (object, FIRN_TRAIT_TRACED))
        g_ptr_array_add (holders, object);
    }

  check_stacks (collector, n_buffered, n_snow_white);
  audit_counts (collector, holders);
  return holders->len + n_cells / 256;
}

void
firn_verify_now_and_then (FirnCollector *collector)
{
  collector->verify_credit = MIN (collector->verify_credit, 0) + OBJECTS_PER_CHANCE;
  if (collector->verify_credit > 0)
    collector->verify_credit -= (gssize) check_heap (collector);
}

/* SPDX-License-Identifier: MIT */

/* Breaks a group that has just been proved garbage, with as much care as its members need. They
 * lose their counts and turn snow white, so all are unlinked before any is finalized or freed. */

#include "collector/firn-collection-private.h"
#include "collector/firn-verify-private.h"
#include "object/firn-edges-private.h"
#include "object/firn-extras-private.h"

/* As leaves, the members do not make suspects of each other while they come apart. */
static FIRN_ALWAYS_INLINE void
condemn (gpointer collector, FirnObject *member)
{
  member->state |= FIRN_STATE_LEAF;

  /* A part lives and dies with its owner, which may have changed since the group was found. */
  if (firn_object_has_trait (member, FIRN_TRAIT_PART))
    return;

  member->state |= FIRN_STATE_CONDEMNED;
  firn_extras_clear_weak_ref (collector, member);
}

static FIRN_ALWAYS_INLINE void
unlink_fields (gpointer collector, FirnObject *member)
{
  firn_edges_release (collector, member, FIRN_RELEASE_TO_UNLINK);
}

/* Declared fields alone: no code of the program's can reach the group, and no member survives. */
G_NO_INLINE static void
unlink_plainly (FirnCollector *collector, const FirnGroup *group)
{
  firn_group_for_each (&collector->graph, group, condemn, collector);
  firn_group_for_each (&collector->graph, group, unlink_fields, collector);
}

static FIRN_ALWAYS_INLINE void
release_outer_edges (gpointer collector, FirnObject *member)
{
  for (const FirnRefField *field = member->klass->refs; field->offset != 0; field++)
    {
      FirnObject **target = G_STRUCT_MEMBER_P (member, field->offset);

      if (*target != NULL && !(firn_object_is_owned_by (*target, collector) &&
                               ((*target)->state & FIRN_STATE_MEMBER) != 0))
        firn_edges_release_field (collector, member, target);
    }
}

static FIRN_ALWAYS_INLINE void
mark_member (gpointer collector, FirnObject *member)
{
  member->state |= FIRN_STATE_MEMBER;
  firn_extras_clear_weak_ref (collector, member);
}

static FIRN_ALWAYS_INLINE void
free_member (gpointer collector, FirnObject *member)
{
  member->state &= FIRN_STATE_BUFFERED | FIRN_STATE_EXTRAS;
  member->index = G_MAXUINT32;
  firn_cell_retire (collector, member);
}

/* With nothing but FIRN_REF() fields, nobody can tell whether the edges between members were ever
 * released, so a group that fits in the step goes straight back to its slabs. */
static inline void
free_outright (FirnCollector *collector, const FirnGroup *group)
{
  if ((group->traits & FIRN_TRAIT_OUTER_EDGES) != 0)
    {
      firn_group_for_each (&collector->graph, group, mark_member, collector);
      firn_group_for_each (&collector->graph, group, release_outer_edges, collector);
    }

  firn_group_for_each (&collector->graph, group, free_member, collector);
  collector->stats.objects_freed += group->size;
}

/* Returns the number of stages that the member unlinks in. */
static guint
pin (FirnObject *member)
{
  const FirnParticipant *participant = member->klass->participant;

  if (participant == NULL)
    {
      firn_inline_ref (member);
      return 1;
    }

  if (participant->get_count != NULL)
    participant->ref (firn_stand_in_get_thing (member));

  return MAX (participant->n_stages, 1);
}

static void
unlink_stage (FirnCollector *collector, FirnObject *member, guint stage)
{
  const FirnParticipant *participant = member->klass->participant;

  if (participant == NULL && stage == 0)
    firn_edges_release (collector, member, FIRN_RELEASE_TO_UNLINK);
  else if (participant != NULL && stage < MAX (participant->n_stages, 1))
    {
      participant->unlink (firn_stand_in_get_thing (member), stage);
      firn_collector_note_user_call (collector);
    }
}

/* A last release may run hooks that free a part, so nothing touches the member after one. */
static void
unpin_native (FirnCollector *collector, FirnObject *member)
{
  gboolean is_last = firn_object_read_count (collector, member) == 1;

  if (is_last)
    firn_object_restore_edges (member);
  firn_object_release (collector, member);
  if (!is_last)
    firn_object_restore_edges (member);
}

static void
unpin (FirnCollector *collector, FirnObject *member, gboolean has_more_stages)
{
  if (member == &collector->graph.husk)
    return;

  /* What is left of the group should be found by the next quick collection. */
  if (has_more_stages)
    member->state &= ~FIRN_STATE_OLD;

  if (!firn_object_has_trait (member, FIRN_TRAIT_STAND_IN))
    unpin_native (collector, member);
  else if (!firn_object_has_trait (member, FIRN_TRAIT_UNCOUNTED))
    firn_releases_add_pin (collector, member, has_more_stages);
  else if (has_more_stages)
    {
      firn_object_restore_edges (member);
      firn_object_suspect (collector, member);
    }
}

/* A later stage is only for what the earlier ones cannot free. So it runs now only if the group is
 * still garbage and has lost no edge; otherwise the survivors must be found and proved again. */
static gboolean
is_unchanged (FirnCollector *collector, const FirnGroup *group)
{
  FirnRecount recount = firn_group_recount (collector, group, TRUE);

  return recount.is_garbage && recount.edges == group->edges;
}

G_NO_INLINE static void
unlink_carefully (FirnCollector *collector, const FirnGroup *group)
{
  const FirnGraph *graph = &collector->graph;
  guint n_stages = 1;
  guint stage = 0;

  for (guint32 i = 0; i < group->size; i++)
    {
      FirnObject *member = firn_group_get_member (graph, group, i);
      guint member_stages = pin (member);

      condemn (collector, member);
      n_stages = MAX (n_stages, member_stages);
    }

  do
    for (guint32 i = 0; i < group->size; i++)
      unlink_stage (collector, firn_group_get_member (graph, group, i), stage);
  while (++stage < n_stages && is_unchanged (collector, group));

  if (stage == n_stages && (collector->debug & FIRN_DEBUG_VERIFY) != 0)
    firn_verify_group_unlinked (collector, group);

  for (guint32 i = 0; i < group->size; i++)
    unpin (collector, firn_group_get_member (graph, group, i), stage < n_stages);
}

void
firn_group_unlink (FirnCollector *collector, const FirnGroup *group)
{
  if ((group->traits & (FIRN_TRAIT_CAREFUL_UNLINK | FIRN_TRAIT_OWNS_MORE)) == 0 &&
      firn_group_fits_in_step (collector, group))
    free_outright (collector, group);
  else if ((group->traits & FIRN_TRAIT_CAREFUL_UNLINK) == 0)
    unlink_plainly (collector, group);
  else
    unlink_carefully (collector, group);

  collector->graph.found_garbage = TRUE;
  collector->slice.work += group->size;
  collector->stats.groups_unlinked++;
  collector->stats.objects_unlinked += group->size;
}

/* SPDX-License-Identifier: MIT */

/* Breaks a group that has just been proved garbage, with as much care as its members need. They
 * lose their counts and turn snow white, so all are unlinked before any is finalized or freed.
 *
 * A group with participants' things goes a stage at a time: the earliest in which it has an edge.
 * What that frees is freed, and the judge must prove the survivors garbage again for the next. */

#include "collector/firn-collection-private.h"
#include "collector/firn-verify-private.h"
#include "gobject/firn-registry-private.h"
#include "object/firn-edges-private.h"
#include "object/firn-extras-private.h"

/* So that looking for revived members takes linear time. */
#define MAX_RECOUNTS_PER_STAGE 64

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
  collector->graph.n_not_survivors += group->size;
}

static void
pin_and_condemn (gpointer collector, FirnObject *member)
{
  const FirnParticipant *participant = member->klass->participant;

  if (participant == NULL)
    firn_inline_ref (member);
  else
    participant->ref (firn_stand_in_get_thing (member));

  condemn (collector, member);
}

static void
unlink_member (FirnCollector *collector, FirnObject *member, guint stage)
{
  const FirnParticipant *participant = member->klass->participant;

  if (firn_object_has_trait (member, FIRN_TRAIT_REGISTERED))
    {
      participant->unlink (member, stage);
      return;
    }

  firn_registry_let_go (collector);
  if (participant == NULL && stage == 0)
    firn_edges_release (collector, member, FIRN_RELEASE_TO_UNLINK);
  else if (participant != NULL)
    {
      participant->unlink (firn_stand_in_get_thing (member), stage);
      firn_collector_note_user_call (collector);
    }
}

/* Returns FALSE if it stopped because the program took hold of a member. A GWeakRef stays set until
 * dispose, so any code that a GObject's unlinking runs may do that. */
static gboolean
run_stage (FirnCollector *collector, const FirnGroup *group, guint stage)
{
  guint32 n_noisy = 0;

  for (guint32 i = 0; i < group->size; i++)
    {
      FirnObject *member = firn_group_get_member (&collector->graph, group, i);
      guint64 n_user_calls = collector->n_user_calls;

      unlink_member (collector, member, stage);

      if (collector->n_user_calls != n_user_calls &&
          firn_object_has_trait (member, FIRN_TRAIT_REGISTERED) &&
          n_noisy++ % ((group->size - 1) / MAX_RECOUNTS_PER_STAGE + 1) == 0 &&
          firn_group_is_held_from_outside (collector, group))
        return FALSE;
    }

  return TRUE;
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

/* A thing that has nothing left but its pin dies in a step of its own. */
static void
queue_last_pin (gpointer collector, FirnObject *member)
{
  if (firn_object_has_trait (member, FIRN_TRAIT_STAND_IN) &&
      firn_node_get_count (collector, member) == 1)
    {
      firn_releases_add_pin (collector, firn_releases_get_queue (member->klass->participant),
                             member);
      member->state |= FIRN_STATE_MEMBER;
    }
}

/* The other pins go first, so that each thing dies within its holder's dispose, as it always has. */
static void
unpin (FirnCollector *collector, const FirnGroup *group, guint32 position, gboolean has_more_stages)
{
  FirnObject *member = firn_group_get_member (&collector->graph, group, position);

  if (member == &collector->graph.husk)
    return;

  /* In case this collection cannot go on with what is left, the next quick one should find it. */
  if (has_more_stages)
    member->state &= ~FIRN_STATE_OLD;

  if (!firn_object_has_trait (member, FIRN_TRAIT_STAND_IN))
    {
      unpin_native (collector, member);
      return;
    }

  if ((member->state & FIRN_STATE_MEMBER) == 0)
    member->klass->participant->unref (firn_stand_in_get_thing (member));
  if (firn_group_get_member (&collector->graph, group, position) != member)
    return;

  /* After the last stage it is no suspect: another collection could do nothing more for it. */
  member->state &= ~FIRN_STATE_MEMBER;
  firn_object_restore_edges (member);
  if (has_more_stages)
    firn_object_suspect (collector, member);
}

G_NO_INLINE static gboolean
unlink_carefully (FirnCollector *collector, FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;
  guint stages = (group->traits & FIRN_TRAIT_STAND_IN) != 0 ? graph->stages : 0;
  guint stages_left = stages >> group->next_stage << group->next_stage;
  guint stage = stages_left != 0 ? (guint) g_bit_nth_lsf (stages_left, -1) : group->next_stage;
  gboolean has_more_stages = stages >> stage > 1;
  gboolean was_completed;

  if ((stages_left & graph->loose_stages & 1U << stage) != 0)
    firn_group_sort (collector, group);

  firn_group_for_each (graph, group, pin_and_condemn, collector);
  graph->unlinking = group;
  was_completed = (stages_left == 0 && stage > 0) || run_stage (collector, group, stage);
  graph->unlinking = NULL;

  if (was_completed && (collector->debug & FIRN_DEBUG_VERIFY) != 0)
    firn_verify_group_unlinked (collector, group, stage);
  if ((group->traits & FIRN_TRAIT_UNSAFE_AT_ALLOCATION) != 0)
    firn_group_pace_deaths (collector, group);

  firn_group_for_each (graph, group, queue_last_pin, collector);
  firn_registry_let_go (collector);
  for (guint32 i = 0; i < group->size; i++)
    unpin (collector, group, i, has_more_stages || !was_completed);

  group->next_stage = stage + 1;
  return !has_more_stages || !was_completed;
}

static void
count_garbage (FirnCollector *collector, const FirnGroup *group)
{
  collector->graph.found_garbage = TRUE;
  collector->slice.work += group->size;
  if (group->next_stage == 0)
    {
      collector->stats.groups_unlinked++;
      collector->stats.objects_unlinked += group->size;
    }
}

static FIRN_ALWAYS_INLINE void
condemn_gobject (gpointer collector, FirnObject *member)
{
  firn_entry_set_condemned (member, TRUE);
  member->state &= ~FIRN_STATE_PURPLE;
}

/* One cut is enough, and it runs no code, so only its target needs a pin. */
void
firn_group_open_ring (FirnCollector *collector, const FirnGroup *group)
{
  FirnGraph *graph = &collector->graph;
  FirnObject *first = firn_group_get_member (graph, group, 0);

  count_garbage (collector, group);
  firn_group_for_each (graph, group, condemn_gobject, collector);
  firn_gobject_participant.ref (first);

  graph->unlinking = group;
  firn_gobject_participant.unlink (firn_group_get_member (graph, group, group->size - 1),
                                   FIRN_STAGE_FIELDS);
  graph->unlinking = NULL;

  firn_releases_add_pin (collector, FIRN_RELEASE_FROM_LOOP, first);
}

gboolean
firn_group_unlink (FirnCollector *collector, FirnGroup *group)
{
  count_garbage (collector, group);

  if ((group->traits & FIRN_TRAIT_CAREFUL_UNLINK) != 0)
    return unlink_carefully (collector, group);

  /* An object outside the group may have a last-release hook. */
  firn_registry_let_go (collector);

  /* A flood will look at every place in the graph, so none may be left dangling. */
  if ((group->traits & FIRN_TRAIT_OWNS_MORE) == 0 && firn_group_fits_in_step (collector, group) &&
      collector->tracing.large_tallies == NULL)
    free_outright (collector, group);
  else
    unlink_plainly (collector, group);

  return TRUE;
}

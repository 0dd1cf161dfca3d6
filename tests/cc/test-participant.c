/* SPDX-License-Identifier: MIT */

#include "firn-test.h"

/* A counted struct. Stage 0 releases `handler`, stage 1 `field`, and `kept` is never cleared. */
typedef struct Box
{
  gsize count;
  struct Box *handler, *field, *kept;
  gpointer native;
  gboolean is_vetoed;
  gboolean escapes;
} Box;

static FirnParticipant box_kind;
static guint n_boxes, n_box_calls, n_second_stages;
static Box *escaped;

static gsize
box_get_count (gpointer box)
{
  n_box_calls++;
  return ((Box *) box)->count;
}

static void
box_ref (gpointer box)
{
  ((Box *) box)->count++;
}

static void
box_unref (gpointer data)
{
  Box *box = data;

  n_box_calls++;
  if (--box->count > 0)
    {
      firn_participant_suspect (&box_kind, box);
      return;
    }

  firn_participant_forget (&box_kind, box);
  g_clear_pointer (&box->handler, box_unref);
  g_clear_pointer (&box->field, box_unref);
  g_clear_pointer (&box->kept, box_unref);
  firn_clear (&box->native);
  g_free (box);
  n_boxes--;
}

static void
box_traverse (gpointer data, FirnVisitor *visitor)
{
  Box *box = data;

  n_box_calls++;
  firn_visitor_add_foreign (visitor, &box_kind, box->handler, "handler", FIRN_EDGE_DEFAULT);
  firn_visitor_add_foreign (visitor, &box_kind, box->field, "field", FIRN_EDGE_IN_STAGE (1));
  firn_visitor_add_foreign (visitor, &box_kind, box->kept, "kept", FIRN_EDGE_KEPT);
  firn_visitor_add_object (visitor, box->native, "native", FIRN_EDGE_DEFAULT);
}

static void
box_unlink (gpointer data, guint stage)
{
  Box *box = data;

  g_assert_true (firn_participant_is_condemned (&box_kind, box));
  n_second_stages += stage == 1;
  g_clear_pointer (stage == 0 ? &box->handler : &box->field, box_unref);
  firn_clear (&box->native);

  if (box->escapes && escaped == NULL)
    box_ref (escaped = box);
}

static gboolean
box_confirm (gpointer box)
{
  return !((Box *) box)->is_vetoed;
}

static FirnParticipant box_kind = {
  .name = "Box",
  .get_count = box_get_count,
  .ref = box_ref,
  .unref = box_unref,
  .traverse = box_traverse,
  .unlink = box_unlink,
  .confirm = box_confirm,
};

static Box *
box_new (void)
{
  Box *box = g_new0 (Box, 1);

  box->count = 1;
  n_boxes++;
  n_second_stages = 0;
  firn_participant_track (&box_kind, box);
  return box;
}

static Box *
hold (Box *box)
{
  box_ref (box);
  return box;
}

static void
test_first_stage_suffices (void)
{
  Box *window = box_new ();

  window->field = box_new ();
  window->field->handler = hold (window);
  box_unref (window);
  run_slices ();

  g_assert_cmpuint (n_boxes, ==, 0);
  g_assert_cmpuint (n_second_stages, ==, 0);
  g_assert_cmpuint (stats ().things_tracked, ==, 0);
}

static void
test_second_stage_is_for_survivors (void)
{
  Box *box = box_new ();

  box->field = hold (box);
  box->handler = box_new ();
  box->handler->handler = hold (box);
  box_unref (box);
  run_slices ();

  g_assert_cmpuint (n_boxes, ==, 0);
  g_assert_cmpuint (n_second_stages, ==, 1);
}

static void
test_revived_between_stages (void)
{
  Box *box = box_new ();

  box->field = hold (box);
  box->handler = hold (box);
  box->escapes = TRUE;
  box_unref (box);
  firn_collect ();

  g_assert_true (escaped == box && box->field == box);
  g_assert_true (firn_participant_is_condemned (&box_kind, box));
  firn_participant_track (&box_kind, box);
  g_assert_false (firn_participant_is_condemned (&box_kind, box));

  box->escapes = FALSE;
  g_clear_pointer (&escaped, box_unref);
  run_slices ();
  g_assert_cmpuint (n_boxes, ==, 0);
}

static void
test_unbreakable_cycle_comes_to_rest (void)
{
  Box *box = box_new ();

  box->kept = hold (box);
  box_unref (box);
  run_slices ();
  firn_collect ();

  g_assert_true (box->kept == box);
  box_unref (g_steal_pointer (&box->kept));
  g_assert_cmpuint (n_boxes, ==, 0);
}

static void
test_veto (void)
{
  Box *box = box_new ();

  box->handler = box;
  box->is_vetoed = TRUE;
  firn_collect ();
  g_assert_cmpuint (n_boxes, ==, 1);

  box->is_vetoed = FALSE;
  firn_collect ();
  g_assert_cmpuint (n_boxes, ==, 0);
}

typedef struct
{
  FirnObject base;
  Box *box;
} BoxHolder;

FIRN_DEFINE_CLASS (BoxHolder, box_holder, FIRN_FOREIGN_REF (box, &box_kind))

static void
test_untouched_at_allocation (void)
{
  BoxHolder *in_cycle = box_holder_new (), *dead = box_holder_new ();

  in_cycle->box = box_new ();
  in_cycle->box->native = firn_ref (in_cycle);
  dead->box = box_new ();
  firn_unref (in_cycle);
  firn_unref (dead);

  n_box_calls = 0;
  firn_request_collection (FIRN_COLLECTION_FULL);
  while (stats ().full_collections == 0)
    firn_unref (make_ring (2));
  g_assert_cmpuint (n_box_calls, ==, 0);

  run_slices ();
  g_assert_cmpuint (n_boxes, ==, 0);
  assert_alive (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/participant/first-stage-suffices", test_first_stage_suffices);
  add_test ("/participant/second-stage-is-for-survivors", test_second_stage_is_for_survivors);
  add_test ("/participant/revived-between-stages", test_revived_between_stages);
  add_test ("/participant/unbreakable-cycle-comes-to-rest", test_unbreakable_cycle_comes_to_rest);
  add_test ("/participant/veto", test_veto);
  add_test ("/participant/untouched-at-allocation", test_untouched_at_allocation);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* Object graphs from bug reports against other collectors. */

#include "firn-test.h"

typedef struct Actor
{
  Item item;
  void (*act) (struct Actor *self);
} Actor;

static void
act (Actor *self)
{
  if (self->act != NULL)
    self->act (self);
}

FIRN_DEFINE_CLASS (Actor, actor, FIRN_PARENT (item), FIRN_FINALIZE (act))

static Item *somewhere_live;
static guint n_acts;

/* Returns a reference to one of two actors that hold each other. */
static Actor *
make_pair (void (*action) (Actor *self))
{
  Actor *a = actor_new (), *b = actor_new ();

  firn_take (&a->item.next, &b->item);
  firn_set (&b->item.next, &a->item);
  a->act = action;
  n_acts = 0;
  return a;
}

static void
test_long_list (void)
{
  Item *list = NULL;

  for (guint i = 0; i < 10000000; i++)
    {
      Item *item = item_new ();

      item->next = list;
      list = item;
    }

  firn_unref (list);
  run_slices ();
  assert_alive (0);
}

static void
allocate_drop_and_collect (Actor *self)
{
  FirnStats before = stats ();

  for (int i = 0; i < 20000; i++)
    firn_unref (item_new ());
  firn_clear (&somewhere_live);
  firn_collect ();

  g_assert_false (firn_run_slice ());
  g_assert_cmpuint (stats ().objects_freed, ==, before.objects_freed); /* [safe-point] */
  n_acts++;
}

static void
test_busy_finalizer (void)
{
  for (int in_slices = 0; in_slices < 2; in_slices++)
    {
      somewhere_live = make_ring (3);
      firn_unref (make_pair (allocate_drop_and_collect));
      (in_slices ? run_slices : firn_collect) ();

      g_assert_cmpuint (n_acts, ==, 1);
      assert_alive (0);
    }
}

static void
store_self (Actor *self)
{
  firn_set (&somewhere_live, &self->item);
  n_acts++;
}

static void
test_reviving_finalizer (void)
{
  firn_unref (make_ring (3));
  firn_unref (make_pair (store_self));
  firn_unref (make_ring (4));
  firn_collect ();

  g_assert_cmpuint (firn_object_get_count (somewhere_live), ==, 1);
  g_assert_cmpuint (stats ().objects_freed, ==, 8);
  assert_alive (1);

  /* It is an ordinary object again, but for being finalized only once. */
  firn_set (&somewhere_live->next, somewhere_live);
  firn_clear (&somewhere_live);
  run_slices ();
  g_assert_cmpuint (n_acts, ==, 1);
  assert_alive (0);
}

static guint64
measure_growth (guint n_objects)
{
  guint64 work = stats ().work;
  g_autoptr (Item) first = item_new ();
  Item *last = first;

  for (guint i = 1; i < n_objects; i++)
    {
      g_autoptr (Item) item = item_new ();

      firn_set (&item->other, last);
      firn_set (&last->next, item);
      last = item;
    }

  assert_alive (n_objects);
  return stats ().work - work;
}

static void
test_growth_is_linear (void)
{
  for (guint n = 40000; n <= 4000000; n *= 10)
    {
      g_assert_cmpuint (measure_growth (n), <, 25 * (guint64) n);
      firn_collect ();
    }
}

static void
fetch_weak_peer (Actor *self)
{
  g_assert_null (firn_weak_ref_get ((FirnWeakRef *) somewhere_live->other));
  n_acts++;
}

static void
test_weak_peer (void)
{
  Actor *a = make_pair (fetch_weak_peer);

  somewhere_live = item_new ();
  firn_take (&somewhere_live->other, (Item *) firn_weak_ref_new (a->item.next));
  firn_unref (a);
  firn_collect ();

  g_assert_cmpuint (n_acts, ==, 1);
  firn_clear (&somewhere_live);
}

typedef struct Peer
{
  FirnObject base;
  struct Peer *peer;
  struct Peer *was; /* not counted */
} Peer;

static void
traverse_peer (Peer *self, FirnVisitor *visitor)
{
  firn_visitor_add_object (visitor, self->peer, "peer", FIRN_EDGE_DEFAULT);
}

static void
unlink_peer (Peer *self)
{
  if (self->peer == NULL)
    return;

  firn_clear (&self->peer);
  g_assert_cmpuint (firn_object_get_count (self->was), >=, 1);
  g_assert_cmpuint (stats ().objects_freed, ==, 0);
  n_acts++;
}

FIRN_DEFINE_CLASS (Peer, peer, FIRN_TRAVERSE (traverse_peer, unlink_peer))

static void
test_release_reads_peer (void)
{
  Peer *a = peer_new (), *b = peer_new ();

  a->peer = a->was = b;
  b->peer = b->was = a;
  n_acts = 0;
  firn_collect ();

  g_assert_cmpuint (n_acts, ==, 2);
  assert_alive (0);
}

static void
make_another (Actor *self)
{
  if (somewhere_live != NULL)
    firn_unref (make_pair (make_another));
}

static void
test_endless_finalizers (void)
{
  somewhere_live = item_new ();
  firn_unref (make_pair (make_another));
  firn_collect ();
  assert_alive (3);

  firn_clear (&somewhere_live);
  firn_collect ();
  assert_alive (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/cases/C1-long-list", test_long_list);
  add_test ("/cases/C2-busy-finalizer", test_busy_finalizer);
  add_test ("/cases/C3-reviving-finalizer", test_reviving_finalizer);
  add_test ("/cases/C4-growth-is-linear", test_growth_is_linear);
  add_test ("/cases/C5-weak-peer", test_weak_peer);
  add_test ("/cases/C6-release-reads-peer", test_release_reads_peer);
  add_test ("/cases/endless-finalizers", test_endless_finalizers);
  return g_test_run ();
}

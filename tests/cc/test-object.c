/* SPDX-License-Identifier: MIT */

#include "firn-test.h"

static GString *events;

static void
test_header (void)
{
  g_autoptr (Item) item = item_new ();

  g_assert_cmpuint (sizeof (FirnObject), ==, 16);
  g_assert_cmpuint (firn_object_get_count (item), ==, 1);
  g_assert_cmpstr (firn_object_get_class_name (item), ==, "Item");
}

static void
test_cells_are_zeroed_when_reused (void)
{
  for (int i = 0; i < 20000; i++)
    {
      g_autoptr (Item) item = item_new ();

      g_assert_true (item->next == NULL && item->value == 0);
      item->value = 1;
      firn_set (&item->next, item);
    }

  g_assert_cmpuint (stats ().objects_freed, >, 0);
}

static void
test_setters (void)
{
  g_autoptr (Item) holder = item_new ();
  Item *held = item_new ();

  firn_take (&holder->next, held);
  firn_set (&holder->next, holder->next);
  g_assert_cmpuint (firn_object_get_count (held), ==, 1);

  firn_set (&holder->other, held);
  g_assert_cmpuint (firn_object_get_count (held), ==, 2);

  firn_clear (&holder->next);
  firn_set (&holder->other, NULL);
  g_assert_true (holder->next == NULL && holder->other == NULL);
  run_slices ();
  assert_alive (1);
}

static void
test_count_does_not_overflow (void)
{
  const guint n = 20000000;
  Item *item = make_ring (2);

  for (guint i = 0; i < n; i++)
    firn_ref (item);
  g_assert_cmpuint (firn_object_get_count (item), ==, n + 2);

  for (guint i = 0; i < n; i++)
    firn_unref (item);
  firn_collect ();
  assert_alive (2);

  firn_unref (item);
  run_slices ();
  assert_alive (0);
}

static void
test_snow_white (void)
{
  Item *item = item_new ();

  firn_take (&item->next, item_new ());
  firn_unref (item);
  assert_alive (2);

  firn_ref (item);
  firn_collect ();
  g_assert_nonnull (item->next);
  assert_alive (2);

  firn_unref (item);
  run_slices ();
  assert_alive (0);
  g_assert_cmpuint (stats ().objects_unlinked, ==, 0);
}

typedef struct
{
  FirnObject base;
  gpointer fixed[2];
  gpointer *heap;
  guint8 n_heap;
  GPtrArray *with_free_func, *without_free_func;
  char *label;
  guint n_trailing;
  gpointer trailing[];
} Arrays;

FIRN_DEFINE_CLASS (Arrays,
                   arrays,
                   FIRN_FIXED_REFS (fixed),
                   FIRN_HEAP_REFS (heap, n_heap),
                   FIRN_PTR_ARRAY (with_free_func),
                   FIRN_PTR_ARRAY (without_free_func),
                   FIRN_OWNED (label, g_free),
                   FIRN_TRAILING_REFS (trailing, n_trailing))

static void
test_arrays_and_sizes (void)
{
  for (guint length = 1; length < 200000; length += 1 + length / 8)
    {
      Arrays *self = firn_new_trailing (Arrays, arrays, trailing, length);

      self->label = g_strdup ("label");
      self->heap = g_new0 (gpointer, self->n_heap = 3);
      self->with_free_func = g_ptr_array_new_with_free_func (firn_object_unref);
      self->without_free_func = g_ptr_array_new ();
      self->n_trailing = length;

      firn_set (&self->fixed[1], self);
      firn_set (&self->heap[2], self);
      g_ptr_array_add (self->with_free_func, firn_ref (self));
      g_ptr_array_add (self->without_free_func, firn_ref (self));
      for (guint i = 0; i < length; i++)
        firn_set (&self->trailing[i], self);
      firn_take (&self->heap[0], item_new ());

      firn_collect ();
      assert_alive (2);

      firn_unref (self);
      run_slices ();
      assert_alive (0);
    }
}

static void
test_size_overflow (void)
{
  if (g_test_subprocess ())
    firn_new_trailing (Arrays, arrays, trailing, G_MAXSIZE / 4);

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_stderr ("*Cannot allocate a Arrays: its size overflows*");
}

typedef struct
{
  Item item;
  GQueue queue;
} Base;

typedef struct
{
  Base base;
  gpointer extra;
} Derived;

static void
traverse_queue (Base *self, FirnVisitor *visitor)
{
  for (GList *link = self->queue.head; link != NULL; link = link->next)
    firn_visitor_add_object (visitor, link->data, "queue", FIRN_EDGE_DEFAULT);
}

static void
unlink_queue (Base *self)
{
  g_queue_clear_full (&self->queue, firn_object_unref);
}

static void
finalize_base (Base *self)
{
  g_string_append_printf (events, "base(%s) ", self->item.next != NULL ? "whole" : "unlinked");
}

static void
finalize_derived (Derived *self)
{
  g_string_append (events, "derived ");
}

FIRN_DEFINE_CLASS (Base,
                   base,
                   FIRN_PARENT (item),
                   FIRN_TRAVERSE (traverse_queue, unlink_queue),
                   FIRN_FINALIZE (finalize_base))
FIRN_DEFINE_CLASS (Derived,
                   derived,
                   FIRN_PARENT (base),
                   FIRN_REF (extra),
                   FIRN_FINALIZE (finalize_derived))

static void
test_inheritance (void)
{
  Derived *self = derived_new ();
  g_autoptr (Item) item = item_new ();

  g_assert_true (firn_object_is_a (self, item_get_class ()));
  g_assert_false (firn_object_is_a (item, base_get_class ()));

  firn_set (&self->extra, self);
  firn_set (&self->base.item.next, &self->base.item);
  g_queue_push_tail (&self->base.queue, self);
  g_string_truncate (events, 0);
  firn_collect ();

  g_assert_cmpstr (events->str, ==, "derived base(unlinked) ");
  assert_alive (1);
}

static void
test_only_cycles_are_unlinked (void)
{
  Item *ring = make_ring (2);
  Base *tail = base_new ();

  firn_take (&tail->item.next, item_new ());
  g_queue_push_tail (&tail->queue, item_new ());
  firn_take (&ring->other, &tail->item);
  firn_unref (ring);
  g_string_truncate (events, 0);
  run_slices ();

  g_assert_cmpstr (events->str, ==, "base(whole) ");
  g_assert_cmpuint (stats ().objects_unlinked, ==, 2);
  assert_alive (0);
}

typedef struct
{
  FirnObject base;
  gpointer kept, cleared;
} Keeper;

static void
finalize_keeper (Keeper *self)
{
  g_assert_nonnull (self->kept);
  g_assert_null (self->cleared);
}

FIRN_DEFINE_CLASS (Keeper,
                   keeper,
                   FIRN_KEPT_REF (kept),
                   FIRN_REF (cleared),
                   FIRN_FINALIZE (finalize_keeper))

static void
test_kept_ref (void)
{
  Keeper *keeper = keeper_new ();
  Item *item = item_new ();

  firn_set (&keeper->cleared, item);
  firn_take (&keeper->kept, item);
  firn_take (&item->next, (Item *) keeper);
  firn_collect ();
  assert_alive (0);
}

typedef struct
{
  FirnObject base;
} Prompt;

static void
note_last_release (Prompt *self)
{
  firn_unref (firn_ref (self));
  g_string_append (events, "released");
}

FIRN_DEFINE_CLASS (Prompt, prompt, FIRN_LAST_RELEASE (note_last_release))

static void
test_last_release (void)
{
  Prompt *prompt = firn_ref (prompt_new ());

  g_string_truncate (events, 0);
  firn_unref (prompt);
  g_assert_cmpstr (events->str, ==, "");
  g_assert_cmpuint (stats ().suspects, ==, 0);

  firn_unref (prompt);
  g_assert_cmpstr (events->str, ==, "released");
  assert_alive (1);
}

typedef struct
{
  FirnObject base;
  gpointer self; /* not counted */
} Clinger;

static void
take_ref (gpointer object)
{
  firn_ref (object);
}

FIRN_DEFINE_CLASS (Clinger, clinger, FIRN_OWNED (self, take_ref))

static void
test_ref_while_being_freed (void)
{
  g_autoptr (Clinger) clinger = clinger_new ();

  clinger->self = clinger;
  firn_unref (clinger);
  expect_critical ("Firn", "A reference was taken to a Clinger while*");
  run_slices ();
  g_test_assert_expected_messages ();
  assert_alive (1);
}

typedef struct
{
  FirnObject base;
  gpointer owner;
} Part;

typedef struct
{
  FirnObject base;
  Part *part; /* not counted */
  gpointer held;
} Owner;

static gpointer
get_owner (Part *part)
{
  return part->owner;
}

static void
free_part (Owner *owner)
{
  firn_object_free_part (owner->part);
}

FIRN_DEFINE_CLASS (Part, part, FIRN_PART_OF (get_owner))
FIRN_DEFINE_CLASS (Owner, owner, FIRN_REF (held), FIRN_LAST_RELEASE (free_part))

static void
test_part_freed_at_last_release (void)
{
  Owner *owner = owner_new ();

  owner->part = part_new ();
  owner->part->owner = owner;
  firn_set (&owner->held, owner->part);
  g_assert_cmpuint (firn_object_get_count (owner), ==, 2); /* [part] */

  firn_unref (owner);
  run_slices ();
  assert_alive (0);
}

static void
test_unref_too_often (void)
{
  Item *item = item_new ();

  firn_unref (item);
  expect_critical ("Firn", "*firn_object_is_held*");
  firn_unref (item);
  g_test_assert_expected_messages ();
  run_slices ();
  assert_alive (0);
}

typedef Item Twice;

FIRN_DEFINE_CLASS (Twice, twice, FIRN_PARENT (item), FIRN_REF (next))

static void
test_field_declared_twice (void)
{
  if (g_test_subprocess ())
    twice_new ();

  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_stderr ("*Twice.next is declared twice*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  events = g_string_new (NULL);
  add_test ("/object/header", test_header);
  add_test ("/object/cells-are-zeroed-when-reused", test_cells_are_zeroed_when_reused);
  add_test ("/object/setters", test_setters);
  add_test ("/object/count-does-not-overflow", test_count_does_not_overflow);
  add_test ("/object/snow-white", test_snow_white);
  add_test ("/object/arrays-and-sizes", test_arrays_and_sizes);
  add_test ("/object/size-overflow", test_size_overflow);
  add_test ("/object/inheritance", test_inheritance);
  add_test ("/object/only-cycles-are-unlinked", test_only_cycles_are_unlinked);
  add_test ("/object/kept-ref", test_kept_ref);
  add_test ("/object/last-release", test_last_release);
  add_test ("/object/ref-while-being-freed", test_ref_while_being_freed);
  add_test ("/object/part-freed-at-last-release", test_part_freed_at_last_release);
  add_test ("/object/unref-too-often", test_unref_too_often);
  add_test ("/object/field-declared-twice", test_field_declared_twice);
  return g_test_run ();
}

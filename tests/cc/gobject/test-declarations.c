/* SPDX-License-Identifier: MIT */

#include "firn-gobject-test.h"

static void
link_by_private_field (Node *from, Node *to)
{
  ((NodePrivate *) node_get_instance_private (from))->secret = g_object_ref (to);
}

static void
link_by_array (Node *from, Node *to)
{
  g_ptr_array_add (from->array, NULL);
  g_ptr_array_add (from->array, g_object_ref (to));
}

static void
link_by_list (Node *from, Node *to)
{
  from->list = g_list_append (g_list_append (NULL, node_new ()), g_object_ref (to));
}

static void
link_by_slist (Node *from, Node *to)
{
  from->slist = g_slist_append (g_slist_append (NULL, g_object_ref (to)), node_new ());
}

static void
link_by_queue (Node *from, Node *to)
{
  g_queue_push_tail (&from->queue, g_object_ref (to));
}

static void
link_by_hash_value (Node *from, Node *to)
{
  g_hash_table_insert (from->by_name, g_strdup ("name"), g_object_ref (to));
}

static void
link_by_hash_key (Node *from, Node *to)
{
  g_hash_table_add (from->set, g_object_ref (to));
}

static void
link_by_value (Node *from, Node *to)
{
  g_value_set_object (g_value_init (&from->value, node_get_type ()), to);
}

static void
link_by_callback (Node *from, Node *to)
{
  node_set_callback (from, g_object_ref (to), g_object_unref);
}

static void
link_by_callback_payload (Node *from, Node *to)
{
  node_set_callback (from, block_new (g_object_ref (to), 1), block_unref);
}

static void
link_by_data (Node *from, Node *to)
{
  firn_gobject_set_data_full (G_OBJECT (from), "key", g_object_ref (to), g_object_unref);
}

static void
test_every_kind_of_field (void)
{
  void (*const links[]) (Node * from, Node * to) = {
    link_by_private_field, link_by_array,
    link_by_list,          link_by_slist,
    link_by_queue,         link_by_hash_value,
    link_by_hash_key,      link_by_value,
    link_by_callback,      link_by_callback_payload,
    link_by_data,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (links); i++)
    {
      Node *a = node_new (), *b = node_new ();

      links[i](a, b);
      links[i](b, a);
      g_object_unref (b);
      firn_collect ();
      g_assert_cmpuint (G_OBJECT (a)->ref_count, ==, 2);
      g_assert_false (firn_gobject_is_condemned (b));

      g_object_unref (a);
      firn_collect ();
      assert_nodes (0);
    }
}

static void
test_native_objects (void)
{
  Node *by_field = node_new (), *by_value = node_new ();
  Holder *first = holder_new (), *second = holder_new ();

  first->object = G_OBJECT (by_field);
  by_field->next = first;
  second->object = G_OBJECT (by_value);
  g_value_take_boxed (g_value_init (&by_value->value, FIRN_TYPE_OBJECT), second);
}

static void
test_borrowed_native_in_value (void)
{
  Node *node = node_new ();
  g_autoptr (Holder) holder = holder_new ();

  holder->object = G_OBJECT (node);
  g_value_set_static_boxed (g_value_init (&node->value, FIRN_TYPE_OBJECT), holder);
  firn_collect ();
  g_assert_true (holder->object == G_OBJECT (node));
}

static void
test_acyclic_objects_die_at_once (void)
{
  Node *node = node_new ();

  node->next = node_new ();
  firn_collect ();
  g_object_unref (node);
  assert_nodes (0);
}

static void
test_containers_with_no_free_function (void)
{
  Node *node = node_new ();

  g_ptr_array_set_free_func (node->array, NULL);
  g_ptr_array_add (node->array, node);
  firn_collect ();
  assert_nodes (0);

  node = node_new ();
  g_hash_table_unref (node->by_name);
  node->by_name = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (node->by_name, NULL, node);
}

static void
test_shared_containers_are_kept (void)
{
  Node *in_array = node_new (), *in_table = node_new ();
  g_autoptr (GPtrArray) array = g_ptr_array_ref (in_array->array);
  g_autoptr (GHashTable) table = g_hash_table_ref (in_table->set);

  g_ptr_array_add (array, in_array);
  g_hash_table_add (table, in_table);
  firn_collect ();

  g_assert_cmpuint (array->len + g_hash_table_size (table), ==, 2);
  assert_nodes (2);
}

/* Subclasses, each of which does something to shake the hooks off. */

static GObjectClass *node_class;
static guint n_constructed;

static void
construct_without_chaining (GObject *object)
{
  n_constructed++;
}

static GObject *
construct_by_chaining (GType type, guint n_properties, GObjectConstructParam *properties)
{
  n_constructed++;
  return node_class->constructor (type, n_properties, properties);
}

static void
dispose_by_chaining (GObject *object)
{
  node_class->dispose (object);
}

static void
override_constructed (GObjectClass *klass)
{
  klass->constructed = construct_without_chaining;
  klass->dispose = dispose_by_chaining;
}

static void
override_constructor (GObjectClass *klass)
{
  klass->constructor = construct_by_chaining;
}

static GType
derive (GType parent, const char *name, void (*class_init) (GObjectClass *klass))
{
  return g_type_register_static_simple (
      parent, name, sizeof (GObjectClass), (GClassInitFunc) (GCallback) class_init,
      parent == G_TYPE_OBJECT ? 2 * sizeof (GObject) : sizeof (Node), NULL, 0);
}

static void
test_subclasses_are_tracked (void)
{
  GType types[] = { derive (node_get_type (), "OwnConstructed", override_constructed),
                    derive (node_get_type (), "OwnConstructor", override_constructor) };

  node_class = g_type_class_peek (node_get_type ());
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      Node *node = g_object_new (types[i], NULL);

      node->next = node;
    }

  g_assert_cmpuint (n_constructed, ==, 2);
}

static GObject *
construct_plainly (GType type, guint n_properties, GObjectConstructParam *properties)
{
  return G_OBJECT_CLASS (g_type_class_peek (G_TYPE_OBJECT))
      ->constructor (type, n_properties, properties);
}

static void
declare_then_set_constructor (GObjectClass *klass)
{
  firn_class_track (klass);
  klass->constructor = construct_plainly;
}

static void
declare_then_set_both (GObjectClass *klass)
{
  declare_then_set_constructor (klass);
  klass->constructed = construct_without_chaining;
}

static void
test_virtuals_set_after_declaring (void)
{
  g_autoptr (GObject) tracked =
      g_object_new (derive (G_TYPE_OBJECT, "LateOne", declare_then_set_constructor), NULL);

  g_assert_cmpuint (stats ().things_tracked, ==, 1);
  g_clear_object (&tracked);

  g_type_class_ref (derive (G_TYPE_OBJECT, "LateBoth", declare_then_set_both));
  expect_critical ("Firn", "LateBoth is not tracked*");
  firn_collect ();
  g_test_assert_expected_messages ();
}

static void
declare_wrongly (GObjectClass *klass)
{
  expect_critical ("Firn", "Wrong.next is declared already*");
  firn_class_owns_object (klass, Node, next);
  expect_critical ("Firn", "Wrong cannot declare a field of NodePrivate*");
  firn_class_owns_object (klass, NodePrivate, secret);
}

static void
test_wrong_declarations (void)
{
  g_autoptr (Node) node = g_object_new (derive (node_get_type (), "Wrong", declare_wrongly), NULL);

  g_test_assert_expected_messages ();
  node->next = g_object_ref (node);
  firn_collect ();
  g_assert_true (node->next == node);
}

static void
declare_values_of_set (GObjectClass *klass)
{
  firn_class_owns_hash_values (klass, Node, set);
}

static void
test_set_holds_each_object_once (void)
{
  g_autoptr (Node) node =
      g_object_new (derive (node_get_type (), "Twice", declare_values_of_set), NULL);

  g_hash_table_add (node->set, g_object_ref (node));
  firn_collect ();
  g_assert_cmpuint (g_hash_table_size (node->set), ==, 1);
}

static void
test_too_deep (void)
{
  GType type = node_get_type ();

  for (int depth = 2; depth <= 32; depth++)
    {
      g_autofree char *name = g_strdup_printf ("Deep%d", depth);
      Node *node;

      type = derive (type, name, NULL);
      if (depth == 32)
        expect_critical ("Firn", "Deep32 cannot be tracked*");

      node = g_object_new (type, NULL);
      node->next = depth < 32 ? g_object_ref (node) : NULL;
      g_object_unref (node);
    }

  g_test_assert_expected_messages ();
}

/* A field that only the callbacks know. */
static GObject **
get_hidden_field (gpointer object)
{
  return (GObject **) ((GObject *) object + 1);
}

static void
traverse_hidden (gpointer object, FirnVisitor *visitor)
{
  firn_visitor_add_object (visitor, *get_hidden_field (object), "hidden", FIRN_EDGE_DEFAULT);
}

static void
dispose_hidden (GObject *object)
{
  g_clear_object (get_hidden_field (object));
  G_OBJECT_CLASS (g_type_class_peek (G_TYPE_OBJECT))->dispose (object);
}

static void
declare_callbacks (GObjectClass *klass)
{
  klass->dispose = dispose_hidden;
  firn_class_add_traverse (klass, traverse_hidden, (FirnUnlinkFunc) g_object_run_dispose);
}

static void
test_callbacks (void)
{
  gpointer object = g_object_new (derive (G_TYPE_OBJECT, "ByCallback", declare_callbacks), NULL);

  *get_hidden_field (object) = object;
  g_object_add_weak_pointer (object, &object);
  firn_collect ();
  g_assert_null (object);
}

static void
hold_self (GObject *object)
{
  firn_signal_connect (object, "notify", G_CALLBACK (abort), object);
}

/* The second time, the class inherits the hooks of GObject itself. */
static void
test_tracked_in_ancestors_init (void)
{
  static const char *const names[][2] = { { "Eager", "EagersChild" }, { "Heir", "HeirsChild" } };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      GType base = g_type_register_static_simple (G_TYPE_OBJECT, names[i][0], sizeof (GObjectClass),
                                                  NULL, 2 * sizeof (GObject),
                                                  (GInstanceInitFunc) (GCallback) hold_self, 0);
      GObject *object = g_object_new (derive (base, names[i][1], NULL), NULL);
      g_autoptr (GObject) plain = g_object_new (G_TYPE_OBJECT, NULL);

      g_signal_handlers_disconnect_by_data (object, object);
      g_object_unref (object);
      g_assert_cmpuint (stats ().things_tracked, ==, 0);
      firn_gobject_track (plain);
    }
}

static guint
hash_by_data (gconstpointer key)
{
  return ((Node *) g_object_get_data ((GObject *) key, "key"))->id;
}

static void
test_keys_are_not_hashed_while_unlinking (void)
{
  Node *node = node_new ();

  g_hash_table_unref (node->set);
  node->set = g_hash_table_new_full (hash_by_data, NULL, g_object_unref, NULL);
  link_by_data (node, node);
  g_hash_table_add (node->set, node);
}

static void
test_stolen_data_is_no_edge (void)
{
  Node *node = node_new ();

  link_by_data (node, node);
  g_object_unref (node);
  node = g_object_steal_data (G_OBJECT (node), "key");
  g_object_set_data (G_OBJECT (node), "key", node);
  firn_collect ();

  g_assert_false (firn_gobject_is_condemned (node));
  g_object_set_data (G_OBJECT (node), "key", NULL);
  assert_nodes (1);
  g_object_unref (node);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_gobject_test ("/declarations/every-kind-of-field", test_every_kind_of_field);
  add_gobject_test ("/declarations/native-objects", test_native_objects);
  add_gobject_test ("/declarations/borrowed-native-in-value", test_borrowed_native_in_value);
  add_gobject_test ("/declarations/acyclic-objects-die-at-once", test_acyclic_objects_die_at_once);
  add_gobject_test ("/declarations/containers-with-no-free-function",
                    test_containers_with_no_free_function);
  add_gobject_test ("/declarations/shared-containers-are-kept", test_shared_containers_are_kept);
  add_gobject_test ("/declarations/subclasses-are-tracked", test_subclasses_are_tracked);
  add_gobject_test ("/declarations/virtuals-set-after-declaring",
                    test_virtuals_set_after_declaring);
  add_gobject_test ("/declarations/wrong", test_wrong_declarations);
  add_gobject_test ("/declarations/set-holds-each-object-once", test_set_holds_each_object_once);
  add_gobject_test ("/declarations/too-deep", test_too_deep);
  add_gobject_test ("/declarations/tracked-in-ancestors-init", test_tracked_in_ancestors_init);
  add_gobject_test ("/declarations/keys-are-not-hashed-while-unlinking",
                    test_keys_are_not_hashed_while_unlinking);
  add_gobject_test ("/declarations/callbacks", test_callbacks);
  add_gobject_test ("/declarations/stolen-data-is-no-edge", test_stolen_data_is_no_edge);
  return g_test_run ();
}

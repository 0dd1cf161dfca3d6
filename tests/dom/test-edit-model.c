/* SPDX-License-Identifier: MIT */

/* Random edits, many of them forbidden, against a model of plain GNodes. After each, the trees must match
 * the model, and a document must parse back equal. A listener, an observer and an iterator look on. */

#include "firn-dom-test.h"

#define N_HELD 10
#define N_OPERATIONS 150

typedef struct
{
  FirnDomNodeType type;
  const char *uri, *name;
  GString *data;
  GHashTable *attributes; /* by "uri local" */
  FirnWeakRef *real;
} Twin;

static GRand *generator;
static GPtrArray *twins; /* all the GNodes */
static GNode *held_twins[N_HELD];
static FirnDomNode *held[N_HELD]; /* the first two are documents */
static FirnDomObserver *observer;
static FirnDomIterator *iterator;

#define TWIN(gnode) ((Twin *) (gnode)->data)
#define IS(gnode, TYPE) (TWIN (gnode)->type == FIRN_DOM_NODE_##TYPE)

static int
roll (int n)
{
  return g_rand_int_range (generator, 0, n);
}

static const char *
pick_text (void)
{
  return PICK (generator, "", "1", "2", "-", "]]", ">", "<&\"'>", "é\n", "\r\t", " ", "\x01",
               "\xff");
}

static gboolean
can_hold (FirnDomNodeType type, const char *text)
{
  if (strpbrk (text, type == FIRN_DOM_NODE_TEXT ? "\x01\xff" : "\x01\xff\r") != NULL)
    return FALSE;
  if (type == FIRN_DOM_NODE_COMMENT)
    return strstr (text, "--") == NULL && !g_str_has_suffix (text, "-");

  return type != FIRN_DOM_NODE_CDATA_SECTION || strstr (text, "]]>") == NULL;
}

static GNode *
new_twin (FirnDomNodeType type, const char *uri, const char *name, const char *data)
{
  Twin twin = { type,
                uri,
                name,
                g_string_new (data),
                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                NULL };
  GNode *gnode = g_node_new (g_memdup2 (&twin, sizeof twin));

  g_ptr_array_add (twins, gnode);
  return gnode;
}

static void
free_twin (gpointer gnode)
{
  Twin *twin = TWIN ((GNode *) gnode);

  g_string_free (twin->data, TRUE);
  g_hash_table_unref (twin->attributes);
  g_clear_pointer (&twin->real, firn_weak_ref_unref);
  g_free (twin);
  g_slice_free (GNode, gnode);
}

static gboolean
is_parent (const GNode *gnode)
{
  return IS (gnode, ELEMENT) || IS (gnode, DOCUMENT) || IS (gnode, DOCUMENT_FRAGMENT);
}

static void
check_attributes (FirnDomNode *node, const Twin *twin)
{
  guint n_plain = 0;

  for (guint i = 0; i < firn_dom_node_get_n_attributes (node); i++)
    {
      const char *name, *uri, *value = firn_dom_node_get_attribute_at (node, i, &name, &uri);
      g_autofree char *key =
          g_strconcat (uri != NULL ? uri : "", " ",
                       strchr (name, ':') != NULL ? strchr (name, ':') + 1 : name, NULL);

      if (g_str_has_prefix (name, "xmlns"))
        continue;

      check (g_strcmp0 (g_hash_table_lookup (twin->attributes, key), value) == 0);
      n_plain++;
    }

  check (n_plain == g_hash_table_size (twin->attributes));
}

static void
check_subtree (FirnDomNode *node, GNode *gnode)
{
  Twin *twin = TWIN (gnode);
  FirnDomNode *child = firn_dom_node_get_first_child (node), *previous = NULL;
  g_autoptr (FirnDomNode) known = NULL;

  if (twin->real == NULL)
    twin->real = firn_weak_ref_new (node);

  known = firn_weak_ref_get (twin->real);
  check (known == node && firn_dom_node_get_node_type (node) == twin->type);
  check (g_strcmp0 (firn_dom_node_get_name (node), twin->name) == 0);
  check (g_strcmp0 (firn_dom_node_get_namespace_uri (node), twin->uri) == 0);
  check (is_parent (gnode) || g_str_equal (firn_dom_node_get_data (node), twin->data->str));
  if (IS (gnode, ELEMENT))
    check_attributes (node, twin);

  for (GNode *each = gnode->children; each != NULL; each = each->next)
    {
      check (child != NULL && firn_dom_node_get_parent (child) == node);
      check (firn_dom_node_get_previous_sibling (child) == previous);
      check (firn_dom_node_get_document (child) == firn_dom_node_get_document (node));
      check_subtree (child, each);
      child = firn_dom_node_get_next_sibling (previous = child);
    }

  check (child == NULL && firn_dom_node_get_last_child (node) == previous);
}

static void
check_document (FirnDomNode *document)
{
  g_autoptr (FirnDomNode) copy = firn_dom_node_clone (document, TRUE);
  g_autofree char *xml = firn_dom_node_serialize (document, FIRN_DOM_WRITE_PLAIN, NULL);
  g_autoptr (FirnDomNode) parsed = try_parse (xml, strlen (xml), NULL);
  g_autoptr (FirnDomValue) first = evaluate (document, "//*[@id = '1']");

  check (firn_dom_node_get_element_by_id (document, "1") ==
         (firn_dom_value_get_boolean (first) ? firn_dom_value_get_node (first, 0) : NULL));

  firn_dom_node_normalize (copy);
  check (firn_dom_node_get_document_element (document) == NULL ||
         (parsed != NULL && firn_dom_node_is_equal (parsed, copy)));
}

static void
hold (FirnDomNode *taken, GNode *gnode)
{
  int slot = 2 + roll (N_HELD - 2);

  firn_take (&held[slot], taken);
  held_twins[slot] = gnode;
}

static void
create (FirnDomNode *document)
{
  const char *text = pick_text (), *uri = PICK (generator, "urn:1", "urn:2", NULL),
             *name = PICK (generator, "a", "p:a", "q:b");
  static const FirnDomNodeType leaves[] = { FIRN_DOM_NODE_TEXT, FIRN_DOM_NODE_COMMENT,
                                            FIRN_DOM_NODE_CDATA_SECTION };
  static FirnDomNode *(*const makers[]) (FirnDomNode *, const char *, GError **) = {
    firn_dom_node_create_text, firn_dom_node_create_comment, firn_dom_node_create_cdata_section
  };
  int kind = roll (9);
  FirnDomNode *node = kind < 3    ? makers[kind](document, text, NULL)
                      : kind == 3 ? firn_dom_node_create_document_fragment (document)
                                  : firn_dom_node_create_element (document, uri, name, NULL);

  check ((node != NULL) ==
         (kind < 3 ? can_hold (leaves[kind], text) : kind == 3 || uri != NULL || name[1] != ':'));
  if (node != NULL)
    hold (node, new_twin (firn_dom_node_get_node_type (node), kind > 3 ? uri : NULL,
                          kind > 3 ? name : NULL, text));
}

static gboolean
may_insert (GNode *parent, GNode *gnode, const GNode *replaced)
{
  guint n_elements = 0;

  if (!is_parent (parent) || IS (gnode, DOCUMENT) || gnode == parent ||
      g_node_is_ancestor (gnode, parent))
    return FALSE;
  if (!IS (parent, DOCUMENT))
    return TRUE;

  for (GNode *each = parent->children; each != NULL; each = each->next)
    n_elements += IS (each, ELEMENT) && each != replaced && each != gnode;
  for (GNode *each = IS (gnode, DOCUMENT_FRAGMENT) ? gnode->children : gnode; each != NULL;
       each = each != gnode ? each->next : NULL)
    n_elements += IS (each, ELEMENT) ? 1 : IS (each, COMMENT) ? 0 : 2;

  return n_elements < 2;
}

static void
move_twin (GNode *parent, GNode *gnode, GNode *before)
{
  before = before == gnode ? gnode->next : before;
  g_node_unlink (gnode);
  g_node_insert_before (parent, before, gnode);
}

static void
insert (FirnDomNode *parent, GNode *parent_twin)
{
  int slot = roll (N_HELD);
  GNode *gnode = held_twins[slot], *before = g_node_nth_child (parent_twin, roll (3));
  g_autoptr (FirnDomNode) child = before != NULL ? firn_weak_ref_get (TWIN (before)->real) : NULL;
  gboolean replaces = child != NULL && roll (4) == 0;
  gboolean succeeds = (replaces ? firn_dom_node_replace_child
                                : firn_dom_node_insert_before) (parent, held[slot], child, NULL);

  check (succeeds == may_insert (parent_twin, gnode, replaces ? before : NULL));
  if (succeeds && !IS (gnode, DOCUMENT_FRAGMENT))
    move_twin (parent_twin, gnode, before);
  while (succeeds && IS (gnode, DOCUMENT_FRAGMENT) && gnode->children != NULL)
    move_twin (parent_twin, gnode->children, before);
  if (succeeds && replaces && before != gnode)
    g_node_unlink (before);
}

static void
copy_attribute (gpointer key, gpointer value, gpointer to)
{
  g_hash_table_insert (to, g_strdup (key), value);
}

static GNode *
copy_twin (const GNode *gnode)
{
  const Twin *twin = TWIN (gnode);
  GNode *copy = new_twin (twin->type, twin->uri, twin->name, twin->data->str);

  g_hash_table_foreach (twin->attributes, copy_attribute, TWIN (copy)->attributes);
  for (const GNode *each = gnode->children; each != NULL; each = each->next)
    g_node_append (copy, copy_twin (each));

  return copy;
}

static void
normalize_twin (GNode *gnode)
{
  for (GNode *each = gnode->children, *next; each != NULL; each = next)
    {
      gboolean joins = IS (each, TEXT) && each->prev != NULL && IS (each->prev, TEXT);

      next = each->next;
      normalize_twin (each);
      if (joins)
        g_string_append (TWIN (each->prev)->data, TWIN (each)->data->str);
      if (joins || (IS (each, TEXT) && TWIN (each)->data->len == 0))
        g_node_unlink (each);
    }
}

static void
edit_attribute (FirnDomNode *node, Twin *twin)
{
  const char *uri = PICK (generator, "urn:1", "urn:2", "", ""),
             *local = PICK (generator, "id", "x"), *value = pick_text ();
  g_autofree char *name =
      g_strconcat (*uri != '\0' ? PICK (generator, "", "p:", "q:") : "", local, NULL);
  g_autofree char *key = g_strconcat (uri, " ", local, NULL);

  if (roll (4) == 0)
    firn_dom_node_set_attribute (node, PICK (generator, "xmlns", "xmlns:p", "xmlns:q"), uri, NULL);
  else if (roll (4) == 0)
    check (firn_dom_node_remove_attribute_ns (node, uri, local) ==
           g_hash_table_remove (twin->attributes, key));
  else if (firn_dom_node_set_attribute_ns (node, uri, name, value, NULL))
    g_hash_table_insert (twin->attributes, g_steal_pointer (&key), (gpointer) value);
  else
    check (!can_hold (FIRN_DOM_NODE_TEXT, value));
}

static void
edit_data (FirnDomNode *node, Twin *twin)
{
  const char *old = twin->data->str, *text = pick_text ();
  glong length = g_utf8_strlen (old, -1), offset = roll ((int) length + 1), count = roll (3);
  g_autofree char *head = g_utf8_substring (old, 0, offset);
  g_autofree char *whole =
      g_strconcat (head, text, g_utf8_offset_to_pointer (old, MIN (offset + count, length)), NULL);

  check (firn_dom_node_replace_data (node, offset, count, text, NULL) ==
         can_hold (twin->type, whole));
  if (can_hold (twin->type, whole))
    g_string_assign (twin->data, whole);
}

static void
operate (void)
{
  int slot = roll (N_HELD), choice = roll (16);
  GNode *gnode = held_twins[slot];
  g_autoptr (FirnDomNode) node = NULL;

  while (gnode->children != NULL && roll (3) > 0)
    gnode = g_node_nth_child (gnode, roll ((int) g_node_n_children (gnode)));

  node = firn_weak_ref_get (TWIN (gnode)->real);
  if (choice < 3)
    create (held[roll (2)]);
  else if (choice < 9)
    insert (node, gnode);
  else if (choice == 9)
    hold (firn_ref (node), gnode);
  else if (choice == 10)
    {
      firn_dom_node_remove (node);
      g_node_unlink (gnode);
    }
  else if (choice == 11 && !IS (gnode, DOCUMENT))
    hold (firn_dom_node_import (held[roll (2)], node, TRUE, NULL), copy_twin (gnode));
  else if (choice == 12)
    {
      firn_dom_node_normalize (node);
      normalize_twin (gnode);
    }
  else if (IS (gnode, ELEMENT) || !is_parent (gnode))
    (IS (gnode, ELEMENT) ? edit_attribute : edit_data) (node, TWIN (gnode));
}

static void
ignore_event (FirnDomNode *node, FirnDomEvent *event, gpointer data)
{
}

static void
ignore_mutations (FirnDomObserver *self, GPtrArray *mutations, gpointer data)
{
}

static void
look_on (void)
{
  FirnDomNode *node = held[roll (N_HELD)],
              *next =
                  (roll (3) > 0 ? firn_dom_iterator_next : firn_dom_iterator_previous) (iterator);

  check (next == NULL || firn_dom_node_get_root (next) == held[0]);
  if (roll (10) == 0)
    firn_dom_node_add_event_listener (node, "x", 0, NULL, ignore_event,
                                      firn_ref (held[roll (N_HELD)]), firn_object_unref);
  if (roll (10) == 0)
    firn_dom_observer_observe (observer, node, roll (31) | FIRN_DOM_OBSERVE_CHILD_LIST);
  if (roll (10) == 0)
    g_ptr_array_unref (firn_dom_observer_take_records (observer));

  firn_request_collection (FIRN_COLLECTION_DEEP);
  firn_run_steps (roll (20));
}

static void
check_all (void)
{
  for (int i = 0; i < N_HELD; i++)
    check_subtree (firn_dom_node_get_root (held[i]), g_node_get_root (held_twins[i]));

  check_document (held[roll (2)]);
}

static void
run_program (GRand *random)
{
  generator = random;
  twins = g_ptr_array_new_with_free_func (free_twin);
  for (int i = 0; i < N_HELD; i++)
    {
      held[i] = i < 2 ? firn_dom_node_new_document ()
                      : firn_dom_node_create_element (held[i % 2], NULL, "a", NULL);
      held_twins[i] =
          new_twin (firn_dom_node_get_node_type (held[i]), NULL, i < 2 ? NULL : "a", "");
    }

  observer = firn_dom_observer_new (ignore_mutations, firn_ref (held[1]), firn_object_unref);
  iterator = firn_dom_iterator_new (held[0], FIRN_DOM_SHOW_ALL);
  for (int i = 0; i < N_OPERATIONS; i++)
    {
      check_all ();
      operate ();
      look_on ();
    }

  g_ptr_array_unref (firn_dom_observer_take_records (observer));
  firn_clear (&observer);
  firn_clear (&iterator);
  for (int i = 0; i < N_HELD; i++)
    firn_clear (&held[i]);
  g_ptr_array_unref (twins);

  firn_collect ();
  check (stats ().objects_alive == 0);
}

static void
test_random_edits (void)
{
  for_each_seed (300, run_program);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/edit-model/random-edits", test_random_edits);
  return g_test_run ();
}

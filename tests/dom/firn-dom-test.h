/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-test.h"

#include <firn/firn-dom.h>
#include <glib/gstdio.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

static inline FirnDomStats
dom_stats (void)
{
  FirnDomStats result;

  firn_dom_get_stats (&result);
  return result;
}

#define assert_nodes_alive(n) g_assert_cmpuint (dom_stats ().nodes_alive, ==, n)

static inline FirnDomNode *
try_parse (const char *xml, gsize length, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (xml, length);

  return firn_dom_parse_bytes (bytes, "test.xml", error);
}

static inline FirnDomNode *
parse (const char *xml)
{
  g_autoptr (GError) error = NULL;
  FirnDomNode *document = try_parse (xml, strlen (xml), &error);

  g_assert_no_error (error);
  return document;
}

static inline FirnDomNode *
find (FirnDomNode *root, const char *name)
{
  FirnDomNode *node = root;

  while (node != NULL && g_strcmp0 (firn_dom_node_get_name (node), name) != 0)
    node = firn_dom_node_get_following (node, root);

  g_assert_nonnull (node);
  return node;
}

static inline void
assert_xml (FirnDomNode *node, const char *expected)
{
  gsize length;
  g_autofree char *xml = firn_dom_node_serialize (node, FIRN_DOM_WRITE_PLAIN, &length);

  g_assert_cmpstr (xml, ==, expected);
  g_assert_cmpuint (length, ==, strlen (expected));
}

/* Returns the element, which its parent keeps. */
static inline FirnDomNode *
append_element (FirnDomNode *parent, const char *name)
{
  g_autoptr (FirnDomNode) element =
      firn_dom_node_create_element (firn_dom_node_get_document (parent), NULL, name, NULL);

  g_assert_true (firn_dom_node_append_child (parent, element, NULL));
  return element;
}

static inline char *
repeat (const char *before, const char *part, gsize n_times, const char *after)
{
  GString *text = g_string_new (before);
  gssize length = (gssize) strlen (part);

  for (gsize i = 0; i < n_times; i++)
    g_string_append_len (text, part, length);

  return g_string_free (g_string_append (text, after), FALSE);
}

static inline void
assert_refused (gboolean succeeded, GError **error, FirnDomError code)
{
  g_assert_false (succeeded);
  g_assert_error (*error, FIRN_DOM_ERROR, (int) code);
  g_clear_error (error);
}

static inline void
assert_matches (const char *text, const char *pattern)
{
  if (!g_pattern_match_simple (pattern, text))
    g_error ("“%s” does not match “%s”", text, pattern);
}

/* Takes the error. */
static inline void
assert_message (GError **error, FirnDomError code, const char *pattern)
{
  g_assert_error (*error, FIRN_DOM_ERROR, (int) code);
  assert_matches ((*error)->message, pattern);
  g_clear_error (error);
}

static inline FirnDomValue *
evaluate (FirnDomNode *node, const char *expression)
{
  g_autoptr (GError) error = NULL;
  FirnDomValue *value = firn_dom_node_evaluate (node, expression, &error);

  g_assert_no_error (error);
  return value;
}

/* A set is the text of each of its nodes, with commas between. */
static inline void
assert_finds (FirnDomNode *node, const char *expression, const char *expected)
{
  g_autoptr (FirnDomValue) value = evaluate (node, expression);
  gboolean is_set = firn_dom_value_get_kind (value) == FIRN_DOM_VALUE_NODES;
  g_autoptr (GString) found = g_string_new (is_set ? "" : firn_dom_value_get_string (value));

  for (guint i = 0; i < firn_dom_value_get_n_nodes (value); i++)
    {
      g_autofree char *text = firn_dom_value_dup_string_at (value, i);

      g_string_append_printf (found, "%s%s", i > 0 ? "," : "", text);
    }

  if (!g_str_equal (found->str, expected))
    g_error ("%s is “%s”, and not “%s”", expression, found->str, expected);
}

#define PICK(random, ...)                                          \
  (__extension__({                                                 \
    static const char *const choices[] = { __VA_ARGS__ };          \
    choices[g_rand_int_range (random, 0, G_N_ELEMENTS (choices))]; \
  }))

/* A folder of the test's own, which holds only plain files. */
typedef char Folder;

static inline Folder *
make_folder (void)
{
  return g_dir_make_tmp ("firn-XXXXXX", NULL);
}

static inline GFile *
put_file (const Folder *folder, const char *name, const char *contents)
{
  GFile *file = g_file_new_build_filename (folder, name, NULL);

  g_assert_true (g_file_set_contents (g_file_peek_path (file), contents, -1, NULL));
  return file;
}

static inline void
remove_folder (Folder *folder)
{
  g_autoptr (GDir) directory = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (directory)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }

  g_rmdir (folder);
  g_free (folder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Folder, remove_folder)

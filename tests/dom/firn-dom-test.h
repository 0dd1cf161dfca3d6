/* SPDX-License-Identifier: MIT */

#pragma once

#include "firn-test.h"

#include <firn/firn-dom.h>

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
  g_autofree char *xml = firn_dom_node_serialize (node, &length);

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

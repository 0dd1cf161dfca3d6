/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

#include <signal.h>
#include <sys/resource.h>

static void
assert_indented (const char *xml, const char *expected)
{
  g_autoptr (FirnDomNode) document = parse (xml);
  g_autofree char *once = firn_dom_node_serialize (firn_dom_node_get_document_element (document),
                                                   FIRN_DOM_WRITE_INDENT, NULL);
  g_autoptr (FirnDomNode) again = parse (once);
  g_autofree char *twice = firn_dom_node_serialize (firn_dom_node_get_document_element (again),
                                                    FIRN_DOM_WRITE_INDENT, NULL);

  g_assert_cmpstr (once, ==, expected != NULL ? expected : xml);
  g_assert_cmpstr (twice, ==, once);
}

static void
test_indent (void)
{
  assert_indented (
      "<a xmlns='urn:a'>\n<b><c>text</c><!--x--></b><d/></a>",
      "<a xmlns=\"urn:a\">\n  <b>\n    <c>text</c>\n    <!--x-->\n  </b>\n  <d/>\n</a>");
  assert_indented ("<p>mixed <b><i>content</i></b></p>", NULL);
  assert_indented ("<p><b>two</b> <i>words</i></p>", NULL);
  assert_indented ("<a xml:space=\"preserve\"><b><c/></b></a>", NULL);
  assert_indented ("<a>\n\n</a>", NULL);
}

static GBytes *
write_in (FirnDomNode *node, const char *encoding, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (!firn_dom_node_write (node, stream, FIRN_DOM_WRITE_PLAIN, encoding, NULL, error))
    return NULL;

  g_output_stream_close (stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

static void
test_encodings (void)
{
  static const char *const encodings[] = { NULL,       "UTF-16",    "UTF-16BE", "ISO-8859-1",
                                           "US-ASCII", "Shift_JIS", "EUC-JP",   "windows-1252" };
  g_autoptr (FirnDomNode) document =
      parse ("<a x='é雪' xmlns:p='urn:é'>é\\~¥€雪𝄞<b><![CDATA[<雪é>]]></b></a>");

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      g_autoptr (GBytes) bytes = write_in (find (document, "a"), encodings[i], NULL);
      g_autoptr (FirnDomNode) again = firn_dom_parse_bytes (bytes, NULL, NULL);

      assert_finds (again, "//@x | /a/text() | //b", "é雪,é\\~¥€雪𝄞,<雪é>");
    }
}

static void
test_refusals (void)
{
  g_autoptr (FirnDomNode) document = parse ("<a>\n<!--雪--></a>");
  g_autoptr (FirnDomNode) empty = firn_dom_node_new_document ();
  g_autoptr (GError) error = NULL;

  g_assert_null (write_in (document, "ISO-8859-1", &error));
  assert_message (&error, FIRN_DOM_ERROR_ENCODING, "ISO-8859-1 has no U+96EA*line 3*");
  g_assert_null (write_in (document, "ASCII//TRANSLIT", &error));
  assert_message (&error, FIRN_DOM_ERROR_ENCODING, "*not known");
  g_assert_null (write_in (empty, NULL, &error));
  assert_message (&error, FIRN_DOM_ERROR_HIERARCHY, "*no root element");
}

static void
assert_contents (GFile *file, const char *expected)
{
  g_autofree char *contents = NULL;

  g_assert_true (g_file_load_contents (file, NULL, &contents, NULL, NULL, NULL));
  g_assert_cmpstr (contents, ==, expected);
}

static void
test_save_is_atomic (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (GFile) file = put_file (folder, "a.xml", "old");
  g_autoptr (GFile) link = g_file_new_build_filename (folder, "link.xml", NULL);
  g_autoptr (FirnDomNode) document = parse ("<a>more than ten bytes</a>");
  struct rlimit old_limit;
  gboolean is_saved;

  g_assert_true (g_file_make_symbolic_link (link, "a.xml", NULL, NULL));
  g_assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  getrlimit (RLIMIT_FSIZE, &old_limit);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 10, old_limit.rlim_max });
  is_saved = firn_dom_node_save (document, link, FIRN_DOM_WRITE_PLAIN, NULL, NULL, NULL);
  setrlimit (RLIMIT_FSIZE, &old_limit);

  g_assert_false (is_saved);
  assert_contents (file, "old");
  g_assert_true (firn_dom_node_save (document, link, FIRN_DOM_WRITE_PLAIN, NULL, NULL, NULL));
  assert_contents (file, DECLARATION "<a>more than ten bytes</a>\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/output/indent", test_indent);
  add_test ("/output/encodings", test_encodings);
  add_test ("/output/refusals", test_refusals);
  add_test ("/output/save-is-atomic", test_save_is_atomic);
  return g_test_run ();
}

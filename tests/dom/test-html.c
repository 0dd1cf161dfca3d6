/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

static FirnDomNode *
try_html (const char *html, gsize length, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (html, length);
  g_autoptr (FirnDomLoader) loader = firn_dom_loader_new_for_bytes (bytes, "test.html");

  firn_dom_loader_set_html (loader, TRUE);
  return firn_dom_loader_load (loader, NULL, error);
}

static FirnDomNode *
parse_html (const char *html)
{
  FirnDomNode *document = try_html (html, strlen (html), NULL);
  g_autofree char *xml = firn_dom_node_serialize (document, FIRN_DOM_WRITE_PLAIN, NULL);
  g_autoptr (FirnDomNode) again = parse (xml);

  g_assert_true (firn_dom_node_is_equal (document, again));
  return document;
}

static void
test_tag_soup (void)
{
  g_autoptr (FirnDomNode) document =
      parse_html ("<!DOCTYPE html><TITLE>T</TITLE>\n<script>if (a < b) </p>]]></script><p CLASS=x "
                  "hidden>one&nbsp;<br>\n<p>two</html><p>three");
  g_autoptr (FirnDomNode) empty = parse_html ("");

  assert_finds (document, "/html/head/*", "T,if (a < b) </p>]]>");
  assert_finds (document, "//p[@class = 'x'][@hidden]/text()[1]", "one\302\240");
  assert_finds (document, "contains(/, 'three')", "true");
  g_assert_cmpuint (firn_dom_node_get_line (find (document, "br")), ==, 2);
  g_assert_null (*firn_dom_node_get_warnings (document));
  assert_finds (empty, "name(*)", "html");
}

static void
test_what_xml_cannot_hold (void)
{
  g_autoptr (FirnDomNode) document = parse_html (
      "<html xmlns='urn:x' xml:lang=en><a o:p=1 o_p=2 :b=3>&#65535;\f</a><!--a--b---><?php x?>");

  assert_finds (document, "//a[lang('en')]/@*", "1,2,3");
  assert_finds (document, "//comment()[1]", "a- -b- ");
  assert_matches (*firn_dom_node_get_warnings (document), "test.html:1:*“o:p”*“o_p”");
}

static void
test_however_saved (void)
{
  static const char *const cases[][3] = {
    { "UTF-8", "", "\n" },
    { "UTF-8", "\xef\xbb\xbf", "\r\n" },
    { "UTF-16", "", "\r\n" },
    { "ISO-8859-1", "", "\n" },
    { "UTF-8", "<meta charset=ISO-8859-1>", "\n" },
    { "IBM850", "<!--é--><meta charset=IBM850>", "\r" },
    { "ISO-2022-JP-2", "<meta charset='ISO-2022-JP-2'>", "\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *html =
          g_strconcat (cases[i][1], "<p title='é'>café", cases[i][2], "noir", NULL);
      gsize length;
      g_autofree char *saved = g_convert (html, -1, cases[i][0], "UTF-8", NULL, &length, NULL);
      g_autoptr (FirnDomNode) document = try_html (saved, length, NULL);

      assert_finds (document, "//@title | //text()", "é,café\nnoir");
    }
}

static void
test_stray_bytes (void)
{
  g_autoptr (FirnDomNode) document = parse_html ("<meta charset=utf-8><p>\xff\001naïve");

  assert_finds (document, "//p", "\xef\xbf\xbd\xef\xbf\xbdnaïve");
  assert_matches (*firn_dom_node_get_warnings (document), "*not utf-8*");
}

static void
test_depth (void)
{
  g_autofree char *deep = repeat ("", "<div>", 1900, "end");
  g_autofree char *deeper = repeat ("", "<div>", 100000, "end");
  g_autoptr (FirnDomNode) document = parse_html (deep);
  g_autoptr (GError) error = NULL;

  assert_finds (document, "count(//text()/ancestor::div)", "1900");
  g_assert_null (try_html (deeper, strlen (deeper), &error));
  assert_message (&error, FIRN_DOM_ERROR_LIMIT, "*2000 levels");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/html/tag-soup", test_tag_soup);
  add_test ("/html/what-xml-cannot-hold", test_what_xml_cannot_hold);
  add_test ("/html/however-saved", test_however_saved);
  add_test ("/html/stray-bytes", test_stray_bytes);
  add_test ("/html/depth", test_depth);
  return g_test_run ();
}

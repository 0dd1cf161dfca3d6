/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

#include <glib/gstdio.h>
#include <libxml/parser.h>

static void
assert_bytes_refused (const char *xml, gsize length, FirnDomError code, const char *pattern)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_parse (xml, length, &error));
  g_assert_error (error, FIRN_DOM_ERROR, (int) code);
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("“%s” does not match “%s”", error->message, pattern);

  run_slices ();
  assert_alive (0);
}

static void
assert_not_parsed (const char *xml, FirnDomError code, const char *pattern)
{
  assert_bytes_refused (xml, strlen (xml), code, pattern);
}

/* The output must also be a fixed point. */
static void
assert_becomes (const char *xml, const char *body)
{
  g_autofree char *expected = g_strconcat (DECLARATION, body, "\n", NULL);
  g_autoptr (FirnDomNode) document = parse (xml);
  g_autoptr (FirnDomNode) again = parse (expected);

  assert_xml (document, expected);
  assert_xml (again, expected);
}

static void
test_malformed (void)
{
  assert_not_parsed ("", FIRN_DOM_ERROR_MALFORMED, "test.xml:1:1: *empty*");
  assert_not_parsed ("<a>\n <b></c></a>", FIRN_DOM_ERROR_MALFORMED, "test.xml:2:9: *mismatch*");
  assert_not_parsed ("<a>\n<b>", FIRN_DOM_ERROR_MALFORMED, "test.xml:2:4: *");
  assert_not_parsed ("<a><p:b/></a>", FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*prefix p*");
  assert_not_parsed ("<!DOCTYPE a [<!ATTLIST a xmlns:p CDATA ''>]><a/>", FIRN_DOM_ERROR_MALFORMED,
                     "test.xml:1:*");
  assert_not_parsed ("<!DOCTYPE a [<!ATTLIST a xmlns:xmlns CDATA 'x'>]><a/>",
                     FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*");
  assert_not_parsed ("<!DOCTYPE a [<!ATTLIST a p:1 CDATA 'x'>]><a xmlns:p='u'/>",
                     FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*");
  assert_not_parsed ("<a>&nope;</a>", FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*nope*");
  assert_not_parsed ("<a>caf\xe9 noir</a>", FIRN_DOM_ERROR_MALFORMED, "test.xml:1:7: *encoding*");
  assert_not_parsed ("<!DOCTYPE a [<!ENTITY e '<b>'>]>\n\n<a>&e;</a>", FIRN_DOM_ERROR_MALFORMED,
                     "test.xml:3:7: *");
  assert_not_parsed ("<?xml version='1.0' encoding='nope'?><a/>", FIRN_DOM_ERROR_MALFORMED,
                     "test.xml:1:*nope*");
  assert_not_parsed ("<?xml version='1.0' encoding='Shift_JIS'?>\n<a>\n\x81\x20</a>",
                     FIRN_DOM_ERROR_MALFORMED,
                     LIBXML_VERSION < 21200 ? "test.xml:3:1: *conversion*" : "test.xml:*encoding*");
  assert_not_parsed ("<?xml version='1.0' encoding='us-ascii'?><a>\xe9</a>",
                     FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*encoding*");
  assert_not_parsed ("<?xml version='1.0' encoding='us-ascii'?><a/>\xe9<b>",
                     FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*encoding*");
  assert_bytes_refused ("<a/>\0<b/>", 9, FIRN_DOM_ERROR_MALFORMED, "test.xml:1:5: Extra content*");
}

static void
test_encodings (void)
{
  static const char *const cases[][2] = {
    { "UTF-8", "\xef\xbb\xbf" },
    { "UTF-8", "\xef\xbb\xbf<?xml version='1.0' encoding='ISO-8859-1'?>" },
    { "UTF-16LE", "\xef\xbb\xbf" },
    { "UTF-16BE", "\xef\xbb\xbf<?xml version='1.0' encoding='UTF-16'?>" },
    { "ISO-8859-1", "<?xml version='1.0' encoding='ISO-8859-1'?>" },
    { "WINDOWS-1252", "<?xml version='1.0' encoding='windows-1252'?>\r\n" },
    { "SHIFT_JIS", "<?xml version='1.0' encoding='Shift_JIS'?>" },
  };
  g_autofree char *body = repeat ("<a x='±\r\n'>", "§×\r\n", 5000, "</a>");
  g_autofree char *expected = repeat (DECLARATION "<a x=\"± \">", "§×\n", 5000, "</a>\n");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (cases[i][1], body, NULL);
      g_autoptr (GError) error = NULL;
      gsize length;
      g_autofree char *saved = g_convert (text, -1, cases[i][0], "UTF-8", NULL, &length, NULL);
      g_autoptr (FirnDomNode) document = try_parse (saved, length, &error);

      g_assert_no_error (error);
      assert_xml (document, expected);
    }
}

static void
test_internal_subset (void)
{
  assert_becomes (
      "<!DOCTYPE a [<!--c--><?p d?><!ELEMENT a (#PCDATA|b)*><!NOTATION n PUBLIC 'p'>"
      "<!ATTLIST a x NMTOKEN 'not &lt;valid' y (u|v) #IMPLIED z NOTATION (n) #REQUIRED>"
      "<!ENTITY u SYSTEM 'u\"' NDATA n><!ENTITY % p '<!ENTITY f \"F\">'>%p;"
      "<!ENTITY e '<b>&f;&#38;#60;&#37;</b>'>]><a>&e;&e;</a>",
      "<!DOCTYPE a [\n<!--c-->\n<?p d?>\n<!ELEMENT a (#PCDATA | b)*>\n<!NOTATION n PUBLIC \"p\">\n"
      "<!ATTLIST a x NMTOKEN \"not &lt;valid\">\n<!ATTLIST a y (u | v) #IMPLIED>\n<!ATTLIST a z "
      "NOTATION (n) #REQUIRED>\n"
      "<!ENTITY u SYSTEM 'u\"' NDATA n>\n<!ENTITY % p '<!ENTITY f \"F\">'>\n%p;\n"
      "<!ENTITY e \"<b>&f;&#38;#60;&#37;</b>\">\n]>\n"
      "<a x=\"not &lt;valid\"><b>F&lt;%</b><b>F&lt;%</b></a>");
}

static void
test_undeclared_entities (void)
{
  g_autoptr (FirnDomNode) document = NULL;

  assert_not_parsed ("<!DOCTYPE a SYSTEM 'a.dtd'><a x='&e;'/>", FIRN_DOM_ERROR_ENTITY,
                     "*attribute*“e”*");
  assert_becomes ("<!DOCTYPE a SYSTEM 'a.dtd'><a>1&e;2</a>",
                  "<!DOCTYPE a SYSTEM \"a.dtd\">\n<a>1&e;2</a>");
  assert_becomes ("<!DOCTYPE a SYSTEM 'a.dtd' [<!ENTITY i '(&e;)'>]><a>&i;</a>",
                  "<!DOCTYPE a SYSTEM \"a.dtd\" [\n<!ENTITY i \"(&e;)\">\n]>\n<a>(&e;)</a>");
  assert_becomes (
      "<!DOCTYPE html PUBLIC '-//W3C//DTD XHTML 1.1//EN' 'x.dtd'><html "
      "title='&eacute;'>&euro;</html>",
      "<!DOCTYPE html PUBLIC \"-//W3C//DTD XHTML 1.1//EN\" \"x.dtd\">\n<html title=\"é\">€</html>");

  document = parse ("<!DOCTYPE a SYSTEM 'a.dtd'>\n<a>&e;&e;</a>");
  g_assert_true (
      g_str_has_prefix (firn_dom_node_get_warnings (document)[0], "test.xml:2:7: The entity “e”"));
  g_assert_null (firn_dom_node_get_warnings (document)[1]);

  firn_dom_node_remove (firn_dom_node_get_doctype (document));
  assert_xml (document, DECLARATION "<a>&amp;e;&amp;e;</a>\n");
}

/* The file declares an entity, so reading it as a DTD or as text would both show. */
static void
test_nothing_external_is_read (void)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp (NULL, &stream, NULL);
  const char *path = g_file_peek_path (file);
  g_autofree char *general =
      g_strdup_printf ("<!DOCTYPE a [<!ENTITY x SYSTEM '%s'><!ENTITY i '&x;'>]><a>&i;</a>", path);
  g_autofree char *parameter = g_strdup_printf (
      "<!DOCTYPE a [\n<!ENTITY %% x SYSTEM \"%s\">\n%%x;\n]>\n<a>&secret;</a>", path);
  g_autofree char *subset = g_strdup_printf ("<!DOCTYPE a SYSTEM \"%s\">\n<a>&secret;</a>", path);

  g_assert_true (g_file_set_contents (path, "<!ENTITY secret 'read'>", -1, NULL));
  assert_not_parsed (general, FIRN_DOM_ERROR_ENTITY, "*“x” is external*");
  assert_becomes (parameter, parameter);
  assert_becomes (subset, subset);
  g_unlink (path);
}

static char *
make_laughs (const char *use)
{
  GString *xml = g_string_new ("<!DOCTYPE a [<!ENTITY e0 ''>");

  for (int level = 1; level <= 12; level++)
    {
      g_autofree char *reference = g_strdup_printf ("&e%d;", level - 1);
      g_autofree char *value = repeat ("", reference, 10, "");

      g_string_append_printf (xml, "<!ENTITY e%d '%s'>", level, value);
    }

  return g_string_free (g_string_append (xml, use), FALSE);
}

static void
test_bombs (void)
{
  g_autofree char *wide_entity = repeat ("<!DOCTYPE a [<!ENTITY e '", "x", 40000, "'>]><a>");
  g_autofree char *wide_default =
      repeat ("<!DOCTYPE a [<!ATTLIST b x CDATA '", "x", 40000, "'>]><a>");
  char *bombs[] = {
    make_laughs ("]><a>&e12;</a>"),
    make_laughs ("]><a x='&e12;'/>"),
    make_laughs ("<!ATTLIST a x CDATA '&e12;'>]><a/>"),
    repeat (wide_entity, "&e;", 10000, "</a>"),
    repeat (wide_default, "<b/>", 10000, "</a>"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (bombs); i++)
    {
      g_autofree char *bomb = bombs[i];

      assert_not_parsed (bomb, FIRN_DOM_ERROR_LIMIT,
                         "*expand past the limit of 1000000 bytes plus 10 times the input");
    }
}

static void
test_depth (void)
{
  g_autofree char *opening = repeat ("", "<a>", FIRN_DOM_MAX_DEPTH, "");
  g_autofree char *deepest = repeat (opening, "</a>", FIRN_DOM_MAX_DEPTH, "");
  g_autofree char *too_deep = g_strconcat ("<a>", deepest, "</a>", NULL);

  firn_dom_node_unref (parse (deepest));
  assert_not_parsed (too_deep, FIRN_DOM_ERROR_LIMIT, "*limit of 2000 levels");
}

static void
test_length (void)
{
  static const char *const around[][2] = { { "<a>", "</a>" },
                                           { "<a x='", "'/>" },
                                           { "<a><![CDATA[", "]]></a>" } };
  g_autofree char *kilobyte = g_strnfill (1000, 'x');

  for (gsize i = 0; i < G_N_ELEMENTS (around); i++)
    {
      g_autofree char *accepted = repeat (around[i][0], kilobyte, 52429, around[i][1]);
      g_autofree char *too_long = repeat (around[i][0], kilobyte, 100001, around[i][1]);
      FirnDomNode *document = parse (accepted);
      FirnDomNode *a = find (document, "a");

      g_assert_cmpuint (strlen (i == 1
                                    ? firn_dom_node_get_attribute (a, "x")
                                    : firn_dom_node_get_data (firn_dom_node_get_first_child (a))),
                        ==, 52429000);
      firn_dom_node_unref (document);
      assert_not_parsed (too_long, FIRN_DOM_ERROR_LIMIT, "*limit of 100000000 bytes");
    }
}

static char *
make_attributes (guint n_attributes, const char *prefix)
{
  GString *xml = g_string_new ("<a");

  for (guint i = 0; i < n_attributes; i++)
    g_string_append_printf (xml, " %sx%u='u'", prefix, i);

  return g_string_free (g_string_append (xml, "/>"), FALSE);
}

static void
test_many_attributes (void)
{
  g_autofree char *accepted = make_attributes (FIRN_DOM_MAX_ATTRIBUTES, "");
  char *refused[] = { make_attributes (FIRN_DOM_MAX_ATTRIBUTES + 1, ""),
                      make_attributes (1000000, ""), make_attributes (1000000, "xmlns:") };

  firn_dom_node_unref (parse (accepted));
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_autofree char *xml = refused[i];

      assert_not_parsed (xml, FIRN_DOM_ERROR_LIMIT, "*limit of 10000 attributes");
    }
}

typedef Item Meddler;

static void
parse_something_else (Meddler *meddler)
{
  g_assert_null (xmlReadMemory ("<", 1, NULL, NULL, XML_PARSE_NOERROR));
}

FIRN_DEFINE_CLASS (Meddler, meddler, FIRN_FINALIZE (parse_something_else))

static void
test_finalizer_uses_libxml (void)
{
  g_autofree char *xml = repeat ("<a>", "<b/>", 20000, "</a>");
  g_autoptr (FirnDomNode) document = NULL;

  firn_unref (meddler_new ());
  document = parse (xml);
  g_assert_cmpuint (stats ().objects_freed, ==, 1);
  g_assert_nonnull (document);
}

static void
test_stream (void)
{
  static const char utf16[] = "\xff\xfe<\0a\0/\0>\0";
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (utf16, sizeof utf16 - 1, NULL);
  g_autoptr (FirnDomNode) document = firn_dom_parse_stream (stream, NULL, NULL, NULL);

  assert_xml (document, DECLARATION "<a/>\n");
  g_assert_false (g_input_stream_is_closed (stream));
}

static void
test_unreadable (void)
{
  g_autoptr (GFile) missing = g_file_new_for_path ("no/such/file.xml");
  g_autoptr (GInputStream) closed = g_memory_input_stream_new_from_data ("<a/>", -1, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (firn_dom_parse_file (missing, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_clear_error (&error);

  g_input_stream_close (closed, NULL, NULL);
  g_assert_null (firn_dom_parse_stream (closed, "closed", NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CLOSED);
  g_assert_true (g_str_has_prefix (error->message, "closed: "));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/parse/malformed", test_malformed);
  add_test ("/parse/encodings", test_encodings);
  add_test ("/parse/internal-subset", test_internal_subset);
  add_test ("/parse/undeclared-entities", test_undeclared_entities);
  add_test ("/parse/nothing-external-is-read", test_nothing_external_is_read);
  add_test ("/parse/limits/bombs", test_bombs);
  add_test ("/parse/limits/depth", test_depth);
  add_test ("/parse/limits/length", test_length);
  add_test ("/parse/limits/many-attributes", test_many_attributes);
  add_test ("/parse/finalizer-uses-libxml", test_finalizer_uses_libxml);
  add_test ("/parse/stream", test_stream);
  add_test ("/parse/unreadable", test_unreadable);
  return g_test_run ();
}

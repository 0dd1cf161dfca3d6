/* SPDX-License-Identifier: MIT */

/* What the comparison with libxml2 cannot show: where that strays from the standard, and the API. */

#include "firn-dom-test.h"

static void
assert_all (const char *xml, const char *const (*cases)[2], gsize n_cases)
{
  g_autoptr (FirnDomNode) document = parse (xml);

  for (gsize i = 0; i < n_cases; i++)
    assert_finds (document, cases[i][0], cases[i][1]);
}

static void
test_numbers (void)
{
  static const char *const cases[][2] = {
    { "0.1 + 0.2", "0.30000000000000004" },
    { "1 div 3", "0.3333333333333333" },
    { "1000000 * 1000000 * 1000000 * 1000", "1000000000000000000000" },
    { "-1 div 8000000", "-0.000000125" },
    { "-0", "0" },
    { "1 div -0", "-Infinity" },
    { "0 div 0", "NaN" },
    { "number('1e3')", "NaN" },
    { "number(' -.5 ')", "-0.5" },
    { "number('.')", "NaN" },
    { "number('1234567890.1234567')", "1234567890.1234567" },
    { "round(2.5)", "3" },
    { "round(-2.5)", "-2" },
    { "1 div round(-0.2)", "-Infinity" },
    { "round(0.49999999999999994)", "0" },
    { "-5 mod 2", "-1" },
    { "2 - 3 - 4 * 2 div 4", "-3" },
    { "- - 1", "1" },
    { "3 > 2 > 1", "false" },
  };

  assert_all ("<a/>", cases, G_N_ELEMENTS (cases));
}

static void
test_strings (void)
{
  static const char *const cases[][2] = {
    { "substring('héllo', 1.5, 2.6)", "éll" },
    { "substring('abc', 0 div 0)", "" },
    { "substring('abc', -42, 1 div 0)", "abc" },
    { "substring('abc', -1 div 0, 1 div 0)", "" },
    { "string-length('é𝄞')", "2" },
    { "translate('café-é', 'é-c', 'e')", "afee" },
    { "normalize-space(' a \n b ')", "a b" },
    { "div div div", "1" },
    { "* * *", "16" },
    { "or or mod", "false" },
    { "child :: div [ . = 4 ]", "4" },
  };

  assert_all ("<div>4</div>", cases, G_N_ELEMENTS (cases));
}

static void
test_from_attributes (void)
{
  static const char *const cases[][2] = {
    { "//@x/following::*", "b,c" },
    { "//@x/preceding::*", "z" },
    { "//@*/following::*", "b,c" },
    { "//@x/following-sibling::node()", "" },
    { "//@*/descendant-or-self::node()", "1,2" },
    { "//@x/ancestor-or-self::node()[1]", "1" },
    { "//@x/self::x", "" },
    { "//b | //@y | //a | //a/namespace::p | //@x", "b,urn:p,1,2,b" },
    { "//c/namespace::*/..", "c" },
    { "count(//namespace::*)", "7" },
  };

  assert_all ("<r><z>z</z><a xmlns:p='urn:p' x='1' y='2'><b>b</b></a><c>c</c></r>", cases,
              G_N_ELEMENTS (cases));
}

static void
test_text_is_joined (void)
{
  g_autoptr (FirnDomNode) document = parse (
      "<!DOCTYPE a SYSTEM 'a.dtd'><a>1<![CDATA[2]]>&e;3<b/><![CDATA[]]><b/><![CDATA[]]>4</a>");

  assert_finds (document, "//text()", "123,4");
  assert_finds (document, "count(//node())", "5");
  assert_finds (document, "//b[1]/preceding-sibling::node()[1]", "123");
}

static void
test_namespaces (void)
{
  g_autoptr (FirnDomNode) document =
      parse ("<r xmlns='urn:d' xmlns:p='urn:p'><a x='1'>d</a><p:a>p</p:a></r>");
  g_autoptr (FirnDomNode) plain = parse ("<a>none</a>");
  g_autoptr (FirnDomXPath) xpath =
      firn_dom_xpath_new ("concat(//a/@x, //p:a, //q:*)",
                          (const char *[]){ "=urn:d", "p=urn:d", "q=urn:p", NULL }, NULL);
  g_autoptr (FirnDomValue) value = firn_dom_xpath_evaluate (xpath, document, NULL, NULL);

  g_assert_cmpstr (firn_dom_value_get_string (value), ==, "1dp");
  assert_finds (document, "//a", "");
  assert_finds (document, "//_:a | //p:a", "d,p");
  assert_finds (plain, "//_:a", "none");
}

static void
test_variables (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a>it's</a><a>2</a></r>");
  g_autoptr (FirnDomNode) other = parse ("<b><a>2</a></b>");
  g_autoptr (GHashTable) variables =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, firn_object_unref);
  g_autoptr (FirnDomXPath) xpath = firn_dom_xpath_new (
      "concat(//a[. = $text], //a[$n], count(($nodes | /)//a[. = $nodes//a]), $yes, $found/..)",
      NULL, NULL);
  g_autoptr (FirnDomValue) value = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_null (firn_dom_xpath_evaluate (xpath, document, NULL, &error));
  assert_message (&error, FIRN_DOM_ERROR_XPATH, "*character 16: The variable “text” has no value");

  g_hash_table_insert (variables, (char *) "text", firn_dom_value_new_string ("it's"));
  g_hash_table_insert (variables, (char *) "n", firn_dom_value_new_number (2));
  g_hash_table_insert (variables, (char *) "yes", firn_dom_value_new_boolean (TRUE));
  g_hash_table_insert (variables, (char *) "found", evaluate (other, "//a"));
  g_hash_table_insert (variables, (char *) "nodes", firn_dom_value_new_string (""));
  g_assert_null (firn_dom_xpath_evaluate (xpath, document, variables, &error));
  assert_message (&error, FIRN_DOM_ERROR_XPATH, "*“nodes” is not a set of nodes");

  g_hash_table_insert (variables, (char *) "nodes",
                       firn_dom_value_new_nodes ((FirnDomNode *[]){ other, other }, 2));
  value = firn_dom_xpath_evaluate (xpath, document, variables, NULL);
  g_assert_cmpstr (firn_dom_value_get_string (value), ==, "it's22true2");
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "", "*character 1: Expected an expression, but the expression ends" },
    { "//é[1", "*character 6: Expected “]”*" },
    { "a b", "*character 3: Expected an operator or the end, but found “b”" },
    { "a/sister::b", "*character 3: Expected an axis, but found “sister”" },
    { "a['b]", "*character 3: The string has no closing quote" },
    { "1 + ends-with(a, b)", "*character 5: XPath 1.0 has no function “ends-with”" },
    { "count()", "*too few arguments" },
    { "a | 'b'", "*character 5: A set of nodes is needed here" },
    { "a/p:b", "*character 3: The prefix “p” is not bound*" },
    { "é\xff", "*character 2: Invalid UTF-8" },
  };
  g_autoptr (FirnDomNode) document = parse ("<a/>");
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_null (firn_dom_node_evaluate (document, cases[i][0], &error));
      assert_message (&error, FIRN_DOM_ERROR_XPATH, cases[i][1]);
    }

  g_assert_null (firn_dom_xpath_new ("a", (const char *[]){ "urn:a", NULL }, &error));
  assert_message (&error, FIRN_DOM_ERROR_XPATH, "*PREFIX=URI");
}

static char *
nest (const char *opening, const char *closing, gsize depth)
{
  g_autofree char *inner = repeat ("", opening, depth, "1");

  return repeat (inner, closing, depth, "");
}

static void
test_depth (void)
{
  static const char *const deep[][2] = {
    { "(", ")" }, { "-", "" }, { "/a[", "]" }, { "not(", ")" }, { "1=", "" }
  };
  static const char *const flat[] = { "1+", "0 or ", "a/../a=1 and " };
  g_autoptr (FirnDomNode) document = parse ("<a>1</a>");
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (deep); i++)
    {
      g_autofree char *allowed = nest (deep[i][0], deep[i][1], FIRN_DOM_MAX_XPATH_DEPTH - 2);
      g_autofree char *refused = nest (deep[i][0], deep[i][1], 100000);
      g_autoptr (FirnDomValue) value = evaluate (document, allowed);

      g_assert_true (firn_dom_value_get_boolean (value));
      g_assert_null (firn_dom_xpath_new (refused, NULL, &error));
      assert_message (&error, FIRN_DOM_ERROR_LIMIT, "*limit of 200 levels");
    }

  for (gsize i = 0; i < G_N_ELEMENTS (flat); i++)
    {
      g_autofree char *expression = nest (flat[i], "", 20000);

      assert_finds (document, expression, i == 0 ? "20001" : "true");
    }
}

static void
test_select_first (void)
{
  g_autoptr (FirnDomNode) document = parse ("<r><a>1</a><a>2</a></r>");
  g_autoptr (FirnDomNode) first = firn_dom_node_select_first (document, "//a", NULL);
  g_autoptr (GError) error = NULL;

  assert_xml (first, "<a>1</a>");
  g_assert_null (firn_dom_node_select_first (document, "//b", &error));
  g_assert_no_error (error);
  g_assert_null (firn_dom_node_select_first (document, "count(//a)", &error));
  assert_message (&error, FIRN_DOM_ERROR_XPATH, "*does not give nodes");
}

static void
test_result_holds_its_nodes (void)
{
  FirnDomNode *document = parse ("<r><a x='1'/><a x='2'/></r>");
  FirnDomValue *value = evaluate (document, "//@x");

  firn_dom_node_set_user_data (find (document, "a"), value);
  firn_dom_node_set_text_content (find (document, "r"), "", NULL);
  firn_dom_node_unref (document);
  firn_collect ();

  assert_xml (firn_dom_value_get_node (value, 1), "x=\"2\"");
  g_assert_cmpfloat (firn_dom_value_get_number (value), ==, 1);
  firn_object_unref (value);
  run_slices ();
  assert_alive (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/xpath/numbers", test_numbers);
  add_test ("/xpath/strings", test_strings);
  add_test ("/xpath/from-attributes", test_from_attributes);
  add_test ("/xpath/text-is-joined", test_text_is_joined);
  add_test ("/xpath/namespaces", test_namespaces);
  add_test ("/xpath/variables", test_variables);
  add_test ("/xpath/select-first", test_select_first);
  add_test ("/xpath/errors", test_errors);
  g_test_add_func ("/xpath/depth", test_depth);
  add_test ("/xpath/result-holds-its-nodes", test_result_holds_its_nodes);
  return g_test_run ();
}

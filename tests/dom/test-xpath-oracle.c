/* SPDX-License-Identifier: MIT */

/* Random expressions on random documents, against libxml2's XPath. They keep away from where that strays
 * from the standard: long numbers, and the axes that leave an attribute sideways. Its short cut for (…)[1] is wrong about
 * once in 500,000 of them, so a failure at a far seed may be its own. */

#include "firn-dom-test.h"

#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>

#define N_EXPRESSIONS 100

static GRand *generator;
static guint n_nodes_found;

static int
roll (int n)
{
  return g_rand_int_range (generator, 0, n);
}

static void
add_element (GString *xml, int depth)
{
  const char *name = PICK (generator, "a", "a", "b", "p:a");

  g_string_append_printf (xml, "<%s%s%s%s>", name, depth == 0 ? " xmlns:p='urn:p'" : "",
                          PICK (generator, "", " x='1'", " x='2'", " x='ab'"),
                          PICK (generator, "", "", " p:x='2' y=''", " xml:lang='en-GB'"));
  for (int i = depth == 0 ? 6 : roll (6 - depth); i > 0; i--)
    if (roll (2) == 0)
      add_element (xml, depth + 1);
    else
      g_string_append (xml, PICK (generator, "1", " ", "ab", "é", "<![CDATA[2]]>", "<!--1-->",
                                  "<?go 2?>", "<?a b?>"));
  g_string_append_printf (xml, "</%s>", name);
}

/* Each capital in a form stands for a random part: a step, a path, nodes, a number, a string, any value. */
static const char *
choose_form (char part, gboolean is_leaf)
{
  switch (part)
    {
    case 'T':
      return is_leaf ? PICK (generator, "a", "*", "..", "XY")
                     : PICK (generator, "XY", "XY[V]", "XY[I]", "Y[V]", "Y[I]", "XY[V][I]",
                             "XY[I][V]", ".");
    case 'X':
      return PICK (generator, "child::", "descendant::", "descendant-or-self::", "parent::",
                   "ancestor::", "ancestor-or-self::", "following::", "preceding::",
                   "following-sibling::", "preceding-sibling::", "self::");
    case 'Y':
      return PICK (generator, "a", "b", "p:a", "p:*", "*", "*", "node()", "node()", "text()",
                   "comment()", "processing-instruction()", "processing-instruction('go')");
    case 'I':
      return PICK (generator, "1", "2", "last()", "last() - 1", "position() < 3", "position() = 2",
                   "position() mod 2 = 0", "position() != last()");
    case 'P':
      return is_leaf ? PICK (generator, "T", "//a", "//*", "/*/T")
                     : PICK (generator, "T", "T/T", "//T", "//T/T", "P/T", "P//T", "(P | P)",
                             "(P)[I]", "(P)[V]");
    case 'N':
      return PICK (generator, "P", "P", "P", "P/@x", "P/@*", "P//@p:x", "P/@*/..", "@x",
                   "(P/@* | P)", "P/@*[I]", "P/@x/ancestor::*");
    case 'D':
      return is_leaf ? PICK (generator, "0", "1", "2", "1.5")
                     : PICK (generator, "count(N)", "sum(P/@p:x)", "string-length(S)", "(D + D)",
                             "(D * D)", "(-D)", "(D mod 2)", "round(D div 4)", "floor(D)",
                             "ceiling(D)", "number(@x)");
    case 'S':
      return is_leaf ? PICK (generator, "'1'", "'ab'", "''", "'a'")
                     : PICK (generator, "string(N)", "name(N)", "local-name(N)", "namespace-uri(N)",
                             "name()", "concat(S, N)", "substring(S, D)", "substring(S, D, D)",
                             "substring-before(S, S)", "substring-after(S, S)",
                             "normalize-space(N)", "translate(S, 'aé1', 'b')");
    default:
      return is_leaf ? PICK (generator, "N", "S", "true()")
                     : PICK (generator, "N", "N", "D", "S", "N O N", "N O S", "D O N", "(V) O (V)",
                             "not(V)", "(V and V)", "(V or V)", "contains(N, S)",
                             "starts-with(S, S)", "lang('en')");
    }
}

static void
expand (GString *out, const char *form, int depth)
{
  for (; *form != '\0'; form++)
    if (*form == 'O')
      g_string_append (out, PICK (generator, "=", "=", "!=", "<", "<=", ">", ">="));
    else if (g_ascii_isupper (*form))
      expand (out, choose_form (*form, depth <= 0), depth - 1);
    else
      g_string_append_c (out, *form);
}

/* Each node is known by the steps down to it. */
static void
describe_ours (GString *out, FirnDomNode *node)
{
  g_autoptr (FirnDomValue) position = evaluate (node, "count(preceding-sibling::node())");
  FirnDomNode *owner = firn_dom_node_get_owner_element (node),
              *parent = owner != NULL ? owner : firn_dom_node_get_parent (node);

  if (parent != NULL)
    describe_ours (out, parent);
  g_string_append_printf (out, "/%s",
                          owner != NULL ? firn_dom_node_get_name (node)
                                        : firn_dom_value_get_string (position));
}

static void
describe_theirs (GString *out, const xmlNode *node)
{
  guint position = 0;

  if (node->parent != NULL)
    describe_theirs (out, node->parent);
  for (const xmlNode *before = node->prev; before != NULL; before = before->prev)
    position++;

  if (node->type == XML_ATTRIBUTE_NODE)
    g_string_append_printf (out, "/%s%s%s", node->ns != NULL ? (const char *) node->ns->prefix : "",
                            node->ns != NULL ? ":" : "", node->name);
  else
    g_string_append_printf (out, "/%u", position);
}

static void
compare (FirnDomNode *document, xmlXPathContext *context, const char *expression)
{
  g_autoptr (FirnDomValue) ours = evaluate (document, expression);
  xmlXPathObject *theirs = xmlXPathEval ((const xmlChar *) expression, context);
  g_autoptr (GString) our_text = g_string_new (NULL);
  g_autoptr (GString) their_text = g_string_new (NULL);

  for (guint i = 0; i < firn_dom_value_get_n_nodes (ours); i++, n_nodes_found++)
    describe_ours (g_string_append_c (our_text, ' '), firn_dom_value_get_node (ours, i));
  for (int i = 0;
       theirs->type == XPATH_NODESET && i < xmlXPathNodeSetGetLength (theirs->nodesetval); i++)
    describe_theirs (g_string_append_c (their_text, ' '), theirs->nodesetval->nodeTab[i]);

  if (firn_dom_value_get_kind (ours) != FIRN_DOM_VALUE_NODES)
    g_string_append (our_text, firn_dom_value_get_string (ours));
  if (theirs->type != XPATH_NODESET)
    {
      xmlChar *text = xmlXPathCastToString (theirs);

      g_string_append (their_text, (const char *) text);
      xmlFree (text);
    }

  if (!g_string_equal (our_text, their_text))
    g_error ("At seed %u, %s is “%s”, but for libxml2 “%s”, in %s", current_seed, expression,
             our_text->str, their_text->str, firn_dom_node_serialize (document, 0, NULL));

  xmlXPathFreeObject (theirs);
}

static void
run_document (GRand *random)
{
  g_autoptr (GString) xml = g_string_new (NULL);
  g_autoptr (FirnDomNode) document = NULL;
  xmlXPathContext *context;
  xmlDoc *doc;

  generator = random;
  add_element (xml, 0);
  document = parse (xml->str);
  doc = xmlReadMemory (xml->str, (int) xml->len, NULL, NULL, XML_PARSE_NOCDATA);
  context = xmlXPathNewContext (doc);
  xmlXPathRegisterNs (context, (const xmlChar *) "p", (const xmlChar *) "urn:p");

  for (int i = 0; i < N_EXPRESSIONS; i++)
    {
      g_autoptr (GString) expression = g_string_new (NULL);

      /* With no brackets, libxml2 takes a short cut that loses the document node. */
      expand (expression, PICK (generator, "(N)", "(N)", "(V)", "//*[V]"), 3 + roll (3));
      context->node = (xmlNode *) doc;
      compare (document, context, expression->str);
    }

  xmlXPathFreeContext (context);
  xmlFreeDoc (doc);
}

static void
test_against_libxml (void)
{
  for_each_seed (200, run_document);
  g_test_message ("%u nodes found", n_nodes_found);
  g_assert_cmpuint (n_nodes_found, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/xpath/against-libxml2", test_against_libxml);
  return g_test_run ();
}

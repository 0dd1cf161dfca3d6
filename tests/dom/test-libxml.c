/* SPDX-License-Identifier: MIT */

/* Conversion, canonical XML and validation. */

#include "firn-dom-test.h"

#include <libxml/parser.h>

#define XSD "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>"

static void
test_there_and_back (void)
{
  g_autoptr (FirnDomNode) document =
      parse ("<!DOCTYPE a SYSTEM 'a.dtd'>\n<a xmlns:p='urn:p'>&e;\n\n<p:b "
             "x='é'><![CDATA[<]]></p:b><?go on?></a>");
  xmlDoc *doc = firn_dom_node_to_xml_doc (document, NULL);
  xmlNode *b = xmlFirstElementChild (xmlDocGetRootElement (doc));
  g_autoptr (FirnDomNode) back = firn_dom_node_new_from_xml_doc (doc, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr ((const char *) b->ns->href, ==, "urn:p");
  g_assert_cmpint (xmlGetLineNo (b), ==, 4);
  g_assert_null (b->_private);
  g_assert_true (firn_dom_node_is_equal (document, back));
  g_assert_cmpuint (firn_dom_node_get_line (find (back, "p:b")), ==, 4);

  xmlNodeSetName (b, (const xmlChar *) "not a name");
  g_assert_null (firn_dom_node_new_from_xml_doc (doc, &error));
  assert_message (&error, FIRN_DOM_ERROR_MALFORMED, "(xmlDoc):*");
  xmlFreeDoc (doc);
}

static void
assert_canonical (FirnDomNode *node, FirnDomCanonicalFlags flags, const char *expected)
{
  g_autofree char *xml = firn_dom_node_canonicalize (node, flags, NULL);

  g_assert_cmpstr (xml, ==, expected);
}

static void
test_canonical (void)
{
  g_autoptr (FirnDomNode) document =
      parse ("<!DOCTYPE a [<!ATTLIST b d CDATA '0'>]><a xmlns:p='urn:p'><b z='1' "
             "c='2'><!--x--><![CDATA[<]]></b></a>");
  g_autoptr (FirnDomNode) inheriting = parse ("<a xmlns='urn:a?b&amp;c' xml:lang='en'><b/></a>");
  g_autoptr (FirnDomNode) unresolved = parse ("<!DOCTYPE a SYSTEM 'a.dtd'><a>&e;</a>");
  g_autoptr (GError) error = NULL;

  assert_canonical (document, FIRN_DOM_CANONICAL_COMMENTS,
                    "<a xmlns:p=\"urn:p\"><b c=\"2\" d=\"0\" z=\"1\"><!--x-->&lt;</b></a>");
  assert_canonical (find (document, "b"), FIRN_DOM_CANONICAL_DEFAULT,
                    "<b xmlns:p=\"urn:p\" c=\"2\" d=\"0\" z=\"1\">&lt;</b>");
  assert_canonical (find (document, "b"), FIRN_DOM_CANONICAL_EXCLUSIVE,
                    "<b c=\"2\" d=\"0\" z=\"1\">&lt;</b>");
  g_assert_null (firn_dom_node_canonicalize (unresolved, FIRN_DOM_CANONICAL_DEFAULT, &error));
  assert_message (&error, FIRN_DOM_ERROR_ENTITY, "test.xml:1: *“e”*");
  assert_canonical (find (inheriting, "b"), FIRN_DOM_CANONICAL_DEFAULT,
                    "<b xmlns=\"urn:a?b&amp;c\" xml:lang=\"en\"></b>");
}

static FirnDomSchema *
load_schema (const Folder *folder, FirnDomSchemaKind kind, const char *text, GError **error)
{
  g_autoptr (GFile) file = put_file (folder, "schema.xml", text);
  g_autoptr (FirnDomNode) document = firn_dom_parse_file (file, NULL, NULL);

  return firn_dom_schema_new (kind, document, error);
}

static void
assert_wants_numbers (FirnDomSchema *schema)
{
  g_autofree char *xml = repeat ("<r>", "<n>1</n>\n", 70000, "<n>one</n></r>");
  g_autoptr (FirnDomNode) document = parse (xml);
  g_autoptr (GError) error = NULL;

  g_assert_false (firn_dom_schema_validate (schema, document, &error));
  assert_message (&error, FIRN_DOM_ERROR_INVALID, "test.xml:70001: *");

  firn_dom_node_remove (firn_dom_node_get_last_child (find (document, "r")));
  g_assert_true (firn_dom_schema_validate (schema, document, NULL));
}

static void
test_xsd (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (GFile) part =
      put_file (folder, "part.xsd",
                "\xef\xbb\xbf<?xml version='1.0' encoding='US-ASCII'?><!--é-->" XSD
                "<xs:element name='n' type='xs:int'/></xs:schema>");
  g_autoptr (FirnDomSchema) schema = load_schema (
      folder, FIRN_DOM_SCHEMA_XSD,
      XSD
      "<xs:include schemaLocation='part.xsd'/><xs:element name='r'><xs:complexType><xs:sequence>"
      "<xs:element ref='n' "
      "maxOccurs='unbounded'/></xs:sequence></xs:complexType></xs:element></xs:schema>",
      NULL);

  g_assert_nonnull (part);
  assert_wants_numbers (schema);
}

static void
test_relax_ng (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (FirnDomSchema) schema = load_schema (
      folder, FIRN_DOM_SCHEMA_RELAX_NG,
      "<element name='r' xmlns='http://relaxng.org/ns/structure/1.0'><oneOrMore><element name='n'>"
      "<data type='int' "
      "datatypeLibrary='http://www.w3.org/2001/XMLSchema-datatypes'/></element></oneOrMore></"
      "element>",
      NULL);

  assert_wants_numbers (schema);
}

static void
test_bad_schemas (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (GSocketListener) server = g_socket_listener_new ();
  g_autofree char *remote =
      g_strdup_printf (XSD "<xs:include schemaLocation='http://127.0.0.1:%u/a.xsd'/></xs:schema>",
                       g_socket_listener_add_any_inet_port (server, NULL, NULL));
  g_autoptr (GError) error = NULL;

  g_assert_null (load_schema (folder, FIRN_DOM_SCHEMA_XSD,
                              XSD "\n<xs:element name='a' type='none'/></xs:schema>", &error));
  assert_message (&error, FIRN_DOM_ERROR_SCHEMA, "*schema.xml:2: *none*");
  g_assert_null (load_schema (folder, FIRN_DOM_SCHEMA_RELAX_NG, "<a/>", &error));
  assert_message (&error, FIRN_DOM_ERROR_SCHEMA, "*schema.xml*");
  g_assert_null (load_schema (folder, FIRN_DOM_SCHEMA_XSD, remote, &error));
  assert_message (&error, FIRN_DOM_ERROR_SCHEMA,
                  "*/a.xsd is not read, since it is not a local file*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/libxml/there-and-back", test_there_and_back);
  add_test ("/libxml/canonical", test_canonical);
  add_test ("/libxml/xsd", test_xsd);
  add_test ("/libxml/relax-ng", test_relax_ng);
  add_test ("/libxml/bad-schemas", test_bad_schemas);
  return g_test_run ();
}

/* SPDX-License-Identifier: MIT */

/* For libFuzzer: any text is refused with a message, or gives a result whose nodes are in document order. */

#include <firn/firn-dom.h>

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static const char xml[] =
      "<?go?><a xmlns:p='urn:p' id='1'>1<b x='é'><p:a/></b><![CDATA[2]]><!--c--></a>";
  g_autoptr (GBytes) bytes = g_bytes_new_static (xml, strlen (xml));
  g_autoptr (FirnDomNode) document = firn_dom_parse_bytes (bytes, NULL, NULL);
  g_autofree char *expression = g_strndup ((const char *) data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomValue) value = firn_dom_node_evaluate (document, expression, &error);

  g_assert_true (g_utf8_validate (
      value != NULL ? firn_dom_value_get_string (value) : error->message, -1, NULL));
  for (guint i = 1; value != NULL && i < firn_dom_value_get_n_nodes (value); i++)
    g_assert_true (firn_dom_node_compare_document_position (firn_dom_value_get_node (value, i - 1),
                                                            firn_dom_value_get_node (value, i)) &
                   FIRN_DOM_POSITION_FOLLOWING);

  return 0;
}

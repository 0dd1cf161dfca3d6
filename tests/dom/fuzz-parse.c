/* SPDX-License-Identifier: MIT */

/* For libFuzzer: whatever parses, as XML or as HTML, must be written as XML that parses back equal. */

#include <firn/firn-dom.h>

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

static void
check_round_trip (FirnDomNode *document)
{
  gsize length;
  g_autofree char *xml = firn_dom_node_serialize (document, FIRN_DOM_WRITE_PLAIN, &length);
  g_autoptr (GBytes) bytes = g_bytes_new_static (xml, length);
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomNode) again = firn_dom_parse_bytes (bytes, NULL, &error);

  if (again == NULL || !firn_dom_node_is_equal (document, again))
    g_error ("%s: %s", again == NULL ? error->message : "It differs", xml);
}

static gboolean
go_on (FirnDomNode *record, gpointer data)
{
  return TRUE;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (FirnDomLoader) loader = firn_dom_loader_new_for_bytes (bytes, NULL);

  for (int is_html = FALSE; is_html <= TRUE; is_html++)
    {
      g_autoptr (FirnDomNode) document = NULL;

      firn_dom_loader_set_html (loader, is_html);
      firn_dom_loader_load_records (loader, "a", go_on, NULL, NULL, NULL);
      document = firn_dom_loader_load (loader, NULL, NULL);
      if (document != NULL)
        check_round_trip (document);
    }

  return 0;
}

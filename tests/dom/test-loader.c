/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

static FirnDomLoader *
new_loader (const char *xml)
{
  g_autoptr (GBytes) bytes = g_bytes_new (xml, strlen (xml));

  return firn_dom_loader_new_for_bytes (bytes, "test.xml");
}

static FirnDomLoader *
new_large_loader (void)
{
  g_autofree char *xml = repeat ("<list>", "<item id='1'>some text</item>\n", 300000, "</list>");

  return new_loader (xml);
}

typedef struct
{
  GThread *thread;
  GCancellable *cancellable; /* for the first report */
  guint64 n_read, size;
  GAsyncResult *result;
} Load;

static void
note_progress (FirnDomLoader *loader, guint64 n_read, guint64 size, Load *load)
{
  g_assert_true (g_thread_self () == load->thread && load->result == NULL);
  g_assert_cmpuint (n_read, >=, load->n_read);
  load->n_read = n_read;
  load->size = size;
  g_cancellable_cancel (load->cancellable);
}

static void
note_result (GObject *loader, GAsyncResult *result, gpointer load)
{
  ((Load *) load)->result = g_object_ref (result);
}

static GAsyncResult *
load_and_wait (FirnDomLoader *loader, Load *load)
{
  load->thread = g_thread_self ();
  g_signal_connect (loader, "progress", G_CALLBACK (note_progress), load);
  firn_dom_loader_load_async (loader, load->cancellable, note_result, load);
  while (load->result == NULL)
    g_main_context_iteration (NULL, TRUE);

  return load->result;
}

static void
test_async (void)
{
  g_autoptr (FirnDomLoader) loader = new_large_loader ();
  Load load = { 0 };
  g_autoptr (GAsyncResult) result = load_and_wait (loader, &load);
  FirnDomNode *document = firn_dom_loader_load_finish (loader, result, NULL);

  g_assert_cmpuint (load.n_read, ==, 9000013);
  g_assert_cmpuint (load.size, ==, load.n_read);
  append_element (find (document, "list"), "item");
  assert_finds (document, "count(//item)", "300001");

  firn_dom_node_unref (document);
  firn_collect ();
  assert_nodes_alive (0);
}

static void
test_async_failures (void)
{
  g_autoptr (FirnDomLoader) large = new_large_loader ();
  g_autoptr (FirnDomLoader) bad = new_loader ("<a><b></a>");
  g_autoptr (FirnDomLoader) unwanted = new_loader ("<a/>");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  Load loads[3] = { { .cancellable = cancellable } };

  g_assert_null (firn_dom_loader_load_finish (large, load_and_wait (large, &loads[0]), &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  g_assert_null (firn_dom_loader_load_finish (bad, load_and_wait (bad, &loads[1]), &error));
  assert_message (&error, FIRN_DOM_ERROR_MALFORMED, "test.xml:1:*");

  load_and_wait (unwanted, &loads[2]);
  for (gsize i = 0; i < G_N_ELEMENTS (loads); i++)
    g_object_unref (loads[i].result);
  firn_collect ();
  assert_nodes_alive (0);
}

static gboolean
keep_record (FirnDomNode *record, gpointer records)
{
  g_ptr_array_add (records, firn_dom_node_ref (record));
  return ((GPtrArray *) records)->len < 3;
}

static void
test_records (void)
{
  g_autoptr (FirnDomLoader) loader =
      new_loader ("<!DOCTYPE r [<!ENTITY e '<a>2</a>'>]><r xmlns:p='urn:p'>x<!--y--><g "
                  "xmlns='urn:g'>\n<a><a/>1</a></g>&e;<p:a/><a>unread</r>");
  g_autoptr (FirnDomLoader) broken = new_loader ("<r><a/><a><b/>");
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func (firn_object_unref);
  g_autoptr (GError) error = NULL;

  g_assert_true (firn_dom_loader_load_records (loader, "a", keep_record, records, NULL, NULL));
  g_assert_cmpuint (records->len, ==, 3);
  assert_xml (records->pdata[0], "<a xmlns=\"urn:g\" xmlns:p=\"urn:p\"><a/>1</a>");
  assert_xml (records->pdata[1], "<a xmlns:p=\"urn:p\">2</a>");
  assert_xml (records->pdata[2], "<p:a xmlns:p=\"urn:p\"/>");
  g_assert_cmpuint (firn_dom_node_get_line (records->pdata[0]), ==, 2);

  g_ptr_array_set_size (records, 0);
  assert_refused (firn_dom_loader_load_records (broken, "a", keep_record, records, NULL, &error),
                  &error, FIRN_DOM_ERROR_MALFORMED);
  g_assert_cmpuint (records->len, ==, 1);
  g_ptr_array_set_size (records, 0);
  firn_collect ();
  assert_nodes_alive (0);
}

static gboolean
tie_cycle (FirnDomNode *record, gpointer most_alive)
{
  firn_dom_node_set_user_data (record, record);
  *(guint64 *) most_alive = MAX (*(guint64 *) most_alive, dom_stats ().nodes_alive);
  return TRUE;
}

static void
test_records_in_flat_memory (void)
{
  g_autoptr (FirnDomLoader) loader = new_large_loader ();
  guint64 most_alive = 0;

  g_assert_true (firn_dom_loader_load_records (loader, "item", tie_cycle, &most_alive, NULL, NULL));
  g_assert_cmpuint (most_alive, >, 0);
  g_assert_cmpuint (most_alive, <, 60000);
}

static FirnDomNode *
load_with_local_files (const Folder *folder, const char *xml, GError **error)
{
  g_autoptr (GFile) file = put_file (folder, "main.xml", xml);
  g_autoptr (FirnDomLoader) loader = firn_dom_loader_new_for_file (file);

  firn_dom_loader_set_resolver (loader, firn_dom_resolve_local_file, NULL, NULL);
  return firn_dom_loader_load (loader, NULL, error);
}

static void
test_resolver (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (FirnDomNode) document = NULL;

  g_object_unref (put_file (
      folder, "a b.dtd",
      "<!ENTITY % more SYSTEM 'more.ent'>%more;<!ATTLIST a x CDATA 'default'><!--not kept-->"));
  g_object_unref (
      put_file (folder, "more.ent", "<!ENTITY word 'snow'><!ENTITY part SYSTEM 'part.xml'>"));
  g_object_unref (put_file (folder, "part.xml", "<?xml encoding='ISO-8859-1'?><b>\xe9 &word;</b>"));
  document =
      load_with_local_files (folder, "<!DOCTYPE a SYSTEM 'a b.dtd'><a>&part;&part;</a>", NULL);
  assert_xml (document, DECLARATION
              "<!DOCTYPE a SYSTEM \"a b.dtd\">\n<a x=\"default\"><b>é snow</b><b>é snow</b></a>\n");
}

static void
test_resolver_failures (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (FirnDomNode) document = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *many =
      repeat ("<!DOCTYPE a [<!ENTITY e SYSTEM 'long.xml'>]><a>", "&e;", 1000, "</a>");
  g_autofree char *text = repeat ("", "x", 100000, "");

  g_object_unref (put_file (folder, "bad.xml", "\n<b></c>"));
  g_object_unref (put_file (folder, "loop.xml", "&e;"));
  g_object_unref (put_file (folder, "long.xml", text));

  g_assert_null (load_with_local_files (folder, "<!DOCTYPE a SYSTEM 'missing.dtd'><a/>", &error));
  assert_message (&error, FIRN_DOM_ERROR_ENTITY, "*main.xml:1:*/missing.dtd could not be read*");
  g_assert_null (load_with_local_files (
      folder, "<!DOCTYPE a [<!ENTITY e SYSTEM 'bad.xml'>]><a>&e;</a>", &error));
  assert_message (&error, FIRN_DOM_ERROR_MALFORMED, "*main.xml:1:*/bad.xml:2: *mismatch*");
  g_assert_null (load_with_local_files (
      folder, "<!DOCTYPE a [<!ENTITY e SYSTEM 'urn:e'>]><a>&e;</a>", &error));
  assert_message (&error, FIRN_DOM_ERROR_ENTITY, "*“e” is urn:e, which the resolver does not read");
  g_assert_null (load_with_local_files (
      folder, "<!DOCTYPE a [<!ENTITY e SYSTEM 'loop.xml'>]><a>&e;</a>", NULL));
  g_assert_null (load_with_local_files (folder, many, &error));
  assert_message (&error, FIRN_DOM_ERROR_LIMIT, "*expand past*");

  document = load_with_local_files (folder, "<!DOCTYPE a SYSTEM 'urn:unread'><a>&e;</a>", NULL);
  assert_xml (document, DECLARATION "<!DOCTYPE a SYSTEM \"urn:unread\">\n<a>&e;</a>\n");
  assert_xml (firn_dom_node_get_document_element (document), "<a>&amp;e;</a>");
}

static void
test_catalog_is_ignored (void)
{
  g_autoptr (Folder) folder = make_folder ();
  g_autoptr (GFile) catalog =
      put_file (folder, "catalog.xml",
                "<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'><system "
                "systemId='firn-external:0' uri='secret.dtd'/></catalog>");
  g_autofree char *xml =
      g_strdup_printf ("<?oasis-xml-catalog catalog='%s'?><!DOCTYPE a SYSTEM 'urn:unread'><a/>",
                       g_file_peek_path (catalog));
  g_autoptr (FirnDomNode) document = NULL;

  g_object_unref (put_file (folder, "secret.dtd", "<!ATTLIST a x CDATA 'secret'>"));
  document = load_with_local_files (folder, xml, NULL);
  assert_finds (document, "//@x", "");
}

static gboolean
remove_doctype (FirnDomNode *record, gpointer data)
{
  FirnDomNode *doctype = firn_dom_node_get_doctype (firn_dom_node_get_document (record));

  if (doctype != NULL)
    {
      g_assert_nonnull (firn_dom_node_get_internal_subset (doctype));
      firn_dom_node_remove (doctype);
    }

  firn_collect ();
  return TRUE;
}

static void
test_record_function_edits_the_document (void)
{
  g_autoptr (FirnDomLoader) loader =
      new_loader ("<!DOCTYPE r SYSTEM 'r' [<!--x-->]><r><a/><a>&e;</a></r>");

  g_assert_true (firn_dom_loader_load_records (loader, "a", remove_doctype, NULL, NULL, NULL));
  firn_collect ();
  assert_nodes_alive (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/loader/async", test_async);
  g_test_add_func ("/loader/async-failures", test_async_failures);
  add_test ("/loader/records", test_records);
  add_test ("/loader/records-in-flat-memory", test_records_in_flat_memory);
  add_test ("/loader/record-function-edits-the-document", test_record_function_edits_the_document);
  add_test ("/loader/catalog-is-ignored", test_catalog_is_ignored);
  add_test ("/loader/resolver", test_resolver);
  g_test_add_func ("/loader/resolver-failures", test_resolver_failures);
  return g_test_run ();
}

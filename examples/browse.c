/* SPDX-License-Identifier: MIT */

/* `browse FILE` shows an XML file of any size as a tree. It is parsed on a worker, and a row's children are listed only
 * when the row is opened. */

#include <firn/firn-dom.h>
#include <gtk/gtk.h>

#define MAX_CHARACTERS 80

static GtkWidget *progress_bar, *view;

static GListModel *
list_children (gpointer item, gpointer unused)
{
  FirnDomNode *node = firn_dom_item_get_node (item);

  if (firn_dom_node_get_first_element_child (node) == NULL)
    return NULL;

  return G_LIST_MODEL (firn_dom_child_list_new (node, FIRN_DOM_SHOW_ELEMENT));
}

static char *
describe (FirnDomNode *element)
{
  GString *markup = g_string_new (NULL);
  g_autoptr (FirnDomValue) text = firn_dom_node_evaluate (
      element, "substring(normalize-space(text()), 1, " G_STRINGIFY (MAX_CHARACTERS) ")", NULL);
  g_autofree char *name = g_markup_printf_escaped ("<b>%s</b>", firn_dom_node_get_name (element));
  g_autofree char *content = g_markup_printf_escaped ("  %s", firn_dom_value_get_string (text));

  g_string_append (markup, name);
  for (guint i = 0; i < firn_dom_node_get_n_attributes (element); i++)
    {
      const char *key, *value = firn_dom_node_get_attribute_at (element, i, &key, NULL);
      g_autofree char *attribute =
          g_markup_printf_escaped (" <span alpha='55%%'>%s=</span>%s", key, value);

      g_string_append (markup, attribute);
    }

  return g_string_free (g_string_append (markup, content), FALSE);
}

static void
set_up_row (GtkSignalListItemFactory *factory, GtkListItem *list_item)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "single-line-mode", TRUE, NULL);

  gtk_list_item_set_child (list_item, g_object_new (GTK_TYPE_TREE_EXPANDER, "child", label, NULL));
}

static void
bind_row (GtkSignalListItemFactory *factory, GtkListItem *list_item)
{
  GtkTreeExpander *expander = GTK_TREE_EXPANDER (gtk_list_item_get_child (list_item));
  g_autoptr (FirnDomItem) item = gtk_tree_list_row_get_item (gtk_list_item_get_item (list_item));
  g_autofree char *markup = describe (firn_dom_item_get_node (item));

  gtk_tree_expander_set_list_row (expander, gtk_list_item_get_item (list_item));
  gtk_label_set_markup (GTK_LABEL (gtk_tree_expander_get_child (expander)), markup);
}

static void
show_progress (FirnDomLoader *loader, guint64 n_read, guint64 size)
{
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (progress_bar),
                                 size > 0 ? (double) n_read / (double) size : 0);
}

static void
show_document (GObject *loader, GAsyncResult *result, gpointer unused)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FirnDomNode) document =
      firn_dom_loader_load_finish (FIRN_DOM_LOADER (loader), result, &error);
  g_autoptr (GtkSingleSelection) selection = NULL;
  g_autoptr (GtkTreeListRow) root = NULL;
  GtkTreeListModel *tree;

  if (document == NULL)
    {
      gtk_progress_bar_set_text (GTK_PROGRESS_BAR (progress_bar), error->message);
      return;
    }

  tree = gtk_tree_list_model_new (
      G_LIST_MODEL (firn_dom_child_list_new (document, FIRN_DOM_SHOW_ELEMENT)), FALSE, FALSE,
      list_children, NULL, NULL);
  root = gtk_tree_list_model_get_row (tree, 0);
  gtk_tree_list_row_set_expanded (root, TRUE);
  selection = gtk_single_selection_new (G_LIST_MODEL (tree));
  gtk_list_view_set_model (GTK_LIST_VIEW (view), GTK_SELECTION_MODEL (selection));
  gtk_widget_set_visible (progress_bar, FALSE);
}

static void
open_window (const char *title)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  g_signal_connect (factory, "setup", G_CALLBACK (set_up_row), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_row), NULL);
  view = gtk_list_view_new (NULL, factory);
  progress_bar = g_object_new (GTK_TYPE_PROGRESS_BAR, "show-text", TRUE, NULL);
  gtk_box_append (GTK_BOX (box), progress_bar);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "vexpand", TRUE, NULL));
  gtk_window_present (g_object_new (GTK_TYPE_WINDOW, "title", title, "child", box, "default-width",
                                    720, "default-height", 400, NULL));
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = NULL;
  g_autoptr (FirnDomLoader) loader = NULL;
  g_autofree char *title = NULL;

  if (argc != 2)
    {
      g_printerr ("Usage: browse FILE\n");
      return 2;
    }

  gtk_init ();
  file = g_file_new_for_path (argv[1]);
  title = g_filename_display_basename (argv[1]);
  open_window (title);

  loader = firn_dom_loader_new_for_file (file);
  g_signal_connect (loader, "progress", G_CALLBACK (show_progress), NULL);
  firn_dom_loader_load_async (loader, NULL, show_document, NULL);

  while (g_list_model_get_n_items (gtk_window_get_toplevels ()) > 0)
    g_main_context_iteration (NULL, TRUE);

  return 0;
}

/* SPDX-License-Identifier: MIT */

/* From gtklistbase.c, gtklistitemmanager.c, gtklistitemwidget.c, gtklistitem.c and the models.
 *
 *   view ──▶ model (twice), factory, rows
 *   row ───▶ factory, item, list item, child
 *   list item ──▶ child
 *   column view ──▶ column ──▶ factory, and each cell and title ──▶ column
 *
 * Rows, cells and titles are of private types with no getters, so their first fields are read. */

#include "firn-gtk-private.h"

typedef struct
{
  const char *name;
  guint since, until; /* minor versions */
  gboolean is_final;  /* and so has its fields in the instance */
  const char *fields[4];
} PrivateType;

static const PrivateType private_types[] = {
  { "GtkListItemWidget", 8, 10, FALSE, { "factory", "list-item", "item" } },
  { "GtkListFactoryWidget", 12, G_MAXUINT, FALSE, { "factory", "list-item" } },
  { "GtkListItemBase", 12, G_MAXUINT, FALSE, { "item" } },
  { "GtkColumnViewCell", 8, 10, TRUE, { "column" } },
  { "GtkColumnViewCellWidget", 12, G_MAXUINT, TRUE, { "column" } },
  { "GtkColumnViewTitle", 8, G_MAXUINT, TRUE, { "column" } },
};

static gpointer *
get_first_field (gpointer widget, GType type, gboolean is_final)
{
  GTypeQuery parent;

  if (!is_final)
    return firn_gtk_get_private (widget, type);

  g_type_query (g_type_parent (type), &parent);
  return G_STRUCT_MEMBER_P (widget, parent.instance_size);
}

/* The types are not registered until they are used, so no adapter can be added for them. */
static void
traverse_if_private (gpointer widget, FirnVisitor *visitor)
{
  guint version = gtk_get_minor_version ();

  for (gsize i = 0; i < G_N_ELEMENTS (private_types); i++)
    {
      const PrivateType *each = &private_types[i];
      GType type = each->since <= version && version <= each->until ? g_type_from_name (each->name)
                                                                    : G_TYPE_INVALID;

      if (type == G_TYPE_INVALID || !G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
        continue;

      for (gsize j = 0; each->fields[j] != NULL; j++)
        firn_gtk_keep (visitor, get_first_field (widget, type, each->is_final)[j], each->fields[j]);
    }
}

/* A view that is disposed has no adjustments, and its getters would fail. */
static void
traverse_view (gpointer view, FirnVisitor *visitor)
{
  gboolean is_list = GTK_IS_LIST_VIEW (view);

  if (gtk_scrollable_get_vadjustment (view) == NULL)
    return;

  for (int i = 0; i < 2; i++)
    firn_gtk_keep (visitor,
                   is_list ? gtk_list_view_get_model (view) : gtk_grid_view_get_model (view),
                   "model");

  firn_gtk_keep (visitor,
                 is_list ? gtk_list_view_get_factory (view) : gtk_grid_view_get_factory (view),
                 "factory");
}

/* The columns are in a GListStore, which must not be emptied behind the view's back. So it is read
 * as part of the view, unless something else holds it too. */
static void
traverse_column_view (gpointer view, FirnVisitor *visitor)
{
  GListModel *columns = gtk_column_view_get_columns (view);

  if (G_OBJECT (columns)->ref_count > 1)
    return;

  for (guint i = g_list_model_get_n_items (columns); i-- > 0;)
    {
      g_autoptr (GObject) column = g_list_model_get_item (columns, i);

      firn_gtk_keep (visitor, column, "columns");
    }
}

static void
traverse_column (gpointer column, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_column_view_column_get_factory (column), "factory");
}

static void
traverse_list_item (gpointer list_item, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_list_item_get_child (list_item), "child");
}

static void
traverse_single_selection (gpointer selection, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_single_selection_get_model (selection), "model");
  firn_gtk_keep (visitor, gtk_single_selection_get_selected_item (selection), "selected-item");
}

static void
traverse_no_selection (gpointer selection, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_no_selection_get_model (selection), "model");
}

/* It also holds its selected items, but a model may have made others since for their positions. */
static void
traverse_multi_selection (gpointer selection, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_multi_selection_get_model (selection), "model");
}

static void
traverse_filter_model (gpointer model, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_filter_list_model_get_model (model), "model");
  firn_gtk_keep (visitor, gtk_filter_list_model_get_filter (model), "filter");
}

static void
traverse_sort_model (gpointer model, FirnVisitor *visitor)
{
  firn_gtk_keep (visitor, gtk_sort_list_model_get_model (model), "model");
}

void
firn_gtk_add_list_adapters (void)
{
  if (!firn_gtk_is_audited ())
    return;

  firn_add_adapter (GTK_TYPE_WIDGET, traverse_if_private, NULL, NULL);
  firn_add_adapter (GTK_TYPE_LIST_VIEW, traverse_view, NULL, NULL);
  firn_add_adapter (GTK_TYPE_GRID_VIEW, traverse_view, NULL, NULL);
  firn_add_adapter (GTK_TYPE_COLUMN_VIEW, traverse_column_view, NULL, NULL);
  firn_add_adapter (GTK_TYPE_COLUMN_VIEW_COLUMN, traverse_column, NULL, NULL);
  firn_add_adapter (GTK_TYPE_LIST_ITEM, traverse_list_item, NULL, NULL);
  firn_add_adapter (GTK_TYPE_SINGLE_SELECTION, traverse_single_selection, NULL, NULL);
  firn_add_adapter (GTK_TYPE_NO_SELECTION, traverse_no_selection, NULL, NULL);
  firn_add_adapter (GTK_TYPE_MULTI_SELECTION, traverse_multi_selection, NULL, NULL);
  firn_add_adapter (GTK_TYPE_FILTER_LIST_MODEL, traverse_filter_model, NULL, NULL);
  firn_add_adapter (GTK_TYPE_SORT_LIST_MODEL, traverse_sort_model, NULL, NULL);
}

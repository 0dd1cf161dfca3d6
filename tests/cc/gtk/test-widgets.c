/* SPDX-License-Identifier: MIT */

/* The audit of the adapters, on real windows. Each case makes a window with a cycle through some
 * part. An edge too few would leave the cycle uncollected. An edge too many would hide a reference
 * from outside, so each object on the cycle is also held in turn, and must then keep the window. */

#include "firn-gobject-test.h"

#include <firn/firn-gtk-redirect.h>

typedef struct
{
  const char *name;
  GtkWindow *(*make) (GPtrArray *on_cycle); /* lists, with no references, objects that lead to it */
  void (*use) (GtkWindow *window);
} Case;

static void
do_nothing (void)
{
}

static gpointer
close_cycle (gpointer emitter, const char *signal, gpointer window, GPtrArray *on_cycle)
{
  firn_signal_connect (emitter, signal, do_nothing, window);
  g_ptr_array_add (on_cycle, emitter);
  return emitter;
}

static void
wait_for_frames (GtkWidget *widget)
{
  gboolean has_painted = FALSE;
  GdkFrameClock *clock;
  gulong id;

  while (!gtk_widget_get_mapped (widget) || gtk_widget_get_width (widget) == 0)
    g_main_context_iteration (NULL, TRUE);

  clock = gtk_widget_get_frame_clock (widget);
  id = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (raise_flag), &has_painted);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!has_painted)
    g_main_context_iteration (NULL, TRUE);

  g_signal_handler_disconnect (clock, id);
}

static void
collect (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;

  firn_collect ();
}

/* Returns the number of objects on the cycle. */
static guint
run_case_holding (const Case *test, guint position)
{
  g_autoptr (GPtrArray) on_cycle = g_ptr_array_new ();
  g_autoptr (GObject) held = NULL;
  gpointer window = test->make (on_cycle);

  g_object_add_weak_pointer (window, &window);
  gtk_window_present (window);
  wait_for_frames (window);
  firn_collect ();
  if (test->use != NULL)
    test->use (window);

  held = g_object_ref (position < on_cycle->len ? on_cycle->pdata[position] : window);
  gtk_window_destroy (window);
  collect ();
  g_assert_nonnull (window);
  g_assert_false (firn_gobject_is_condemned (window));

  g_clear_object (&held);
  collect ();
  if (window != NULL)
    {
      firn_set_report_mode (FIRN_REPORT_HELD);
      firn_collect ();
    }

  g_assert_null (window);
  return on_cycle->len;
}

static void
run_case (gconstpointer test)
{
  for (guint position = 0; position < run_case_holding (test, position); position++)
    continue;

  assert_nodes (0);
}

static GtkWindow *
window_around (gpointer child, GPtrArray *on_cycle)
{
  GtkWindow *window = GTK_WINDOW (gtk_window_new ());

  gtk_window_set_child (window, child);
  g_ptr_array_add (on_cycle, child);
  return window;
}

/* G1 */
static GtkWindow *
make_own_handler (GPtrArray *on_cycle)
{
  GtkWidget *window = gtk_window_new ();

  return close_cycle (window, "close-request", window, on_cycle);
}

/* G2 */
static GtkWindow *
make_button (GPtrArray *on_cycle)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0), *button = gtk_button_new ();
  GtkWindow *window = window_around (box, on_cycle);

  gtk_box_append (GTK_BOX (box), close_cycle (button, "clicked", window, on_cycle));
  gtk_window_set_default_widget (window, button);
  gtk_widget_grab_focus (button);
  return window;
}

static void
hide_focus (GtkWindow *window)
{
  gtk_widget_set_visible (gtk_window_get_focus (window), FALSE);
}

typedef struct
{
  GtkApplicationWindow parent_instance;
  GtkWidget *button, *entry;
} Form;

typedef GtkApplicationWindowClass FormClass;

static GType form_get_type (void);
G_DEFINE_TYPE (Form, form, GTK_TYPE_APPLICATION_WINDOW)

static void
form_dispose (GObject *object)
{
  g_assert_true (GTK_IS_BUTTON (((Form *) object)->button));
  gtk_widget_dispose_template (GTK_WIDGET (object), form_get_type ());
  G_OBJECT_CLASS (form_parent_class)->dispose (object);
}

static void
form_class_init (FormClass *klass)
{
  static const char xml[] =
      "<interface><template class='Form' parent='GtkApplicationWindow'>"
      "<property name='titlebar'><object class='GtkHeaderBar'>"
      "<child><object class='GtkButton' id='button'/></child></object></property>"
      "<child><object class='GtkBox'><child><object class='GtkEntry' id='entry'/></child>"
      "</object></child></template></interface>";
  g_autoptr (GBytes) template = g_bytes_new_static (xml, sizeof xml - 1);

  G_OBJECT_CLASS (klass)->dispose = form_dispose;
  gtk_widget_class_set_template (GTK_WIDGET_CLASS (klass), template);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), Form, button);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), Form, entry);
}

static void
form_init (Form *form)
{
  gtk_widget_init_template (GTK_WIDGET (form));
}

/* G2 */
static GtkWindow *
make_template (GPtrArray *on_cycle)
{
  Form *form = g_object_new (form_get_type (), NULL);
  g_autoptr (GSimpleAction) action = g_simple_action_new ("save", NULL);

  close_cycle (form->button, "clicked", form, on_cycle);
  gtk_widget_grab_focus (close_cycle (form->entry, "activate", form, on_cycle));
  g_action_map_add_action (G_ACTION_MAP (form), close_cycle (action, "activate", form, on_cycle));
  return GTK_WINDOW (form);
}

static GtkWindow *
make_controller (GPtrArray *on_cycle)
{
  GtkWidget *label = gtk_label_new ("Label");
  GtkWindow *window = window_around (label, on_cycle);

  gtk_widget_add_controller (label,
                             close_cycle (gtk_gesture_click_new (), "pressed", window, on_cycle));
  return window;
}

static GtkWindow *
make_stack (GPtrArray *on_cycle)
{
  GtkWidget *stack = gtk_stack_new ();
  GtkWindow *window = window_around (stack, on_cycle);

  for (int i = 0; i < 2; i++)
    g_ptr_array_add (
        on_cycle, gtk_stack_add_child (GTK_STACK (stack), close_cycle (gtk_button_new (), "clicked",
                                                                       window, on_cycle)));

  return window;
}

static GtkWindow *
make_switched_stack (GPtrArray *on_cycle)
{
  GtkWindow *window = make_stack (on_cycle);
  GtkWidget *switcher =
      g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", gtk_window_get_child (window), NULL);

  gtk_window_set_titlebar (window, switcher);
  g_ptr_array_add (on_cycle, switcher);
  return window;
}

static GtkWindow *
make_expander (GPtrArray *on_cycle)
{
  GtkWidget *expander = gtk_expander_new ("More");
  GtkWindow *window = window_around (expander, on_cycle);

  gtk_expander_set_child (GTK_EXPANDER (expander),
                          close_cycle (gtk_button_new (), "clicked", window, on_cycle));
  return window;
}

static void
expand (GtkWindow *window)
{
  gtk_expander_set_expanded (GTK_EXPANDER (gtk_window_get_child (window)), TRUE);
}

static GtkWindow *
make_notebook (GPtrArray *on_cycle)
{
  GtkNotebook *notebook = GTK_NOTEBOOK (gtk_notebook_new ());
  GtkWindow *window = window_around (notebook, on_cycle);
  GtkWidget *button = close_cycle (gtk_button_new (), "clicked", window, on_cycle);

  gtk_notebook_append_page (notebook, button, NULL);
  g_ptr_array_add (on_cycle, gtk_notebook_get_page (notebook, button));
  return window;
}

static GtkWindow *
make_action_group (GPtrArray *on_cycle)
{
  GtkWidget *button = gtk_button_new ();
  GtkWindow *window = window_around (button, on_cycle);
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action = g_simple_action_new ("save", NULL);

  g_action_map_add_action (G_ACTION_MAP (group),
                           close_cycle (action, "activate", window, on_cycle));
  g_ptr_array_add (on_cycle, group);
  gtk_widget_insert_action_group (button, "view", G_ACTION_GROUP (group));
  gtk_widget_insert_action_group (GTK_WIDGET (window), "view", G_ACTION_GROUP (group));
  gtk_widget_insert_action_group (GTK_WIDGET (window), "gone", G_ACTION_GROUP (group));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "view.save");

  /* Code that was built without the redirection takes one out. */
#undef gtk_widget_insert_action_group
  gtk_widget_insert_action_group (GTK_WIDGET (window), "gone", NULL);
  return window;
}

static GtkWindow *
make_popover (GPtrArray *on_cycle)
{
  GtkWidget *menu_button = gtk_menu_button_new (), *popover = gtk_popover_new (),
            *button = gtk_button_new ();
  GtkWindow *window = window_around (menu_button, on_cycle);

  gtk_popover_set_child (GTK_POPOVER (popover), close_cycle (button, "clicked", window, on_cycle));
  gtk_popover_set_default_widget (GTK_POPOVER (popover), button);
  gtk_menu_button_set_popover (GTK_MENU_BUTTON (menu_button),
                               close_cycle (popover, "closed", window, on_cycle));
  return window;
}

static GtkWindow *
make_menu (GPtrArray *on_cycle)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkWidget *menu_button = gtk_menu_button_new ();
  GtkWindow *window = window_around (menu_button, on_cycle);

  g_menu_append (menu, "Close", "window.close");
  gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (menu_button), G_MENU_MODEL (menu));
  close_cycle (gtk_menu_button_get_popover (GTK_MENU_BUTTON (menu_button)), "closed", window,
               on_cycle);
  return window;
}

static void
open_popover (GtkWindow *window)
{
  GtkMenuButton *button = GTK_MENU_BUTTON (gtk_window_get_child (window));

  gtk_menu_button_popup (button);
  wait_for_frames (GTK_WIDGET (gtk_menu_button_get_popover (button)));
}

static void
open_popover_with_no_grab (GtkWindow *window)
{
  gtk_popover_set_autohide (
      gtk_menu_button_get_popover (GTK_MENU_BUTTON (gtk_window_get_child (window))), FALSE);
  open_popover (window);
}

static void
open_and_close_popover (GtkWindow *window)
{
  open_popover (window);
  gtk_menu_button_popdown (GTK_MENU_BUTTON (gtk_window_get_child (window)));
}

static void
unparent_popover (GtkWidget *widget, GtkWidget *popover)
{
  gtk_widget_unparent (popover);
}

/* Were the destroy handler not to run, GTK would warn of a child left behind. */
static GtkWindow *
make_context_popover (GPtrArray *on_cycle)
{
  GtkWidget *area = gtk_drawing_area_new (), *popover = gtk_popover_new ();
  GtkWindow *window = window_around (area, on_cycle);

  gtk_widget_set_parent (close_cycle (popover, "closed", window, on_cycle), area);
  firn_signal_connect (area, "destroy", G_CALLBACK (unparent_popover), popover);
  return window;
}

static GPtrArray *rows_on_cycle;

static void
set_up_row (GtkListItemFactory *factory, GtkListItem *list_item, GtkWindow *window)
{
  gtk_list_item_set_child (list_item,
                           close_cycle (gtk_button_new (), "clicked", window, rows_on_cycle));
  g_ptr_array_add (rows_on_cycle, list_item);
}

static GtkWindow *
make_view (GtkWidget *view, GType selection_type, gboolean is_filtered, GPtrArray *on_cycle)
{
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);
  GtkWindow *window = window_around (scroller, on_cycle);
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GListModel) model = G_LIST_MODEL (g_list_store_new (node_get_type ()));
  g_autoptr (GObject) selection = NULL;

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (Node) item = node_new ();

      item->next = g_object_ref (window);
      g_list_store_append (G_LIST_STORE (model), item);
      g_ptr_array_add (on_cycle, item);
    }

  g_ptr_array_add (on_cycle, model);
  if (is_filtered)
    {
      GtkFilter *filter = close_cycle (gtk_every_filter_new (), "changed", window, on_cycle);

      g_ptr_array_add (on_cycle, model = G_LIST_MODEL (gtk_filter_list_model_new (model, filter)));
      g_ptr_array_add (on_cycle, model = G_LIST_MODEL (gtk_sort_list_model_new (model, NULL)));
    }

  selection = close_cycle (g_object_new (selection_type, "model", model, NULL), "selection-changed",
                           window, on_cycle);
  rows_on_cycle = on_cycle;
  firn_signal_connect (factory, "setup", G_CALLBACK (set_up_row), window);
  g_object_set (view, "model", selection, NULL);
  if (GTK_IS_COLUMN_VIEW (view))
    {
      g_autoptr (GtkColumnViewColumn) column =
          gtk_column_view_column_new ("Column", g_object_ref (factory));

      gtk_column_view_append_column (GTK_COLUMN_VIEW (view), column);
      g_ptr_array_add (on_cycle, column);
    }
  else
    g_object_set (view, "factory", factory, NULL);
  g_ptr_array_add (on_cycle, factory);
  return window;
}

static GtkWindow *
make_list_view (GPtrArray *on_cycle)
{
  return make_view (gtk_list_view_new (NULL, NULL), GTK_TYPE_SINGLE_SELECTION, FALSE, on_cycle);
}

static GtkWindow *
make_filtered_list_view (GPtrArray *on_cycle)
{
  return make_view (gtk_list_view_new (NULL, NULL), GTK_TYPE_MULTI_SELECTION, TRUE, on_cycle);
}

static GtkWindow *
make_grid_view (GPtrArray *on_cycle)
{
  return make_view (gtk_grid_view_new (NULL, NULL), GTK_TYPE_NO_SELECTION, FALSE, on_cycle);
}

static GtkWindow *
make_column_view (GPtrArray *on_cycle)
{
  return make_view (gtk_column_view_new (NULL), GTK_TYPE_SINGLE_SELECTION, FALSE, on_cycle);
}

static void
focus_first_row (GtkWindow *window)
{
  gtk_widget_child_focus (GTK_WIDGET (window), GTK_DIR_TAB_FORWARD);
}

/* G3 */
static void
test_removed_widget (void)
{
  GtkWindow *window = GTK_WINDOW (gtk_window_new ());
  gpointer label = gtk_label_new ("Label");
  GtkGesture *gesture = gtk_gesture_click_new ();

  firn_signal_connect (gesture, "pressed", do_nothing, label);
  gtk_widget_add_controller (label, GTK_EVENT_CONTROLLER (gesture));
  g_object_add_weak_pointer (label, &label);

  /* It is floating. */
  collect ();
  g_assert_false (firn_gobject_is_condemned (label));

  gtk_window_set_child (window, label);
  gtk_window_present (window);
  wait_for_frames (label);
  collect ();
  g_assert_false (firn_gobject_is_condemned (label));

  gtk_window_set_child (window, NULL);
  while (label != NULL)
    g_main_context_iteration (NULL, TRUE);

  gtk_window_destroy (window);
}

/* G7 */
static void
test_window_that_the_toolkit_holds (void)
{
  GtkWindow *window = GTK_WINDOW (gtk_window_new ());
  Node *controller = node_new ();
  g_autofree char *why = NULL;
  guint64 n_visited;

  controller->next = g_object_ref (window);
  firn_signal_connect_full (window, "activate-default", G_CALLBACK (poke), controller,
                            G_CONNECT_SWAPPED);
  g_signal_connect (controller, "poke", G_CALLBACK (count_poke), controller);
  g_object_unref (controller);
  gtk_window_set_child (window, gtk_calendar_new ());
  collect ();

  gtk_window_present (window);
  wait_for_frames (GTK_WIDGET (window));
  n_visited = stats ().objects_visited;
  firn_gobject_track (controller);
  run_collection (FIRN_COLLECTION_DEEP, 1000);
  g_assert_cmpuint (stats ().objects_visited - n_visited, <, 10);

  collect ();
  controller->n_pokes = 0;
  g_signal_emit_by_name (window, "activate-default");
  g_assert_true (controller->n_pokes == 1 && controller->next == window);

  why = firn_explain (controller);
  g_assert_nonnull (strstr (why, "GtkWindow::activate-default handler -> Node"));
  g_assert_nonnull (strstr (why, "is a toplevel window"));

  gtk_window_destroy (window);
  run_loop_until_nodes (0);
}

static void
test_disposed_widgets (void)
{
  g_autoptr (Node) holder = make_node_ring (1);
  const GType types[] = { GTK_TYPE_LIST_VIEW, GTK_TYPE_GRID_VIEW, GTK_TYPE_STACK,
                          GTK_TYPE_NOTEBOOK,  GTK_TYPE_POPOVER,   GTK_TYPE_SINGLE_SELECTION };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      g_ptr_array_add (holder->array, g_object_take_ref (g_object_new (types[i], NULL)));
      g_object_run_dispose (holder->array->pdata[i]);
    }

  g_clear_object (&holder);
  collect ();
  assert_nodes (0);
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "/widgets/own-handler", make_own_handler, NULL },
    { "/widgets/focused-button", make_button, NULL },
    { "/widgets/hidden-focus", make_button, hide_focus },
    { "/widgets/template", make_template, NULL },
    { "/widgets/controller", make_controller, NULL },
    { "/widgets/stack", make_stack, NULL },
    { "/widgets/switched-stack", make_switched_stack, NULL },
    { "/widgets/expander/collapsed", make_expander, NULL },
    { "/widgets/expander/expanded", make_expander, expand },
    { "/widgets/notebook", make_notebook, NULL },
    { "/widgets/action-group", make_action_group, NULL },
    { "/widgets/popover/open", make_popover, open_popover_with_no_grab },
    { "/widgets/popover/closed", make_popover, open_and_close_popover },
    { "/widgets/popover/menu", make_menu, open_and_close_popover },
    { "/widgets/popover/context", make_context_popover, NULL },
    { "/widgets/list-view", make_list_view, focus_first_row },
    { "/widgets/filtered-list-view", make_filtered_list_view, NULL },
    { "/widgets/grid-view", make_grid_view, focus_first_row },
    { "/widgets/column-view", make_column_view, NULL },
  };

  g_test_init (&argc, &argv, NULL);
  gtk_init ();
  g_test_message ("GTK 4.%u.%u", gtk_get_minor_version (), gtk_get_micro_version ());

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], run_case);

  g_test_add_func ("/widgets/removed-widget", test_removed_widget);
  g_test_add_func ("/widgets/window-that-the-toolkit-holds", test_window_that_the_toolkit_holds);
  g_test_add_func ("/widgets/disposed-widgets", test_disposed_widgets);
  return g_test_run ();
}

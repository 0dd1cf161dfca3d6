/* SPDX-License-Identifier: MIT */

/* Opens and closes a notes window many times, and prints how many are left and the memory in use.
 *
 * The window is ordinary GTK code whose handlers own their data, as Vala's and Rust's do. All that
 * it has of Firn is the header below and one line for each owned field. */

#include <firn/firn-gtk-redirect.h>
#include <unistd.h>

#define N_NOTES 20

static guint n_windows;

/* A note, which knows the window that edits it. */

G_DECLARE_FINAL_TYPE (Note, note, APP, NOTE, GObject)

struct _Note
{
  GObject parent_instance;
  GtkWindow *editor;
  char *title;
};

G_DEFINE_TYPE (Note, note, G_TYPE_OBJECT)

static void
note_finalize (GObject *object)
{
  Note *self = APP_NOTE (object);

  g_clear_object (&self->editor);
  g_free (self->title);
  G_OBJECT_CLASS (note_parent_class)->finalize (object);
}

static void
note_class_init (NoteClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = note_finalize;
  firn_class_owns_object (klass, Note, editor);
}

static void
note_init (Note *self)
{
}

/* The window. */

G_DECLARE_FINAL_TYPE (NotesWindow, notes_window, APP, NOTES_WINDOW, GtkApplicationWindow)

struct _NotesWindow
{
  GtkApplicationWindow parent_instance;
  GListStore *notes;

  GtkMenuButton *menu_button;
  GtkEntry *entry;
  GtkListView *list;
};

G_DEFINE_TYPE (NotesWindow, notes_window, GTK_TYPE_APPLICATION_WINDOW)

static const char template_xml[] =
    "<interface>"
    "  <template class='NotesWindow' parent='GtkApplicationWindow'>"
    "    <property name='default-width'>300</property>"
    "    <property name='default-height'>300</property>"
    "    <property name='titlebar'>"
    "      <object class='GtkHeaderBar'>"
    "        <child type='end'>"
    "          <object class='GtkMenuButton' id='menu_button'>"
    "            <property name='label'>Menu</property>"
    "            <property name='menu-model'>menu</property>"
    "          </object>"
    "        </child>"
    "      </object>"
    "    </property>"
    "    <child>"
    "      <object class='GtkBox'>"
    "        <property name='orientation'>vertical</property>"
    "        <child><object class='GtkEntry' id='entry'/></child>"
    "        <child>"
    "          <object class='GtkScrolledWindow'>"
    "            <property name='vexpand'>true</property>"
    "            <child><object class='GtkListView' id='list'/></child>"
    "          </object>"
    "        </child>"
    "      </object>"
    "    </child>"
    "  </template>"
    "  <menu id='menu'>"
    "    <item><attribute name='label'>Add</attribute><attribute "
    "name='action'>notes.add</attribute></item>"
    "    <item><attribute name='label'>Close</attribute><attribute "
    "name='action'>win.close</attribute></item>"
    "  </menu>"
    "</interface>";

static void
connect_owning (gpointer instance, const char *signal, GCallback handler, NotesWindow *self)
{
  g_signal_connect_data (instance, signal, handler, g_object_ref (self),
                         (GClosureNotify) (GCallback) g_object_unref, G_CONNECT_SWAPPED);
}

static void
add_note (NotesWindow *self)
{
  g_autoptr (Note) note = g_object_new (note_get_type (), NULL);

  note->editor = g_object_ref (GTK_WINDOW (self));
  note->title =
      g_strdup_printf ("Note %u", g_list_model_get_n_items (G_LIST_MODEL (self->notes)) + 1);
  g_list_store_append (self->notes, note);
}

static void
focus_entry (NotesWindow *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
set_up_row (NotesWindow *self, GtkListItem *row)
{
  GtkWidget *check = gtk_check_button_new ();

  connect_owning (check, "toggled", G_CALLBACK (focus_entry), self);
  gtk_list_item_set_child (row, check);
}

static void
bind_row (NotesWindow *self, GtkListItem *row)
{
  gtk_check_button_set_label (GTK_CHECK_BUTTON (gtk_list_item_get_child (row)),
                              APP_NOTE (gtk_list_item_get_item (row))->title);
}

static void
add_action (NotesWindow *self, gpointer map, const char *name, GCallback handler)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);

  connect_owning (action, "activate", handler, self);
  g_action_map_add_action (map, G_ACTION (action));
}

static void
notes_window_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), notes_window_get_type ());
  g_clear_object (&APP_NOTES_WINDOW (object)->notes);
  G_OBJECT_CLASS (notes_window_parent_class)->dispose (object);
}

static void
notes_window_finalize (GObject *object)
{
  n_windows--;
  G_OBJECT_CLASS (notes_window_parent_class)->finalize (object);
}

static void
notes_window_class_init (NotesWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  g_autoptr (GBytes) template = g_bytes_new_static (template_xml, sizeof template_xml - 1);

  G_OBJECT_CLASS (klass)->dispose = notes_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = notes_window_finalize;

  gtk_widget_class_set_template (widget_class, template);
  gtk_widget_class_bind_template_child (widget_class, NotesWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, NotesWindow, entry);
  gtk_widget_class_bind_template_child (widget_class, NotesWindow, list);

  firn_class_owns_object (klass, NotesWindow, notes);
}

static void
notes_window_init (NotesWindow *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkSingleSelection) selection = NULL;

  n_windows++;
  gtk_widget_init_template (GTK_WIDGET (self));

  add_action (self, self, "close", G_CALLBACK (gtk_window_close));
  add_action (self, actions, "add", G_CALLBACK (add_note));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "notes", G_ACTION_GROUP (actions));

  self->notes = g_list_store_new (note_get_type ());
  selection = gtk_single_selection_new (g_object_ref (G_LIST_MODEL (self->notes)));
  connect_owning (factory, "setup", G_CALLBACK (set_up_row), self);
  connect_owning (factory, "bind", G_CALLBACK (bind_row), self);
  gtk_list_view_set_factory (self->list, factory);
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (selection));

  connect_owning (self->entry, "activate", G_CALLBACK (add_note), self);
  connect_owning (gtk_menu_button_get_popover (self->menu_button), "closed",
                  G_CALLBACK (focus_entry), self);
  g_object_bind_property (self->entry, "text", self, "title", G_BINDING_DEFAULT);
}

/* A user, and the figures. */

static void
wait_until_shown (gpointer widget)
{
  while (gtk_widget_get_width (widget) == 0)
    g_main_context_iteration (NULL, TRUE);
}

static void
open_use_and_close (void)
{
  NotesWindow *window = g_object_new (notes_window_get_type (), NULL);

  gtk_editable_set_text (GTK_EDITABLE (window->entry), "Notes");
  for (int i = 0; i < N_NOTES; i++)
    gtk_widget_activate_action (GTK_WIDGET (window), "notes.add", NULL);

  gtk_window_present (GTK_WINDOW (window));
  wait_until_shown (window);
  gtk_menu_button_popup (window->menu_button);
  wait_until_shown (gtk_menu_button_get_popover (window->menu_button));
  gtk_menu_button_popdown (window->menu_button);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.close", NULL);
}

static double
get_resident_mb (void)
{
  g_autofree char *sizes = NULL;

  if (!g_file_get_contents ("/proc/self/statm", &sizes, NULL, NULL))
    return 0;

  return g_ascii_strtod (strchr (sizes, ' '), NULL) * getpagesize () / (1024 * 1024);
}

static gboolean
give_up (gpointer has_given_up)
{
  *(gboolean *) has_given_up = TRUE;
  return G_SOURCE_REMOVE;
}

int
main (int argc, char **argv)
{
  static gboolean has_given_up;
  gboolean is_off = argc == 3 && g_str_equal (argv[2], "--off");
  G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = is_off ? firn_inhibit () : NULL;
  guint64 n_rounds;
  FirnStats stats;

  if (argc != 2 + is_off || !g_ascii_string_to_unsigned (argv[1], 10, 1, G_MAXINT, &n_rounds, NULL))
    {
      g_printerr ("Usage: %s WINDOWS [--off]\n", argv[0]);
      return 2;
    }

  gtk_init ();
  for (guint64 i = 1; i <= n_rounds; i++)
    {
      open_use_and_close ();
      if (i == 1 || i % MAX (n_rounds / 4, 1) == 0)
        g_print ("%4" G_GUINT64_FORMAT " closed: %4u alive, %4.0f MB\n", i, n_windows,
                 get_resident_mb ());
    }

  g_timeout_add_seconds (60, give_up, &has_given_up);
  while (!is_off && n_windows > 0 && !has_given_up)
    g_main_context_iteration (NULL, TRUE);

  firn_get_stats (&stats);
  g_print ("In the end, with Firn %s: %u windows alive, %.0f MB. Longest pause: %.1f ms.\n",
           is_off ? "off" : "on", n_windows, get_resident_mb (),
           (double) stats.longest_slice_us / 1000);
  return !is_off && n_windows > 0;
}

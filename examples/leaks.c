/* SPDX-License-Identifier: MIT */

/* Three leaks that no collector can mend, for doc/leaks.md to find. `leaks [ROUNDS]` plants each so many times;
 * with FIRN_DEBUG=snapshot it leaves a snapshot. */

#include <firn/firn-dom.h>
#include <firn/firn-gc.h>
#include <firn/firn-redirect.h>
#include <stdlib.h>

G_DECLARE_FINAL_TYPE (AppPage, app_page, APP, PAGE, GObject)
G_DECLARE_FINAL_TYPE (AppSidebar, app_sidebar, APP, SIDEBAR, GObject)

struct _AppPage
{
  GObject parent_instance;
  AppSidebar *sidebar;
};

struct _AppSidebar
{
  GObject parent_instance;
  GListStore *items;
  AppPage *page;
};

G_DEFINE_TYPE (AppPage, app_page, G_TYPE_OBJECT)
G_DEFINE_TYPE (AppSidebar, app_sidebar, G_TYPE_OBJECT)

static void
app_page_dispose (GObject *object)
{
  g_clear_object (&APP_PAGE (object)->sidebar);
  G_OBJECT_CLASS (app_page_parent_class)->dispose (object);
}

static void
app_page_class_init (AppPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = app_page_dispose;
  firn_class_owns_object (klass, AppPage, sidebar);
}

static void
app_page_init (AppPage *self)
{
}

static void
app_sidebar_dispose (GObject *object)
{
  g_clear_object (&APP_SIDEBAR (object)->items);
  g_clear_object (&APP_SIDEBAR (object)->page);
  G_OBJECT_CLASS (app_sidebar_parent_class)->dispose (object);
}

static void
app_sidebar_class_init (AppSidebarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = app_sidebar_dispose;
  firn_class_owns_object (klass, AppSidebar, items);
}

static void
app_sidebar_init (AppSidebar *self)
{
}

static void
on_shutdown (GApplication *application, AppPage *page)
{
}

/* The page is closed, but its handler is never disconnected. */
static void
leave_stale_handler (GApplication *application)
{
  g_signal_connect_data (application, "shutdown", G_CALLBACK (on_shutdown),
                         g_object_new (app_page_get_type (), NULL),
                         (GClosureNotify) (GCallback) g_object_unref, G_CONNECT_DEFAULT);
}

/* The sidebar's class does not declare `page`. */
static void
leave_undeclared_field (void)
{
  g_autoptr (AppPage) page = g_object_new (app_page_get_type (), NULL);

  page->sidebar = g_object_new (app_sidebar_get_type (), NULL);
  page->sidebar->page = g_object_ref (page);
}

typedef struct UndoStep
{
  struct UndoStep *earlier;
  FirnDomNode *selection;
} UndoStep;

FIRN_GC_DEFINE_TYPE (UndoStep, FIRN_GC_REF (earlier), FIRN_GC_OBJECT (selection))

static FirnGcHeap *heap;
static UndoStep *history;

/* A script remembers one item of a list that is then removed, and so keeps all of it. */
static void
leave_detached_subtree (FirnDomNode *document)
{
  FirnDomNode *body = firn_dom_node_get_document_element (document);
  g_autoptr (FirnDomNode) fragment =
      firn_dom_node_parse_fragment (body, "<ul><li>one</li><li>two</li></ul>", NULL);
  UndoStep *step = firn_gc_new (heap, UndoStep);

  step->earlier = history;
  history = step;
  firn_dom_node_append_child (body, fragment, NULL);
  firn_gc_set_object (step, selection,
                      firn_dom_node_get_first_child (firn_dom_node_get_last_child (body)));
  firn_dom_node_remove (firn_dom_node_get_last_child (body));
}

int
main (int argc, char **argv)
{
  static GApplication *application;
  g_autoptr (GBytes) bytes = g_bytes_new_static ("<body/>", strlen ("<body/>"));
  g_autoptr (FirnDomNode) document = firn_dom_parse_bytes (bytes, "page.xml", NULL);

  application = g_application_new (NULL, G_APPLICATION_DEFAULT_FLAGS);
  heap = firn_gc_heap_new ();
  firn_gc_heap_add_root (heap, &history);

  for (long round = argc > 1 ? strtol (argv[1], NULL, 10) : 1; round > 0; round--)
    {
      leave_stale_handler (application);
      leave_undeclared_field ();
      leave_detached_subtree (document);
    }

  firn_collect ();
  return 0;
}

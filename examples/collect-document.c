/* SPDX-License-Identifier: MIT */

/* Parses a document, ties cycles into it, drops it, and lets the main loop collect it all. */

#include <firn/firn-dom.h>
#include <locale.h>

#define ELEMENTS_PER_LISTENER 100
#define N_REMOVED 100

/* A node holds its listener as user data, and the listener holds the node: a cycle. */
typedef struct
{
  FirnObject base;
  FirnDomNode *node;
} Listener;

FIRN_DEFINE_CLASS (Listener, listener, FIRN_REF (node))

/* So is this, through an ordinary GObject that has one line of Firn's. */
G_DECLARE_FINAL_TYPE (Viewer, viewer, APP, VIEWER, GObject)

struct _Viewer
{
  GObject parent_instance;
  FirnDomNode *node;
};

G_DEFINE_TYPE (Viewer, viewer, G_TYPE_OBJECT)

static void
viewer_dispose (GObject *object)
{
  g_print ("The GObject was disposed.\n");
  g_clear_pointer (&APP_VIEWER (object)->node, firn_dom_node_unref);
  G_OBJECT_CLASS (viewer_parent_class)->dispose (object);
}

static void
viewer_class_init (ViewerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = viewer_dispose;
  firn_class_owns_object (klass, Viewer, node);
}

static void
viewer_init (Viewer *self)
{
}

static void
add_viewer (FirnDomNode *node)
{
  g_autoptr (Viewer) viewer = g_object_new (viewer_get_type (), NULL);

  viewer->node = firn_dom_node_ref (node);
  firn_dom_node_set_user_data (node, viewer);
}

static guint64
count_nodes (FirnDomNode *root)
{
  guint64 n_nodes = 0;

  for (FirnDomNode *node = root; node != NULL; node = firn_dom_node_get_following (node, root))
    n_nodes++;

  return n_nodes;
}

/* Takes some of the root's children away. They are in no cycle, so they need no collection. */
static guint
remove_some_children (FirnDomNode *root)
{
  guint n_removed = 0;

  for (; n_removed < N_REMOVED &&
         firn_dom_node_get_first_child (root) != firn_dom_node_get_last_child (root);
       n_removed++)
    firn_dom_node_remove (firn_dom_node_get_last_child (root));

  return n_removed;
}

static guint
add_listeners (FirnDomNode *root)
{
  guint n_elements = 0, n_listeners = 0;

  for (FirnDomNode *node = root; node != NULL; node = firn_dom_node_get_following (node, root))
    if (firn_dom_node_get_node_type (node) == FIRN_DOM_NODE_ELEMENT &&
        n_elements++ % ELEMENTS_PER_LISTENER == 0)
      {
        g_autoptr (Listener) listener = listener_new ();

        firn_set (&listener->node, node);
        firn_dom_node_set_user_data (node, listener);
        n_listeners++;
      }

  return n_listeners;
}

static gboolean
use_and_drop (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (FirnDomNode) document = firn_dom_parse_file (file, NULL, error);
  FirnDomNode *root;

  if (document == NULL)
    return FALSE;

  root = firn_dom_node_get_document_element (document);
  g_print ("Parsed %s: <%s>, %" G_GUINT64_FORMAT " nodes.\n", path, firn_dom_node_get_name (root),
           count_nodes (document));
  g_print ("Removed %u children of the root.\n", remove_some_children (root));
  g_print ("Made %u cycles (element -> listener -> element).\n", add_listeners (root));
  add_viewer (document);
  g_print (
      "Made one through a GObject (document -> viewer -> document) and dropped the document.\n");
  return TRUE;
}

static gboolean
give_up (gpointer has_given_up)
{
  *(gboolean *) has_given_up = TRUE;
  return G_SOURCE_REMOVE;
}

/* Nothing here calls the collector. */
static void
run_loop_until_empty (FirnStats *stats)
{
  static gboolean has_given_up;

  g_timeout_add_seconds (60, give_up, &has_given_up);
  for (firn_get_stats (stats); stats->objects_alive + stats->things_tracked > 0 && !has_given_up;
       firn_get_stats (stats))
    g_main_context_iteration (NULL, TRUE);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  FirnDomStats nodes;
  FirnStats stats;

  (void) setlocale (LC_CTYPE, "");
  if (argc != 2)
    {
      g_printerr ("Usage: %s FILE\n", argv[0]);
      return 2;
    }

  if (!use_and_drop (argv[1], &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  run_loop_until_empty (&stats);
  firn_dom_get_stats (&nodes);

  g_print ("The unbinder freed the %" G_GUINT64_FORMAT " removed nodes, which were in no cycle.\n",
           nodes.nodes_freed_by_unbinder);
  g_print ("The collector, from the main loop, unlinked %" G_GUINT64_FORMAT
           " objects, which freed the other %" G_GUINT64_FORMAT " nodes.\n",
           stats.objects_unlinked, nodes.nodes_freed_by_collector);
  g_print ("Longest pause: %.2f ms.\n", (double) stats.longest_slice_us / 1000);
  g_print ("Left alive: %" G_GUINT64_FORMAT " nodes, %" G_GUINT64_FORMAT " objects.\n",
           nodes.nodes_alive, stats.objects_alive + stats.things_tracked);
  return stats.objects_alive + stats.things_tracked > 0;
}

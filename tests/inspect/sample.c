/* SPDX-License-Identifier: MIT */

/* Programs for test-tool to look at: `sample graph FILE`, `sample list FILE LENGTH`, and `sample`, a test that leaks. */

#include "firn-test.h"

#include <firn/firn-dom.h>
#include <firn/firn-gc.h>

typedef struct
{
  FirnDomNode *element;
} Closure;

FIRN_GC_DEFINE_TYPE (Closure, FIRN_GC_OBJECT (element))

/* For the debugger. */
static FirnDomNode *document, *volatile element, *volatile text;
static Item *volatile suspect;

static void
ignore (FirnDomNode *node, FirnDomEvent *event, gpointer data)
{
}

/* It has every colour, and a name that is not fit for a label. */
static void
make_graph (void)
{
  static FirnGcHeap *heap;
  g_autoptr (GBytes) bytes = g_bytes_new_static ("<a>snow</a>", strlen ("<a>snow</a>"));
  Closure *closure;

  firn_inhibit ();
  heap = firn_gc_heap_new ();
  document = firn_dom_parse_bytes (bytes, "\"];\\N &lt;\n.xml", NULL);
  element = firn_dom_node_get_document_element (document);
  text = firn_dom_node_get_first_child (element);
  closure = firn_gc_new (heap, Closure);
  firn_gc_set_object (closure, element, element);
  firn_dom_node_add_event_listener (element, "go", 0, NULL, ignore, firn_gc_handle_new (closure),
                                    firn_object_unref);

  suspect = make_ring (1);
  firn_unref (firn_ref (suspect));
  for (int i = 0; i < 3; i++)
    firn_unref (make_ring (2));
}

static void
leak (void)
{
  make_ring (2);
}

int
main (int argc, char **argv)
{
  if (argc < 3)
    {
      g_test_init (&argc, &argv, NULL);
      firn_test_add_func ("/leak", leak);
      return g_test_run ();
    }

  if (argc > 3)
    make_ring (g_ascii_strtoull (argv[3], NULL, 10));
  else
    make_graph ();

  return !firn_write_snapshot (argv[2], NULL);
}

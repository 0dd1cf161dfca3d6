/* SPDX-License-Identifier: MIT */

/* Cycles across both heaps, beside a large document that is in use. */

#include "firn-bench.h"

#include <firn/firn-dom.h>
#include <firn/firn-gc.h>

#define N_ELEMENTS 200000
#define N_CYCLES 200000
#define CYCLES_PER_ITERATION 10
#define PATIENCE_MS 30000

typedef struct
{
  FirnDomNode *node;
} Wrapper;

typedef struct
{
  Wrapper *target;
} Listener;

FIRN_GC_DEFINE_TYPE (Wrapper, FIRN_GC_WRAPS (node))
FIRN_GC_DEFINE_TYPE (Listener, FIRN_GC_REF (target))

typedef struct
{
  FirnGcHeap *heap;
  FirnDomNode *document;
  guint n_cycles;
} Page;

static void
on_click (FirnDomNode *node, FirnDomEvent *event, gpointer handle)
{
}

static void
add_listener (FirnGcHeap *heap, FirnDomNode *element)
{
  Wrapper *wrapper = firn_gc_wrap (heap, Wrapper, element);
  FIRN_GC_ROOTS (heap, wrapper);
  Listener *listener = firn_gc_new (heap, Listener);

  listener->target = wrapper;
  firn_dom_node_add_event_listener (element, "click", FIRN_DOM_LISTEN_DEFAULT, NULL, on_click,
                                    firn_gc_handle_new (listener), firn_object_unref);
}

static FirnDomNode *
append_element (FirnDomNode *document, FirnDomNode *parent)
{
  FirnDomNode *element = firn_dom_node_create_element (document, NULL, "item", NULL);

  firn_dom_node_append_child (parent, element, NULL);
  return element;
}

static void
build_document (Page *page)
{
  g_autoptr (FirnDomNode) root = append_element (page->document, page->document);

  for (guint i = 1; i < N_ELEMENTS; i++)
    {
      g_autoptr (FirnDomNode) element = append_element (page->document, root);

      if (i % 10 == 0)
        add_listener (page->heap, element);
    }
}

static gboolean
make_cycles (gpointer data)
{
  Page *page = data;

  for (guint i = 0; i < CYCLES_PER_ITERATION; i++, page->n_cycles++)
    {
      g_autoptr (FirnDomNode) element =
          append_element (page->document, firn_dom_node_get_document_element (page->document));

      add_listener (page->heap, element);
      firn_dom_node_remove (element);
    }

  return page->n_cycles < N_CYCLES;
}

static guint64
count_garbage (void)
{
  FirnDomStats stats;

  firn_dom_get_stats (&stats);
  return stats.nodes_alive - (N_ELEMENTS + 1);
}

static void
run_live (Bench *bench)
{
  g_autoptr (FirnGcHeap) heap = firn_gc_heap_new ();
  g_autoptr (FirnDomNode) document = firn_dom_node_new_document ();
  Page page = { heap, document, 0 };
  FirnStats stats;
  gint64 start;

  firn_dom_node_set_in_use (document, TRUE);
  build_document (&page);

  start = g_get_monotonic_time ();
  g_idle_add (make_cycles, &page);
  while ((page.n_cycles < N_CYCLES || count_garbage () > 0) && ms_since (start) < PATIENCE_MS)
    {
      gint64 iteration_start = g_get_monotonic_time ();

      if (!g_main_context_iteration (NULL, FALSE))
        g_usleep (1000);
      else
        note_pause (bench, iteration_start);

      if (page.n_cycles < N_CYCLES)
        bench->total_ms = ms_since (start);
    }

  bench->check = count_garbage ();
  firn_get_stats (&stats);
  g_string_append_printf (
      bench->extra,
      " visited=%" G_GUINT64_FORMAT " survived=%" G_GUINT64_FORMAT " collector_ms=%.1f",
      stats.objects_visited, stats.objects_survived, (double) stats.total_us / 1000);
  firn_dom_node_set_in_use (document, FALSE);
}

const Workload bridge_workloads[] = {
  { .name = "bridge-live", .run = run_live },
  { 0 },
};

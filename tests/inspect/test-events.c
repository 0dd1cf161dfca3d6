/* SPDX-License-Identifier: MIT */

#include "firn-dom-test.h"

#include <firn/firn-gc.h>

typedef struct
{
  GString *spans;
  guint64 n_pauses, work, n_unlinked;
} Heard;

static void
note (const FirnEvent *event, gpointer data)
{
  Heard *heard = data;

  g_assert_cmpint (event->end_time, >=, event->begin_time);
  if (event->kind == FIRN_EVENT_PHASE)
    g_string_append_printf (heard->spans, "%s ", event->name);
  if (event->kind == FIRN_EVENT_COLLECTION)
    g_string_append_printf (heard->spans, "= %s %s (%s)\n", event->collector, event->name,
                            event->reason);
  if (event->kind != FIRN_EVENT_PAUSE)
    return;

  heard->n_pauses++;
  heard->work += event->work;
  heard->n_unlinked += event->n_unlinked;
}

static void
test_cycles (void)
{
  g_autoptr (GString) spans = g_string_new (NULL);
  Heard heard = { .spans = spans };

  firn_set_event_hook (note, &heard);
  {
    G_GNUC_UNUSED g_autoptr (FirnInhibitor) inhibitor = firn_inhibit ();

    firn_unref (make_ring (1000));
  }
  run_slices ();
  run_collection (FIRN_COLLECTION_FULL, 100);

  assert_matches (spans->str, "sweep forget-skippable blacken census search judge clean-up = "
                              "cycles quick (new suspects)\n*= cycles full (requested)\n");
  g_assert_cmpuint (heard.n_pauses, ==, stats ().slices);
  g_assert_cmpuint (heard.work, ==, stats ().work);
  g_assert_cmpuint (heard.n_unlinked, ==, 1000);

  firn_set_event_hook (NULL, NULL);
  g_string_truncate (spans, 0);
  firn_collect ();
  g_assert_cmpstr (spans->str, ==, "");
}

static void
test_heap (void)
{
  g_autoptr (FirnGcHeap) heap = firn_gc_heap_new ();
  g_autoptr (GString) spans = g_string_new (NULL);
  Heard heard = { .spans = spans };
  FirnGcStats totals;

  firn_set_event_hook (note, &heard);
  while (strchr (spans->str, '=') == NULL)
    firn_gc_bytes_new (heap, 1000);

  firn_gc_heap_notify_pressure (heap, G_MEMORY_MONITOR_WARNING_LEVEL_MEDIUM);
  while (firn_gc_heap_run_steps (heap, 100))
    continue;
  firn_gc_heap_collect (heap);
  firn_set_event_hook (NULL, NULL);

  assert_matches (spans->str, "prepare mark clear = heap young (the heap has reached its size)\n*= "
                              "heap full (memory pressure)\n*= heap full (a call)\n");
  firn_gc_heap_get_stats (heap, &totals);
  g_assert_cmpuint (heard.work, ==, totals.work);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/events/cycles", test_cycles);
  add_test ("/events/heap", test_heap);
  return g_test_run ();
}

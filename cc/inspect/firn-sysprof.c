/* SPDX-License-Identifier: MIT */

/* Events as Sysprof's marks, and sizes as its counters. */

#include "inspect/firn-event-private.h"

#ifdef HAVE_SYSPROF

#include <sysprof-capture.h>

gboolean
firn_sysprof_is_active (void)
{
  return sysprof_collector_is_active ();
}

static guint
define_counter (const char *collector)
{
  SysprofCaptureCounter counter = { .category = "Firn",
                                    .id = sysprof_collector_request_counters (1),
                                    .type = SYSPROF_CAPTURE_COUNTER_INT64 };

  g_snprintf (counter.name, sizeof counter.name, "%s bytes", collector);
  g_strlcpy (counter.description, "The size of the collector's objects or cells",
             sizeof counter.description);
  sysprof_collector_define_counters (&counter, 1);
  return counter.id;
}

void
firn_sysprof_add (const FirnEvent *event)
{
  static __thread guint counters[2];
  guint *counter = &counters[g_str_equal (event->collector, "heap")];
  char name[40];

  g_snprintf (name, sizeof name, "%s %s", event->collector, event->name);
  sysprof_collector_mark (event->begin_time * 1000, (event->end_time - event->begin_time) * 1000,
                          "Firn", name, event->reason);
  if (event->kind == FIRN_EVENT_PHASE)
    return;

  if (*counter == 0)
    *counter = define_counter (event->collector);
  sysprof_collector_set_counters (counter,
                                  &(SysprofCaptureCounterValue){ .v64 = (gint64) event->bytes }, 1);
}

#else

gboolean
firn_sysprof_is_active (void)
{
  return FALSE;
}

void
firn_sysprof_add (const FirnEvent *event)
{
}

#endif

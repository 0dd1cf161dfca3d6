/* SPDX-License-Identifier: MIT */

/* firn-bench WORKLOAD [FILE [EXPRESSION]] runs one workload with default settings and prints its figures. */

#include "firn-bench.h"

int
main (int argc, char **argv)
{
  const Workload *lists[] = { cycle_workloads, dom_workloads,    gobject_workloads,
                              heap_workloads,  bridge_workloads, policy_workloads };
  g_autoptr (GString) extra = g_string_new (NULL);
  g_autoptr (GString) names = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const Workload *workload = lists[i]; workload->name != NULL; workload++)
      {
        Bench bench = { .file = argc > 2 ? argv[2] : NULL,
                        .expression = argc > 3 ? argv[3] : NULL,
                        .extra = extra };

        g_string_append_printf (names, "  %s%s%s\n", workload->name,
                                workload->needs_file ? " FILE" : "",
                                workload->needs_expression ? " EXPRESSION" : "");
        if (argc != 2 + workload->needs_file + workload->needs_expression ||
            !g_str_equal (argv[1], workload->name))
          continue;

        workload->run (&bench);
        g_print ("%s total_ms=%.3f max_pause_ms=%.3f check=%" G_GUINT64_FORMAT "%s\n",
                 workload->name, bench.total_ms, bench.max_pause_ms, bench.check, extra->str);
        return 0;
      }

  g_printerr ("Usage: firn-bench WORKLOAD [FILE [EXPRESSION]]\nWorkloads:\n%s", names->str);
  return 2;
}

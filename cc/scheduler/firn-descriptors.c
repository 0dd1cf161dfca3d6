/* SPDX-License-Identifier: MIT */

#include "scheduler/firn-descriptors-private.h"

#include <sys/resource.h>

guint
firn_descriptors_sample (gsize *limit_out)
{
  GPollFD samples[FIRN_DESCRIPTOR_SAMPLES];
  struct rlimit limit;
  guint n_open = 0;

  if (getrlimit (RLIMIT_NOFILE, &limit) != 0)
    return 0;
  if (limit_out != NULL)
    *limit_out = MIN (limit.rlim_cur, G_MAXINT);

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    samples[i] = (GPollFD){ .fd = (int) (MIN (limit.rlim_cur, G_MAXINT) * (i + 1) /
                                         (G_N_ELEMENTS (samples) + 1)) };

  if (g_poll (samples, G_N_ELEMENTS (samples), 0) < 0)
    return 0;

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    n_open += (samples[i].revents & G_IO_NVAL) == 0;

  return n_open;
}

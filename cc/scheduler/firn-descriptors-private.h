/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>

#define FIRN_DESCRIPTOR_SAMPLES 32

/* Returns how many of that many descriptors, spread evenly up to the process's limit, are open. */
guint firn_descriptors_sample (gsize *limit_out);

/* Adds half of those that are free. */
static inline guint
firn_descriptors_add_headroom (guint in_use)
{
  return in_use + (FIRN_DESCRIPTOR_SAMPLES - MIN (in_use, FIRN_DESCRIPTOR_SAMPLES)) / 2 + 1;
}

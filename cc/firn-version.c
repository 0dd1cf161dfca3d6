/* SPDX-License-Identifier: MIT */

#include <firn/firn-version.h>

/**
 * firn_get_version:
 *
 * Gets the version of the library that is running.
 *
 * Returns: three numbers, with dots between
 */
const char *
firn_get_version (void)
{
  return G_STRINGIFY (FIRN_MAJOR_VERSION) "." G_STRINGIFY (FIRN_MINOR_VERSION) "." G_STRINGIFY (
      FIRN_MICRO_VERSION);
}

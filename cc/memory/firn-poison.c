/* SPDX-License-Identifier: MIT */

#include "memory/firn-poison-private.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_MAKE_MEM_NOACCESS(start, size) 0
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) 0
#endif

#define WEAK_REFERENCE(symbol) __attribute__ ((weakref (symbol)))

static void asan_poison (const volatile void *, gsize)
    WEAK_REFERENCE ("__asan_poison_memory_region");
static void asan_unpoison (const volatile void *, gsize)
    WEAK_REFERENCE ("__asan_unpoison_memory_region");
static void lsan_add_roots (const void *, gsize) WEAK_REFERENCE ("__lsan_register_root_region");
static void lsan_remove_roots (const void *, gsize)
    WEAK_REFERENCE ("__lsan_unregister_root_region");

gboolean
firn_poison_is_wanted (void)
{
  return asan_poison != NULL || RUNNING_ON_VALGRIND;
}

void
firn_poison (gpointer start, gsize size)
{
  if (asan_poison != NULL)
    asan_poison (start, size);
  (void) VALGRIND_MAKE_MEM_NOACCESS (start, size);
}

void
firn_unpoison (gpointer start, gsize size)
{
  if (asan_unpoison != NULL)
    asan_unpoison (start, size);
  (void) VALGRIND_MAKE_MEM_UNDEFINED (start, size);
}

/* LeakSanitizer does not scan mappings, and would report all that live objects own. */
void
firn_poison_add_mapping (gpointer start, gsize size)
{
  if (lsan_add_roots != NULL)
    lsan_add_roots (start, size);
}

void
firn_poison_remove_mapping (gpointer start, gsize size)
{
  if (lsan_remove_roots != NULL)
    lsan_remove_roots (start, size);
  if (asan_unpoison != NULL)
    asan_unpoison (start, size);
}

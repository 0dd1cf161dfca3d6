/* SPDX-License-Identifier: MIT */

/* What the bridge's tests share: a wrapper, a closure, and each thing that can hold one. */

#pragma once

#include "cc/gobject/firn-gobject-test.h"
#include "gc-bridge/heap/firn-gc-test.h"

#include <firn/firn-dom.h>

typedef struct
{
  gpointer object;
  gpointer state;
} Wrapper;

typedef struct
{
  gpointer captured;
  guint n_calls;
} Closure;

static int n_closures;

#define assert_closures(n) g_assert_cmpint (n_closures, ==, n)

static void
closure_finalize (Closure *closure)
{
  n_closures--;
}

FIRN_GC_DEFINE_TYPE (Wrapper, FIRN_GC_WRAPS (object), FIRN_GC_REF (state))
FIRN_GC_DEFINE_TYPE (Closure, FIRN_GC_REF (captured), FIRN_GC_FINALIZE (closure_finalize))

typedef struct
{
  FirnObject base;
  FirnGcHolder listener;
} Target;

FIRN_DEFINE_CLASS (Target, target, FIRN_HOLDER (listener))

static inline Wrapper *
wrap (gpointer object)
{
  return firn_gc_wrap (heap, Wrapper, object);
}

static inline Closure *
closure_new (gpointer captured)
{
  FIRN_GC_ROOTS (heap, captured);
  Closure *closure = firn_gc_new (heap, Closure);

  closure->captured = captured;
  n_closures++;
  return closure;
}

static inline void
call_closure (gpointer emitter, FirnGcHandle *handle)
{
  ((Closure *) firn_gc_handle_get (handle))->n_calls++;
}

/* Each of these three closes a cycle: object → closure → wrapper → object. */

static inline Closure *
listen_to_gobject (gpointer object, const char *signal)
{
  Closure *closure = closure_new (wrap (object));

  firn_gc_signal_connect (object, signal, G_CALLBACK (call_closure), closure);
  return closure;
}

static inline Target *
listen_to_target (Target *target)
{
  firn_gc_holder_set (&target->listener, closure_new (wrap (target)));
  return target;
}

static inline void
listen_to_element (FirnDomNode *element)
{
  g_autoptr (FirnGcHandle) handle = firn_gc_handle_new (closure_new (wrap (element)));

  firn_dom_node_set_user_data (element, handle);
}

static inline FirnDomNode *
append_element (FirnDomNode *document, FirnDomNode *parent)
{
  g_autoptr (FirnDomNode) element = firn_dom_node_create_element (document, NULL, "e", NULL);

  g_assert_true (firn_dom_node_append_child (parent, element, NULL));
  return element;
}

static inline guint64
count_dom_nodes (void)
{
  FirnDomStats dom_stats;

  firn_dom_get_stats (&dom_stats);
  return dom_stats.nodes_alive;
}

/* Leaves what only holders reach gray, and the cycle collector yet to look. */
static inline void
mark_only (void)
{
  guint64 n_before = heap_stats ().full_collections;

  firn_gc_heap_request_collection (heap, FIRN_GC_FULL);
  while (heap_stats ().full_collections == n_before)
    firn_run_steps (1);
}

static inline void
run_bridge_test (gconstpointer function)
{
  heap = firn_gc_heap_new ();
  ((GTestFunc) function) ();

  firn_collect ();
  assert_closures (0);
  assert_nodes (0);
  assert_alive (0);
  g_assert_cmpuint (count_dom_nodes (), ==, 0);
  g_clear_pointer (&heap, firn_gc_heap_free);
}

/* On the first thread, which collects GObjects. One call must leave nothing of any test. */
static inline void
add_bridge_test (const char *path, GTestFunc function)
{
  g_test_add_data_func (path, (gconstpointer) function, run_bridge_test);
}

/* SPDX-License-Identifier: MIT */

/* run-script SCRIPT FILE ROUNDS runs a script with documents, actions and a main loop at its disposal.
 * Nothing here breaks a cycle or asks for a collection. */

#include "script.h"

#include <firn/firn-dom.h>

/* It begins as a Value does, so that a script can pass it around. */
typedef struct
{
  Kind kind;
  gpointer object;
  Value *note;
} Wrapper;

FIRN_GC_DEFINE_TYPE (Wrapper, FIRN_GC_WRAPS (object), FIRN_GC_REF (note))

static guint n_idle_tasks;

static Value *
wrap (gpointer object)
{
  Wrapper *wrapper = firn_gc_wrap (heap, Wrapper, object);

  if (wrapper != NULL)
    wrapper->kind = WRAPPER;

  return (Value *) wrapper;
}

static Wrapper *
get_wrapper (Value *arguments)
{
  return (Wrapper *) get_argument (arguments, 0, WRAPPER);
}

static gpointer
get_object (Value *arguments, gboolean is_action)
{
  gpointer object = get_wrapper (arguments)->object;

  if (G_IS_ACTION (object) != is_action)
    fail ("Argument 1 is not %s", is_action ? "an action" : "a node");

  return object;
}

static Value *
call_handle (FirnGcHandle *handle)
{
  return apply (firn_gc_handle_get (handle), NULL);
}

/* (load-xml path) */
static Value *
load_xml (Value *arguments)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (get_argument (arguments, 0, STRING)->text);
  g_autoptr (FirnDomNode) document = firn_dom_parse_file (file, NULL, &error);

  if (document == NULL)
    fail ("%s", error->message);

  return wrap (document);
}

/* (next-element node) */
static Value *
next_element (Value *arguments)
{
  FirnDomNode *node = get_object (arguments, FALSE);

  do
    node = firn_dom_node_get_following (node, NULL);
  while (node != NULL && firn_dom_node_get_node_type (node) != FIRN_DOM_NODE_ELEMENT);

  return wrap (node);
}

static void
on_event (FirnDomNode *node, FirnDomEvent *event, gpointer handle)
{
  call_handle (handle);
}

/* (listen node lambda) */
static Value *
listen_to_node (Value *arguments)
{
  FirnGcHandle *handle = firn_gc_handle_new (get_argument (arguments, 1, CLOSURE));

  firn_dom_node_add_event_listener (get_object (arguments, FALSE), "fire", FIRN_DOM_LISTEN_DEFAULT,
                                    NULL, on_event, handle, firn_object_unref);
  return NULL;
}

/* (fire node) */
static Value *
fire (Value *arguments)
{
  g_autoptr (FirnDomEvent) event = firn_dom_event_new ("fire", FIRN_DOM_EVENT_DEFAULT, NULL);

  firn_dom_node_dispatch_event (get_object (arguments, FALSE), event);
  return NULL;
}

/* (set-note object value). The wrapper now has to last as long as its object. */
static Value *
set_note (Value *arguments)
{
  firn_gc_set (get_wrapper (arguments), note, get_item (arguments, 1));
  firn_gc_wrapper_preserve (get_wrapper (arguments));
  return NULL;
}

/* (note object) */
static Value *
get_note (Value *arguments)
{
  return get_wrapper (arguments)->note;
}

/* (make-action) */
static Value *
make_action (Value *arguments)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new ("go", NULL);

  return wrap (action);
}

static void
on_activate (GAction *action, GVariant *parameter, FirnGcHandle *handle)
{
  call_handle (handle);
}

/* (connect action lambda) */
static Value *
connect_to_action (Value *arguments)
{
  firn_gc_signal_connect (get_object (arguments, TRUE), "activate", G_CALLBACK (on_activate),
                          get_argument (arguments, 1, CLOSURE));
  return NULL;
}

/* (activate action) */
static Value *
activate (Value *arguments)
{
  g_action_activate (get_object (arguments, TRUE), NULL);
  return NULL;
}

static gboolean
on_idle (gpointer handle)
{
  gboolean goes_on = call_handle (handle) != NULL;

  n_idle_tasks -= !goes_on;
  return goes_on;
}

/* (when-idle lambda) calls it from the main loop until it returns false. */
static Value *
when_idle (Value *arguments)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, on_idle,
                   firn_gc_handle_new (get_argument (arguments, 0, CLOSURE)), firn_object_unref);
  n_idle_tasks++;
  return NULL;
}

static void
start (const char *source, const char *file, gint64 n_rounds)
{
  Value *globals = make_globals ();
  FIRN_GC_ROOTS (heap, globals);

  define (globals, "file", make_string (file));
  define (globals, "rounds", make_number (n_rounds));
  define_builtin (globals, "load-xml", load_xml);
  define_builtin (globals, "next-element", next_element);
  define_builtin (globals, "listen", listen_to_node);
  define_builtin (globals, "fire", fire);
  define_builtin (globals, "set-note", set_note);
  define_builtin (globals, "note", get_note);
  define_builtin (globals, "make-action", make_action);
  define_builtin (globals, "connect", connect_to_action);
  define_builtin (globals, "activate", activate);
  define_builtin (globals, "when-idle", when_idle);
  run_script (source, globals);
}

static guint64
measure_memory (void)
{
  FirnGcStats cells;
  FirnStats objects;

  firn_gc_heap_get_stats (heap, &cells);
  firn_get_stats (&objects);
  return cells.committed_bytes + objects.heap_bytes;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *source = NULL;
  guint64 peak = 0;
  gint64 n_rounds;

  if (argc != 4)
    fail ("Usage: run-script SCRIPT FILE ROUNDS");
  if (!g_file_get_contents (argv[1], &source, NULL, &error) ||
      !g_ascii_string_to_signed (argv[3], 10, 1, G_MAXINT, &n_rounds, &error))
    fail ("%s", error->message);

  heap = firn_gc_heap_new ();
  start (source, argv[2], n_rounds);

  while (n_idle_tasks > 0)
    {
      guint64 memory = measure_memory ();

      peak = MAX (peak, memory);
      g_main_context_iteration (NULL, TRUE);
    }

  g_print ("Both heaps together peaked at %" G_GUINT64_FORMAT " KiB\n", peak / 1024);
  firn_gc_heap_free (heap);
  return 0;
}

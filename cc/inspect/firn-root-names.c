/* SPDX-License-Identifier: MIT */

/* The holders that Firn can know of, though nobody declares them. */

#include "inspect/firn-capture-private.h"

#include <gio/gio.h>

/* GObject's own, in the flags of an object's data. */
#define HAS_TOGGLE_REFERENCE 1

typedef struct _Namer Namer;

struct _Namer
{
  const Namer *next;
  GType type;
  FirnRootNameFunc function;
};

static const Namer *namers;

/**
 * firn_add_root_name: (skip)
 * @type: a GObject type
 * @function: (scope forever): is asked about each instance that is a root
 *
 * Teaches [func@explain] what holds some objects, such as a program's singletons.
 */
void
firn_add_root_name (GType type, FirnRootNameFunc function)
{
  Namer *namer;

  g_return_if_fail (g_type_is_a (type, G_TYPE_OBJECT) && function != NULL);

  namer = g_new (Namer, 1);
  do
    *namer = (Namer){ g_atomic_pointer_get (&namers), type, function };
  while (!g_atomic_pointer_compare_and_exchange (&namers, namer->next, namer));
}

const char *
firn_name_root (GObject *object)
{
  for (const Namer *namer = g_atomic_pointer_get (&namers); namer != NULL; namer = namer->next)
    if (G_TYPE_CHECK_INSTANCE_TYPE (object, namer->type) && namer->function (object) != NULL)
      return namer->function (object);

  if (G_IS_APPLICATION (object))
    return "The root is the application, which lasts as long as the program.";
  if (G_IS_TASK (object) && !g_task_get_completed (G_TASK (object)))
    return "The root is a task that has not completed.";
  if (g_object_is_floating (object))
    return "The root has a floating reference, which nobody has sunk.";
  if ((g_datalist_get_flags (&object->qdata) & HAS_TOGGLE_REFERENCE) != 0)
    return "The root has a toggle reference, as from its wrapper in Python or JavaScript.";

  return NULL;
}

/* SPDX-License-Identifier: MIT */

/* Makes a program's own counted struct collectable, with no change to its layout or its callers. */

#include <firn/firn.h>

typedef struct Task
{
  guint count;
  struct Task *waits_for;
} Task;

static const FirnParticipant task_participant;
static guint n_tasks;

static Task *
task_new (void)
{
  Task *task = g_new0 (Task, 1);

  task->count = 1;
  firn_participant_track (&task_participant, task); /* added */
  n_tasks++;
  return task;
}

static Task *
task_ref (Task *task)
{
  task->count++;
  return task;
}

static void
task_unref (Task *task)
{
  while (task != NULL && --task->count == 0)
    {
      Task *next = task->waits_for;

      firn_participant_forget (&task_participant, task); /* added */
      g_free (task);
      n_tasks--;
      task = next;
    }

  if (task != NULL)
    firn_participant_suspect (&task_participant, task); /* added */
}

static gsize
get_count (gpointer task)
{
  return ((Task *) task)->count;
}

static void
pin (gpointer task)
{
  task_ref (task);
}

static void
traverse (gpointer task, FirnVisitor *visitor)
{
  firn_visitor_add_foreign (visitor, &task_participant, ((Task *) task)->waits_for, "waits_for",
                            FIRN_EDGE_DEFAULT);
}

static void
unlink_task (gpointer task, guint stage)
{
  task_unref (g_steal_pointer (&((Task *) task)->waits_for));
}

static const FirnParticipant task_participant = {
  .name = "Task",
  .get_count = get_count,
  .ref = pin,
  .unref = (GDestroyNotify) task_unref,
  .traverse = traverse,
  .unlink = unlink_task,
};

int
main (void)
{
  Task *a = task_new (), *b = task_new ();

  a->waits_for = task_ref (b);
  b->waits_for = task_ref (a);
  task_unref (a);
  task_unref (b);
  g_print ("Tasks after the last unref: %u\n", n_tasks);

  firn_collect (); /* a main loop would do this by itself */
  g_print ("Tasks after a collection: %u\n", n_tasks);
  return n_tasks > 0;
}

/* SPDX-License-Identifier: MIT */

/* Runs one program in several processes, each with its own addresses and its own delays, and compares
 * digests of all that the collectors did. */

#include "firn-bridge-test.h"

#include <glib/gstdio.h>

#define N_KEPT 512

/* The program. */

static GChecksum *digest;
static GRand *choices;
static FirnGcArray *kept;
static FirnGcTable *table;
static guint n_made;

static void
note (guint64 number)
{
  guint64 event[] = { number, n_made };

  g_checksum_update (digest, (const guchar *) event, sizeof event);
}

typedef struct
{
  gpointer other;
  guint number;
} Noted;

typedef Noted InBackground;

static void
finalize_noted (Noted *cell)
{
  note (cell->number);
}

FIRN_GC_DEFINE_TYPE (Noted, FIRN_GC_MOVABLE, FIRN_GC_REF (other), FIRN_GC_FINALIZE (finalize_noted))
FIRN_GC_DEFINE_TYPE (InBackground,
                     FIRN_GC_REF (other),
                     FIRN_GC_BACKGROUND_FINALIZE (finalize_noted))

static void
dispose_noted (Node *node)
{
  note (node->id);
}

static void
note_collection (FirnGcTrigger *trigger, FirnGcHeap *its_heap)
{
  note (heap_stats ().used_bytes);
  note (heap_stats ().time_us);
}

static void
make_something (gboolean is_bridged)
{
  int kind = g_rand_int_range (choices, 0, is_bridged ? 16 : 13);
  Noted *cell = kind == 0 ? firn_gc_new (heap, InBackground) : firn_gc_new (heap, Noted);
  FIRN_GC_ROOTS (heap, cell);
  int place = g_rand_int_range (choices, 0, N_KEPT);

  cell->number = ++n_made;
  firn_gc_set (cell, other, firn_gc_bytes_new (heap, g_rand_int_range (choices, 1, 2000)));

  if (kind == 1 && kept->items[place] != NULL)
    firn_gc_table_insert (table, kept->items[place], cell);
  else if (kind < 4)
    firn_gc_set (kept, items[place], cell);
  else if (kind == 13)
    {
      g_autoptr (Target) target = target_new ();

      firn_gc_set (cell, other, wrap (target));
      firn_gc_holder_set (&target->listener, cell);
    }
  else if (kind > 13)
    {
      g_autoptr (Node) node = node_new ();

      node->id = (int) n_made;
      node->on_dispose = dispose_noted;
      if (kind == 14)
        listen_to_gobject (node, "poke");
      else
        node->next = g_object_ref (node);
    }
}

/* A deterministic run does not even depend on that. */
static int
count_iterations (void)
{
  return firn_get_run_mode () == FIRN_RUN_DETERMINISTIC ? g_random_int_range (1, 4)
                                                        : g_rand_int_range (choices, 1, 4);
}

static Node *cycles[8];

/* It allocates nothing, so only the loop's iterations tell its calls apart. */
static gboolean
drop_a_cycle (gpointer loop)
{
  note (n_nodes);
  if (n_made == G_N_ELEMENTS (cycles))
    {
      g_main_loop_quit (loop);
      return G_SOURCE_REMOVE;
    }

  g_object_unref (cycles[n_made++]);
  return G_SOURCE_CONTINUE;
}

static void
run_timeouts (void)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);

  for (gsize i = 0; i < G_N_ELEMENTS (cycles); i++)
    cycles[i] = make_node_ring (2);

  g_timeout_add (100, drop_a_cycle, loop);
  g_main_loop_run (loop);
}

static void
run_program (gboolean is_bridged, guint n_rounds)
{
  FirnGcTrigger *trigger = firn_gc_trigger_new_balancer (4 * MIB);

  heap = firn_gc_heap_new ();
  trigger->on_release = note_collection;
  firn_gc_heap_set_trigger (heap, trigger);
  firn_gc_heap_set_slice_budget (heap, 100);
  firn_set_slice_budget (100);
  firn_gc_heap_add_root (heap, &kept);
  firn_gc_heap_add_root (heap, &table);
  kept = firn_gc_array_new (heap, N_KEPT);
  table = firn_gc_table_new (heap);

  for (guint round = 0; round < n_rounds; round++)
    {
      for (int i = 0; i < 200; i++)
        make_something (is_bridged);

      g_usleep (g_random_int_range (0, 1000));
      for (int i = count_iterations (); i > 0; i--)
        g_main_context_iteration (NULL, FALSE);

      if (round % 16 == 0)
        note (firn_gc_heap_run_slice (heap));
      if (round == n_rounds / 2)
        firn_gc_heap_notify_pressure (heap, G_MEMORY_MONITOR_WARNING_LEVEL_CRITICAL);
    }

  note (firn_gc_cell_get_hash (table));
  firn_gc_heap_free (heap);
  firn_collect ();
}

/* MODE LOG KIND ROUNDS */
static int
run_child (char **arguments)
{
  g_autoptr (GError) error = NULL;

  digest = g_checksum_new (G_CHECKSUM_MD5);
  choices = g_rand_new_with_seed (1);

  if (g_str_equal (arguments[0], "deterministic"))
    firn_start_deterministic ();
  else if (g_str_equal (arguments[0], "record"))
    firn_start_recording (arguments[1], &error);
  else if (g_str_equal (arguments[0], "replay"))
    firn_start_replay (arguments[1], &error);

  if (error == NULL && g_str_equal (arguments[2], "timeouts"))
    run_timeouts ();
  else if (error == NULL)
    run_program (g_str_equal (arguments[2], "bridged"), g_ascii_strtoull (arguments[3], NULL, 10));
  if (error == NULL && g_str_has_prefix (arguments[0], "re"))
    firn_finish_log (&error);

  g_print ("%s", error != NULL ? error->message : g_checksum_get_string (digest));
  return 0;
}

/* The tests. */

static const char *program;

static char *log_path;

/* Returns the digest, or the error. */
static char *
run (const char *mode, const char *kind, const char *n_rounds)
{
  const char *arguments[] = { program, "child", mode, log_path, kind, n_rounds, NULL };
  g_auto (GStrv) environment = g_environ_unsetenv (g_get_environ (), "G_DEBUG");
  char *output;
  int status;

  g_assert_true (g_spawn_sync (NULL, (char **) arguments, environment, G_SPAWN_DEFAULT, NULL, NULL,
                               &output, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return output;
}

static void
assert_same_runs (const char *first_mode, const char *later_mode, const char *kind)
{
  g_autofree char *first = run (first_mode, kind, "300");

  g_assert_cmpuint (strlen (first), ==, 32);
  for (int i = 0; i < 2; i++)
    {
      g_autofree char *later = run (later_mode, kind, "300");

      g_assert_cmpstr (later, ==, first);
    }
}

static void
test_deterministic (gconstpointer kind)
{
  assert_same_runs ("deterministic", "deterministic", kind);
}

/* Two recordings differ, or replaying one would show nothing. */
static void
test_replay (gconstpointer kind)
{
  g_autofree char *first = run ("record", kind, "300");
  g_autofree char *second = run ("record", kind, "300");

  g_assert_cmpstr (first, !=, second);
  assert_same_runs ("record", "replay", kind);
}

static void
test_timeouts (void)
{
  assert_same_runs ("record", "replay", "timeouts");
}

static void
assert_replay_says (const char *kind, const char *n_rounds, const char *pattern)
{
  g_autofree char *output = run ("replay", kind, n_rounds);

  if (!g_pattern_match_simple (pattern, output))
    g_test_fail_printf ("“%s” is not “%s”", output, pattern);
}

static void
test_other_program (void)
{
  g_free (run ("record", "plain", "20"));
  assert_replay_says ("bridged", "20",
                      "*run.log:*: The program does not match the log. The log has*");
  assert_replay_says ("plain", "0", "*run.log:*: The program does not match the log. The log has*");
}

static void
write_log (const char *contents, gssize length)
{

  g_assert_true (g_file_set_contents (log_path, contents, length, NULL));
}

static void
write_changed_log (const char *log, const char *from, const char *to, guint n_times)
{
  g_autoptr (GString) changed = g_string_new (log);

  g_assert_cmpuint (g_string_replace (changed, from, to, n_times), >, 0);
  write_log (changed->str, -1);
}

static void
test_damaged_log (void)
{
  g_autofree char *expected = run ("record", "plain", "20");
  g_autofree char *log = NULL;
  g_auto (GStrv) lines = NULL;
  g_autofree char *third_line = NULL;

  g_assert_true (g_file_get_contents (log_path, &log, NULL, NULL));
  lines = g_strsplit (log, "\n", 4);
  third_line = g_strconcat (lines[2], "\n", NULL);

  write_changed_log (log, "\n", "\r\n", 0);
  assert_replay_says ("plain", "20", expected);
  write_changed_log (log, "firn-log",
                     "\xef\xbb\xbf"
                     "firn-log",
                     1);
  assert_replay_says ("plain", "20", expected);

  write_changed_log (log, "firn-log 1", "firn-log 2", 1);
  assert_replay_says ("plain", "20",
                      "*run.log:1: The log has version 2, and this Firn reads up to 1");
  write_changed_log (log, third_line, "", 1);
  assert_replay_says ("plain", "20", "*run.log:3: The log is damaged*");
  write_changed_log (log, " time ", " time 1", 1);
  assert_replay_says ("plain", "20", "*run.log:*: The log is damaged*");
  write_log (log, (gssize) strlen (log) - 3);
  assert_replay_says ("plain", "20", "*run.log:*: The log is damaged*");
  write_log (log, strstr (log, third_line) - log);
  assert_replay_says ("plain", "20",
                      "*run.log:3: The program does not match the log. The log has: ended*");
  write_log ("", 0);
  assert_replay_says ("plain", "20", "*run.log:1: This is not a log*");
  write_log ("\xff\xfe"
             "f\0i\0",
             6);
  assert_replay_says ("plain", "20", "*run.log: Byte 0 is not UTF-8*another encoding");
}

static void
test_unwritable_log (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (firn_start_recording ("/dev/full", &error));
  g_assert_error (error, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
  g_assert_cmpint (firn_get_run_mode (), ==, FIRN_RUN_NORMAL);
}

static void
test_too_late (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (firn_start_recording ("/dev/null", &error));
  g_assert_error (error, FIRN_REPLAY_ERROR, FIRN_REPLAY_ERROR_TOO_LATE);
}

int
main (int argc, char **argv)
{
  int status;

  if (argc == 6 && g_str_equal (argv[1], "child"))
    return run_child (argv + 2);

  program = argv[0];
  g_test_init (&argc, &argv, NULL);
  g_close (g_file_open_tmp ("XXXXXX-run.log", &log_path, NULL), NULL);
  g_test_add_data_func ("/deterministic/plain", "plain", test_deterministic);
  g_test_add_data_func ("/deterministic/bridged", "bridged", test_deterministic);
  g_test_add_data_func ("/replay/plain", "plain", test_replay);
  g_test_add_data_func ("/replay/bridged", "bridged", test_replay);
  g_test_add_func ("/replay/other-program", test_other_program);
  g_test_add_func ("/replay/damaged", test_damaged_log);
  add_test ("/replay/unwritable", test_unwritable_log);
  g_test_add_func ("/replay/timeouts", test_timeouts);
  add_heap_test ("/replay/too-late", test_too_late);
  status = g_test_run ();
  g_unlink (log_path);
  return status;
}

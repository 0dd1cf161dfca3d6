/* SPDX-License-Identifier: MIT */

/* Looks through objects' own memory for the fields that nobody has declared. A word may be a stale pointer or
 * none at all, so what it points to is read only through the kernel, and what is found is only ever a hint. */

#include "gobject/firn-ledger-private.h"
#include "inspect/firn-capture-private.h"

#include <fcntl.h>
#include <unistd.h>

/* Each is a system call. */
#define MAX_PROBES 200000
#define LOWEST_ADDRESS 0x10000

typedef struct
{
  FirnCapture *capture;
  int memory;
  guint n_probes;
  GHashTable *types; /* by class */
  guint *
      last_holders; /* for each node that was there at the start, the last to be seen to hold it, plus 1 */
  guint n_declared_nodes;
} Search;

/* The call that is made for this takes a class with no private data of its own for an error. */
static gssize
get_private_offset (GType type)
{
  GTypeInstance instance = { g_type_class_peek (type) };

  return (gssize) ((guintptr) g_type_instance_get_private (&instance, type) - (guintptr) &instance);
}

static gsize
get_public_size (GType type)
{
  GTypeQuery query;

  g_type_query (type, &query);
  return query.type != G_TYPE_INVALID ? query.instance_size
                                      : get_public_size (g_type_parent (type));
}

gsize
firn_measure_instance (GType type)
{
  return get_public_size (type) - get_private_offset (type);
}

static void
list_classes (GHashTable *types, GType type)
{
  g_autofree GType *children = g_type_children (type, NULL);

  if (g_type_class_peek (type) == NULL)
    return;

  g_hash_table_insert (types, g_type_class_peek (type), GSIZE_TO_POINTER (type));
  for (const GType *child = children; *child != G_TYPE_INVALID; child++)
    list_classes (types, *child);
}

static gboolean
peek (const Search *search, guint64 address, gpointer buffer, gsize size)
{
  return address <= G_MAXINT64 &&
         pread (search->memory, buffer, size, (off_t) address) == (gssize) size;
}

static GType
peek_type (const Search *search, guint64 address, GObject *header)
{
  if (!peek (search, address, header, sizeof *header) || header->ref_count == 0)
    return G_TYPE_INVALID;

  return GPOINTER_TO_SIZE (g_hash_table_lookup (search->types, header->g_type_instance.g_class));
}

static int
open_memory (void)
{
  return open ("/proc/self/mem", O_RDONLY | O_CLOEXEC);
}

/* Any address may be asked about. Without /proc, the caller is trusted. */
gboolean
firn_looks_like_object (gconstpointer address)
{
  g_autoptr (GHashTable) types = g_hash_table_new (NULL, NULL);
  Search search = { .memory = open_memory (), .types = types };
  guintptr klass;
  FirnClass start;
  GObject header;
  gboolean is_object;

  if (search.memory < 0)
    return TRUE;

  list_classes (types, G_TYPE_OBJECT);
  is_object =
      peek_type (&search, (guintptr) address, &header) != G_TYPE_INVALID ||
      (peek (&search, (guintptr) address, &klass, sizeof klass) &&
       peek (&search, klass, &start.head, sizeof start.head) && start.head.tag == FIRN_CLASS_TAG);
  close (search.memory);
  return is_object;
}

/* A GObject that Firn had not known of becomes a node. */
static guint
find_target (Search *search, guintptr word)
{
  guint position;
  GObject header;
  GType type;

  if (word < LOWEST_ADDRESS || word % sizeof (gpointer) != 0)
    return FIRN_NO_NODE;

  position = firn_capture_find (search->capture, GSIZE_TO_POINTER (word));
  if (position != FIRN_NO_NODE || search->n_probes++ >= MAX_PROBES)
    return position;

  type = peek_type (search, word, &header);
  if (type == G_TYPE_INVALID)
    return FIRN_NO_NODE;

  return firn_capture_add_node (
      search->capture, (FirnSnapshotNode){ .address = word,
                                           .kind = FIRN_SNAPSHOT_GOBJECT,
                                           .flags = FIRN_SNAPSHOT_UNTRACKED | FIRN_SNAPSHOT_GUESSED,
                                           .size = firn_measure_instance (type),
                                           .n_undeclared = header.ref_count,
                                           .type = g_type_name (type) });
}

/* By the structure that it is in, as a debugger would show that. */
static char *
name_offset (GType type, gssize offset)
{
  while (offset >= 0 ? (gsize) offset < get_public_size (g_type_parent (type))
                     : g_type_parent (type) != G_TYPE_OBJECT &&
                           offset >= get_private_offset (g_type_parent (type)))
    type = g_type_parent (type);

  return g_strdup_printf ("byte %zd of %s%s",
                          offset >= 0 ? offset : offset - get_private_offset (type),
                          g_type_name (type), offset >= 0 ? "" : "Private");
}

/* Its pointers to a widget are borrowed, and are not a program's to declare in any case. */
static gboolean
is_in_gtk (const char *field)
{
  return strstr (field, " of Gtk") != NULL || strstr (field, " of Gdk") != NULL;
}

static void
check_word (Search *search, guint holder, GType type, gssize offset, guintptr word)
{
  FirnSnapshot *snapshot = search->capture->snapshot;
  guint target = find_target (search, word);
  g_autofree char *name = NULL;

  if (target == FIRN_NO_NODE || target == holder ||
      firn_snapshot_get_node (snapshot, target)->n_undeclared <= 0 ||
      (target < search->n_declared_nodes && search->last_holders[target] == holder + 1))
    return;

  name = type != G_TYPE_INVALID ? name_offset (type, offset) : g_strdup_printf ("byte %zd", offset);
  if (!is_in_gtk (name))
    firn_snapshot_add_edge (snapshot, (FirnSnapshotEdge){ holder, target, FIRN_SNAPSHOT_GUESS,
                                                          firn_snapshot_intern (snapshot, name) });
}

static void
search_gobject (Search *search, guint holder, const FirnSnapshotNode *node)
{
  GType type = g_type_from_name (node->type);
  gssize start = get_private_offset (type), end = (gssize) get_public_size (type);
  g_autofree guintptr *words = g_malloc (end - start);
  const FirnLedger *ledger = firn_ledger_find (GSIZE_TO_POINTER (node->address));

  /* One that is being edited hides even its declared fields. */
  if (ledger != NULL && ledger->n_hiders > 0)
    return;

  if (node->object != NULL)
    memcpy (words, (const char *) GSIZE_TO_POINTER (node->address) + start, end - start);
  else if (!peek (search, node->address + start, words, end - start))
    return;

  for (gssize offset = start; offset + (gssize) sizeof *words <= end; offset += sizeof *words)
    if (offset < 0 || offset >= (gssize) sizeof (GObject))
      check_word (search, holder, type, offset, words[(offset - start) / sizeof *words]);
}

/* The fields of Firn's own classes that are not declared are not counted. */
static void
search_node (Search *search, guint holder)
{
  FirnSnapshotNode node = *firn_snapshot_get_node (search->capture->snapshot, holder);

  for (guint i = node.first_edge; i < node.end_edge; i++)
    search->last_holders[firn_snapshot_get_edge (search->capture->snapshot, i)->target] =
        holder + 1;

  if (node.kind == FIRN_SNAPSHOT_GOBJECT)
    search_gobject (search, holder, &node);
  else if (node.kind == FIRN_SNAPSHOT_NATIVE && !g_str_has_prefix (node.type, "Firn"))
    for (gsize offset = sizeof (FirnObject); offset + sizeof (gpointer) <= node.object->klass->size;
         offset += sizeof (gpointer))
      check_word (search, holder, G_TYPE_INVALID, (gssize) offset,
                  G_STRUCT_MEMBER (guintptr, node.object, offset));
}

void
firn_capture_guesses (FirnCapture *capture)
{
  guint n_nodes = capture->snapshot->nodes->len;
  g_autoptr (GHashTable) types = g_hash_table_new (NULL, NULL);
  g_autofree guint *last_holders = g_new0 (guint, n_nodes);
  Search search = { capture, open_memory (), 0, types, last_holders, n_nodes };

  list_classes (types, G_TYPE_OBJECT);
  firn_snapshot_order_edges (capture->snapshot);

  /* What is found is searched at once, so that the first nodes are not starved of probes. */
  for (guint i = 0, next_found = n_nodes; i < n_nodes; i++)
    for (search_node (&search, i); next_found < capture->snapshot->nodes->len; next_found++)
      search_node (&search, next_found);

  if (search.memory >= 0)
    close (search.memory);
}

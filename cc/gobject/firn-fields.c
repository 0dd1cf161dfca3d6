/* SPDX-License-Identifier: MIT */

/* Declared fields. A container loses only its garbage, and stays in place: dispose code reads it
 * unguarded, and has yet to take its leave of the live objects in it. */

#include "gobject/firn-layout-private.h"
#include "gobject/firn-references-private.h"

#define LOOSE_FIELD (FIRN_EDGE_IN_STAGE (FIRN_STAGE_FIELDS) | FIRN_EDGE_LOOSE)
#define CONTAINED FIRN_EDGE_IN_STAGE (FIRN_STAGE_CONTAINERS)

static gpointer *
get_place (const FirnField *field, GObject *object)
{
  return G_STRUCT_MEMBER_P (object, field->offset);
}

/* Returns the container or the value, or NULL if there is none or it has another owner. */
static gpointer
get_contents (const FirnField *field, GObject *object)
{
  gpointer *place = get_place (field, object);

  switch (field->kind)
    {
    case FIRN_FIELD_QUEUE:
    case FIRN_FIELD_VALUE:
      return place;
    case FIRN_FIELD_PTR_ARRAY:
      return *place != NULL && firn_ptr_array_get_facts (*place).n_owners == 1 ? *place : NULL;
    case FIRN_FIELD_HASH_KEYS:
    case FIRN_FIELD_HASH_VALUES:
      return *place != NULL && firn_hash_table_get_facts (*place).n_owners == 1 ? *place : NULL;
    default:
      return *place;
    }
}

static gpointer
get_object_in_value (const GValue *value)
{
  gpointer contents = value->data[0].v_pointer;

  if (!G_IS_VALUE (value))
    return NULL;
  if (G_VALUE_HOLDS_OBJECT (value))
    return contents;

  return G_VALUE_HOLDS_BOXED (value) && (value->data[1].v_uint & G_VALUE_NOCOPY_CONTENTS) == 0 &&
                 firn_pages_contain (contents)
             ? contents
             : NULL;
}

static const FirnPayloadType *
get_callback_payload_type (const FirnField *field, GObject *object)
{
  return firn_payload_type_find (G_STRUCT_MEMBER (GDestroyNotify, object, field->destroy_offset));
}

static void
traverse_array (const FirnField *field, const GPtrArray *array, FirnVisitor *visitor)
{
  for (gsize i = visitor->window.first, end = firn_visitor_clip (visitor, array->len); i < end; i++)
    firn_visitor_report (visitor, array->pdata[i], field->name, CONTAINED);
}

/* A GList starts as a GSList does. */
static void
traverse_list (const FirnField *field, const GSList *link, FirnVisitor *visitor)
{
  for (; link != NULL; link = link->next, visitor->collector->slice.work++)
    firn_visitor_report (visitor, link->data, field->name, CONTAINED);
}

static void
traverse_table (const FirnField *field, GHashTable *table, FirnVisitor *visitor)
{
  gboolean frees_values = firn_hash_table_get_facts (table).free_value != NULL;
  GHashTableIter iter;
  gpointer key, value;

  /* A set's values are its keys over again, and no references. */
  g_hash_table_iter_init (&iter, table);
  while (g_hash_table_iter_next (&iter, &key, &value))
    if (field->kind == FIRN_FIELD_HASH_KEYS)
      firn_visitor_report (visitor, key, field->name, CONTAINED);
    else if (value != key || frees_values)
      firn_visitor_report (visitor, value, field->name, CONTAINED);

  visitor->collector->slice.work += g_hash_table_size (table);
}

G_NO_INLINE static void
traverse_field (const FirnField *field, GObject *object, FirnVisitor *visitor)
{
  gpointer contents = get_contents (field, object);

  if (contents == NULL || (visitor->window.first > 0 && field->kind != FIRN_FIELD_PTR_ARRAY))
    return;

  switch (field->kind)
    {
    case FIRN_FIELD_KEPT_OBJECT:
      firn_visitor_report (visitor, contents, field->name, FIRN_EDGE_KEPT);
      break;
    case FIRN_FIELD_VALUE:
    case FIRN_FIELD_VALUE_POINTER:
      firn_visitor_report (visitor, get_object_in_value (contents), field->name, LOOSE_FIELD);
      break;
    case FIRN_FIELD_PTR_ARRAY:
      traverse_array (field, contents, visitor);
      break;
    case FIRN_FIELD_LIST:
    case FIRN_FIELD_SLIST:
      traverse_list (field, contents, visitor);
      break;
    case FIRN_FIELD_QUEUE:
    case FIRN_FIELD_QUEUE_POINTER:
      traverse_list (field, (const GSList *) ((GQueue *) contents)->head, visitor);
      break;
    case FIRN_FIELD_HASH_KEYS:
    case FIRN_FIELD_HASH_VALUES:
      traverse_table (field, contents, visitor);
      break;
    default:
      firn_payload_report (visitor, get_callback_payload_type (field, object), contents,
                           field->name, CONTAINED);
    }
}

void
firn_fields_traverse (const FirnType *type, GObject *object, FirnVisitor *visitor)
{
  for (const FirnField *field = firn_type_get_fields (type); field != NULL; field = field->next)
    if (field->kind != FIRN_FIELD_OBJECT)
      traverse_field (field, object, visitor);
    else if (*get_place (field, object) != NULL && visitor->window.first == 0)
      firn_visitor_report (visitor, *get_place (field, object), field->name, LOOSE_FIELD);
}

static gboolean
points_backward (const FirnUnlinking *unlinking, gpointer target)
{
  const FirnObject *member = firn_unlinking_find_member (unlinking, target);

  return member != NULL && member->index <= unlinking->entry->index;
}

static void
unlink_array (const FirnUnlinking *unlinking, GPtrArray *array)
{
  guint n_staying = 0;

  for (guint i = 0; i < array->len; i++)
    if (firn_unlinking_find_member (unlinking, array->pdata[i]) == NULL)
      {
        gpointer staying = array->pdata[i];

        array->pdata[i] = array->pdata[n_staying];
        array->pdata[n_staying++] = staying;
      }

  if (n_staying == array->len)
    return;

  if (firn_ptr_array_get_facts (array).free_value != NULL)
    firn_unlinking_give_way (unlinking);
  else
    for (guint i = n_staying; i < array->len; i++)
      firn_any_unref (array->pdata[i]);

  g_ptr_array_set_size (array, (int) n_staying);
}

static void
unlink_slist (const FirnUnlinking *unlinking, GSList **link)
{
  while (*link != NULL)
    if (firn_unlinking_find_member (unlinking, (*link)->data) != NULL)
      {
        firn_any_unref ((*link)->data);
        *link = g_slist_delete_link (*link, *link);
      }
    else
      link = &(*link)->next;
}

static void
unlink_queue (const FirnUnlinking *unlinking, GQueue *queue)
{
  for (GList *link = queue->head, *next; link != NULL; link = next)
    {
      next = link->next;
      if (firn_unlinking_find_member (unlinking, link->data) == NULL)
        continue;

      firn_any_unref (link->data);
      g_queue_delete_link (queue, link);
    }
}

static void
unlink_list (const FirnUnlinking *unlinking, GList **list)
{
  GQueue queue = { *list, g_list_last (*list), g_list_length (*list) };

  unlink_queue (unlinking, &queue);
  *list = queue.head;
}

static gboolean
is_declared (const FirnUnlinking *unlinking, gssize offset, FirnFieldKind kind)
{
  for (const FirnField *field =
           firn_type_get_fields (firn_entry_get_class (unlinking->entry)->type);
       field != NULL; field = field->next)
    if (field->offset == offset && field->kind == kind)
      return TRUE;

  return FALSE;
}

static void
release_from_table (gpointer element, GDestroyNotify destroy, gboolean is_reference)
{
  if (destroy != NULL)
    destroy (element);
  else if (is_reference && element != NULL)
    firn_any_unref (element);
}

/* A destroy function may change the table, so none runs until the walk is over. Nothing is hashed
 * either: a key may have lost what its hash is made from. */
static void
unlink_table (const FirnUnlinking *unlinking, const FirnField *field, GHashTable *table)
{
  FirnContainerFacts facts = firn_hash_table_get_facts (table);
  gboolean owns_keys = is_declared (unlinking, field->offset, FIRN_FIELD_HASH_KEYS);
  gboolean owns_values = is_declared (unlinking, field->offset, FIRN_FIELD_HASH_VALUES);
  g_autoptr (GPtrArray) pairs = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init (&iter, table);
  while (g_hash_table_iter_next (&iter, &key, &value))
    if (firn_unlinking_find_member (unlinking, field->kind == FIRN_FIELD_HASH_KEYS ? key : value) !=
        NULL)
      {
        g_hash_table_iter_steal (&iter);
        g_ptr_array_add (pairs, key);
        g_ptr_array_add (pairs, value);
      }

  if (pairs->len > 0)
    firn_unlinking_give_way (unlinking);

  for (guint i = 0; i < pairs->len; i += 2)
    {
      release_from_table (pairs->pdata[i], facts.free_key, owns_keys);
      release_from_table (pairs->pdata[i + 1], facts.free_value,
                          owns_values && pairs->pdata[i + 1] != pairs->pdata[i]);
    }
}

static void
unlink_callback (const FirnUnlinking *unlinking, const FirnField *field)
{
  GObject *object = unlinking->object;
  const FirnPayloadType *type = get_callback_payload_type (field, object);

  if (!firn_payload_reaches_member (unlinking, type, *get_place (field, object)))
    return;

  G_STRUCT_MEMBER (GCallback, object, field->function_offset) = NULL;
  G_STRUCT_MEMBER (GDestroyNotify, object, field->destroy_offset) = NULL;
  firn_payload_release (unlinking, type, g_steal_pointer (get_place (field, object)));
}

static void
unlink_container (const FirnUnlinking *unlinking, const FirnField *field, gpointer contents)
{
  switch (field->kind)
    {
    case FIRN_FIELD_PTR_ARRAY:
      unlink_array (unlinking, contents);
      break;
    case FIRN_FIELD_LIST:
      unlink_list (unlinking, (GList **) get_place (field, unlinking->object));
      break;
    case FIRN_FIELD_SLIST:
      unlink_slist (unlinking, (GSList **) get_place (field, unlinking->object));
      break;
    case FIRN_FIELD_QUEUE:
    case FIRN_FIELD_QUEUE_POINTER:
      unlink_queue (unlinking, contents);
      break;
    case FIRN_FIELD_HASH_KEYS:
    case FIRN_FIELD_HASH_VALUES:
      unlink_table (unlinking, field, contents);
      break;
    default:
      if (field->kind == FIRN_FIELD_CALLBACK)
        unlink_callback (unlinking, field);
    }
}

static void
unlink_field (const FirnField *field, const FirnUnlinking *unlinking)
{
  gpointer contents = get_contents (field, unlinking->object);
  gboolean is_value = field->kind == FIRN_FIELD_VALUE || field->kind == FIRN_FIELD_VALUE_POINTER;

  if (contents == NULL)
    return;

  if (unlinking->stage == FIRN_STAGE_CONTAINERS)
    unlink_container (unlinking, field, contents);
  else if (field->kind == FIRN_FIELD_OBJECT && points_backward (unlinking, contents))
    firn_any_unref (g_steal_pointer (get_place (field, unlinking->object)));
  else if (is_value && points_backward (unlinking, get_object_in_value (contents)))
    g_value_reset (contents);
}

void
firn_fields_unlink (const FirnType *type, const FirnUnlinking *unlinking)
{
  for (const FirnField *field = firn_type_get_fields (type); field != NULL; field = field->next)
    unlink_field (field, unlinking);
}

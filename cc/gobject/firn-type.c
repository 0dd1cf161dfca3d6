/* SPDX-License-Identifier: MIT */

#include "gobject/firn-registry-private.h"

FirnType *firn_type_buckets[1 << FIRN_TYPE_BUCKET_BITS];

static GMutex lock;

static void
add_type_locked (GType gtype, FirnType *parent)
{
  FirnType *type = g_new0 (FirnType, 1);

  type->gtype = gtype;
  type->parent = parent;
  type->depth = parent != NULL ? parent->depth + 1 : 0;
  type->fields = parent != NULL ? parent->fields : NULL;
  type->callbacks = firn_gio_find_adapter (g_type_name (gtype));
  type->has_callbacks = type->callbacks != NULL || (parent != NULL && parent->has_callbacks);

  for (gsize i = 0; i < G_N_ELEMENTS (type->entry_classes); i++)
    {
      firn_entry_class_init (&type->entry_classes[i], &firn_gobject_participant,
                             g_type_name (gtype));
      type->entry_classes[i].type = type;
      type->entry_classes[i].is_condemned = i == 1;
    }

  type->next_in_bucket = *firn_type_get_bucket (gtype);
  g_atomic_pointer_set (firn_type_get_bucket (gtype), type);
}

FirnType *
firn_type_add (GType gtype)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  for (GType root = 0; root != gtype;)
    {
      FirnType *parent = root != 0 ? firn_type_find (root) : NULL;

      root = root != 0 ? g_type_next_base (gtype, root) : G_TYPE_OBJECT;
      if (firn_type_find (root) == NULL)
        add_type_locked (root, parent);
    }

  return firn_type_find (gtype);
}

/* Subclasses are seldom known yet, but an adapter or an early look may have made some. */
static void
for_each_descendant_locked (FirnType *ancestor,
                            void (*func) (FirnType *type, const FirnType *ancestor))
{
  for (gsize i = 0; i < G_N_ELEMENTS (firn_type_buckets); i++)
    for (FirnType *type = firn_type_buckets[i]; type != NULL; type = type->next_in_bucket)
      if (g_type_is_a (type->gtype, ancestor->gtype))
        func (type, ancestor);
}

/* A subclass is initialized after its parent, so it has no fields of its own yet. */
static void
inherit_fields (FirnType *type, const FirnType *ancestor)
{
  g_atomic_pointer_set (&type->fields, ancestor->fields);
}

void
firn_type_add_field (FirnType *type, const FirnField *field)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  FirnField *copy = g_memdup2 (field, sizeof *field);

  copy->next = type->fields;
  g_atomic_pointer_set (&type->fields, copy);
  for_each_descendant_locked (type, inherit_fields);
}

static void
inherit_callbacks (FirnType *type, const FirnType *ancestor)
{
  g_atomic_int_set (&type->has_callbacks, TRUE);
}

void
firn_type_add_callbacks (FirnType *type, const FirnCallbacks *callbacks)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  FirnCallbacks *copy = g_memdup2 (callbacks, sizeof *callbacks);

  copy->next = type->callbacks;
  g_atomic_pointer_set (&type->callbacks, copy);
  for_each_descendant_locked (type, inherit_callbacks);
}

gboolean
firn_type_may_have_edges (const FirnType *type)
{
  for (; type != NULL; type = type->parent)
    if (g_atomic_int_get (&type->is_declared) || firn_type_get_callbacks (type) != NULL)
      return TRUE;

  return FALSE;
}

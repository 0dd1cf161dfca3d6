/* SPDX-License-Identifier: MIT */

/* The calls by which a class, or someone on its behalf, says what its instances own. */

#include "gobject/firn-hooks-private.h"

/* Finds where a structure lies from its instance, by the names that G_DEFINE_TYPE() gives them. */
static gboolean
find_structure (GObjectClass *klass, const char *struct_name, gssize *start)
{
  GType gtype = G_OBJECT_CLASS_TYPE (klass);
  g_autofree char *private_name = g_strconcat (g_type_name (gtype), "Private", NULL);

  *start = 0;
  if (struct_name == NULL || g_type_is_a (gtype, g_type_from_name (struct_name)))
    return TRUE;

  if (!g_str_equal (struct_name, private_name))
    {
      g_critical ("%s cannot declare a field of %s, which is neither its instance structure nor %s",
                  g_type_name (gtype), struct_name, private_name);
      return FALSE;
    }

  *start = g_type_class_get_instance_private_offset (klass);
  return TRUE;
}

static gboolean
is_keys_and_values (FirnFieldKind a, FirnFieldKind b)
{
  return MIN (a, b) == FIRN_FIELD_HASH_KEYS && MAX (a, b) == FIRN_FIELD_HASH_VALUES;
}

/* A field declared twice would be counted twice, which could condemn a live object. */
static gboolean
check_is_new (const FirnType *type, const FirnField *field)
{
  for (const FirnField *other = firn_type_get_fields (type); other != NULL; other = other->next)
    if (other->offset == field->offset && !is_keys_and_values (other->kind, field->kind))
      {
        g_critical ("%s.%s is declared already, as %s", g_type_name (type->gtype), field->name,
                    other->name);
        return FALSE;
      }

  return TRUE;
}

static void
add_field (GObjectClass *klass, const char *struct_name, FirnField field)
{
  FirnType *type = firn_type_get (G_OBJECT_CLASS_TYPE (klass));
  gssize start;

  if (!find_structure (klass, struct_name, &start))
    return;

  field.name = g_intern_string (field.name);
  field.offset += start;
  field.function_offset += start;
  field.destroy_offset += start;

  if (check_is_new (type, &field))
    firn_type_add_field (type, &field);

  firn_hooks_watch_births (klass);
}

/**
 * firn_class_track: (skip)
 * @klass: (type GObject.ObjectClass): a class, in its `class_init`
 *
 * Tracks every instance of the class and of its subclasses. Any declaration does this too.
 */
void
firn_class_track (gpointer klass)
{
  g_return_if_fail (G_IS_OBJECT_CLASS (klass));

  firn_hooks_watch_births (klass);
}

/**
 * firn_class_add_field: (skip)
 * @klass: (type GObject.ObjectClass): a class, in its `class_init`
 * @struct_name: (nullable): the type's name or an ancestor's, or `NULL`, for the instance
 *   structure; the type's name and `Private` for the private one
 * @field_name: the field's name, for reports
 * @kind: what the field holds
 * @offset: where it is in the structure
 *
 * Declares an owned field. In C, use `firn_class_owns_object()` and the other macros, which check
 * the field's type.
 */
void
firn_class_add_field (gpointer klass,
                      const char *struct_name,
                      const char *field_name,
                      FirnFieldKind kind,
                      gsize offset)
{
  g_return_if_fail (G_IS_OBJECT_CLASS (klass) && field_name != NULL);
  g_return_if_fail ((guint) kind < FIRN_FIELD_CALLBACK);

  add_field (klass, struct_name,
             (FirnField){ .kind = kind, .name = field_name, .offset = (gssize) offset });
}

/**
 * firn_class_add_callback_field: (skip)
 * @klass: (type GObject.ObjectClass): a class, in its `class_init`
 * @struct_name: (nullable): as for `firn_class_add_field()`
 * @field_name: a name for reports
 * @function_offset: where the callback is
 * @data_offset: where its data is
 * @destroy_offset: where the data's destroy function is
 *
 * Declares a callback whose destroy function tells what its data is. Unlinking sets all three to
 * `NULL`. In C, use `firn_class_owns_callback()`.
 */
void
firn_class_add_callback_field (gpointer klass,
                               const char *struct_name,
                               const char *field_name,
                               gsize function_offset,
                               gsize data_offset,
                               gsize destroy_offset)
{
  g_return_if_fail (G_IS_OBJECT_CLASS (klass) && field_name != NULL);

  add_field (klass, struct_name,
             (FirnField){ NULL, FIRN_FIELD_CALLBACK, field_name, (gssize) data_offset,
                          (gssize) function_offset, (gssize) destroy_offset });
}

/**
 * firn_class_add_traverse: (skip)
 * @klass: (type GObject.ObjectClass): a class, in its `class_init`
 * @traverse: (scope forever): reports references that no field declares
 * @unlink: (scope forever) (nullable): releases them; `NULL` if they are never cleared
 *
 * Declares references by callback. A class whose `dispose` is a safe way to release them may pass
 * `g_object_run_dispose()` as @unlink.
 */
void
firn_class_add_traverse (gpointer klass, FirnTraverseFunc traverse, FirnUnlinkFunc unlink)
{
  g_return_if_fail (G_IS_OBJECT_CLASS (klass) && traverse != NULL);

  firn_add_adapter (G_OBJECT_CLASS_TYPE (klass), traverse, unlink, NULL);
  firn_hooks_watch_births (klass);
}

/**
 * firn_class_add_skip_hooks: (skip)
 * @klass: (type GObject.ObjectClass): a class, in its `class_init`
 * @can_skip: (scope forever) (nullable): drops a surely live object from the suspects
 * @can_skip_in_cc: (scope forever) (nullable): keeps a search from starting at one
 * @can_skip_this: (scope forever) (nullable): keeps a search from following an edge to one
 *
 * Keeps objects that are surely alive, and all that only they lead to, out of collections. One
 * function may serve as all three. Each runs under the registry's lock, as a traverse callback does.
 */
void
firn_class_add_skip_hooks (gpointer klass,
                           FirnSkipFunc can_skip,
                           FirnSkipFunc can_skip_in_cc,
                           FirnSkipFunc can_skip_this)
{
  g_return_if_fail (G_IS_OBJECT_CLASS (klass));

  firn_type_add_callbacks (
      firn_type_get (G_OBJECT_CLASS_TYPE (klass)),
      &(FirnCallbacks){ .skip_hooks = { can_skip, can_skip_in_cc, can_skip_this } });
  firn_hooks_watch_births (klass);
}

/**
 * firn_add_adapter: (skip)
 * @type: a GObject type, usually another library's
 * @traverse: (scope forever) (nullable): reports what an instance owns
 * @unlink: (scope forever) (nullable): releases that; `NULL` if it is never cleared
 * @is_surely_alive: (scope forever) (nullable): serves as all three skip hooks
 *
 * Describes a type from outside. Its instances, and those of its subclasses, join when a collection
 * meets them. Report only what the library's source shows to be owned and no other adapter reports,
 * and allow for an instance that has been disposed. A second call with the same @traverse is ignored.
 */
void
firn_add_adapter (GType type,
                  FirnTraverseFunc traverse,
                  FirnUnlinkFunc unlink,
                  FirnSkipFunc is_surely_alive)
{
  g_return_if_fail (g_type_is_a (type, G_TYPE_OBJECT) && !G_TYPE_IS_INTERFACE (type));
  g_return_if_fail (traverse != NULL || unlink == NULL);

  for (const FirnCallbacks *other = firn_type_get_callbacks (firn_type_get (type)); other != NULL;
       other = other->next)
    if (traverse != NULL && other->traverse == traverse)
      return;

  firn_type_add_callbacks (
      firn_type_get (type),
      &(FirnCallbacks){ .traverse = traverse,
                        .unlink = unlink,
                        .skip_hooks = { is_surely_alive, is_surely_alive, is_surely_alive } });
}

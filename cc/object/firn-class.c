/* SPDX-License-Identifier: MIT */

#include "object/firn-object-private.h"

const FirnClass firn_husk_class = { .head.tag = FIRN_CLASS_TAG,
                                    .name = "a freed object",
                                    .size = sizeof (FirnObject) };

static FirnTraits
get_traits (FirnDeclarationKind kind)
{
  switch (kind)
    {
    case FIRN_DECLARES_FOREIGN_REF:
    case FIRN_DECLARES_GOBJECT_REF:
    case FIRN_DECLARES_FIXED_REFS:
    case FIRN_DECLARES_TRAILING_REFS:
    case FIRN_DECLARES_HEAP_REFS:
    case FIRN_DECLARES_PTR_ARRAY:
      return FIRN_TRAIT_OTHER_EDGES;
    case FIRN_DECLARES_KEPT_REF:
    case FIRN_DECLARES_TRAVERSE:
      return FIRN_TRAIT_OTHER_EDGES | FIRN_TRAIT_CAREFUL_UNLINK;
    case FIRN_DECLARES_PART_OF:
      return FIRN_TRAIT_OTHER_EDGES | FIRN_TRAIT_CAREFUL_UNLINK | FIRN_TRAIT_PART;
    case FIRN_DECLARES_LAST_RELEASE:
      return FIRN_TRAIT_LAST_RELEASE | FIRN_TRAIT_CAREFUL_UNLINK;
    case FIRN_DECLARES_FINALIZE:
      return FIRN_TRAIT_FINALIZER;
    case FIRN_DECLARES_DISMANTLE:
      return FIRN_TRAIT_OWNS_MORE;
    case FIRN_DECLARES_CAN_SKIP_IN_CC:
    case FIRN_DECLARES_CAN_SKIP_THIS:
      return FIRN_TRAIT_SKIPS;
    default:
      return 0;
    }
}

static gboolean
is_field (const FirnDeclaration *declaration)
{
  return declaration->kind >= FIRN_DECLARES_REF && declaration->kind <= FIRN_DECLARES_OWNED;
}

/* A field declared twice would be counted twice, which could condemn a live object. */
static void
check_field (const FirnClass *klass, const FirnDeclaration *field)
{
  gboolean is_taken = FALSE;

  for (guint i = 0; i < klass->n_refs; i++)
    is_taken |= klass->refs[i].offset == field->offset;
  for (guint i = 0; i < klass->n_others; i++)
    is_taken |= is_field (&klass->others[i]) && klass->others[i].offset == field->offset;

  if (is_taken)
    g_error ("%s.%s is declared twice, or shares its place with another declared field",
             klass->name, field->name);
  if (field->offset < sizeof (FirnObject))
    g_error ("%s.%s lies where the FirnObject that starts the structure should be", klass->name,
             field->name);
}

static void
add_declaration (FirnClass *klass, const FirnDeclaration *declaration)
{
  if (is_field (declaration))
    check_field (klass, declaration);

  klass->traits |= get_traits (declaration->kind);

  switch (declaration->kind)
    {
    case FIRN_DECLARES_NOTHING:
    case FIRN_DECLARES_PARENT:
      break;
    case FIRN_DECLARES_REF:
      memmove (klass->refs + 1, klass->refs, klass->n_refs++ * sizeof (FirnRefField));
      klass->refs[0] = (FirnRefField){ declaration->offset, declaration->name };
      break;
    case FIRN_DECLARES_CAN_SKIP:
      klass->can_skip = (FirnSkipFunc) declaration->callback;
      break;
    case FIRN_DECLARES_CAN_SKIP_IN_CC:
      klass->can_skip_in_cc = (FirnSkipFunc) declaration->callback;
      break;
    case FIRN_DECLARES_CAN_SKIP_THIS:
      klass->can_skip_this = (FirnSkipFunc) declaration->callback;
      break;
    case FIRN_DECLARES_PART_OF:
      klass->get_owner = (gpointer (*) (gpointer)) declaration->callback;
      break;
    case FIRN_DECLARES_DISMANTLE:
      klass->dismantle = (gsize (*) (gpointer, gsize)) declaration->callback;
      break;
    case FIRN_DECLARES_GET_ATTACHMENTS:
      klass->get_attachments = (FirnAttachment * (*) (gpointer)) declaration->callback;
      break;
    case FIRN_DECLARES_SET_ATTACHMENTS:
      klass->set_attachments = (void (*) (gpointer, FirnAttachment *)) declaration->callback;
      break;
    case FIRN_DECLARES_BLACKEN:
      klass->blacken = (void (*) (gpointer)) declaration->callback;
      break;
    case FIRN_DECLARES_LABEL:
      klass->dup_label = (char *(*) (gpointer)) declaration->callback;
      break;
    case FIRN_DECLARES_PLUMBING:
      klass->is_plumbing = TRUE;
      break;
    default:
      klass->others[klass->n_others++] = *declaration;
      klass->traits |= FIRN_TRAIT_OWNS_MORE;
    }
}

static void
inherit_declarations (FirnClass *klass, const FirnClass *parent)
{
  for (guint i = parent->n_refs; i-- > 0;)
    add_declaration (klass, &(FirnDeclaration){ .kind = FIRN_DECLARES_REF,
                                                .name = parent->refs[i].name,
                                                .offset = parent->refs[i].offset });
  for (guint i = 0; i < parent->n_others; i++)
    add_declaration (klass, &parent->others[i]);
}

static const FirnClass *
find_parent (const FirnDeclaration *declarations, gsize n_declarations)
{
  for (gsize i = 0; i < n_declarations; i++)
    if (declarations[i].kind == FIRN_DECLARES_PARENT)
      return declarations[i].data;

  return NULL;
}

static guint32
get_initial_state (const FirnClass *klass)
{
  guint32 state = (klass->traits & FIRN_TRAIT_PART) != 0 ? 0 : FIRN_STATE_ONE;

  if ((klass->traits & (FIRN_TRAIT_PART | FIRN_TRAIT_LAST_RELEASE)) != 0)
    state |= FIRN_STATE_HOOKED;
  if (klass->n_refs == 0 && (klass->traits & FIRN_TRAIT_OTHER_EDGES) == 0)
    state |= FIRN_STATE_LEAF;

  return state;
}

/**
 * firn_class_new: (skip)
 * @name: a static string
 * @size: the size of an instance
 * @declarations: (array length=n_declarations): the fields and callbacks
 * @n_declarations: their number
 *
 * Builds a class. `FIRN_DEFINE_CLASS()` and `FIRN_IMPLEMENT_CLASS()` call this once a class.
 *
 * Returns: (transfer none): a class, which lasts as long as the process
 */
const FirnClass *
firn_class_new (const char *name,
                gsize size,
                const FirnDeclaration *declarations,
                gsize n_declarations)
{
  const FirnClass *parent = find_parent (declarations, n_declarations);
  gsize room = n_declarations + (parent != NULL ? parent->n_refs + parent->n_others : 0) + 1;
  FirnClass *klass;

  if (size < (parent != NULL ? parent->size : sizeof (FirnObject)))
    g_error ("%s must start with %s", name, parent != NULL ? parent->name : "a FirnObject");

  klass = g_malloc0 (sizeof (FirnClass) + room * sizeof (FirnRefField));
  if (parent != NULL)
    memcpy (klass, parent, offsetof (FirnClass, refs));

  klass->head.tag = FIRN_CLASS_TAG;
  klass->name = name;
  klass->size = size;
  klass->parent = parent;
  klass->n_refs = klass->n_others = 0;

  klass->others = g_new (FirnDeclaration, room);

  for (gsize i = 0; i < n_declarations; i++)
    add_declaration (klass, &declarations[i]);
  if (parent != NULL)
    inherit_declarations (klass, parent);

  if (klass->get_owner != NULL && (klass->n_refs + klass->n_others > 0 || klass->dismantle != NULL))
    g_error ("%s is a part, and may declare nothing but skip hooks: its owner holds its references",
             name);

  klass->head.initial_state = get_initial_state (klass);
  return klass;
}

void
firn_class_call_hooks (FirnObject *object, FirnDeclarationKind kind)
{
  const FirnClass *klass = object->klass;

  for (guint i = 0; i < klass->n_others; i++)
    if (klass->others[i].kind == kind)
      ((GDestroyNotify) klass->others[i].callback) (object);
}

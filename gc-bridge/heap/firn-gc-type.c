/* SPDX-License-Identifier: MIT */

/* Types, and the numbers of their spaces, which are the same in every heap. */

#include "heap/firn-gc-weak-private.h"

#define N_INLINE_SIZES (FIRN_GC_INLINE_MAX_SIZE / FIRN_GC_GRANULE)

static GRecMutex lock;
static guint n_spaces = N_INLINE_SIZES;

static void
add_field (FirnGcLayout *layout, const FirnGcDeclaration *field)
{
  gsize first_word = field->offset / sizeof (gpointer);

  if (field->offset % sizeof (gpointer) != 0)
    g_error ("%s.%s is not aligned", layout->name, field->name);

  layout->fields[layout->n_fields++] = *field;
  if (field->kind == FIRN_GC_DECLARES_TRAILING_REFS || first_word + field->length > 64)
    layout->scan = FIRN_GC_SCAN_SLOWLY;
  else
    for (gsize i = 0; i < field->length; i++)
      {
        layout->pointer_words |= (guint64) 1 << (first_word + i);
        layout->scan = MAX (layout->scan, FIRN_GC_SCAN_WORDS);
      }
}

/* One that was declared twice would be counted twice, which could condemn a live object. */
static void
add_object (FirnGcLayout *layout, const FirnGcDeclaration *field)
{
  for (gsize i = 0; i < layout->n_objects; i++)
    if (layout->objects[i].offset == field->offset)
      g_error ("%s.%s is declared twice", layout->name, field->name);

  layout->objects[layout->n_objects++] = *field;
}

/**
 * firn_gc_type_describe: (skip)
 * @type: a type
 * @declarations: (array length=n_declarations): its fields and callbacks
 * @n_declarations: their number
 *
 * Completes a type. What `FIRN_GC_DEFINE_TYPE()` defines calls this, when the type is first used.
 */
void
firn_gc_type_describe (FirnGcType *type,
                       const FirnGcDeclaration *declarations,
                       gsize n_declarations)
{
  FirnGcLayout *layout = g_new0 (FirnGcLayout, 1);

  layout->name = type->name;
  layout->fields = g_new (FirnGcDeclaration, n_declarations);
  layout->objects = g_new (FirnGcDeclaration, n_declarations);
  layout->role = firn_gc_get_role (type);
  if (layout->role != FIRN_GC_ROLE_PLAIN)
    layout->scan = FIRN_GC_SCAN_SLOWLY;

  for (const FirnGcDeclaration *each = declarations; each < declarations + n_declarations; each++)
    if (each->kind == FIRN_GC_DECLARES_REFS || each->kind == FIRN_GC_DECLARES_TRAILING_REFS)
      add_field (layout, each);
    else if (each->kind == FIRN_GC_DECLARES_OBJECT || each->kind == FIRN_GC_DECLARES_WRAPPED)
      add_object (layout, each);
    else if (each->kind == FIRN_GC_DECLARES_MOVABLE)
      layout->is_movable = TRUE;
    else if (each->kind == FIRN_GC_DECLARES_TRACE && layout->trace == NULL)
      {
        layout->trace = (void (*) (gpointer, FirnGcVisitor *)) each->callback;
        layout->scan = FIRN_GC_SCAN_SLOWLY;
      }
    else if (each->kind >= FIRN_GC_DECLARES_FINALIZE && layout->finalize == NULL)
      {
        layout->finalize = (GDestroyNotify) each->callback;
        layout->finalizes_in_background = each->kind == FIRN_GC_DECLARES_BACKGROUND_FINALIZE;
      }
    else if (each->kind != FIRN_GC_DECLARES_NOTHING)
      g_error ("%s has a second callback of one kind, %s", type->name, each->name);

  g_atomic_pointer_set (&type->layout, layout);
}

const FirnGcLayout *
firn_gc_type_get_layout (FirnGcType *type)
{
  if (G_UNLIKELY (g_atomic_pointer_get (&type->layout) == NULL))
    {
      G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);

      if (type->layout == NULL)
        type->describe (type);
    }

  return type->layout;
}

/* A type that comes too late for an inline run keeps run 0, and always takes the slow path. */
static guint
ensure_spaces (guint *first, guint *run, guint n)
{
  if (G_UNLIKELY (g_atomic_int_get (first) == 0))
    {
      G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);

      if (*first != 0)
        return *first;

      if (n_spaces + n <= FIRN_GC_INLINE_N_RUNS)
        g_atomic_int_set (run, n_spaces);
      g_atomic_int_set (first, n_spaces);
      n_spaces += n;
    }

  return *first;
}

/* Sizes go up by a granule, and then by four steps to each doubling. */
static guint
get_size_class (gsize size, gsize *cell_size)
{
  guint doublings;
  gsize step;

  if (size <= FIRN_GC_INLINE_MAX_SIZE)
    {
      *cell_size = firn_gc_round_up (MAX (size, 1), FIRN_GC_GRANULE);
      return *cell_size / FIRN_GC_GRANULE - 1;
    }

  *cell_size = 0;
  if (size > FIRN_GC_MAX_SMALL_SIZE)
    return FIRN_GC_N_SIZED_SPACES - 1;

  doublings = g_bit_storage ((size - 1) / FIRN_GC_INLINE_MAX_SIZE) - 1;
  step = (gsize) FIRN_GC_INLINE_MAX_SIZE / 4 << doublings;
  *cell_size = firn_gc_round_up (size, step);
  return N_INLINE_SIZES + (gsize) 4 * doublings + *cell_size / step - 5;
}

guint
firn_gc_type_get_space (FirnGcType *type, gsize size, gsize *cell_size)
{
  FirnGcLayout *layout = (FirnGcLayout *) firn_gc_type_get_layout (type);

  if (size != type->size || size == 0 || size > FIRN_GC_MAX_SMALL_SIZE)
    return ensure_spaces (&layout->sized_space, &type->sized_run, FIRN_GC_N_SIZED_SPACES) +
           get_size_class (size, cell_size);

  *cell_size = firn_gc_round_up (size, FIRN_GC_GRANULE);
  return ensure_spaces (&layout->space, &type->run, 1);
}

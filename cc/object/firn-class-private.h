/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn.h>

#define FIRN_ALWAYS_INLINE inline __attribute__ ((always_inline))

/* What sets a class apart from the plainest kind, which has only FIRN_REF() fields.
 * A group's traits are the union of its members'. */
typedef enum
{
  FIRN_TRAIT_OTHER_EDGES = 1 << 0,    /* edges besides those fields */
  FIRN_TRAIT_CAREFUL_UNLINK = 1 << 1, /* unlinking may run the program's code or leave edges */
  FIRN_TRAIT_FINALIZER = 1 << 2,
  FIRN_TRAIT_LAST_RELEASE = 1 << 3,
  FIRN_TRAIT_SKIPS = 1 << 4,
  FIRN_TRAIT_PART = 1 << 5,
  FIRN_TRAIT_STAND_IN = 1 << 6,
  FIRN_TRAIT_TRACED = 1 << 7, /* a stand-in of the census's, which is its own thing */
  FIRN_TRAIT_UNSAFE_AT_ALLOCATION = 1 << 8,
  FIRN_TRAIT_OWNS_MORE = 1 << 9, /* freeing takes more than releasing those fields */

  FIRN_TRAIT_REGISTERED =
      1 << 10, /* a stand-in of the GObject registry's, which is its own thing */

  /* These are for groups alone. */
  FIRN_TRAIT_DOUBTFUL = 1 << 11,    /* an edge outnumbered its target's count */
  FIRN_TRAIT_UNTALLIED = 1 << 12,   /* a count was too large for the search to tell */
  FIRN_TRAIT_OUTER_EDGES = 1 << 13, /* an edge leads out of the group */
} FirnTraits;

#define FIRN_CLASS_TAG 1

typedef struct
{
  gsize offset;
  const char *name;
} FirnRefField;

struct _FirnClass
{
  FirnInlineClass head;
  FirnTraits traits;

  guint n_refs;

  /* Every field and callback but the `refs`, the class's own before its parent's. */
  guint n_others;
  FirnDeclaration *others;

  FirnSkipFunc can_skip;
  FirnSkipFunc can_skip_in_cc;
  FirnSkipFunc can_skip_this;
  gpointer (*get_owner) (gpointer part);
  gsize (*dismantle) (gpointer owner, gsize limit);
  FirnAttachment *(*get_attachments) (gpointer part);
  void (*set_attachments) (gpointer part, FirnAttachment *first);
  void (*blacken) (gpointer holder);
  char *(*dup_label) (gpointer object);
  gboolean is_plumbing;

  const char *name;
  gsize size;
  const FirnClass *parent;
  const FirnParticipant *participant; /* for the classes of stand-ins */

  /* The FIRN_REF() fields of the class and its ancestors, ending in an offset of zero; the array
   * goes on past the structure. The first declared stands last, so that it comes off a stack first
   * and a walk goes the way that a recursive builder allocated. */
  FirnRefField refs[1];
};

extern const FirnClass firn_husk_class;

void firn_class_init_stand_in (FirnClass *klass, const FirnParticipant *participant);

/* Calls each callback of one kind, the class's own first. */
void firn_class_call_hooks (FirnObject *object, FirnDeclarationKind kind);

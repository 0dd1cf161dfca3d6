/* SPDX-License-Identifier: MIT */

/* What Firn knows of a GObject type. These last as long as the process, and are read with no lock:
 * each list only grows, at its head. */

#pragma once

#include "object/firn-edges-private.h"

/* The stages of unlinking, gentlest first. */
typedef enum
{
  FIRN_STAGE_HANDLERS,         /* disarmed; native objects are unlinked here too */
  FIRN_STAGE_DESTROY_HANDLERS, /* run early, then disarmed */
  FIRN_STAGE_TRACED,           /* FIRN_EDGE_TRACED */
  FIRN_STAGE_CONTAINERS,       /* with object data and callback fields */
  FIRN_STAGE_CALLBACKS,        /* unlink callbacks and adapters */
  FIRN_STAGE_FIELDS,           /* as few as break the cycles */
} FirnStage;

typedef struct _FirnField FirnField;
typedef struct _FirnCallbacks FirnCallbacks;
typedef struct _FirnPayloadType FirnPayloadType;
typedef struct _FirnType FirnType;

#define FIRN_FIELD_CALLBACK ((FirnFieldKind) (FIRN_FIELD_VALUE_POINTER + 1))

/* Offsets are from the instance, so a private field's are negative. */
struct _FirnField
{
  const FirnField *next;
  FirnFieldKind kind;
  const char *name;
  gssize offset;
  gssize function_offset; /* these two are a callback's, whose data is at `offset` */
  gssize destroy_offset;
};

typedef enum
{
  FIRN_HOOK_CAN_SKIP,
  FIRN_HOOK_CAN_SKIP_IN_CC,
  FIRN_HOOK_CAN_SKIP_THIS,
  FIRN_N_SKIP_HOOKS,
} FirnSkipHook;

struct _FirnCallbacks
{
  const FirnCallbacks *next;
  FirnTraverseFunc traverse;
  FirnUnlinkFunc unlink;
  FirnSkipFunc skip_hooks[FIRN_N_SKIP_HOOKS];
  gboolean heeds_window;
};

/* The class of a registry entry. An entry's own flags are for its thread alone, so it shows other
 * threads that it is condemned by changing its class. */
typedef struct
{
  FirnClass base;
  FirnType *type; /* or */
  const FirnPayloadType *payload_type;
  gboolean is_condemned;
} FirnEntryClass;

/* The virtual functions that Firn stands in front of. */
typedef struct
{
  GObject *(*constructor) (GType type, guint n_properties, GObjectConstructParam *properties);
  void (*constructed) (GObject *object);
  void (*dispose) (GObject *object);
  void (*finalize) (GObject *object);
} FirnVirtuals;

struct _FirnType
{
  GType gtype;
  FirnType *parent;
  FirnType *next_in_bucket;
  guint depth; /* 0 for GObject itself */

  /* Its own, and then its ancestors'. */
  const FirnField *fields;

  /* Its own alone, since an adapter may come at any time. */
  const FirnCallbacks *callbacks;

  int has_callbacks; /* it or an ancestor */
  int is_declared;

  FirnVirtuals hidden; /* what the class had where the hooks now are */
  int is_watched;
  int is_tracked_by_constructor;

  FirnEntryClass entry_classes[2]; /* by whether they are condemned */
};

/* g_type_get_qdata() takes a lock, which would cost more than all the rest of a dispose hook. */
#define FIRN_TYPE_BUCKET_BITS 10
extern FirnType *firn_type_buckets[1 << FIRN_TYPE_BUCKET_BITS];

FirnType *firn_type_add (GType gtype);
void firn_type_add_field (FirnType *type, const FirnField *field);
void firn_type_add_callbacks (FirnType *type, const FirnCallbacks *callbacks);
gboolean firn_type_may_have_edges (const FirnType *type);

/* Returns the adapter that comes with Firn for the type of that name, or NULL. */
const FirnCallbacks *firn_gio_find_adapter (const char *type_name);

static inline FirnType **
firn_type_get_bucket (GType gtype)
{
  return &firn_type_buckets[gtype * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >>
                            (64 - FIRN_TYPE_BUCKET_BITS)];
}

static inline FirnType *
firn_type_find (GType gtype)
{
  FirnType *type = g_atomic_pointer_get (firn_type_get_bucket (gtype));

  while (type != NULL && type->gtype != gtype)
    type = type->next_in_bucket;

  return type;
}

static inline FirnType *
firn_type_get (GType gtype)
{
  FirnType *type = firn_type_find (gtype);

  return G_LIKELY (type != NULL) ? type : firn_type_add (gtype);
}

static inline const FirnField *
firn_type_get_fields (const FirnType *type)
{
  return __atomic_load_n (&type->fields, __ATOMIC_ACQUIRE);
}

static inline const FirnCallbacks *
firn_type_get_callbacks (const FirnType *type)
{
  return __atomic_load_n (&type->callbacks, __ATOMIC_ACQUIRE);
}

/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#ifndef __GI_SCANNER__
#define FIRN_API __attribute__ ((visibility ("default"))) extern
#else
#define FIRN_API extern
#endif

typedef struct _FirnAttachment FirnAttachment;
typedef struct _FirnClass FirnClass;
typedef struct _FirnObject FirnObject;
typedef struct _FirnParticipant FirnParticipant;
typedef struct _FirnVisitor FirnVisitor;

/**
 * FirnSkipFunc:
 * @object: (not nullable): the object in question
 *
 * A skip hook. A wrong `TRUE` leaks, and never frees.
 *
 * Returns: `TRUE` if the object is surely alive
 */
typedef gboolean (*FirnSkipFunc) (gpointer object);

G_END_DECLS

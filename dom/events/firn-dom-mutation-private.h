/* SPDX-License-Identifier: MIT */

#pragma once

#include "tree/firn-dom-node-private.h"

/* An edit that is being made. Nothing in it is held. */
typedef struct
{
  FirnDomMutationKind kind;
  FirnDomNode *target;
  FirnDomNode *child;
  const FirnDomName *attribute;
  const char *old_value;
} FirnDomChange;

FirnDomMutation *firn_dom_mutation_new (const FirnDomChange *change);
void firn_dom_mutation_keep_old_value (FirnDomMutation *mutation, const FirnDomChange *change);

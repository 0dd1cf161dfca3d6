/* SPDX-License-Identifier: MIT */

#pragma once

#include "inspect/firn-snapshot-private.h"

typedef struct
{
  const char *type;
  guint64 count; /* with the garbage */
  guint64 n_roots;
  guint64 size;
  guint64 retained;
  guint colours[4]; /* how many have each */
} Row;

typedef enum
{
  BLACK,
  GRAY,
  PURPLE,
  WHITE,
} Colour;

typedef struct
{
  const FirnSnapshot *snapshot;
  GString *text;
  GHashTable *drawn; /* the lines that are in it */
} Picture;

typedef struct
{
  GString *output;
  gboolean draws;
  guint limit;
} Options;

/* firn-inspect-dominators.c. A node's dominator is the number of nodes if no other node is one. */
guint *find_dominators (const FirnSnapshot *snapshot, GArray **preorder);

/* firn-inspect-census.c. It returns rows, by what they retain. */
GArray *take_census (const FirnSnapshot *snapshot);
Colour get_colour (const FirnSnapshot *snapshot, guint position);

/* firn-inspect-dot.c */
Picture picture_begin (const FirnSnapshot *snapshot, GString *text);
void picture_add_node (Picture *picture, guint position);
void picture_add_edge (Picture *picture, const FirnSnapshotEdge *edge);
void picture_add_paths (Picture *picture, const GArray *paths, guint limit);
void picture_add_census (Picture *picture, const GArray *rows, guint limit);
void picture_end (Picture *picture);

/* firn-inspect-commands.c */
void show_census (const FirnSnapshot *snapshot, const Options *options);
gboolean show_why (const FirnSnapshot *snapshot, const char *wanted, const Options *options);
void show_cycles (FirnSnapshot *snapshot, const Options *options);
void show_growth (const FirnSnapshot *earlier, const FirnSnapshot *later, const Options *options);

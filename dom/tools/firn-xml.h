/* SPDX-License-Identifier: MIT */

#pragma once

#include <firn/firn-dom.h>

/* Those of xmllint. */
typedef enum
{
  STATUS_OK = 0,
  STATUS_BAD_DOCUMENT = 1,
  STATUS_BAD_USAGE = 2,
  STATUS_INVALID = 3,
  STATUS_BAD_SCHEMA = 5,
  STATUS_NOTHING_FOUND = 10,
} Status;

typedef struct
{
  char *expression;
  GStrv namespaces;
  FirnDomXPath *xpath;
  FirnDomWriteFlags flags;
} Query;

FirnDomNode *load_document (const char *path, const char *name, gboolean is_html, GError **error);
Status run_query (const Query *query, FirnDomNode *document, const char *name, GString *output);

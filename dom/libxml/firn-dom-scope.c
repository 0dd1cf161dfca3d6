/* SPDX-License-Identifier: MIT */

#include "libxml/firn-dom-libxml-private.h"

#include <libxml/globals.h>

static __thread FirnDomLibxmlScope *innermost;

/* Later versions deprecate the thread's hooks, but have nothing else that reaches every parser. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static xmlParserInputBuffer *
open_input (const char *uri, xmlCharEncoding encoding)
{
  const FirnDomLibxmlScope *scope = innermost;
  xmlParserInputBuffer *buffer = NULL;

  if (scope->open != NULL && scope->open (uri, &buffer, scope->data))
    return buffer;

  while (scope->old_open == open_input)
    scope = scope->outer;

  return scope->old_open (uri, encoding);
}

void
firn_dom_libxml_enter (FirnDomLibxmlScope *scope)
{
  static gsize is_initialized;

  if (g_once_init_enter (&is_initialized))
    {
      xmlInitParser ();
      g_once_init_leave (&is_initialized, 1);
    }

  scope->outer = innermost;
  scope->old_on_error = xmlStructuredError;
  scope->old_error_data = xmlStructuredErrorContext;
  scope->old_open = xmlParserInputBufferCreateFilenameDefault (open_input);
  xmlSetStructuredErrorFunc (scope->data, scope->on_error);
  innermost = scope;
}

void
firn_dom_libxml_leave (FirnDomLibxmlScope *scope)
{
  innermost = scope->outer;
  xmlSetStructuredErrorFunc (scope->old_error_data, scope->old_on_error);
  xmlParserInputBufferCreateFilenameDefault (scope->old_open);
}

G_GNUC_END_IGNORE_DEPRECATIONS

/* SPDX-License-Identifier: MIT */

/* A log on disk. doc/replay.md gives the format. */

#pragma once

#include <firn/firn.h>
#include <stdio.h>

#define FIRN_LOG_CHECK_LENGTH 8

/* The line of the first event. */
#define FIRN_LOG_FIRST_LINE 2

typedef struct
{
  guint64 position;
  guint64 value;
  const char *name;
  guint client;
} FirnLogEvent;

typedef struct
{
  FILE *file;
  int first_errno;
  char check[FIRN_LOG_CHECK_LENGTH + 1]; /* the last line's */
} FirnLogWriter;

gboolean firn_log_writer_open (FirnLogWriter *writer, const char *path, GError **error);
void firn_log_writer_add (FirnLogWriter *writer, const FirnLogEvent *event);
gboolean firn_log_writer_close (FirnLogWriter *writer, const char *path, GError **error);

/* Returns the FirnLogEvents, or NULL. Their names are kept in `names`. */
GArray *firn_log_read (const char *path, GStringChunk *names, GError **error);

char *firn_log_event_to_string (const FirnLogEvent *event);

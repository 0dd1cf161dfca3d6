/* SPDX-License-Identifier: MIT */

/* A small Lisp whose values live in a tracing heap. interpreter.c is the language, and host.c gives it
 * documents and GObjects. */

#pragma once

#include <firn/firn-gc.h>

typedef enum
{
  NUMBER,
  STRING,
  SYMBOL,
  PAIR,
  CLOSURE,
  BUILTIN,
  WRAPPER,
} Kind;

typedef struct Value Value;

/* The caller has rooted the list of arguments. */
typedef Value *(*Builtin) (Value *arguments);

/* NULL is false, and the empty list. */
struct Value
{
  Kind kind;
  Value *first; /* a closure's parameters and body */
  Value *rest;  /* a closure's scope */
  char *text;
  union
  {
    gint64 number;
    const char *name; /* interned */
    Builtin builtin;
  };
};

extern FirnGcHeap *heap;

G_GNUC_NORETURN void fail (const char *format, ...) G_GNUC_PRINTF (1, 2);

Value *make_number (gint64 number);
Value *make_string (const char *text);
Value *make_pair (Value *first, Value *rest);
Value *make_globals (void);

Value *get_item (Value *list, guint position);
Value *get_argument (Value *arguments, guint position, Kind kind);

void define (Value *scope, const char *name, Value *value);
void define_builtin (Value *scope, const char *name, Builtin builtin);
Value *apply (Value *function, Value *arguments);
void run_script (const char *source, Value *scope);

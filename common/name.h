/*
 * A name is a string kept once for the life of the process: two names are equal exactly when
 * their pointers are. NULL is the name that is not known.
 */
#pragma once

#include "buf.h"
#include "table.h"

const char *name_of(struct str text) __attribute__((returns_nonnull));
/* The name of what a buffer holds. It releases the buffer. */
const char *name_take(struct buf *text) __attribute__((returns_nonnull));
/* NULL for NULL. */
const char *name_of_text(const char *text);
const char *name_printf(const char *format, ...)
	__attribute__((format(printf, 1, 2), returns_nonnull));
/* Ends the life of every name. Only fuzz targets, which run many inputs in one process, need it. */
void names_release(void);

/* All the bytes of a name, NULs included; empty for NULL. */
static inline struct str name_bytes(const char *name)
{
	return name ? table_key_bytes(name) : str_of("");
}

/* strcmp for any strings, with NULL last. */
int name_order(const char *a, const char *b);

/* Compares any string, or NULL, with a literal. */
static inline bool name_is(const char *name, const char *text)
{
	return name && strcmp(name, text) == 0;
}

static inline const char *name_or(const char *name, const char *otherwise)
{
	return name ? name : otherwise;
}

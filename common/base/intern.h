/*
 * Interned strings: each is kept once for the life of the process, so two are equal exactly when
 * their pointers are. NULL stands for a string that is not known.
 */
#pragma once

#include "common/base/buf.h"
#include "common/base/table.h"

const char *intern(struct str text) __attribute__((returns_nonnull));
/* Interns what a buffer holds, and releases the buffer. */
const char *intern_buf(struct buf *text) __attribute__((returns_nonnull));
/* NULL for NULL. */
const char *intern_text(const char *text);
const char *intern_printf(const char *format, ...)
	__attribute__((format(printf, 1, 2), returns_nonnull));
/* Ends the life of every interned string. Only fuzz targets, which run many inputs in one process,
 * need it. */
void intern_release_all(void);

/* All the bytes of any string, and of an interned one even those after a NUL. Empty for NULL. */
struct str text_bytes(const char *text);

/* strcmp for any strings, with NULL last. */
int text_order(const char *a, const char *b);

/* Compares any string, or NULL, with a literal. */
static inline bool text_is(const char *text, const char *literal)
{
	return text && strcmp(text, literal) == 0;
}

static inline const char *text_or(const char *text, const char *otherwise)
{
	return text ? text : otherwise;
}

/* JSON written as it goes, so that an output of any size needs no memory. */
#pragma once

#include "common/base/intern.h"
#include "common/io/out.h"

struct json {
	struct out *out;
	bool needs_comma;
	bool for_html; /* also escape what could end a script element */
};

/* Appends the inside of a string. */
void json_escape(struct buf *to, struct str value, bool for_html);

/* `key` names a member of the open object. It is NULL inside an array and at the top. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
/* Starts a new line before the next value, to keep the text fit for grep. */
void json_break(struct json *json);
/* Opens an element of an array as an object, on a line of its own. */
void json_open_row(struct json *json);
/* Bytes that are not UTF-8 become U+FFFD. */
void json_bytes(struct json *json, const char *key, struct str value);
/* NULL is written as null. */
void json_text(struct json *json, const char *key, const char *value);
/* Only for an interned string, whose NULs it keeps. */
void json_name(struct json *json, const char *key, const char *name);
/* An array of those. */
void json_names(struct json *json, const char *key, struct strings names);
void json_number(struct json *json, const char *key, uint64_t value);
/* NONE is written as null. */
void json_optional(struct json *json, const char *key, uint64_t value);
/* A string of bare hex digits, since a double cannot hold an address. */
void json_hex(struct json *json, const char *key, uint64_t value);
/* The formatted text must itself be JSON. */
void json_raw(struct json *json, const char *key, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

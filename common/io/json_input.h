/* JSON read by yajl, a piece at a time, so that a long list need not be held. */
#pragma once

#include "common/io/input.h"

enum { JSON_NESTING_MAX = 2048 };

struct json_value {
	enum { JSON_OTHER, JSON_TRUE, JSON_NUMBER, JSON_STRING, JSON_LIST, JSON_OBJECT } type;
	char *key; /* of an object's member */
	union {
		double number;
		struct buf text;
		VEC(struct json_value) items;
	};
};

/* Zeroed, it is ready. It must not move once it has been fed. */
struct json_input {
	/*
	 * If set, it is offered each item of each list. `list` is the keys that lead there, with a
	 * slash between them; an item of a list has the empty key, as in "threads//samples". It
	 * returns 1 to have the item dropped, 0 to have it kept, or -1 after a message.
	 */
	int (*take)(void *context, const char *list, size_t index, const struct json_value *item);
	void *context;
	uint64_t max_bytes; /* for json_input_read; 0 if there is no limit */

	struct json_value root;
	const char *fault; /* NULL if it was `take` that failed */
	bool too_deep;
	uint64_t lines, columns; /* passed so far, or before the fault */

	struct yajl_handle_t *parser;
	VEC(struct json_value) open; /* the lists and objects not yet closed */
	VEC(struct json_level {
		size_t index;
		size_t path_len;
	}) levels; /* one for each of those */
	struct buf key, digits, path;
};

/* Feeds it all of an input. Returns 0, or -1 after a message, which ends in `cure`. */
int json_input_read(struct json_input *in, struct input *from, const char *cure);
/* Says that a file passes the limit. Returns -1. */
int json_too_large(const char *name, uint64_t max_bytes);

/* These return 0, or -1 with no message. */
int json_input_feed(struct json_input *in, struct str piece);
int json_input_finish(struct json_input *in);
/* Releases all but the root. */
void json_input_release(struct json_input *in);
void json_value_release(struct json_value *value);

/* These take NULL, or a value of another type, and then give NULL or 0. */
const struct json_value *json_member(const struct json_value *object, const char *key);
const struct json_value *json_item(const struct json_value *list, size_t index);
size_t json_length(const struct json_value *list);
double json_as_number(const struct json_value *value);
/* Its bytes end with a NUL, and may hold others. */
struct str json_as_text(const struct json_value *value);

/* Interned; NULL if it is empty too. */
const char *json_as_name(const struct json_value *value);
/* A whole number from 0 to 2^63; NONE for any other value. */
uint64_t json_as_whole(const struct json_value *value);

static inline bool json_is(const struct json_value *value, unsigned type)
{
	return value && value->type == type;
}

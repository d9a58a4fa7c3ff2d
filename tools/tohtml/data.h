/* The JSON inside the page. page/data.js describes it, and reads it. */
#pragma once

#include "common/cost/profile.h"
#include "common/io/json.h"

enum { DATA_MAX_COLUMNS = 10 };

struct data {
	struct json json;
	const struct profile *profile;
	struct numbering string_keys;
	struct strings strings;
	size_t column, columns; /* of the open table */
	uint64_t above[DATA_MAX_COLUMNS];
};

/*
 * A table is one flat array of numbers, row after row; `columns` are separated by spaces. Each
 * number is written as its difference from the one above, which is mostly a single digit.
 */
void data_open_table(struct data *data, const char *key, const char *columns);
void data_close_table(struct data *data);
/* NONE is written as 0, which suits lines. */
void data_number(struct data *data, uint64_t value);
/* NO_INDEX is written as -1. */
void data_index(struct data *data, uint32_t index);
/* Writes an interned name's place in the string table; 0 for NULL. */
void data_name(struct data *data, const char *name);
/* Writes the string table, once every name has been given. */
void data_write_strings(struct data *data);

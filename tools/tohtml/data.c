#include "data.h"

#include <assert.h>
#include <inttypes.h>

void data_open_table(struct data *data, const char *key, const char *columns)
{
	data->columns = 1;
	for (const char *at = columns; *at; at++)
		data->columns += *at == ' ';
	assert(data->columns <= DATA_MAX_COLUMNS && !data->column);
	memset(data->above, 0, sizeof(data->above));
	json_break(&data->json);
	json_open(&data->json, key, '{');
	json_text(&data->json, "columns", columns);
	json_open(&data->json, "cells", '[');
}

void data_close_table(struct data *data)
{
	json_close(&data->json, ']');
	json_close(&data->json, '}');
}

static void write_cell(struct data *data, uint64_t value)
{
	uint64_t difference = value - data->above[data->column];

	if (difference > INT64_MAX)
		json_raw(&data->json, NULL, "-%" PRIu64, -difference);
	else
		json_number(&data->json, NULL, difference);
	data->above[data->column] = value;
	data->column = (data->column + 1) % data->columns;
}

void data_number(struct data *data, uint64_t value)
{
	write_cell(data, value == NONE ? 0 : value);
}

void data_index(struct data *data, uint32_t index)
{
	write_cell(data, index == NO_INDEX ? UINT64_MAX : index);
}

void data_name(struct data *data, const char *name)
{
	uint32_t index;

	if (!name) {
		data_number(data, 0);
		return;
	}
	index = numbering_intern(&data->string_keys, (uintptr_t)name);
	if (index == data->strings.len)
		vec_add(&data->strings, name);
	data_number(data, index + 1);
}

void data_write_strings(struct data *data)
{
	json_break(&data->json);
	json_open(&data->json, "strings", '[');
	json_text(&data->json, NULL, "");
	vec_each(name, &data->strings)
		json_name(&data->json, NULL, *name);
	json_close(&data->json, ']');
}

#include "common/io/json_input.h"

#include <yajl/yajl_parse.h>

#include "common/base/intern.h"

/* yajl's callbacks return 1 to go on. */

static char *take_key(struct json_input *in)
{
	bool is_member = in->open.len && vec_last(&in->open)->type == JSON_OBJECT;

	return is_member ? exit_unless_allocated(strdup(buf_cstr(&in->key))) : NULL;
}

static int add_value(struct json_input *in, struct json_value value)
{
	struct json_value *parent = in->open.len ? vec_last(&in->open) : NULL;
	int taken = 0;

	if (in->take && in->open.len == 2 && parent->key && parent->type == JSON_LIST)
		taken = in->take(in->context, parent->key, in->index++, &value);
	if (taken)
		json_value_release(&value);
	else if (parent)
		vec_add(&parent->items, value);
	else
		in->root = value;
	return taken >= 0;
}

static int on_null(void *in)
{
	return add_value(in, (struct json_value){ JSON_OTHER, take_key(in) });
}

static int on_boolean(void *in, int value)
{
	(void)value;
	return on_null(in);
}

static int on_number(void *context, const char *digits, size_t len)
{
	struct json_input *in = context;

	in->digits.len = 0;
	buf_add(&in->digits, digits, len);
	return add_value(in, (struct json_value){ JSON_NUMBER, take_key(in),
						  .number = strtod(buf_cstr(&in->digits), NULL) });
}

static int on_string(void *in, const unsigned char *text, size_t len)
{
	struct json_value value = { JSON_STRING, take_key(in), .text = { 0 } };

	buf_add(&value.text, text, len);
	buf_cstr(&value.text);
	return add_value(in, value);
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
	struct json_input *in = context;

	in->key.len = 0;
	buf_add(&in->key, text, len);
	return 1;
}

static int open_value(struct json_input *in, unsigned type)
{
	struct json_value value = { type, take_key(in), .items = { 0 } };

	if (in->open.len == 1)
		in->index = 0;
	vec_add(&in->open, value);
	in->too_deep = in->open.len > JSON_NESTING_MAX;
	return !in->too_deep;
}

static int on_object(void *in)
{
	return open_value(in, JSON_OBJECT);
}

static int on_list(void *in)
{
	return open_value(in, JSON_LIST);
}

static int on_close(void *context)
{
	struct json_input *in = context;

	return add_value(in, in->open.at[--in->open.len]);
}

/* yajl does not check what it allocates. */
static void *reallocate_for_yajl(void *context, void *old, size_t size)
{
	(void)context;
	return reallocate(old, size, 1);
}

static void *allocate_for_yajl(void *context, size_t size)
{
	return reallocate_for_yajl(context, NULL, size);
}

static void dispose_for_yajl(void *context, void *memory)
{
	(void)context;
	dispose(memory);
}

static yajl_handle parser_of(struct json_input *in)
{
	static const yajl_callbacks callbacks = { on_null,   on_boolean, NULL,      NULL,
						  on_number, on_string,  on_object, on_key,
						  on_close,  on_list,    on_close };
	yajl_alloc_funcs memory = { allocate_for_yajl, reallocate_for_yajl, dispose_for_yajl };

	if (!in->parser)
		in->parser = yajl_alloc(&callbacks, &memory, in);
	return in->parser;
}

static int check(struct json_input *in, yajl_status status)
{
	if (in->too_deep) {
		in->fault =
			intern_printf("the JSON passes the limit of %d levels", JSON_NESTING_MAX);
	} else if (status == yajl_status_error) {
		unsigned char *text = yajl_get_error(in->parser, 0, NULL, 0);
		struct str fault = str_trim_end(str_of((const char *)text));

		str_chop(&fault, "\n");
		str_chop(&fault, ".");
		in->fault = intern(fault);
		yajl_free_error(in->parser, text);
	}
	return status == yajl_status_ok ? 0 : -1;
}

int json_input_feed(struct json_input *in, struct str piece)
{
	yajl_status status = yajl_parse(parser_of(in), (const unsigned char *)piece.at, piece.len);

	if (status != yajl_status_ok)
		piece = str_first(piece, yajl_get_bytes_consumed(in->parser));
	for (size_t i = 0; i < piece.len; i++) {
		in->lines += piece.at[i] == '\n';
		in->columns = piece.at[i] == '\n' ? 0 : in->columns + 1;
	}
	return check(in, status);
}

int json_input_finish(struct json_input *in)
{
	return check(in, yajl_complete_parse(parser_of(in)));
}

void json_input_release(struct json_input *in)
{
	if (in->parser)
		yajl_free(in->parser);
	in->parser = NULL;
	vec_each(value, &in->open)
		json_value_release(value);
	vec_release(&in->open);
	buf_release(&in->key);
	buf_release(&in->digits);
}

void json_value_release(struct json_value *value)
{
	if (value->type == JSON_LIST || value->type == JSON_OBJECT) {
		vec_each(item, &value->items)
			json_value_release(item);
		vec_release(&value->items);
	} else if (value->type == JSON_STRING) {
		buf_release(&value->text);
	}
	free(value->key);
	*value = (struct json_value){ 0 };
}

/* Of two members with one key, the last counts, as in JavaScript. */
const struct json_value *json_member(const struct json_value *object, const char *key)
{
	for (size_t i = json_is(object, JSON_OBJECT) ? object->items.len : 0; i--;)
		if (text_is(object->items.at[i].key, key))
			return &object->items.at[i];
	return NULL;
}

size_t json_length(const struct json_value *list)
{
	return json_is(list, JSON_LIST) ? list->items.len : 0;
}

const struct json_value *json_item(const struct json_value *list, size_t index)
{
	return index < json_length(list) ? &list->items.at[index] : NULL;
}

double json_as_number(const struct json_value *value)
{
	return json_is(value, JSON_NUMBER) ? value->number : 0;
}

struct str json_as_text(const struct json_value *value)
{
	return json_is(value, JSON_STRING) ? buf_view(&value->text) : (struct str){ 0 };
}

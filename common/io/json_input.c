#include "common/io/json_input.h"

#include <yajl/yajl_parse.h>

#include "common/base/intern.h"
#include "common/base/msg.h"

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

	if (in->take && parent && parent->type == JSON_LIST)
		taken = in->take(in->context, buf_cstr(&in->path), vec_last(&in->levels)->index++,
				 &value);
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
	return add_value(in, (struct json_value){ value ? JSON_TRUE : JSON_OTHER, take_key(in) });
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

	vec_add(&in->levels, (struct json_level){ 0, in->path.len });
	if (in->open.len > 1)
		buf_char(&in->path, '/');
	buf_text(&in->path, text_or(value.key, ""));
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

	in->path.len = in->levels.at[--in->levels.len].path_len;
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

static int report_fault(const struct json_input *in, const char *name, const char *cure)
{
	unsigned long long line = in->lines + 1, column = MAX(in->columns, 1);

	if (!in->fault)
		return -1; /* an item was at fault, and has been reported */
	if (in->too_deep)
		return msg_error("%s:%llu:%llu: the tree passes the limit of 1000 nested calls; "
				 "save it in the "
				 "flat .cpuprofile layout",
				 name, line, column);
	return msg_error("%s:%llu:%llu: broken JSON: %s; %s", name, line, column, in->fault, cure);
}

int json_input_read(struct json_input *in, struct input *from, const char *cure)
{
	do {
		struct str piece;

		/* yajl reads a string again from its start for each piece, so the pieces grow. */
		if (input_want(from, 4 + input_offset(from) / 16) < 0)
			return -1;
		piece = input_waiting(from);
		if (in->max_bytes && input_offset(from) + piece.len > in->max_bytes)
			return json_too_large(from->name, in->max_bytes);
		if (!input_offset(from))
			str_skip_bom(&piece);
		if (json_input_feed(in, piece) < 0)
			return report_fault(in, from->name, cure);
		from->next = from->buf.len;
	} while (!from->at_end);
	return json_input_finish(in) < 0 ? report_fault(in, from->name, cure) : 0;
}

int json_too_large(const char *name, uint64_t max_bytes)
{
	return msg_error("%s: the profile passes the limit of %llu MiB; profile for less time",
			 name, (unsigned long long)max_bytes >> 20);
}

void json_input_release(struct json_input *in)
{
	if (in->parser)
		yajl_free(in->parser);
	in->parser = NULL;
	vec_each(value, &in->open)
		json_value_release(value);
	vec_release(&in->open);
	vec_release(&in->levels);
	buf_release(&in->path);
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

const char *json_as_name(const struct json_value *value)
{
	return json_as_text(value).len ? intern(json_as_text(value)) : NULL;
}

uint64_t json_as_whole(const struct json_value *value)
{
	double number = json_is(value, JSON_NUMBER) ? value->number : -1;

	return number >= 0 && number < 0x1p63 && number == (double)(uint64_t)number
		       ? (uint64_t)number
		       : NONE;
}

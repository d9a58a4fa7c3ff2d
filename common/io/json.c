#include "common/io/json.h"

void json_escape(struct buf *to, struct str value, bool for_html)
{
	while (value.len) {
		size_t plain = str_plain_prefix(value, '"', for_html ? '<' : '"');
		unsigned char c;

		buf_add(to, value.at, plain);
		if (plain == value.len)
			break;
		c = (unsigned char)value.at[plain];
		if (c == '"' || c == '\\' || c == '\n' || c == '\t')
			buf_text(to, c == '"'    ? "\\\""
				     : c == '\\' ? "\\\\"
				     : c == '\n' ? "\\n"
						 : "\\t");
		else
			buf_printf(to, "\\u%04x", c >= 0x80 ? 0xfffd : c);
		value = str_from(value, plain + 1);
	}
}

static void write_string(const struct json *json, struct str value)
{
	buf_char(&json->out->buf, '"');
	json_escape(&json->out->buf, value, json->for_html);
	buf_char(&json->out->buf, '"');
}

static struct buf *begin_value(struct json *json, const char *key)
{
	struct buf *to = &json->out->buf;

	out_step(json->out);
	if (json->needs_comma)
		buf_char(to, ',');
	json->needs_comma = true;
	if (key) {
		write_string(json, str_of(key));
		buf_char(to, ':');
	}
	return to;
}

void json_open(struct json *json, const char *key, char bracket)
{
	buf_char(begin_value(json, key), bracket);
	json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
	buf_char(&json->out->buf, bracket);
	json->needs_comma = true;
}

void json_break(struct json *json)
{
	buf_char(begin_value(json, NULL), '\n');
	json->needs_comma = false;
}

void json_open_row(struct json *json)
{
	json_break(json);
	json_open(json, NULL, '{');
}

void json_bytes(struct json *json, const char *key, struct str value)
{
	begin_value(json, key);
	write_string(json, value);
}

void json_text(struct json *json, const char *key, const char *value)
{
	if (value)
		json_bytes(json, key, str_of(value));
	else
		buf_text(begin_value(json, key), "null");
}

void json_name(struct json *json, const char *key, const char *name)
{
	if (name)
		json_bytes(json, key, text_bytes(name));
	else
		json_text(json, key, NULL);
}

void json_names(struct json *json, const char *key, struct strings names)
{
	json_open(json, key, '[');
	vec_each(name, &names)
		json_name(json, NULL, *name);
	json_close(json, ']');
}

void json_number(struct json *json, const char *key, uint64_t value)
{
	buf_dec(begin_value(json, key), value);
}

void json_optional(struct json *json, const char *key, uint64_t value)
{
	if (value == NONE)
		json_text(json, key, NULL);
	else
		json_number(json, key, value);
}

void json_hex(struct json *json, const char *key, uint64_t value)
{
	struct buf *to = begin_value(json, key);

	buf_char(to, '"');
	buf_hex(to, value);
	buf_char(to, '"');
}

void json_raw(struct json *json, const char *key, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(begin_value(json, key), format, args);
	va_end(args);
}

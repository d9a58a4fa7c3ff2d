/* The spelling of single values, and of whole rows from their structs. Declared in stream.h. */
#include <inttypes.h>

#include "common/stream/stream.h"

void value_escape(struct buf *to, struct str value)
{
	if (str_is(value, "-"))
		buf_char(to, '\\');
	while (value.len) {
		size_t plain = str_plain_prefix(value, '\\', '\\');
		unsigned char c;

		buf_add(to, value.at, plain);
		if (plain == value.len)
			break;
		c = (unsigned char)value.at[plain];
		if (c == '\t' || c == '\n' || c == '\r' || c == '\\')
			buf_text(to, c == '\t'   ? "\\t"
				     : c == '\n' ? "\\n"
				     : c == '\r' ? "\\r"
						 : "\\\\");
		else
			buf_printf(to, "\\x%02x", c);
		value = str_from(value, plain + 1);
	}
}

/* Takes what follows a backslash. One that starts no escape stands for itself. */
static char take_escape(struct str *rest)
{
	static const char letters[] = "tnr\\-", bytes[] = "\t\n\r\\-";
	const char *letter = rest->len ? memchr(letters, rest->at[0], sizeof(letters) - 1) : NULL;

	if (letter) {
		*rest = str_from(*rest, 1);
		return bytes[letter - letters];
	}
	if (rest->len >= 3 && rest->at[0] == 'x' && hex_digit(rest->at[1]) >= 0 &&
	    hex_digit(rest->at[2]) >= 0) {
		char byte = (char)(hex_digit(rest->at[1]) * 16 + hex_digit(rest->at[2]));

		*rest = str_from(*rest, 3);
		return byte;
	}
	return '\\';
}

const char *value_unescape(struct str column)
{
	struct buf value = { 0 };

	if (str_is(column, "-"))
		return NULL;
	if (!memchr(column.at, '\\', column.len))
		return intern(column);
	while (column.len) {
		char c = column.at[0];

		column = str_from(column, 1);
		if (c == '\\')
			c = take_escape(&column);
		buf_char(&value, c);
	}
	return intern_buf(&value);
}

int value_not_a_number(const struct row *row, const char *column_name, struct str column)
{
	const char *cure = "it must be a whole number below 2^64";

	if (column.len && is_digit(column.at[0]) && (str_has(column, "e+") || str_has(column, ".")))
		cure = "if awk rewrote it, print it with printf \"%.0f\" or set CONVFMT and OFMT "
		       "to \"%.0f\"";
	return row_error(row, "the %s of this %s row is '%.*s', not a valid number; %s",
			 column_name, schemas[row->kind].name, STR_SHOWN(column), cure);
}

static void write_name(struct buf *to, const char *name)
{
	if (name)
		value_escape(to, text_bytes(name));
	else
		buf_char(to, '-');
}

static void write_number(struct buf *to, const struct column *column, uint64_t number)
{
	if (number == NONE && column->optional)
		buf_char(to, '-');
	else if (column->type == COLUMN_HEX)
		buf_hex(to, number);
	else
		buf_dec(to, number);
}

static void write_column(struct buf *to, const struct column *column, const void *member)
{
	const struct key *target;

	switch (column->type) {
	case COLUMN_NAME:
		write_name(to, *(const char *const *)member);
		break;
	case COLUMN_NUMBER:
	case COLUMN_HEX:
	case COLUMN_ID:
		write_number(to, column, *(const uint64_t *)member);
		break;
	case COLUMN_SIGNED:
		buf_printf(to, "%" PRId64, *(const int64_t *)member);
		break;
	case COLUMN_WORD:
		buf_text(to, word_text(column->words, *(const unsigned *)member));
		break;
	case COLUMN_REF:
		memcpy(&target, member, sizeof(void *));
		write_number(to, column, target ? target->id : NONE);
		break;
	case COLUMN_EVENT:
		write_name(to, (*(const struct event *const *)member)->name);
		break;
	case COLUMN_FRAMES: /* only addrcollect writes stacks, and it spells them itself */
		break;
	}
}

void row_write(struct out *out, enum row_kind kind, const void *record)
{
	const struct schema *schema = &schemas[kind];
	const char *base = record;
	size_t count = schema_column_count(kind, kind == ROW_THREAD &&
							 ((const struct thread *)record)->run);

	buf_text(&out->buf, schema->name);
	for (size_t i = 0; i < count; i++) {
		if (i == 1 && (kind == ROW_SRC || kind == ROW_INSN) &&
		    !amount_any(((const struct cost *)record)->total)) {
			buf_text(&out->buf, NO_COST);
			i = COST_COLUMNS;
		}
		buf_char(&out->buf, '\t');
		write_column(&out->buf, &schema->columns[i], base + schema->columns[i].offset);
	}
	if (schema->extra)
		buf_str(&out->buf, text_bytes(*(const char *const *)(base + schema->extra)));
	buf_char(&out->buf, '\n');
	out_step(out);
}

void meta_write(struct out *out, const char *key, const char *value)
{
	row_write(out, ROW_META,
		  &(struct meta){ .key = intern_text(key), .value = intern_text(value) });
}

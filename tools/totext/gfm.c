#include "gfm.h"

#include "common/io/url.h"

enum { CODE_BYTES_MAX = 160 };

/* Control characters are spelled out, as on a terminal; a tab is a space. */
static void add_printable(struct buf *to, struct str text)
{
	while (text.len) {
		buf_printable(to, str_cut(&text, '\t'));
		if (text.len)
			buf_char(to, ' ');
	}
}

static size_t longest_backticks(struct str text)
{
	size_t longest = 0, run = 0;

	for (size_t i = 0; i < text.len; i++) {
		run = text.at[i] == '`' ? run + 1 : 0;
		longest = MAX(longest, run);
	}
	return longest;
}

static void add_code(struct buf *to, struct str text)
{
	size_t fence = longest_backticks(text) + 1;
	/* A space on each side keeps the text's backticks from the fence, and is not shown. */
	const char *pad = fence > 1 ? " " : "";

	buf_repeat(to, '`', fence);
	buf_text(to, pad);
	add_printable(to, text);
	buf_text(to, pad);
	buf_repeat(to, '`', fence);
}

const char *gfm_code(struct str text)
{
	struct buf code = { 0 }, cut = { 0 };

	text = str_trim(text);
	if (text.len > CODE_BYTES_MAX) {
		size_t len = CODE_BYTES_MAX;

		while (len && (text.at[len] & 0xc0) == 0x80)
			len--;
		buf_str(&cut, str_first(text, len));
		buf_text(&cut, "..");
		text = buf_view(&cut);
	}
	if (text.len)
		add_code(&code, text);
	buf_release(&cut);
	return intern_buf(&code);
}

/* Letters, as in "user's", or a figure, as in "3,079" and "+2.5%". */
static bool is_plain_word(struct str word)
{
	bool letters = true, figure = true;

	for (size_t i = 0; i < word.len; i++) {
		char c = word.at[i];

		letters &= ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '\'';
		figure &=
			is_digit(c) || c == '.' || c == ',' || c == '%' || (!i && strchr("+-<", c));
	}
	return letters || figure;
}

static void add_word(struct buf *to, struct str word)
{
	struct str core = word;
	bool opens = !str_has(str_from(word, 1), "(") && str_skip(&core, "(");

	if (str_ends_in_any(core, ",.:;"))
		core.len--;
	if (!str_has(core, "("))
		str_chop(&core, ")");
	if (is_plain_word(core)) {
		buf_str(to, word);
		return;
	}
	buf_str(to, str_first(word, opens));
	add_code(to, core);
	buf_str(to, str_from(word, opens + core.len));
}

const char *gfm_prose(const char *text)
{
	struct buf prose = { 0 };

	for (struct str rest = str_trim(str_of(text)); rest.len;) {
		add_word(&prose, str_cut(&rest, ' '));
		if (rest.len)
			buf_char(&prose, ' ');
	}
	return intern_buf(&prose);
}

const char *gfm_link(const char *label, const char *url)
{
	struct buf link = { 0 };

	if (!url)
		return label;
	buf_printf(&link, "[%s](", label);
	buf_percent_encoded(&link, url, "()<>\\`|\"");
	buf_char(&link, ')');
	return intern_buf(&link);
}

static bool is_used(const struct gfm_table *table, size_t column)
{
	return vec_any(row, &table->rows, *text_or(row->cells[column], ""));
}

/* A row is split at its bars before code spans are seen, so those within one are escaped too. */
static void add_cells(struct buf *to, const char *const *cells, const bool *used)
{
	for (size_t i = 0; i < GFM_COLUMNS_MAX; i++) {
		if (!used[i])
			continue;
		buf_text(to, "| ");
		for (const char *c = text_or(cells[i], ""); *c; c++) {
			if (*c == '|')
				buf_char(to, '\\');
			buf_char(to, *c);
		}
		buf_char(to, ' ');
	}
	buf_text(to, "|\n");
}

void gfm_write_table(struct buf *to, const struct gfm_table *table)
{
	const char *rules[GFM_COLUMNS_MAX];
	bool used[GFM_COLUMNS_MAX];

	if (!table->rows.len)
		return;
	for (size_t i = 0; i < GFM_COLUMNS_MAX; i++) {
		used[i] = is_used(table, i);
		rules[i] = i < table->figures ? "--:" : ":--";
	}
	buf_char(to, '\n');
	add_cells(to, table->titles, used);
	add_cells(to, rules, used);
	vec_each(row, &table->rows)
		add_cells(to, row->cells, used);
}

#include "text.h"

#include <iconv.h>

#include "common/base/lineends.h"

const char *text_decode(struct text *text)
{
	char *in = text->bytes.at, *out;
	size_t left = text->bytes.len, room = 2 * left;
	struct buf decoded = { 0 };
	iconv_t converter;
	bool whole;

	if (left < 4)
		return NULL;
	if (memcmp(in, "\xff\xfe", 2) != 0 && memcmp(in, "\xfe\xff", 2) != 0)
		return in[0] && in[1] ? NULL
				      : "it is not UTF-8, nor UTF-16 with a byte order mark; "
					"convert it with iconv -t UTF-8";
	converter = iconv_open("UTF-8", in[2] || in[3] ? "UTF-16" : "UTF-32");
	out = buf_room(&decoded, room);
	whole = (intptr_t)converter != -1 &&
		iconv(converter, &in, &left, &out, &room) != (size_t)-1;
	if ((intptr_t)converter != -1)
		iconv_close(converter);
	decoded.len = (size_t)(out - decoded.at);
	buf_release(&text->bytes);
	text->bytes = decoded;
	return whole ? NULL : "its UTF-16 cannot be decoded; save it as UTF-8";
}

void text_index(struct text *text, const char *file_name)
{
	static const char *const scripts[] = { ".js", ".mjs", ".cjs", ".jsx",
					       ".ts", ".mts", ".cts", ".tsx" };
	struct line_cutter lines = line_cutter_over(buf_view(&text->bytes), file_name);

	str_skip_bom(&lines.rest);
	for (; lines.rest.len; line_cut(&lines))
		vec_add(&text->starts, (uint32_t)(text->bytes.len - lines.rest.len));
	vec_add(&text->starts, (uint32_t)text->bytes.len);
	for (size_t i = 0; i < COUNT_OF(scripts); i++)
		text->is_script |= str_ends(str_of(file_name), scripts[i]);
}

struct str text_line(const struct text *text, uint64_t number)
{
	if (!number || number > text_line_count(text))
		return str_of("");
	return line_without_end(
		(struct str){ text->bytes.at + text->starts.at[number - 1],
			      text->starts.at[number] - text->starts.at[number - 1] });
}

void text_release(struct text *text)
{
	buf_release(&text->bytes);
	vec_release(&text->starts);
}

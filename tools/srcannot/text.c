#include "text.h"

#include "common/base/lineends.h"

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

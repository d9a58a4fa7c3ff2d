#include "sheet.h"

#define SGR_START "\033["
#define SGR_END "\033[0m"

static void take_line(void *context, struct str text, struct topic topic)
{
	struct sheet *sheet = context;

	vec_add(&sheet->lines, (struct sheet_line){ sheet->text.len, text.len, topic });
	buf_str(&sheet->text, text);
}

void sheet_begin(struct sheet *sheet, struct screen *screen, size_t width)
{
	sheet_release(sheet);
	region_enter(&sheet->memory);
	sheet->width = screen->width = width;
	screen->take_line = take_line;
	screen->context = sheet;
	screen->any_line = false;
}

void sheet_end(void)
{
	region_enter(NULL);
}

void sheet_release(struct sheet *sheet)
{
	region_release(&sheet->memory);
	*sheet = (struct sheet){ 0 };
}

/* The screen has made every other escape printable, so these are its own. */
struct str sheet_cut_run(struct str *text, struct str *codes)
{
	struct str run;

	*codes = str_skip(text, SGR_START) ? str_cut(text, 'm') : str_of("");
	run = str_first(*text, str_find(*text, SGR_START));
	*text = str_from(*text, run.len);
	str_skip(text, SGR_END);
	return run;
}

bool sheet_line_has(const struct sheet *sheet, const struct sheet_line *line, const char *words)
{
	struct buf plain = { 0 };
	struct str codes;
	bool found;

	for (struct str rest = sheet_text(sheet, line); rest.len;)
		buf_str(&plain, sheet_cut_run(&rest, &codes));
	found = strcasestr(buf_cstr(&plain), words);
	buf_release(&plain);
	return found;
}

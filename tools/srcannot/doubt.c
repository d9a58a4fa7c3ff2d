/* Whether a file's text is the one that was compiled. Declared in sources.h. */
#include "common/base/jstext.h"
#include "common/cost/own.h"
#include "common/io/regular_file.h"
#include "sources.h"

/* Copying a tree stamps its files in any order, within moments. */
#define COPYING_SECONDS 0.1
enum { ASTRAY_SAMPLES_MIN = 5 };

bool source_is_newer(const struct source_file *file)
{
	/* A library's sources are fetched when they are wanted, which is after the build. */
	return !(file->found.relative && !file->own && file_is_system(file->name)) &&
	       is_later_by(COPYING_SECONDS, file->found.info.st_mtim, file->built);
}

static bool holds_no_code(struct str line)
{
	line = str_trim(line);
	if (str_starts(line, "/*") || str_starts(line, "* ") || str_is(line, "*") ||
	    str_is(line, "*/"))
		return !str_has(line, "(") && !str_has(line, "{") &&
		       (str_ends(line, "*/") || !str_has(line, "*/"));
	return !line.len || str_starts(line, "//") || str_is(line, "}");
}

/* The functions that a compiler makes up, such as _GLOBAL__sub_I_x, can stand on any line. */
static bool starts_without_code(const struct source_file *file, const struct text *text)
{
	vec_each_ptr(spot, &file->spots) {
		const struct func *func = spot->func;

		if (func->file == file->name && func->line < text_line_count(text) &&
		    func->dso->addresses != ADDRESS_SCRIPT &&
		    !str_starts(str_of(func->name), "_") &&
		    holds_no_code(text_line(text, func->line)))
			return true;
	}
	return false;
}

/*
 * True if a script declares a sampled function on another line than the profile says. symbatch has
 * checked the scripts that it found, so this looks only at the others.
 */
static bool is_declared_elsewhere(const struct source_file *file, const struct text *text)
{
	struct table seen = { 0 };
	bool elsewhere = false;

	vec_each_ptr(spot, &file->spots) {
		const struct func *func = spot->func;
		const struct bin *bin = func->dso->bin;

		if (func->dso->addresses == ADDRESS_SCRIPT && bin && !bin->binary && !bin->debug &&
		    func->line != NONE && table_add(&seen, KEY(func)) &&
		    !str_has(text_line(text, func->line), func->name))
			elsewhere =
				elsewhere || jstext_declaration(buf_view(&text->bytes), func->name);
	}
	table_release(&seen);
	return elsewhere;
}

/* A line table can stray to a comment, but not with most of a file's cost. */
static bool costs_lie_on_comments(const struct source_file *file, const struct text *text)
{
	uint64_t astray = 0;

	vec_each_ptr(cost, &file->costs) {
		struct str line = str_trim(text_line(text, cost->line));

		if (holds_no_code(line) && !str_is(line, "}"))
			astray += cost->cost.self.count;
	}
	return astray > file->self / 2 && astray >= ASTRAY_SAMPLES_MIN;
}

enum file_state source_judge(const struct source_file *file, const struct text *text)
{
	if (file->state == FILE_VERIFIED || file->state == FILE_DIFFERS)
		return file->state;
	vec_each_ptr(cost, &file->costs)
		if (cost->line > text_line_count(text))
			return FILE_SHORT;
	if (file->saved.len)
		return FILE_OK; /* it has the lines that the saved stream trusted */
	if (file->build == BUILD_EDITED)
		return FILE_EDITED;
	if (source_is_newer(file))
		return FILE_NEWER;
	if (starts_without_code(file, text) || costs_lie_on_comments(file, text) ||
	    is_declared_elsewhere(file, text))
		return FILE_SHIFTED;
	return file->own && file->build == BUILD_OTHER ? FILE_REBUILT : FILE_OK;
}

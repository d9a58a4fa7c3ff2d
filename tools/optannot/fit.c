#include "fit.h"

#include "common/io/regular_file.h"

enum { CLOCK_SLACK_SECONDS = 2 };

/* A compiler points at a token; rustc may point just past the end of a block. */
static bool points_at_nothing(struct str text, uint64_t column)
{
	/* Compilers count the columns of other text in different ways. */
	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] & 0x80)
			return false;
	if (!column ||
	    (column - 1 <= text.len && str_ends_in_any(str_first(text, column - 1), "};")))
		return !str_trim(text).len;
	return column > text.len || is_blank(text.at[column - 1]);
}

/* LLVM gives the line of a function's name or, if that is a later one, of its opening brace. */
static bool opens_elsewhere(const struct source *source, const char *function, uint64_t line)
{
	const char *text = source_text(source, line);
	bool elsewhere = false;

	for (size_t i = vec_count_leading(func, &source->funcs,
					  text_order((*func)->name, function) < 0);
	     i < source->funcs.len && source->funcs.at[i]->name == function; i++) {
		const struct func *func = source->funcs.at[i];

		if (line == func->line || (line > func->line && (!text || strchr(text, '{'))))
			return false;
		elsewhere = true;
	}
	return elsewhere;
}

const char *misfit_by_place(const struct source *source, const struct message *message,
			    const char *function)
{
	const char *text = source_text(source, message->line);

	if (text && points_at_nothing(str_of(text), message->column))
		return "one points where the source has no code";
	if (message->function_line && opens_elsewhere(source, function, message->function_line))
		return "a function starts on another line";
	return NULL;
}

const char *misfit_by_time(const struct source *source, struct timespec remarks_written)
{
	struct stat info;

	if (source_is_trusted(source) && source->file->found &&
	    stat(source->file->found, &info) == 0 &&
	    is_later_by(CLOCK_SLACK_SECONDS, info.st_mtim, remarks_written))
		return "the source was changed after they were written";
	return NULL;
}

/* The source text that the page can show. Declared in parts.h. */
#include "common/report/words.h"
#include "parts.h"

/* Lines around one that has code but lies in no function's extent. */
enum { CONTEXT = 2 };

/* Past this length an extent would crowd the page, and only its sampled lines are kept. */
static bool is_shown(const struct extent *extent)
{
	return extent->last - extent->first < 20000;
}

static void write_files(struct data *data)
{
	data_open_table(data, "files", "file doubt");
	vec_each_ptr(file, &data->profile->files) {
		data_name(data, file->file);
		data_name(data, intern_text(file_doubt(file->state)));
	}
	data_close_table(data);
}

static void write_extents(struct data *data)
{
	data_open_table(data, "extents", "func file first last");
	vec_each_ptr(extent, &data->profile->extents) {
		if (!is_shown(extent))
			continue;
		data_index(data, extent->func->key.index);
		data_name(data, extent->file);
		data_number(data, extent->first);
		data_number(data, extent->last);
	}
	data_close_table(data);
}

/* The lines first..last of a file. */
struct span {
	const char *file;
	uint64_t first, last;
};

NAMED_VEC(spans, struct span);

static void want_line(struct spans *spans, const char *file, uint64_t line)
{
	if (file && line != NONE)
		vec_add(spans, (struct span){ file, line - MIN(line, CONTEXT), line + CONTEXT });
}

/* Sorted. A stream may hold whole files, but the page shows functions. */
static struct spans wanted_spans(const struct profile *profile)
{
	struct spans spans = { 0 };

	vec_each_ptr(extent, &profile->extents)
		if (is_shown(extent))
			vec_add(&spans, (struct span){ extent->file, extent->first, extent->last });
	vec_each_ptr(loc, &profile->locs)
		want_line(&spans, loc->file, loc->line);
	vec_rank(span, &spans, span->file, span->first);
	return spans;
}

static int by_place(const void *left, const void *right)
{
	const struct src *a = *(const struct src *const *)left,
			 *b = *(const struct src *const *)right;

	return a->file != b->file ? text_order(a->file, b->file) : ORDER(a->line, b->line);
}

static bool ends_before(const struct span *span, const struct src *src)
{
	return span->file != src->file ? text_order(span->file, src->file) < 0
				       : span->last < src->line;
}

static void write_lines(struct data *data)
{
	struct spans spans = wanted_spans(data->profile);
	VEC(const struct src *) lines = { 0 };
	const struct src *written = NULL;
	size_t next = 0;

	vec_each_ptr(src, &data->profile->srcs)
		vec_add(&lines, src);
	vec_sort(&lines, by_place);
	data_open_table(data, "lines", "file line text");
	vec_each_ptr(src, &lines) {
		while (next < spans.len && ends_before(&spans.at[next], src))
			next++;
		if (next == spans.len || spans.at[next].file != src->file ||
		    spans.at[next].first > src->line)
			continue;
		/* Each event has its own row for a line. */
		if (written && by_place(&written, &src) == 0)
			continue;
		data_name(data, src->file);
		data_number(data, src->line);
		data_name(data, src->text);
		written = src;
	}
	data_close_table(data);
}

void sources_write(struct data *data)
{
	write_files(data);
	write_extents(data);
	write_lines(data);
}

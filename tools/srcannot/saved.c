#include "saved.h"

#include "common/report/words.h"

/* The lines between saved ones are filled in, so a number must not cost much memory. */
enum { LINE_NUMBER_MAX = 1 << 22 };

/* Reading the stream again takes time, which is spared while the user's files are beyond doubt. */
static bool is_wanted(const struct sources *sources)
{
	return vec_any(file, &sources->files,
		       file->own && !file->embedded && file->state != FILE_VERIFIED &&
			       (!file->found.path || file->build != BUILD_SAME ||
				file->state == FILE_DIFFERS || source_is_newer(file)));
}

static int read_rows(struct profile *saved, const char *path)
{
	struct stream in = stream_over((struct strings){ &path, 1 });
	struct row row = { 0 };
	int rc;

	in.merging = true;
	while ((rc = stream_next(&in, &row)) > 0) {
		if ((row.kind == ROW_FILE || row.kind == ROW_SRC) && !profile_add(saved, &row)) {
			rc = -1;
			break;
		}
	}
	stream_close(&in);
	return rc;
}

bool saved_holds(const struct source_file *file, uint64_t line)
{
	size_t before = vec_count_leading(src, &file->saved, (*src)->line < line);

	return before < file->saved.len && file->saved.at[before]->line == line;
}

/* Streams that were joined can hold two versions of a file. */
static bool is_usable(const struct source_file *file)
{
	for (size_t i = 1; i < file->saved.len; i++)
		if (file->saved.at[i]->line == file->saved.at[i - 1]->line &&
		    file->saved.at[i]->text != file->saved.at[i - 1]->text)
			return false;
	return !vec_any_ptr(cost, &file->costs, !saved_holds(file, cost->line)) && !file->embedded;
}

static void deal_lines(const struct profile *saved, const struct sources *sources)
{
	struct source_file *file;

	vec_each_ptr(src, &saved->srcs)
		if (src->text && src->line && src->line <= LINE_NUMBER_MAX &&
		    !memchr(src->text, '\n', text_bytes(src->text).len) &&
		    (file = sources_named(sources, src->file)))
			vec_add(&file->saved, src);
	vec_each_ptr(row, &saved->files)
		if (file_doubt(row->state) && (file = sources_named(sources, row->file)))
			file->saved.len = 0;
}

int saved_load(struct sources *sources)
{
	struct profile saved = { 0 };
	struct stat info;

	/* perf-dump2tsv --save-text writes nothing if its input was no stream. */
	if (!is_wanted(sources) ||
	    (stat(sources->saved, &info) == 0 && S_ISREG(info.st_mode) && !info.st_size))
		return 0;
	if (read_rows(&saved, sources->saved) < 0)
		return -1;
	deal_lines(&saved, sources);
	vec_each(file, &sources->files) {
		vec_rank_ptr(src, &file->saved, src->line);
		if (!is_usable(file))
			file->saved.len = 0;
	}
	return 0;
}

bool saved_differs(const struct source_file *file, const struct text *text)
{
	return vec_any_ptr(src, &file->saved,
			   src->line > text_line_count(text) ||
				   !str_equal(text_line(text, src->line), text_bytes(src->text)));
}

void saved_restore(const struct source_file *file, struct text *text)
{
	uint64_t written = 0;

	text_release(text);
	vec_each_ptr(src, &file->saved) {
		if (src->line == written)
			continue; /* another event's row */
		buf_repeat(&text->bytes, '\n', src->line - written - 1);
		buf_str(&text->bytes, text_bytes(src->text));
		buf_char(&text->bytes, '\n');
		written = src->line;
	}
	text_index(text, file->name);
}

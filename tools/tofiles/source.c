/* A copy of a source file, byte for byte, with a comment before each line. See files.h. */
#include <errno.h>
#include <inttypes.h>

#include "common/base/group.h"
#include "common/base/lineends.h"
#include "common/cost/facts.h"
#include "common/io/regular_file.h"
#include "common/report/words.h"
#include "files.h"

struct line_note {
	uint64_t line;
	enum { OF_FILE, OF_FUNCTION, OF_LINE } of;
	const struct cost *cost;
};

struct comment {
	uint64_t line;
	const char *text;
};

NAMED_VEC(comments, struct comment);

/* The figures of a file, a function and a line can meet on one line; none hides another. */
static void add_remark(const struct files *files, const struct output *output,
		       const struct line_note *remark, struct comments *comments)
{
	static const char *const tags[] = { "[file] ", "[func] ", "[line] " };
	const char *text = figures(files, output->total, remark->cost);
	struct comment *last = comments->len && vec_last(comments)->line == remark->line
				       ? vec_last(comments)
				       : NULL;

	if (remark->of == OF_FILE && file_doubt(output->file->state))
		text = intern_printf("%s (may have changed)", text);
	if (last && remark[-1].of == remark->of)
		last->text = str_ends(str_of(last->text), " and more")
				     ? last->text
				     : intern_printf("%s and more", last->text);
	else if (last)
		last->text = intern_printf("%s; %s%s", last->text, tags[remark->of], text);
	else
		vec_add(comments,
			(struct comment){
				remark->line,
				intern_printf("%s%s", remark->of == OF_LINE ? "" : tags[remark->of],
					      text) });
}

static struct comments gather(const struct files *files, const struct output *output)
{
	const struct profile *profile = &files->profile;
	const struct event *event = output->total->event;
	const char *name = output->file->file;
	VEC(struct line_note) remarks = { 0 };
	struct comments comments = { 0 };

	vec_each_ptr(row, &profile->byfile)
		if (row->file == name && row->cost.event == event)
			vec_add(&remarks, (struct line_note){ 1, OF_FILE, &row->cost });
	vec_each_ptr(row, &profile->byfunc)
		if (row->file == name && row->cost.event == event && row->line && row->line != NONE)
			vec_add(&remarks, (struct line_note){ row->line, OF_FUNCTION, &row->cost });
	vec_each_ptr(row, &profile->byline)
		if (row->file == name && row->cost.event == event && row->line && row->line != NONE)
			vec_add(&remarks, (struct line_note){ row->line, OF_LINE, &row->cost });
	vec_rank(remark, &remarks, remark->line, remark->of, MOST(remark->cost->total.period),
		 MOST(remark->cost->self.period));
	vec_each(remark, &remarks)
		add_remark(files, output, remark, &comments);
	vec_release(&remarks);
	return comments;
}

static void copy_with_comments(struct line_cutter lines, const struct comments *comments,
			       struct out *out)
{
	bool ended =
		str_ends(lines.rest, "\n") || (lines.returns_end && str_ends(lines.rest, "\r"));
	const char *unended = ended ? "" : "\n";
	struct buf *to = &out->buf;
	size_t next = 0, width = 0;

	vec_each(comment, comments)
		width = MAX(width, strlen(comment->text));
	for (uint64_t number = 1; lines.rest.len || number == 1; number++) {
		struct str line = line_cut(&lines);

		if (next < comments->len && comments->at[next].line == number)
			buf_printf(to, "/* %-*s */", (int)width, comments->at[next++].text);
		else if (str_trim(line_without_end(line)).len)
			buf_repeat(to, ' ', width + strlen("/*  */"));
		buf_str(to, line);
		out_step(out);
	}
	for (; next < comments->len; next++, unended = "")
		buf_printf(to, "%s/* %-*s */ /* line %" PRIu64 ", past the end of this file */\n",
			   unended, (int)width, comments->at[next].text, comments->at[next].line);
}

int render_source(const struct files *files, const struct output *output, struct out *out)
{
	struct comments comments = gather(files, output);
	struct buf text = { 0 };
	const char *embedded = profile_embedded(&files->profile, output->file->file);
	int rc = embedded ? 0 : read_regular(output->file->found, SOURCE_MAX_BYTES, &text);
	struct str whole = embedded ? text_bytes(embedded) : buf_view(&text);

	if (rc < 0)
		msg_print("%s: cannot read: %s; run srcannot again, from this folder",
			  output->file->found, strerror(errno));
	else
		copy_with_comments(line_cutter_over(whole, output->file->file), &comments, out);
	buf_release(&text);
	vec_release(&comments);
	return rc;
}

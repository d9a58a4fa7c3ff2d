#include "annotate.h"

#include "advice.h"
#include "common/io/regular_file.h"
#include "extent.h"
#include "saved.h"

/* Keeps a row, even with every byte escaped, within the stream's limit on lines. */
enum { SHOWN_LINE_MAX = LINE_MAX_BYTES / 8 };
enum { STRAY_LINE_DISTANCE = 500 };

NAMED_VEC(spans, struct line_span);

/*
 * The text's estimate, drawn out to any costly line soon after it. An optimizer's line table can
 * also give a function a line of quite another one; that gets its src row, but not the lines
 * between.
 */
static uint64_t last_line(const struct text *text, const struct extent *extent,
			  const struct byspot *const *spots, size_t count)
{
	uint64_t last = extent_last_line(text, extent->func->name, extent->first);

	for (size_t i = 0; i < count; i++)
		if (spots[i]->line != NONE && spots[i]->line > last &&
		    spots[i]->line - last <= STRAY_LINE_DISTANCE)
			last = spots[i]->line;
	return last;
}

static void write_extents(const struct annotator *annotator, struct source_file *file,
			  const struct text *text, struct spans *spans)
{
	vec_rank_ptr(spot, &file->spots, spot->func->key.index, spot->line);
	for (size_t i = 0, end = 0; i < file->spots.len; i = end) {
		const struct func *func = file->spots.at[i]->func;
		struct extent extent = { func, file->name, func->line };

		while (end < file->spots.len && file->spots.at[end]->func == func)
			end++;
		if (func->file != file->name ||
		    (func->line == NONE && file->spots.at[i]->line == NONE))
			continue; /* lines that it includes from here */
		if (extent.first == NONE)
			extent.first = extent_first_line(text, func->name, file->spots.at[i]->line);
		extent.last = last_line(text, &extent, file->spots.at + i, end - i);
		row_write(annotator->out, ROW_EXTENT, &extent);
		vec_add(spans, (struct line_span){ extent.first,
						   MIN(extent.last, text_line_count(text)) });
	}
}

/* Where the event's rows start among the file's costs, which are in order of event and line. */
static size_t first_cost(const struct source_file *file, const struct event *event)
{
	return vec_count_leading(cost, &file->costs,
				 (*cost)->cost.event->key.index < event->key.index);
}

static void write_event_lines(const struct annotator *annotator, const struct source_file *file,
			      const struct text *text, const struct spans *spans,
			      const struct event *event)
{
	size_t next_cost = first_cost(file, event);
	uint64_t line = 1;

	vec_each(span, spans) {
		for (line = MAX(line, span->first); line <= span->last; line++) {
			const struct byline *cost =
				next_cost < file->costs.len ? file->costs.at[next_cost] : NULL;
			struct src src = { { event }, file->name, line };

			if (file->restored && !saved_holds(file, line))
				continue;
			if (cost && cost->cost.event == event && cost->line == line) {
				src.cost = cost->cost;
				next_cost++;
			}
			if (line <= text_line_count(text))
				src.text = intern(str_first(text_line(text, line), SHOWN_LINE_MAX));
			row_write(annotator->out, ROW_SRC, &src);
		}
	}
}

static void write_lines(const struct annotator *annotator, struct source_file *file,
			const struct text *text)
{
	struct spans spans = { 0 };

	write_extents(annotator, file, text, &spans);
	if (annotator->whole)
		vec_add(&spans, (struct line_span){ 1, text_line_count(text) });
	vec_each_ptr(cost, &file->costs)
		vec_add(&spans, (struct line_span){ cost->line, cost->line });
	vec_rank(span, &spans, span->first);
	vec_each_ptr(total, &annotator->profile->totals)
		write_event_lines(annotator, file, text, &spans, total->event);
	vec_release(&spans);
}

/* The self cost is that of the lines after `last_good`; inlined and total are the whole file's. */
static void write_gaps(const struct annotator *annotator, const struct source_file *file,
		       uint64_t last_good, enum reason reason, const char *advice)
{
	vec_each_ptr(whole, &file->wholes) {
		struct gap gap = { whole->cost, reason, file->name, intern_text(advice),
				   STAGE_SRCANNOT };
		bool any = false;

		gap.cost.self = (struct amount){ 0 };
		for (size_t i = first_cost(file, gap.cost.event);
		     i < file->costs.len && file->costs.at[i]->cost.event == gap.cost.event; i++) {
			const struct byline *cost = file->costs.at[i];

			if (cost->line > last_good) {
				amount_add(&gap.cost.self, cost->cost.self);
				any = true;
			}
		}
		if (any)
			row_write(annotator->out, ROW_GAP, &gap);
	}
}

static bool read_text(struct source_file *file, struct text *text)
{
	buf_str(&text->bytes, text_bytes(file->embedded));
	if (!file->embedded && (!file->found.path ||
				read_regular(file->found.path, SOURCE_MAX_BYTES, &text->bytes) < 0))
		return false;
	if ((file->unreadable = text_decode(text)))
		return false;
	text_index(text, file->name);
	return true;
}

static void write_missing(const struct annotator *annotator, struct source_file *file)
{
	file->advice = advice_for_missing(file);
	file->state = FILE_MISSING;
	row_write(annotator->out, ROW_FILE, &(struct file){ file->name, NULL, FILE_MISSING });
	write_gaps(annotator, file, 0, file->rival ? REASON_AMBIGUOUS_SOURCE : REASON_NO_SOURCE,
		   file->advice);
}

static void write_found(const struct annotator *annotator, struct source_file *file,
			const struct text *text)
{
	file->state = source_judge(file, text);
	row_write(annotator->out, ROW_FILE,
		  &(struct file){ file->name, file->embedded ? file->name : file->found.path,
				  file->state, file->found.relative });
	write_lines(annotator, file, text);
	write_gaps(annotator, file, text_line_count(text), REASON_PAST_END,
		   "the file is too short for its lines, so it is not the one compiled; "
		   "give that one's tree with --source-dir, or build and record again");
}

void annotate_file(const struct annotator *annotator, struct source_file *file)
{
	struct text text = { 0 };
	bool found = read_text(file, &text);

	vec_rank_ptr(cost, &file->costs, cost->cost.event->key.index, cost->line);
	file->restored = file->state != FILE_VERIFIED && saved_differs(file, &text);
	if (file->restored) {
		saved_restore(file, &text);
		file->found = (struct candidate){ 0 };
		file->state = FILE_OK;
	}
	if (found || file->restored)
		write_found(annotator, file, &text);
	else
		write_missing(annotator, file);
	text_release(&text);
}

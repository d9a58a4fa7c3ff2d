#include "common/view/report.h"

#include <inttypes.h>

#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/heap_words.h"
#include "common/report/pool_lines.h"
#include "common/stream/event.h"

static int by_file_and_line(const void *left, const void *right)
{
	const struct text_line *a = left, *b = right;

	return a->file != b->file ? ORDER(a->file, b->file) : ORDER(a->number, b->number);
}

/* Rows of one file in order of their lines. */
struct stretch {
	struct src *const *rows;
	size_t count;
};

/* srcannot writes each file in order, so sorting whole files is nearly always enough. */
static void add_lines(struct report *report, const struct event *event, size_t column)
{
	const struct event_rows *rows = profile_rows(report->profile, event);
	VEC(struct stretch) stretches = { 0 };
	size_t known = report->lines.len;

	vec_each(row, &rows->srcs) {
		if (row == rows->srcs.at || row[-1]->file != row[0]->file)
			vec_add(&stretches, (struct stretch){ row });
		vec_last(&stretches)->count++;
	}
	vec_rank(stretch, &stretches, pointer_key(stretch->rows[0]->file));
	vec_each(stretch, &stretches) {
		for (size_t i = 0; i < stretch->count; i++) {
			const struct src *src = stretch->rows[i];
			struct text_line line = { src->file, src->text, src->line },
					 *found = known ? bsearch(&line, report->lines.at, known,
								  sizeof(line), by_file_and_line)
							: NULL;

			if (!found)
				vec_add(&report->lines, line);
			if (column < EVENT_COLUMNS_MAX)
				(found ? found : vec_last(&report->lines))->costs[column] =
					&src->cost;
		}
	}
	vec_sort(&report->lines, by_file_and_line);
}

static void index_file(struct report *report, const char *file)
{
	for (const char *slash = file; file && (slash = strchr(slash, '/')); slash++) {
		uint32_t index = table_intern(&report->suffixes, slash + 1, strlen(slash + 1));

		if (index == report->suffix_owners.len)
			vec_add(&report->suffix_owners, file);
		else if (report->suffix_owners.at[index] != file)
			report->suffix_owners.at[index] = NULL;
	}
}

void report_index(struct report *report)
{
	const struct profile *profile = report->profile;

	for (size_t i = 0; i < profile->totals.len; i++)
		add_lines(report, profile->totals.at[i]->event, i);
	report->remarks = remarks_index(profile);
	vec_each_ptr(cost, &profile->byfile)
		index_file(report, cost->file);
	vec_each_ptr(loop, &profile->loops)
		index_file(report, loop->file);
	vec_each_ptr(delta, &profile->difffunc)
		index_file(report, delta->file);
	vec_each_ptr(delta, &profile->diffown)
		index_file(report, delta->file);
}

bool report_lists(const struct report *report, struct bounds bounds, size_t index, double share)
{
	if (report->top)
		return index < report->top;
	return index < bounds.least || (index < bounds.most && share >= bounds.share);
}

size_t report_lines_before(const struct report *report, const char *file, uint64_t number)
{
	return vec_count_leading(line, &report->lines,
				 line->file != file ? line->file < file : line->number < number);
}

const struct text_line *report_line(const struct report *report, const char *file, uint64_t number)
{
	size_t at = report_lines_before(report, file, number);
	const struct text_line *line = at < report->lines.len ? &report->lines.at[at] : NULL;

	return line && line->file == file && line->number == number ? line : NULL;
}

const char *report_file(const struct report *report, const char *file)
{
	for (size_t end = strlen(file);
	     (end = str_find_last((struct str){ file, end }, "/")) != NOT_FOUND;) {
		uint32_t index =
			table_find(&report->suffixes, file + end + 1, strlen(file + end + 1));

		if (index == NO_INDEX || report->suffix_owners.at[index] == file)
			return file + end + 1;
	}
	return file;
}

const char *report_place(const struct report *report, const char *file, uint64_t line)
{
	if (!file)
		return "";
	return line == NONE ? report_file(report, file)
			    : intern_printf("%s:%" PRIu64, report_file(report, file), line);
}

const char *report_code_place(const struct report *report, const char *file, uint64_t line,
			      const char *function, const char *dso_path)
{
	return file ? report_place(report, file, line)
		    : text_or(shown_jit_place(function), path_base(dso_path));
}

const char *report_doubt(const struct report *report, const char *file)
{
	const struct file *row = profile_file(report->profile, file);

	return row ? file_doubt(row->state) : NULL;
}

const char *report_loop_place(const struct report *report, const struct loop *row)
{
	if (!*loop_lines(row))
		return intern_printf("%s 0x%" PRIx64, path_base(row->func->dso->path), row->header);
	return intern_printf("%s:%s%s", report_file(report, row->file), loop_lines(row),
			     report_doubt(report, row->file) ? " (changed?)" : "");
}

struct view_cell place_cell(const struct report *report, const char *file, uint64_t line)
{
	return (struct view_cell){ intern_printf("%s%s", report_place(report, file, line),
						 report_doubt(report, file) ? " (changed?)" : ""),
				   TONE_FAINT };
}

struct view_cell source_cell(const struct report *report, const char *file, uint64_t line,
			     const struct func *holder)
{
	const struct text_line *source = report_line(report, file, line);

	if (source && source->text)
		return (struct view_cell){ intern(str_trim(text_bytes(source->text))) };
	return (struct view_cell){ holder ? intern_printf("in %s", shown_name(holder)) : NULL,
				   TONE_FAINT };
}

static bool shows_whole_under_focus(const struct report *report)
{
	return report->percent == PERCENT_GLOBAL && report->profile->foci.len;
}

struct scale report_scale(const struct report *report, const struct total *total)
{
	uint64_t whole = shows_whole_under_focus(report) ? total->all.period
							 : total->selected.period,
		 idle = event_has_waits(total->event) ? idle_period(report->profile, total->event)
						      : 0;

	return (struct scale){ total->event, idle < whole ? whole - idle : whole,
			       idle > 0 || profile_is_heap(report->profile),
			       .runs = heap_runs(report->profile) };
}

static bool is_selected(const struct report *report, const struct event *event)
{
	const struct total *total = profile_total(report->profile, event);

	return total && total_is_partial(total);
}

const char *report_scale_name(const struct report *report, struct scale scale)
{
	const char *event = scale.event ? event_title(report->profile, scale.event) : "each event";

	if (profile_is_heap(report->profile))
		return !scale.event
			       ? "amounts of each event"
			       : intern_printf(
					 "%s%s", event_is_size(scale.event) ? "bytes " : "",
					 text_or(heap_noun(report->profile, scale.event), event));
	if (scale.as_amounts)
		return "time, summed over threads";
	if (report->profile->foci.len)
		return intern_printf(shows_whole_under_focus(report) ? "%% of all %s"
								     : "%% of %s in this focus",
				     event);
	return intern_printf(is_selected(report, scale.event ? scale.event
							     : report->profile->totals.at[0]->event)
				     ? "%% of %s as selected"
				     : "%% of %s",
			     event);
}

const char *report_scale_remark(const struct report *report, struct scale scale)
{
	return report->profile->totals.len > 1 || report->profile->foci.len || scale.as_amounts ||
			       is_selected(report, scale.event)
		       ? report_scale_name(report, scale)
		       : NULL;
}

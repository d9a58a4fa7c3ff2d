/* A profile of the heap: who holds the peak, who allocates most, and who does not free. */
#include "common/report/heap_words.h"
#include "common/view/views.h"

#define HEAP_TABLE ((struct bounds){ 1, 8, 1.0 })
/* In percent of a line's allocations. Fewer temporary ones than this are not mentioned. */
#define TEMPORARY_SHOWN_MIN 10.0

static uint64_t period_on(const struct profile *profile, enum heap_part part, struct topic line)
{
	const struct total *total = heap_total(profile, part);

	vec_each_ptr(row, &profile_rows(profile, total ? total->event : NULL)->byown)
		if (row->file == line.file && row->line == line.line)
			return row->cost.self.period;
	return 0;
}

static const char *temporary_phrase(double share)
{
	return share < TEMPORARY_SHOWN_MIN ? ""
	       : share >= 99.5             ? ", all freed at once"
					   : intern_printf(", %.0f%% freed at once", share);
}

/* What the line's other events add to its amount. An estimate may lack them, or be below it. */
static const char *detail_on(const struct profile *profile, enum heap_part part, struct topic line)
{
	uint64_t bytes = period_on(profile, HEAP_ALLOCATED, line),
		 count = period_on(profile, HEAP_ALLOCATIONS, line), runs = heap_runs(profile);

	if (!bytes || !count || part >= HEAP_ALLOCATED)
		return NULL;
	if (part == HEAP_ALLOCATIONS)
		return intern_printf(
			"%s%s", units_bytes(mean_of(bytes, runs)),
			temporary_phrase(percent(period_on(profile, HEAP_TEMPORARY, line), count)));
	if (bytes <= line.period)
		return intern_printf("in %s", units_count(mean_of(count, runs), "allocation"));
	return intern_printf("of %s", heap_traffic(profile, bytes, count));
}

/* Only this row names its library calls, since it has no source to show. */
static void add_unowned(struct view *view, const struct view *lines, const struct view_row *entry)
{
	for (const struct view_row *row = entry; row < view_next_entry(lines, entry); row++)
		if (row->role <= ROLE_CALL)
			view_add(view, row->role, row->topic, CELLS(row->cells[0]), row->words,
				 row->name, .in_passing = row->in_passing);
}

static void add_lines(struct view *view, const struct report *report, const struct view *lines)
{
	enum heap_part part = heap_part_of(view->scale.event);

	vec_each(row, &lines->rows) {
		if (row->topic.kind == TOPIC_WORDS)
			add_unowned(view, lines, row);
		else if (row->topic.kind == TOPIC_LINE &&
			 report_lists(report, HEAP_TABLE, view->rows.len, row->cells[0].percent))
			view_add(view, ROLE_ENTRY, row->topic,
				 CELLS(row->cells[0], row->cells[1], row->cells[2],
				       { detail_on(report->profile, part, row->topic),
					 TONE_FAINT }));
	}
}

static const char *remark_on(const struct profile *profile, enum heap_part part)
{
	uint64_t span;

	if (part == HEAP_GROWING &&
	    str_to_dec(text_bytes(profile_meta(profile, "growth_span")), &span))
		return intern_printf("gained in %s, late in the run", units_time(span));
	return part == HEAP_LEAKED      ? heap_ending(profile)
	       : part == HEAP_TEMPORARY ? "freed before the thread's next allocation"
					: NULL;
}

void view_heap_part(struct document *document, const struct report *report,
		    const struct total *total)
{
	enum heap_part part = heap_part_of(total->event);
	struct document ranked = { 0 };
	struct view *view;

	if (has_own_lines(report, total)) {
		view_own_lines(&ranked, report, total);
		view = view_open(document, "heap-lines", .scale = report_scale(report, total),
				 { { "amount", AS_SHARE },
				   { "line", AS_PLACE },
				   { "source", AS_SOURCE },
				   { "detail", AS_PROSE } });
		add_lines(view, report, ranked.views.at[0]);
	} else {
		view_functions(document, report, total);
		view = *vec_last(&document->views);
		/* The advice on finding the user's lines is said once, and only if it is needed. */
		if (total != report->profile->totals.at[0] || report->profile->owns.len)
			view->sayings.len = 0;
	}
	view->title = text_or(heap_title(report->profile, total->event), "Your lines");
	view->remark = remark_on(report->profile, part);
}

void view_heap(struct document *document, const struct report *report, const struct total *first)
{
	if (first->selected.period)
		view_heap_part(document, report, first);
	vec_each_ptr(total, &report->profile->totals)
		if (total != first && heap_shows(report->profile, total->event))
			view_heap_part(document, report, total);
}

/* Functions, lines and libraries, each by self cost. */
#include "common/cost/memory.h"
#include "common/cost/origin.h"
#include "common/cost/runtimes.h"
#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/gaps.h"
#include "common/view/views.h"

#define LIBRARY_TABLE ((struct bounds){ 0, 5, 2.0 })
/* In percent. Unless a second library has this much, there is no table of them. */
#define SECOND_LIBRARY_MIN 5.0

static bool is_ranked(const struct report *report, const struct cost *cost)
{
	return amount_any(report->top == ALL_ROWS ? cost->total : cost->self);
}

static bool is_listed(const struct report *report, const struct view *view, struct bounds bounds,
		      const struct cost *cost)
{
	return report_lists(
		report, bounds, view->rows.len,
		percent(cost->self.period,
			MIN(view->scale.whole,
			    profile_total(report->profile, cost->event)->selected.period)));
}

/* No compiler's flag gives lines to a script. */
static const char *way_to_own_lines(const struct profile *profile)
{
	const char *way = "Build your code with -g, or name its folder with --own.";

	vec_each_ptr(dso, &profile->dsos) {
		const struct runtime *runtime = runtime_of_program(dso->path);

		if (dso_is_builtin(dso) || profile_meta(profile, "runtime"))
			return "Give your code more to do, or name its folder with --own.";
		if (dso_is_runtime(dso))
			way = runtime && !profile_is_heap(profile)
				      ? intern_printf("This is the runtime's own code; %s",
						      runtime->advice)
				      : "This is the runtime's own code; only its own profiler "
					"knows your lines.";
	}
	return way;
}

void view_functions(struct document *document, const struct report *report,
		    const struct total *total)
{
	const struct scale scale = report_scale(report, total);
	struct view *view = view_open(document, "functions", "Hottest functions",
				      report_scale_remark(report, scale), scale,
				      { { "self", AS_SHARE },
					{ "inlined", AS_SHARE },
					{ "total", AS_SHARE },
					{ "function", AS_FUNCTION },
					{ "where", AS_PLACE } });
	bool leads = !has_own_lines(report, total);
	VEC(const struct byfunc *) rows = { 0 };

	/* Idle time has its place in the headline. */
	vec_each_ptr(row, &profile_rows(report->profile, total->event)->bydef)
		if (is_ranked(report, &row->cost) && !text_is(row->function, IDLE_NAME))
			vec_add(&rows, row);
	vec_rank_ptr(row, &rows, MOST(row->cost.self.period), MOST(row->cost.total.period),
		     row->function, row->file, row->dso_path);
	vec_each_ptr(row, &rows)
		if (is_listed(report, view, leads ? LEADING_TABLE : FOLLOWING_TABLE, &row->cost))
			view_add(view, ROLE_ENTRY,
				 { TOPIC_FUNCTION, row->file, row->line, row->cost.self.period,
				   .func = row->func },
				 CELLS(share_cell(scale, row->cost.self.period),
				       share_cell(scale, row->cost.inlined.period),
				       share_cell(scale, row->cost.total.period),
				       { shown_row_name(row->func, row->function) },
				       { report_code_place(report, row->file, row->line,
							   row->function, row->dso_path),
					 TONE_FAINT }));
	/* A gap in the user's code gives its own cure. */
	if (leads && view->rows.len && !*gaps_coverage(report->profile, total))
		view_say(view, SAY_FAINT,
			 intern_printf("No sample reached a line of yours. %s",
				       way_to_own_lines(report->profile)));
}

void view_hot_lines(struct document *document, const struct report *report,
		    const struct total *total)
{
	const struct scale scale = report_scale(report, total);
	struct view *view = view_open(document, "hot-lines", "Hottest lines",
				      report_scale_remark(report, scale), scale,
				      { { "self", AS_SHARE },
					{ "total", AS_SHARE },
					{ "line", AS_PLACE },
					{ "source", AS_SOURCE } });
	VEC(const struct byline *) rows = { 0 };

	/* A line that is not known has its place among the gaps. */
	vec_each_ptr(row, &profile_rows(report->profile, total->event)->byline)
		if (is_ranked(report, &row->cost) && row->line != NONE)
			vec_add(&rows, row);
	vec_rank_ptr(row, &rows, MOST(row->cost.self.period), MOST(row->cost.total.period),
		     row->file, row->line);
	vec_each_ptr(row, &rows)
		if (is_listed(report, view, FOLLOWING_TABLE, &row->cost))
			view_add(view, ROLE_ENTRY,
				 { TOPIC_LINE, row->file, row->line, row->cost.self.period },
				 CELLS(share_cell(scale, row->cost.self.period),
				       share_cell(scale, row->cost.total.period),
				       place_cell(report, row->file, row->line),
				       source_cell(report, row->file, row->line, NULL)));
}

void view_libraries(struct document *document, const struct report *report,
		    const struct total *total)
{
	const struct scale scale = report_scale(report, total);
	struct view *view = view_open(
		document, "libraries", "By library", report_scale_remark(report, scale), scale,
		{ { "self", AS_SHARE }, { "total", AS_SHARE }, { "library", AS_NAME } });
	VEC(const struct bydso *) rows = { 0 };

	vec_each_ptr(row, &profile_rows(report->profile, total->event)->bydso)
		if (is_ranked(report, &row->cost))
			vec_add(&rows, row);
	vec_rank_ptr(row, &rows, MOST(row->cost.self.period), MOST(row->cost.total.period),
		     row->path);
	if (rows.len < 2 || report->top == 1 ||
	    percent(rows.at[1]->cost.self.period, total->selected.period) < SECOND_LIBRARY_MIN)
		return;
	vec_each_ptr(row, &rows)
		if (is_listed(report, view, LIBRARY_TABLE, &row->cost))
			view_add(view, ROLE_ENTRY, { TOPIC_WORDS },
				 CELLS(share_cell(scale, row->cost.self.period),
				       share_cell(scale, row->cost.total.period),
				       { path_base(row->path) }));
}

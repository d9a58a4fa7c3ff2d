/* The report under --focus: callers, whole source, and what each line calls. See report.h. */
#include <inttypes.h>

#include "common/cost/descent.h"
#include "common/cost/facts.h"
#include "common/cost/funcname.h"
#include "common/cost/naming.h"
#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/io/quote.h"
#include "common/text/calls.h"

enum { CALLERS_SHOWN = 6, BODIES_SHOWN = 3 };
/* In percent of the focus. */
#define BODY_SHOWN_MIN 5.0

static void put_totals(struct report *report, const struct call *call)
{
	for (size_t i = 0; i < report->columns; i++) {
		put_share(&report->screen, 0, 0);
		put_share(&report->screen, call->costs[i] ? call->costs[i]->total.period : 0,
			  report->wholes[i]);
	}
}

void write_direct_callers(struct report *report, const struct func *func)
{
	struct calls callers = gather_calls(report, EDGE_INTO);
	struct screen *screen = &report->screen;
	size_t shown = 0;

	vec_each(call, &callers) {
		const struct bycall *row = call->row;

		if (row->callee->definition != func->definition ||
		    (shown == CALLERS_SHOWN && report->top != ALL_ROWS))
			continue;
		if (!shown++)
			put_heading(report,
				    intern_printf("Callers of %s",
						  shorten_name(shown_name(func), CALL_NAME_ROOM)),
				    report_shares(report));
		screen->topic = (struct topic){ TOPIC_LINE, row->file, row->line,
						row->cost.total.period, row->caller };
		put_totals(report, call);
		put_format(screen, PLAIN, "  %s  ",
			   shorten_name(shown_row_name(row->caller, row->caller_name),
					CALL_NAME_ROOM));
		put_format(screen, DIM, "%s%s",
			   row->file ? report_place(report, row->file, row->line)
				     : path_base(row->caller->dso->path),
			   row->how == CALL_INLINED ? " (inlined there)" : "");
		end_line(screen);
	}
	vec_release(&callers);
}

struct extent extent_of(const struct profile *profile, const struct func *func)
{
	struct extent whole = { 0 };

	vec_each_ptr(extent, &profile->extents)
		if (extent->func->definition == func->definition)
			extent_join(&whole, extent);
	return whole;
}

/* Without text, the calls are still a way deeper; a browser has room for their lines too. */
static void write_without_text(struct report *report, const struct func *func)
{
	size_t shown = 0;

	put_wrapped(&report->screen, DIM,
		    func->file ? "Its source was not found." : "It has no line table.");
	end_line(&report->screen);
	if (report->top == ALL_ROWS) {
		write_extent(report, &(struct extent){ func, .first = 1 }, true);
		return;
	}
	vec_each(call, report->calls)
		if (call->row->caller->definition == func->definition &&
		    call->heat >= CALL_SHOWN_MIN && shown++ < report_top(report))
			write_callee(report, call, 2);
}

static const char *hint_for(const struct report *report, const struct bycall *row)
{
	struct descent descent = descend(report->profile, row);
	const char *name = shell_quoted(shortest_words(report->profile, descent.func)),
		   *line = report_place(report, row->file, row->line), *other = "";

	if (row->line != NONE)
		other = intern_printf(", or %s--focus %s", descent.calls > 1 ? "for one step " : "",
				      line);
	return intern_printf(
		"%s: add --focus %s%s",
		descent.calls > 1
			? intern_printf("%zu steps deeper, where the cost divides or ends",
					descent.calls)
			: "One step deeper",
		name, other);
}

static void write_hint(struct report *report, const struct func *func)
{
	vec_each(call, report->calls) {
		const struct bycall *row = call->row;

		if (row->caller->definition != func->definition ||
		    row->callee->definition == func->definition ||
		    text_is(shown_name(row->callee), UNKNOWN_NAME))
			continue;
		end_line(&report->screen);
		put_wrapped(&report->screen, DIM, hint_for(report, row));
		end_line(&report->screen);
		return;
	}
}

void write_function(struct report *report, const struct func *func)
{
	struct extent extent = extent_of(report->profile, func);

	put_function_heading(report, func, NULL);
	if (extent.func)
		write_extent(report, &extent, true);
	else
		write_without_text(report, func);
}

static void write_focused_line(struct report *report, const struct focus *holder)
{
	const struct calls *inside = report->calls;
	struct calls from = gather_calls(report, EDGE_FROM);

	report->calls = &from;
	put_function_heading(report, holder->func, NULL);
	write_extent(report,
		     &(struct extent){ holder->func, holder->file, holder->line, holder->line },
		     true);
	report->calls = inside;
	vec_release(&from);
}

/* A focus on a line shows that line, and then what it calls. Returns the first body shown. */
static const struct func *write_bodies(struct report *report, const struct focus *first)
{
	const struct func *shown[BODIES_SHOWN];
	size_t count = 0;

	vec_each_ptr(focus, &report->profile->foci) {
		const struct total *total = profile_total(report->profile, focus->cost.event);
		bool repeated = false;

		for (size_t i = 0; i < count; i++)
			repeated |= shown[i]->definition == focus->func->definition;
		if (focus->role != FOCUS_HOLDER && total && !repeated && count < BODIES_SHOWN &&
		    (!count ||
		     percent(focus->cost.total.period, total->selected.period) >= BODY_SHOWN_MIN))
			shown[count++] = focus->func;
	}
	if (count && first->role == FOCUS_HOLDER)
		write_focused_line(report, first);
	if (count)
		report_count_inward(report);
	else
		shown[count++] = first->func;
	for (size_t i = 0; i < count; i++)
		write_function(report, shown[i]);
	return shown[0];
}

void write_zoom(struct report *report)
{
	const struct focus *first = report->profile->foci.at[0];
	struct calls calls = gather_calls(report, EDGE_INSIDE);

	report->calls = &calls;
	write_direct_callers(report, first->func);
	put_heading(report, "Source", report_shares(report));
	write_hint(report, write_bodies(report, first));
	report->calls = NULL;
	vec_release(&calls);
}

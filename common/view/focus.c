/* The report under --focus. Declared in source.h. */
#include "common/cost/naming.h"
#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/io/quote.h"
#include "common/view/outline.h"
#include "common/view/source.h"

enum { CALLERS_SHOWN = 6, BODIES_SHOWN = 3, NAME_ROOM = 50 };

/* In percent of the focus. */
#define BODY_SHOWN_MIN 5.0

static void add_caller(struct view *view, const struct listing *listing, const struct call *call)
{
	const struct bycall *row = call->row;
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 }, *cell = cells;

	for (size_t i = 0; i < listing->columns; i++)
		*cell++ = share_cell(listing->scales[i],
				     call->costs.at[i] ? call->costs.at[i]->total.period : 0);
	*cell++ = (struct view_cell){ shown_row_name(row->caller, row->caller_name) };
	*cell = (struct view_cell){ row->file ? report_place(listing->report, row->file, row->line)
					      : path_base(row->caller->dso->path),
				    TONE_FAINT };
	view_add(view, ROLE_ENTRY,
		 { TOPIC_LINE, row->file, row->line, row->cost.total.period, row->caller }, cells,
		 row->how == CALL_INLINED ? "(inlined there)" : NULL);
}

void view_direct_callers(struct document *document, const struct listing *listing,
			 const struct func *func)
{
	struct view *view = view_open(
		document, "direct-callers",
		intern_printf("Callers of %s", shorten_name(shown_name(func), NAME_ROOM)),
		listing_scale_name(listing), listing->scales[0], .subject = shown_name(func));
	struct calls callers = listing_calls(listing, EDGE_INTO);
	struct view_column *column = view->columns;

	for (size_t i = 0; i < listing->columns; i++)
		*column++ = (struct view_column){
			"total", AS_SHARE,
			.event = listing->columns > 1 ? event_title(listing->report->profile,
								    listing->scales[i].event)
						      : NULL
		};
	*column++ = (struct view_column){ "function", AS_FUNCTION };
	*column = (struct view_column){ "line", AS_PLACE };
	vec_each(call, &callers.all)
		if (call->row->callee->definition == func->definition &&
		    (view->rows.len < CALLERS_SHOWN || listing->report->top == ALL_ROWS))
			add_caller(view, listing, call);
}

struct extent extent_of(const struct profile *profile, const struct func *func)
{
	struct extent whole = { 0 };

	vec_each_ptr(extent, &profile->extents)
		if (extent->func->definition == func->definition)
			extent_join(&whole, extent);
	return whole;
}

void view_function(struct document *document, const struct listing *listing,
		   const struct func *func)
{
	const struct report *report = listing->report;
	struct extent extent = extent_of(report->profile, func);
	struct view *view = listing_view(document, listing, func);

	if (!extent.func)
		view_say(view, SAY_FAINT,
			 func->file ? "Its source was not found." : "It has no line table.");
	/* Without text, the calls still lead deeper; a browser has room for their lines too. */
	if (extent.func || report->top == ALL_ROWS) {
		listing_add_extent(view, listing,
				   extent.func ? &extent : &(struct extent){ func, .first = 1 });
		return;
	}
	vec_each(call, &listing->calls.all)
		if (call->row->caller->definition == func->definition &&
		    call->heat >= LISTED_CALL_MIN && view->rows.len < report_top(report))
			listing_add_call(view, listing, call);
}

/* The function that takes nearly all of this one's cost from one line, or NULL. */
static const struct func *sole_callee(const struct event_rows *rows, const struct func *func)
{
	const struct bycall *largest = NULL;
	uint64_t received = 0;

	vec_each_ptr(edge, &rows->edges) {
		const struct bycall *call = &edge->call;

		if (edge->role != EDGE_INSIDE ||
		    call->caller->definition == call->callee->definition)
			continue;
		if (call->callee->definition == func->definition)
			received += call->cost.total.period;
		else if (call->caller->definition == func->definition &&
			 (!largest || call->cost.total.period > largest->cost.total.period))
			largest = call;
	}
	return largest && is_undivided(largest->cost.total.period, received) ? largest->callee
									     : NULL;
}

/* Follows a call inward until the cost divides or is spent, but into no function without a name. */
static const char *hint_for(const struct report *report, const struct bycall *call)
{
	const struct event_rows *rows = profile_rows(report->profile, call->cost.event);
	const struct func *func = call->callee, *next;
	const char *other = "";
	struct table seen = { 0 };
	size_t steps = 1;

	table_add(&seen, KEY(call->caller->definition));
	table_add(&seen, KEY(func->definition));
	for (; (next = sole_callee(rows, func)) && table_add(&seen, KEY(next->definition)) &&
	       !text_is(shown_name(next), UNKNOWN_NAME);
	     steps++)
		func = next;
	if (call->line != NONE)
		other = intern_printf(", or %s--focus %s", steps > 1 ? "for one step " : "",
				      report_place(report, call->file, call->line));
	return intern_printf(
		"%s: add --focus %s%s",
		steps > 1 ? intern_printf("%zu steps deeper, where the cost divides or ends", steps)
			  : "One step deeper",
		shell_quoted(shortest_words(report->profile, func)), other);
}

static void say_hint(struct view *view, const struct listing *listing, const struct func *func)
{
	vec_each(call, &listing->calls.all)
		if (!view->sayings.len && call->row->caller->definition == func->definition &&
		    call->row->callee->definition != func->definition &&
		    !text_is(shown_name(call->row->callee), UNKNOWN_NAME))
			view_say(view, SAY_FAINT, hint_for(listing->report, call->row));
}

/* The focused function or, for a line, the functions that it calls most. */
static struct funcs bodies_of(const struct profile *profile)
{
	struct table seen = { 0 };
	struct funcs bodies = { 0 };

	vec_each_ptr(focus, &profile->foci) {
		const struct total *total = profile_total(profile, focus->cost.event);

		if (focus->role != FOCUS_HOLDER && total && bodies.len < BODIES_SHOWN &&
		    (!bodies.len ||
		     percent(focus->cost.total.period, total->selected.period) >= BODY_SHOWN_MIN) &&
		    table_add(&seen, KEY(focus->func->definition)))
			vec_add(&bodies, focus->func);
	}
	return bodies;
}

void view_focus(struct document *document, struct listing *listing)
{
	const struct profile *profile = listing->report->profile;
	const struct focus *first = profile->foci.at[0];
	struct funcs bodies = bodies_of(profile);

	listing->whole = true;
	view_direct_callers(document, listing, first->func);
	view_heading(document, "Source", listing_scale_name(listing));
	if (bodies.len && first->role == FOCUS_HOLDER) {
		listing_show_calls(listing, EDGE_FROM);
		listing_add_extent(
			listing_view(document, listing, first->func), listing,
			&(struct extent){ first->func, first->file, first->line, first->line });
	}
	if (!bodies.len)
		vec_add(&bodies, first->func);
	else if (profile->insides.len)
		listing_count_inward(listing);
	listing_show_calls(listing, EDGE_INSIDE);
	vec_each_ptr(func, &bodies)
		view_function(document, listing, func);
	say_hint(view_open(document, "next"), listing, bodies.at[0]);
}

#include "common/view/listing.h"

#include "common/cost/shown.h"
#include "common/io/path.h"

/* In a function longer than this, only the lines that matter are shown, with some context. */
enum { SHORT_FUNCTION = 60, CONTEXT_LINES = 2, SKIPPED_MIN = 4 };
enum { CALLEES_SHOWN = 5, NAME_ROOM = 40 };

/* In percent of an event. */
#define LINE_SHOWN_MIN 0.25

struct listing listing_open(const struct report *report, size_t first, size_t count)
{
	struct listing listing = { report, MIN(count, EVENT_COLUMNS_MAX), .whole = report->whole };

	for (size_t i = 0; i < listing.columns; i++) {
		const struct total *total = report->profile->totals.at[first + i];

		listing.scales[i] = report_scale(report, total);
		listing.scales[i].is_fine = true;
		listing.rows[i] = profile_rows(report->profile, total->event);
	}
	return listing;
}

void listing_show_loops(struct listing *listing, struct source_loops loops, bool with_costs)
{
	listing->loops = loops;
	vec_each(loop, &loops) {
		struct line_loops *here = group_of(&listing->loops_by_line,
						   KEY(loop->row->file, loop->row->first), 0);

		vec_add(&here->all, loop);
		here = group_of(&listing->loops_by_func, KEY(loop->row->func), 0);
		vec_add(&here->all, loop);
	}
	vec_each_ptr(span, &listing->report->profile->spans)
		if (span->first <= span->header && span->header <= span->last)
			group_of(&listing->loop_starts, KEY(span->func, span->header), span->first);
	for (size_t i = 0; with_costs && i < listing->columns; i++)
		vec_each_ptr(row, &listing->rows[i]->loops)
			group_of(&listing->loop_costs, KEY(row->func, row->header), 0)->at[i] =
				&row->cost;
}

void listing_count_inward(struct listing *listing)
{
	listing->is_inward = true;
	for (size_t i = 0; i < listing->columns; i++)
		vec_each_ptr(row, &listing->rows[i]->insides)
			group_of(&listing->line_costs, KEY(row->file, row->line, row->func), 0)
				->at[i] = &row->cost;
}

struct calls listing_calls(const struct listing *listing, enum edge_role role)
{
	struct calls calls = { 0 };

	for (size_t i = 0; i < listing->columns; i++) {
		vec_each_ptr(edge, &listing->rows[i]->edges) {
			const struct bycall *row = &edge->call;
			struct call *call;

			if (edge->role != role)
				continue;
			call = group_of(
				&calls.all,
				KEY(row->file, row->line, row->caller, row->callee, row->how), row);
			call->costs.at[i] = &row->cost;
			call->heat = MAX(call->heat,
					 percent(row->cost.total.period, listing->scales[i].whole));
		}
	}
	vec_rank(call, &calls.all, MOST(call->heat), call->row->callee_name, call->row->caller_name,
		 call->row->line);
	return calls;
}

void listing_show_calls(struct listing *listing, enum edge_role role)
{
	listing->calls = listing_calls(listing, role);
	groups_release(&listing->calls_by_line);
	vec_each(call, &listing->calls.all) {
		struct line_calls *here =
			group_of(&listing->calls_by_line, KEY(call->row->file, call->row->line), 0);

		vec_add(&here->all, call);
	}
}

const char *listing_scale_name(const struct listing *listing)
{
	size_t hidden = listing->report->profile->totals.len - listing->columns;
	const char *text = report_scale_name(
		listing->report, listing->columns > 1 ? (struct scale){ 0 } : listing->scales[0]);

	if (listing->columns > 1 && event_has_waits(listing->scales[0].event) &&
	    listing->scales[0].as_amounts)
		text = intern_printf("%s, or time summed over threads", text);
	return hidden && listing->report->top != ALL_ROWS
		       ? intern_printf("%s; --event shows the %zu that do not fit", text, hidden)
		       : text;
}

bool listing_has_share(const struct listing *listing, struct event_costs costs, double share)
{
	for (size_t i = 0; i < listing->columns; i++)
		if (costs.at[i] && amount_any(costs.at[i]->total) &&
		    percent(costs.at[i]->total.period, listing->scales[i].whole) >= share)
			return true;
	return false;
}

bool listing_marks_loop(const struct listing *listing, const struct source_loop *loop)
{
	return listing->report->whole ||
	       percent(loop->total, listing->scales[0].whole) >= LINE_SHOWN_MIN;
}

struct event_costs listing_loop_costs(const struct listing *listing, const struct loop *row)
{
	const struct event_costs *costs =
		group_find(&listing->loop_costs, KEY(row->func, row->header));

	return costs ? *costs : (struct event_costs){ 0 };
}

size_t listing_column(const struct listing *listing, const struct event *event)
{
	for (size_t i = 0; i < listing->columns; i++)
		if (listing->scales[i].event == event)
			return i;
	return EVENT_COLUMNS_MAX;
}

struct view *listing_view(struct document *document, const struct listing *listing,
			  const struct func *func)
{
	const struct report *report = listing->report;
	const char *place = text_or(shown_jit_place(func->name),
				    report_place(report, func->file, func->line)),
		   *doubt = report_doubt(report, func->file);
	struct view *view = view_open(
		document, "source", shown_name(func),
		intern_printf("%s%s%s", place, *place ? " in " : "", path_base(func->dso->path)),
		listing->scales[0], .subject = shown_name(func), SHAPE_LISTING);
	struct view_column *column = view->columns;

	for (size_t i = 0; i < listing->columns; i++) {
		const char *event = listing->columns > 1
					    ? event_title(report->profile, listing->scales[i].event)
					    : NULL;

		*column++ = (struct view_column){ "self", AS_SHARE, .event = event };
		*column++ = (struct view_column){ "total", AS_SHARE, .event = event };
	}
	*column++ = (struct view_column){ "", AS_NUMBER };
	*column = (struct view_column){ "source", AS_LISTED };
	if (doubt)
		view_say(view, SAY_WARNING,
			 intern_printf("%s: %s", report_file(report, func->file), doubt));
	return view;
}

/* Fills the self and total columns. Returns the cell after them. */
static struct view_cell *put_costs(struct view_cell *cells, const struct listing *listing,
				   struct event_costs costs)
{
	for (size_t i = 0; i < listing->columns; i++) {
		*cells++ =
			share_cell(listing->scales[i], costs.at[i] ? costs.at[i]->self.period : 0);
		*cells++ =
			share_cell(listing->scales[i], costs.at[i] ? costs.at[i]->total.period : 0);
	}
	return cells;
}

static const char *how_called(const struct listing *listing, const struct bycall *row)
{
	if (!row->through)
		return row->how == CALL_INLINED ? "inlined" : "called";
	/* Frame pointers also skip the caller of a function that has not set one up. */
	return intern_printf("through %s (tail call%s)",
			     shorten_name(shown_row_name(NULL, row->through), NAME_ROOM),
			     text_is(profile_meta(listing->report->profile, "stacks"), "fp")
				     ? " or lost frame"
				     : "");
}

void listing_add_call(struct view *view, const struct listing *listing, const struct call *call)
{
	const struct bycall *row = call->row;
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };

	put_costs(cells, listing, call->costs);
	for (size_t i = 0; i < listing->columns; i++) {
		cells[2 * i].text = "";
		cells[2 * i + 1].text = cells[2 * i + 1].number ? cells[2 * i + 1].text : "0.00%";
	}
	view_add(view, ROLE_CALL,
		 { TOPIC_CALL, row->file, row->line, row->cost.total.period, row->caller,
		   row->callee },
		 cells, NULL, shown_row_name(row->callee, row->callee_name),
		 how_called(listing, row), true);
}

/* A browser can only go deeper through a listed call, so it lists any that is much of its line. */
static bool is_listed(const struct listing *listing, const struct call *call, uint64_t line_period,
		      size_t shown)
{
	if (listing->report->top != ALL_ROWS)
		return call->heat >= LISTED_CALL_MIN && shown < CALLEES_SHOWN;
	return call->heat >= LISTED_CALL_MIN ||
	       call_is_much_of(call->row->cost.total.period, line_period);
}

/* `caller`, if set, leaves out the calls of other functions. */
static void add_calls(struct view *view, const struct listing *listing, struct topic line,
		      const struct func *caller)
{
	const struct line_calls *calls =
		group_find(&listing->calls_by_line, KEY(line.file, line.line));
	size_t shown = 0;

	for (size_t i = 0; calls && i < calls->all.len; i++) {
		const struct call *call = calls->all.at[i];

		if ((!caller || call->row->caller->definition == caller->definition) &&
		    is_listed(listing, call, line.period, shown++))
			listing_add_call(view, listing, call);
	}
}

static void add_loop(struct view *view, const struct listing *listing,
		     const struct source_loop *loop, bool has_copies)
{
	const struct loop *row = loop->row;
	const char *holder =
		has_copies ? intern_printf(" in %s", shorten_name(shown_name(row->func), NAME_ROOM))
			   : "";
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };
	size_t shown = 0;

	vec_each(part, &loop->parts) {
		put_costs(cells, listing, listing_loop_costs(listing, part->row));
		view_add(view, ROLE_PART, .cells = cells,
			 intern_printf("^ %s %s%s: %s", loop_part_name(part->row),
				       loop_lines(part->row), holder, loop_phrase(part)));
	}
	/* The others stand at their own lines. */
	vec_each_ptr(remark, &loop->remarks)
		if ((remark->file != row->file || remark->line < row->first ||
		     remark->line > row->last) &&
		    shown++ < LOOP_REMARKS_SHOWN)
			view_add(view, ROLE_REMARK, .words = loop_remark_words(loop, remark));
}

/* The loops that start on the line, and its remarks. */
static void add_marks(struct view *view, const struct listing *listing,
		      const struct text_line *line)
{
	const struct line_loops *loops =
		group_find(&listing->loops_by_line, KEY(line->file, line->number));
	struct remark_list remarks =
		remarks_on_line(&listing->report->remarks, line->file, line->number);
	VEC(const struct source_loop *) marked = { 0 };

	for (size_t i = 0; loops && i < loops->all.len; i++)
		if (listing_marks_loop(listing, loops->all.at[i]))
			vec_add(&marked, loops->all.at[i]);
	vec_each_ptr(loop, &marked)
		add_loop(view, listing, loop,
			 marked.at[0]->row->func != (*vec_last(&marked))->row->func);
	vec_each_ptr(remark, &remarks)
		view_add(view, ROLE_REMARK,
			 .words = intern_printf("^ %s",
						remark_at_line(listing->report->profile, remark)));
	vec_each_ptr(loop, &marked)
		if (loop->last_word)
			view_add(view, ROLE_FINDING, .words = loop->last_word);
}

static struct event_costs costs_of(const struct listing *listing, const struct text_line *line)
{
	const struct event_costs *found =
		group_find(&listing->line_costs, KEY(line->file, line->number, 0));
	struct event_costs costs = { 0 };

	if (!found && !listing->is_inward)
		memcpy(costs.at, line->costs, sizeof(costs.at));
	return found ? *found : costs;
}

static struct topic topic_of(const char *file, uint64_t line, struct event_costs costs)
{
	return (struct topic){ TOPIC_LINE, file, line,
			       costs.at[0] ? costs.at[0]->total.period : 0 };
}

static void add_line(struct view *view, const struct listing *listing, const struct text_line *line)
{
	const struct event_costs costs = costs_of(listing, line);
	const struct topic topic = topic_of(line->file, line->number, costs);
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 }, *rest = put_costs(cells, listing, costs);

	rest[0] = number_cell(line->number);
	rest[1] = line->text ? (struct view_cell){ line->text }
			     : (struct view_cell){ "(past the end of the file)", TONE_WORSE };
	view_add(view, ROLE_ENTRY, topic, cells);
	add_marks(view, listing, line);
	if (listing_has_share(listing, costs, 0))
		add_calls(view, listing, topic, NULL);
}

static void add_skipped(struct view *view, const struct listing *listing,
			const struct text_line *lines, size_t count)
{
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 };
	uint64_t sums[EVENT_COLUMNS_MAX] = { 0 };

	for (const struct text_line *line = lines; line < lines + count; line++) {
		const struct event_costs costs = costs_of(listing, line);

		for (size_t i = 0; i < listing->columns; i++)
			sums[i] += costs.at[i] ? costs.at[i]->self.period : 0;
	}
	for (size_t i = 0; i < listing->columns; i++)
		cells[2 * i] = share_cell(listing->scales[i], sums[i]);
	view_add(view, .cells = cells, intern_printf("... %zu lines", count));
}

static bool is_shown(const struct listing *listing, const struct text_line *lines, size_t count,
		     size_t at)
{
	for (size_t i = at - MIN(at, CONTEXT_LINES); i < count && i <= at + CONTEXT_LINES; i++)
		if (listing_has_share(listing, costs_of(listing, &lines[i]), LINE_SHOWN_MIN))
			return true;
	return !at || at == count - 1;
}

/* A place of the function that is not among its lines. */
struct outside {
	const char *file;
	uint64_t line;
	struct event_costs costs;
};

static void add_outside_place(struct view *view, const struct listing *listing,
			      const struct extent *extent, const struct outside *place)
{
	const struct report *report = listing->report;
	const struct topic topic = topic_of(place->file, place->line, place->costs);
	struct view_cell cells[VIEW_COLUMNS_MAX] = { 0 },
			 *rest = put_costs(cells, listing, place->costs);

	if (report->top == ALL_ROWS
		    ? !listing_has_share(listing, place->costs, 0)
		    : place->line != NONE &&
			      (!listing_has_share(listing, place->costs, LINE_SHOWN_MIN) ||
			       extent->first == extent->last))
		return;
	rest[0] = (struct view_cell){ "-", TONE_FAINT, NONE };
	rest[1] = (struct view_cell){
		intern_printf(
			"(%s)  %s",
			place->line == NONE ? "on no line"
					    : report_place(report, place->file, place->line),
			text_or(source_cell(report, place->file, place->line, NULL).text, "")),
		TONE_FAINT
	};
	view_add(view, ROLE_ENTRY, topic, cells);
	add_calls(view, listing, topic, extent->func);
}

/* Code that was included from another file; and JavaScript callers, which have no lines. */
static void add_outside(struct view *view, const struct listing *listing,
			const struct extent *extent)
{
	const struct func *definition = extent->func->definition;
	GROUPS(struct outside) places = { 0 };

	for (size_t i = 0; i < listing->columns; i++) {
		vec_each_ptr(
			spot,
			&profile_rows(listing->report->profile, listing->scales[i].event)->byspot) {
			const struct event_costs *inward;

			if (!spot->func || spot->func->definition != definition ||
			    (spot->file == extent->file && spot->line >= extent->first &&
			     spot->line <= extent->last))
				continue;
			inward = group_find(&listing->line_costs,
					    KEY(spot->file, spot->line,
						spot->line == NONE ? definition : NULL));
			group_of(
				&places,
				KEY(spot->file, spot->line, listing->is_inward ? NULL : spot->func),
				spot->file, spot->line)
				->costs.at[i] = !listing->is_inward ? &spot->cost
						: inward            ? inward->at[i]
								    : NULL;
		}
	}
	vec_each(place, &places)
		add_outside_place(view, listing, extent, place);
}

void listing_add_extent(struct view *view, const struct listing *listing,
			const struct extent *extent)
{
	const struct report *report = listing->report;
	/* An extent can claim far more lines than the stream has. */
	size_t first = report_lines_before(report, extent->file, extent->first),
	       count = MAX(report_lines_before(report, extent->file, extent->last + 1), first) -
		       first;
	const struct text_line *lines = count ? report->lines.at + first : NULL;
	bool whole = listing->whole || count <= SHORT_FUNCTION;

	for (size_t i = 0; i < count;) {
		size_t hidden = 0;

		while (!whole && !is_shown(listing, lines, count, i + hidden))
			hidden++;
		if (hidden >= SKIPPED_MIN) {
			add_skipped(view, listing, lines + i, hidden);
			i += hidden;
			hidden = 0;
		}
		for (size_t end = i + hidden; i <= end; i++)
			add_line(view, listing, &lines[i]);
	}
	if (extent->first <= extent->func->line || extent->first < extent->last)
		add_outside(view, listing, extent);
}

void listing_add_stretch(struct view *view, const struct listing *listing,
			 const struct extent *lines, uint64_t next)
{
	const struct report *report = listing->report;
	size_t skipped = report_lines_before(report, lines->file, next),
	       first = report_lines_before(report, lines->file, MAX(lines->first, next)),
	       end = report_lines_before(report, lines->file, lines->last + 1);

	if (first - skipped >= SKIPPED_MIN)
		add_skipped(view, listing, report->lines.at + skipped, first - skipped);
	else
		first = skipped;
	for (size_t at = first; at < end; at++)
		add_line(view, listing, &report->lines.at[at]);
}

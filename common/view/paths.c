/*
 * Ways through the user's own lines: upward from a function to its callers, and downward from the
 * top. Both take steps from one own line to the next, and follow the line that has most of a step.
 */
#include "common/cost/own.h"
#include "common/cost/shown.h"
#include "common/cost/tally.h"
#include "common/io/path.h"
#include "common/report/pool_lines.h"
#include "common/view/shares.h"
#include "common/view/views.h"

enum { WAYS_SHOWN = 3, STEPS_MAX = 100 };
enum direction { UPWARD = -1, DOWNWARD = 1 };

/* In percent of the step before. */
#define FOLLOWED_MIN 50.0

/* A stack's samples, at one of its frames. */
struct walker {
	const struct weight *weight;
	size_t at;
};

/* Where some samples of a step are. Its frame is NULL for those that found no own line. */
struct fork {
	const struct loc *frame;
	uint64_t period;
	VEC(struct walker) walkers;
	struct shares ways; /* what the line called; for no line, the direct callers */
};

struct step {
	GROUPS(struct fork) forks;
	uint64_t period;
};

/* Where the line is not known, as for every call in JavaScript, the function stands for it. */
static struct fork *add_to_fork(struct step *step, const struct loc *frame, uint64_t period)
{
	struct fork *fork =
		group_of(&step->forks,
			 KEY(frame ? frame->file : NULL, frame ? frame->line : 0,
			     frame && frame->line == NONE ? frame->func->definition : NULL),
			 frame);

	fork->period += period;
	step->period += period;
	return fork;
}

static void rank_forks(struct step *step)
{
	vec_rank(fork, &step->forks, MOST(fork->period), !fork->frame,
		 fork->frame ? fork->frame->file : NULL, fork->frame ? fork->frame->line : 0,
		 fork->frame ? fork->frame->func->name : NULL);
}

/* The first own frame of the expanded stack from `at` on, or NOT_FOUND. */
static size_t own_frame_from(const struct zoom *zoom, size_t at, enum direction direction)
{
	for (; at < zoom->path.frames.len; at += (size_t)direction)
		if (frame_is_own(zoom_frame(zoom, at)))
			return at;
	return NOT_FOUND;
}

/* Passes over recursion: the last frame in that direction that has the same function. */
static size_t last_call(const struct zoom *zoom, size_t at, enum direction direction)
{
	const struct func *definition = zoom_frame(zoom, at)->func->definition;

	for (size_t next = at; next < zoom->path.frames.len; next += (size_t)direction)
		if (zoom_frame(zoom, next)->func->definition == definition)
			at = next;
	return at;
}

/* Moves the expanded stack's samples to its next own frame from `from` on. */
static struct fork *arrive(struct step *step, const struct zoom *zoom, const struct weight *weight,
			   size_t from, enum direction direction)
{
	size_t at = own_frame_from(zoom, from, direction);
	struct fork *fork;

	if (at != NOT_FOUND && direction == DOWNWARD)
		at = last_call(zoom, at, DOWNWARD);
	fork = add_to_fork(step, at == NOT_FOUND ? NULL : zoom_frame(zoom, at),
			   weight->amount.period);
	vec_add(&fork->walkers, (struct walker){ weight, at });
	return fork;
}

static struct step step_from(struct zoom *zoom, const struct fork *fork, enum direction direction)
{
	struct step step = { 0 };

	vec_each(walker, &fork->walkers) {
		callpath_expand(&zoom->path, walker->weight->stack);
		arrive(&step, zoom, walker->weight,
		       last_call(zoom, walker->at, direction) + (size_t)direction, direction);
	}
	rank_forks(&step);
	return step;
}

static const struct fork *followed_fork(const struct step *step)
{
	const struct fork *first = step->forks.at;

	return first && first->frame && percent(first->period, step->period) > FOLLOWED_MIN ? first
											    : NULL;
}

static struct view *open_lines(struct document *document, const struct report *report,
			       const struct total *total, const char *name, const char *title)
{
	struct scale scale = report_scale(report, total);

	scale.is_fine = true;
	return view_open(document, name, title, report_scale_name(report, scale), scale,
			 { { "total", AS_SHARE },
			   { "line", AS_PLACE },
			   { "source", AS_SOURCE },
			   { "function", AS_FUNCTION } });
}

static void add_fork(struct view *view, const struct report *report, const struct fork *fork,
		     size_t depth, bool names_function)
{
	const struct loc *at = fork->frame;
	const struct view_cell share = share_cell(view->scale, fork->period);

	if (!at->file || at->line == NONE)
		view_add(view, ROLE_ENTRY,
			 { TOPIC_FUNCTION, .period = fork->period, .func = at->func }, CELLS(share),
			 NULL, shown_name(at->func),
			 intern_printf("in %s",
				       path_base(text_or(at->func->file, at->func->dso->path))),
			 .depth = depth);
	else
		view_add(view, ROLE_ENTRY,
			 { TOPIC_LINE, at->file, at->line, fork->period, at->func,
			   .column = at->column },
			 CELLS(share, place_cell(report, at->file, at->line),
			       source_cell(report, at->file, at->line,
					   names_function ? NULL : at->func),
			       { names_function ? shown_name(at->func) : NULL, TONE_OWN }),
			 .depth = depth);
}

/* The lines among which a step divides. `rest` says what its samples without one are. */
static void add_branches(struct view *view, const struct report *report, const struct step *step,
			 const char *rest)
{
	size_t depth = view->rows.len > 0, listed = 0, more = 0;
	uint64_t more_period = 0;

	vec_each(fork, &step->forks) {
		double share = percent(fork->period, step->period);

		if (!fork->frame && share >= WARNED_MIN && step->forks.len > 1) {
			view_add(view, ROLE_ENTRY, { TOPIC_WORDS },
				 CELLS(share_cell(view->scale, fork->period)), rest,
				 .depth = depth);
		} else if (fork->frame &&
			   (report->whole || report_lists(report, LEADING_TABLE, listed, share))) {
			add_fork(view, report, fork, depth, true);
			listed++;
		} else if (fork->frame) {
			more_period += fork->period;
			more++;
		}
	}
	if (more)
		view_add(view, ROLE_ENTRY, { TOPIC_WORDS },
			 CELLS(share_cell(view->scale, more_period)),
			 units_count(more, "more line"), .depth = depth);
}

static void add_path(struct view *view, const struct report *report, struct zoom *zoom,
		     struct step step, enum direction direction)
{
	for (const struct fork *fork;
	     view->rows.len < STEPS_MAX && (fork = followed_fork(&step));) {
		add_fork(view, report, fork, 0, true);
		step = step_from(zoom, fork, direction);
	}
	add_branches(view, report, &step,
		     direction == UPWARD ? "from no line of yours"
		     : view->rows.len    ? "on that line, or in the library code that it calls"
					 : "under none of your lines");
}

/* The own lines on which a thread that works has any time. */
static struct table working_lines(const struct report *report, const struct event *event)
{
	struct table lines = { 0 };

	vec_each_ptr(row, &profile_rows(report->profile, event)->bypool)
		if (row->pool->role != POOL_WAITING)
			table_add(&lines, KEY(row->file, row->line));
	return lines;
}

/* Whether the innermost own line of the expanded stack is one of them. */
static bool ends_in_any(const struct zoom *zoom, const struct table *lines)
{
	size_t at = own_frame_from(zoom, zoom->path.frames.len - 1, UPWARD);
	const struct loc *frame = at == NOT_FOUND ? NULL : zoom_frame(zoom, at);

	return table_find(lines, KEY(frame ? frame->file : NULL, frame ? frame->line : NONE)) !=
	       NO_INDEX;
}

void view_hot_path(struct document *document, const struct report *report,
		   const struct total *total, struct zoom *zoom)
{
	struct view *view = open_lines(document, report, total, "hot-path", "Hot path");
	struct table working = working_lines(report, total->event);
	bool has_idlers = idle_period(report->profile, total->event) > 0;
	struct step step = { 0 };

	weight_each(weight, zoom->profile, total->event) {
		if (!zoom_counts(zoom, weight, total->event))
			continue;
		callpath_expand(&zoom->path, weight->stack);
		if (!has_idlers || ends_in_any(zoom, &working))
			arrive(&step, zoom, weight, zoom_matched(zoom, weight->stack), DOWNWARD);
	}
	rank_forks(&step);
	add_path(view, report, zoom, step, DOWNWARD);
	if (!view->rows.len)
		view_say(view, SAY_FAINT,
			 "No sample reached a line of yours; --tree shows all code.");
}

/* The outermost frame of the function, from `first` on; or NOT_FOUND. */
static size_t find_call(const struct zoom *zoom, const bool *funcs, size_t first)
{
	for (size_t at = first; at < zoom->path.frames.len; at++) {
		const struct loc *frame = zoom->path.frames.at[at];

		if (funcs[frame->func->key.index] && !frame->addr->dso->left_out)
			return at;
	}
	return NOT_FOUND;
}

/* A sample counts once: for its outermost call, and inside the focus if it has a call there. */
static void count_stack(struct step *step, struct zoom *zoom, const struct weight *weight,
			const bool *funcs)
{
	size_t call, way;
	struct fork *fork;

	callpath_expand(&zoom->path, weight->stack);
	call = find_call(zoom, funcs, zoom_matched(zoom, weight->stack));
	if (call == NOT_FOUND && (call = find_call(zoom, funcs, 0)) == NOT_FOUND)
		return;
	fork = arrive(step, zoom, weight, call - 1, UPWARD);
	way = fork->frame ? vec_last(&fork->walkers)->at + 1 : call - 1;
	shares_add(&fork->ways,
		   way == call || !call ? NULL : shown_name(zoom_frame(zoom, way)->func),
		   weight->amount.period);
}

/* Arcs tell only the direct callers, own or not; in a mutual recursion their rows overlap. */
static void count_arcs(struct step *step, const struct zoom *zoom, const struct event *event,
		       const bool *funcs)
{
	uint64_t total = 0;
	struct tally tally;

	tally_open(&tally, zoom->profile);
	tally_sum(&tally, zoom, event);
	for (size_t i = 0; i < tally.sums.len; i++) {
		const struct subject *subject = &tally.subjects.all.at[i];
		uint64_t period = tally.sums.at[i].total.period;

		if (subject->kind == ROW_BYCALL && period &&
		    funcs[subject->callee->func->key.index] &&
		    !funcs[subject->loc->func->key.index])
			shares_add(&add_to_fork(step, subject->loc, period)->ways, NULL, period);
		else if (subject->kind == ROW_BYDEF && subject->loc &&
			 funcs[subject->loc->func->key.index])
			total += period;
	}
	step->period = total ? MIN(total, step->period) : step->period;
}

/* Where no code is the user's, the direct callers are the whole answer, so more are listed. */
static void add_ways(struct view *view, const struct report *report, struct fork *fork)
{
	size_t count = fork->ways.all.len, most = fork->frame ? WAYS_SHOWN : report_top(report),
	       shown = report->whole || count - 1 <= most ? count : most;
	uint64_t rest = fork->period;

	shares_rank(&fork->ways);
	for (const struct share *way = fork->ways.all.at; way < fork->ways.all.at + shown; way++) {
		struct view_cell share = share_cell(view->scale, way->period);

		share.text = count > 1 ? share.text : "";
		view_add(view, ROLE_CALL, .cells = CELLS(share),
			 way->name ? (fork->frame ? "through" : "called by")
				   : (fork->frame ? "directly" : "no caller was recorded"),
			 way->name, .in_passing = true);
		rest -= way->period;
	}
	if (shown < count)
		view_add(view, ROLE_CALL, .cells = CELLS(share_cell(view->scale, rest)),
			 intern_printf("and %zu more", count - shown), .in_passing = true);
}

/* What comes from no own line is shown however small; other rows beyond --top are summed. */
static void add_callers(struct view *view, const struct report *report, const struct step *step)
{
	uint64_t more_period = 0;
	size_t more = 0;

	vec_each(fork, &step->forks) {
		if (fork->frame && !report->whole &&
		    (size_t)(fork - step->forks.at) >= report_top(report)) {
			more_period += fork->period;
			more++;
			continue;
		}
		if (fork->frame)
			add_fork(view, report, fork, 0, false);
		else
			view_add(view, ROLE_ENTRY, { TOPIC_WORDS },
				 CELLS(share_cell(view->scale, fork->period)),
				 "(no line of yours)");
		add_ways(view, report, fork);
	}
	if (more)
		view_add(view, ROLE_ENTRY, { TOPIC_WORDS },
			 CELLS(share_cell(view->scale, more_period)),
			 intern_printf("%s; --top lists more", units_count(more, "more line")));
	if (step->forks.len > 1)
		view_add(view, .cells = CELLS(share_cell(view->scale, step->period)), "in all");
	if (!step->forks.len)
		view_say(view, SAY_FAINT, "no sample of this event passes through it");
}

void view_callers(struct document *document, const struct report *report, const struct total *total,
		  struct zoom *zoom, const char *function, const bool *funcs)
{
	bool has_arcs = report->profile->has_arcs;
	struct view *view = open_lines(
		document, report, total, "callers",
		intern_printf("%s %s", has_arcs ? "Lines that call" : "Your lines that reach",
			      function));
	struct step step = { 0 };
	const struct fork *most;
	struct view *above;

	if (has_arcs)
		count_arcs(&step, zoom, total->event, funcs);
	weight_each(weight, zoom->profile, total->event)
		if (!has_arcs && zoom_counts(zoom, weight, total->event))
			count_stack(&step, zoom, weight, funcs);
	rank_forks(&step);
	view->subject = function;
	if (report->percent == PERCENT_LOCAL) {
		view->scale = (struct scale){ total->event, step.period, .is_fine = true };
		view->remark =
			intern_printf("%% of its %s", event_title(report->profile, total->event));
	}
	add_callers(view, report, &step);
	if (has_arcs || !(most = followed_fork(&step)))
		return;
	above = open_lines(document, report, total, "further-up",
			   "Further up from the first of them");
	above->subject = function;
	above->scale = view->scale;
	above->remark = view->remark;
	add_path(above, report, zoom, step_from(zoom, most, UPWARD), UPWARD);
}

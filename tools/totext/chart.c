#include "chart.h"

#include "common/cost/decisions.h"
#include "common/cost/shown.h"
#include "common/text/layout.h"
#include "common/view/views.h"
#include "lanes.h"
#include "phases.h"

enum { NAME_ROOM_MIN = 16, WORK_WIDTH = 9 };

struct chart {
	struct screen *screen;
	struct history history;
	struct lanes lanes;
	struct mixes mixes;
};

static int add_moment(void *context, const struct moment *moment)
{
	struct chart *chart = context;
	const struct spell spell = history_spell(&chart->history, moment);

	lanes_add(&chart->lanes, &spell);
	mixes_add(&chart->mixes, &spell);
	return 0;
}

/* The ranges of periodagg's --time, as one from the origin; all time if there is none. */
static struct time_range selected_time(const struct history *history)
{
	struct time_extent all = { 0 };
	struct time_option option;

	vec_each_ptr(select, &history->profile->selects)
		if (text_is(select->option, "time") &&
		    time_option_parse(text_or(select->value, ""), &option))
			time_extent_add(&all, time_option_resolve(option, history->origin));
	if (!all.any)
		return (struct time_range){ 0, UINT64_MAX };
	return (struct time_range){ all.range.from - MIN(all.range.from, history->origin),
				    all.range.to - MIN(all.range.to, history->origin) };
}

/* A step may reach past a selection by time, where typing the range would add samples. */
static struct time_range range_of(const struct mixes *mixes, const struct mix *phase)
{
	struct time_range limit = selected_time(mixes->history);
	uint64_t from = mixes->grid.from + phase->first * mixes->grid.step;

	return (struct time_range){ MAX(from, limit.from),
				    MIN(from + phase->steps * mixes->grid.step, limit.to) };
}

static const char *option_for(const struct mixes *mixes, const struct mix *phase)
{
	struct time_range range = range_of(mixes, phase);

	return intern_printf("--time %s,%s", time_offset_text(range.from),
			     time_offset_text(range.to));
}

static void write_phase_lane(const struct chart *chart)
{
	struct screen *screen = chart->screen;

	put_within(screen, DIM, str_of("phase"), chart->lanes.left - 1);
	move_to(screen, chart->lanes.left);
	vec_each(phase, &chart->mixes.all) {
		size_t end = lanes_column(&chart->lanes, range_of(&chart->mixes, phase).to);

		if (screen->column < end)
			put_format(screen, BOLD, "%td", phase - chart->mixes.all.at + 1);
		while (screen->column < end)
			put(screen, DIM, screen->unicode ? "\u2500" : "-");
	}
	end_line(screen);
}

static void put_function(struct screen *screen, const struct ingredient *ingredient)
{
	put(screen, ingredient->is_own ? NAME : CALLEE,
	    shorten_name(shown_name(ingredient->func), MAX(room_left(screen), NAME_ROOM_MIN)));
}

/* A remark that does not fit goes on a line of its own, from `column`. */
static void put_callee(struct screen *screen, const struct ingredient *callee, size_t column)
{
	const char *words = callee->waits ? "waiting in " : "mostly in ";

	put(screen, DIM, ", ");
	if (strlen(words) + text_width(shown_name(callee->func)) > room_left(screen)) {
		end_line(screen);
		move_to(screen, column);
	}
	put(screen, DIM, words);
	put_function(screen, callee);
}

static void put_name(const struct chart *chart, size_t index)
{
	struct screen *screen = chart->screen;
	const struct mixes *mixes = &chart->mixes;
	const struct mix *phase = &mixes->all.at[index];
	struct phase_name name = phase_name(mixes, index);
	size_t column;

	if (name.function == NOT_FOUND) {
		move_to(screen, screen->column + SHARE_WIDTH + 2);
		put(screen, DIM,
		    !name.waits                 ? "code without a name"
		    : mixes->history->has_waits ? "not running"
		    : phase->work               ? "few samples"
						: "no samples");
		return;
	}
	if (name.waits)
		move_to(screen, screen->column + SHARE_WIDTH);
	else
		layout_share(screen, share_cell((struct scale){ .whole = phase->work },
						(uint64_t)phase->amounts[name.function]));
	put(screen, PLAIN, "  ");
	column = screen->column;
	put_function(screen, &mixes->ingredients.at[name.function]);
	if (name.callee != NOT_FOUND)
		put_callee(screen, &mixes->ingredients.at[name.callee], column);
	else if (name.waits)
		put(screen, DIM, ", waiting");
}

/* Beside the name of a wait, a bare time would be taken for that wait's length. */
static const char *work_of(const struct chart *chart, const struct mix *phase)
{
	const struct history *history = chart->mixes.history;

	if (!phase->work)
		return history->has_waits ? "no CPU" : "-";
	return intern_printf("%s%s", units_amount(history->total->event, phase->work),
			     history->has_waits ? " CPU" : "");
}

static const char *next_step(const struct mixes *mixes)
{
	if (mixes->all.len < 2)
		return "No long stretch differs from the rest. For short ones, add a narrow "
		       "--time.";
	return profile_selects(mixes->history->profile, "time")
		       ? "For a phase's lines, run again with only its --time, and no --timeline."
		       : "For a phase's lines, give its --time in place of --timeline.";
}

static void write_phases(const struct chart *chart)
{
	struct screen *screen = chart->screen;
	const struct mixes *mixes = &chart->mixes;
	const char *work = work_title(mixes->history);
	size_t options = 0, works = WORK_WIDTH;

	vec_each(phase, &mixes->all) {
		options = MAX(options, strlen(option_for(mixes, phase)));
		works = MAX(works, strlen(work_of(chart, phase)) + 2);
	}
	end_line(screen);
	put_heading(screen, mixes->all.len > 1 ? "Phases" : "One phase",
		    intern_printf("%s, and the function's share of it with its calls", work));
	vec_each(phase, &mixes->all) {
		size_t index = (size_t)(phase - mixes->all.at);

		put_format(screen, BOLD, "%zu  ", index + 1);
		put_format(screen, PLAIN, "%-*s", (int)options, option_for(mixes, phase));
		put_format(screen, PLAIN, "%*s", (int)works, work_of(chart, phase));
		if (room_left(screen) < SHARE_WIDTH + 2 + NAME_ROOM_MIN)
			end_line(screen);
		put_name(chart, index);
		end_line(screen);
	}
	put_paragraph(screen, DIM, next_step(mixes));
}

static void write_parts(const struct chart *chart, const struct report *report)
{
	struct screen *screen = chart->screen;
	struct document opening = { 0 }, notes = { 0 };

	view_overview(&opening, report);
	layout_document(screen, &opening);
	end_line(screen);
	put_heading(screen, "Timeline", "from the first sample");
	write_lanes(&chart->lanes, screen);
	if (chart->mixes.all.len > 1)
		write_phase_lane(chart);
	write_lanes_key(&chart->lanes, screen);
	write_phases(chart);
	view_notes(&notes, report);
	layout_document(screen, &notes);
}

int write_chart(struct screen *screen, const struct report *report, struct timeline *timeline)
{
	struct chart chart = { screen };

	if (history_open(&chart.history, timeline) < 0)
		return -1;
	lanes_open(&chart.lanes, &chart.history, report, screen->width);
	mixes_open(&chart.mixes, &chart.history);
	if (timeline_play(timeline, chart.history.total->event, add_moment, &chart) < 0)
		return -1;
	mixes_finish(&chart.mixes);
	phases_join(&chart.mixes);
	write_parts(&chart, report);
	return 0;
}

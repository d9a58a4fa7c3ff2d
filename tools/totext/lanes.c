#include "lanes.h"

#include "common/cost/via.h"
#include "common/report/pool_lines.h"

enum { USUAL_WIDTH = 80, FIGURES_NEED = 60, FIGURE_WIDTH = 9, TICK_ROOM = 10 };
enum { SAMPLES_PER_STEP = 2 };
/* In a step that a pool mostly waits in, less of a CPU than this is not drawn. */
#define WORK_SHOWN_MIN 0.03

struct ranked_pool {
	const struct thread_pool *pool;
	uint64_t running, waiting;
};

const char *work_title(const struct history *history)
{
	const struct event *event = history->total->event;

	return history->has_waits || event_is_cpu_time(event)
		       ? "CPU"
		       : event_title(history->profile, event);
}

NAMED_VEC(ranked_pools, struct ranked_pool);

static struct ranked_pools rank_pools(const struct history *history)
{
	const struct pools *pools = &history->pools;
	struct ranked_pools ranked = { 0 };

	vec_each(pool, &pools->all)
		vec_add(&ranked, (struct ranked_pool){ pool });
	vec_each(entry, &history->threads->weights) {
		const struct weight *weight = &entry->weight;
		uint32_t pool = pools->of_thread[entry->thread];

		if (weight->event != history->total->event || pool == NO_INDEX)
			continue;
		if (history->has_waits &&
		    stack_state(history->profile, weight->stack) != STATE_RUNNING)
			ranked.at[pool].waiting += weight->amount.period;
		else
			ranked.at[pool].running += weight->amount.period;
	}
	vec_rank(next, &ranked, next->pool->role, MOST(next->running), MOST(next->waiting),
		 next->pool->name);
	return ranked;
}

/* The pools past the first `top` share a lane, unless there is only one. */
static void choose_lanes(struct lanes *lanes, uint64_t top)
{
	const struct history *history = lanes->history;
	struct ranked_pool *ranked = rank_pools(history).at;
	size_t count = history->pools.all.len;

	lanes->of_pool = allocate(count, sizeof(*lanes->of_pool));
	for (size_t i = 0; i < count; i++) {
		struct lane *lane;

		if (i <= top)
			vec_add(&lanes->all,
				(struct lane){ pool_title(history->profile, ranked[i].pool) });
		lane = vec_last(&lanes->all);
		lane->threads += ranked[i].pool->threads;
		lane->running += ranked[i].running;
		lane->waiting += ranked[i].waiting;
		if (i > top)
			lane->title = units_count(lane->threads, "other thread");
		lanes->of_pool[ranked[i].pool->key.index] = lanes->all.len - 1;
	}
}

static void lay_out(struct lanes *lanes, size_t width)
{
	const struct history *history = lanes->history;
	uint64_t span = MAX(history->span.to - history->span.from, 1), steps;
	size_t titles = strlen("phase"), figures = 0;

	vec_each(lane, &lanes->all)
		titles = MAX(titles, text_width(lane->title));
	lanes->has_figures = width >= FIGURES_NEED;
	if (lanes->has_figures)
		figures = (history->has_waits ? 2 : 1) * (size_t)FIGURE_WIDTH;
	vec_each(lane, &lanes->all)
		if (lanes->has_figures && !history->in_nanoseconds)
			figures = MAX(figures, strlen(units_number(lane->running)) + 1);
	lanes->left = MIN(titles, width / 4) + 1;
	lanes->columns = width - lanes->left - figures;
	steps = MAX(lanes->columns, 1);
	/* A sample without a length would leave the steps beside it empty. */
	if (!history->in_nanoseconds)
		steps = MIN(steps, MAX(history->total->selected.count / SAMPLES_PER_STEP, 1));
	lanes->grid = (struct grid){ history->span.from, (span + steps - 1) / steps };
	lanes->grid.count = (size_t)((span + lanes->grid.step - 1) / lanes->grid.step);
}

void lanes_open(struct lanes *lanes, const struct history *history, const struct report *report,
		size_t width)
{
	*lanes = (struct lanes){ history };
	choose_lanes(lanes, report->whole ? UINT64_MAX : report_top(report));
	lay_out(lanes, width ? width : USUAL_WIDTH);
	vec_each(lane, &lanes->all)
		lane->cells = allocate(lanes->grid.count, sizeof(*lane->cells));
}

/* A JavaScript profile samples its idle time too. */
static bool is_idle(const struct profile *profile, const struct stack *stack)
{
	return stack_leaf(profile, stack)->loc->func->owner == OWNER_IDLE;
}

void lanes_add(struct lanes *lanes, const struct spell *spell)
{
	double density = (double)spell->amount.period / (double)(spell->time.to - spell->time.from);

	if (spell->pool == NO_INDEX || is_idle(lanes->history->profile, spell->stack))
		return;
	grid_each(step, lanes->grid, spell->time)
		lanes->all.at[lanes->of_pool[spell->pool]].cells[step].in[spell->state] +=
			density * (double)grid_overlap(lanes->grid, step, spell->time);
}

size_t lanes_column(const struct lanes *lanes, uint64_t time)
{
	struct grid grid = lanes->grid;
	double part = (double)(time - MIN(time, grid.from)) / (double)(grid.step * grid.count);

	return lanes->left + MIN((size_t)(part * (double)lanes->columns + 0.5), lanes->columns);
}

static void put_figure(struct screen *screen, const char *style, const char *text, size_t end)
{
	move_to(screen, MAX(end - MIN(end, text_width(text)), screen->column + 1));
	put(screen, style, text);
}

static void put_figures(const struct lanes *lanes, struct screen *screen, const char *style,
			const char *running, const char *waiting)
{
	size_t end = screen->width ? screen->width : USUAL_WIDTH;

	if (lanes->has_figures)
		put_figure(screen, style, running,
			   lanes->history->has_waits ? end - FIGURE_WIDTH : end);
	if (lanes->has_figures && lanes->history->has_waits)
		put_figure(screen, style, waiting, end);
	end_line(screen);
}

static void write_axis(const struct lanes *lanes, struct screen *screen)
{
	struct time_range span = lanes->history->span;
	uint64_t step = round_step((span.to - span.from) / MAX(lanes->columns / TICK_ROOM, 1));

	for (uint64_t time = (span.from + step - 1) / step * step; time < span.to; time += step) {
		const char *label = intern_printf("%s%s", screen->unicode ? "\u258f" : "|",
						  time_offset_text(time));
		size_t column = lanes_column(lanes, time);

		if (column < screen->column ||
		    column + text_width(label) > lanes->left + lanes->columns)
			continue;
		move_to(screen, column);
		put(screen, DIM, label);
	}
	put_figures(lanes, screen, DIM,
		    lanes->history->in_nanoseconds ? work_title(lanes->history) : "", "waiting");
}

static double peak_of(const struct lanes *lanes, const struct lane *lane)
{
	double peak = 0;

	for (size_t i = 0; i < lanes->grid.count; i++)
		peak = MAX(peak, lane->cells[i].in[STATE_RUNNING]);
	return peak;
}

/* The period of a step that is drawn at full height. */
static double full_height(const struct lanes *lanes, const struct lane *lane)
{
	double full = 0;

	if (lanes->history->in_nanoseconds)
		return MAX((double)lanes->grid.step, lane->threads > 1 ? peak_of(lanes, lane) : 0);
	vec_each(other, &lanes->all)
		full = MAX(full, peak_of(lanes, other));
	return full;
}

const char *lane_bar(const struct screen *screen, size_t level)
{
	static const char *const blocks[BAR_LEVELS] = { "\u2581", "\u2582", "\u2583", "\u2584",
							"\u2585", "\u2586", "\u2587", "\u2588" };
	static const char *const plain[BAR_LEVELS] = { "_", "_", "-", "-", "=", "=", "#", "#" };

	return screen->unicode ? blocks[level - 1] : plain[level - 1];
}

static const char *dot(const struct screen *screen)
{
	return screen->unicode ? "\u00b7" : ".";
}

/* What a cell is drawn as. */
static enum activity cell_state(const struct lanes *lanes, const struct lane_cell *cell)
{
	double running = cell->in[STATE_RUNNING], runnable = cell->in[STATE_RUNNABLE],
	       waiting = runnable + cell->in[STATE_BLOCKED], step = (double)lanes->grid.step;

	if (running >= MIN(waiting, WORK_SHOWN_MIN * step))
		return STATE_RUNNING;
	return runnable > MIN(waiting, step) / 2 ? STATE_RUNNABLE : STATE_BLOCKED;
}

static void put_cell(const struct lanes *lanes, struct screen *screen, const struct lane_cell *cell,
		     double full)
{
	double running = cell->in[STATE_RUNNING];

	if (cell_state(lanes, cell) == STATE_RUNNABLE)
		put(screen, WARNING, "~");
	else if (cell_state(lanes, cell) == STATE_BLOCKED)
		put(screen, DIM, dot(screen));
	else if (running > 0)
		put(screen, CALLEE,
		    lane_bar(screen,
			     (size_t)MAX(MIN(running / full * BAR_LEVELS + 0.5, BAR_LEVELS), 1)));
	else
		put(screen, PLAIN, " ");
}

static const char *figure(const struct lanes *lanes, uint64_t period)
{
	return period ? units_amount(lanes->history->total->event, period) : "-";
}

void write_lanes(const struct lanes *lanes, struct screen *screen)
{
	write_axis(lanes, screen);
	vec_each(lane, &lanes->all) {
		double full = full_height(lanes, lane);

		put_within(screen, PLAIN, str_of(lane->title), lanes->left - 1);
		move_to(screen, lanes->left);
		for (size_t i = 0; i < lanes->columns; i++)
			put_cell(lanes, screen,
				 &lane->cells[i * lanes->grid.count / lanes->columns], full);
		put_figures(lanes, screen, PLAIN, figure(lanes, lane->running),
			    figure(lanes, lane->waiting));
	}
}

void write_lanes_key(const struct lanes *lanes, struct screen *screen)
{
	const struct history *history = lanes->history;
	bool any_pool = false, any_runnable = false;
	struct buf text = { 0 };

	vec_each(lane, &lanes->all) {
		any_pool |= lane->threads > 1;
		for (size_t i = 0; i < lanes->grid.count; i++)
			any_runnable |= cell_state(lanes, &lane->cells[i]) == STATE_RUNNABLE;
	}
	buf_printf(&text, "%s ", lane_bar(screen, BAR_LEVELS));
	if (history->in_nanoseconds)
		buf_printf(&text, "a whole CPU%s", any_pool ? ", or a pool's peak" : "");
	else
		buf_printf(&text, "the highest rate of %s", work_title(history));
	if (history->has_waits)
		buf_printf(&text, "; %s waiting%s", dot(screen),
			   any_runnable ? "; ~ waiting for a CPU" : "");
	if (any_pool && lanes->has_figures)
		buf_text(&text, "; a pool's figures are sums");
	put_paragraph(screen, DIM, intern_buf(&text));
}

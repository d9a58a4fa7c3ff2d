#include "cursor.h"

/* The rows that stay in sight beyond the cursor. */
enum { MARGIN = 2 };
/* In a view without stops. If some come, the mark is then brought to the middle. */
#define NO_CURSOR (NOT_FOUND / 2)

struct topic cursor_topic(const struct browser *browser, size_t row)
{
	return row < browser->rows.len ? browser->rows.at[row].line->topic
				       : (struct topic){ TOPIC_NONE };
}

static bool is_stop(const struct browser *browser, size_t row)
{
	return cursor_topic(browser, row).kind != TOPIC_NONE;
}

/* The first stop from that row on, upward for -1; or NOT_FOUND. */
static size_t stop_from(const struct browser *browser, size_t row, int direction)
{
	for (; row < browser->rows.len; row += (size_t)direction)
		if (is_stop(browser, row))
			return row;
	return NOT_FOUND;
}

static size_t minus(size_t from, size_t amount)
{
	return from - MIN(from, amount);
}

static void scroll_to(struct browser *browser, size_t top)
{
	browser->place.top = MIN(top, minus(browser->rows.len, browser->height));
}

static void mark_row(struct browser *browser, size_t row)
{
	struct place *place = &browser->place;

	place->cursor = row;
	place->mark = cursor_topic(browser, row);
	place->depth = browser->rows.at[row].depth;
}

static bool is_in_sight(const struct browser *browser, size_t row)
{
	return row >= browser->place.top && row - browser->place.top < browser->height;
}

static void move_to_row(struct browser *browser, size_t row)
{
	size_t margin = MIN(MARGIN, minus(browser->height, 1) / 2);

	mark_row(browser, row);
	scroll_to(browser, MIN(MAX(browser->place.top, minus(row + margin + 1, browser->height)),
			       minus(row, margin)));
}

/* A far move shows what surrounds the row. */
static void jump_to_row(struct browser *browser, size_t row)
{
	if (!is_in_sight(browser, row))
		scroll_to(browser, minus(row, browser->height / 2));
	move_to_row(browser, row);
}

void cursor_put(struct browser *browser, size_t row)
{
	size_t stop = stop_from(browser, MIN(row, browser->rows.len - 1), -1);

	stop = stop == NOT_FOUND ? stop_from(browser, 0, 1) : stop;
	if (stop != NOT_FOUND)
		move_to_row(browser, stop);
}

void cursor_step(struct browser *browser, long stops)
{
	int direction = stops > 0 ? 1 : -1;

	for (; stops; stops -= direction) {
		size_t next =
			stop_from(browser, browser->place.cursor + (size_t)direction, direction);

		if (next != NOT_FOUND && is_stop(browser, browser->place.cursor))
			move_to_row(browser, next);
		else
			scroll_to(browser, direction > 0 ? browser->place.top + 1
							 : minus(browser->place.top, 1));
	}
}

void cursor_scroll(struct browser *browser, long rows)
{
	size_t distance = (size_t)labs(rows), cursor = browser->place.cursor,
	       top = rows > 0 ? browser->place.top + distance : minus(browser->place.top, distance);

	cursor_put(browser, rows > 0 ? cursor + distance : minus(cursor, distance));
	scroll_to(browser, top);
}

/* How well a row stands for the mark: 0 for not at all. */
static int likeness(const struct topic *row, const struct topic *mark)
{
	bool on_line = row->line == mark->line && (row->file == mark->file || row->line == NONE);

	if (mark->vaddr && row->vaddr == mark->vaddr &&
	    (row->kind == mark->kind || mark->kind == TOPIC_LOOP))
		return 3;
	if (row->kind == mark->kind && on_line && row->func == mark->func && !mark->vaddr)
		return 2;
	return on_line && mark->kind && row->kind != TOPIC_CALL && row->kind != TOPIC_MORE;
}

/* The row most like the mark; among equals the costliest, and then the first. */
static size_t best_row(const struct browser *browser)
{
	const struct place *place = &browser->place;
	size_t best = NOT_FOUND;
	int best_likeness = -1;

	for (size_t row = 0; row < browser->rows.len; row++) {
		struct topic topic = cursor_topic(browser, row);
		int like = likeness(&topic, &place->mark);
		bool ranks = place->mode != MODE_TABLE && (like || topic.kind != TOPIC_CALL);

		if (!topic.kind || browser->rows.at[row].depth != place->depth ||
		    like < best_likeness)
			continue;
		if (like > best_likeness || (like > 1 && row == place->cursor) ||
		    (ranks && (like < 2 || best != place->cursor) &&
		     topic.period > cursor_topic(browser, best).period)) {
			best = row;
			best_likeness = like;
		}
	}
	return best;
}

void cursor_settle(struct browser *browser)
{
	struct place *place = &browser->place;
	size_t row = best_row(browser);

	if (row == NOT_FOUND) {
		scroll_to(browser, place->top == NOT_FOUND ? 0 : place->top);
		place->cursor = NO_CURSOR;
		return;
	}
	if (place->cursor == NOT_FOUND && row - place->top < 2 * browser->height)
		move_to_row(browser, row);
	else if (row == place->cursor && place->top != NOT_FOUND)
		scroll_to(browser, place->top);
	else if (place->top == NOT_FOUND || !is_in_sight(browser, place->cursor))
		scroll_to(browser, minus(row, browser->height / 2));
	else
		scroll_to(browser, minus(row, place->cursor - place->top));
	mark_row(browser, row);
	if (!is_in_sight(browser, row))
		jump_to_row(browser, row);
}

/* Whether one row comes before another in order of cost. */
static bool is_hotter(const struct browser *browser, size_t row, size_t other)
{
	uint64_t period = cursor_topic(browser, row).period,
		 other_period = cursor_topic(browser, other).period;

	return period != other_period ? period > other_period : row < other;
}

static bool is_ranked(const struct browser *browser, size_t row)
{
	struct topic topic = cursor_topic(browser, row);

	return topic.period && browser->rows.at[row].depth == browser->place.depth &&
	       (browser->place.mode != MODE_SOURCE || topic.kind == TOPIC_LINE);
}

void cursor_rank(struct browser *browser, int direction)
{
	size_t from = browser->place.cursor, next = NOT_FOUND, first = NOT_FOUND;
	bool down = direction > 0;

	/* From a call, go on as from its line. */
	while (from && browser->place.mode == MODE_SOURCE &&
	       cursor_topic(browser, from).kind == TOPIC_CALL)
		from--;
	for (size_t row = 0; row < browser->rows.len; row++) {
		if (!is_ranked(browser, row))
			continue;
		if (first == NOT_FOUND || is_hotter(browser, row, first) == down)
			first = row;
		if (row != from && is_hotter(browser, from, row) == down &&
		    (next == NOT_FOUND || is_hotter(browser, row, next) == down))
			next = row;
	}
	if (first != NOT_FOUND)
		jump_to_row(browser, next == NOT_FOUND ? first : next);
}

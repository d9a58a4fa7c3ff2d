#include "moves.h"

#include "common/cost/by_address.h"
#include "cursor.h"
#include "editor.h"
#include "tabs.h"

/* Older places are forgotten, all but the first. */
enum { HISTORY_MAX = 100 };

static void go(struct browser *browser, const struct place *next)
{
	if (browser->history.len == HISTORY_MAX)
		memmove(browser->history.at + 1, browser->history.at + 2,
			(--browser->history.len - 1) * sizeof(*next));
	vec_add(&browser->history, browser->place);
	browser->place = *next;
	browser->is_stale = true;
}

void move_back(struct browser *browser)
{
	if (browser->history.len) {
		browser->place = browser->history.at[--browser->history.len];
	} else {
		browser->message =
			*browser->place.filter ? NULL : "This is the first screen; q leaves.";
		*browser->place.filter = '\0';
	}
	browser->is_stale = true;
}

/* The same place in another view, which brings its mark into sight. */
static struct place in_mode(const struct browser *browser, enum mode mode)
{
	struct place next = browser->place;

	next.mode = mode;
	next.top = NOT_FOUND;
	next.cursor = 0;
	*next.filter = '\0';
	return next;
}

static struct topic line_topic(const char *file, uint64_t line)
{
	return (struct topic){ TOPIC_LINE, file, line };
}

/* The function whose line costs most there. A lambda shares lines with the one around it. */
static const struct func *holder_of(const struct profile *profile, const struct topic *topic)
{
	const struct byspot *best = NULL;

	if (topic->holder && topic->kind != TOPIC_LOOP)
		return topic->holder;
	vec_each_ptr(spot, &profile->byspot)
		if (spot->func && spot->file == topic->file && spot->line == topic->line &&
		    topic->line != NONE &&
		    (!best || spot->cost.total.period > best->cost.total.period))
			best = spot;
	return best ? best->func : topic->holder;
}

/* False for what --dso leaves out, which is none of the profile's functions. */
static bool add_step(struct browser *browser, struct place *next, const char *file, uint64_t line,
		     const struct func *func)
{
	if (!func || func->key.index >= browser->profile.funcs.len) {
		browser->message = "There is no function behind this row.";
		return false;
	}
	if (next->route.len == ROUTE_STEPS_MAX) {
		browser->message =
			"No more calls can be open at once; c lists this function's callers.";
		return false;
	}
	next->depth = next->route.len++;
	next->route.at[next->depth] =
		(struct step){ line == NONE ? NULL : file, line, func->definition };
	return true;
}

static bool start_route(struct browser *browser, struct place *next, const struct func *func)
{
	next->route.len = 0;
	return add_step(browser, next, NULL, NONE, func);
}

static bool has_route(const struct place *place)
{
	return place->mode == MODE_SOURCE || place->mode == MODE_ASSEMBLY;
}

/* The function and the line that the cursor stands for. False after a message. */
static bool find_marked(struct browser *browser, struct place *next)
{
	struct topic topic = cursor_topic(browser, browser->place.cursor);
	bool is_function = topic.kind == TOPIC_FUNCTION;

	if (browser->is_diff) {
		browser->message = "A diff shows source only for one function: add --focus "
				   "FUNCTION. E edits this line.";
		return false;
	}
	if (has_route(&browser->place)) {
		topic = topic.kind && topic.file               ? topic
			: browser->place.mode == MODE_ASSEMBLY ? browser->place.opened
							       : topic;
		next->mark = line_topic(topic.file, topic.line);
		return true;
	}
	if (topic.kind < TOPIC_LINE) {
		browser->message = "There is nothing to open here.";
		return false;
	}
	next->mark =
		is_function ? (struct topic){ TOPIC_NONE } : line_topic(topic.file, topic.line);
	return start_route(browser, next,
			   is_function ? topic.func : holder_of(&browser->profile, &topic));
}

void move_to_source(struct browser *browser)
{
	struct place next = in_mode(browser, MODE_SOURCE);

	if (browser->place.mode != MODE_SOURCE && find_marked(browser, &next))
		go(browser, &next);
}

void move_to_assembly(struct browser *browser)
{
	struct place next = in_mode(browser, MODE_ASSEMBLY);
	struct topic topic = cursor_topic(browser, browser->place.cursor);

	if (browser->place.mode == MODE_ASSEMBLY || !find_marked(browser, &next))
		return;
	next.opened = next.mark = topic.kind == TOPIC_LOOP ? topic : next.mark;
	go(browser, &next);
}

void move_to_callers(struct browser *browser)
{
	struct place next = in_mode(browser, MODE_CALLERS);
	struct topic topic = cursor_topic(browser, browser->place.cursor);

	if (!find_marked(browser, &next) ||
	    !start_route(browser, &next,
			 topic.kind == TOPIC_CALL ? topic.func : place_function(&next)))
		return;
	next.mark.kind = TOPIC_NONE;
	go(browser, &next);
}

/* The call stays where it is on the screen, unless its hottest line lies too far below. */
static void toggle_call(struct browser *browser, const struct topic *call)
{
	struct place next = browser->place;
	const struct step *open = &next.route.at[MIN(next.depth + 1, ROUTE_STEPS_MAX - 1)];
	bool closes = next.depth + 1 < next.route.len && open->func == call->func &&
		      open->line == call->line;

	next.route.len = next.depth + 1;
	if (!closes && !add_step(browser, &next, call->file, call->line, call->func))
		return;
	next.mark = closes ? *call : (struct topic){ TOPIC_NONE };
	next.cursor = closes ? next.cursor : NOT_FOUND;
	go(browser, &next);
}

/* A line opens its costliest call; one that spends its time itself, its instructions. */
static void open_in_source(struct browser *browser)
{
	size_t row = browser->place.cursor;
	struct topic marked = cursor_topic(browser, row), call = marked;

	while (call.kind != TOPIC_CALL && row < browser->rows.len &&
	       (row == browser->place.cursor || !call.kind))
		call = cursor_topic(browser, ++row);
	if (call.kind == TOPIC_CALL && browser->rows.at[row].depth == browser->place.depth &&
	    call_is_much_of(call.period, marked.period))
		toggle_call(browser, &call);
	else
		move_to_assembly(browser);
}

static void show_address(struct browser *browser, uint64_t vaddr)
{
	struct place next = browser->place;

	next.mark = (struct topic){ TOPIC_INSTRUCTION, .line = NONE, .vaddr = vaddr };
	next.opened.vaddr = vaddr;
	next.opened.holder = browser->code.body.func;
	*next.filter = '\0';
	go(browser, &next);
}

/* Opens the calls that lead to the instruction's own line, or on to what it calls. */
static bool follow_samples(struct browser *browser, struct place *next, uint64_t vaddr,
			   bool to_callee)
{
	struct level *level = browser_level(browser, next->depth);
	struct trace trace =
		by_address_trace(&level->zoom, level->event, browser->code.of_addr.at,
				 (uint32_t)code_find(&browser->code, vaddr), to_callee);
	const struct loc *const *frames = trace.frames;

	if (!trace.len)
		return false;
	next->route.len = next->depth + 1;
	for (size_t at = 1; at < trace.len; at++)
		if (!add_step(browser, next, frames[at - 1]->file, frames[at - 1]->line,
			      frames[at]->func))
			return false;
	next->opened = next->mark =
		to_callee ? (struct topic){ TOPIC_NONE }
			  : line_topic(frames[trace.len - 1]->file, frames[trace.len - 1]->line);
	return true;
}

static void follow_instruction(struct browser *browser, uint64_t vaddr)
{
	const struct code *code = &browser->code;
	const struct insn *insn = code->body.code.at[code_find(code, vaddr)].insn;
	struct place next = in_mode(browser, MODE_ASSEMBLY);

	if (!insn->callee &&
	    code->body.code.at[code_find(code, insn->target)].insn->vaddr == insn->target)
		show_address(browser, insn->target);
	else if (follow_samples(browser, &next, vaddr, true))
		go(browser, &next);
	else
		browser->message =
			text_or(browser->message,
				"This is no jump within the function, and no sampled call.");
}

void move_to_origin(struct browser *browser)
{
	struct topic topic = cursor_topic(browser, browser->place.cursor);
	struct place next = in_mode(browser, MODE_SOURCE);

	if (topic.kind == TOPIC_INSTRUCTION && follow_samples(browser, &next, topic.vaddr, false))
		go(browser, &next);
	else
		browser->message =
			text_or(browser->message, "i needs an instruction that has samples.");
}

static void show_small_calls(struct browser *browser)
{
	struct place next = browser->place;
	size_t above = next.cursor;

	while (above && cursor_topic(browser, above).kind < TOPIC_LINE)
		above--;
	next.mark = cursor_topic(browser, above);
	next.shows_small = true;
	go(browser, &next);
}

void move_open(struct browser *browser)
{
	struct topic topic = cursor_topic(browser, browser->place.cursor);
	enum mode mode = browser->place.mode;

	if (mode == MODE_SOURCE)
		open_in_source(browser);
	else if (mode == MODE_KEYS)
		move_back(browser);
	else if (topic.range)
		browser->message = editor_browse_range(
			&browser->profile, browser->disassembler.stream.fd, topic.range);
	else if (topic.kind == TOPIC_INSTRUCTION)
		follow_instruction(browser, topic.vaddr);
	else if (topic.kind == TOPIC_MORE && mode == MODE_ASSEMBLY)
		show_address(browser, topic.vaddr);
	else if (topic.kind == TOPIC_MORE)
		show_small_calls(browser);
	else if (topic.kind == TOPIC_LOOP)
		move_to_assembly(browser);
	else
		move_to_source(browser);
}

void move_up(struct browser *browser)
{
	struct place next = in_mode(browser, browser->place.mode);
	const struct step *step = &browser->place.route.at[next.depth];

	if (!has_route(&next) || !next.depth) {
		move_to_callers(browser);
		return;
	}
	next.route.len = next.depth--;
	next.opened = next.mark = line_topic(step->file, step->line);
	go(browser, &next);
}

/* As it was left. */
void move_to_overview(struct browser *browser)
{
	for (size_t i = browser->history.len; browser->place.mode != MODE_TABLE && i--;) {
		struct place next = browser->history.at[i];

		if (next.mode == MODE_TABLE) {
			next.event = browser->place.event;
			go(browser, &next);
		}
	}
}

void move_to_keys(struct browser *browser)
{
	struct place next = in_mode(browser, MODE_KEYS);

	if (browser->place.mode == MODE_KEYS)
		move_back(browser);
	else
		go(browser, &next);
}

void move_to_next_event(struct browser *browser)
{
	struct place next = browser->place;

	next.event = (next.event + 1) % browser_event_count(browser);
	if (browser_event_count(browser) > 1)
		go(browser, &next);
	else
		browser->message = "The stream has only this event.";
}

void move_to_next_tab(struct browser *browser, int direction)
{
	struct place *place = &browser->place;

	if (place->mode != MODE_TABLE) {
		move_to_overview(browser);
		return;
	}
	do
		place->tab = (enum tab)(((int)place->tab + TABS + direction) % TABS);
	while (!tab_exists(browser, place->tab));
	place->mark.kind = TOPIC_NONE;
	place->top = NOT_FOUND;
	browser->is_stale = true;
}

void move_to_other_shares(struct browser *browser)
{
	browser->place.of_whole = !browser->place.of_whole;
	browser->is_stale = true;
	if (!has_route(&browser->place))
		browser->message =
			browser->place.of_whole
				? "Source and instructions will show shares of the whole."
				: "Source and instructions will show shares of their function.";
}

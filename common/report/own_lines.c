#include "common/report/own_lines.h"

#include "common/cost/shown.h"
#include "common/cost/via.h"
#include "common/report/shorten.h"
#include "common/report/units.h"

/* In percent of the line, or of the call. */
#define CALL_SHOWN_MIN 15.0
#define CALL_IS_LINE_MIN 90.0
#define END_SHOWN_MIN 25.0
#define END_IS_MOST_MIN 50.0
enum { NAME_ROOM_MAX = 60, NAME_ROOM_MIN = 20, NAME_ROOM_STEP = 10 };

/* The byvia rows that read alike, summed: a callee with an end, or with all its ends. */
struct part {
	uint32_t line; /* an index */
	struct library_call call;
};

struct gatherer {
	struct own_lines lines;
	struct table line_keys, callee_keys, end_keys;
	VEC(struct part) callees;
	VEC(uint64_t) ends;
};

static uint32_t line_index(struct gatherer *gatherer, const char *file, uint64_t line)
{
	const uint64_t key[] = { pointer_key(file), line };
	uint32_t index = table_intern(&gatherer->line_keys, key, sizeof(key));

	if (index == gatherer->lines.len)
		vec_add(&gatherer->lines, (struct own_line){ file, line, NONE });
	return index;
}

const char *library_end_name(const struct func *end)
{
	if (end->owner != OWNER_KERNEL || dso_names_time(end->dso))
		return shown_name(end);
	return text_or(system_call_name(end), intern_text("the kernel"));
}

const char *wait_name(const struct bypool *row)
{
	if (row->state == STATE_RUNNABLE)
		return intern_text("for a CPU");
	return row->end ? library_end_name(row->end) : intern_text("");
}

static void add_end(struct gatherer *gatherer, uint32_t callee, const char *end, uint64_t period)
{
	const uint64_t key[] = { callee, pointer_key(end) };
	uint32_t index = table_intern(&gatherer->end_keys, key, sizeof(key));
	struct library_call *call = &gatherer->callees.at[callee].call;

	vec_extend(&gatherer->ends, index + 1);
	gatherer->ends.at[index] += period;
	if (gatherer->ends.at[index] > call->end_period) {
		call->end = end == call->callee ? NULL : end;
		call->end_period = gatherer->ends.at[index];
	}
}

static uint32_t add_call(struct gatherer *gatherer, uint32_t line, const char *callee,
			 uint64_t period)
{
	const uint64_t key[] = { line, pointer_key(callee) };
	uint32_t index = table_intern(&gatherer->callee_keys, key, sizeof(key));

	if (index == gatherer->callees.len)
		vec_add(&gatherer->callees, (struct part){ line, { callee } });
	gatherer->callees.at[index].call.period += period;
	return index;
}

static void add_via(struct gatherer *gatherer, const struct byvia *via)
{
	uint32_t line = line_index(gatherer, via->file, via->line), index;
	const struct func *callee = via->file ? via->callee : via->end;

	if (gatherer->lines.at[line].column == NONE)
		gatherer->lines.at[line].column = via->column;
	if (!callee)
		return;
	if (callee->owner == OWNER_IDLE) {
		gatherer->lines.at[line].period -=
			MIN(gatherer->lines.at[line].period, via->cost.self.period);
		return;
	}
	index = add_call(gatherer, line, shown_name(callee), via->cost.self.period);
	if (via->end)
		add_end(gatherer, index, library_end_name(via->end), via->cost.self.period);
}

static int by_call_cost(const void *left, const void *right)
{
	const struct library_call *a = &((const struct part *)left)->call,
				  *b = &((const struct part *)right)->call;

	return a->period != b->period ? ORDER(b->period, a->period) : strcmp(a->callee, b->callee);
}

static void keep_largest_calls(struct gatherer *gatherer)
{
	vec_sort(&gatherer->callees, by_call_cost);
	vec_each(part, &gatherer->callees) {
		struct own_line *line = &gatherer->lines.at[part->line];
		size_t used = 0;

		while (used < OWN_LINE_CALLS && line->calls[used].callee)
			used++;
		if (used < OWN_LINE_CALLS &&
		    percent(part->call.period, line->period) >= CALL_SHOWN_MIN)
			line->calls[used] = part->call;
	}
}

static int by_line_cost(const void *left, const void *right)
{
	const struct own_line *a = left, *b = right;
	int order = ORDER(b->period, a->period);

	order = order ? order : text_order(a->file, b->file);
	return order ? order : ORDER(a->line, b->line);
}

static void add_all(struct gatherer *gatherer, const struct profile *profile,
		    const struct event *event)
{
	vec_each_ptr(row, &profile->byown) {
		uint32_t index = row->cost.event == event && row->cost.self.period
					 ? line_index(gatherer, row->file, row->line)
					 : NO_INDEX;

		if (index != NO_INDEX)
			gatherer->lines.at[index].period += row->cost.self.period;
	}
	vec_each_ptr(via, &profile->byvia)
		if (via->cost.event == event && via->cost.self.period)
			add_via(gatherer, via);
}

/* Threads that only wait are left out, or their sum would bury the rest. Waits stand for calls. */
static void add_busy_pools(struct gatherer *gatherer, const struct profile *profile,
			   const struct event *event)
{
	vec_each_ptr(row, &profile->bypool) {
		uint32_t line;

		if (row->cost.event != event || row->pool->role == POOL_WAITING)
			continue;
		line = line_index(gatherer, row->file, row->line);
		gatherer->lines.at[line].period += row->cost.self.period;
		if (row->state != STATE_RUNNING)
			add_call(gatherer, line,
				 intern_printf("waiting %s%s",
					       row->state == STATE_BLOCKED ? "in " : "",
					       wait_name(row)),
				 row->cost.self.period);
	}
}

struct own_lines own_lines_gather(const struct profile *profile, const struct event *event,
				  struct own_line *unowned)
{
	struct gatherer gatherer = { 0 };
	struct own_lines *lines = &gatherer.lines;

	line_index(&gatherer, NULL, NONE);
	(event_has_waits(event) && profile->bypool.len ? add_busy_pools : add_all)(&gatherer,
										   profile, event);
	keep_largest_calls(&gatherer);
	*unowned = lines->at[0];
	lines->at[0] = lines->at[--lines->len];
	vec_sort(lines, by_line_cost);
	table_release(&gatherer.line_keys);
	table_release(&gatherer.callee_keys);
	table_release(&gatherer.end_keys);
	vec_release(&gatherer.callees);
	vec_release(&gatherer.ends);
	return gatherer.lines;
}

const char *library_call_ending(const struct library_call *call, uint64_t whole, size_t name_room)
{
	double share = percent(call->end_period, call->period);

	if (!call->end || share < END_SHOWN_MIN)
		return "";
	return intern_printf(", %s in %s (%s)", share >= END_IS_MOST_MIN ? "mostly" : "partly",
			     shorten_name(call->end, name_room),
			     units_share(call->end_period, whole));
}

static const char *call_phrase(const struct own_line *line, const struct library_call *call,
			       uint64_t whole, size_t name_room)
{
	struct buf text = { 0 };

	buf_text(&text, shorten_name(call->callee, name_room));
	if (percent(call->period, line->period) < CALL_IS_LINE_MIN)
		buf_printf(&text, " (%s)", units_share(call->period, whole));
	buf_text(&text, library_call_ending(call, whole, name_room));
	return intern_buf(&text);
}

const char *own_line_calls(const struct own_line *line, uint64_t whole, size_t room)
{
	size_t name_room = NAME_ROOM_MAX;
	const char *text, *longer;

	if (!line->calls[0].callee)
		return "";
	while (strlen(text = call_phrase(line, &line->calls[0], whole, name_room)) > room &&
	       name_room > NAME_ROOM_MIN)
		name_room -= NAME_ROOM_STEP;
	for (size_t i = 1; i < OWN_LINE_CALLS && line->calls[i].callee; i++) {
		longer = intern_printf("%s; %s", text,
				       call_phrase(line, &line->calls[i], whole, name_room));
		text = strlen(longer) <= room ? longer : text;
	}
	return text;
}

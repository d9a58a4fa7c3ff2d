#include "common/text/calls.h"

#include "common/cost/shown.h"

enum { CALLEES_SHOWN = 5 };

static int by_heat(const void *left, const void *right)
{
	const struct call *a = left, *b = right;
	int order = ORDER(b->heat, a->heat);

	order = order ? order : strcmp(a->row->callee_name, b->row->callee_name);
	order = order ? order : strcmp(a->row->caller_name, b->row->caller_name);
	return order ? order : ORDER(a->row->line, b->row->line);
}

static void add_call(const struct report *report, struct calls *calls, struct table *keys,
		     const struct bycall *row)
{
	const uint64_t key[] = { pointer_key(row->file), row->line, pointer_key(row->caller),
				 pointer_key(row->callee),
				 report->profile->edges.len ? 0 : row->how };
	size_t column = report_column(report, row->cost.event);
	struct call *call;
	uint32_t index;

	if (column == EVENT_COLUMNS_MAX)
		return;
	index = table_intern(keys, key, sizeof(key));
	vec_extend(calls, index + 1);
	call = &calls->at[index];
	call->row = row;
	call->costs[column] = &row->cost;
	call->heat = MAX(call->heat, percent(row->cost.total.period, report->wholes[column]));
}

/* In a stream that is too old to have edge rows, the bycall rows stand in for every role. */
struct calls gather_calls(const struct report *report, enum edge_role role)
{
	struct calls calls = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(edge, &report->profile->edges)
		if (edge->role == role)
			add_call(report, &calls, &keys, &edge->call);
	for (size_t i = 0; !report->profile->edges.len && i < report->profile->bycall.len; i++)
		add_call(report, &calls, &keys, report->profile->bycall.at[i]);
	table_release(&keys);
	vec_sort(&calls, by_heat);
	return calls;
}

static void put_how(struct report *report, const struct bycall *row)
{
	const char *missing = row->through;

	if (!missing) {
		put(&report->screen, DIM, row->how == CALL_INLINED ? " inlined" : " called");
		return;
	}
	/* Frame pointers also skip the caller of a function that has not set one up. */
	put_wrapped(&report->screen, DIM,
		    intern_printf(" through %s (tail call%s)",
				  shorten_name(shown_row_name(NULL, missing), CALL_NAME_ROOM),
				  text_is(profile_meta(report->profile, "stacks"), "fp")
					  ? " or lost frame"
					  : ""));
}

/* The share follows the name, so that the columns on the left hold only the lines' own figures. */
void write_callee(struct report *report, const struct call *call, size_t indent)
{
	struct screen *screen = &report->screen;
	size_t figures = report->columns * SHARE_WIDTH + strlen(" inlined");

	screen->topic = (struct topic){ TOPIC_CALL,        call->row->file,
					call->row->line,   call->row->cost.total.period,
					call->row->caller, call->row->callee };
	move_to(screen, indent);
	put(screen, DIM, screen->unicode ? "\u21b3 " : "-> ");
	put(screen, CALLEE,
	    shorten_name(
		    shown_row_name(call->row->callee, call->row->callee_name),
		    MIN(room_left(screen) - MIN(room_left(screen) / 2, figures), CALL_NAME_ROOM)));
	for (size_t i = 0; i < report->columns; i++) {
		double share = percent(call->costs[i] ? call->costs[i]->total.period : 0,
				       report->wholes[i]);

		put_format(screen, PLAIN, " %s%.2f%%", share > 0 && share < 0.005 ? "<" : "",
			   share > 0 ? MAX(share, 0.01) : 0);
	}
	put_how(report, call->row);
	end_line(screen);
}

/* In a browser a small call is still a way deeper, unless it is little of its line too. */
static bool is_listed(const struct report *report, const struct text_line *line,
		      const struct call *call, size_t shown)
{
	if (report->top != ALL_ROWS)
		return call->heat >= CALL_SHOWN_MIN && shown < CALLEES_SHOWN;
	return call->heat >= CALL_SHOWN_MIN ||
	       call_is_much_of(call->row->cost.total.period, line->costs[0]->total.period);
}

void write_callees(struct report *report, const struct text_line *line, const struct func *caller,
		   size_t text_column)
{
	struct str text = text_bytes(line->text);
	size_t indent = text_width(intern(str_first(text, text.len - str_trim_start(text).len))),
	       shown = 0;

	for (size_t i = 0;
	     i < report->calls->len && is_listed(report, line, &report->calls->at[i], shown); i++) {
		const struct call *call = &report->calls->at[i];

		if (call->row->file == line->file && call->row->line == line->number &&
		    (!caller || call->row->caller->definition == caller->definition)) {
			write_callee(report, call, text_column + MIN(indent, 16) + 2);
			shown++;
		}
	}
}

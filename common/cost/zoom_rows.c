#include "common/cost/zoom_rows.h"

#include "common/cost/shown.h"

/* One row in the making. */
struct entry {
	enum row_kind kind;
	unsigned role;
	const struct loc *frame, *callee; /* one of the frames that count for the row */
	bool called;                      /* at least once, rather than only inlined */
	struct sum sum;
};

/* The entries that a frame last counted for, as index + 1. Looking them up was most of the work. */
struct shortcut {
	bool is_skipped;
	uint32_t inside, edge;
	const struct func *callee; /* of the edge */
};

struct counter {
	const struct callpath *path;
	const bool *funcs; /* that the path ends in; NULL if it ends in a line */
	GROUPS(struct entry) entries;
	struct shortcut *shortcuts; /* by loc */
	struct amount amount;       /* of the stack at hand */
	uint32_t stamp;
};

/* The row with this key. `place` is a file, or a definition for what has no line. */
static struct entry *entry_for(struct counter *counter, struct entry fresh, const void *place,
			       uint64_t line, const void *caller)
{
	const struct func *callee = fresh.callee ? fresh.callee->func->definition : NULL;

	return group_of(&counter->entries,
			KEY(pair_key(fresh.kind, fresh.role), place, line, caller, callee),
			fresh.kind, fresh.role, fresh.frame, fresh.callee);
}

static void count(struct counter *counter, struct entry *entry, size_t at)
{
	sum_count(&entry->sum, counter->stamp, callpath_position(counter->path, at),
		  counter->amount);
}

static const void *holder_without_line(const struct loc *frame)
{
	return frame->line == NONE ? frame->func->definition : NULL;
}

static bool is_seen(const struct loc *frame)
{
	return !frame->addr->dso->left_out;
}

#define LINE_KEY(frame) KEY((frame)->file, (frame)->line, holder_without_line(frame))

/* A line's cost is that of all its frames, so if one of them is wanted, none is skipped. */
static struct shortcut *
make_shortcuts(const struct profile *profile,
	       bool (*is_wanted)(const void *context, const struct loc *frame), const void *context)
{
	struct shortcut *shortcuts = allocate(profile->locs.len, sizeof(*shortcuts));
	struct table lines = { 0 };

	if (!is_wanted)
		return shortcuts;
	vec_each_ptr(loc, &profile->locs)
		if (is_wanted(context, loc))
			table_add(&lines, LINE_KEY(loc));
	vec_each_ptr(loc, &profile->locs)
		shortcuts[loc->index].is_skipped = table_find(&lines, LINE_KEY(loc)) == NO_INDEX;
	table_release(&lines);
	return shortcuts;
}

static uint32_t number_of(const struct counter *counter, const struct entry *entry)
{
	return (uint32_t)(entry - counter->entries.at) + 1;
}

static void count_inside(struct counter *counter, size_t at, struct shortcut *shortcut)
{
	const struct loc *frame = counter->path->frames.at[at];

	if (!is_seen(frame))
		return;
	if (!shortcut->inside)
		shortcut->inside = number_of(
			counter, entry_for(counter, (struct entry){ ROW_INSIDE, 0, frame },
					   frame->file, frame->line, holder_without_line(frame)));
	count(counter, &counter->entries.at[shortcut->inside - 1], at);
}

/* The call that reached the frame. `shortcut` is the caller's, for this role. */
static void count_edge(struct counter *counter, enum edge_role role, size_t at,
		       struct shortcut *shortcut)
{
	const struct loc *callee = counter->path->frames.at[at],
			 *caller = counter->path->frames.at[at - 1];
	struct entry *entry;

	if (!is_seen(caller) || !is_seen(callee))
		return;
	if (shortcut->callee != callee->func)
		shortcut->edge = number_of(
			counter,
			entry_for(counter, (struct entry){ ROW_EDGE, role, caller, callee },
				  caller->file, caller->line,
				  role == EDGE_INTO ? caller->func->definition
						    : holder_without_line(caller)));
	shortcut->callee = callee->func;
	entry = &counter->entries.at[shortcut->edge - 1];
	entry->called |= !callee->outer;
	if (caller->func->definition->key.index < entry->frame->func->definition->key.index)
		entry->frame = caller;
	count(counter, entry, at);
}

static bool same_line(const struct loc *a, const struct loc *b)
{
	return a->file == b->file && a->line == b->line;
}

/* Template arguments in the focus can pick some members of a definition. */
static bool same_function(const struct counter *counter, const struct loc *a, const struct loc *b)
{
	return a->func->definition == b->func->definition &&
	       (!counter->funcs || counter->funcs[a->func->key.index]);
}

static void count_focus(struct counter *counter, enum focus_role role, size_t matched)
{
	const struct callpath *path = counter->path;
	const struct loc *frame = path->frames.at[matched];
	struct entry *entry = entry_for(counter, (struct entry){ ROW_FOCUS, role, frame },
					frame->func->definition, 0, NULL);
	size_t at = path->frames.len - 1;

	if (text_order(frame->func->name, entry->frame->func->name) < 0)
		entry->frame = frame;
	/* Under recursion the innermost frame can be a later call of the same function. */
	while (role == FOCUS_HOLDER ? !same_line(path->frames.at[at], frame)
				    : !same_function(counter, path->frames.at[at], frame))
		at--;
	count(counter, entry, at);
}

/* A path that ends in a line opens that line's callees, so their listings start one frame on. */
static void count_stack(struct counter *counter, size_t matched)
{
	bool ends_in_line = !counter->funcs;
	const struct loc *const *frames = counter->path->frames.at;
	size_t depth = counter->path->frames.len, listed = matched + ends_in_line;

	count_focus(counter, ends_in_line ? FOCUS_HOLDER : FOCUS_FUNCTION, matched);
	if (ends_in_line && listed < depth)
		count_focus(counter, FOCUS_CALLEE, listed);
	for (size_t at = depth; at--;) {
		struct shortcut *shortcut = &counter->shortcuts[frames[at]->index];

		if (at >= listed && !shortcut->is_skipped) {
			if (at + 1 < depth)
				count_edge(counter, EDGE_INSIDE, at + 1, shortcut);
			count_inside(counter, at, shortcut);
		}
		if (ends_in_line && at > matched && same_line(frames[at - 1], frames[matched]))
			count_edge(counter, EDGE_FROM, at, &(struct shortcut){ 0 });
		if (at && same_function(counter, frames[at], frames[matched]))
			count_edge(counter, EDGE_INTO, at, &(struct shortcut){ 0 });
	}
}

static struct focus focus_row(const struct entry *entry, struct cost cost)
{
	const struct loc *frame = entry->frame;
	bool is_line = entry->role == FOCUS_HOLDER;

	return (struct focus){ cost,
			       entry->role,
			       frame->func->name,
			       is_line ? frame->file : frame->func->file,
			       is_line ? frame->line : frame->func->line,
			       frame->func };
}

static struct edge edge_row(const struct entry *entry, struct cost cost)
{
	const struct func *caller = entry->frame->func->definition,
			  *callee = entry->callee->func->definition;

	return (struct edge){ { cost, entry->frame->file, entry->frame->line,
				definition_column(caller), definition_column(callee),
				entry->called ? CALL_CALLED : CALL_INLINED, caller, callee,
				called_through(entry->frame, entry->callee) },
			      entry->role };
}

static void put_entry(const struct entry *entry, const struct event *event, struct row_sink sink)
{
	const struct cost cost = sum_cost(&entry->sum, event);

	if (entry->kind == ROW_FOCUS) {
		const struct focus row = focus_row(entry, cost);

		sink_put(sink, ROW_FOCUS, &row);
	} else if (entry->kind == ROW_EDGE) {
		const struct edge row = edge_row(entry, cost);

		sink_put(sink, ROW_EDGE, &row);
	} else {
		sink_put(sink, ROW_INSIDE,
			 &(struct inside){ cost, entry->frame->file, entry->frame->line,
					   holder_without_line(entry->frame) });
	}
}

static const struct loc *last_frame(const struct entry *entry)
{
	return entry->callee ? entry->callee : entry->frame;
}

void zoom_rows_put(struct zoom *zoom, const struct event *event,
		   bool (*is_wanted)(const void *context, const struct loc *frame),
		   struct row_sink sink)
{
	struct counter counter = { &zoom->path, zoom->last.funcs };

	if (!zoom_has_path(zoom))
		return;
	counter.shortcuts = make_shortcuts(zoom->profile, is_wanted, sink.context);
	weight_each(weight, zoom->profile, event) {
		if (!zoom_counts(zoom, weight, event))
			continue;
		callpath_expand(&zoom->path, weight->stack);
		counter.amount = weight->amount;
		counter.stamp++;
		count_stack(&counter, zoom_matched(zoom, weight->stack));
	}
	/* Ties keep their order, so the first ranking decides among the calls of one line. */
	vec_rank(entry, &counter.entries, last_frame(entry)->func->name, last_frame(entry)->file,
		 last_frame(entry)->line);
	vec_rank(entry, &counter.entries, pair_key(entry->kind, entry->role),
		 MOST(entry->sum.total.period), entry->frame->func->name, entry->frame->file,
		 entry->frame->line);
	vec_each(entry, &counter.entries)
		put_entry(entry, event, sink);
	groups_release(&counter.entries);
	dispose(counter.shortcuts);
}

#include "common/cost/via.h"

#include "common/cost/identity.h"
#include "common/cost/time_range.h"
#include "common/stream/marks.h"

/* Pointers and numbers only, so there is no padding to hash. */
struct via {
	const char *file;
	uint64_t line, column;
	const struct func *callee, *end;
};

/* What a walk from the leaf towards the root has seen so far. */
struct descent {
	const struct loc *below;  /* the last frame */
	const struct loc *leaf;   /* the innermost frame outside the kernel */
	const struct loc *entry;  /* the outermost frame so far of the leaf's DSO */
	const struct loc *kernel; /* the outermost frame of the kernel */
	const struct loc *wait;   /* the leaf of a wait */
	const struct loc *system_call;
	bool left_dso; /* the walk has gone past the leaf's DSO */
};

const char *system_call_name(const struct func *func)
{
	const char *mark =
		str_starts(str_of(func->name), "__") ? strstr(func->name, "_sys_") : NULL;

	return mark && func->owner == OWNER_KERNEL ? intern_text(mark + strlen("_sys_")) : NULL;
}

enum activity stack_state(const struct profile *profile, const struct stack *stack)
{
	const struct func *leaf;

	if (!stack_is_wait(profile, stack))
		return STATE_RUNNING;
	leaf = profile->addrs.at[profile->tree.nodes.at[stack->leaf].addr]->loc->func;
	return text_is(leaf->name, RUNNABLE_NAME) ? STATE_RUNNABLE : STATE_BLOCKED;
}

static void pass(struct descent *seen, const struct loc *frame)
{
	seen->below = frame;
	if (frame->func->owner == OWNER_WAITING) {
		seen->wait = frame;
		return;
	}
	if (!seen->leaf && frame->func->owner == OWNER_KERNEL) {
		seen->kernel = frame;
		if (seen->wait && system_call_name(frame->func))
			seen->system_call = frame;
		return;
	}
	seen->leaf = seen->leaf ? seen->leaf : frame;
	seen->left_dso |= frame->addr->dso != seen->leaf->addr->dso;
	if (!seen->left_dso)
		seen->entry = frame;
}

/* A wait is known by its system call, or else by the last function before the kernel. */
static const struct loc *end_of_wait(const struct descent *seen)
{
	if (text_is(seen->wait->function, RUNNABLE_NAME))
		return seen->wait;
	return seen->system_call ? seen->system_call : seen->leaf ? seen->leaf : seen->wait;
}

/* Whether there is a kernel frame that says more than the name of the call that led to it. */
static bool tells_more(const struct loc *kernel)
{
	return kernel && !mark_is_system_call(kernel->addr->dso, kernel->function);
}

/*
 * People know another library by its entry (malloc, not _int_malloc). In the line's own binary,
 * where templates and static libraries lie, the compiled function says most.
 */
static const struct loc *end_of(const struct descent *seen, const struct loc *own)
{
	if (seen->wait)
		return end_of_wait(seen);
	if (!seen->leaf)
		return seen->kernel;
	if (own ? own->addr->dso != seen->leaf->addr->dso : seen->left_dso)
		return seen->entry == seen->below && tells_more(seen->kernel) ? seen->kernel
									      : seen->entry;
	return own && own->addr == seen->leaf->addr ? seen->leaf : loc_outermost(seen->leaf);
}

static const struct func *definition_at(const struct loc *frame)
{
	return frame ? frame->func->definition : NULL;
}

/* Passes an address's frames up to its innermost own one, which it returns; or NULL. */
static const struct loc *pass_to_own(struct descent *seen, const struct profile *profile,
				     const struct addr *addr)
{
	for (const struct loc *frame = profile_innermost(profile, addr); frame;
	     frame = frame->outer) {
		if (frame->own && !addr->dso->left_out)
			return frame;
		pass(seen, frame);
	}
	return NULL;
}

static struct via via_at(const struct descent *seen, const struct loc *own)
{
	const struct func *end = definition_at(end_of(seen, own));

	return own ? (struct via){ own->file, own->line, own->column, definition_at(seen->below),
				   end }
		   : (struct via){ NULL, NONE, NONE, NULL, end };
}

static struct via via_of(const struct profile *profile, const struct stack *stack)
{
	struct descent seen = { 0 };
	const struct loc *own = NULL;

	for (uint32_t at = stack->leaf; at != NO_INDEX && !own;
	     at = profile->tree.nodes.at[at].parent) {
		/* Past the leaf, only the last frame of a run leaves a trace in what was seen. */
		at = seen.leaf ? profile->run_ends[at] : at;
		own = pass_to_own(&seen, profile,
				  profile->addrs.at[profile->tree.nodes.at[at].addr]);
	}
	return via_at(&seen, own);
}

/* An arc tells nothing of what lies beyond the function called, so the call ends there. */
static struct via via_of_charge(const struct profile *profile, const struct charge *charge)
{
	struct descent seen = { 0 };

	if (charge->callee)
		pass(&seen, loc_outermost(charge->callee->loc));
	return via_at(&seen, pass_to_own(&seen, profile, charge->addr));
}

const struct func *via_end(const struct profile *profile, const struct stack *stack)
{
	return via_of(profile, stack).end;
}

static uint64_t rank_of(const struct func *func)
{
	return func ? func->key.index : NONE;
}

static int by_cost(const void *left, const void *right)
{
	const struct byvia *a = left, *b = right;
	int order = ORDER(b->cost.self.period, a->cost.self.period);

	order = order ? order : text_order(a->file, b->file);
	order = order ? order : ORDER(a->line, b->line);
	order = order ? order : ORDER(a->column, b->column);
	order = order ? order : ORDER(rank_of(a->callee), rank_of(b->callee));
	return order ? order : ORDER(rank_of(a->end), rank_of(b->end));
}

static const char *name_of(const struct func *definition)
{
	return definition ? definition_column(definition) : NULL;
}

static struct byvia row_for(const struct event *event, struct via via)
{
	return (struct byvia){ { event },           via.file,         via.line,   via.column,
			       name_of(via.callee), name_of(via.end), via.callee, via.end };
}

struct byvia via_row(const struct profile *profile, const struct weight *weight)
{
	return row_for(weight->event, via_of(profile, weight->stack));
}

struct via_rows {
	const struct event *event;
	VEC(struct byvia) all;
	struct table keys;
};

/* Returns the index of the row. */
static uint32_t add_to_row(struct via_rows *rows, struct via via, struct amount amount)
{
	uint32_t index = table_intern(&rows->keys, &via, sizeof(via));

	if (index == rows->all.len)
		vec_add(&rows->all, row_for(rows->event, via));
	amount_add(&rows->all.at[index].cost.self, amount);
	return index;
}

static void add_stacks(struct via_rows *rows, const struct zoom *zoom)
{
	const struct profile *profile = zoom->profile;
	/* By addr: the index + 1 of a row that no caller can change. */
	uint32_t *of_own_leaf = allocate(profile->addrs.len, sizeof(*of_own_leaf));

	vec_each(weight, &profile->weights) {
		uint32_t *known = &of_own_leaf[profile->tree.nodes.at[weight->stack->leaf].addr],
			 index;

		if (!zoom_counts(zoom, weight, rows->event))
			continue;
		if (*known) {
			amount_add(&rows->all.at[*known - 1].cost.self, weight->amount);
			continue;
		}
		index = add_to_row(rows, via_of(profile, weight->stack), weight->amount);
		if (rows->all.at[index].file && !rows->all.at[index].callee)
			*known = index + 1;
	}
	dispose(of_own_leaf);
}

void via_rows_put(const struct tally *tally, const struct zoom *zoom, struct row_sink sink)
{
	struct via_rows rows = { tally->event };

	vec_each(charge, &tally->charges)
		add_to_row(&rows, via_of_charge(tally->profile, charge), charge->amount);
	if (!tally->charges.len)
		add_stacks(&rows, zoom);
	vec_sort(&rows.all, by_cost);
	vec_each(row, &rows.all) {
		row->cost.total = row->cost.self;
		sink_put(sink, ROW_BYVIA, row);
	}
	table_release(&rows.keys);
	vec_release(&rows.all);
}

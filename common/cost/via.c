#include "common/cost/via.h"

#include "common/cost/contention.h"
#include "common/cost/shown.h"
#include "common/cost/time_range.h"
#include "common/stream/marks.h"

/* What a walk from the leaf towards the root has seen so far. */
struct descent {
	const struct loc *below;  /* the frame that was passed last */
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
	if (!stack_is_wait(profile, stack))
		return STATE_RUNNING;
	return text_is(stack_leaf(profile, stack)->loc->func->name, RUNNABLE_NAME) ? STATE_RUNNABLE
										   : STATE_BLOCKED;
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

static const char *name_of(const struct func *definition)
{
	return definition ? definition_column(definition) : NULL;
}

/* The row has neither its event nor its names yet. */
static struct byvia via_at(const struct descent *seen, const struct loc *own)
{
	const struct func *end = definition_at(end_of(seen, own));

	if (!own)
		return (struct byvia){ .line = NONE, .column = NONE, .end = end };
	return (struct byvia){ .file = own->file,
			       .line = own->line,
			       .column = own->column,
			       .callee = definition_at(seen->below),
			       .end = end };
}

static struct byvia via_of(const struct profile *profile, const struct stack *stack)
{
	struct descent seen = { 0 };
	const struct loc *own = NULL;

	for (uint32_t at = stack->leaf; at != NO_INDEX && !own;
	     at = profile->tree.nodes.at[at].parent) {
		/* Past the leaf, only the frame at which a library was entered matters. */
		at = seen.leaf ? profile->library_entries[at] : at;
		own = pass_to_own(&seen, profile,
				  profile->addrs.at[profile->tree.nodes.at[at].addr]);
	}
	return via_at(&seen, own);
}

/* An arc tells nothing of what lies beyond the function called, so the call ends there. */
static struct byvia via_of_charge(const struct profile *profile, const struct charge *charge)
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

static struct byvia with_names(struct byvia row, const struct event *event)
{
	row.cost.event = event;
	row.callee_name = name_of(row.callee);
	row.end_name = name_of(row.end);
	return row;
}

struct byvia via_row(const struct profile *profile, const struct weight *weight)
{
	return with_names(via_of(profile, weight->stack), weight->event);
}

typedef GROUPS(struct byvia) via_rows;

static struct byvia *row_like(via_rows *rows, struct byvia via)
{
	return group_like(rows, KEY(via.file, via.line, via.column, via.callee, via.end), via);
}

static void add_stacks(via_rows *rows, const struct zoom *zoom, const struct event *event)
{
	const struct profile *profile = zoom->profile;
	/* Where the leaf is an own line, no caller can change the row, so it is looked for once. */
	struct numbering own_leaves = { 0 };
	VEC(size_t) their_rows = { 0 };

	weight_each(weight, profile, event) {
		uint32_t addr = profile->tree.nodes.at[weight->stack->leaf].addr, known;
		struct byvia *row;

		if (!zoom_counts(zoom, weight, event))
			continue;
		known = numbering_find(&own_leaves, addr);
		row = known < their_rows.len ? &rows->at[their_rows.at[known]]
					     : row_like(rows, via_of(profile, weight->stack));
		amount_add(&row->cost.self, weight->amount);
		contention_count(row, profile, weight);
		if (row->file && !row->callee && known == NO_INDEX) {
			numbering_intern(&own_leaves, addr);
			vec_add(&their_rows, (size_t)(row - rows->at));
		}
	}
	numbering_release(&own_leaves);
	vec_release(&their_rows);
}

void via_rows_put(const struct tally *tally, const struct zoom *zoom, struct row_sink sink)
{
	via_rows rows = { 0 };

	vec_each(charge, &tally->charges)
		amount_add(&row_like(&rows, via_of_charge(tally->profile, charge))->cost.self,
			   charge->amount);
	if (!tally->charges.len)
		add_stacks(&rows, zoom, tally->event);
	vec_rank(row, &rows, MOST(row->cost.self.period), row->file, row->line, row->column,
		 rank_of(row->callee), rank_of(row->end));
	vec_each(row, &rows) {
		*row = with_names(*row, tally->event);
		row->cost.total = row->cost.self;
		sink_put(sink, ROW_BYVIA, row);
	}
	groups_release(&rows);
}

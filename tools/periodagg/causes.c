#include "causes.h"

#include "common/cost/time_range.h"
#include "common/cost/via.h"

/* What the name of a library's function tells of a wait below it. The first that fits counts. */
static const struct {
	const char *part;
	enum wait_kind kind;
	bool needs_pool; /* it tells that only where several threads do one job */
} wait_signs[] = {
	{ "pthread_join", WAIT_IDLE },
	{ "pthread_clockjoin", WAIT_IDLE },
	{ "thread::join", WAIT_IDLE },
	{ "JoinHandle", WAIT_IDLE },
	{ "JoinInner", WAIT_IDLE },
	{ "wait4", WAIT_IDLE },
	{ "waitid", WAIT_IDLE },
	{ "waitpid", WAIT_IDLE },
	{ "sigsuspend", WAIT_IDLE },
	{ "sigtimedwait", WAIT_IDLE },
	{ "sys_accept", WAIT_IDLE },
	{ "libc_accept", WAIT_IDLE },
	{ "runtime.findRunnable", WAIT_IDLE },
	{ "runtime.stopm", WAIT_IDLE },
	{ "runtime.sysmon", WAIT_IDLE },
	{ "pthread_cond_", WAIT_IDLE, true },
	{ "condition_variable", WAIT_IDLE, true },
	{ "Condvar", WAIT_IDLE, true },
	{ "mutex_lock", WAIT_LOCK },
	{ "mutex_timedlock", WAIT_LOCK },
	{ "lll_lock_wait", WAIT_LOCK },
	{ "pthread_rwlock_", WAIT_LOCK },
	{ "lock_contended", WAIT_LOCK },
	{ "read_contended", WAIT_LOCK },
	{ "write_contended", WAIT_LOCK },
};

static enum wait_kind kind_by_name(const char *function, const struct thread_pool *pool)
{
	for (size_t i = 0; function && i < COUNT_OF(wait_signs); i++)
		if (strstr(function, wait_signs[i].part) &&
		    (!wait_signs[i].needs_pool || (pool && pool->threads > 1)))
			return wait_signs[i].kind;
	return WAIT_OTHER;
}

/* The outermost sign below the own line counts: a condition variable takes a lock too. */
static enum wait_kind kind_by_frames(const struct profile *profile, const struct stack *stack,
				     const struct thread_pool *pool)
{
	const struct stack_node *nodes = profile->tree.nodes.at;
	enum wait_kind kind = WAIT_OTHER;

	for (uint32_t at = stack->leaf; at != NO_INDEX; at = nodes[at].parent)
		loc_each(frame, profile->addrs.at[nodes[at].addr]) {
			enum wait_kind told = kind_by_name(frame->func->name, pool);

			if (frame->own)
				return kind;
			kind = told ? told : kind;
		}
	return kind;
}

enum wait_kind wait_kind_of(struct stands *stands, const struct stack *stack,
			    const struct thread_pool *pool)
{
	enum wait_kind kind = *group_of(&stands->kinds, KEY(stack, pool),
					kind_by_frames(stands->profile, stack, pool));

	return !kind && pool && pool->role == POOL_WAITING ? WAIT_IDLE : kind;
}

static struct stand find_stand(const struct profile *profile, const struct stack *stack)
{
	const struct byvia via = via_row(profile, &(struct weight){ .stack = stack });
	const char *call = via.end ? system_call_name(via.end) : NULL;

	return (struct stand){ via.file, via.line, via.file ? NULL : text_or(call, via.end_name) };
}

struct stand stand_of(struct stands *stands, const struct stack *stack)
{
	return *group_like(&stands->by_stack, KEY(stack), find_stand(stands->profile, stack));
}

struct blame blame_of(struct stands *stands, const struct cause *cause)
{
	struct stand stand = { .line = NONE };

	if (!cause || cause->state > CAUSE_OUTSIDE)
		return (struct blame){ .line = NONE };
	if (cause->stack)
		stand = stand_of(stands, cause->stack);
	return (struct blame){ stand.file,
			       stand.line,
			       (enum blame_state)(BLAME_RUNNING + cause->state),
			       cause->what,
			       cause->thread ? cause->thread->name : NULL,
			       stand.function };
}

void causes_take(struct causes *causes, const struct profile *profile, struct amount amount,
		 const struct sample_refs *refs, uint32_t thread)
{
	if (stack_is_wait(profile, refs->stack))
		amount_add(&group_of(causes,
				     KEY(refs->event, pair_key(refs->stack_index, thread),
					 refs->cause),
				     { refs->event, refs->stack }, thread, refs->cause)
				    ->weight.amount,
			   amount);
}

static struct bycause row_of(struct stands *stands, const struct caused *wait,
			     const struct thread_pool *pool)
{
	const struct stand stand = stand_of(stands, wait->weight.stack);

	return (struct bycause){ { wait->weight.event },
				 stand.file,
				 stand.line,
				 blame_of(stands, wait->cause),
				 wait_kind_of(stands, wait->weight.stack, pool),
				 stand.function,
				 pool };
}

/* The threads of a pool are one cause, under their own name while it is the only one. */
#define ROW_KEY(row)                                                                               \
	KEY(text_or((row).file, (row).function), (row).line,                                       \
	    text_or((row).cause.file, (row).cause.function), (row).cause.line,                     \
	    pool_name((row).cause.thread),                                                         \
	    pair_key((row).pool ? (row).pool->key.index : NO_INDEX,                                \
		     (row).cause.what << 8 | (row).cause.state << 4 | (row).kind))

void causes_put(const struct causes *causes, const struct pools *pools, const struct zoom *zoom,
		const struct event *event, struct row_sink sink)
{
	struct stands stands = { zoom->profile };
	GROUPS(struct bycause) rows = { 0 };

	vec_each(wait, causes) {
		struct bycause one, *row;

		if (!zoom_counts(zoom, &wait->weight, event) ||
		    stack_state(zoom->profile, wait->weight.stack) != STATE_BLOCKED)
			continue;
		one = row_of(&stands, wait, pool_of(pools, wait->thread));
		row = group_like(&rows, ROW_KEY(one), one);
		if (row->cause.thread != one.cause.thread)
			row->cause.thread = pool_name(one.cause.thread);
		amount_add(&row->cost.self, wait->weight.amount);
		row->cost.total = row->cost.self;
	}
	vec_rank(row, &rows, MOST(row->cost.self.period), row->file, row->line, row->cause.file,
		 row->cause.line, row->cause.thread);
	vec_each(row, &rows)
		sink_put(sink, ROW_BYCAUSE, row);
	groups_release(&rows);
}

#include "mixes.h"

#include "common/cost/own.h"
#include "common/cost/via.h"

enum { STEPS_MAX = 500, SAMPLES_PER_STEP = 4, INGREDIENTS_MAX = 512 /* of each kind */ };
/* Threads that only wait are blamed for a stall only where no other waits. */
#define IDLER_WEIGHT 1e-9

static uint32_t key_of(const struct func *func, bool waits)
{
	return 2 * func->key.index + waits;
}

static bool waits_in(const struct mixes *mixes, const struct stack *stack)
{
	return mixes->history->has_waits &&
	       stack_state(mixes->history->profile, stack) != STATE_RUNNING;
}

/* The kernel counts as part of the function that entered it, if the stack shows one. */
static bool can_name(const struct func *func, size_t named_before)
{
	if (func->owner == OWNER_WAITING || text_is(func->name, UNKNOWN_NAME))
		return false;
	return func->owner != OWNER_KERNEL || !named_before;
}

/* Fills `found`, outermost first; a function that recurs is there once. */
static void find_functions(struct mixes *mixes, const struct stack *stack)
{
	bool waits = waits_in(mixes, stack);
	size_t outside_kernel = 0;

	callpath_expand(&mixes->path, stack);
	mixes->found.len = 0;
	mixes->searches++;
	vec_each_ptr(frame, &mixes->path.frames) {
		uint32_t key = key_of(frame->func->definition, waits);

		if (!can_name(frame->func, outside_kernel) ||
		    mixes->last_found.at[key] == mixes->searches)
			continue;
		outside_kernel += frame->func->owner != OWNER_KERNEL;
		mixes->last_found.at[key] = mixes->searches;
		vec_add(&mixes->found, key);
	}
}

static void weigh_functions(struct mixes *mixes, const struct weight *weight,
			    struct ingredient *all)
{
	double period = (double)weight->amount.period;
	bool waits = waits_in(mixes, weight->stack);

	find_functions(mixes, weight->stack);
	vec_each_ptr(frame, &mixes->path.frames) {
		struct ingredient *ingredient = &all[key_of(frame->func->definition, waits)];

		ingredient->func = frame->func->definition;
		ingredient->waits = waits;
		ingredient->is_own |= frame_is_own(frame);
	}
	for (size_t depth = 0; depth < mixes->found.len; depth++) {
		all[mixes->found.at[depth]].period += period;
		all[mixes->found.at[depth]].depth += period * (double)depth;
	}
}

static void choose_ingredients(struct mixes *mixes)
{
	const struct profile *profile = mixes->history->profile;
	size_t keys = 2 * (profile->funcs.len + 1), chosen[2] = { 0 }; /* "[other]" is one more */
	VEC(struct ingredient) all = { 0 };

	vec_extend(&all, keys);
	vec_extend(&mixes->last_found, keys);
	vec_extend(&mixes->by_key, keys);
	vec_each(weight, &profile->weights)
		if (weight->event == mixes->history->total->event)
			weigh_functions(mixes, weight, all.at);
	vec_rank(next, &all, MOST(next->period));
	vec_each(next, &all) {
		if (next->period <= 0 || chosen[next->waits]++ >= INGREDIENTS_MAX)
			continue;
		next->depth /= next->period;
		vec_add(&mixes->ingredients, *next);
		mixes->by_key.at[key_of(next->func, next->waits)] =
			(uint32_t)mixes->ingredients.len;
	}
}

/* The steps are round, so that the phases' ends are easy to type. */
static struct grid choose_grid(const struct history *history)
{
	struct time_range span = history->span;
	uint64_t steps = STEPS_MAX, step;

	/* Where waits were not recorded, only an empty step shows one, so none may be by chance. */
	if (!history->has_waits)
		steps = MIN(steps, MAX(history->total->selected.count / SAMPLES_PER_STEP, 1));
	step = round_step((span.to - span.from) / steps);
	span.from -= span.from % step;
	return (struct grid){ span.from, step,
			      (size_t)MAX((span.to - span.from + step - 1) / step, 1) };
}

void mixes_open(struct mixes *mixes, const struct history *history)
{
	*mixes = (struct mixes){ history, choose_grid(history) };
	callpath_open(&mixes->path, history->profile);
	choose_ingredients(mixes);
	for (size_t i = 0; i < mixes->grid.count; i++)
		vec_add(&mixes->all,
			(struct mix){ i, 1, allocate(mixes->ingredients.len + 1, sizeof(double)) });
	vec_extend(&mixes->by_thread, history->threads->all.len);
	mixes->stalls = allocate(mixes->grid.count, sizeof(*mixes->stalls));
	mixes->busy = allocate(mixes->grid.count, sizeof(*mixes->busy));
}

static void add_stack(struct mixes *mixes, struct mix *mix, const struct stack *stack,
		      double amount)
{
	find_functions(mixes, stack);
	vec_each(key, &mixes->found)
		if (mixes->by_key.at[*key])
			mix->amounts[mixes->by_key.at[*key] - 1] += amount;
}

/*
 * When every thread waits, the others usually wait for the one that stopped last and goes on
 * first. So the shorter a wait is, down to one step, the more it weighs.
 */
static void add_wait(struct mixes *mixes, const struct spell *spell)
{
	struct thread_stall *thread = &mixes->by_thread.at[spell->thread];
	bool idles = spell->pool == NO_INDEX ||
		     mixes->history->pools.all.at[spell->pool].role == POOL_WAITING;
	double length = (double)MAX(spell->time.to - spell->time.from, mixes->grid.step);

	grid_each(step, mixes->grid, spell->time) {
		double weight = (double)grid_overlap(mixes->grid, step, spell->time) / length *
				(idles ? IDLER_WEIGHT : 1);

		if (thread->step != step)
			*thread = (struct thread_stall){ step };
		if (weight > thread->weightiest) {
			thread->weightiest = weight;
			thread->stall.stack = spell->stack;
		}
		thread->stall.weight += weight;
		if (thread->stall.weight > mixes->stalls[step].weight)
			mixes->stalls[step] = thread->stall;
	}
}

/* A sample belongs whole to the step of its time, as it does to a range of --time. */
void mixes_add(struct mixes *mixes, const struct spell *spell)
{
	struct mix *mix = &mixes->all.at[grid_index(mixes->grid, spell->time.from)];

	if (spell->state == STATE_BLOCKED) {
		add_wait(mixes, spell);
		return;
	}
	grid_each(step, mixes->grid, spell->time)
		mixes->busy[step] += (double)grid_overlap(mixes->grid, step, spell->time);
	if (spell->state != STATE_RUNNING)
		return;
	mix->work += spell->amount.period;
	mix->evidence += (double)spell->amount.count;
	add_stack(mixes, mix, spell->stack, (double)spell->amount.period);
}

void mixes_finish(struct mixes *mixes)
{
	vec_each(mix, &mixes->all) {
		double busy = mixes->busy[mix->first];

		mix->idle = mixes->history->has_waits ? MAX(1 - busy / (double)mixes->grid.step, 0)
						      : busy == 0;
		mix->evidence += mix->idle * SAMPLES_PER_STEP;
		if (mixes->stalls[mix->first].stack)
			add_stack(mixes, mix, mixes->stalls[mix->first].stack, mix->idle);
	}
}

double mix_share(const struct mixes *mixes, const struct mix *mix, size_t ingredient)
{
	if (mixes->ingredients.at[ingredient].waits)
		return mix->amounts[ingredient] / (double)mix->steps;
	return mix->work ? mix->amounts[ingredient] / (double)mix->work * (1 - mix_idle_share(mix))
			 : 0;
}

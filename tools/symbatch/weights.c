#include "weights.h"

#include "doubts.h"

#define SHARE_MIN 0.01

void weights_add_addr(struct dso_weights *weights, const struct addr *addr, struct job *job)
{
	if (numbering_intern(&weights->addr_ids, addr->key.id) == weights->addrs.len)
		vec_add(&weights->addrs, (struct weighed_addr){ addr, job });
	weights->any_lacks_binary |= job_lacks_binary(job);
}

static void add_frame(struct dso_weights *weights, uint32_t stack, struct str frame, bool is_leaf)
{
	uint64_t id;
	uint32_t index = str_to_dec(frame, &id) ? numbering_find(&weights->addr_ids, id) : NO_INDEX;
	struct job *job = index == NO_INDEX ? NULL : weights->addrs.at[index].job;

	if (job && (is_leaf || job_lacks_binary(job)) &&
	    !(job->stacks.len && vec_last(&job->stacks)->index == stack))
		vec_add(&job->stacks, (struct job_stack){ stack, weights->addrs.at[index].addr });
}

void weights_add_stack(struct dso_weights *weights, const struct row *row)
{
	struct str rest = row->columns, frames;
	uint32_t stack;
	uint64_t id;

	if (!str_to_dec(str_cut(&rest, '\t'), &id))
		return;
	stack = numbering_intern(&weights->stack_ids, id);
	frames = str_cut(&rest, '\t');
	add_frame(weights, stack, str_cut(&frames, ';'), true);
	while (frames.len && weights->any_lacks_binary)
		add_frame(weights, stack, str_cut(&frames, ';'), false);
}

/* This runs for every sample, so it reads only three columns: the event, the period and @STACK. */
void weights_add_sample(struct dso_weights *weights, const struct row *row)
{
	struct str rest = row->columns, event = str_cut(&rest, '\t');
	uint64_t period, id;
	uint32_t stack;

	if (!str_take_dec(&rest, &period))
		return;
	str_cut(&rest, '@');
	if (!str_take_dec(&rest, &id) ||
	    (stack = numbering_find(&weights->stack_ids, id)) == NO_INDEX)
		return;
	if (!weights->latest || !str_is(event, weights->latest->name)) {
		const char *name = intern(event);

		weights->latest = group_of(&weights->events, KEY(name), name);
	}
	if (stack >= weights->latest->of_stack.len)
		vec_extend(&weights->latest->of_stack, stack + 1);
	weights->latest->of_stack.at[stack] += (double)period;
	weights->latest->total += (double)period;
}

bool weights_matter(const struct dso_weights *weights, const struct job *job, enum reason doubt)
{
	vec_each(event, &weights->events) {
		double sum = 0;

		vec_each(stack, &job->stacks)
			if (stack->index < event->of_stack.len &&
			    (!doubt || doubts_at(job, job_vaddr(job, stack->addr)) == doubt))
				sum += event->of_stack.at[stack->index];
		if (sum > 0 && sum >= SHARE_MIN * event->total)
			return true;
	}
	return false;
}

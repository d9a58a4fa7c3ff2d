#include "common/cost/threads.h"

static uint32_t thread_index(struct threads *threads, const struct sampled_thread *thread)
{
	const struct sampled_thread *known =
		group_of(&threads->all, KEY(thread->row, thread->pid, thread->tid), thread->row,
			 thread->pid, thread->tid);

	return (uint32_t)(known - threads->all.at);
}

static bool is_for(const struct threads *threads, const struct thread_weight *weight,
		   const struct event *event, const struct sampled_thread *thread)
{
	const struct sampled_thread *known = &threads->all.at[weight->thread];

	return weight->weight.event == event && known->row == thread->row &&
	       known->pid == thread->pid && known->tid == thread->tid;
}

static uint32_t add_weight(struct threads *threads, const struct sample_refs *refs, uint32_t thread)
{
	vec_extend(&threads->of_event, refs->event->key.index + 1);
	vec_add(&threads->of_event.at[refs->event->key.index], (uint32_t)threads->weights.len);
	vec_add(&threads->weights, (struct thread_weight){ { refs->event, refs->stack }, thread });
	return (uint32_t)threads->weights.len;
}

static uint32_t find_weight(struct threads *threads, const struct sample_refs *refs,
			    uint32_t thread)
{
	return *group_of(&threads->keyed,
			 KEY(pair_key(refs->event->key.index, refs->stack_index), thread),
			 add_weight(threads, refs, thread));
}

static void add_busy(struct thread_weight *weight, const struct thread *labelled, uint64_t period)
{
	uint64_t cores;

	label_each(label, labelled) if (text_is(label->key, BUSY_LABEL) &&
					str_to_dec(text_bytes(label->value), &cores))
	{
		weight->busy += cores * period;
		weight->knows_busy = true;
	}
}

/* Most stacks have one event and thread, so a stack's first weight goes without hashing. */
uint32_t threads_weigh(struct threads *threads, const struct sample *sample,
		       const struct sample_refs *refs)
{
	const struct sampled_thread thread = { refs->thread, sample->pid, sample->tid };
	uint32_t stack = refs->stack_index, weight;

	if (stack >= threads->first_weights.len)
		vec_extend(&threads->first_weights, stack + 1);
	weight = threads->first_weights.at[stack];
	if (!weight)
		weight = threads->first_weights.at[stack] =
			add_weight(threads, refs, thread_index(threads, &thread));
	else if (!is_for(threads, &threads->weights.at[weight - 1], refs->event, &thread))
		weight = find_weight(threads, refs, thread_index(threads, &thread));
	amount_add(&threads->weights.at[weight - 1].weight.amount, sample->amount);
	if (event_is_path(refs->event))
		add_busy(&threads->weights.at[weight - 1], refs->labelled, sample->amount.period);
	return threads->weights.at[weight - 1].thread;
}

void threads_trim(struct threads *threads)
{
	vec_release(&threads->first_weights);
	groups_release(&threads->keyed);
}

const struct indexes *threads_of_event(const struct threads *threads, const struct event *event)
{
	static const struct indexes none;

	return event->key.index < threads->of_event.len ? &threads->of_event.at[event->key.index]
							: &none;
}

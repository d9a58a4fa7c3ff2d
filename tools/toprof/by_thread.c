#include "by_thread.h"

int by_thread_take(void *context, const struct row *row, const struct sample *sample,
		   const struct sample_refs *refs)
{
	struct by_thread *by_thread = context;
	const char *name = refs->thread ? refs->thread->name : NULL;
	const uint64_t key[] = { pair_key(refs->event->key.index, refs->stack->key.index),
				 sample->pid, sample->tid, (uintptr_t)name };
	uint32_t index = table_intern(&by_thread->keys, key, sizeof(key));

	if (index == by_thread->sums.len)
		vec_add(&by_thread->sums,
			(struct thread_weight){
				{ refs->event, refs->stack }, sample->pid, sample->tid, name });
	return amount_add_checked(&by_thread->sums.at[index].weight.amount, sample->amount, row);
}

void by_thread_release(struct by_thread *by_thread)
{
	vec_release(&by_thread->sums);
	table_release(&by_thread->keys);
}

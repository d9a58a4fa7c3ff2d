#include "samples.h"

/* The index of the frame's addr row in the output, or NO_INDEX after a message. */
static uint32_t addr_index(struct merge *merge, const struct row *row, uint64_t dso_id,
			   uint64_t address)
{
	struct incoming *incoming = &merge->incoming;
	uint32_t dso = profile_index(&incoming->rows, row, ROW_DSO, dso_id), index;
	struct known_addrs *known;

	if (dso == NO_INDEX)
		return NO_INDEX;
	if (dso >= incoming->known.len)
		vec_extend(&incoming->known, dso + 1);
	known = &incoming->known.at[dso];
	index = numbering_intern(&known->addresses, address);
	if (index == known->indexes.len)
		vec_add(&known->indexes,
			merge_addr(merge, incoming->merged[ROW_DSO].at[dso], address)->key.index);
	return known->indexes.at[index];
}

static uint32_t take_frame(void *merge, const struct row *row, struct str *frames)
{
	uint64_t dso_id, address;

	return frames_take(row, frames, &dso_id, &address) < 0
		       ? NO_INDEX
		       : addr_index(merge, row, dso_id, address);
}

/* Returns the stack's id in the output, or 0 after a message. */
static uint32_t stack_id(struct merge *merge, const struct row *row, const struct sample *sample)
{
	struct incoming *incoming = &merge->incoming;
	uint32_t index, *id;

	if (!sample->frames.len) {
		index = profile_index(&incoming->rows, row, ROW_STACK, sample->stack);
		return index == NO_INDEX ? 0 : incoming->stack_ids.at[index];
	}
	id = memo_of(&incoming->spelled_ids, sample->frames);
	if (!*id) {
		uint32_t leaf = spellings_parse(&incoming->spellings, &merge->rows.tree, row,
						sample->frames, take_frame, merge);

		*id = leaf == NO_INDEX ? 0 : merge_stack(merge, leaf, NULL);
	}
	return *id;
}

static void fold(struct samples *samples, const struct folded *key, struct amount amount)
{
	uint32_t *last;

	if (key->stack >= samples->last_folds.len)
		vec_extend(&samples->last_folds, key->stack + 1);
	last = &samples->last_folds.at[key->stack];
	if (!*last || memcmp(&samples->fold_sums.at[*last - 1].key, key, sizeof(*key)) != 0) {
		*last = table_intern(&samples->fold_sums.keys, key, sizeof(*key)) + 1;
		if (*last > samples->fold_sums.len)
			vec_add(&samples->fold_sums, (struct fold_sum){ *key });
	}
	amount_add(&samples->fold_sums.at[*last - 1].amount, amount);
}

int samples_take(struct samples *samples, struct merge *merge, const struct row *row)
{
	const struct thread *thread = NULL;
	const struct event *event;
	struct sample sample;
	uint32_t stack;

	if (sample_parse(row, &sample) < 0)
		return -1;
	event = merge_event(merge, sample.event);
	if (event->key.index >= samples->sums.len)
		vec_extend(&samples->sums, event->key.index + 1);
	if (amount_add_checked(&samples->sums.at[event->key.index], sample.amount, row) < 0 ||
	    !(stack = stack_id(merge, row, &sample)))
		return -1;
	if (sample.thread != NONE) {
		if (!(thread = profile_lookup(&merge->incoming.rows, row, ROW_THREAD,
					      sample.thread)))
			return -1;
		thread = merged(merge, ROW_THREAD, &thread->key);
	} else if (merge->runs.wanted || merge->incoming.rows.runs.len) {
		/* Only a thread can tie the sample to its run. */
		thread = merge_thread(merge, row,
				      (struct thread){ .pid = sample.pid, .tid = sample.tid });
		if (!thread)
			return -1;
	}
	merge->incoming.any_sample = true;
	if (samples->fold)
		fold(samples, &(struct folded){ event, thread, stack, sample.pid, sample.tid },
		     sample.amount);
	else
		sample_rewrite(&merge->out, row, &sample, stack, thread ? thread->key.id : NONE);
	return 0;
}

static void write_folded(const struct samples *samples, struct merge *merge)
{
	struct buf event = { 0 };

	vec_each(sum, &samples->fold_sums) {
		const struct folded key = sum->key;

		event.len = 0;
		value_escape(&event, text_bytes(key.event->name));
		sample_write(&merge->out,
			     &(struct sample){ buf_view(&event), sum->amount, key.pid, key.tid,
					       NONE, NONE, .stack = key.stack,
					       .thread = key.thread ? key.thread->key.id : NONE });
	}
}

int samples_finish(const struct samples *samples, struct merge *merge)
{
	if (!vec_any(sum, &samples->sums, amount_any(*sum)))
		return stream_has_no_samples(merge->first_name);
	write_folded(samples, merge);
	return 0;
}

#include "merge.h"

#include <inttypes.h>

#include "common/binary/binary.h"

/* Up to five pointers or numbers that identify a row. */
struct identity {
	uint64_t part[5];
};

/* The output row with this key. If there is none yet, `record` becomes it and is written. */
static void *intern_keyed(struct merge *merge, enum row_kind kind, const void *record,
			  const void *key, size_t len)
{
	struct distinct *distinct = &merge->distinct[kind];
	uint32_t index = table_intern(&distinct->keys, key, len);

	if (index == distinct->rows.len) {
		vec_add(&distinct->rows, profile_put(&merge->rows, kind, record));
		row_write(&merge->out, kind, distinct->rows.at[index]);
	}
	return distinct->rows.at[index];
}

static void *keep_once(struct merge *merge, enum row_kind kind, const void *record,
		       struct identity identity)
{
	return intern_keyed(merge, kind, record, &identity, sizeof(identity));
}

struct addr *merge_addr(struct merge *merge, const struct dso *dso, uint64_t address,
			const char *extra)
{
	const uint64_t key[] = { pointer_key(dso), address };

	return intern_keyed(merge, ROW_ADDR,
			    &(struct addr){ .dso = dso, .address = address, .extra = extra }, key,
			    sizeof(key));
}

uint32_t merge_stack(struct merge *merge, const char *extra)
{
	uint32_t count = table_count(&merge->stacks);
	uint32_t index = table_intern(&merge->stacks, merge->frames.at,
				      merge->frames.len * sizeof(uint32_t));

	if (index == count)
		row_write(&merge->out, ROW_STACK,
			  &(struct stack){ { index + 1, index },
					   { merge->frames.at, (uint32_t)merge->frames.len },
					   extra });
	return index + 1;
}

static struct dso *merge_dso(struct merge *merge, const struct dso *dso)
{
	/* A JIT map describes one run of one process: it joins nothing. */
	uint64_t alone = dso->addresses == ADDRESS_JIT ? merge->rows.dsos.len + 1 : 0;
	const char *id = dso->build_id ? intern(build_id_core(dso->build_id)) : NULL;
	struct identity identity = { { dso->addresses, pointer_key(dso->anchor), pointer_key(id),
				       id ? 0 : pointer_key(dso->path), alone } };

	return keep_once(merge, ROW_DSO, dso, identity);
}

static struct thread *merge_thread(struct merge *merge, const struct thread *thread)
{
	/* Threads of two streams are the same only if their host is known to be. */
	struct identity identity = { { thread->pid, thread->tid, pointer_key(thread->name),
				       pointer_key(thread->host),
				       thread->host ? 0 : merge->streams } };

	return keep_once(merge, ROW_THREAD, thread, identity);
}

static int merge_meta(struct merge *merge, const struct row *row, const struct meta *meta)
{
	uint64_t count;
	uint32_t index;

	if (!meta_is_count(meta->key)) {
		keep_once(
			merge, ROW_META, meta,
			(struct identity){ { pointer_key(meta->key), pointer_key(meta->value) } });
		return 0;
	}
	if (!str_to_dec(interned_bytes(meta->value), &count))
		return value_not_a_number(row, "value", interned_bytes(meta->value));
	index = table_intern(&merge->count_keys, meta->key, strlen(meta->key));
	vec_extend(&merge->counts, index + 1);
	if (__builtin_add_overflow(merge->counts.at[index], count, &merge->counts.at[index]))
		return row_error(row, "the sum of %s overflows 64 bits; merge fewer streams",
				 meta->key);
	return 0;
}

static void merge_sym(struct merge *merge, struct sym sym)
{
	sym.dso = merged(merge, ROW_DSO, &sym.dso->key);
	keep_once(merge, ROW_SYM, &sym,
		  (struct identity){
			  { pointer_key(sym.dso), sym.start, sym.depth, pointer_key(sym.name) } });
}

static void merge_bin(struct merge *merge, struct bin bin)
{
	struct dso *dso = merged(merge, ROW_DSO, &bin.dso->key);

	if (dso->bin && (!dso->bin->reason || bin.reason))
		return;
	bin.dso = dso;
	dso->bin = profile_put(&merge->rows, ROW_BIN, &bin);
	row_write(&merge->out, ROW_BIN, &bin);
}

static void merge_stack_row(struct merge *merge, const struct stack *stack)
{
	merge->frames.len = 0;
	for (uint32_t i = 0; i < stack->frames.count; i++) {
		const struct addr *addr =
			merge->incoming.merged[ROW_ADDR].at[stack->frames.addr[i]];

		vec_add(&merge->frames, addr->key.index);
	}
	vec_add(&merge->incoming.stack_ids, merge_stack(merge, stack->extra));
}

/* What a row that defines an id becomes. */
static void *merge_definition(struct merge *merge, enum row_kind kind, void *record)
{
	const struct addr *addr = record;
	struct func func;

	switch (kind) {
	case ROW_THREAD:
		return merge_thread(merge, record);
	case ROW_DSO:
		return merge_dso(merge, record);
	case ROW_ADDR:
		return merge_addr(merge, merged(merge, ROW_DSO, &addr->dso->key), addr->address,
				  addr->extra);

	default:
		func = *(const struct func *)record;
		func.dso = merged(merge, ROW_DSO, &func.dso->key);
		return (void *)func_table_intern(&merge->functions, &func);
	}
}

/* Events can come without a row, so they are merged on demand as well. */
static void merge_new_events(struct merge *merge)
{
	struct incoming *incoming = &merge->incoming;

	while (incoming->merged[ROW_EVENT].len < incoming->rows.events.len) {
		const struct event *event =
			incoming->rows.events.at[incoming->merged[ROW_EVENT].len];

		vec_add(&incoming->merged[ROW_EVENT],
			keep_once(merge, ROW_EVENT, event,
				  (struct identity){ { pointer_key(event->name) } }));
	}
	vec_extend(&merge->sums, merge->rows.events.len);
}

const struct event *merge_event(struct merge *merge, struct str spelling)
{
	const struct event *event = profile_event(&merge->incoming.rows, spelling);

	if (event->key.index >= merge->incoming.merged[ROW_EVENT].len)
		merge_new_events(merge);
	return merged(merge, ROW_EVENT, &event->key);
}

static int merge_parsed(struct merge *merge, const struct row *row, void *record)
{
	if (row->kind == ROW_META)
		return merge_meta(merge, row, record);
	if (row->kind == ROW_EVENT)
		merge_new_events(merge);
	else if (row->kind == ROW_STACK)
		merge_stack_row(merge, record);
	else if (row->kind == ROW_SYM)
		merge_sym(merge, *(const struct sym *)record);
	else if (row->kind == ROW_EMBED)
		keep_once(
			merge, ROW_EMBED, record,
			(struct identity){ { pointer_key(((const struct embed *)record)->file) } });
	else if (row->kind == ROW_BIN)
		merge_bin(merge, *(const struct bin *)record);
	else if (row->kind != ROW_LOC)
		vec_add(&merge->incoming.merged[row->kind],
			merge_definition(merge, row->kind, record));
	return 0;
}

/* Of two hosts' answers about one address, the one that says more is kept. */
static void keep_answer(struct merge *merge, const struct addr *incoming)
{
	struct addr *addr = merged(merge, ROW_ADDR, &incoming->key);
	struct loc **link = &addr->loc;

	if (loc_quality(incoming->loc) <= loc_quality(addr->loc))
		return;
	loc_each(loc, incoming) {
		*link = arena_copy(&merge->rows.arena, loc, sizeof(*loc));
		(*link)->addr = addr;
		(*link)->func = merged(merge, ROW_FUNC, &loc->func->key);
		link = &(*link)->outer;
	}
}

static void release_incoming(struct incoming *incoming)
{
	profile_release(&incoming->rows);
	for (size_t kind = 0; kind < ROW_KINDS; kind++)
		vec_release(&incoming->merged[kind]);
	vec_release(&incoming->stack_ids);
	table_release(&incoming->spelled);
	vec_release(&incoming->spelled_stacks);
}

/* Samples that periodagg dropped are gone for good, and the next report should say so. */
static int note_selection(struct merge *merge, const struct row *row)
{
	const struct select *select = profile_add(&merge->incoming.rows, row);
	struct meta meta;

	if (!select)
		return -1;
	return select_as_meta(select, &meta) ? merge_meta(merge, row, &meta) : 0;
}

int merge_row(struct merge *merge, const struct row *row)
{
	void *record;

	switch (row->kind) {
	case ROW_SAMPLE:
		return merge_sample(merge, row);
	case ROW_HEADER:
		if (!merge->streams++) {
			merge->first_name = row->from->name;
			stream_begin(&merge->out);
		}
		return 0;
	case ROW_END:
		vec_each_ptr(addr, &merge->incoming.rows.addrs)
			keep_answer(merge, addr);
		release_incoming(&merge->incoming);
		return 0;
	case ROW_OTHER:
		row_copy(&merge->out, row);
		return 0;
	case ROW_SELECT:
		return note_selection(merge, row);
	default:
		if (row_stage(row) > STAGE_SYMBATCH)
			return 0;
		record = profile_add(&merge->incoming.rows, row);
		return record ? merge_parsed(merge, row, record) : -1;
	}
}

static void write_answers(struct merge *merge)
{
	VEC(struct loc) locs = { 0 };

	vec_each_ptr(addr, &merge->rows.addrs)
		loc_each(loc, addr)
			vec_add(&locs, *loc);
	func_table_write(&merge->functions, locs.at, locs.len, &merge->out);
	vec_release(&locs);
}

int merge_finish(struct merge *merge)
{
	bool any_sample = false;

	vec_each(sum, &merge->sums)
		any_sample |= amount_any(*sum);
	if (!any_sample)
		return stream_has_no_samples(merge->first_name);
	merge_write_folded(merge);
	for (uint32_t i = 0; i < merge->counts.len; i++)
		meta_write(&merge->out, merge->count_keys.keys.at[i],
			   intern_printf("%" PRIu64, merge->counts.at[i]));
	write_answers(merge);
	return stream_finish(&merge->out);
}

void merge_release(struct merge *merge)
{
	release_incoming(&merge->incoming);
	profile_release(&merge->rows);
	for (size_t kind = 0; kind < ROW_KINDS; kind++) {
		table_release(&merge->distinct[kind].keys);
		vec_release(&merge->distinct[kind].rows);
	}
	table_release(&merge->stacks);
	vec_release(&merge->frames);
	func_table_release(&merge->functions);
	vec_release(&merge->sums);
	table_release(&merge->fold_keys);
	vec_release(&merge->fold_sums);
	vec_release(&merge->last_folds);
	table_release(&merge->count_keys);
	vec_release(&merge->counts);
	out_release(&merge->out);
}

#include "merge.h"

#include <inttypes.h>

#include "common/binary/binary.h"
#include "common/cost/decisions.h"

/* Pointers or numbers that identify a row. */
struct identity {
	uint64_t part[7];
};

/* The output row with this key. If there is none yet, `record` becomes it. */
static void *intern_keyed(struct merge *merge, enum row_kind kind, const void *record,
			  const void *key, size_t len)
{
	struct distinct *distinct = &merge->distinct[kind];
	uint32_t index = table_intern(&distinct->keys, key, len);

	if (index == distinct->rows.len) {
		vec_add(&distinct->rows, profile_put(&merge->rows, kind, record));
		if (kind != ROW_BRANCH) /* its count is not complete until the end */
			row_write(&merge->out, kind, distinct->rows.at[index]);
	}
	return distinct->rows.at[index];
}

static void *keep_once(struct merge *merge, enum row_kind kind, const void *record,
		       struct identity identity)
{
	return intern_keyed(merge, kind, record, &identity, sizeof(identity));
}

static void write_stack(struct merge *merge, uint32_t id, uint32_t leaf, const char *extra)
{
	struct buf *to = &merge->out.buf;

	buf_text(to, "stack\t");
	buf_dec(to, id);
	buf_char(to, '\t');
	speller_write(&merge->speller, &merge->rows.tree, leaf, to);
	buf_str(to, text_bytes(extra));
	buf_char(to, '\n');
	out_step(&merge->out);
}

uint32_t merge_stack(struct merge *merge, uint32_t leaf, const char *extra)
{
	vec_extend(&merge->stack_ids, merge->rows.tree.nodes.len);
	if (!merge->stack_ids.at[leaf])
		write_stack(merge, merge->stack_ids.at[leaf] = ++merge->stack_count, leaf, extra);
	return merge->stack_ids.at[leaf];
}

/* A copy of a row, valid until the next call, whose ids and event are those of the output. */
static void *with_output_ids(struct merge *merge, enum row_kind kind, const void *record)
{
	const struct schema *schema = &schemas[kind];

	merge->copy.len = 0;
	buf_add(&merge->copy, record, schema->size);
	for (size_t i = 0; i < schema->count; i++) {
		const struct column *column = &schema->columns[i];
		const struct key **target = (void *)(merge->copy.at + column->offset);

		if ((column->type == COLUMN_REF || column->type == COLUMN_EVENT) && *target)
			*target = merged(merge,
					 column->type == COLUMN_REF ? column->refers : ROW_EVENT,
					 *target);
	}
	return merge->copy.at;
}

/* The rule for every kind that has no better: the schema says which columns identify a row. */
static void *merge_by_schema(struct merge *merge, enum row_kind kind, const void *record)
{
	const struct schema *schema = &schemas[kind];
	struct distinct *distinct = &merge->distinct[kind];

	if (!distinct->columns)
		distinct->columns = schema_identity(schema);
	merge->key.len = 0;
	for (size_t i = 0; i < schema->count; i++)
		if (distinct->columns >> i & 1)
			buf_add(&merge->key, (const char *)record + schema->columns[i].offset,
				column_size(&schema->columns[i]));
	return intern_keyed(merge, kind, record, merge->key.at, merge->key.len);
}

struct addr *merge_addr(struct merge *merge, const struct dso *dso, uint64_t address)
{
	return merge_by_schema(merge, ROW_ADDR, &(struct addr){ .dso = dso, .address = address });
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

/* Equal for equal lists of labels, and 0 for none. */
static uint64_t label_set(struct merge *merge, const struct thread *thread)
{
	merge->key.len = 0;
	label_each(label, thread)
	{
		const char *const parts[] = { label->key, label->value, label->unit };

		buf_add(&merge->key, parts, sizeof(parts));
	}
	return merge->key.len ? pointer_key(intern(buf_view(&merge->key))) : 0;
}

static struct thread *keep_thread(struct merge *merge, struct thread thread)
{
	/* Threads of two streams are the same only if their host is known to be. */
	struct identity identity = { { thread.pid, thread.tid, pointer_key(thread.name),
				       pointer_key(thread.host), thread.host ? 0 : merge->streams,
				       pointer_key(thread.run), label_set(merge, &thread) } };

	thread.labels = NULL;
	return keep_once(merge, ROW_THREAD, &thread, identity);
}

struct thread *merge_thread(struct merge *merge, const struct row *row, struct thread thread)
{
	return runs_place(&merge->runs, row, &thread) < 0 ? NULL : keep_thread(merge, thread);
}

/* Labels are part of a thread row's identity, so it waits for those that follow it. */
static int hold_thread(struct merge *merge, const struct row *row, const struct thread *thread)
{
	merge->held = *(struct thread *)with_output_ids(merge, ROW_THREAD, thread);
	merge->held_from = thread;
	merge->held_labels = merge->incoming.rows.labels.len;
	return runs_place(&merge->runs, row, &merge->held);
}

static int check_label(const struct merge *merge, const struct row *row, const struct label *label)
{
	return label->thread == merge->held_from
		       ? 0
		       : row_error(row, "this label is apart from its thread; put it right below "
					"that thread row");
}

void merge_held_thread(struct merge *merge)
{
	struct incoming *incoming = &merge->incoming;
	size_t known = merge->rows.threads.len;
	struct thread *kept;

	merge->held.labels = merge->held_from->labels;
	merge->held_from = NULL;
	kept = keep_thread(merge, merge->held);
	vec_add(&incoming->merged[ROW_THREAD], kept);
	if (kept->key.index < known)
		return;
	for (size_t i = merge->held_labels; i < incoming->rows.labels.len; i++)
		row_write(&merge->out, ROW_LABEL,
			  with_output_ids(merge, ROW_LABEL, incoming->rows.labels.at[i]));
}

static int merge_meta(struct merge *merge, const struct row *row, const struct meta *meta)
{
	uint64_t count;
	uint32_t index;

	if (!meta_is_count(meta->key)) {
		merge_by_schema(merge, ROW_META, meta);
		return 0;
	}
	if (!str_to_dec(text_bytes(meta->value), &count))
		return value_not_a_number(row, "value", text_bytes(meta->value));
	index = table_intern(&merge->count_keys, meta->key, strlen(meta->key));
	vec_extend(&merge->counts, index + 1);
	if (__builtin_add_overflow(merge->counts.at[index], count, &merge->counts.at[index]))
		return row_error(row, "the sum of %s overflows 64 bits; merge fewer streams",
				 meta->key);
	return 0;
}

/* A host that had the binary says more than one that gives a reason. */
/* True if a later bin row finds the lines, or gives other advice for the same lack. */
static bool adds_to(const struct bin *bin, const struct bin *old)
{
	return old->reason &&
	       (!bin->reason || (bin->reason == old->reason && bin->binary == old->binary &&
				 bin->advice != old->advice));
}

static void merge_bin(struct merge *merge, const struct bin *bin)
{
	struct dso *dso = merge->rows.dsos.at[bin->dso->key.index];

	if (dso->bin && !adds_to(bin, dso->bin))
		return;
	dso->bin = profile_put(&merge->rows, ROW_BIN, bin);
	row_write(&merge->out, ROW_BIN, bin);
}

static int merge_branch(struct merge *merge, const struct row *row, struct taken_branch *branch)
{
	uint64_t count = branch->count;
	struct taken_branch *sum;

	branch->count = 0;
	sum = merge_by_schema(merge, ROW_BRANCH, branch);
	if (__builtin_add_overflow(sum->count, count, &sum->count))
		return row_error(row, "this branch's count overflows 64 bits; merge fewer streams");
	return 0;
}

/* Like samples, equal arcs all count. A call may be the only sign of its address. */
static void merge_arc(struct merge *merge, const struct arc *arc)
{
	merge_addr(merge, arc->dso, arc->address);
	row_write(&merge->out, ROW_ARC, arc);
}

static void merge_stack_row(struct merge *merge, const struct stack *stack)
{
	uint32_t leaf;

	merge->frames.len = 0;
	stack_each(node, &merge->incoming.rows.tree, stack->leaf) {
		const struct addr *addr = merge->incoming.merged[ROW_ADDR].at[node->addr];

		vec_add(&merge->frames, addr->key.index);
	}
	leaf = stack_tree_add(&merge->rows.tree, NO_INDEX, merge->frames.at, merge->frames.len);
	vec_add(&merge->incoming.stack_ids, merge_stack(merge, leaf, stack->extra));
}

/* What a row becomes in the output. */
static void *merge_record(struct merge *merge, enum row_kind kind, const void *record)
{
	if (kind == ROW_RUN)
		return runs_keep(&merge->runs, record);
	if (kind == ROW_DSO)
		return merge_dso(merge, record);
	if (kind == ROW_FUNC)
		return (void *)func_table_intern(&merge->functions, record);
	return merge_by_schema(merge, kind, record);
}

/* Events can come without a row, so they are merged on demand as well. */
static void merge_new_events(struct merge *merge)
{
	struct incoming *incoming = &merge->incoming;

	while (incoming->merged[ROW_EVENT].len < incoming->rows.events.len) {
		const struct event *event =
			incoming->rows.events.at[incoming->merged[ROW_EVENT].len];

		vec_add(&incoming->merged[ROW_EVENT], merge_by_schema(merge, ROW_EVENT, event));
	}
}

const struct event *merge_event(struct merge *merge, struct str spelling)
{
	const struct event *event = profile_event(&merge->incoming.rows, spelling);

	if (event->key.index >= merge->incoming.merged[ROW_EVENT].len)
		merge_new_events(merge);
	return merged(merge, ROW_EVENT, &event->key);
}

/* Streams may give one name to events that cannot be added up, or whose counts cannot. */
static int merge_event_row(struct merge *merge, const struct row *row, const struct event *event)
{
	struct event *kept = merged(merge, ROW_EVENT, &event->key);
	const char *mismatch = event_mismatch(event, kept);

	if (mismatch)
		return row_error(row,
				 "an earlier stream has another event called %s: %s; convert or "
				 "rename one of them",
				 event->name, mismatch);
	/* A sum is known no better than the worst of its parts. */
	if (event->counts != kept->counts &&
	    (event->counts == COUNTS_UNKNOWN || kept->counts == COUNTS_EXACT)) {
		kept->counts = event->counts;
		row_write(&merge->out, ROW_EVENT, kept);
	}
	return 0;
}

static int merge_parsed(struct merge *merge, const struct row *row, void *record)
{
	merge_new_events(merge);
	switch (row->kind) {
	case ROW_META:
		return merge_meta(merge, row, record);
	case ROW_THREAD:
		return hold_thread(merge, row, record);
	case ROW_LABEL:
		return check_label(merge, row, record);
	case ROW_EVENT:
		return merge_event_row(merge, row, record);
	case ROW_LOC: /* an address's locs are judged together, at the end of their stream */
		break;
	case ROW_BRANCH:
		return merge_branch(merge, row, with_output_ids(merge, ROW_BRANCH, record));
	case ROW_ARC:
		merge_arc(merge, with_output_ids(merge, ROW_ARC, record));
		break;
	case ROW_USAGE: /* equal ones all count, as samples do */
	case ROW_WAKE:
		row_write(&merge->out, row->kind, with_output_ids(merge, row->kind, record));
		break;
	case ROW_STACK:
		merge_stack_row(merge, record);
		break;
	case ROW_BIN:
		merge_bin(merge, with_output_ids(merge, ROW_BIN, record));
		break;
	default:
		record = merge_record(merge, row->kind, with_output_ids(merge, row->kind, record));
		if (schemas[row->kind].columns[0].type == COLUMN_ID)
			vec_add(&merge->incoming.merged[row->kind], record);
	}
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
		*link = arena_copy(&merge->rows.arena, with_output_ids(merge, ROW_LOC, loc),
				   sizeof(*loc));
		link = &(*link)->outer;
	}
}

static void release_incoming(struct incoming *incoming)
{
	profile_release(&incoming->rows);
	for (size_t kind = 0; kind < ROW_KINDS; kind++)
		vec_release(&incoming->merged[kind]);
	vec_release(&incoming->stack_ids);
	memo_release(&incoming->spelled_ids);
	spellings_release(&incoming->spellings);
	vec_each(known, &incoming->known) {
		numbering_release(&known->addresses);
		vec_release(&known->indexes);
	}
	vec_release(&incoming->known);
	incoming->any_sample = false;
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

void merge_open(struct merge *merge)
{
	merge->out = out_to_stdout();
	merge->runs.incoming = &merge->incoming;
	merge->runs.written = &merge->rows;
	merge->runs.out = &merge->out;
}

int merge_row(struct merge *merge, const struct row *row)
{
	void *record;

	switch (row->kind) {
	case ROW_HEADER:
		if (!merge->streams++) {
			merge->first_name = row->from->name;
			stream_begin(&merge->out);
		}
		return 0;
	case ROW_END:
		if (runs_end_stream(&merge->runs, row) < 0)
			return -1;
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
}

int merge_finish(struct merge *merge)
{
	for (uint32_t i = 0; i < merge->counts.len; i++)
		meta_write(&merge->out, merge->count_keys.keys.at[i],
			   intern_printf("%" PRIu64, merge->counts.at[i]));
	vec_each_ptr(branch, &merge->rows.branches)
		row_write(&merge->out, ROW_BRANCH, branch);
	write_answers(merge);
	return stream_finish(&merge->out);
}

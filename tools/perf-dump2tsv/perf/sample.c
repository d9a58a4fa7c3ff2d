/* The fields of samples. Declared in perf.h. */
#include "perf.h"

#include "common/base/group.h"

enum { READ_TIME_ENABLED = 1, READ_TIME_RUNNING = 2, READ_ID = 4, READ_GROUP = 8, READ_LOST = 16 };

#define DEFERRED_MARKER ((uint64_t)-640)

static void read_counters(struct cursor *cursor, uint64_t format, struct perf_sample *sample)
{
	size_t times = words_of(format, READ_TIME_ENABLED | READ_TIME_RUNNING) * 8;
	uint64_t count = 1;

	sample->counter_bytes = 8 + words_of(format, READ_ID | READ_LOST) * 8;
	sample->counter_id_at = 8;
	if (format & READ_GROUP) {
		count = cursor_u64(cursor);
		cursor_take(cursor, times);
	} else {
		sample->counter_bytes += times;
		sample->counter_id_at += times;
	}
	sample->counters = cursor_take_array(cursor, count, sample->counter_bytes);
	if (!(format & READ_ID))
		sample->counters.len = 0;
}

static void read_branches(struct cursor *cursor, uint64_t type, struct perf_sample *sample)
{
	uint64_t count = cursor_u64(cursor);

	if (type & BRANCH_HW_INDEX)
		cursor_u64(cursor);
	sample->branches = cursor_take_array(cursor, count, BRANCH_BYTES);
	if (type & BRANCH_COUNTERS)
		cursor_take_array(cursor, count, 8);
}

static void read_user_stack(struct cursor *cursor, struct perf_sample *sample)
{
	uint64_t valid;

	sample->stack_size = cursor_u64(cursor);
	if (!sample->stack_size)
		return;
	sample->stack = cursor_take(cursor, sample->stack_size);
	valid = cursor_u64(cursor);
	cursor->overrun |= valid > sample->stack.len;
	sample->stack = str_first(sample->stack, (size_t)valid);
}

static void read_fixed_fields(struct cursor *cursor, struct perf_sample *sample)
{
	uint64_t fields = sample->attr->fields, interval = sample->attr->interval;

	cursor_take(cursor, fields & HAS_IDENTIFIER ? 8 : 0);
	sample->ip = fields & HAS_IP ? cursor_u64(cursor) : NONE;
	sample->pid = fields & HAS_TID ? cursor_task_id(cursor) : NONE;
	sample->tid = fields & HAS_TID ? cursor_task_id(cursor) : NONE;
	sample->time = fields & HAS_TIME ? cursor_u64(cursor) : NONE;
	cursor_take(cursor, words_of(fields, HAS_ADDR | HAS_ID | HAS_STREAM_ID) * 8);
	sample->cpu = fields & HAS_CPU ? (uint32_t)cursor_u64(cursor) : NONE;
	/* A frequency is no weight: without periods, such samples can only be counted. */
	sample->period = fields & HAS_PERIOD ? cursor_u64(cursor) : interval == NONE ? 1 : interval;
}

/* The fields after the user stack tell nothing about where the sample was. */
static void read_sized_fields(struct cursor *cursor, struct perf_sample *sample)
{
	const struct attr *attr = sample->attr;

	if (attr->fields & HAS_READ)
		read_counters(cursor, attr->read_format, sample);
	if (attr->fields & HAS_CALLCHAIN)
		sample->chain = cursor_take_array(cursor, cursor_u64(cursor), 8);
	if (attr->fields & HAS_RAW)
		sample->raw = cursor_take(cursor, cursor_u32(cursor));
	if (attr->fields & HAS_BRANCHES)
		read_branches(cursor, attr->branch_type, sample);
	if ((attr->fields & HAS_USER_REGS) && (sample->regs_abi = cursor_u64(cursor)))
		sample->regs = cursor_take_array(cursor, words_of(attr->user_regs, UINT64_MAX), 8);
	if (attr->fields & HAS_SERVER_PIDS)
		sample->server_pids = cursor_take_array(cursor, cursor_u64(cursor), 8);
	if (attr->fields & HAS_USER_STACK)
		read_user_stack(cursor, sample);
}

/* A BPF program writes these samples, so their own fields describe it and not the sleeper. */
static bool read_off_cpu(struct perf_sample *sample)
{
	struct cursor raw = cursor_over(sample->raw);

	sample->pid = cursor_task_id(&raw);
	sample->tid = cursor_task_id(&raw);
	sample->period = cursor_u64(&raw);
	sample->chain = cursor_take_array(&raw, cursor_u64(&raw), 8);
	sample->ip = NONE;
	sample->mode = MODE_USER;
	return !raw.overrun;
}

static void take_cookie(struct perf_sample *sample)
{
	sample->deferred = word_from_end(sample->chain, 2) == DEFERRED_MARKER;
	if (sample->deferred) {
		sample->cookie = word_from_end(sample->chain, 1);
		sample->chain.len -= 2 * sizeof(uint64_t);
	}
}

static void write_sample(struct perf *perf, const struct perf_sample *sample, struct attr *attr,
			 uint64_t period, struct str frames)
{
	struct sample row = { .amount = { period, sample->count },
			      .pid = sample->pid,
			      .tid = sample->tid,
			      .time = sample->time,
			      .cpu = sample->cpu,
			      .frames = frames };

	row.event = attr_spelling(&perf->attrs, attr, perf->recording);
	row.thread = machine_thread(&perf->machine, sample->pid, sample->tid);
	if (sample->deferred)
		deferred_hold(perf, sample, &row);
	else
		recording_sample(perf->recording, &row);
}

/* Each counter that has risen since its last reading is a sample of its event. */
static void write_counter_samples(struct perf *perf, const struct perf_sample *sample,
				  struct str frames)
{
	for (struct str rest = sample->counters; rest.len;
	     rest = str_from(rest, sample->counter_bytes)) {
		uint64_t value = word_at(rest, 0), id = number_at(rest, sample->counter_id_at, 8);
		struct attr *attr = attrs_find(&perf->attrs, id);
		/* Linux keeps an inherited counter for each thread. */
		const bool by_thread =
			sample->attr->inherits && perf->recording->recorder == RECORDER_PERF;
		uint32_t index =
			table_intern(&perf->counter_keys, KEY(id, by_thread ? sample->tid : 0));
		uint64_t rise;

		vec_extend(&perf->counter_values, index + 1);
		rise = value - MIN(value, perf->counter_values.at[index]);
		if (attr && rise && perf->wall.begun)
			wall_read_sample(perf, sample, attr, rise, frames);
		if (attr && rise && !attr->hidden)
			write_sample(perf, sample, attr, rise, frames);
		perf->counter_values.at[index] = value;
	}
}

/* A stack's first sample is never held back, so that its addresses reach the symbolizer early. */
static bool hold_back(struct perf *perf, const struct perf_sample *sample,
		      struct known_stack *stack)
{
	uint64_t thread =
		stack->attr ? machine_thread(&perf->machine, sample->pid, sample->tid) : NONE;

	if (stack->attr == sample->attr && stack->thread == thread &&
	    sample->period <= UINT64_MAX - stack->repeats.period) {
		amount_add(&stack->repeats, (struct amount){ sample->period, sample->count });
		return true;
	}
	perf_write_repeats(perf, stack);
	/* The event's row comes before the thread's, as it does without --fold. */
	attr_spelling(&perf->attrs, sample->attr, perf->recording);
	*stack = (struct known_stack){ stack->spelling, sample->attr,
				       machine_thread(&perf->machine, sample->pid, sample->tid),
				       sample->pid, sample->tid };
	return false;
}

int perf_sample(struct perf *perf, const struct record *record)
{
	struct perf_sample sample = { .attr = perf_attr_of(perf, record),
				      .mode = mode_of_misc(record->misc) };
	struct cursor cursor = cursor_over(record->body);
	struct known_stack *stack;

	if (!sample.attr)
		return perf_error(perf, record->offset, "a sample belongs to no known event");
	read_fixed_fields(&cursor, &sample);
	read_sized_fields(&cursor, &sample);
	if (cursor.overrun ||
	    (sample.raw.len && attr_is_off_cpu(sample.attr) && !read_off_cpu(&sample)))
		return perf_error(perf, record->offset,
				  "a size or count overruns its sample record");
	if (perf->has_stack_table && !sample.chain.len &&
	    cursor.left.len == sizeof(sample.stack_id))
		sample.stack_id = cursor_u64(&cursor);
	if (perf->wall.begun && attr_is_waking(sample.attr)) {
		wakes_read_sample(perf, &sample);
		return 0;
	}
	if (!perf->recording->stacks)
		perf->recording->stacks = attr_stack_method(sample.attr);
	sample.count = !mark_is_gap(perf_mark_at(perf, sample.ip));
	take_cookie(&sample);
	stack = perf_stack(perf, &sample);
	if (sample.branches.len)
		branches_count(perf, &sample);
	if (sample.counters.len) {
		write_counter_samples(perf, &sample, stack->spelling);
		return 0;
	}
	if (perf->wall.begun)
		wall_read_sample(perf, &sample, sample.attr, sample.period, stack->spelling);
	if (sample.attr->hidden)
		return 0;
	if (!perf->recording->options->fold || sample.deferred || !hold_back(perf, &sample, stack))
		write_sample(perf, &sample, sample.attr, sample.period, stack->spelling);
	return 0;
}

/* The rows of the event "wall". Declared in wall_state.h. */
#include "perf.h"

enum { SUMS_BYTES = 12 << 20 };

void wall_write_sums(struct perf *perf)
{
	struct wall *wall = &perf->wall;

	vec_each(sum, &wall->sums)
		if (amount_any(sum->amount))
			recording_sample(perf->recording, sum);
	vec_release(&wall->sums);
	table_release(&wall->sum_keys);
}

/* A stack's first sample is never held back, so that its addresses reach the symbolizer early. */
static bool hold_back(struct perf *perf, const struct sample *row)
{
	struct wall *wall = &perf->wall;
	struct sample *sum;
	uint32_t index;

	if (wall->sum_keys.arena.used + wall->sums.len * sizeof(*sum) > SUMS_BYTES)
		wall_write_sums(perf);
	wall->key.len = 0;
	buf_str(&wall->key, row->frames);
	buf_add(&wall->key, &row->thread, sizeof(row->thread));
	index = table_intern(&wall->sum_keys, wall->key.at, wall->key.len);
	if (index == wall->sums.len) {
		vec_add(&wall->sums,
			(struct sample){ row->event,
					 { 0 },
					 row->pid,
					 row->tid,
					 NONE,
					 NONE,
					 { wall->sum_keys.keys.at[index], row->frames.len },
					 .thread = row->thread });
		return false;
	}
	sum = &wall->sums.at[index];
	if (row->amount.period > UINT64_MAX - sum->amount.period)
		return false;
	amount_add(&sum->amount, row->amount);
	return true;
}

void wall_write_running(struct perf *perf, struct sample row, const struct wall_stack *stack)
{
	struct wall *wall = &perf->wall;

	if (!wall->spelling.at)
		wall->spelling = recording_event(perf->recording, event_of_waits(),
						 (struct event_traits){ 0 });
	row.event = wall->spelling;
	row.amount.count = 1;
	row.frames = stack->frames;
	row.thread = machine_thread(&perf->machine, row.pid, row.tid);
	if (stack->deferred)
		deferred_hold(
			perf,
			&(struct perf_sample){ .mode = stack->in_user ? MODE_USER : MODE_KERNEL,
					       .tid = row.tid,
					       .cookie = stack->cookie },
			&row);
	else if (!perf->recording->options->fold || !hold_back(perf, &row))
		recording_sample(perf->recording, &row);
}

void wall_write_wait(struct perf *perf, struct sample row, bool runnable, struct wall_stack stack)
{
	struct buf *frames = &perf->wall.frames;

	frames->len = 0;
	perf_add_mark(perf, frames, runnable ? MARK_RUNNABLE : MARK_BLOCKED);
	if (stack.frames.len) {
		buf_char(frames, ';');
		buf_str(frames, stack.frames);
	} else {
		perf_add_mark(perf, frames, MARK_NO_STACK);
		stack.deferred = false;
	}
	stack.frames = buf_view(frames);
	wall_write_running(perf, row, &stack);
}

void wall_write_unsampled(struct perf *perf, struct sample row)
{
	perf->wall.frames.len = 0;
	perf_add_mark(perf, &perf->wall.frames, MARK_UNSAMPLED);
	wall_write_running(perf, row, &(struct wall_stack){ buf_view(&perf->wall.frames) });
}

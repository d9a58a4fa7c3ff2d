/* What each record tells about a thread's running and waiting. Declared in perf.h. */
#include <inttypes.h>

#include "perf.h"

enum { MISC_SWITCH_OUT = 1 << 13, MISC_PREEMPTED = 1 << 14 };
enum { THREAD_NAME_BYTES = 16 };
/* Of sched_switch's prev_state. The bits above the states mark preemption. */
enum { STATE_ANY = 0xff, STATE_DEAD = 0x30 };

static int cannot(const struct perf *perf, const char *lack)
{
	return msg_error("%s: --wall needs %s; record with hotlines --wall, or with perf record -e "
			 "cpu-clock -e context-switches/period=1/ --switch-events -g",
			 perf->recording->name, lack);
}

/* Chooses among the events. A pipe has named them all by its first record with a time. */
static int begin(struct perf *perf)
{
	struct wall *wall = &perf->wall;
	bool has_switch_samples = false, has_off_cpu = false, has_times = true;

	vec_each_ptr(attr, &perf->attrs.all) {
		bool is_clock = !wall->clock && attr_is_clock(attr);

		if (is_clock)
			wall->clock = attr;
		if (is_clock || attr->has_switch_records || attr_is_switch(attr))
			has_times &= (attr->fields & HAS_TID) && (attr->fields & HAS_TIME);
		wall->has_switch_records |= attr->has_switch_records && attr->ids_everywhere;
		has_switch_samples |= attr_is_switch(attr);
		has_off_cpu |= attr_is_off_cpu(attr);
		attr->hidden =
			attr_is_switch(attr) || attr_is_off_cpu(attr) || attr_is_waking(attr);
	}
	wall->is_timed_by_recorder = has_off_cpu && !has_switch_samples;
	if (!has_off_cpu && !has_switch_samples && !wall->has_switch_records)
		return cannot(perf, "context switches, and the recording has none");
	if (!has_times && !wall->is_timed_by_recorder)
		return cannot(perf, "each sample's thread and time, which the recording lacks");
	/* A wait can be the first row, ahead of any sample. */
	if (wall->clock && !perf->recording->stacks)
		perf->recording->stacks = attr_stack_method(wall->clock);
	wall->begun = true;
	return 0;
}

static void read_switch(struct perf *perf, const struct record *record, uint64_t time)
{
	struct cursor trailer = cursor_over(perf_trailer(perf_attr_of(perf, record), record));
	uint64_t pid = cursor_task_id(&trailer), tid = cursor_task_id(&trailer);
	struct life *life = trailer.overrun ? NULL : life_of(&perf->wall, pid, tid);

	if (life && (record->misc & MISC_SWITCH_OUT))
		life_switch_out(perf, life, time, record->misc & MISC_PREEMPTED);
	else if (life)
		life_switch_in(perf, life, time);
}

/* A fork, an exit or a name. One from outside the run describes a thread that was there before. */
static void read_task(struct perf *perf, const struct record *record, uint64_t time)
{
	struct cursor cursor = cursor_over(record->body);
	uint64_t pid = cursor_task_id(&cursor), tid;
	uint64_t parent_pid = record->type == RECORD_COMM ? NONE : cursor_task_id(&cursor);
	struct life *life;

	tid = cursor_task_id(&cursor);
	life = cursor.overrun ? NULL : life_of(&perf->wall, pid, tid);
	if (!life || !perf->wall.begun || !time || time < perf->first_time ||
	    time > perf->last_time)
		return;
	if (record->type == RECORD_FORK) {
		life_begin(perf, life, time);
		life->wake = (struct wake){ time, .by = WAKER_CREATOR, parent_pid,
					    cursor_task_id(&cursor) };
	} else if (record->type == RECORD_EXIT) {
		life_runs(perf, life, time, 0);
		life_end(perf, life, time);
	} else if (record->misc & MISC_EXEC) {
		/* Whichever thread calls exec takes over the id of the main thread, now ended. */
		if (life->state == LIFE_ENDED) {
			life_begin(perf, life, time);
			life_switch_in(perf, life, time);
		}
		life_runs(perf, life, time, 0);
	}
}

int wall_read_record(struct perf *perf, const struct record *record)
{
	struct wall *wall = &perf->wall;
	uint64_t time = 0;
	bool is_timed = perf_time_of(perf, record, &time) && is_real_time(time);

	if (!wall->begun && (is_timed || record->type == RECORD_SAMPLE) && begin(perf) < 0)
		return -1;
	if (record->type == RECORD_LOST_SAMPLES && is_timed)
		wakes_read_record(perf, record, time);
	if (wall->is_timed_by_recorder)
		return 0;
	switch (record->type) {
	case RECORD_SWITCH:
	case RECORD_SWITCH_CPU_WIDE:
		if (is_timed)
			read_switch(perf, record, time);
		break;
	case RECORD_COMM:
	case RECORD_FORK:
	case RECORD_EXIT:
		read_task(perf, record, time);
		break;
	case RECORD_LOST:
		wall->losses++;
		break;
	default:
		break;
	}
	return 0;
}

/* The threads that the recorder attached to. Silence from one of these is a wait. */
void wall_read_thread_map(struct perf *perf, struct cursor *cursor)
{
	for (uint64_t count = cursor_u64(cursor); count && !cursor->overrun; count--) {
		struct life *life = life_of(&perf->wall, NONE, cursor_u64(cursor));

		cursor_take(cursor, THREAD_NAME_BYTES);
		if (life)
			life->followed = true;
	}
}

struct sched_switch {
	uint64_t previous, state, next;
};

/* The layout goes by the size: of a 32-bit kernel, a 64-bit one, or one with a longer header. */
static bool decode_sched_switch(struct str raw, struct sched_switch *fields)
{
	static const size_t layouts[][4] = { { 60, 24, 32, 52 },
					     { 68, 24, 32, 56 },
					     { 76, 28, 40, 64 } };

	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		if (raw.len == layouts[i][0]) {
			*fields = (struct sched_switch){ number_at(raw, layouts[i][1], 4),
							 number_at(raw, layouts[i][2], 4),
							 number_at(raw, layouts[i][3], 4) };
			return true;
		}
	return false;
}

/* Without switch records, the sample has to stand for them. `life` is NULL for the idle task. */
static void switch_by_sample(struct perf *perf, struct life *life, const struct perf_sample *sample)
{
	struct wall *wall = &perf->wall;
	struct sched_switch fields;
	uint32_t index;

	if (sample->attr->type != TYPE_TRACEPOINT || !decode_sched_switch(sample->raw, &fields)) {
		if (life)
			life_switch_out(perf, life, sample->time, false);
		return;
	}
	if (life) {
		wall_note_kernel_tid(wall, fields.previous, life);
		if (fields.state & STATE_DEAD)
			life_end(perf, life, sample->time);
		else
			life_switch_out(perf, life, sample->time, !(fields.state & STATE_ANY));
	}
	index = numbering_find(&wall->kernel_tids, fields.next);
	if (index != NO_INDEX)
		life_switch_in(perf, wall->by_kernel_tid.at[index], sample->time);
}

void wall_read_sample(struct perf *perf, const struct perf_sample *sample, const struct attr *attr,
		      uint64_t period, struct str frames)
{
	struct wall *wall = &perf->wall;
	struct wall_stack stack = { frames, sample->deferred, sample->mode == MODE_USER,
				    sample->cookie };
	struct sample row = { .amount.period = period,
			      .pid = sample->pid,
			      .tid = sample->tid,
			      .time = sample->time,
			      .cpu = sample->cpu };
	bool is_timed = is_real_time(sample->time), is_clock = attr == wall->clock;
	struct life *life = is_timed && !wall->is_timed_by_recorder
				    ? life_of(wall, sample->pid, sample->tid)
				    : NULL;

	if (attr_is_off_cpu(attr)) {
		/* A single wait is sampled at its end, and a sum of waits has no time. */
		row.time = is_timed && sample->time >= period ? sample->time - period : NONE;
		if (perf_mark_at(perf, sample->ip) != MARK_COUNT)
			wall_write_running(perf, row,
					   &stack); /* its stack says that it is a wait */
		else if (wall->is_timed_by_recorder)
			wall_write_wait(perf, row, false, stack);
		return;
	}
	/* Switches tell of the running time that no sample covers, and at its own time. */
	if (!sample->count && life)
		return;
	if (is_clock)
		wall->period = period;
	if (life)
		life_runs(perf, life, sample->time, is_clock ? period : 0);
	/* The idle task's time is that of a CPU, while the threads' waits already count it. */
	if (is_clock && sample->tid)
		wall_write_running(perf, row, &stack);
	if (!attr->hidden || !is_timed)
		return;
	wall->switch_samples++;
	if (life)
		life_keep_stack(life, &stack);
	if (!wall->has_switch_records)
		switch_by_sample(perf, life, sample);
}

void wall_finish(struct perf *perf)
{
	struct wall *wall = &perf->wall;

	if (!wall->begun)
		return;
	if (!wall->is_timed_by_recorder)
		vec_each_ptr(life, &wall->lives)
			life_end(perf, life, perf->last_time);
	wall_write_sums(perf);
	recording_count(perf->recording, "switch_samples", wall->switch_samples);
	if (wall->estimated)
		recording_warn(perf->recording,
			       "no record tells when %" PRIu64 " waits ended, so each is taken to "
			       "last until its thread's next sample, and may hold some running "
			       "time; record with --switch-events",
			       wall->estimated);
	if (!wall->clock && wall->is_timed_by_recorder)
		recording_warn(perf->recording, "wall holds only waits, since no event measures "
						"time on a CPU; add -e cpu-clock to perf record");
}

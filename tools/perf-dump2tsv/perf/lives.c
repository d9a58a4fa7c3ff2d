/*
 * Divides each thread's life into running and waiting. Time only moves forward for a thread, and
 * each stretch is counted once, whatever records are missing. Declared in wall_state.h.
 */
#include "perf.h"

enum { DEFAULT_PERIOD = 1000000, LONGEST_SWITCH = 20000 }; /* in nanoseconds */
/* A thread is known to switch often after this many waits; this many times their mean is rare. */
enum { MANY_WAITS = 16, RARE_LENGTH = 10 };

struct life *life_of(struct wall *wall, uint64_t pid, uint64_t tid)
{
	struct life *life;
	uint32_t index;

	if (!tid || tid >= UINT32_MAX)
		return NULL;
	index = numbering_intern(&wall->tids, tid);
	if (index == wall->lives.len) {
		life = allocate(1, sizeof(*life));
		*life = (struct life){ .pid = NONE, .tid = tid };
		vec_add(&wall->lives, life);
	}
	life = wall->lives.at[index];
	if (pid != NONE)
		life->pid = pid;
	return life;
}

void wall_note_kernel_tid(struct wall *wall, uint64_t kernel_tid, struct life *life)
{
	uint32_t index = numbering_intern(&wall->kernel_tids, kernel_tid);

	vec_extend(&wall->by_kernel_tid, index + 1);
	wall->by_kernel_tid.at[index] = life;
	wall->in_namespace |= kernel_tid != life->tid;
}

static struct sample row_of(const struct life *life, uint64_t start, uint64_t length)
{
	return (struct sample){ .amount.period = length,
				.pid = life->pid,
				.tid = life->tid,
				.time = start,
				.cpu = NONE };
}

/* Returns the length of the stretch that ends at `time`. */
static uint64_t advance(const struct perf *perf, struct life *life, uint64_t time)
{
	uint64_t length = time - MIN(time, life->last);

	life->last += length;
	life->losses = perf->wall.losses;
	life->frames.len = 0;
	return length;
}

/* Writes the running time that samples have not covered, less `slack` that they still may. */
static void write_unsampled(struct perf *perf, struct life *life, uint64_t slack)
{
	uint64_t owed = life->ran - MIN(life->ran, life->covered);

	if (owed <= slack + slack / 2)
		return;
	wall_write_unsampled(perf, row_of(life, life->last - MIN(owed, life->last), owed - slack));
	life->covered += owed - slack;
}

/*
 * Threads that take turns on a CPU share its timer, so each gets its samples only on average.
 * Without kernel samples, a shortfall is no such chance, and is written near its own time.
 */
static uint64_t sampling_slack(const struct wall *wall, const struct life *life)
{
	uint64_t period = wall->period ? wall->period : DEFAULT_PERIOD;

	return 2 * period + (wall->clock && !wall->clock->user_only ? life->covered / 32 : 0);
}

/* The loss of a switch in and a later switch out joins many waits into one that looks whole. */
static bool may_hide_switches(const struct wall *wall, const struct life *life, uint64_t length)
{
	return life->losses != wall->losses && life->waited.count >= MANY_WAITS &&
	       length / RARE_LENGTH > life->waited.period / life->waited.count;
}

/* For a stretch that holds an unknown number of switches. */
static void forget_stack(struct perf *perf, struct life *life)
{
	recording_count(perf->recording, "unpaired_switches", 1);
	life->frames.len = 0;
	life->runnable = false;
	life->wake.by = WAKER_UNKNOWN;
}

/*
 * The switch itself lies inside the wait that its records mark, yet the clock samples it too. So
 * where a thread's samples outgrow its running time, its waits give that much back.
 */
static uint64_t sampled_part(const struct wall *wall, const struct life *life, uint64_t length)
{
	uint64_t surplus = life->covered - MIN(life->covered, life->ran + wall->period);

	return MIN(surplus, MIN(length / 2, LONGEST_SWITCH));
}

/*
 * stacksample's samples add up to the kernel's account of running time. What the switch records
 * have beyond that was spent in the switches, and goes to the waits.
 */
static uint64_t uncounted_part(const struct perf *perf, const struct life *life)
{
	uint64_t owed = life->ran - MIN(life->ran, life->covered + perf->wall.period);

	return perf->recording->sampler ? MIN(owed, LONGEST_SWITCH) : 0;
}

/*
 * Writes the part of a wait before its wake-up, and returns its length. A wake-up can overtake the
 * switch that begins the wait; one from longer before found the thread still running.
 */
static uint64_t write_until_woken(struct perf *perf, struct life *life, uint64_t time)
{
	struct wake wake = life->wake;
	uint64_t length = wake.time - MIN(wake.time, life->last);

	life->wake.by = WAKER_UNKNOWN;
	if (!wake.by || wake.time > time || wake.time + LONGEST_SWITCH < life->last ||
	    life->pid == NONE || (life->runnable && wake.by != WAKER_CREATOR))
		return 0;
	wake.pid = life->pid;
	wake.tid = life->tid;
	if (length || wake.by == WAKER_CREATOR)
		wake_write(perf, wake);
	if (length)
		wall_write_wait(perf, row_of(life, life->last, length), false, life->stack);
	life->runnable = true;
	life->last += length;
	return length;
}

static void end_wait(struct perf *perf, struct life *life, uint64_t time)
{
	uint64_t blocked, length, sampled, uncounted = uncounted_part(perf, life);

	life->stack.frames = buf_view(&life->frames);
	blocked = write_until_woken(perf, life, time);
	length = time - MIN(time, life->last);
	sampled = sampled_part(&perf->wall, life, length);
	life->ran += sampled - uncounted;
	length += uncounted - sampled;
	if (length)
		wall_write_wait(perf, row_of(life, life->last, length), life->runnable,
				life->stack);
	if (life->frames.len || life->losses == perf->wall.losses)
		amount_add(&life->waited, (struct amount){ blocked + length, 1 });
	advance(perf, life, time);
	life->state = LIFE_RUNNING;
	life->followed = true;
}

void life_begin(struct perf *perf, struct life *life, uint64_t time)
{
	/* The id is in use again, so the exit was lost, and nothing tells when it was. */
	if (life->state == LIFE_RUNNING || life->state == LIFE_WAITING) {
		recording_count(perf->recording, "unpaired_switches", 1);
		write_unsampled(perf, life, 0);
	}
	*life = (struct life){ life->pid, life->tid, LIFE_WAITING, .runnable = true,
			       .frames = life->frames };
	advance(perf, life, time);
}

/* Ends a wait that no record ends. A CPU sample shows how long the thread has run since. */
static void end_open_wait(struct perf *perf, struct life *life, uint64_t time, uint64_t period)
{
	uint64_t since = period - MIN(period, life->ran - life->ran_at_sample);

	if (perf->wall.has_switch_records)
		forget_stack(perf, life);
	else
		perf->wall.estimated++;
	end_wait(perf, life, time - MIN(time, since));
}

void life_runs(struct perf *perf, struct life *life, uint64_t time, uint64_t period)
{
	if (life->state == LIFE_ENDED)
		return;
	if (life->state == LIFE_WAITING)
		end_open_wait(perf, life, time, period);
	/* Had it come to its CPU since the recording began, a switch record would have said so. */
	if (life->state == LIFE_UNSEEN)
		life->last = perf->wall.has_switch_records && !perf->wall.losses ? perf->first_time
										 : time;
	life->state = LIFE_RUNNING;
	life->followed = true;
	life->ran += advance(perf, life, time);
	life->covered += MIN(period, UINT64_MAX - life->covered);
	if (period)
		life->ran_at_sample = life->ran;
	write_unsampled(perf, life, sampling_slack(&perf->wall, life));
}

void life_keep_stack(struct life *life, const struct wall_stack *stack)
{
	life->stack = *stack;
	life->frames.len = 0;
	buf_str(&life->frames, stack->frames);
}

/* A second one within a wait means that switches were lost, and the first ended the known wait. */
void life_wake(struct life *life, struct wake wake)
{
	if (life->state != LIFE_WAITING || !life->wake.by || life->wake.time < life->last)
		life->wake = wake;
}

void life_switch_out(struct perf *perf, struct life *life, uint64_t time, bool runnable)
{
	/* After a loss, the stack that is kept may be that of an earlier switch. */
	bool has_stack = life->state == LIFE_RUNNING && life->losses == perf->wall.losses;
	size_t stack_len = has_stack ? life->frames.len : 0;

	if (life->state == LIFE_ENDED)
		return;
	life_runs(perf, life, time, 0);
	life->frames.len = stack_len;
	life->state = LIFE_WAITING;
	life->runnable = runnable;
}

void life_switch_in(struct perf *perf, struct life *life, uint64_t time)
{
	if (life->state == LIFE_ENDED)
		return;
	if (life->state == LIFE_UNSEEN)
		life->last = perf->first_time;
	else if (life->state == LIFE_RUNNING ||
		 may_hide_switches(&perf->wall, life, time - MIN(time, life->last)))
		forget_stack(perf, life);
	end_wait(perf, life, time);
}

void life_end(struct perf *perf, struct life *life, uint64_t time)
{
	bool is_silent = life->state == LIFE_UNSEEN && perf->wall.has_switch_records;

	if (life->followed && (life->state == LIFE_WAITING || is_silent))
		life_switch_in(perf, life, time);
	write_unsampled(perf, life, 0);
	life->state = LIFE_ENDED;
}

void wake_write(struct perf *perf, struct wake wake)
{
	struct thread thread = { 0 };

	if (perf->recording->options->fold)
		return;
	thread.key.id = machine_thread(&perf->machine, wake.pid, wake.tid);
	wake.thread = &thread;
	row_write(perf->recording->out, ROW_WAKE, &wake);
}

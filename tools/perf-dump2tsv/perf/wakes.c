/* Wake-ups, from our own recorder's records or from the kernel's tracepoint. Declared in perf.h. */
#include "perf.h"

/* NULL unless the thread is recorded. */
static struct life *known_life(const struct wall *wall, uint64_t tid)
{
	uint32_t index = numbering_find(&wall->tids, tid);

	return index == NO_INDEX ? NULL : wall->lives.at[index];
}

void wakes_read_record(struct perf *perf, const struct record *record, uint64_t time)
{
	struct cursor trailer = cursor_over(perf_trailer(perf_attr_of(perf, record), record));
	struct wake wake = { time, .waker_pid = NONE, .waker_tid = NONE };
	struct recorded_wake recorded;
	struct life *life;

	if (record->body.len < sizeof(recorded))
		return;
	memcpy(&recorded, record->body.at, sizeof(recorded));
	wake.pid = cursor_task_id(&trailer);
	wake.tid = cursor_task_id(&trailer);
	if (recorded.lost || recorded.tag != WAKE_TAG || !recorded.by ||
	    recorded.by >= WAKER_CREATOR || wake.pid == NONE || wake.tid == NONE)
		return;
	wake.by = (enum waker)recorded.by;
	if (recorded.waker_tid) {
		wake.waker_pid = recorded.waker_pid;
		wake.waker_tid = recorded.waker_tid;
	}
	if (wake.by == WAKER_OWNER)
		wake_write(perf, wake);
	else if ((life = life_of(&perf->wall, wake.pid, wake.tid)))
		life_wake(life, wake);
}

static void load_signs(struct perf *perf)
{
	const struct map *kernel = &perf->machine.kernel;
	const struct kallsyms *list;

	if (perf->wall.has_signs || !kernel->module || !kernel->module->dso.anchor)
		return;
	perf->wall.has_signs = true;
	list = recording_kallsyms(perf->recording, kernel->module);
	if (list || recording_is_local(perf->recording))
		signs_load(&perf->wall.signs, list, kernel->module->dso.anchor, -kernel->bias);
}

/* In a PID namespace, a thread's id in the kernel is known only once it has been in a tracepoint.
 */
static struct life *by_kernel_tid(const struct wall *wall, uint32_t tid)
{
	uint32_t index = numbering_find(&wall->kernel_tids, tid);

	return index != NO_INDEX    ? wall->by_kernel_tid.at[index]
	       : wall->in_namespace ? NULL
				    : known_life(wall, tid);
}

void wakes_read_sample(struct perf *perf, const struct perf_sample *sample)
{
	struct wall *wall = &perf->wall;
	struct life *current = known_life(wall, sample->tid), *woken;
	struct wake wake = { sample->time, .waker_pid = NONE, .waker_tid = NONE };
	struct waking waking;

	if (!is_real_time(sample->time) || !waking_decode(sample->raw, &waking))
		return;
	if (current)
		wall_note_kernel_tid(wall, waking.current, current);
	else if (sample->tid == NONE) /* at the very end of its exit */
		current = by_kernel_tid(wall, waking.current);
	woken = by_kernel_tid(wall, waking.woken);
	if (!woken || woken->pid == NONE)
		return;
	load_signs(perf);
	wake.by = waking_by(&waking, &wall->signs, sample->chain, current);
	if (current && wake.by == WAKER_THREAD) {
		wake.waker_pid = current->pid;
		wake.waker_tid = current->tid;
	}
	life_wake(woken, wake);
}

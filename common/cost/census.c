#include "common/cost/census.h"

#include "common/cost/facts.h"
#include "common/cost/pools.h"
#include "common/cost/via.h"

/* A thread only waits if it runs for less of its own time than this, and of the busiest one's. */
enum { OWN_TIME_PARTS = 100, BUSIEST_PARTS = 50 };
/* Any thread's start and end may draw this many samples, so those are held to a looser part. */
enum { STRAY_SAMPLES = 3, STRAY_PARTS = 10 };
/* A thread with less of all the work does not matter, unless such threads together do enough. */
enum { MATTERS_PARTS = 100, MATTER_TOGETHER_PARTS = 20 };

/* A thread through all its names, or a process. */
struct task {
	const struct sampled_thread *last;
	uint64_t running, running_samples, waiting;
	uint32_t process; /* an index */
};

struct census {
	VEC(struct task) tasks, processes;
	struct table task_keys, process_keys;
	VEC(uint32_t) task_of; /* by sampled thread */
	uint64_t busiest, all_running;
	bool has_several_processes; /* in a run */
	bool is_accounted;          /* see profile_is_accounted */
};

static const struct repeat *run_of(const struct sampled_thread *thread)
{
	return thread->row ? thread->row->run : NULL;
}

/* What our recorder could give to no thread is not a thread or a process of its own. */
static bool is_nobody(const struct census *census, const struct task *task)
{
	return census->is_accounted && task->last->pid == NONE && task->last->tid == NONE;
}

static void enrol(struct census *census, const struct sampled_thread *thread)
{
	const uint64_t key[] = { pointer_key(thread->row ? thread->row->host : NULL),
				 pointer_key(run_of(thread)), thread->pid, thread->tid,
				 thread->tid == NONE ? pointer_key(thread->row) : 0 };
	uint32_t process = table_intern(&census->process_keys, key, 3 * sizeof(*key)),
		 index = table_intern(&census->task_keys, key, sizeof(key));
	struct task *task;

	vec_extend(&census->processes, process + 1);
	vec_extend(&census->tasks, index + 1);
	task = &census->tasks.at[index];
	if (!task->last || !task->last->row ||
	    (thread->row && thread->row->key.index > task->last->row->key.index))
		task->last = thread;
	task->process = process;
	if (!census->processes.at[process].last || thread->tid == thread->pid)
		census->processes.at[process].last = task->last;
	vec_add(&census->task_of, index);
}

/* Time that no sample covers counts as the samples that it would have drawn, and at least one. */
static uint64_t samples_in(const struct profile *profile, const struct weight *weight)
{
	if (weight->amount.count || !stack_is_unsampled(profile, weight->stack))
		return weight->amount.count;
	return MAX(weight->amount.period / MAX(weight->event->interval, 1), 1);
}

/* Wall time if there is any; otherwise samples, which can be added across events. */
static void count_time(struct census *census, const struct threads *threads,
		       const struct zoom *zoom, const struct event *wall)
{
	vec_each(entry, &threads->weights) {
		const struct weight *weight = &entry->weight;
		struct task *task = &census->tasks.at[census->task_of.at[entry->thread]];
		uint64_t time = wall ? weight->amount.period : samples_in(zoom->profile, weight);

		if (!zoom_counts(zoom, weight, wall ? wall : weight->event) ||
		    is_nobody(census, task))
			continue;
		if (stack_state(zoom->profile, weight->stack) != STATE_RUNNING) {
			task->waiting += time;
			continue;
		}
		task->running += time;
		task->running_samples += weight->amount.count;
		census->processes.at[task->process].running += time;
		census->all_running += time;
		census->busiest = MAX(census->busiest, task->running);
	}
}

/* By run, with 0 for none: the process that worked most, rather than a shell that started it. */
static uint32_t *main_processes(const struct census *census, size_t runs)
{
	uint32_t *mains = allocate(runs + 1, sizeof(*mains));

	memset(mains, 0xff, (runs + 1) * sizeof(*mains));
	vec_each(process, &census->processes) {
		uint32_t *main =
			&mains[run_of(process->last) ? run_of(process->last)->key.index + 1 : 0];

		if (*main == NO_INDEX || process->running > census->processes.at[*main].running)
			*main = (uint32_t)(process - census->processes.at);
	}
	return mains;
}

static bool runs_little(const struct task *task, uint64_t whole, uint64_t parts)
{
	return task->running <
	       whole / (task->running_samples > STRAY_SAMPLES ? parts : STRAY_PARTS);
}

static const char *name_of(const struct task *task)
{
	return task->last->row ? task->last->row->name : NULL;
}

static bool is_first_thread(const struct task *task)
{
	return task->last->tid != NONE && task->last->tid == task->last->pid;
}

static enum pool_members members_like(const struct census *census, const struct task *task)
{
	return census->has_several_processes && is_first_thread(task) ? MEMBERS_PROCESSES
								      : MEMBERS_THREADS;
}

static enum pool_role role_of(const struct census *census, const struct task *task,
			      const uint32_t *mains)
{
	const struct repeat *run = run_of(task->last);
	uint32_t main = mains[run ? run->key.index + 1 : 0];

	if (is_first_thread(task) && task->process == main)
		return POOL_MAIN;
	if (runs_little(task, task->waiting, OWN_TIME_PARTS) &&
	    runs_little(task, census->busiest, BUSIEST_PARTS))
		return POOL_WAITING;
	/* The busiest of forty compilers is one of them. */
	return is_first_thread(task) && name_of(task) == name_of(&census->processes.at[main])
		       ? POOL_MAIN
		       : POOL_WORKING;
}

static uint32_t join_pool(struct pools *pools, struct table *keys, const struct task *task,
			  enum pool_role role, enum pool_members members)
{
	const char *name = name_of(task);
	/* A number in a program's name, as in cc1, is no counter. */
	const uint64_t key[] = { pointer_key(members == MEMBERS_PROCESSES ? name : pool_name(name)),
				 role, members };
	uint32_t index = table_intern(keys, key, sizeof(key));

	if (index == pools->all.len)
		vec_add(&pools->all, (struct thread_pool){ { index + 1, index },
							   text_or(name, pool_name(name)),
							   0,
							   role,
							   members });
	/* A pool goes by its threads' own name as long as they have but one. */
	if (name && pools->all.at[index].name != name)
		pools->all.at[index].name = pool_name(name);
	pools->all.at[index].threads++;
	return index;
}

static void group(struct pools *pools, const struct census *census, size_t runs)
{
	uint32_t *mains = main_processes(census, runs),
		 *of_task = allocate(census->tasks.len, sizeof(*of_task));
	struct table keys = { 0 };
	uint64_t minor = 0; /* the work of the threads that do not matter one by one */
	size_t mattering = 0;

	vec_each(task, &census->tasks) {
		of_task[task - census->tasks.at] =
			task->running || task->waiting
				? join_pool(pools, &keys, task, role_of(census, task, mains),
					    members_like(census, task))
				: NO_INDEX;
		if (task->running > census->all_running / MATTERS_PARTS)
			mattering++;
		else
			minor += task->running;
	}
	pools->by_line |= minor > census->all_running / MATTER_TOGETHER_PARTS;
	pools->by_line |= mattering > MAX(runs, 1);
	pools->of_thread = allocate(census->task_of.len, sizeof(*pools->of_thread));
	for (size_t i = 0; i < census->task_of.len; i++)
		pools->of_thread[i] = of_task[census->task_of.at[i]];
	table_release(&keys);
	dispose(of_task);
	dispose(mains);
}

void pools_put(struct pools *pools, const struct threads *threads, const struct zoom *zoom,
	       struct row_sink sink)
{
	const struct event *wall = NULL;
	struct census census = { .is_accounted = profile_is_accounted(zoom->profile) };
	size_t processes = 0;

	vec_each_ptr(event, &zoom->profile->events)
		if (event_has_waits(event) && amount_any(zoom_amount(zoom, event)))
			wall = event;
	*pools = (struct pools){ .by_line = wall != NULL };
	vec_each(thread, &threads->all)
		enrol(&census, thread);
	vec_each(process, &census.processes)
		processes += !is_nobody(&census, process);
	census.has_several_processes = processes > MAX(zoom->profile->runs.len, 1);
	count_time(&census, threads, zoom, wall);
	group(pools, &census, zoom->profile->runs.len);
	vec_each(pool, &pools->all)
		sink_put(sink, ROW_POOL, pool);
	vec_release(&census.tasks);
	vec_release(&census.processes);
	vec_release(&census.task_of);
	table_release(&census.task_keys);
	table_release(&census.process_keys);
}

void pools_release(struct pools *pools)
{
	vec_release(&pools->all);
	dispose(pools->of_thread);
}

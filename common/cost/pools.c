#include "common/cost/pools.h"

#include "common/cost/facts.h"
#include "common/cost/via.h"

/* A thread "only waits" if it runs under 1/100 as long as it waits, and 1/50 as the busiest. */
enum { OWN_TIME_PARTS = 100, BUSIEST_PARTS = 50 };
/* Starting and ending may draw this many samples, so a thread with no more gets a looser limit. */
enum { STRAY_SAMPLES = 3, STRAY_PARTS = 10 };
/* A thread matters if it does over 1/100 of the work; lesser ones if together they do 1/20. */
enum { MATTERS_PARTS = 100, MATTER_TOGETHER_PARTS = 20 };

/* A thread, under all the names that it had, or a process. */
struct task {
	const struct sampled_thread *last;
	uint64_t running, running_samples, waiting;
	uint32_t process; /* an index */
};

struct census {
	GROUPS(struct task) tasks, processes;
	GROUPS(const struct task *) mains; /* by run */
	VEC(uint32_t) task_of;             /* by sampled thread */
	uint64_t busiest, all_running;
	bool has_several_processes; /* in a run */
	bool is_accounted;          /* see profile_is_accounted */
};

/* A counter ends the name or stands alone; within a word, as in "C2 Compiler", it is none. */
static bool is_counter(struct str name, size_t start, size_t end)
{
	return end == name.len ||
	       ((!start || !is_word(name.at[start - 1])) && !is_word(name.at[end]));
}

const char *pool_name(const char *thread_name)
{
	struct str name = str_of(text_or(thread_name, "thread"));
	struct buf shared = { 0 };

	for (size_t start = 0, end; start < name.len; start = end) {
		for (end = start; end < name.len && is_digit(name.at[end]);)
			end++;
		if (end > start && is_counter(name, start, end))
			buf_char(&shared, '*');
		else
			buf_add(&shared, name.at + start, (end = MAX(end, start + 1)) - start);
	}
	return intern_buf(&shared);
}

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
	const char *host = thread->row ? thread->row->host : NULL;
	struct task *process =
		group_of(&census->processes, KEY(host, run_of(thread), thread->pid), 0);
	struct task *task = group_of(&census->tasks,
				     KEY(process - census->processes.at, thread->tid,
					 thread->tid == NONE ? thread->row : NULL),
				     0);

	if (!task->last || !task->last->row ||
	    (thread->row && thread->row->key.index > task->last->row->key.index))
		task->last = thread;
	task->process = (uint32_t)(process - census->processes.at);
	if (!process->last || thread->tid == thread->pid)
		process->last = task->last;
	vec_add(&census->task_of, (uint32_t)(task - census->tasks.at));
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

/* Finds each run's main process: the one that worked most, rather than a shell that started it. */
static void find_mains(struct census *census)
{
	vec_each(process, &census->processes) {
		const struct task **main =
			group_of(&census->mains, KEY(run_of(process->last)), process);

		if (process->running > (*main)->running)
			*main = process;
	}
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

static enum pool_role role_of(const struct census *census, const struct task *task)
{
	const struct task *main = *group_find(&census->mains, KEY(run_of(task->last)));

	if (is_first_thread(task) && &census->processes.at[task->process] == main)
		return POOL_MAIN;
	if (runs_little(task, task->waiting, OWN_TIME_PARTS) &&
	    runs_little(task, census->busiest, BUSIEST_PARTS))
		return POOL_WAITING;
	/* Processes of the same program as the main one, such as forty compilers, share its pool.
	 */
	return is_first_thread(task) && name_of(task) == name_of(main) ? POOL_MAIN : POOL_WORKING;
}

static uint32_t join_pool(struct pools *pools, const struct task *task, enum pool_role role,
			  enum pool_members members)
{
	const char *name = name_of(task);
	/* A number in a program's name, as in cc1, is no counter. */
	const char *shared = members == MEMBERS_PROCESSES ? name : pool_name(name);
	uint32_t next = (uint32_t)pools->all.len;
	struct thread_pool *pool =
		group_of(&pools->all, KEY(shared, role, members), { next + 1, next },
			 text_or(name, pool_name(name)), 0, role, members);

	/* A pool goes by its threads' own name as long as they have but one. */
	if (name && pool->name != name)
		pool->name = pool_name(name);
	pool->threads++;
	return pool->key.index;
}

static void group(struct pools *pools, const struct census *census, size_t runs)
{
	uint32_t *of_task = allocate(census->tasks.len, sizeof(*of_task));
	uint64_t minor = 0; /* the work of the threads that do not matter one by one */
	size_t mattering = 0;

	vec_each(task, &census->tasks) {
		of_task[task - census->tasks.at] =
			task->running || task->waiting
				? join_pool(pools, task, role_of(census, task),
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
}

void pools_find(struct pools *pools, const struct threads *threads, const struct zoom *zoom)
{
	const struct event *wall = NULL;
	struct census census = { .is_accounted = profile_is_accounted(zoom->profile) };
	size_t processes = 0;

	vec_each_ptr(event, &zoom->profile->events)
		if (event_has_waits(event) && amount_any(zoom_amount(zoom, event)))
			wall = event;
	*pools = (struct pools){ .by_line = wall || vec_any(weight, &threads->weights,
							    weight->knows_busy) };
	vec_each(thread, &threads->all)
		enrol(&census, thread);
	vec_each(process, &census.processes)
		processes += !is_nobody(&census, process);
	census.has_several_processes = processes > MAX(zoom->profile->runs.len, 1);
	count_time(&census, threads, zoom, wall);
	find_mains(&census);
	group(pools, &census, zoom->profile->runs.len);
}

const struct thread_pool *pool_of(const struct pools *pools, uint32_t thread)
{
	return pools->of_thread[thread] == NO_INDEX ? NULL
						    : &pools->all.at[pools->of_thread[thread]];
}

static void add_cost(struct cost *cost, struct amount amount)
{
	amount_add(&cost->self, amount);
	amount_add(&cost->total, amount);
}

static struct bythread thread_row(const struct pools *pools, const struct threads *threads,
				  uint32_t index, const struct event *event)
{
	const struct sampled_thread *thread = &threads->all.at[index];

	return (struct bythread){ { event },   thread->row ? thread->row->name : NULL,
				  thread->pid, thread->tid,
				  thread->row, pool_of(pools, index) };
}

typedef GROUPS(struct bypool) pool_rows;

static void count_in_pool(pool_rows *rows, const struct profile *profile,
			  const struct thread_pool *pool, const struct thread_weight *entry)
{
	const struct weight *weight = &entry->weight;
	const struct byvia via = via_row(profile, weight);
	enum activity state = stack_state(profile, weight->stack);
	/* What a running line calls is in byvia; here only its place is wanted. */
	const struct func *end = state == STATE_BLOCKED || !via.file ? via.end : NULL;
	struct bypool *row =
		group_of(rows, KEY(pool, state, via.file, via.line, end), { weight->event },
			 via.file, via.line, state, end ? via.end_name : NULL, pool, end, NONE);

	add_cost(&row->cost, weight->amount);
	if (entry->knows_busy)
		row->busy = (row->busy == NONE ? 0 : row->busy) + entry->busy;
}

void thread_rows_put(const struct pools *pools, const struct threads *threads,
		     const struct zoom *zoom, const struct event *event, struct row_sink sink)
{
	GROUPS(struct bythread) rows = { 0 };
	pool_rows in_pools = { 0 };

	vec_each(index, threads_of_event(threads, event)) {
		const struct thread_weight *entry = &threads->weights.at[*index];
		struct bythread *row;

		if (!zoom_counts(zoom, &entry->weight, event))
			continue;
		row = group_like(&rows, KEY(entry->thread),
				 thread_row(pools, threads, entry->thread, event));
		add_cost(&row->cost, entry->weight.amount);
		if (stack_state(zoom->profile, entry->weight.stack) != STATE_RUNNING)
			row->waiting += entry->weight.amount.period;
		if (pools->by_line && row->pool)
			count_in_pool(&in_pools, zoom->profile, row->pool, entry);
	}
	vec_rank(row, &rows, MOST(row->cost.self.period), row->pid, row->tid,
		 row->thread ? row->thread->key.index + 1 : 0);
	vec_each(row, &rows)
		sink_put(sink, ROW_BYTHREAD, row);
	vec_each(row, &in_pools)
		sink_put(sink, ROW_BYPOOL, row);
	groups_release(&in_pools);
	groups_release(&rows);
}

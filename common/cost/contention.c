#include "common/cost/contention.h"

#include "common/cost/facts.h"
#include "common/cost/shown.h"
#include "common/io/path.h"

#define AT_BARRIER "spinning at an OpenMP barrier"
#define FOR_LOCK "spinning for an OpenMP lock"
/* For the loops that barriers, locks and idle workers share. */
#define IN_RUNTIME "spinning in the OpenMP runtime"

/* The functions of libgomp, of LLVM's and Intel's libomp, and of libc, by how their names start. */
static const struct {
	const char *start, *words;
} spinners[] = {
	{ "GOMP_barrier", AT_BARRIER },
	{ "gomp_barrier_wait", AT_BARRIER },
	{ "gomp_simple_barrier_wait", AT_BARRIER },
	{ "gomp_team_barrier_wait", AT_BARRIER },
	{ "gomp_mutex_lock_slow", FOR_LOCK },
	{ "gomp_ptrlock_get_slow", IN_RUNTIME },
	{ "gomp_sem_wait_slow", IN_RUNTIME },
	{ "__kmpc_barrier", AT_BARRIER },
	{ "__kmp_barrier", AT_BARRIER },
	{ "__kmp_fork_barrier", AT_BARRIER },
	{ "__kmp_join_barrier", AT_BARRIER },
	{ "__kmp_dist_barrier", AT_BARRIER },
	{ "__kmp_hierarchical_barrier", AT_BARRIER },
	{ "__kmp_hyper_barrier", AT_BARRIER },
	{ "__kmp_linear_barrier", AT_BARRIER },
	{ "__kmp_tree_barrier", AT_BARRIER },
	{ "__kmp_acquire_", FOR_LOCK },
	{ "__kmp_wait_", IN_RUNTIME },
	{ "kmp_flag_", IN_RUNTIME },
	{ "pthread_spin_lock", "spinning for a lock" },
	{ "__pthread_spin_lock", "spinning for a lock" },
};

static const char *words_for_name(const char *function)
{
	struct str name = str_of(function);

	/* A template's name starts with its return type. */
	if (!str_skip(&name, "bool "))
		str_skip(&name, "void ");
	for (size_t i = 0; i < COUNT_OF(spinners); i++)
		if (*name.at == *spinners[i].start && str_starts(name, spinners[i].start))
			return spinners[i].words;
	return NULL;
}

static bool is_in_openmp(const struct func *func)
{
	struct str library = str_of(path_file_name(func->dso->path));

	return str_starts(library, "libgomp") || str_starts(library, "libomp") ||
	       str_starts(library, "libiomp");
}

void contention_decide(struct profile *profile)
{
	vec_each_ptr(func, &profile->funcs)
		func->spinning = words_for_name(func->name);
	vec_each_ptr(loc, &profile->locs)
		if (loc->sync == SYNC_PAUSE && is_known_by_offset(loc->func) &&
		    is_in_openmp(loc->func))
			profile->funcs.at[loc->func->key.index]->spinning = IN_RUNTIME;
}

const char *contention_in(const struct func *func)
{
	return func ? func->spinning : NULL;
}

void contention_count(struct byvia *row, const struct profile *profile, const struct weight *weight)
{
	const struct loc *leaf = stack_leaf(profile, weight->stack)->loc;

	if (leaf->func->owner == OWNER_WAITING || leaf->func->owner == OWNER_KERNEL)
		return;
	if (contention_in(row->end) || (row->end && contention_in(loc_outermost(leaf)->func)))
		row->spinning += weight->amount.period;
	else if (leaf->sync == SYNC_LOCKED)
		row->locked += weight->amount.period;
}

static bool several_threads_ran(const struct event_rows *rows)
{
	GROUPS(uint64_t) first_tids = { 0 }; /* by process */
	bool several = false;

	for (size_t i = 0; i < rows->bythread.len && !several; i++) {
		const struct bythread *row = rows->bythread.at[i];

		if (row->tid != NONE &&
		    (row->waiting == NONE || row->cost.self.period > row->waiting))
			several = *group_of(&first_tids, KEY(row->pid), row->tid) != row->tid;
	}
	groups_release(&first_tids);
	return several;
}

const char *contention_of_call(const struct profile *profile, const struct byvia *row)
{
	if (!row->spinning || row->spinning == NONE || row->spinning < row->cost.self.period / 2 ||
	    !several_threads_ran(profile_rows(profile, row->cost.event)))
		return NULL;
	/* The call may end in a nameless function, or in an entry such as GOMP_parallel. */
	return text_or(contention_in(row->end),
		       row->end && is_in_openmp(row->end) ? IN_RUNTIME : "spinning");
}

uint64_t contention_on_line(const struct profile *profile, const struct event *event,
			    const char *file, uint64_t line)
{
	const struct event_rows *rows = profile_rows(profile, event);
	uint64_t period = 0;

	vec_each_ptr(row, &rows->byvia)
		if (row->file == file && row->line == line && row->locked != NONE)
			period += row->locked;
	return period && several_threads_ran(rows) ? period : 0;
}

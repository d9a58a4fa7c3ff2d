#include "tasks.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/io/regular_file.h"

enum { JIT_MAP_BYTES_MAX = 256 << 20 };

struct task *tasks_find(const struct tasks *tasks, uint32_t tid)
{
	uint32_t index = numbering_find(&tasks->tids, tid);

	return index == NO_INDEX ? NULL : tasks->by_tid.at[index];
}

/* Its first thread may have ended. */
static struct process *process_of(const struct tasks *tasks, uint32_t pid)
{
	const struct task *first = tasks_find(tasks, pid);

	if (first)
		return first->process;
	vec_each_ptr(task, &tasks->live)
		if (task->process->pid == pid)
			return task->process;
	return NULL;
}

static struct task *add_task(struct tasks *tasks, struct moment at, struct process *process)
{
	struct task *task = allocate(1, sizeof(*task) + tasks->source_bytes);
	uint32_t index = numbering_intern(&tasks->tids, at.tid);

	task->files.tid = at.tid;
	task->process = process ? process : allocate(1, sizeof(*process));
	task->process->pid = at.pid;
	task->process->threads++;
	task->account.losses = tasks->account->losses;
	task->place = tasks->live.len;
	vec_add(&tasks->live, task);
	vec_extend(&tasks->by_tid, index + 1);
	return tasks->by_tid.at[index] = task;
}

struct task *tasks_adopt(struct tasks *tasks, struct moment at)
{
	struct task *task = add_task(tasks, at, process_of(tasks, at.pid));

	procfs_times(&task->files, &task->account.known);
	tasks_rename(tasks, task, at.time, text_or(procfs_name(at.tid), intern_text(UNKNOWN_NAME)),
		     false);
	if (task->process->threads == 1)
		tasks_read_maps(tasks, task, at.time);
	return task;
}

struct task *tasks_fork(struct tasks *tasks, struct moment at, const struct task *parent)
{
	struct task *task =
		add_task(tasks, at, at.pid == at.tid ? NULL : process_of(tasks, at.pid));

	if (!parent)
		return task;
	task->name = parent->name;
	if (task->process->threads == 1) {
		task->process->space = space_copy(&parent->process->space);
		task->process->maps_read = parent->process->maps_read;
	}
	datafile_fork(tasks->file, at, parent->process->pid, parent->files.tid);
	return task;
}

void tasks_rename(struct tasks *tasks, struct task *task, uint64_t time, const char *name,
		  bool is_exec)
{
	if (is_exec) {
		space_release(&task->process->space);
		task->process->maps_read = 0;
	}
	if (name && name != task->name)
		task->account.is_sampled = false;
	if (name && (is_exec || name != task->name))
		datafile_name(tasks->file, moment_of(task, time), task->name = name, is_exec);
}

/* A JIT names its code in /tmp/perf-PID.map, and in a container both of those are its own. */
static void hold_jit_folder(struct tasks *tasks, uint32_t pid)
{
	struct str pids = status_field(procfs_status(pid), "NSpid");
	uint64_t own_pid = pid;
	struct stat theirs;
	int fd;

	while (pids.len)
		str_to_dec(str_cut(&pids, '\t'), &own_pid);
	fd = open(intern_printf("/proc/%u/root/tmp", pid),
		  O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0)
		return;
	if (own_pid != pid || fstat(fd, &theirs) < 0 || !path_leads_to("/tmp", &theirs))
		vec_add(&tasks->jit_folders, (struct jit_folder){ pid, (uint32_t)own_pid, fd });
	else
		close(fd);
}

void tasks_map(struct tasks *tasks, struct process *process, uint64_t time,
	       const struct mapped *mapped)
{
	struct module *module = modules_find(&tasks->modules, mapped);
	const struct map map = { mapped->start, mapped->end - 1,
				 mapped->inode ? mapped->offset - mapped->start : -mapped->start,
				 module },
			 *known = space_find(&process->space, map.start);

	if (known && known->module == module && known->bias == map.bias && known->last >= map.last)
		return;
	datafile_map(tasks->file, time, mapped, module->dso.build_id);
	/* Plain memory in the midst of a file's code is a copy of it, as for huge pages. */
	if (!mapped->inode && known && known->module->binary && known->last >= map.last)
		return;
	space_map(&process->space, map, ++tasks->generation);
	if (!process->has_jit && text_is(mapped->path, "//anon")) {
		process->has_jit = true;
		hold_jit_folder(tasks, process->pid);
	}
}

struct map_reading {
	struct tasks *tasks;
	struct process *process;
};

static void take_map(void *context, const struct mapped *mapped)
{
	const struct map_reading *reading = context;
	struct mapped of_process = *mapped;

	of_process.pid = reading->process->pid;
	tasks_map(reading->tasks, reading->process, reading->process->maps_read, &of_process);
}

void tasks_read_maps(struct tasks *tasks, const struct task *task, uint64_t time)
{
	task->process->maps_read = time;
	mapped_each(task->files.tid, take_map, &(struct map_reading){ tasks, task->process });
}

static void forget(struct tasks *tasks, struct task *task)
{
	tasks->live.at[task->place] = tasks->live.at[--tasks->live.len];
	tasks->live.at[task->place]->place = task->place;
	tasks->by_tid.at[numbering_find(&tasks->tids, task->files.tid)] = NULL;
	if (!--task->process->threads) {
		space_release(&task->process->space);
		dispose(task->process);
	}
	procfs_close(&task->files);
	dispose(task);
}

void tasks_end(struct tasks *tasks, struct task *task, uint64_t time)
{
	account_close(tasks->account, &task->account, moment_of(task, time));
	datafile_exit(tasks->file, moment_of(task, time));
	forget(tasks, task);
}

static void copy_jit_map(struct datafile *file, const struct jit_folder *folder)
{
	/* A link would lead out of the container, to any file of ours. */
	int fd = openat(folder->fd, intern_printf("perf-%u.map", folder->own_pid),
			O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct buf text = { 0 };

	if (fd < 0)
		return;
	if (read_regular(intern_printf("/proc/self/fd/%d", fd), JIT_MAP_BYTES_MAX, &text) == 0)
		datafile_fact(file, intern_printf("perf-%u.map", folder->pid), buf_view(&text));
	buf_release(&text);
	close(fd);
}

void tasks_finish(struct tasks *tasks, uint64_t time)
{
	vec_each_ptr(task, &tasks->live)
		account_close(tasks->account, &task->account, moment_of(task, time));
	vec_each(folder, &tasks->jit_folders)
		copy_jit_map(tasks->file, folder);
}

void tasks_release(struct tasks *tasks)
{
	while (tasks->live.len)
		forget(tasks, tasks->live.at[0]);
	vec_each(folder, &tasks->jit_folders)
		close(folder->fd);
	vec_release(&tasks->jit_folders);
	vec_release(&tasks->live);
	vec_release(&tasks->by_tid);
	numbering_release(&tasks->tids);
	modules_release(&tasks->modules);
}

/* The recorded threads and processes. Each change to them is also written to the file. */
#pragma once

#include "account.h"
#include "modules.h"

struct process {
	uint32_t pid;
	struct space space;
	size_t threads;
	uint64_t maps_read; /* the time at which /proc last gave them; 0 if not since its exec */
	bool read_in_vain;  /* that reading still left an address of a stack in no map */
	bool has_jit;
};

struct task {
	struct thread_files files; /* and its tid */
	struct process *process;
	const char *name;
	struct thread_account account;
	size_t place;      /* among the live ones */
	uint64_t source[]; /* the source's own state, zeroed at first */
};

/* The folder /tmp of a process that has another than ours, or another pid there. */
struct jit_folder {
	uint32_t pid, own_pid;
	int fd;
};

/* Zeroed but for the first three, it is empty. */
struct tasks {
	struct datafile *file;
	struct account *account;
	size_t source_bytes;
	VEC(struct task *) live;
	struct numbering tids;
	VEC(struct task *) by_tid; /* NULL once it has ended */
	struct modules modules;
	VEC(struct jit_folder) jit_folders;
	uint64_t generation;
};

/* NULL unless it is live. */
struct task *tasks_find(const struct tasks *tasks, uint32_t tid);
/* Adds a thread that was there before, with its name, its process's maps and its times so far. */
struct task *tasks_adopt(struct tasks *tasks, struct moment at);
/* Adds a new thread or process. `parent` may be NULL if it is not known. */
struct task *tasks_fork(struct tasks *tasks, struct moment at, const struct task *parent);
void tasks_rename(struct tasks *tasks, struct task *task, uint64_t time, const char *name,
		  bool is_exec);
void tasks_map(struct tasks *tasks, struct process *process, uint64_t time,
	       const struct mapped *mapped);
/* Takes any new maps from /proc. */
void tasks_read_maps(struct tasks *tasks, const struct task *task, uint64_t time);
/* Closes its account and frees it. The last live task takes its place. */
void tasks_end(struct tasks *tasks, struct task *task, uint64_t time);
/* Closes the accounts of those that live on, and puts the maps of JIT code in the file. */
void tasks_finish(struct tasks *tasks, uint64_t time);
void tasks_release(struct tasks *tasks);

static inline struct moment moment_of(const struct task *task, uint64_t time)
{
	return (struct moment){ task->process->pid, task->files.tid, time };
}

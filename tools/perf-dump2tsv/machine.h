/* The recorded machine at one moment: its threads, and what each process has mapped. */
#pragma once

#include "common/binary/space.h"
#include "recording.h"

#define KERNEL_PATH "[kernel.kallsyms]"

/* In a call chain, entries from FIRST_MARKER up say whose code follows. */
#define FIRST_MARKER ((uint64_t)-4095)
#define KERNEL_MARKER ((uint64_t)-128)
#define USER_MARKER ((uint64_t)-512)

enum cpu_mode { MODE_OTHER, MODE_KERNEL, MODE_USER };

/* Samples can follow an exit, so a process keeps its maps until this many more have ended. */
enum { ENDED_KEPT = 1024 };

struct process {
	struct space space;
	size_t threads;    /* that are known to run */
	uint64_t ended_as; /* how many had ended before it */
};

struct thread_state {
	const char *name;
	uint64_t pid, row;       /* the id of its thread row, or 0 */
	struct process *process; /* NULL unless it is known to run */
};

struct machine {
	struct recording *recording;
	struct numbering pids, tids;
	VEC(struct process *) processes;
	VEC(struct thread_state) threads;
	struct process *ended[ENDED_KEPT]; /* a ring of the latest */
	uint64_t ended_count;
	struct space modules; /* of the kernel; they win over its own loose range */
	struct map kernel;
	uint64_t generation, kernel_generation;
};

struct mmap_event {
	uint64_t pid, start, len, pgoff;
	const char *path, *build_id; /* interned */
	struct file_id file;
	enum cpu_mode mode;
	bool executable, absolute; /* `absolute`: its symbols are at run-time addresses */
};

static inline enum cpu_mode mode_of_misc(uint64_t misc)
{
	return (misc & 7) == 1 ? MODE_KERNEL : (misc & 7) == 2 ? MODE_USER : MODE_OTHER;
}

void machine_rename(struct machine *machine, uint64_t pid, uint64_t tid, const char *name);
void machine_fork(struct machine *machine, uint64_t pid, uint64_t parent_pid, uint64_t tid,
		  uint64_t parent_tid, bool copies_maps);
void machine_exec(struct machine *machine, uint64_t pid);
void machine_exit(struct machine *machine, uint64_t tid);
/* The id of the thread's row, or NONE. */
uint64_t machine_thread(struct machine *machine, uint64_t pid, uint64_t tid);
/* NULL if it is not known. */
const char *machine_thread_name(struct machine *machine, uint64_t tid);
/* NULL for a process that nothing has told of. */
const struct space *machine_space(const struct machine *machine, uint64_t pid);
/* A new map replaces what it overlaps. */
void machine_map(struct machine *machine, uint64_t pid, enum cpu_mode mode, struct map map);
/* NULL if the address is in no map. */
const struct map *machine_find(const struct machine *machine, const struct space *space,
			       enum cpu_mode mode, uint64_t address);

/* Works out which module a mapping is, and maps it (mapping.c). */
void machine_mmap(struct machine *machine, const struct mmap_event *event);

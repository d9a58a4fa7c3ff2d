/* What /proc tells of a thread, without stopping it. */
#pragma once

#include "common/base/clock.h"
#include "common/base/intern.h"

/* The scheduler's own account of a thread. While that runs, it lags by up to a tick. */
struct times {
	uint64_t cpu, queued; /* nanoseconds on a CPU, and waiting for one */
	uint64_t slices;      /* how often it has come onto a CPU */
};

/* How often a thread has left a CPU: to wait, and because another took it. */
struct switches {
	uint64_t blocked, pushed;
};

/* Where a thread stands that is not running. */
struct standstill {
	uint64_t call; /* the number of its system call, or NONE */
	uint64_t sp, pc;
	uint64_t arguments[3]; /* the call's first */
};

enum thread_state { THREAD_GONE, THREAD_RUNS, THREAD_STANDS };

/* A thread's files that are read again and again. Zeroed but for `tid`, it is ready. */
struct thread_files {
	uint32_t tid;
	int kept[4]; /* descriptors, or 0 */
};

struct tids {
	uint32_t *at;
	size_t len, cap;
};

/* False if the thread has gone, or the kernel keeps no such account. */
bool procfs_times(struct thread_files *files, struct times *times);
/* To a user who may not trace it, a thread is gone. */
enum thread_state procfs_state(struct thread_files *files, struct standstill *where);
/* The CPU that it ran on last; NONE if it has gone. */
uint64_t procfs_cpu(struct thread_files *files);
struct switches procfs_switches(struct thread_files *files);
void procfs_close(struct thread_files *files);

/* The thread's status file, valid until the next call; empty if it has gone. */
struct str procfs_status(uint32_t tid);
/* The value of a key, such as "Tgid", in that; or "". */
struct str status_field(struct str status, const char *key);
/* The same as a decimal number, or 0. */
uint64_t status_number(struct str status, const char *key);
/* The thread's name, interned; NULL if it has gone. */
const char *procfs_name(uint32_t tid);
/* The caller releases the list. */
struct tids procfs_threads(uint32_t pid);

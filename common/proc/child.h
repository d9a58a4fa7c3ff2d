/* Starting another program: from an argument vector, never through a shell. */
#pragma once

#include <sys/types.h>

#include "common/base/alloc.h"

struct child {
	pid_t pid;
	int input, output, errors; /* our ends of its standard streams; -1 once closed */
	int input_reader;          /* kept open, so that writing never raises SIGPIPE */
	int lifeline; /* when this closes, however we end, the kernel kills the child */
};

/* argv[0] is a path. Our ends of the pipes do not block. Returns 0, or an errno. */
int child_start(struct child *child, const struct strings *argv);
void child_close_input(struct child *child);
/* Gives the child a moment to exit, then kills its process group. Returns its wait status. */
int child_finish(struct child *child, int grace_ms);

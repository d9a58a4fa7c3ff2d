/* Children that share our terminal and never outlive us. */
#pragma once

#include <sys/types.h>

#include "common/proc/family.h"
#include "plan.h"

struct standard_fds {
	int input, output, errors;
};

/* Call it first: a closed standard descriptor must not become one of our pipes. */
void process_prepare(void);
/* Like fork, but the child gets SIGTERM when we end, however we do. Exits if it cannot. */
pid_t process_fork(void);
/* Both ends close on exec. Exits if it cannot. */
void process_pipe(int ends[2]);
pid_t process_start(const struct stage *stage, struct standard_fds fds);
/* The path by which a child opens a descriptor that it inherited. */
const char *process_fd_path(int fd);
int process_wait(pid_t pid);
_Noreturn void process_die_of(int signal_number);
/* Leaves Ctrl-C to the program that has the terminal. */
void process_outlive_interrupt(void);

/* The command to record: started, but held before its exec until the recorder is ready for it. */
#pragma once

#include <signal.h>

#include "common/base/intern.h"

struct command {
	pid_t pid;
	const char *path;
	int gate, report; /* pipes: one lets it go, and the other tells why its exec failed */
	bool has_ended;
	int status;
	uint64_t interrupted; /* for family_insists */
};

/*
 * Call it before we use any memory: the kernel counts a child's peak from its fork. These two
 * return 0, or -1 after a message.
 */
int command_start(struct command *command, const struct strings *argv);
/* Call it once the command has ended. */
int command_check_exec(const struct command *command);
void command_let_go(struct command *command);
/* Whether we have any, ended or not: the command, or what it has left behind. */
bool command_has_children(void);
/* The first signal that we get is the command's to handle, and a second kills all that we started.
 */
void command_interrupt(struct command *command, int signal_number, int si_code);
/* A child or traced thread that has ended or stopped, which stays so; or false if there is none. */
bool command_next_child(siginfo_t *info);
/* Reaps a child or a traced thread that has ended. */
void command_reap(struct command *command, pid_t pid);

/* What those that were reaped took, by the kernel's account: nanoseconds, and resident bytes. */
struct spent {
	uint64_t user, system, peak;
};

struct spent command_spent(void);

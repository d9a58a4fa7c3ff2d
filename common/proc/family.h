/* A process and all that descend from it, as /proc shows them. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "common/base/intern.h"

/* As in a shell, a status of SIGNALLED + N means death by signal N. */
enum { SIGNALLED = 128 };
/* One Ctrl-C can reach a process by several ways; those within this time count as one. */
enum { ECHO_MS = 250 };

/* A process or a thread at one moment. */
struct relative {
	pid_t pid, parent;
	char state; /* as ps shows it: R, S, Z and so on */
	bool is_exiting;
	const char *name; /* interned */
};

struct family {
	struct relative *at;
	size_t len, cap;
};

/* A field after the name in a stat file of /proc, by its number in proc(5); or "". */
struct str family_stat_field(struct str stat, size_t number);
/* False if it has gone. */
bool family_look_up(pid_t pid, struct relative *relative);
/* The descendants that have not ended, each after its parent. The caller releases the list. */
struct family family_below(pid_t ancestor);
void family_signal(pid_t ancestor, int signal_number);
/* Asks all of our own descendants to end, then makes them, and reaps them. Be their subreaper. */
void family_end(void);
/* Turns a status of wait(2) into a shell's. */
int family_status(int wait_status);
/* Adds to the set those of these signals that we were not told to ignore, as by nohup. */
void family_add_heard(sigset_t *set, const int *signals, size_t count);
/* Blocks SIGCHLD and those that ask us to end, and returns them. `before` may be NULL. */
sigset_t family_block_signals(sigset_t *before);
/* Whether a signal that has just come is a second one. `first`, at first 0, keeps the first's time.
 */
bool family_insists(uint64_t *first);
/* A terminal sends its signals to our children too. Others we must pass on. */
static inline bool family_was_told(int si_code)
{
	return si_code == SI_KERNEL;
}

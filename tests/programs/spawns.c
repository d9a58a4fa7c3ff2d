/* Works, then starts a child in the way that its argument names. Most of those children never exec.
 */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned sink;
static char stack[1 << 16];

static int leave(void *unused)
{
	(void)unused;
	_exit(0);
}

/* The child is past its start once it has closed the pipe. */
static pid_t start_sleeper(void)
{
	int ends[2];
	pid_t child;

	if (pipe(ends) < 0 || (child = fork()) < 0)
		exit(1);
	close(ends[1]);
	if (!child)
		_exit((int)sleep(2));
	return read(ends[0], stack, 1) < 0 ? -1 : child;
}

int main(int argc, char **argv)
{
	const char *way = argc > 1 ? argv[1] : "";
	char *missing[] = { "/no/such/program", NULL };
	pid_t child;

	for (unsigned i = 0; i < 1000000; i++)
		sink += i; /* work */
	if (!strcmp(way, "vfork") && !vfork())
		_exit(0);
	if (!strcmp(way, "_Fork") && !_Fork())
		_exit(0);
	if (!strcmp(way, "clone"))
		clone(leave, stack + sizeof(stack), SIGCHLD, NULL);
	if (!strcmp(way, "posix_spawn"))
		posix_spawn(&child, missing[0], NULL, NULL, missing, environ);
	if (!strcmp(way, "system"))
		return system(":");
	if (!strcmp(way, "popen"))
		return pclose(popen(":", "r"));
	if (!strcmp(way, "exec"))
		execv(argv[0], argv + 1);
	if (!strcmp(way, "kill"))
		kill(start_sleeper(), SIGKILL);
	if (!strcmp(way, "outlive"))
		return start_sleeper() < 0;
	wait(NULL);
	return 0;
}

#include "common/io/failure.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool failure_ends_stream;

static bool is_pipe(int fd)
{
	struct stat info;

	return fstat(fd, &info) == 0 && S_ISFIFO(info.st_mode);
}

void failure_mark(void)
{
	if (!failure_ends_stream || !is_pipe(STDOUT_FILENO))
		return;
	/* Death by SIGPIPE counts as success, so a reader that has gone must not cause it. */
	signal(SIGPIPE, SIG_IGN);
	dprintf(STDOUT_FILENO, FAILURE_ROW "%d\n", (int)getpgrp());
}

bool failure_was_reported(int fd, struct str row)
{
	uint64_t group;

	return is_pipe(fd) && str_skip(&row, FAILURE_ROW) && str_to_dec(row, &group) &&
	       group == (uint64_t)getpgrp();
}

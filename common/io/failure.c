#include "common/io/failure.h"

#include <sys/stat.h>
#include <unistd.h>

/*
 * A failed stage sets the sticky bit of the pipe that it writes to. The next stage then fails
 * without a word, so that one fault gives one message and not seven. The mark cannot end up in a
 * saved file or pass through a foreign filter: there the next stage speaks.
 */
void failure_mark(void)
{
	struct stat pipe;

	if (fstat(STDOUT_FILENO, &pipe) == 0 && S_ISFIFO(pipe.st_mode))
		fchmod(STDOUT_FILENO, pipe.st_mode | S_ISVTX);
}

bool failure_was_reported(int fd)
{
	struct stat pipe;

	return fstat(fd, &pipe) == 0 && S_ISFIFO(pipe.st_mode) && (pipe.st_mode & S_ISVTX);
}

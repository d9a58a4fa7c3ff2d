/*
 * A failed stage notes on its pipe how many bytes it had written, in place of the pipe's time. If
 * the next stage's input ends at that very byte, it fails without a word. Whatever else is written
 * to the pipe voids the note, and since the note is not in the data, no file or filter carries it
 * to another run. A named pipe gets none: it lasts, and its reader may be on another terminal.
 */
#include "common/io/failure.h"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The nanoseconds that tell a note from a time. */
enum { NOTE_TAG = 404404404 };

static uint64_t bytes_written;

static bool is_unnamed_pipe(int fd)
{
	struct statfs system;

	return fstatfs(fd, &system) == 0 && system.f_type == PIPEFS_MAGIC;
}

void failure_count_output(uint64_t bytes)
{
	bytes_written += bytes;
}

void failure_mark(void)
{
	const struct timespec times[] = { { 0, UTIME_OMIT }, { (time_t)bytes_written, NOTE_TAG } };

	if (is_unnamed_pipe(STDOUT_FILENO))
		futimens(STDOUT_FILENO, times);
}

bool failure_was_reported(int fd, uint64_t bytes_read)
{
	struct stat pipe;

	return is_unnamed_pipe(fd) && fstat(fd, &pipe) == 0 && pipe.st_mtim.tv_nsec == NOTE_TAG &&
	       (uint64_t)pipe.st_mtim.tv_sec == bytes_read;
}

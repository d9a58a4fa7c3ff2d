#include "common/io/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "common/base/buf.h"
#include "common/base/msg.h"

enum { TICK_MICROSECONDS = 250000, TICKS_A_SECOND = 4 };

atomic_ulong progress_count;

static const char *shown_activity, *shown_unit;
static volatile sig_atomic_t ticks, showing;

static bool lock_terminal(short type)
{
	return fcntl(STDERR_FILENO, F_SETLK, &(struct flock){ .l_type = type }) == 0;
}

/* A signal handler, so that no loop need look at a clock. It uses a buffer that never grows. */
static void show(int signal_number)
{
	char text[256];
	struct buf line = { .at = text, .cap = sizeof(text) };
	int saved_errno = errno;

	(void)signal_number;
	buf_text(&line, CLEAR_LINE);
	buf_text(&line, msg_tool);
	buf_text(&line, ": ");
	buf_text(&line, shown_activity);
	buf_text(&line, ", ");
	buf_dec(&line, 1 + (uint64_t)ticks++ / TICKS_A_SECOND);
	buf_text(&line, " s");
	if (shown_unit) {
		buf_text(&line, ", ");
		buf_dec(&line, progress_count);
		buf_char(&line, ' ');
		buf_text(&line, shown_unit);
	}
	if (lock_terminal(F_WRLCK))
		showing = write(STDERR_FILENO, line.at, line.len) > 0;
	errno = saved_errno;
}

void progress_begin(const char *activity, const char *unit)
{
	const struct itimerval timer = { { 0, TICK_MICROSECONDS }, { 1, 0 } };

	progress_end();
	if (!msg_on_terminal())
		return;
	shown_activity = activity;
	shown_unit = unit;
	ticks = 0;
	progress_set(0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = show, .sa_flags = SA_RESTART }, NULL);
	setitimer(ITIMER_REAL, &timer, NULL);
}

void progress_end(void)
{
	if (shown_activity)
		setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	shown_activity = NULL;
	if (showing && write(STDERR_FILENO, CLEAR_LINE, strlen(CLEAR_LINE)) >= 0)
		lock_terminal(F_UNLCK);
	showing = false;
}

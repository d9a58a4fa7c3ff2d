#include "pager.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/proc/program.h"
#include "launch.h"
#include "process.h"

static const char *pager_command(void)
{
	return text_or(getenv("PAGER"), "less");
}

bool pager_is_possible(void)
{
	struct str words = str_of(pager_command());

	return isatty(STDOUT_FILENO) && program_find(intern(str_cut(&words, ' ')));
}

static bool is_set(const char *variable)
{
	return *text_or(getenv(variable), "");
}

/* Behind a pager the writer cannot see the terminal, so it is told. */
static void describe_terminal(struct stage *writer, struct request *request)
{
	struct winsize size;

	if (text_is(text_or(request_take(request, "color"), "auto"), "auto") &&
	    !is_set("NO_COLOR") && !text_is(getenv("TERM"), "dumb"))
		vec_add(&writer->args, "--color=always");
	if (!is_set("COLUMNS") && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
		setenv("COLUMNS", intern_printf("%u", size.ws_col), 1);
}

/* The pager starts only once there is something to read, so that messages stay on the screen. */
static _Noreturn void become_pager(int report)
{
	struct pollfd waiting = { report, POLLIN, 0 };

	if (poll(&waiting, 1, -1) > 0 && (waiting.revents & POLLIN)) {
		dup2(report, STDIN_FILENO);
		setenv("LESS", "FRX", 0);
		/* By custom, PAGER is a command for the shell. */
		execl("/bin/sh", "sh", "-c", pager_command(), (char *)NULL);
	}
	_exit(EXIT_FAILURE);
}

int pager_run(const struct plan *plan, struct request *request)
{
	int ends[2], status;
	pid_t pager;

	describe_terminal(vec_last(&plan->main.filters), request);
	process_pipe(ends);
	if ((pager = process_fork()) == 0) {
		close(ends[1]);
		become_pager(ends[0]);
	}
	close(ends[0]);
	process_outlive_interrupt();
	status = launch_plan(plan, ends[1]).status;
	close(ends[1]);
	process_wait(pager);
	return status;
}

#include "editor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cost/facts.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"
#include "common/proc/program.h"
#include "terminal.h"

/* By custom, EDITOR is a command for the shell. The line and the path stay words of their own. */
static _Noreturn void become_editor(const char *path, uint64_t line)
{
	dup2(terminal_fd(), STDIN_FILENO);
	dup2(terminal_fd(), STDOUT_FILENO);
	execl("/bin/sh", "sh", "-c", "eval \"${EDITOR:-vi}\" '\"$@\"'", "sh",
	      intern_printf("+%" PRIu64, line == NONE ? 1 : line), path, (char *)NULL);
	_exit(EXIT_FAILURE);
}

static int wait_for(pid_t editor)
{
	const struct sigaction ignore = { .sa_handler = SIG_IGN };
	struct sigaction interrupt;
	int status = 0;

	/* Meanwhile Ctrl-C is the editor's. */
	sigaction(SIGINT, &ignore, &interrupt);
	while (waitpid(editor, &status, 0) < 0 && errno == EINTR)
		continue;
	sigaction(SIGINT, &interrupt, NULL);
	return status;
}

const char *editor_run(const struct profile *profile, const char *file, uint64_t line)
{
	const struct file *row = profile_file(profile, file);
	const char *path = file ? path_real(row && row->found ? row->found : file) : NULL;
	pid_t editor;

	if (!file)
		return "This row has no source file.";
	if (!path_is_file(path))
		return intern_printf("%s was not found; give its tree with --source-dir.", file);
	terminal_leave();
	if ((editor = fork()) == 0)
		become_editor(path, line);
	if (editor < 0 || wait_for(editor) != 0)
		return intern_printf("%s failed; set EDITOR to one that takes +LINE FILE.",
				     text_or(getenv("EDITOR"), "vi"));
	return NULL;
}

const char *editor_browse_range(const struct profile *profile, int stream, const char *range)
{
	struct strings argv = { 0 };
	const char *words[] = { program_beside_us("hotlines"), "--browse", "--time", range,
				intern_printf("/proc/%d/fd/%d", getpid(), stream) };
	pid_t browser;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		vec_add(&argv, words[i]);
	vec_each_ptr(select, &profile->selects)
		if (text_is(select->option, "own") || text_is(select->option, "library"))
			vec_add(&argv, intern_printf("--%s=%s", select->option, select->value));
	vec_add(&argv, NULL);
	terminal_leave();
	if ((browser = fork()) == 0) {
		/* The command that it prints on leaving would name a file that is ours alone. */
		if (words[0] && dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0)
			execv(words[0], (char *const *)argv.at);
		_exit(EXIT_FAILURE);
	}
	vec_release(&argv);
	if (browser < 0 || wait_for(browser) != 0)
		return intern_printf("That range did not open; try: hotlines --browse --time %s",
				     range);
	return NULL;
}

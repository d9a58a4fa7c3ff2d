#include "session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"

pid_t helper_start(const char *const *argv, int output, int errors)
{
	pid_t pid = fork();
	sigset_t none;

	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setsid();
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(output, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	/* jfr and jcmd are JVMs, and are not to be recorded. */
	unsetenv("JAVA_TOOL_OPTIONS");
	execvp(argv[0], (char *const *)argv);
	msg_print("%s: cannot run it: %s; check that it is installed", argv[0], strerror(errno));
	_exit(EXIT_FAILURE);
}

bool helper_run(const char *const *argv, int output, int errors)
{
	pid_t pid = helper_start(argv, output, errors);
	int status;

	return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
}

int session_create(const struct session *session, const char *name)
{
	return open(path_join(session->folder, name), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

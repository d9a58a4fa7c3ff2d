/* refuse events|ptrace COMMAND...: runs it where that system call fails, as in a container. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int refused = argc > 2 && strcmp(argv[1], "ptrace") == 0 ? SYS_ptrace : SYS_perf_event_open;
	struct sock_filter filter[] = {
		{ BPF_LD | BPF_W | BPF_ABS, 0, 0, 0 }, /* the call's number */
		{ BPF_JMP | BPF_JEQ | BPF_K, 1, 0, refused },
		{ BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW },
		{ BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM },
	};

	if (argc > 2 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, filter }) == 0)
		execvp(argv[2], argv + 2);
	return 127;
}

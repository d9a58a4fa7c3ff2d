/*
 * Under Yama's usual setting only an ancestor may read a process, and py-spy is none. Preloaded,
 * this lets runtimesample's other descendants do so too, and no one else.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>

static unsigned long recorder;

static void allow(void)
{
	prctl(PR_SET_PTRACER, recorder);
}

__attribute__((constructor)) static void start(void)
{
	const char *pid = getenv("RUNTIMESAMPLE_PID");

	if (!pid)
		return;
	recorder = strtoul(pid, NULL, 10);
	allow();
	pthread_atfork(NULL, NULL, allow);
}

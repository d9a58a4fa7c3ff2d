/* Preloaded, it holds each parent back after a fork, so that a brief child ends first. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

pid_t fork(void)
{
	pid_t child = ((pid_t(*)(void))dlsym(RTLD_NEXT, "fork"))();

	if (child > 0)
		usleep(200000);
	return child;
}

/* Spends its time where unwinding is hard: in recursion, libc, a PLT stub and a signal handler. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile unsigned sink;

__attribute__((noinline)) static void on_signal(int number)
{
	for (unsigned i = 0; i < 40000000; i++)
		sink += (unsigned)number;
}

__attribute__((noinline)) static void interrupted(void)
{
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
	sink++;
}

__attribute__((noinline)) static unsigned descend(unsigned depth)
{
	volatile char room[64] = { 0 };

	for (unsigned i = 0; !depth && i < 20000000; i++)
		sink += (unsigned)rand();
	return depth ? descend(depth - 1) + (unsigned)room[depth] : 0;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";

	for (unsigned i = 0; strcmp(mode, "syscalls") == 0 && i < 4000000; i++)
		sink += (unsigned)getppid();
	do {
		sink += descend(12);
		if (strcmp(mode, "calm") != 0)
			interrupted();
	} while (strcmp(mode, "forever") == 0);
	return 0;
}

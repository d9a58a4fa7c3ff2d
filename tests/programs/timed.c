/*
 * timed WHAT: spends time in one way, and prints what its own clocks saw, in milliseconds: a line
 * of "LINE TIME" for each marked line of this file, and "all TIME" for the CPU time of the process.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static double spent[200];
static char bytes[1 << 20];
static ucontext_t home, fiber;

static double now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

#define TIMED(clock, work)                                                                         \
	(spent[__LINE__] -= now(clock), (void)(work), spent[__LINE__] += now(clock))
#define ON_CPU(work) TIMED(CLOCK_THREAD_CPUTIME_ID, work)
#define WAITING(work) TIMED(CLOCK_MONOTONIC, work)
#define COMPUTE(steps)                                                                             \
	({                                                                                         \
		for (volatile long i = 0; i < (steps); i++)                                        \
			continue;                                                                  \
	})

/* A stop cuts the reads short. It has to wait for the mapping to be filled. */
enum { FILLED = 4 << 20, MAP_FILLED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE };

static void calls(int rounds)
{
	int random = open("/dev/urandom", O_RDONLY);

	for (int round = 0; round < rounds; round++) {
		ON_CPU(COMPUTE(2000000));
		ON_CPU(read(random, bytes, sizeof(bytes)) + read(random, bytes, sizeof(bytes)));
		ON_CPU(({
			for (int i = 0; i < 15000; i++)
				getppid();
		}));
		ON_CPU(munmap(mmap(NULL, FILLED, PROT_WRITE, MAP_FILLED, -1, 0), FILLED));
	}
}

static void frequent_calls(void)
{
	for (int round = 0; round < 100000; round++) {
		COMPUTE(10000);
		getppid();
	}
}

static void calls_between_sleeps(void)
{
	for (int round = 0; round < 2000; round++) {
		ON_CPU(COMPUTE(400000));
		ON_CPU(({
			for (int i = 0; i < 1500; i++)
				getppid();
		}));
		usleep(50);
	}
}

static void naps(void)
{
	for (int round = 0; round < 2000; round++) {
		COMPUTE(600000);
		usleep(100);
	}
}

static void waits(void)
{
	struct epoll_event event;
	int nothing = epoll_create1(0);

	for (int round = 0; round < 10; round++) {
		WAITING(usleep(30000));
		COMPUTE(3000000);
		WAITING(epoll_wait(nothing, &event, 1, 20));
		WAITING(poll(NULL, 0, 45));
	}
}

static void *brief(void *unused)
{
	ON_CPU(COMPUTE(100000));
	return unused;
}

static void threads(void)
{
	pthread_t thread;

	for (int i = 0; i < 1500; i++)
		if (pthread_create(&thread, NULL, brief, NULL) == 0)
			pthread_join(thread, NULL);
}

__attribute__((noinline)) static void roomy(void)
{
	volatile char frame[200000];

	frame[0] = 0;
	COMPUTE(100000000 + frame[0]);
}

static void in_fiber(void)
{
	COMPUTE(100000000);
}

static void fibers(void)
{
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ bytes, 0, sizeof(bytes) };
	fiber.uc_link = &home;
	makecontext(&fiber, in_fiber, 0);
	swapcontext(&home, &fiber);
}

int main(int argc, char **argv)
{
	const char *what = argc > 1 ? argv[1] : "";
	struct rusage usage;

	if (strcmp(what, "calls") == 0)
		calls(argc > 2 ? atoi(argv[2]) : 60);
	else if (strcmp(what, "frequent") == 0)
		frequent_calls();
	else if (strcmp(what, "sleepy") == 0)
		calls_between_sleeps();
	else if (strcmp(what, "naps") == 0)
		naps();
	else if (strcmp(what, "waits") == 0)
		waits();
	else if (strcmp(what, "threads") == 0)
		threads();
	else if (strcmp(what, "roomy") == 0)
		roomy();
	else if (strcmp(what, "fibers") == 0)
		fibers();
	else if (strcmp(what, "memory") == 0)
		explicit_bzero(malloc(50 << 20), 50 << 20);
	else
		COMPUTE(atol(what) * 1000000);
	for (int line = 0; line < 200; line++)
		if (spent[line])
			printf("%d %.1f\n", line, spent[line]);
	getrusage(RUSAGE_SELF, &usage);
	printf("all %.1f\n", now(CLOCK_PROCESS_CPUTIME_ID));
	printf("peak %ld\nuser %d\n", usage.ru_maxrss * 1024, geteuid());
}

#include "holders.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "common/base/clock.h"
#include "common/base/intern.h"

/* A thread that has slept for a while usually comes back to the same CPU. */
enum { TICKS_WANTED = 128 };
/* How long after a tick's time the tracer waits for a holder, and a holder for the tracer. */
enum { FOR_HOLDER_NS = 60000, FOR_TRACER_NS = 150000, LONGEST_HOLD_NS = 2000000 };

struct holder {
	enum { UNBORN, ALIVE, REFUSED } state;
	unsigned ticks_left;
	sem_t bookings;
	/* Each is the time of the last tick at which its CPU... */
	uint64_t wanted;         /* was to be held, by it or by the tracer */
	_Atomic uint64_t booked; /* was to be held by it */
	_Atomic uint64_t held;   /* has been */
};

static struct holder holders[CPU_SETSIZE];
static size_t holder_count;
static _Atomic uint64_t next_tick, begun_tick;
static _Atomic int tracer_cpu;

static void hold(struct holder *holder, uint64_t due)
{
	const struct timespec until = timespec_of(due);

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
	holder->held = due;
	while (next_tick <= due && sched_getcpu() != tracer_cpu &&
	       clock_ns() < due + (begun_tick == due ? LONGEST_HOLD_NS : FOR_TRACER_NS))
		continue;
}

static void *serve(void *context)
{
	struct holder *holder = context;

	for (;;)
		if (sem_wait(&holder->bookings) == 0)
			hold(holder, holder->booked);
	return NULL;
}

/* It inherits the tracer's blocked signals and prompt wake-ups, and lives as long as we do. */
static bool start(struct holder *holder, size_t cpu)
{
	pthread_t thread;
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	sem_init(&holder->bookings, 0, 0);
	return pthread_create(&thread, NULL, serve, holder) == 0 &&
	       pthread_setaffinity_np(thread, sizeof(only), &only) == 0;
}

static void book(struct holder *holder, size_t cpu, uint64_t due)
{
	if (holder->state == UNBORN)
		holder->state = start(holder, cpu) ? ALIVE : REFUSED;
	if (holder->state == REFUSED)
		return;
	holder->booked = due;
	sem_post(&holder->bookings);
}

bool holders_want(uint64_t cpu)
{
	if (cpu >= COUNT_OF(holders) || holders[cpu].state == REFUSED)
		return false;
	holders[cpu].ticks_left = TICKS_WANTED;
	holder_count = MAX(holder_count, cpu + 1);
	return holders[cpu].wanted == begun_tick;
}

void holders_dismiss(void)
{
	for (size_t cpu = 0; cpu < holder_count; cpu++)
		holders[cpu].ticks_left = 0;
}

void holders_spare_tracer(void)
{
	tracer_cpu = sched_getcpu();
}

void holders_await(void)
{
	const uint64_t due = next_tick;

	begun_tick = due;
	for (size_t cpu = 0; cpu < holder_count; cpu++)
		while (holders[cpu].booked == due && holders[cpu].held != due &&
		       clock_ns() < due + FOR_HOLDER_NS)
			continue;
}

/* A holder is booked before it is let go, so that it goes straight back to its timer. */
void holders_release(uint64_t due)
{
	/* The tracer's own timer does the same for the CPU on which it sleeps. */
	const size_t own = (size_t)sched_getcpu();

	for (size_t cpu = 0; cpu < holder_count; cpu++) {
		struct holder *holder = &holders[cpu];

		if (!holder->ticks_left)
			continue;
		holder->ticks_left--;
		holder->wanted = due;
		if (cpu != own)
			book(holder, cpu, due);
	}
	next_tick = due;
}

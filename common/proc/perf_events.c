#include "common/proc/perf_events.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

struct perf_event_attr perf_events_clock(bool sees_kernel)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					 .size = sizeof(struct perf_event_attr),
					 .config = PERF_COUNT_SW_CPU_CLOCK,
					 .exclude_kernel = !sees_kernel,
					 .exclude_callchain_kernel = !sees_kernel,
					 .exclude_hv = 1 };
}

int perf_events_open(struct perf_event_attr *attr, pid_t tid, int cpu)
{
	return (int)syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

int perf_events_refusal(bool sees_kernel)
{
	struct perf_event_attr attr = perf_events_clock(sees_kernel);
	int fd = perf_events_open(&attr, 0, -1);

	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

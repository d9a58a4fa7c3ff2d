/* Whether we may sample a process by perf events. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/types.h>

struct perf_event_attr perf_events_clock(bool sees_kernel);
/* A descriptor, or -1 with errno. */
int perf_events_open(struct perf_event_attr *attr, pid_t tid, int cpu);
/* 0, or an errno. The kernel is asked, since capabilities and policy count as well as the sysctl.
 */
int perf_events_refusal(bool sees_kernel);

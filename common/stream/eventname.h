/* What perf's name for an event tells. */
#pragma once

#include "common/base/intern.h"

/* For the clocks, and for time off the CPU. */
bool eventname_counts_nanoseconds(const char *name);
/* True if its modifiers leave out the kernel, as in "cycles:u". */
bool eventname_is_user_only(const char *name);
/*
 * A hybrid processor has an event for each kind of core. This is the name of their sum:
 * "cycles:u" for "cpu_atom/cycles/u". NULL for any other event.
 */
const char *eventname_on_all_cores(const char *name);

#define OFF_CPU_EVENT "offcpu-time"
/* Whether its periods are nanoseconds on a CPU. */
bool eventname_is_clock(const char *name);
/* Whether it counts a processor's cycles or instructions. */
bool eventname_counts_work(const char *name);
/*
 * A name that all events which measure the same have in common: "cpu-clock" for "task-clock:u". It
 * is interned.
 */
const char *eventname_measured(const char *name);

/* The sentences that open a report: what was recorded, and what it took. */
#pragma once

#include "common/cost/profile.h"

/* The name of what our own recorder was given, or NULL. */
const char *headline_command(const struct profile *profile);
/* That, or the main program's name, or else the event's. */
const char *headline_title(const struct profile *profile, const struct total *total);
/* What follows it: "3.08 s of CPU, 3,079 samples; your code 2%, libraries 85%, kernel 13%". */
const char *headline_text(const struct profile *profile, const struct total *total);

/* The libraries are in two parts: an interpreter or virtual machine itself, and the others. */
enum { OWNERS = OWNER_UNKNOWN + 2 };

/* An event's self cost by whose code it is, in the order in which the headline gives it. */
struct owner_costs {
	struct {
		enum owner owner;
		const char *words;
		uint64_t period;
		bool is_runtime;
	} at[OWNERS];
};

struct owner_costs owner_costs(const struct profile *profile, const struct event *event);
/*
 * "1.20 s elapsed, 800 ms user, 300 ms system, 12.3 MB peak resident": one line for a command, and
 * in a diff one for each side that is a command.
 */
struct strings usage_lines(const struct profile *profile);

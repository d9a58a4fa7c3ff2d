/* Reads a sample of the tracepoint sched:sched_waking: who was woken, and by what. */
#pragma once

#include "common/binary/kallsyms.h"

/* Ids in a tracepoint's data are the kernel's own, which differ inside a PID namespace. */
struct waking {
	uint32_t current, woken;
	bool in_hard_interrupt, in_soft_interrupt;
};

struct sign {
	uint64_t start, end;
	unsigned meaning;
};

/* The kernel's functions that tell what a wake-up is for. Zeroed, it knows none. */
struct signs {
	VEC(struct sign) functions;
	uint64_t shift; /* from the addresses in call chains to theirs */
};

/* False if the data has a layout that is not known. */
bool waking_decode(struct str raw, struct waking *waking);
/* Takes them from that list or, if it is NULL, from the running kernel's. `anchor` may be NULL, or
 * name the symbol at `anchor_address` in the chains. */
void signs_load(struct signs *signs, const struct kallsyms *list, const char *anchor,
		uint64_t anchor_address);
/* `chain` is the sample's; `is_recorded` tells whether the thread on the CPU is. */
enum waker waking_by(const struct waking *waking, const struct signs *signs, struct str chain,
		     bool is_recorded);

/* The call stack of an allocation. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "ledger.h"

enum { RECALLED_FRAMES_MAX = 44 };

/*
 * Where a stack's return addresses lay. Unwinding takes microseconds, but to see that they lie
 * there again takes next to nothing.
 */
struct recalled {
	struct site_entry *site;
	const char *base; /* of the frame that asked; NULL if nothing is recalled */
	size_t count;
	uint32_t offsets[RECALLED_FRAMES_MAX]; /* from `base` */
	uintptr_t returns[RECALLED_FRAMES_MAX];
};

struct trace {
	size_t depth;
	uint64_t addresses[LEDGER_FRAMES_MAX]; /* leaf first, without this library's */
	struct recalled recalled;
};

/* It may wait for the loader's lock, so ours must not be held. `base` is the caller's frame. */
void trace_take(struct trace *trace, const char *base);

/* Each word is read only once the frames within have matched, so it is part of the stack. */
static inline bool trace_recurs(const struct recalled *recalled, const char *base)
{
	if (recalled->base != base)
		return false;
	for (size_t i = 0; i < recalled->count; i++)
		if (*(const uintptr_t *)(base + recalled->offsets[i]) != recalled->returns[i])
			return false;
	return true;
}

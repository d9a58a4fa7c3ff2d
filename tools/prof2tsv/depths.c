#include "depths.h"

#include <inttypes.h>

#include "common/stream/stream.h"

/*
 * Limits are powers of two: Go's are 32, 64 and 128. The larger ones may be a little less, as
 * perf's 127 and the 254 of gperftools. A profiler may also leave out a few frames of its own.
 */
enum { LIMIT_MIN = 32, INEXACT_LIMIT_MIN = 128, INEXACT_BY = 2, OWN_FRAMES_MAX = 4 };

struct limits {
	uint64_t frames, calls;
};

/* The least limits that no stack passes. */
static struct limits limits_of(const struct depths *depths)
{
	struct limits limits = { LIMIT_MIN, LIMIT_MIN };

	vec_each(stack, &depths->stacks) {
		while (limits.frames < stack->frames)
			limits.frames *= 2;
		while (limits.calls < stack->least_calls)
			limits.calls *= 2;
	}
	return limits;
}

static bool reaches(uint64_t depth, uint64_t limit, uint64_t slack)
{
	return depth + slack + (limit >= INEXACT_LIMIT_MIN ? INEXACT_BY : 0) >= limit;
}

static bool is_full(const struct depth *stack, struct limits limits, uint64_t slack)
{
	return reaches(stack->frames, limits.frames, slack) ||
	       reaches(stack->most_calls, limits.calls, slack);
}

/* A whole stack may have just that depth. It then starts where others do, and not in a callee. */
static bool is_cut(const struct depths *depths, const struct depth *stack, struct limits limits,
		   const struct numbering *roots)
{
	if (stack->is_whole)
		return false;
	if (numbering_find(&depths->callees, stack->root) != NO_INDEX)
		return is_full(stack, limits, OWN_FRAMES_MAX);
	return is_full(stack, limits, 0) && numbering_find(roots, stack->root) == NO_INDEX;
}

void depths_write(const struct depths *depths, struct out *out)
{
	const struct limits limits = limits_of(depths);
	struct numbering roots = { 0 };
	uint64_t cut = 0, all = 0;

	vec_each(stack, &depths->stacks)
		if (!is_full(stack, limits, OWN_FRAMES_MAX))
			numbering_intern(&roots, stack->root);
	vec_each(stack, &depths->stacks) {
		uint64_t count = MIN(stack->count, (uint64_t)INT64_MAX - all);

		all += count;
		cut += is_cut(depths, stack, limits, &roots) ? count : 0;
	}
	if (!cut)
		return;
	meta_write(out, "unwound_stacks", intern_printf("%" PRIu64, all));
	meta_write(out, "cut_stacks", intern_printf("%" PRIu64, cut));
	meta_write(out, "cut_stacks_depth", intern_printf("%" PRIu64, cut));
}

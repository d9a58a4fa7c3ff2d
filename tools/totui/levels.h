/* What a function costs at the end of a route. The last few answers are kept. */
#pragma once

#include "common/cost/zoom.h"
#include "common/view/source.h"
#include "place.h"
#include "sheet.h"

struct level {
	struct route route;
	const struct event *event;
	struct zoom zoom;
	struct amount amount;
	struct extent extent;
	struct event_rows
		rows; /* only the inside and edge rows, as a --focus on the route gives them */
	struct region memory;
	struct sheet source;
	uint64_t source_whole; /* what its shares are of */
	uint64_t last_use;
};

/* Zeroed, it is empty. */
struct levels {
	VEC(struct level *) kept;
	uint64_t uses;
};

/* For the first `steps` of the route. It lasts until levels_trim. */
struct level *levels_get(struct levels *levels, const struct profile *profile,
			 const struct event *event, const struct route *route, size_t steps);
/* Frees all but those that were last asked for: a route's `steps`, and a few more. */
void levels_trim(struct levels *levels, size_t steps);

static inline const struct func *level_function(const struct level *level)
{
	return level->route.at[level->route.len - 1].func;
}

static inline bool level_lists(const struct level *level, const char *file, uint64_t line)
{
	return level->extent.func && file == level->extent.file && line >= level->extent.first &&
	       line <= level->extent.last;
}

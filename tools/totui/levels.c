#include "levels.h"

#include "common/cost/zoom_rows.h"
#include "common/stream/schema.h"

enum { SPARE_LEVELS = 8 };

static bool is_for(const struct level *level, const struct event *event, const struct route *route,
		   size_t steps)
{
	bool same = level->event == event && level->route.len == steps;

	for (size_t i = 0; same && i < steps; i++)
		same = step_equal(&level->route.at[i], &route->at[i]);
	return same;
}

/* What lies further inward is another level's to show. */
static bool is_shown(const void *context, const struct loc *frame)
{
	const struct level *level = context;

	return frame->func->definition == level_function(level) ||
	       level_lists(level, frame->file, frame->line);
}

static void keep_row(void *context, enum row_kind kind, const void *record)
{
	struct level *level = context;

	vec_add(&level->rows.rows[kind],
		memcpy(allocate(1, schemas[kind].size), record, schemas[kind].size));
}

/* As --focus FUNCTION at first, and then as --focus FILE:LINE --callee FUNCTION. */
static void zoom_in(struct level *level, const struct profile *profile, const struct level *outer)
{
	const struct step *step = &level->route.at[level->route.len - 1];

	if (outer)
		zoom_copy(&level->zoom, &outer->zoom);
	else
		zoom_open(&level->zoom, profile);
	if (step->line != NONE)
		zoom_step(&level->zoom, STEP_FOCUS, (struct target){ step->file, step->line });
	zoom_step(&level->zoom, outer ? STEP_CALLEE : STEP_FOCUS, zoom_target(profile, step->func));
}

static struct level *find_or_make(struct levels *levels, const struct profile *profile,
				  const struct event *event, const struct route *route,
				  const struct level *outer)
{
	size_t steps = outer ? outer->route.len + 1 : 1;
	struct region *left;
	struct level *level;

	vec_each_ptr(kept, &levels->kept)
		if (is_for(kept, event, route, steps))
			return kept;
	left = region_enter(NULL);
	level = allocate(1, sizeof(*level));
	vec_add(&levels->kept, level);
	region_enter(&level->memory);
	level->route = *route;
	level->route.len = steps;
	level->event = event;
	level->extent = extent_of(profile, level_function(level));
	zoom_in(level, profile, outer);
	level->amount = zoom_amount(&level->zoom, event);
	zoom_rows_put(&level->zoom, event, is_shown, (struct row_sink){ keep_row, level });
	region_enter(left);
	return level;
}

struct level *levels_get(struct levels *levels, const struct profile *profile,
			 const struct event *event, const struct route *route, size_t steps)
{
	struct level *level = NULL;

	do {
		level = find_or_make(levels, profile, event, route, level);
		level->last_use = ++levels->uses;
	} while (level->route.len < steps);
	return level;
}

void levels_trim(struct levels *levels, size_t steps)
{
	vec_rank_ptr(level, &levels->kept, MOST(level->last_use));
	while (levels->kept.len > steps + SPARE_LEVELS) {
		struct level *level = levels->kept.at[--levels->kept.len];

		region_release(&level->memory);
		sheet_release(&level->source);
		dispose(level);
	}
}

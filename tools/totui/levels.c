#include "levels.h"

#include "common/cost/zoom_rows.h"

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

	if (kind == ROW_INSIDE)
		vec_add(&level->insides, arena_copy(&level->rows, record, sizeof(struct inside)));
	else if (kind == ROW_EDGE)
		vec_add(&level->edges, arena_copy(&level->rows, record, sizeof(struct edge)));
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
	struct level *level;

	vec_each_ptr(kept, &levels->kept)
		if (is_for(kept, event, route, steps))
			return kept;
	level = allocate(1, sizeof(*level));
	level->route = *route;
	level->route.len = steps;
	level->event = event;
	level->extent = extent_of(profile, level_function(level));
	zoom_in(level, profile, outer);
	level->amount = zoom_amount(&level->zoom, event);
	zoom_rows_put_some(&level->zoom, event, is_shown, (struct row_sink){ keep_row, level });
	vec_add(&levels->kept, level);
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

static int by_last_use(const void *left, const void *right)
{
	return ORDER((*(struct level *const *)right)->last_use,
		     (*(struct level *const *)left)->last_use);
}

static void keep_first(struct levels *levels, size_t count)
{
	while (levels->kept.len > count) {
		struct level *level = levels->kept.at[--levels->kept.len];

		zoom_release(&level->zoom);
		vec_release(&level->insides);
		vec_release(&level->edges);
		arena_release(&level->rows);
		sheet_release(&level->source);
		dispose(level);
	}
}

void levels_trim(struct levels *levels, size_t steps)
{
	vec_sort(&levels->kept, by_last_use);
	keep_first(levels, steps + SPARE_LEVELS);
}

void levels_release(struct levels *levels)
{
	keep_first(levels, 0);
	vec_release(&levels->kept);
}

void level_lend(const struct level *level, struct profile *profile)
{
	profile->insides.len = profile->edges.len = 0;
	vec_each_ptr(inside, &level->insides)
		vec_add(&profile->insides, inside);
	vec_each_ptr(edge, &level->edges)
		vec_add(&profile->edges, edge);
}

#include "common/cost/memory.h"

#include "common/cost/decisions.h"
#include "common/cost/facts.h"

enum { CURVE_STEPS_MAX = 64 };

enum heap_part heap_part_of(const struct event *event)
{
	static const char *const names[HEAP_PARTS] = { "peak",    "allocations", "leaked",
						       "growing", "allocated",   "temporary" };

	for (enum heap_part part = 0; event && part < HEAP_PARTS; part++)
		if (event->measure == MEASURE_MEMORY && text_is(event->name, names[part]))
			return part;
	return HEAP_PARTS;
}

/* A diff does not carry the meta rows of its sides. */
bool profile_is_heap(const struct profile *profile)
{
	if (profile->diffall.len)
		return heap_part_of(profile->diffall.at[0]->change.event) != HEAP_PARTS;
	return text_is(profile_meta(profile, "format"), "heapsample");
}

bool heap_is_c_function(struct str name)
{
	static const char *const names[] = { "malloc", "free",          "cfree",         "realloc",
					     "calloc", "aligned_alloc", "posix_memalign" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (str_is(name, names[i]))
			return true;
	return false;
}

const struct total *heap_total(const struct profile *profile, enum heap_part part)
{
	return vec_find_ptr(total, &profile->totals,
			    heap_part_of(total->event) == part && total->selected.period);
}

bool heap_shows(const struct profile *profile, const struct event *event)
{
	return !profile_is_heap(profile) || heap_part_of(event) < HEAP_ALLOCATED ||
	       profile_selects(profile, "event") || profile->totals.len + profile->diffall.len == 1;
}

uint64_t heap_runs(const struct profile *profile)
{
	return profile_is_heap(profile) ? MAX(profile->runs.len, 1) : 1;
}

static bool is_no_total(const struct total *total)
{
	return !total->selected.period;
}

bool heap_is_nothing(const struct profile *profile)
{
	return profile_is_heap(profile) && profile->totals.len &&
	       is_no_total(profile->totals.at[0]);
}

static bool is_no_diff(const struct diffall *all)
{
	return !all->change.old.period && !all->change.new.period;
}

void heap_arrange(struct profile *profile)
{
	if (!profile_is_heap(profile))
		return;
	vec_rank_ptr(total, &profile->totals, is_no_total(total), heap_part_of(total->event));
	while (profile->totals.len > 1 && is_no_total(*vec_last(&profile->totals)))
		profile->totals.len--;
	vec_rank_ptr(all, &profile->diffall, is_no_diff(all), heap_part_of(all->change.event));
	while (profile->diffall.len > 1 && is_no_diff(*vec_last(&profile->diffall)))
		profile->diffall.len--;
}

struct heap_curve heap_curve(const struct profile *profile)
{
	struct str rest = text_bytes(profile_meta(profile, "heap"));
	struct heap_curve curve = { 0 };
	uint64_t bytes;

	if (!str_to_dec(str_cut(&rest, ':'), &curve.step) || curve.step > NONE / CURVE_STEPS_MAX)
		return curve;
	while (rest.len) {
		if (!str_to_dec(str_cut(&rest, ','), &bytes) || curve.bytes.len == CURVE_STEPS_MAX)
			return (struct heap_curve){ 0 };
		vec_add(&curve.bytes, bytes);
		curve.most = MAX(curve.most, bytes);
	}
	return curve;
}

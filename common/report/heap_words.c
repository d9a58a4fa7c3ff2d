#include "common/report/heap_words.h"

#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/report/words.h"

const char *heap_noun(const struct profile *profile, const struct event *event)
{
	static const char *const nouns[HEAP_PARTS + 1] = { "at the peak", "allocations",
							   "not freed",   "of growth",
							   "allocated",   "temporary allocations" };

	return profile_is_heap(profile) ? nouns[heap_part_of(event)] : NULL;
}

const char *heap_title(const struct profile *profile, const struct event *event)
{
	static const char *const titles[HEAP_PARTS + 1] = {
		"At the peak",   "Most allocations",     "Not freed",
		"Still growing", "Most bytes allocated", "Temporary allocations"
	};

	return profile_is_heap(profile) ? titles[heap_part_of(event)] : NULL;
}

const char *heap_ending(const struct profile *profile)
{
	const char *cause = profile_meta(profile, "stopped");

	return cause ? intern_printf("live when it was stopped: %s", cause) : "live at exit";
}

const char *heap_traffic(const struct profile *profile, uint64_t bytes, uint64_t allocations)
{
	uint64_t runs = heap_runs(profile);

	return intern_printf("%s in %s", units_bytes(mean_of(bytes, runs)),
			     units_count(mean_of(allocations, runs), "allocation"));
}

/* NULL for a part that is nothing, or that another clause holds. */
static const char *clause_on(const struct profile *profile, enum heap_part part)
{
	const struct total *total = heap_total(profile, part),
			   *bytes = heap_total(profile, HEAP_ALLOCATED),
			   *count = heap_total(profile, HEAP_ALLOCATIONS);
	const char *amount;

	if (!total)
		return part == HEAP_LEAKED && count && !profile_selects(profile, "event")
			       ? "all freed"
			       : NULL;
	if (part == HEAP_ALLOCATIONS && bytes)
		return heap_traffic(profile, bytes->selected.period, count->selected.period);
	if (!heap_shows(profile, total->event) || (part == HEAP_ALLOCATED && count))
		return NULL;
	amount = units_amount(total->event, mean_of(total->selected.period, heap_runs(profile)));
	if (part == HEAP_PEAK && total->selected.period == total->all.period)
		return intern_printf("peak %s", amount);
	if (part == HEAP_PEAK)
		return intern_printf("%s at the peak, %s of it", amount,
				     units_share(total->selected.period, total->all.period));
	if (part == HEAP_LEAKED && profile_meta(profile, "stopped"))
		return intern_printf("%s live when it was stopped", amount);
	return intern_printf("%s %s", amount, heap_noun(profile, total->event));
}

const char *heap_headline(const struct profile *profile)
{
	struct buf text = { 0 };
	bool is_exact = true;

	for (enum heap_part part = 0; part < HEAP_PARTS; part++) {
		const char *clause = clause_on(profile, part);

		if (clause)
			buf_printf(&text, "%s; ", clause);
	}
	if (!text.len)
		buf_printf(&text, "nothing %s; ",
			   profile_selects(profile, "event") ? "of this event" : "allocated");
	vec_each_ptr(total, &profile->totals)
		is_exact &= total->event->counts == COUNTS_EXACT;
	buf_text(&text, is_exact ? "counted exactly" : "estimated from samples");
	return intern_buf(&text);
}

const char *heap_curve_remark(const struct profile *profile, const struct heap_curve *curve)
{
	return intern_printf(
		"%sthe most that was live in each %s%s",
		profile_is_selection(profile) ? "of the whole program, not the selection; " : "",
		units_time(curve->step), profile->runs.len > 1 ? " of the first run" : "");
}

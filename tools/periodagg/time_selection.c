#include "time_selection.h"

#include <inttypes.h>

#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/io/cli.h"

void time_selection_add(struct time_selection *times, const char *value)
{
	struct time_option option;

	if (!time_option_parse(value, &option))
		cli_usage_error("--time: '%s' is not FROM,TO from the first sample, such as "
				"+2s,+2500ms, or by the recording's clock, in nanoseconds or in "
				"seconds such as 12.5,14.0",
				value);
	times->needs_origin |= option.from.relative || option.to.relative;
	vec_add(&times->options, option);
}

int time_selection_see(struct time_selection *times, const struct profile *profile,
		       const struct row *row, const struct sample *sample,
		       const struct stack *stack)
{
	if (sample->time != NONE)
		time_extent_add(&times->seen, sample_extent(profile, sample, stack));
	else if (times->options.len)
		return row_error(row, "--time needs times, and this sample has none; leave out "
				      "addrcollect --fold, or record with times");
	return 0;
}

/* Ranges that overlap must not keep a sample twice. */
static void join_ranges(struct time_selection *times)
{
	struct time_range *ranges = times->ranges.at;
	size_t count = 0;

	vec_rank(range, &times->ranges, range->from);
	for (size_t i = 0; i < times->ranges.len; i++)
		if (count && ranges[i].from <= ranges[count - 1].to)
			ranges[count - 1].to = MAX(ranges[count - 1].to, ranges[i].to);
		else
			ranges[count++] = ranges[i];
	times->ranges.len = count;
}

int time_selection_resolve(struct time_selection *times, const struct profile *profile)
{
	uint64_t origin = time_origin(profile, &times->seen);

	if (times->needs_origin && profile->runs.len > 1)
		return msg_error("%s: --time +FROM,+TO counts from one first sample, and this "
				 "stream has %zu runs; slice each run before addrcollect --runs",
				 profile->name, profile->runs.len);
	vec_each(option, &times->options)
		vec_add(&times->ranges, time_option_resolve(*option, origin));
	join_ranges(times);
	return 0;
}

bool time_selection_cut(struct time_selection *times, const struct profile *profile,
			const struct sample *sample, const struct stack *stack, size_t *next,
			struct sample *piece)
{
	bool is_first = !*next, found = false;

	*piece = *sample;
	if (!times->options.len)
		return !(*next)++;
	while (!found && *next < times->ranges.len)
		found = time_range_clip(times->ranges.at[(*next)++],
					sample_extent(profile, sample, stack), &piece->time,
					&piece->amount);
	times->kept_any |= found;
	times->dropped_any |= is_first && (!found || piece->amount.period != sample->amount.period);
	return found;
}

const char *time_selection_describe(const struct time_selection *times,
				    const struct profile *profile)
{
	uint64_t origin = time_origin(profile, &times->seen);
	struct time_range seen = times->seen.range;
	/* Rounded outward to the microsecond, so that the range can be typed and keeps it all. */
	uint64_t from = (seen.from - origin) / 1000, to = (seen.to - 1 - origin) / 1000 + 1;

	return intern_printf("the %s spans %s,%s; by its clock, the times run from %" PRIu64
			     " to %" PRIu64 " ns",
			     profile_meta(profile, ORIGIN_KEY) ? "saved slice" : "recording",
			     time_offset_text(from * 1000), time_offset_text(to * 1000), seen.from,
			     seen.to - 1);
}

bool may_drop_samples(const struct profile *profile)
{
	struct meta unused;

	return vec_any_ptr(select, &profile->selects, select_as_meta(select, &unused));
}

void time_selection_finish(const struct time_selection *times, const struct profile *profile,
			   struct out *out)
{
	const char *origin = intern_printf("%" PRIu64, time_origin(profile, &times->seen));

	if (times->kept_any && !times->dropped_any)
		msg_warn("%s: --time leaves nothing out: %s", profile->name,
			 time_selection_describe(times, profile));
	if (times->seen.any && may_drop_samples(profile) &&
	    profile_meta(profile, ORIGIN_KEY) != origin)
		meta_write(out, ORIGIN_KEY, origin);
}

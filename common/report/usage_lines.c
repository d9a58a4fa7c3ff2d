#include "common/report/usage_lines.h"

#include "common/cost/facts.h"
#include "common/report/units.h"

/* In percent of the elapsed time. A shorter wait for a CPU explains nothing. */
#define QUEUED_SHOWN_MIN 5.0

static void add_line(struct strings *lines, const char *label, struct usage usage)
{
	const char *queued =
		percent(usage.queued, usage.elapsed) >= QUEUED_SHOWN_MIN
			? intern_printf(" (%s queued for a CPU)", units_time(usage.queued))
			: "";

	if (usage.elapsed != NONE)
		vec_add(lines,
			intern_printf("%s%s elapsed%s, %s user, %s system, %s peak resident", label,
				      units_time(usage.elapsed), queued, units_time(usage.user),
				      units_time(usage.system), units_bytes(usage.peak)));
}

struct strings usage_lines(const struct profile *profile)
{
	struct strings lines = { 0 };

	add_line(&lines, profile->runs.len > 1 ? "A run: " : "", usage_mean(profile));
	vec_each_ptr(row, &profile->diffusage) {
		add_line(&lines, "Old: ", row->old);
		add_line(&lines, "New: ", row->new);
	}
	return lines;
}

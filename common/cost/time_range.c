#include "common/cost/time_range.h"

#include <inttypes.h>

enum { NS_PER_SECOND = 1000000000 };

static uint64_t add_capped(uint64_t a, uint64_t b)
{
	return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* A number and its unit. Without one it is seconds if it has a point, as perf prints them. */
static bool parse_length(struct str text, uint64_t *ns)
{
	static const struct {
		const char *name;
		uint64_t times, over;
	} units[] = { { "", 1, 1 },   { "s", 1, 1 },    { "ms", 1, 1000 },   { "us", 1, 1000000 },
		      { "m", 60, 1 }, { "min", 60, 1 }, { "µs", 1, 1000000 } };
	struct str whole = text;

	str_chop(&whole, "ns");
	if (str_to_dec(whole, ns))
		return true;
	if (!str_take_billionths(&text, ns))
		return false;
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (str_is(text, units[i].name))
			return !__builtin_mul_overflow(*ns / units[i].over, units[i].times, ns);
	return false;
}

/* An empty text leaves the mark as it is. */
static bool parse_mark(struct str text, struct time_mark *mark)
{
	if (!text.len)
		return true;
	mark->relative = str_skip(&text, "+");
	/* Nobody who types +2 means two nanoseconds. */
	if (mark->relative && str_to_dec(text, &mark->time))
		return !mark->time;
	return parse_length(text, &mark->time);
}

bool time_option_parse(const char *text, struct time_option *option)
{
	struct str to = str_of(text), from = str_cut(&to, ',');

	*option = (struct time_option){ .to.time = UINT64_MAX };
	if (!strchr(text, ',') || !parse_mark(from, &option->from) || !parse_mark(to, &option->to))
		return false;
	return option->from.relative != option->to.relative || option->from.time <= option->to.time;
}

struct time_range time_option_resolve(struct time_option option, uint64_t origin)
{
	/* An absolute range includes its end, as perf's does. */
	return (struct time_range){ add_capped(option.from.time, option.from.relative ? origin : 0),
				    add_capped(option.to.time, option.to.relative ? origin : 1) };
}

const char *time_offset_text(uint64_t offset)
{
	uint64_t fraction = offset % NS_PER_SECOND;
	int digits = 9;

	for (; digits && fraction % 10 == 0; digits--)
		fraction /= 10;
	return intern_printf("+%" PRIu64 "%s%.*" PRIu64 "s", offset / NS_PER_SECOND,
			     digits ? "." : "", digits, fraction);
}

bool stack_is_wait(const struct profile *profile, const struct stack *stack)
{
	return profile->has_waits && text_is(stack_leaf(profile, stack)->dso->path, WAITING_NAME);
}

struct time_range sample_extent(const struct profile *profile, const struct sample *sample,
				const struct stack *stack)
{
	uint64_t length = stack_is_wait(profile, stack) ? MAX(sample->amount.period, 1) : 1;

	return (struct time_range){ sample->time, add_capped(sample->time, length) };
}

bool time_range_clip(struct time_range range, struct time_range extent, uint64_t *time,
		     struct amount *amount)
{
	uint64_t from = MAX(range.from, extent.from), to = MIN(range.to, extent.to);

	if (from >= to)
		return false;
	if (from > extent.from || to < extent.to)
		*amount = (struct amount){ to - from, from == extent.from ? amount->count : 0 };
	*time = from;
	return true;
}

void time_extent_add(struct time_extent *extent, struct time_range more)
{
	if (extent->any)
		more = (struct time_range){ MIN(extent->range.from, more.from),
					    MAX(extent->range.to, more.to) };
	*extent = (struct time_extent){ more, true };
}

uint64_t time_origin(const struct profile *profile, const struct time_extent *extent)
{
	uint64_t origin = extent->range.from, saved;

	vec_each_ptr(meta, &profile->metas)
		if (text_is(meta->key, ORIGIN_KEY) && meta->value &&
		    str_to_dec(text_bytes(meta->value), &saved))
			origin = MIN(origin, saved);
	return origin;
}

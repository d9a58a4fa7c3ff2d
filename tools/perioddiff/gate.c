#include "gate.h"

#include <inttypes.h>

#include "common/io/cli.h"
#include "common/io/path.h"

enum { LINES_NAMED = 3 };

double gate_parse_limit(const char *option, const char *text)
{
	struct str rest = str_of(text_or(text, ""));
	uint64_t billionths;

	if (!text)
		return -1;
	str_chop(&rest, "%");
	if (!str_take_billionths(&rest, &billionths) || rest.len)
		cli_usage_error("--%s: '%s' is not a percentage such as 2.5", option, text);
	return (double)billionths / 1e9;
}

static double growth(const struct diffall *all, int64_t change)
{
	return percent((uint64_t)MAX(change, 0), MAX(all->change.old.period, 1));
}

static bool is_judged(const struct gate *gate, const struct diffall *all)
{
	return !gate->event || text_is(all->change.event->name, gate->event);
}

void gate_see_change(struct gate *gate, const struct diffall *all, struct change change,
		     const char *what)
{
	double share = change.verdict == VERDICT_GREW ? growth(all, change.change) : 0;

	if (!is_judged(gate, all) || gate->over_limit < 0 || share <= gate->over_limit ||
	    share <= gate->worst)
		return;
	gate->worst = share;
	gate->over = intern_printf("%s: %s grew by %.2f%% of the old total", change.event->name,
				   what, share);
}

static const char *lines_that_grew(const struct diffall *all, const struct delta *const *lines,
				   size_t count)
{
	struct buf text = { 0 };
	size_t named = 0;

	for (size_t i = 0; i < count && named < LINES_NAMED; i++)
		if (lines[i]->change.verdict == VERDICT_GREW && lines[i]->file &&
		    lines[i]->new_line != NONE)
			buf_printf(&text, "%s%s:%" PRIu64 " (+%.1f%%)", named++ ? ", " : "see ",
				   path_base(lines[i]->file), lines[i]->new_line,
				   growth(all, lines[i]->change.adjusted));
	return named ? intern_buf(&text)
		     : "none of your lines stands out, so see the diff's functions";
}

void gate_see_whole(struct gate *gate, const struct diffall *all, const struct delta *const *lines,
		    size_t count)
{
	double share = growth(all, all->change.adjusted);

	gate_see_change(gate, all, all->change, "the total");
	if (!is_judged(gate, all) || gate->slower_limit < 0 || gate->slower ||
	    all->outcome != OUTCOME_SLOWER || share <= gate->slower_limit)
		return;
	gate->slower =
		intern_printf("%s: the program got slower by %.1f%%, past --fail-slower %g; %s",
			      all->change.event->name, share, gate->slower_limit,
			      lines_that_grew(all, lines, count));
}

int gate_finish(const struct gate *gate)
{
	if (gate->slower)
		msg_print("%s", gate->slower);
	if (gate->over)
		return cli_status(msg_error("%s, past --fail-over %g; the diff shows where",
					    gate->over, gate->over_limit));
	return gate->slower ? EXIT_SLOWER : cli_status(0);
}

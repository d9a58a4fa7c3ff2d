#include "gate.h"

#include <inttypes.h>
#include <math.h>

#include "common/io/cli.h"
#include "common/io/path.h"
#include "common/report/verdict.h"
#include "common/report/words.h"

enum { LINES_NAMED = 3 };
/* In percent of the old total: a loss that changes nothing, and an interval that is narrow enough.
 */
#define NEGLIGIBLE 1.0
/* A further line that grew by less is not named. */
#define NAMED_MIN 0.05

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

static double share_of(const struct diffall *all, double period)
{
	return 100 * period / (double)MAX(all->change.old.period, 1);
}

static double growth(const struct diffall *all, int64_t change)
{
	return share_of(all, (double)MAX(change, 0));
}

bool unseen_matters(double unseen, const struct diffall *all)
{
	return share_of(all, unseen) >= NEGLIGIBLE;
}

/* Under --wall the question is how long the program took, and not what it used. */
static bool is_judged(const struct gate *gate, const struct diffall *all)
{
	return !gate->has_waits || all->change.event->measure == MEASURE_ELAPSED;
}

/* More page faults or bytes are not "slower", unless they are all that there is to judge. */
static bool is_judged_for_speed(const struct gate *gate, const struct diffall *all)
{
	return is_judged(gate, all) && (!gate->has_speed || event_tells_speed(all->change.event));
}

void gate_see_change(struct gate *gate, const struct diffall *all, struct change change,
		     const char *what)
{
	double share = change.verdict == VERDICT_GREW ? growth(all, change.adjusted) : 0;

	if (!is_judged(gate, all) || gate->over_limit < 0 || share <= gate->largest)
		return;
	gate->largest = share;
	if (share > gate->over_limit)
		gate->over = intern_printf("%s: %s grew by %.2f%% of the old total",
					   change.event->name, what, share);
}

static const char *lines_that_grew(const struct diffall *all, const struct delta *const *lines,
				   size_t count)
{
	struct buf text = { 0 };
	size_t named = 0;

	for (size_t i = 0; i < count && named < LINES_NAMED; i++)
		if (lines[i]->change.verdict == VERDICT_GREW && lines[i]->file &&
		    lines[i]->new_line != NONE &&
		    (!named || growth(all, lines[i]->change.adjusted) >= NAMED_MIN))
			buf_printf(&text, "%s%s:%" PRIu64 " (+%.1f%%)", named++ ? ", " : "see ",
				   path_base(lines[i]->file), lines[i]->new_line,
				   growth(all, lines[i]->change.adjusted));
	return named ? intern_buf(&text)
		     : "none of your lines stands out, so see the diff's functions";
}

static void go_blind(struct gate *gate, const struct diffall *all, enum diff_doubt doubt)
{
	gate->blind = intern_printf("%s: the gate cannot judge, since %s", all->change.event->name,
				    verdict_doubt(doubt));
}

/* Whether the gate would fail if the change were larger by `more`. */
static bool would_fail(double limit, const struct diffall *all, double more)
{
	const struct estimate whole = { (double)all->change.adjusted + more,
					(double)all->change.margin };

	return estimate_verdict(whole) == VERDICT_GREW && share_of(all, whole.change) > limit;
}

/* Samples that were lost in some runs only also widen the interval, which must not hide them. */
static bool loss_could_decide(const struct gate *gate, const struct diffall *all,
			      struct unseen unseen)
{
	double lost = share_of(all, unseen.new);

	if (!unseen_matters(unseen.old + unseen.new, all) ||
	    would_fail(gate->slower_limit, all, -unseen.old))
		return false;
	return would_fail(gate->slower_limit, all, unseen.new) ||
	       fmin(lost, lost + share_of(all, (double)all->change.adjusted)) > gate->slower_limit;
}

static void judge_speed(struct gate *gate, const struct diffall *all, struct unseen unseen,
			const char *lines)
{
	const struct event *event = all->change.event;

	if (loss_could_decide(gate, all, unseen))
		go_blind(gate, all, DOUBT_LOST);
	else if (all->doubt == DOUBT_LINES)
		msg_warn("%s: the gate passes without a verdict, since %s", event->name,
			 verdict_doubt(all->doubt));
	else if (would_fail(gate->slower_limit, all, 0) && !gate->slower)
		gate->slower = intern_printf(
			"%s: %s by %.1f%%, past --fail-slower %g; %s", event->name,
			event_tells_speed(event) ? "the program got slower" : "it grew",
			growth(all, all->change.adjusted), gate->slower_limit, lines);
}

static void judge_heap(struct gate *gate, const struct diffall *all, const char *lines)
{
	if (all->doubt)
		go_blind(gate, all, all->doubt);
	else if (would_fail(gate->larger_limit, all, 0))
		gate->larger = intern_printf(
			"%s: it grew by %.1f%%, past --fail-larger %g; %s", all->change.event->name,
			growth(all, all->change.adjusted), gate->larger_limit, lines);
}

void gate_see_whole(struct gate *gate, const struct diffall *all, struct unseen unseen,
		    const struct delta *const *lines, size_t count)
{
	bool judges_parts = gate->over_limit >= 0 && is_judged(gate, all),
	     judges_speed = gate->slower_limit >= 0 && is_judged_for_speed(gate, all);
	struct change whole = all->change;

	if (gate->larger_limit >= 0 && all->change.event == gate->heap)
		judge_heap(gate, all, lines_that_grew(all, lines, count));
	if (all->doubt == DOUBT_LENGTHS || all->doubt == DOUBT_SYMBOLS) {
		if (judges_parts || judges_speed)
			go_blind(gate, all, all->doubt);
		return;
	}
	/* With one run a side, its verdict column is that of the change as measured. */
	if (all->assumed_spread != NONE)
		whole.adjusted = whole.change;
	gate_see_change(gate, all, whole, "the total");
	if (judges_parts && !gate->over && unseen_matters(unseen.new, all) &&
	    gate->largest + share_of(all, unseen.new) > gate->over_limit)
		go_blind(gate, all, DOUBT_LOST);
	if (judges_speed)
		judge_speed(gate, all, unseen, lines_that_grew(all, lines, count));
	else if (gate->slower_limit >= 0 && !all->doubt && would_fail(gate->slower_limit, all, 0))
		msg_warn("%s grew by %.1f%%, but --fail-slower judges %s; to judge that, select it "
			 "with --event",
			 all->change.event->name, growth(all, all->change.adjusted),
			 gate->has_waits ? "elapsed time" : "time");
}

/* In percent of `old`. */
static struct estimate as_share(struct estimate estimate, uint64_t old)
{
	double whole = (double)MAX(old, 1);

	return (struct estimate){ 100 * estimate.change / whole, 100 * estimate.margin / whole };
}

/* Whether the interval, in percent, still reaches both sides of the limit. */
static bool is_unclear(double limit, struct estimate share)
{
	return share.margin >= NEGLIGIBLE && fabs(share.change - fmax(limit, 0)) <= share.margin;
}

static bool may_pass_limit(const struct gate *gate, struct estimate share)
{
	return share.change > gate->slower_limit || is_unclear(gate->slower_limit, share);
}

void gate_see_elapsed(struct gate *gate, const struct diffusage *row, struct estimate plain,
		      struct estimate unqueued)
{
	double grown = 100 * (double)row->adjusted / (double)MAX(row->old.elapsed, 1);

	if (gate->slower_limit < 0)
		return;
	plain = as_share(plain, row->old.elapsed);
	unqueued = as_share(unqueued, row->old.elapsed);
	gate->is_open |=
		may_pass_limit(gate, plain) && may_pass_limit(gate, unqueued) &&
		(is_unclear(gate->slower_limit, plain) || is_unclear(gate->slower_limit, unqueued));
	if (row->verdict == VERDICT_GREW && grown > gate->slower_limit && !gate->slower)
		gate->slower = intern_printf("elapsed time: the program got slower by %.1f%%, past "
					     "--fail-slower %g; --wall shows where it waits",
					     grown, gate->slower_limit);
}

void gate_see_resident(struct gate *gate, const struct diffusage *row,
		       const struct estimate *estimate)
{
	struct estimate share;

	if (gate->larger_limit < 0 || gate->heap)
		return;
	if (!estimate) {
		gate->blind =
			"--fail-larger: a side does not tell its peak memory; record both with "
			"hotlines -- COMMAND, or with --memory";
		return;
	}
	share = as_share(*estimate, row->old.peak);
	gate->is_open |= is_unclear(gate->larger_limit, share);
	if (estimate_verdict(*estimate) == VERDICT_GREW && share.change > gate->larger_limit)
		gate->larger = intern_printf("peak resident size: it grew by %.1f%%, from %s to %s "
					     "in the largest process, past "
					     "--fail-larger %g; --memory names the lines",
					     share.change, units_bytes(row->old.peak),
					     units_bytes(row->new.peak), gate->larger_limit);
	else
		gate->partial = intern_printf(
			"--fail-larger %g passes the peak resident size of the largest process "
			"alone, %s to %s; "
			"to judge several processes together, record with --memory",
			gate->larger_limit, units_bytes(row->old.peak), units_bytes(row->new.peak));
}

void gate_see_evidence(struct gate *gate, const struct diffall *all, struct estimate measured)
{
	bool is_heap = all->change.event == gate->heap;
	/* Of a heap's events, the leading one decides; and time does not, if only size is gated. */
	bool decides = gate->slower_limit < 0 && (gate->heap || gate->larger_limit >= 0)
			       ? is_heap
			       : is_judged_for_speed(gate, all);

	/* More runs cure none of the other doubts. */
	if (!decides || all->by != BASIS_PERIOD || (all->doubt && all->doubt != DOUBT_LINES))
		return;
	gate->is_open |= is_unclear(is_heap && gate->larger_limit >= 0 ? gate->larger_limit
								       : gate->slower_limit,
				    as_share(measured, all->change.old.period));
}

int gate_finish(const struct gate *gate)
{
	if (gate->slower)
		msg_print("%s", gate->slower);
	if (gate->larger)
		msg_print("%s", gate->larger);
	if (gate->partial)
		msg_print("%s", gate->partial);
	if (gate->over)
		return cli_status(msg_error("%s, past --fail-over %g; the diff shows where",
					    gate->over, gate->over_limit));
	if (gate->slower || gate->larger)
		return EXIT_SLOWER;
	return cli_status(gate->blind ? msg_error("%s", gate->blind) : 0);
}

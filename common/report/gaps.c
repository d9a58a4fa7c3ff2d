#include "common/report/gaps.h"

#include "common/binary/kallsyms.h"
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/report/thresholds.h"
#include "common/stream/recorded.h"

/* The start and end of any command leave a gap, which is a large share of a short one. */
enum { LARGE_GAP_MIN_NS = 10000000 };

/* Builtins, waits and the mark of a system call have no line, though the last two are no gap. */
static bool never_has_lines(const struct profile *profile, const struct dso *dso)
{
	return dso_is_builtin(dso) || text_is(dso->path, WAITING_NAME) ||
	       (text_is(dso->path, mark_names[MARK_SYSTEM_CALL][0]) &&
		profile_is_accounted(profile));
}

uint64_t gaps_reached(const struct profile *profile, const struct total *total)
{
	uint64_t reached = total->selected.period;

	vec_each_ptr(gap, &profile_rows(profile, total->event)->gaps)
		if (gap_hides_source(gap) && gap->reason != REASON_NO_STACK &&
		    !(gap->dso && dso_is_builtin(gap->dso)))
			reached -= MIN(reached, gap->cost.self.period);
	vec_each_ptr(cost, &profile_rows(profile, total->event)->bydso)
		if (!cost->dso || never_has_lines(profile, cost->dso))
			reached -= MIN(reached, cost->cost.self.period);
	return reached;
}

/* The user's share of the code without lines in one DSO, or of one source file. */
struct own_part {
	uint64_t period;
	bool exists;
};

struct own_parts {
	GROUPS(struct own_part) all;
};

/* In a binary, code that lacks only its line is another gap than code without a file. */
static uint64_t binary_key(const struct dso *dso, bool has_file)
{
	/* The top bit keeps it apart from the address of a file's name. */
	return pair_key(dso->key.index | 1U << 31, has_file || dso->addresses == ADDRESS_SCRIPT);
}

static struct own_part *own_part_at(struct own_parts *parts, uint64_t key)
{
	return group_of(&parts->all, KEY(key), 0);
}

static void add_own_part(struct own_parts *parts, uint64_t key, uint64_t period)
{
	struct own_part *part = own_part_at(parts, key);

	*part = (struct own_part){ part->period + period, true };
}

static struct own_parts find_own_parts(const struct profile *profile, const struct event *event)
{
	struct own_parts parts = { 0 };

	vec_each_ptr(row, &profile_rows(profile, event)->byspot)
		if (row->line == NONE && row->func && row->func->owner == OWNER_USER)
			add_own_part(&parts, binary_key(row->func->dso, row->func->file),
				     row->cost.self.period);
	vec_each_ptr(row, &profile_rows(profile, event)->byown)
		if (row->file)
			add_own_part(&parts, pointer_key(row->file), row->cost.self.period);
	return parts;
}

/* What a gap hides of the user's code, as a group of one. Its cost is 0 if it hides none. */
static struct gap_group own_share(const struct profile *profile, struct own_parts *parts,
				  const struct gap *gap)
{
	struct gap_group share = { gap, .count = 1, .hides_own = true };
	uint64_t self = gap->cost.self.period;

	if (gap->stage == STAGE_SRCANNOT && file_is_own(profile, gap->subject)) {
		share.period = share.affected = self;
		if (gap->reason != REASON_PAST_END)
			share.affected =
				MAX(self, own_part_at(parts, pointer_key(gap->subject))->period);
	} else if (!gap_hides_source(gap)) {
		share.period = share.affected = gap->dso && gap->dso->own ? self : 0;
	} else if (gap->dso) {
		const struct own_part *part =
			own_part_at(parts, binary_key(gap->dso, gap->reason == REASON_NO_LINE));

		share.period = share.affected = MIN(self, part->period);
		/* A program without any lines also hides which of them call the libraries. */
		if (part->exists && !gap->dso->own) {
			share.period = self;
			share.affected = gap->cost.total.period;
		}
	}
	return share;
}

static void rank_groups(struct gap_groups *groups)
{
	vec_rank(group, groups, !group->hides_own, MOST(group->affected), group->largest->subject);
}

/* Each gap as a group of one, or as two where only a part of it is the user's. */
static struct gap_groups split_by_owner(const struct profile *profile, const struct event *event)
{
	struct own_parts parts = find_own_parts(profile, event);
	struct gap_groups shares = { 0 };

	vec_each_ptr(gap, &profile_rows(profile, event)->gaps) {
		struct gap_group own = own_share(profile, &parts, gap);
		uint64_t rest = gap->cost.self.period - own.period;

		if (own.affected)
			vec_add(&shares, own);
		if (rest)
			vec_add(&shares, (struct gap_group){ gap, rest, rest, 1 });
	}
	rank_groups(&shares);
	return shares;
}

/* One sample can pass through several binaries, so there the sum is only a lower bound. */
static void merge(struct gap_group *group, const struct gap_group *more)
{
	group->period += more->period;
	group->count += more->count;
	if (group->largest->stage == STAGE_SRCANNOT && more->largest->stage == STAGE_SRCANNOT)
		group->affected += more->affected;
	group->affected = MAX(MAX(group->affected, more->affected), group->period);
}

/* Where the user's code is not what is being looked at, any gap stands in the way. */
static bool are_libraries_wanted(const struct profile *profile)
{
	vec_each_ptr(focus, &profile->foci)
		if (focus->func && focus->func->owner != OWNER_USER)
			return true;
	vec_each_ptr(func, &profile->funcs)
		if (func->owner == OWNER_USER)
			return false;
	return true;
}

/* Few miss the kernel's lines, but without names its cost says nothing. */
static bool is_nameless_kernel(const struct profile *profile, const struct gap *gap)
{
	uint64_t nameless = 0;

	if (!gap->dso || !dso_is_kernel(gap->dso))
		return false;
	vec_each_ptr(row, &profile_rows(profile, gap->cost.event)->byfunc)
		if (row->func && row->func->dso == gap->dso &&
		    text_is(row->func->name, UNKNOWN_NAME))
			nameless += row->cost.self.period;
	return nameless > gap->cost.self.period / 2;
}

static bool is_in_the_way(const struct gap_group *group, bool libraries_wanted)
{
	const struct gap *gap = group->largest;

	/* Of the rest, these may be anyone's code, or are a failure of what was asked for. */
	return group->hides_own || libraries_wanted || gap->reason == REASON_NO_MAPPING ||
	       gap->reason == REASON_NO_STACK || reason_is_unsampled(gap->reason) ||
	       gap->reason == REASON_HELPER_FAILED || word_is_foreign(gap->reason) ||
	       gap->stage == STAGE_ASMANNOT;
}

bool gap_has_note(const struct profile *profile, const struct gap *gap)
{
	const struct total *total = profile_total(profile, gap->cost.event);

	return reason_is_unsampled(gap->reason) && total &&
	       gap->cost.self.period >= LARGE_GAP_MIN_NS &&
	       percent(gap->cost.self.period, total->selected.period) >= GAP_LARGE_MIN;
}

uint64_t gaps_unselected(const struct profile *profile)
{
	const struct total *total = profile_total(profile, profile_clock(profile));
	uint64_t time = profile_meta_count(profile, "unselected_gaps");

	return !total || percent(time, total->all.period) >= GAP_LARGE_MIN ? time : 0;
}

struct gap_groups gaps_group(const struct profile *profile, const struct event *event)
{
	struct gap_groups shares = split_by_owner(profile, event), groups = { 0 };
	bool libraries_wanted = are_libraries_wanted(profile);

	vec_each(share, &shares)
		merge(group_of(&groups, KEY(share->largest->advice, share->hides_own),
			       share->largest, .hides_own = share->hides_own),
		      share);
	vec_each(group, &groups)
		group->is_in_the_way = (is_in_the_way(group, libraries_wanted) ||
					is_nameless_kernel(profile, group->largest)) &&
				       !gap_has_note(profile, group->largest);
	rank_groups(&groups);
	return groups;
}

const char *gaps_coverage(const struct profile *profile, const struct total *total)
{
	struct gap_groups groups = gaps_group(profile, total->event);
	struct gap_group sum = { 0 };
	size_t causes = 0;
	double share;

	vec_each(group, &groups) {
		if (!group->hides_own || !gap_hides_source(group->largest))
			continue;
		if (causes++)
			merge(&sum, group);
		else
			sum = *group;
	}
	share = percent(sum.affected, total->selected.period);
	if (share < WARNED_MIN)
		return "";
	if (causes == 1 && sum.largest->reason == REASON_NO_LINE)
		return intern_printf("%.1f%% is in your code but on no line", share);
	return intern_printf("your source cannot be shown for %s%.1f%%",
			     causes > 1 && share < 100 ? "at least " : "", share);
}

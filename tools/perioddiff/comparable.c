/* Whether both sides were recorded and symbolized alike. Declared in diff.h. */
#include <math.h>

#include "common/binary/kallsyms.h"
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "common/report/gaps.h"
#include "diff.h"

/* In percent: of a side's cost, below which a loss changes nothing; and of a DSO's self. */
#define LOSS_MIN 1.0
#define NAMELESS_MIN 50.0
/* In percent. Two recordings of one length differ by less. */
#define LENGTHS_DIFFER_MIN 3.0
/* The kernel lifts a throttle at its next tick, which is at most this many nanoseconds away. */
#define THROTTLE_NS 1e7

/* How well one side knows a DSO. */
struct knowledge {
	const struct bydso *row;
	bool matters;
	enum reason
		lost; /* why it lacks lines that symbatch, given other files, might have found */
	uint64_t nameless;
};

struct knowledge_list {
	struct knowledge *at; /* by DSO index */
	size_t len, cap;
	GROUPS(const struct knowledge *) by_path, by_name; /* of those that have a row */
};

/* Other gaps belong to a part of the code, so they come and go with a true change of cost. */
static bool is_failure(const struct gap *gap)
{
	return gap->reason == REASON_HELPER_FAILED || gap->reason == REASON_NO_DWO ||
	       (gap->dso->bin && gap->dso->bin->reason == gap->reason);
}

static struct knowledge_list knowledge_of(const struct side *side)
{
	uint64_t whole = side->total->selected.period;
	struct knowledge_list list = { 0 };

	vec_extend(&list, side->profile.dsos.len);
	vec_each_ptr(row, &side->rows->bydso)
		if (row->dso)
			list.at[row->dso->key.index] =
				(struct knowledge){ row,
						    row->dso->own || percent(row->cost.self.period,
									     whole) >= LOSS_MIN };
	vec_each_ptr(gap, &side->rows->gaps)
		if (gap->dso && gap->stage == STAGE_PERIODAGG && is_failure(gap) &&
		    percent(gap->cost.total.period, whole) >= LOSS_MIN)
			list.at[gap->dso->key.index].lost = gap->reason;
	for (size_t i = 0; i < list.len; i++) {
		const struct dso *dso = side->profile.dsos.at[i];

		list.at[i].nameless = side->nameless.at[i];
		if (!list.at[i].lost && dso->bin)
			list.at[i].lost = dso->bin->reason;
	}
	vec_each(known, &list) {
		if (!known->row)
			continue;
		group_of(&list.by_path, KEY(known->row->path), known);
		*group_of(&list.by_name, KEY(path_file_name(known->row->path)), NULL) = known;
	}
	return list;
}

/* The DSO on the other side: at the same path, of the same name, or else its main program. */
static const struct knowledge *counterpart(const struct knowledge_list *others,
					   const struct dso *dso, const struct dso *other_main)
{
	const struct knowledge **found = group_find(&others->by_path, KEY(dso->path));
	const struct knowledge *program = other_main ? &others->at[other_main->key.index] : NULL;

	if (!found)
		found = group_find(&others->by_name, KEY(path_file_name(dso->path)));
	return found ? *found : program && program->row ? program : NULL;
}

/* What `mine` lacks that `other` has, or NULL. */
static const char *lack_of(const struct knowledge *mine, const struct knowledge *other)
{
	bool same_input =
		mine->lost == other->lost && mine->row->dso->build_id == other->row->dso->build_id;

	if (!mine->lost || (!mine->matters && !other->matters))
		return NULL;
	if (!other->lost)
		return "lines";
	return !same_input && !other->nameless && other->row->cost.self.period &&
			       percent(mine->nameless, mine->row->cost.self.period) >= NAMELESS_MIN
		       ? "names"
		       : NULL;
}

static const char *first_lack(const struct side *side, const char *label, const struct side *other)
{
	USE_SCRATCH_MEMORY();
	struct knowledge_list mine = knowledge_of(side), others = knowledge_of(other);
	const struct dso *program = main_executable(&side->profile),
			 *other_program = main_executable(&other->profile);

	vec_each(known, &mine) {
		const struct dso *dso = known->row && known->lost ? known->row->dso : NULL;
		const struct knowledge *twin =
			dso ? counterpart(&others, dso, dso == program ? other_program : NULL)
			    : NULL;
		const char *lack = twin ? lack_of(known, twin) : NULL;

		if (lack)
			return intern_printf(
				"the sides were symbolized unequally: the %s one lacks "
				"%s in %s (%s), so cost may only seem to move; "
				"symbolize both alike and compare again",
				label, lack, dso->path, word_text(reason_words, known->lost));
	}
	return NULL;
}

static bool has_kernel_gap(const struct profile *profile)
{
	return vec_any_ptr(gap, &profile->gaps, gap->reason == REASON_KERNEL_TIME);
}

static bool has_kernel_samples(const struct profile *profile)
{
	return vec_any_ptr(row, &profile->bydso,
			   row->dso && dso_is_kernel(row->dso) && row->cost.self.period);
}

bool samplers_differ(const struct profile *old, const struct profile *new)
{
	return profile_is_accounted(old) && profile_is_accounted(new) &&
	       !text_is(profile_meta(old, "sampler"), profile_meta(new, "sampler"));
}

/* Each way of recording puts the time of system calls in another place. */
static bool recorded_unequally(const struct profile *old, const struct profile *new)
{
	return samplers_differ(old, new) ||
	       (profile_is_accounted(old) && profile_is_accounted(new) &&
		has_kernel_gap(old) != has_kernel_gap(new) &&
		has_kernel_samples(has_kernel_gap(old) ? new : old));
}

const char *unequal_sides(const struct side *old, const struct side *new)
{
	const char *lack = first_lack(old, "old", new);

	if (recorded_unequally(&old->profile, &new->profile))
		return "the sides were recorded by different samplers, or only one saw the kernel, "
		       "so cost may only seem to move; record both with --sampler ptrace, or as "
		       "one user";
	if (old->profile.has_arcs != new->profile.has_arcs)
		return intern_printf(
			"only the %s side has the cost of calls, so cost may only seem to "
			"move; count both again with this hotlines",
			old->profile.has_arcs ? "old" : "new");
	return lack ? lack : first_lack(new, "new", old);
}

bool side_is_exact(const struct side *side)
{
	return event_is_cpu_time(side->total->event) && !side->drops_kernel &&
	       !profile_is_selection(&side->profile) && usage_mean(&side->profile).elapsed != NONE;
}

/* What stacksample loses is a gap within the total, so only a part of that can lack it. */
static double unseen_in_gaps(const struct side *side)
{
	const struct profile *profile = &side->profile;

	if (!profile_is_selection(profile) && !side->drops_kernel)
		return 0;
	return (double)MAX(profile_meta_count(profile, "lost_time"), gaps_unselected(profile)) /
	       (double)side->runs.count;
}

double side_unseen(const struct side *side)
{
	const struct profile *profile = &side->profile;
	const struct total *total = side->total;
	double period = (double)total->all.period / (double)MAX(total->all.count, 1);
	double samples = (double)MAX(profile_meta_count(profile, "lost_samples"),
				     profile_meta_count(profile, "lost_records"));
	double each_throttle = event_is_duration(total->event) ? fmax(THROTTLE_NS, period) : period;

	if (profile_meta_count(profile, "lost_processes"))
		return INFINITY;
	if (profile_is_accounted(profile))
		return unseen_in_gaps(side);
	/* A thread's life is as long whichever samples are lost. */
	if (event_has_waits(total->event) && !total_is_partial(total))
		return 0;
	return (samples * period +
		(double)profile_meta_count(profile, "throttled") * each_throttle) /
	       (double)side->runs.count;
}

static uint64_t length_of(const struct side *side)
{
	return profile_meta_count(&side->profile, "elapsed") / side->runs.count;
}

bool lengths_differ(const struct diff *diff)
{
	uint64_t old = length_of(&diff->old), new = length_of(&diff->new);

	return diff->by == BASIS_PERIOD && !diff->assumes_equal_work && old && new &&
	       (profile_meta(&diff->old.profile, "attached") ||
		profile_meta(&diff->new.profile, "attached")) &&
	       percent(MAX(old, new) - MIN(old, new), old) >= LENGTHS_DIFFER_MIN;
}

bool sides_are_comparable(const struct diff *diff)
{
	return !diff->unequal && !lengths_differ(diff);
}

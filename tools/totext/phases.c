#include "phases.h"

#include <math.h>

enum { PHASES_MAX = 9, SHORTEST_PARTS = 40 /* of the whole */ };
/* Phases differ by this much in some function's share, and by so many standard errors. */
#define DIFFERENCE_MIN 0.35
#define ERRORS_MIN 4.0
/* The user's own function names a phase if it has this share. */
#define OWN_SHARE_MIN 0.25
/* Functions that set a phase apart within this share of each other do so equally well. */
#define NEAR_ENOUGH 0.1

/* What lies between a mix and the next. */
struct border {
	double loss; /* the variance that joining the two adds, as in Ward's clustering */
	bool is_real;
};

static void compare_shares(struct border *border, const struct mix *a, const struct mix *b,
			   double in_a, double in_b)
{
	double difference = fabs(in_a - in_b), mean = (in_a + in_b) / 2,
	       variance = mean * (1 - mean) * (1 / MAX(a->evidence, 1) + 1 / MAX(b->evidence, 1));

	border->loss += difference * difference;
	border->is_real |= difference >= DIFFERENCE_MIN &&
			   difference * difference >= ERRORS_MIN * ERRORS_MIN * variance;
}

static struct border border_after(const struct mixes *mixes, size_t index)
{
	const struct mix *a = &mixes->all.at[index], *b = a + 1;
	struct border border = { 0 };

	compare_shares(&border, a, b, mix_idle_share(a), mix_idle_share(b));
	for (size_t i = 0; i < mixes->ingredients.len; i++)
		compare_shares(&border, a, b, mix_share(mixes, a, i), mix_share(mixes, b, i));
	border.loss *= (double)(a->steps * b->steps) / (double)(a->steps + b->steps);
	border.is_real &= MIN(a->steps, b->steps) * SHORTEST_PARTS >= mixes->grid.count;
	return border;
}

static void join_with_next(struct mixes *mixes, size_t index)
{
	struct mix *mix = &mixes->all.at[index], *next = mix + 1;

	for (size_t i = 0; i < mixes->ingredients.len; i++)
		mix->amounts[i] += next->amounts[i];
	mix->steps += next->steps;
	mix->work += next->work;
	mix->idle += next->idle;
	mix->evidence += next->evidence;
	dispose(next->amounts);
	mixes->all.len--;
	memmove(next, next + 1, (mixes->all.len - index - 1) * sizeof(*next));
}

static bool is_weaker(struct border a, struct border b)
{
	return a.is_real != b.is_real ? b.is_real : a.loss < b.loss;
}

static void join_alike(struct mixes *mixes)
{
	struct border *borders = allocate(mixes->all.len, sizeof(*borders));

	for (size_t i = 0; i + 1 < mixes->all.len; i++)
		borders[i] = border_after(mixes, i);
	while (mixes->all.len > 1) {
		size_t weakest = 0;

		for (size_t i = 1; i + 1 < mixes->all.len; i++)
			if (is_weaker(borders[i], borders[weakest]))
				weakest = i;
		if (borders[weakest].is_real && mixes->all.len <= PHASES_MAX)
			break;
		join_with_next(mixes, weakest);
		memmove(borders + weakest, borders + weakest + 1,
			(mixes->all.len - weakest) * sizeof(*borders));
		for (size_t i = weakest - (weakest > 0); i <= weakest && i + 1 < mixes->all.len;
		     i++)
			borders[i] = border_after(mixes, i);
	}
	dispose(borders);
}

/* Which functions may name a phase. */
struct contest {
	const struct mixes *mixes;
	size_t phase;
	bool waits, only_own;
	const struct ingredient *below; /* if set, only those that stand deeper than it */
	double least_share;
};

/* Of the phase's work, or of its waiting; 0 for a function that does not take part. */
static double part_in(const struct contest *contest, size_t phase, size_t index)
{
	const struct ingredient *ingredient = &contest->mixes->ingredients.at[index];
	const struct mix *mix = &contest->mixes->all.at[phase];
	double whole = contest->waits ? mix->idle : (double)mix->work;

	if (ingredient->waits != contest->waits || (contest->only_own && !ingredient->is_own) ||
	    (contest->below && ingredient->depth <= contest->below->depth))
		return 0;
	return whole > 0 ? mix->amounts[index] / whole : 0;
}

static double largest_part(const struct contest *contest)
{
	double largest = 0;

	for (size_t i = 0; i < contest->mixes->ingredients.len; i++)
		largest = MAX(largest, part_in(contest, contest->phase, i));
	return largest;
}

/* How much more of this phase it has than of the others; -INFINITY if it has too little. */
static double contrast(const struct contest *contest, size_t index)
{
	const struct mixes *mixes = contest->mixes;
	double part = part_in(contest, contest->phase, index), elsewhere = 0, others = 0;

	if (part <= 0 || part < contest->least_share)
		return -INFINITY;
	for (size_t i = 0; i < mixes->all.len; i++) {
		if (i == contest->phase ||
		    (mix_idle_share(&mixes->all.at[i]) > 0.5) != contest->waits)
			continue;
		elsewhere += part_in(contest, i, index);
		others++;
	}
	return part - elsewhere / MAX(others, 1);
}

/* Among equals, the deepest; but of a library, the function through which it was entered. */
static size_t winner(const struct contest *contest)
{
	const struct ingredient *all = contest->mixes->ingredients.at;
	double best = -INFINITY, direction = contest->below ? -1 : 1;
	size_t count = contest->mixes->ingredients.len, found = NOT_FOUND;

	for (size_t i = 0; i < count; i++)
		best = MAX(best, contrast(contest, i));
	for (size_t i = 0; i < count && best > -INFINITY; i++)
		if (contrast(contest, i) >= best - NEAR_ENOUGH &&
		    (found == NOT_FOUND || direction * (all[i].depth - all[found].depth) > 0))
			found = i;
	return found;
}

struct phase_name phase_name(const struct mixes *mixes, size_t phase)
{
	struct phase_name name = { NOT_FOUND, NOT_FOUND,
				   mix_idle_share(&mixes->all.at[phase]) > 0.5 };
	struct contest contest = { mixes, phase, name.waits, .only_own = true };

	contest.only_own = largest_part(&contest) >= OWN_SHARE_MIN;
	contest.least_share = largest_part(&contest) / 2;
	name.function = winner(&contest);
	if (name.function == NOT_FOUND || !contest.only_own)
		return name;
	contest.least_share = MAX(part_in(&contest, phase, name.function) / 2, 0.5);
	contest.below = &mixes->ingredients.at[name.function];
	contest.only_own = false;
	name.callee = winner(&contest);
	return name;
}

static bool named_alike(const struct mixes *mixes, size_t first)
{
	struct phase_name a = phase_name(mixes, first), b = phase_name(mixes, first + 1);

	return a.function == b.function && a.callee == b.callee && a.waits == b.waits;
}

void phases_join(struct mixes *mixes)
{
	join_alike(mixes);
	/* A name depends on the other phases, so each join starts the search anew. */
	for (size_t i = 0; i + 1 < mixes->all.len;) {
		if (named_alike(mixes, i)) {
			join_with_next(mixes, i);
			i = 0;
		} else {
			i++;
		}
	}
}

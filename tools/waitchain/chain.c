/*
 * In a convoy each thread waits for the one before it, so a chain is as long as the convoy. To
 * cross it in logarithmic time, each wait has a usual next link, which is the one at its middle,
 * and a shortcut over several such links. Their lengths are those of a skew-binary list.
 */
#include "chain.h"

/* Shorter chains are walked, and get no shortcuts. */
enum { LONG_CHAIN = 4 };

struct place {
	uint32_t track, span;
};

struct shortcut {
	uint64_t from, until; /* when every link that it passes over holds */
	struct place to;
	uint32_t depth; /* the usual links from here to their end */
};

static const struct span *span_of(const struct chains *chains, struct place place)
{
	return &chains->threads->tracks.at[place.track].spans.at[place.span];
}

static uint32_t *slot_of(struct chains *chains, struct place place)
{
	return &chains->shortcut_of_span.at[chains->first_of_track.at[place.track] + place.span];
}

static struct shortcut known_shortcut(struct chains *chains, struct place place)
{
	return chains->shortcuts.at[*slot_of(chains, place) - 1];
}

static bool place_at(const struct chains *chains, uint32_t index, uint64_t time,
		     struct place *place)
{
	const struct track *track = &chains->threads->tracks.at[index];
	const struct span *span = track_at(track, time);

	if (span)
		*place = (struct place){ index, (uint32_t)(span - track->spans.at) };
	return span;
}

/* Each usual link leads to a wait that ended earlier, so they form no circle. */
static bool usual_link(const struct chains *chains, struct place place, struct place *next)
{
	const struct span *span = span_of(chains, place);
	uint64_t time = span->state == SPAN_UNBORN ? span->start
						   : span->start + (span->end - span->start) / 2;

	return span->waker != NO_INDEX && place_at(chains, span->waker, time, next) &&
	       span_of(chains, *next)->waker != NO_INDEX && span_of(chains, *next)->end < span->end;
}

static struct shortcut shortcut_through(struct chains *chains, struct place next)
{
	const struct span *span = span_of(chains, next);
	const struct shortcut first = known_shortcut(chains, next),
			      second = known_shortcut(chains, first.to);

	if (first.depth - second.depth != second.depth - known_shortcut(chains, second.to).depth)
		return (struct shortcut){ span->start, span->end, next, first.depth + 1 };
	return (struct shortcut){ MAX(span->start, MAX(first.from, second.from)),
				  MIN(span->end, MIN(first.until, second.until)), second.to,
				  first.depth + 1 };
}

static void number_spans(struct chains *chains)
{
	size_t count = 0;

	vec_each(track, &chains->threads->tracks) {
		vec_add(&chains->first_of_track, (uint32_t)count);
		count += track->spans.len;
	}
	vec_extend(&chains->shortcut_of_span, count);
}

static struct shortcut shortcut_of(struct chains *chains, struct place wanted)
{
	if (!chains->first_of_track.len)
		number_spans(chains);
	if (!*slot_of(chains, wanted))
		vec_add(&chains->pending, wanted);
	while (chains->pending.len) {
		struct place place = *vec_last(&chains->pending), next;
		struct shortcut shortcut = { 0, NONE, place, 0 };

		if (usual_link(chains, place, &next)) {
			if (!*slot_of(chains, next)) {
				vec_add(&chains->pending, next);
				continue;
			}
			shortcut = shortcut_through(chains, next);
		}
		vec_add(&chains->shortcuts, shortcut);
		*slot_of(chains, place) = (uint32_t)chains->shortcuts.len;
		chains->pending.len--;
	}
	return known_shortcut(chains, wanted);
}

static bool take_shortcut(struct chains *chains, struct place *place, uint64_t time,
			  uint64_t *until)
{
	const struct shortcut shortcut = shortcut_of(chains, *place);

	if (!shortcut.depth || time < shortcut.from || time >= shortcut.until)
		return false;
	*place = shortcut.to;
	*until = MIN(*until, shortcut.until);
	return true;
}

/* Moves to the waker. One that was still blocked when it woke another has lost a record. */
static bool take_link(const struct chains *chains, struct place *place, uint64_t time,
		      uint64_t *until)
{
	const struct span *wait = span_of(chains, *place), *next;
	const struct spans *spans = &chains->threads->tracks.at[wait->waker].spans;

	if (!place_at(chains, wait->waker, time, place)) {
		if (spans->len && time < spans->at[0].start)
			*until = MIN(*until, spans->at[0].start);
		return false;
	}
	next = span_of(chains, *place);
	*until = MIN(*until, next->end);
	if (wait->by == WAKER_OWNER)
		return true;
	return next->state != SPAN_BLOCKED || (next->by && next->end <= wait->end);
}

struct chain_end chain_follow(struct chains *chains, const struct track *track, uint64_t time)
{
	struct chain_end end = { NULL, NONE };
	const struct span *span, *mark;
	struct place place;
	size_t steps = 0;

	if (!place_at(chains, (uint32_t)(track - chains->threads->tracks.at), time, &place))
		return end;
	mark = span = span_of(chains, place);
	end.until = span->end;
	while (span->waker != NO_INDEX) {
		if (!(steps >= LONG_CHAIN && take_shortcut(chains, &place, time, &end.until)) &&
		    !take_link(chains, &place, time, &end.until))
			return end;
		/* A circle comes back to a mark that is moved on at each power of two. */
		if ((span = span_of(chains, place)) == mark)
			return end;
		steps++;
		if (!(steps & (steps - 1)))
			mark = span;
	}
	end.span = span->state == SPAN_UNKNOWN ? NULL : span;
	end.is_first = !steps;
	return end;
}

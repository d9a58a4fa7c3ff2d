/*
 * Each thread's samples are walked twice: to learn what is usual for each line, and then to keep
 * the few stalls of each line that stand out most.
 */
#include "stalls.h"

#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/cost/time_range.h"
#include "common/cost/via.h"

enum { ROWS_MAX = 100, UNUSUAL_A_LINE = 5 };
/* An unusual one is so many times its line's median, and longer than that by so much. */
enum { UNUSUAL_TIMES = 2, UNUSUAL_BY_NS = 1000000 };

/* A stall, as the pieces from `first` up to `end`. */
struct episode {
	const struct stall_piece *first, *end;
	uint64_t length;
	uint32_t line;
	uint32_t after; /* for a burst, the line of the wait before it; or NO_INDEX */
	enum standing standing;
	uint64_t excess;
};

/* The stalls of one line in one state. */
struct line {
	enum activity state;
	struct stand stand;
	VEC(uint64_t) lengths;
	VEC(uint64_t) bursts; /* the lengths of those that follow its waits */
	VEC(struct episode) kept;
	uint64_t in_burst; /* working memory: its part of the burst at hand */
};

struct finder {
	const struct profile *profile;
	const struct threads *threads;
	const struct pools *pools;
	const struct zoom *zoom;
	GROUPS(struct line) lines;
	uint32_t *line_of; /* by stack: an index + 1 */
	struct stands stands;
};

void stalls_take(struct stalls *stalls, const struct sample *sample, const struct sample_refs *refs,
		 uint32_t thread)
{
	const struct thread *row = refs->thread;
	struct stall_track *track = group_of(
		&stalls->tracks,
		KEY(row ? row->host : NULL, row ? row->run : NULL, sample->pid, sample->tid), 0);

	if (sample->time == NONE) {
		stalls->lacks_times = true;
		return;
	}
	vec_add(track,
		(struct stall_piece){ sample->time, MIN(sample->amount.period, NONE - sample->time),
				      refs->stack_index, thread,
				      refs->cause ? refs->cause->key.index + 1 : 0,
				      !sample->amount.count });
}

int stalls_check(const struct stalls *stalls, const struct profile *profile)
{
	vec_each(track, &stalls->tracks)
		if (track->len)
			return 0;
	return msg_error("%s: --stalls needs %s", profile->name,
			 stalls->lacks_times
				 ? "times, and these samples have none; leave out --fold"
				 : "the event wall; select it, or record with: hotlines --stalls "
				   "-- COMMAND");
}

static const struct stack *stack_of(const struct finder *finder, const struct stall_piece *piece)
{
	return finder->profile->stacks.at[piece->stack];
}

static uint32_t line_index(struct finder *finder, const struct stall_piece *piece)
{
	uint32_t *known = &finder->line_of[piece->stack];

	if (!*known) {
		const struct stand stand = stand_of(&finder->stands, stack_of(finder, piece));
		enum activity state = stack_state(finder->profile, stack_of(finder, piece));
		const struct line *line =
			group_of(&finder->lines, KEY(state, stand.file, stand.line, stand.function),
				 state, stand);

		*known = (uint32_t)(line - finder->lines.at) + 1;
	}
	return *known - 1;
}

static struct line *line_at(struct finder *finder, const struct stall_piece *piece)
{
	uint32_t index = line_index(finder, piece);

	return &finder->lines.at[index];
}

/* Running time that no sample covers comes in sums, which are no single burst. */
static bool is_kept(const struct finder *finder, const struct stall_piece *piece)
{
	return zoom_keeps(finder->zoom, stack_of(finder, piece)) &&
	       !stack_is_unsampled(finder->profile, stack_of(finder, piece));
}

/* The pieces that one wait was cut into, for its causes. */
static struct episode wait_from(struct finder *finder, const struct stall_piece *first,
				const struct stall_piece *limit)
{
	struct episode wait = { first, first + 1, first->period, line_index(finder, first),
				NO_INDEX };

	for (; wait.end < limit && wait.end->goes_on && wait.end->stack == first->stack &&
	       wait.end->time == first->time + wait.length;
	     wait.end++)
		wait.length += wait.end->period;
	return wait;
}

/* A burst lasts until the thread blocks. Its length is the time that it ran, on its main line. */
static struct episode burst_from(struct finder *finder, const struct stall_piece *first,
				 const struct stall_piece *limit, uint32_t after)
{
	struct episode burst = { first, first, 0, line_index(finder, first), after };

	for (const struct stall_piece *at = first; at < limit; at++) {
		struct line *line = line_at(finder, at);

		if (line->state == STATE_BLOCKED)
			break;
		if (line->state != STATE_RUNNING || !is_kept(finder, at))
			continue;
		burst.end = at + 1;
		burst.length += at->period;
		if ((line->in_burst += at->period) > finder->lines.at[burst.line].in_burst)
			burst.line = line_index(finder, at);
	}
	for (const struct stall_piece *at = first; at < burst.end; at++)
		line_at(finder, at)->in_burst = 0;
	return burst;
}

static void walk(struct finder *finder, const struct stall_track *track,
		 void (*visit)(struct finder *finder, struct episode episode))
{
	const struct stall_piece *at = track->at, *burst_end = at,
				 *limit = at ? at + track->len : NULL;
	uint32_t after = NO_INDEX;

	while (at != limit) {
		enum activity state = line_at(finder, at)->state;
		struct episode episode = { .end = at + 1 };

		if (state != STATE_RUNNING)
			episode = wait_from(finder, at, limit);
		else if (at >= burst_end && is_kept(finder, at))
			episode = burst_from(finder, at, limit, after);
		if (episode.length && is_kept(finder, at))
			visit(finder, episode);
		after = state == STATE_BLOCKED ? episode.line : after;
		burst_end = MAX(burst_end - at, episode.end - at) + at;
		at = state == STATE_RUNNING ? at + 1 : episode.end;
	}
}

static void measure(struct finder *finder, struct episode episode)
{
	vec_add(&finder->lines.at[episode.line].lengths, episode.length);
	if (episode.after != NO_INDEX)
		vec_add(&finder->lines.at[episode.after].bursts, episode.length);
}

#define MEDIAN(sorted) ((sorted)->at[((sorted)->len - 1) / 2])

static enum wait_kind kind_of(struct finder *finder, const struct episode *episode)
{
	const struct thread_pool *pool = pool_of(finder->pools, episode->first->thread);

	if (finder->lines.at[episode->line].state != STATE_BLOCKED)
		return WAIT_OTHER;
	return wait_kind_of(&finder->stands, stack_of(finder, episode->first), pool);
}

/*
 * A lock is usually free, which leaves no wait to count. A slow path has lines of its own, so a
 * burst is also held against the others that follow the same wait.
 */
static void judge(struct finder *finder, struct episode *episode)
{
	enum wait_kind kind = kind_of(finder, episode);
	uint64_t usual = kind == WAIT_LOCK ? 0 : MEDIAN(&finder->lines.at[episode->line].lengths);

	if (episode->after != NO_INDEX)
		usual = MIN(usual, MEDIAN(&finder->lines.at[episode->after].bursts));
	episode->excess = episode->length - MIN(usual, episode->length);
	if (kind == WAIT_IDLE)
		episode->standing = STANDING_IDLE;
	else if (episode->length / UNUSUAL_TIMES < usual || episode->excess < UNUSUAL_BY_NS)
		episode->standing = STANDING_USUAL;
	if (episode->standing != STANDING_OUT)
		episode->excess = episode->length;
}

static bool outranks(const struct episode *a, const struct episode *b)
{
	return a->standing != b->standing ? a->standing < b->standing : a->excess > b->excess;
}

static void keep_if_high(struct finder *finder, struct episode episode)
{
	struct line *line = &finder->lines.at[episode.line];
	size_t at = line->kept.len;

	judge(finder, &episode);
	vec_add(&line->kept, episode);
	for (; at && outranks(&episode, &line->kept.at[at - 1]); at--)
		line->kept.at[at] = line->kept.at[at - 1];
	line->kept.at[at] = episode;
	line->kept.len = MIN(line->kept.len, UNUSUAL_A_LINE);
}

/* Rounded outward to about a hundredth of its length, to be short to type. */
static const char *range_text(const struct profile *profile, struct time_range range,
			      uint64_t origin)
{
	uint64_t step = 1, from = range.from - origin, to = range.to - origin;

	if (profile->runs.len > 1)
		return intern_printf("%" PRIu64 ",%" PRIu64, range.from, range.to - 1);
	while (step <= (to - from) / 1000)
		step *= 10;
	return intern_printf("%s,%s", time_offset_text(from - from % step),
			     time_offset_text(to + (step - to % step) % step));
}

/* The thread and the line that most of the wait is due to. */
static void add_cause(struct finder *finder, const struct episode *wait, struct stall *row)
{
	GROUPS(uint64_t) parts = { 0 };
	uint64_t most = 0;

	for (const struct stall_piece *at = wait->first; at < wait->end; at++) {
		const struct cause *cause =
			at->cause ? finder->profile->causes.at[at->cause - 1] : NULL;
		const struct thread *thread = cause ? cause->thread : NULL;
		const struct blame blame = blame_of(&finder->stands, cause);
		uint64_t *part = group_of(
			&parts, KEY(thread, blame.file, blame.line, blame.function, blame.state),
			0);

		if ((*part += at->period) <= most)
			continue;
		most = *part;
		row->cause = blame;
		row->cause_period = cause ? most : NONE;
		row->cause_pid = thread ? thread->pid : NONE;
		row->cause_tid = thread ? thread->tid : NONE;
	}
	groups_release(&parts);
}

static struct stall row_of(struct finder *finder, const struct episode *episode, uint64_t origin)
{
	const struct line *line = &finder->lines.at[episode->line];
	const struct stall_piece *first = episode->first, *last = episode->end - 1;
	const struct sampled_thread *thread = &finder->threads->all.at[first->thread];
	struct stall row = {
		line->state,
		first->time,
		episode->length,
		thread->pid,
		thread->tid,
		line->stand.file,
		line->stand.line,
		line->stand.function,
		thread->row ? thread->row->name : NULL,
		range_text(finder->profile,
			   (struct time_range){ first->time, last->time + last->period }, origin),
		episode->standing,
		line->lengths.len,
		MEDIAN(&line->lengths),
		*vec_last(&line->lengths),
		{ .line = NONE },
		NONE,
		NONE,
		NONE
	};

	if (line->state == STATE_BLOCKED)
		add_cause(finder, episode, &row);
	return row;
}

/* A wait that another is made of tells less than that one, which names both. */
static bool is_part_of(const struct stall *cause, const struct stall *wait)
{
	return cause->state == STATE_BLOCKED && wait->standing <= cause->standing &&
	       wait->cause_tid == cause->tid && wait->cause_pid == cause->pid &&
	       wait->cause_period >= cause->length / 2 &&
	       wait->start < cause->start + cause->length &&
	       cause->start < wait->start + wait->length;
}

static void put_victims_first(struct stall *rows, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		size_t victim = i + 1;
		struct stall moved;

		while (victim < count && !is_part_of(&rows[i], &rows[victim]))
			victim++;
		if (victim == count)
			continue;
		moved = rows[victim];
		memmove(rows + i + 1, rows + i, (victim - i) * sizeof(*rows));
		rows[i++] = moved;
	}
}

static void put_ranked(struct finder *finder, uint64_t origin, struct row_sink sink)
{
	VEC(struct episode) all = { 0 };
	VEC(struct stall) rows = { 0 };

	vec_each(line, &finder->lines)
		vec_each(episode, &line->kept)
			if (episode == line->kept.at || episode->standing == STANDING_OUT)
				vec_add(&all, *episode);
	vec_rank(episode, &all, episode->standing, MOST(episode->excess), episode->first->time);
	for (size_t i = 0; i < MIN(all.len, ROWS_MAX); i++)
		vec_add(&rows, row_of(finder, &all.at[i], origin));
	put_victims_first(rows.at, rows.len);
	vec_each(row, &rows)
		sink_put(sink, ROW_STALL, row);
}

void stalls_put(struct stalls *stalls, const struct threads *threads, const struct pools *pools,
		const struct zoom *zoom, uint64_t origin, struct row_sink sink)
{
	struct finder finder = { zoom->profile,
				 threads,
				 pools,
				 zoom,
				 .line_of = allocate(zoom->profile->stacks.len, sizeof(uint32_t)),
				 .stands = { zoom->profile } };

	vec_each(track, &stalls->tracks) {
		vec_sort(track, by_leading_number);
		walk(&finder, track, measure);
	}
	vec_each(line, &finder.lines) {
		vec_sort(&line->lengths, by_leading_number);
		vec_sort(&line->bursts, by_leading_number);
	}
	vec_each(track, &stalls->tracks)
		walk(&finder, track, keep_if_high);
	put_ranked(&finder, origin, sink);
}

#include "common/report/loops.h"

#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/words.h"

enum { LISTED_MAX = 10, HIDDEN_NAMED = 3 };
/* In percent of the event. */
#define LISTED_MIN 1.0
#define UNSEEN_MIN 5.0

/* A machine loop while its place in the nest is worked out. */
struct nested {
	struct machine_loop part;
	const struct nested *outer;
	uint64_t with_calls;
};

struct nest {
	GROUPS(struct nested) all;
};

static struct nest gather_nest(const struct profile *profile, const struct event *event)
{
	struct nest nest = { 0 };

	vec_each_ptr(row, &profile_rows(profile, event)->loops)
		group_of(&nest.all, KEY(row->func, row->header), { row, row->cost.self.period },
			 NULL, row->cost.total.period);
	vec_each(inner, &nest.all) {
		const struct loop *row = inner->part.row;
		struct nested *outer = group_find(&nest.all, KEY(row->func, row->outer));

		if (!outer || outer->part.row->depth >= row->depth)
			continue;
		inner->outer = outer;
		outer->part.inner++;
		outer->part.body -= MIN(outer->part.body, row->cost.self.period);
		outer->with_calls -= MIN(outer->with_calls, row->cost.total.period);
	}
	return nest;
}

static void add_part(struct source_loop *loop, const struct nested *nested, uint64_t whole)
{
	const struct loop *row = nested->part.row;

	vec_add(&loop->parts, nested->part);
	loop->body += nested->part.body;
	loop->with_calls += MAX(nested->with_calls, nested->part.body);
	/* A part inside another is in that one's sums already. */
	for (const struct nested *outer = nested->outer; outer; outer = outer->outer)
		if (outer->part.row->group == row->group)
			return;
	loop->self += row->cost.self.period;
	loop->total = MIN(loop->total + row->cost.total.period, whole);
}

/* Of the parts that never ran, only a vector body says something: it explains a hot remainder. */
static void drop_idle_parts(struct source_loop *loop)
{
	size_t kept = 1;

	for (size_t i = 1; i < loop->parts.len; i++) {
		const struct loop *row = loop->parts.at[i].row;

		if (amount_any(row->cost.total) ||
		    (row->part == PART_VECTOR && loop->row->part != PART_VECTOR))
			loop->parts.at[kept++] = loop->parts.at[i];
	}
	loop->parts.len = kept;
}

static void group_parts(struct source_loops *loops, const struct nest *nest, uint64_t whole)
{
	vec_each(nested, &nest->all)
		add_part(group_of(loops, KEY(nested->part.row->func, nested->part.row->group), 0),
			 nested, whole);
	vec_each(loop, loops) {
		vec_rank(part, &loop->parts, MOST(part->body), MOST(part->row->cost.total.period),
			 part->row->header);
		loop->row = loop->parts.at[0].row;
		drop_idle_parts(loop);
	}
}

/* Puts the loops that matter first. A loop of the user's also matters for what it calls. */
static void choose_listed(struct source_loops *loops, uint64_t whole, uint64_t top)
{
	vec_rank(loop, loops, MOST(loop->body), MOST(loop->total), loop->row->func->key.id,
		 loop->row->header);
	vec_each(loop, loops) {
		uint64_t period =
			loop->row->func->owner == OWNER_USER ? loop->with_calls : loop->body;

		loop->is_listed =
			loop->total && loops->listed < (top ? top : LISTED_MAX) &&
			(loop == loops->at || top || percent(period, whole) >= LISTED_MIN);
		loops->listed += loop->is_listed;
	}
	vec_rank(loop, loops, !loop->is_listed);
}

static void add_caveats(struct source_loops *loops, const struct profile *profile,
			const struct total *total)
{
	uint64_t *held = allocate(profile->funcs.len, sizeof(*held)),
		 whole = total->selected.period, unseen = whole;

	vec_each_ptr(insn, &profile_rows(profile, total->event)->insns) {
		held[insn->func->key.index] += insn->cost.self.period;
		unseen -= MIN(unseen, insn->cost.self.period);
	}
	vec_each_ptr(jump, &profile->hiddens) {
		uint64_t *period = &held[jump->func->key.index];

		if (loops->caveats.len < HIDDEN_NAMED && percent(*period, whole) >= LISTED_MIN)
			vec_add(&loops->caveats, loops_hidden_in(profile, jump->func));
		*period = 0;
	}
	if (profile->insns.len && percent(unseen, whole) >= UNSEEN_MIN)
		vec_add(&loops->caveats,
			intern_printf(
				"Loops may be missing: %s is in code that was not disassembled.",
				units_share(unseen, whole)));
	dispose(held);
}

struct source_loops loops_gather(const struct profile *profile, const struct total *total,
				 uint64_t top)
{
	struct source_loops loops = { 0 };
	struct nest nest = gather_nest(profile, total->event);

	group_parts(&loops, &nest, total->selected.period);
	choose_listed(&loops, total->selected.period, top);
	add_caveats(&loops, profile, total);
	return loops;
}

enum { ORIGIN_ROOM = 40 };

static void add_count(struct buf *text, uint64_t count, const char *noun)
{
	if (count && count != NONE)
		buf_printf(text, "%s%s", text->len ? ", " : "", units_count(count, noun));
}

static void add_iterations(struct buf *text, const struct loop *row)
{
	double each;

	if (row->iterations == NONE || row->entries == NONE || !row->entries)
		return;
	each = (double)row->iterations / (double)row->entries;
	buf_printf(text, ", about %.*f iterations per entry", each < 10, each);
}

const char *loop_vectors(const struct loop *row)
{
	if (row->vectors == VECTORS_SCALABLE)
		return "scalable vectors (SVE)";
	if (row->vectors == VECTORS_TILES)
		return "matrix tiles";
	return row->vector_bits && row->vector_bits != NONE
		       ? intern_printf("%" PRIu64 "-bit vectors", row->vector_bits)
		       : NULL;
}

/* Its own instructions then say little about the work, which may well use vectors. */
static bool is_mostly_calls(const struct loop *row)
{
	return row->calls && row->calls != NONE &&
	       row->cost.self.period < row->cost.total.period / 2;
}

const char *loop_phrase(const struct machine_loop *part)
{
	const struct loop *row = part->row;
	struct buf text = { 0 };

	/* The width of an outer loop's few own instructions would be taken for that of the nest. */
	if (loop_vectors(row))
		buf_text(&text, loop_vectors(row));
	else if (part->inner)
		buf_text(&text, "outer loop");
	else if (!row->vector_bits)
		buf_text(&text, is_mostly_calls(row) ? "mostly in calls" : "scalar");
	if (row->vector_bits && row->sums && row->sums != NONE)
		buf_printf(&text, "%swith a scalar sum", text.len ? " " : "");
	add_count(&text, row->instructions, "instruction");
	add_count(&text, row->divisions, "division");
	add_count(&text, row->square_roots, "square root");
	add_count(&text, row->calls, "call");
	add_count(&text, row->atomics, "atomic operation");
	add_count(&text, row->spills, "stack spill");
	add_iterations(&text, row);
	if (row->inlined_from)
		buf_printf(&text, ", from %s", shorten_name(row->inlined_from, ORIGIN_ROOM));
	return intern_buf(&text);
}

const char *loop_part_name(const struct loop *row)
{
	static const char *const names[] = { [PART_WHOLE] = "loop",
					     [PART_VECTOR] = "vector body",
					     [PART_REMAINDER] = "remainder",
					     [PART_COPY] = "loop" };

	return names[word_is_foreign(row->part) ? PART_WHOLE : row->part];
}

const char *loop_lines(const struct loop *row)
{
	if (!row->file || row->first == NONE)
		return "";
	return row->last == NONE || row->last <= row->first
		       ? intern_printf("%" PRIu64, row->first)
		       : intern_printf("%" PRIu64 "-%" PRIu64, row->first, row->last);
}

const char *loop_function(const struct profile *profile, const struct loop *row, size_t room)
{
	const char *holder = shown_row_name(row->func, row->function);
	const struct extent *written = NULL;

	vec_each_ptr(extent, &profile->extents) {
		if (extent->file != row->file || row->first < extent->first ||
		    row->first > extent->last)
			continue;
		if (extent->func->definition == row->func->definition)
			return shorten_name(holder, room);
		if (!written || extent->last - extent->first > written->last - written->first)
			written = extent;
	}
	return written ? intern_printf("%s in %s",
				       shorten_name(shown_name(written->func), room / 2),
				       shorten_name(holder, room / 2))
		       : shorten_name(holder, room);
}

const char *loop_remark_words(const struct source_loop *loop, const struct remark *remark)
{
	if (remark->file != loop->row->file)
		return intern_printf("%s:%" PRIu64 ": %s", path_base(remark->file), remark->line,
				     remark_words(remark));
	return remark->line == loop->row->first
		       ? remark_words(remark)
		       : intern_printf("line %" PRIu64 ": %s", remark->line, remark_words(remark));
}

const char *loops_hidden_in(const struct profile *profile, const struct func *func)
{
	vec_each_ptr(jump, &profile->hiddens)
		if (jump->func == func)
			return intern_printf(
				"Loops may be missing in %s: an indirect jump hides its flow.",
				shorten_name(shown_name(func), ORIGIN_ROOM));
	return NULL;
}

const char *loops_advice(const struct profile *profile, const struct source_loops *loops)
{
	for (size_t i = 0; i < loops->listed && !profile->remarks.len; i++)
		if (loops->at[i].row->func->owner == OWNER_USER)
			return remarks_advice(profile, loops->at[i].row->func);
	return NULL;
}

const char *loops_absence(const struct profile *profile)
{
	return profile->insns.len ? "No loop was found around the samples, or the stream has not "
				    "been through loopannot."
				  : "There are no instructions to find loops in: that needs native "
				    "code, asmannot and loopannot.";
}

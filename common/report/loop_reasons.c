#include "common/report/loop_reasons.h"

#include "common/cost/facts.h"
#include "common/report/words.h"

enum { CALLEE_ROOM = 40 };

/* Addresses whose innermost loop is a part of `loop`. */
struct stretch {
	const struct loop_span *span;
	struct source_loop *loop;
};

struct stretches {
	struct stretch *at;
	size_t len, cap;
};

static struct stretches gather_stretches(struct source_loops *loops, const struct profile *profile)
{
	GROUPS(struct source_loop *) by_header = { 0 };
	struct stretches stretches = { 0 };

	vec_each(loop, loops)
		vec_each(part, &loop->parts)
			group_of(&by_header, KEY(part->row->func, part->row->header), loop);
	vec_each_ptr(span, &profile->spans) {
		struct source_loop **loop = group_find(&by_header, KEY(span->func, span->header));

		if (loop)
			vec_add(&stretches, (struct stretch){ span, *loop });
	}
	vec_rank(next, &stretches, pointer_key(next->span->func), next->span->first);
	return stretches;
}

static struct source_loop *loop_around(const struct stretches *stretches, const struct insn *insn)
{
	size_t count = vec_count_leading(next, stretches,
					 next->span->func != insn->func
						 ? next->span->func < insn->func
						 : next->span->first <= insn->vaddr);
	const struct stretch *last = count ? &stretches->at[count - 1] : NULL;

	return last && last->span->func == insn->func && insn->vaddr <= last->span->last
		       ? last->loop
		       : NULL;
}

static bool is_outer(const struct source_loop *loop)
{
	vec_each(part, &loop->parts)
		if (part->inner)
			return true;
	return false;
}

/* Whether a remark on vectorizing, from a line of the loop, is about it and no other loop. */
static bool is_about(const struct source_loop *loop, const struct remark *remark)
{
	const struct loop *row = loop->row;

	/* Each inlined copy of a loop is vectorized on its own. */
	if (remark->function && remark->function != row->func->name &&
	    remark->function != row->function)
		return false;
	if (remark->file == row->file && remark->line == row->first)
		return !is_outer(loop) || remark->verdict != REMARK_DONE || row->first < row->last;
	/* A verdict stands at its loop statement; a reason, at whatever is in the way. */
	return !is_outer(loop) &&
	       (remark->verdict != REMARK_DONE || (row->inlined_from && remark->file != row->file));
}

static void take_remarks(struct source_loop *loop, struct remark_list remarks, bool of_hot_call)
{
	vec_each_ptr(remark, &remarks)
		if (remark->kind == REMARK_INLINE ? of_hot_call : is_about(loop, remark))
			vec_add(&loop->remarks, remark);
}

static bool is_within(const struct loop *row, const char *file, uint64_t line)
{
	return file == row->file && line >= row->first && line <= row->last;
}

/* Code that was inlined into a loop has its remarks on lines outside the loop's own. */
static void take_from_instructions(struct source_loops *loops, const struct profile *profile,
				   const struct event *event, const struct remark_list *index)
{
	struct stretches stretches = gather_stretches(loops, profile);

	vec_each_ptr(insn, &profile_rows(profile, event)->insns) {
		struct source_loop *loop = loop_around(&stretches, insn);
		const struct site place = { .outer = insn->site,
					    .file = insn->file,
					    .line = insn->line };
		bool is_hot_call = insn->cost.total.period > insn->cost.self.period;

		if (!loop)
			continue;
		take_remarks(loop, remarks_between(index, insn->file, insn->line, insn->line),
			     is_hot_call);
		if (insn->callee &&
		    (!loop->call || insn->cost.total.period > loop->call->cost.total.period))
			loop->call = insn;
		/* The calls further out hold the whole loop, so their remarks are on other loops.
		 */
		for (const struct site *site = &place;
		     site->outer && !is_within(loop->row, site->file, site->line);) {
			site = site->outer;
			take_remarks(loop,
				     remarks_between(index, site->file, site->line, site->line),
				     false);
		}
	}
}

static bool says(const struct source_loop *loop, enum remark_verdict verdict)
{
	vec_each_ptr(remark, &loop->remarks)
		if (remark->kind == REMARK_VECTORIZE && remark->verdict == verdict)
			return true;
	return false;
}

/* A refusal that gives no reason. */
static bool is_bare(const struct remark *remark)
{
	struct str text = text_bytes(remark->text);

	return str_ends(text, "not vectorized") || str_is(text, "couldn't vectorize loop");
}

static bool has_vectors(const struct source_loop *loop)
{
	vec_each(part, &loop->parts)
		if (loop_vectors(part->row))
			return true;
	return false;
}

/*
 * A loop in a header is compiled once in each unit, and nothing may tell whose remarks are whose.
 * Where they disagree, the instructions choose.
 */
static void drop_other_copies(struct source_loop *loop)
{
	bool is_done = has_vectors(loop);
	size_t kept = 0;

	if (!says(loop, REMARK_DONE) || !says(loop, REMARK_MISSED) || is_outer(loop) ||
	    (!is_done && loop->row->vector_bits == NONE))
		return;
	vec_each_ptr(remark, &loop->remarks)
		if (remark->kind != REMARK_VECTORIZE ||
		    (remark->verdict != REMARK_MISSED) == is_done)
			loop->remarks.at[kept++] = remark;
	loop->remarks.len = kept;
}

/*
 * Keeps each text once, and drops a bare refusal where there is a reason. What is said of
 * vectorizing comes first, and of the rest what was missed.
 */
static void choose_remarks(struct source_loop *loop)
{
	GROUPS(const struct remark *) distinct = { 0 };
	bool has_reason = false;

	vec_each_ptr(remark, &loop->remarks)
		has_reason |= remark->kind == REMARK_VECTORIZE && remark->verdict != REMARK_DONE &&
			      !is_bare(remark);
	vec_each_ptr(remark, &loop->remarks)
		if (!has_reason || !is_bare(remark))
			group_of(&distinct, KEY(remark->text), remark);
	vec_rank_ptr(remark, &distinct, remark->kind != REMARK_VECTORIZE,
		     remark->verdict == REMARK_DONE && remark->kind != REMARK_VECTORIZE);
	loop->remarks = (struct remark_list){ distinct.at, distinct.len, distinct.cap };
}

static bool has_scalar_sum(const struct source_loop *loop)
{
	return loop->row->sums && loop->row->sums != NONE;
}

/* NULL if the hot instructions are as the remarks say. */
static const char *contradiction(const struct source_loop *loop)
{
	const char *vectors = loop_vectors(loop->row);
	uint64_t scalar = 0;

	if ((!vectors && loop->row->vector_bits) || is_outer(loop))
		return NULL;
	if (!says(loop, REMARK_DONE))
		return vectors && says(loop, REMARK_MISSED)
			       ? intern_printf("The compiler says not vectorized, but the hot "
					       "instructions use %s.",
					       vectors)
			       : NULL;
	vec_each(part, &loop->parts)
		scalar += part->row->vector_bits ? 0 : part->body;
	if (scalar > loop->body / 2 && has_vectors(loop))
		return intern_printf(
			"The compiler says vectorized, but the hot instructions are scalar: %s of "
			"the loop's cost is outside its vector body.",
			units_share(scalar, loop->body));
	if (scalar > loop->body / 2)
		return "The compiler says vectorized, but the hot instructions are scalar.";
	return has_scalar_sum(loop) ? "The compiler says vectorized, but the additions are scalar."
				    : NULL;
}

/* gcc does not name this cause: it gives another, or calls the loop vectorized. */
static const char *ordered_sum(const struct source_loop *loop)
{
	const char *file = loop->row->file;

	if (!has_scalar_sum(loop) || loop->row->part == PART_REMAINDER)
		return NULL;
	return intern_printf(
		"It adds up a floating-point sum one value at a time. A compiler keeps that "
		"order, and so the rounding, unless %s.",
		!file || str_ends(str_of(file), ".rs") || str_ends(str_of(file), ".go")
			? "the source has several partial sums"
			: "-ffast-math, or #pragma omp simd reduction with -fopenmp-simd, frees "
			  "it");
}

/* "Not vectorized" is then no news, and is silent on the code that is called. */
static const char *calls_in_the_way(const struct source_loop *loop)
{
	uint64_t calls = loop->row->calls;
	struct buf text = { 0 };

	if (!calls || calls == NONE || loop->row->vector_bits || is_outer(loop) ||
	    !says(loop, REMARK_MISSED))
		return NULL;
	buf_printf(&text, "It has %s", units_count(calls, "call"));
	if (loop->call)
		buf_printf(&text, "%s to %s", calls > 1 ? ", such as one" : "",
			   shorten_name(loop->call->callee, CALLEE_ROOM));
	if (loop->total > loop->self)
		buf_printf(&text, ", and %s of its cost is in what it calls",
			   units_share(loop->total - loop->self, loop->total));
	buf_text(&text, ". A call that is not inlined keeps a loop scalar; the code that is called "
			"may still use vectors.");
	return intern_buf(&text);
}

static const char *last_word(const struct source_loop *loop)
{
	const char *first = text_or(contradiction(loop), calls_in_the_way(loop)),
		   *second = ordered_sum(loop);

	return first && second ? intern_printf("%s %s", first, second) : text_or(first, second);
}

struct source_loops loops_explained(const struct profile *profile, const struct total *total,
				    uint64_t top)
{
	struct source_loops loops = loops_gather(profile, total, top);
	struct remark_list index = remarks_index(profile);

	vec_each(loop, &loops) {
		const struct loop *row = loop->row;

		if (row->first != NONE)
			take_remarks(loop,
				     remarks_between(&index, row->file, row->first,
						     row->last == NONE ? row->first : row->last),
				     false);
	}
	if (index.len)
		take_from_instructions(&loops, profile, total->event, &index);
	vec_each(loop, &loops) {
		drop_other_copies(loop);
		choose_remarks(loop);
		loop->last_word = intern_text(last_word(loop));
	}
	return loops;
}

#include "kept.h"

#include "common/stream/stream.h"
#include "message.h"

NAMED_VEC(loops, const struct loop *);

struct rows {
	struct remark *at;
	size_t len, cap;
	GROUPS(struct loops) loops; /* of the profile, by function and file */
};

static bool is_bare(const struct remark *row)
{
	return text_is(row->text, NOT_VECTORIZED);
}

/* True if both speak of the same loop, or of copies that nothing tells apart. */
static bool same_subject(const struct remark *a, const struct remark *b)
{
	return same_place(a, b) && a->kind == b->kind && (a->fit == FIT_NO) == (b->fit == FIT_NO) &&
	       a->function == b->function;
}

/* True if several own lines of the remark's function have this library code inlined. */
static bool has_several_callers(const struct kept *kept)
{
	const struct scopes scopes =
		source_scopes(kept->source, kept->row.line, kept->row.function);
	const struct own_line *first = NULL;

	vec_each(scope, &scopes) {
		if (!scope->own.file || scope->last < kept->row.line)
			continue;
		if (first && (first->file != scope->own.file || first->line != scope->own.line))
			return true;
		first = &scope->own;
	}
	return false;
}

/*
 * Every use of a library's loop has the same place. The remarks there are true of a given use only
 * if they agree: in their verdict if the function has just that use, and else in their words too.
 */
static bool holds_for_every_use(const struct kept *group, size_t count)
{
	bool is_one_use = group->row.function && !has_several_callers(group);
	bool done = false, missed = false;
	const char *reason = NULL;

	for (const struct kept *kept = group; kept < group + count; kept++) {
		done |= kept->row.verdict == REMARK_DONE;
		missed |= kept->row.verdict == REMARK_MISSED;
		if (is_one_use || kept->row.verdict != REMARK_MISSED || is_bare(&kept->row))
			continue;
		if (reason && reason != kept->row.text)
			return false;
		reason = kept->row.text;
	}
	return !(done && missed);
}

/*
 * Whether a remark on library code may be shown at the own line of this scope. The reason for a
 * missed loop may be about another use of that code than this one. So unless the use is known, the
 * reason goes only to a line whose loop is not vectorized.
 */
static bool may_be_of(const struct rows *rows, const struct kept *kept, const struct scope *scope,
		      bool has_several)
{
	const struct loops *loops = group_find(&rows->loops, KEY(scope->host, scope->own.file));
	bool is_scalar = false;

	if (kept->row.verdict != REMARK_MISSED || (kept->row.function && !has_several))
		return true;
	for (size_t i = 0; loops && i < loops->len; i++) {
		const struct loop *loop = loops->at[i];

		if (loop->first > scope->own.line || loop->last < scope->own.line)
			continue;
		if (loop->vectors != VECTORS_FIXED ||
		    (loop->vector_bits && loop->vector_bits != NONE))
			return false;
		is_scalar |= !loop->vector_bits;
	}
	return is_scalar || !has_several;
}

/* Adds the remark at each own line that has its code inlined, or else at its own place. */
static void add_at_callers(struct rows *rows, const struct kept *kept)
{
	const struct scopes scopes =
		source_scopes(kept->source, kept->row.line, kept->row.function);
	bool has_several = has_several_callers(kept), stays = false;

	vec_each(scope, &scopes) {
		struct remark row = kept->row;

		if (scope->last < row.line)
			continue;
		if (!scope->own.file || !may_be_of(rows, kept, scope, has_several)) {
			stays = true;
			continue;
		}
		row.file = scope->own.file;
		row.line = scope->own.line;
		row.column = NONE;
		vec_add(rows, row);
	}
	if (stays)
		vec_add(rows, kept->row);
}

static void place_group(struct rows *rows, const struct kept *group, size_t count)
{
	bool moves = group->row.kind == REMARK_VECTORIZE && holds_for_every_use(group, count);

	for (const struct kept *kept = group; kept < group + count; kept++) {
		if (moves)
			add_at_callers(rows, kept);
		else
			vec_add(rows, kept->row);
	}
}

/* A log's remark, which names no function, also repeats a record that does. */
static bool repeats(const struct remark *row, const struct remark *before)
{
	return same_place(row, before) && row->text == before->text &&
	       (!row->function || row->function == before->function ||
		(row->fit == FIT_NO && before->fit != FIT_NO));
}

void kept_write(struct kept_list *list, const struct profile *profile, struct out *out)
{
	struct rows rows = { 0 };

	vec_each_ptr(loop, &profile->loops) {
		struct loops *loops = group_of(&rows.loops, KEY(loop->func, loop->file), 0);

		vec_add(loops, loop);
	}
	vec_rank(kept, list, kept->row.file, kept->row.line, kept->row.column, kept->row.kind,
		 kept->row.fit == FIT_NO, kept->row.function);
	for (size_t first = 0, end = 0; first < list->len; first = end) {
		while (end < list->len && same_subject(&list->at[first].row, &list->at[end].row))
			end++;
		place_group(&rows, &list->at[first], end - first);
	}
	/*
	 * The first ranking breaks the ties of the second. A reason often has a later line than its
	 * loop, so the bare verdicts come after all others.
	 */
	vec_rank(row, &rows, row->fit == FIT_NO, row->function, MOST(row->fit), row->verdict,
		 row->pass);
	vec_rank(row, &rows, is_bare(row), row->file, row->line, row->column, row->text);
	for (size_t i = 0; i < rows.len; i++)
		if (!i || !repeats(&rows.at[i], &rows.at[i - 1]))
			row_write(out, ROW_REMARK, &rows.at[i]);
}

/* Pairs the user's functions that no name pairs, by their text. Declared in diff.h. */
#include <ctype.h>

#include "common/cost/funcname.h"
#include "diff.h"

/* The functions that have a line with one text. */
struct holders {
	struct function *of_side[2];
	bool several;
};

struct candidate {
	struct function *old, *new;
	size_t shared; /* lines that no other unpaired function has */
};

struct candidates {
	struct candidate *at;
	size_t len, cap;
};

/* Braces and blank lines say nothing of which function this is. */
static bool is_telling(const struct line *line)
{
	for (const char *at = line->text; *at; at++)
		if (isalnum((unsigned char)*at))
			return true;
	return false;
}

static size_t telling_lines(const struct function *function)
{
	size_t count = 0;

	vec_each(line, &function->lines)
		count += is_telling(line);
	return count;
}

static bool is_word_part(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* The name stands in a function's first line, and wherever it calls itself. */
static uint64_t text_key(const struct function *function, const struct line *line)
{
	const char *text = line->text, *name = funcname_last(function->row->function);
	size_t len = strlen(name);
	struct buf rest = { 0 };

	for (const char *at = text; *at;) {
		if (len && !strncmp(at, name, len) && !is_word_part(at[len]) &&
		    (at == text || !is_word_part(at[-1])))
			at += len;
		else
			buf_char(&rest, *at++);
	}
	return pointer_key(intern_buf(&rest));
}

static void note_holder(struct holders *holders, size_t side, struct function *function)
{
	const struct function *first = holders->of_side[side];

	if (!first)
		holders->of_side[side] = function;
	else if (first != function)
		holders->several = true;
}

static void count_shared(struct candidates *candidates, struct table *keys,
			 const struct holders *holders)
{
	uint32_t index;

	if (holders->several || !holders->of_side[0] || !holders->of_side[1])
		return;
	index = table_intern(keys, holders->of_side, sizeof(holders->of_side));
	if (index == candidates->len)
		vec_add(candidates, (struct candidate){ holders->of_side[0], holders->of_side[1] });
	candidates->at[index].shared++;
}

static struct candidates candidates_of(struct side *const sides[2])
{
	VEC(struct holders) texts = { 0 };
	struct candidates candidates = { 0 };
	struct numbering numbers = { 0 };
	struct table keys = { 0 };

	for (size_t side = 0; side < 2; side++) {
		vec_each(function, &sides[side]->functions) {
			if (function->partner)
				continue;
			vec_each(line, &function->lines) {
				uint32_t index;

				if (!line->editable || !is_telling(line))
					continue;
				index = numbering_intern(&numbers, text_key(function, line));
				vec_extend(&texts, index + 1);
				note_holder(&texts.at[index], side, function);
			}
		}
	}
	vec_each(holders, &texts)
		count_shared(&candidates, &keys, holders);
	table_release(&keys);
	numbering_release(&numbers);
	vec_release(&texts);
	return candidates;
}

/* True if more than half of the lines of the longer one are in both. */
static bool are_alike(const struct function *old, const struct function *new)
{
	struct numbering texts = { 0 };
	VEC(size_t) left = { 0 };
	size_t common = 0;

	vec_each(line, &old->lines) {
		uint32_t index = numbering_intern(&texts, text_key(old, line));

		vec_extend(&left, index + 1);
		left.at[index] += is_telling(line);
	}
	vec_each(line, &new->lines) {
		uint32_t index = numbering_find(&texts, text_key(new, line));

		if (index < left.len && left.at[index]) {
			left.at[index]--;
			common++;
		}
	}
	numbering_release(&texts);
	vec_release(&left);
	return 2 * common > MAX(telling_lines(old), telling_lines(new));
}

static int by_most_shared(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	if (a->shared != b->shared)
		return ORDER(b->shared, a->shared);
	return a->old != b->old ? ORDER(a->old, b->old) : ORDER(a->new, b->new);
}

void match_renamed(struct side *old, struct side *new)
{
	struct candidates candidates = candidates_of((struct side *const[]){ old, new });

	vec_sort(&candidates, by_most_shared);
	vec_each(pair, &candidates) {
		if (pair->old->partner || pair->new->partner || !are_alike(pair->old, pair->new))
			continue;
		pair->old->partner = pair->new;
		pair->new->partner = pair->old;
	}
	vec_release(&candidates);
}

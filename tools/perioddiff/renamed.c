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

NAMED_GROUPS(candidates, struct candidate);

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

/* A line's text without the function's name, which a renaming changes wherever it stands. */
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

static struct candidates candidates_of(struct side *const sides[2])
{
	GROUPS(struct holders) texts = { 0 };
	struct candidates candidates = { 0 };

	for (size_t side = 0; side < 2; side++)
		vec_each(function, &sides[side]->functions)
			vec_each(line, &function->lines)
				if (!function->partner && line->editable && is_telling(line))
					note_holder(group_of(&texts, KEY(text_key(function, line)),
							     { 0 }),
						    side, function);
	vec_each(text, &texts) {
		struct function *old = text->of_side[0], *new = text->of_side[1];

		if (old && new && !text->several)
			group_of(&candidates, KEY(old, new), old, new)->shared++;
	}
	groups_release(&texts);
	return candidates;
}

/* True if more than half of the lines of the longer one are in both. */
static bool are_alike(const struct function *old, const struct function *new)
{
	GROUPS(size_t) unmatched = { 0 }; /* by text: how many old lines are left that have it */
	size_t common = 0;

	/* A long function may have been split into many short ones; do not read it for each. */
	if (2 * MIN(old->telling, new->telling) <= MAX(old->telling, new->telling))
		return false;
	vec_each(line, &old->lines)
		*group_of(&unmatched, KEY(text_key(old, line)), 0) += is_telling(line);
	vec_each(line, &new->lines) {
		size_t *left = group_find(&unmatched, KEY(text_key(new, line)));

		if (left && *left) {
			--*left;
			common++;
		}
	}
	groups_release(&unmatched);
	return 2 * common > MAX(old->telling, new->telling);
}

void match_renamed(struct side *old, struct side *new)
{
	struct candidates candidates = candidates_of((struct side *const[]){ old, new });

	vec_each(function, &old->functions)
		function->telling = function->partner ? 0 : telling_lines(function);
	vec_each(function, &new->functions)
		function->telling = function->partner ? 0 : telling_lines(function);
	vec_rank(pair, &candidates, MOST(pair->shared), pointer_key(pair->old),
		 pointer_key(pair->new));
	vec_each(pair, &candidates) {
		if (pair->old->partner || pair->new->partner || !are_alike(pair->old, pair->new))
			continue;
		pair->old->partner = pair->new;
		pair->new->partner = pair->old;
	}
	groups_release(&candidates);
}

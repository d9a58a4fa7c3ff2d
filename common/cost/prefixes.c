#include "common/cost/prefixes.h"

#include "common/base/msg.h"
#include "common/io/path.h"

/* The name of a folder stands for what is in it, and not for its longer-named neighbours. */
static void spell(struct prefix *prefix, const char *typed)
{
	const char *home = getenv("HOME"), *real, *plain;
	bool is_folder;

	if (home && str_starts(str_of(typed), "~/"))
		typed = path_join(home, typed + 1);
	is_folder = str_ends(str_of(typed), "/") || path_real(path_join(typed, "."));
	plain = *typed ? path_normalize(str_of(typed)) : typed;
	real = path_real(typed);
	vec_add(&prefix->spellings, is_folder && *typed ? path_join(plain, "") : plain);
	/* A URL, or another system's path, is in the profile as it was typed. */
	if (!real && plain != typed)
		vec_add(&prefix->spellings, typed);
	if (real)
		vec_add(&prefix->spellings, is_folder ? path_join(real, "") : real);
}

struct prefixes *prefixes_read(const struct profile *profile)
{
	struct prefixes *prefixes = allocate(1, sizeof(*prefixes));

	vec_each_ptr(select, &profile->selects) {
		bool is_own = text_is(select->option, "own");

		if (!select->value || !(is_own || text_is(select->option, "library")))
			continue;
		prefixes->any_own |= is_own;
		vec_add(prefixes, (struct prefix){ select });
		spell(vec_last(prefixes), select->value);
	}
	return prefixes;
}

/* How much of the path is left after the prefix, or NOT_FOUND. The path may be NULL. */
static size_t left_after(const struct prefix *prefix, const char *path)
{
	const char *inner = path && prefix->inner ? strstr(path, prefix->inner) : NULL;

	vec_each_ptr(start, &prefix->spellings)
		if (path && str_starts(str_of(path), start))
			return strlen(path) - strlen(start);
	return inner ? strlen(inner) - strlen(prefix->inner) : NOT_FOUND;
}

enum claim prefixes_claim(struct prefixes *prefixes, const char *path)
{
	const char *real = prefixes->len ? path_real(path) : NULL;
	enum claim claim = CLAIM_NONE;
	size_t least = NOT_FOUND;

	vec_each(prefix, prefixes) {
		size_t left = MIN(left_after(prefix, path), left_after(prefix, real));

		if (left == NOT_FOUND)
			continue;
		prefix->is_used = true;
		if (left <= least)
			claim = text_is(prefix->given->option, "own") ? CLAIM_OWN : CLAIM_LIBRARY;
		least = MIN(least, left);
	}
	return claim;
}

size_t prefixes_after_library(struct prefixes *prefixes, const char *binary)
{
	size_t least = NOT_FOUND;

	vec_each(prefix, prefixes)
		if (text_is(prefix->given->option, "library") &&
		    left_after(prefix, binary) != NOT_FOUND) {
			prefix->is_used = true;
			least = MIN(least, left_after(prefix, binary));
		}
	return least;
}

void prefixes_widen(struct prefixes *prefixes)
{
	vec_each(prefix, prefixes)
		if (!prefix->is_used && prefix->spellings.at[0][0] != '/')
			prefix->inner = intern_printf("/%s", prefix->spellings.at[0]);
}

void prefixes_warn(const struct prefixes *prefixes, const char *example)
{
	vec_each(prefix, prefixes)
		if (!prefix->is_used)
			msg_warn("--%s %s matches no source file of the profile%s%s",
				 prefix->given->option, prefix->given->value,
				 example ? "; give the start of a path such as " : "",
				 text_or(example, ""));
}

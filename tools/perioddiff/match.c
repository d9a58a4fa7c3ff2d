/* Pairs functions by name, using as much of their paths as survives a move. See diff.h. */
#include "common/cost/funcname.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "diff.h"

/* From strict to loose. A function pairs at the first level where it is alone on both sides. */
static const struct level {
	enum { DSO_BUILD, DSO_PATH, DSO_NAME, DSO_KIND } dso;
	unsigned file_parts;
	bool first_line, whole_name;
	enum { ANY_TEXT, FIRST_TEXT, ALL_TEXT } text;
	bool in_order; /* as many on each side pair in order of their lines */
} levels[] = {
	{ DSO_BUILD, 64, true, true },
	{ DSO_PATH, 64, false, true, ALL_TEXT },
	{ DSO_PATH, 64, true, true, FIRST_TEXT },
	{ DSO_PATH, 64, false, true },
	{ DSO_NAME, 3, false, true },
	{ DSO_NAME, 2, false, true },
	{ DSO_NAME, 1, false, true },
	{ DSO_KIND, 1, false, true, ALL_TEXT },
	{ DSO_KIND, 1, false, true, FIRST_TEXT },
	{ DSO_PATH, 64, false, true, .in_order = true },
	{ DSO_PATH, 64, true, true },
	{ DSO_KIND, 2, true, true },
	{ DSO_KIND, 2, false, true, .in_order = true },
	{ DSO_KIND, 1, false, true, .in_order = true },
	{ DSO_NAME, 0, false, true },
	{ DSO_KIND, 0, false, true },
	{ DSO_KIND, 1, false, false },
};

struct candidates {
	VEC(struct function *) of_side[2];
};

static const char *last_parts(const char *path, unsigned count)
{
	size_t end = path ? strlen(path) : 0;

	if (!path || !count)
		return NULL;
	while (count-- && end != NOT_FOUND)
		end = str_find_last((struct str){ path, end }, "/");
	return intern_text(end == NOT_FOUND ? path : path + end + 1);
}

static const char *build_of(const struct byfunc *row)
{
	return row->func ? row->func->dso->build_id : NULL;
}

static bool can_pair(const struct level *level, const struct function *function)
{
	return !function->partner && (level->text == ANY_TEXT || function->lines.len) &&
	       (level->dso != DSO_BUILD || build_of(function->row));
}

static uint64_t text_key(const struct level *level, const struct lines *lines)
{
	uint64_t key[2] = { 0 };

	for (size_t i = 0; i < (level->text == ALL_TEXT ? lines->len : level->text == FIRST_TEXT);
	     i++) {
		key[1] = (uintptr_t)lines->at[i].text;
		key[0] = hash_bytes(key, sizeof(key));
	}
	return key[0];
}

static uint32_t key_of(struct table *keys, const struct level *level,
		       const struct function *function)
{
	const struct byfunc *row = function->row;
	bool executable = row->func && dso_is_executable(row->func->dso);
	/* Nameless code is only the same in the same DSO, though an executable may be renamed. */
	bool by_name = level->dso == DSO_NAME || (level->dso == DSO_KIND && !executable &&
						  text_is(row->function, UNKNOWN_NAME));
	const char *dso = level->dso == DSO_BUILD  ? build_of(row)
			  : level->dso == DSO_PATH ? row->dso_path
			  : by_name                ? path_file_name(row->dso_path)
						   : NULL;
	uint64_t place = !level->first_line        ? 0
			 : row->file || !row->func ? row->line
						   : row->func->entry;
	const uint64_t key[] = { (uintptr_t)dso,
				 executable,
				 (uintptr_t)(level->whole_name ? row->function
							       : funcname_last(row->function)),
				 (uintptr_t)last_parts(row->file, level->file_parts),
				 place,
				 text_key(level, &function->lines) };

	return table_intern(keys, key, sizeof(key));
}

static int by_first_line(const void *left, const void *right)
{
	const struct byfunc *a = (*(struct function *const *)left)->row,
			    *b = (*(struct function *const *)right)->row;

	return a->line != b->line || !a->func || !b->func ? ORDER(a->line, b->line)
							  : ORDER(a->func->entry, b->func->entry);
}

/* Closures and callbacks have one name, so only their order tells them apart. */
static void pair_group(const struct level *level, struct candidates *group)
{
	size_t count = group->of_side[0].len;
	bool pairs = count == group->of_side[1].len && (count == 1 || level->in_order);

	for (size_t side = 0; side < 2 && pairs; side++)
		vec_sort(&group->of_side[side], by_first_line);
	for (size_t i = 0; i < count && pairs; i++) {
		group->of_side[0].at[i]->partner = group->of_side[1].at[i];
		group->of_side[1].at[i]->partner = group->of_side[0].at[i];
	}
	vec_release(&group->of_side[0]);
	vec_release(&group->of_side[1]);
}

static void match_at(const struct level *level, struct side *const sides[2])
{
	VEC(struct candidates) groups = { 0 };
	struct table keys = { 0 };

	for (size_t side = 0; side < 2; side++) {
		vec_each(function, &sides[side]->functions) {
			uint32_t index;

			if (!can_pair(level, function))
				continue;
			index = key_of(&keys, level, function);
			vec_extend(&groups, index + 1);
			vec_add(&groups.at[index].of_side[side], function);
		}
	}
	vec_each(group, &groups)
		pair_group(level, group);
	table_release(&keys);
	vec_release(&groups);
}

void match_functions(struct side *old, struct side *new)
{
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		match_at(&levels[i], (struct side *const[]){ old, new });
}

/* Pairs functions by name, using as much of their paths as survives a move. See diff.h. */
#include "common/funcname.h"
#include "common/own.h"
#include "common/path.h"
#include "diff.h"

/* From strict to loose. A function pairs at the first level where it is alone on both sides. */
static const struct level {
	enum { DSO_PATH, DSO_NAME, DSO_KIND } dso;
	unsigned file_parts;
	bool first_line, whole_name;
} levels[] = {
	{ DSO_PATH, 64, true, true },  { DSO_NAME, 3, false, true }, { DSO_NAME, 2, false, true },
	{ DSO_NAME, 1, false, true },  { DSO_KIND, 2, true, true },  { DSO_KIND, 2, false, true },
	{ DSO_KIND, 1, false, true },  { DSO_NAME, 0, false, true }, { DSO_KIND, 0, false, true },
	{ DSO_KIND, 1, false, false },
};

struct candidates {
	struct function *of_side[2];
	size_t count[2];
};

static const char *last_parts(const char *path, unsigned count)
{
	size_t end = path ? strlen(path) : 0;

	if (!path || !count)
		return NULL;
	while (count-- && end != NOT_FOUND)
		end = str_find_last((struct str){ path, end }, "/");
	return name_of_text(path + end + 1);
}

static uint32_t key_of(struct table *keys, const struct level *level, const struct byfunc *row)
{
	bool executable = row->func && dso_is_executable(row->func->dso);
	/* Nameless code is only the same in the same DSO, though an executable may be renamed. */
	bool by_name = level->dso == DSO_NAME || (level->dso == DSO_KIND && !executable &&
						  name_is(row->function, UNKNOWN_NAME));
	const char *dso = level->dso == DSO_PATH ? row->dso_path
			  : by_name              ? path_file_name(row->dso_path)
						 : NULL;
	uint64_t place = !level->first_line        ? 0
			 : row->file || !row->func ? row->line
						   : row->func->entry;
	const uint64_t key[] = { (uintptr_t)dso, executable,
				 (uintptr_t)(level->whole_name ? row->function
							       : funcname_last(row->function)),
				 (uintptr_t)last_parts(row->file, level->file_parts), place };

	return table_intern(keys, key, sizeof(key));
}

static void match_at(const struct level *level, struct side *const sides[2])
{
	VEC(struct candidates) groups = { 0 };
	struct table keys = { 0 };

	for (size_t side = 0; side < 2; side++) {
		vec_each(function, &sides[side]->functions) {
			uint32_t index;

			if (function->partner)
				continue;
			index = key_of(&keys, level, function->row);
			vec_extend(&groups, index + 1);
			groups.at[index].of_side[side] = function;
			groups.at[index].count[side]++;
		}
	}
	vec_each(group, &groups) {
		if (group->count[0] == 1 && group->count[1] == 1) {
			group->of_side[0]->partner = group->of_side[1];
			group->of_side[1]->partner = group->of_side[0];
		}
	}
	table_release(&keys);
	vec_release(&groups);
}

void match_functions(struct side *old, struct side *new)
{
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		match_at(&levels[i], (struct side *const[]){ old, new });
}

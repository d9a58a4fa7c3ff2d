/* Pairs functions by name, using as much of their paths as survives a move. See diff.h. */
#include "common/cost/funcname.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "diff.h"

enum { WHOLE_PATH = 64 }; /* parts */

/* What two functions must share to pair. The name is always part of it. */
static const struct likeness {
	enum { SAME_BUILD, SAME_DSO_PATH, SAME_DSO_NAME, SAME_DSO_KIND, ANY_DSO } dso;
	unsigned file_parts; /* the last ones of the source's path */
	bool first_line;
	enum { ANY_TEXT, SAME_FIRST_TEXT, SAME_TEXT } text;
	bool short_name; /* the name's last part will do */
	bool in_order;   /* several pair too, in order of their lines, if each side has as many */
	bool plain_name; /* the name will do without its template arguments and parameters */
} likenesses[] = {
	/* From strict to loose. A function pairs by the first where it is alone on both sides. */
	{ SAME_BUILD, WHOLE_PATH, .first_line = true },
	/* Built again in the same place. */
	{ SAME_DSO_PATH, WHOLE_PATH, .text = SAME_TEXT },
	{ SAME_DSO_PATH, WHOLE_PATH, .first_line = true, .text = SAME_FIRST_TEXT },
	{ SAME_DSO_PATH, WHOLE_PATH },
	/* Built in another folder, or under another name. */
	{ SAME_DSO_NAME, 3 },
	{ SAME_DSO_NAME, 2 },
	{ SAME_DSO_NAME, 1 },
	{ SAME_DSO_KIND, 1, .text = SAME_TEXT },
	{ SAME_DSO_KIND, 1, .text = SAME_FIRST_TEXT },
	/* Namesakes in one file, such as closures. */
	{ SAME_DSO_PATH, WHOLE_PATH, .in_order = true },
	{ SAME_DSO_PATH, WHOLE_PATH, .first_line = true },
	{ SAME_DSO_KIND, 2, .first_line = true },
	{ SAME_DSO_KIND, 2, .in_order = true },
	{ SAME_DSO_KIND, 1, .in_order = true },
	/* Moved to another file, or given other parameters. */
	{ SAME_DSO_NAME, 0 },
	{ SAME_DSO_KIND, 0 },
	/* Instantiated for other types, or inlined on one side only, which spells its name
	   otherwise. */
	{ SAME_DSO_KIND, 1, .text = SAME_TEXT, .short_name = true },
	{ SAME_DSO_KIND, 1, .text = SAME_FIRST_TEXT, .short_name = true },
	{ SAME_DSO_KIND, 1, .short_name = true },
	{ SAME_DSO_KIND, 1, .first_line = true, .short_name = true },
	{ SAME_DSO_KIND, 1, .plain_name = true },
	/* In several DSOs, of which any may stand for it. */
	{ ANY_DSO, 2, .first_line = true, .short_name = true },
	{ ANY_DSO, 2, .short_name = true },
};

/* The functions of each side that a likeness cannot tell apart. */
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

static bool can_pair(const struct likeness *likeness, const struct function *function)
{
	return !function->partner && function->has_namesake &&
	       (likeness->dso != ANY_DSO || function->row->file) &&
	       (likeness->text == ANY_TEXT || function->lines.len) &&
	       (likeness->dso != SAME_BUILD || build_of(function->row));
}

static uint64_t text_hash(const struct lines *lines, size_t count)
{
	uint64_t state[2] = { 0 };

	for (size_t i = 0; i < count; i++) {
		state[1] = pointer_key(lines->at[i].text);
		state[0] = hash_bytes(state, sizeof(state));
	}
	return state[0];
}

static bool is_in_executable(const struct byfunc *row)
{
	return row->func && dso_is_executable(row->func->dso);
}

static const char *dso_key(const struct likeness *likeness, const struct byfunc *row)
{
	if (likeness->dso == SAME_BUILD)
		return build_of(row);
	if (likeness->dso == SAME_DSO_PATH)
		return row->dso_path;
	/* Nameless code is only the same in the same DSO, though an executable may be renamed. */
	if (likeness->dso == SAME_DSO_NAME ||
	    (!is_in_executable(row) && text_is(row->function, UNKNOWN_NAME)))
		return path_file_name(row->dso_path);
	return NULL;
}

/* What tells namesakes apart: the first line, or the address of a function without a file. */
static uint64_t place_key(const struct byfunc *row)
{
	return row->file || !row->func ? row->line : row->func->entry;
}

/* The numbers in a symbol of OCaml, Zig or Ada change with every edit, so the source's name counts.
 */
static const char *name_key(const struct likeness *likeness, const struct function *function)
{
	const struct source_name *source = &function->source;
	const char *name = function->row->function;

	if (source->name)
		return likeness->short_name && source->language->lacks_scopes ? source->stem
									      : source->name;
	return likeness->short_name   ? funcname_last(name)
	       : likeness->plain_name ? funcname_label(name)
				      : name;
}

static uint64_t text_key(const struct likeness *likeness, const struct lines *lines)
{
	return likeness->text == ANY_TEXT
		       ? 0
		       : text_hash(lines, likeness->text == SAME_TEXT ? lines->len : 1);
}

/* Closures and callbacks have one name, so only their order tells them apart. */
static void pair_group(const struct likeness *likeness, struct candidates *group)
{
	size_t count = group->of_side[0].len;
	bool pairs = count == group->of_side[1].len && (count == 1 || likeness->in_order);

	for (size_t side = 0; side < 2 && pairs && count > 1; side++)
		vec_rank_ptr(function, &group->of_side[side], function->row->line,
			     function->row->func ? function->row->func->entry : 0);
	for (size_t i = 0; i < count && pairs; i++) {
		group->of_side[0].at[i]->partner = group->of_side[1].at[i];
		group->of_side[1].at[i]->partner = group->of_side[0].at[i];
	}
	vec_release(&group->of_side[0]);
	vec_release(&group->of_side[1]);
}

static void match_by(const struct likeness *likeness, struct side *const sides[2])
{
	GROUPS(struct candidates) groups = { 0 };

	for (size_t side = 0; side < 2; side++) {
		vec_each(function, &sides[side]->functions) {
			const struct byfunc *row = function->row;
			struct candidates *group;

			if (!can_pair(likeness, function))
				continue;
			group = group_of(&groups,
					 KEY(dso_key(likeness, row), name_key(likeness, function),
					     last_parts(row->file, likeness->file_parts),
					     likeness->dso != ANY_DSO && is_in_executable(row),
					     likeness->first_line ? place_key(row) : 0,
					     text_key(likeness, &function->lines)),
					 0);
			vec_add(&group->of_side[side], function);
		}
	}
	vec_each(group, &groups)
		pair_group(likeness, group);
	groups_release(&groups);
}

/* Finds the functions whose name, in any form that a likeness uses, occurs on the other side. */
static void mark_namesakes(struct side *side, const struct side *other)
{
	static const struct likeness last = { .short_name = true }, label = { .plain_name = true };
	struct table names = { 0 };

	vec_each(function, &other->functions) {
		table_add(&names, KEY(name_key(&last, function)));
		table_add(&names, KEY(name_key(&label, function)));
	}
	vec_each(function, &side->functions)
		function->has_namesake =
			table_find(&names, KEY(name_key(&last, function))) != NO_INDEX ||
			table_find(&names, KEY(name_key(&label, function))) != NO_INDEX;
	table_release(&names);
}

void match_functions(struct side *old, struct side *new)
{
	mark_namesakes(old, new);
	mark_namesakes(new, old);
	for (size_t i = 0; i < COUNT_OF(likenesses); i++)
		match_by(&likenesses[i], (struct side *const[]){ old, new });
	match_renamed(old, new);
}

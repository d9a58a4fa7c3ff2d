/* What the value of --focus or --exclude names, among the samples still kept. See focus.h. */
#include <inttypes.h>

#include "common/cost/definition.h"
#include "common/cost/funcname.h"
#include "common/io/path.h"
#include "common/report/notes.h"
#include "focus.h"

enum { LISTED_MAX = 8, COMPARED_MAX = 64 };
/* In percent of the unwound stacks. */
#define CUT_MENTIONED_MIN 1.0

struct choice {
	uint64_t distance;
	const char *text;
};

struct choices {
	struct choice *at;
	size_t len, cap;
};

static int by_distance(const void *left, const void *right)
{
	const struct choice *a = left, *b = right;

	return a->distance != b->distance ? ORDER(a->distance, b->distance)
					  : strcmp(a->text, b->text);
}

/* Reports the fault with the choices, nearest first, and releases them. Returns -1. */
static int fail(const struct select *option, const char *fault, const char *lead,
		struct choices *choices)
{
	struct buf list = { 0 };
	size_t listed = 0;

	vec_sort(choices, by_distance);
	vec_each(choice, choices)
		if ((choice == choices->at || choice->text != choice[-1].text) &&
		    listed++ <= LISTED_MAX)
			buf_printf(&list, "%s%s", list.len ? ", " : "",
				   listed > LISTED_MAX ? "..." : choice->text);
	msg_print("--%s %s: %s; %s%s", option->option, option->value, fault,
		  list.len ? lead : "nothing lies deeper, so drop this option", buf_cstr(&list));
	buf_release(&list);
	vec_release(choices);
	return -1;
}

static bool ends_in_path(const char *file, const char *end)
{
	struct str rest = str_of(text_or(file, ""));

	return *end && str_chop(&rest, end) && (!rest.len || str_ends(rest, "/"));
}

/* `where` is a file, a file and first line, or a DSO. */
static bool lies_at(const struct func *func, const char *where)
{
	struct str file;
	uint64_t line, entry;

	if (path_split_line(where, &file, &line))
		return func->line == line && ends_in_path(func->file, path_normalize(file));
	if (str_starts(str_of(where), "0x") && str_to_hex(str_of(where), &entry))
		return func->entry == entry;
	return ends_in_path(func->file, where) || dso_is_named(func->dso, where);
}

static bool is_named(const struct func *func, const char *value)
{
	const char *at = strrchr(value, '@');

	if (function_is_called(func->name, value))
		return true;
	return at && at != value && lies_at(func, at + 1) &&
	       function_is_called(func->name, intern((struct str){ value, (size_t)(at - value) }));
}

/* What to type for this definition alone. */
static const char *spelling(const struct func *func)
{
	const char *name = funcname_plain(func->name);

	if (func->column != NONE)
		return intern_printf("%s@0x%" PRIx64, name, func->entry);
	if (func->file && func->line != NONE)
		return intern_printf("%s@%s:%" PRIu64, name, func->file, func->line);
	if (func->file)
		return intern_printf("%s@%s", func->name, func->file);
	return func->entry == NONE || text_is(func->name, UNKNOWN_NAME)
		       ? intern_printf("%s@%s", func->name, path_base(func->dso->path))
		       : intern_printf("%s@0x%" PRIx64, name, func->entry);
}

static uint64_t edit_distance(struct str a, struct str b)
{
	unsigned row[COMPARED_MAX + 1];

	a = str_first(a, COMPARED_MAX);
	b = str_first(b, COMPARED_MAX);
	for (unsigned j = 0; j <= b.len; j++)
		row[j] = j;
	for (size_t i = 0; i < a.len; i++) {
		unsigned diagonal = row[0]++;

		for (size_t j = 0; j < b.len; j++) {
			unsigned changed = diagonal + ((a.at[i] | 0x20) != (b.at[j] | 0x20));

			diagonal = row[j + 1];
			row[j + 1] = MIN(changed, MIN(row[j], row[j + 1]) + 1);
		}
	}
	return row[b.len];
}

/* In percent of the longer name, or short names would be near to everything. */
static uint64_t name_distance(const char *name, const char *wanted)
{
	size_t longer = MIN(MAX(strlen(name), strlen(wanted)), COMPARED_MAX);

	if (!longer || strcasestr(name, wanted))
		return 0;
	return 100 * edit_distance(str_of(name), str_of(wanted)) / longer;
}

/* A place may lie among the callers that were lost. */
static const char *no_sample(const struct zoom *zoom, const char *fault)
{
	uint64_t cut = profile_meta_count(zoom->profile, "cut_stacks"),
		 all = profile_meta_count(zoom->profile, "unwound_stacks");

	return percent(cut, all) < CUT_MENTIONED_MIN
		       ? fault
		       : intern_printf("%s, though %.0f%% of the stacks were cut short (the report "
				       "without this option gives the cure)",
				       fault, percent(cut, all));
}

static int no_such_function(const struct zoom *zoom, const struct select *option)
{
	const char *wanted = funcname_last(option->value);
	struct choices near = { 0 };

	vec_each_ptr(func, &zoom->profile->funcs) {
		const char *last =
			zoom->seen_funcs[func->key.index] ? funcname_last(func->name) : NULL;

		if (last)
			vec_add(&near, (struct choice){ name_distance(last, wanted),
							funcname_plain(func->name) });
	}
	return fail(option,
		    no_sample(zoom, zoom->has_focus
					    ? "no sample kept so far goes on to such a function"
					    : "no sample passes through such a function"),
		    "the nearest are ", &near);
}

/* Template arguments pick instantiations; any other name means the whole definition. */
static void widen(const struct zoom *zoom, const struct select *option, uint32_t definition,
		  bool *funcs)
{
	if (strchr(option->value, '<') && !strstr(option->value, "operator<"))
		return;
	for (size_t i = 0; i < zoom->profile->funcs.len; i++)
		funcs[i] = zoom->definitions[i] == definition;
}

/* Returns how many definitions match, and lists them. */
static size_t match_functions(const struct zoom *zoom, const struct select *option, bool *funcs,
			      struct choices *matches)
{
	struct numbering definitions = { 0 };
	uint32_t definition = 0;

	vec_each_ptr(func, &zoom->profile->funcs) {
		uint32_t index = func->key.index;

		funcs[index] = zoom->seen_funcs[index] && is_named(func, option->value);
		if (funcs[index] &&
		    numbering_intern(&definitions, definition = zoom->definitions[index]) ==
			    matches->len)
			vec_add(matches, (struct choice){ 0, spelling(func) });
	}
	numbering_release(&definitions);
	if (matches->len == 1)
		widen(zoom, option, definition, funcs);
	return matches->len;
}

/* Under --if-sampled an exclusion may name nothing. True, after a warning, if this one may. */
static bool excuse(const struct zoom *zoom, const struct select *option)
{
	if (!zoom->lax || !text_is(option->option, "exclude"))
		return false;
	msg_warn("--exclude %s: no sample passes through it, so none is dropped", option->value);
	return true;
}

static int resolve_line(const struct zoom *zoom, const struct select *option, const char *file,
			struct target *target)
{
	const char *real = path_real(file);
	struct choices matches = { 0 }, near = { 0 };
	bool several = false;

	vec_each_ptr(loc, &zoom->seen_lines) {
		bool in_file = ends_in_path(loc->file, file) || loc->file == real;
		uint64_t distance = loc->line > target->line ? loc->line - target->line
							     : target->line - loc->line;

		if (in_file && !distance) {
			several |= target->file && target->file != loc->file;
			target->file = loc->file;
			vec_add(&matches,
				(struct choice){
					0, intern_printf("%s:%" PRIu64, loc->file, loc->line) });
		} else if (in_file) {
			vec_add(&near, (struct choice){ distance, intern_printf("%s:%" PRIu64, file,
										loc->line) });
		}
	}
	if (target->file || excuse(zoom, option)) {
		vec_release(&near);
		if (several)
			return fail(option, "several files match",
				    "give more of the path: ", &matches);
		vec_release(&matches);
		return 0;
	}
	if (near.len)
		return fail(option, no_sample(zoom, "no sample passes through that line"),
			    "the nearest are ", &near);
	vec_each_ptr(loc, &zoom->seen_lines)
		vec_add(&near, (struct choice){ edit_distance(str_of(path_base(loc->file)),
							      str_of(path_base(file))),
						intern_text(path_base(loc->file)) });
	return fail(option, no_sample(zoom, "no sample passes through that file"),
		    "the nearest are ", &near);
}

int target_resolve(const struct zoom *zoom, const struct select *option, struct target *target)
{
	struct choices matches = { 0 };
	struct str file;

	*target = (struct target){ .funcs = xcalloc(zoom->profile->funcs.len, sizeof(bool)) };
	if (match_functions(zoom, option, target->funcs, &matches) == 1) {
		vec_release(&matches);
		return 0;
	}
	free(target->funcs);
	target->funcs = NULL;
	if (matches.len)
		return fail(option, "several functions match", "name one of ", &matches);
	if (path_split_line(option->value, &file, &target->line))
		return resolve_line(zoom, option, path_normalize(file), target);
	return excuse(zoom, option) ? 0 : no_such_function(zoom, option);
}

#include "pprof_survey.h"

#include "common/base/group.h"

/* Methods of one name in one file count as one function, so that a few have several lines anyway.
 */
enum { SEVERAL_LINES_ONE_IN = 5 };

struct seen {
	int64_t line;
	bool has_others;
};

static bool is_script(const char *file)
{
	const struct str name = text_bytes(file);

	return str_starts(name, "node:") || str_ends(name, ".js") || str_ends(name, ".mjs") ||
	       str_ends(name, ".cjs") || str_ends(name, ".ts");
}

/*
 * Node's profilers put a function's first line in its location unless they are asked for line
 * numbers. In that mode many functions have several lines, and builtins get a line but no file.
 */
bool pprof_gives_first_lines(const struct pprof *pprof)
{
	GROUPS(struct seen) functions = { 0 };
	bool any_script = false;
	size_t several = 0;

	vec_each(message, &pprof->locations.messages) {
		const Pprof__Location *location = *message;
		const Pprof__Line *line = location->n_lines == 1 ? location->lines[0] : NULL;
		const Pprof__Function *function =
			line ? pprof_find(&pprof->functions, line->function) : NULL;
		const char *file = function ? pprof->texts.at[function->file_text] : NULL;
		struct seen *seen;

		if (!function || location->address || function->first_line || (line->line && !file))
			return false;
		if (!file || text_is(pprof->texts.at[function->name_text], "(anonymous)"))
			continue;
		any_script |= is_script(file);
		seen = group_of(&functions, KEY(function->id), line->line);
		several += !seen->has_others && seen->line != line->line;
		seen->has_others |= seen->line != line->line;
	}
	return any_script && several * SEVERAL_LINES_ONE_IN <= functions.len;
}

/* The name of the location's outermost function, or NULL. */
static const char *name_at(const struct pprof *pprof, const Pprof__Location *location)
{
	const Pprof__Function *function;

	if (!location->n_lines)
		return NULL;
	function = pprof_find(&pprof->functions, location->lines[location->n_lines - 1]->function);
	return pprof->texts.at[function->name_text];
}

static uint64_t function_key(const struct pprof *pprof, const Pprof__Location *location)
{
	const char *name = name_at(pprof, location);

	return name ? pointer_key(name) : location->address;
}

static bool starts_thread(const char *function)
{
	static const char *const names[] = { "_start", "main",    "runtime.main", "runtime.goexit",
					     "clone",  "__clone", "clone3",       "__clone3" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (text_is(function, names[i]))
			return true;
	return false;
}

void pprof_measure_depth(struct depths *depths, const struct pprof *pprof,
			 const Pprof__Sample *sample, uint64_t count)
{
	struct depth depth = { .count = count, .frames = (uint32_t)sample->n_locations };

	for (size_t i = 0; i < sample->n_locations; i++) {
		const Pprof__Location *location =
			pprof_find(&pprof->locations, sample->locations[i]);

		depth.least_calls = depth.most_calls + 1;
		depth.most_calls += (uint32_t)MAX(location->n_lines, 1);
		depth.root = function_key(pprof, location);
		if (i + 1 < sample->n_locations)
			numbering_intern(&depths->callees, depth.root);
		else
			depth.is_whole = starts_thread(name_at(pprof, location));
	}
	vec_add(&depths->stacks, depth);
}

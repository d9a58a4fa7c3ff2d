/* srcannot: find the sources, and add each line's text with its cost. */
#include "advice.h"
#include "annotate.h"
#include "builds.h"
#include "common/cost/load.h"
#include "common/io/cache.h"
#include "common/io/cli.h"
#include "saved.h"

static int annotate(struct strings paths, struct sources *sources, bool whole, struct out *out)
{
	const struct load load = { STAGE_SRCANNOT, out,
				   .unused = STACKS | KIND(ROW_BYCALL) | KIND(ROW_BYOWN) |
					     KIND(ROW_BYDEF) | KIND(ROW_BYVIA) | KIND(ROW_INSIDE) |
					     KIND(ROW_EDGE),
				   .activity = "finding sources" };
	struct profile profile = { 0 };

	if (profile_load(&profile, paths, &load) < 0)
		return -1;
	sources_collect(sources, &profile);
	sources_search(sources, &profile);
	sources_verify(sources);
	if (sources->saved && saved_load(sources) < 0)
		return -1;
	vec_each(file, &sources->files)
		annotate_file(&(struct annotator){ &profile, out, whole }, file);
	builds_write(&profile, sources->no_cache, out);
	advice_print(sources);
	return stream_finish(out);
}

int main(int argc, char **argv)
{
	struct sources sources = { 0 };
	bool whole = false;
	const struct option_spec options[] = {
		{ "source-dir", "DIR", "a root of the source tree; may be repeated", OPTION_FOLDERS,
		  &sources.roots },
		{ "path-map", "FROM=TO",
		  "what was compiled below FROM is now below TO; may be repeated", OPTION_LIST,
		  &sources.path_maps },
		{ "only-source-dirs", NULL, "read no file outside the --source-dir roots",
		  OPTION_FLAG, &sources.only_roots },
		{ "as-built", NULL,
		  "for a side of a diff: prefer the tree that each binary is from", OPTION_FLAG,
		  &sources.as_built },
		{ "saved", "STREAM",
		  "where a file has gone or changed, use the text in this stream", OPTION_TEXT,
		  &sources.saved },
		{ "whole", NULL, "every line of each file, not only its sampled functions",
		  OPTION_FLAG, &whole },
		CACHE_OPTION(sources.no_cache),
		{ 0 },
	};
	const struct tool tool = {
		"srcannot",
		"[STREAM]",
		"Find the sources, and add each line's text with its cost.",
		"periodagg run.tsv | srcannot --source-dir ~/src/app | grep ^src",
		schema_describe(STAGE_SRCANNOT),
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();

	vec_each(map, &sources.path_maps)
		if (!strchr(*map, '='))
			cli_usage_error("--path-map: '%s' is not FROM=TO", *map);
	return cli_status(annotate(paths, &sources, whole, &out));
}

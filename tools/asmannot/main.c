/* asmannot: disassemble the sampled functions, and add each instruction's cost and line. */
#include "common/binary/symbolizer.h"
#include "common/cost/load.h"
#include "common/cost/target.h"
#include "common/io/cache.h"
#include "common/io/cli.h"
#include "common/proc/program.h"
#include "listing.h"

static int annotate(struct listing *listing, struct strings paths, struct out *out)
{
	const uint64_t unused = (BREAKDOWNS & ~KIND(ROW_BYADDR)) | KIND(ROW_SRC);
	const struct load load = { STAGE_ASMANNOT,        out,
				   .unused = unused,      .activity = "disassembling",
				   .needs_samples = true, .before_read = listing_work_early,
				   .context = listing };
	const char *chosen = listing->objdump;

	if (chosen && !(listing->objdump = program_find(chosen)))
		return msg_error("--objdump %s: no such program; name GNU objdump or llvm-objdump, "
				 "by path if need be",
				 chosen);
	if (listing->symbolizer && !symbolizer_program(listing->symbolizer, NULL))
		return -1;
	if (profile_load(&listing->profile, paths, &load) < 0 ||
	    target_open_focus(&listing->zoom, &listing->profile) < 0 || listing_choose(listing) < 0)
		return -1;
	listing_take_early(listing);
	if (listing_disassemble(listing, &listing->units) < 0 ||
	    listing_find_dead_ends(listing) < 0 || listing_find_origins(listing) < 0)
		return -1;
	listing_write(listing, out);
	return stream_finish(out);
}

int main(int argc, char **argv)
{
	struct listing listing = { 0 };
	const struct option_spec options[] = {
		{ "function", "NAME", "only this function; may be repeated", OPTION_LIST,
		  &listing.functions },
		{ "top", "N", "only the N functions whose instructions cost most", OPTION_COUNT,
		  &listing.top },
		{ "paths", "PERCENT", "with --top, also those that cost this much with their calls",
		  OPTION_COUNT, &listing.paths },
		{ "intel", NULL, "Intel syntax on x86", OPTION_FLAG, &listing.intel },
		{ "verbatim", NULL, "keep objdump's own spelling, and prefer llvm-objdump",
		  OPTION_FLAG, &listing.verbatim },
		{ "objdump", "PROG", "use this GNU objdump or llvm-objdump", OPTION_TEXT,
		  &listing.objdump },
		{ "symbolizer", "PROG",
		  "use this llvm-symbolizer or addr2line, where one is needed", OPTION_TEXT,
		  &listing.symbolizer },
		CACHE_OPTION(listing.no_cache),
		CREW_OPTIONS(listing.crew),
		{ 0 },
	};
	const struct tool tool = { "asmannot",
				   "[STREAM]",
				   "Disassemble the sampled functions, and add each instruction's "
				   "cost and source line.",
				   "periodagg run.tsv | srcannot | asmannot --top 3 | totext",
				   schema_describe(STAGE_ASMANNOT),
				   options };
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();
	int status = cli_status(annotate(&listing, paths, &out));

	crew_release(&listing.crew);
	vec_each(unit, &listing.units)
		image_release(&unit->image);
	vec_each(unit, &listing.early)
		image_release(&unit->image);
	finder_release(&listing.finder);
	return status;
}

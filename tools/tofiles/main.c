/* tofiles: a folder of annotated sources, .asm files and a summary, in HiPerf's layout. */
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "files.h"

enum { DEFAULT_WIDTH = 30 };

static int run(struct files *files, struct strings paths)
{
	const struct load load = { STAGE_WRITER, .unused = KIND(ROW_STACK) | KIND(ROW_BYADDR) |
							   KIND(ROW_BYCALL) | KIND(ROW_SRC) |
							   KIND(ROW_EXTENT) };

	if (profile_load(&files->profile, paths, &load) < 0)
		return -1;
	files_plan(files);
	return files_write(files);
}

int main(int argc, char **argv)
{
	struct files files = { "annotated_files", "annotated_disassembly", .width = DEFAULT_WIDTH };
	const struct option_spec options[] = {
		{ "output", "DIR", "for the summary and the sources (default annotated_files)",
		  OPTION_TEXT, &files.folder },
		{ "asm-output", "DIR", "for the .asm files (default annotated_disassembly)",
		  OPTION_TEXT, &files.asm_folder },
		{ "raw-period", NULL, "print the period after each percentage", OPTION_FLAG,
		  &files.raw_period },
		{ "summary-width", "N", "the least width of the summary's figures (default 30)",
		  OPTION_COUNT, &files.width },
		{ "source-dir", "DIR", "a source root, to keep clear of; may be repeated",
		  OPTION_LIST, &files.source_dirs },
		{ "sym-dir", "DIR", "a symbol root, to keep clear of and to list; may be repeated",
		  OPTION_LIST, &files.sym_dirs },
		{ "log", NULL, "write run.log too", OPTION_FLAG, &files.log },
		{ 0 },
	};
	const struct tool tool = {
		"tofiles",
		"[STREAM]",
		"Write a summary, annotated copies of the sources, and an .asm file for each "
		"function.",
		"periodagg run.tsv | srcannot | asmannot | tofiles --output report",
		NULL,
		options
	};

	return cli_status(run(&files, cli_parse(&tool, argc, argv)));
}

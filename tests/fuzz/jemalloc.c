/* The reader of jemalloc's heap profiles, whatever the input looks like. */
#include "tools/prof2tsv/jemalloc.h"

#include "harness.h"

static int jemalloc_main(int argc, char **argv)
{
	struct out out = out_to_stdout();
	struct profile_file file;
	int rc = profile_file_open(&file, argv[argc - 1]) < 0 ? -1 : jemalloc_convert(&file, &out);

	profile_file_close(&file);
	return rc;
}

void fuzz(struct str input)
{
	run_tool(jemalloc_main, NULL, input);
}
